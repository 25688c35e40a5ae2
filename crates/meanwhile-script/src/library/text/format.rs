//! `format`: .NET's `{index,width:format}`.

use super::Writer;
use crate::cpu::{Context, Outcome, fault};
use crate::library::numbers::format as number_format;
use crate::library::{arguments, print};
use crate::memory::Value;

pub(super) fn format(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let id = arguments::text_id(cx, this)?;
    if given.is_empty() {
        return Ok(this);
    }
    cx.charge_items(cx.heap.texts[id].len());
    Writer::build_value(cx, |out| {
        let mut rest = &*out.cx.heap.texts[id];
        while let Some(start) = rest.find(['{', '}']) {
            out.push(&rest[..start])?;
            let (brace, after) = rest[start..].split_at(1);
            rest = if let Some(after) = after.strip_prefix(brace) {
                out.push(brace)?;
                after
            } else {
                let (item, after) = after.split_once('}').filter(|_| brace == "{").ok_or_else(|| {
                    fault(format!("the format has a `{brace}` with no partner: write `{brace}{brace}` to show one"))
                })?;
                write_item(out, item, given)?;
                after
            };
        }
        out.push(rest)
    })
}

fn write_item(out: &mut Writer<'_, '_>, item: &str, given: &[Value]) -> Outcome<()> {
    let (place, format) = item.split_once(':').unwrap_or((item, ""));
    let (index, width) = place.split_once(',').unwrap_or((place, "0"));
    let parsed =
        index.trim_end_matches(' ').parse::<u64>().ok().zip(width.trim_matches(' ').parse().ok());
    let Some((index, width)) = parsed.filter(|_| !place.contains('+') && !format.contains('{'))
    else {
        return Err(fault("an item of a format must look like {0}, {0,8} or {0:F2}"));
    };
    let Some(&value) = given.get(arguments::saturated(index)) else {
        return Err(fault(format!(
            "the format asks for {{{index}}}, but the last argument is {{{}}}",
            given.len() - 1
        )));
    };
    out.aligned(width, |out| match value {
        Value::Number(number) if !format.is_empty() => {
            out.push(&number_format::apply(number, format)?)
        }
        _ => print::write(out, value),
    })
}
