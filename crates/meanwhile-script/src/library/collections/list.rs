//! List.

use super::{COLLECTION, reserve, search};
use crate::cpu::{Context, Outcome};
use crate::library::text::Writer;
use crate::library::{NOTHING, Suffix, Type, arguments, found_at, print};
use crate::memory::{Id, Value, size};

pub(in crate::library) static LIST: Type = Type {
    name: "List",
    parent: Some(&COLLECTION),
    suffixes: &[
        Suffix::method("add", 1, 1, |cx, this, given| {
            cx.heap.push(id(cx, this)?, given[0]);
            Ok(NOTHING)
        }),
        Suffix::method("insert", 2, 2, insert),
        Suffix::method("remove", 1, 1, remove),
        Suffix::method("clear", 0, 0, |cx, this, _| {
            *change(cx, this)? = Vec::new();
            Ok(NOTHING)
        }),
        Suffix::get("copy", |cx, this| copy(cx, this, 0, usize::MAX)),
        Suffix::method("sublist", 2, 2, sublist),
        Suffix::method("join", 1, 1, join),
        Suffix::method("find/indexof", 1, 1, |cx, this, given| {
            search(cx, this, 0..length(cx, this)?, given[0]).map(found_at)
        }),
        Suffix::method("findlast/lastindexof", 1, 1, |cx, this, given| {
            search(cx, this, (0..length(cx, this)?).rev(), given[0]).map(found_at)
        }),
    ],
};

pub(super) fn new(cx: &mut Context<'_>, items: &[Value]) -> Outcome {
    reserve(cx, items.len())?;
    Ok(cx.heap.list(items.iter().copied()))
}

#[inline]
fn id(cx: &Context<'_>, list: Value) -> Outcome<Id> {
    if let Value::List(id) = list {
        Ok(id)
    } else {
        Err(arguments::mismatch(cx.heap, "a List", list))
    }
}

fn length(cx: &Context<'_>, list: Value) -> Outcome<usize> {
    Ok(cx.heap.lists[id(cx, list)?].items.len())
}

fn change<'a>(cx: &'a mut Context<'_>, list: Value) -> Outcome<&'a mut Vec<Value>> {
    let id = id(cx, list)?;
    let list = &mut cx.heap.lists[id];
    list.version = list.version.wrapping_add(1);
    Ok(&mut list.items)
}

fn insert(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let length = length(cx, this)?;
    let index = arguments::boundary(cx, this, given[0], length)?;
    cx.charge_items(length - index);
    cx.heap.bytes += size::VALUE;
    change(cx, this)?.insert(index, given[1]);
    Ok(NOTHING)
}

fn remove(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let length = length(cx, this)?;
    let index = arguments::element(cx, this, given[0], length)?;
    cx.charge_items(length - index);
    let items = change(cx, this)?;
    items.remove(index);
    // Only the length counts towards the limit on memory, so spare room must not pile up.
    if items.capacity() > 4 * length {
        items.shrink_to(2 * length);
    }
    Ok(NOTHING)
}

fn sublist(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let (length, count) = (length(cx, this)?, arguments::integer(cx, given[1])?);
    if count <= 0 || arguments::integer(cx, given[0])? >= length as i64 {
        return Ok(cx.heap.list([]));
    }
    let start = arguments::element(cx, this, given[0], length)?;
    copy(cx, this, start, usize::try_from(count).unwrap_or(usize::MAX))
}

/// At most `count` items, from `start` on.
fn copy(cx: &mut Context<'_>, list: Value, start: usize, count: usize) -> Outcome {
    let count = count.min(length(cx, list)? - start);
    reserve(cx, count)?;
    let items = cx.heap.lists[id(cx, list)?].items[start..start + count].to_vec();
    Ok(cx.heap.list(items))
}

fn join(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let (list, separator) = (id(cx, this)?, arguments::text_id(cx, given[0])?);
    cx.charge_items(length(cx, this)?);
    Writer::build_value(cx, |out| {
        let heap = &*out.cx.heap;
        for (index, &item) in heap.lists[list].items.iter().enumerate() {
            if index > 0 {
                out.push(&heap.texts[separator])?;
            }
            print::write(out, item)?;
        }
        Ok(())
    })
}
