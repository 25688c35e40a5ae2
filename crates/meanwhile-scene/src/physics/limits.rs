//! What may be given to Rapier. The bounds leave room for the squares and cubes that it takes.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

const MOST: f32 = 1e9;

pub(super) const ANY: RangeInclusive<f32> = -MOST..=MOST;
pub(super) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=MOST;
pub(super) const MASS: RangeInclusive<f32> = 1e-6..=MOST;
pub(super) const SIZE: RangeInclusive<f32> = 1e-6..=1e6;

/// The error says why a value is refused.
pub(super) type Verdict = Result<(), String>;

#[inline]
pub(super) fn number(what: &str, value: f32, range: RangeInclusive<f32>) -> Verdict {
    if range.contains(&value) { Ok(()) } else { Err(refusal(what, &value, range)) }
}

#[inline]
pub(super) fn vector(what: &str, value: Vec3, range: RangeInclusive<f32>) -> Verdict {
    let is_within = value.to_array().iter().all(|part| range.contains(part));
    if is_within { Ok(()) } else { Err(refusal(what, &value.to_array(), range)) }
}

/// Of unit length, however long or short it was.
#[inline]
pub(super) fn direction(what: &str, value: Vec3) -> Result<Vec3, String> {
    let unit = (value / value.abs().max_element()).try_normalize();
    unit.ok_or_else(|| format!("{what} must be finite and not zero, not {value}"))
}

/// Of unit length.
#[inline]
pub(super) fn rotation(value: Quat) -> Result<Quat, String> {
    let unit = if value.is_normalized() { value } else { value / value.length() };
    let why = || format!("a rotation must be finite and not zero, not {value}");
    unit.is_normalized().then_some(unit).ok_or_else(why)
}

pub(super) fn layer(layer: u32) -> Verdict {
    if layer < u32::BITS { Ok(()) } else { Err(format!("layers are 0 to 31, not {layer}")) }
}

#[cold]
fn refusal(what: &str, value: &dyn std::fmt::Debug, range: RangeInclusive<f32>) -> String {
    format!("{what} must be from {:e} to {:e}, not {value:?}", range.start(), range.end())
}
