//! The description of a body.

use glam::{BVec3, Vec3};
use rapier3d::prelude::{LockedAxes, RigidBody, RigidBodyActivation, RigidBodyType};

use super::limits::{self, ANY, MASS, NOT_NEGATIVE, Verdict};

/// What moves a body.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum BodyKind {
    /// Gravity, forces and collisions move it. Writing its transform teleports it.
    Dynamic,
    /// Only its transform moves it. It travels there during the next step, and pushes dynamic bodies.
    Kinematic,
    /// It is meant to stay still. Writing its transform teleports it.
    Fixed,
}

/// A rigid body, to put on an object. It owns the colliders on that object and beneath it, down to the
/// next body.
///
/// Beneath another body, a dynamic one moves on its own, and the other kinds are carried along.
#[derive(Clone, Copy, PartialEq, Debug)]
#[must_use = "a body does nothing until it is on an object"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    pub(super) kind: BodyKind,
    pub(super) mass: f32,
    pub(super) linear_damping: f32,
    pub(super) angular_damping: f32,
    pub(super) gravity_scale: f32,
    pub(super) locked_position: BVec3,
    pub(super) locked_rotation: BVec3,
    pub(super) is_interpolated: bool,
    pub(super) is_continuous: bool,
    pub(super) can_sleep: bool,
    pub(super) velocity: Vec3,
    pub(super) angular_velocity: Vec3,
}

impl Body {
    /// See [`BodyKind::Dynamic`].
    pub fn dynamic() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.05,
            gravity_scale: 1.0,
            locked_position: BVec3::FALSE,
            locked_rotation: BVec3::FALSE,
            is_interpolated: false,
            is_continuous: false,
            can_sleep: true,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
        }
    }

    /// A dynamic body for a game seen from the side: it keeps its Z, and turns only about Z.
    pub fn dynamic_2d() -> Self {
        Self::dynamic()
            .with_locked_position([false, false, true])
            .with_locked_rotation([true, true, false])
    }

    /// See [`BodyKind::Kinematic`].
    pub fn kinematic() -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::dynamic() }
    }

    /// See [`BodyKind::Fixed`].
    pub fn fixed() -> Self {
        Self { kind: BodyKind::Fixed, ..Self::dynamic() }
    }

    /// Sets its whole mass, which is spread evenly through its solid colliders. The default is 1.
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// Sets how quickly it stops moving, per second. The default is 0.
    pub fn with_linear_damping(self, linear_damping: f32) -> Self {
        Self { linear_damping, ..self }
    }

    /// Sets how quickly it stops turning, per second. The default is 0.05.
    pub fn with_angular_damping(self, angular_damping: f32) -> Self {
        Self { angular_damping, ..self }
    }

    /// Sets how much of the scene's gravity it feels. The default is 1.
    pub fn with_gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Keeps the simulation from moving it along these axes of the world.
    pub fn with_locked_position(self, axes: impl Into<BVec3>) -> Self {
        Self { locked_position: axes.into(), ..self }
    }

    /// Keeps the simulation from turning it about these axes of the world.
    pub fn with_locked_rotation(self, axes: impl Into<BVec3>) -> Self {
        Self { locked_rotation: axes.into(), ..self }
    }

    /// Outside fixed steps, its transform shows a pose between the last two steps, which moves smoothly
    /// at any frame rate. Fixed steps and ray casts see the true pose.
    pub fn interpolated(self) -> Self {
        Self { is_interpolated: true, ..self }
    }

    /// Keeps it from passing through other moving bodies at speed, unless they are continuous too.
    /// Every body is kept from passing through what is static.
    pub fn continuous(self) -> Self {
        Self { is_continuous: true, ..self }
    }

    /// Keeps it, and all that it touches, awake at rest, so that their collisions go on sending Stays.
    pub fn never_sleeping(self) -> Self {
        Self { can_sleep: false, ..self }
    }

    /// Sets the velocity that a dynamic body starts with, in the world.
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the spin that a dynamic body starts with, in radians a second about the world's axes.
    pub fn with_angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    pub(super) fn check(&self) -> Verdict {
        limits::number("a mass", self.mass, MASS)?;
        limits::number("a linear damping", self.linear_damping, NOT_NEGATIVE)?;
        limits::number("an angular damping", self.angular_damping, NOT_NEGATIVE)?;
        limits::number("a gravity scale", self.gravity_scale, ANY)?;
        limits::vector("a velocity", self.velocity, ANY)?;
        limits::vector("an angular velocity", self.angular_velocity, ANY)
    }

    /// Can a body of its kind be given this velocity, force or impulse?
    pub(super) fn check_motion(&self, what: &str, motion: Vec3) -> Verdict {
        limits::vector(what, motion, ANY)?;
        let kind = match self.kind {
            BodyKind::Kinematic if motion != Vec3::ZERO => "kinematic",
            BodyKind::Fixed if motion != Vec3::ZERO => "fixed",
            _ => return Ok(()),
        };
        Err(format!("{what} does nothing to a {kind} body. Move its transform instead"))
    }

    /// Without the velocities that its kind and locks rule out, which Rapier would let stand.
    pub(super) fn restrained(self) -> Self {
        let is_still = BVec3::splat(self.kind != BodyKind::Dynamic);
        let free = |locked: BVec3, value| Vec3::select(locked | is_still, Vec3::ZERO, value);
        self.with_velocity(free(self.locked_position, self.velocity))
            .with_angular_velocity(free(self.locked_rotation, self.angular_velocity))
    }

    /// Its locks, but for those on the position along `lifted`.
    pub(super) fn locks_without(&self, lifted: BVec3) -> LockedAxes {
        let bits = (self.locked_position & !lifted).bitmask() | self.locked_rotation.bitmask() << 3;
        LockedAxes::from_bits_truncate(bits as u8)
    }

    /// Gives Rapier's body all but the mass, which depends on the colliders.
    pub(super) fn apply_to(&self, body: &mut RigidBody) {
        let kind = match self.kind {
            BodyKind::Dynamic => RigidBodyType::Dynamic,
            BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
            BodyKind::Fixed => RigidBodyType::Fixed,
        };
        body.set_body_type(kind, true);
        body.set_locked_axes(self.locks_without(BVec3::FALSE), true);
        // Rapier's gyroscopic forces take no notice of locks.
        body.enable_gyroscopic_forces(!self.locked_rotation.any());
        body.set_allow_fast_rotation(true);
        body.set_linear_damping(self.linear_damping);
        body.set_angular_damping(self.angular_damping);
        if body.gravity_scale() != self.gravity_scale {
            body.set_gravity_scale(self.gravity_scale, false);
            body.wake_up(true);
        }
        let rest = match self.can_sleep {
            true => RigidBodyActivation::active(),
            false => RigidBodyActivation::cannot_sleep(),
        };
        if body.activation().angular_threshold != rest.angular_threshold {
            body.wake_up(true);
            *body.activation_mut() = rest;
        }
        body.enable_ccd(self.is_continuous);
        body.set_linvel(self.velocity, true);
        body.set_angvel(self.angular_velocity, true);
    }

    /// With the velocities that Rapier's body has now.
    pub(super) fn moving_as(self, body: &RigidBody) -> Self {
        self.with_velocity(body.linvel()).with_angular_velocity(body.angvel())
    }
}
