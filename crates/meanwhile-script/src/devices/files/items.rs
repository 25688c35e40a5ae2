//! The structures for files, folders and a file's content.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::disk::{Found, Place};
use super::{Disk, Path, path};
use crate::cpu::{Context, Outcome, Suffix, Type, fault};
use crate::devices::{DeviceObject, NOTHING};
use crate::library::{self, STRUCTURE, iterate};
use crate::memory::{Value, size};
use crate::text::decode;

static ITEM: Type = Type {
    name: "VolumeItem",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::get("name", path::name),
        Suffix::get("extension", path::extension),
        Suffix::get("size", |cx, this| match place(cx, this)?.found {
            Found::File { size } => Ok(Value::Number(size as f64)),
            _ => Ok(Value::Number(0.0)),
        }),
        Suffix::get("isfile", |cx, this| {
            Ok(Value::Boolean(matches!(
                DeviceObject::of(cx.heap, this),
                Some(DeviceObject::File(_))
            )))
        }),
    ],
};

pub(in crate::devices) static FILE: Type = Type {
    name: "VolumeFile",
    parent: Some(&ITEM),
    suffixes: &[
        Suffix::method("readall", 0, 0, |cx, this, _| {
            let place = place(cx, this)?;
            DeviceObject::Content(cx.read(&place)?.into()).into_value(cx)
        }),
        Suffix::method("write", 1, 1, |cx, this, values| append(cx, this, values[0], b"")),
        Suffix::method("writeln", 1, 1, |cx, this, values| append(cx, this, values[0], b"\n")),
        Suffix::method("clear", 0, 0, |cx, this, _| {
            let place = place(cx, this)?;
            cx.write(&place, &[])?.map(|()| NOTHING)
        }),
    ],
};

pub(in crate::devices) static FOLDER: Type = Type {
    name: "VolumeDirectory",
    parent: Some(&ITEM),
    suffixes: &[Suffix::get("list/lexicon/lex", lexicon), Suffix::get("iterator", iterate::begin)],
};

pub(in crate::devices) static CONTENT: Type = Type {
    name: "FileContent",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::get("length", |cx, this| Ok(Value::Number(content(cx, this)?.len() as f64))),
        Suffix::get("empty", |cx, this| Ok(Value::Boolean(content(cx, this)?.is_empty()))),
        Suffix::get("type", |cx, this| {
            content(cx, this).map(|bytes| cx.heap.text(category(&bytes)))
        }),
        Suffix::get("string", |cx, this| {
            let bytes = content(cx, this)?;
            let text = decode(&bytes);
            cx.charge_bytes(text.len());
            cx.check_room(text.len())?;
            Ok(cx.heap.text(&text))
        }),
        Suffix::get("binary", |cx, this| {
            let bytes = content(cx, this)?;
            cx.charge_items(bytes.len());
            cx.check_room(bytes.len().saturating_mul(size::VALUE))?;
            Ok(cx.heap.list(bytes.iter().map(|&byte| Value::Number(byte.into()))))
        }),
        Suffix::get("iterator", iterate::begin),
    ],
};

fn place(cx: &mut Context<'_>, this: Value) -> Outcome<Place> {
    Path::of(cx, this).and_then(|path| cx.locate(&path))
}

fn content(cx: &Context<'_>, this: Value) -> Outcome<Rc<[u8]>> {
    match DeviceObject::of(cx.heap, this) {
        Some(DeviceObject::Content(bytes)) => Ok(bytes.clone()),
        _ => Err(fault("this is not the content of a file")),
    }
}

/// Gives whether there was room.
fn append(cx: &mut Context<'_>, this: Value, value: Value, ending: &[u8]) -> Outcome {
    let mut bytes = match DeviceObject::of(cx.heap, value) {
        Some(DeviceObject::Content(bytes)) => bytes.to_vec(),
        _ => library::to_text(cx, value)?.into_bytes(),
    };
    bytes.extend(ending);
    let place = place(cx, this)?;
    Ok(Value::Boolean(cx.append(&place, &bytes)?.is_ok()))
}

fn category(bytes: &[u8]) -> &'static str {
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    match bytes.first_chunk::<4>() {
        None => "TOOSHORT",
        Some(start) if start.iter().all(is_text) => "ASCII",
        Some(_) => "BINARY",
    }
}

pub(in crate::devices) fn lines(cx: &mut Context<'_>, bytes: &[u8]) -> Outcome<Vec<Value>> {
    let text = decode(bytes).replace("\r\n", "\n");
    let lines = text.split_terminator(['\n', '\r']);
    let count = lines.clone().count();
    cx.charge_bytes(text.len());
    cx.charge_items(count);
    cx.check_room(text.len().saturating_add(count.saturating_mul(size::TEXT + size::VALUE)))?;
    Ok(lines.map(|line| cx.heap.text(line)).collect())
}

/// What is in a folder, but for names that no path can hold.
fn contents(cx: &mut Context<'_>, folder: &Path) -> Outcome<Vec<Place>> {
    let place =
        |entry| Some(Place { found: Found::of(&entry), path: folder.child(entry.name()).ok()? });
    Ok(cx.list(folder)?.into_iter().filter_map(place).collect())
}

pub(in crate::devices) fn items(cx: &mut Context<'_>, folder: &Path) -> Outcome<Vec<Value>> {
    contents(cx, folder)?
        .into_iter()
        .filter_map(Place::into_object)
        .map(|item| item.into_value(cx))
        .collect()
}

pub(super) fn lexicon(cx: &mut Context<'_>, this: Value) -> Outcome {
    let (folder, mut seen, mut entries) = (Path::of(cx, this)?, BTreeSet::new(), Vec::new());
    for place in contents(cx, &folder)? {
        // A lexicon's keys ignore case, and a volume's names may not.
        if seen.insert(place.path.name().to_lowercase()) {
            let name = cx.heap.text(place.path.name());
            if let Some(item) = place.into_object() {
                entries.push((name, item.into_value(cx)?));
            }
        }
    }
    library::new_lexicon(cx, &entries)
}
