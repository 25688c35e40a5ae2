//! The scheduler's record of one open wait.
//!
//! The future holds only a [`WaitKey`]. A wait that is served once is closed *before* its coroutine
//! resumes, so a key that finds nothing means "over", and queues may hold stale keys.

use std::panic::Location;
use std::rc::Rc;
use std::task::Waker;

use super::{Pass, WideArm};
use crate::ids::{NIL, Site};
use crate::time::Base;

/// What a wait is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Kind {
    /// The record is unused.
    Closed,

    // Served once, by a pass.
    NextFrame,
    FixedUpdate,
    LateUpdate,
    EndOfFrame,
    /// On exact time its end is a deadline too.
    Tween,
    // Given a turn by every pass of one kind, until the future closes them.
    Until,
    UntilNext,
    Frames,
    Detector,

    // Timers.
    Sleep,
    SleepReal,
    Timeout,
    Interval,

    // Served as soon as something wakes them.
    Coroutine,
    Signal,
    Unpause,
    StopRequest,

    /// Never served: it says what a foreign wake will be for.
    #[allow(dead_code, reason = "only some features make one")]
    Background,
}

impl Kind {
    /// The plain wait for the next `pass`.
    #[inline(always)]
    pub(crate) fn next(pass: Pass) -> Self {
        match pass {
            Pass::Fixed => Self::FixedUpdate,
            Pass::Update => Self::NextFrame,
            Pass::Late => Self::LateUpdate,
            Pass::EndOfFrame => Self::EndOfFrame,
        }
    }

    /// The pass whose lane holds such a wait, unless it names another.
    #[inline(always)]
    pub(crate) fn lane(self) -> Option<Pass> {
        match self {
            Self::FixedUpdate => Some(Pass::Fixed),
            Self::LateUpdate => Some(Pass::Late),
            Self::EndOfFrame => Some(Pass::EndOfFrame),
            Self::NextFrame
            | Self::Tween
            | Self::Until
            | Self::UntilNext
            | Self::Frames
            | Self::Detector => Some(Pass::Update),
            _ => None,
        }
    }

    /// Must it sit out the whole frame in which it began, and not only the pass?
    pub(crate) fn skips_its_frame(self) -> bool {
        matches!(self, Self::NextFrame | Self::Tween | Self::UntilNext | Self::Frames)
    }

    #[inline(always)]
    pub(crate) fn repeats(self) -> bool {
        matches!(self, Self::Until | Self::UntilNext | Self::Frames | Self::Detector)
    }

    pub(crate) fn is_condition(self) -> bool {
        matches!(self, Self::Until | Self::UntilNext | Self::Detector)
    }

    /// Is it served in Fixed passes, in a scope on the fixed clock?
    pub(crate) fn follows_the_clock(self) -> bool {
        self.is_condition() || self == Self::Tween
    }

    pub(crate) fn has_deadline(self) -> bool {
        self.is_timer() || self == Self::Tween
    }

    /// Would its future take its being closed for the real thing? Others look again.
    pub(crate) fn is_trusting(self) -> bool {
        self.is_timer() || self == Self::Coroutine || (self.lane().is_some() && !self.repeats())
    }

    pub(crate) fn is_timer(self) -> bool {
        matches!(self, Self::Sleep | Self::SleepReal | Self::Timeout | Self::Interval)
    }
}

/// Bits of [`Wait::flags`].
pub(crate) mod flag {
    /// A timer has run out, an event has come, or a repeating wait has a turn that it has not used.
    pub(crate) const DUE: u8 = 1;
    /// Its time came while its scope was paused. It is in no queue until that ends.
    pub(crate) const PARKED: u8 = 2;
    pub(crate) const IN_WHEEL: u8 = 4;
    /// An event has come, or a wait has begun, at the [instant](crate::runtime::exact) being served.
    pub(crate) const ON_INSTANT: u8 = 8;
    /// It has an [`Attachment`](super::Attachment).
    pub(crate) const ATTACHED: u8 = 16;
    /// A repeating wait has been parked, so the pass under way may have gone by without it. For a tween's, see
    /// [`is_held_over`](super::Wait::is_held_over).
    pub(crate) const PASSED_OVER: u8 = 32;
    /// It was opened for a future that is yet to be made.
    #[allow(dead_code, reason = "only some features load")]
    pub(crate) const UNCLAIMED: u8 = 64;
    /// A condition that does work in each frame too, as a machine's `stay` does.
    pub(crate) const WANTS_FRAMES: u8 = 128;
}

