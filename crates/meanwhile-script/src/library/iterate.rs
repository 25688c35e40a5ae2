//! Iterators, which FOR uses too.

use super::accessor::accessor;
use super::arguments::described;
use super::collections::Sequence;
use super::text::units;
use super::{Object, STRUCTURE, Suffix, Type, type_name};
use crate::cpu::{Context, Outcome, fault};
use crate::memory::{Cursor, Heap, Range, Value};

accessor!(cursor, "an Iterator", Iterator => Cursor);

pub(super) static ITERATOR: Type = Type {
    name: "Iterator",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::get("next", |cx, this| Ok(Value::Boolean(next(cx, this)?.is_some()))),
        Suffix::get("atend", |cx, this| {
            cursor(cx, this).map(|it| Value::Boolean(it.steps > 0 && it.current.is_none()))
        }),
        Suffix::get("index", |cx, this| Ok(Value::Number(cursor(cx, this)?.steps as f64 - 1.0))),
        Suffix::get("value", |cx, this| match *cursor(cx, this)? {
            Cursor { current: Some(value), .. } => Ok(value),
            Cursor { steps: 0, .. } => {
                Err(fault("the Iterator has no value before its first `next`"))
            }
            _ => Err(fault("the Iterator has no value, as it is past the end")),
        }),
    ],
};

pub(crate) fn begin(cx: &mut Context<'_>, collection: Value) -> Outcome {
    let source = match (collection, Object::of(cx.heap, collection)) {
        (Value::Text(_), _) | (_, Some(Object::Range(_))) => Some(collection),
        (Value::Lexicon(_), _) => {
            return Err(fault("cannot loop over a Lexicon: use its `keys` or its `values`"));
        }
        (_, Some(Object::Device(device))) => {
            let (device, peripherals) = (device.clone(), cx.system.builtins.peripherals);
            peripherals.items(cx, &device).transpose()?.map(|items| cx.heap.list(items))
        }
        _ => Sequence::of(cx.heap, collection).map(|_| collection),
    };
    let source = source
        .ok_or_else(|| fault(format!("cannot loop over {}", described(cx.heap, collection))))?;
    Ok(start(cx.heap, source, false))
}

pub(super) fn begin_reversed(cx: &mut Context<'_>, collection: Value) -> Outcome {
    if Range::of(cx.heap, collection).is_some() {
        return Ok(start(cx.heap, collection, true));
    }
    let items = super::collections::items(cx, collection)?;
    let copy = cx.heap.list(items.into_iter().rev());
    Ok(start(cx.heap, copy, false))
}

fn start(heap: &mut Heap, source: Value, is_reversed: bool) -> Value {
    let version = Sequence::of(heap, source).map_or(0, Sequence::version);
    heap.object(Object::Iterator(Box::new(Cursor {
        source,
        version,
        is_reversed,
        place: 0,
        steps: 0,
        current: None,
    })))
}

pub(crate) fn next(cx: &mut Context<'_>, iterator: Value) -> Outcome<Option<Value>> {
    let mut moved = *cursor(cx, iterator)?;
    let step = match (moved.source, Object::of(cx.heap, moved.source)) {
        (Value::Text(id), _) => units::step(&cx.heap.texts[id], moved.place as usize)
            .map(|(unit, place)| (cx.heap.text_with(|_, text| text.push(unit)), place as u64)),
        (_, Some(Object::Range(range))) => step_range(range, &moved),
        _ => step_sequence(cx, &moved)?,
    };
    moved.steps += 1;
    moved.current = step.map(|(value, _)| value);
    moved.place = step.map_or(u64::MAX, |(_, place)| place);
    *cursor(cx, iterator)? = moved;
    Ok(moved.current)
}

fn step_range(range: &Range, cursor: &Cursor) -> Option<(Value, u64)> {
    let (done, count) = (cursor.place as f64, range.count());
    let index = if cursor.is_reversed { count - 1.0 - done } else { done };
    (done < count).then(|| (Value::Number(range.at(index)), cursor.place.saturating_add(1)))
}

fn step_sequence(cx: &mut Context<'_>, cursor: &Cursor) -> Outcome<Option<(Value, u64)>> {
    let sequence = Sequence::expect(cx.heap, cursor.source)?;
    if sequence.version() != cursor.version {
        return Err(fault(format!(
            "the {} was changed during a loop over it",
            type_name(cx.heap, cursor.source)
        )));
    }
    let end = sequence.places();
    let from = cursor.place.min(end as u64) as usize;
    let found = (from..end).find_map(|place| Some((sequence.at(place)?, place + 1)));
    cx.charge_items(found.map_or(end, |(_, place)| place) - from);
    Ok(found.map(|(value, place)| (value, place as u64)))
}
