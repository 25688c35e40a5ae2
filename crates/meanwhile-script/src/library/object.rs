//! The structures that have no arena of their own.

use super::collections::{Lexicon, Line, Range};
use super::iterate::Cursor;
use super::pid::Pid;
use super::space::Direction;
use crate::devices::DeviceObject;
use crate::host::HostObject;
use crate::memory::{Collectable, Heap, Value, size};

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
    pub(super) fn of(heap: &Heap, value: Value) -> Option<&Self> {
        if let Value::Object(id) = value { Some(&heap.objects[id]) } else { None }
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

/// Defines a function that gives what is inside one kind of object, or a fault for any other value.
macro_rules! accessor {
    ($name:ident, $wanted:literal, $($variant:ident)|+ => $inside:ty) => {
        fn $name<'a>(
            cx: &'a mut $crate::cpu::Context<'_>,
            value: $crate::memory::Value,
        ) -> $crate::cpu::Outcome<&'a mut $inside> {
            use $crate::library::{Object, arguments};
            let id = match value {
                $crate::memory::Value::Object(id) if matches!(cx.heap.objects[id], $(Object::$variant(_))|+) => id,
                _ => return Err(arguments::mismatch(cx.heap, $wanted, value)),
            };
            match &mut cx.heap.objects[id] {
                $(Object::$variant(inside))|+ => Ok(inside),
                _ => unreachable!("its kind was just checked"),
            }
        }
    };
}

pub(super) use accessor;
