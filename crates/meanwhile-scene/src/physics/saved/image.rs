//! The image: Rapier's world as it is, and all of ours that refers to it. Only a build with the same tag reads it.
//!
//! What Rapier does not serialise is working space, or a cache that the next step fills alike. The exceptions are
//! its queue of changes to joints and its cache of their anchors, which [`Physics::update_joints`] sees to.

use std::collections::BTreeSet;

use super::bytes::{put, take};
use super::format::SavedPhysics;
use super::meshes::{Meshes, Shapes};
use crate::Scene;
use crate::physics::Physics;
use crate::physics::ledger::Key;

/// One list for both ways. The colliders come last, and apart.
macro_rules! fields {
    ($physics:ident, $each:ident) => {
        fields!($physics, $each: steps, has_removals, upright, pushed, unweighed, recent, joints.links,
            motion.interpolating, motion.is_stepping, ledger.staying, ledger.unconfirmed,
            world.integration_parameters, world.islands, world.broad_phase, world.narrow_phase, world.bodies,
            world.impulse_joints, world.multibody_joints, world.soft_bodies)
    };
    ($physics:ident, $each:ident: $($($field:ident).+),+) => {
        $($each!($physics.$($field).+);)+
    };
}

pub(super) fn write(
    out: &mut Vec<u8>,
    physics: &Physics,
    record: &SavedPhysics,
    meshes: &Meshes<'_>,
) {
    let (shapes, colliders) = meshes.cut_from_colliders(physics).unzip();
    put(out, &shapes.unwrap_or_default());
    for entry in record.entries.iter().filter_map(|it| physics.table.get(it.object)) {
        entry.body.iter().for_each(|it| put(out, &it.live));
        entry.colliders.iter().for_each(|it| put(out, &it.live));
    }
    physics.joints.ties.values().for_each(|it| put(out, &it.live));
    macro_rules! write_field {
        ($field:expr) => {
            put(out, &$field)
        };
    }
    fields!(physics, write_field);
    match colliders {
        Some(bytes) => out.extend_from_slice(&bytes),
        None => put(out, &physics.world.colliders),
    }
}

/// `None` if it does not fit this build or these objects, and so calls for a rebuild.
pub(super) fn read<G: 'static>(
    mut bytes: &[u8],
    record: &SavedPhysics,
    scene: &Scene<G>,
) -> Option<Physics> {
    let shapes: Shapes = take(&mut bytes)?;
    let mut physics = record.to_settings(&shapes.meshes(record.meshes.len())?);
    let mut dormant = BTreeSet::<Key>::new();
    for saved in &record.entries {
        let (entry, mut is_live) = (physics.table.get_mut(saved.object)?, false);
        if let Some(part) = &mut entry.body {
            part.live = take(&mut bytes)?;
            is_live = part.live.is_some();
            dormant.extend(part.live.iter().flat_map(|it| &it.dormant));
        }
        for part in &mut entry.colliders {
            part.live = take(&mut bytes)?;
            is_live |= part.live.is_some();
        }
        if is_live && !scene.objects[saved.object].is_active {
            return None;
        }
    }
    for tie in physics.joints.ties.values_mut() {
        tie.live = take(&mut bytes)?;
    }
    macro_rules! read_field {
        ($field:expr) => {
            $field = take(&mut bytes)?
        };
    }
    fields!(physics, read_field);
    physics.world.colliders = shapes.put_into_colliders(bytes)?;

    record.finish(&mut physics, scene);
    // A pair that nobody wanted Stays of is offered again, as a patch may have added the hook.
    let ledger = &mut physics.ledger;
    let keys = ledger.records.keys().copied();
    ledger.staying =
        keys.filter(|key| !dormant.contains(key) || ledger.staying.contains(key)).collect();
    Some(physics)
}
