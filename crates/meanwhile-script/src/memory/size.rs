//! The bytes that a script is charged for each thing.
//!
//! These decide when it runs out of budget or memory and when garbage is collected, and their sums are
//! saved. So they are fixed at the sizes of a 64-bit target, and `size_of` must not take their place.

use super::{Id, Text, Value};
pub(crate) use crate::limits::nominal;

pub(crate) const VALUE: usize = nominal::<Value>(16);
pub(crate) const ID: usize = nominal::<Id>(4);
pub(crate) const TEXT: usize = nominal::<Text>(32);
pub(crate) const STRING: usize = nominal::<String>(24);
