//! Loops. Each is tested at its foot, so that a pass costs one jump.

use super::emit::Jumps;
use super::scopes::{Place, Sort};
use super::{Compiled, Compiler, Op};
use crate::syntax::ast::{Expression, Name, Offset, Statement};

impl Compiler<'_> {
    /// `test` gives the jumps that go round again.
    fn repeat(
        &mut self,
        body: impl FnOnce(&mut Self) -> Compiled,
        test: impl FnOnce(&mut Self) -> Compiled<Jumps>,
    ) -> Compiled {
        let (entry, head) = (self.jump(), self.here());
        self.draft.breaks.push(Jumps::default());
        body(self)?;
        let breaks = self.draft.breaks.pop().unwrap_or_default();
        self.land(entry);
        let again = test(self)?;
        self.aim(again, head);
        self.land(breaks);
        Ok(())
    }

    pub(super) fn until(&mut self, condition: &Expression, body: &Statement) -> Compiled {
        self.repeat(|this| this.conditional_body(body), |this| this.branch(condition, false))
    }

    pub(super) fn from(
        &mut self,
        start: &[Statement],
        until: &Expression,
        step: &[Statement],
        body: &Statement,
    ) -> Compiled {
        self.open_scope(&[], start)?;
        start.iter().try_for_each(|statement| self.statement(statement))?;
        let pass = |this: &mut Self| {
            this.block(std::slice::from_ref(body)).and_then(|()| this.block(step))
        };
        self.repeat(pass, |this| this.branch(until, false))?;
        self.close_scope();
        Ok(())
    }

    pub(super) fn for_each(
        &mut self,
        at: Offset,
        name: &Name,
        collection: &Expression,
        body: &Statement,
    ) -> Compiled {
        let state = self.in_new_register(collection)?;
        self.register()?;
        self.register()?;
        self.emit_at(at, Op::BeginFor { state });
        let variable = self.register()?;
        self.emit(Op::Clear { to: variable });
        // As in kOS, it may take any name.
        self.open_scope(&[name], &[])?;
        self.scope_mut().is_for = true;
        // Closures share the one variable, as in kOS.
        let place = self.own_binding(Sort::Variable, name).place;
        let to = if let Place::Register(register) = place { register } else { self.register()? };
        let pass = |this: &mut Self| {
            this.store(place, to);
            this.block(std::slice::from_ref(body))
        };
        self.repeat(pass, |this| {
            this.at = at;
            Ok(this.emit_jump(Op::NextItem { to, state, by: 0 }))
        })?;
        self.close_scope();
        Ok(())
    }

    pub(super) fn leave_loop(&mut self) -> Compiled {
        let jump = self.jump();
        match self.draft.breaks.last_mut() {
            Some(breaks) => breaks.add(jump),
            None => self.reject(self.at, "BREAK is not inside a loop"),
        }
        Ok(())
    }
}
