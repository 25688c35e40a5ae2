//! Starting coroutines, and polling them.

use std::any::Any;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Context;

use super::tasks::{Body, Nature, Spent, Status};
use super::{Command, Kind, Pass, RUNAWAY_LIMIT, Runtime, State, push_pruning};
use crate::ids::{NIL, Site};
use crate::panic::{Cause, ScopeClosed, message_of};
use crate::{Handle, Scope, Slot, raw};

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

enum Admission {
    Refused,
    Now(Handle),
    Queued(Handle, Scope),
}

impl State {
    /// Gives a live coroutine a slot in `scope`, if that is open.
    #[inline(always)]
    fn enrol(&mut self, scope: Scope, at: Site) -> Option<Handle> {
        let index = self.scopes.find(scope)?;
        let handle = self.tasks.reserve(Nature::Plain, at, Spent::default());
        self.scopes.link(&mut self.tasks.slots, index, handle.index());
        Some(handle)
    }

    fn adopt(&mut self, parent: Handle, branch: Handle) {
        let order = self.tasks.take_order();
        let extras = self.tasks.extras_mut(branch.index());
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
        self.start_with(Nature::Plain, placement, at, body, |body| Box::pin(body()))
    }

    /// The same, for what a save can hold.
    pub(crate) fn start_savable<F>(
        &self,
        placement: Placement,
        at: Site,
        body: impl FnOnce() -> F + 'static,
    ) -> Handle
    where
        F: Future<Output = ()> + 'static,
    {
        self.start_with(Nature::Savable, placement, at, body, |body| Box::pin(body()))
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
            return self.start_seldom(scope, at, Box::pin(async move { body().await }));
        }
        let Some(handle) = self.state.borrow_mut().enrol(scope, at) else { return Handle::NONE };
        self.nested(|| self.drive(handle, || Box::pin(body())));
        handle
    }

    /// Not generic, so that the general way is not compiled again for each body.
    #[cold]
    fn start_seldom(&self, scope: Scope, at: Site, body: Body) -> Handle {
        self.start_boxed(Nature::Plain, Placement::In(scope), at, || body)
    }

    /// [`start`](Self::start), for a body that is boxed already.
    pub(crate) fn start_boxed(
        &self,
        nature: Nature,
        placement: Placement,
        at: Site,
        body: impl FnOnce() -> Body + 'static,
    ) -> Handle {
        self.start_with(nature, placement, at, body, |body| body())
    }

    #[inline(always)]
    fn start_with<B: FnOnce() -> F + 'static, F: Future<Output = ()> + 'static>(
        &self,
        nature: Nature,
        placement: Placement,
        at: Site,
        body: B,
        boxed: impl FnOnce(B) -> Body,
    ) -> Handle {
        match self.admit(nature, placement, at) {
            Admission::Refused => Handle::NONE,
            Admission::Now(handle) => {
                self.nested(|| self.drive(handle, || boxed(body)));
                self.settle_if_able();
                handle
            }
            Admission::Queued(handle, scope) => {
                let body = Box::pin(async move { body().await });
                self.queue_start(handle, scope, placement, body);
                handle
            }
        }
    }

    #[inline(always)]
    fn admit(&self, nature: Nature, placement: Placement, at: Site) -> Admission {
        self.settle_if_able();
        let starter = self.current();
        let state = &mut *self.state();
        let scope = match placement {
            Placement::In(scope) | Placement::Replacing(Slot(scope)) => scope,
            Placement::Beside | Placement::Branch => {
                state.scopes.id(state.tasks[starter.index()].scope)
            }
        };
        let Some(index) = state.scopes.find(scope) else { return Admission::Refused };
        let is_branch = matches!(placement, Placement::Branch);
        if is_branch && !matches!(state.tasks.status(starter), Status::Live | Status::Stopping) {
            return Admission::Refused;
        }
        let lineage = match starter.index() {
            NIL => 0,
            starter => state.spent(starter).lineage.saturating_add(1),
        };
        let epoch = state.queues.epoch as u32;
        let handle = state.tasks.reserve(nature, at, Spent { epoch, waits: 0, lineage });
        if is_branch {
            state.adopt(starter, handle);
            self.arms.note_branch(handle);
        }
        let may_nest = self.depth.get() < MAX_DEPTH && lineage < RUNAWAY_LIMIT;
        if !may_nest || !self.can_act() || matches!(placement, Placement::Replacing(_)) {
            return Admission::Queued(handle, scope);
        }
        state.scopes.link(&mut state.tasks.slots, index, handle.index());
        Admission::Now(handle)
    }

    #[inline(never)]
    fn queue_start(&self, handle: Handle, scope: Scope, placement: Placement, body: Body) {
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
                true
            }
            (Status::Reserved, None) => {
                drop(guard);
                self.stop(handle);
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
            state.open_in_lane(handle.index(), Kind::NextFrame, Pass::Update, at);
            drop(state);
            return self.warn_of_runaway(at, "coroutines each started the next");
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
        self.stop(passed_over);
        self.stop(occupant);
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
            let tasks = &mut self.state().tasks;
            (tasks.status(handle) == Status::Live).then(|| tasks[handle.index()].body.take())
        };
        if let Some(body) = body.flatten() {
            self.drive(handle, || body);
        }
    }

    /// Polls a body for no wait in particular, perhaps in the middle of another's poll.
    #[inline(always)]
    fn drive(&self, handle: Handle, body: impl FnOnce() -> Body) {
        if self.in_coroutine() {
            // It may have been handed the served wait's future.
            self.stop_serving();
        }
        let nesting = self.arms.enter_coroutine();
        raw::with_waker(&self.inbox, |seed, cx| {
            seed.aim_at(handle);
            self.poll_as(handle, self.current(), body, cx);
        });
        self.arms.leave(nesting);
    }

    /// Polls a body once as the coroutine `handle`, then puts it back in its slot or ends it.
    #[inline(always)]
    pub(super) fn poll_as(
        &self,
        handle: Handle,
        outer: Handle,
        body: impl FnOnce() -> Body,
        cx: &mut Context<'_>,
    ) {
        #[cfg(feature = "tracing")]
        let _span = tracing::span_enabled!(target: "meanwhile", tracing::Level::TRACE)
            .then(|| self.resume_span(handle).entered());
        self.current.set(handle);
        let polled = catch_unwind(AssertUnwindSafe(|| {
            let mut body = body();
            body.as_mut().poll(cx).is_pending().then_some(body)
        }));
        self.current.set(outer);
        match polled {
            Ok(Some(body)) => {
                // Nothing here can fail, and this spares it the code to drop the body if it did.
                let body = ManuallyDrop::new(body);
                if !self.state().tasks[handle.index()].put_back(ManuallyDrop::into_inner(body)) {
                    self.end(handle);
                }
            }
            Ok(None) => self.end_returned(handle),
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
