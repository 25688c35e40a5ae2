//! Values as text, laid out as kOS does.

use super::numbers::digits;
use super::shape::Shape;
use super::system::KOS_VERSION;
use super::text::Writer;
use super::{Object, arguments, type_name};
use crate::cpu::{Context, Outcome};
use crate::memory::{Id, Value};

/// What PRINT shows.
pub(crate) fn to_text(cx: &mut Context<'_>, value: Value) -> Outcome<String> {
    Writer::build(cx, |out| write(out, value))
}

pub(super) fn to_value(cx: &mut Context<'_>, value: Value) -> Outcome {
    match value {
        Value::Text(_) => Ok(value),
        Value::Number(number) => Ok(cx.heap.text_with(|_, text| digits::write(text, number))),
        _ => Writer::build_value(cx, |out| write(out, value)),
    }
}

#[inline]
pub(super) fn to_id(cx: &mut Context<'_>, value: Value) -> Outcome<Id> {
    let text = if let Value::Text(_) = value { value } else { to_value(cx, value)? };
    arguments::text_id(cx, text)
}

/// The start of a value's text, for a message.
pub(super) fn excerpt(cx: &Context<'_>, value: Value) -> String {
    const LONGEST: usize = 60;
    match value {
        Value::Text(id) => {
            let text = &cx.heap.texts[id];
            let end = text.char_indices().nth(LONGEST).map_or(text.len(), |(end, _)| end);
            format!("\"{}{}\"", &text[..end], if end < text.len() { "..." } else { "" })
        }
        Value::Number(number) => digits::to_string(number),
        Value::Boolean(truth) => boolean(truth).to_owned(),
        _ => format!("({})", arguments::described(cx.heap, value)),
    }
}

fn boolean(truth: bool) -> &'static str {
    if truth { "True" } else { "False" }
}

pub(super) fn write(out: &mut Writer<'_, '_>, value: Value) -> Outcome<()> {
    let cx = out.cx;
    match value {
        Value::Text(id) => out.push(&cx.heap.texts[id]),
        Value::Number(number) => out.number(number),
        Value::Boolean(truth) => out.push(boolean(truth)),
        Value::List(_) | Value::Lexicon(_) => write_data(out, value, 0),
        Value::Object(id) => match &cx.heap.objects[id] {
            Object::Queue(_) | Object::Stack(_) | Object::UniqueSet(_) => write_data(out, value, 0),
            Object::Range(it) => write_call(out, "RANGE", ", ", &[it.start, it.stop, it.step]),
            Object::Vector(it) => write_call(out, "V", ", ", it),
            Object::Direction(it) => write_call(
                out,
                "R",
                ",",
                &it.angles().map(|angle| (angle * 1e3).round_ties_even() / 1e3),
            ),
            Object::TimeStamp(it) => write_call(out, "TIMESTAMP", "", &[it.round()]),
            Object::TimeSpan(it) => write_call(out, "TIMESPAN", "", &[it.round()]),
            Object::Pid(it) => {
                let (gains, bounds) = ([it.kp, it.ki, it.kd], [it.min_output, it.max_output]);
                let numbers = gains.into_iter().chain(bounds);
                let numbers = numbers.chain([it.setpoint, it.error, it.output]);
                let names = ["Kp", "Ki", "Kd", "Min", "Max", "Setpoint", "Error", "Output"];
                let parts = names.into_iter().zip(numbers.map(digits::to_string));
                let parts = Vec::from_iter(parts.map(|(name, number)| format!("{name}:{number}")));
                out.push(&format!("PIDLoop({})", parts.join(", ")))
            }
            Object::Version => out.push(&KOS_VERSION.map(|part| part.to_string()).join(".")),
            Object::Device(device) => out.push(&cx.system.builtins.peripherals.text(cx, device)),
            _ => out.push(type_name(cx.heap, value)),
        },
        _ => out.push(type_name(cx.heap, value)),
    }
}

fn write_call(
    out: &mut Writer<'_, '_>,
    name: &str,
    separator: &str,
    numbers: &[f64],
) -> Outcome<()> {
    let numbers: Vec<_> = numbers.iter().copied().map(digits::to_string).collect();
    out.push(&format!("{name}({})", numbers.join(separator)))
}

/// A heading, and below it a line for each part. `depth` collections are around it.
fn write_data(out: &mut Writer<'_, '_>, value: Value, depth: usize) -> Outcome<()> {
    let heap = &*out.cx.heap;
    match Shape::of(heap, value) {
        None => write(out, value),
        Some(Shape::Primitive) => {
            let quote = if matches!(value, Value::Text(_)) { "\"" } else { "" };
            begin_line(out, depth)?;
            out.push("\"value\"] = ")?;
            out.push(quote)?;
            write(out, value)?;
            out.push(quote)
        }
        Some(Shape::Fields(fields)) => fields.into_iter().try_for_each(|(name, field)| {
            begin_line(out, depth)?;
            out.push(&format!("\"{name}\"] = "))?;
            write(out, field)
        }),
        Some(Shape::Wrapped(fields)) => {
            out.push(&type_name(heap, value).to_ascii_uppercase())?;
            fields.into_iter().try_for_each(|(name, field)| {
                begin_line(out, depth)?;
                out.push(&format!("\"{name}\"] = "))?;
                write_data(out, field, depth + 1)
            })
        }
        Some(Shape::Items(items)) => {
            out.enter(depth, items.places())?;
            write_heading(out, value, items.len())?;
            items.iter().enumerate().try_for_each(|(index, item)| {
                begin_line(out, depth)?;
                out.number(index as f64)?;
                out.push("] = ")?;
                write_data(out, item, depth + 1)
            })
        }
        Some(Shape::Entries(lexicon)) => {
            out.enter(depth, lexicon.slot_count())?;
            write_heading(out, value, lexicon.len())?;
            lexicon.entries().try_for_each(|(key, item)| {
                begin_line(out, depth)?;
                write_data(out, key, depth + 1)?;
                out.push("] = ")?;
                write_data(out, item, depth + 1)
            })
        }
    }
}

fn write_heading(out: &mut Writer<'_, '_>, collection: Value, count: usize) -> Outcome<()> {
    let name = type_name(out.cx.heap, collection).to_ascii_uppercase();
    out.push(&format!("{name} of {count} items:{}", if count == 0 { "\n" } else { "" }))
}

fn begin_line(out: &mut Writer<'_, '_>, depth: usize) -> Outcome<()> {
    out.new_line(2 * depth)?;
    out.push("[")
}
