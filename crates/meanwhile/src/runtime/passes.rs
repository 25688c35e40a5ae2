//! The order of a pass. [`Runtime::run_pass`] is all of it.

use std::collections::VecDeque;
use std::mem::take;

use super::lanes::Lane;
use super::serving::Lender;
use super::tasks::Status;
use super::wait::{Wait, WaitKey};
use super::{RUNAWAY_LIMIT, Runtime, State, pending};
use crate::ids::Site;
use crate::time::{Base, Nanos, horizon};
use crate::{Handle, raw};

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

/// Packed, as a frame sorts many of them.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
pub(super) struct DueTimer {
    /// The order of service in one number: the clock, the deadline, and 63 bits of the wait's order.
    rank: u128,
    key: WaitKey,
}

impl DueTimer {
    #[inline(always)]
    pub(super) fn new(index: u32, wait: &Wait) -> Self {
        let rank = (wait.base() as u128) << 127 | u128::from(wait.value) << 63;
        Self { rank: rank | u128::from(wait.order), key: WaitKey::new(index, wait) }
    }

    #[inline(always)]
    fn moment(self) -> (Base, Nanos) {
        (if self.rank >> 127 == 0 { Base::Game } else { Base::Real }, (self.rank >> 63) as Nanos)
    }
}

#[derive(Default)]
pub(super) struct Queues {
    /// Indexed by [`Pass`].
    pub(super) lanes: [Lane; 4],
    pub(super) due_timers: Vec<DueTimer>,
    /// Events to serve as soon as the coroutine that is running has suspended.
    pub(super) woken: VecDeque<WaitKey>,
    /// Events that came between frames, which wait for the Update pass.
    pub(super) held: VecDeque<WaitKey>,
    /// Coroutines that foreign code has woken.
    pub(super) foreign: Vec<Handle>,

    pub(super) pass: Option<Pass>,
    /// The clock and deadline of the timer being served.
    pub(super) timer: Option<(Base, Nanos)>,
    /// Counts passes, and the gaps between them.
    pub(super) epoch: u64,
    /// Waits with at least this `order` began in the current frame, or pass.
    pub(super) frame_order: u64,
    pass_order: u64,
}

impl Queues {
    pub(super) fn begin_frame(&mut self, next_order: u64) {
        self.frame_order = next_order;
        self.hold_woken();
    }

    fn hold_woken(&mut self) {
        if !self.woken.is_empty() {
            self.held.append(&mut self.woken);
        }
    }

    /// Did a wait in this pass's lane begin early enough for it?
    #[inline(always)]
    pub(super) fn is_ripe(&self, wait: &Wait) -> bool {
        wait.order < self.frame_order
            || (!wait.kind.skips_its_frame() && wait.order < self.pass_order)
    }
}

impl State {
    pub(super) fn lane_of(&self, index: u32) -> Option<Pass> {
        let chosen = self.tasks.attachment(index).and_then(|attachment| attachment.lane);
        chosen.or(self.tasks.wait(index).kind.lane())
    }

    /// Any wait that a pass is to serve may end early, to win a tie.
    fn flag_ties(&self, pass: Pass) {
        let timers = self.queues.due_timers.iter().map(|timer| timer.key);
        let lane = self.queues.lanes[pass as usize].keys().iter().copied();
        lane.chain(timers).for_each(|key| self.tasks.flag_arm(key));
    }

