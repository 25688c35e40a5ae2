//! Volumes by number and name, and the Volume structure.

use super::{Disk, Path, functions, items};
use crate::cpu::{Context, Outcome, Suffix, Type, fault, unknown};
use crate::devices::{DeviceObject, NOTHING};
use crate::library::{STRUCTURE, arguments};
use crate::memory::Value;
use crate::ports::is_name;

const LONGEST_NAME: usize = 255;

pub(in crate::devices) fn volume_name<'a>(cx: &'a Context<'_>, number: u32) -> &'a str {
    let renamed = cx.system.devices.names.get(number as usize).and_then(Option::as_deref);
    renamed.unwrap_or(cx.devices.volume_name(number))
}

/// `name` may be a number. The first volume also answers to `archive`.
pub(super) fn volume_named(cx: &Context<'_>, name: &str) -> Outcome<u32> {
    let (numbers, wanted) = (0..cx.devices.volume_count(), name.to_lowercase());
    let names = || numbers.clone().map(|number| volume_name(cx, number).to_lowercase());
    let by_number = name.parse().ok().filter(|number| numbers.contains(number));
    let by_name =
        || names().position(|name| !name.is_empty() && name == wanted).map(|it| it as u32);
    let found = by_number.or_else(by_name).or((wanted == "archive").then_some(0));
    found.ok_or_else(|| {
        unknown(
            format!("there is no volume `{name}`"),
            &wanted,
            names().filter(|it| !it.is_empty()),
        )
    })
}

/// A path as a script prints it: with its volume's name, if that leads back to the volume.
pub(in crate::devices) fn path_text(cx: &Context<'_>, path: &Path) -> String {
    let name = volume_name(cx, path.volume());
    let leads_back = is_name(name) && volume_named(cx, name).is_ok_and(|it| it == path.volume());
    if leads_back { format!("{name}:/{}", path.within()) } else { path.to_string() }
}

fn number_of(cx: &mut Context<'_>, value: Value) -> Outcome<u32> {
    if let Some(&DeviceObject::Volume(number)) = DeviceObject::of(cx.heap, value) {
        return Ok(number);
    }
    let name = crate::library::to_text(cx, value)?;
    volume_named(cx, &name[..name.floor_char_boundary(LONGEST_NAME + 1)])
}

pub(in crate::devices) fn volume(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("volume", values, 0, 1)?;
    let current = cx.system.devices.folder.volume();
    DeviceObject::Volume(values.first().map_or(Ok(current), |&value| number_of(cx, value))?)
        .into_value(cx)
}

pub(in crate::devices) fn switch(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("switch", values, 1, 1)?;
    cx.system.devices.folder = Path::root(number_of(cx, values[0])?);
    Ok(NOTHING)
}

fn rename(cx: &mut Context<'_>, this: Value, name: Value) -> Outcome<()> {
    let (number, name) = (number_of(cx, this)? as usize, arguments::text(cx, name)?);
    if number == 0 {
        return Err(fault("the archive cannot be renamed"));
    }
    if name.len() > LONGEST_NAME || !(name.is_empty() || is_name(&name)) {
        return Err(fault(format!(
            "a volume's name has at most {LONGEST_NAME} bytes, and no `/`, `\\` or `:`"
        )));
    }
    let names = &mut cx.system.devices.names;
    names.resize(names.len().max(number + 1), None);
    names[number] = Some(name.into());
    Ok(())
}

/// Does `action` at a path that counts from the volume's root.
fn at(
    cx: &mut Context<'_>,
    this: Value,
    path: Value,
    action: fn(&mut Context<'_>, &Path) -> Outcome,
) -> Outcome {
    let root = Path::of(cx, this)?;
    let path = match path {
        Value::Text(id) => root.join(&cx.heap.texts[id])?,
        _ => root.join(Path::of(cx, path)?.within())?,
    };
    action(cx, &path)
}

pub(in crate::devices) static ARCHIVE: Type =
    Type { name: "Archive", parent: Some(&VOLUME), suffixes: &[] };

pub(in crate::devices) static LOCAL_VOLUME: Type =
    Type { name: "LocalVolume", parent: Some(&VOLUME), suffixes: &[] };

static VOLUME: Type = Type {
    name: "Volume",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::property(
            "name",
            |cx, this| {
                let name = number_of(cx, this).map(|number| volume_name(cx, number).to_owned())?;
                Ok(cx.heap.text(&name))
            },
            rename,
        ),
        Suffix::get("renameable", |cx, this| Ok(Value::Boolean(number_of(cx, this)? != 0))),
        Suffix::get("capacity", |cx, this| {
            Path::of(cx, this).and_then(|root| Ok(Value::Number(cx.capacity(&root)? as f64)))
        }),
        Suffix::get("freespace", |cx, this| {
            Path::of(cx, this).and_then(|root| Ok(Value::Number(cx.free_space(&root)? as f64)))
        }),
        // Nothing here uses electric charge.
        Suffix::get("powerrequirement", |_, _| Ok(Value::Number(0.0))),
        Suffix::get("root", |cx, this| DeviceObject::Folder(Path::of(cx, this)?).into_value(cx)),
        Suffix::get("files", items::lexicon),
        Suffix::method("exists", 1, 1, |cx, this, values| {
            at(cx, this, values[0], functions::exists_at)
        }),
        Suffix::method("open", 1, 1, |cx, this, values| {
            at(cx, this, values[0], functions::open_at)
        }),
        Suffix::method("create", 1, 1, |cx, this, values| {
            at(cx, this, values[0], functions::create_at)
        }),
        Suffix::method("createdir", 1, 1, |cx, this, values| {
            at(cx, this, values[0], functions::create_folder_at)
        }),
        Suffix::method("delete", 1, 1, |cx, this, values| {
            at(cx, this, values[0], functions::delete_at)
        }),
    ],
};
