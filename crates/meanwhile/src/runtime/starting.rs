//! Starting coroutines, and polling them.

use std::any::Any;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll};

use super::tasks::{Nature, Spent, Status, UNLINKED};
use super::{Command, Ending, Happening, RUNAWAY_LIMIT, Runtime, Tables, pending, push_pruning};
use crate::ids::{NIL, Site};
use crate::panic::{Cause, ScopeClosed, message_of};
use crate::raw::Body;
use crate::{Handle, Scope, Slot};

/// Starts nested deeper than this are queued rather than recursed.
pub(super) const MAX_DEPTH: u32 = 64;

/// Where a new coroutine belongs.
#[derive(Clone, Copy)]
pub(crate) enum Placement {
    In(Scope),
    /// In the running coroutine's scope.
    Beside,
    /// The same, and it ends when the running coroutine does.
    Branch,
    Replacing(Slot),
}

enum Start {
    Refused,
    Now(Handle),
    Queued(Handle, Scope),
}

impl Tables {
    /// Gives a live coroutine a slot in `scope`, if that is open.
    #[inline(always)]
    fn enrol(&mut self, scope: Scope, at: Site) -> Option<Handle> {
        let index = self.scopes.find(scope)?;
        let handle = self.tasks.reserve(Nature::Plain, at, Spent::default());
        self.scopes.link(&mut self.tasks.slots, index, handle.index());
        Some(handle)
    }

    /// `None` while its start is queued.
    pub(crate) fn scope_of(&self, handle: Handle) -> Option<Scope> {
        let task = self.tasks.exists(handle).then(|| &self.tasks[handle.index()])?;
        (task.older != UNLINKED).then(|| self.scopes.id(task.scope))
    }

    pub(crate) fn adopt(&mut self, parent: Handle, branch: Handle) {
        let order = self.tasks.take_order();
        let is_asked = self.tasks.extras_mut(parent.index()).is_asked_to_stop;
        let extras = self.tasks.extras_mut(branch.index());
        extras.is_asked_to_stop |= is_asked;
        (extras.parent, extras.branched) = (Some(parent), order);
        let mut branches = std::mem::take(&mut self.tasks.extras_mut(parent.index()).branches);
        push_pruning(&mut branches, branch, |&branch| self.tasks.exists(branch));
        let extras = self.tasks.extras_mut(parent.index());
        extras.branches = branches;
        extras.live_branches += 1;
    }
}

impl Runtime {
    #[inline]
    pub(crate) fn start<F>(
        &self,
        placement: Placement,
        at: Site,
        body: impl FnOnce() -> F + 'static,
    ) -> Handle
    where
        F: Future<Output = ()> + 'static,
    {
        self.start_body(Nature::Plain, placement, at, || Body::new(body()))
    }

    /// [`start`](Self::start) for the host, which is in no coroutine and has just applied what was queued.
    #[inline(always)]
    pub(crate) fn start_outermost<F>(
        &self,
        scope: Scope,
        at: Site,
        body: impl FnOnce() -> F + 'static,
    ) -> Handle
    where
        F: Future<Output = ()> + 'static,
    {
        if std::thread::panicking() {
            let body: Box<dyn FnOnce() -> Body> = Box::new(|| Body::new(body()));
            return self.start_body(Nature::Plain, Placement::In(scope), at, body);
        }
        let Some(handle) = self.state.borrow_mut().enrol(scope, at) else { return Handle::NONE };
        self.nested(|| self.begin(handle, || Body::new(body())));
        handle
    }

    /// `make` is the coroutine's first code.
    #[inline]
    pub(crate) fn start_body(
        &self,
        nature: Nature,
        placement: Placement,
        at: Site,
        make: impl FnOnce() -> Body + 'static,
    ) -> Handle {
        match self.enlist(nature, placement, at) {
            Start::Refused => Handle::NONE,
            Start::Now(handle) => {
                self.nested(|| self.begin(handle, make));
                self.settle_if_able();
                handle
            }
            Start::Queued(handle, scope) => {
                self.queue_start(handle, scope, placement, Box::new(make));
                handle
            }
        }
    }

