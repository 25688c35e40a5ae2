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
    Plain,
    /// A routine, one of its branches, a machine, or a durable state.
    Savable,
}

pub(in crate::runtime) struct Table {
    pub(in crate::runtime) tasks: Vec<Task>,
    pub(in crate::runtime) first_free: u32,
    /// The index of its first slot.
    origin: u32,
    /// That of each slot's first coroutine.
    pub(in crate::runtime) first_generation: NonZeroU32,
}

impl Table {
    fn new(origin: u32) -> Self {
        Self { tasks: Vec::new(), first_free: NIL, origin, first_generation: NonZeroU32::MIN }
    }

    /// Takes a slot off the free list.
    #[inline(always)]
    pub(super) fn take(&mut self) -> &mut Task {
        if self.first_free == NIL {
            self.grow();
        }
        let task = &mut self.tasks[self.first_free as usize];
        self.first_free = task.newer;
        task
    }

    /// Adds a slot, as the only free one.
    #[inline(never)]
    pub(in crate::runtime) fn grow(&mut self) {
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
    pub(in crate::runtime) fn release(&mut self, index: u32) -> &mut Task {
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

pub(in crate::runtime) struct Slots {
    pub(in crate::runtime) plain: Table,
    pub(in crate::runtime) savable: Table,
}

impl Slots {
    pub(super) fn new() -> Self {
        Self { plain: Table::new(PLAIN), savable: Table::new(0) }
    }

    #[inline(always)]
    pub(super) fn table(&mut self, nature: Nature) -> &mut Table {
        match nature {
            Nature::Plain => &mut self.plain,
            Nature::Savable => &mut self.savable,
        }
    }

    /// The check of the bounds also tells the tables apart.
    #[inline(always)]
    pub(in crate::runtime) fn get(&self, index: u32) -> Option<&Task> {
        let plain = self.plain.tasks.get((index ^ PLAIN) as usize);
        plain.or_else(|| self.savable.tasks.get(index as usize))
    }

    #[inline(always)]
    pub(in crate::runtime) fn get_mut(&mut self, index: u32) -> Option<&mut Task> {
        let plain = self.plain.tasks.get_mut((index ^ PLAIN) as usize);
        plain.or_else(|| self.savable.tasks.get_mut(index as usize))
    }

    pub(in crate::runtime) fn iter(&self) -> impl Iterator<Item = &Task> {
        self.plain.tasks.iter().chain(&self.savable.tasks)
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
