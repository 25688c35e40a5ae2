//! TimeStamp and TimeSpan, in Kerbin's calendar.

use super::accessor::accessor;
use super::operators::Operator;
use super::{Native, Object, STRUCTURE, Suffix, Type, arguments};
use crate::cpu::{Context, Getter, Outcome};
use crate::memory::{Heap, Value};

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 6.0 * HOUR;
const YEAR: f64 = 426.0 * DAY;
const UNITS: [f64; 5] = [YEAR, DAY, HOUR, MINUTE, 1.0];

pub(super) static FUNCTIONS: &[(&str, Native)] = &[
    ("time", |cx, given| new_stamp(cx, "time", given)),
    ("timestamp", |cx, given| new_stamp(cx, "timestamp", given)),
    ("timespan", |cx, given| {
        let seconds = given_seconds(cx, "timespan", given, 0.0)?;
        make(cx, Object::TimeSpan, seconds.unwrap_or(0.0))
    }),
];

pub(super) static VARIABLES: &[(&str, Getter)] = &[
    ("time", |cx| new_stamp(cx, "time", &[])),
    ("sessiontime", |cx| Ok(Value::Number(cx.system.now.as_secs_f64()))),
];

/// A whole unit, counted from `$first`. Setting it leaves the others as they are.
macro_rules! hand {
    ($name:literal, $hand:ident, $unit:expr, $first:literal) => {
        Suffix::property(
            $name,
            |cx, this| Ok(Value::Number(Hands::of(cx, this)?.$hand + $first)),
            |cx, this, value| {
                let turn = arguments::number(cx, value)? - (Hands::of(cx, this)?.$hand + $first);
                let total = *seconds(cx, this)? + turn * $unit;
                change(cx, this, total)
            },
        )
    };
}

/// All of the time, in one unit.
macro_rules! total {
    ($name:literal, $unit:expr) => {
        Suffix::property(
            $name,
            |cx, this| Ok(Value::Number(*seconds(cx, this)? / $unit)),
            |cx, this, value| change(cx, this, arguments::number(cx, value)? * $unit),
        )
    };
}

static TIME_BASE: Type = Type {
    name: "TimeBase",
    parent: Some(&STRUCTURE),
    suffixes: &[
        total!("seconds", 1.0),
        hand!("hour", hour, HOUR, 0.0),
        hand!("minute", minute, MINUTE, 0.0),
        hand!("second", second, 1.0, 0.0),
    ],
};

pub(super) static TIME_STAMP: Type = Type {
    name: "TimeStamp",
    parent: Some(&TIME_BASE),
    suffixes: &[
        hand!("year", year, YEAR, 1.0),
        hand!("day", day, DAY, 1.0),
        Suffix::get("clock", |cx, this| show(cx, this, Hands::clock)),
        Suffix::get("calendar", |cx, this| show(cx, this, Hands::calendar)),
        Suffix::get("full", |cx, this| {
            show(cx, this, |it| format!("{} {}", it.calendar(), it.clock()))
        }),
    ],
};

pub(super) static TIME_SPAN: Type = Type {
    name: "TimeSpan",
    parent: Some(&TIME_BASE),
    suffixes: &[
        total!("years", YEAR),
        total!("days", DAY),
        total!("hours", HOUR),
        total!("minutes", MINUTE),
        hand!("year", year, YEAR, 0.0),
        hand!("day", day, DAY, 0.0),
        Suffix::get("full", |cx, this| {
            show(cx, this, |Hands { year, day, hour, minute, second }| {
                format!("{year}y{day}d{hour}h{minute}m{second}s")
            })
        }),
    ],
};

accessor!(seconds, "a TimeStamp or a TimeSpan", TimeStamp | TimeSpan => f64);

/// A time in whole units, each counted from zero. Only the year can be negative.
struct Hands {
    year: f64,
    day: f64,
    hour: f64,
    minute: f64,
    second: f64,
}

impl Hands {
    fn of(cx: &mut Context<'_>, time: Value) -> Outcome<Self> {
        let mut left = seconds(cx, time)?.floor();
        let [year, day, hour, minute, second] = UNITS.map(|unit| {
            let count = left.div_euclid(unit);
            left = left.rem_euclid(unit);
            // This makes a negative zero positive.
            count + 0.0
        });
        Ok(Self { year, day, hour, minute, second })
    }

