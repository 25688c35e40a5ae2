//! A new world from the record alone. It has no contacts, so the first step finds them afresh.

use glam::Vec3;
use rapier3d::prelude::Pose;

use super::format::{SavedMesh, SavedMotion, SavedPhysics, SavedPose};
use crate::physics::limits::{self, ANY, Verdict};
use crate::physics::{BodyKind, Physics};
use crate::{ObjectId, Scene};

/// The distance between two positions may be more than either can be.
const FURTHEST: f32 = 8.0 * *ANY.end();

/// The record must have been checked.
pub(super) fn rebuild<G: 'static>(
    record: &SavedPhysics,
    scene: &Scene<G>,
) -> Result<Physics, String> {
    record.joints.iter().flat_map(|it| it.frames).try_for_each(check_pose)?;
    for footing in &record.footings {
        check_pose(footing.pose)?;
        check_pose(SavedPose { position: footing.position, ..footing.pose })?;
    }
    let meshes: Result<Vec<_>, _> = record.meshes.iter().map(SavedMesh::to_mesh).collect();
    let mut physics = record.to_settings(&meshes?);
    // A body that was placed before the last step needs there to have been one.
    physics.steps = 1;
    for id in record.entries.iter().map(|it| it.object) {
        if let Some(part) = physics.table.body_mut(id) {
            let body = &mut part.settings;
            (body.velocity, body.angular_velocity) =
                (tamed(body.velocity), tamed(body.angular_velocity));
            *body = body.restrained();
        }
        physics.table.note_change(id, None);
    }
    // What this finds was reported before the save, or will be by the next sync.
    physics.sync(&scene.objects);
    for saved in &record.entries {
        physics.table.get_or_insert(saved.object).is_refused = saved.is_refused;
        if let Some(motion) = saved.body.as_ref().and_then(|it| it.motion.as_ref()) {
            physics.resume(saved.object, motion)?;
        }
    }
    record.finish(&mut physics, scene);
    let ledger = &mut physics.ledger;
    ledger.unconfirmed = ledger.records.keys().copied().collect();
    ledger.staying = ledger.unconfirmed.clone();
    Ok(physics)
}

impl Physics {
    /// Takes a body from where its transform is to where it truly was.
    fn resume(&mut self, id: ObjectId, saved: &SavedMotion) -> Verdict {
        let others = saved
            .others
            .as_ref()
            .map_or([saved.current; 3], |it| [it.previous, it.shown, it.start]);
        others.into_iter().chain([saved.current]).try_for_each(check_pose)?;
        let Some((settings, live)) = self.table.live_body(id) else { return Ok(()) };
        let [previous, shown, start] = others.map(Pose::from);
        (live.current, live.previous, live.shown) = (saved.current.into(), previous, shown);
        live.placed_at = self.steps - u64::from(!saved.is_newly_placed);
        self.motion.note(id, settings, live);

        let body = &mut self.world.bodies[live.handle];
        body.set_position(if body.is_kinematic() { start } else { live.current }, false);
        body.set_next_kinematic_position(live.current);
        if settings.kind != BodyKind::Dynamic {
            return Ok(());
        }
        if let Some([force, torque]) = saved.push {
            body.add_force(tamed(force), false);
            body.add_torque(tamed(torque), false);
            live.is_pushed = true;
            self.pushed.push(live.handle);
        }
        if saved.is_sleeping {
            body.sleep();
        }
        Ok(())
    }
}

fn check_pose(pose: SavedPose) -> Verdict {
    limits::vector("a position", pose.position, -FURTHEST..=FURTHEST)?;
    // Looser than `is_normalized`, which the product of two rotations that pass it need not pass.
    limits::number("a rotation's length", pose.rotation.length(), 0.999..=1.001)
}

/// Impulses and forces can add up to more than a caller may give, so too much is no sign of damage.
fn tamed(value: Vec3) -> Vec3 {
    if value.is_nan() {
        Vec3::ZERO
    } else {
        value.clamp(Vec3::splat(*ANY.start()), Vec3::splat(*ANY.end()))
    }
}
