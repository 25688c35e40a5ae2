//! What scripts hold of terminals and volumes.

use std::fmt;
use std::rc::Rc;

use super::{Heap, Object, Value};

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

    pub(crate) fn of(heap: &Heap, value: Value) -> Option<&Self> {
        match value {
            Value::Object(id) if let Object::Device(object) = &heap.objects[id] => Some(object),
            _ => None,
        }
    }
}

/// A place on a volume.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Path {
    pub(crate) volume: u32,
    /// Names, joined by `/`.
    pub(crate) within: Box<str>,
}

impl Path {
    pub(crate) fn root(volume: u32) -> Self {
        Self { volume, within: Box::default() }
    }

    pub(crate) fn volume(&self) -> u32 {
        self.volume
    }

    pub(crate) fn within(&self) -> &str {
        &self.within
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:/{}", self.volume, self.within)
    }
}
