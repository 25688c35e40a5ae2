//! Time, in whole nanoseconds: the scheduler's clocks, and each scope's view of them.

pub(crate) mod clock;

pub(crate) mod scope_clock;
mod seconds;

use std::time::Duration;

pub(crate) use clock::Clock;
pub(crate) use scope_clock::{Base, ScopeClock};
pub use seconds::Seconds;

pub(crate) type Nanos = u64;

/// The deadline that is never reached.
pub(crate) const NEVER: Nanos = Nanos::MAX;

/// 511 of the 584 years that a clock can count.
pub(crate) const LATE: Nanos = NEVER - NEVER / 8;

/// A deadline nearer than this is reached, so that a host's rounding of its step costs no frame.
pub(crate) const TOLERANCE: Nanos = 10_000;

/// The latest deadline that counts as reached at `now`.
#[inline]
pub(crate) fn horizon(now: Nanos) -> Nanos {
    now.min(NEVER - TOLERANCE) + (TOLERANCE - 1)
}

/// Exact at rate 1, and saturating.
#[inline]
fn scaled(span: Nanos, rate: f64) -> Nanos {
    if rate == 1.0 { span } else { (span as f64 * rate + 0.5) as Nanos }
}

/// What `span` adds at `rate` to a clock that reads `now`.
///
/// A clock that ran out would end no more sleeps. So a rate that could use it up within a game takes it
/// no further than `LATE`, and leaves the rest for when the rate is an ordinary one again.
#[inline]
fn gain(now: Nanos, span: Nanos, rate: f64) -> Nanos {
    const HASTY: f64 = 1000.0;
    let gain = scaled(span, rate);
    if rate > HASTY { gain.min(LATE.saturating_sub(now)) } else { gain }
}

#[inline]
pub(crate) fn as_seconds(span: Nanos) -> f32 {
    (span as f64 * 1e-9) as f32
}

pub(crate) fn as_duration(span: Nanos) -> Duration {
    if span == NEVER { Duration::MAX } else { Duration::from_nanos(span) }
}

/// The clocks as one scope sees them. During a fixed step, `now` and `delta` are the fixed clock's.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct FrameTime {
    /// The frame's number. The first frame is 1.
    pub frame: u64,
    /// The scope's time. A new scope starts at its parent's.
    pub now: Duration,
    /// The seconds by which `now` last advanced.
    pub delta: f32,
    /// The sum of every real delta.
    pub now_real: Duration,
    /// This frame's real delta in seconds, neither capped nor scaled.
    pub delta_real: f32,
    /// Is a fixed step under way?
    pub is_fixed_step: bool,
}
