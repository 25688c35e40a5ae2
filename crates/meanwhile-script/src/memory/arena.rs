//! Heap objects of one type, by index.

use std::ops::{Index, IndexMut};

use super::Id;

/// What the collector needs of a heap object.
pub(crate) trait Collectable: Default {
    /// Its own [nominal](super::size) size.
    const SIZE: usize;

    /// What it holds beyond its own size.
    fn bytes(&self) -> usize;

    /// Empties it. A small buffer may stay, for the next object in its place.
    fn recycle(&mut self) {
        *self = Self::default();
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Arena<T> {
    pub(crate) items: Vec<T>,
    /// The lowest is last.
    pub(crate) free: Vec<Id>,
}

/// An arena during a collection.
pub(super) struct Marking<'a, T> {
    arena: &'a mut Arena<T>,
    marks: Vec<bool>,
}

impl<T: Collectable> Arena<T> {
    /// An empty object.
    #[inline]
    pub(super) fn take(&mut self) -> (Id, &mut T) {
        let id = self.free.pop().unwrap_or_else(|| {
            self.items.push(T::default());
            (self.items.len() - 1) as Id
        });
        (id, &mut self.items[id as usize])
    }

    pub(super) fn slots(&self) -> usize {
        self.items.len()
    }

    pub(super) fn begin_marking(&mut self) -> Marking<'_, T> {
        Marking { marks: vec![false; self.items.len()], arena: self }
    }
}

impl<T: Collectable> Marking<'_, T> {
    /// Gives the object if it was not marked yet.
    #[inline]
    pub(super) fn mark(&mut self, id: Id) -> Option<&T> {
        let was_marked = std::mem::replace(self.marks.get_mut(id as usize)?, true);
        (!was_marked).then(|| &self.arena.items[id as usize])
    }

    /// Frees what is not marked, and returns the size of the rest. With `trim`, spare memory goes too.
    pub(super) fn sweep(self, trim: bool) -> usize {
        let Self { arena: Arena { items, free }, marks } = self;
        if trim {
            items.truncate(marks.iter().rposition(|&mark| mark).map_or(0, |last| last + 1));
        }
        free.clear();
        let mut live = 0;
        for (id, (item, &is_marked)) in items.iter_mut().zip(&marks).enumerate().rev() {
            if is_marked {
                live += T::SIZE + item.bytes();
            } else {
                if trim {
                    *item = T::default()
                } else {
                    item.recycle()
                }
                free.push(id as Id);
            }
        }
        if trim {
            items.shrink_to_fit();
            free.shrink_to_fit();
        }
        live
    }
}

impl<T> Index<Id> for Arena<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, id: Id) -> &T {
        &self.items[id as usize]
    }
}

impl<T> IndexMut<Id> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.items[id as usize]
    }
}
