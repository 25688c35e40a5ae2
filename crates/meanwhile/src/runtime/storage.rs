//! Containers that reuse their memory, so that a steady frame allocates nothing.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use crate::ids::Id;

/// Values addressed by index. A released value stays in place, with its buffers, for the next taker.
pub(crate) struct Pool<T> {
    pub(crate) items: Vec<T>,
    pub(crate) free: Vec<u32>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T: Default> Pool<T> {
    pub(crate) fn acquire(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.items.push(T::default());
            (self.items.len() - 1) as u32
        })
    }

    pub(crate) fn release(&mut self, index: u32) {
        self.free.push(index);
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Option<&T> {
        self.items.get(index as usize)
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;
    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}

/// How often a slot of a [`Slab`] can be released.
pub(crate) const RETIRED: u32 = u32::MAX - 1;

/// A [`Pool`] whose ids go stale when their value is released.
#[derive(Default)]
pub(crate) struct Slab<T> {
    /// Each value, and how often it has been released.
    pub(crate) pool: Pool<(T, u32)>,
}

impl<T: Default> Slab<T> {
    pub(crate) fn insert(&mut self, value: T) -> Id {
        let id = self.acquire();
        self[id.index()] = value;
        id
    }

    /// A slot with whatever was left in it.
    #[inline]
    pub(crate) fn acquire(&mut self) -> Id {
        let index = self.pool.acquire();
        self.id(index)
    }

    pub(crate) fn remove(&mut self, index: u32) -> T {
        self.release(index);
        std::mem::take(&mut self[index])
    }

    /// Frees a slot, and leaves its value there.
    #[inline]
    pub(crate) fn release(&mut self, index: u32) {
        let uses = &mut self.pool[index].1;
        *uses += 1;
        // A slot that has run out of generations is retired, so that no id ever comes back.
        if *uses < RETIRED {
            self.pool.release(index);
        }
    }

    #[inline]
    pub(crate) fn id(&self, index: u32) -> Id {
        Id::new(index, NonZeroU32::MIN.saturating_add(self.pool[index].1))
    }

    /// Another scheduler's id may find the value that a free slot was left with.
    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        let (value, uses) = self.pool.get(id.index())?;
        (*uses == id.generation() - 1).then_some(value)
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;
    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.pool[index].0
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.pool[index].0
    }
}

/// Empty vectors for work that can nest.
pub(crate) struct Spares<T>(Vec<Vec<T>>);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Spares<T> {
    pub(crate) fn take(&mut self) -> Vec<T> {
        self.0.pop().unwrap_or_default()
    }

    pub(crate) fn give(&mut self, mut spare: Vec<T>) {
        spare.clear();
        self.0.push(spare);
    }
}

/// Pushes on a list whose entries go stale rather than being removed. They are swept out before the
/// list grows, which bounds its size by its live entries at an amortised constant cost.
#[inline(always)]
pub(crate) fn push_pruning<T>(list: &mut Vec<T>, item: T, is_live: impl FnMut(&T) -> bool) {
    #[cold]
    #[inline(never)]
    fn prune<T>(list: &mut Vec<T>, is_live: impl FnMut(&T) -> bool) {
        list.retain(is_live);
        list.reserve(list.len());
    }
    if list.len() < list.capacity() {
        return list.push(item);
    }
    prune(list, is_live);
    list.push(item);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_that_runs_out_of_generations_is_retired() {
        let mut slab = Slab::<u8>::default();
        let first = slab.insert(1);
        slab.pool[first.index()].1 = u32::MAX - 2;
        let last = slab.id(first.index());
        slab.remove(first.index());
        assert_ne!(slab.insert(2).index(), first.index());
        assert_eq!((slab.get(first), slab.get(last)), (None, None));
    }
}
