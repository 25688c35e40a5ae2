//! Statements, less loops and what makes a function.

use super::emit::Jumps;
use super::expressions::Left;
use super::scopes::{Place, Presence, Sort};
use super::{Compiled, Compiler, Op, Register};
use crate::syntax::ast::{
    Expression, ExpressionKind, Name, Offset, Reach, Statement, StatementKind, Trailer,
};

impl Compiler<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) -> Compiled {
        let (at, top) = (statement.at, self.draft.top);
        let variables = std::mem::replace(&mut self.draft.variables, top);
        self.at = at;
        match &statement.kind {
            // A function was made when its scope opened.
            StatementKind::Empty | StatementKind::Function(..) => Ok(()),
            StatementKind::Block(body) => self.block(body),
            StatementKind::Expression(expression) => self.in_new_register(expression).map(drop),
            StatementKind::Set(all) => all
                .iter()
                .try_for_each(|(target, value)| self.temporarily(|it| it.set(target, value))),
            StatementKind::Toggle(target) => self.toggle(target),
            StatementKind::Declare(reach, all) => all.iter().try_for_each(|(name, value)| {
                self.declare(*reach, name, |this, to| this.expression(value, to))
            }),
            StatementKind::Parameters(all) => self.parameters(all),
            StatementKind::Lock(reach, name, value) => self.lock(*reach, name, value),
            StatementKind::Unlock(name) => self.unlock(name.as_ref()),
            StatementKind::Unset(name) => self.unset(name.as_ref()),
            StatementKind::If(arms, otherwise) => self.conditional(arms, otherwise.as_deref()),
            StatementKind::Until(condition, body) => self.until(condition, body),
            StatementKind::From { start, until, step, body } => self.from(start, until, step, body),
            StatementKind::For(name, collection, body) => self.for_each(at, name, collection, body),
            StatementKind::Break => self.leave_loop(),
            StatementKind::Return(value) => self.give(value.as_ref()),
            StatementKind::Wait(seconds) => {
                self.operand(seconds).map(|seconds| self.emit_at(at, Op::Wait { seconds }))
            }
            StatementKind::WaitUntil(condition) => self.wait_until(condition),
            StatementKind::When(condition, body) => self.when(condition, body),
            StatementKind::On(value, body) => self.on(value, body),
            StatementKind::Preserve => self.preserve(),
            StatementKind::Run { once, path, arguments } => self.run(at, *once, path, arguments),
            StatementKind::Command(name, arguments) => {
                self.register().and_then(|to| self.call_native(at, name, arguments, to))
            }
            StatementKind::ListInto(what, name) => self.list_into(what, name),
        }?;
        (self.draft.top, self.draft.variables) = (top, variables);
        self.check_size()
    }

    /// The body of an IF or UNTIL, which without braces declares in the scope around it.
    pub(super) fn conditional_body(&mut self, body: &Statement) -> Compiled {
        self.scope_mut().conditions += 1;
        self.statement(body)?;
        self.scope_mut().conditions -= 1;
        Ok(())
    }

    fn conditional(
        &mut self,
        arms: &[(Expression, Statement)],
        otherwise: Option<&Statement>,
    ) -> Compiled {
        let mut done = Jumps::default();
        for (position, (condition, body)) in arms.iter().enumerate() {
            let skipped = self.branch(condition, false)?;
            self.conditional_body(body)?;
            if otherwise.is_some() || position + 1 < arms.len() {
                done.add(self.jump());
            }
            self.land(skipped);
        }
        otherwise.map_or(Ok(()), |body| self.conditional_body(body))?;
        self.land(done);
        Ok(())
    }

    fn set(&mut self, target: &Expression, value: &Expression) -> Compiled {
        match &target.kind {
            ExpressionKind::Name(name) => self.assign_expression(name, value),
            _ => self.set_with(target, |this| this.operand(value)),
        }
    }

    fn set_with(
        &mut self,
        target: &Expression,
        value: impl FnOnce(&mut Self) -> Compiled<Register>,
    ) -> Compiled {
        let (first, last, earlier) = match &target.kind {
            ExpressionKind::Name(name) => {
                return value(self).and_then(|from| self.assign(name, from));
            }
            ExpressionKind::Chain(first, all) if let [earlier @ .., last] = &all[..] => {
                (first, last, earlier)
            }
            _ => return self.error(target.at, "only a name, a suffix or an index can be set"),
        };
        let this = match earlier {
            [] => self.unless_late(first)?,
            _ => Left::In(self.chain_prefix(first, earlier)?),
        };
        match last {
            Trailer::Index(at, key) => {
                let (key, from) = (self.unless_late(key)?, value(self)?);
                let (into, key) = (self.settled(this)?, self.settled(key)?);
                self.emit_at(*at, Op::SetIndex { into, key, from });
            }
            Trailer::Suffix(name, None) => {
                let (from, this) = (value(self)?, self.settled(this)?);
                let suffix = self.suffixes.place(&name.text);
                self.emit_at(name.at, Op::SetSuffix { this, suffix, from });
            }
            _ => return self.error(target.at, "only a name, a suffix or an index can be set"),
        }
        Ok(())
    }

    fn toggle(&mut self, target: &Expression) -> Compiled {
        self.set_with(target, |this| {
            let (to, jumps) = (this.register()?, this.branch(target, false)?);
            this.boolean_from(jumps, to);
            Ok(to)
        })
    }

    /// `value` writes the register that it is given, and does that last.
    pub(super) fn declare(
        &mut self,
        reach: Reach,
        name: &Name,
        value: impl FnOnce(&mut Self, Register) -> Compiled,
    ) -> Compiled {
        self.claim(name);
        if reach == Reach::Unstated && !self.file.lazy_global {
            self.reject(name.at, "with `@lazyglobal off`, DECLARE needs LOCAL or GLOBAL");
        }
        let is_global = self.is_global(Sort::Variable, reach);
        let binding = (!is_global).then(|| self.own_binding(Sort::Variable, name));
        let binding = binding.map(|it| (it.place, it.presence));
        self.temporarily(|this| {
            let from = match binding {
                Some((Place::Register(register), Presence::No)) => register,
                _ => this.register()?,
            };
            value(this, from)?;
            this.at = name.at;
            let Some((place, presence)) = binding else {
                let name = this.globals.place(&name.text);
                this.emit(Op::SetGlobal { name, from, may_create: true });
                return Ok(());
            };
            this.store(place, from);
            if presence != Presence::Yes {
                this.own_binding(Sort::Variable, name).presence = this.once_declared(name);
            }
            Ok(())
        })
    }

    fn unlock(&mut self, name: Option<&Name>) -> Compiled {
        let Some(name) = name else { return self.unlock_all() };
        self.clear(Sort::Lock, name, |name| Op::Unlock { name })
    }

    fn unset(&mut self, name: Option<&Name>) -> Compiled {
        let Some(name) = name else {
            let text = self.texts.place("UNSET ALL is not supported: unset each variable by name");
            self.emit(Op::Fail { text });
            return Ok(());
        };
        self.facts.unset.insert(name.text.clone());
        self.clear(Sort::Variable, name, |name| Op::Unset { name })
    }

    fn wait_until(&mut self, condition: &Expression) -> Compiled {
        let (again, seconds) = (self.here(), self.register()?);
        self.emit(Op::Number { to: seconds, number: 0.0 });
        self.emit(Op::Wait { seconds });
        let unmet = self.branch(condition, false)?;
        self.aim(unmet, again);
        Ok(())
    }

    fn run(
        &mut self,
        at: Offset,
        once: bool,
        path: &Expression,
        arguments: &[Expression],
    ) -> Compiled {
        let path = self.in_new_register(path)?;
        self.argument_list(arguments)?;
        self.emit_at(at, Op::Run { path, once });
        Ok(())
    }

    fn list_into(&mut self, what: &Name, name: &Name) -> Compiled {
        let (to, native) = (self.register()?, self.natives.place("buildlist"));
        self.text(&what.text, to);
        self.emit_at(what.at, Op::CallNative { to, first: to, count: 1, native });
        self.assign(name, to)
    }
}
