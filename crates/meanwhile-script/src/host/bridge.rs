//! Answers a CPU's questions from the host's tables and its world.

use std::rc::Rc;

use meanwhile::WaitTime;

use super::function::Arguments;
use super::tables::{Answer, Function, Tables, Variable};
use super::waiting::Waiting;
use super::{Object, Value, random, transfer};
use crate::cpu::{Awaited, Bridge, Context, Outcome, Stop, fault, unknown};
use crate::guard::guarded;
use crate::library::arguments;
use crate::memory;

/// The suffixes that every structure has.
const COMMON: [&str; 7] =
    ["hassuffix", "inheritance", "isserializable", "istype", "suffixnames", "tostring", "typename"];

pub(super) struct Link<'a, W> {
    pub(super) tables: &'a Tables<W>,
    pub(super) world: &'a mut W,
    pub(super) cpu: u64,
    /// The host has seeded `random()`.
    pub(super) is_seeded: bool,
    /// Oldest first.
    pub(super) waits: &'a mut Vec<Waiting<W>>,
    /// The first failure that came while the CPU was halting, when no script could be given it.
    pub(super) failure: Option<String>,
}

fn attempt<T>(name: &str, code: impl FnOnce() -> Result<T, String>) -> Outcome<T> {
    guarded(code).flatten().map_err(|why| fault(format!("`{name}`: {why}")))
}

fn object_in(cx: &Context<'_>, this: memory::Value) -> Outcome<Object> {
    match this {
        memory::Value::Object(id) if let memory::Object::Host(object) = &cx.heap.objects[id] => {
            Ok(object.clone())
        }
        _ => Err(fault("this is not one of the host's objects")),
    }
}

impl<W: 'static> Link<'_, W> {
    fn read(
        &mut self,
        cx: &mut Context<'_>,
        name: &str,
        variable: &Variable<W>,
        id: u64,
    ) -> Outcome {
        transfer::write(cx, &attempt(name, || (variable.get)(self.world, id))?)
    }

    fn assign(
        &mut self,
        cx: &mut Context<'_>,
        name: &str,
        variable: &Variable<W>,
        id: u64,
        value: memory::Value,
    ) -> Outcome<()> {
        let set = variable.set.as_ref().ok_or_else(|| cannot_set(name))?;
        let value = transfer::read(cx, |reader| reader.read(value))?;
        attempt(name, || set(self.world, id, value)).map(drop)
    }

    fn invoke(
        &mut self,
        cx: &mut Context<'_>,
        name: &str,
        function: &Function<W>,
        this: Option<&Object>,
        values: &[memory::Value],
    ) -> Outcome {
        arguments::count(name, values, function.takes.0, function.takes.1)?;
        let values: Vec<Value> =
            transfer::read(cx, |reader| values.iter().map(|&value| reader.read(value)).collect())?;
        let (caller, values) = (self.cpu, values.into_iter().enumerate());
        let arguments = Arguments { values, caller, this: this.map_or(caller, Object::id) };
        let detector = match attempt(name, || (function.body)(self.world, arguments))? {
            Answer::Now(value) => return transfer::write(cx, &value),
            Answer::Later(detector) => detector,
        };

        let time = WaitTime::new(cx.system.now, cx.system.now);
        let number = self.waits.last().map_or(0, |last| last.number + 1);
        let function = this.map_or(name.to_owned(), |this| format!("{}:{name}", this.class()));
        let mut waiting = Waiting { number, function, detector };
        guarded(|| waiting.detector.begin(self.world, time))
            .map_err(|why| fault(format!("`{name}`: {why}")))?;
        self.waits.push(waiting);
        self.check(cx, number, time).unwrap_or(Err(Stop::Wait(Awaited::Host(number))))
    }

    fn suffix_names(&self, object: &Object) -> Vec<&str> {
        let own = self.tables.classes.get(object.class()).into_iter().flat_map(|it| it.names());
        let mut names: Vec<&str> = own.map(|name| &**name).chain(COMMON).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn no_suffix(&self, object: &Object, name: &str) -> Stop {
        unknown(
            format!("{} has no suffix `{name}`", object.class()),
            name,
            self.suffix_names(object),
        )
    }

    fn common_suffix(
        &self,
        cx: &mut Context<'_>,
        object: &Object,
        name: &str,
        values: &[memory::Value],
    ) -> Outcome {
        if !COMMON.contains(&name) {
            return Err(self.no_suffix(object, name));
        }
        let takes = usize::from(matches!(name, "hassuffix" | "istype"));
        arguments::count(name, values, takes, takes)?;
        let asked = values.first().map(|&value| arguments::text(cx, value)).transpose()?;
        let (asked, class) = (asked.unwrap_or_default().to_lowercase(), object.class());
        let value = match name {
            "hassuffix" => self.suffix_names(object).contains(&&*asked).into(),
            "istype" => (asked == class.to_lowercase() || asked == "structure").into(),
            "suffixnames" => self.suffix_names(object).into_iter().map(str::to_uppercase).collect(),
            "inheritance" => format!("{class} derived from Structure").into(),
            "isserializable" => false.into(),
            _ => class.into(),
        };
        transfer::write(cx, &value)
    }
}

fn cannot_set(name: &str) -> Stop {
    fault(format!("`{name}` can be read, but not set"))
}

impl<W: 'static> Bridge for Link<'_, W> {
    fn has_variable(&self, name: &str) -> bool {
        self.tables.globals.variables.contains_key(name)
    }

