//! One arm of a race, and the branches that end if it loses.

use std::pin::Pin;
use std::rc::Weak;
use std::task::{Context, Poll, ready};

use pin_project_lite::pin_project;

use crate::Handle;
use crate::runtime::{ArmContext, Command, Runtime, push_pruning};

/// Stops its branches when dropped, so that an arm also loses if its whole race is abandoned.
#[derive(Default)]
struct Branches {
    handles: Vec<Handle>,
    /// The arm may be dropped anywhere, even under another scheduler.
    runtime: Weak<Runtime>,
}

impl Drop for Branches {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.upgrade() {
            self.handles.drain(..).rev().for_each(|branch| runtime.enqueue(Command::Stop(branch)));
        }
    }
}

pin_project! {
    pub(super) struct Arm<F: Future> {
        branches: Branches,
        #[pin]
        future: Option<F>,
        output: Option<F::Output>,
    }
}

impl<F: Future> Arm<F> {
    pub(super) fn new(future: F) -> Self {
        Self { branches: Branches::default(), future: Some(future), output: None }
    }

    pub(super) fn take(self: Pin<&mut Self>) -> F::Output {
        self.project().output.take().expect("a race or `all` was polled after it had ended")
    }
}

/// An [`Arm`] of any output.
pub(crate) trait AnyArm {
    /// Keeps the output, and is ready from then on.
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()>;

    /// Also claims the branches that the arm starts.
    fn poll_racing(
        self: Pin<&mut Self>,
        runtime: &Runtime,
        has_rival: bool,
        cx: &mut Context<'_>,
    ) -> Poll<()>;

    /// Hands a winner's branches to the enclosing arm, or leaves them to the coroutine.
    fn keep_branches(self: Pin<&mut Self>, runtime: &Runtime);

    fn abandon(self: Pin<&mut Self>);
}

/// Marks the runtime as inside an arm, and claims that arm's branches on the way out.
struct Inside<'a> {
    runtime: &'a Runtime,
    outer: ArmContext,
    first_branch: usize,
    branches: &'a mut Branches,
}

impl Drop for Inside<'_> {
    fn drop(&mut self) {
        self.runtime.replace_arm(self.outer);
        let state = &mut *self.runtime.state();
        for branch in state.arm_branches.drain(self.first_branch..) {
            self.branches.runtime = self.runtime.weak();
            push_pruning(&mut self.branches.handles, branch, |&branch| state.tasks.exists(branch));
        }
    }
}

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
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let this = self.project();
        advance(this.future, this.output, cx)
    }

    fn poll_racing(
        self: Pin<&mut Self>,
        runtime: &Runtime,
        has_rival: bool,
        cx: &mut Context<'_>,
    ) -> Poll<()> {
        let this = self.project();
        let wins_ties = has_rival || runtime.arm().is_some_and(|outer| outer.wins_ties);
        let outer = runtime.replace_arm(ArmContext { task: runtime.current(), wins_ties });
        let first_branch = runtime.state().arm_branches.len();
        let _inside = Inside { runtime, outer, first_branch, branches: this.branches };
        advance(this.future, this.output, cx)
    }

    fn keep_branches(self: Pin<&mut Self>, runtime: &Runtime) {
        let branches = &mut self.project().branches.handles;
        match runtime.arm() {
            Some(_) => runtime.state().arm_branches.append(branches),
            None => branches.clear(),
        }
    }

    fn abandon(self: Pin<&mut Self>) {
        let mut this = self.project();
        *this.branches = Branches::default();
        this.future.set(None);
    }
}
