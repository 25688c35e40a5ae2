//! Closures that run with the world exactly once, however their coroutine ends.

use super::tasks::Status;
use super::{Command, Runtime};
use crate::panic::{Cause, catch};
use crate::{Handle, raw};

/// Later cleanups have greater ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub(crate) struct CleanupId(pub(super) u64);

pub(crate) struct Cleanup {
    pub(super) id: CleanupId,
    run: Box<dyn FnOnce()>,
}

#[cfg(feature = "serde")]
impl super::State {
    pub(crate) fn has_cleanup(&self, owner: Handle, id: CleanupId) -> bool {
        let extras = self.tasks.exists(owner).then(|| self.tasks.extras(owner.index())).flatten();
        extras.is_some_and(|it| it.cleanups.binary_search_by_key(&id, |cleanup| cleanup.id).is_ok())
    }
}

impl Runtime {
    /// Gives the running coroutine a cleanup.
    pub(crate) fn add_cleanup<W: 'static>(&self, f: impl FnOnce(&mut W) + 'static) -> CleanupId {
        // A scheduler that is being dropped has no world to lend, and `f` is only dropped.
        self.add_boxed_cleanup(Box::new(|| raw::lend_to_cleanup(f)))
    }

    /// The same, for one that had this id before a load.
    #[cfg(feature = "serde")]
    pub(crate) fn restore_cleanup<W: 'static>(
        &self,
        id: CleanupId,
        f: impl FnOnce(&mut W) + 'static,
    ) -> CleanupId {
        let (run, tasks) = (Box::new(|| raw::lend_to_cleanup(f)), &mut self.state().tasks);
        let cleanups = &mut tasks.extras_mut(self.current().index()).cleanups;
        cleanups.insert(cleanups.partition_point(|older| older.id < id), Cleanup { id, run });
        id
    }

    fn add_boxed_cleanup(&self, run: Box<dyn FnOnce()>) -> CleanupId {
        let tasks = &mut self.state().tasks;
        let id = CleanupId(tasks.take_order());
        tasks.extras_mut(self.current().index()).cleanups.push_back(Cleanup { id, run });
        id
    }

    pub(crate) fn take_cleanup(&self, owner: Handle, id: CleanupId) -> Option<Cleanup> {
        let tasks = &mut self.state().tasks;
        let cleanups = &mut tasks.exists(owner).then(|| tasks.extras_mut(owner.index()))?.cleanups;
        cleanups.remove(cleanups.binary_search_by_key(&id, |cleanup| cleanup.id).ok()?)
    }

    /// Is the coroutine still running lines? If not, its ending runs its cleanups, in its own order.
    fn is_midlife(&self, owner: Handle) -> bool {
        matches!(self.state().tasks.status(owner), Status::Live | Status::Stopping)
    }

    pub(crate) fn make_cleanup_due(&self, owner: Handle, id: CleanupId) {
        if self.is_midlife(owner) {
            self.enqueue(Command::CleanUp(owner, id));
        }
    }

    pub(super) fn run_due_cleanup(&self, owner: Handle, id: CleanupId) {
        if self.is_midlife(owner)
            && let Some(cleanup) = self.take_cleanup(owner, id)
        {
            self.run_cleanup(owner, cleanup);
        }
    }

    pub(super) fn run_cleanup(&self, owner: Handle, cleanup: Cleanup) {
        self.on_behalf_of(owner, cleanup.run);
    }

    /// Runs part of a coroutine's tidying up as that coroutine, and reports its panic.
    pub(super) fn on_behalf_of(&self, owner: Handle, f: impl FnOnce()) {
        let outer = self.current.replace(owner);
        let nesting = (outer != owner).then(|| self.arms.enter_coroutine());
        let result = catch(f);
        nesting.map(|nesting| self.arms.leave(nesting));
        self.current.set(outer);
        if let Err(message) = result {
            self.report(owner, Cause::Cleanup, message);
        }
    }
}
