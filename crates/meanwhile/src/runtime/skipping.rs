//! Skipping: a scope runs ahead of the frame, from deadline to deadline.
//!
//! For that time it follows a clock of its own, [`Base::Skip`], and its waits are in lanes of their own.

use super::lanes::Lanes;
use super::scopes::Scopes;
use super::serving::PassWaker;
use super::wait::{Wait, flag};
use super::{Command, Happening, Pass, Runtime, ScopeChange, Tables};
use crate::Scope;
use crate::ids::NIL;
use crate::time::clock::Hand;
use crate::time::{Base, LATE, NEVER, Nanos, horizon};

/// The length of a made-up frame.
pub(super) const FRAME: Nanos = 16_666_667;

/// How many waits a skip may serve in one frame, and how many once it has gone on for `LONG`.
const MOST_WORK: usize = 4_000_000;
const MOST_WORK_IF_LONG: usize = 10_000;
const LONG: Nanos = 660_000_000_000;

/// How many conditions may make each other hold at one moment, against the order in which they are checked.
const MOST_CHECKS: usize = 16;

#[derive(Clone, Copy)]
struct Moment {
    then: Nanos,
    is_frame: bool,
}

fn wants_frames(wait: &Wait) -> bool {
    wait.lane.is_some() && (!wait.kind.is_condition() || wait.has(flag::WANTS_FRAMES))
}

impl Tables {
    pub(super) fn set_skipping(&mut self, index: u32, skipping: bool) {
        let scope = self.scopes.id(index);
        let occupied = if skipping { self.occupied(index) } else { Vec::new() };
        self.scopes[index].skipping = !occupied.is_empty();
        let has_changed = match occupied.is_empty() {
            true => self.scopes.skipping.remove(&scope).is_some(),
            false => self.scopes.skipping.insert(scope, occupied).is_none(),
        };
        if has_changed {
            self.spread_exactness(index);
        }
    }

    /// The scopes in a subtree that have coroutines.
    fn occupied(&self, top: u32) -> Vec<Scope> {
        let scopes = &self.scopes;
        scopes
            .subtree(top)
            .filter(|&it| scopes[it].newest_task != NIL)
            .map(|it| scopes.id(it))
            .collect()
    }

    /// Ends a skip if it has nothing left in it. It is searched only once all that it was known to have has gone.
    pub(crate) fn end_skip_if_spent(&mut self, scope: Scope) {
        let Scopes { skipping, nodes, .. } = &mut self.scopes;
        let Some(known) = skipping.get_mut(&scope) else { return };
        let is_empty =
            |it: &mut Scope| nodes.get(it.0).is_none_or(|it| !it.open || it.newest_task == NIL);
        while known.pop_if(is_empty).is_some() {}
        if known.is_empty() {
            match self.scopes.find(scope) {
                Some(index) => self.set_skipping(index, true),
                None => _ = self.scopes.skipping.remove(&scope),
            }
        }
    }

    /// The same for each skip that `scope` is in.
    #[cold]
    pub(super) fn end_spent_skips_over(&mut self, scope: Scope) {
        let mut next = self.scopes.find(scope);
        while let Some(index) = next.filter(|&it| it != NIL && self.scopes[it].is_in_skip) {
            self.end_skip_if_spent(self.scopes.id(index));
            next = Some(self.scopes[index].parent);
        }
    }

    #[inline]
    pub(super) fn is_running_ahead(&self) -> bool {
        let top = self.scopes.ahead.and_then(|it| self.scopes.get(it));
        top.is_some_and(|it| it.skipping && !it.halted) && self.exact.stalled.is_empty()
    }

    /// Gives its index, if it is the outermost of the skips and has a deadline or a wait for a pass.
    fn ready_skip(&self, scope: Scope) -> Option<u32> {
        let (scopes, tasks) = (&self.scopes, &self.tasks);
        let top = scopes.find(scope).filter(|&it| scopes[it].skipping && !scopes[it].halted)?;
        if scopes.lineage(top).nth(1).is_some_and(|it| scopes[it].is_in_skip) {
            return None;
        }
        let goes_on =
            |wait: &Wait| wants_frames(wait) || (wait.kind.is_timer() && wait.value != NEVER);
        let mut members = scopes.subtree(top).flat_map(|it| scopes.members(tasks, it));
        let is_ready = members.any(|it| {
            self.grace_left(it).is_some()
                || (!scopes[tasks[it].scope].halted
                    && tasks.waits_of(it).any(|it| goes_on(tasks.wait(it))))
        });
        is_ready.then_some(top)
    }

