use std::any::Any;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::Keyable;
use crate::Transform;

/// What a key holds.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Position(Vec3),
    Rotation(Quat),
    Scale(Vec3),
    Field(Arc<dyn AnyKeyable>),
}

/// A [`Keyable`] of any type.
pub(super) trait AnyKeyable: Any + Debug + Send + Sync + RefUnwindSafe {
    fn mix(&self, other: &dyn Any, share: f32) -> Option<Value>;
    fn can_be_key(&self) -> bool;
    #[cfg(feature = "serde")]
    fn type_name(&self) -> &'static str;
}

impl<T: Keyable> AnyKeyable for T {
    fn mix(&self, other: &dyn Any, share: f32) -> Option<Value> {
        self.between(other.downcast_ref()?, share).map(Value::field)
    }

    fn can_be_key(&self) -> bool {
        self.is_usable()
    }

    #[cfg(feature = "serde")]
    fn type_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }
}

impl Value {
    pub(super) fn field(value: impl Keyable) -> Self {
        Self::Field(Arc::new(value))
    }

    pub(super) fn as_field<T: Keyable>(&self) -> Option<&T> {
        let Self::Field(value) = self else { return None };
        (&**value as &dyn Any).downcast_ref()
    }

    /// A transform with this in place of its own part.
    pub(super) fn put_in(&self, transform: Transform) -> Transform {
        match *self {
            Self::Position(position) => Transform { position, ..transform },
            Self::Rotation(rotation) => Transform { rotation, ..transform },
            Self::Scale(scale) => Transform { scale, ..transform },
            Self::Field(_) => transform,
        }
    }

    /// Part of the way to `other`, which is of the same kind. `None` if nothing lies between them.
    pub(super) fn mix(&self, other: &Self, weight: f32) -> Option<Self> {
        Some(match (self, other) {
            _ if weight >= 1.0 => other.clone(),
            (Self::Position(from), Self::Position(to)) => Self::Position(from.lerp(*to, weight)),
            (Self::Rotation(from), Self::Rotation(to)) => Self::Rotation(from.slerp(*to, weight)),
            (Self::Scale(from), Self::Scale(to)) => Self::Scale(from.lerp(*to, weight)),
            (Self::Field(from), Self::Field(to)) => from.mix(&**to, weight)?,
            _ => return None,
        })
    }

    /// With a rotation of unit length, unless it is unusable.
    pub(super) fn checked(&self) -> Option<Self> {
        let transform = self.put_in(Transform::IDENTITY).checked()?;
        match self {
            Self::Rotation(_) => Some(Self::Rotation(transform.rotation)),
            Self::Field(value) if !value.can_be_key() => None,
            _ => Some(self.clone()),
        }
    }
}
