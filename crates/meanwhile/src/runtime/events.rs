//! The waits that something has woken, until they are served.

use std::collections::VecDeque;

use super::tasks::Tasks;
use super::wait::{WaitKey, flag};
use crate::Handle;

#[derive(Default)]
pub(crate) struct Events {
    /// To serve as soon as the coroutine that is running has suspended.
    pub(crate) woken: VecDeque<WaitKey>,
    /// Those that came between frames, which wait for the Update pass.
    pub(crate) held: VecDeque<WaitKey>,
    /// Coroutines that foreign code has woken.
    pub(super) foreign: Vec<Handle>,
}

impl Events {
    /// Returns whether the wait is open.
    pub(super) fn wake(&mut self, tasks: &mut Tasks, key: WaitKey) -> bool {
        if !tasks.is_open(key) {
            return false;
        }
        tasks.wait_mut(key.index()).flags |= flag::DUE;
        tasks.flag_arm(key);
        if self.woken.len() == self.woken.capacity() {
            // Waiters may be woken and stopped without end while no frame runs.
            self.woken.retain(|&key| tasks.is_open(key));
            self.woken.reserve(self.woken.len());
        }
        self.woken.push_back(key);
        true
    }

    #[inline]
    pub(super) fn hold_woken(&mut self) {
        if !self.woken.is_empty() {
            self.held.append(&mut self.woken);
        }
    }
}
