//! What a query is made of, and what it finds.

use glam::{Quat, Vec3};
use rapier3d::prelude::{Collider, Pose, RigidBodySet};
use smallvec::SmallVec;

use super::Shape;
use super::contact::Owners;
use super::limits::{self, ANY};
use crate::{ALL_LAYERS, ObjectId};

/// A point or a solid, somewhere in the world, to test or to cast. A point that is cast is a ray.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Probe {
    pub(super) shape: Option<Shape>,
    position: Vec3,
    rotation: Quat,
}

impl Probe {
    /// A point.
    pub fn point(position: Vec3) -> Self {
        Self { shape: None, position, rotation: Quat::IDENTITY }
    }

    /// A sphere.
    pub fn sphere(centre: Vec3, radius: f32) -> Self {
        Self { shape: Some(Shape::Sphere { radius }), ..Self::point(centre) }
    }

    /// A box with sides of these whole lengths.
    pub fn cuboid(centre: Vec3, size: Vec3) -> Self {
        Self { shape: Some(Shape::Cuboid { size }), ..Self::point(centre) }
    }

    /// A capsule along Y, `height` from tip to tip.
    pub fn capsule(centre: Vec3, radius: f32, height: f32) -> Self {
        Self { shape: Some(Shape::Capsule { radius, height }), ..Self::point(centre) }
    }

    /// Sets its rotation about its centre.
    #[must_use]
    pub fn rotated(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    #[inline]
    pub(super) fn checked_pose(&self) -> Result<Pose, String> {
        limits::vector("its origin", self.position, ANY)?;
        self.shape.map_or(Ok(()), Shape::check)?;
        Ok(Pose::from_parts(self.position, limits::rotation(self.rotation)?))
    }
}

/// Which colliders a query sees. It starts with all of them, triggers included.
///
/// ```
/// # use meanwhile_scene::{ObjectId, physics::Filter};
/// # let hero = ObjectId::default();
/// let walls = Filter::all().on_layers(1 << 3).without_triggers().without(hero);
/// ```
#[derive(Clone, PartialEq, Debug)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Filter {
    layer_mask: u32,
    sees_triggers: bool,
    sees_solids: bool,
    /// In order.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "sorted"))]
    left_out: SmallVec<[ObjectId; 2]>,
}

impl Filter {
    /// Every enabled collider on an active object.
    pub fn all() -> Self {
        let left_out = SmallVec::new();
        Self { layer_mask: ALL_LAYERS, sees_triggers: true, sees_solids: true, left_out }
    }

    /// Only those on the layers in this mask. Layer `n` is the bit `1 << n`.
    pub fn on_layers(self, layer_mask: u32) -> Self {
        Self { layer_mask, ..self }
    }

    /// Only solid ones.
    pub fn without_triggers(self) -> Self {
        Self { sees_triggers: false, ..self }
    }

    /// Only triggers.
    pub fn without_solids(self) -> Self {
        Self { sees_solids: false, ..self }
    }

    /// Leaves out the colliders on this object, and those of its body. Each call adds one.
    pub fn without(mut self, object: ObjectId) -> Self {
        if let Err(place) = self.left_out.binary_search(&object) {
            self.left_out.insert(place, object);
        }
        self
    }

    #[inline]
    pub(super) fn sees(&self, collider: &Collider, bodies: &RigidBodySet) -> bool {
        let is_left_out = || {
            let Owners { collider, whole } = Owners::of(collider, bodies);
            [collider, whole].iter().any(|it| self.left_out.binary_search(it).is_ok())
        };
        collider.collision_groups().memberships.bits() & self.layer_mask != 0
            && if collider.is_sensor() { self.sees_triggers } else { self.sees_solids }
            && (self.left_out.is_empty() || !is_left_out())
    }
}

#[cfg(feature = "serde")]
fn sorted<'de, D: serde::Deserializer<'de>>(from: D) -> Result<SmallVec<[ObjectId; 2]>, D::Error> {
    let mut ids: Vec<ObjectId> = serde::Deserialize::deserialize(from)?;
    ids.sort_unstable();
    Ok(ids.into())
}

impl Default for Filter {
    fn default() -> Self {
        Self::all()
    }
}

/// A collider that a probe overlaps.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Found {
    pub(super) owners: Owners,
    pub(super) serial: u64,
}

/// Where a ray, or a solid that was cast, met a collider.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RayHit {
    pub(super) owners: Owners,
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
    pub(super) distance: f32,
}

macro_rules! owners {
    () => {
        /// The object with the collider's body, or the collider's own if it is static.
        pub fn object(&self) -> ObjectId {
            self.owners.whole
        }

        /// The object that the collider is on.
        pub fn collider(&self) -> ObjectId {
            self.owners.collider
        }
    };
}

impl Found {
    owners!();
}

impl RayHit {
    owners!();

    /// The point on its surface, in the world.
    pub fn point(&self) -> Vec3 {
        self.point
    }

    /// The way that the surface faces there, of unit length.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// How far the ray or the solid went.
    pub fn distance(&self) -> f32 {
        self.distance
    }
}
