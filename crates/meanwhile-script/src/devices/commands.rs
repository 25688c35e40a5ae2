//! The statements that write to the terminal.

use super::files::{self, Disk};
use super::terminal::on_terminal;
use super::{DeviceObject, NOTHING};
use crate::cpu::{Context, Outcome, Stop, fault, unsupplied};
use crate::library::{self, arguments};
use crate::memory::{Path, Value};

fn print_line(cx: &mut Context<'_>, line: &str) -> Outcome {
    cx.charge_bytes(line.len());
    on_terminal(cx, |terminal| terminal.print(line)).map(|()| NOTHING)
}

pub(super) fn print(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("print", values, 1, 1)?;
    let line = library::to_text(cx, values[0])?;
    print_line(cx, &line)
}

pub(super) fn print_at(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("printat", values, 3, 3)?;
    let text = library::to_text(cx, values[0])?;
    let cell = |value| arguments::integer(cx, value).map(|it| it.clamp(0, u16::MAX.into()) as u16);
    let (column, row) = (cell(values[1])?, cell(values[2])?);
    cx.charge_bytes(text.len());
    on_terminal(cx, |terminal| terminal.print_at(&text, column, row)).map(|()| NOTHING)
}

pub(super) fn clear_screen(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("clearscreen", values, 0, 0)?;
    on_terminal(cx, |terminal| terminal.clear()).map(|()| NOTHING)
}

enum Listing {
    Files,
    Volumes,
}

fn listing(cx: &mut Context<'_>, name: &str, values: &[Value]) -> Outcome<Listing> {
    arguments::count(name, values, 1, 1)?;
    match arguments::text(cx, values[0])?.to_lowercase().as_str() {
        "files" => Ok(Listing::Files),
        "volumes" => Ok(Listing::Volumes),
        other => Err(unsupplied(format!(
            "`list {other}` needs a spacecraft, and this host has none: only files and volumes can be listed"
        ))),
    }
}

pub(super) fn build_list(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    let items = match listing(cx, "buildlist", values)? {
        Listing::Files => files::items(cx, &cx.system.devices.folder.clone())?,
        Listing::Volumes => (0..cx.devices.volume_count())
            .map(|number| DeviceObject::Volume(number).into_value(cx))
            .collect::<Outcome<_>>()?,
    };
    Ok(cx.heap.list(items))
}

pub(super) fn print_list(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    let folder = cx.system.devices.folder.clone();
    let mut lines = Vec::new();
    match listing(cx, "printlist", values)? {
        Listing::Files => {
            lines.push(folder.to_string());
            for entry in cx.list(&folder)? {
                let size = entry.size().map_or("<DIR>".to_owned(), |size| size.to_string());
                lines.push(format!("{:<30} {size:>10}", entry.name()));
            }
            lines.push(format!("Free space: {}", cx.free_space(&folder)?));
        }
        Listing::Volumes => {
            for number in 0..cx.devices.volume_count() {
                let mark = if number == folder.volume() { '*' } else { ' ' };
                let capacity = cx.capacity(&Path::root(number))?;
                lines.push(format!(
                    "{number}{mark} {:<27} {capacity:>10}",
                    files::volume_name(cx, number)
                ));
            }
        }
    }
    lines.iter().try_fold(NOTHING, |_, line| print_line(cx, line))
}

pub(super) fn edit(_: &mut Context<'_>, _: &[Value]) -> Outcome {
    Err(unsupplied("`edit` needs an editor, and this host has none".into()))
}

pub(super) fn replaced(command: &str, replacement: &str) -> Stop {
    fault(format!("the `{command}` command was removed in kOS 1.0: use `{replacement}`"))
}
