//! What runs in a tick: triggers by priority, and the mainline, unless a wait is in the way.

use std::rc::Rc;
use std::time::Duration;

use meanwhile::WaitTime;

use super::{
    Awaited, Core, Env, Level, Outcome, Priority, Slot, Status, Stop, TO_LEVEL, Task, Wait, fault,
    priority,
};
use crate::compiler::{Op, Register, WINDOW};
use crate::error::Error;
use crate::memory::Value;

/// A deadline nearer than this is reached, as on the scheduler's own clocks.
const TOLERANCE: Duration = Duration::from_nanos(9_999);

impl Task {
    pub(crate) fn priority(&self) -> Priority {
        match self {
            Self::Mainline(..) => priority::MAINLINE,
            Self::Callback(..) => priority::CALLBACK,
            Self::Trigger(_) => priority::TRIGGER,
            Self::Control(_) => priority::CONTROL,
            Self::Immediate => priority::IMMEDIATE,
        }
    }
}

impl Core {
    /// An error halts the CPU.
    pub(crate) fn tick(&mut self, now: Duration, env: &mut Env<'_>) -> Result<Status, Error> {
        self.system.now = now;
        self.system.fuel =
            self.system.fuel.min(0) + i64::from(self.system.limits.instructions_per_tick);
        self.waits.iter_mut().for_each(|wait| wait.is_fresh = false);
        let outcome = self.schedule_controls(env).and_then(|()| self.run_tick(env));
        let error = outcome.err().and_then(|stop| {
            let (error, ending) = match stop {
                Stop::Shutdown => (None, Status::ShutDown),
                Stop::Reboot => (None, Status::Rebooting),
                stop => (Some(self.locate(stop)), Status::Ended),
            };
            self.halt(env);
            self.ending = ending;
            error
        });
        let priority = self.priority();
        self.active.extend(self.pending.extract_if(.., |task| task.priority() > priority));
        self.note_controls(env);
        self.rest();
        error.map_or(Ok(self.status()), Err)
    }

    fn run_tick(&mut self, env: &mut Env<'_>) -> Outcome<()> {
        while self.system.fuel > 0 {
            let priority = self.priority();
            let urgent = self.active.iter().position(|task| task.priority() > priority);
            if let Some(task) = urgent.and_then(|position| self.active.remove(position)) {
                self.begin(task, env)?;
            } else if self.is_blocked(env)? {
                break;
            } else if let Some(task) = self.queued.take_if(|_| self.levels.is_empty()) {
                self.begin(task, env)?;
            } else if self.levels.is_empty() {
                break;
            } else if let Some(result) = self.execute(env)? {
                self.conclude(result, env)?;
            }
        }
        Ok(())
    }

    /// Runs the last level until it gives its result, or something else may have to run.
    fn execute(&mut self, env: &mut Env<'_>) -> Outcome<Option<Value>> {
        let depth = self.levels.last().map_or(0, |level| level.depth as usize);
        let Some(frame) = self.frames.last().filter(|_| self.frames.len() > depth) else {
            // The level called something of the library's or the host's, which has no frame.
            return Ok(self.stack.get(self.top() as usize).copied().or(Some(Value::Unset)));
        };
        if self.stack.len() < frame.base as usize + WINDOW {
            self.stack.resize(frame.base as usize + WINDOW, Value::Unset);
        }
        self.plan_collection();
        self.must_reschedule = false;
        let semantics = self.system.builtins.semantics;
        loop {
            let mut stop = None;
            match (semantics.dispatch(self, env.devices, &mut stop), stop) {
                (Some(Op::Return { from }), _) => return Ok(self.leave_level(from)),
                (Some(op), Some(stop)) => self.redirect(op, stop, env)?,
                (Some(op), None) => self.step(op, env)?,
                (None, _) => {}
            }
            if self.heap.bytes >= self.threshold {
                self.collect_within_limit()?;
            }
            if self.system.fuel <= 0 || self.must_reschedule {
                return Ok(None);
            }
        }
    }

    /// Unless the budget is spent: a tick that ends inside a trigger holds the others back, so that the
    /// mainline gets a turn.
    fn leave_level(&mut self, from: Register) -> Option<Value> {
        if let Some(frame) = self.frames.last_mut().filter(|_| self.system.fuel < 0) {
            (frame.pc, self.system.fuel) = (frame.pc - 1, self.system.fuel + 1);
            return None;
        }
        let result = self.get(from);
        self.frames.pop();
        Some(result)
    }

