//! What the library's structures hold. What they do is in the library.

use std::collections::VecDeque;

use super::{Heap, Object, Value};

/// A queue or a stack.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Line {
    /// The next to be popped is first.
    pub(crate) items: VecDeque<Value>,
    pub(crate) version: u32,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Range {
    pub(crate) start: f64,
    pub(crate) stop: f64,
    /// At least 1, whichever way it counts.
    pub(crate) step: f64,
}

impl Range {
    #[inline]
    pub(crate) fn of(heap: &Heap, value: Value) -> Option<Self> {
        if let Object::Range(range) = Object::of(heap, value)? { Some(*range) } else { None }
    }

    #[inline]
    pub(crate) fn signed_step(&self) -> f64 {
        if self.stop < self.start { -self.step } else { self.step }
    }

    #[inline]
    pub(crate) fn count(&self) -> f64 {
        let distance = (self.stop - self.start).abs();
        let whole_steps = (distance / self.step) as u64 as f64;
        if whole_steps >= u64::MAX as f64 {
            return (distance / self.step).ceil();
        }
        // Comparing the number itself with the end is safe from the rounding of the division.
        let falls_short = (self.stop - self.at(whole_steps)) * self.signed_step() > 0.0;
        whole_steps + f64::from(u8::from(falls_short))
    }

    #[inline]
    pub(crate) fn at(&self, index: f64) -> f64 {
        self.start + index * self.signed_step()
    }

    pub(crate) fn contains(&self, number: f64) -> bool {
        let index = ((number - self.start) / self.signed_step()).round();
        (0.0..self.count()).contains(&index) && self.at(index) == number
    }
}

/// An iterator.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Cursor {
    pub(crate) source: Value,
    /// The source's version at the start.
    pub(crate) version: u32,
    /// Only over a range: the others are reversed in a copy.
    pub(crate) is_reversed: bool,
    /// Where to look next, in the source's own terms.
    pub(crate) place: u64,
    pub(crate) steps: u64,
    pub(crate) current: Option<Value>,
}

impl Cursor {
    pub(crate) fn trace(&self, visit: &mut impl FnMut(Value)) {
        visit(self.source);
        self.current.into_iter().for_each(visit);
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pid {
    pub(crate) kp: f64,
    pub(crate) ki: f64,
    pub(crate) kd: f64,
    pub(crate) min_output: f64,
    pub(crate) max_output: f64,
    pub(crate) epsilon: f64,
    pub(crate) setpoint: f64,
    pub(crate) error: f64,
    pub(crate) output: f64,
    pub(crate) input: f64,
    pub(crate) error_sum: f64,
    pub(crate) p_term: f64,
    pub(crate) i_term: f64,
    pub(crate) d_term: f64,
    pub(crate) change_rate: f64,
    pub(crate) last_sample_time: f64,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Direction {
    pub(crate) rotation: Rotation,
    /// Pitch, yaw and roll, as they were given if they were.
    pub(crate) angles: [f64; 3],
}

/// A quaternion of length one.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rotation {
    pub(crate) axis: [f64; 3],
    pub(crate) w: f64,
}
