use std::time::Duration;

use super::{NEVER, Nanos, as_duration};

/// A span of time: seconds as `f32`, `f64` or `i32`, or a [`Duration`].
///
/// Negative spans count as zero. NaN panics at the caller's line.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a span of time",
    note = "give seconds as `f32`, `f64` or `i32`, or a `Duration`"
)]
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Seconds: Span + Copy + 'static {
    /// The span as the scheduler counts it, with `Duration::MAX` for one that never ends.
    #[track_caller]
    fn to_duration(self) -> Duration {
        as_duration(self.nanos())
    }
}

/// Private, and not merely out of reach: code that is generic over [`Seconds`] could call its methods.
pub(crate) trait Span {
    /// Saturates at zero and at "never".
    #[track_caller]
    fn nanos(self) -> Nanos;

    /// Nanoseconds, before rounding.
    fn exact(self) -> f64;
}

impl Seconds for f64 {}
impl Seconds for f32 {}
impl Seconds for i32 {}
impl Seconds for Duration {}

impl Span for f64 {
    #[inline]
    fn nanos(self) -> Nanos {
        assert!(!self.is_nan(), "this time is NaN: look for a 0/0 in what computed it");
        (self.exact() + 0.5) as Nanos
    }

    #[inline]
    fn exact(self) -> f64 {
        self * 1e9
    }
}

impl Span for f32 {
    #[inline]
    fn nanos(self) -> Nanos {
        f64::from(self).nanos()
    }

    fn exact(self) -> f64 {
        f64::from(self).exact()
    }
}

impl Span for i32 {
    #[inline]
    fn nanos(self) -> Nanos {
        Nanos::try_from(self).map_or(0, |seconds| seconds * 1_000_000_000)
    }

    fn exact(self) -> f64 {
        f64::from(self).exact()
    }
}

impl Span for Duration {
    #[inline]
    fn nanos(self) -> Nanos {
        Nanos::try_from(self.as_nanos()).unwrap_or(NEVER)
    }

    fn exact(self) -> f64 {
        self.as_nanos() as f64
    }
}
