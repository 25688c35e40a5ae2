//! Checks of what a script passes to a function or a suffix.

use super::{operators, type_name};
use crate::cpu::{Context, Outcome, Stop, fault};
use crate::memory::{Heap, Id, Value};
use crate::vocabulary::Arity;

/// `usize::MAX` as `max` means any number.
#[inline]
pub(crate) fn count(name: &str, arguments: &[Value], min: usize, max: usize) -> Outcome<()> {
    let given = arguments.len();
    if (min..=max).contains(&given) { Ok(()) } else { Err(wrong_count(name, given, min, max)) }
}

#[cold]
fn wrong_count(name: &str, given: usize, min: usize, max: usize) -> Stop {
    fault(Arity { least: min, most: max }.complaint(name, given))
}

#[inline]
pub(crate) fn number(cx: &Context<'_>, value: Value) -> Outcome<f64> {
    match value {
        Value::Number(number) => Ok(number),
        _ => Err(mismatch(cx.heap, "a Scalar", value)),
    }
}

/// A fraction goes to the nearest whole number, and a tie to the even one.
#[inline]
pub(crate) fn integer(cx: &Context<'_>, value: Value) -> Outcome<i64> {
    let number = number(cx, value)?;
    let truncated = number as i64;
    Ok(if truncated as f64 == number { truncated } else { number.round_ties_even() as i64 })
}

pub(crate) fn text(cx: &mut Context<'_>, value: Value) -> Outcome<String> {
    let text = String::from(&*cx.heap.texts[text_id(cx, value)?]);
    cx.charge_bytes(text.len());
    Ok(text)
}

pub(crate) fn boolean(cx: &mut Context<'_>, value: Value) -> Outcome<bool> {
    operators::truth(cx, value)
}

#[inline]
pub(super) fn text_id(cx: &Context<'_>, value: Value) -> Outcome<Id> {
    match value {
        Value::Text(id) => Ok(id),
        _ => Err(mismatch(cx.heap, "a String", value)),
    }
}

/// Exactly `N` numbers.
#[inline]
pub(super) fn numbers<const N: usize>(
    cx: &Context<'_>,
    name: &str,
    arguments: &[Value],
) -> Outcome<[f64; N]> {
    count(name, arguments, N, N)?;
    let mut numbers = [0.0; N];
    for (slot, &argument) in numbers.iter_mut().zip(arguments) {
        *slot = number(cx, argument)?;
    }
    Ok(numbers)
}

/// A length or a width.
pub(super) fn size(cx: &Context<'_>, value: Value) -> Outcome<u64> {
    match integer(cx, value)? {
        size @ ..0 => Err(fault(format!("a length cannot be negative, and this one is {size}"))),
        size => Ok(size as u64),
    }
}

/// A size that no `usize` holds is past the limit on memory either way.
pub(super) fn saturated(size: u64) -> usize {
    usize::try_from(size).unwrap_or(usize::MAX)
}

/// The index of one of the `length` elements of `owner`.
#[inline]
pub(super) fn element(
    cx: &Context<'_>,
    owner: Value,
    index: Value,
    length: usize,
) -> Outcome<usize> {
    index_where(cx, owner, index, length, |at| at < length)
}

/// Like [`element`], but the end counts too.
pub(super) fn boundary(
    cx: &Context<'_>,
    owner: Value,
    index: Value,
    length: usize,
) -> Outcome<usize> {
    index_where(cx, owner, index, length, |at| at <= length)
}

#[inline]
fn index_where(
    cx: &Context<'_>,
    owner: Value,
    index: Value,
    length: usize,
    fits: impl Fn(usize) -> bool,
) -> Outcome<usize> {
    let index = integer(cx, index)?;
    usize::try_from(index)
        .ok()
        .filter(|&at| fits(at))
        .ok_or_else(|| outside(cx.heap, owner, index, length))
}

#[cold]
fn outside(heap: &Heap, owner: Value, index: i64, length: usize) -> Stop {
    fault(format!(
        "index {index} is out of range for a {} of length {length}",
        type_name(heap, owner)
    ))
}

#[cold]
pub(super) fn mismatch(heap: &Heap, wanted: &str, found: Value) -> Stop {
    fault(format!("expected {wanted}, but found {}", described(heap, found)))
}

/// The value's type, with its article.
pub(super) fn described(heap: &Heap, value: Value) -> String {
    let name = type_name(heap, value);
    format!("{} {name}", if name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" })
}
