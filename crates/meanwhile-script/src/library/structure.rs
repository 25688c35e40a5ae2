//! The type of each value, and the suffixes that every value has.

use super::collections::{lexicon, line, list, range, set};
use super::numbers::constant;
use super::shape::Shape;
use super::{
    Object, Suffix, Type, arguments, delegate, iterate, pid, print, space, suffix, system, text,
    time,
};
use crate::cpu::{Context, Outcome};
use crate::devices;
use crate::memory::{Heap, Value, size};

pub(crate) static STRUCTURE: Type = Type {
    name: "Structure",
    parent: None,
    suffixes: &[
        Suffix::get("tostring", print::to_value),
        Suffix::get("typename", |cx, this| {
            Ok(cx.heap.text_with(|heap, name| name.push_str(type_name(heap, this))))
        }),
        Suffix::get("inheritance", |cx, this| {
            Ok(cx
                .heap
                .text_with(|heap, text| text.push_str(&lineage(heap, this).join(" derived from "))))
        }),
        Suffix::method("istype", 1, 1, |cx, this, given| {
            let name: &str = &cx.heap.texts[arguments::text_id(cx, given[0])?];
            // The name in kOS's manual, which many scripts ask for.
            let name = if name.eq_ignore_ascii_case("KOSDelegate") { "Delegate" } else { name };
            Ok(Value::Boolean(
                lineage(cx.heap, this).iter().any(|kind| kind.eq_ignore_ascii_case(name)),
            ))
        }),
        Suffix::method("hassuffix", 1, 1, has_suffix),
        Suffix::get("suffixnames", suffix_names),
        Suffix::get("isserializable", |cx, this| {
            let has_shape = Shape::of(cx.heap, this).is_some();
            Ok(Value::Boolean(has_shape || super::json::is_saved_as_text(cx.heap, this)))
        }),
    ],
};

static SCALAR: Type = Type { name: "Scalar", parent: Some(&STRUCTURE), suffixes: &[] };
static BOOLEAN: Type = Type { name: "Boolean", parent: Some(&STRUCTURE), suffixes: &[] };

macro_rules! kinds {
    ($($kind:ident => $table:expr,)*) => {
        /// The library's types, numbered for the table of suffixes.
        pub(super) enum Kind { $($kind,)* }

        impl Kind {
            pub(super) const TYPES: &[&Type] = &[$(&$table,)*];
        }
    };
}

kinds! {
    Structure => STRUCTURE,
    Scalar => SCALAR,
    Boolean => BOOLEAN,
    String => text::STRING,
    List => list::LIST,
    Lexicon => lexicon::LEXICON,
    Queue => line::QUEUE,
    Stack => line::STACK,
    UniqueSet => set::UNIQUE_SET,
    Range => range::RANGE,
    Iterator => iterate::ITERATOR,
    Delegate => delegate::DELEGATE,
    Pid => pid::PID_LOOP,
    Constant => constant::CONSTANT,
    Config => system::CONFIG,
    Version => system::VERSION,
    Vector => space::vector::VECTOR,
    Direction => space::direction::DIRECTION,
    TimeStamp => time::TIME_STAMP,
    TimeSpan => time::TIME_SPAN,
}

/// The place of the value's type among the library's, followed by the devices'.
#[inline]
pub(super) fn row(heap: &Heap, value: Value) -> usize {
    let kind = match value {
        Value::Number(_) => Kind::Scalar,
        Value::Boolean(_) => Kind::Boolean,
        Value::Text(_) => Kind::String,
        Value::List(_) => Kind::List,
        Value::Lexicon(_) => Kind::Lexicon,
        Value::Object(id) => return object_row(&heap.objects[id]),
        Value::Closure(_) | Value::Builtin(_) | Value::Bound(_) | Value::Method(_) => {
            Kind::Delegate
        }
        Value::Cell(_) | Value::Lock(_) | Value::Unset => Kind::Structure,
    };
    kind as usize
}

fn object_row(object: &Object) -> usize {
    let kind = match object {
        Object::Constant => Kind::Constant,
        Object::Config => Kind::Config,
        Object::Version => Kind::Version,
        Object::Queue(_) => Kind::Queue,
        Object::Stack(_) => Kind::Stack,
        Object::UniqueSet(_) => Kind::UniqueSet,
        Object::Range(_) => Kind::Range,
        Object::Iterator(_) => Kind::Iterator,
        Object::Pid(_) => Kind::Pid,
        Object::Vector(_) => Kind::Vector,
        Object::Direction(_) => Kind::Direction,
        Object::TimeStamp(_) => Kind::TimeStamp,
        Object::TimeSpan(_) => Kind::TimeSpan,
        Object::Host(_) => Kind::Structure,
        Object::Device(device) => {
            match devices::TYPES.iter().position(|&kind| std::ptr::eq(kind, device.kind())) {
                Some(place) => return Kind::TYPES.len() + place,
                None => Kind::Structure,
            }
        }
    };
    kind as usize
}

/// The table that holds the value's suffixes.
pub(super) fn type_of(heap: &Heap, value: Value) -> &'static Type {
    match Object::of(heap, value) {
        Some(Object::Device(device)) => device.kind(),
        _ => Kind::TYPES[row(heap, value)],
    }
}

pub(crate) fn type_name(heap: &Heap, value: Value) -> &str {
    match Object::of(heap, value) {
        Some(Object::Host(host)) => host.class(),
        _ if value.is_delegate() => delegate::type_name(heap, value),
        _ => type_of(heap, value).name,
    }
}

fn lineage(heap: &Heap, value: Value) -> Vec<&str> {
    let mut names = vec![type_name(heap, value)];
    names.extend(type_of(heap, value).lineage().map(|kind| kind.name));
    names.dedup();
    names
}

fn has_suffix(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let name = arguments::text(cx, given[0])?;
    let is_real = suffix::find(cx, this, suffix::intern(&name)).is_some();
    Ok(Value::Boolean(
        is_real || text::is_identifier(&name) && lexicon::get_named(cx, this, &name).is_some(),
    ))
}

fn suffix_names(cx: &mut Context<'_>, this: Value) -> Outcome {
    if let Value::Lexicon(id) = this {
        let bytes = lexicon::text_keys(cx.heap, this).map(|key| key.len() + size::STRING).sum();
        cx.check_room(bytes)?;
        cx.charge_items(bytes + cx.heap.lexicons[id].slot_count());
    }
    let real = type_of(cx.heap, this).all_suffixes().map(|(name, _)| name.to_ascii_uppercase());
    let keys = lexicon::text_keys(cx.heap, this).filter(|key| text::is_identifier(key));
    let mut names: Vec<_> = real.chain(keys.map(str::to_owned)).collect();
    names.sort_by(|a, b| text::case::compare(a, b));
    names.dedup();
    cx.charge_items(names.len());
    let names: Vec<_> = names.iter().map(|name| cx.heap.text(name)).collect();
    Ok(cx.heap.list(names))
}
