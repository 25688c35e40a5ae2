//! Equality as a search sees it: unlike `=`, it converts nothing.

use super::Object;
use super::effort::Effort;
use super::text::case;
use crate::cpu::{Context, Outcome};
use crate::memory::Value;

pub(super) fn alike(cx: &mut Context<'_>, a: Value, b: Value) -> bool {
    match (a, b) {
        _ if a == b => true,
        (Value::Text(a), Value::Text(b)) | (Value::Builtin(a), Value::Builtin(b)) => {
            let length = cx.heap.texts[a].len();
            length == cx.heap.texts[b].len() && {
                cx.charge_bytes(length);
                case::equal(&cx.heap.texts[a], &cx.heap.texts[b])
            }
        }
        (Value::Object(a), Value::Object(b)) => match (&cx.heap.objects[a], &cx.heap.objects[b]) {
            (Object::Direction(a), Object::Direction(b)) => a.is_same_rotation(b),
            (Object::Constant, Object::Constant) | (Object::Config, Object::Config) => true,
            (Object::Version, Object::Version) => true,
            (a, b) => {
                let (is_same, bytes) = (a.is_same_key(b), a.handle_bytes().min(b.handle_bytes()));
                cx.charge_bytes(bytes);
                is_same
            }
        },
        _ => false,
    }
}

/// The first of `places` whose item is like `wanted`.
pub(super) fn search(
    cx: &mut Context<'_>,
    places: impl Iterator<Item = usize>,
    item_at: impl Fn(&Context<'_>, usize) -> Option<Value>,
    wanted: Value,
) -> Outcome<Option<usize>> {
    let effort = Effort::begin(cx);
    let mut tried = 0;
    let mut found = None;
    for place in places {
        tried += 1;
        if item_at(cx, place).is_some_and(|item| alike(cx, item, wanted)) {
            found = Some(place);
            break;
        }
        effort.check(cx)?;
    }
    cx.charge_items(tried);
    Ok(found)
}
