//! Going on after a mistake, from where the next statement most likely begins.

use super::{Parsed, Parser};
use crate::source::Mistake;
use crate::syntax::scanner::{self, Kind, Token};

/// This bounds the memory that a file of nonsense takes.
const MOST_MISTAKES: usize = 100_000;

#[derive(Default)]
pub(super) struct Recovery {
    pub(super) mistakes: Vec<Mistake>,
    /// No text before this is read a second time, which keeps the time linear.
    reread_to: usize,
    /// No mistake is recovered from any more.
    is_over: bool,
}

impl Parser<'_> {
    pub(super) fn give_up(&mut self) {
        if let Some(recovery) = &mut self.recovery {
            recovery.is_over = true;
        }
    }

    /// Keeps a mistake, or gives it back if it ends the parse.
    pub(super) fn note(&mut self, mistake: Box<Mistake>) -> Parsed<()> {
        let is_at_end = self.token.kind == Kind::End;
        let Some(recovery) = self.recovery.as_mut().filter(|it| !it.is_over) else {
            return Err(mistake);
        };
        if recovery.mistakes.len() == MOST_MISTAKES {
            recovery.is_over = true;
            let message = format!("the rest is not checked: the limit is {MOST_MISTAKES} errors");
            return Err(Mistake::new(mistake.at, message));
        }
        // Each open bracket meets the end of the file, and a stray token can spoil two statements.
        let is_echo = recovery.mistakes.last().is_some_and(|last| {
            last.at == mistake.at || is_at_end && last.is_incomplete && last.at > mistake.at
        });
        if !is_echo {
            recovery.mistakes.push(*mistake);
        }
        Ok(())
    }

    /// Notes a mistake in the statement that began with `first`, and passes the rest of that.
    pub(super) fn recover(&mut self, first: Token, mistake: Box<Mistake>) -> Parsed<()> {
        let only_lacks_its_end = mistake.at as usize == self.previous.end
            && self.token.start > first.start
            && self.begins_line();
        self.note(mistake)?;
        if self.reread_open_string(first) || only_lacks_its_end {
            return Ok(());
        }
        let is_from = self.text(first).eq_ignore_ascii_case("from");
        loop {
            let has_moved = self.token.start > first.start;
            let goes_on = |it: &Self| {
                it.is("else") || is_from && (it.is("until") || it.is("step") || it.is("do"))
            };
            let begins_statement =
                self.begins_line() && self.keyword_rule().is_some() && !goes_on(self);
            let ends_block = self.is("}") && self.depth > 0;
            if self.token.kind == Kind::End || has_moved && (begins_statement || ends_block) {
                return Ok(());
            }
            let may_be_last = if self.is("{") {
                self.block()?;
                !self.is(")") && !self.is(",")
            } else {
                self.advance();
                let is_joined = self.token.start == self.previous.end
                    && matches!(self.token.kind, Kind::Word | Kind::Digits);
                self.text(self.previous) == "}" || self.text(self.previous) == "." && !is_joined
            };
            if may_be_last && !goes_on(self) {
                return Ok(());
            }
        }
    }

    /// A string that is left open swallows lines and turns the later ones inside out. This goes on
    /// from the line after its quote.
    fn reread_open_string(&mut self, first: Token) -> bool {
        let string = if self.token.kind == Kind::UnclosedText { self.token } else { self.previous };
        let is_string = matches!(string.kind, Kind::Text | Kind::UnclosedText);
        let Some(recovery) = &mut self.recovery else { return false };
        if !is_string || string.start < first.start.max(recovery.reread_to) {
            return false;
        }
        let Some(length) = self.source.text[string.start..string.end].find('\n') else {
            return false;
        };
        recovery.reread_to = string.end;
        self.previous = Token { kind: Kind::Mark, start: string.start, end: string.start + length };
        self.token = scanner::token(&self.source.text, self.previous.end);
        true
    }
}
