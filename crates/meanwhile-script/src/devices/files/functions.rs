//! The file functions.

use super::disk::{Found, Place};
use super::{Disk, Path};
use crate::cpu::{Context, Outcome, Stop, fault};
use crate::devices::{DeviceObject, NOTHING};
use crate::library::{self, arguments, json};
use crate::memory::Value;
use crate::program::Program;
use crate::text;

fn only_path(cx: &mut Context<'_>, name: &str, values: &[Value]) -> Outcome<Path> {
    arguments::count(name, values, 1, 1)?;
    Path::of(cx, values[0])
}

pub(in crate::devices) fn is_same_file(cx: &mut Context<'_>, a: &str, b: &str) -> bool {
    let (Ok(a), Ok(b)) = (Path::parse(cx, a), Path::parse(cx, b)) else { return false };
    a.volume() == b.volume()
        && cx.try_on(&a, |volume, a| volume.is_same_file(a, b.within())).unwrap_or(false)
}

pub(in crate::devices) fn read_file(cx: &mut Context<'_>, path: Value) -> Outcome<(Path, Vec<u8>)> {
    let path = Path::of(cx, path)?;
    let place = cx.search(&path, Place::is_file)?;
    cx.read(&place).map(|bytes| (place.path, bytes))
}

pub(in crate::devices) fn path(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("path", values, 0, 1)?;
    match values.first() {
        Some(&value) => Path::of(cx, value)?.into_value(cx),
        None => cx.system.devices.folder.clone().into_value(cx),
    }
}

pub(in crate::devices) fn script_path(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("scriptpath", values, 0, 0)?;
    // A program that the host compiled can have any name. It counts as being in the archive's root.
    let on_a_volume = cx.script.contains(":/").then(|| Path::parse(cx, cx.script).ok()).flatten();
    let name = cx.script.rsplit(['/', '\\', ':']).next().unwrap_or_default();
    on_a_volume.map_or_else(|| Path::root(0).join(name), Ok)?.into_value(cx)
}

pub(in crate::devices) fn change_folder(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    let path = match values {
        [] => Path::root(cx.system.devices.folder.volume()),
        _ => only_path(cx, "cd", values)?,
    };
    let place = cx.locate(&path)?;
    if place.found != Found::Folder {
        return Err(place.is_not("folder"));
    }
    cx.system.devices.folder = place.path;
    Ok(NOTHING)
}

/// Makes a function of one path from what a volume's method of the same name does.
macro_rules! of_one_path {
    ($($function:ident $name:literal $action:ident,)*) => {$(
        pub(in crate::devices) fn $function(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
            only_path(cx, $name, values).and_then(|path| $action(cx, &path))
        }
    )*};
}

of_one_path! {
    exists "exists" exists_at,
    open "open" open_at,
    create "create" create_at,
    create_folder "createdir" create_folder_at,
    delete "deletepath" delete_at,
}

pub(super) fn exists_at(cx: &mut Context<'_>, path: &Path) -> Outcome {
    Ok(Value::Boolean(cx.search(path, Place::exists)?.exists()))
}

pub(super) fn open_at(cx: &mut Context<'_>, path: &Path) -> Outcome {
    let item = cx.search(path, Place::exists)?.into_object();
    item.map_or(Ok(Value::Boolean(false)), |item| item.into_value(cx))
}

fn vacant(cx: &mut Context<'_>, path: &Path) -> Outcome<Place> {
    let place = cx.locate(path)?;
    if place.exists() { Err(fault(format!("`{}` already exists", place.path))) } else { Ok(place) }
}

pub(super) fn create_at(cx: &mut Context<'_>, path: &Path) -> Outcome {
    let place = vacant(cx, path)?;
    cx.write(&place, &[])??;
    DeviceObject::File(place.path).into_value(cx)
}

pub(super) fn create_folder_at(cx: &mut Context<'_>, path: &Path) -> Outcome {
    let place = vacant(cx, path)?;
    cx.make_folders(&place.path)?;
    DeviceObject::Folder(place.path).into_value(cx)
}

pub(super) fn delete_at(cx: &mut Context<'_>, path: &Path) -> Outcome {
    if path.is_root() {
        return Err(fault(format!("`{path}` is the root of its volume, and cannot be deleted")));
    }
    let place = cx.search(path, Place::exists)?;
    if place.exists() {
        cx.on("delete", &place.path, |volume, path| volume.delete(path))?;
    }
    Ok(Value::Boolean(place.exists()))
}

pub(in crate::devices) fn log(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("logfile", values, 2, 2)?;
    let (line, path) = (library::to_text(cx, values[0])? + "\n", Path::of(cx, values[1])?);
    let place = cx.locate(&path)?;
    cx.append(&place, line.as_bytes())?.map(|()| NOTHING)
}

pub(in crate::devices) fn write_json(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("writejson", values, 2, 2)?;
    let (text, path) = (json::write(cx, values[0])?, Path::of(cx, values[1])?);
    let place = cx.locate(&path)?;
    cx.write(&place, text.as_bytes())??;
    DeviceObject::File(place.path).into_value(cx)
}

pub(in crate::devices) fn read_json(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("readjson", values, 1, 1)?;
    let (path, bytes) = read_file(cx, values[0])?;
    json::read(cx, &text::decode(&bytes)).map_err(|mut stop| {
        if let Stop::Fault(fault) = &mut stop {
            fault.message = format!("cannot read `{path}`: {}", fault.message);
        }
        stop
    })
}

/// Checks a program, and writes a `.ksm` file that holds its source: there is no compiled format.
pub(in crate::devices) fn compile(cx: &mut Context<'_>, values: &[Value]) -> Outcome {
    arguments::count("compile", values, 1, 2)?;
    let (source, bytes) = read_file(cx, values[0])?;
    cx.charge_items(bytes.len());
    Program::compile_with(&source.to_string(), &bytes, &cx.system.limits).map_err(Stop::Failed)?;
    let target = match values.get(1).map(|&to| Path::of(cx, to)).transpose()? {
        Some(target) if !target.extension().is_empty() => target,
        target => target.unwrap_or(source).with_extension("ksm")?,
    };
    let place = cx.locate(&target)?;
    cx.write(&place, &bytes)?.map(|()| NOTHING)
}
