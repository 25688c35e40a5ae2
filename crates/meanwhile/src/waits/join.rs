//! Waiting for another coroutine, and for its value.

use std::cell::RefCell;
use std::fmt;
use std::future::poll_fn;
use std::panic::Location;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, ready};

use super::gate::Gate;
use super::ticket::Ticket;
use crate::ids::Site;
use crate::runtime::{Placement, Runtime, running};
use crate::{Co, Handle};

/// The future of an awaited [`Handle`].
#[must_use = "a wait does nothing until it is awaited"]
pub struct Join {
    /// Taken when the wait opens.
    target: Option<Handle>,
    gate: Gate,
    ticket: Ticket,
    /// What stands in for the rest, in a durable body.
    recorded: Option<Pin<Box<dyn Future<Output = ()>>>>,
}

/// Resumes in the pass in which the coroutine ends, after its cleanups, whether it finished, was
/// stopped or panicked. If it has already ended, this costs no frame.
impl IntoFuture for Handle {
    type Output = ();
    type IntoFuture = Join;

    #[track_caller]
    fn into_future(self) -> Join {
        Join::new(self, Location::caller())
    }
}

impl Handle {
    /// The same as awaiting it, with `at` as the wait's line in dumps. See [`start_at`](crate::Remote::start_at).
    pub fn ended_at(self, at: &'static Location<'static>) -> impl Future<Output = ()> {
        Join::new(self, at)
    }
}

impl Join {
    fn new(target: Handle, at: Site) -> Self {
        Self { target: Some(target), gate: Gate::new(at), ticket: Ticket::OVER, recorded: None }
    }
}

impl Future for Join {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if let Some(target) = self.target {
            let at = self.gate.at;
            self.recorded =
                running(at, |runtime| runtime.extension.get()?.join(runtime, target, at));
        }
        if let Self { recorded: Some(recorded), target, .. } = &mut *self {
            *target = None;
            return recorded.as_mut().poll(cx);
        }
        ready!(self.gate.poll_open(cx));
        let Some(target) = self.target.take() else { return self.ticket.poll(cx) };
        let at = self.gate.at;
        running(at, |runtime| match runtime.open_join(target, at) {
            Some(key) => {
                self.ticket = Ticket::new(runtime, key, cx);
                Poll::Pending
            }
            None => Poll::Ready(()),
        })
    }
}

/// Why a [`Task`] gave no value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Unfinished {
    /// It was stopped, or its scope was closed.
    Stopped,
    /// It panicked. The panic has been reported as any other.
    Panicked,
}

impl fmt::Display for Unfinished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stopped => "the coroutine was stopped before it gave a value",
            Self::Panicked => "the coroutine panicked before it gave a value",
        })
    }
}

impl std::error::Error for Unfinished {}

/// What a task's result would be if it ended now.
type Outcome<T> = Rc<RefCell<Result<T, Unfinished>>>;

/// Runs a part of a task's body, and notes a panic that leaves it.
#[inline]
fn watch<T, R>(outcome: &Outcome<T>, part: impl FnOnce() -> R) -> R {
    struct Unwinding<'a, T>(&'a Outcome<T>);
    impl<T> Drop for Unwinding<'_, T> {
        fn drop(&mut self) {
            if !Runtime::unwinds_quietly() {
                *self.0.borrow_mut() = Err(Unfinished::Panicked);
            }
        }
    }
    let unwinding = Unwinding(outcome);
    let result = part();
    std::mem::forget(unwinding);
    result
}

/// A coroutine that gives a value, made by [`Co::start_task`]. Dropping it does not stop it.
///
/// ```
/// # use meanwhile::{Scheduler, Unfinished};
/// let (mut scheduler, mut results) = (Scheduler::<Vec<_>>::new(), vec![]);
/// scheduler.start(&mut results, async |co| {
///     let roll = async |co: meanwhile::Co<_>| {
///         co.next_frame().await;
///         6
///     };
///     let (fair, cheat) = (co.start_task(roll), co.start_task(roll));
///     co.stop(cheat.handle());
///     let rolls = [fair.await, cheat.await];
///     co.with(|results| results.extend(rolls));
/// });
/// scheduler.frame(&mut results, 0.02);
/// assert_eq!(results, [Ok(6), Err(Unfinished::Stopped)]);
/// ```
#[must_use = "await it for the value, or use `start` instead"]
pub struct Task<T> {
    handle: Handle,
    outcome: Outcome<T>,
}

impl<T> Task<T> {
    /// The coroutine's handle, with which to stop it.
    pub fn handle(&self) -> Handle {
        self.handle
    }

    pub(crate) fn join_at(self, at: Site) -> JoinTask<T> {
        JoinTask { join: Join::new(self.handle, at), task: self }
    }
}

impl<W: 'static> Co<W> {
    /// Like [`start`](Self::start), for a body that gives a value.
    #[track_caller]
    pub fn start_task<F>(self, body: impl FnOnce(Self) -> F + 'static) -> Task<F::Output>
    where
        F: Future + 'static,
    {
        self.task_at(Placement::Beside, Location::caller(), body)
    }

    /// Like [`branch`](Self::branch), for a body that gives a value.
    #[track_caller]
    pub fn branch_task<F>(self, body: impl FnOnce(Self) -> F + 'static) -> Task<F::Output>
    where
        F: Future + 'static,
    {
        self.task_at(Placement::Branch, Location::caller(), body)
    }

    #[track_caller]
    pub(crate) fn task_at<F>(
        self,
        placement: Placement,
        at: Site,
        body: impl FnOnce(Self) -> F + 'static,
    ) -> Task<F::Output>
    where
        F: Future + 'static,
    {
        let outcome = Rc::new(RefCell::new(Err(Unfinished::Stopped)));
        let shared = outcome.clone();
        let handle = self.start_at(placement, at, async move |co| {
            let mut body = pin!(watch(&shared, || body(co)));
            let value = poll_fn(|cx| watch(&shared, || body.as_mut().poll(cx))).await;
            *shared.borrow_mut() = Ok(value);
        });
        Task { handle, outcome }
    }
}

/// The future of an awaited [`Task`].
#[derive(Debug)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct JoinTask<T> {
    join: Join,
    task: Task<T>,
}

impl<T> IntoFuture for Task<T> {
    type Output = Result<T, Unfinished>;
    type IntoFuture = JoinTask<T>;

    #[track_caller]
    fn into_future(self) -> JoinTask<T> {
        self.join_at(Location::caller())
    }
}

impl<T> Future for JoinTask<T> {
    type Output = Result<T, Unfinished>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.join)
            .poll(cx)
            .map(|()| self.task.outcome.replace(Err(Unfinished::Stopped)))
    }
}

impl fmt::Debug for Join {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Join").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.handle).finish()
    }
}
