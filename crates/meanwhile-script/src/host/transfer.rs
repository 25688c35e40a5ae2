//! Copies values out of a CPU's heap, and into it.

use super::Value;
use crate::cpu::{Context, Outcome, Stop, fault};
use crate::library;
use crate::limits::Limits;
use crate::memory::{self, Heap, Object, size};

const COPY_BYTES: usize = size::nominal::<Value>(32);

fn too_deep(limits: &Limits) -> Stop {
    fault(format!("the value contains itself, or is nested more than {} deep", limits.nesting))
}

/// Copies values out. What is shared is copied each time, so the size has to be counted on the way.
pub(super) struct Reader<'a> {
    heap: &'a Heap,
    limits: &'a Limits,
    bytes: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(heap: &'a Heap, limits: &'a Limits) -> Self {
        Self { heap, limits, bytes: 0 }
    }

    pub(super) fn read(&mut self, value: memory::Value) -> Outcome<Value> {
        self.read_at(value, 0)
    }

    fn count(&mut self, bytes: usize) -> Outcome<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        match self.limits.memory {
            limit if self.bytes <= limit => Ok(()),
            limit => {
                Err(fault(format!("the value is too large to copy: the limit is {limit} bytes")))
            }
        }
    }

    fn read_at(&mut self, value: memory::Value, depth: usize) -> Outcome<Value> {
        use memory::Value as Inner;
        self.count(COPY_BYTES)?;
        let heap = self.heap;
        Ok(match value {
            Inner::Number(number) => Value::Number(number),
            Inner::Boolean(boolean) => Value::Boolean(boolean),
            Inner::Text(id) => {
                self.count(heap.texts[id].len())?;
                Value::from(&*heap.texts[id])
            }
            Inner::List(_) | Inner::Lexicon(_) if depth >= self.limits.nesting => {
                return Err(too_deep(self.limits));
            }
            Inner::List(id) => {
                let items = heap.lists[id].items.iter().map(|&item| self.read_at(item, depth + 1));
                Value::List(items.collect::<Outcome<_>>()?)
            }
            Inner::Lexicon(id) => {
                let entry = |(key, item)| {
                    Ok((self.read_at(key, depth + 1)?, self.read_at(item, depth + 1)?))
                };
                Value::Lexicon(heap.lexicons[id].entries().map(entry).collect::<Outcome<_>>()?)
            }
            Inner::Object(id) if let Object::Host(object) = &heap.objects[id] => {
                Value::Object(object.clone())
            }
            _ => library::as_vector(heap, value)
                .map(Value::Vector)
                .or_else(|| library::as_direction(heap, value).map(Value::Direction))
                .unwrap_or_else(|| Value::Other(memory::type_name(heap, value).to_owned())),
        })
    }
}

/// Copies values out at the script's expense.
pub(super) fn read<T>(
    cx: &mut Context<'_>,
    copy: impl FnOnce(&mut Reader<'_>) -> Outcome<T>,
) -> Outcome<T> {
    let mut reader = Reader::new(cx.heap, &cx.system.limits);
    let copied = copy(&mut reader);
    let bytes = reader.bytes;
    cx.charge_bytes(bytes / 4);
    copied
}

pub(super) fn write(cx: &mut Context<'_>, value: &Value) -> Outcome {
    write_at(cx, value, 0)
}

fn write_at(cx: &mut Context<'_>, value: &Value, depth: usize) -> Outcome {
    match value {
        Value::Number(number) => finite(&[*number]).map(|()| memory::Value::Number(*number)),
        Value::Boolean(boolean) => Ok(memory::Value::Boolean(*boolean)),
        Value::Text(text) => {
            cx.check_room(text.len())?;
            cx.charge_bytes(text.len());
            Ok(cx.heap.text(text))
        }
        Value::List(_) | Value::Lexicon(_) if depth >= cx.system.limits.nesting => {
            Err(too_deep(&cx.system.limits))
        }
        Value::List(items) => {
            cx.check_room(items.len() * size::VALUE)?;
            cx.charge_items(items.len());
            let items = items.iter().map(|item| write_at(cx, item, depth + 1));
            let items = items.collect::<Outcome<Vec<_>>>()?;
            Ok(cx.heap.list(items))
        }
        Value::Lexicon(entries) => {
            cx.check_room(entries.len() * 2 * size::VALUE)?;
            let entries = entries.iter().map(|(key, item)| {
                Ok((write_at(cx, key, depth + 1)?, write_at(cx, item, depth + 1)?))
            });
            let entries = entries.collect::<Outcome<Vec<_>>>()?;
            library::new_lexicon(cx, &entries)
        }
        Value::Vector(vector) => finite(vector).and_then(|()| library::new_vector(cx, *vector)),
        Value::Direction(angles) => {
            finite(angles).and_then(|()| library::new_direction(cx, *angles))
        }
        Value::Object(object) => Ok(cx.heap.object(Object::Host(object.clone()))),
        Value::Other(name) => Err(fault(format!("the host cannot give a script a {name}"))),
    }
}

fn finite(numbers: &[f64]) -> Outcome<()> {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(fault(format!("the host gave {number}, which is not a finite number"))),
        None => Ok(()),
    }
}
