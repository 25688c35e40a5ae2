//! The collections, and the suffixes that the enumerable ones share.

pub(super) mod lexicon;
pub(super) mod line;
pub(super) mod list;
pub(super) mod range;
mod sequence;
pub(super) mod set;

pub(crate) use lexicon::new_lexicon;
pub(super) use sequence::Sequence;
pub(crate) use set::new as new_set;

use super::{Native, Object, STRUCTURE, Suffix, Type, equality, iterate, print, whole};
use crate::cpu::{Context, Outcome};
use crate::memory::{Lexicon, Line, Probe, Value, size};

pub(super) static FUNCTIONS: &[(&str, Native)] = &[
    ("list", list::new),
    ("lex", lexicon::new),
    ("lexicon", lexicon::new),
    ("queue", |cx, given| line::new(cx, Object::Queue, given.iter().copied())),
    ("stack", |cx, given| line::new(cx, Object::Stack, given.iter().copied().rev())),
    ("uniqueset", set::new),
    ("range", range::new),
];

static ENUMERABLE: Type = Type {
    name: "Enumerable",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::get("iterator", iterate::begin),
        Suffix::get("reverseiterator", iterate::begin_reversed),
        Suffix::get("length", |cx, this| Ok(whole(Sequence::expect(cx.heap, this)?.len()))),
        Suffix::get("empty", |cx, this| {
            Ok(Value::Boolean(Sequence::expect(cx.heap, this)?.len() == 0))
        }),
        Suffix::method("contains", 1, 1, |cx, this, given| {
            let places = 0..Sequence::expect(cx.heap, this)?.places();
            Ok(Value::Boolean(search(cx, this, places, given[0])?.is_some()))
        }),
        Suffix::get("dump", print::to_value),
    ],
};

static COLLECTION: Type = Type { name: "Collection", parent: Some(&ENUMERABLE), suffixes: &[] };

impl Probe {
    #[inline]
    fn charged(self, cx: &mut Context<'_>) -> Self {
        cx.charge_bytes(self.work);
        self
    }
}

fn search(
    cx: &mut Context<'_>,
    sequence: Value,
    places: impl Iterator<Item = usize>,
    wanted: Value,
) -> Outcome<Option<usize>> {
    equality::search(cx, places, |cx, place| Sequence::of(cx.heap, sequence)?.at(place), wanted)
}

/// Checks that so many more values fit, and pays for them.
#[inline]
fn reserve(cx: &mut Context<'_>, count: usize) -> Outcome<()> {
    cx.check_room(count.saturating_mul(size::VALUE))?;
    cx.charge_items(count);
    Ok(())
}

/// A copy of what an enumerable holds.
pub(super) fn items(cx: &mut Context<'_>, enumerable: Value) -> Outcome<Vec<Value>> {
    if let Some(&Object::Range(range)) = Object::of(cx.heap, enumerable) {
        let count = range.count() as usize;
        reserve(cx, count)?;
        return Ok((0..count).map(|index| Value::Number(range.at(index as f64))).collect());
    }
    reserve(cx, Sequence::expect(cx.heap, enumerable)?.places())?;
    Ok(Sequence::expect(cx.heap, enumerable)?.iter().collect())
}
