//! A compiled file: what the compiler makes and the CPU runs.

use std::cell::Cell;
use std::panic::RefUnwindSafe;
use std::rc::Rc;

use super::{Op, Register};
use crate::limits::nominal;
use crate::source::{Offset, Source};

const OP_BYTES: usize = nominal::<Op>(16);
const CAPTURE_BYTES: usize = nominal::<Capture>(8);

/// Where a new closure finds a cell.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Capture {
    Register(Register),
    Far(Register, u32),
    /// Among those that its maker has captured.
    Captured(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// For errors: "function `f`", "a trigger".
    pub(crate) title: Rc<str>,
    pub(crate) entry: u32,
    pub(crate) registers: u16,
    /// How many arguments it takes in its first registers. If `None`, any number are gathered, last
    /// first, in a list in register 0.
    pub(crate) arity: Option<u8>,
    /// What a wrong number of arguments is blamed on.
    pub(crate) parameters_at: Offset,
    pub(crate) captures: Vec<Capture>,
}

/// A name that the CPU looks up once, when the code is first loaded.
pub(crate) struct Symbol {
    pub(crate) name: Rc<str>,
    /// It holds for one build, so a save keeps only the name.
    pub(crate) place: Cell<u16>,
}

impl From<Rc<str>> for Symbol {
    fn from(name: Rc<str>) -> Self {
        Self { name, place: Cell::default() }
    }
}

/// A compiled file.
pub(crate) struct Code {
    pub(crate) source: Rc<Source>,
    pub(crate) ops: Vec<Op>,
    /// Where each instruction came from.
    pub(crate) offsets: Vec<Offset>,
    /// The last is the file's own.
    pub(crate) functions: Vec<Function>,
    pub(crate) texts: Vec<Rc<str>>,
    pub(crate) globals: Vec<Rc<str>>,
    /// The names of its local variables, for suggestions.
    pub(crate) locals: Vec<Rc<str>>,
    pub(crate) suffixes: Vec<Symbol>,
    /// The built-in functions that it calls.
    pub(crate) natives: Vec<Symbol>,
    /// Its symbols have their places.
    pub(crate) is_linked: Cell<bool>,
    pub(crate) keeps_triggers: bool,
}

// Its cells only remember lookups, which are made again unless all of them were finished.
impl RefUnwindSafe for Code {}

impl Code {
    pub(crate) fn main(&self) -> u32 {
        self.functions.len() as u32 - 1
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        let tables =
            self.texts.len() + self.globals.len() + self.suffixes.len() + self.functions.len();
        let captures: usize =
            self.functions.iter().map(|it| it.captures.len() * CAPTURE_BYTES).sum();
        2 * self.source.text.len() + self.ops.len() * OP_BYTES + captures + 64 * (tables + 4)
    }
}
