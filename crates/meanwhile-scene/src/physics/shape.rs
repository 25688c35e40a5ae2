//! The shapes of colliders, before and after scaling.

use glam::Vec3;
use rapier3d::prelude::{Ball, Capsule, Cuboid, SharedShape};

use super::CollisionMesh;
use super::limits::{self, SIZE, Verdict};

/// A collider's shape, before its object's scale.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// A box.
    Cuboid {
        /// The whole lengths of its sides.
        size: Vec3,
    },
    /// A sphere.
    Sphere {
        /// Half its width.
        radius: f32,
    },
    /// A capsule along Y.
    Capsule {
        /// Half its width.
        radius: f32,
        /// From tip to tip.
        height: f32,
    },
    /// Its object's [`CollisionMesh`].
    Mesh,
}

impl Shape {
    /// Round shapes stay round, and take the largest scale across them. Only a mesh can be mirrored.
    pub(super) fn scaled(self, signed: Vec3) -> Scaled {
        let scale = signed.abs();
        let shape = match self {
            Self::Cuboid { size } => Self::Cuboid { size: size * scale },
            Self::Sphere { radius } => Self::Sphere { radius: radius * scale.max_element() },
            Self::Capsule { radius, height } => {
                Self::Capsule { radius: radius * scale.x.max(scale.z), height: height * scale.y }
            }
            Self::Mesh => return Scaled::Mesh(signed),
        };
        Scaled::Plain(shape)
    }

    #[inline]
    pub(super) fn check(self) -> Verdict {
        match self {
            Self::Cuboid { size } => limits::vector("a size", size, SIZE),
            Self::Sphere { radius } => limits::number("a radius", radius, SIZE),
            Self::Capsule { radius, height } => {
                limits::number("a radius", radius, SIZE)?;
                limits::number("a height", height, SIZE)
            }
            Self::Mesh => Ok(()),
        }
    }

    /// Lends Rapier's form of it, with no allocation. `None` for a mesh.
    #[inline]
    pub(super) fn lend<R>(self, f: impl FnOnce(&dyn rapier3d::prelude::Shape) -> R) -> Option<R> {
        Some(match self {
            Self::Cuboid { size } => f(&Cuboid::new(size / 2.0)),
            Self::Capsule { radius, height } if height / 2.0 > radius => {
                f(&Capsule::new_y(height / 2.0 - radius, radius))
            }
            Self::Sphere { radius } | Self::Capsule { radius, .. } => f(&Ball::new(radius)),
            Self::Mesh => return None,
        })
    }
}

/// A shape at its size in the world.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Scaled {
    Plain(Shape),
    /// With its scale.
    Mesh(Vec3),
    /// A mesh that has been replaced, and so equals no shape that is wanted.
    Outdated,
}

impl Scaled {
    pub(super) fn check(self, mesh: Option<&CollisionMesh>) -> Verdict {
        match (self, mesh) {
            (Self::Plain(shape), _) => shape.check(),
            (Self::Mesh(scale), Some(mesh)) => mesh.check_scale(scale),
            _ => Ok(()),
        }
    }

    pub(super) fn to_rapier(self, mesh: Option<&CollisionMesh>) -> Result<SharedShape, String> {
        let shape = match (self, mesh) {
            (Self::Plain(shape), _) => shape.lend(|it| SharedShape(it.clone_dyn().into())),
            (Self::Mesh(scale), Some(mesh)) => Some(mesh.scaled(scale)?),
            _ => None,
        };
        shape.ok_or_else(|| "it has no collision mesh".to_owned())
    }
}
