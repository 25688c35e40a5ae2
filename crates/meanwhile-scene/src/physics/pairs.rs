//! Pairs of colliders that pass through each other, whatever their layers say.

use std::collections::BTreeSet;

use rapier3d::prelude::{
    ActiveHooks, Collider, ColliderHandle, PairFilterContext, PhysicsHooks, SolverFlags,
};

use super::Physics;
use super::ledger::Key;
use super::table::serial_in;

/// Rapier asks about a pair only if one side has these, which also costs it a shortcut.
pub(super) const FILTERED: ActiveHooks =
    ActiveHooks::FILTER_CONTACT_PAIRS.union(ActiveHooks::FILTER_INTERSECTION_PAIR);

#[derive(Default)]
pub(super) struct Pairs {
    /// Those that would meet only at a seam in this step.
    pub(super) seams: BTreeSet<Key>,
}

fn key_of(first: &Collider, second: &Collider) -> Key {
    let (first, second) = (serial_in(first.user_data), serial_in(second.user_data));
    (first.min(second), first.max(second))
}

impl Physics {
    pub(super) fn may_meet(&self, first: &Collider, second: &Collider) -> bool {
        first.collision_groups().test(second.collision_groups())
    }

    pub(super) fn pass_over_seam(&mut self, own: ColliderHandle, other: ColliderHandle) {
        let colliders = &mut self.world.colliders;
        self.pairs.seams.insert(key_of(&colliders[own], &colliders[other]));
        if colliders[own].active_hooks() != FILTERED {
            colliders[own].set_active_hooks(FILTERED);
        }
    }
}

impl PhysicsHooks for Pairs {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let key = key_of(&pair.colliders[pair.collider1], &pair.colliders[pair.collider2]);
        (!self.seams.contains(&key)).then(SolverFlags::default)
    }
}
