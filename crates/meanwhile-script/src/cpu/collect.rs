//! When garbage is collected, and what keeps a value alive.

use super::{Core, Outcome, Task, out_of_memory};
use crate::memory::{Value, size};

/// A running CPU makes at least this much garbage between collections.
const BUSY_ALLOWANCE: usize = 128 << 10;

/// One that has stopped to wait keeps less, as there may be thousands of it.
const IDLE_ALLOWANCE: usize = 512;

/// A sweep visits free slots too. This is less than any object's size, so that arenas do not grow by it.
const SLOT_EFFORT: usize = 8;

impl Core {
    pub(super) fn plan_collection(&mut self) {
        // Near the limit, an eighth of it must still pass between collections.
        let limit = self.system.limits.memory;
        let room = limit.saturating_sub(self.live).max(limit / 8);
        let allowance = self.live.max(self.effort).max(BUSY_ALLOWANCE).min(room);
        // A collection with no script running fails nothing, so the next instruction has to.
        let is_due = self.collect_always || self.live > limit;
        self.threshold = if is_due { 0 } else { self.live.saturating_add(allowance) };
    }

    /// Before the host adds to the heap, between ticks. It must hold no value of the heap's.
    pub(crate) fn collect_if_due(&mut self) {
        self.plan_collection();
        if self.heap.bytes >= self.threshold.max(self.live + IDLE_ALLOWANCE) || self.collect_always
        {
            self.collect(true);
        }
    }

    pub(super) fn collect_within_limit(&mut self) -> Outcome<()> {
        self.collect(false);
        self.plan_collection();
        let limit = self.system.limits.memory;
        if self.live > limit { Err(out_of_memory(limit)) } else { Ok(()) }
    }

    /// At the end of a tick.
    pub(super) fn rest(&mut self) {
        self.narrow_stack();
        // Spare budget means that it is waiting, or has ended.
        if self.system.fuel > 0 {
            self.stack.shrink_to_fit();
            self.spare = Vec::new();
            if self.heap.bytes > self.live + self.effort.max(IDLE_ALLOWANCE) {
                self.collect(true);
                self.frames.shrink_to_fit();
            }
        }
    }

    /// Drops what lies above the registers in use, so that a clone or a save is the whole state.
    pub(super) fn narrow_stack(&mut self) {
        self.stack.truncate(self.top() as usize);
    }

    fn collect(&mut self, trim: bool) {
        // What is not marked is cleared, so that no code, however it was made, can read a freed value.
        let top = self.stack.len().min(self.top() as usize);
        self.stack[top..].fill(Value::Unset);
        let mut roots = self.stack[..top].to_vec();
        roots.extend(self.frames.iter().map(|frame| Value::Closure(frame.closure)));
        roots.extend(self.globals.hidden.values());
        roots.extend(self.system.devices.screen.watchers);
        for global in &self.globals.slots {
            roots.push(global.value);
            roots.extend(global.function.map(Value::Closure));
        }
        roots.extend(self.units.loaded.iter().flatten().flat_map(|unit| &unit.texts));
        let running = self.levels.iter().map(|level| &level.task);
        for task in running.chain(&self.active).chain(&self.pending).chain(&self.queued) {
            match *task {
                Task::Mainline(closure, list) => {
                    roots.extend([Value::Closure(closure), Value::List(list)])
                }
                Task::Callback(callee, list) => roots.extend([callee, Value::List(list)]),
                Task::Trigger(closure) => roots.push(Value::Closure(closure)),
                Task::Control(_) | Task::Immediate => {}
            }
        }
        let root_bytes = roots.len() * size::VALUE;

        let mut is_used = vec![false; self.units.loaded.len()];
        self.heap.collect(roots, trim, |unit| {
            is_used.get_mut(unit as usize).into_iter().for_each(|it| *it = true)
        });
        for (unit, is_used) in self.units.loaded.iter_mut().zip(is_used) {
            unit.take_if(|unit| !is_used && !unit.is_cached);
        }
        let values = self.heap.bytes + root_bytes;
        self.effort = values.max(self.heap.slots() * SLOT_EFFORT);
        self.live = values + self.units.bytes() + self.globals.bytes();
        self.heap.bytes = self.live;
    }
}
