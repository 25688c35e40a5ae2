//! The library, as the CPU is given it.

use super::collections::{self, lexicon, line, list, range, set};
use super::numbers::{constant, math, random};
use super::space::{direction, vector};
use super::{
    arguments, delegate, index, iterate, operators, pid, structure, suffix, system, text, time,
};
use crate::cpu::{Context, Offer, Outcome, Semantics, SuffixId};
use crate::memory::Value;

pub(crate) static OFFER: Offer = Offer {
    functions: &[
        math::FUNCTIONS,
        random::FUNCTIONS,
        constant::FUNCTIONS,
        collections::FUNCTIONS,
        pid::FUNCTIONS,
        vector::FUNCTIONS,
        direction::FUNCTIONS,
        time::FUNCTIONS,
        delegate::FUNCTIONS,
        system::FUNCTIONS,
    ],
    variables: &[constant::VARIABLES, time::VARIABLES, delegate::VARIABLES, system::VARIABLES],
    types: &[
        &structure::STRUCTURE,
        &structure::SCALAR,
        &structure::BOOLEAN,
        &text::STRING,
        &list::LIST,
        &lexicon::LEXICON,
        &line::QUEUE,
        &line::STACK,
        &set::UNIQUE_SET,
        &range::RANGE,
        &iterate::ITERATOR,
        &delegate::DELEGATE,
        &pid::PID_LOOP,
        &constant::CONSTANT,
        &system::CONFIG,
        &system::VERSION,
        &vector::VECTOR,
        &direction::DIRECTION,
        &time::TIME_STAMP,
        &time::TIME_SPAN,
    ],
};

pub(crate) struct Library;

impl Semantics for Library {
    #[inline(always)]
    fn add(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
        operators::add(cx, a, b)
    }

    fn subtract(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
        operators::subtract(cx, a, b)
    }

    fn multiply(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
        operators::multiply(cx, a, b)
    }

    fn divide(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
        operators::divide(cx, a, b)
    }

    fn power(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
        operators::power(cx, a, b)
    }

    fn negate(&self, cx: &mut Context<'_>, a: Value) -> Outcome {
        operators::negate(cx, a)
    }

    fn equal(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome<bool> {
        operators::equal(cx, a, b)
    }

    fn less(&self, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome<bool> {
        operators::less(cx, a, b)
    }

    fn truth(&self, cx: &mut Context<'_>, a: Value) -> Outcome<bool> {
        operators::truth(cx, a)
    }

    fn number(&self, cx: &Context<'_>, a: Value) -> Outcome<f64> {
        arguments::number(cx, a)
    }

    #[inline(always)]
    fn get_index(&self, cx: &mut Context<'_>, of: Value, key: Value) -> Outcome {
        index::get(cx, of, key)
    }

    #[inline(always)]
    fn set_index(&self, cx: &mut Context<'_>, of: Value, key: Value, value: Value) -> Outcome<()> {
        index::set(cx, of, key, value)
    }

    #[inline(always)]
    fn get_suffix(
        &self,
        cx: &mut Context<'_>,
        of: Value,
        id: SuffixId,
        name: &str,
        arguments: Option<&[Value]>,
    ) -> Outcome {
        suffix::get(cx, of, id, name, arguments)
    }

    fn set_suffix(
        &self,
        cx: &mut Context<'_>,
        of: Value,
        id: SuffixId,
        name: &str,
        value: Value,
    ) -> Outcome<()> {
        suffix::set(cx, of, id, name, value)
    }

    fn iterate(&self, cx: &mut Context<'_>, collection: Value) -> Outcome {
        iterate::begin(cx, collection)
    }

    fn next_item(&self, cx: &mut Context<'_>, iterator: Value) -> Outcome<Option<Value>> {
        iterate::next(cx, iterator)
    }
}
