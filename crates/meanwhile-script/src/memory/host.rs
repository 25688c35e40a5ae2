//! The host's objects, which scripts hold by a class and an id.

use std::sync::Arc;

/// Something in the host's world, which a script can hold. Its class has the
/// [suffixes](crate::Host::suffix), and they are given its id.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Object {
    class: Arc<str>,
    id: u64,
}

impl Object {
    /// Two objects are equal if both their class and their id are.
    pub fn new(class: impl Into<Arc<str>>, id: u64) -> Self {
        Self { class: class.into(), id }
    }

    /// Its class, which is also its `:typename`.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Which one of its class it is.
    pub fn id(&self) -> u64 {
        self.id
    }
}
