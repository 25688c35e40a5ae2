//! Skipping: a scope runs ahead of the frame, from deadline to deadline.
//!
//! For that time it follows a clock of its own, [`Base::Skip`], and its waits are in lanes of their own.

use super::lanes::Lanes;
use super::serving::PassWaker;
use super::wait::{Wait, flag};
use super::{Pass, Runtime, Tables};
use crate::Scope;
use crate::time::clock::Hand;
use crate::time::{Base, LATE, NEVER, Nanos, horizon};

/// The length of a made-up frame.
const FRAME: Nanos = 16_666_667;

/// How many waits a skip may serve in one frame, and how many once it has gone on for `LONG`.
const MOST_WORK: usize = 4_000_000;
const MOST_WORK_IF_LONG: usize = 10_000;
const LONG: Nanos = 660_000_000_000;

fn wants_frames(wait: &Wait) -> bool {
    wait.lane.is_some() && (!wait.kind.is_condition() || wait.has(flag::WANTS_FRAMES))
}

impl Tables {
    pub(super) fn set_skipping(&mut self, index: u32, skipping: bool) {
        let (scope, skipping) = (self.scopes.id(index), skipping && !self.is_empty(index));
        self.scopes[index].skipping = skipping;
        let has_changed = if skipping {
            self.scopes.skipping.insert(scope)
        } else {
            self.scopes.skipping.remove(&scope)
        };
        if has_changed {
            self.spread_exactness(index);
        }
    }

    fn is_empty(&self, top: u32) -> bool {
        self.scopes.subtree(top).all(|it| self.scopes.members(&self.tasks, it).next().is_none())
    }

    /// Ends the skips that have nothing left in them, after a coroutine has.
    #[cold]
    pub(crate) fn end_spent_skips(&mut self) {
        let scopes = &mut self.scopes;
        scopes.skipping.retain(|scope| scopes.nodes.get(scope.0).is_some_and(|it| it.open));
        let spent: Vec<_> = self
            .scopes
            .skipping
            .iter()
            .map(|it| it.0.index())
            .filter(|&it| self.is_empty(it))
            .collect();
        spent.into_iter().for_each(|index| self.set_skipping(index, false));
    }

    pub(super) fn is_running_ahead(&self) -> bool {
        let is_on = |top: u32| {
            let top = &self.scopes[top];
            top.open && top.skipping && !top.halted && top.clock.base == Base::Skip
        };
        self.scopes.ahead.is_some_and(is_on) && self.exact.stalled.is_empty()
    }

    /// Gives its index, if it is the outermost of the skips and has a deadline or a wait for a pass.
    fn ready_skip(&self, scope: Scope) -> Option<u32> {
        let top = self.scopes.find(scope).filter(|&it| self.scopes[it].skipping)?;
        let is_inner = self.scopes.lineage(top).nth(1).is_some_and(|it| self.scopes[it].is_in_skip);
        let members = self
            .scopes
            .subtree(top)
            .filter(|&it| !self.scopes[it].halted)
            .flat_map(|it| self.scopes.members(&self.tasks, it));
        let mut waits =
            members.flat_map(|it| self.tasks.waits_of(it)).map(|it| self.tasks.wait(it));
        (!is_inner && waits.any(|it| wants_frames(it) || (it.kind.is_timer() && it.value != NEVER)))
            .then_some(top)
    }

    /// Returns the lanes of all else.
    fn go_ahead(&mut self, top: u32) -> Lanes {
        (self.clock.skip, self.scopes.ahead) =
            (Hand { now: self.clock.real.now, delta: FRAME }, Some(top));
        self.exact.stalled.clear();
        self.retime_subtree(top);
        let mut outer = std::mem::take(&mut self.lanes);
        (self.lanes.epoch, self.lanes.frame_order) = (outer.epoch, outer.frame_order);
        let (tasks, scopes) = (&self.tasks, &self.scopes);
        outer.move_to(&mut self.lanes, |it| {
            tasks.is_open(it.key())
                && scopes[tasks[it.owner.index()].scope].clock.base == Base::Skip
        });
        outer
    }

    /// Code outside the skip may have been started or woken, and its waits are for real frames.
    fn send_back_outsiders(&mut self, outer: &mut Lanes) {
        if !std::mem::take(&mut self.lanes.has_outsiders) {
            return;
        }
        let (tasks, scopes) = (&self.tasks, &self.scopes);
        self.lanes.move_to(outer, |it| {
            tasks.is_open(it.key())
                && scopes[tasks[it.owner.index()].scope].clock.base != Base::Skip
        });
    }

