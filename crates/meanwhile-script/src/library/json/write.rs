//! Values to JSON.

use super::files;
use crate::cpu::{Context, Outcome, fault};
use crate::library::numbers::digits;
use crate::library::shape::Shape;
use crate::library::text::Writer;
use crate::library::{Object, arguments, type_name};
use crate::memory::{Heap, Value};

const INDENT: usize = 4;

pub(crate) fn write(cx: &mut Context<'_>, value: Value) -> Outcome<String> {
    Writer::build(cx, |out| write_object(out, value, 0))
}

/// `level` brackets are around it: two for each collection.
fn write_object(out: &mut Writer<'_, '_>, value: Value, level: usize) -> Outcome<()> {
    let heap = &*out.cx.heap;
    let shape = Shape::of(heap, value);
    out.push("{")?;
    if let Some(saved) = files::save(heap, value) {
        write_field(out, saved.field, level, |out| write_string(out, &saved.text))?;
        return end_object(out, saved.class, level);
    }
    match shape.ok_or_else(|| {
        fault(format!("{} cannot be saved as JSON", arguments::described(heap, value)))
    })? {
        Shape::Primitive => write_field(out, "value", level, |out| write_primitive(out, value))?,
        Shape::Fields(fields) => {
            for (name, field) in fields {
                write_field(out, name, level, |out| write_primitive(out, field))?;
            }
        }
        Shape::Wrapped(fields) => {
            for (name, field) in fields {
                write_field(out, name, level, |out| write_object(out, field, level + 1))?;
            }
        }
        Shape::Items(items) => {
            out.enter(level / 2, items.places())?;
            write_field(out, "items", level, |out| write_array(out, items.iter(), level))?;
        }
        Shape::Entries(lexicon) => {
            out.enter(level / 2, lexicon.slot_count())?;
            write_field(out, "entries", level, |out| {
                write_array(out, lexicon.entries().flat_map(<[Value; 2]>::from), level)
            })?;
        }
    }
    end_object(out, &class(heap, value), level)
}

fn end_object(out: &mut Writer<'_, '_>, class: &str, level: usize) -> Outcome<()> {
    out.new_line((level + 1) * INDENT)?;
    out.push(&format!("\"$type\": \"{class}\""))?;
    out.new_line(level * INDENT)?;
    out.push("}")
}

fn write_field(
    out: &mut Writer<'_, '_>,
    name: &str,
    level: usize,
    write: impl FnOnce(&mut Writer<'_, '_>) -> Outcome<()>,
) -> Outcome<()> {
    out.new_line((level + 1) * INDENT)?;
    out.push(&format!("\"{name}\": "))?;
    write(out)?;
    out.push(",")
}

fn write_array(
    out: &mut Writer<'_, '_>,
    items: impl Iterator<Item = Value>,
    level: usize,
) -> Outcome<()> {
    out.push("[")?;
    for (index, item) in items.enumerate() {
        out.push(if index > 0 { "," } else { "" })?;
        out.new_line((level + 2) * INDENT)?;
        write_object(out, item, level + 2)?;
    }
    out.new_line((level + 1) * INDENT)?;
    out.push("]")
}

fn write_primitive(out: &mut Writer<'_, '_>, value: Value) -> Outcome<()> {
    match value {
        Value::Text(id) => write_string(out, &out.cx.heap.texts[id]),
        Value::Number(number) => out.push(&digits::to_exact_string(number)),
        _ => out.push(if value == Value::Boolean(true) { "true" } else { "false" }),
    }
}

fn write_string(out: &mut Writer<'_, '_>, mut text: &str) -> Outcome<()> {
    out.push("\"")?;
    while let Some(end) = text.bytes().position(needs_escape) {
        out.push(&text[..end])?;
        match text.as_bytes()[end] {
            b'"' => out.push("\\\""),
            b'\\' => out.push("\\\\"),
            b'\n' => out.push("\\n"),
            b'\r' => out.push("\\r"),
            b'\t' => out.push("\\t"),
            control => out.push(&format!("\\u{control:04x}")),
        }?;
        text = &text[end + 1..];
    }
    out.push(text)?;
    out.push("\"")
}

fn needs_escape(byte: u8) -> bool {
    matches!(byte, b'"' | b'\\' | ..b' ')
}

fn class(heap: &Heap, value: Value) -> String {
    let name = type_name(heap, value);
    match (value, Object::of(heap, value)) {
        (Value::Number(number), _) => {
            let held_as = if digits::as_integer(number).is_some() { "Int" } else { "Double" };
            format!("kOS.Safe.Encapsulation.Scalar{held_as}Value")
        }
        (Value::Lexicon(_), _) | (_, Some(Object::Pid(_))) => {
            format!("kOS.Safe.Encapsulation.{name}")
        }
        (_, Some(Object::Range(_))) => "kOS.Safe.RangeValue".to_owned(),
        (
            _,
            Some(
                Object::Vector(_)
                | Object::Direction(_)
                | Object::TimeStamp(_)
                | Object::TimeSpan(_),
            ),
        ) => {
            format!("kOS.Suffixed.{name}")
        }
        _ => format!("kOS.Safe.Encapsulation.{name}Value"),
    }
}