    #[inline(always)]
    fn enlist(&self, nature: Nature, placement: Placement, at: Site) -> Start {
        self.settle_if_able();
        let starter = self.current();
        let state = &mut *self.state();
        let scope = match placement {
            Placement::In(scope) | Placement::Replacing(Slot(scope)) => scope,
            Placement::Beside | Placement::Branch => {
                state.scopes.id(state.tasks[starter.index()].scope)
            }
        };
        let Some(index) = state.scopes.find(scope) else { return Start::Refused };
        let is_branch = matches!(placement, Placement::Branch);
        if is_branch && !matches!(state.tasks.status(starter), Status::Live | Status::Stopping) {
            return Start::Refused;
        }
        let lineage = match starter.index() {
            NIL => 0,
            starter => state.spent(starter).lineage.saturating_add(1),
        };
        let epoch = state.lanes.epoch as u32;
        let handle = state.tasks.reserve(nature, at, Spent { epoch, waits: 0, lineage });
        if is_branch {
            state.adopt(starter, handle);
            self.arms.note_branch(handle);
        }
        let may_nest = self.depth.get() < MAX_DEPTH && lineage < RUNAWAY_LIMIT;
        if !may_nest || !self.can_act() || matches!(placement, Placement::Replacing(_)) {
            return Start::Queued(handle, scope);
        }
        state.scopes.link(&mut state.tasks.slots, index, handle.index());
        Start::Now(handle)
    }

    #[inline(never)]
    fn queue_start(
        &self,
        handle: Handle,
        scope: Scope,
        placement: Placement,
        make: Box<dyn FnOnce() -> Body>,
    ) {
        // Lanes will hold this body, so it stays, and polls the one that is made.
        let body = Body::new(async {
            let body = make();
            std::future::poll_fn(|cx| body.poll(cx)).await;
        });
        self.state().tasks[handle.index()].body = Some(body);
        self.submit(match placement {
            Placement::Replacing(_) => Command::Replace(handle, scope),
            _ => Command::Start(handle, scope),
        });
    }

    /// Makes a reserved coroutine a member of `scope`, or ends it if that has closed. Returns
    /// whether it is to run.
    fn join_scope(&self, handle: Handle, scope: Scope) -> bool {
        let mut guard = self.state();
        let state = &mut *guard;
        match (state.tasks.status(handle), state.scopes.find(scope)) {
            (Status::Reserved, Some(index)) => {
                state.scopes.link(&mut state.tasks.slots, index, handle.index());
                drop(guard);
                self.tell(Happening::Started(handle));
                true
            }
            (Status::Reserved, None) => {
                drop(guard);
                self.stop(handle, Ending::ScopeClosed(scope, self.asker(None)));
                false
            }
            (status, _) => status == Status::Live,
        }
    }

    /// Applies a queued start.
    pub(super) fn launch(&self, handle: Handle, scope: Scope) {
        if !self.join_scope(handle, scope) {
            return;
        }
        let mut state = self.state();
        if state.spent(handle.index()).lineage >= RUNAWAY_LIMIT {
            let at = state.tasks[handle.index()].started_at;
            state.hold_over(handle.index(), at);
            drop(state);
            return self.reports.warn_of_runaway(at, "coroutines each started the next");
        }
        drop(state);
        if self.depth.get() < MAX_DEPTH {
            self.resume(handle);
        } else {
            self.overflow(Command::Start(handle, scope));
        }
    }

    /// Makes `handle` the next occupant of a slot, and stops whatever is in its way.
    pub(super) fn replace(&self, handle: Handle, slot: Scope) {
        if !self.join_scope(handle, slot) {
            return;
        }
        let (passed_over, occupant) = {
            let node = &mut self.state().scopes[slot.0.index()];
            (std::mem::replace(&mut node.successor, handle), node.occupant)
        };
        self.stop(passed_over, Ending::Replaced(handle));
        self.stop(occupant, Ending::Replaced(handle));
        self.fill_slot(slot);
    }