/// Packed, because one sits in every coroutine's slot.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(crate) struct Wait {
    /// Counts up over all of a scheduler's waits: the order in which they began.
    pub(crate) order: u64,
    /// A timer's deadline: in its scope's time, and in the root's once it is marked due. For a repeating wait, the
    /// last pass that gave it a turn out of order. For an event, whatever identifies it.
    pub(crate) value: u64,
    pub(crate) at: Site,

    /// Neighbours in a bucket of the wheel.
    pub(crate) previous: u32,
    pub(crate) next: u32,
    pub(crate) kind: Kind,
    pub(crate) flags: u8,
    /// The pass that serves it, unless it is a timer or an event.
    pub(crate) lane: Option<Pass>,
    /// The clock by which a timer was last filed.
    pub(crate) base: Base,
}

impl Default for Wait {
    fn default() -> Self {
        let at = Location::caller();
        let kind = Kind::Closed;
        Self {
            order: 0,
            value: 0,
            at,
            previous: NIL,
            next: NIL,
            kind,
            flags: 0,
            lane: None,
            base: Base::Game,
        }
    }
}

impl Wait {
    #[inline(always)]
    pub(crate) fn open(
        &mut self,
        kind: Kind,
        lane: Option<Pass>,
        at: Site,
        order: u64,
        value: u64,
    ) {
        (self.order, self.value, self.at) = (order, value, at);
        (self.kind, self.flags, self.lane) = (kind, 0, lane);
    }

    #[inline(always)]
    pub(crate) fn close(&mut self) {
        self.kind = Kind::Closed;
    }

    /// Has its time or its event come?
    pub(crate) fn is_due(&self) -> bool {
        self.has(flag::DUE)
    }

    /// Did the limit on a pass stop its coroutine at an instant? As a tween does, it then waits for the next
    /// frame or for a deadline, which is that instant.
    #[inline(always)]
    pub(crate) fn is_held_over(&self) -> bool {
        self.kind == Kind::Tween && self.has(flag::PASSED_OVER)
    }

    #[inline(always)]
    pub(crate) fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}

/// The index of a wait's record, and enough of its order to tell it from others that use the record.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct WaitKey(u64);

impl WaitKey {
    pub(crate) const NONE: Self = Self(u64::MAX);
    /// In a future that has not been polled yet.
    pub(crate) const UNOPENED: Self = Self(u64::MAX - 1);
    /// In place of the wait being served. No future holds it.
    pub(crate) const IDLE: Self = Self(u64::MAX - 2);

    #[inline(always)]
    pub(crate) fn is_marker(self) -> bool {
        self >= Self::IDLE
    }

    #[inline(always)]
    pub(crate) fn new(index: u32, order: u64) -> Self {
        Self(order << 32 | u64::from(index))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub(crate) fn names(self, wait: &Wait) -> bool {
        (self.0 >> 32) as u32 == wait.order as u32 && wait.kind != Kind::Closed
    }
}

/// A wait that can say in its own words what it is for.
pub(crate) trait Describe {
    fn describe(&self) -> String;

    /// Has it become impossible for anything to wake the wait?
    fn is_closed(&self) -> bool {
        false
    }
}

/// The rarely used part of a wait. Dropping it runs user code.
#[derive(Default)]
pub(crate) struct Attachment {
    /// The waker of the foreign combinator that polled the wait.
    pub(crate) waker: Option<Waker>,
    pub(crate) subject: Option<Rc<dyn Describe>>,
    pub(crate) arm: Option<WideArm>,
}
