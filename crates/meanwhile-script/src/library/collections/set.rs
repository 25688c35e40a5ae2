//! UniqueSet. Unlike the other collections, it tells "a" from "A".

use super::{COLLECTION, Lexicon, reserve};
use crate::cpu::{Context, Outcome};
use crate::library::accessor::accessor;
use crate::library::effort::Effort;
use crate::library::{NOTHING, Object, Suffix, Type, arguments};
use crate::memory::{Collectable, Probe, Value, size};

pub(in crate::library) static UNIQUE_SET: Type = Type {
    name: "UniqueSet",
    parent: Some(&COLLECTION),
    suffixes: &[
        Suffix::method("add", 1, 1, |cx, this, given| add(cx, this, given[0]).map(|()| NOTHING)),
        Suffix::method("remove", 1, 1, remove),
        Suffix::method("contains", 1, 1, |cx, this, given| {
            Ok(Value::Boolean(find(cx, this, given[0])?.place.is_some()))
        }),
        Suffix::method("clear", 0, 0, |cx, this, _| {
            set(cx, this)?.clear();
            Ok(NOTHING)
        }),
        Suffix::get("copy", |cx, this| {
            let bytes = set(cx, this)?.bytes();
            reserve(cx, bytes / size::VALUE)?;
            let copy = set(cx, this)?.compacted();
            Ok(cx.heap.object(Object::UniqueSet(Box::new(copy))))
        }),
    ],
};

accessor!(set, "a UniqueSet", UniqueSet => Lexicon);

pub(crate) fn new(cx: &mut Context<'_>, items: &[Value]) -> Outcome {
    reserve(cx, items.len() * (Lexicon::ENTRY_BYTES / size::VALUE))?;
    let set = cx.heap.object(Object::UniqueSet(Box::new(Lexicon::new(true))));
    let effort = Effort::begin(cx);
    for &item in items {
        add(cx, set, item)?;
        effort.check(cx)?;
    }
    Ok(set)
}

fn find(cx: &mut Context<'_>, this: Value, item: Value) -> Outcome<Probe> {
    match Object::of(cx.heap, this) {
        Some(Object::UniqueSet(set)) => Ok(set.find(cx.heap, item).charged(cx)),
        _ => Err(arguments::mismatch(cx.heap, "a UniqueSet", this)),
    }
}

fn add(cx: &mut Context<'_>, this: Value, item: Value) -> Outcome<()> {
    let probe = find(cx, this, item)?;
    if probe.place.is_none() {
        set(cx, this)?.insert(&probe, item, NOTHING);
        cx.heap.bytes += Lexicon::ENTRY_BYTES;
    }
    Ok(())
}

fn remove(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let probe = find(cx, this, given[0])?;
    let set = set(cx, this)?;
    let was_there = set.remove(&probe);
    // As in .NET, an emptied set forgets its gaps.
    if was_there && set.len() == 0 {
        set.clear();
    }
    Ok(Value::Boolean(was_there))
}
