//! When each wait, cleanup and branch began, as a save tells it.
//!
//! The runtime numbers them all with one counter, which plain coroutines advance too. An *age* counts back
//! over those alone that are saved.

use crate::runtime::{CleanupId, State};

/// The orders of all that is saved, sorted.
pub(crate) struct Ages(Vec<u64>);

impl Ages {
    pub(super) fn among(state: &State, members: &[u32]) -> Self {
        let (tasks, mut orders) = (&state.tasks, Vec::with_capacity(members.len()));
        for &member in members {
            orders.extend(tasks.waits_of(member).map(|wait| tasks.wait(wait).order));
            // A machine has one cleanup, which is saved without an age.
            if let Some(extras) = tasks.extras(member).filter(|it| it.machine.is_none()) {
                orders.extend(extras.parent.map(|_| extras.branched));
                orders.extend(extras.cleanups.iter().map(|cleanup| cleanup.id.0));
            }
        }
        orders.sort_unstable();
        Self(orders)
    }

    /// How many began at `order` or later.
    pub(super) fn of(&self, order: u64) -> u64 {
        (self.0.len() - self.0.partition_point(|&earlier| earlier < order)) as u64
    }

    pub(crate) fn of_cleanup(&self, id: CleanupId) -> u64 {
        self.of(id.0)
    }
}