    /// Returns the lanes of all else. The skip's waits keep their entries there too, as finding those would
    /// take a look at every other.
    fn go_ahead(&mut self, top: u32) -> Lanes {
        (self.clock.skip, self.scopes.ahead) =
            (Hand { now: self.clock.real.now, delta: FRAME }, Some(self.scopes.id(top)));
        self.exact.stalled.clear();
        let outer = std::mem::take(&mut self.lanes);
        (self.lanes.epoch, self.lanes.frame_order) = (outer.epoch, outer.frame_order);
        self.retime_subtree(top);
        let scopes = &self.scopes;
        let members: Vec<_> =
            scopes.subtree(top).flat_map(|it| scopes.members(&self.tasks, it)).collect();
        for member in members {
            self.tasks[member].revise();
            self.skip_grace(member);
            for index in self.tasks.waits_of(member) {
                let wait = self.tasks.wait(index);
                if let Some(pass) = wait.lane.filter(|_| !wait.has(flag::PARKED)) {
                    self.lanes.put_back(&self.tasks, index, pass);
                }
            }
        }
        outer
    }

    /// Code outside the skip may have been started or woken, and its waits are for real frames.
    fn send_back_outsiders(&mut self, outer: &mut Lanes) {
        if !std::mem::take(&mut self.lanes.has_outsiders) {
            return;
        }
        let (tasks, scopes) = (&self.tasks, &self.scopes);
        self.lanes.move_to(outer, |key| {
            tasks.is_open(key)
                && scopes[tasks[tasks.owner(key.index())].scope].clock.base != Base::Skip
        });
    }

    fn come_back(&mut self, scope: Scope, mut outer: Lanes) {
        self.lanes.move_to(&mut outer, |_| true);
        outer.epoch = self.lanes.epoch;
        (self.lanes, self.scopes.ahead) = (outer, None);
        if let Some(top) = self.scopes.find(scope) {
            self.retime_subtree(top);
        }
        self.bring_graces_back();
        self.timers.reached(Base::Skip).clear();
    }

    fn has_conditions(&mut self) -> bool {
        let (lanes, tasks) = (&mut self.lanes, &self.tasks);
        let is_condition = |key| tasks.find_wait(key).is_some_and(|it| it.kind.is_condition());
        lanes.has_conditions = lanes.has_conditions
            && Pass::ALL.into_iter().any(|it| lanes.keys(it).any(is_condition));
        lanes.has_conditions
    }

    fn needs_frames(&mut self) -> bool {
        let Self { lanes, tasks, scopes, .. } = self;
        let needs = Pass::ALL.into_iter().flat_map(|pass| lanes.keys(pass)).any(|key| {
            tasks.find_wait(key).is_some_and(wants_frames)
                && !scopes[tasks[tasks.owner(key.index())].scope].halted
        });
        if !needs {
            // No pass will drop the stale entries, which would be looked at after every deadline.
            lanes.prune(tasks);
        }
        needs
    }

    /// The next deadline or made-up frame, if the skip goes on. `next_frame` keeps the frames evenly spaced.
    fn next_moment(&mut self, next_frame: &mut Option<Nanos>) -> Option<Moment> {
        self.is_running_ahead().then_some(())?;
        if !self.scopes.to_retime.is_empty() {
            self.retime_scopes(|base| base == Base::Skip);
            self.scopes.to_retime_after_skips.append(&mut self.scopes.to_retime);
        }
        let now = self.clock.skip.now;
        let deadline =
            self.timers.first_reached(&self.tasks, &self.scopes, Base::Skip).map(|it| it.root);
        let deadline = deadline.into_iter().chain(self.graces.first_skipped()).min();
        let is_first = |frame: Nanos| deadline.is_some_and(|it| it <= horizon(frame));
        if !next_frame.is_some_and(is_first) {
            let frame = next_frame.unwrap_or(now.saturating_add(FRAME));
            *next_frame = self.needs_frames().then_some(frame);
        }
        let deadline = deadline.filter(|_| next_frame.is_none_or(is_first));
        let then = deadline.or(*next_frame)?.max(now);
        // An endless scene must not use its clock up.
        (self.scopes.get(self.scopes.ahead?)?.clock.reading_at(then).max(then) < LATE)
            .then_some(Moment { then, is_frame: deadline.is_none() })
    }

    fn come_to_moment(&mut self, moment: Moment) {
        (self.clock.skip.now, self.lanes.frame_order) = (moment.then, self.tasks.next_order);
        self.set_pass(Some(Pass::Update));
        self.lanes.is_between_frames = !moment.is_frame;
    }
}

