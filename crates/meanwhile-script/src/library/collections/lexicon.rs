//! Lexicon.

use super::{Lexicon, items, reserve};
use crate::cpu::{Context, Outcome, Stop, fault, unknown};
use crate::library::effort::Effort;
use crate::library::{NOTHING, STRUCTURE, Suffix, Type, arguments, equality, print, whole};
use crate::memory::{Collectable, Heap, Id, Probe, Value, size};

pub(in crate::library) static LEXICON: Type = Type {
    name: "Lexicon",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::method("add", 2, 2, |cx, this, given| {
            add(cx, id(cx, this)?, given[0], given[1])?;
            Ok(NOTHING)
        }),
        Suffix::method("remove", 1, 1, |cx, this, given| {
            let probe = find(cx, id(cx, this)?, given[0]);
            Ok(Value::Boolean(lexicon(cx, this)?.remove(&probe)))
        }),
        Suffix::method("haskey", 1, 1, |cx, this, given| {
            Ok(Value::Boolean(find(cx, id(cx, this)?, given[0]).place.is_some()))
        }),
        Suffix::method("hasvalue", 1, 1, has_value),
        Suffix::method("clear", 0, 0, |cx, this, _| {
            lexicon(cx, this)?.clear();
            Ok(NOTHING)
        }),
        Suffix::get("copy", |cx, this| {
            let bytes = lexicon(cx, this)?.bytes();
            reserve(cx, bytes / size::VALUE)?;
            let copy = lexicon(cx, this)?.compacted();
            Ok(cx.heap.lexicon(copy))
        }),
        Suffix::get("keys", |cx, this| column(cx, this, |(key, _)| key)),
        Suffix::get("values", |cx, this| column(cx, this, |(_, value)| value)),
        Suffix::get("length", |cx, this| Ok(whole(lexicon(cx, this)?.len()))),
        Suffix::get("dump", print::to_value),
        Suffix::property(
            "case/casesensitive",
            |cx, this| Ok(Value::Boolean(lexicon(cx, this)?.is_case_sensitive)),
            set_case_sensitive,
        ),
    ],
};

/// From keys and values in turn, or from one enumerable of them.
pub(super) fn new(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    match *given {
        [enumerable] => items(cx, enumerable).and_then(|items| from_alternating(cx, &items)),
        _ => from_alternating(cx, given),
    }
}

pub(in crate::library) fn from_alternating(cx: &mut Context<'_>, items: &[Value]) -> Outcome {
    match items.as_chunks() {
        // A repeated key keeps its first spelling and its last value.
        (pairs, []) => {
            from_pairs(cx, pairs.iter().map(|&pair| pair.into()), |cx, id, key, value| {
                set(cx, id, key, value);
                Ok(())
            })
        }
        _ => Err(fault(format!(
            "a Lexicon needs a value for each key, but was given {} items",
            items.len()
        ))),
    }
}

pub(crate) fn new_lexicon(cx: &mut Context<'_>, entries: &[(Value, Value)]) -> Outcome {
    from_pairs(cx, entries.iter().copied(), add)
}

