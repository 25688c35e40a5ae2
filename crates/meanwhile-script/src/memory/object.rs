//! The structures that have no arena of their own.

use super::{
    Collectable, Cursor, DeviceObject, Direction, Heap, HostObject, Lexicon, Line, Pid, Range,
    Value, size,
};

const LINE_BYTES: usize = size::nominal::<Line>(40);
const CURSOR_BYTES: usize = size::nominal::<Cursor>(56);
const PID_BYTES: usize = size::nominal::<Pid>(128);
const DIRECTION_BYTES: usize = size::nominal::<Direction>(56);

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Object {
    #[default]
    Constant,
    Config,
    Version,
    Queue(Box<Line>),
    Stack(Box<Line>),
    /// Its elements are the keys.
    UniqueSet(Box<Lexicon>),
    Range(Range),
    Iterator(Box<Cursor>),
    Pid(Box<Pid>),
    Vector([f64; 3]),
    Direction(Box<Direction>),
    TimeStamp(f64),
    TimeSpan(f64),
    Host(HostObject),
    Device(DeviceObject),
}

impl Object {
    #[inline]
    pub(crate) fn of(heap: &Heap, value: Value) -> Option<&Self> {
        if let Value::Object(id) = value { Some(&heap.objects[id]) } else { None }
    }

    /// Whether two are one as keys: by value, or as they stand for one thing outside the heap.
    pub(crate) fn is_same_key(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Vector(a), Self::Vector(b)) => a == b,
            (Self::TimeStamp(a), Self::TimeStamp(b)) | (Self::TimeSpan(a), Self::TimeSpan(b)) => {
                a == b
            }
            (Self::Host(a), Self::Host(b)) => a == b,
            (Self::Device(a), Self::Device(b)) => a == b,
            _ => false,
        }
    }

    /// The most that [`is_same_key`](Self::is_same_key) reads of it.
    pub(crate) fn handle_bytes(&self) -> usize {
        if let Self::Device(device) = self { device.bytes() } else { 0 }
    }

    pub(crate) fn trace(&self, visit: &mut impl FnMut(Value)) {
        match self {
            Self::Queue(line) | Self::Stack(line) => line.items.iter().copied().for_each(visit),
            Self::UniqueSet(set) => set.trace(visit),
            Self::Iterator(cursor) => cursor.trace(visit),
            _ => {}
        }
    }
}

impl Collectable for Object {
    const SIZE: usize = size::nominal::<Self>(32);

    fn bytes(&self) -> usize {
        match self {
            Self::Queue(line) | Self::Stack(line) => LINE_BYTES + line.items.len() * size::VALUE,
            Self::UniqueSet(set) => Lexicon::SIZE + set.bytes(),
            Self::Iterator(_) => CURSOR_BYTES,
            Self::Pid(_) => PID_BYTES,
            Self::Direction(_) => DIRECTION_BYTES,
            Self::Device(device) => device.bytes(),
            _ => 0,
        }
    }
}