impl Runtime {
    pub(crate) fn end_skips_here(&self) {
        self.settle_if_able();
        let skips: Vec<_> = {
            let Tables { scopes, tasks, .. } = &*self.peek();
            let around = scopes.lineage(tasks[self.current().index()].scope);
            around
                .take_while(|&it| scopes[it].open)
                .filter(|&it| scopes[it].skipping)
                .map(|it| scopes.id(it))
                .collect()
        };
        skips
            .into_iter()
            .for_each(|it| self.submit(Command::Change(it, ScopeChange::Skipping(false))));
    }

    #[inline(never)]
    pub(super) fn run_skips(&self, waker: &mut PassWaker<'_, '_>) {
        let skipping: Vec<_> = self.peek().scopes.skipping.keys().copied().collect();
        for scope in skipping {
            self.state().end_skip_if_spent(scope);
            let Some(top) = self.peek().ready_skip(scope) else { continue };
            self.tell(Happening::Skipping(scope));
            let mut outer = self.state().go_ahead(top);
            self.run_ahead(&mut outer, waker);
            self.state().come_back(scope, outer);
        }
        let scopes = &mut self.state().scopes;
        scopes.to_retime.append(&mut scopes.to_retime_after_skips);
    }

    fn run_ahead(&self, outer: &mut Lanes, waker: &mut PassWaker<'_, '_>) {
        let (began, mut next_frame) = (self.peek().clock.skip.now, None);
        // It begins in the middle of a real frame.
        let mut work = self.run_made_up_passes(&[Pass::Late, Pass::EndOfFrame], outer, waker);
        let mut next: Option<Moment> = None;
        loop {
            // A frame that follows a frame checks them itself, as in play.
            if next.is_none_or(|it| !it.is_frame) {
                let checked = self.check_conditions(outer, waker);
                work += checked;
                if checked > 0 || next.is_none() {
                    next = self.state().next_moment(&mut next_frame);
                }
            }
            let is_long = self.peek().clock.skip.now - began > LONG;
            let most = if is_long { MOST_WORK_IF_LONG } else { MOST_WORK };
            let Some(moment) = next.take().filter(|_| work < most) else { return };
            self.state().come_to_moment(moment);
            if moment.is_frame {
                work += 1 + self.run_made_up_passes(&Pass::ALL, outer, waker);
                next_frame = None;
                next = self.state().next_moment(&mut next_frame);
            } else {
                work += 1 + self.serve_moment(moment.then, outer, waker);
            }
        }
    }

    /// Serves the deadlines up to `now`, and returns how many there were.
    fn serve_moment(&self, now: Nanos, outer: &mut Lanes, waker: &mut PassWaker<'_, '_>) -> usize {
        let count = self.serve_deadlines(Base::Skip, now, waker);
        while self.peek().is_running_ahead() && self.stop_overdue(Base::Skip) {
            self.catch_up(waker);
        }
        self.state().send_back_outsiders(outer);
        count
    }

    /// Goes on until nothing comes of it, since a condition may be checked before what makes it hold. Returns
    /// how many waits there were.
    fn check_conditions(&self, outer: &mut Lanes, waker: &mut PassWaker<'_, '_>) -> usize {
        let progress = |tables: &Tables| (tables.tasks.next_order, tables.tasks.len());
        let (mut work, mut before) = (0, None);
        for _ in 0..MOST_CHECKS {
            let mut tables = self.state();
            if !tables.has_conditions() || before.replace(progress(&tables)) == before {
                break;
            }
            tables.lanes.is_between_frames = true;
            drop(tables);
            work += self.run_made_up_passes(&Pass::ALL, outer, waker);
        }
        work
    }

    /// Returns how many waits there were.
    fn run_made_up_passes(
        &self,
        passes: &[Pass],
        outer: &mut Lanes,
        waker: &mut PassWaker<'_, '_>,
    ) -> usize {
        let mut work = 0;
        for &pass in passes {
            let mut tables = self.state();
            if tables.lanes.len(pass) > 0 && tables.is_running_ahead() {
                work += tables.lanes.len(pass);
                tables.set_pass(Some(pass));
                if self.arms.has_wide_sets() {
                    tables.lanes.keys(pass).for_each(|key| tables.tasks.flag_arm(key));
                }
                drop(tables);
                self.serve_lane(pass, waker);
                self.state().send_back_outsiders(outer);
            }
        }
        work
    }
}
