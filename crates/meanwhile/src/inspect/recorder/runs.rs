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

    fn finish(&self) -> u64 {
        self.0
    }
}

pub(super) struct Runs {
    /// A coroutine has one for each line at which its arms wait.
    all: HashMap<Handle, Vec<Run>, BuildHasherDefault<Mixer>>,
    count: usize,
    /// Beyond so many at once, further ones are not recorded.
    most: usize,
    looks: u32,
}

pub(super) fn is_served_once(wait: &Wait) -> bool {
    wait.lane.is_some() && !wait.kind.repeats()
}

impl Run {
    fn is_at(&self, at: Site) -> bool {
        std::ptr::eq(self.at, at)
    }

    fn goes_on_in(&self, wait: &Wait) -> bool {
        self.is_at(wait.at) && (self.pass.is_some() || self.end == { wait.value })
    }

    fn ended(&self, coroutine: Handle, outcome: Outcome) -> Event {
        let reason = self.pass.map_or(Reason::Tween(Default::default()), Reason::Pass);
        Event::WaitEnded { coroutine, at: self.at, reason, outcome }
    }
}

impl Runs {
    pub(super) fn new(bytes: usize) -> Self {
        // A table may have four places for each entry, and holds the old ones while it grows.
        let each = 8 * (size_of::<(Handle, Vec<Run>)>() + 1) + 4 * size_of::<Run>();
        Self { all: HashMap::default(), count: 0, most: bytes / each, looks: 0 }
    }

    /// Records those that have begun or ended since the last look. It does nothing during a pass.
    pub(super) fn look(&mut self, tables: &Tables, mut record: impl FnMut(Event)) {
        let (tasks, Some(keys)) = (&tables.tasks, tables.lanes.once_keys()) else { return };
        self.looks = self.looks.wrapping_add(1);
        let (seen, mut found, mut begun) = (self.looks, 0, Vec::new());
        for wait_key in keys {
            let Some((wait, owner)) = tasks.find_with_owner(wait_key) else { continue };
            let runs = self.all.get_mut(&tasks[owner].handle);
            match runs.and_then(|runs| runs.iter_mut().find(|it| it.is_at(wait.at))) {
                Some(run) if run.seen == seen => {}
                Some(run) if run.goes_on_in(wait) => (run.seen, found) = (seen, found + 1),
                _ => begun.push(wait_key.index()),
            }
        }
        if found < self.count {
            self.end_unseen(tables, &mut record);
        }
        begun.into_iter().filter_map(|index| self.begin(tables, index)).for_each(record);
    }

    fn begin(&mut self, tables: &Tables, index: u32) -> Option<Event> {
        let tasks = &tables.tasks;
        let (wait, coroutine) = (tasks.wait(index), tasks[tasks.owner(index)].handle);
        let runs = (self.count < self.most).then(|| self.all.entry(coroutine).or_default())?;
        if runs.iter().any(|it| it.is_at(wait.at)) {
            return None;
        }
        let pass = wait.lane.filter(|_| wait.kind != Kind::Tween);
        runs.reserve_exact(1);
        runs.push(Run { at: wait.at, pass, end: wait.value, seen: self.looks });
        self.count += 1;
        let tween = || Reason::Tween(as_duration(tables.time_left(index)));
        Some(Event::WaitBegan {
            coroutine,
            at: wait.at,
            reason: pass.map_or_else(tween, Reason::Pass),
        })
    }

    fn end_unseen(&mut self, tables: &Tables, record: &mut impl FnMut(Event)) {
        let (tasks, mut over) = (&tables.tasks, Vec::new());
        self.all.retain(|&coroutine, runs| {
            // One that is paused has been taken out of its lane.
            let is_open = |run: &Run| {
                tasks.is_running(coroutine)
                    && tasks.waits_of(coroutine.index()).any(|it| run.goes_on_in(tasks.wait(it)))
            };
            let ended = runs.extract_if(.., |run| run.seen != self.looks && !is_open(run));
            over.extend(ended.map(|run| (coroutine, run)));
            !runs.is_empty()
        });
        self.count -= over.len();
        over.sort_by_key(|(coroutine, _)| *coroutine);
        over.iter().for_each(|(coroutine, run)| record(run.ended(*coroutine, Outcome::Finished)));
    }

    /// For a wait that is being closed before it is served.
    pub(super) fn cut_short(
        &mut self,
        coroutine: Handle,
        at: Site,
        outcome: Outcome,
    ) -> Option<Event> {
        let runs = self.all.get_mut(&coroutine)?;
        let run = runs.remove(runs.iter().position(|it| it.is_at(at))?);
        if runs.is_empty() {
            self.all.remove(&coroutine);
        }
        self.count -= 1;
        Some(run.ended(coroutine, outcome))
    }

    /// Those that a coroutine has finished since the last look, as it is ending.
    pub(super) fn finish(&mut self, coroutine: Handle) -> impl Iterator<Item = Event> + use<> {
        let runs = self.all.remove(&coroutine).unwrap_or_default();
        self.count -= runs.len();
        runs.into_iter().map(move |run| run.ended(coroutine, Outcome::Finished))
    }

    #[cfg(feature = "serde")]
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.count = 0;
    }
}
