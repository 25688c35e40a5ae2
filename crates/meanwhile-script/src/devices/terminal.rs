//! `terminal` and `terminal:input`.

use std::io;

use crate::cpu::{Awaited, Context, Outcome, Stop, Suffix, Type, fault};
use crate::devices::{DeviceObject, NOTHING};
use crate::library::{self, STRUCTURE, arguments, iterate};
use crate::memory::{Screen, Value};
use crate::ports::{Key, Terminal};

/// `terminal:input:clear()` ends even if keys never stop coming.
const MOST_KEYS_CLEARED: usize = 1 << 16;

fn screen<'a>(cx: &'a mut Context<'_>) -> &'a mut Screen {
    &mut cx.system.devices.screen
}

pub(super) fn on_terminal<T: Default>(
    cx: &Context<'_>,
    act: impl FnOnce(&mut dyn Terminal) -> io::Result<T>,
) -> Outcome<T> {
    cx.devices.on_terminal(act).map_err(|error| fault(format!("the terminal failed: {error}")))
}

pub(super) static TERMINAL: Type = Type {
    name: "Terminal",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::property(
            "width",
            |cx, _| Ok(Value::Number(size(cx)?.0.into())),
            |cx, _, value| resize(cx, value, |(_, rows), columns| (columns, rows)),
        ),
        Suffix::property(
            "height",
            |cx, _| Ok(Value::Number(size(cx)?.1.into())),
            |cx, _, value| resize(cx, value, |(columns, _), rows| (columns, rows)),
        ),
        Suffix::property(
            "reverse",
            |cx, _| Ok(Value::Boolean(screen(cx).is_reversed)),
            |cx, _, value| arguments::boolean(cx, value).map(|it| screen(cx).is_reversed = it),
        ),
        Suffix::property(
            "visualbeep",
            |cx, _| Ok(Value::Boolean(screen(cx).beeps_visibly)),
            |cx, _, value| arguments::boolean(cx, value).map(|it| screen(cx).beeps_visibly = it),
        ),
        Suffix::property(
            "brightness",
            |cx, _| Ok(Value::Number(screen(cx).brightness)),
            |cx, _, value| {
                arguments::number(cx, value).map(|it| screen(cx).brightness = it.clamp(0.0, 1.0))
            },
        ),
        Suffix::property(
            "charheight",
            |cx, _| Ok(Value::Number(screen(cx).character_height.into())),
            |cx, _, value| {
                screen(cx).character_height =
                    arguments::integer(cx, value)?.clamp(4, 24) as u8 & !1;
                Ok(())
            },
        ),
        Suffix::get("charwidth", |cx, _| {
            Ok(Value::Number((screen(cx).character_height * 2 / 3).into()))
        }),
        Suffix::get("resizewatchers", |cx, _| {
            let size = size(cx)?;
            screen(cx).reported_size.get_or_insert(size);
            resize_watchers(cx)
        }),
        Suffix::get("input", |cx, _| DeviceObject::Input.into_value(cx)),
    ],
};

pub(super) static INPUT: Type = Type {
    name: "TerminalInput",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::method("getchar", 0, 0, |cx, _, _| {
            take_key(cx).unwrap_or(Err(Stop::Wait(Awaited::Key)))
        }),
        Suffix::get("haschar", |cx, _| {
            screen(cx).next_key = next_key(cx)?;
            Ok(Value::Boolean(screen(cx).next_key.is_some()))
        }),
        Suffix::method("clear", 0, 0, |cx, _, _| {
            let mut cleared = 0;
            while cleared < MOST_KEYS_CLEARED && next_key(cx)?.is_some() {
                cleared += 1;
            }
            cx.charge_items(cleared);
            Ok(NOTHING)
        }),
        Suffix::get("return/enter", |cx, _| key(cx, Key::Enter)),
        Suffix::get("backspace", |cx, _| key(cx, Key::Backspace)),
        Suffix::get("deleteright", |cx, _| key(cx, Key::Delete)),
        Suffix::get("upcursorone", |cx, _| key(cx, Key::Up)),
        Suffix::get("downcursorone", |cx, _| key(cx, Key::Down)),
        Suffix::get("leftcursorone", |cx, _| key(cx, Key::Left)),
        Suffix::get("rightcursorone", |cx, _| key(cx, Key::Right)),
        Suffix::get("homecursor", |cx, _| key(cx, Key::Home)),
        Suffix::get("endcursor", |cx, _| key(cx, Key::End)),
        Suffix::get("pageupcursor", |cx, _| key(cx, Key::PageUp)),
        Suffix::get("pagedowncursor", |cx, _| key(cx, Key::PageDown)),
    ],
};

fn key(cx: &mut Context<'_>, key: Key) -> Outcome {
    Ok(cx.heap.text(key.character().encode_utf8(&mut [0; 4])))
}

fn next_key(cx: &mut Context<'_>) -> Outcome<Option<char>> {
    match screen(cx).next_key.take() {
        Some(character) => Ok(Some(character)),
        None => Ok(on_terminal(cx, |terminal| terminal.read_key())?.map(Key::character)),
    }
}

pub(crate) fn take_key(cx: &mut Context<'_>) -> Option<Outcome> {
    Some(next_key(cx).transpose()?.and_then(|character| key(cx, Key::Char(character))))
}

fn size(cx: &mut Context<'_>) -> Outcome<(u16, u16)> {
    Ok(on_terminal(cx, |terminal| terminal.size())?.unwrap_or(screen(cx).size))
}

fn resize(
    cx: &mut Context<'_>,
    value: Value,
    change: fn((u16, u16), u16) -> (u16, u16),
) -> Outcome<()> {
    let length = arguments::integer(cx, value)?.clamp(1, Screen::LARGEST.into()) as u16;
    let (columns, rows) = change(size(cx)?, length);
    screen(cx).size = (columns.min(Screen::LARGEST), rows.min(Screen::LARGEST));
    on_terminal(cx, |terminal| terminal.resize(columns, rows))
}

fn resize_watchers(cx: &mut Context<'_>) -> Outcome {
    if let Some(watchers) = screen(cx).watchers {
        return Ok(watchers);
    }
    library::new_set(cx, &[]).inspect(|&set| screen(cx).watchers = Some(set))
}

/// The watchers that have yet to hear of the terminal's size, and its columns and rows.
pub(crate) fn take_resize(cx: &mut Context<'_>) -> Outcome<(Vec<Value>, [Value; 2])> {
    let (size, mut watchers) = (size(cx)?, Vec::new());
    if screen(cx).reported_size.replace(size) != Some(size) {
        let set = resize_watchers(cx)?;
        let iterator = iterate::begin(cx, set)?;
        while let Some(watcher) = iterate::next(cx, iterator)? {
            watchers.extend(Some(watcher).filter(|it| it.is_delegate()));
        }
    }
    Ok((watchers, [Value::Number(size.0.into()), Value::Number(size.1.into())]))
}
