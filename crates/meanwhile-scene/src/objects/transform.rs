use glam::{Mat4, Quat, Vec3};

/// A position, a rotation and a scale.
///
/// A child's scale is its own times its parent's, axis by axis, so nothing is ever sheared. A
/// negative scale mirrors all that is beneath it, rotations included.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Transform {
    /// Where the origin is.
    pub position: Vec3,
    /// Applied after the scale.
    pub rotation: Quat,
    /// Along the local axes.
    pub scale: Vec3,
}

impl Transform {
    /// No movement, rotation or scaling.
    pub const IDENTITY: Self =
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The local -Z axis.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The local +X axis.
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// The local +Y axis.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Takes a local point out of this space.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * (self.scale * point)
    }

    /// Brings a point into this space.
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position) / self.scale
    }

    /// The same as a matrix, for drawing.
    pub fn to_matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// Takes a child's transform out of this space.
    pub(crate) fn apply(&self, local: &Self) -> Self {
        Self {
            position: self.transform_point(local.position),
            rotation: (self.rotation * self.mirror(local.rotation)).normalize(),
            scale: self.scale * local.scale,
        }
    }

    /// Undoes [`apply`](Self::apply). Not finite if a scale is zero.
    pub(crate) fn relate(&self, world: &Self) -> Self {
        Self {
            position: self.inverse_transform_point(world.position),
            rotation: self.relate_rotation(world.rotation),
            scale: world.scale / self.scale,
        }
    }

    /// Brings a rotation into this space.
    pub(crate) fn relate_rotation(&self, world: Quat) -> Quat {
        self.mirror(self.rotation.inverse() * world)
    }

    /// A turn as it looks through the negative axes of the scale. Each mirror also reverses its sense.
    fn mirror(&self, turn: Quat) -> Quat {
        let signs = self.scale.signum();
        Quat::from_vec4((turn.xyz() * signs * signs.element_product()).extend(turn.w))
    }

    /// With its rotation of unit length, unless it is unusable.
    pub(crate) fn checked(self) -> Option<Self> {
        let unit = self.rotation.is_normalized();
        let rotation = if unit { self.rotation } else { self.rotation / self.rotation.length() };
        let is_finite = self.position.is_finite() && self.scale.is_finite();
        (is_finite && rotation.is_normalized()).then_some(Self { rotation, ..self })
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
