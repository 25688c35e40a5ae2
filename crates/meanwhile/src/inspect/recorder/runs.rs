//! Waits that a pass serves once: `next_frame` and its like, and tweens.
//!
//! These begin anew in every frame, which is too often to record, or even to ask whether to. So the lanes are looked
//! through between frames, and a coroutine that is found at one line again and again is in one *run* of them.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::ids::Site;
use crate::inspect::{Event, Outcome, Reason};
use crate::runtime::wait::Wait;
use crate::runtime::{Kind, Tables};
use crate::time::as_duration;
use crate::{Handle, Pass};

struct Run {
    at: Site,
    /// `None` for a tween.
    pass: Option<Pass>,
    /// A tween's end, which tells it from the next one at that line.
    end: u64,
    /// The last look that found it.
    seen: u32,
}

/// A coroutine, and the address of a line.
type Key = (u64, usize);

/// The keys are not the user's, and the usual hash would be most of a look.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&it| self.write_u64(it.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub(super) struct Runs {
    all: HashMap<Key, Run, BuildHasherDefault<Mixer>>,
    /// Beyond so many at once, further ones are not recorded.
    most: usize,
    looks: u32,
}

pub(super) fn is_served_once(wait: &Wait) -> bool {
    wait.lane.is_some() && !wait.kind.repeats()
}

fn key(coroutine: Handle, at: Site) -> Key {
    (coroutine.to_bits(), std::ptr::from_ref(at).addr())
}

impl Run {
    fn ended(&self, coroutine: Handle, outcome: Outcome) -> Event {
        let reason = self.pass.map_or(Reason::Tween(Default::default()), Reason::Pass);
        Event::WaitEnded { coroutine, at: self.at, reason, outcome }
    }
}

impl Runs {
    pub(super) fn new(bytes: usize) -> Self {
        // A table may have four places for each entry, and holds the old ones while it grows.
        let most = bytes / (8 * (size_of::<(Key, Run)>() + 1));
        Self { all: HashMap::default(), most, looks: 0 }
    }

    /// Records those that have begun or ended since the last look. It does nothing during a pass.
    pub(super) fn look(&mut self, tables: &Tables, mut record: impl FnMut(Event)) {
        let (tasks, Some(keys)) = (&tables.tasks, tables.lanes.once_keys()) else { return };
        self.looks = self.looks.wrapping_add(1);
        let (seen, mut found, mut begun) = (self.looks, 0, Vec::new());
        for wait_key in keys {
            let Some((wait, owner)) = tasks.find_with_owner(wait_key) else { continue };
            match self.all.get_mut(&key(tasks[owner].handle, wait.at)) {
                Some(run) if run.seen == seen => {}
                Some(run) if run.pass.is_some() || run.end == { wait.value } => {
                    (run.seen, found) = (seen, found + 1)
                }
                _ => begun.push(wait_key.index()),
            }
        }
        if found < self.all.len() {
            self.end_unseen(tables, &mut record);
        }
        for index in begun {
            let (wait, coroutine) = (tasks.wait(index), tasks[tasks.owner(index)].handle);
            if self.all.len() < self.most && !self.all.contains_key(&key(coroutine, wait.at)) {
                let pass = wait.lane.filter(|_| wait.kind != Kind::Tween);
                self.all.insert(
                    key(coroutine, wait.at),
                    Run { at: wait.at, pass, end: wait.value, seen },
                );
                let reason = pass.map_or_else(
                    || Reason::Tween(as_duration(tables.time_left(index))),
                    Reason::Pass,
                );
                record(Event::WaitBegan { coroutine, at: wait.at, reason });
            }
        }
    }

    fn end_unseen(&mut self, tables: &Tables, record: &mut impl FnMut(Event)) {
        let tasks = &tables.tasks;
        let is_over = |&(bits, _): &Key, run: &mut Run| {
            let coroutine = Handle::from_bits(bits);
            // One that is paused has been taken out of its lane.
            let is_it = |wait: &Wait| {
                std::ptr::eq(wait.at, run.at) && (run.pass.is_some() || run.end == { wait.value })
            };
            run.seen != self.looks
                && !(tasks.is_running(coroutine)
                    && tasks.waits_of(coroutine.index()).any(|it| is_it(tasks.wait(it))))
        };
        let mut over: Vec<_> = self.all.extract_if(is_over).collect();
        // The table's order depends on addresses.
        over.sort_unstable_by_key(|((bits, _), run)| (*bits, run.at.line(), run.at.column()));
        over.iter().for_each(|((bits, _), run)| {
            record(run.ended(Handle::from_bits(*bits), Outcome::Finished))
        });
    }

    /// For a wait that is being closed before it is served.
    pub(super) fn cut_short(
        &mut self,
        coroutine: Handle,
        at: Site,
        outcome: Outcome,
    ) -> Option<Event> {
        self.all.remove(&key(coroutine, at)).map(|run| run.ended(coroutine, outcome))
    }

    #[cfg(feature = "serde")]
    pub(super) fn clear(&mut self) {
        self.all.clear();
    }
}
