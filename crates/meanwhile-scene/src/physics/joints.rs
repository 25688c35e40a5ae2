//! The joints of a scene. One is in the simulation while both of its bodies are.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use rapier3d::prelude::{ImpulseJointHandle, Pose, RigidBodyBuilder, RigidBodyHandle};

use super::joint_axes::{Held, spare_held_axes};
use super::{Joint, JointId, Physics};
use crate::{Error, Object, ObjectId, ObjectRef, Scene, Transform};

pub(super) struct Tie {
    pub(super) settings: Joint,
    pub(super) object: ObjectId,
    /// Where it is on the other body, or in the world, and then on its own.
    pub(super) frames: [Pose; 2],
    pub(super) live: Option<ImpulseJointHandle>,
}

impl Tie {
    pub(super) fn objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        [self.object].into_iter().chain(self.settings.other)
    }
}

#[derive(Default)]
pub(super) struct Joints {
    pub(super) ties: BTreeMap<JointId, Tie>,
    pub(super) newest: JointId,
    pub(super) links: Links,
}

/// Rapier's joints change only as a step begins. It would queue earlier changes where no save can reach them, and
/// wake their bodies in the order of a hash table.
#[derive(Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Links {
    /// A fixed body that stands for the world, made when first needed.
    ground: Option<RigidBodyHandle>,
    to_insert: BTreeSet<JointId>,
    to_remove: Vec<ImpulseJointHandle>,
    /// Bodies that have gone, and may still be in Rapier's graph of joints.
    to_forget: Vec<RigidBodyHandle>,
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
        let ids = self.table.get_mut(object).map(|it| take(&mut it.joints));
        ids.into_iter().flatten().for_each(|id| self.remove_joint(id));
    }

    /// Takes a body out of Rapier's world, and leaves its joints until the next step.
    pub(super) fn remove_unlinked_body(&mut self, handle: RigidBodyHandle) {
        let joints = take(&mut self.world.impulse_joints);
        self.world.remove_body(handle);
        self.world.impulse_joints = joints;
        if self.joints.newest != JointId::default() {
            self.joints.links.to_forget.push(handle);
        }
    }

    /// Tells Rapier what has become of the joints since the last step.
    pub(super) fn update_joints(&mut self) {
        let (world, links) = (&mut self.world, &mut self.joints.links);
        for handle in links.to_remove.drain(..) {
            let Some(joint) = world.impulse_joints.remove(handle, false) else { continue };
            [joint.body1(), joint.body2()].into_iter().for_each(|it| world.wake_up(it, true));
        }
        for handle in links.to_forget.drain(..) {
            world.impulse_joints.remove_joints_attached_to_rigid_body(handle);
        }
        while let Some(id) = self.joints.links.to_insert.pop_first() {
            self.insert_joint(id);
        }
        // Rapier would reuse what it worked out for them in earlier steps, which can go stale, and which no save holds.
        // Asking to change any joint, even none, has it start afresh.
        if !self.world.impulse_joints.is_empty() {
            self.world.impulse_joints.get_mut(ImpulseJointHandle::invalid(), false);
        }
    }

    fn insert_joint(&mut self, id: JointId) {
        let Some([other, own]) = self.bodies_of(id) else { return };
        let Some(tie) = self.joints.ties.get_mut(&id) else { return };
        let mut joint = tie.settings.to_rapier(tie.frames);
        let ends = [tie.settings.other, Some(tie.object)]
            .map(|id| Held::of(id.and_then(|id| self.table.body(id)).map(|it| &it.settings)));
        spare_held_axes(&mut joint, *self.world.bodies[other].rotation(), ends);
        tie.live = Some(self.world.impulse_joints.insert(other, own, joint, false));
        [other, own].into_iter().for_each(|it| self.world.wake_up(it, true));
    }

    /// The other body and then its own, if both are in the simulation.
    fn bodies_of(&mut self, id: JointId) -> Option<[RigidBodyHandle; 2]> {
        let (tie, ground) = (self.joints.ties.get(&id)?, &mut self.joints.links.ground);
        let other = match tie.settings.other {
            Some(other) => self.table.handle(other)?,
            None => {
                *ground.get_or_insert_with(|| self.world.insert_body(RigidBodyBuilder::fixed()))
            }
        };
        Some([other, self.table.handle(tie.object)?])
    }

    fn link_joint(&mut self, id: JointId) {
        let Some(tie) = self.joints.ties.get(&id).filter(|it| it.live.is_none()) else { return };
        let objects = tie.objects();
        if self.bodies_of(id).is_some() && self.joints.links.to_insert.insert(id) {
            // Without this, Rapier would reuse the contacts that they had.
            objects.for_each(|it| self.reconsider_pairs_of(it));
        }
    }

    fn unlink_joint(&mut self, id: JointId) {
        let Joints { ties, links, .. } = &mut self.joints;
        links.to_insert.remove(&id);
        links.to_remove.extend(ties.get_mut(&id).and_then(|it| it.live.take()));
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
