use std::rc::Weak;

use crate::runtime::{CleanupId, Runtime};
use crate::{Co, Handle};

/// The token of a cleanup made by [`Co::defer`]. Dropping it makes the cleanup due.
///
/// The scheduler owns the closure, so forgetting or moving the token cannot lose it: whatever is left
/// runs when the coroutine ends.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut mana) = (Scheduler::<u32>::new(), 0);
/// let spell = scheduler.start(&mut mana, async |co| {
///     let refund = co.defer(|mana| *mana += 5);
///     co.sleep(2.0).await;
///     refund.dismiss();
/// });
/// scheduler.stop(&mut mana, spell);
/// assert_eq!(mana, 5);
/// ```
#[must_use = "the cleanup runs as soon as this is dropped; bind it with `let _guard = ..`"]
#[derive(Debug)]
pub struct Defer {
    pub(crate) runtime: Weak<Runtime>,
    pub(crate) owner: Handle,
    pub(crate) id: CleanupId,
}

impl<W: 'static> Co<W> {
    /// Arranges for `cleanup` to run exactly once: when the token is dropped, or when this coroutine
    /// ends for any reason. A coroutine's branches end first, then its cleanups run, newest first.
    ///
    /// A dropped token's cleanup runs before the coroutine next reaches the world, starts anything or
    /// suspends. Only dropping the scheduler skips cleanups, as it has no world to give them.
    #[track_caller]
    pub fn defer(self, cleanup: impl FnOnce(&mut W) + 'static) -> Defer {
        self.runtime(|runtime| Defer::new(runtime, runtime.add_cleanup(|_| cleanup)))
    }
}

impl Defer {
    pub(crate) fn new(runtime: &Runtime, id: CleanupId) -> Self {
        Self { runtime: runtime.weak(), owner: runtime.current(), id }
    }

    /// Drops the cleanup without running it.
    pub fn dismiss(mut self) {
        if let Some(runtime) = std::mem::take(&mut self.runtime).upgrade() {
            drop(runtime.take_cleanup(self.owner, self.id));
        }
    }
}

impl Drop for Defer {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.upgrade() {
            runtime.make_cleanup_due(self.owner, self.id);
        }
    }
}
