//! Searches that ignore case. Both strings are folded first, so the search is the standard, linear one.

use std::ops::Range;

use super::{Writer, case, length, reserve, units};
use crate::cpu::{Context, Outcome};
use crate::library::arguments;
use crate::memory::{Id, Text, Value, size};

struct Search {
    text: String,
    wanted: String,
}

impl Search {
    /// In these bytes of a string.
    fn within(cx: &mut Context<'_>, id: Id, bytes: Range<usize>, wanted: Value) -> Outcome<Self> {
        let wanted = arguments::text_id(cx, wanted)?;
        cx.charge_bytes(bytes.len() + cx.heap.texts[wanted].len());
        Ok(Self {
            text: case::folded(&cx.heap.texts[id][bytes]),
            wanted: case::folded(&cx.heap.texts[wanted]),
        })
    }

    /// The bytes before, between and after the matches.
    fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let ends =
            self.text.match_indices(&self.wanted).map(|(start, _)| start).chain([self.text.len()]);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end + self.wanted.len())..end))
    }
}

fn to_bytes(text: &Text, unit: usize) -> usize {
    if text.is_ascii() { unit } else { units::offset(text, unit) }
}

fn to_units(text: &Text, offset: usize) -> usize {
    if text.is_ascii() { offset } else { units::count(&text[..offset]) }
}

/// The first match of `given[0]`, from `given[1]` on if there is one.
pub(super) fn first(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome<Option<usize>> {
    let id = arguments::text_id(cx, this)?;
    let length = length(cx, id);
    let start =
        given.get(1).map_or(Ok(0), |&start| arguments::boundary(cx, this, start, length))?;
    let start = to_bytes(&cx.heap.texts[id], start);
    let Search { text, wanted } = Search::within(cx, id, start..cx.heap.texts[id].len(), given[0])?;
    Ok(text.find(&wanted).map(|offset| to_units(&cx.heap.texts[id], start + offset)))
}

/// The last match of `given[0]`, ending no later than `given[1]` if there is one.
pub(super) fn last(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome<Option<usize>> {
    let id = arguments::text_id(cx, this)?;
    let length = length(cx, id);
    let end = match given.get(1) {
        None => length,
        Some(&Value::Number(-1.0)) if length == 0 => 0,
        Some(&last) => length.min(arguments::boundary(cx, this, last, length)? + 1),
    };
    let Search { text, wanted } =
        Search::within(cx, id, 0..to_bytes(&cx.heap.texts[id], end), given[0])?;
    if wanted.is_empty() {
        return Ok(Some(end.saturating_sub(1)));
    }
    Ok(text.rfind(&wanted).map(|offset| to_units(&cx.heap.texts[id], offset)))
}

/// `end` cuts so many bytes from the end in question.
pub(super) fn has_end(
    cx: &mut Context<'_>,
    this: Value,
    wanted: Value,
    end: fn(&str, usize) -> Option<&str>,
) -> Outcome {
    let (id, wanted) = (arguments::text_id(cx, this)?, arguments::text_id(cx, wanted)?);
    cx.charge_bytes(cx.heap.texts[wanted].len());
    let wanted = &cx.heap.texts[wanted];
    Ok(Value::Boolean(
        end(&cx.heap.texts[id], wanted.len()).is_some_and(|end| case::equal(end, wanted)),
    ))
}

pub(super) fn replace(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let (id, new) = (arguments::text_id(cx, this)?, arguments::text_id(cx, given[1])?);
    let search = Search::within(cx, id, 0..cx.heap.texts[id].len(), given[0])?;
    Writer::build_value(cx, |out| {
        let texts = &out.cx.heap.texts;
        for (index, gap) in search.gaps().enumerate() {
            if index > 0 {
                out.count_items(1)?;
                out.push(&texts[new])?;
            }
            out.push(&texts[id][gap])?;
        }
        Ok(())
    })
}

pub(super) fn split(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    const PIECE_BYTES: usize = size::VALUE + size::TEXT;
    let id = arguments::text_id(cx, this)?;
    let search = Search::within(cx, id, 0..cx.heap.texts[id].len(), given[0])?;
    reserve(
        cx,
        search.gaps().count().saturating_mul(PIECE_BYTES).saturating_add(search.text.len()),
    )?;
    let pieces =
        search.gaps().map(|gap| cx.heap.text_with(|heap, out| out.push_str(&heap.texts[id][gap])));
    let pieces: Vec<_> = pieces.collect();
    Ok(cx.heap.list(pieces))
}
