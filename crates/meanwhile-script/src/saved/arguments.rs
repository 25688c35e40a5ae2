//! The arguments that a reboot starts the program with. They are saved flat, so that reading them
//! cannot overflow the thread's stack.

use serde::{Deserialize, Serialize};

use super::damaged;
use crate::error::Error;
use crate::host::{Object, Value};
use crate::limits::Limits;

#[derive(Serialize, Deserialize)]
pub(super) enum Part {
    Number(f64),
    Boolean(bool),
    Text(String),
    /// So many values follow.
    List(usize),
    /// So many keys and values follow, in turn.
    Lexicon(usize),
    Vector([f64; 3]),
    Direction([f64; 3]),
    Object(Object),
    Other(String),
}

pub(super) fn save(arguments: &[Value]) -> Vec<Part> {
    let (mut parts, mut left) = (Vec::new(), Vec::from_iter(arguments.iter().rev()));
    while let Some(value) = left.pop() {
        parts.push(match value {
            Value::Number(number) => Part::Number(*number),
            Value::Boolean(truth) => Part::Boolean(*truth),
            Value::Text(text) => Part::Text(text.clone()),
            Value::List(items) => {
                left.extend(items.iter().rev());
                Part::List(items.len())
            }
            Value::Lexicon(entries) => {
                left.extend(entries.iter().rev().flat_map(|(key, item)| [item, key]));
                Part::Lexicon(entries.len())
            }
            Value::Vector(vector) => Part::Vector(*vector),
            Value::Direction(angles) => Part::Direction(*angles),
            Value::Object(object) => Part::Object(object.clone()),
            Value::Other(name) => Part::Other(name.clone()),
        });
    }
    parts
}

pub(super) fn load(parts: Vec<Part>, limits: &Limits) -> Result<Vec<Value>, Error> {
    let (mut parts, mut arguments) = (parts.into_iter(), Vec::new());
    while parts.len() > 0 {
        let argument = read(&mut parts, limits.nesting);
        arguments.push(argument.ok_or_else(|| damaged("an argument is cut short or too deep"))?);
    }
    Ok(arguments)
}

/// `room` is how many collections may still be opened.
fn read(parts: &mut impl Iterator<Item = Part>, room: usize) -> Option<Value> {
    let part = parts.next()?;
    let mut inner = || read(parts, room.checked_sub(1)?);
    Some(match part {
        Part::Number(number) => Value::Number(number),
        Part::Boolean(truth) => Value::Boolean(truth),
        Part::Text(text) => Value::Text(text),
        Part::List(count) => Value::List((0..count).map(|_| inner()).collect::<Option<_>>()?),
        Part::Lexicon(count) => {
            Value::Lexicon((0..count).map(|_| inner().zip(inner())).collect::<Option<_>>()?)
        }
        Part::Vector(vector) => Value::Vector(vector),
        Part::Direction(angles) => Value::Direction(angles),
        Part::Object(object) => Value::Object(object),
        Part::Other(name) => Value::Other(name),
    })
}
