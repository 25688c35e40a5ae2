//! Leaves out of a joint the axes that its bodies' own locks hold.
//!
//! Rapier scales each axis of a joint by how far the bodies can move along it. For an axis that is locked
//! already, that is rounding alone, which then jams an axis that should be free.

use glam::{BVec3, Quat, Vec3};
use rapier3d::prelude::{GenericJoint, JointAxesMask};

use super::{Body, BodyKind};

/// An axis this near to one of the world's is along it.
const ALONG: f32 = 1.0 - 1e-6;

/// The world's axes on which the simulation cannot move or turn one end of a joint.
#[derive(Clone, Copy)]
pub(super) struct Held {
    position: BVec3,
    rotation: BVec3,
}

impl Held {
    /// `None` is the world.
    pub(super) fn of(body: Option<&Body>) -> Self {
        match body.filter(|it| it.kind == BodyKind::Dynamic) {
            Some(body) => Self { position: body.locked_position, rotation: body.locked_rotation },
            None => Self { position: BVec3::TRUE, rotation: BVec3::TRUE },
        }
    }
}

/// `first` is the rotation of the joint's first body.
pub(super) fn spare_held_axes(joint: &mut GenericJoint, first: Quat, ends: [Held; 2]) {
    let into_frame = (first * joint.local_frame1.rotation).inverse();
    let is_fixed = joint.locked_axes.contains(JointAxesMask::ANG_X);
    let choices = (Vec3::AXES.into_iter())
        .filter(|&axis| is_fixed || (into_frame * axis).x.abs() > ALONG)
        .map(|axis| (axis, held_about(axis, ends)))
        .filter(|it| !it.1.is_empty());
    let Some((axis, held)) = choices.max_by_key(|it| it.1.bits().count_ones()) else { return };
    if is_fixed {
        let turn = Quat::from_rotation_arc(Vec3::X, (into_frame * axis).normalize());
        joint.local_frame1.rotation *= turn;
        joint.local_frame2.rotation *= turn;
    }
    joint.locked_axes -= held;
}

/// What both ends hold of a joint whose X is along one of the world's axes.
fn held_about(axis: Vec3, ends: [Held; 2]) -> JointAxesMask {
    let own = axis.cmpne(Vec3::ZERO);
    let (along, across) = (|locks: BVec3| (locks & own).any(), |locks: BVec3| (locks | own).all());
    let mut held = JointAxesMask::empty();
    // Otherwise the two could tilt together, and take the joint's axes with them.
    if ends.iter().any(|it| across(it.rotation)) {
        let position = ends[0].position & ends[1].position;
        let rotation = ends[0].rotation & ends[1].rotation;
        held.set(JointAxesMask::LIN_X, along(position));
        held.set(JointAxesMask::LIN_Y | JointAxesMask::LIN_Z, across(position));
        held.set(JointAxesMask::ANG_X, along(rotation));
        held.set(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z, across(rotation));
    }
    held
}
