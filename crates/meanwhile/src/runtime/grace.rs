//! Asking a coroutine to end, and stopping it if it has not in time.

use super::tasks::Status;
use super::wait::{Kind, WaitKey};
use super::{Runtime, Tables};
use crate::Handle;
use crate::time::{NEVER, Nanos, horizon};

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

    /// When it will be stopped, on the real clock.
    pub(crate) fn grace_of(&self, index: u32) -> Option<Nanos> {
        self.tasks.extras(index)?.grace
    }

    pub(crate) fn set_grace(&mut self, handle: Handle, deadline: Nanos) {
        if deadline < self.grace_of(handle.index()).unwrap_or(NEVER) {
            self.forget_grace(handle);
            self.tasks.extras_mut(handle.index()).grace = Some(deadline);
            self.graces.insert((deadline, handle));
        }
    }

    pub(super) fn forget_grace(&mut self, handle: Handle) {
        if let Some(deadline) = self.grace_of(handle.index()) {
            self.graces.remove(&(deadline, handle));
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
            if tasks.extras(index).is_some_and(|it| it.machine.is_some())
                && tasks[index].status != Status::Reserved
            {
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
                tables.set_grace(handle, tables.clock.real.now.saturating_add(grace));
                let waits = tables.ask_to_stop(handle);
                runtime.wake(tables, waits);
            }
        });
        is_running
    }

    /// Stops a coroutine whose grace has run out, if there is one.
    pub(super) fn stop_overdue(&self) -> bool {
        let overdue = {
            let tables = &mut *self.state();
            let is_over =
                tables.graces.first().is_some_and(|it| it.0 <= horizon(tables.clock.real.now));
            is_over.then(|| tables.graces.pop_first()).flatten()
        };
        overdue.map(|(_, handle)| self.stop(handle)).is_some()
    }
}
