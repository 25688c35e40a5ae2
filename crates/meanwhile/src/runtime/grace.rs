//! Asking a coroutine to end, and stopping it if it has not in time.

use std::collections::BTreeSet;

use super::tasks::Status;
use super::wait::{Kind, WaitKey};
use super::{Ending, Runtime, Tables};
use crate::Handle;
use crate::time::{Base, NEVER, Nanos, horizon};

/// The coroutines that have been asked to stop, by when they will be.
#[derive(Default)]
pub(super) struct Graces {
    real: BTreeSet<(Nanos, Handle)>,
    /// Those in the scope that is running ahead.
    skipped: BTreeSet<(Nanos, Handle)>,
}

impl Graces {
    fn on(&mut self, base: Base) -> &mut BTreeSet<(Nanos, Handle)> {
        if base == Base::Skip { &mut self.skipped } else { &mut self.real }
    }

    pub(super) fn first_skipped(&self) -> Option<Nanos> {
        self.skipped.first().map(|it| it.0)
    }
}

impl Tables {
    /// The request reaches branches, and all that runs in a machine's states.
    pub(crate) fn is_asked_to_stop(&self, handle: Handle) -> bool {
        let supervisor = |it: &Handle| {
            Some(self.scopes[self.tasks[it.index()].scope].supervisor)
                .filter(|&it| self.tasks.exists(it))
        };
        std::iter::successors(Some(handle), supervisor)
            .any(|it| self.tasks.extras(it.index()).is_some_and(|it| it.is_asked_to_stop))
    }

    /// When it will be stopped, on the clock that stands for real time in its scope.
    fn grace_of(&self, index: u32) -> Option<Nanos> {
        self.tasks.extras(index)?.grace
    }

    fn grace_base(&self, index: u32) -> Base {
        let is_skipped = |it| self.graces.skipped.contains(&(it, self.tasks[index].handle));
        if self.grace_of(index).is_some_and(is_skipped) { Base::Skip } else { Base::Real }
    }

    pub(crate) fn grace_left(&self, index: u32) -> Option<Nanos> {
        Some(self.grace_of(index)?.saturating_sub(self.clock.hand(self.grace_base(index)).now))
    }

    pub(crate) fn set_grace(&mut self, handle: Handle, base: Base, deadline: Nanos) {
        self.forget_grace(handle);
        self.tasks.extras_mut(handle.index()).grace = Some(deadline);
        self.graces.on(base).insert((deadline, handle));
    }

    fn shorten_grace(&mut self, handle: Handle, left: Nanos) {
        let task = &self.tasks[handle.index()];
        let base = match task.status {
            Status::Reserved => Base::Real,
            _ => self.scopes[task.scope].clock.real_base(),
        };
        if left < self.grace_left(handle.index()).unwrap_or(NEVER) {
            self.set_grace(handle, base, self.clock.hand(base).now.saturating_add(left));
        }
    }

    pub(super) fn forget_grace(&mut self, handle: Handle) {
        if let Some(deadline) = self.grace_of(handle.index()) {
            self.graces.on(self.grace_base(handle.index())).remove(&(deadline, handle));
        }
    }

    /// For a coroutine whose scope has just gone ahead. The two clocks then read the same.
    pub(super) fn skip_grace(&mut self, index: u32) {
        if let Some(deadline) = self.grace_of(index) {
            self.set_grace(self.tasks[index].handle, Base::Skip, deadline);
        }
    }

    /// Puts what is left of the skipped graces on the real clock.
    pub(super) fn bring_graces_back(&mut self) {
        while let Some(&(_, handle)) = self.graces.skipped.first() {
            let left = self.grace_left(handle.index()).unwrap_or(0);
            self.set_grace(handle, Base::Real, self.clock.real.now.saturating_add(left));
        }
    }

    /// Marks a coroutine and all that the request reaches, and gives their waits for it in order.
    fn ask_to_stop(&mut self, handle: Handle) -> Vec<WaitKey> {
        let (mut reached, mut waits) = (vec![handle], Vec::new());
        while let Some(handle) = reached.pop() {
            if !self.tasks.exists(handle)
                || std::mem::replace(
                    &mut self.tasks.extras_mut(handle.index()).is_asked_to_stop,
                    true,
                )
            {
                continue;
            }
            let (tasks, scopes, index) = (&self.tasks, &self.scopes, handle.index());
            reached.extend(tasks.extras(index).into_iter().flat_map(|it| &it.branches));
            if tasks[index].is_driver && tasks[index].status != Status::Reserved {
                let states = scopes
                    .subtree(tasks[index].scope)
                    .filter(|&it| scopes[it].supervisor == handle);
                reached.extend(
                    states.flat_map(|it| scopes.members(tasks, it)).map(|it| tasks[it].handle),
                );
            }
            let own = tasks.waits_of(index).filter(|&it| tasks.wait(it).kind == Kind::StopRequest);
            waits.extend(own.map(|it| (tasks.wait(it).order, it)));
        }
        waits.sort_unstable();
        waits.into_iter().map(|(order, index)| WaitKey::new(index, order)).collect()
    }
}

impl Runtime {
    /// Returns whether it is running.
    pub(crate) fn stop_gracefully(&self, handle: Handle, grace: Nanos) -> bool {
        self.settle_if_able();
        let is_running = self.peek().tasks.is_running(handle);
        self.call_in_order(move |runtime| {
            let tables = &mut *runtime.state();
            if tables.tasks.is_running(handle) {
                tables.shorten_grace(handle, grace);
                let waits = tables.ask_to_stop(handle);
                runtime.wake(tables, waits);
            }
        });
        is_running
    }

    /// Stops a coroutine whose grace has run out, if there is one.
    pub(super) fn stop_overdue(&self, base: Base) -> bool {
        let overdue = {
            let tables = &mut *self.state();
            let (graces, now) = (tables.graces.on(base), tables.clock.hand(base).now);
            let is_over = graces.first().is_some_and(|it| it.0 <= horizon(now));
            is_over.then(|| graces.pop_first()).flatten()
        };
        overdue.map(|(_, handle)| self.stop(handle, Ending::OutOfGrace)).is_some()
    }
}
