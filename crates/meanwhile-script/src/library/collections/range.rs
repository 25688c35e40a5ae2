//! Range. It stores no items, so each answer is worked out.

use super::ENUMERABLE;
use crate::cpu::{Context, Outcome, fault};
use crate::library::accessor::accessor;
use crate::library::numbers::digits;
use crate::library::{Object, Suffix, Type, arguments};
use crate::memory::{Range, Value};

accessor!(range, "a Range", Range => Range);

pub(in crate::library) static RANGE: Type = Type {
    name: "Range",
    parent: Some(&ENUMERABLE),
    suffixes: &[
        Suffix::get("start", |cx, this| Ok(Value::Number(range(cx, this)?.start))),
        Suffix::get("stop", |cx, this| Ok(Value::Number(range(cx, this)?.stop))),
        Suffix::get("step", |cx, this| Ok(Value::Number(range(cx, this)?.step))),
        Suffix::get("length", |cx, this| Ok(Value::Number(range(cx, this)?.count()))),
        Suffix::get("empty", |cx, this| Ok(Value::Boolean(range(cx, this)?.count() == 0.0))),
        Suffix::method("contains", 1, 1, |cx, this, given| {
            let number = arguments::number(cx, given[0])?;
            Ok(Value::Boolean(range(cx, this)?.contains(number)))
        }),
    ],
};

pub(in crate::library) fn new(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    arguments::count("range", given, 1, 3)?;
    let number = |index: usize| arguments::number(cx, given[index]);
    let (start, stop) = if given.len() == 1 { (0.0, number(0)?) } else { (number(0)?, number(1)?) };
    let step = if given.len() == 3 { number(2)? } else { 1.0 };
    if step < 1.0 {
        return Err(fault(format!(
            "the step of a range must be at least 1, but is {}",
            digits::to_string(step)
        )));
    }
    cx.number(stop - start)?;
    Ok(cx.heap.object(Object::Range(Range { start, stop, step })))
}
