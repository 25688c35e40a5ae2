//! Closures on worker threads.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::task::{Context, Poll, ready};

use super::gate::Gate;
use super::ticket::Ticket;
use crate::Co;
use crate::panic::catch;
use crate::runtime::{Kind, running};

/// What a background closure and its [`Job`] share.
#[derive(Debug, Default)]
pub struct Worker {
    progress: AtomicU32,
    cancelled: AtomicBool,
}

impl Worker {
    /// Publishes how far the work has come, by convention from 0 to 1.
    pub fn set_progress(&self, progress: f32) {
        self.progress.store(progress.to_bits(), Relaxed);
    }

    /// Has the job been cancelled or dropped? A thread cannot be interrupted, so check this often.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

/// A closure on a worker thread, made by [`Co::background`]. Await it for the closure's value.
///
/// Dropping it, as stopping its coroutine does, sets the cancel flag, and the closure still runs. The
/// frame in which it ends depends on the thread, and so differs from run to run.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut total) = (Scheduler::<u64>::new(), 0);
/// scheduler.try_start(&mut total, async |co| {
///     let sum = co.background(|_worker| (1..=100).sum()).await?;
///     co.with(|total| *total = sum);
///     Ok(())
/// });
/// while !scheduler.is_empty() {
///     scheduler.frame(&mut total, 0.02);
/// }
/// assert_eq!(total, 5050);
/// ```
#[must_use = "dropping a job cancels it"]
pub struct Job<T> {
    work: Work<Result<T, String>>,
    worker: Arc<Worker>,
    gate: Gate,
    /// For inspection only.
    waiting: Ticket,
}

enum Work<T> {
    Spawned(blocking::Task<T>),
    Done(Option<T>),
}

/// The closure of a [`Job`] panicked.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct JobPanicked(String);

impl<W: 'static> Co<W> {
    /// Starts `work` on a worker thread at once. WebAssembly has no workers, so there it runs to its
    /// end within this call.
    #[track_caller]
    pub fn background<T: Send + 'static>(
        self,
        work: impl FnOnce(&Worker) -> T + Send + 'static,
    ) -> Job<T> {
        let worker = Arc::<Worker>::default();
        let shared = worker.clone();
        let run = move || catch(|| work(&shared));
        let work = if cfg!(target_family = "wasm") {
            Work::Done(Some(run()))
        } else {
            Work::Spawned(blocking::unblock(run))
        };
        Job { work, worker, gate: Gate::new(std::panic::Location::caller()), waiting: Ticket::OVER }
    }
}

impl<T> Job<T> {
    /// The progress that the closure last published, or 0.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.worker.progress.load(Relaxed))
    }

    /// Would awaiting it cost no frame?
    pub fn is_finished(&self) -> bool {
        match &self.work {
            Work::Spawned(task) => task.is_finished(),
            Work::Done(_) => true,
        }
    }

    /// Sets the cancel flag. Awaiting the job still gives whatever the closure returns.
    pub fn cancel(&self) {
        self.worker.cancelled.store(true, Relaxed);
    }
}

impl<T> Unpin for Job<T> {}

impl<T> Future for Job<T> {
    type Output = Result<T, JobPanicked>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        ready!(self.gate.poll_open(cx));
        if running(self.gate.at, |runtime| runtime.is_stopping()) {
            return Poll::Pending;
        }
        let poll = match &mut self.work {
            Work::Spawned(task) => Pin::new(task).poll(cx),
            Work::Done(value) => Poll::Ready(value.take().expect("a job gives its value once")),
        };
        let at = self.gate.at;
        self.waiting = Ticket::OVER;
        if poll.is_pending() {
            self.waiting =
                running(at, |it| Ticket::new(it, it.open_event(Kind::Background, at), cx));
        }
        poll.map_err(JobPanicked)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
        // Dropping the task would discard a closure that no worker has picked up yet.
        if let Work::Spawned(task) = std::mem::replace(&mut self.work, Work::Done(None)) {
            task.detach();
        }
    }
}

impl<T> fmt::Debug for Job<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

impl JobPanicked {
    /// The panic's message.
    pub fn message(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for JobPanicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "background work panicked: {}", self.0)
    }
}

impl std::error::Error for JobPanicked {}
