//! Global variables, functions and locks, and the host's and the library's names behind them.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::{Core, Env, Outcome, Stop, fault, unknown};
use crate::memory::{Id, Value, size, type_name};
use crate::vocabulary;

/// The library's variables that a script may not replace. kOS lets the others go, when it has no game.
const FIXED: [&str; 7] =
    ["time", "constant", "terminal", "donothing", "archive", "sessiontime", "opcodesleft"];

const GLOBAL_BYTES: usize = size::nominal::<Global>(40);

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Global {
    pub(crate) name: Rc<str>,
    /// Unset for a name that the host or the library answers for.
    pub(crate) value: Value,
    pub(crate) function: Option<Id>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Globals {
    pub(crate) slots: Vec<Global>,
    /// The variables that locks are hiding.
    pub(crate) hidden: BTreeMap<u32, Value>,
}

impl Globals {
    pub(super) fn link(&mut self, names: &[Rc<str>]) -> Vec<u32> {
        let known: HashMap<Rc<str>, u32> =
            self.slots.iter().map(|it| it.name.clone()).zip(0..).collect();
        self.slots.reserve_exact(names.iter().filter(|&name| !known.contains_key(name)).count());
        names
            .iter()
            .map(|name| known.get(name).copied().unwrap_or_else(|| self.add(name.clone())))
            .collect()
    }

    fn add(&mut self, name: Rc<str>) -> u32 {
        self.slots.push(Global { name, value: Value::Unset, function: None });
        self.slots.len() as u32 - 1
    }

    pub(super) fn find(&self, name: &str) -> Option<&Global> {
        self.slots.iter().find(|global| *global.name == *name)
    }

    fn set(&mut self, slot: u32, value: Value) {
        self.hidden.remove(&slot);
        self.slots[slot as usize].value = value;
    }

    pub(super) fn lock(&mut self, slot: u32, closure: Id) {
        match std::mem::replace(&mut self.slots[slot as usize].value, Value::Lock(closure)) {
            Value::Lock(_) | Value::Unset => {}
            variable => _ = self.hidden.insert(slot, variable),
        }
    }

    pub(super) fn unlock(&mut self, slot: u32) {
        if let value @ Value::Lock(_) = &mut self.slots[slot as usize].value {
            *value = self.hidden.remove(&slot).unwrap_or_default();
        }
    }

    pub(super) fn unlock_all(&mut self) {
        (0..self.slots.len() as u32).for_each(|slot| self.unlock(slot));
    }

    pub(super) fn unset(&mut self, slot: u32) {
        match &mut self.slots[slot as usize].value {
            Value::Lock(_) => _ = self.hidden.remove(&slot),
            value => *value = Value::Unset,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.slots.iter().map(|global| GLOBAL_BYTES + global.name.len()).sum()
    }
}

impl Core {
    /// A variable. A locked one has no value until a script reads it.
    pub(crate) fn global(&self, name: &str) -> Option<Value> {
        let value = self.globals.find(&name.to_lowercase())?.value;
        (!matches!(value, Value::Unset | Value::Lock(_))).then_some(value)
    }

    pub(crate) fn set_global(&mut self, name: &str, value: Value) {
        let name = name.to_lowercase();
        let known = self.globals.slots.iter().position(|global| *global.name == *name);
        let slot = known.map_or_else(|| self.globals.add(name.into()), |slot| slot as u32);
        self.globals.set(slot, value);
    }

    /// A global function, lock or delegate.
    pub(crate) fn function(&self, name: &str) -> Option<Value> {
        self.globals.find(&name.to_lowercase())?.callee()
    }

    /// [`Stop::Forward`] gives what to call for the value.
    pub(super) fn get_global(&mut self, slot: u32, env: &mut Env<'_>) -> Outcome {
        let Global { name, value, function } = self.globals.slots[slot as usize].clone();
        match (value, function) {
            (Value::Lock(closure), _) | (Value::Unset, Some(closure)) => {
                return Err(Stop::Forward(Value::Closure(closure)));
            }
            (Value::Unset, None) => {}
            _ => return Ok(value),
        }
        let mut cx = self.context(env.devices);
        let found = (env.bridge.get(&mut cx, &name))
            .or_else(|| cx.system.builtins.variable(&name).map(|get| get(&mut cx)))
            .or_else(|| env.bridge.call(&mut cx, &name, &[]));
        found.unwrap_or_else(|| match self.system.builtins.function(&name) {
            // `heading` is also a variable of the game's.
            Some(_) if !vocabulary::needs_the_game(&name) => {
                Err(fault(format!("`{name}` is a built-in function: write `{name}()` to call it")))
            }
            _ => Err(self.undefined(format!("`{name}` is not defined"), &name, env)),
        })
    }

    pub(super) fn assign_global(
        &mut self,
        slot: u32,
        value: Value,
        may_create: bool,
        env: &mut Env<'_>,
    ) -> Outcome<()> {
        let Global { name, value: before, .. } = self.globals.slots[slot as usize].clone();
        self.globals.unlock(slot);
        if self.globals.slots[slot as usize].value == Value::Unset {
            if let Some(outcome) = env.bridge.set(&mut self.context(env.devices), &name, value) {
                return outcome;
            }
            if FIXED.contains(&&*name) {
                return Err(fault(format!("`{name}` is built in, and cannot be set")));
            }
            if !may_create && before == Value::Unset && !env.bridge.controls().contains(&name) {
                let message = format!("`{name}` is not declared, and `@lazyglobal` is off");
                return Err(self.undefined(message, &name, env));
            }
        }
        self.globals.set(slot, value);
        Ok(())
    }

    /// `local` is a variable of the same name that is no delegate, or is unset.
    pub(super) fn callee(&mut self, slot: u32, local: Value, env: &mut Env<'_>) -> Outcome {
        let global = self.globals.slots[slot as usize].clone();
        let name = &global.name;
        if let Some(callee) = global.callee() {
            return Ok(callee);
        }
        if env.bridge.has_function(name) || self.system.builtins.function(name).is_some() {
            let Value::Text(id) = self.heap.text(name) else { unreachable!("it made a text") };
            return Ok(Value::Builtin(id));
        }
        Err(match if local == Value::Unset { global.value } else { local } {
            Value::Unset => self.undefined(format!("there is no function `{name}`"), name, env),
            other => {
                let kind = type_name(&self.heap, other);
                fault(format!("`{name}` holds a {kind}, which cannot be called"))
            }
        })
    }

    pub(super) fn is_defined(&self, slot: u32, env: &Env<'_>) -> bool {
        let Global { name, value, .. } = &self.globals.slots[slot as usize];
        *value != Value::Unset
            || env.bridge.has_variable(name)
            || self.system.builtins.variable(name).is_some()
    }

    pub(super) fn is_known(&self, slot: u32, env: &Env<'_>) -> bool {
        let Global { name, function, .. } = &self.globals.slots[slot as usize];
        self.is_defined(slot, env) || function.is_some() || env.bridge.has_function(name)
    }

    #[cold]
    fn undefined(&self, message: String, name: &str, env: &Env<'_>) -> Stop {
        if vocabulary::needs_the_game(name) {
            return super::context::needs_a_game(name);
        }
        let is_there = |global: &&Global| global.value != Value::Unset || global.function.is_some();
        let mut known = env.bridge.names();
        known.extend(self.globals.slots.iter().filter(is_there).map(|global| global.name.clone()));
        known.extend(self.system.builtins.names().map(Rc::from));
        if let Some(frame) = self.frames.last() {
            known.extend(self.units[frame.unit].code.locals.iter().cloned());
        }
        unknown(message, name, known)
    }
}

impl Global {
    #[inline(always)]
    pub(super) fn callee(&self) -> Option<Value> {
        match (self.function, self.value) {
            (Some(closure), _) | (None, Value::Lock(closure)) => Some(Value::Closure(closure)),
            (None, value) => value.is_delegate().then_some(value),
        }
    }
}
