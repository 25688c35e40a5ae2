//! Recursive descent, with one token of lookahead and no backtracking.
//!
//! A word is a keyword only where the grammar allows that keyword, as in kOS. The functions that
//! recurse are kept small, and leave messages to others, because their frames add up.

mod commands;
mod declarations;
mod expressions;
mod flow;
mod mistakes;
mod operands;
mod paths;
mod recovery;
mod statements;

use std::cell::OnceCell;

use super::ast::{File, Name, Offset};
use super::scanner::{self, Kind, Token};
use crate::error::Error;
use crate::limits::Limits;
use crate::source::{Mistake, Source};
use recovery::Recovery;

type Parsed<T> = Result<T, Box<Mistake>>;

pub(crate) fn parse(source: &Source, limits: &Limits) -> Result<File, Error> {
    let mut file = File::default();
    let parsed = Parser::new(source, limits, None).file(&mut file);
    parsed.map(|()| file).map_err(|mistake| Error::of(source, *mistake))
}

/// The statements that are sound, and the mistakes in the rest. The first is the one that [`parse`] gives.
pub(crate) fn parse_past_mistakes(source: &Source, limits: &Limits) -> (File, Vec<Mistake>) {
    let mut file = File::default();
    let mut parser = Parser::new(source, limits, Some(Recovery::default()));
    let last = parser.file(&mut file).err();
    let mut mistakes = parser.recovery.map(|it| it.mistakes).unwrap_or_default();
    mistakes.extend(last.map(|it| *it));
    (file, mistakes)
}

struct Parser<'a> {
    source: &'a Source,
    /// The next token, not yet taken.
    token: Token,
    previous: Token,
    depth: usize,
    max_depth: usize,
    /// With none, the next mistake ends the parse.
    recovery: Option<Recovery>,
    line_ends: OnceCell<Vec<usize>>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, limits: &Limits, recovery: Option<Recovery>) -> Self {
        Self {
            source,
            token: scanner::token(&source.text, 0),
            previous: Token { kind: Kind::End, start: 0, end: 0 },
            depth: 0,
            max_depth: limits.nesting,
            recovery,
            line_ends: OnceCell::new(),
        }
    }

    fn file(&mut self, file: &mut File) -> Parsed<()> {
        while self.is("@") {
            let first = self.token;
            self.advance();
            self.directive(file).or_else(|mistake| self.recover(first, mistake))?;
        }
        while self.token.kind != Kind::End {
            self.statement_into(&mut file.body)?;
        }
        Ok(())
    }

    fn directive(&mut self, file: &mut File) -> Parsed<()> {
        let setting = if self.eat("lazyglobal") {
            &mut file.lazy_global
        } else if self.eat("clobberbuiltins") {
            &mut file.clobber_builtins
        } else {
            return Err(self.expected("`lazyglobal` or `clobberbuiltins`"));
        };
        *setting = self.on_or_off().ok_or_else(|| self.expected("`on` or `off`"))?;
        self.full_stop()
    }

    fn at(&self) -> Offset {
        self.token.start as Offset
    }

    fn text(&self, token: Token) -> &'a str {
        &self.source.text[token.start..token.end]
    }

    fn second(&self) -> Token {
        scanner::token(&self.source.text, self.token.end)
    }

    fn advance(&mut self) {
        self.previous = self.token;
        self.token = self.second();
    }

    /// Whether the next token is this keyword or mark.
    fn is(&self, spelling: &str) -> bool {
        self.text(self.token).eq_ignore_ascii_case(spelling)
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let found = self.is(spelling);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, spelling: &str) -> Parsed<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("`{spelling}`"))) }
    }

    fn full_stop(&mut self) -> Parsed<()> {
        if self.eat(".") { Ok(()) } else { Err(self.missing_full_stop()) }
    }

    fn on_or_off(&mut self) -> Option<bool> {
        if self.eat("on") { Some(true) } else { self.eat("off").then_some(false) }
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.token.kind != Kind::Word {
            return Err(self.expected("a name"));
        }
        let text: String = self.text(self.token).chars().flat_map(char::to_lowercase).collect();
        let name = Name { text: text.into(), at: self.at() };
        self.advance();
        Ok(name)
    }

    /// Makes `log.txt` one word, as it is wherever a value may stand.
    fn join_extensions(&mut self) {
        if self.token.kind == Kind::Word {
            self.token.end = scanner::extensions_end(&self.source.text, self.token.end);
        }
    }

    /// One or more of something, with commas between.
    fn separated<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::with_capacity(1);
        loop {
            items.push(item(self)?);
            if !self.eat(",") {
                return Ok(items);
            }
        }
    }

    /// Every recursion passes through here, so the limit on nesting bounds the stack.
    fn nested<T>(&mut self, inside: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= self.max_depth {
            self.give_up();
            return Err(self.too_deep());
        }
        self.depth += 1;
        let parsed = inside(self);
        self.depth -= 1;
        parsed
    }
}
