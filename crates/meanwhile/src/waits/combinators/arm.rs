//! One arm of a race, and the branches that end if it loses.

use std::pin::Pin;
use std::rc::Weak;
use std::task::{Context, Poll, ready};

use pin_project_lite::pin_project;

use crate::Handle;
use crate::runtime::{Command, Ending, Nesting, Runtime, push_pruning};

/// Stops its branches when dropped, so that an arm also loses if its whole race is abandoned.
struct Branches {
    handles: Vec<Handle>,
    /// The arm may be dropped anywhere, even under another scheduler.
    runtime: Weak<Runtime>,
}

impl Drop for Branches {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.upgrade() {
            self.handles
                .drain(..)
                .rev()
                .for_each(|branch| runtime.enqueue(Command::Stop(branch, Ending::LostRace)));
        }
    }
}

pin_project! {
    pub(crate) struct Arm<F: Future> {
        // Few arms start any.
        branches: Option<Box<Branches>>,
        #[pin]
        future: Option<F>,
        output: Option<F::Output>,
    }
}

impl<F: Future> Arm<F> {
    #[inline(always)]
    pub(super) fn new(future: F) -> Self {
        Self { branches: None, future: Some(future), output: None }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.future.is_none()
    }

    /// Keeps the output, and is ready from then on.
    #[inline(always)]
    pub(super) fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let this = self.project();
        advance(this.future, this.output, cx)
    }

    /// Also claims the branches that the arm starts.
    #[inline(always)]
    pub(super) fn poll_racing(
        self: Pin<&mut Self>,
        runtime: &Runtime,
        has_rival: bool,
        cx: &mut Context<'_>,
    ) -> Poll<()> {
        let this = self.project();
        let outer = runtime.arms.enter_racing(has_rival);
        let _inside = Inside { runtime, outer, branches: this.branches };
        advance(this.future, this.output, cx)
    }

    pub(super) fn take(self: Pin<&mut Self>) -> F::Output {
        self.project().output.take().expect("a race or `all` was polled after it had ended")
    }
}

/// An [`Arm`] of any output, once its race is decided.
pub(crate) trait AnyArm {
    /// Hands a winner's branches to the enclosing arm, or leaves them to the coroutine.
    fn keep_branches(self: Pin<&mut Self>, runtime: &Runtime);

    fn abandon(self: Pin<&mut Self>);
}

/// Leaves an arm, on return and on unwinding, and claims its branches.
struct Inside<'a> {
    runtime: &'a Runtime,
    outer: Nesting,
    branches: &'a mut Option<Box<Branches>>,
}

impl Drop for Inside<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let left = self.runtime.arms.leave(self.outer);
        if left.has_branched() {
            claim_branches(self.runtime, left, self.branches);
        }
    }
}

#[cold]
#[inline(never)]
fn claim_branches(runtime: &Runtime, left: Nesting, branches: &mut Option<Box<Branches>>) {
    let new = || Box::new(Branches { handles: Vec::new(), runtime: runtime.weak() });
    let (handles, tasks) = (&mut branches.get_or_insert_with(new).handles, &runtime.peek().tasks);
    runtime
        .arms
        .take_branches(left, |branch| push_pruning(handles, branch, |&it| tasks.exists(it)));
}

#[inline(always)]
fn advance<F: Future>(
    mut future: Pin<&mut Option<F>>,
    output: &mut Option<F::Output>,
    cx: &mut Context<'_>,
) -> Poll<()> {
    if let Some(running) = future.as_mut().as_pin_mut() {
        *output = Some(ready!(running.poll(cx)));
        future.set(None);
    }
    Poll::Ready(())
}

impl<F: Future> AnyArm for Arm<F> {
    fn keep_branches(self: Pin<&mut Self>, runtime: &Runtime) {
        if let Some(mut branches) = self.project().branches.take() {
            branches.handles.drain(..).for_each(|branch| runtime.arms.note_branch(branch));
        }
    }

    fn abandon(self: Pin<&mut Self>) {
        let mut this = self.project();
        *this.branches = None;
        this.future.set(None);
    }
}