fn from_pairs(
    cx: &mut Context<'_>,
    entries: impl ExactSizeIterator<Item = (Value, Value)>,
    put: impl Fn(&mut Context<'_>, Id, Value, Value) -> Outcome<()>,
) -> Outcome {
    reserve(cx, entries.len() * (Lexicon::ENTRY_BYTES / size::VALUE))?;
    let lexicon = cx.heap.lexicon(Lexicon::default());
    let (id, effort) = (id(cx, lexicon)?, Effort::begin(cx));
    for (key, value) in entries {
        put(cx, id, key, value)?;
        effort.check(cx)?;
    }
    Ok(lexicon)
}

#[inline]
fn id(cx: &Context<'_>, value: Value) -> Outcome<Id> {
    if let Value::Lexicon(id) = value {
        Ok(id)
    } else {
        Err(arguments::mismatch(cx.heap, "a Lexicon", value))
    }
}

fn lexicon<'a>(cx: &'a mut Context<'_>, value: Value) -> Outcome<&'a mut Lexicon> {
    let id = id(cx, value)?;
    Ok(&mut cx.heap.lexicons[id])
}

#[inline]
fn find(cx: &mut Context<'_>, id: Id, key: Value) -> Probe {
    cx.heap.lexicons[id].find(cx.heap, key).charged(cx)
}

fn find_named(cx: &mut Context<'_>, id: Id, name: &str) -> Probe {
    cx.heap.lexicons[id].find_text(cx.heap, name, name.is_ascii()).charged(cx)
}

fn insert(heap: &mut Heap, id: Id, probe: &Probe, key: Value, value: Value) {
    heap.lexicons[id].insert(probe, key, value);
    heap.bytes += Lexicon::ENTRY_BYTES;
}

fn add(cx: &mut Context<'_>, id: Id, key: Value, value: Value) -> Outcome<()> {
    let probe = find(cx, id, key);
    if probe.place.is_some() {
        return Err(fault(format!("the Lexicon already has the key {}", print::excerpt(cx, key))));
    }
    insert(cx.heap, id, &probe, key, value);
    Ok(())
}

pub(in crate::library) fn get(cx: &mut Context<'_>, id: Id, key: Value) -> Outcome {
    match find(cx, id, key).place {
        Some(place) => Ok(*cx.heap.lexicons[id].value_mut(place)),
        None => Err(missing(cx, id, key)),
    }
}

pub(in crate::library) fn set(cx: &mut Context<'_>, id: Id, key: Value, value: Value) {
    let probe = find(cx, id, key);
    match probe.place {
        Some(place) => *cx.heap.lexicons[id].value_mut(place) = value,
        None => insert(cx.heap, id, &probe, key, value),
    }
}

/// What `this:name` gives, if `this` is a lexicon with such a key.
pub(in crate::library) fn get_named(
    cx: &mut Context<'_>,
    this: Value,
    name: &str,
) -> Option<Value> {
    let Value::Lexicon(id) = this else { return None };
    let place = find_named(cx, id, name).place?;
    Some(*cx.heap.lexicons[id].value_mut(place))
}

pub(in crate::library) fn set_named(cx: &mut Context<'_>, id: Id, name: &str, value: Value) {
    let probe = find_named(cx, id, name);
    match probe.place {
        Some(place) => *cx.heap.lexicons[id].value_mut(place) = value,
        None => {
            let key = cx.heap.text(name);
            insert(cx.heap, id, &probe, key, value);
        }
    }
}

/// Nothing, for a value that is not a lexicon.
pub(in crate::library) fn text_keys(heap: &Heap, this: Value) -> impl Iterator<Item = &str> {
    let lexicon = if let Value::Lexicon(id) = this { Some(&heap.lexicons[id]) } else { None };
    lexicon.into_iter().flat_map(Lexicon::entries).filter_map(|entry| match entry {
        (Value::Text(id), _) => Some(&*heap.texts[id]),
        _ => None,
    })
}

/// The keys that are worth comparing with a name that was not found.
pub(in crate::library) fn suggestions(heap: &Heap, this: Value) -> impl Iterator<Item = &str> {
    text_keys(heap, this).take(1_000).filter(|key| key.len() <= 64)
}

#[cold]
fn missing(cx: &Context<'_>, id: Id, key: Value) -> Stop {
    let message = format!("the Lexicon has no key {}", print::excerpt(cx, key));
    match key {
        Value::Text(name) => {
            unknown(message, &cx.heap.texts[name], suggestions(cx.heap, Value::Lexicon(id)))
        }
        _ => fault(message),
    }
}

fn has_value(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let id = id(cx, this)?;
    let places = 0..cx.heap.lexicons[id].slot_count();
    let found = equality::search(
        cx,
        places,
        |cx, place| Some(cx.heap.lexicons[id].entry(place)?.1),
        given[0],
    )?;
    Ok(Value::Boolean(found.is_some()))
}

fn column(cx: &mut Context<'_>, this: Value, pick: fn((Value, Value)) -> Value) -> Outcome {
    let count = lexicon(cx, this)?.slot_count();
    reserve(cx, count)?;
    let items: Vec<_> = lexicon(cx, this)?.entries().map(pick).collect();
    Ok(cx.heap.list(items))
}

fn set_case_sensitive(cx: &mut Context<'_>, this: Value, value: Value) -> Outcome<()> {
    let wanted = arguments::boolean(cx, value)?;
    let lexicon = lexicon(cx, this)?;
    if lexicon.is_case_sensitive != wanted {
        *lexicon = Lexicon::new(wanted);
    }
    Ok(())
}
