//! The waits for a deadline.
//!
//! Timers are filed by their deadline on one of the root's clocks. Changing the root's scale therefore
//! moves none, and changing another scope's refiles only those beneath it.

use super::scopes::Scopes;
use super::tasks::Tasks;
use super::wait::{Kind, Wait, WaitKey, flag};
use super::wheel::Wheel;
use crate::time::{Base, Clock, NEVER, Nanos, horizon};

/// Packed, as a frame sorts many of them.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
pub(super) struct DueTimer {
    /// The order of service in one number: the clock, the deadline, and 63 bits of the wait's order.
    rank: u128,
    pub(super) key: WaitKey,
}

impl DueTimer {
    #[inline(always)]
    fn new(index: u32, wait: &Wait) -> Self {
        let rank = (wait.base() as u128) << 127 | u128::from(wait.value) << 63;
        Self { rank: rank | u128::from(wait.order), key: WaitKey::new(index, wait.order) }
    }

    #[inline(always)]
    pub(super) fn moment(self) -> (Base, Nanos) {
        (if self.rank >> 127 == 0 { Base::Game } else { Base::Real }, (self.rank >> 63) as Nanos)
    }
}

#[derive(Default)]
pub(crate) struct Timers {
    /// Indexed by [`Base`].
    wheels: [Wheel; 2],
    pub(super) due: Vec<DueTimer>,
    /// The clock and deadline of the one being served.
    pub(super) serving: Option<(Base, Nanos)>,
}

/// The clock that a timer follows, and its deadline on that clock.
#[inline(always)]
fn filing(tasks: &Tasks, scopes: &Scopes, index: u32) -> (Base, Nanos) {
    let wait = tasks.wait(index);
    match wait.kind {
        Kind::SleepReal => (Base::Real, wait.value),
        _ if !scopes.has_own_clocks => (Base::Game, wait.value),
        _ => {
            let clock = &scopes[tasks[tasks.owner(index)].scope].clock;
            (clock.base, clock.root_deadline(wait.value))
        }
    }
}

impl Wait {
    pub(super) fn base(&self) -> Base {
        if self.has(flag::REAL) { Base::Real } else { Base::Game }
    }
}

impl Timers {
    pub(super) fn new(clock: &Clock) -> Self {
        let wheels = [Base::Game, Base::Real].map(|base| Wheel::new(horizon(clock.hand(base).now)));
        Self { wheels, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn file(&mut self, tasks: &mut Tasks, scopes: &Scopes, index: u32) {
        let (base, deadline) = filing(tasks, scopes, index);
        if deadline != NEVER {
            let wait = tasks.wait_mut(index);
            wait.flags = wait.flags & !flag::REAL | if base == Base::Real { flag::REAL } else { 0 };
            self.wheels[base as usize].insert(tasks, index, deadline);
        }
    }

    #[inline]
    pub(super) fn unfile(&mut self, tasks: &mut Tasks, index: u32) {
        let wait = tasks.wait(index);
        if wait.has(flag::IN_WHEEL) {
            self.wheels[wait.base() as usize].remove(tasks, index);
        }
    }

    /// For one that ran out earlier.
    pub(crate) fn put_back(&mut self, tasks: &Tasks, index: u32) {
        self.due.push(DueTimer::new(index, tasks.wait(index)));
    }

    /// Marks as due those that the clocks have reached.
    #[inline]
    pub(super) fn advance(&mut self, tasks: &mut Tasks, scopes: &Scopes, clock: &Clock) {
        for base in [Base::Game, Base::Real] {
            self.wheels[base as usize].advance(
                tasks,
                horizon(clock.hand(base).now),
                |tasks, index| filing(tasks, scopes, index).1,
                |tasks, index, deadline| {
                    let wait = tasks.wait_mut(index);
                    wait.flags |= flag::DUE;
                    wait.value = deadline;
                    self.due.push(DueTimer::new(index, wait));
                },
            );
        }
    }

    /// Gives those that are due, in the order of service.
    pub(super) fn take_due(&mut self) -> Vec<DueTimer> {
        self.due.sort_unstable_by_key(|timer| timer.rank);
        std::mem::take(&mut self.due)
    }

    pub(super) fn give_back(&mut self, mut served: Vec<DueTimer>) {
        served.clear();
        // A scope that was unpaused meanwhile has added timers for the next frame.
        served.append(&mut self.due);
        (self.due, self.serving) = (served, None);
    }
}
