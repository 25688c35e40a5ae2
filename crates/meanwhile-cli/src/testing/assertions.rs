//! The functions that a test has to hand.

use std::cell::Cell;
use std::rc::Rc;

use meanwhile_script::{Host, Value};

/// Characters of a value that a failure shows.
const SHOWN: usize = 500;

type Verdict = Result<(), String>;

/// `is_used` is set when one of them is called.
pub(crate) fn assertions(is_used: &Rc<Cell<bool>>) -> Host<()> {
    let [truth, equality, nearness] = [(); 3].map(|()| is_used.clone());
    let mut host = Host::new();
    host.function("assert", move |_: &mut (), holds: bool, note: Option<Value>| {
        truth.set(true);
        verdict(holds, note, || "the condition is false".into())
    })
    .function(
        "assert_equal",
        move |_: &mut (), found: Value, wanted: Value, note: Option<Value>| {
            equality.set(true);
            let why = || format!("expected {}, but found {}", show(&wanted), show(&found));
            verdict(are_equal(&found, &wanted)?, note, why)
        },
    )
    .function(
        "assert_near",
        move |_: &mut (), a: Value, b: Value, by: f64, note: Option<Value>| {
            nearness.set(true);
            assert_near(a, b, by, note)
        },
    );
    host
}

fn assert_near(found: Value, wanted: Value, tolerance: f64, note: Option<Value>) -> Verdict {
    let distance = match (&found, &wanted) {
        (Value::Number(a), Value::Number(b)) => (a - b).abs(),
        (Value::Vector(a), Value::Vector(b)) => (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]),
        (a, b) => {
            let (a, b) = (a.type_name(), b.type_name());
            return Err(format!("it takes two Scalars or two Vectors, not {a} and {b}"));
        }
    };
    verdict(distance <= tolerance, note, || {
        format!("expected {} within {tolerance}, but found {}", show(&wanted), show(&found))
    })
}

fn verdict(holds: bool, note: Option<Value>, why: impl FnOnce() -> String) -> Verdict {
    match note {
        _ if holds => Ok(()),
        None => Err(why()),
        Some(Value::Text(note)) => Err(format!("{note}: {}", why())),
        Some(note) => Err(format!("{}: {}", show(&note), why())),
    }
}

/// Unlike `=`, this converts nothing, minds case, and looks inside lists and lexicons.
fn are_equal(a: &Value, b: &Value) -> Result<bool, String> {
    match (a, b) {
        (Value::Other(kind), Value::Other(other)) if kind == other => Err(format!(
            "it cannot look inside a {kind}: compare its parts, or use `assert(a = b)`"
        )),
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            a.iter().zip(b).try_fold(true, |all, (a, b)| Ok(all && are_equal(a, b)?))
        }
        (Value::Lexicon(a), Value::Lexicon(b)) if a.len() == b.len() => {
            let mut pairs = by_key(a).into_iter().zip(by_key(b));
            pairs.try_fold(true, |all, (a, b)| {
                Ok(all && are_equal(&a.0, &b.0)? && are_equal(&a.1, &b.1)?)
            })
        }
        _ => Ok(a == b),
    }
}

fn by_key(entries: &[(Value, Value)]) -> Vec<&(Value, Value)> {
    let mut sorted = Vec::from_iter(entries);
    sorted.sort_by_cached_key(|(key, _)| spell(key));
    sorted
}

fn show(value: &Value) -> String {
    let text = spell(value);
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// As a script would write it. A number has all its digits, as two may differ only in the last.
fn spell(value: &Value) -> String {
    let call = |name: &str, parts: Vec<String>| format!("{name}({})", parts.join(", "));
    let number = |number: &f64| (number + 0.0).to_string();
    match value {
        Value::Number(it) => number(it),
        Value::Boolean(it) => it.to_string(),
        Value::Text(it) => format!("\"{}\"", it.replace('"', "\"\"")),
        Value::List(items) => call("list", items.iter().map(spell).collect()),
        Value::Lexicon(entries) => {
            call("lexicon", entries.iter().flat_map(|(key, it)| [spell(key), spell(it)]).collect())
        }
        Value::Vector(parts) => call("v", parts.iter().map(number).collect()),
        Value::Direction(parts) => call("r", parts.iter().map(number).collect()),
        other => format!("a {}", other.type_name()),
    }
}
