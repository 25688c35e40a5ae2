//! The instructions, and the cases of them, that the inner loop leaves.

use std::time::Duration;

use super::{Awaited, Context, Core, Env, Outcome, Semantics, Slot, Stop, Task, fault};
use crate::compiler::{Capture, Distance, Op, Register};
use crate::memory::Value::{self, Boolean, Number};
use crate::memory::{Id, Range, size};

type Operator<T = Value> =
    fn(&(dyn Semantics + 'static), &mut Context<'_>, Value, Value) -> Outcome<T>;

/// An instruction found what the compiler never leaves there, as after loading a forged save.
#[cold]
pub(super) fn damaged() -> Stop {
    fault("the program's state is damaged")
}

impl Core {
    #[inline]
    pub(super) fn slot(&self, register: Register) -> Slot {
        self.frames.last().map_or(0, |frame| frame.base) + Slot::from(register)
    }

    #[inline]
    pub(super) fn get(&self, register: Register) -> Value {
        self.stack[self.slot(register) as usize]
    }

    #[inline]
    pub(super) fn put(&mut self, register: Register, value: Value) {
        let slot = self.slot(register);
        self.stack[slot as usize] = value;
    }

    pub(super) fn unit(&self) -> u32 {
        self.frames.last().map_or(0, |frame| frame.unit)
    }

    fn global_slot(&self, name: u32) -> u32 {
        self.units[self.unit()].globals[name as usize]
    }

    fn jump_if(&mut self, is_taken: bool, by: Distance) {
        if let Some(frame) = self.frames.last_mut().filter(|_| is_taken) {
            frame.pc = frame.pc.wrapping_add_signed(by);
        }
    }

    pub(super) fn list_in(&self, register: Register) -> Outcome<Id> {
        if let Value::List(list) = self.get(register) { Ok(list) } else { Err(damaged()) }
    }

    fn closure_in(&self, register: Register) -> Outcome<Id> {
        if let Value::Closure(closure) = self.get(register) { Ok(closure) } else { Err(damaged()) }
    }

    /// Carries out what the inner loop has left, other than a return.
    #[inline]
    pub(super) fn step(&mut self, op: Op, env: &mut Env<'_>) -> Outcome<()> {
        let (to, operator, a, b): (_, Operator, _, _) = match op {
            Op::Add { to, a, b } => (to, Semantics::add, a, self.get(b)),
            Op::Subtract { to, a, b } => (to, Semantics::subtract, a, self.get(b)),
            Op::Multiply { to, a, b } => (to, Semantics::multiply, a, self.get(b)),
            Op::Divide { to, a, b } => (to, Semantics::divide, a, self.get(b)),
            Op::Power { to, a, b } => (to, Semantics::power, a, self.get(b)),
            Op::Mod { to, a, b } => (to, modulo, a, self.get(b)),
            Op::AddNumber { to, a, b } => (to, Semantics::add, a, Number(b)),
            Op::SubtractNumber { to, a, b } => (to, Semantics::subtract, a, Number(b)),
            Op::MultiplyNumber { to, a, b } => (to, Semantics::multiply, a, Number(b)),
            Op::DivideNumber { to, a, b } => (to, Semantics::divide, a, Number(b)),
            Op::ModNumber { to, a, b } => (to, modulo, a, Number(b)),
            Op::Floor { to, a } => {
                (to, |_, cx, a, _| call_library(cx, "floor", &[a]), a, Value::Unset)
            }
            Op::Negate { to, a } => (to, |it, cx, a, _| it.negate(cx, a), a, Value::Unset),
            _ => return self.step_other(op, env),
        };
        let a = self.get(a);
        let value = operator(self.system.builtins.semantics, &mut self.context(env.devices), a, b)?;
        self.put(to, value);
        Ok(())
    }

    fn test(
        &mut self,
        test: Operator<bool>,
        (a, b): (Value, Value),
        (want, by): (bool, Distance),
        env: &Env<'_>,
    ) -> Outcome<()> {
        test(self.system.builtins.semantics, &mut self.context(env.devices), a, b)
            .map(|answer| self.jump_if(answer == want, by))
    }

    fn step_other(&mut self, op: Op, env: &mut Env<'_>) -> Outcome<()> {
        let (equal, less): (Operator<bool>, Operator<bool>) = (Semantics::equal, Semantics::less);
        match op {
            Op::Text { to, text } => {
                let unit = self.unit();
                let unit = &mut self.units[unit];
                let value = self.heap.text(&unit.code.texts[text as usize]);
                unit.texts.resize(unit.texts.len().max(text as usize + 1), Value::Unset);
                unit.texts[text as usize] = value;
                self.put(to, value);
            }
            Op::IfTrue { a, want, by } => {
                self.test(
                    |it, cx, a, _| it.truth(cx, a),
                    (self.get(a), Value::Unset),
                    (want, by),
                    env,
                )?;
            }
            Op::IfLess { a, b, want, by } => {
                self.test(less, (self.get(a), self.get(b)), (want, by), env)?
            }
            Op::IfEqual { a, b, want, by } => {
                self.test(equal, (self.get(a), self.get(b)), (want, by), env)?
            }
            Op::IfLessNumber { a, b, want, by } => {
                self.test(less, (self.get(a), Number(b)), (want, by), env)?
            }
            Op::IfGreaterNumber { a, b, want, by } => {
                self.test(less, (Number(b), self.get(a)), (want, by), env)?
            }
            Op::IfEqualNumber { a, b, want, by } => {
                self.test(equal, (self.get(a), Number(b)), (want, by), env)?
            }
            Op::BeginFor { state } => self.begin_for(state, env)?,
            Op::NextItem { to, state, by } => self.next_item(to, state, by, env)?,

            Op::Enclose { register } => {
                let cell = self.heap.cell(self.get(register));
                self.put(register, Value::Cell(cell));
            }
            Op::NewCells { to, count } => {
                let mut cx = self.context(env.devices);
                cx.check_room(count as usize * 2 * size::VALUE)?;
                cx.charge_items(count as usize);
                let cells: Vec<_> =
                    (0..count).map(|_| Value::Cell(cx.heap.cell(Value::Unset))).collect();
                let list = self.heap.list(cells);
                self.put(to, list);
            }
            Op::GetFar { to, cells, index } => {
                self.put(to, self.heap.cells[self.cell(Capture::Far(cells, index))?]);
            }
            Op::SetFar { cells, index, from } => {
                let cell = self.cell(Capture::Far(cells, index))?;
                self.heap.cells[cell] = self.get(from);
            }
            Op::Closure { to, function } => self.make_closure(to, function)?,

            Op::GetGlobal { to, name } => {
                let outcome = self.get_global(self.global_slot(name), env);
                self.deliver(outcome, 0..0, self.slot(to), env)?;
            }
            Op::SetGlobal { name, from, may_create } => {
                self.assign_global(self.global_slot(name), self.get(from), may_create, env)?;
            }
            Op::GetCallee { to, name, has_local } => {
                let local = if has_local { self.get(to) } else { Value::Unset };
                let callee = self.callee(self.global_slot(name), local, env)?;
                self.put(to, callee);
            }
            Op::IsDefined { to, name } => {
                self.put(to, Boolean(self.is_defined(self.global_slot(name), env)))
            }
            Op::IsKnown { to, name } => {
                self.put(to, Boolean(self.is_known(self.global_slot(name), env)))
            }
            Op::DefineFunction { name, from } => {
                let slot = self.global_slot(name);
                self.globals.slots[slot as usize].function = Some(self.closure_in(from)?);
            }
            Op::Lock { name, from } => {
                self.globals.lock(self.global_slot(name), self.closure_in(from)?)
            }
            Op::Unlock { name } => self.globals.unlock(self.global_slot(name)),
            Op::UnlockAll => {
                self.system.fuel -= self.globals.slots.len() as i64 / 8;
                self.globals.unlock_all();
            }
            Op::Unset { name } => self.globals.unset(self.global_slot(name)),

            Op::Wait { seconds } => {
                let seconds = self.get(seconds);
                let seconds =
                    self.system.builtins.semantics.number(&self.context(env.devices), seconds)?;
                let span = Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
                self.wait(Awaited::Time(self.system.now.saturating_add(span)), None);
            }
            Op::AddTrigger { from } => self.add_task(Task::Trigger(self.closure_in(from)?))?,
            Op::Fail { text } => {
                return Err(fault(&*self.units[self.unit()].code.texts[text as usize]));
            }
            _ => self.step_call(op, env)?,
        }
        Ok(())
    }

    fn cell(&self, capture: Capture) -> Outcome<Id> {
        let cell = match capture {
            Capture::Register(register) => Some(self.get(register)),
            Capture::Far(cells, index) => {
                self.heap.lists[self.list_in(cells)?].items.get(index as usize).copied()
            }
            Capture::Captured(index) => {
                let closure = self.frames.last().map(|frame| &self.heap.closures[frame.closure]);
                closure.and_then(|it| it.cells.get(index as usize)).copied().map(Value::Cell)
            }
        };
        if let Some(Value::Cell(cell)) = cell { Ok(cell) } else { Err(damaged()) }
    }

    fn make_closure(&mut self, to: Register, function: u32) -> Outcome<()> {
        let unit = self.unit();
        let captures = &self.units[unit].code.functions[function as usize].captures;
        let closure = self.heap.closure(unit, function, captures.len());
        self.system.fuel -= captures.len() as i64 / 8;
        for &capture in captures {
            let cell = self.cell(capture)?;
            self.heap.closures[closure].cells.push(cell);
        }
        self.put(to, Value::Closure(closure));
        Ok(())
    }

    /// The state is a range's step, next value and count; a list, index and version; or an iterator.
    fn begin_for(&mut self, state: Register, env: &Env<'_>) -> Outcome<()> {
        let collection = self.get(state);
        let parts = match (collection, Range::of(&self.heap, collection)) {
            (Value::List(list), _) => {
                [collection, Number(0.0), Number(self.heap.lists[list].version.into())]
            }
            (_, Some(range)) => [range.signed_step(), range.start, range.count()].map(Number),
            _ => [
                self.system
                    .builtins
                    .semantics
                    .iterate(&mut self.context(env.devices), collection)?,
                Value::Unset,
                Value::Unset,
            ],
        };
        for (part, value) in (0..3).zip(parts) {
            self.put(state.wrapping_add(part), value);
        }
        Ok(())
    }

    fn next_item(
        &mut self,
        to: Register,
        state: Register,
        by: Distance,
        env: &Env<'_>,
    ) -> Outcome<()> {
        let iterator = self.get(state);
        if let Value::List(_) = iterator {
            return Err(fault("the list was changed while FOR was going through it"));
        }
        if let Some(item) =
            self.system.builtins.semantics.next_item(&mut self.context(env.devices), iterator)?
        {
            self.put(to, item);
            self.jump_if(true, by);
        }
        Ok(())
    }

    pub(super) fn next_argument(&mut self, to: Register, by: Distance) -> Outcome<()> {
        let list = self.list_in(0)?;
        if let Some(argument) = self.heap.lists[list].items.pop() {
            self.put(to, argument);
            self.jump_if(true, by);
        }
        Ok(())
    }
}

fn modulo(_: &dyn Semantics, cx: &mut Context<'_>, a: Value, b: Value) -> Outcome {
    call_library(cx, "mod", &[a, b])
}

fn call_library(cx: &mut Context<'_>, name: &str, arguments: &[Value]) -> Outcome {
    cx.system.builtins.function(name).ok_or_else(damaged)?(cx, arguments)
}
