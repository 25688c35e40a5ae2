//! Arithmetic, comparison and truth, for every pair of types.

use std::cmp::Ordering;

use super::arguments::described;
use super::numbers::{digits, math};
use super::text::{case, units};
use super::{Object, equality, print, space, time};
use crate::cpu::{Context, Outcome, Stop, fault};
use crate::memory::{Id, Value};

/// An operator that vectors, directions or times may have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[inline]
pub(crate) fn add(cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => concatenate(cx, a, b),
        (Value::Text(a), Value::Number(b)) => append_number(cx, a, b),
        (Value::Number(a), Value::Number(b)) => cx.number(a + b),
        (Value::Text(_), _) | (_, Value::Text(_)) => {
            let (a, b) = (print::to_id(cx, a)?, print::to_id(cx, b)?);
            concatenate(cx, a, b)
        }
        _ => structures(cx, Operator::Add, a, b),
    }
}

fn concatenate(cx: &mut Context<'_>, a: Id, b: Id) -> Outcome {
    let length = cx.heap.texts[a].len() + cx.heap.texts[b].len();
    cx.check_room(length)?;
    cx.charge_bytes(length);
    Ok(cx.heap.text_with(|heap, text| {
        text.reserve(length);
        text.push_str(&heap.texts[a]);
        units::append(text, &heap.texts[b]);
    }))
}

fn append_number(cx: &mut Context<'_>, a: Id, number: f64) -> Outcome {
    let length = cx.heap.texts[a].len();
    cx.check_room(length + digits::LONGEST)?;
    cx.charge_bytes(length);
    Ok(cx.heap.text_with(|heap, text| {
        text.reserve(length + digits::LONGEST);
        text.push_str(&heap.texts[a]);
        digits::write(text, number);
    }))
}

pub(crate) fn subtract(cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => cx.number(a - b),
        _ => structures(cx, Operator::Subtract, a, b),
    }
}

pub(crate) fn multiply(cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => cx.number(a * b),
        _ => structures(cx, Operator::Multiply, a, b),
    }
}

pub(crate) fn divide(cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
    match (a, b) {
        (Value::Number(_), Value::Number(0.0)) => Err(fault("division by zero")),
        (Value::Number(a), Value::Number(b)) => cx.number(a / b),
        _ => structures(cx, Operator::Divide, a, b),
    }
}

pub(crate) fn power(cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => cx.number(math::power(a, b)),
        _ => Err(cannot(cx, "raise", a, "to the power of", b)),
    }
}

fn structures(cx: &mut Context<'_>, operator: Operator, a: Value, b: Value) -> Outcome {
    let result = space::operate(cx, operator, a, b).or_else(|| time::operate(cx, operator, a, b));
    result.unwrap_or_else(|| {
        Err(match operator {
            Operator::Add => cannot(cx, "add", a, "and", b),
            Operator::Subtract => cannot(cx, "subtract", b, "from", a),
            Operator::Multiply => cannot(cx, "multiply", a, "by", b),
            Operator::Divide => cannot(cx, "divide", a, "by", b),
        })
    })
}

pub(crate) fn negate(cx: &mut Context<'_>, a: Value) -> Outcome {
    match (a, Object::of(cx.heap, a)) {
        (Value::Number(a), _) => Ok(Value::Number(-a)),
        (_, Some(Object::Vector(_) | Object::TimeSpan(_))) => multiply(cx, a, Value::Number(-1.0)),
        (_, Some(Object::Direction(_))) => space::direction::inverse(cx, a),
        _ => Err(fault(format!("cannot negate {}", described(cx.heap, a)))),
    }
}

pub(crate) fn equal(cx: &mut Context<'_>, a: Value, b: Value) -> Outcome<bool> {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => Ok(a == b),
        (Value::Text(_), _) | (_, Value::Text(_)) => {
            let (a, b) = (print::to_id(cx, a)?, print::to_id(cx, b)?);
            Ok(equality::alike(cx, Value::Text(a), Value::Text(b)))
        }
        (Value::Boolean(_), Value::Boolean(_) | Value::Number(_))
        | (Value::Number(_), Value::Boolean(_)) => Ok(truth(cx, a)? == truth(cx, b)?),
        (Value::Boolean(_), _) | (_, Value::Boolean(_)) => Err(cannot(cx, "compare", a, "with", b)),
        _ => match time::comparable(cx.heap, a, b) {
            Some((a, b)) => Ok(a == b),
            None if time::is_time(cx.heap, a) && time::is_time(cx.heap, b) => {
                Err(cannot(cx, "compare", a, "with", b))
            }
            None => Ok(equality::alike(cx, a, b)),
        },
    }
}

pub(crate) fn less(cx: &mut Context<'_>, a: Value, b: Value) -> Outcome<bool> {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => Ok(a < b),
        (Value::Text(_), _) | (_, Value::Text(_)) => {
            let (a, b) = (print::to_id(cx, a)?, print::to_id(cx, b)?);
            cx.charge_bytes(cx.heap.texts[a].len().min(cx.heap.texts[b].len()));
            Ok(case::compare(&cx.heap.texts[a], &cx.heap.texts[b]) == Ordering::Less)
        }
        _ => time::comparable(cx.heap, a, b)
            .map(|(a, b)| a < b)
            .ok_or_else(|| cannot(cx, "order", a, "and", b)),
    }
}

#[inline]
pub(crate) fn truth(cx: &mut Context<'_>, a: Value) -> Outcome<bool> {
    match a {
        Value::Boolean(a) => Ok(a),
        Value::Number(a) => Ok(a != 0.0),
        Value::Text(a) => Ok(!cx.heap.texts[a].is_empty()),
        _ => Err(fault(format!("{} is neither true nor false", described(cx.heap, a)))),
    }
}

#[cold]
fn cannot(cx: &Context<'_>, verb: &str, a: Value, link: &str, b: Value) -> Stop {
    fault(format!("cannot {verb} {} {link} {}", described(cx.heap, a), described(cx.heap, b)))
}
