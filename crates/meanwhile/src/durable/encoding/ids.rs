//! Ids as serde values, so that a game can keep them in the world that it saves.

use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ids::Id;
use crate::{Handle, Scope, Signal, Slot};

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // One more of each makes "none" the shortest.
        (self.index().wrapping_add(1), self.generation().wrapping_add(1)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (index, generation) = <(u32, u32)>::deserialize(deserializer)?;
        let generation = NonZeroU32::new(generation.wrapping_sub(1));
        let generation = generation.ok_or_else(|| serde::de::Error::custom("this is not an id"))?;
        Ok(Self::new(index.wrapping_sub(1), generation))
    }
}

macro_rules! as_its_id {
    ($($type:ident $(<$value:ident>)?: $id:expr, $from_id:expr;)*) => {$(
        impl<$($value)?> Serialize for $type<$($value)?> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $id(self).serialize(serializer)
            }
        }

        impl<'de, $($value)?> Deserialize<'de> for $type<$($value)?> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Id::deserialize(deserializer).map($from_id)
            }
        }
    )*};
}

as_its_id! {
    Handle: |it: &Self| it.0, Self;
    Scope: |it: &Self| it.0, Self;
    Slot: |it: &Self| it.0.0, |id| Self(Scope(id));
    Signal<T>: |it: &Self| it.id, Self::from_id;
}
