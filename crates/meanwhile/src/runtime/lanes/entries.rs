//! What a lane knows of each of its waits.

use std::mem::{replace, swap, take};

use crate::Handle;
use crate::raw::Body;
use crate::runtime::push_pruning;
use crate::runtime::tasks::{Task, Tasks};
use crate::runtime::wait::WaitKey;

/// A wait's place in a lane. It goes stale when the wait is closed.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Place {
    pub(super) order: u64,
    pub(super) index: u32,
}

impl Place {
    #[inline(always)]
    pub(super) fn key(self) -> WaitKey {
        WaitKey::new(self.index, self.order)
    }
}

/// A repeating wait's place, with all that giving it a turn takes.
///
/// So a pass looks in no table for it, unless its coroutine has been [revised](Task::revise) since.
pub(super) struct Repeater {
    pub(super) place: Place,
    pub(super) owner: Handle,
    /// `None` if the tables must be asked.
    body: Option<Body>,
    edition: u32,
}

impl Repeater {
    pub(super) fn untrusted(place: Place) -> Self {
        Self { place, owner: Handle::NONE, body: None, edition: 0 }
    }

    /// For a wait that has just been opened, or found in the tables.
    #[inline]
    pub(super) fn new(place: Place, task: &Task) -> Self {
        let body = task.body.as_ref().filter(|_| !task.needs_care).cloned();
        let edition = body.as_ref().map_or(0, |body| body.edition().get());
        Self { place, owner: task.handle, body, edition }
    }

    /// The body to poll, if nothing has changed.
    #[inline(always)]
    pub(super) fn trusted(&self) -> Option<&Body> {
        self.body.as_ref().filter(|body| body.edition().get() == self.edition)
    }
}

pub(super) trait Entry {
    fn place(&self) -> Place;
}

impl Entry for Place {
    fn place(&self) -> Place {
        *self
    }
}

impl Entry for Repeater {
    fn place(&self) -> Place {
        self.place
    }
}

/// Entries in the order their waits began, with stale ones.
pub(super) struct Queue<T> {
    entries: Vec<T>,
    spare: Vec<T>,
    is_out_of_order: bool,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), spare: Vec::new(), is_out_of_order: false }
    }
}

impl<T: Entry> Queue<T> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = WaitKey> {
        self.entries.iter().map(|it| it.place().key())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, tasks: &Tasks, newest: T) {
        push_pruning(&mut self.entries, newest, |it| tasks.is_open(it.place().key()));
    }

    /// Adds one that may have begun before others already here.
    pub(super) fn insert(&mut self, entry: T) {
        self.entries.push(entry);
        self.is_out_of_order = true;
    }

    pub(super) fn prune(&mut self, tasks: &Tasks) {
        self.entries.retain(|it| tasks.is_open(it.place().key()));
    }

    pub(super) fn move_to(&mut self, other: &mut Self, goes: impl Fn(WaitKey) -> bool) {
        self.entries.extract_if(.., |it| goes(it.place().key())).for_each(|it| other.insert(it));
    }

    /// Gives the entries to serve. The queue then collects those that begin.
    pub(super) fn take(&mut self) -> Vec<T> {
        if take(&mut self.is_out_of_order) {
            self.entries.sort_unstable_by_key(|it| it.place().order);
            // A wait that went to another lane and came back is here twice.
            self.entries.dedup_by_key(|it| it.place().order);
        }
        replace(&mut self.entries, take(&mut self.spare))
    }

    /// `kept` began before anything that the pass has added.
    pub(super) fn give_back(&mut self, mut kept: Vec<T>) {
        if !kept.is_empty() {
            kept.append(&mut self.entries);
            swap(&mut kept, &mut self.entries);
        }
        self.spare = kept;
    }
}
