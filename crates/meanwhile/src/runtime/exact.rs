//! Exact time: code that a deadline resumes runs at that deadline, and not at the frame's time.
//!
//! While a deadline is served, its *instant* stands for the time in exact scopes. That goes for the code that
//! it resumes, and for what that starts or wakes, until the chain passes through a scope that is not exact.

use std::cmp::Reverse;
use std::time::Duration;

use super::scopes::ROOT;
use super::serving::PassWaker;
use super::timers::Deadline;
use super::wait::{Kind, Wait, WaitKey, flag};
use super::{Pass, RUNAWAY_LIMIT, Runtime, Tables};
use crate::FrameTime;
use crate::ids::Site;
use crate::time::{Base, Nanos, ScopeClock, horizon};

#[derive(Clone, Copy)]
pub(super) struct Instant {
    /// That of the deadline's scope. Going by way of the root's would round.
    clock: ScopeClock,
    root: Nanos,
    local: Nanos,
}

#[derive(Default)]
pub(crate) struct Exact {
    instant: Option<Instant>,
    /// The running code is at that instant.
    is_on_instant: bool,
    /// The outermost exact scopes that have reached the limit on this pass.
    pub(super) stalled: Vec<u32>,
}

impl Instant {
    fn on(&self, clock: &ScopeClock) -> Option<Nanos> {
        if *clock == self.clock {
            Some(self.local)
        } else {
            (clock.base == self.clock.base).then(|| clock.reading_at(self.root))
        }
    }
}

impl Exact {
    #[inline]
    pub(super) fn is_serving(&self) -> bool {
        self.instant.is_some()
    }

    /// The flag for a wait that begins now.
    #[inline]
    pub(super) fn flag(&self) -> u8 {
        if self.is_on_instant { flag::ON_INSTANT } else { 0 }
    }
}

impl Tables {
    #[inline]
    fn instant_in(&self, scope: u32) -> Option<Nanos> {
        let instant = self
            .exact
            .instant
            .as_ref()
            .filter(|_| self.exact.is_on_instant && self.scopes[scope].is_exact)?;
        instant.on(&self.scopes[scope].clock)
    }

    /// A scope's time for the running code, even during a fixed step.
    #[inline]
    pub(crate) fn now_in(&self, scope: u32) -> Nanos {
        let node = &self.scopes[scope];
        self.instant_in(scope).unwrap_or_else(|| node.clock.now(&self.clock).max(node.latest))
    }

    #[inline]
    pub(crate) fn time_in(&self, scope: u32) -> FrameTime {
        let clock = &self.scopes[scope].clock;
        let mut time = clock.time(&self.clock);
        if self.scopes.has_own_clocks && !(time.is_fixed_step && clock.base < Base::Fixed) {
            time.now = Duration::from_nanos(self.now_in(scope));
            time.is_fixed_step |= clock.base == Base::Skip && self.lanes.pass == Some(Pass::Fixed);
        }
        if self.clock.shifts != [0; 2] {
            let is_fixed =
                clock.base == Base::Fixed || (self.clock.in_fixed_step && clock.base < Base::Fixed);
            let now = time.now.as_nanos() as Nanos;
            time.now = Duration::from_nanos(
                now.saturating_add_signed(self.clock.shifts[usize::from(is_fixed)]),
            );
        }
        time
    }

    /// Keeps a scope's time from going back once the instant has passed.
    fn note_instant(&mut self, scope: u32) {
        if let Some(now) = self.instant_in(scope) {
            self.scopes[scope].latest = self.scopes[scope].latest.max(now);
        }
    }

    /// Brings the scopes beneath one whose settings have changed in line with it.
    pub(super) fn spread_exactness(&mut self, top: u32) {
        self.scopes.has_own_clocks = true;
        for index in self.scopes.subtree(top).collect::<Vec<_>>() {
            let above = (index != ROOT).then(|| &self.scopes[self.scopes[index].parent]);
            let (in_skip, in_exact) =
                above.map_or((false, false), |it| (it.is_in_skip, it.is_exact));
            let node = &mut self.scopes[index];
            node.is_in_skip = in_skip || node.skipping;
            let is_exact = in_exact || node.exact || node.skipping;
            if std::mem::replace(&mut node.is_exact, is_exact) != is_exact {
                self.refile(index);
            }
        }
    }

    /// Must [`enter_instant`](Self::enter_instant) be called?
    #[inline(always)]
    pub(super) fn is_off_the_frame(&self) -> bool {
        self.exact.is_serving() || self.scopes.ahead.is_some()
    }

    /// Comes before a coroutine runs while a deadline is served, or a skip. Returns what to give to
    /// [`leave_instant`](Self::leave_instant).
    #[inline(never)]
    pub(super) fn enter_instant(&mut self, task: u32, may_be_on_it: bool) -> bool {
        self.lanes.has_outsiders |= self.scopes[self.tasks[task].scope].clock.base != Base::Skip;
        let is_on_it = may_be_on_it && self.can_be_on_instant(task);
        let was_on_it = std::mem::replace(&mut self.exact.is_on_instant, is_on_it);
        self.note_instant(self.tasks[task].scope);
        was_on_it
    }

