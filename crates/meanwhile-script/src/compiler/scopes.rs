//! Blocks, and the names that they declare.
//!
//! KerboScript declares a local when its statement runs, so until then the name means something further
//! out. A scope lays out all its names when it opens, and each keeps track of how sure it is to be set.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Capture, Compiled, Compiler, Op, Purpose, Register};
use crate::source::Mistake;
use crate::syntax::ast::{Name, Reach, Statement, StatementKind};
use crate::vocabulary::{self, Owner};

/// Variables beyond this many registers live in a list, which leaves room for expressions.
const NEAR: usize = 100;

/// One name can be all three in one scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    Variable,
    Function,
    Lock,
}

/// Is a binding set, at this point in its function?
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Presence {
    No,
    Maybe,
    Yes,
}

/// Where the current function finds a binding.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Register(Register),
    Cell(Capture),
}

pub(super) struct Binding {
    pub(super) place: Place,
    pub(super) presence: Presence,
}

#[derive(Default)]
pub(super) struct Scope {
    pub(super) number: u32,
    /// How many functions it is inside.
    pub(super) depth: usize,
    first_register: usize,
    pub(super) bindings: Vec<Binding>,
    pub(super) names: HashMap<Rc<str>, [Option<usize>; 3]>,
    /// The place in `bindings` of each lock, and its name.
    pub(super) locks: Vec<(usize, Rc<str>)>,
    /// How many bodies of IF or UNTIL, with no braces, the current statement is in.
    pub(super) conditions: usize,
    /// It holds only the variable of a FOR.
    pub(super) is_for: bool,
}

/// A declaration, and whether it may be skipped.
type Declaration<'t> = (Sort, &'t Name, bool);

