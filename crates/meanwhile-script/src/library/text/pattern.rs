//! `matchespattern`: .NET's regular expressions, less look-around and back-references, in linear time.

use regex_lite::{Regex, RegexBuilder};
use regex_syntax::ast::parse::ParserBuilder;
use regex_syntax::ast::{Ast, RepetitionKind, RepetitionRange};

use super::case;
use crate::cpu::{Context, Outcome, fault};
use crate::library::effort::Effort;
use crate::library::{arguments, print};
use crate::memory::Value;

const LONGEST_PATTERN: usize = 4_096;
const MOST_PARTS: usize = 16_384;
const DEEPEST: u32 = 200;
/// The least that a pattern is charged as.
const FEWEST_PARTS: usize = 16;
/// What building one part costs, as bytes of text do.
const PART_BYTES: usize = 64;

pub(super) fn matches(cx: &mut Context<'_>, this: Value, given: &[Value]) -> Outcome {
    let (id, pattern) = (arguments::text_id(cx, this)?, arguments::text_id(cx, given[0])?);
    let pattern = &cx.heap.texts[pattern];
    if pattern.len() > LONGEST_PATTERN {
        return Err(fault(format!(
            "a pattern may have {LONGEST_PATTERN} bytes, and this one has {}",
            pattern.len()
        )));
    }
    let (regex, parts) = compile(&translate(pattern)).map_err(|cause| {
        fault(format!("cannot use the pattern {}: {cause}", print::excerpt(cx, given[0])))
    })?;

    // Paid first, as a match cannot be stopped half-way.
    let effort = Effort::begin(cx);
    cx.charge_bytes(
        PART_BYTES * parts + 8 * cx.heap.texts[arguments::text_id(cx, given[0])?].len(),
    );
    cx.charge_items(parts.saturating_mul(cx.heap.texts[id].len()));
    effort.check(cx)?;
    Ok(Value::Boolean(regex.is_match(&case::folded(&cx.heap.texts[id]))))
}

/// With the number of its parts. The engine's own limit is no use, as it varies by platform.
fn compile(pattern: &str) -> Result<(Regex, usize), String> {
    let tree = ParserBuilder::new().nest_limit(DEEPEST).build().parse(pattern);
    let parts = parts(&tree.map_err(|error| error.kind().to_string())?);
    if parts > MOST_PARTS {
        return Err(format!("written out, it would pass the size limit of {MOST_PARTS} parts"));
    }
    let built = RegexBuilder::new(pattern).case_insensitive(true).build();
    built.map(|regex| (regex, parts.max(FEWEST_PARTS))).map_err(|error| error.to_string())
}

/// Its letters, classes, anchors and choices, with each counted repetition written out.
fn parts(pattern: &Ast) -> usize {
    let sum = |all: &[Ast]| all.iter().map(parts).fold(0, usize::saturating_add);
    match pattern {
        Ast::Concat(all) => sum(&all.asts),
        Ast::Alternation(all) => sum(&all.asts).saturating_add(all.asts.len() - 1),
        Ast::Group(group) => parts(&group.ast),
        Ast::Repetition(repetition) => {
            use RepetitionRange::{AtLeast, Bounded, Exactly};
            let (copies, choices) = match repetition.op.kind {
                RepetitionKind::Range(Exactly(count)) => (count, 0),
                RepetitionKind::Range(AtLeast(least)) => (least, 1),
                RepetitionKind::Range(Bounded(least, most)) => (most, most - least),
                _ => (1, 1),
            };
            let written_out = parts(&repetition.ast).saturating_mul(copies.max(1) as usize);
            written_out.saturating_add(choices as usize)
        }
        Ast::ClassBracketed(class) => 1 + (class.span.end.offset - class.span.start.offset) / 16,
        _ => 1,
    }
}

/// Rewrites what the engine reads differently from .NET. Groups stop capturing, which would take memory
/// for each group in each state, and letters outside ASCII are folded, which the engine does not do.
fn translate(pattern: &str) -> String {
    let mut out = String::new();
    let mut rest = pattern.chars();
    // Where the members of the open `[..]` begin in `out`.
    let mut class = None;
    let mut last_piece = 0;
    while let Some(letter) = rest.next() {
        let ahead = rest.as_str();
        let before = std::mem::replace(&mut last_piece, out.len());
        match (letter, class) {
            ('\\', _) => match rest.next() {
                Some('Z') => out.push_str(r"\n?\z"),
                Some(plain @ ('<' | '>')) => out.push(plain),
                escaped => out.extend(std::iter::once('\\').chain(escaped)),
            },
            ('[', None) => {
                out.push('[');
                if ahead.starts_with('^') {
                    out.extend(rest.next());
                }
                class = Some(out.len());
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class = None;
            }
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', letter]),
            ('-', Some(start)) if out.len() == start || !can_begin_range(&out[before..]) => {
                out.push_str(r"\-");
            }
            ('(', None) if let Some(after) = after_comment(ahead) => rest = after.chars(),
            ('{', None) if !begins_count(ahead) => out.push_str(r"\{"),
            ('$', None) => out.push_str(r"(?:$|\n\z)"),
            ('(', None) => match after_group_name(ahead) {
                Some(body) => {
                    out.push_str("(?:");
                    rest = body.chars();
                }
                None => out.push('('),
            },
            _ => out.push(if letter.is_ascii() { letter } else { case::upper(letter) }),
        }
    }
    out
}

/// A hyphen after any other piece of a `[..]` is only a hyphen.
fn can_begin_range(piece: &str) -> bool {
    !matches!(piece, "-" | r"\w" | r"\W" | r"\d" | r"\D" | r"\s" | r"\S")
}

/// What follows the `(?#..)` that a `(` before this opens.
fn after_comment(text: &str) -> Option<&str> {
    text.strip_prefix("?#")?.split_once(')').map(|(_, after)| after)
}

/// Whether a `{` before this begins `{2}`, `{2,}` or `{2,5}`.
fn begins_count(text: &str) -> bool {
    let after = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ',');
    text.starts_with(|first: char| first.is_ascii_digit()) && after.starts_with('}')
}

/// The body of the group that a `(` before this opens, if it captures.
fn after_group_name(text: &str) -> Option<&str> {
    let Some(special) = text.strip_prefix('?') else { return Some(text) };
    let name = special.strip_prefix('P').unwrap_or(special).strip_prefix(['<', '\''])?;
    name.trim_start_matches(|letter: char| letter.is_alphanumeric() || "_.[]".contains(letter))
        .strip_prefix(['>', '\''])
}
