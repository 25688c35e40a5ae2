//! New strings from parts of old ones.

use std::ops::Range;

use super::{length, reserve, units};
use crate::cpu::{Context, Outcome, fault};
use crate::library::arguments;
use crate::memory::{Id, Value};

/// `text[index]`.
pub(in crate::library) fn character(cx: &mut Context<'_>, id: Id, index: Value) -> Outcome {
    let length = length(cx, id);
    let index = arguments::element(cx, Value::Text(id), index, length)?;
    Ok(cx.heap.text_with(|heap, out| units::append_slice(out, &heap.texts[id], index..index + 1)))
}

/// The string, its length, and the part that a start and a count select.
fn selection(
    cx: &mut Context<'_>,
    this: Value,
    given: &[Value],
) -> Outcome<(Id, usize, Range<usize>)> {
    let id = arguments::text_id(cx, this)?;
    let length = length(cx, id);
    let (start, count) =
        (arguments::boundary(cx, this, given[0], length)?, arguments::size(cx, given[1])?);
    if count > (length - start) as u64 {
        return Err(fault(format!(
            "{count} characters from index {start} pass the end of a String of length {length}"
        )));
    }
    Ok((id, length, start..start + count as usize))
}

pub(super) fn substring(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let (id, _, part) = selection(cx, this, given)?;
    reserve(cx, part.len())?;
    Ok(cx.heap.text_with(|heap, out| units::append_slice(out, &heap.texts[id], part)))
}

pub(super) fn remove(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let (id, length, part) = selection(cx, this, given)?;
    reserve(cx, length - part.len())?;
    Ok(cx.heap.text_with(|heap, out| {
        units::append_slice(out, &heap.texts[id], 0..part.start);
        units::append_slice(out, &heap.texts[id], part.end..length);
    }))
}

pub(super) fn insert(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let (id, extra) = (arguments::text_id(cx, this)?, arguments::text_id(cx, given[1])?);
    let length = length(cx, id);
    let index = arguments::boundary(cx, this, given[0], length)?;
    reserve(cx, cx.heap.texts[id].len() + cx.heap.texts[extra].len())?;
    Ok(cx.heap.text_with(|heap, out| {
        units::append_slice(out, &heap.texts[id], 0..index);
        units::append(out, &heap.texts[extra]);
        units::append_slice(out, &heap.texts[id], index..length);
    }))
}

pub(super) fn pad(cx: &mut Context<'_>, this: Value, width: Value, is_left: bool) -> Outcome {
    let id = arguments::text_id(cx, this)?;
    let width = arguments::saturated(arguments::size(cx, width)?);
    let missing = width.saturating_sub(length(cx, id));
    reserve(cx, cx.heap.texts[id].len().saturating_add(missing))?;
    Ok(cx.heap.text_with(|heap, out| {
        let (before, after) = if is_left { ("", &*heap.texts[id]) } else { (&*heap.texts[id], "") };
        out.reserve(heap.texts[id].len() + missing);
        out.push_str(before);
        out.extend(std::iter::repeat_n(' ', missing));
        out.push_str(after);
    }))
}

/// `write` adds no more than it is given.
#[inline]
pub(super) fn map(
    cx: &mut Context<'_>,
    this: Value,
    write: impl FnOnce(&mut String, &str),
) -> Outcome {
    let id = arguments::text_id(cx, this)?;
    reserve(cx, cx.heap.texts[id].len())?;
    Ok(cx.heap.text_with(|heap, out| write(out, &heap.texts[id])))
}
