//! All that compiles to a function: files, functions, locks and triggers.

use std::collections::HashSet;

use super::emit::Jumps;
use super::scopes::{Place, Sort};
use super::{Compiled, Compiler, Function, Op, Register};
use crate::syntax::ast::{
    Expression, ExpressionKind, Name, Offset, Reach, Statement, StatementKind,
};

/// A function with more parameters than this gathers its arguments.
const MOST_IN_REGISTERS: usize = 32;

/// How a function takes its arguments.
#[derive(Clone, Copy)]
struct Signature {
    arity: Option<u8>,
    at: Offset,
}

/// Is there a PARAMETER in it, outside any function of its own?
fn takes_parameters(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Parameters(_) => true,
        StatementKind::Block(body) => body.iter().any(takes_parameters),
        StatementKind::If(arms, otherwise) => {
            arms.iter().map(|(_, body)| body).chain(otherwise.as_deref()).any(takes_parameters)
        }
        StatementKind::Until(_, body) | StatementKind::For(_, _, body) => takes_parameters(body),
        StatementKind::From { start, step, body, .. } => {
            start.iter().chain(step).chain([&**body]).any(takes_parameters)
        }
        _ => false,
    }
}

/// The names in `head`, if it is nothing but distinct parameters with no defaults.
fn plain_parameters(head: &[Statement]) -> Option<Vec<&Name>> {
    let (mut names, mut seen) = (Vec::new(), HashSet::new());
    for statement in head {
        let StatementKind::Parameters(all) = &statement.kind else { return None };
        for (name, default) in all {
            names.push((default.is_none() && seen.insert(&name.text)).then_some(name)?);
        }
    }
    (names.len() <= MOST_IN_REGISTERS).then_some(names)
}

