//! The look-up of `value:name`.

use super::collections::lexicon;
use super::{arguments, type_name};
use crate::cpu::{Access, Context, Outcome, Stop, SuffixId, fault, needs_a_game, unknown};
use crate::memory::{Object, Value};
use crate::vocabulary;

/// `arguments` is `None` where the script has no brackets.
#[inline]
pub(crate) fn get(
    cx: &mut Context<'_>,
    this: Value,
    id: SuffixId,
    name: &str,
    arguments: Option<&[Value]>,
) -> Outcome {
    let given = arguments.unwrap_or_default();
    match cx.suffix(this, id).map(|suffix| &suffix.access) {
        Some(&Access::Method { min, max, call }) => {
            arguments::count(name, given, min, max)?;
            call(cx, this, given)
        }
        Some(Access::Property(get, _)) => {
            arguments::count(name, given, 0, 0)?;
            get(cx, this)
        }
        None => get_key(cx, this, name, arguments),
    }
}

fn get_key(cx: &mut Context<'_>, this: Value, name: &str, arguments: Option<&[Value]>) -> Outcome {
    match (lexicon::get_named(cx, this, name), arguments) {
        (None, _) => Err(missing(cx, this, name)),
        (Some(value), Some(_)) if value.is_delegate() => Err(Stop::Forward(value)),
        (Some(value), None | Some([])) => Ok(value),
        (Some(value), Some(_)) => Err(fault(format!(
            "`{name}` is {}, which cannot be called",
            arguments::described(cx.heap, value)
        ))),
    }
}

pub(crate) fn set(
    cx: &mut Context<'_>,
    this: Value,
    id: SuffixId,
    name: &str,
    value: Value,
) -> Outcome<()> {
    match (cx.suffix(this, id).map(|suffix| &suffix.access), this) {
        (Some(Access::Property(_, Some(set))), _) => set(cx, this, value),
        (Some(_), _) => Err(fault(format!(
            "the suffix `{name}` of {} cannot be set",
            arguments::described(cx.heap, this)
        ))),
        (None, Value::Lexicon(id)) => {
            lexicon::set_named(cx, id, name, value);
            Ok(())
        }
        (None, _) => Err(missing(cx, this, name)),
    }
}

#[cold]
fn missing(cx: &Context<'_>, this: Value, name: &str) -> Stop {
    let is_config = matches!(Object::of(cx.heap, this), Some(Object::Config));
    if is_config && vocabulary::is_game_setting(&name.to_lowercase()) {
        return needs_a_game(&format!("config:{name}"));
    }
    let suffixes = cx.type_of(this).all_suffixes().map(|(name, _)| name);
    let keys = lexicon::suggestions(cx.heap, this);
    let known = keys.map(str::to_lowercase).chain(suffixes.map(str::to_owned));
    let what = if matches!(this, Value::Lexicon(_)) { "suffix or key" } else { "suffix" };
    unknown(
        format!("{} has no {what} `{name}`", type_name(cx.heap, this)),
        &name.to_lowercase(),
        known,
    )
}
