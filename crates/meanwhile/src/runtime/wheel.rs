//! A hierarchical timing wheel, threaded through the waits themselves.
//!
//! Adding and removing a timer take constant time and no memory. A frame looks only at the buckets
//! that its span of time covers.

use super::tasks::{SPILLED, Tasks};
use super::wait::flag;
use crate::ids::{NIL, PLAIN};
use crate::time::{NEVER, Nanos};

/// A tick is about 4 ms, so the first level spans 8.6 s and most sleeps are filed only once.
const TICK_BITS: u32 = 22;
const LEVEL_BITS: u32 = 11;
const BUCKETS: u64 = 1 << LEVEL_BITS;
const LEVELS: u32 = (Nanos::BITS - TICK_BITS).div_ceil(LEVEL_BITS);

/// In `Wait::previous`: the wait is first, and the other bits are its bucket. No wait's index has both.
const FIRST_IN: u32 = PLAIN | SPILLED;

#[derive(Default)]
pub(super) struct Wheel {
    /// The first wait of each bucket, level after level. Levels are added when first used.
    heads: Vec<u32>,
    len: usize,
    tick: u64,
    /// Nothing in the current tick's bucket is due before this, so a frozen clock rescans nothing.
    quiet_until: Nanos,
    visiting: Vec<u32>,
}

fn bucket(level: u32, position: u64) -> usize {
    (u64::from(level) * BUCKETS + position % BUCKETS) as usize
}

impl Wheel {
    pub(super) fn new(horizon: Nanos) -> Self {
        Self { tick: horizon >> TICK_BITS, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, tasks: &mut Tasks, index: u32, deadline: Nanos) {
        let (mut then, mut now, mut level) = (deadline >> TICK_BITS, self.tick, 0);
        if then <= now {
            then = now;
            self.quiet_until = self.quiet_until.min(deadline);
        }
        while then - now >= BUCKETS {
            (then, now, level) = (then >> LEVEL_BITS, now >> LEVEL_BITS, level + 1);
        }
        let bucket = bucket(level, then);
        if bucket >= self.heads.len() {
            self.heads.resize((level as usize + 1) * BUCKETS as usize, NIL);
        }
        let next = std::mem::replace(&mut self.heads[bucket], index);
        let wait = tasks.wait_mut(index);
        (wait.previous, wait.next) = (FIRST_IN | bucket as u32, next);
        wait.flags |= flag::IN_WHEEL;
        if next != NIL {
            tasks.wait_mut(next).previous = index;
        }
        self.len += 1;
    }

    #[inline]
    pub(super) fn remove(&mut self, tasks: &mut Tasks, index: u32) {
        let wait = tasks.wait_mut(index);
        wait.flags &= !flag::IN_WHEEL;
        let (previous, next) = (wait.previous, wait.next);
        match previous.checked_sub(FIRST_IN) {
            Some(bucket) => self.heads[bucket as usize] = next,
            None => tasks.wait_mut(previous).next = next,
        }
        if next != NIL {
            tasks.wait_mut(next).previous = previous;
        }
        self.len -= 1;
    }

    /// Takes out every timer whose deadline is at most `horizon`, in no particular order.
    #[inline]
    pub(super) fn advance(
        &mut self,
        tasks: &mut Tasks,
        horizon: Nanos,
        deadline_of: impl Fn(&Tasks, u32) -> Nanos,
        mut on_due: impl FnMut(&mut Tasks, u32, Nanos),
    ) {
        let from = std::mem::replace(&mut self.tick, horizon >> TICK_BITS);
        if self.len == 0 || (from == self.tick && horizon < self.quiet_until) {
            return;
        }
        self.quiet_until = NEVER;
        self.detach_buckets(from);
        // Walking all the buckets abreast lets their cache misses overlap.
        let mut visited = 0;
        while let Some(&index) = self.visiting.get(visited) {
            visited += 1;
            self.len -= 1;
            let wait = tasks.wait_mut(index);
            wait.flags &= !flag::IN_WHEEL;
            if wait.next != NIL {
                self.visiting.push(wait.next);
            }
            match deadline_of(tasks, index) {
                deadline if deadline <= horizon => on_due(tasks, index, deadline),
                deadline => self.insert(tasks, index, deadline),
            }
        }
        self.visiting.clear();
    }

    /// Moves the heads of the buckets between `from` and the current tick to `visiting`.
    fn detach_buckets(&mut self, from: u64) {
        for level in 0..LEVELS {
            let shift = level * LEVEL_BITS;
            // Above the first level, the bucket that time is in was emptied on entering it.
            let (first, last) = ((from >> shift) + u64::from(level > 0), self.tick >> shift);
            if first > last || bucket(level, 0) >= self.heads.len() {
                break;
            }
            for position in first..(last + 1).min(first + BUCKETS) {
                let head = std::mem::replace(&mut self.heads[bucket(level, position)], NIL);
                if head != NIL {
                    self.visiting.push(head);
                }
            }
        }
    }
}
