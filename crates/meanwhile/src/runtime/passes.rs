//! The order of a pass. [`Runtime::run_pass`] is all of it.

use std::collections::VecDeque;
use std::mem::take;

use super::lanes::Lane;
use super::tasks::{Body, Status};
use super::wait::{Kind, Wait, WaitKey, flag};
use super::{RUNAWAY_LIMIT, Runtime, State, pending};
use crate::Handle;
use crate::ids::Site;
use crate::panic::{Cause, catch};
use crate::time::{Base, Nanos};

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

    /// The first order that is too new for this pass, in a wait of this kind.
    pub(super) fn first_new(&self, kind: Kind) -> u64 {
        if kind.skips_its_frame() { self.frame_order } else { self.pass_order }
    }

    /// Did a wait in this pass's lane begin early enough for it?
    pub(super) fn is_ripe(&self, wait: &Wait) -> bool {
        wait.order < self.first_new(wait.kind)
    }
}

impl State {
    pub(super) fn lane_of(&self, index: u32) -> Option<Pass> {
        let chosen = self.tasks.attachment(index).and_then(|attachment| attachment.lane);
        chosen.or(self.tasks.wait(index).kind.lane())
    }

    /// The short way through [`Runtime::serve`] for a timer in a coroutine's slot, if nothing is in
    /// the way: closes it, and gives the body to poll.
    #[inline(always)]
    fn take_plain_timer(&mut self, key: WaitKey) -> Option<(Handle, Body)> {
        let task = self.tasks.slot_mut(key.index())?;
        if !key.has_stamp_of(&task.wait)
            || !task.wait.kind.is_timer()
            || task.wait.has(flag::ATTACHED)
            || task.status != Status::Live
            || self.scopes.needs_care(task.scope)
        {
            return None;
        }
        let body = task.body.take()?;
        task.wait.kind = Kind::Closed;
        Some((task.handle, body))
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
        }
        self.catch_up();
        self.serve_lane(pass);
        if pass == Pass::Update {
            self.serve_timers();
            self.serve_held_events();
            self.serve_foreign_wakes();
        }
        let mut state = self.state();
        state.set_pass(None);
        state.clock.in_fixed_step = false;
    }

    /// Does what the last resume left behind: its commands, and the events that it caused.
    #[inline(always)]
    pub(super) fn catch_up(&self) {
        if self.pending.get() != 0 {
            self.serve_woken();
        }
    }

    #[inline(never)]
    fn serve_woken(&self) {
        loop {
            self.settle_fully();
            let Some(key) = self.state().queues.woken.pop_front() else { break };
            self.serve(key);
        }
        self.set_pending(pending::WOKEN, false);
    }

    fn serve_timers(&self) {
        let mut due = take(&mut self.state().queues.due_timers);
        due.sort_unstable_by_key(|timer| timer.rank);
        for timer in due.drain(..) {
            let plain = {
                let mut state = self.state();
                state.queues.timer = Some(timer.moment());
                state.take_plain_timer(timer.key)
            };
            match plain {
                Some((handle, body)) => {
                    self.serving.set(timer.key);
                    self.drive(handle, || body);
                }
                None => self.serve(timer.key),
            }
            self.catch_up();
        }
        let queues = &mut self.state().queues;
        queues.timer = None;
        // A scope that was unpaused meanwhile has added timers for the next frame.
        due.append(&mut queues.due_timers);
        queues.due_timers = due;
    }

    fn serve_held_events(&self) {
        loop {
            let Some(key) = self.state().queues.held.pop_front() else { break };
            self.serve(key);
            self.catch_up();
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

    fn serve_foreign_wakes(&self) {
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
            self.resume(handle);
            self.catch_up();
        }
        self.state().queues.foreign.drain(..count);
    }

    /// Ends a wait whose time has come, or gives a repeating one its turn, and resumes its coroutine.
    #[inline(never)]
    pub(super) fn serve(&self, key: WaitKey) {
        if self.peek().scopes.has_supervisors {
            let owner = self.state().tasks.owner_of(key);
            self.consult_supervisors(owner);
        }
        let mut guard = self.state();
        let state = &mut *guard;
        let Some(wait) = state.tasks.find_wait(key) else { return };
        let (index, repeats, is_attached) =
            (key.index(), wait.kind.repeats(), wait.has(flag::ATTACHED));
        let owner = state.tasks.owner(index);
        let handle = state.tasks[owner].handle;
        if state.scopes.is_halted(state.tasks[owner].scope) {
            return state.park(index);
        }
        let waker = if repeats {
            let wait = state.tasks.wait_mut(index);
            wait.flags |= flag::DUE;
            wait.value = state.queues.epoch;
            let waker = is_attached.then(|| state.tasks.attachment_mut(index).waker.take());
            drop(guard);
            waker.flatten()
        } else {
            let attachment = state.tasks.close_wait(index);
            drop(guard);
            self.serving.set(key);
            attachment.and_then(|attachment| attachment.waker)
        };
        // The combinator learns which of its futures to poll. Its own wake would come a frame late.
        if let Some(Err(message)) = waker.map(|waker| catch(|| waker.wake())) {
            self.report(handle, Cause::Body, message);
        }
        self.resume(handle);
    }
}
