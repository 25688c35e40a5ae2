//! The order of a pass. [`Runtime::run_pass`] is all of it.

use super::serving::PassWaker;
use super::tasks::Status;
use super::timers::DueTimer;
use super::{RUNAWAY_LIMIT, Runtime, Tables, pending};
use crate::ids::Site;

use crate::time::{Base, NEVER, Nanos, horizon};

/// A point in the frame at which coroutines resume, in the order of the frame.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub enum Pass {
    /// Once for each fixed step: `fixed_update`.
    Fixed,
    /// `next_frame`, conditions, timers, and wakes from foreign futures.
    Update,
    /// `late_update`.
    Late,
    /// `end_of_frame`.
    EndOfFrame,
}

impl Pass {
    pub(crate) const ALL: [Self; 4] = [Self::Fixed, Self::Update, Self::Late, Self::EndOfFrame];
}

impl Tables {
    /// Any wait that a pass is to serve may end early, to win a tie.
    pub(super) fn flag_ties(&self, pass: Pass) {
        let timers = self.timers.due_keys(pass);
        self.lanes.keys(pass).chain(timers).for_each(|key| self.tasks.flag_arm(key));
    }

    pub(super) fn set_pass(&mut self, pass: Option<Pass>) {
        self.lanes.set_pass(pass, self.tasks.next_order);
    }
}

impl Runtime {
    /// Begins a fixed step if one is due. `at` is blamed if the frame has had too many.
    #[inline]
    pub(crate) fn next_fixed_step(&self, at: Site) -> bool {
        let mut state = self.state();
        let clock = &mut state.clock;
        clock.in_fixed_step = false;
        if !clock.owes_fixed_step() {
            return false;
        }
        if clock.steps_this_frame == RUNAWAY_LIMIT {
            drop(state);
            self.reports.warn_once(at, format_args!("{RUNAWAY_LIMIT} fixed steps in one frame; the rest is moved to the next frame. \
                 Check the fixed step, the time scale and the cap on a frame's time"));
            return false;
        }
        clock.steps_this_frame += 1;
        let step = clock.fixed_step;
        state.take_fixed_step(step);
        true
    }

    pub(crate) fn run_frame(&self, real_delta: Nanos, at: Site) {
        self.begin_frame(real_delta, None);
        while self.next_fixed_step(at) {
            self.run_pass(Pass::Fixed);
        }
        self.run_pass(Pass::Update);
        self.run_pass(Pass::Late);
        self.run_pass(Pass::EndOfFrame);
    }

    pub(crate) fn run_pass(&self, pass: Pass) {
        if self.watching.is_frame_held.get() {
            return;
        }
        #[cfg(feature = "tracing")]
        let _span = tracing::trace_span!(target: "meanwhile", "pass", ?pass).entered();
        if self.extension_has_work.take() {
            self.extension.get().inspect(|it| it.before_pass(self));
            self.settle_fully();
        }
        {
            let mut state = self.state();
            state.set_pass(Some(pass));
            state.clock.in_fixed_step &= pass == Pass::Fixed;
            if pass == Pass::Update {
                state.events.hold_woken();
                self.collect_foreign_wakes(&mut state);
            }
            if pass == Pass::Fixed && state.scopes.has_own_clocks {
                let Tables { timers, tasks, scopes, clock, .. } = &mut *state;
                timers.advance(tasks, scopes, clock, Base::Fixed);
            }
        }
        self.with_context(|seed, cx| {
            let waker = &mut PassWaker { seed, cx };
            self.lane_reached.set(0);
            if self.arms.has_wide_sets() {
                self.peek().flag_ties(pass);
            }
            self.catch_up(waker);
            if pass <= Pass::Update && self.peek().scopes.has_own_clocks {
                self.serve_exact_time(pass, waker);
            }
            self.serve_lane(pass, waker);
            if pass <= Pass::Update {
                self.serve_timers(pass, waker);
                self.serve_held_events(pass, waker);
            }
            if pass == Pass::Update {
                self.serve_foreign_wakes(waker);
                while self.stop_overdue(Base::Real) {
                    self.catch_up(waker);
                }
                if !self.peek().scopes.skipping.is_empty() {
                    self.run_skips(waker);
                }
            }
        });
        let mut state = self.state();
        state.set_pass(None);
        state.clock.in_fixed_step = false;
    }

