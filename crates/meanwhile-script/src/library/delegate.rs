//! Functions as values.

use super::{NOTHING, Native, STRUCTURE, Suffix, Type, arguments};
use crate::cpu::{Context, Getter, Outcome, Stop};
use crate::memory::{DO_NOTHING, Value, size};

pub(super) static FUNCTIONS: &[(&str, Native)] = &[
    (DO_NOTHING, |_, _| Ok(NOTHING)),
    ("makebuiltindelegate", |cx, given| {
        arguments::count("makebuiltindelegate", given, 1, 1)?;
        let name = arguments::text(cx, given[0])?;
        builtin(cx, &name.to_ascii_lowercase())
    }),
];

pub(super) static VARIABLES: &[(&str, Getter)] = &[(DO_NOTHING, |cx| builtin(cx, DO_NOTHING))];

pub(super) static DELEGATE: Type = Type {
    name: "Delegate",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::method("call", 0, usize::MAX, |_, this, _| Err(Stop::Forward(this))),
        Suffix::method("bind", 0, usize::MAX, bind),
        // A delegate keeps its program alive, so none ever dies.
        Suffix::get("isdead", |_, _| Ok(Value::Boolean(false))),
    ],
};

fn builtin(cx: &mut Context<'_>, name: &str) -> Outcome {
    let name = cx.heap.text(name);
    arguments::text_id(cx, name).map(Value::Builtin)
}

fn bind(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let given = given.iter().copied();
    let Value::Bound(earlier) = this else {
        cx.charge_items(given.len());
        return Ok(Value::Bound(cx.heap.list_id(std::iter::once(this).chain(given))));
    };
    let count = cx.heap.lists[earlier].items.len() + given.len();
    cx.check_room(count * size::VALUE)?;
    cx.charge_items(count);
    let earlier = cx.heap.lists[earlier].items.clone();
    Ok(Value::Bound(cx.heap.list_id(earlier.into_iter().chain(given))))
}