    fn push_level(&mut self, task: Task) {
        self.levels.reserve_exact(1);
        self.levels.push(Level {
            priority: task.priority(),
            task,
            depth: self.frames.len() as u32,
        });
    }

    fn begin(&mut self, task: Task, env: &mut Env<'_>) -> Outcome<()> {
        let (callee, arguments) = match &task {
            Task::Mainline(closure, list) => {
                (Value::Closure(*closure), self.heap.lists[*list].items.clone())
            }
            Task::Callback(callee, list) => (*callee, self.heap.lists[*list].items.clone()),
            Task::Trigger(closure) => (Value::Closure(*closure), Vec::new()),
            Task::Control(name) => match self.globals.find(name).map(|global| global.value) {
                Some(Value::Lock(closure)) => (Value::Closure(closure), Vec::new()),
                _ => return Ok(()),
            },
            Task::Immediate => return Ok(()),
        };
        self.push_level(task);
        self.call_from_level(callee, arguments, env)
    }

    fn call_from_level(
        &mut self,
        callee: Value,
        arguments: Vec<Value>,
        env: &mut Env<'_>,
    ) -> Outcome<()> {
        let (result, depth) = (self.top(), self.frames.len());
        if self.stack.len() <= result as usize {
            self.stack.resize(result as usize + 1, Value::Unset);
        }
        let outcome = self.call(callee, arguments, result, env);
        match (self.frames.get_mut(depth), self.waits.last_mut()) {
            (Some(frame), _) => frame.result = TO_LEVEL,
            // No frame holds the slot, so the next level would share it.
            (None, Some(wait)) if wait.result == Some(result) => wait.result = None,
            _ => {}
        }
        outcome
    }

