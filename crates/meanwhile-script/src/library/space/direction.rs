//! Direction.

use super::algebra::{FORWARD, RIGHT, Rotation, Triple, UP};
use super::{new_vector, vector};
use crate::cpu::{Context, Outcome};
use crate::library::{Native, Object, STRUCTURE, Suffix, Type, arguments};
use crate::memory::{Direction, Heap, Value};

impl Direction {
    pub(crate) fn angles(&self) -> [f64; 3] {
        self.angles
    }

    pub(in crate::library) fn quaternion(&self) -> [f64; 4] {
        self.rotation.parts()
    }

    pub(in crate::library) fn is_same_rotation(&self, other: &Self) -> bool {
        self.rotation.is_near(other.rotation)
    }

    pub(super) fn forward(&self) -> Triple {
        self.rotation.apply(FORWARD)
    }
}

pub(in crate::library) static FUNCTIONS: &[(&str, Native)] = &[
    ("r", |cx, given| new_direction(cx, arguments::numbers(cx, "r", given)?)),
    ("q", |cx, given| from_quaternion(cx, arguments::numbers(cx, "q", given)?)),
    ("heading", heading),
    ("lookdirup", |cx, given| {
        let (forward, up) = vector::pair(cx, "lookdirup", given)?;
        from_rotation(cx, Rotation::looking(forward, up))
    }),
    ("rotatefromto", |cx, given| {
        let (from, to) = vector::pair(cx, "rotatefromto", given)?;
        from_rotation(cx, Rotation::between(from, to))
    }),
    ("angleaxis", |cx, given| {
        arguments::count("angleaxis", given, 2, 2)?;
        let degrees = arguments::number(cx, given[0])?;
        from_rotation(cx, Rotation::around(vector::expect(cx, given[1])?, degrees))
    }),
];

pub(in crate::library) static DIRECTION: Type = Type {
    name: "Direction",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::get("pitch", |cx, this| Ok(Value::Number(expect(cx, this)?.angles[0]))),
        Suffix::get("yaw", |cx, this| Ok(Value::Number(expect(cx, this)?.angles[1]))),
        Suffix::get("roll", |cx, this| Ok(Value::Number(expect(cx, this)?.angles[2]))),
        Suffix::get("forevector/vector", |cx, this| turned(cx, this, FORWARD)),
        Suffix::get("topvector/upvector", |cx, this| turned(cx, this, UP)),
        Suffix::get("starvector/rightvector", |cx, this| turned(cx, this, RIGHT)),
        Suffix::get("inverse", inverse),
    ],
};

pub(crate) fn new_direction(cx: &mut Context<'_>, pitch_yaw_roll: [f64; 3]) -> Outcome {
    put(cx, Direction { rotation: Rotation::from_angles(pitch_yaw_roll), angles: pitch_yaw_roll })
}

/// Its pitch, yaw and roll.
pub(crate) fn as_direction(heap: &Heap, value: Value) -> Option<[f64; 3]> {
    if let Object::Direction(direction) = Object::of(heap, value)? {
        Some(direction.angles)
    } else {
        None
    }
}

pub(in crate::library) fn from_quaternion(cx: &mut Context<'_>, parts: [f64; 4]) -> Outcome {
    from_rotation(cx, Rotation::from_parts(parts))
}

pub(super) fn from_rotation(cx: &mut Context<'_>, rotation: Rotation) -> Outcome {
    put(cx, Direction { rotation, angles: rotation.angles() })
}

fn put(cx: &mut Context<'_>, direction: Direction) -> Outcome {
    vector::check_finite(cx, direction.angles)?;
    Ok(cx.heap.object(Object::Direction(Box::new(direction))))
}

pub(super) fn expect(cx: &Context<'_>, value: Value) -> Outcome<Direction> {
    match Object::of(cx.heap, value) {
        Some(Object::Direction(direction)) => Ok(**direction),
        _ => Err(arguments::mismatch(cx.heap, "a Direction", value)),
    }
}

pub(in crate::library) fn inverse(cx: &mut Context<'_>, this: Value) -> Outcome {
    from_rotation(cx, expect(cx, this)?.rotation.inverse())
}

fn turned(cx: &mut Context<'_>, this: Value, axis: Triple) -> Outcome {
    new_vector(cx, expect(cx, this)?.rotation.apply(axis))
}

/// With no planet to stand on, north is z, east is x and up is y.
fn heading(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    arguments::count("heading", given, 2, 3)?;
    let [compass, pitch] = arguments::numbers(cx, "heading", &given[..2])?;
    let roll = given.get(2).map_or(Ok(0.0), |&roll| arguments::number(cx, roll))?;
    from_rotation(cx, Rotation::from_angles([-pitch, compass, roll]))
}
