//! A script's failure, and how it is shown.

use std::fmt::{self, Write};

#[cfg(feature = "serde")]
use meanwhile::durable::ErrorKind;
use unicode_width::UnicodeWidthStr;

use crate::source::{Mistake, Offset, Position, Source};

/// Characters of a long line that are shown on each side of the caret.
const EXCERPT_REACH: usize = 80;

/// Why a script did not compile, or why it stopped.
///
/// Its `Display` is the whole report: the place, the message, the source line with a caret, any
/// advice, and the calls in progress.
///
/// ```
/// let error = meanwhile_script::Program::compile("hop.ks", "print 1\nprint 2.").unwrap_err();
/// assert_eq!((error.file(), error.line(), error.column()), (Some("hop.ks"), Some(1), Some(8)));
/// assert_eq!(error.message(), "missing full stop at the end of this statement");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Report>);

#[derive(Clone, PartialEq, Eq, Default)]
struct Report {
    message: String,
    blamed: Option<(Place, Excerpt)>,
    help: Option<String>,
    /// Lines of the call stack, innermost first.
    calls: Vec<String>,
    incomplete: bool,
    #[cfg(feature = "serde")]
    save_kind: Option<ErrorKind>,
}

impl Error {
    pub(crate) fn at(source: &Source, at: Offset, message: impl Into<String>) -> Self {
        Self::of(source, *Mistake::new(at, message))
    }

    pub(crate) fn of(source: &Source, mistake: Mistake) -> Self {
        Self::placed(source, Position::START.moved_to(source, mistake.at), mistake)
    }

    pub(crate) fn placed(source: &Source, position: Position, mistake: Mistake) -> Self {
        let Mistake { at, message, help, is_incomplete: incomplete } = mistake;
        let blamed = Some((Place::new(source, position), Excerpt::new(source, at)));
        Self(Box::new(Report { message, blamed, help, incomplete, ..Report::default() }))
    }

