//! The standard curves, for [`Co::tween`](crate::Co::tween) and [`Motion::ease`](crate::Motion::ease).
//!
//! An `in_` curve starts slowly, an `out_` curve ends slowly, and an `in_out_` curve does both. Each gives
//! exactly 0 at 0 and 1 at 1, and the same bits on every platform: none calls the system's mathematics.

use std::f32::consts::{FRAC_PI_2, TAU};

use libm::{cosf, exp2f, sinf, sqrtf};

/// An even pace.
#[inline]
pub fn linear(share: f32) -> f32 {
    share
}

#[inline]
fn pinned(share: f32, curve: impl Fn(f32) -> f32) -> f32 {
    if share <= 0.0 || share >= 1.0 { share.clamp(0.0, 1.0) } else { curve(share) }
}

/// Four arcs, each of which is as high as its width lets a falling ball be.
fn bounce(share: f32) -> f32 {
    let fallen = (1.0 - share) * 2.75;
    let (middle, half_width): (f32, f32) = match fallen {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.5),
        ..2.5 => (2.25, 0.25),
        _ => (2.625, 0.125),
    };
    half_width * half_width - (fallen - middle) * (fallen - middle)
}

macro_rules! curves {
    ($($what:literal: $in:ident $out:ident $in_out:ident = $curve:expr;)*) => {$(
        #[doc = concat!("Starts as ", $what, ".")]
        #[inline]
        pub fn $in(share: f32) -> f32 {
            pinned(share, $curve)
        }

        #[doc = concat!("Ends as ", $what, ".")]
        #[inline]
        pub fn $out(share: f32) -> f32 {
            1.0 - $in(1.0 - share)
        }

        #[doc = concat!("Starts and ends as ", $what, ".")]
        #[inline]
        pub fn $in_out(share: f32) -> f32 {
            if share < 0.5 { $in(2.0 * share) / 2.0 } else { 1.0 - $in(2.0 - 2.0 * share) / 2.0 }
        }
    )*};
}

curves! {
    "a square": in_quad out_quad in_out_quad = |t| t * t;
    "a cube": in_cubic out_cubic in_out_cubic = |t| t * t * t;
    "a fourth power": in_quart out_quart in_out_quart = |t| t * t * t * t;
    "a fifth power": in_quint out_quint in_out_quint = |t| t * t * t * t * t;
    "a sine wave": in_sine out_sine in_out_sine = |t| 1.0 - cosf(t * FRAC_PI_2);
    "an exponential": in_expo out_expo in_out_expo = |t| exp2f(10.0 * (t - 1.0));
    "a circle": in_circ out_circ in_out_circ = |t| 1.0 - sqrtf(1.0 - t * t);
    "a swing that goes a tenth too far": in_back out_back in_out_back =
        |t| t * t * (t + 1.70158 * (t - 1.0));
    "a spring": in_elastic out_elastic in_out_elastic =
        |t| exp2f(10.0 * (t - 1.0)) * sinf((0.075 + 1.0 - t) * TAU / 0.3);
    "a bouncing ball": in_bounce out_bounce in_out_bounce = bounce;
}
