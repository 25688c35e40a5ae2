//! Vector.

use super::algebra::{
    Rotation, Triple, UP, angle, cross, dot, magnitude, normalized, scale, subtract,
};
use super::direction;
use crate::cpu::{Context, Outcome};
use crate::library::accessor::accessor;
use crate::library::{Native, Object, STRUCTURE, Suffix, Type, arguments};
use crate::memory::{Heap, Value};

pub(in crate::library) static FUNCTIONS: &[(&str, Native)] = &[
    ("v", |cx, given| new_vector(cx, arguments::numbers(cx, "v", given)?)),
    ("vdot", |cx, given| to_number(cx, "vdot", given, dot)),
    ("vectordotproduct", |cx, given| to_number(cx, "vectordotproduct", given, dot)),
    ("vang", |cx, given| to_number(cx, "vang", given, angle)),
    ("vectorangle", |cx, given| to_number(cx, "vectorangle", given, angle)),
    ("vcrs", |cx, given| to_vector(cx, "vcrs", given, cross)),
    ("vectorcrossproduct", |cx, given| to_vector(cx, "vectorcrossproduct", given, cross)),
    ("vxcl", |cx, given| to_vector(cx, "vxcl", given, exclude)),
    ("vectorexclude", |cx, given| to_vector(cx, "vectorexclude", given, exclude)),
];

pub(in crate::library) static VECTOR: Type = Type {
    name: "Vector",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::property("x", part::<0>, set_part::<0>),
        Suffix::property("y", part::<1>, set_part::<1>),
        Suffix::property("z", part::<2>, set_part::<2>),
        Suffix::property(
            "mag",
            |cx, this| cx.number(magnitude(expect(cx, this)?)),
            |cx, this, value| {
                change(
                    cx,
                    this,
                    scale(normalized(expect(cx, this)?), arguments::number(cx, value)?),
                )
            },
        ),
        Suffix::property(
            "direction",
            |cx, this| direction::from_rotation(cx, Rotation::looking(expect(cx, this)?, UP)),
            |cx, this, value| {
                change(
                    cx,
                    this,
                    scale(direction::expect(cx, value)?.forward(), magnitude(expect(cx, this)?)),
                )
            },
        ),
        Suffix::get("sqrmagnitude", |cx, this| {
            expect(cx, this).and_then(|it| cx.number(dot(it, it)))
        }),
        Suffix::get("normalized", |cx, this| new_vector(cx, normalized(expect(cx, this)?))),
        Suffix::get("vec", |cx, this| new_vector(cx, expect(cx, this)?)),
    ],
};

pub(crate) fn new_vector(cx: &mut Context<'_>, parts: [f64; 3]) -> Outcome {
    check_finite(cx, parts)?;
    Ok(cx.heap.object(Object::Vector(parts)))
}

pub(crate) fn as_vector(heap: &Heap, value: Value) -> Option<[f64; 3]> {
    if let Object::Vector(parts) = Object::of(heap, value)? { Some(*parts) } else { None }
}

pub(super) fn check_finite(cx: &Context<'_>, parts: Triple) -> Outcome<()> {
    parts.into_iter().try_for_each(|part| cx.number(part).map(drop))
}

pub(super) fn expect(cx: &Context<'_>, value: Value) -> Outcome<Triple> {
    as_vector(cx.heap, value).ok_or_else(|| arguments::mismatch(cx.heap, "a Vector", value))
}

pub(super) fn pair(cx: &Context<'_>, name: &str, given: &[Value]) -> Outcome<(Triple, Triple)> {
    arguments::count(name, given, 2, 2)?;
    Ok((expect(cx, given[0])?, expect(cx, given[1])?))
}

accessor!(vector, "a Vector", Vector => Triple);

fn change(cx: &mut Context<'_>, this: Value, parts: Triple) -> Outcome<()> {
    check_finite(cx, parts)?;
    *vector(cx, this)? = parts;
    Ok(())
}

fn part<const AXIS: usize>(cx: &mut Context<'_>, this: Value) -> Outcome {
    Ok(Value::Number(expect(cx, this)?[AXIS]))
}

fn set_part<const AXIS: usize>(cx: &mut Context<'_>, this: Value, value: Value) -> Outcome<()> {
    vector(cx, this)?[AXIS] = arguments::number(cx, value)?;
    Ok(())
}

fn to_number(
    cx: &Context<'_>,
    name: &str,
    given: &[Value],
    combine: fn(Triple, Triple) -> f64,
) -> Outcome {
    let (a, b) = pair(cx, name, given)?;
    cx.number(combine(a, b))
}

fn to_vector(
    cx: &mut Context<'_>,
    name: &str,
    given: &[Value],
    combine: fn(Triple, Triple) -> Triple,
) -> Outcome {
    let (a, b) = pair(cx, name, given)?;
    new_vector(cx, combine(a, b))
}

/// What is left of `vector` without its part along `unwanted`.
fn exclude(unwanted: Triple, vector: Triple) -> Triple {
    let square = dot(unwanted, unwanted);
    if square == 0.0 {
        vector
    } else {
        subtract(vector, scale(unwanted, dot(vector, unwanted) / square))
    }
}
