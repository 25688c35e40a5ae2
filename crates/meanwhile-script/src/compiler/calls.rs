//! Calls, suffixes and indices.

use super::expressions::{Left, Right};
use super::{Compiled, Compiler, Op, Register};
use crate::syntax::ast::{Expression, ExpressionKind, Name, Offset, Trailer};
use crate::vocabulary;

/// Arguments that would reach beyond this register are passed in a list.
const ARGUMENT_ROOM: usize = 180;

impl Compiler<'_> {
    pub(super) fn chain(
        &mut self,
        first: &Expression,
        trailers: &[Trailer],
        to: Register,
    ) -> Compiled {
        // A call leaves its result in a register that has nothing in use above it.
        let is_free = to as usize + 1 == self.draft.top && to as usize >= self.draft.variables;
        let work = if is_free { to } else { self.register()? };
        let mut this = Left::Pending(first);
        for (position, trailer) in trailers.iter().enumerate() {
            let to = if position + 1 == trailers.len() { to } else { work };
            self.temporarily(|compiler| compiler.trailer(this, trailer, work, to))?;
            this = Left::In(work);
        }
        Ok(())
    }

    /// The value of all but the last trailer of a chain.
    pub(super) fn chain_prefix(
        &mut self,
        first: &Expression,
        trailers: &[Trailer],
    ) -> Compiled<Register> {
        let to = self.register()?;
        self.temporarily(|this| this.chain(first, trailers, to))?;
        Ok(to)
    }

    fn settle(&mut self, this: Left<'_>, work: Register) -> Compiled<Register> {
        match this {
            Left::In(register) => Ok(register),
            Left::Pending(Expression { kind: ExpressionKind::Name(name), .. })
                if let Some(register) = self.register_of(name) =>
            {
                Ok(register)
            }
            Left::Pending(expression) => self.expression(expression, work).map(|()| work),
        }
    }

    fn trailer(
        &mut self,
        this: Left<'_>,
        trailer: &Trailer,
        work: Register,
        to: Register,
    ) -> Compiled {
        match trailer {
            Trailer::Index(at, key) => {
                let (from, key) = self.operands(this, key)?;
                self.emit_at(*at, Op::GetIndex { to, from, key });
            }
            Trailer::Suffix(name, None) => {
                let (this, suffix) = (self.settle(this, work)?, self.suffixes.place(&name.text));
                let op = match &*name.text {
                    "length" => Op::GetLength { to, this, suffix },
                    _ => Op::GetSuffix { to, this, suffix },
                };
                self.emit_at(name.at, op);
            }
            Trailer::Suffix(name, Some(arguments)) => {
                let this = self.settle(this, work)?;
                self.call_suffix(this, name, arguments, work, to)?;
            }
            Trailer::SuffixDelegate(name) => {
                let (this, suffix) = (self.settle(this, work)?, self.suffixes.place(&name.text));
                self.emit_at(name.at, Op::SuffixDelegate { to, this, suffix });
            }
            Trailer::Call(at, arguments) => match this {
                Left::Pending(Expression { kind: ExpressionKind::Name(name), .. }) => {
                    self.call_name(name, arguments, work, to)?;
                }
                _ => {
                    let callee = self.settle(this, work)?;
                    self.emit_move(work, callee);
                    self.call(*at, (work, None), arguments, to)?;
                }
            },
        }
        Ok(())
    }

    fn has_room_for(&self, arguments: &[Expression]) -> bool {
        arguments.len() <= 3 || self.draft.top + arguments.len() <= ARGUMENT_ROOM
    }

    /// Which are bare variables that have something to be evaluated after them.
    fn late_arguments(&self, arguments: &[Expression]) -> Vec<bool> {
        let mut is_late: Vec<_> = arguments.iter().map(|it| self.is_read_late(it)).collect();
        is_late.iter_mut().rev().take_while(|it| **it).for_each(|it| *it = false);
        is_late
    }

    /// Evaluates into the next registers, and returns the first of them and the count.
    fn arguments(&mut self, arguments: &[Expression]) -> Compiled<(Register, u8)> {
        let first = self.draft.top as Register;
        let is_late = self.late_arguments(arguments);
        let mut late = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            match is_late[position] {
                true => late.push((argument, self.register()?)),
                false => _ = self.in_new_register(argument)?,
            }
        }
        late.into_iter().try_for_each(|(argument, to)| self.expression(argument, to))?;
        Ok((first, arguments.len() as u8))
    }

    /// Evaluates into a list in the next register.
    pub(super) fn argument_list(&mut self, arguments: &[Expression]) -> Compiled {
        let list = self.register()?;
        self.emit(Op::NewList { to: list });
        let is_late = self.late_arguments(arguments);
        for (argument, &is_late) in arguments.iter().zip(&is_late) {
            // A late one's place is held by any value.
            let item = if is_late { list } else { self.temporarily(|it| it.operand(argument))? };
            self.emit(Op::Append { list, item });
        }
        for (position, argument) in arguments.iter().enumerate().filter(|it| is_late[it.0]) {
            self.temporarily(|this| {
                let (from, key) = (this.operand(argument)?, this.register()?);
                this.emit(Op::Number { to: key, number: position as f64 });
                this.emit(Op::SetIndex { into: list, key, from });
                Ok(())
            })?;
        }
        Ok(())
    }

    /// `callee` must be the last register taken. With a name, it is filled after the arguments.
    fn call(
        &mut self,
        at: Offset,
        (callee, name): (Register, Option<&Name>),
        arguments: &[Expression],
        to: Register,
    ) -> Compiled {
        let op = if self.has_room_for(arguments) {
            Op::Call { callee, count: self.arguments(arguments)?.1 }
        } else {
            self.argument_list(arguments)?;
            Op::CallWithList { callee }
        };
        name.map_or(Ok(()), |name| self.callee(name, callee))?;
        self.emit_at(at, op);
        self.emit_move(to, callee);
        Ok(())
    }

    fn call_name(
        &mut self,
        name: &Name,
        arguments: &[Expression],
        work: Register,
        to: Register,
    ) -> Compiled {
        let is_native = vocabulary::library_function(&name.text).is_some()
            && !self.facts.redefined.contains(&name.text);
        let op = match (&*name.text, arguments) {
            _ if !is_native || !self.has_room_for(arguments) => {
                return self.call(name.at, (work, Some(name)), arguments, to);
            }
            ("mod", [a, b]) => match self.operands_or_number(Left::Pending(a), b)? {
                (a, Right::In(b)) => Op::Mod { to, a, b },
                (a, Right::Number(b)) => Op::ModNumber { to, a, b },
            },
            ("floor", [a]) => Op::Floor { to, a: self.operand(a)? },
            _ => return self.call_native(name.at, &name.text, arguments, to),
        };
        self.emit_at(name.at, op);
        Ok(())
    }

    pub(super) fn call_native(
        &mut self,
        at: Offset,
        name: &str,
        arguments: &[Expression],
        to: Register,
    ) -> Compiled {
        let ((first, count), native) = (self.arguments(arguments)?, self.natives.place(name));
        self.emit_at(at, Op::CallNative { to, first, count, native });
        Ok(())
    }

    fn call_suffix(
        &mut self,
        this: Register,
        name: &Name,
        arguments: &[Expression],
        work: Register,
        to: Register,
    ) -> Compiled {
        let suffix = self.suffixes.place(&name.text);
        let op = match (&*name.text, arguments) {
            _ if !self.has_room_for(arguments) => {
                self.emit_at(name.at, Op::SuffixDelegate { to: work, this, suffix });
                return self.call(name.at, (work, None), arguments, to);
            }
            ("add", [item]) => Op::CallAdd { to, this, item: self.operand(item)?, suffix },
            _ => {
                let (first, count) = self.arguments(arguments)?;
                Op::CallSuffix { to, this, first, count, suffix }
            }
        };
        self.emit_at(name.at, op);
        Ok(())
    }
}
