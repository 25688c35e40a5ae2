//! The part of kOS's library that needs neither a spacecraft nor a device.

mod accessor;
pub(crate) mod arguments;
mod collections;
mod delegate;
mod effort;
mod equality;
pub(crate) mod index;
pub(crate) mod iterate;
pub(crate) mod json;
mod numbers;
mod offer;
pub(crate) mod operators;
mod pid;
mod print;
mod shape;
mod space;
mod structure;
pub(crate) mod suffix;
mod system;
mod text;
mod time;

pub(crate) use collections::{new_lexicon, new_set};
pub(crate) use offer::{Library, OFFER};
pub(crate) use print::to_text;
pub(crate) use space::{as_direction, as_vector, new_direction, new_vector};
pub(crate) use structure::STRUCTURE;

use crate::cpu::{Native, Suffix, Type};
use crate::memory::{Lexicon, Object, Value, type_name};

/// What a call gives when it has nothing to give.
const NOTHING: Value = Value::Number(0.0);

/// A length or a position, as a script sees it.
#[inline]
fn whole(count: usize) -> Value {
    Value::Number(count as f64)
}

/// The result of a search: -1 if it found nothing.
fn found_at(position: Option<usize>) -> Value {
    position.map_or(Value::Number(-1.0), whole)
}