    fn can_be_on_instant(&self, task: u32) -> bool {
        let scope = &self.scopes[self.tasks[task].scope];
        scope.is_exact && self.exact.instant.is_some_and(|it| it.clock.base == scope.clock.base)
    }

    /// The same for one that the running code starts, or consults.
    pub(super) fn pass_instant_on(&mut self, task: u32) -> bool {
        self.enter_instant(task, self.exact.is_on_instant)
    }

    pub(super) fn leave_instant(&mut self, was_on_it: bool) {
        self.exact.is_on_instant = was_on_it;
    }

    #[inline(never)]
    pub(super) fn open_tween_on_own_clock(&mut self, owner: u32, end: Nanos, at: Site) -> WaitKey {
        let scope = &self.scopes[self.tasks[owner].scope];
        let (pass, is_exact) = (scope.clock.base.pass(), scope.is_exact);
        let key = self.lanes.open_once(&mut self.tasks, owner, (Kind::Tween, end), pass, at);
        if is_exact {
            // One that begins at a deadline is given its share in the same frame.
            self.tasks.wait_mut(key.index()).flags |=
                if self.scopes.ahead.is_none() { self.exact.flag() } else { 0 };
            self.file(key.index());
        }
        key
    }

    /// An event comes at the instant, unless its wait began later: at this frame's time.
    pub(super) fn stamp_event(&mut self, key: WaitKey) {
        let (on_instant, wait) = (self.exact.flag(), self.tasks.wait_mut(key.index()));
        let began_before = wait.order < self.lanes.frame_order || wait.has(flag::ON_INSTANT);
        wait.flags = wait.flags & !flag::ON_INSTANT | if began_before { on_instant } else { 0 };
    }

    /// Does a wait's deadline count as the same moment as the one being served?
    pub(super) fn ties_with_instant(&self, wait: &Wait, owner: u32) -> bool {
        let is_exact = wait.kind.has_deadline() && wait.kind != Kind::SleepReal && !wait.is_due();
        is_exact
            && self
                .instant_in(self.tasks[owner].scope)
                .is_some_and(|now| wait.value <= horizon(now))
    }

    /// A skip's passes are not for what is outside it. A tween on exact time keeps its place in the lane, as
    /// that settles ties between the ends of tweens.
    #[inline(never)]
    pub(super) fn may_tie_in_lane(&self, wait: &Wait, owner: u32) -> bool {
        let scope = &self.scopes[self.tasks[owner].scope];
        (self.scopes.ahead.is_none() || scope.clock.base == Base::Skip)
            && !(scope.is_exact && wait.kind == Kind::Tween)
    }

    /// What wins a tie runs at its own deadline.
    pub(super) fn move_instant(&mut self, deadline: Nanos, owner: u32) {
        let clock = self.scopes[self.tasks[owner].scope].clock;
        if let Some(instant) = &mut self.exact.instant {
            (instant.clock, instant.local) = (clock, deadline);
        }
        self.note_instant(self.tasks[owner].scope);
    }

    fn outermost_exact(&self, scope: u32) -> u32 {
        self.scopes
            .lineage(scope)
            .take_while(|&it| self.scopes[it].is_exact)
            .last()
            .unwrap_or(scope)
    }

    /// Opens the wait of a coroutine that has reached the limit on a pass.
    pub(super) fn hold_over(&mut self, task: u32, at: Site) -> WaitKey {
        let key = self.open_in_lane(task, Kind::NextFrame, Pass::Update, at);
        let instant = self.instant_in(self.tasks[task].scope);
        self.stall(task);
        instant.into_iter().for_each(|now| self.hold_at(key, now));
        key
    }

    /// Makes a wait for the next frame one that is [held over](Wait::is_held_over).
    pub(crate) fn hold_at(&mut self, key: WaitKey, instant: Nanos) {
        let wait = self.tasks.wait_mut(key.index());
        (wait.kind, wait.value, wait.flags) =
            (Kind::Tween, instant, wait.flags | flag::PASSED_OVER);
        if !wait.has(flag::PARKED) {
            self.file(key.index());
        }
    }

    /// Keeps a coroutine's whole exact scope at the instant being served until the next frame.
    fn stall(&mut self, task: u32) {
        let scope = self.tasks[task].scope;
        if let Some(top) = self.scopes.ahead {
            return self.exact.stalled.push(top.0.index());
        }
        let is_open = self.scopes[scope].open;
        let Some(instant) = self.exact.instant.filter(|_| self.exact.is_on_instant && is_open)
        else {
            return;
        };
        let top = self.outermost_exact(scope);
        self.exact.stalled.push(top);
        for index in self.scopes.subtree(top).collect::<Vec<_>>() {
            if let Some(now) = instant.on(&self.scopes[index].clock) {
                self.scopes[index].clock.set(&self.clock, now);
                self.scopes[index].latest = 0;
                self.refile(index);
            }
        }
        // The clocks now say what the instant did.
        self.exact.is_on_instant = false;
    }

