//! The joints of a scene. One is in the simulation while both of its bodies are.

use std::collections::BTreeMap;

use rapier3d::prelude::{ImpulseJointHandle, Pose, RigidBodyBuilder, RigidBodyHandle};

use super::joint_axes::{Held, spare_held_axes};
use super::{Joint, JointId, Physics};
use crate::{Error, Object, ObjectId, ObjectRef, Scene, Transform};

struct Tie {
    settings: Joint,
    object: ObjectId,
    /// Where it is on the other body, or in the world, and then on its own.
    frames: [Pose; 2],
    live: Option<ImpulseJointHandle>,
}

impl Tie {
    fn objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        [self.object].into_iter().chain(self.settings.other)
    }
}

#[derive(Default)]
pub(super) struct Joints {
    ties: BTreeMap<JointId, Tie>,
    newest: JointId,
    /// A fixed body that stands for the world, made when first needed.
    ground: Option<RigidBodyHandle>,
}

macro_rules! reads {
    () => {
        /// The joints that its body is at either end of, oldest first.
        pub fn joints(&self) -> impl Iterator<Item = JointId> {
            self.scene.physics.joints_of(self.id).filter(|&it| self.scene.joint(it).is_some())
        }
    };
}

impl<G: 'static> ObjectRef<'_, G> {
    reads!();
}

impl<G: 'static> Object<'_, G> {
    reads!();

    /// Adds a joint, which rests while either object is inactive, and goes with either object or body.
    ///
    /// If it makes no sense, or either object has no body, that is reported, and the id names nothing.
    #[track_caller]
    pub fn add_joint(&mut self, joint: Joint) -> JointId {
        self.scene.attach_joint(self.id, joint)
    }
}

impl<G: 'static> Scene<G> {
    /// A joint's settings, unless it has gone.
    pub fn joint(&self, id: JointId) -> Option<Joint> {
        let tie = self.physics.joints.ties.get(&id)?;
        tie.objects().all(|it| self.exists(it)).then_some(tie.settings)
    }

    /// A hinge's angle, from -π to π. `None` if it has gone, or is not a hinge.
    pub fn hinge_angle(&self, id: JointId) -> Option<f32> {
        self.joint(id)?.axis?;
        let tie = &self.physics.joints.ties[&id];
        let [other, own] = [tie.settings.other, Some(tie.object)].map(|it| self.body_pose(it));
        let turn = (other * tie.frames[0]).inv_mul(&(own * tie.frames[1])).rotation;
        Some(2.0 * (turn.x * turn.w.signum()).atan2(turn.w.abs()))
    }

    /// Changes a joint's limits, motor or collisions. If it has gone, or anything else would change,
    /// that is reported.
    #[track_caller]
    pub fn change_joint(&mut self, id: JointId, change: impl FnOnce(Joint) -> Joint) {
        let Some(before) = self.joint(id) else {
            return self.remote.report_error("a joint was not changed: it has gone");
        };
        let settings = change(before);
        let moved = "its bodies, anchor and axis cannot change. Add another joint instead";
        let is_placed = settings.is_placed_as(&before).then_some(()).ok_or(moved.to_owned());
        match (settings.check().and(is_placed), self.physics.joints.ties.get_mut(&id)) {
            (Ok(()), Some(tie)) if settings != before => {
                tie.settings = settings;
                self.physics.unlink_joint(id);
                self.physics.link_joint(id);
            }
            (Err(why), Some(tie)) => {
                let name = &self.objects[tie.object].name;
                self.remote.report_error(format!("the joint of `{name}` stays as it was: {why}"));
            }
            _ => {}
        }
    }

    /// Takes a joint away, and returns whether it was there.
    pub fn remove_joint(&mut self, id: JointId) -> bool {
        let was_there = self.joint(id).is_some();
        self.physics.remove_joint(id);
        was_there
    }

    #[track_caller]
    pub(super) fn attach_joint(&mut self, object: ObjectId, settings: Joint) -> JointId {
        self.sync_physics();
        let frames = match self.frames_for(object, &settings) {
            Ok(frames) => frames,
            Err(why) => {
                let name = &self.objects[object].name;
                self.remote.report_error(format!("a joint was left off `{name}`: {why}"));
                return JointId::default();
            }
        };
        let Physics { joints, table, .. } = &mut self.physics;
        joints.newest.0 += 1;
        let (id, tie) = (joints.newest, Tie { settings, object, frames, live: None });
        tie.objects().for_each(|it| _ = table.get_or_insert(it).joints.insert(id));
        joints.ties.insert(id, tie);
        self.physics.link_joint(id);
        id
    }

    fn frames_for(&self, object: ObjectId, joint: &Joint) -> Result<[Pose; 2], String> {
        joint.check()?;
        if joint.other == Some(object) {
            return Err("it cannot be tied to itself".to_owned());
        }
        for id in [object].into_iter().chain(joint.other) {
            if !self.exists(id) {
                return Err(Error::Gone(id).to_string());
            }
            self.look(id).and_then(|it| it.body()).map_err(|error| error.to_string())?;
            super::sync::check_position(self.body_pose(Some(id)).translation)?;
        }
        let poses = [joint.other, Some(object)].map(|it| self.body_pose(it));
        let (position, rotation) = (poses[1].translation, poses[1].rotation);
        let frame =
            joint.frame_at(&Transform { position, rotation, ..self.objects.world(object) })?;
        Ok(poses.map(|it| it.inv_mul(&frame)))
    }

    /// A body's true pose, or the world's.
    fn body_pose(&self, id: Option<ObjectId>) -> Pose {
        let Some(id) = id else { return Pose::IDENTITY };
        let (live, world) =
            (self.physics.table.body(id).and_then(|it| it.live.as_ref()), self.objects.world(id));
        live.map_or(Pose::from_parts(world.position, world.rotation), |it| it.current)
    }
}