    pub(crate) fn plain(message: impl Into<String>) -> Self {
        Self(Box::new(Report { message: message.into(), ..Report::default() }))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn of_save(kind: ErrorKind, message: impl Into<String>) -> Self {
        let mut error = Self::plain(message);
        error.0.save_kind = Some(kind);
        error
    }

    pub(crate) fn with_help(mut self, help: Option<String>) -> Self {
        self.0.help = help.or(self.0.help);
        self
    }

    /// Adds the next caller, going outwards, and the place of its call.
    pub(crate) fn called_from(mut self, what: String, source: &Source, at: Offset) -> Self {
        let place = Place::new(source, Position::START.moved_to(source, at));
        self.0.calls.push(format!("called from {what} at {place}"));
        self
    }

    pub(crate) fn with_omitted_calls(mut self, count: usize) -> Self {
        match count {
            0 => {}
            1 => self.0.calls.push("and 1 more call".into()),
            _ => self.0.calls.push(format!("and {count} more calls")),
        }
        self
    }

    /// What went wrong, without the place or the advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Advice, such as the near match for an unknown name.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The name of the program that is blamed, if one is.
    pub fn file(&self) -> Option<&str> {
        self.place().map(|place| &*place.file)
    }

    /// The line that is blamed, counted from 1.
    pub fn line(&self) -> Option<u32> {
        self.place().map(|place| place.line)
    }

    /// The column that is blamed, in characters, counted from 1.
    pub fn column(&self) -> Option<u32> {
        self.place().map(|place| place.column)
    }

    /// Whether the source ended in the middle of a statement, so that a prompt should ask for more.
    pub fn is_incomplete(&self) -> bool {
        self.0.incomplete
    }

    /// Why a CPU could not be saved or loaded. It is `None` for any other error.
    ///
    /// | Kind | Cause |
    /// |---|---|
    /// | `Unsavable` | A script waits in a function that is not durable, or whose detector does not serialise |
    /// | `Foreign` | The bytes are not a CPU's save |
    /// | `Truncated` | They end before a header and a checksum |
    /// | `Damaged` | The checksum or the contents are wrong, as they also are after a later cut |
    /// | `Newer` | A later version of this crate wrote them |
    /// | `Unregistered` | The save needs a durable function or a volume that is not there |
    /// | `Changed` | A detector can no longer be read, or a saved limit is above this CPU's |
    #[cfg(feature = "serde")]
    pub fn save_kind(&self) -> Option<ErrorKind> {
        self.0.save_kind
    }

    fn place(&self) -> Option<&Place> {
        self.0.blamed.as_ref().map(|(place, _)| place)
    }

    /// The whole report, with `label` between the place and the message.
    pub(crate) fn write(&self, f: &mut fmt::Formatter<'_>, label: &str) -> fmt::Result {
        let Report { message, blamed, help, calls, .. } = &*self.0;
        match blamed {
            Some((place, Excerpt { text, caret })) => {
                let number = place.line.to_string();
                let margin = " ".repeat(number.len());
                writeln!(f, "{place}: {label}{message}")?;
                write!(f, " {number} | {text}\n {margin} | {:caret$}^", "")?;
            }
            None => f.write_str(message)?,
        }
        if let Some(help) = help {
            write!(f, "\n  help: {help}")?;
        }
        calls.iter().try_for_each(|call| write!(f, "\n  {call}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, "")
    }
}

/// The same as `Display`, so that `unwrap` and a failing `main` show the report.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[derive(Clone, PartialEq, Eq)]
struct Place {
    file: String,
    line: u32,
    column: u32,
}

impl Place {
    fn new(source: &Source, Position { line, column, .. }: Position) -> Self {
        Self { file: source.name.to_string(), line, column }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The blamed line, clipped and made safe for a terminal.
#[derive(Clone, PartialEq, Eq)]
struct Excerpt {
    text: String,
    /// Terminal cells before the caret.
    caret: usize,
}

impl Excerpt {
    fn new(source: &Source, at: Offset) -> Self {
        let (before, after) = source.split_line(at, (EXCERPT_REACH + 2) * char::MAX.len_utf8());
        let start = before.char_indices().nth_back(EXCERPT_REACH - 1).map_or(0, |(i, _)| i);
        let end = after.char_indices().nth(EXCERPT_REACH).map_or(after.len(), |(i, _)| i);
        let ellipsis = |clipped| if clipped { "..." } else { "" };
        let mut text = format!("{}{}", ellipsis(start > 0), Printable(&before[start..]));
        let caret = text.width();
        text += &format!("{}{}", Printable(&after[..end]), ellipsis(end < after.len()));
        Self { text, caret }
    }
}

struct Printable<'a>(&'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '\t' => f.write_str("    "),
            _ if character.is_control() => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(character),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blame(text: &str, word: &str) -> Error {
        let source = Source { name: "a.ks".into(), text: text.into() };
        Error::at(&source, text.find(word).unwrap() as Offset, "no")
    }

    #[test]
    fn a_report_has_the_place_the_line_the_advice_and_the_calls() {
        let caller = Source { name: "b.ks".into(), text: "\n  f().".into() };
        let error = blame("\nprint fule.\n", "fule")
            .with_help(Some("did you mean `fuel`?".into()))
            .called_from("function `f`".into(), &caller, 3)
            .with_omitted_calls(2);
        let lines = [
            "a.ks:2:7: no",
            " 2 | print fule.",
            "   |       ^",
            "  help: did you mean `fuel`?",
            "  called from function `f` at b.ks:2:3",
            "  and 2 more calls",
        ];
        assert_eq!(error.to_string(), lines.join("\n"));
    }

    #[test]
    fn the_caret_allows_for_tabs_and_wide_characters() {
        let expected = "a.ks:1:6: no\n 1 |     速度\u{fffd} x\n   |           ^";
        assert_eq!(blame("\t速度\x1b x", "x").to_string(), expected);
    }

    #[test]
    fn a_long_line_is_clipped_around_the_caret() {
        let error = blame(&format!("{0}x{0}", "é".repeat(100_000)), "x");
        let line = format!("...{}x{}...", "é".repeat(80), "é".repeat(79));
        assert_eq!(error.to_string(), format!("a.ks:1:100001: no\n 1 | {line}\n   | {:83}^", ""));
    }

    #[test]
    fn an_error_can_cross_threads() {
        let error: Box<dyn std::error::Error + Send + Sync> = Error::plain("no").into();
        assert_eq!(error.to_string(), "no");
    }
}