    /// Starts a slot's successor if the occupant has gone. One that is on the call stack has not.
    pub(super) fn fill_slot(&self, slot: Scope) {
        let mut state = self.state();
        let Some(node) = state.scopes.get(slot) else { return };
        let successor = node.successor;
        if !state.tasks.exists(node.occupant) {
            let node = &mut state.scopes[slot.0.index()];
            (node.occupant, node.successor) = (successor, Handle::NONE);
            drop(state);
            self.enqueue(Command::Start(successor, slot));
        }
    }

    /// Polls a coroutine, if it is still live.
    pub(super) fn resume(&self, handle: Handle) {
        let body = {
            let tasks = &self.peek().tasks;
            (tasks.status(handle) == Status::Live).then(|| tasks[handle.index()].body.clone())
        };
        if let Some(body) = body.flatten().filter(|body| !body.is_on_stack()) {
            self.drive(handle, || body);
        }
    }

    #[inline(always)]
    fn begin(&self, handle: Handle, make: impl FnOnce() -> Body) {
        self.tell(Happening::Started(handle));
        self.drive(handle, || {
            let body = make();
            self.state().tasks[handle.index()].body = Some(body.clone());
            body
        });
    }

    /// Polls a body for no wait in particular, perhaps in the middle of another's poll.
    #[inline(always)]
    fn drive(&self, handle: Handle, body: impl FnOnce() -> Body) {
        if self.in_coroutine() {
            // It may have been handed the served wait's future.
            self.stop_serving();
        }
        let nesting = self.arms.enter_coroutine();
        let is_off_the_frame = self.peek().is_off_the_frame();
        let was_on_instant = is_off_the_frame.then(|| self.state().pass_instant_on(handle.index()));
        self.poll_as(handle, self.current(), || self.with_own_waker(|cx| body().poll(cx)));
        was_on_instant.into_iter().for_each(|it| self.state().leave_instant(it));
        self.arms.leave(nesting);
    }

    #[inline(always)]
    pub(crate) fn with_own_waker<R>(&self, f: impl FnOnce(&mut Context<'_>) -> R) -> R {
        self.with_context(|seed, cx| {
            seed.aim_at(self.current());
            f(cx)
        })
    }

    /// Runs `poll` as the coroutine `handle`, and ends that if it is over.
    #[inline(always)]
    pub(super) fn poll_as(&self, handle: Handle, outer: Handle, poll: impl FnOnce() -> Poll<()>) {
        #[cfg(feature = "tracing")]
        let _span = tracing::span_enabled!(target: "meanwhile", tracing::Level::TRACE)
            .then(|| self.resume_span(handle).entered());
        self.current.set(handle);
        let polled = catch_unwind(AssertUnwindSafe(poll));
        self.current.set(outer);
        match polled {
            Ok(Poll::Pending) if self.is_pending(pending::STOPPED) => self.end_if_stopped(handle),
            Ok(Poll::Pending) => {}
            Ok(Poll::Ready(())) => self.end_returned(handle),
            Err(payload) => self.end_unwound(handle, payload),
        }
    }

    #[cfg(feature = "tracing")]
    #[cold]
    fn resume_span(&self, handle: Handle) -> tracing::Span {
        let (name, started_at) = {
            let tasks = &self.state().tasks;
            let name = tasks.extras(handle.index()).and_then(|extras| extras.name.clone());
            (name, tasks[handle.index()].started_at)
        };
        let coroutine = name.as_deref();
        tracing::trace_span!(target: "meanwhile", "resume", coroutine, %started_at)
    }

    #[cold]
    fn end_unwound(&self, handle: Handle, payload: Box<dyn Any + Send>) {
        if !payload.is::<ScopeClosed>() {
            self.report(handle, Cause::Body, message_of(payload));
        }
        self.end(handle);
    }
}
