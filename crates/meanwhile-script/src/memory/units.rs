//! UTF-16 positions in UTF-8 strings.
//!
//! A script can cut an emoji in two. UTF-8 has no code for either half, so each is kept as a stand-in
//! from the end of the private use area, and halves that meet again are joined.

use std::ops::Range;

const SURROGATES: Range<u32> = 0xd800..0xe000;
const FIRST_STAND_IN: u32 = 0x10_f800;
/// How every stand-in begins in UTF-8.
const STAND_IN_LEAD: u8 = 0xf4;

/// The character for one unit.
pub(crate) fn character(unit: u16) -> char {
    let unit = u32::from(unit);
    let code =
        if SURROGATES.contains(&unit) { unit - SURROGATES.start + FIRST_STAND_IN } else { unit };
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[inline]
fn split(letter: char) -> (u16, Option<u16>) {
    match u32::from(letter) {
        code @ ..0x1_0000 => (code as u16, None),
        code @ FIRST_STAND_IN.. => ((code - FIRST_STAND_IN + SURROGATES.start) as u16, None),
        _ => {
            let mut pair = [0; 2];
            letter.encode_utf16(&mut pair);
            (pair[0], Some(pair[1]))
        }
    }
}

pub(crate) fn encode(letters: impl Iterator<Item = char>) -> impl Iterator<Item = u16> {
    letters.map(split).flat_map(|(first, second)| std::iter::once(first).chain(second))
}

fn width(letter: char) -> usize {
    1 + usize::from(split(letter).1.is_some())
}

pub(crate) fn count(text: &str) -> usize {
    text.chars().map(width).sum()
}

/// The first boundary between characters that is at or after a unit, in bytes.
pub(crate) fn offset(text: &str, unit: usize) -> usize {
    let mut passed = 0;
    let is_reached = |&(_, letter): &(usize, char)| {
        passed += width(letter);
        passed - width(letter) >= unit
    };
    text.char_indices().find(is_reached).map_or(text.len(), |(offset, _)| offset)
}

/// Adds `text`, joining two halves if they meet.
#[inline]
pub(crate) fn append(out: &mut String, text: &str) {
    if text.as_bytes().first() == Some(&STAND_IN_LEAD) {
        append_joining(out, text)
    } else {
        out.push_str(text)
    }
}

#[cold]
fn append_joining(out: &mut String, text: &str) {
    let mut rest = text.chars();
    if let Some(((high, None), (low, None))) =
        out.chars().next_back().map(split).zip(rest.next().map(split))
        && let Some(Ok(whole)) = char::decode_utf16([high, low]).next()
        && whole.len_utf16() == 2
    {
        out.pop();
        out.push(whole);
        out.push_str(rest.as_str());
    } else {
        out.push_str(text);
    }
}

pub(crate) fn append_unit(out: &mut String, unit: u16) {
    append(out, character(unit).encode_utf8(&mut [0; 4]));
}

/// Adds these units of `text`.
pub(crate) fn append_slice(out: &mut String, text: &super::Text, units: Range<usize>) {
    if text.is_ascii() {
        out.push_str(&text[units]);
    } else {
        encode(text.chars())
            .take(units.end)
            .skip(units.start)
            .for_each(|unit| append_unit(out, unit));
    }
}

/// The unit at `place`, and the next place. A place is twice an offset, plus one for a second half.
pub(crate) fn step(text: &str, place: usize) -> Option<(char, usize)> {
    let letter = text.get(place / 2..)?.chars().next()?;
    let after = 2 * (place / 2 + letter.len_utf8());
    Some(match split(letter) {
        (_, None) => (letter, after),
        (first, Some(_)) if place.is_multiple_of(2) => (character(first), place + 1),
        (_, Some(second)) => (character(second), after),
    })
}
