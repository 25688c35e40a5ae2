//! The waits for a deadline.
//!
//! Timers are filed by their deadline on one of the root's clocks. Changing the root's scale therefore
//! moves none, and changing another scope's refiles only those beneath it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Pass;
use super::scopes::Scopes;
use super::skipping::FRAME;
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
        let rank = u128::from(wait.base == Base::Real) << 127 | u128::from(wait.value) << 63;
        Self { rank: rank | u128::from(wait.order), key: WaitKey::new(index, wait.order) }
    }

    /// Is it on the real clock, and its deadline.
    #[inline(always)]
    pub(super) fn moment(self) -> (bool, Nanos) {
        (self.rank >> 127 == 1, (self.rank >> 63) as Nanos)
    }
}

/// A deadline on exact time. They are served in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Deadline {
    pub(super) root: Nanos,
    pub(super) local: Nanos,
    /// A tween's wait begins anew in each frame, so only among tweens is its order the same at any frame rate.
    class: Class,
    order: u64,
    index: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    HeldOver,
    Tween,
    Timer,
}

impl Deadline {
    #[inline(always)]
    fn new(index: u32, wait: &Wait, root: Nanos) -> Self {
        let class = match wait.kind {
            _ if wait.is_held_over() => Class::HeldOver,
            Kind::Tween => Class::Tween,
            _ => Class::Timer,
        };
        Self { root, local: wait.value, class, order: wait.order, index }
    }

    pub(super) fn key(self) -> WaitKey {
        WaitKey::new(self.index, self.order)
    }
}

/// What is filed by one of the root's clocks.
#[derive(Default)]
struct Dial {
    wheel: Wheel,
    /// Tweens on exact time. Each is filed anew in every frame, for which a list is cheaper.
    tweens: Vec<Deadline>,
    /// The deadlines on exact time that the clock has reached, with stale ones.
    reached: BinaryHeap<Reverse<Deadline>>,
}

#[derive(Default)]
pub(crate) struct Timers {
    /// Indexed by [`Base`].
    dials: [Dial; 4],
    /// The others that have been reached: for the next Fixed pass, and for the next Update pass.
    due: [Vec<DueTimer>; 2],
    /// The [moment](DueTimer::moment) of the one being served.
    pub(super) serving: Option<(bool, Nanos)>,
}

/// The clock that a timer follows, its deadline on that clock, and whether that is exact.
#[inline(always)]
fn filing(tasks: &Tasks, scopes: &Scopes, index: u32) -> (Base, Nanos, bool) {
    let wait = tasks.wait(index);
    let is_real = wait.kind == Kind::SleepReal;
    if !scopes.has_own_clocks {
        return (if is_real { Base::Real } else { Base::Game }, wait.value, false);
    }
    let scope = &scopes[tasks[tasks.owner(index)].scope];
    match is_real {
        true => (scope.clock.real_base(), wait.value, scope.clock.base == Base::Skip),
        false => (scope.clock.base, scope.clock.root_deadline(wait.value), scope.is_exact),
    }
}

impl Base {
    /// The pass that serves its timers.
    pub(super) fn pass(self) -> Pass {
        if self == Self::Fixed { Pass::Fixed } else { Pass::Update }
    }
}

impl Timers {
    pub(super) fn new(clock: &Clock) -> Self {
        let dial =
            |base| Dial { wheel: Wheel::new(horizon(clock.hand(base).now)), ..Dial::default() };
        Self {
            dials: [Base::Game, Base::Real, Base::Fixed, Base::Skip].map(dial),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(crate) fn file(&mut self, tasks: &mut Tasks, scopes: &Scopes, clock: &Clock, index: u32) {
        let (base, root, is_exact) = filing(tasks, scopes, index);
        let (wait, dial) = (tasks.wait_mut(index), &mut self.dials[base as usize]);
        let deadline = Deadline::new(index, wait, root);
        wait.base = base;
        match wait.kind {
            _ if root == NEVER => {}
            // The next made-up frame comes before its end, and files it anew.
            Kind::Tween
                if base == Base::Skip && root > horizon(clock.skip.now.saturating_add(FRAME)) => {}
            _ if is_exact && (base == Base::Skip || root <= horizon(clock.hand(base).now)) => {
                dial.reached.push(Reverse(deadline))
            }
            Kind::Tween => dial.tweens.extend(is_exact.then_some(deadline)),
            _ => dial.wheel.insert(tasks, index, root),
        }
    }

    #[inline]
    pub(super) fn unfile(&mut self, tasks: &mut Tasks, index: u32) {
        let wait = tasks.wait(index);
        if wait.has(flag::IN_WHEEL) {
            self.dials[wait.base as usize].wheel.remove(tasks, index);
        }
    }

    /// For one that was marked due earlier.
    pub(crate) fn put_back(&mut self, tasks: &Tasks, index: u32) {
        let wait = tasks.wait(index);
        self.due[wait.base.pass() as usize].push(DueTimer::new(index, wait));
    }

    /// Takes out those that a clock has reached.
    #[inline]
    pub(super) fn advance(
        &mut self,
        tasks: &mut Tasks,
        scopes: &Scopes,
        clock: &Clock,
        base: Base,
    ) {
        let (Dial { wheel, tweens, reached }, now) =
            (&mut self.dials[base as usize], horizon(clock.hand(base).now));
        if !tweens.is_empty() {
            reached.extend(tweens.drain(..).filter(|it| it.root <= now).map(Reverse));
        }
        wheel.advance(
            tasks,
            now,
            |tasks, index| filing(tasks, scopes, index).1,
            |tasks, index, root| {
                let (is_exact, wait) = (
                    scopes.has_own_clocks && filing(tasks, scopes, index).2,
                    tasks.wait_mut(index),
                );
                if is_exact {
                    return reached.push(Reverse(Deadline::new(index, wait, root)));
                }
                wait.flags |= flag::DUE;
                wait.value = root;
                self.due[base.pass() as usize].push(DueTimer::new(index, wait));
            },
        );
    }

    pub(super) fn due_keys(&self, pass: Pass) -> impl Iterator<Item = WaitKey> {
        self.due.get(pass as usize).into_iter().flatten().map(|timer| timer.key)
    }

    /// Gives those that are due in a pass, in the order of service.
    #[inline]
    pub(super) fn take_due(&mut self, pass: Pass) -> Option<Vec<DueTimer>> {
        let due = self.due.get_mut(pass as usize).filter(|due| !due.is_empty())?;
        due.sort_unstable_by_key(|timer| timer.rank);
        Some(std::mem::take(due))
    }

    pub(super) fn give_back(&mut self, pass: Pass, mut served: Vec<DueTimer>) {
        served.clear();
        // A scope that was unpaused meanwhile has added timers for the next frame.
        served.append(&mut self.due[pass as usize]);
        (self.due[pass as usize], self.serving) = (served, None);
    }

    /// The first of the deadlines on exact time that a clock has reached.
    pub(super) fn first_reached(
        &mut self,
        tasks: &Tasks,
        scopes: &Scopes,
        base: Base,
    ) -> Option<Deadline> {
        let reached = &mut self.dials[base as usize].reached;
        loop {
            let Reverse(first) = *reached.peek()?;
            let is_waiting =
                tasks.find_wait(first.key()).is_some_and(|it| !it.has(flag::PARKED | flag::DUE));
            if is_waiting && filing(tasks, scopes, first.index) == (base, first.root, true) {
                return Some(first);
            }
            reached.pop();
        }
    }

    pub(super) fn reached(&mut self, base: Base) -> &mut BinaryHeap<Reverse<Deadline>> {
        &mut self.dials[base as usize].reached
    }
}
