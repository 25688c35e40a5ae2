use std::time::Duration;

use super::{Clock, FrameTime, NEVER, Nanos, as_seconds, gain, horizon, scaled};

/// Which of the root's clocks a scope or a timer follows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Base {
    Game,
    Real,
    Fixed,
    /// It moves only while a scope is being skipped, and only that scope follows it.
    Skip,
}

/// A moment, as the root and as the scope read it.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Anchor {
    pub(crate) root: Nanos,
    pub(crate) local: Nanos,
}

impl Anchor {
    #[inline]
    fn local_at(self, root: Nanos, rate: f64) -> Nanos {
        self.local.saturating_add(gain(self.local, root.saturating_sub(self.root), rate))
    }
}

/// A scope's time, as a line through the moment at which its rate last changed. Frames never touch it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ScopeClock {
    pub(crate) base: Base,
    /// Scope time per unit of `base`. The root's own scale is already part of the game clock.
    pub(crate) rate: f64,
    pub(crate) frame: Anchor,
    pub(crate) fixed: Anchor,
}

impl ScopeClock {
    pub(crate) fn root() -> Self {
        Self { base: Base::Game, rate: 1.0, frame: Anchor::default(), fixed: Anchor::default() }
    }

    /// The current frame's time, even during a fixed step.
    #[inline]
    pub(crate) fn now(&self, clock: &Clock) -> Nanos {
        self.frame.local_at(clock.hand(self.base).now, self.rate)
    }

    /// Its reading when its base read `root`.
    pub(crate) fn reading_at(&self, root: Nanos) -> Nanos {
        self.frame.local_at(root, self.rate)
    }

    pub(crate) fn delta(&self, clock: &Clock) -> Nanos {
        scaled(clock.hand(self.base).delta, self.rate)
    }

    #[inline]
    pub(crate) fn time(&self, clock: &Clock) -> FrameTime {
        let (hand, anchor) = match clock.in_fixed_step && self.base < Base::Fixed {
            true => (clock.fixed, self.fixed),
            false => (clock.hand(self.base), self.frame),
        };
        FrameTime {
            frame: clock.frame,
            now: Duration::from_nanos(anchor.local_at(hand.now, self.rate)),
            delta: as_seconds(scaled(hand.delta, self.rate)),
            now_real: Duration::from_nanos(clock.real.now),
            delta_real: as_seconds(clock.hand(self.real_base()).delta),
            is_fixed_step: clock.in_fixed_step,
        }
    }

    /// The clock that stands for real time here.
    #[inline]
    pub(crate) fn real_base(&self) -> Base {
        if self.base == Base::Skip { Base::Skip } else { Base::Real }
    }

    pub(crate) fn set(&mut self, clock: &Clock, now: Nanos) {
        self.frame = Anchor { root: clock.hand(self.base).now, local: now };
    }

    /// The time of the last fixed step, with what a skip has added since. It does not depend on the frame rate.
    pub(crate) fn fixed_now(&self, clock: &Clock) -> Nanos {
        let skipped = if self.base == Base::Skip { self.now(clock) - self.frame.local } else { 0 };
        self.fixed.local_at(clock.fixed.now, self.rate).saturating_add(skipped)
    }

    /// Goes on from the present reading at another rate.
    pub(crate) fn retime(&mut self, clock: &Clock, base: Base, rate: f64) {
        let fixed_now = self.fixed_now(clock);
        self.frame = Anchor { root: clock.hand(base).now, local: self.now(clock) };
        self.fixed = Anchor { root: clock.fixed.now, local: fixed_now };
        (self.base, self.rate) = (base, rate);
    }

    /// When the base clock will bring this one to `deadline`, if the rate stays as it is.
    #[inline]
    pub(crate) fn root_deadline(&self, deadline: Nanos) -> Nanos {
        let span = match deadline.saturating_sub(self.frame.local) {
            _ if deadline == NEVER => NEVER,
            span if self.rate == 1.0 => span,
            span if self.rate > 0.0 => (span as f64 / self.rate + 0.5) as Nanos,
            _ if deadline <= horizon(self.frame.local) => 0,
            _ => NEVER,
        };
        self.frame.root.saturating_add(span)
    }
}
