//! Closures that run with the world exactly once, however their coroutine ends.

use super::tasks::{Status, Tasks};
use super::{Command, Runtime};
use crate::panic::{Cause, catch};
use crate::{Handle, raw};

/// Later cleanups have greater ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub(crate) struct CleanupId(pub(crate) u64);

pub(crate) struct Cleanup {
    pub(crate) id: CleanupId,
    run: Box<dyn FnOnce()>,
}

impl Tasks {
    /// Among those of a coroutine that exists, oldest first.
    pub(crate) fn cleanup_position(&self, owner: Handle, id: CleanupId) -> Option<usize> {
        self.extras(owner.index())?.cleanups.binary_search_by_key(&id, |cleanup| cleanup.id).ok()
    }
}

impl Runtime {
    /// Gives the running coroutine a cleanup.
    pub(crate) fn add_cleanup<W: 'static, F: FnOnce(&mut W) + 'static>(
        &self,
        make: impl FnOnce(CleanupId) -> F,
    ) -> CleanupId {
        let id = CleanupId(self.state().tasks.take_order());
        self.insert_cleanup(self.current(), id, make(id));
        id
    }

    pub(crate) fn insert_cleanup<W: 'static>(
        &self,
        owner: Handle,
        id: CleanupId,
        f: impl FnOnce(&mut W) + 'static,
    ) {
        // A scheduler that is being dropped has no world to lend, and `f` is only dropped.
        let cleanup = Cleanup { id, run: Box::new(|| raw::lend_to_cleanup(f)) };
        self.state().tasks.add_cleanup(owner.index(), cleanup);
    }

    pub(crate) fn take_cleanup(&self, owner: Handle, id: CleanupId) -> Option<Cleanup> {
        let tasks = &mut self.state().tasks;
        let position = tasks.exists(owner).then(|| tasks.cleanup_position(owner, id))??;
        tasks.extras_mut(owner.index()).cleanups.remove(position)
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

    pub(crate) fn run_due_cleanup(&self, owner: Handle, id: CleanupId) {
        if self.is_midlife(owner)
            && let Some(cleanup) = self.take_cleanup(owner, id)
        {
            self.run_cleanup(owner, cleanup);
        }
    }

    pub(crate) fn run_cleanup(&self, owner: Handle, cleanup: Cleanup) {
        self.on_behalf_of(owner, cleanup.run);
    }

    /// Runs part of a coroutine's tidying up as that coroutine, and reports its panic.
    pub(crate) fn on_behalf_of(&self, owner: Handle, f: impl FnOnce()) {
        if let Err(message) = self.as_coroutine(owner, || catch(f)) {
            self.report(owner, Cause::Cleanup, message);
        }
    }

    /// Runs `f`, which must not unwind, as the code of `owner`.
    #[inline]
    pub(crate) fn as_coroutine<R>(&self, owner: Handle, f: impl FnOnce() -> R) -> R {
        let outer = self.current.replace(owner);
        let nesting = (outer != owner).then(|| self.arms.enter_coroutine());
        let result = f();
        nesting.map(|nesting| self.arms.leave(nesting));
        self.current.set(outer);
        result
    }
}