    fn set_pass(&mut self, pass: Option<Pass>) {
        self.queues.pass = pass;
        self.queues.epoch += 1;
        self.queues.pass_order = self.tasks.next_order;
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
            self.warn_of_fixed_steps(at);
            return false;
        }
        clock.steps_this_frame += 1;
        clock.take_fixed_step(clock.fixed_step);
        true
    }

    pub(crate) fn run_frame(&self, real_delta: Nanos, at: Site) {
        self.state().advance(real_delta, None);
        while self.next_fixed_step(at) {
            self.run_pass(Pass::Fixed);
        }
        self.run_pass(Pass::Update);
        self.run_pass(Pass::Late);
        self.run_pass(Pass::EndOfFrame);
    }

    pub(crate) fn run_pass(&self, pass: Pass) {
        #[cfg(feature = "tracing")]
        let _span = tracing::trace_span!(target: "meanwhile", "pass", ?pass).entered();
        {
            let mut state = self.state();
            state.set_pass(Some(pass));
            state.clock.in_fixed_step &= pass == Pass::Fixed;
            if pass == Pass::Update {
                state.queues.hold_woken();
                self.collect_foreign_wakes(&mut state);
            }
            if self.arms.has_wide_sets() {
                state.flag_ties(pass);
            }
        }
        raw::with_waker(&self.inbox, |seed, cx| {
            let lender = &mut Lender { seed, cx };
            self.catch_up(lender);
            self.serve_lane(pass, lender);
            if pass == Pass::Update {
                self.serve_timers(lender);
                self.serve_held_events(lender);
                self.serve_foreign_wakes(lender);
            }
        });
        let mut state = self.state();
        state.set_pass(None);
        state.clock.in_fixed_step = false;
    }

    /// Does what the last resume left behind: its commands, and the events that it caused.
    #[inline(always)]
    fn catch_up(&self, lender: &mut Lender<'_, '_>) {
        if self.pending.get() != 0 {
            self.serve_woken(lender);
        }
    }

    #[inline(never)]
    fn serve_woken(&self, lender: &mut Lender<'_, '_>) {
        loop {
            self.settle_fully();
            let Some(key) = self.state().queues.woken.pop_front() else { break };
            self.serve(key, false, lender);
        }
        self.set_pending(pending::WOKEN | pending::STOPPED, false);
    }

    #[inline(never)]
    fn serve_lane(&self, pass: Pass, lender: &mut Lender<'_, '_>) {
        let mut keys = {
            let State { tasks, queues, .. } = &mut *self.state();
            if queues.lanes[pass as usize].keys().is_empty() {
                return;
            }
            queues.lanes[pass as usize].begin_pass(tasks)
        };
        let (slots, mut kept) = (&mut keys[..], 0);
        for next in 0..slots.len() {
            let key = slots[next];
            if self.serve(key, true, lender) {
                slots[kept] = key;
                kept += 1;
            }
            self.catch_up(lender);
        }
        keys.truncate(kept);
        self.state().queues.lanes[pass as usize].end_pass(keys);
    }

    fn serve_timers(&self, lender: &mut Lender<'_, '_>) {
        let mut due = take(&mut self.state().queues.due_timers);
        due.sort_unstable_by_key(|timer| timer.rank);
        let mut untied = due.iter().peekable();
        for timer in &due {
            let (base, deadline) = timer.moment();
            self.state().queues.timer = Some((base, deadline));
            while self.arms.has_wide_sets()
                && let Some(tied) = untied.next_if(|it| it.moment() <= (base, horizon(deadline)))
            {
                self.peek().tasks.flag_arm(tied.key);
            }
            self.serve(timer.key, false, lender);
            self.catch_up(lender);
        }
        due.clear();
        let queues = &mut self.state().queues;
        queues.timer = None;
        // A scope that was unpaused meanwhile has added timers for the next frame.
        due.append(&mut queues.due_timers);
        queues.due_timers = due;
    }

    fn serve_held_events(&self, lender: &mut Lender<'_, '_>) {
        loop {
            let Some(key) = self.state().queues.held.pop_front() else { break };
            self.serve(key, false, lender);
            self.catch_up(lender);
        }
    }

    fn collect_foreign_wakes(&self, state: &mut State) {
        self.inbox.collect(&mut state.queues.foreign);
        for &handle in &state.queues.foreign {
            if state.tasks.status(handle) == Status::Live {
                state.tasks[handle.index()].woken = true;
            }
        }
    }

    fn serve_foreign_wakes(&self, lender: &mut Lender<'_, '_>) {
        let count = self.state().queues.foreign.len();
        for position in 0..count {
            let handle = self.state().queues.foreign[position];
            self.consult_supervisors(handle);
            let mut state = self.state();
            if !state.tasks.exists(handle) || !state.tasks[handle.index()].woken {
                continue;
            }
            let scope = state.tasks[handle.index()].scope;
            if state.scopes.is_halted(scope) {
                state.scopes[scope].has_parked = true;
                continue;
            }
            state.tasks[handle.index()].woken = false;
            drop(state);
            self.stir(handle);
            self.resume(handle);
            self.catch_up(lender);
        }
        self.state().queues.foreign.drain(..count);
    }
}
