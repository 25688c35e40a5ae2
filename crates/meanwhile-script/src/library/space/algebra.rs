//! The arithmetic of vectors and rotations. Angles are in degrees.

use libm::{atan2, hypot, sincos};

pub(super) use crate::memory::Rotation;

pub(super) type Triple = [f64; 3];

pub(super) const ZERO: Triple = [0.0; 3];
pub(super) const RIGHT: Triple = [1.0, 0.0, 0.0];
pub(super) const UP: Triple = [0.0, 1.0, 0.0];
pub(super) const FORWARD: Triple = [0.0, 0.0, 1.0];

/// Unit vectors whose cross product is shorter than this are parallel.
const PARALLEL: f64 = 1e-9;

pub(super) fn add(a: Triple, b: Triple) -> Triple {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(super) fn subtract(a: Triple, b: Triple) -> Triple {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub(super) fn scale(a: Triple, factor: f64) -> Triple {
    a.map(|part| part * factor)
}

pub(super) fn dot(a: Triple, b: Triple) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Triple, b: Triple) -> Triple {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(super) fn magnitude(a: Triple) -> f64 {
    dot(a, a).sqrt()
}

/// Zero stays zero.
pub(super) fn normalized(a: Triple) -> Triple {
    let magnitude = magnitude(a);
    if magnitude > 0.0 { a.map(|part| part / magnitude) } else { ZERO }
}

/// A zero vector is square to every other.
pub(super) fn angle(a: Triple, b: Triple) -> f64 {
    let (a, b) = (normalized(a), normalized(b));
    if a == ZERO || b == ZERO {
        90.0
    } else {
        atan2(magnitude(cross(a, b)), dot(a, b)).to_degrees()
    }
}

impl Rotation {
    const NONE: Self = Self { axis: ZERO, w: 1.0 };

    pub(super) fn from_parts([x, y, z, w]: [f64; 4]) -> Self {
        let length = hypot(hypot(x, y), hypot(z, w));
        if length == 0.0 {
            Self::NONE
        } else {
            Self { axis: [x, y, z].map(|part| part / length), w: w / length }
        }
    }

    pub(super) fn parts(self) -> [f64; 4] {
        [self.axis[0], self.axis[1], self.axis[2], self.w]
    }

    pub(super) fn around(axis: Triple, degrees: f64) -> Self {
        let (axis, (sine, cosine)) = (normalized(axis), sincos(degrees.to_radians() / 2.0));
        if axis == ZERO { Self::NONE } else { Self { axis: scale(axis, sine), w: cosine } }
    }

    /// The roll comes first, then the pitch, then the yaw.
    pub(super) fn from_angles([pitch, yaw, roll]: Triple) -> Self {
        Self::around(UP, yaw).after(Self::around(RIGHT, pitch)).after(Self::around(FORWARD, roll))
    }

    /// The shortest that points `from` along `to`.
    pub(super) fn between(from: Triple, to: Triple) -> Self {
        let (from, to) = (normalized(from), normalized(to));
        let axis = cross(from, to);
        match magnitude(axis) < PARALLEL {
            true if dot(from, to) < 0.0 => {
                Self::around(cross(from, if from[0].abs() < 0.9 { RIGHT } else { UP }), 180.0)
            }
            true => Self::NONE,
            false => Self::around(axis, angle(from, to)),
        }
    }

    /// Faces `forward`, with its top as near to `up` as can be.
    pub(super) fn looking(forward: Triple, up: Triple) -> Self {
        let forward = normalized(forward);
        let right = cross(normalized(up), forward);
        if magnitude(right) < PARALLEL {
            return Self::between(FORWARD, forward);
        }
        let right = normalized(right);
        Self::from_angles(angles_of(right, cross(forward, right), forward))
    }

    pub(super) fn after(self, first: Self) -> Self {
        let axis = add(
            add(scale(first.axis, self.w), scale(self.axis, first.w)),
            cross(self.axis, first.axis),
        );
        Self { axis, w: self.w * first.w - dot(self.axis, first.axis) }
    }

    pub(super) fn inverse(self) -> Self {
        Self { axis: scale(self.axis, -1.0), w: self.w }
    }

    pub(super) fn apply(self, vector: Triple) -> Triple {
        let twice = scale(cross(self.axis, vector), 2.0);
        add(add(vector, scale(twice, self.w)), cross(self.axis, twice))
    }

    pub(super) fn is_near(self, other: Self) -> bool {
        magnitude(self.after(other.inverse()).axis) < PARALLEL
    }

    /// Pitch, yaw and roll, each from 0 up to 360.
    pub(super) fn angles(self) -> Triple {
        // Rounding keeps an error in the last place from turning 0 into 359.99...
        let tidy = |angle: f64| ((angle * 1e10).round().rem_euclid(360e10)) / 1e10;
        angles_of(self.apply(RIGHT), self.apply(UP), self.apply(FORWARD)).map(tidy)
    }
}

/// The pitch, yaw and roll that put the three axes here.
fn angles_of(right: Triple, up: Triple, forward: Triple) -> Triple {
    let level = hypot(forward[0], forward[2]);
    // Straight up or down, yaw and roll are one turn, which is given as yaw.
    let (yaw, roll) = match level < PARALLEL {
        true => (atan2(-right[2], right[0]), 0.0),
        false => (atan2(forward[0], forward[2]), atan2(right[1], up[1])),
    };
    [atan2(-forward[1], level), yaw, roll].map(f64::to_degrees)
}