impl Compiler<'_> {
    pub(super) fn main(&mut self) -> Compiled {
        let signature = self.body(&self.file.body)?;
        self.finish("the program", signature);
        Ok(())
    }

    fn body(&mut self, body: &[Statement]) -> Compiled<Signature> {
        let (head, rest) =
            body.split_at(body.iter().rposition(takes_parameters).map_or(0, |last| last + 1));
        let at = head.last().map_or(self.at, |last| last.at);
        let names = plain_parameters(head);
        if let Some(names) = &names {
            for name in names {
                self.claim(name);
                self.register()?;
            }
            self.open_scope(names, rest)?;
        } else {
            self.register()?;
            self.open_scope(&[], body)?;
            head.iter().try_for_each(|statement| self.statement(statement))?;
            self.emit_at(at, Op::CheckNoArguments);
        }
        rest.iter().try_for_each(|statement| self.statement(statement))?;
        self.close_scope();
        self.give(None)?;
        Ok(Signature { arity: names.map(|names| names.len() as u8), at })
    }

    /// Files the current draft, and returns its place.
    fn finish(&mut self, title: &str, signature: Signature) -> u32 {
        let draft = std::mem::replace(&mut self.draft, self.enclosing.pop().unwrap_or_default());
        self.functions.push(Function {
            title: title.into(),
            entry: self.ops.len() as u32,
            registers: draft.registers as u16,
            arity: signature.arity,
            parameters_at: signature.at,
            captures: draft.captures,
        });
        self.ops.extend(draft.ops);
        self.offsets.extend(draft.offsets);
        self.functions.len() as u32 - 1
    }

    fn closure(
        &mut self,
        title: &str,
        to: Register,
        body: impl FnOnce(&mut Self) -> Compiled<Signature>,
    ) -> Compiled {
        let at = self.at;
        self.enclosing.push(std::mem::take(&mut self.draft));
        let signature = body(self)?;
        let function = self.finish(title, signature);
        self.emit_at(at, Op::Closure { to, function });
        Ok(())
    }

    pub(super) fn function(&mut self, title: &str, body: &[Statement], to: Register) -> Compiled {
        self.closure(title, to, |this| this.body(body))
    }

    /// Makes a named function, which exists from the start of its scope.
    pub(super) fn hoist(&mut self, statement: &Statement) -> Compiled {
        let StatementKind::Function(reach, name, body) = &statement.kind else { return Ok(()) };
        self.claim(name);
        self.facts.callable.insert(name.text.clone());
        self.at = name.at;
        self.temporarily(|this| {
            let from = this.register()?;
            this.function(&format!("function `{}`", name.text), body, from)?;
            if this.is_global(Sort::Function, *reach) {
                let name = this.globals.place(&name.text);
                this.emit(Op::DefineFunction { name, from });
            } else {
                let place = this.own_binding(Sort::Function, name).place;
                this.store(place, from);
            }
            Ok(())
        })
    }

    /// In a function that gathers its arguments.
    pub(super) fn parameters(&mut self, all: &[(Name, Option<Expression>)]) -> Compiled {
        if self.draft.preserve.is_some() {
            self.reject(self.at, "a trigger takes no parameters");
            return Ok(());
        }
        let mut has_default = false;
        for (name, default) in all {
            if std::mem::replace(&mut has_default, default.is_some()) && default.is_none() {
                self.reject(name.at, "a parameter with no default cannot follow one that has one");
            }
            self.declare(Reach::Local, name, |this, to| {
                this.at = name.at;
                let given = this.emit_jump(Op::NextArgument { to, by: 0 });
                if let Some(default) = default {
                    this.expression(default, to)?;
                } else {
                    let text = this.texts.place(&name.text);
                    this.emit(Op::MissingArgument { text });
                }
                this.land(given);
                Ok(())
            })?;
        }
        Ok(())
    }

    pub(super) fn give(&mut self, value: Option<&Expression>) -> Compiled {
        let zero = Expression { at: self.at, kind: ExpressionKind::Number(0.0) };
        let from = self.operand(value.unwrap_or(&zero))?;
        self.emit(Op::Return { from });
        Ok(())
    }

    pub(super) fn lock(&mut self, reach: Reach, name: &Name, value: &Expression) -> Compiled {
        self.claim(name);
        self.facts.callable.insert(name.text.clone());
        let from = self.register()?;
        self.closure(&format!("lock `{}`", name.text), from, |this| {
            this.give(Some(value)).map(|()| Signature { arity: Some(0), at: name.at })
        })?;
        let local: Option<Place> = match reach {
            _ if !self.is_global(Sort::Lock, reach) => {
                Some(self.own_binding(Sort::Lock, name).place)
            }
            Reach::Unstated => self.local_lock(name),
            _ => None,
        };
        if let Some(place) = local {
            self.store(place, from);
        } else {
            let name = self.globals.place(&name.text);
            self.emit(Op::Lock { name, from });
        }
        Ok(())
    }

    /// A trigger is a function that tests and runs, and returns true to be kept.
    fn trigger(
        &mut self,
        body: &Statement,
        is_quiet: impl FnOnce(&mut Self) -> Compiled<Jumps>,
    ) -> Compiled {
        let (at, from) = (self.at, self.register()?);
        self.closure("a trigger", from, |this| {
            let (keep, quiet) = (this.register()?, is_quiet(this)?);
            this.draft.preserve = Some(keep);
            this.emit(Op::Boolean { to: keep, value: false });
            this.block(std::slice::from_ref(body))?;
            this.emit(Op::Return { from: keep });
            this.land(quiet);
            this.emit_at(at, Op::Boolean { to: keep, value: true });
            this.emit(Op::Return { from: keep });
            Ok(Signature { arity: Some(0), at })
        })?;
        self.emit(Op::AddTrigger { from });
        Ok(())
    }

    pub(super) fn when(&mut self, condition: &Expression, body: &Statement) -> Compiled {
        self.trigger(body, |this| this.branch(condition, false))
    }

    pub(super) fn on(&mut self, value: &Expression, body: &Statement) -> Compiled {
        // No script can spell this name.
        let last = Name { text: "last value".into(), at: self.at };
        self.in_new_register(value)?;
        self.open_scope(&[&last], &[])?;
        self.at = last.at;
        self.trigger(body, |this| {
            this.temporarily(|this| {
                let (b, a) = (this.in_new_register(value)?, this.register()?);
                this.read(&last, a)?;
                this.assign(&last, b)?;
                Ok(this.emit_jump(Op::IfEqual { a, b, want: true, by: 0 }))
            })
        })?;
        self.close_scope();
        Ok(())
    }

    pub(super) fn preserve(&mut self) -> Compiled {
        match self.draft.preserve {
            Some(to) => self.emit(Op::Boolean { to, value: true }),
            None => self.reject(self.at, "PRESERVE is not inside a WHEN or an ON"),
        }
        Ok(())
    }
}
