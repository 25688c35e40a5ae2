use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use glam::{FloatExt, Quat, Vec2, Vec3, Vec4};

/// A value that a [`Track`](super::Track) can key. Floats, vectors and rotations move evenly from key
/// to key. Integers, flags and text step, as does a type of yours with an empty `impl`.
pub trait Keyable: Any + Clone + Debug + Send + Sync + RefUnwindSafe {
    /// The value that is `share` of the way to `other`, or `None` if there is nothing between them.
    fn between(&self, other: &Self, share: f32) -> Option<Self> {
        _ = (other, share);
        None
    }

    /// Can it be a key? A NaN cannot.
    fn is_usable(&self) -> bool {
        true
    }
}

macro_rules! stepping {
    ($($type:ty),*) => { $(impl Keyable for $type {})* };
}

stepping!(bool, char, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
stepping!(&'static str, String, Cow<'static, str>);

macro_rules! smooth {
    ($($type:ty),*) => {$(
        impl Keyable for $type {
            fn between(&self, other: &Self, share: f32) -> Option<Self> {
                Some(self.lerp(*other, share.into()))
            }

            fn is_usable(&self) -> bool {
                self.is_finite()
            }
        }
    )*};
}

smooth!(f32, f64, Vec2, Vec3, Vec4);

impl Keyable for Quat {
    fn between(&self, other: &Self, share: f32) -> Option<Self> {
        Some(self.slerp(*other, share))
    }

    fn is_usable(&self) -> bool {
        self.is_normalized()
    }
}