    fn conclude(&mut self, result: Value, env: &mut Env<'_>) -> Outcome<()> {
        let Some(Level { task, .. }) = self.levels.pop() else { return Ok(()) };
        match task {
            Task::Trigger(_) if result == Value::Boolean(true) => self.pending.push(task),
            Task::Control(name) => {
                if !self.steered.contains(&name) {
                    self.steered.push(name.clone());
                }
                env.bridge.steer(&mut self.context(env.devices), &name, Some(result))?;
            }
            Task::Mainline(closure, _) => {
                self.units.forget_files();
                if self.units[self.heap.closures[closure].unit].code.keeps_triggers {
                    return Ok(());
                }
                let callbacks = self.active.drain(..).chain(self.pending.drain(..));
                self.pending =
                    callbacks.filter(|task| matches!(task, Task::Callback(..))).collect();
                self.is_steering = self.queued.is_some();
                self.schedule_controls(env)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn is_locked(&self, control: &str) -> bool {
        self.is_steering
            && self.globals.find(control).is_some_and(|it| matches!(it.value, Value::Lock(_)))
    }

    fn note_controls(&mut self, env: &Env<'_>) {
        self.may_steer =
            !self.steered.is_empty() || env.bridge.controls().iter().any(|it| self.is_locked(it));
    }

    /// Queues the controls that are locked, and releases those that no longer are.
    fn schedule_controls(&mut self, env: &mut Env<'_>) -> Outcome<()> {
        for position in 0..env.bridge.controls().len() {
            let name: Rc<str> = env.bridge.controls()[position].clone();
            if self.is_locked(&name) {
                let task = Task::Control(name);
                if !self.levels.iter().any(|level| level.task == task)
                    && !self.active.contains(&task)
                {
                    self.active.push_front(task);
                }
            } else if let Some(place) = self.steered.iter().position(|steered| *steered == name) {
                self.steered.remove(place);
                env.bridge.steer(&mut self.context(env.devices), &name, None)?;
            }
        }
        Ok(())
    }

    pub(super) fn add_task(&mut self, task: Task) -> Outcome<()> {
        let is_counted =
            |level: &&Level| matches!(level.task, Task::Trigger(_) | Task::Callback(..));
        let running = self.levels.iter().filter(is_counted).count();
        let limit = self.system.limits.triggers;
        if running + self.active.len() + self.pending.len() >= limit {
            return Err(fault(format!("too many triggers: the limit is {limit}")));
        }
        self.pending.push(task);
        Ok(())
    }

    pub(super) fn wait(&mut self, awaited: Awaited, result: Option<Slot>) {
        let (priority, began) = (self.priority(), self.system.now);
        self.waits.reserve_exact(1);
        self.waits.push(Wait { awaited, priority, began, is_fresh: true, result });
        self.must_reschedule = true;
    }

    /// Checks the waits that hold up the current priority, newest first.
    fn is_blocked(&mut self, env: &mut Env<'_>) -> Outcome<bool> {
        let (priority, now, mut is_blocked) = (self.priority(), self.system.now, false);
        for position in (0..self.waits.len()).rev() {
            let wait = self.waits[position];
            if wait.priority < priority {
                continue;
            }
            let mut cx = self.context(env.devices);
            let outcome = match wait.awaited {
                _ if wait.is_fresh => None,
                Awaited::Time(deadline) => {
                    (now.saturating_add(TOLERANCE) >= deadline).then_some(Ok(Value::Number(0.0)))
                }
                Awaited::Key => cx.system.builtins.peripherals.take_key(&mut cx),
                Awaited::Host(id) => env.bridge.check(&mut cx, id, WaitTime::new(wait.began, now)),
            };
            let Some(outcome) = outcome else {
                is_blocked = true;
                continue;
            };
            self.waits.remove(position);
            let value = outcome?;
            if let Some(slot) = wait.result.map(|slot| slot as usize) {
                self.stack.resize(self.stack.len().max(slot + 1), Value::Unset);
                self.stack[slot] = value;
            }
        }
        Ok(is_blocked)
    }

    /// When the next tick that would do anything is, if those before it would do nothing.
    pub(crate) fn sleeps_until(&self) -> Option<Duration> {
        let is_quiet = self.active.is_empty() && self.pending.is_empty() && self.system.fuel >= 0;
        match self.waits[..] {
            [Wait { awaited: Awaited::Time(deadline), priority, .. }]
                if is_quiet && !self.may_steer && priority == self.priority() =>
            {
                Some(deadline)
            }
            _ => None,
        }
    }

    pub(crate) fn waits_for_key(&self) -> bool {
        self.waits.iter().any(|wait| wait.awaited == Awaited::Key)
    }

    /// Drops all that is running, waiting, set or locked. Variables and functions stay.
    pub(crate) fn halt(&mut self, env: &mut Env<'_>) {
        self.unwind_to(0, priority::MAINLINE, env);
        self.active.clear();
        self.pending.clear();
        self.units.forget_files();
        self.globals.unlock_all();
        (self.queued, self.is_steering, self.may_steer, self.system.fuel) = (None, false, false, 0);
        for name in std::mem::take(&mut self.steered) {
            // There is no program left for a failure to end.
            let _ = env.bridge.steer(&mut self.context(env.devices), &name, None);
        }
    }

    /// Drops the levels from `first` on, and the waits of at least that priority.
    fn unwind_to(&mut self, first: usize, priority: Priority, env: &mut Env<'_>) {
        self.frames
            .truncate(self.levels.get(first).map_or(self.frames.len(), |it| it.depth as usize));
        self.levels.truncate(first);
        for wait in self.waits.extract_if(.., |wait| wait.priority >= priority) {
            if let Awaited::Host(id) = wait.awaited {
                env.bridge.cancel(id);
            }
        }
    }

    /// Calls a delegate over whatever is running, to its end. An error leaves the program as it was.
    pub(crate) fn call_now(
        &mut self,
        callee: Value,
        arguments: &[Value],
        env: &mut Env<'_>,
    ) -> Result<Value, Error> {
        let (first, budget) = (self.levels.len(), self.system.limits.instructions_per_call);
        let fuel = std::mem::replace(&mut self.system.fuel, budget.into());
        self.push_level(Task::Immediate);
        let has_waited =
            |core: &Self| core.waits.last().is_some_and(|it| it.priority == priority::IMMEDIATE);
        let outcome =
            self.call_from_level(callee, arguments.to_vec(), env).and_then(
                |()| match if has_waited(self) { None } else { self.execute(env)? } {
                    Some(result) => Ok(result),
                    None if has_waited(self) => {
                        Err(fault("a function that the host is waiting for cannot wait"))
                    }
                    None => {
                        Err(fault(format!("the call did not end within {budget} instructions")))
                    }
                },
            );
        let result = outcome.map_err(|stop| self.locate(stop));
        self.unwind_to(first, priority::IMMEDIATE, env);
        self.system.fuel = fuel;
        self.note_controls(env);
        self.narrow_stack();
        result
    }

    /// Queues a call for the next tick, above the mainline and beneath triggers.
    pub(crate) fn interrupt(&mut self, callee: Value, arguments: &[Value]) -> Result<(), Error> {
        let task = Task::Callback(callee, self.heap.list_id(arguments.iter().copied()));
        self.add_task(task).map_err(|stop| self.locate(stop))?;
        self.active.extend(self.pending.pop());
        Ok(())
    }
}
