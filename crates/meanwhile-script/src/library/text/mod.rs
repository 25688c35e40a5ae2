//! String. Positions count UTF-16 units, and searches ignore case.

mod edit;
mod format;
mod parse;
mod pattern;
mod search;
mod writer;

pub(super) use edit::character;
pub(super) use writer::Writer;

use super::{STRUCTURE, Suffix, Type, arguments, found_at, iterate, whole};
use crate::cpu::{Context, Outcome};
use crate::memory::{Id, Value};
pub(super) use crate::memory::{case, units};

pub(super) static STRING: Type = Type {
    name: "String",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::get("length", |cx, this| Ok(whole(length(cx, arguments::text_id(cx, this)?)))),
        Suffix::get("iterator", iterate::begin),
        Suffix::method("contains", 1, 1, |cx, this, given| {
            Ok(Value::Boolean(search::first(cx, this, given)?.is_some()))
        }),
        Suffix::method("find/indexof", 1, 1, |cx, this, given| {
            search::first(cx, this, given).map(found_at)
        }),
        Suffix::method("findat", 2, 2, |cx, this, given| {
            search::first(cx, this, given).map(found_at)
        }),
        Suffix::method("findlast/lastindexof", 1, 1, |cx, this, given| {
            search::last(cx, this, given).map(found_at)
        }),
        Suffix::method("findlastat", 2, 2, |cx, this, given| {
            search::last(cx, this, given).map(found_at)
        }),
        Suffix::method("startswith", 1, 1, |cx, this, given| {
            search::has_end(cx, this, given[0], |text, size| text.get(..size))
        }),
        Suffix::method("endswith", 1, 1, |cx, this, given| {
            search::has_end(cx, this, given[0], |text, size| {
                text.get(text.len().checked_sub(size)?..)
            })
        }),
        Suffix::method("replace", 2, 2, search::replace),
        Suffix::method("split", 1, 1, search::split),
        Suffix::method("matchespattern", 1, 1, pattern::matches),
        Suffix::method("substring", 2, 2, edit::substring),
        Suffix::method("insert", 2, 2, edit::insert),
        Suffix::method("remove", 2, 2, edit::remove),
        Suffix::method("padleft", 1, 1, |cx, this, given| edit::pad(cx, this, given[0], true)),
        Suffix::method("padright", 1, 1, |cx, this, given| edit::pad(cx, this, given[0], false)),
        Suffix::get("toupper", |cx, this| edit::map(cx, this, case::push_upper)),
        Suffix::get("tolower", |cx, this| edit::map(cx, this, case::push_lower)),
        Suffix::get("trim", |cx, this| edit::map(cx, this, |out, text| out.push_str(text.trim()))),
        Suffix::get("trimstart", |cx, this| {
            edit::map(cx, this, |out, text| out.push_str(text.trim_start()))
        }),
        Suffix::get("trimend", |cx, this| {
            edit::map(cx, this, |out, text| out.push_str(text.trim_end()))
        }),
        Suffix::method("tonumber/toscalar", 0, 1, parse::to_number),
        Suffix::method("format", 0, usize::MAX, format::format),
    ],
};

/// In UTF-16 units, which must be counted unless it is ASCII.
#[inline]
fn length(cx: &mut Context<'_>, id: Id) -> usize {
    let text = &cx.heap.texts[id];
    if text.is_ascii() {
        return text.len();
    }
    let (bytes, length) = (text.len(), units::count(text));
    cx.charge_bytes(bytes);
    length
}

/// Checks that a string of this size fits, and pays for it.
#[inline]
fn reserve(cx: &mut Context<'_>, bytes: usize) -> Outcome<()> {
    cx.check_room(bytes)?;
    cx.charge_bytes(bytes);
    Ok(())
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
