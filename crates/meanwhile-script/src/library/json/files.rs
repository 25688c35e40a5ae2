//! Paths and the contents of files, each saved as one string.

use std::borrow::Cow;

use super::restore::Record;
use crate::cpu::{Context, Outcome, fault};
use crate::library::arguments;
use crate::memory::{DeviceObject, Heap, Value};

pub(super) struct Saved<'a> {
    pub(super) class: &'static str,
    pub(super) field: &'static str,
    pub(super) text: Cow<'a, str>,
}

pub(in crate::library) fn is_saved_as_text(heap: &Heap, value: Value) -> bool {
    matches!(DeviceObject::of(heap, value), Some(DeviceObject::Path(_) | DeviceObject::Content(_)))
}

pub(super) fn save(heap: &Heap, value: Value) -> Option<Saved<'_>> {
    const CONTENT: &str = "kOS.Safe.Persistence.FileContent";
    let (class, field, text) = match DeviceObject::of(heap, value)? {
        DeviceObject::Path(path) => ("kOS.Safe.PathValue", "path", path.to_string().into()),
        DeviceObject::Content(bytes) => match str::from_utf8(bytes) {
            Ok(text) => (CONTENT, "content", text.into()),
            // One character for each byte.
            Err(_) => (CONTENT, "bytes", bytes.iter().copied().map(char::from).collect()),
        },
        _ => return None,
    };
    Some(Saved { class, field, text })
}

pub(super) fn restore_content(cx: &mut Context<'_>, record: &Record) -> Outcome {
    let bytes = match record.field("bytes") {
        Ok(text) => {
            arguments::text(cx, text)?.chars().map(u8::try_from).collect::<Result<_, _>>().map_err(
                |_| fault("the JSON of a FileContent holds something that is not a byte"),
            )?
        }
        Err(_) => arguments::text(cx, record.field("content")?)?.as_bytes().into(),
    };
    DeviceObject::Content(bytes).into_value(cx)
}
