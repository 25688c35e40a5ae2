//! Finding colliders where they are now, without waiting for a step.

use std::collections::BTreeSet;

use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::{Aabb, Collider, ColliderHandle, PhysicsWorld, Pose};

use super::Physics;
use crate::Scene;

/// Colliders that have been added or moved since the last step, which Rapier's tree knows nothing of.
/// Either tree may hold stale leaves: each only suggests a collider to test where it truly is.
#[derive(Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Recent {
    tree: Bvh,
    /// They go into the tree only if something is looked for.
    waiting: BTreeSet<u32>,
}

impl Recent {
    pub(super) fn note(&mut self, handle: ColliderHandle) {
        self.waiting.insert(handle.into_raw_parts().0);
    }

    pub(super) fn clear(&mut self) {
        *self = Self::default();
    }

    /// Must come before a search.
    #[inline]
    pub(super) fn catch_up(&mut self, world: &PhysicsWorld) {
        while let Some(index) = self.waiting.pop_first() {
            if let Some((collider, _)) = world.colliders.get_unknown_gen(index) {
                self.tree.insert(collider.shape().compute_aabb(&pose_of(world, collider)), index);
            }
        }
    }
}

/// Where a collider truly is. Rapier itself catches up only in a step.
#[inline]
pub(super) fn pose_of(world: &PhysicsWorld, collider: &Collider) -> Pose {
    match collider.parent().zip(collider.position_wrt_parent()) {
        Some((body, offset)) => *world.bodies[body].next_position() * *offset,
        None => *collider.position(),
    }
}

impl<G: 'static> Scene<G> {
    #[inline]
    #[track_caller]
    pub(super) fn ready_for_queries(&mut self) -> &Physics {
        self.sync_physics();
        self.physics.recent.catch_up(&self.physics.world);
        &self.physics
    }
}

impl Physics {
    /// Between them, they have every collider, and may have one twice.
    #[inline]
    pub(super) fn trees(&self) -> impl Iterator<Item = &Bvh> {
        [self.world.query_pipeline().bvh, &self.recent.tree].into_iter().filter(|it| !it.is_empty())
    }

    /// Visits the colliders that may reach into `bounds`, once each.
    #[inline]
    pub(super) fn for_each_near<'a>(
        &'a self,
        bounds: &Aabb,
        mut visit: impl FnMut(ColliderHandle, &'a Collider),
    ) {
        for tree in self.trees() {
            let is_outdated = |index| {
                !std::ptr::eq(tree, &self.recent.tree)
                    && self.recent.tree.leaf_node(index).is_some()
            };
            for index in tree.intersect_aabb(bounds).filter(|&it| !is_outdated(it)) {
                if let Some((collider, handle)) = self.world.colliders.get_unknown_gen(index) {
                    visit(handle, collider);
                }
            }
        }
    }
}
