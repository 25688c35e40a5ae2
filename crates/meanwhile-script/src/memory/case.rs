//! Letter case, one character for one as in .NET.
//!
//! A letter whose other case has another size in UTF-8 stays as it is, so a position in a folded
//! string is the same position in the original, and only ASCII folds to ASCII.

use std::cmp::Ordering;

use super::units;

fn converted(letter: char, mut other: impl ExactSizeIterator<Item = char>) -> char {
    let is_single = other.len() == 1 && letter.len_utf16() == 1;
    other
        .next()
        .filter(|other| is_single && other.len_utf8() == letter.len_utf8())
        .unwrap_or(letter)
}

#[inline]
pub(crate) fn upper(letter: char) -> char {
    if letter.is_ascii() {
        letter.to_ascii_uppercase()
    } else {
        converted(letter, letter.to_uppercase())
    }
}

pub(crate) fn push_upper(out: &mut String, text: &str) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_uppercase();
    } else {
        out.extend(text.chars().map(upper));
    }
}

pub(crate) fn push_lower(out: &mut String, text: &str) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(text.chars().map(|letter| converted(letter, letter.to_lowercase())));
    }
}

pub(crate) fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    push_upper(&mut folded, text);
    folded
}

pub(crate) fn equal(a: &str, b: &str) -> bool {
    a.len() == b.len()
        && (a.eq_ignore_ascii_case(b)
            || !a.is_ascii() && a.chars().map(upper).eq(b.chars().map(upper)))
}

/// By UTF-16 unit, in upper case.
pub(crate) fn compare(a: &str, b: &str) -> Ordering {
    units::encode(a.chars().map(upper)).cmp(units::encode(b.chars().map(upper)))
}