    fn has_function(&self, name: &str) -> bool {
        self.tables.globals.functions.contains_key(name)
    }

    fn names(&self) -> Vec<Rc<str>> {
        self.tables.globals.names().chain(&self.tables.control_names).cloned().collect()
    }

    fn get(&mut self, cx: &mut Context<'_>, name: &str) -> Option<Outcome> {
        let variable = self.tables.globals.variables.get(name)?;
        Some(self.read(cx, name, variable, self.cpu))
    }

    fn set(
        &mut self,
        cx: &mut Context<'_>,
        name: &str,
        value: memory::Value,
    ) -> Option<Outcome<()>> {
        let variable = self.tables.globals.variables.get(name)?;
        Some(self.assign(cx, name, variable, self.cpu, value))
    }

    fn call(
        &mut self,
        cx: &mut Context<'_>,
        name: &str,
        values: &[memory::Value],
    ) -> Option<Outcome> {
        match self.tables.globals.functions.get(name) {
            Some(function) => Some(self.invoke(cx, name, function, None, values)),
            None if self.is_seeded && name == "random" && values.is_empty() => {
                Some(random::next(cx))
            }
            None => None,
        }
    }

    fn suffix(
        &mut self,
        cx: &mut Context<'_>,
        this: memory::Value,
        name: &str,
        values: Option<&[memory::Value]>,
    ) -> Outcome {
        let object = object_in(cx, this)?;
        let class = self.tables.classes.get(object.class());
        let variable = class.and_then(|class| class.variables.get(name));
        let method = class.and_then(|class| class.functions.get(name));
        let given = values.unwrap_or_default();
        match (variable, method) {
            (Some(variable), _) if values.is_none() || method.is_none() => {
                arguments::count(name, given, 0, 0)?;
                self.read(cx, name, variable, object.id())
            }
            (_, Some(method)) => self.invoke(cx, name, method, Some(&object), given),
            _ => self.common_suffix(cx, &object, name, given),
        }
    }

    fn set_suffix(
        &mut self,
        cx: &mut Context<'_>,
        this: memory::Value,
        name: &str,
        value: memory::Value,
    ) -> Outcome<()> {
        let object = object_in(cx, this)?;
        match self.tables.classes.get(object.class()).and_then(|class| class.variables.get(name)) {
            Some(variable) => self.assign(cx, name, variable, object.id(), value),
            None if self.suffix_names(&object).contains(&name) => Err(cannot_set(name)),
            None => Err(self.no_suffix(&object, name)),
        }
    }

    fn controls(&self) -> &[Rc<str>] {
        &self.tables.control_names
    }

    fn steer(
        &mut self,
        cx: &mut Context<'_>,
        name: &str,
        value: Option<memory::Value>,
    ) -> Outcome<()> {
        let Some(steer) = self.tables.controls.get(name) else { return Ok(()) };
        let is_release = value.is_none();
        let value =
            value.map(|value| transfer::read(cx, |reader| reader.read(value))).transpose()?;
        let steered = attempt(name, || steer(self.world, self.cpu, value)).map(drop);
        if let (true, Err(Stop::Fault(fault))) = (is_release, &steered) {
            self.failure.get_or_insert_with(|| fault.message.clone());
        }
        steered
    }

    fn check(&mut self, cx: &mut Context<'_>, wait: u32, time: WaitTime) -> Option<Outcome> {
        let index = self.waits.iter().position(|waiting| waiting.number == wait)?;
        let Waiting { function, detector, .. } = &mut self.waits[index];
        let checked = guarded(|| detector.check(self.world, time)).transpose()?;
        let function = function.clone();
        let result = match checked {
            Ok(answer) => {
                let released = self.waits.remove(index).release();
                answer.and_then(|value| released.map(|()| value))
            }
            Err(why) => {
                self.cancel(wait);
                Err(why)
            }
        };
        let result = result.map_err(|why| fault(format!("`{function}`: {why}")));
        Some(result.and_then(|value| transfer::write(cx, &value)))
    }

    fn cancel(&mut self, wait: u32) {
        let Some(index) = self.waits.iter().position(|waiting| waiting.number == wait) else {
            return;
        };
        let mut waiting = self.waits.remove(index);
        let cancelled = guarded(|| waiting.detector.cancel(self.world));
        if let Err(why) = cancelled.and(waiting.release()) {
            self.failure.get_or_insert(format!("cancelling `{}`: {why}", waiting.function));
        }
    }
}
