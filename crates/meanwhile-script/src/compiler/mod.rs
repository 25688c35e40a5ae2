//! From a syntax tree to register bytecode.
//!
//! How a variable is best kept depends on code further down: whether a closure captures it, whether it
//! is ever unset. So a file is compiled again until a pass learns no new [`Facts`], which is seldom more
//! than twice.

mod calls;
mod code;
mod conditions;
mod emit;
mod expressions;
mod functions;
mod loops;
mod names;
mod op;
mod scopes;
mod statements;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub(crate) use code::{Capture, Code, Function, Symbol};
use emit::Draft;
pub(crate) use op::{Distance, Op, Register, WINDOW};
use scopes::Scope;

use crate::error::Error;
use crate::limits::Limits;
use crate::source::{Mistake, Offset, Source};
use crate::syntax;
use crate::syntax::ast::File;

type Compiled<T = ()> = Result<T, Box<Mistake>>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Program,
    /// Its end leaves its triggers and locks set.
    Prelude,
    /// What is typed at a prompt: a prelude whose outermost locals are global.
    Line,
}

/// The most that a file's code may outgrow its source by. A name costs a test for each scope that may
/// hold it, and what TOGGLE and ON name is compiled twice, so deep nests could otherwise multiply.
const OPS_PER_BYTE: usize = 4;

/// What earlier passes have found out. Scopes are numbered in the order they open.
#[derive(Default)]
struct Facts {
    captured: HashSet<(u32, scopes::Sort, Rc<str>)>,
    /// Local variables that a LOCK names.
    locked: HashSet<(u32, Rc<str>)>,
    unset: HashSet<Rc<str>>,
    /// Names of functions and locks, whose mention is a call.
    callable: HashSet<Rc<str>>,
    /// Names of library functions that the file also uses for its own things.
    redefined: HashSet<Rc<str>>,
}

impl Facts {
    fn len(&self) -> usize {
        let names = self.unset.len() + self.callable.len() + self.redefined.len();
        self.captured.len() + self.locked.len() + names
    }
}

/// Numbers things in the order they are first met.
#[derive(Default)]
struct Table {
    items: Vec<Rc<str>>,
    places: HashMap<Rc<str>, u32>,
}

impl Table {
    fn place(&mut self, item: &str) -> u32 {
        self.places.get(item).copied().unwrap_or_else(|| {
            let (item, place) = (Rc::<str>::from(item), self.items.len() as u32);
            self.items.push(item.clone());
            self.places.insert(item, place);
            place
        })
    }
}

struct Compiler<'a> {
    source: &'a Rc<Source>,
    file: &'a File,
    purpose: Purpose,
    /// Those that compiling can go on after.
    mistakes: Vec<Mistake>,
    facts: &'a mut Facts,
    /// The function being compiled, and those that it is inside.
    draft: Draft,
    enclosing: Vec<Draft>,
    scopes: Vec<Scope>,
    scopes_opened: u32,
    /// What the next instruction is blamed on.
    at: Offset,
    /// Instructions and captures so far, in all functions.
    size: usize,

    ops: Vec<Op>,
    offsets: Vec<Offset>,
    functions: Vec<Function>,
    texts: Table,
    globals: Table,
    locals: Table,
    suffixes: Table,
    natives: Table,
}

pub(crate) fn compile(
    source: Rc<Source>,
    limits: &Limits,
    purpose: Purpose,
) -> Result<Rc<Code>, Error> {
    let file = syntax::parse(&source, limits)?;
    let compiled = compile_tree(&source, &file, purpose);
    compiled.map(Rc::new).map_err(|mut mistakes| Error::of(&source, mistakes.swap_remove(0)))
}

/// The error is one mistake or more. What is compiled twice has its mistakes twice.
pub(crate) fn compile_tree(
    source: &Rc<Source>,
    file: &File,
    purpose: Purpose,
) -> Result<Code, Vec<Mistake>> {
    let mut facts = Facts::default();
    loop {
        let known = facts.len();
        let mut compiler = Compiler::new(source, file, purpose, &mut facts);
        if let Err(last) = compiler.main() {
            compiler.mistakes.push(*last);
        }
        if !compiler.mistakes.is_empty() {
            return Err(compiler.mistakes);
        }
        if compiler.facts.len() == known {
            return Ok(compiler.into_code());
        }
    }
}

impl<'a> Compiler<'a> {
    fn new(source: &'a Rc<Source>, file: &'a File, purpose: Purpose, facts: &'a mut Facts) -> Self {
        Self {
            source,
            file,
            purpose,
            mistakes: Vec::new(),
            facts,
            draft: Draft::default(),
            enclosing: Vec::new(),
            scopes: Vec::new(),
            scopes_opened: 0,
            at: 0,
            size: 0,
            ops: Vec::new(),
            offsets: Vec::new(),
            functions: Vec::new(),
            texts: Table::default(),
            globals: Table::default(),
            locals: Table::default(),
            suffixes: Table::default(),
            natives: Table::default(),
        }
    }

    fn into_code(self) -> Code {
        Code {
            source: self.source.clone(),
            ops: self.ops,
            offsets: self.offsets,
            functions: self.functions,
            texts: self.texts.items,
            globals: self.globals.items,
            locals: self.locals.items,
            suffixes: self.suffixes.items.into_iter().map(Symbol::from).collect(),
            natives: self.natives.items.into_iter().map(Symbol::from).collect(),
            is_linked: false.into(),
            keeps_triggers: self.purpose != Purpose::Program,
        }
    }

    fn error<T>(&self, at: Offset, message: impl Into<String>) -> Compiled<T> {
        Err(Mistake::new(at, message))
    }

    fn reject(&mut self, at: Offset, message: &str) {
        self.mistakes.push(*Mistake::new(at, message));
    }

    fn check_size(&self) -> Compiled {
        match self.size > OPS_PER_BYTE * self.source.text.len() + 1_000 {
            true => self.error(self.at, "this is too intricate to compile: nest it less deeply"),
            false => Ok(()),
        }
    }
}
