//! The scopes that end with one state.
#![cfg_attr(
    not(feature = "state"),
    expect(dead_code, reason = "a save has the same form without states")
)]

use bevy_ecs::world::World;
use meanwhile::{Scheduler, Scope};

use crate::host::Host;

/// Oldest first. Each start has its own, to pause or slow as it likes.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Tied {
    scopes: Vec<Scope>,
    /// How many of those were in use when that was last looked at.
    kept: usize,
}

impl Tied {
    /// Below this many, none is looked at.
    const FEW: usize = 64;

    pub(crate) fn open(&mut self, parent: Scope, host: &Host) -> Scope {
        let scope = host.remote.new_scope(parent);
        host.owners.adopt(scope, parent, None);
        self.scopes.push(scope);
        scope
    }

    /// Frees those that have nothing left in them. No start may be queued.
    pub(crate) fn tidy(&mut self, scheduler: &mut Scheduler<World>, world: &mut World) {
        if self.scopes.len() >= Self::FEW.max(self.kept.saturating_mul(2)) {
            let empty: Vec<_> =
                self.scopes.extract_if(.., |it| scheduler.coroutines_in(*it).is_empty()).collect();
            empty.into_iter().for_each(|it| scheduler.close(world, it));
            self.kept = self.scopes.len();
        }
    }

    /// The app's first, and then entity by entity.
    pub(crate) fn close(mut self, host: &Host) {
        self.scopes.sort_by_cached_key(|&it| host.remote.parent(it));
        self.scopes.into_iter().for_each(|scope| host.close(scope));
    }
}
