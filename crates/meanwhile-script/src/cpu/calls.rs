//! Calls of every kind: closures, delegates, suffixes, the library and the host.

use std::ops::Range;

use super::steps::damaged;
use super::{Context, Core, Env, Frame, Native, Outcome, Slot, Stop, SuffixId, fault, priority};
use crate::compiler::{Code, Op, Register, Symbol, WINDOW};
use crate::memory::{Id, Object, Value, size, type_name};
use crate::ports::Devices;

/// How often one call may be handed on from delegate to delegate.
const FORWARD_LIMIT: usize = 100;

/// Where a call's arguments are on the stack.
type Arguments = Range<usize>;

fn call_named(
    cx: &mut Context<'_>,
    env: &mut Env<'_>,
    name: &str,
    native: Option<Native>,
    arguments: &[Value],
) -> Outcome {
    env.bridge.call(cx, name, arguments).unwrap_or_else(|| match native {
        Some(native) => native(cx, arguments),
        None => Err(super::context::needs_a_game(name)),
    })
}

fn call_suffix(
    cx: &mut Context<'_>,
    env: &mut Env<'_>,
    this: Value,
    (name, id): (&str, SuffixId),
    arguments: Option<&[Value]>,
) -> Outcome {
    match this {
        Value::Object(object) if matches!(cx.heap.objects[object], Object::Host(_)) => {
            env.bridge.suffix(cx, this, name, arguments)
        }
        _ => cx.system.builtins.semantics.get_suffix(cx, this, id, name, arguments),
    }
}

impl Core {
    fn arguments(&self, first: Register, count: u8) -> Arguments {
        self.slot(first) as usize..self.slot(first) as usize + usize::from(count)
    }

