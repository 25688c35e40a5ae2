//! The runtime's tables in a save: clocks, scopes, signals, coroutines and their waits.
//!
//! Queues are not written. Each wait has its place in the order, from which they are made again. That
//! place is written as an [age](ages), so equal games give equal bytes.
//!
//! Plain coroutines are not written at all.

mod ages;
mod ids;
mod reading;
mod revival;
mod writing;

use std::ops::Range;

pub(crate) use ages::Ages;

use super::{CleanupId, WaitKey};
use crate::Handle;
use crate::save::{Error, damaged};

/// No save may hold an age beyond this, so that orders never run out.
const OLDEST: u64 = 1 << 56;

/// A coroutine that has been read, and has yet to be given its body.
#[derive(Clone, Default)]
pub(crate) struct SavedTask {
    pub(crate) handle: Handle,
    pub(crate) is_transient: bool,
    pub(crate) is_branch: bool,
    /// Where what it wrote for itself is.
    pub(crate) payload: Range<usize>,
    waits: Range<usize>,
}

/// What replays need to know of the tables that have been read.
#[derive(Default)]
pub(crate) struct Snapshot {
    pub(crate) format: u16,
    /// In the order of the save.
    tasks: Vec<SavedTask>,
    /// Each slot's place in `tasks`.
    places: Vec<u32>,
    waits: Vec<WaitKey>,
    next_order: u64,
}

impl Snapshot {
    pub(crate) fn tasks(&self) -> impl Iterator<Item = &SavedTask> {
        self.tasks.iter()
    }

    pub(crate) fn task(&self, handle: Handle) -> Option<&SavedTask> {
        let place = *self.places.get(handle.index() as usize)?;
        self.tasks.get(place as usize).filter(|task| task.handle == handle)
    }

    pub(crate) fn waits(&self, task: &SavedTask) -> &[WaitKey] {
        &self.waits[task.waits.clone()]
    }

    fn order_of_age(&self, age: u64) -> Result<u64, Error> {
        if age <= OLDEST { Ok(self.next_order - age) } else { Err(damaged("a wait is too old")) }
    }

    pub(crate) fn cleanup_of_age(&self, age: u64) -> Result<CleanupId, Error> {
        self.order_of_age(age).map(CleanupId)
    }
}
