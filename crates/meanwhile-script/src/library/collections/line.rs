//! Queue and Stack, which differ only in the end that `push` adds to.

use std::collections::VecDeque;

use super::{ENUMERABLE, items, reserve};
use crate::cpu::{Context, Outcome, fault};
use crate::library::accessor::accessor;
use crate::library::{NOTHING, Object, Suffix, Type, type_name};
use crate::memory::{Line, Value, size};

pub(in crate::library) static QUEUE: Type = Type {
    name: "Queue",
    parent: Some(&ENUMERABLE),
    suffixes: &[
        Suffix::method("push", 1, 1, |cx, this, given| {
            push(cx, this, given[0], VecDeque::push_back)
        }),
        Suffix::get("copy", |cx, this| copy(cx, this, Object::Queue)),
        POP,
        PEEK,
        CLEAR,
    ],
};

pub(in crate::library) static STACK: Type = Type {
    name: "Stack",
    parent: Some(&ENUMERABLE),
    suffixes: &[
        Suffix::method("push", 1, 1, |cx, this, given| {
            push(cx, this, given[0], VecDeque::push_front)
        }),
        Suffix::get("copy", |cx, this| copy(cx, this, Object::Stack)),
        POP,
        PEEK,
        CLEAR,
    ],
};

const PEEK: Suffix = Suffix::get("peek", peek);

const POP: Suffix = Suffix::get("pop", |cx, this| {
    let first = peek(cx, this)?;
    let items = change(cx, this)?;
    let length = items.len();
    items.pop_front();
    // Only the length counts towards the limit on memory, so spare room must not pile up.
    if items.capacity() > 4 * length {
        items.shrink_to(2 * length);
    }
    Ok(first)
});

const CLEAR: Suffix = Suffix::get("clear", |cx, this| {
    *change(cx, this)? = VecDeque::new();
    Ok(NOTHING)
});

accessor!(line, "a Queue or a Stack", Queue | Stack => Line);

/// `items` are in the order in which they will be popped.
pub(in crate::library) fn new(
    cx: &mut Context<'_>,
    kind: fn(Box<Line>) -> Object,
    items: impl ExactSizeIterator<Item = Value>,
) -> Outcome {
    reserve(cx, items.len())?;
    Ok(cx.heap.object(kind(Box::new(Line { items: items.collect(), version: 0 }))))
}

fn change<'a>(cx: &'a mut Context<'_>, this: Value) -> Outcome<&'a mut VecDeque<Value>> {
    let line = line(cx, this)?;
    line.version = line.version.wrapping_add(1);
    Ok(&mut line.items)
}

fn push(
    cx: &mut Context<'_>,
    this: Value,
    item: Value,
    add: fn(&mut VecDeque<Value>, Value),
) -> Outcome {
    add(change(cx, this)?, item);
    cx.heap.bytes += size::VALUE;
    Ok(NOTHING)
}

fn peek(cx: &mut Context<'_>, this: Value) -> Outcome {
    let first = line(cx, this)?.items.front().copied();
    first.ok_or_else(|| fault(format!("the {} is empty", type_name(cx.heap, this))))
}

fn copy(cx: &mut Context<'_>, this: Value, kind: fn(Box<Line>) -> Object) -> Outcome {
    let items = items(cx, this)?;
    new(cx, kind, items.into_iter())
}