impl Compiler<'_> {
    pub(super) fn block(&mut self, body: &[Statement]) -> Compiled {
        self.open_scope(&[], body)?;
        body.iter().try_for_each(|statement| self.statement(statement))?;
        self.close_scope();
        Ok(())
    }

    /// `given` are variables whose values are already in the last registers taken.
    pub(super) fn open_scope(&mut self, given: &[&Name], body: &[Statement]) -> Compiled {
        let (number, first_register) = (self.scopes_opened, self.draft.top - given.len());
        self.scopes_opened += 1;
        let depth = self.enclosing.len();
        self.scopes.push(Scope { number, depth, first_register, ..Scope::default() });

        let (mut declarations, mut functions) = (Vec::new(), Vec::new());
        for (position, &name) in given.iter().enumerate() {
            let register = (first_register + position) as Register;
            let place = self.enclose_if_shared(Sort::Variable, name, register);
            self.bind(Sort::Variable, name, Binding { place, presence: self.once_declared(name) });
            declarations.push((Sort::Variable, name, false));
        }
        body.iter().for_each(|it| self.survey(it, false, &mut declarations, &mut functions));
        self.lay_out(declarations)?;
        functions.into_iter().try_for_each(|function| self.hoist(function))
    }

    pub(super) fn close_scope(&mut self) {
        if let Some(scope) = self.scopes.pop() {
            self.draft.top = scope.first_register;
        }
    }

    /// Does a declaration here make a global?
    pub(super) fn is_global(&self, sort: Sort, reach: Reach) -> bool {
        let is_outermost = self.scopes.len() == 1;
        match (reach, sort) {
            _ if self.purpose == Purpose::Line && is_outermost => true,
            (Reach::Global, _) | (Reach::Unstated, Sort::Lock) => true,
            (Reach::Unstated, Sort::Function) => is_outermost,
            _ => false,
        }
    }

    /// Lists what `statement` declares in the scope that it is in.
    fn survey<'t>(
        &self,
        statement: &'t Statement,
        is_conditional: bool,
        into: &mut Vec<Declaration<'t>>,
        functions: &mut Vec<&'t Statement>,
    ) {
        let mut declare = |sort, reach, name| {
            if !self.is_global(sort, reach) {
                into.push((sort, name, is_conditional));
            }
        };
        match &statement.kind {
            StatementKind::Declare(reach, all) => {
                all.iter().for_each(|(name, _)| declare(Sort::Variable, *reach, name));
            }
            StatementKind::Parameters(all) => {
                all.iter().for_each(|(name, _)| declare(Sort::Variable, Reach::Local, name));
            }
            StatementKind::Lock(reach, name, _) => declare(Sort::Lock, *reach, name),
            StatementKind::Function(reach, name, _) => {
                declare(Sort::Function, *reach, name);
                functions.push(statement);
            }
            StatementKind::If(arms, otherwise) => {
                for body in arms.iter().map(|(_, body)| body).chain(otherwise.as_deref()) {
                    self.survey(body, true, into, functions);
                }
            }
            StatementKind::Until(_, body) => self.survey(body, true, into, functions),
            _ => {}
        }
    }

    fn lay_out(&mut self, mut declarations: Vec<Declaration<'_>>) -> Compiled {
        let number = self.scope().number;
        let locks = declarations.iter().filter(|(sort, name, _)| {
            *sort == Sort::Variable && self.facts.locked.contains(&(number, name.text.clone()))
        });
        declarations
            .extend(locks.map(|&(_, name, _)| (Sort::Lock, name, true)).collect::<Vec<_>>());

        let (mut far, mut far_count) = (None, 0);
        for (sort, name, is_conditional) in declarations {
            if self.scope().names.get(&name.text).is_some_and(|it| it[sort as usize].is_some()) {
                continue;
            }
            self.at = name.at;
            let place = if self.draft.top >= NEAR {
                let cells = far.map_or_else(|| self.register(), Ok)?;
                (far, far_count) = (Some(cells), far_count + 1);
                Place::Cell(Capture::Far(cells, far_count - 1))
            } else {
                let register = self.register()?;
                if is_conditional || self.is_shared(sort, name) {
                    self.emit(Op::Clear { to: register });
                }
                self.enclose_if_shared(sort, name, register)
            };
            let presence = match sort {
                Sort::Function => Presence::Yes,
                Sort::Lock => Presence::Maybe,
                Sort::Variable if is_conditional => Presence::Maybe,
                Sort::Variable => Presence::No,
            };
            self.bind(sort, name, Binding { place, presence });
        }
        if let Some(to) = far {
            self.emit(Op::NewCells { to, count: far_count });
        }
        Ok(())
    }

    fn is_shared(&self, sort: Sort, name: &Name) -> bool {
        sort == Sort::Lock
            || self.facts.captured.contains(&(self.scope().number, sort, name.text.clone()))
    }

    fn enclose_if_shared(&mut self, sort: Sort, name: &Name, register: Register) -> Place {
        if !self.is_shared(sort, name) {
            return Place::Register(register);
        }
        self.emit(Op::Enclose { register });
        Place::Cell(Capture::Register(register))
    }

    fn bind(&mut self, sort: Sort, name: &Name, binding: Binding) {
        self.locals.place(&name.text);
        let scope = self.scope_mut();
        scope.names.entry(name.text.clone()).or_default()[sort as usize] =
            Some(scope.bindings.len());
        if sort == Sort::Lock {
            scope.locks.push((scope.bindings.len(), name.text.clone()));
        }
        scope.bindings.push(binding);
    }

    pub(super) fn scope(&self) -> &Scope {
        self.scopes.last().expect("a file opens a scope first")
    }

    pub(super) fn scope_mut(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("a file opens a scope first")
    }

    /// The binding that the innermost scope laid out for a declaration.
    pub(super) fn own_binding(&mut self, sort: Sort, name: &Name) -> &mut Binding {
        let scope = self.scope_mut();
        let position = scope.names[&name.text][sort as usize];
        &mut scope.bindings[position.expect("the survey found every declaration")]
    }

    /// How sure a variable is to be set, once a statement here has declared it.
    pub(super) fn once_declared(&self, name: &Name) -> Presence {
        let is_sure = self.scope().conditions == 0 && !self.facts.unset.contains(&name.text);
        if is_sure { Presence::Yes } else { Presence::Maybe }
    }

    /// Notes that the file has a thing of its own by this name, if it may.
    pub(super) fn claim(&mut self, name: &Name) {
        let Some(builtin) = vocabulary::library_function(&name.text) else { return };
        if builtin.owner == Owner::Reserved && !self.file.clobber_builtins {
            let message = format!("`{}` is the name of a built-in function", name.text);
            let help = vocabulary::CLOBBER_HELP.to_owned();
            self.mistakes.push(*Mistake::new(name.at, message).with_help(Some(help)));
        }
        self.facts.redefined.insert(name.text.clone());
    }
}
