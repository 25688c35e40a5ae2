//! Values, and the heap that holds what does not fit in one.
//!
//! The heap is collected only between instructions, so the library need not protect what it holds.

mod arena;
pub(crate) mod case;
mod device;
mod host;
mod kind;
mod object;
pub(crate) mod size;
mod state;
mod structures;
mod table;
pub(crate) mod units;
mod value;

use std::ops::Deref;

pub(crate) use arena::{Arena, Collectable};
pub(crate) use device::{DeviceObject, Path};
pub use host::Object as HostObject;
pub(crate) use kind::{DO_NOTHING, Kind, type_name};
pub(crate) use object::Object;
pub(crate) use state::{DeviceState, Generator, LibraryState, Random, Screen};
pub(crate) use structures::{Cursor, Direction, Line, Pid, Range, Rotation};
pub(crate) use table::{Lexicon, Probe};
pub(crate) use value::{Id, Value};

/// Buffers up to this size are kept for reuse.
const SMALL: usize = 128;

/// A string. It never changes once made.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "String"))]
pub(crate) struct Text {
    pub(crate) text: String,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) is_ascii: bool,
}

impl Text {
    /// If so, bytes are UTF-16 units.
    #[inline]
    pub(crate) fn is_ascii(&self) -> bool {
        self.is_ascii
    }
}

impl Deref for Text {
    type Target = str;
    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct List {
    pub(crate) items: Vec<Value>,
    /// Every change must add to this, so that a loop over the list notices.
    pub(crate) version: u32,
}

/// A function, with the variables that it has captured.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Closure {
    /// Which of the CPU's programs, and which of that one's functions.
    pub(crate) unit: u32,
    pub(crate) function: u32,
    pub(crate) cells: Vec<Id>,
}

impl Collectable for Text {
    const SIZE: usize = size::TEXT;

    fn bytes(&self) -> usize {
        self.text.len()
    }

    #[inline]
    fn recycle(&mut self) {
        if self.text.capacity() <= SMALL { self.text.clear() } else { self.text = String::new() }
    }
}

impl Collectable for List {
    const SIZE: usize = size::nominal::<Self>(32);

    fn bytes(&self) -> usize {
        self.items.len() * size::VALUE
    }

    fn recycle(&mut self) {
        let is_small = self.items.capacity() * size::VALUE <= SMALL;
        if is_small { self.items.clear() } else { self.items = Vec::new() }
    }
}

impl Collectable for Closure {
    const SIZE: usize = size::nominal::<Self>(32);

    fn bytes(&self) -> usize {
        self.cells.len() * size::ID
    }

    fn recycle(&mut self) {
        self.cells.clear();
        self.cells.shrink_to(SMALL / size::ID);
    }
}

impl Collectable for Value {
    const SIZE: usize = size::VALUE;

