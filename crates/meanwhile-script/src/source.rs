//! A program's text, and places in it.

use std::rc::Rc;

/// A byte offset into the source text.
pub(crate) type Offset = u32;

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: Rc<str>,
    /// Every line ends in `\n` alone.
    pub(crate) text: String,
}

impl Source {
    /// Counted from 1. This reads the text up to `at`.
    pub(crate) fn line(&self, at: Offset) -> u32 {
        Position::START.moved_to(self, at).line
    }

    /// The parts of a line before `at`, and from it on, each of at most about `reach` bytes.
    pub(crate) fn split_line(&self, at: Offset, reach: usize) -> (&str, &str) {
        let (before, after) = self.split(at);
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(reach))..];
        let after = &after[..after.floor_char_boundary(reach)];
        (
            before.rsplit_once('\n').map_or(before, |(_, line)| line),
            after.split_once('\n').map_or(after, |(line, _)| line),
        )
    }

    fn split(&self, at: Offset) -> (&str, &str) {
        self.text.split_at_checked(at as usize).unwrap_or((&self.text, ""))
    }
}

/// An offset with its line and its column in characters, which count from 1.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) at: Offset,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

impl Position {
    pub(crate) const START: Self = Self { at: 0, line: 1, column: 1 };

    /// Reads only the text from here to `at`, which may not be earlier.
    pub(crate) fn moved_to(self, source: &Source, at: Offset) -> Self {
        let before = source.split(at).0;
        let passed = &before[self.at as usize..];
        let (column, rest) = passed.rsplit_once('\n').map_or((self.column, passed), |it| (1, it.1));
        Self {
            at: before.len() as Offset,
            line: self.line + passed.bytes().filter(|&byte| byte == b'\n').count() as u32,
            column: column + rest.chars().count() as u32,
        }
    }
}

/// Something wrong in a source. Its line is not worked out until it is shown, as there may be many.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) at: Offset,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// The source ended too soon.
    pub(crate) is_incomplete: bool,
}

impl Mistake {
    /// Boxed, as the results of deep recursions hold it.
    pub(crate) fn new(at: Offset, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { at, message: message.into(), help: None, is_incomplete: false })
    }

    pub(crate) fn with_help(mut self: Box<Self>, help: Option<String>) -> Box<Self> {
        self.help = help.or(self.help);
        self
    }

    pub(crate) fn incomplete_if(mut self: Box<Self>, is_incomplete: bool) -> Box<Self> {
        self.is_incomplete = is_incomplete;
        self
    }
}
