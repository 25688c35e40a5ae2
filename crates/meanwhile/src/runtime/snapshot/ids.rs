//! Generations and free lists, so that a loaded game hands out the ids that the saved one would have.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use crate::Handle;
use crate::ids::{Id, NIL};
use crate::runtime::Body;
use crate::runtime::storage::{RETIRED, Slab};
use crate::runtime::tasks::{Status, Tasks};
use crate::save::{Error, Reader, Writer, damaged};

/// Reads a free list, and marks what is on it in `is_free`.
fn read_free(saved: &mut Reader<'_>, is_free: &mut [bool]) -> Result<Vec<u32>, Error> {
    let count = saved.count()?;
    let read = |_| {
        let index: u32 = saved.number()?;
        match is_free.get_mut(index as usize).map(|it| std::mem::replace(it, true)) {
            Some(false) => Ok(index),
            _ => Err(damaged("a free list is out of order")),
        }
    };
    (0..count).map(read).collect()
}

impl<T: Default> Slab<T> {
    pub(super) fn at(&self, index: u32) -> Option<&T> {
        self.pool.get(index).map(|(value, _)| value)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        self.pool.items.iter().map(|(value, _)| value)
    }

    pub(super) fn write_ids(&self, out: &mut Writer) {
        out.count(self.pool.items.len());
        self.pool.items.iter().for_each(|&(_, uses)| out.number(uses));
        out.count(self.pool.free.len());
        self.pool.free.iter().for_each(|&index| out.number(index));
    }

    /// Puts what `make` gives in each slot that is in use, and returns how many are.
    pub(super) fn read_ids(
        &mut self,
        saved: &mut Reader<'_>,
        make: impl Fn() -> T,
    ) -> Result<usize, Error> {
        let count = saved.count()?;
        self.pool.items = Vec::with_capacity(count);
        for _ in 0..count {
            self.pool.items.push((T::default(), saved.number::<u32>()?.min(RETIRED)));
        }
        let mut is_free: Vec<_> =
            self.pool.items.iter().map(|&(_, uses)| uses == RETIRED).collect();
        self.pool.free = read_free(saved, &mut is_free)?;
        let in_use = self.pool.items.iter_mut().zip(is_free).filter(|(_, is_free)| !is_free);
        Ok(in_use.fold(0, |count, ((value, _), _)| {
            *value = make();
            count + 1
        }))
    }
}

impl Tasks {
    pub(super) fn write_ids(&self, out: &mut Writer) {
        let link = |index| Some(index).filter(|&index| index != NIL);
        let free: Vec<_> =
            std::iter::successors(link(self.first_free), |&it| link(self[it].newer)).collect();
        let is_last = |&index: &u32| self[index].handle.0.generation() == u32::MAX;
        let last_uses: BTreeSet<_> = free.iter().copied().filter(is_last).collect();
        out.count(self.slots.len());
        for (index, task) in (0..).zip(&self.slots) {
            let generation = task.handle.0.generation();
            let is_retired = generation == u32::MAX
                && task.status == Status::Free
                && !last_uses.contains(&index);
            out.number(if is_retired { 0 } else { generation });
        }
        out.count(free.len());
        free.into_iter().for_each(|index| out.number(index));
    }

    /// Reserves each slot that is in use, and returns how many slots there are.
    pub(super) fn read_ids(&mut self, saved: &mut Reader<'_>) -> Result<usize, Error> {
        let count = saved.count()?;
        let mut is_free = Vec::with_capacity(count);
        self.slots.reserve_exact(count);
        for index in 0..count as u32 {
            let generation = NonZeroU32::new(saved.number()?);
            self.grow(std::panic::Location::caller());
            self[index].handle = Handle(Id::new(index, generation.unwrap_or(NonZeroU32::MAX)));
            is_free.push(generation.is_none());
        }
        self.first_free = NIL;
        for index in read_free(saved, &mut is_free)?.into_iter().rev() {
            self[index].newer = std::mem::replace(&mut self.first_free, index);
        }
        for (task, _) in self.slots.iter_mut().zip(is_free).filter(|(_, is_free)| !is_free) {
            task.status = Status::Reserved;
            self.len += 1;
        }
        Ok(count)
    }

    pub(super) fn take_bodies(&mut self) -> impl Iterator<Item = Body> {
        self.unseat_all();
        self.slots.iter_mut().filter_map(|task| task.body.take())
    }
}
