//! The inner loop: the usual cases of the usual instructions, with script calls among them.
//!
//! Anything else leaves the loop, to be carried out by [`Core::step`]. Every instruction costs one unit
//! of the budget, which is looked at in jumps and calls, and after each step.

use super::numbers::{floor, position, remainder};
use super::window::{Window, copy};
use super::{Context, Core, Frame, Semantics, Slot, Stop, TO_LEVEL};
use crate::compiler::{Distance, Op, Symbol, WINDOW};
use crate::memory::Value::{self, Boolean, Number};
use crate::ports::Devices;

impl Core {
    /// Runs until the budget is spent, or until an instruction that it gives back, unexecuted but paid
    /// for and passed. If the library has been asked and gave no value, its reason is put in `stop`.
    #[inline(never)]
    pub(super) fn dispatch(
        &mut self,
        semantics: &(impl Semantics + ?Sized),
        devices: &Devices,
        stop: &mut Option<Stop>,
    ) -> Option<Op> {
        let Self { heap, system, units, globals, stack, frames, threshold, .. } = self;
        let (mut fuel, depth_limit, room) = (system.fuel, system.limits.call_depth, stack.len());
        let stack = &mut stack[..];
        let frame = frames.last()?;
        let (mut pc, mut base, mut running) = (frame.pc as usize, frame.base, frame.closure);
        let unfinished = 'units: loop {
            let unit_id = frames.last()?.unit;
            let unit = &units[unit_id];
            let (ops, functions) = (&unit.code.ops[..], &unit.code.functions[..]);
            'frames: loop {
                let mut r = Window::at(stack, base).expect("a call makes room for its window");
                loop {
                    let op = &ops[pc];
                    pc += 1;
                    fuel -= 1;
                    macro_rules! leave {
                        () => {{
                            std::hint::cold_path();
                            break 'units Some(*op);
                        }};
                    }
                    macro_rules! jump {
                        ($by:expr) => {{
                            let by: Distance = $by;
                            pc = pc.wrapping_add_signed(by as isize);
                            if fuel <= 0 {
                                break 'units None;
                            }
                        }};
                    }
                    macro_rules! number {
                        ($register:expr) => {
                            match r[$register] {
                                Number(number) => number,
                                _ => leave!(),
                            }
                        };
                    }
                    macro_rules! compute {
                        ($to:expr, $result:expr) => {{
                            let result: f64 = $result;
                            // Fewer instructions than `is_finite`.
                            if (result * 0.0).is_nan() {
                                leave!()
                            }
                            r[$to] = Number(result);
                        }};
                    }
                    macro_rules! test {
                        ($answer:expr, $want:expr, $by:expr) => {
                            if ($answer) == $want {
                                jump!($by)
                            }
                        };
                    }
                    macro_rules! allocated {
                        () => {
                            if heap.bytes >= *threshold || fuel <= 0 {
                                break 'units None;
                            }
                        };
                    }
                    macro_rules! library {
                        ($cx:ident => $call:expr $(, $to:expr)?) => {{
                            system.fuel = fuel;
                            let script = &unit.code.source.name;
                            let $cx = &mut Context { heap, system, devices, script };
                            let outcome = $call;
                            fuel = system.fuel;
                            match outcome {
                                Ok(ref _value) => {$(copy(&mut r[$to], _value))?}
                                Err(reason) => {
                                    *stop = Some(reason);
                                    leave!()
                                }
                            }
                            allocated!()
                        }};
                    }
                    macro_rules! suffix {
                        ($to:expr, $this:expr, $suffix:expr, $arguments:expr) => {{
                            // It may be the host's.
                            if let Value::Object(_) = r[$this] {
                                leave!()
                            }
                            let Symbol { name, place } = &unit.code.suffixes[$suffix as usize];
                            library!(cx => semantics.get_suffix(cx, r[$this], place.get(), name, $arguments), $to)
                        }};
                    }
                    match *op {
                        Op::Move { to, from } => r.copy(to, from),
                        Op::Number { to, number } => r[to] = Number(number),
                        Op::Boolean { to, value } => r[to] = Boolean(value),
                        Op::Clear { to } => r[to] = Value::Unset,
                        Op::Text { to, text } => match unit.texts.get(text as usize) {
                            Some(&Value::Text(id)) => r[to] = Value::Text(id),
                            _ => leave!(),
                        },

                        Op::Add { to, a, b } => match (&r[a], &r[b]) {
                            (Number(a), Number(b)) => compute!(to, a + b),
                            _ => library!(cx => semantics.add(cx, r[a], r[b]), to),
                        },
                        Op::Subtract { to, a, b } => compute!(to, number!(a) - number!(b)),
                        Op::Multiply { to, a, b } => compute!(to, number!(a) * number!(b)),
                        Op::Divide { to, a, b } => compute!(to, number!(a) / number!(b)),
                        Op::Mod { to, a, b } => compute!(to, remainder(number!(a), number!(b))),
                        Op::AddNumber { to, a, b } => compute!(to, number!(a) + b),
                        Op::SubtractNumber { to, a, b } => compute!(to, number!(a) - b),
                        Op::MultiplyNumber { to, a, b } => compute!(to, number!(a) * b),
                        Op::DivideNumber { to, a, b } => compute!(to, number!(a) / b),
                        Op::ModNumber { to, a, b } => compute!(to, remainder(number!(a), b)),
                        Op::Floor { to, a } => r[to] = Number(floor(number!(a))),
                        Op::Negate { to, a } => r[to] = Number(-number!(a)),

                        Op::Jump { by } => jump!(by),
                        Op::IfTrue { a, want, by } => match r[a] {
                            Boolean(value) => test!(value, want, by),
                            _ => leave!(),
                        },
                        Op::IfSet { a, want, by } => test!(!matches!(r[a], Value::Unset), want, by),
                        Op::IfDelegate { a, by } => test!(r[a].is_delegate(), true, by),
                        Op::IfLess { a, b, want, by } => test!(number!(a) < number!(b), want, by),
                        Op::IfEqual { a, b, want, by } => test!(number!(a) == number!(b), want, by),
                        Op::IfLessNumber { a, b, want, by } => test!(number!(a) < b, want, by),
                        Op::IfGreaterNumber { a, b, want, by } => test!(number!(a) > b, want, by),
                        Op::IfEqualNumber { a, b, want, by } => test!(number!(a) == b, want, by),

                        Op::NextItem { to, state, by } => {
                            let (second, third) = (state.wrapping_add(1), state.wrapping_add(2));
                            match (r[state], r[second], r[third]) {
                                (Number(step), Number(next), Number(left)) => {
                                    if left > 0.0 {
                                        (r[second], r[third]) =
                                            (Number(next + step), Number(left - 1.0));
                                        r[to] = Number(next);
                                        jump!(by);
                                    }
                                }
                                (Value::List(list), Number(index), Number(version))
                                    if f64::from(heap.lists[list].version) == version =>
                                {
                                    if let Some(item) =
                                        heap.lists[list].items.get(index as u32 as usize)
                                    {
                                        copy(&mut r[to], item);
                                        r[second] = Number(index + 1.0);
                                        jump!(by);
                                    }
                                }
                                _ => leave!(),
                            }
                        }

                        Op::GetCell { to, cell } => match r[cell] {
                            Value::Cell(cell) => copy(&mut r[to], &heap.cells[cell]),
                            _ => leave!(),
                        },
                        Op::SetCell { cell, from } => match r[cell] {
                            Value::Cell(cell) => copy(&mut heap.cells[cell], &r[from]),
                            _ => leave!(),
                        },
                        Op::GetCaptured { to, index } => {
                            let cell = heap.closures[running].cells[index as usize];
                            copy(&mut r[to], &heap.cells[cell]);
                        }
                        Op::SetCaptured { index, from } => {
                            let cell = heap.closures[running].cells[index as usize];
                            copy(&mut heap.cells[cell], &r[from]);
                        }
                        Op::GetGlobal { to, name } => {
                            match &globals.slots[unit.globals[name as usize] as usize].value {
                                Value::Unset | Value::Lock(_) => leave!(),
                                value => copy(&mut r[to], value),
                            }
                        }
                        Op::SetGlobal { name, from, .. } => {
                            match &mut globals.slots[unit.globals[name as usize] as usize].value {
                                Value::Unset | Value::Lock(_) => leave!(),
                                value => copy(value, &r[from]),
                            }
                        }
                        Op::GetCallee { to, name, .. } => {
                            let global = &globals.slots[unit.globals[name as usize] as usize];
                            match (global.function, global.value) {
                                (Some(id), _) | (None, Value::Closure(id)) => {
                                    r[to] = Value::Closure(id)
                                }
                                _ => leave!(),
                            }
                        }

                        Op::GetIndex { to, from, key } => {
                            if let (&Value::List(list), &Number(key)) = (&r[from], &r[key])
                                && let Some(item) =
                                    position(key).and_then(|it| heap.lists[list].items.get(it))
                            {
                                copy(&mut r[to], item);
                            } else {
                                library!(cx => semantics.get_index(cx, r[from], r[key]), to)
                            }
                        }
                        Op::SetIndex { into, key, from } => {
                            if let (&Value::List(list), &Number(key)) = (&r[into], &r[key])
                                && let list = &mut heap.lists[list]
                                && let Some(item) =
                                    position(key).and_then(|it| list.items.get_mut(it))
                            {
                                copy(item, &r[from]);
                                list.version = list.version.wrapping_add(1);
                            } else {
                                library!(cx => semantics.set_index(cx, r[into], r[key], r[from]))
                            }
                        }
                        Op::GetLength { to, this, suffix } => match r[this] {
                            Value::List(list) => {
                                r[to] = Number(heap.lists[list].items.len() as f64)
                            }
                            _ => suffix!(to, this, suffix, None),
                        },
                        Op::CallAdd { to, this, item, .. } => {
                            let Value::List(list) = r[this] else { leave!() };
                            heap.push(list, r[item]);
                            r[to] = Number(0.0);
                            allocated!()
                        }
                        Op::GetSuffix { to, this, suffix } => suffix!(to, this, suffix, None),
                        Op::CallSuffix { to, this, first, count, suffix } => {
                            suffix!(to, this, suffix, Some(r.span(first, count)))
                        }

                        Op::Call { callee, count } => {
                            let (id, bound) = match r[callee] {
                                Value::Closure(id) => (id, &[][..]),
                                Value::Bound(list) => match &heap.lists[list].items[..] {
                                    [Value::Closure(id), bound @ ..] => (*id, bound),
                                    _ => leave!(),
                                },
                                _ => leave!(),
                            };
                            let closure = &heap.closures[id];
                            let is_same_unit = closure.unit == unit_id;
                            let functions = if is_same_unit {
                                functions
                            } else {
                                &units[closure.unit].code.functions
                            };
                            let function = &functions[closure.function as usize];
                            let result = base + Slot::from(callee);
                            if function.arity.map(usize::from)
                                != Some(usize::from(count) + bound.len())
                                || frames.len() >= depth_limit
                                || room <= result as usize + WINDOW
                                || !bound.is_empty() && r.prepend(callee, count, bound).is_none()
                            {
                                leave!()
                            }
                            frames.last_mut()?.pc = pc as u32;
                            (pc, base, running) = (function.entry as usize, result + 1, id);
                            let top = base + Slot::from(function.registers);
                            frames.push(Frame {
                                closure: id,
                                unit: closure.unit,
                                pc: 0,
                                base,
                                top,
                                result,
                            });
                            if fuel <= 0 {
                                break 'units None;
                            }
                            if is_same_unit { continue 'frames } else { continue 'units }
                        }
                        Op::Return { from } => {
                            let [.., caller, Frame { result, .. }] = &frames[..] else { leave!() };
                            if *result == TO_LEVEL {
                                leave!()
                            }
                            match r[from] {
                                Number(number) => stack[*result as usize] = Number(number),
                                value => stack[*result as usize] = value,
                            }
                            (pc, base, running) = (caller.pc as usize, caller.base, caller.closure);
                            let is_same_unit = caller.unit == unit_id;
                            frames.pop();
                            if is_same_unit { continue 'frames } else { continue 'units }
                        }
                        _ => leave!(),
                    }
                }
            }
        };
        frames.last_mut()?.pc = pc as u32;
        system.fuel = fuel;
        unfinished
    }
}
