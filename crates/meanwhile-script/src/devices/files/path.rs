//! Paths as scripts write them. None that is made here leads outside its volume.

use super::volumes::volume_named;
use crate::cpu::{Context, Outcome, Suffix, Type, fault};
use crate::library::{STRUCTURE, arguments};
use crate::memory::{DeviceObject, Path, Value, type_name};
use crate::ports::{is_name, split};

/// In bytes.
const LONGEST: usize = 1024;
/// In names. Finding a file takes time with the square of it.
const DEEPEST: usize = 32;

impl Path {
    /// A path as a script writes it, from the current folder.
    pub(super) fn parse(cx: &Context<'_>, text: &str) -> Outcome<Self> {
        check_length(text.len())?;
        match text.split_once(':') {
            Some((volume, rest)) if !volume.contains('/') => {
                Self::root(volume_named(cx, volume)?).join(rest)
            }
            _ => cx.system.devices.folder.join(text),
        }
    }

    /// Text, or a structure that stands for a path.
    pub(in crate::devices) fn of(cx: &mut Context<'_>, value: Value) -> Outcome<Self> {
        match (value, DeviceObject::of(cx.heap, value)) {
            (Value::Text(id), _) => Self::parse(cx, &cx.heap.texts[id]),
            (
                _,
                Some(
                    DeviceObject::Path(path)
                    | DeviceObject::File(path)
                    | DeviceObject::Folder(path),
                ),
            ) => Ok(path.clone()),
            (_, Some(&DeviceObject::Volume(number))) => Ok(Self::root(number)),
            _ => Err(fault(format!("expected a path, but found {}", type_name(cx.heap, value)))),
        }
    }

    /// Follows `text` from here, or from the root if it begins with `/`.
    pub(crate) fn join(&self, text: &str) -> Outcome<Self> {
        check_length(text.len())?;
        let mut names: Vec<&str> =
            if text.starts_with('/') { Vec::new() } else { self.names().collect() };
        for name in text.split('/') {
            match name {
                "" | "." => {}
                ".." => {
                    names.pop().ok_or_else(|| {
                        fault(format!("the path `{text}` leads out of its volume"))
                    })?;
                }
                _ => names.push(check_name(name)?),
            }
        }
        Self::from_names(self.volume, &names)
    }

    pub(super) fn child(&self, name: &str) -> Outcome<Self> {
        check_length(name.len())?;
        Self::from_names(self.volume, &Vec::from_iter(self.names().chain([check_name(name)?])))
    }

    fn from_names(volume: u32, names: &[&str]) -> Outcome<Self> {
        if names.len() > DEEPEST {
            return Err(fault(format!("the path is too deep: the limit is {DEEPEST} names")));
        }
        let within = names.join("/");
        check_length(within.len())?;
        Ok(Self { volume, within: within.into() })
    }

    pub(super) fn is_root(&self) -> bool {
        self.within.is_empty()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.within.split_terminator('/')
    }

    pub(in crate::devices) fn name(&self) -> &str {
        split(&self.within).1
    }

    pub(super) fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    pub(super) fn parent(&self) -> Outcome<Self> {
        match self.is_root() {
            true => Err(fault(format!("`{self}` is the root of its volume, and has no parent"))),
            false => Ok(Self { volume: self.volume, within: split(&self.within).0.into() }),
        }
    }

    pub(super) fn with_extension(&self, extension: &str) -> Outcome<Self> {
        let stem = self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem);
        let dot = if extension.is_empty() { "" } else { "." };
        self.parent()?.child(&format!("{stem}{dot}{extension}"))
    }

    /// Is `other` anywhere below this?
    pub(super) fn contains(&self, other: &Self) -> bool {
        let mut theirs = other.names();
        self.volume == other.volume
            && self.names().all(|name| theirs.next() == Some(name))
            && theirs.next().is_some()
    }

    pub(super) fn into_value(self, cx: &mut Context<'_>) -> Outcome {
        DeviceObject::Path(self).into_value(cx)
    }
}

fn check_length(bytes: usize) -> Outcome<()> {
    if bytes > LONGEST {
        Err(fault(format!("the path is too long: the limit is {LONGEST} bytes")))
    } else {
        Ok(())
    }
}

fn check_name(name: &str) -> Outcome<&str> {
    match name {
        _ if is_name(name) => Ok(name),
        _ if name.contains('\\') => Err(fault(format!("`{name}` has a backslash: paths use `/`"))),
        _ => Err(fault(format!(
            "`{}` cannot be the name of a file or a folder",
            name.escape_debug()
        ))),
    }
}

pub(super) fn name(cx: &mut Context<'_>, this: Value) -> Outcome {
    Path::of(cx, this).map(|path| cx.heap.text(path.name()))
}

pub(super) fn extension(cx: &mut Context<'_>, this: Value) -> Outcome {
    Path::of(cx, this).map(|path| cx.heap.text(path.extension()))
}

pub(in crate::devices) static PATH: Type = Type {
    name: "Path",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::get("volume", |cx, this| {
            DeviceObject::Volume(Path::of(cx, this)?.volume).into_value(cx)
        }),
        Suffix::get("segments", |cx, this| {
            let names: Vec<Value> =
                Path::of(cx, this)?.names().map(|name| cx.heap.text(name)).collect();
            Ok(cx.heap.list(names))
        }),
        Suffix::get("length", |cx, this| {
            Ok(Value::Number(Path::of(cx, this)?.names().count() as f64))
        }),
        Suffix::get("name", name),
        Suffix::get("extension", extension),
        Suffix::get("hasextension", |cx, this| {
            Ok(Value::Boolean(!Path::of(cx, this)?.extension().is_empty()))
        }),
        Suffix::get("root", |cx, this| Path::root(Path::of(cx, this)?.volume).into_value(cx)),
        Suffix::get("parent", |cx, this| Path::of(cx, this)?.parent()?.into_value(cx)),
        Suffix::method("isparent", 1, 1, |cx, this, values| {
            Ok(Value::Boolean(Path::of(cx, this)?.contains(&Path::of(cx, values[0])?)))
        }),
        Suffix::method("changename", 1, 1, |cx, this, values| {
            Path::of(cx, this)?.parent()?.child(&arguments::text(cx, values[0])?)?.into_value(cx)
        }),
        Suffix::method("changeextension", 1, 1, |cx, this, values| {
            Path::of(cx, this)?.with_extension(&arguments::text(cx, values[0])?)?.into_value(cx)
        }),
        Suffix::method("combine", 0, usize::MAX, |cx, this, values| {
            let mut path = Path::of(cx, this)?;
            for &value in values {
                path = path.join(arguments::text(cx, value)?.trim_start_matches('/'))?;
            }
            path.into_value(cx)
        }),
    ],
};