    /// Does what the last resume left behind: its commands, and the events that it caused.
    #[inline(always)]
    pub(super) fn catch_up(&self, waker: &mut PassWaker<'_, '_>) {
        if self.pending.get() != 0 {
            self.serve_woken(waker);
        }
    }

    #[inline(never)]
    fn serve_woken(&self, waker: &mut PassWaker<'_, '_>) {
        loop {
            self.settle_fully();
            let Some(key) = self.state().events.woken.pop_front() else { break };
            self.serve(key, waker);
        }
        self.set_pending(pending::WOKEN | pending::STOPPED, false);
    }

    fn serve_exact_time(&self, pass: Pass, waker: &mut PassWaker<'_, '_>) {
        self.state().exact.stalled.clear();
        let bases =
            [Base::Fixed, Base::Game, Base::Real].into_iter().filter(|it| it.pass() == pass);
        if bases.map(|base| self.serve_deadlines(base, NEVER, waker)).sum::<usize>() > 0 {
            // What has begun at those deadlines began before this frame's time.
            let tables = &mut *self.state();
            tables.lanes.pass_order = tables.tasks.next_order;
            if self.arms.has_wide_sets() {
                tables.flag_ties(pass);
            }
        }
    }

    fn serve_timers(&self, pass: Pass, waker: &mut PassWaker<'_, '_>) {
        let Some(due) = self.state().timers.take_due(pass) else { return };
        let mut untied = due.iter().peekable();
        for (place, timer) in due.iter().enumerate() {
            let (is_real, deadline) = timer.moment();
            let mut state = self.state();
            state.timers.serving = Some((is_real, deadline));
            let ahead = |places| due.get(place + places).map(|it: &DueTimer| it.key);
            state.tasks.prefetch(ahead(12), ahead(6));
            while self.arms.has_wide_sets()
                && let Some(tied) = untied.next_if(|it| it.moment() <= (is_real, horizon(deadline)))
            {
                state.tasks.flag_arm(tied.key);
            }
            drop(state);
            self.serve(timer.key, waker);
            self.catch_up(waker);
        }
        self.state().timers.give_back(pass, due);
    }

    /// Those of scopes on the fixed clock are for the Fixed pass, unless a skip would overtake them.
    fn serve_held_events(&self, pass: Pass, waker: &mut PassWaker<'_, '_>) {
        let count = self.peek().events.held.len();
        for _ in 0..count {
            let mut state = self.state();
            let Some(key) = state.events.held.pop_front().filter(|&key| state.tasks.is_open(key))
            else {
                continue;
            };
            let scope = &state.scopes[state.tasks[state.tasks.owner(key.index())].scope];
            if scope.clock.base.pass() != pass && !(scope.is_in_skip && pass == Pass::Update) {
                state.events.held.push_back(key);
                continue;
            }
            drop(state);
            self.serve(key, waker);
            self.catch_up(waker);
        }
    }

    fn collect_foreign_wakes(&self, state: &mut Tables) {
        self.inbox.collect(&mut state.events.foreign);
        for &handle in &state.events.foreign {
            if state.tasks.status(handle) == Status::Live {
                state.tasks[handle.index()].woken = true;
            }
        }
    }

    fn serve_foreign_wakes(&self, waker: &mut PassWaker<'_, '_>) {
        let count = self.state().events.foreign.len();
        for position in 0..count {
            let handle = self.state().events.foreign[position];
            self.consult_supervisors(handle);
            let mut state = self.state();
            if !state.tasks.exists(handle) || !state.tasks[handle.index()].woken {
                continue;
            }
            let scope = state.tasks[handle.index()].scope;
            if state.scopes[scope].halted {
                state.scopes[scope].has_parked = true;
                continue;
            }
            state.tasks[handle.index()].woken = false;
            drop(state);
            self.stir(handle);
            self.resume(handle);
            self.catch_up(waker);
        }
        self.state().events.foreign.drain(..count);
    }
}
