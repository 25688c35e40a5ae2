//! The frame and condition waits of one kind of pass, in the order they began.

use std::mem::take;

use super::push_pruning;
use super::tasks::Tasks;
use super::wait::WaitKey;

#[derive(Default)]
pub(crate) struct Lane {
    /// With stale keys.
    waiting: Vec<WaitKey>,
    spare: Vec<WaitKey>,
    is_out_of_order: bool,
}

impl Lane {
    #[inline]
    pub(super) fn keys(&self) -> &[WaitKey] {
        &self.waiting
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, tasks: &Tasks, key: WaitKey) {
        push_pruning(&mut self.waiting, key, |&key| tasks.is_open(key));
    }

    /// Adds a wait that began before others already here.
    pub(super) fn put_back(&mut self, key: WaitKey) {
        self.waiting.push(key);
        self.is_out_of_order = true;
    }

    /// Gives the keys to serve. The lane then collects those that begin during the pass.
    pub(super) fn begin_pass(&mut self, tasks: &Tasks) -> Vec<WaitKey> {
        if take(&mut self.is_out_of_order) {
            self.waiting.retain(|&key| tasks.is_open(key));
            self.waiting.sort_unstable_by_key(|key| tasks.wait(key.index()).order);
        }
        std::mem::replace(&mut self.waiting, take(&mut self.spare))
    }

    /// `kept` began before anything that the pass has added.
    pub(super) fn end_pass(&mut self, mut kept: Vec<WaitKey>) {
        if !kept.is_empty() {
            kept.append(&mut self.waiting);
            std::mem::swap(&mut kept, &mut self.waiting);
        }
        self.spare = kept;
    }
}
