use std::rc::Rc;

use super::files::{self, Path};
use super::terminal;
use crate::cpu::{Context, Outcome};
use crate::library::{Object, Type};
use crate::memory::{Heap, Value};

/// A structure that stands for a device, or for something on one.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum DeviceObject {
    Terminal,
    Input,
    Volume(u32),
    Path(Path),
    File(Path),
    Folder(Path),
    Content(Rc<[u8]>),
}

impl DeviceObject {
    pub(crate) fn kind(&self) -> &'static Type {
        match self {
            Self::Terminal => &terminal::TERMINAL,
            Self::Input => &terminal::INPUT,
            Self::Volume(0) => &files::ARCHIVE,
            Self::Volume(_) => &files::LOCAL_VOLUME,
            Self::Path(_) => &files::PATH,
            Self::File(_) => &files::FILE,
            Self::Folder(_) => &files::FOLDER,
            Self::Content(_) => &files::CONTENT,
        }
    }

    /// What it holds beyond its own size.
    pub(crate) fn bytes(&self) -> usize {
        self.identity().1.len()
    }

    /// What tells it from others of its kind: a volume's number, and a path or the contents.
    pub(crate) fn identity(&self) -> (u32, &[u8]) {
        match self {
            Self::Terminal | Self::Input => (0, &[]),
            Self::Volume(number) => (*number, &[]),
            Self::Path(path) | Self::File(path) | Self::Folder(path) => {
                (path.volume(), path.within().as_bytes())
            }
            Self::Content(bytes) => (0, bytes),
        }
    }

    pub(crate) fn path(cx: &mut Context<'_>, text: Value) -> Outcome {
        Self::Path(Path::of(cx, text)?).into_value(cx)
    }

    pub(crate) fn to_text(&self, cx: &Context<'_>) -> String {
        match self {
            Self::Terminal | Self::Input => self.kind().name.to_owned(),
            Self::Volume(number) => files::volume_name(cx, *number).to_owned(),
            Self::Path(path) => files::path_text(cx, path),
            Self::File(path) | Self::Folder(path) => path.name().to_owned(),
            Self::Content(_) => "File content".to_owned(),
        }
    }

    /// What FOR walks over.
    pub(crate) fn items(&self, cx: &mut Context<'_>) -> Option<Outcome<Vec<Value>>> {
        match self {
            Self::Folder(path) => Some(files::items(cx, path)),
            Self::Content(bytes) => Some(files::lines(cx, bytes)),
            _ => None,
        }
    }

    pub(crate) fn of(heap: &Heap, value: Value) -> Option<&Self> {
        match value {
            Value::Object(id) if let Object::Device(object) = &heap.objects[id] => Some(object),
            _ => None,
        }
    }

    pub(crate) fn into_value(self, cx: &mut Context<'_>) -> Outcome {
        cx.check_room(self.bytes())?;
        Ok(cx.heap.object(Object::Device(self)))
    }
}
