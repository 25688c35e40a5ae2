//! The suffixes that every value has.

use super::collections::lexicon;
use super::shape::Shape;
use super::{Suffix, Type, arguments, print, text};
use crate::cpu::{Context, Outcome};
use crate::memory::{Value, size, type_name};

pub(crate) static STRUCTURE: Type = Type {
    name: "Structure",
    parent: None,
    suffixes: &[
        Suffix::get("tostring", print::to_value),
        Suffix::get("typename", |cx, this| {
            Ok(cx.heap.text_with(|heap, name| name.push_str(type_name(heap, this))))
        }),
        Suffix::get("inheritance", |cx, this| {
            let text = lineage(cx, this).join(" derived from ");
            Ok(cx.heap.text(&text))
        }),
        Suffix::method("istype", 1, 1, |cx, this, given| {
            let name: &str = &cx.heap.texts[arguments::text_id(cx, given[0])?];
            // The name in kOS's manual, which many scripts ask for.
            let name = if name.eq_ignore_ascii_case("KOSDelegate") { "Delegate" } else { name };
            Ok(Value::Boolean(lineage(cx, this).iter().any(|kind| kind.eq_ignore_ascii_case(name))))
        }),
        Suffix::method("hassuffix", 1, 1, has_suffix),
        Suffix::get("suffixnames", suffix_names),
        Suffix::get("isserializable", |cx, this| {
            let has_shape = Shape::of(cx.heap, this).is_some();
            Ok(Value::Boolean(has_shape || super::json::is_saved_as_text(cx.heap, this)))
        }),
    ],
};

pub(super) static SCALAR: Type = Type { name: "Scalar", parent: Some(&STRUCTURE), suffixes: &[] };
pub(super) static BOOLEAN: Type = Type { name: "Boolean", parent: Some(&STRUCTURE), suffixes: &[] };

fn lineage<'a>(cx: &'a Context<'_>, value: Value) -> Vec<&'a str> {
    let mut names = vec![type_name(cx.heap, value)];
    names.extend(cx.type_of(value).lineage().map(|kind| kind.name));
    names.dedup();
    names
}

fn has_suffix(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let name = arguments::text(cx, given[0])?;
    let is_real = cx.suffix(this, cx.system.builtins.suffix_id(&name)).is_some();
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
    let real = cx.type_of(this).all_suffixes().map(|(name, _)| name.to_ascii_uppercase());
    let keys = lexicon::text_keys(cx.heap, this).filter(|key| text::is_identifier(key));
    let mut names: Vec<_> = real.chain(keys.map(str::to_owned)).collect();
    names.sort_by(|a, b| text::case::compare(a, b));
    names.dedup();
    cx.charge_items(names.len());
    let names: Vec<_> = names.iter().map(|name| cx.heap.text(name)).collect();
    Ok(cx.heap.list(names))
}
