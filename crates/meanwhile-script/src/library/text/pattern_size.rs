//! How large a pattern is once compiled. The engine's own measure depends on the width of a pointer.

use std::str::Chars;

const STATE: u64 = 32;
const RANGE: u64 = 8;
/// A state that leads two ways.
const FORK: u64 = STATE + 8;
/// The most that `\w` and its like have.
const ESCAPE_RANGES: u64 = 5;

#[derive(Default)]
struct Group {
    earlier: u64,
    /// The piece that a repetition would apply to.
    last: u64,
    /// Under `(?x)`, which ignores spaces and comments.
    is_spaced: bool,
}

impl Group {
    /// With the state that stands for it if it is empty.
    fn bytes(&self) -> u64 {
        self.earlier.saturating_add(self.last).saturating_add(STATE)
    }

    fn add(&mut self, piece: u64) {
        (self.earlier, self.last) = (self.earlier.saturating_add(self.last), piece);
    }

    fn repeat(&mut self, copies: u64, extra: u64) {
        self.last = self.last.saturating_mul(copies).saturating_add(extra);
    }
}

/// No less than a translated pattern takes on a 64-bit target. For one that is not valid, any number.
pub(super) fn bytes(pattern: &str) -> u64 {
    let (mut rest, mut group, mut outer) = (pattern.chars(), Group::default(), Vec::new());
    while let Some(letter) = next(&mut rest, group.is_spaced) {
        match letter {
            '(' => {
                let flags = rest.as_str().strip_prefix('?').unwrap_or("");
                let flags = flags.split([':', ')']).next().unwrap_or("");
                let is_spaced =
                    flags.find('x').map_or(group.is_spaced, |x| !flags[..x].contains('-'));
                if rest.find(|end| matches!(end, ':' | ')')) == Some(':') {
                    outer.push(std::mem::take(&mut group));
                }
                group.is_spaced = is_spaced;
            }
            ')' => {
                let inner = std::mem::replace(&mut group, outer.pop().unwrap_or_default());
                group.add(inner.bytes());
            }
            '|' => group.add(FORK + 2 * STATE),
            '?' | '+' => group.repeat(1, FORK + STATE),
            '*' => group.repeat(1, 2 * FORK + STATE),
            '{' => {
                let (counts, after) = rest.as_str().split_once('}').unwrap_or_default();
                rest = after.chars();
                let mut counts = counts.split(',').map(|it| it.parse::<u32>().map_or(0, u64::from));
                let (least, most) = (counts.next().unwrap_or(0), counts.next().unwrap_or(0));
                group.repeat(
                    least.max(most).max(1),
                    (most.saturating_sub(least) + 2) * FORK + STATE,
                );
            }
            '[' => group.add(STATE + RANGE * class_ranges(&mut rest, group.is_spaced)),
            '\\' => {
                skip_escape(&mut rest, group.is_spaced);
                group.add(STATE + RANGE * ESCAPE_RANGES);
            }
            '.' => group.add(STATE + 3 * RANGE),
            _ if letter.is_ascii_alphabetic() => group.add(STATE + 2 * RANGE),
            _ => group.add(STATE),
        }
    }
    // The start, the end and the match.
    group.bytes().saturating_add(4 * STATE)
}

fn next(rest: &mut Chars<'_>, is_spaced: bool) -> Option<char> {
    loop {
        match rest.next()? {
            '#' if is_spaced => _ = rest.find(|&end| end == '\n'),
            space if is_spaced && space.is_whitespace() => {}
            letter => return Some(letter),
        }
    }
}

/// Passes what follows a backslash, with all of the code in `\x41` or `\x{41}`.
fn skip_escape(rest: &mut Chars<'_>, is_spaced: bool) {
    let digits = match rest.next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        _ => return,
    };
    let mut code = std::iter::from_fn(|| next(rest, is_spaced));
    if code.next() == Some('{') {
        code.find(|&end| end == '}')
    } else {
        code.nth(digits - 2)
    };
}

/// Passes the rest of a `[..]`. Each member has two cases, and negation adds one range.
fn class_ranges(rest: &mut Chars<'_>, is_spaced: bool) -> u64 {
    let mut ranges = 1;
    loop {
        ranges += match next(rest, is_spaced) {
            None | Some(']') => return ranges,
            Some('\\') => {
                skip_escape(rest, is_spaced);
                ESCAPE_RANGES
            }
            Some(_) => 2,
        };
    }
}

#[cfg(test)]
mod tests {
    use regex_lite::RegexBuilder;

    use super::super::pattern::translate;

    #[test]
    fn no_pattern_is_larger_than_it_is_counted() {
        let pieces = r"a Z 1 é . ^ $ | ( ( ) ) () (?<n> (?x) (?-x) (?x: (?i) ? * + {0} {9} {2,} {0,7} [ [^ ] - \w \W \S \b \( \x{41} \x41 #";
        let pieces: Vec<_> = pieces.split(' ').chain([" ", "\n"]).collect();
        let (mut random, mut valid) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..30_000 {
            let length = random.usize(..9);
            let written: String =
                (0..length).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let pattern = translate(&written);
            let fits = |limit| {
                RegexBuilder::new(&pattern).case_insensitive(true).size_limit(limit).build().is_ok()
            };
            if fits(1 << 20) {
                valid += 1;
                assert!(fits(super::bytes(&pattern) as usize), "{written:?}");
            }
        }
        assert!(valid > 5_000, "{valid}");
    }
}