    fn bytes(&self) -> usize {
        0
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Heap {
    pub(crate) texts: Arena<Text>,
    pub(crate) lists: Arena<List>,
    pub(crate) lexicons: Arena<Lexicon>,
    pub(crate) objects: Arena<Object>,
    pub(crate) closures: Arena<Closure>,
    pub(crate) cells: Arena<Value>,
    /// What the last collection left, and all that has been made since. Whoever grows an object adds
    /// to it.
    pub(crate) bytes: usize,
}

impl Heap {
    #[inline]
    pub(crate) fn text(&mut self, text: &str) -> Value {
        self.text_with(|_, buffer| buffer.push_str(text))
    }

    /// Makes a string in a reused buffer.
    #[inline]
    pub(crate) fn text_with(&mut self, write: impl FnOnce(&Self, &mut String)) -> Value {
        let (id, slot) = self.texts.take();
        let mut text = std::mem::take(&mut slot.text);
        write(self, &mut text);
        self.bytes += Text::SIZE + text.len();
        self.texts[id] = Text { is_ascii: text.is_ascii(), text };
        Value::Text(id)
    }

    #[inline]
    pub(crate) fn list_id(&mut self, items: impl IntoIterator<Item = Value>) -> Id {
        let (id, list) = self.lists.take();
        list.items.extend(items);
        self.bytes += List::SIZE + list.bytes();
        id
    }

    pub(crate) fn list(&mut self, items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(self.list_id(items))
    }

    #[inline]
    pub(crate) fn push(&mut self, list: Id, item: Value) {
        let list = &mut self.lists[list];
        list.items.push(item);
        list.version = list.version.wrapping_add(1);
        self.bytes += size::VALUE;
    }

    pub(crate) fn lexicon(&mut self, lexicon: Lexicon) -> Value {
        Value::Lexicon(put(&mut self.lexicons, &mut self.bytes, lexicon))
    }

    pub(crate) fn object(&mut self, object: Object) -> Value {
        Value::Object(put(&mut self.objects, &mut self.bytes, object))
    }

    #[inline]
    pub(crate) fn cell(&mut self, value: Value) -> Id {
        put(&mut self.cells, &mut self.bytes, value)
    }

    /// A closure with room counted for `captures` cells, which the caller adds.
    #[inline]
    pub(crate) fn closure(&mut self, unit: u32, function: u32, captures: usize) -> Id {
        let (id, closure) = self.closures.take();
        (closure.unit, closure.function) = (unit, function);
        self.bytes += Closure::SIZE + captures * size::ID;
        id
    }

    /// In use or free.
    pub(crate) fn slots(&self) -> usize {
        let collections = self.lists.slots() + self.lexicons.slots() + self.objects.slots();
        self.texts.slots() + collections + self.closures.slots() + self.cells.slots()
    }

    /// Frees all that `pending` does not lead to, and tells `on_unit` of each live closure's program.
    /// With `trim`, spare memory goes too.
    pub(crate) fn collect(
        &mut self,
        mut pending: Vec<Value>,
        trim: bool,
        mut on_unit: impl FnMut(u32),
    ) {
        let mut texts = self.texts.begin_marking();
        let mut lists = self.lists.begin_marking();
        let mut lexicons = self.lexicons.begin_marking();
        let mut objects = self.objects.begin_marking();
        let mut closures = self.closures.begin_marking();
        let mut cells = self.cells.begin_marking();
        while let Some(value) = pending.pop() {
            let mut visit = |value| match value {
                Value::Number(_) | Value::Boolean(_) | Value::Unset => {}
                Value::Text(id) | Value::Builtin(id) => _ = texts.mark(id),
                _ => pending.push(value),
            };
            match value {
                Value::List(id) | Value::Bound(id) | Value::Method(id) => {
                    lists
                        .mark(id)
                        .into_iter()
                        .for_each(|it| it.items.iter().copied().for_each(&mut visit));
                }
                Value::Lexicon(id) => {
                    lexicons.mark(id).into_iter().for_each(|it| it.trace(&mut visit))
                }
                Value::Object(id) => {
                    objects.mark(id).into_iter().for_each(|it| it.trace(&mut visit))
                }
                Value::Cell(id) => cells.mark(id).copied().into_iter().for_each(visit),
                Value::Closure(id) | Value::Lock(id) => {
                    if let Some(closure) = closures.mark(id) {
                        on_unit(closure.unit);
                        closure.cells.iter().for_each(|&cell| visit(Value::Cell(cell)));
                    }
                }
                _ => visit(value),
            }
        }
        self.bytes =
            texts.sweep(trim) + lists.sweep(trim) + lexicons.sweep(trim) + objects.sweep(trim);
        self.bytes += closures.sweep(trim) + cells.sweep(trim);
    }
}

#[inline]
fn put<T: Collectable>(arena: &mut Arena<T>, bytes: &mut usize, object: T) -> Id {
    *bytes += T::SIZE + object.bytes();
    let (id, slot) = arena.take();
    *slot = object;
    id
}
