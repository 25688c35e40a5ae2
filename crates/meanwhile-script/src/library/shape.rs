//! Values as data: what printing shows inside a collection, and what JSON keeps.

use super::collections::Sequence;
use super::{Lexicon, Object};
use crate::memory::{Heap, Value};

pub(super) enum Shape<'a> {
    /// A number, a boolean or a string.
    Primitive,
    Items(Sequence<'a>),
    Entries(&'a Lexicon),
    /// Bare numbers and booleans.
    Fields(Vec<Field>),
    /// Each is a value of its own, as a list's items are.
    Wrapped(Vec<Field>),
}

type Field = (&'static str, Value);

pub(super) const RANGE_FIELDS: [&str; 3] = ["stop", "start", "step"];
pub(super) const VECTOR_FIELDS: [&str; 3] = ["x", "y", "z"];
pub(super) const DIRECTION_FIELDS: [&str; 4] = ["q_x", "q_y", "q_z", "q_w"];
pub(super) const PID_FIELDS: [&str; 6] = ["Kp", "Ki", "Kd", "Setpoint", "MaxOutput", "MinOutput"];
pub(super) const EPSILON_FIELD: &str = "Epsilon";
pub(super) const STAMP_FIELDS: [&str; 1] = ["timestamp"];
pub(super) const SPAN_FIELDS: [&str; 1] = ["timespan"];

impl<'a> Shape<'a> {
    /// `None` for what cannot be saved.
    pub(super) fn of(heap: &'a Heap, value: Value) -> Option<Self> {
        Some(match (value, Object::of(heap, value)) {
            (Value::Number(_) | Value::Boolean(_) | Value::Text(_), _) => Self::Primitive,
            (Value::Lexicon(id), _) => Self::Entries(&heap.lexicons[id]),
            (_, Some(Object::Range(it))) => {
                Self::Wrapped(named(RANGE_FIELDS, [it.stop, it.start, it.step]))
            }
            (_, Some(&Object::Vector(it))) => Self::fields(VECTOR_FIELDS, it),
            (_, Some(Object::Direction(it))) => Self::fields(DIRECTION_FIELDS, it.quaternion()),
            (_, Some(Object::Pid(it))) => {
                let settings = [it.kp, it.ki, it.kd, it.setpoint, it.max_output, it.min_output];
                let mut fields = named(PID_FIELDS, settings);
                // kOS cannot read a loop without this.
                fields.push(("ExtraUnwind", Value::Boolean(false)));
                // kOS has no such field, and so loses a dead band.
                if it.epsilon != 0.0 {
                    fields.push((EPSILON_FIELD, Value::Number(it.epsilon)));
                }
                Self::Fields(fields)
            }
            (_, Some(&Object::TimeStamp(it))) => Self::fields(STAMP_FIELDS, [it]),
            (_, Some(&Object::TimeSpan(it))) => Self::fields(SPAN_FIELDS, [it]),
            _ => Self::Items(Sequence::of(heap, value)?),
        })
    }

    fn fields<const N: usize>(names: [&'static str; N], numbers: [f64; N]) -> Self {
        Self::Fields(named(names, numbers))
    }
}

fn named<const N: usize>(names: [&'static str; N], numbers: [f64; N]) -> Vec<Field> {
    names.into_iter().zip(numbers.map(Value::Number)).collect()
}
