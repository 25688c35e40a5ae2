//! The description of a character, and what comes of moving one.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;

use super::RayHit;
use super::limits::{self, SIZE, Verdict};

/// Lets an object walk, by [`move_character`](crate::Object::move_character). Up is +Y.
///
/// Its shape is the object's first collider that is solid and enabled. An object with no body is given
/// a kinematic one, so that it sets off triggers.
///
/// ```
/// use meanwhile_scene::physics::{Character, Collider};
/// use meanwhile_scene::{Behaviour, Object, PlayerLoop, Prefab, glam::{Vec3, vec3}};
///
/// struct Walker { fall: f32 }
///
/// impl Behaviour for Walker {
///     fn fixed_update(&mut self, cx: &mut Object) {
///         self.fall = if cx.is_grounded() { 0.0 } else { self.fall + 9.81 * cx.delta() };
///         cx.move_character(vec3(2.0, -self.fall, 0.0) * cx.delta());
///     }
/// }
///
/// let mut player = PlayerLoop::new(());
/// let hero = player.with(|scene| {
///     scene.spawn(Prefab::new("floor").collider(Collider::cuboid(vec3(20.0, 1.0, 20.0))));
///     let hero = Prefab::new("hero").collider(Collider::capsule(0.4, 1.8)).character(Character::new());
///     scene.spawn(hero.at(Vec3::Y * 3.0).with(Walker { fall: 0.0 }))
/// });
/// (0..50).for_each(|_| player.frame(0.02));
/// assert!(player.scene().look(hero)?.is_grounded());
/// # Ok::<(), meanwhile_scene::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
#[must_use = "a character does nothing until it is on an object"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Character {
    pub(super) max_slope: f32,
    pub(super) step_height: f32,
    pub(super) skin: f32,
}

impl Character {
    /// With the defaults that each setting gives.
    pub fn new() -> Self {
        Self { max_slope: FRAC_PI_4, step_height: 0.3, skin: 0.01 }
    }

    /// Sets the steepest slope that it walks up and stands on, in radians. The default is π/4.
    pub fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets the highest step that it walks up, or down without leaving the ground. The default is 0.3.
    pub fn with_step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// Sets the gap that it keeps from everything. The default is 0.01.
    pub fn with_skin(self, skin: f32) -> Self {
        Self { skin, ..self }
    }

    pub(super) fn check(&self) -> Verdict {
        limits::number("a slope", self.max_slope, 0.0..=FRAC_PI_2)?;
        limits::number("a step height", self.step_height, 0.0..=*SIZE.end())?;
        limits::number("a skin", self.skin, SIZE)
    }

    /// With room for rounding, so that a ramp of just the greatest slope is walked.
    fn slope_limit(&self) -> f32 {
        (self.max_slope + 0.01).min(FRAC_PI_2 - 0.01)
    }

    pub(super) fn can_stand_on(&self, normal: Vec3) -> bool {
        normal.y >= self.slope_limit().cos()
    }

    /// How far the ground may fall away over this distance, and still be followed.
    pub(super) fn drop_over(&self, distance: f32) -> f32 {
        distance * self.slope_limit().tan().min(2.0)
    }
}

impl Default for Character {
    fn default() -> Self {
        Self::new()
    }
}

/// What came of moving a character.
#[derive(Clone, PartialEq, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Movement {
    pub(super) offset: Vec3,
    pub(super) hits: Vec<RayHit>,
    pub(super) ground: Option<RayHit>,
    pub(super) hit_wall: bool,
    pub(super) hit_ceiling: bool,
}

impl Movement {
    /// How far it went by itself, apart from being carried or pushed.
    pub fn offset(&self) -> Vec3 {
        self.offset
    }

    /// The surfaces that it ran into, in that order.
    pub fn hits(&self) -> &[RayHit] {
        &self.hits
    }

    /// What it now stands on.
    pub fn ground(&self) -> Option<&RayHit> {
        self.ground.as_ref()
    }

    /// Was it held back by something too steep to walk up, and too high to step onto?
    pub fn hit_wall(&self) -> bool {
        self.hit_wall
    }

    /// Was its way up blocked? If so, end the jump.
    pub fn hit_ceiling(&self) -> bool {
        self.hit_ceiling
    }
}