impl Physics {
    fn joints_of(&self, object: ObjectId) -> impl Iterator<Item = JointId> {
        self.table.get(object).into_iter().flat_map(|it| &it.joints).copied()
    }

    /// A body has joined the simulation, or changed its kind.
    pub(super) fn link_joints_of(&mut self, object: ObjectId) {
        Vec::from_iter(self.joints_of(object)).into_iter().for_each(|id| self.link_joint(id));
    }

    /// A body is leaving the simulation, or has changed its kind.
    pub(super) fn unlink_joints_of(&mut self, object: ObjectId) {
        Vec::from_iter(self.joints_of(object)).into_iter().for_each(|id| self.unlink_joint(id));
    }

    pub(super) fn remove_joints_of(&mut self, object: ObjectId) {
        let ids = self.table.get_mut(object).map(|it| std::mem::take(&mut it.joints));
        ids.into_iter().flatten().for_each(|id| self.remove_joint(id));
    }

    fn link_joint(&mut self, id: JointId) {
        let Joints { ties, ground, .. } = &mut self.joints;
        let Some(tie) = ties.get_mut(&id).filter(|it| it.live.is_none()) else { return };
        let other = match tie.settings.other {
            Some(other) => self.table.handle(other),
            None => Some(
                *ground.get_or_insert_with(|| self.world.insert_body(RigidBodyBuilder::fixed())),
            ),
        };
        if let Some((other, own)) = other.zip(self.table.handle(tie.object)) {
            let mut joint = tie.settings.to_rapier(tie.frames);
            let ends = [tie.settings.other, Some(tie.object)]
                .map(|id| Held::of(id.and_then(|id| self.table.body(id)).map(|it| &it.settings)));
            spare_held_axes(&mut joint, *self.world.bodies[other].rotation(), ends);
            tie.live = Some(self.world.impulse_joints.insert(other, own, joint, true));
            // Without this, Rapier would reuse the contacts that they had.
            tie.objects().for_each(|it| self.reconsider_pairs_of(it));
        }
    }

    fn unlink_joint(&mut self, id: JointId) {
        if let Some(handle) = self.joints.ties.get_mut(&id).and_then(|it| it.live.take()) {
            self.world.impulse_joints.remove(handle, true);
        }
    }

    fn remove_joint(&mut self, id: JointId) {
        self.unlink_joint(id);
        for object in self.joints.ties.remove(&id).into_iter().flat_map(|it| it.objects()) {
            if let Some(entry) = self.table.get_mut(object) {
                entry.joints.remove(&id);
            }
        }
    }
}