    fn come_back(&mut self, scope: Scope, mut outer: Lanes) {
        self.lanes.move_to(&mut outer, |_| true);
        outer.epoch = self.lanes.epoch;
        (self.lanes, self.scopes.ahead) = (outer, None);
        if let Some(top) = self.scopes.find(scope) {
            self.retime_subtree(top);
        }
        self.timers.reached(Base::Skip).clear();
    }

    fn has_conditions(&self) -> bool {
        self.lanes
            .keys(Pass::Update)
            .any(|key| self.tasks.find_wait(key).is_some_and(|it| it.kind.is_condition()))
    }

    fn needs_frames(&self) -> bool {
        let keys = Pass::ALL.into_iter().flat_map(|pass| self.lanes.keys(pass));
        let mut open = keys
            .filter_map(|key| Some((self.tasks.find_wait(key)?, self.tasks.owner(key.index()))));
        open.any(|(wait, owner)| wants_frames(wait) && !self.scopes[self.tasks[owner].scope].halted)
    }

    /// Moves the skip's clock to the next deadline or made-up frame. Returns whether that is a frame.
    fn next_moment(&mut self, next_frame: &mut Option<Nanos>) -> Option<bool> {
        if !self.scopes.to_retime.is_empty() {
            self.retime_scopes(|base| base == Base::Skip);
        }
        let now = self.clock.skip.now;
        *next_frame = self.needs_frames().then(|| next_frame.unwrap_or(now.saturating_add(FRAME)));
        let deadline =
            self.timers.first_reached(&self.tasks, &self.scopes, Base::Skip).map(|it| it.root);
        let deadline = deadline.filter(|&it| next_frame.is_none_or(|frame| it <= horizon(frame)));
        let then = deadline.or_else(|| next_frame.take())?.max(now);
        // An endless scene must not use its clock up.
        (self.scopes[self.scopes.ahead?].clock.reading_at(then).max(then) < LATE).then_some(())?;
        (self.clock.skip.now, self.lanes.frame_order) = (then, self.tasks.next_order);
        Some(deadline.is_none())
    }
}

impl Runtime {
    #[inline(never)]
    pub(super) fn run_skips(&self, waker: &mut PassWaker<'_, '_>) {
        let skipping: Vec<_> = self.peek().scopes.skipping.iter().copied().collect();
        for scope in skipping {
            let Some(top) = self.peek().ready_skip(scope) else { continue };
            let mut outer = self.state().go_ahead(top);
            self.run_ahead(&mut outer, waker);
            self.state().come_back(scope, outer);
        }
    }

    fn run_ahead(&self, outer: &mut Lanes, waker: &mut PassWaker<'_, '_>) {
        let (began, mut next_frame) = (self.peek().clock.skip.now, None);
        // It begins in the middle of a real frame.
        let mut work = self.run_made_up_passes(&[Pass::Late, Pass::EndOfFrame], outer, waker);
        loop {
            let (is_frame, now) = {
                let mut tables = self.state();
                let most = if tables.clock.skip.now - began > LONG {
                    MOST_WORK_IF_LONG
                } else {
                    MOST_WORK
                };
                let goes_on = work < most && tables.is_running_ahead();
                let Some(is_frame) = goes_on.then(|| tables.next_moment(&mut next_frame)).flatten()
                else {
                    return;
                };
                tables.set_pass(Some(Pass::Update));
                tables.lanes.is_between_frames = !is_frame;
                (is_frame, tables.clock.skip.now)
            };
            if !is_frame {
                work += self.serve_deadlines(Base::Skip, now, waker);
            }
            work += 1 + self.run_made_up_passes(&Pass::ALL, outer, waker);
            // A condition may come before what makes it hold.
            if is_frame && self.peek().has_conditions() {
                self.state().lanes.is_between_frames = true;
                work += self.run_made_up_passes(&[Pass::Update], outer, waker);
            }
        }
    }

    /// Returns how many waits there were.
    fn run_made_up_passes(
        &self,
        passes: &[Pass],
        outer: &mut Lanes,
        waker: &mut PassWaker<'_, '_>,
    ) -> usize {
        for &pass in passes {
            let mut tables = self.state();
            tables.send_back_outsiders(outer);
            if tables.is_running_ahead() && tables.lanes.keys(pass).next().is_some() {
                tables.set_pass(Some(pass));
                if self.arms.has_wide_sets() {
                    tables.flag_ties(pass);
                }
                drop(tables);
                self.serve_lane(pass, waker);
            }
        }
        let mut tables = self.state();
        tables.send_back_outsiders(outer);
        tables.lanes.len()
    }
}
