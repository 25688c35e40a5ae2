//! What the parser says when it cannot go on.

use super::Parser;
use crate::source::Mistake;
use crate::syntax::ast::{Expression, ExpressionKind, Offset};
use crate::syntax::scanner::Kind;

/// Characters of a token that a message quotes.
const QUOTED_LENGTH: usize = 40;

impl Parser<'_> {
    pub(super) fn error(&self, at: Offset, message: impl Into<String>) -> Box<Mistake> {
        Mistake::new(at, message)
    }

    /// Blames the next token.
    pub(super) fn advise(&self, message: impl Into<String>, help: &str) -> Box<Mistake> {
        self.error(self.at(), message).with_help(Some(help.into()))
    }

    /// Blames the gap after the last token taken.
    fn lacking(&self, message: impl Into<String>) -> Box<Mistake> {
        let is_at_end = self.token.kind == Kind::End;
        self.error(self.previous.end as Offset, message).incomplete_if(is_at_end)
    }

    pub(super) fn begins_line(&self) -> bool {
        self.source.text[self.previous.end..self.token.start].contains('\n')
    }

    pub(super) fn expected(&self, what: &str) -> Box<Mistake> {
        if let Some(error) = self.foreign_token() {
            return error;
        }
        let error = match self.token.kind {
            Kind::End => self.lacking(format!("expected {what}, found the end of the file")),
            Kind::Text => self.error(self.at(), format!("expected {what}, found a string")),
            _ => {
                let found = clip(self.text(self.token));
                self.error(self.at(), format!("expected {what}, found `{found}`"))
            }
        };
        error.with_help(self.likely_cause())
    }

    pub(super) fn missing_full_stop(&self) -> Box<Mistake> {
        if let Some(error) = self.foreign_token() {
            return error;
        }
        let is_at_boundary = self.token.kind == Kind::End
            || self.is("}")
            || self.is("else")
            || self.keyword_rule().is_some()
            || self.begins_line();
        if !is_at_boundary {
            return self.expected("a full stop");
        }
        self.lacking("missing full stop at the end of this statement")
            .with_help(self.likely_cause())
    }

    /// A statement that begins with a name and goes wrong is often one from another language.
    pub(super) fn unfinished_chain(&self, chain: &Expression) -> Box<Mistake> {
        let head = match &chain.kind {
            ExpressionKind::Chain(head, _) => head,
            _ => chain,
        };
        let word = if let ExpressionKind::Name(name) = &head.kind { &*name.text } else { "" };
        let (message, help) = match word {
            "while" => ("there is no `while`", "write `until` and the opposite condition"),
            "elseif" | "elif" | "elsif" => ("`else if` is two words", "write `else if`"),
            "else" => ("this `else` follows no `if`", "put braces around a branch's statements"),
            "then" => ("`then` belongs to `when` only", "write `if condition { .. }`"),
            "var" | "let" if !self.is("=") => {
                ("unknown declaration", "write `local name is value.`")
            }
            _ if self.is("=") => {
                return self
                    .advise("`=` compares and does not assign", "write `set name to value.`");
            }
            _ => return self.missing_full_stop(),
        };
        self.error(head.at, message).with_help(Some(help.into()))
    }

    pub(super) fn not_a_statement(&self) -> Box<Mistake> {
        match self.text(self.token) {
            "}" if self.depth == 0 => self.error(self.at(), "this `}` closes no block"),
            "@" => self.advise("a directive must come first in its file", "move it to the top"),
            "#" => self.advise("`#` does not begin a comment", "comments begin with `//`"),
            _ => self.expected("a statement"),
        }
    }

    pub(super) fn unclosed_block(&self, opening: Offset) -> Box<Mistake> {
        self.error(opening, "this `{` is never closed").incomplete_if(true)
    }

    pub(super) fn misplaced_prefix(&self) -> Box<Mistake> {
        let (outer, inner) = (self.text(self.previous), self.text(self.token));
        let help = format!("add brackets: `{outer} ({inner} x)`");
        self.advise(format!("`{inner}` cannot directly follow `{outer}`"), &help)
    }

    pub(super) fn too_deep(&self) -> Box<Mistake> {
        let limit = self.max_depth;
        self.error(self.at(), format!("nested too deeply: the limit is {limit} levels"))
    }

    /// The error for a token that is wrong wherever it stands.
    fn foreign_token(&self) -> Option<Box<Mistake>> {
        if self.token.kind == Kind::UnclosedText {
            return Some(self.error(self.at(), "this string is never closed").incomplete_if(true));
        }
        let mark = self.text(self.token);
        let help = match mark {
            "“" | "”" | "„" | "‘" | "’" => {
                let help = "word processors put these in; strings take the straight quote `\"`";
                return Some(self.advise(format!("`{mark}` is a curly quote"), help));
            }
            "'" => "strings take double quotes",
            "!=" => "write `<>` for \"not equal\"",
            "==" => "write `=` to compare",
            "%" => "write `mod(a, b)` for a remainder",
            ";" => "a statement ends with a full stop",
            "!" => "write `not`",
            "&" => "write `and`",
            "|" => "write `or`",
            "/*" => "comments begin with `//` and end with the line",
            "\\" => "inside a string, write a quote twice: `\"\"`",
            "–" | "—" | "−" => "write the plain minus sign `-`",
            _ => return None,
        };
        Some(self.advise(format!("KerboScript has no `{mark}`"), help))
    }

    fn line(&self, at: usize) -> usize {
        let find = || self.source.text.match_indices('\n').map(|(end, _)| end).collect();
        self.line_ends.get_or_init(find).partition_point(|&end| end < at) + 1
    }

    fn is_beside_an_operator(&self) -> bool {
        [self.previous, self.token].iter().any(|it| matches!(it.kind, Kind::Operator(_)))
    }

    fn likely_cause(&self) -> Option<String> {
        let previous = self.text(self.previous);
        if self.previous.kind == Kind::Word && previous.contains('.') {
            let word = clip(previous);
            return Some(format!("`{word}` reads as a file name: put a space after a full stop"));
        }
        if self.previous.kind == Kind::Text && previous.contains('\n') {
            let line = self.line(self.previous.start);
            return Some(format!("the string before this began on line {line}: is it left open?"));
        }
        let pair = |at: usize| self.source.text.get(at..at + 2).unwrap_or_default();
        // A pair is noticed at its first mark, at its second, or just after it.
        let near = [self.token.start, self.previous.start, self.previous.start.saturating_sub(1)];
        let habit = near.into_iter().find_map(|at| match pair(at) {
            "+=" | "-=" | "*=" | "/=" | "++" | "--" => Some("write it out: `set x to x + 1.`"),
            "**" => Some("write `^` for a power"),
            "=>" | "=<" => Some("write `>=` or `<=`"),
            _ => None,
        });
        if let Some(help) = habit.filter(|_| self.is_beside_an_operator()) {
            return Some(help.into());
        }
        let help = match self.text(self.token) {
            "=" if self.previous.kind == Kind::Word => "values are given with `to`, not `=`",
            "[" => "a list is written `list(a, b)`",
            _ => return None,
        };
        Some(help.into())
    }
}

fn clip(text: &str) -> String {
    match text.char_indices().nth(QUOTED_LENGTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