    /// Stops or starts a subtree's clocks at the instant, and not at the frame's end. A machine's push and pop do
    /// that, so that the state beneath loses the same time at any frame rate.
    pub(super) fn retime_at_instant(&mut self, top: u32) {
        let Some(instant) = self.exact.instant.filter(|_| self.instant_in(top).is_some()) else {
            return;
        };
        for index in self.scopes.subtree(top).collect::<Vec<_>>() {
            let ((base, rate), node) = (self.wanted_clock(index), &mut self.scopes[index]);
            let is_changed = base == node.clock.base && rate != node.clock.rate;
            if let Some(local) = instant.on(&node.clock).filter(|_| is_changed) {
                node.clock.retime(&self.clock, base, rate);
                (node.clock.frame.root, node.clock.frame.local) = (instant.root, local);
                self.refile(index);
            }
        }
    }

    /// Sets the instant to a deadline's. Returns whether its coroutine may resume in this pass.
    fn come_to(&mut self, deadline: Deadline) -> bool {
        let (index, owner) = (deadline.key().index(), self.tasks.owner(deadline.key().index()));
        let scope = self.tasks[owner].scope;
        if !self.exact.stalled.is_empty()
            && self.exact.stalled.contains(&self.outermost_exact(scope))
        {
            return false;
        }
        let clock = self.scopes[scope].clock;
        let is_real = self.tasks.wait(index).kind == Kind::SleepReal;
        let local = if is_real { clock.reading_at(deadline.root) } else { deadline.local };

        self.exact.instant = Some(Instant { clock, root: deadline.root, local });
        self.tasks.wait_mut(index).flags |= flag::ON_INSTANT;
        true
    }
}

impl Runtime {
    /// Serves in order the deadlines that a clock has reached, up to `limit`, with those that they begin.
    /// Returns how many.
    #[inline(never)]
    pub(super) fn serve_deadlines(
        &self,
        base: Base,
        limit: Nanos,
        waker: &mut PassWaker<'_, '_>,
    ) -> usize {
        let (mut put_off, mut count, mut flagged) = (Vec::new(), 0, 0);
        while let Some(deadline) = self.next_deadline(base, limit) {
            if !self.state().come_to(deadline) || self.reaches_limit(deadline.key()) {
                put_off.push(Reverse(deadline));
                continue;
            }
            if self.arms.has_wide_sets() {
                self.flag_ties_with(deadline, base, &mut flagged);
            }
            self.serve(deadline.key(), waker);
            self.catch_up(waker);
            count += 1;
        }
        let tables = &mut *self.state();
        (tables.exact.instant, tables.exact.is_on_instant) = (None, false);
        tables.timers.reached(base).extend(put_off);
        count
    }

    fn next_deadline(&self, base: Base, limit: Nanos) -> Option<Deadline> {
        let tables = &mut *self.state();
        let goes_on = base != Base::Skip || tables.is_running_ahead();
        let first = tables.timers.first_reached(&tables.tasks, &tables.scopes, base);
        first
            .filter(|it| goes_on && it.root <= limit)
            .inspect(|_| _ = tables.timers.reached(base).pop())
    }

    /// Counts a deadline against its coroutine.
    fn reaches_limit(&self, key: WaitKey) -> bool {
        let mut tables = self.state();
        let (owner, at) = (tables.tasks.owner(key.index()), tables.tasks.wait(key.index()).at);
        let spent = tables.spent(owner);
        if spent.waits < RUNAWAY_LIMIT {
            spent.waits += 1;
            return false;
        }
        tables.enter_instant(owner, true);
        tables.stall(owner);
        drop(tables);
        self.reports.warn_of_runaway(at, "waits in one coroutine");
        true
    }

    /// Has wide sets poll the arms whose deadlines tie with this one. Those up to `flagged` have been.
    fn flag_ties_with(&self, deadline: Deadline, base: Base, flagged: &mut Nanos) {
        let tables = &mut *self.state();
        let clock =
            tables.scopes[tables.tasks[tables.tasks.owner(deadline.key().index())].scope].clock;
        let limit = clock.root_deadline(horizon(deadline.local)).max(deadline.root);
        if limit <= *flagged {
            return;
        }
        *flagged = limit;
        let (reached, mut tied) = (tables.timers.reached(base), Vec::new());
        while let Some(&Reverse(next)) = reached.peek().filter(|it| it.0.root <= limit) {
            tied.extend(reached.pop());
            tables.tasks.flag_arm(next.key());
        }
        reached.extend(tied);
    }
}
