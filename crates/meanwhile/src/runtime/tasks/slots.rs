//! The slots that coroutines occupy, in two tables.
//!
//! What a save can hold has a table to itself. So its handles, which games keep in their worlds, do not
//! depend on which plain coroutines have come and gone.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use super::{SPILLED, Status, Task};
use crate::Handle;
use crate::ids::{Id, NIL, PLAIN};

/// Which table a coroutine goes in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Nature {
    /// A routine, one of its branches, a machine, or a durable state.
    Savable,
    Plain,
}

impl Nature {
    #[inline(always)]
    pub(crate) fn of(index: u32) -> Self {
        if index & PLAIN == 0 { Self::Savable } else { Self::Plain }
    }
}

pub(crate) struct Table {
    pub(crate) tasks: Vec<Task>,
    pub(crate) first_free: u32,
    /// The index of its first slot.
    origin: u32,
    /// That of each slot's first coroutine.
    pub(crate) first_generation: NonZeroU32,
}

impl Table {
    fn new(origin: u32) -> Self {
        Self { tasks: Vec::new(), first_free: NIL, origin, first_generation: NonZeroU32::MIN }
    }

    /// Takes a slot off the free list.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> &mut Task {
        if self.first_free == NIL {
            self.grow();
        }
        let task = &mut self.tasks[self.first_free as usize];
        self.first_free = task.newer;
        task
    }

    /// Adds a slot, as the only free one.
    #[inline(never)]
    pub(crate) fn grow(&mut self) {
        let len = self.tasks.len();
        assert!(len < SPILLED as usize, "a scheduler holds at most 2^30 coroutines");
        if len == self.tasks.capacity() {
            // This table is most of a coroutine's memory, and doubling would waste up to half of it.
            self.tasks.reserve_exact(len / 16 + 16);
        }
        self.first_free = len as u32;
        let id = Id::new(self.origin | len as u32, self.first_generation);
        self.tasks.push(Task::vacant(Handle(id)));
    }

    #[inline(always)]
    pub(crate) fn release(&mut self, index: u32) -> &mut Task {
        let place = index & !PLAIN;
        let task = &mut self.tasks[place as usize];
        task.status = Status::Free;
        // A slot that has run out of generations is retired, so that no handle ever comes back.
        if let Some(generation) = NonZeroU32::new(task.handle.0.generation().wrapping_add(1)) {
            task.handle = Handle(Id::new(index, generation));
            task.newer = std::mem::replace(&mut self.first_free, place);
        }
        task
    }
}

/// Indexed by [`Nature`].
pub(crate) struct Slots(pub(crate) [Table; 2]);

impl Slots {
    pub(crate) fn new() -> Self {
        Self([Table::new(0), Table::new(PLAIN)])
    }

    #[inline(always)]
    pub(crate) fn table(&mut self, nature: Nature) -> &mut Table {
        &mut self.0[nature as usize]
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Option<&Task> {
        self.0[Nature::of(index) as usize].tasks.get((index & !PLAIN) as usize)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, index: u32) -> Option<&mut Task> {
        self.table(Nature::of(index)).tasks.get_mut((index & !PLAIN) as usize)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Task> {
        self.0.iter().flat_map(|table| &table.tasks)
    }
}

impl Index<u32> for Slots {
    type Output = Task;
    #[inline(always)]
    fn index(&self, index: u32) -> &Task {
        self.get(index).expect("the index is a slot's")
    }
}

impl IndexMut<u32> for Slots {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Task {
        self.get_mut(index).expect("the index is a slot's")
    }
}
