//! The Math functions. Angles are in degrees.
//!
//! What IEEE 754 does not fix comes from `libm`, as the last bits of `std`'s results vary by platform.

use std::f64::consts::PI;

use super::digits;
use crate::cpu::{Context, Outcome, Stop, fault};
use crate::library::text::units;
use crate::library::{Native, arguments, operators, print};
use crate::memory::Value;

/// A table entry for a function of numbers.
macro_rules! of_numbers {
    ($name:literal, |$($number:ident),+| $result:expr) => {
        ($name, |cx, given| {
            let [$($number),+] = arguments::numbers(cx, $name, given)?;
            finite(cx, $name, given, $result)
        })
    };
}

pub(in crate::library) static FUNCTIONS: &[(&str, Native)] = &[
    of_numbers!("abs", |x| x.abs()),
    of_numbers!("mod", |a, b| remainder(a, b)),
    ("floor", |cx, given| to_places(cx, "floor", given, floor)),
    ("ceiling", |cx, given| to_places(cx, "ceiling", given, |x| -floor(-x))),
    ("round", round),
    ("min", |cx, given| pick(cx, "min", given, false)),
    ("max", |cx, given| pick(cx, "max", given, true)),
    of_numbers!("sqrt", |x| x.sqrt()),
    of_numbers!("ln", |x| libm::log(x)),
    of_numbers!("log10", |x| libm::log10(x)),
    of_numbers!("sin", |x| libm::sin(radians(x))),
    of_numbers!("cos", |x| libm::cos(radians(x))),
    of_numbers!("tan", |x| libm::tan(radians(x))),
    of_numbers!("arcsin", |x| degrees(libm::asin(x))),
    of_numbers!("arccos", |x| degrees(libm::acos(x))),
    of_numbers!("arctan", |x| degrees(libm::atan(x))),
    // A script cannot tell a negative zero from zero, so its sign must not choose the half-plane.
    of_numbers!("arctan2", |y, x| degrees(libm::atan2(y + 0.0, x + 0.0))),
    of_numbers!("anglediff", |from, to| shortest_turn(to - from)),
    ("char", character),
    ("unchar", code),
];

#[inline]
fn finite(cx: &Context<'_>, name: &str, given: &[Value], result: f64) -> Outcome {
    if result.is_finite() {
        Ok(Value::Number(result))
    } else {
        Err(undefined(cx, name, given, result))
    }
}

#[cold]
fn undefined(cx: &Context<'_>, name: &str, given: &[Value], result: f64) -> Stop {
    let given: Vec<_> = given.iter().map(|&value| print::excerpt(cx, value)).collect();
    fault(format!(
        "{name}({}) is {}",
        given.join(", "),
        if result.is_nan() { "not a number" } else { "infinite" }
    ))
}

/// Below this, every whole number is exact.
const EXACT: f64 = (1_u64 << 53) as f64;

/// Dividing integers is several times quicker than `%` on floats.
#[inline]
fn remainder(a: f64, b: f64) -> f64 {
    let (whole_a, whole_b) = (a as i64, b as i64);
    let are_whole = whole_a as f64 == a && whole_b as f64 == b && a.abs() < EXACT;
    if are_whole && whole_b > 0 { (whole_a % whole_b) as f64 } else { a % b }
}

/// `f64::floor` is a call into the C library on the baseline x86-64.
#[inline]
fn floor(x: f64) -> f64 {
    let truncated = if x.abs() < EXACT { x as i64 as f64 } else { x };
    if truncated > x { truncated - 1.0 } else { truncated }
}

/// `base ^ exponent`.
pub(in crate::library) fn power(base: f64, exponent: f64) -> f64 {
    let whole = exponent as i64;
    if base == 10.0 && whole as f64 == exponent {
        power_of_ten(whole)
    } else {
        libm::pow(base, exponent)
    }
}

/// The same number as the literal. `libm::pow` misses some, such as `1e-5`, by one in the last place.
fn power_of_ten(exponent: i64) -> f64 {
    const EXACT_POWERS: [f64; 23] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
        1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
    ];
    match exponent {
        0..=22 => EXACT_POWERS[exponent as usize],
        -22..0 => 1.0 / EXACT_POWERS[-exponent as usize],
        _ => format!("1e{exponent}").parse().expect("any exponent makes a number"),
    }
}

fn radians(degrees: f64) -> f64 {
    degrees * PI / 180.0
}

fn degrees(radians: f64) -> f64 {
    radians * 180.0 / PI
}

fn shortest_turn(degrees: f64) -> f64 {
    degrees - 360.0 * floor((degrees + 180.0) / 360.0)
}

#[inline]
fn to_places(
    cx: &Context<'_>,
    name: &str,
    given: &[Value],
    to_whole: impl Fn(f64) -> f64,
) -> Outcome {
    arguments::count(name, given, 1, 2)?;
    let number = arguments::number(cx, given[0])?;
    let Some(&places) = given.get(1) else { return Ok(Value::Number(to_whole(number))) };
    let scale = power_of_ten(arguments::integer(cx, places)?);
    finite(cx, name, given, to_whole(number * scale) / scale)
}

fn round(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    if let [number, places] = *given {
        let places = arguments::integer(cx, places)?;
        if !(0..=15).contains(&places) {
            return Err(fault(format!("`round` keeps 0 to 15 decimal places, not {places}")));
        }
        if arguments::number(cx, number)?.abs() >= 1e16 {
            return Ok(number);
        }
    }
    to_places(cx, "round", given, f64::round_ties_even)
}

#[inline]
fn pick(cx: &mut Context<'_>, name: &str, given: &[Value], wants_greater: bool) -> Outcome {
    arguments::count(name, given, 2, 2)?;
    let is_less = match (given[0], given[1]) {
        (Value::Number(a), Value::Number(b)) => a < b,
        (a @ Value::Text(_), b @ Value::Text(_)) => operators::less(cx, a, b)?,
        (a, b) => {
            let (a, b) = (arguments::described(cx.heap, a), arguments::described(cx.heap, b));
            return Err(fault(format!(
                "`{name}` takes two Scalars or two Strings, but was given {a} and {b}"
            )));
        }
    };
    Ok(given[usize::from(is_less == wants_greater)])
}

fn character(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    let [code] = arguments::numbers(cx, "char", given)?;
    let Ok(unit) = u16::try_from(code as i64) else {
        return Err(fault(format!(
            "`char` takes a code from 0 to 65535, not {}",
            digits::to_string(code)
        )));
    };
    Ok(cx.heap.text_with(|_, text| text.push(units::character(unit))))
}

fn code(cx: &mut Context<'_>, given: &[Value]) -> Outcome {
    arguments::count("unchar", given, 1, 1)?;
    let id = print::to_id(cx, given[0])?;
    let unit = units::encode(cx.heap.texts[id].chars()).next();
    unit.map(|unit| Value::Number(unit.into()))
        .ok_or_else(|| fault("`unchar` needs a character, but the String is empty"))
}
