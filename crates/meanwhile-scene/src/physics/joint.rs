//! The description of a joint.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use rapier3d::prelude::{GenericJoint, JointAxesMask, JointAxis, Pose};

use super::limits::{self, ANY, NOT_NEGATIVE, Verdict};
use crate::{ObjectId, Transform};

/// How hard a motor pulls towards its speed, so that only its greatest torque holds it back.
const MOTOR_GAIN: f32 = 1e6;

/// Names a joint. It stays harmless after the joint has gone. The default id names none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct JointId(pub(super) u64);

/// Ties an object's body to another's, or to the world, as they stand when it is added.
///
/// ```
/// # use meanwhile_scene::physics::{Body, Collider, Joint};
/// # use meanwhile_scene::{Prefab, glam::{Vec3, vec3}};
/// let door: Prefab = Prefab::new("door")
///     .body(Body::dynamic())
///     .collider(Collider::cuboid(vec3(1.0, 2.0, 0.1)))
///     .joint(Joint::hinge(Vec3::X * -0.5, Vec3::Y).with_limits(0.0, 1.5));
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
#[must_use = "a joint does nothing until it is on an object"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Joint {
    pub(super) other: Option<ObjectId>,
    pub(super) anchor: Vec3,
    /// `None` for a fixed joint.
    pub(super) axis: Option<Vec3>,
    pub(super) limits: Option<[f32; 2]>,
    /// A speed, and the most torque.
    pub(super) motor: Option<(f32, f32)>,
    pub(super) has_collisions: bool,
}

impl Joint {
    /// Allows no motion.
    pub fn fixed() -> Self {
        let anchor = Vec3::ZERO;
        Self { other: None, anchor, axis: None, limits: None, motor: None, has_collisions: false }
    }

    /// Allows only turning about `axis` through `anchor`, both in its object's space. The angle is zero
    /// at first, and grows as the object turns anticlockwise about the axis.
    pub fn hinge(anchor: Vec3, axis: Vec3) -> Self {
        Self { anchor, axis: Some(axis), ..Self::fixed() }
    }

    /// Ties it to this object's body, and not to the world.
    pub fn to(self, other: ObjectId) -> Self {
        Self { other: Some(other), ..self }
    }

    /// Lets the two bodies collide with each other, which by default they do not.
    pub fn with_collisions(self, has_collisions: bool) -> Self {
        Self { has_collisions, ..self }
    }

    /// Keeps a hinge's angle between these two, each from -π to π.
    pub fn with_limits(self, least: f32, most: f32) -> Self {
        Self { limits: Some([least, most]), ..self }
    }

    /// Drives a hinge at `speed`, in radians a second, with at most this torque. Zero lets it swing.
    pub fn with_motor(self, speed: f32, max_torque: f32) -> Self {
        Self { motor: Some((speed, max_torque)), ..self }
    }

    pub(super) fn check(&self) -> Verdict {
        limits::vector("an anchor", self.anchor, ANY)?;
        match self.axis {
            Some(axis) => _ = limits::direction("an axis", axis)?,
            None if self.limits.is_some() || self.motor.is_some() => {
                return Err("only a hinge has limits or a motor".to_owned());
            }
            None => {}
        }
        if let Some([least, most]) = self.limits {
            limits::number("a lower limit", least, -PI..=PI)?;
            limits::number("an upper limit", most, least..=PI)?;
        }
        let (speed, max_torque) = self.motor.unwrap_or_default();
        limits::number("a motor's speed", speed, ANY)?;
        limits::number("a motor's torque", max_torque, NOT_NEGATIVE)
    }

    /// Does it tie the same bodies at the same place?
    pub(super) fn is_placed_as(&self, other: &Self) -> bool {
        (self.other, self.anchor, self.axis) == (other.other, other.anchor, other.axis)
    }

    /// Where it is on an object with this transform, with X along its axis.
    pub(super) fn frame_at(&self, transform: &Transform) -> Result<Pose, String> {
        // A mirror reverses the sense of a turn.
        let signs = transform.scale.signum();
        let axis = self.axis.unwrap_or(Vec3::X) * signs * signs.element_product();
        let turn = Quat::from_rotation_arc(Vec3::X, limits::direction("an axis", axis)?);
        let anchor = transform.transform_point(self.anchor);
        limits::vector("an anchor in the world", anchor, ANY)?;
        Ok(Pose::from_parts(anchor, transform.rotation * turn))
    }

    /// The frames are the other body's, and then its own.
    pub(super) fn to_rapier(self, frames: [Pose; 2]) -> GenericJoint {
        let mut joint = GenericJoint::new(match self.axis {
            Some(_) => JointAxesMask::LOCKED_REVOLUTE_AXES,
            None => JointAxesMask::LOCKED_FIXED_AXES,
        });
        joint.set_local_frame1(frames[0]).set_local_frame2(frames[1]);
        joint.set_contacts_enabled(self.has_collisions);
        if let Some(limits) = self.limits {
            joint.set_limits(JointAxis::AngX, limits);
        }
        if let Some((speed, max_torque)) = self.motor {
            joint.set_motor_velocity(JointAxis::AngX, speed, MOTOR_GAIN);
            joint.set_motor_max_force(JointAxis::AngX, max_torque);
        }
        joint
    }
}