    fn clock(&self) -> String {
        format!("{:02}:{:02}:{:02}", self.hour, self.minute, self.second)
    }

    fn calendar(&self) -> String {
        format!("Year {} Day {}", self.year + 1.0, self.day + 1.0)
    }
}

fn change(cx: &mut Context<'_>, time: Value, total: f64) -> Outcome<()> {
    cx.number(total)?;
    *seconds(cx, time)? = total;
    Ok(())
}

fn show(cx: &mut Context<'_>, time: Value, format: fn(&Hands) -> String) -> Outcome {
    let text = format(&Hands::of(cx, time)?);
    Ok(cx.heap.text(&text))
}

fn new_stamp(cx: &mut Context<'_>, name: &str, given: &[Value]) -> Outcome {
    let seconds = given_seconds(cx, name, given, YEAR + DAY)?;
    make(cx, Object::TimeStamp, seconds.unwrap_or(cx.system.now.as_secs_f64()))
}

/// One number is seconds. More are a year, a day and so on, which add up to `origin` at time zero.
fn given_seconds(
    cx: &Context<'_>,
    name: &str,
    given: &[Value],
    origin: f64,
) -> Outcome<Option<f64>> {
    arguments::count(name, given, 0, UNITS.len())?;
    match *given {
        [] => Ok(None),
        [seconds] => arguments::number(cx, seconds).map(Some),
        _ => given
            .iter()
            .zip(UNITS)
            .try_fold(-origin, |sum, (&part, unit)| Ok(sum + arguments::number(cx, part)? * unit))
            .map(Some),
    }
}

fn make(cx: &mut Context<'_>, kind: fn(f64) -> Object, seconds: f64) -> Outcome {
    cx.number(seconds)?;
    Ok(cx.heap.object(kind(seconds)))
}

#[derive(Clone, Copy, PartialEq)]
enum Operand {
    Scalar,
    Stamp,
    Span,
}

fn operand(heap: &Heap, value: Value) -> Option<(Operand, f64)> {
    match (value, Object::of(heap, value)) {
        (Value::Number(number), _) => Some((Operand::Scalar, number)),
        (_, Some(&Object::TimeStamp(seconds))) => Some((Operand::Stamp, seconds)),
        (_, Some(&Object::TimeSpan(seconds))) => Some((Operand::Span, seconds)),
        _ => None,
    }
}

pub(super) fn is_time(heap: &Heap, value: Value) -> bool {
    matches!(operand(heap, value), Some((Operand::Stamp | Operand::Span, _)))
}

/// Both in seconds, unless one is a moment and the other a duration.
pub(super) fn comparable(heap: &Heap, a: Value, b: Value) -> Option<(f64, f64)> {
    let ((left, a), (right, b)) = (operand(heap, a)?, operand(heap, b)?);
    (left == right || left == Operand::Scalar || right == Operand::Scalar).then_some((a, b))
}

/// `None` if times have no such operation.
pub(super) fn operate(
    cx: &mut Context<'_>,
    operator: Operator,
    a: Value,
    b: Value,
) -> Option<Outcome> {
    use Operand::{Scalar, Span, Stamp};
    use Operator::{Add, Divide, Multiply, Subtract};
    let ((left, a), (right, b)) = (operand(cx.heap, a)?, operand(cx.heap, b)?);
    Some(match (left, operator, right) {
        (Stamp, Add, Span | Scalar) | (Span | Scalar, Add, Stamp) => {
            make(cx, Object::TimeStamp, a + b)
        }
        (Stamp, Subtract, Span | Scalar) => make(cx, Object::TimeStamp, a - b),
        (Span, Add, Span | Scalar) | (Scalar, Add, Span) => make(cx, Object::TimeSpan, a + b),
        (Stamp | Scalar, Subtract, Stamp)
        | (Span, Subtract, Span | Scalar)
        | (Scalar, Subtract, Span) => make(cx, Object::TimeSpan, a - b),
        (Span, Multiply, Scalar) | (Scalar, Multiply, Span) => make(cx, Object::TimeSpan, a * b),
        (Span, Divide, Scalar) => make(cx, Object::TimeSpan, a / b),
        _ => return None,
    })
}