    /// The context, with the stack and the running code beside it.
    #[inline]
    fn context_and_stack<'a>(
        &'a mut self,
        devices: &'a Devices,
    ) -> (Context<'a>, &'a [Value], Option<&'a Code>) {
        let code = self.frames.last().map(|frame| &*self.units[frame.unit].code);
        let script = code.map_or("", |code| &code.source.name);
        (
            Context { heap: &mut self.heap, system: &mut self.system, devices, script },
            &self.stack,
            code,
        )
    }

    pub(super) fn step_call(&mut self, op: Op, env: &mut Env<'_>) -> Outcome<()> {
        match op {
            Op::GetSuffix { to, this, suffix } | Op::GetLength { to, this, suffix } => {
                self.suffix(to, this, suffix, None, env)
            }
            Op::CallSuffix { to, this, first, count, suffix } => {
                self.suffix(to, this, suffix, Some(self.arguments(first, count)), env)
            }
            Op::CallAdd { to, this, item, suffix } => {
                self.suffix(to, this, suffix, Some(self.arguments(item, 1)), env)
            }
            Op::SetSuffix { this, suffix, from } => {
                let (this, value) = (self.get(this), self.get(from));
                let (mut cx, _, code) = self.context_and_stack(env.devices);
                let Symbol { name, place } = &code.ok_or_else(damaged)?.suffixes[suffix as usize];
                match this {
                    Value::Object(object) if matches!(cx.heap.objects[object], Object::Host(_)) => {
                        env.bridge.set_suffix(&mut cx, this, name, value)
                    }
                    _ => cx.system.builtins.semantics.set_suffix(
                        &mut cx,
                        this,
                        place.get(),
                        name,
                        value,
                    ),
                }
            }
            Op::SuffixDelegate { to, this, suffix } => {
                let name =
                    self.heap.text(&self.units[self.unit()].code.suffixes[suffix as usize].name);
                let method = self.heap.list_id([self.get(this), name]);
                self.put(to, Value::Method(method));
                Ok(())
            }
            Op::CallNative { to, first, count, native } => {
                let arguments = self.arguments(first, count);
                let (mut cx, stack, code) = self.context_and_stack(env.devices);
                let Symbol { name, place } = &code.ok_or_else(damaged)?.natives[native as usize];
                let function = cx.system.builtins.function_at(place.get());
                let outcome = call_named(&mut cx, env, name, function, &stack[arguments.clone()]);
                let outcome = outcome.map_err(|stop| self.or_stand_in(stop, native));
                self.deliver(outcome, arguments, self.slot(to), env)
            }
            Op::Call { callee, count } => {
                let arguments = self.arguments(callee.wrapping_add(1), count);
                self.call_from_stack(self.get(callee), arguments, self.slot(callee), env)
            }
            Op::CallWithList { callee } => {
                let list = self.list_in(callee.wrapping_add(1))?;
                self.call(
                    self.get(callee),
                    self.heap.lists[list].items.clone(),
                    self.slot(callee),
                    env,
                )
            }
            Op::NewList { to } => {
                let list = self.heap.list([]);
                self.put(to, list);
                Ok(())
            }
            Op::Append { list, item } => {
                self.list_in(list).map(|list| self.heap.push(list, self.get(item)))
            }
            Op::NextArgument { to, by } => self.next_argument(to, by),
            Op::MissingArgument { text } => {
                let name = &self.units[self.unit()].code.texts[text as usize];
                Err(fault(format!("too few arguments: there is none for `{name}`")))
            }
            Op::CheckNoArguments => match self.heap.lists[self.list_in(0)?].items.len() {
                0 => Ok(()),
                left => Err(fault(format!("too many arguments: {left} left over"))),
            },
            Op::Run { path, once } => self.run_file(path, once, env),
            _ => Err(damaged()),
        }
    }

    /// A script's own function, such as `stage`, can stand in for one that needs a game.
    #[cold]
    fn or_stand_in(&mut self, stop: Stop, native: u32) -> Stop {
        if !matches!(&stop, Stop::Fault(fault) if fault.needs_a_game) {
            return stop;
        }
        self.system.fuel -= self.globals.slots.len() as i64 / 64;
        let name = &self.units[self.unit()].code.natives[native as usize].name;
        let function = self.globals.find(name).and_then(|global| global.function);
        function.map_or(stop, |closure| Stop::Forward(Value::Closure(closure)))
    }

    fn suffix(
        &mut self,
        to: Register,
        this: Register,
        suffix: u32,
        arguments: Option<Arguments>,
        env: &mut Env<'_>,
    ) -> Outcome<()> {
        let this = self.get(this);
        let (mut cx, stack, code) = self.context_and_stack(env.devices);
        let Symbol { name, place } = &code.ok_or_else(damaged)?.suffixes[suffix as usize];
        let outcome = call_suffix(
            &mut cx,
            env,
            this,
            (name, place.get()),
            arguments.clone().map(|it| &stack[it]),
        );
        self.deliver(outcome, arguments.unwrap_or_default(), self.slot(to), env)
    }

    /// Acts on why the library gave the inner loop no value.
    pub(super) fn redirect(&mut self, op: Op, stop: Stop, env: &mut Env<'_>) -> Outcome<()> {
        let (to, arguments) = match op {
            Op::GetSuffix { to, .. } | Op::GetLength { to, .. } => (to, 0..0),
            Op::CallSuffix { to, first, count, .. } => (to, self.arguments(first, count)),
            _ => return Err(stop),
        };
        self.deliver(Err(stop), arguments, self.slot(to), env)
    }

    /// Acts on what a call has given.
    #[inline]
    pub(super) fn deliver(
        &mut self,
        outcome: Outcome,
        arguments: Arguments,
        result: Slot,
        env: &mut Env<'_>,
    ) -> Outcome<()> {
        match outcome {
            Ok(value) => self.stack[result as usize] = value,
            Err(Stop::Forward(callee)) => self.call_from_stack(callee, arguments, result, env)?,
            Err(Stop::Wait(awaited)) => {
                self.stack[result as usize] = Value::Number(0.0);
                self.wait(awaited, Some(result));
            }
            Err(Stop::DropPriority) => {
                self.stack[result as usize] = Value::Number(0.0);
                self.drop_priority();
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    fn drop_priority(&mut self) {
        let beneath = self.levels.iter().rev().nth(1).map_or(priority::MAINLINE, |it| it.priority);
        if let Some(level) = self.levels.last_mut().filter(|it| it.priority != priority::IMMEDIATE)
        {
            level.priority = beneath;
            self.must_reschedule = true;
        }
    }

    fn call_from_stack(
        &mut self,
        callee: Value,
        arguments: Arguments,
        result: Slot,
        env: &mut Env<'_>,
    ) -> Outcome<()> {
        let mut copied = std::mem::take(&mut self.spare);
        copied.extend_from_slice(&self.stack[arguments]);
        self.call(callee, copied, result, env)
    }

    /// Calls any delegate, and has its result put in a slot, now or later.
    pub(super) fn call(
        &mut self,
        mut callee: Value,
        mut arguments: Vec<Value>,
        result: Slot,
        env: &mut Env<'_>,
    ) -> Outcome<()> {
        let builtins = self.system.builtins;
        for _ in 0..FORWARD_LIMIT {
            let mut cx = self.context(env.devices);
            cx.charge_items(arguments.len());
            let outcome = match callee {
                Value::Closure(closure) => {
                    let entered = self.enter(closure, &arguments, result);
                    arguments.clear();
                    self.spare = arguments;
                    return entered;
                }
                Value::Bound(list) if let [target, bound @ ..] = &cx.heap.lists[list].items[..] => {
                    cx.check_room((bound.len() + arguments.len()) * size::VALUE)?;
                    arguments.extend_from_slice(bound);
                    arguments.rotate_right(bound.len());
                    Err(Stop::Forward(*target))
                }
                Value::Builtin(name) => {
                    let name = cx.heap.texts[name].to_owned();
                    call_named(&mut cx, env, &name, builtins.function(&name), &arguments)
                }
                Value::Method(list)
                    if let [this, Value::Text(name)] = cx.heap.lists[list].items[..] =>
                {
                    let name = cx.heap.texts[name].to_owned();
                    call_suffix(
                        &mut cx,
                        env,
                        this,
                        (&name, builtins.suffix_id(&name)),
                        Some(&arguments),
                    )
                }
                _ => Err(fault(format!("a {} cannot be called", type_name(cx.heap, callee)))),
            };
            match outcome {
                Err(Stop::Forward(next)) => callee = next,
                outcome => return self.deliver(outcome, 0..0, result, env),
            }
        }
        Err(fault("these delegates call each other without end"))
    }

    /// Pushes a frame above all others.
    pub(super) fn enter(&mut self, id: Id, arguments: &[Value], result: Slot) -> Outcome<()> {
        let limit = self.system.limits.call_depth;
        if self.frames.len() >= limit {
            return Err(fault(format!(
                "the stack has overflowed: the limit is {limit} calls deep"
            )));
        }
        let (closure, base) = (&self.heap.closures[id], self.top());
        let (unit, function) = (closure.unit, closure.function);
        let function = &self.units[unit].code.functions[function as usize];
        let top = base + Slot::from(function.registers);
        self.frames.push(Frame { closure: id, unit, pc: function.entry, base, top, result });
        let base = base as usize;
        if self.stack.len() < base + WINDOW {
            // With some to spare, or every deeper call would come this way.
            let length = base + WINDOW + base.min(8 * WINDOW);
            self.heap.bytes += (length - self.stack.len().max(WINDOW).min(length)) * size::VALUE;
            self.stack.resize(length, Value::Unset);
        }
        match function.arity.map(usize::from) {
            None => self.stack[base] = self.heap.list(arguments.iter().rev().copied()),
            Some(arity) if arity == arguments.len() => {
                self.stack[base..][..arity].copy_from_slice(arguments)
            }
            Some(arity) => {
                let (amount, given) =
                    (if arity < arguments.len() { "many" } else { "few" }, arguments.len());
                let title = &function.title;
                return Err(fault(format!(
                    "too {amount} arguments: {title} takes {arity}, and was given {given}"
                )));
            }
        }
        Ok(())
    }
}
