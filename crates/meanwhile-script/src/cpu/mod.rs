//! The CPU: one stack of calls, which triggers interrupt, and a list of waits.
//!
//! All of it is plain data. [`schedule`] decides what runs in a tick, [`dispatch`] is the loop of the
//! common instructions, and [`steps`] has the rest.

mod builtins;
mod calls;
mod collect;
mod context;
mod dispatch;
mod globals;
mod numbers;
mod report;
mod run;
mod schedule;
mod steps;
mod types;
mod units;
mod window;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

pub(crate) use builtins::{Builtins, Getter, Native, Offer, Peripherals, Semantics, SuffixId};
pub(crate) use context::{
    Awaited, Bridge, Context, Outcome, Stop, System, fault, needs_a_game, out_of_memory, unknown,
    unsupplied,
};
pub(crate) use globals::Globals;
pub(crate) use types::{Access, Suffix, Type};
#[cfg(feature = "serde")]
pub(crate) use units::Unit;
use units::Units;

use crate::limits::Limits;
use crate::memory::{Heap, Id, Value};
use crate::ports::Devices;
use crate::program::Program;

/// What a CPU is doing.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Status {
    /// Its program is running, or waiting.
    Running,
    /// It has no program, but triggers or calls are left, as at a prompt.
    Idle,
    /// It has nothing to do.
    Ended,
    /// Its program said SHUTDOWN.
    ShutDown,
    /// Its program said REBOOT. See [`Cpu::tick`](crate::Cpu::tick).
    Rebooting,
}

/// Only a higher one can interrupt.
type Priority = u8;

mod priority {
    pub(super) const MAINLINE: u8 = 0;
    pub(super) const CALLBACK: u8 = 10;
    pub(super) const TRIGGER: u8 = 20;
    pub(super) const CONTROL: u8 = 30;
    /// A call that the host is waiting for.
    pub(super) const IMMEDIATE: u8 = u8::MAX;
}

/// A place on the stack.
type Slot = u32;

/// As a frame's `result`: it is the first of its level.
pub(crate) const TO_LEVEL: Slot = Slot::MAX;

/// A call in progress.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Frame {
    pub(crate) closure: Id,
    pub(crate) unit: u32,
    /// The next instruction. For every frame but the last, the one after its call.
    pub(crate) pc: u32,
    pub(crate) base: Slot,
    /// The end of its registers.
    pub(crate) top: Slot,
    pub(crate) result: Slot,
}

/// Something to run from the bottom of a level.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Task {
    /// A closure, and a list of its arguments.
    Mainline(Id, Id),
    /// A delegate, and a list of its arguments.
    Callback(Value, Id),
    Trigger(Id),
    Control(Rc<str>),
    Immediate,
}

/// The mainline, or something that has interrupted it.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Level {
    pub(crate) task: Task,
    pub(crate) priority: Priority,
    /// How many frames lie beneath it.
    pub(crate) depth: u32,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Wait {
    pub(crate) awaited: Awaited,
    pub(crate) priority: Priority,
    pub(crate) began: Duration,
    /// Made in this tick, and so not checked in it.
    is_fresh: bool,
    pub(crate) result: Option<Slot>,
}

/// What a CPU runs among.
pub(crate) struct Env<'a> {
    pub(crate) devices: &'a Devices,
    pub(crate) bridge: &'a mut dyn Bridge,
}

/// A CPU, without its host.
#[derive(Clone)]
pub(crate) struct Core {
    pub(crate) heap: Heap,
    pub(crate) system: System,
    /// For tests: a collection after every instruction that may have allocated.
    pub(crate) collect_always: bool,
    /// The next collection is due when the heap has this many bytes.
    threshold: usize,
    /// The bytes that the last collection left.
    pub(crate) live: usize,
    /// The garbage that would make another as large worth its time.
    pub(crate) effort: usize,
    /// The last step may have changed what should run.
    must_reschedule: bool,
    /// An empty buffer for arguments.
    spare: Vec<Value>,

    pub(crate) units: Units,
    pub(crate) globals: Globals,
    pub(crate) stack: Vec<Value>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) levels: Vec<Level>,
    /// Oldest first.
    pub(crate) waits: Vec<Wait>,
    /// To be run in this tick, and from the next on.
    pub(crate) active: VecDeque<Task>,
    pub(crate) pending: Vec<Task>,
    /// A mainline that has yet to begin.
    pub(crate) queued: Option<Task>,
    /// The controls that the host has been given a value for.
    pub(crate) steered: Vec<Rc<str>>,
    /// Locked controls are evaluated, as a program is running or a prompt is open.
    pub(crate) is_steering: bool,
    /// As of the end of the last tick, the next has a control to evaluate or release.
    pub(crate) may_steer: bool,
    /// How the last program ended.
    pub(crate) ending: Status,
}

impl Core {
    pub(crate) fn new(limits: Limits, builtins: &'static Builtins) -> Self {
        let (now, fuel, library, devices) = Default::default();
        Self {
            heap: Heap::default(),
            system: System { builtins, limits, now, fuel, library, devices },
            collect_always: false,
            threshold: 0,
            live: 0,
            effort: 0,
            must_reschedule: false,
            spare: Vec::new(),
            may_steer: false,
            units: Units::default(),
            globals: Globals::default(),
            stack: Vec::new(),
            frames: Vec::new(),
            levels: Vec::new(),
            waits: Vec::new(),
            active: VecDeque::new(),
            pending: Vec::new(),
            queued: None,
            steered: Vec::new(),
            is_steering: false,
            ending: Status::Ended,
        }
    }

    /// Queues a mainline, to begin in the next tick.
    pub(crate) fn start(&mut self, program: &Program, arguments: Vec<Value>) {
        let unit = self.load(program);
        let closure = self.heap.closure(unit, program.0.main(), 0);
        self.queued = Some(Task::Mainline(closure, self.heap.list_id(arguments)));
        (self.ending, self.is_steering) = (Status::Ended, true);
    }

    fn load(&mut self, program: &Program) -> u32 {
        self.system.builtins.link(&program.0);
        self.heap.bytes += program.0.bytes();
        self.units.load(program, &mut self.globals)
    }

    pub(crate) fn status(&self) -> Status {
        let is_mainline = |level: &Level| matches!(level.task, Task::Mainline(..));
        if self.queued.is_some() || self.levels.first().is_some_and(is_mainline) {
            Status::Running
        } else if self.levels.len() + self.active.len() + self.pending.len() > 0 || self.may_steer {
            Status::Idle
        } else {
            self.ending
        }
    }

    pub(crate) fn context<'a>(&'a mut self, devices: &'a Devices) -> Context<'a> {
        let script =
            self.frames.last().map_or("", |frame| &self.units[frame.unit].code.source.name);
        Context { heap: &mut self.heap, system: &mut self.system, devices, script }
    }

    /// The end of the stack that is in use.
    pub(crate) fn top(&self) -> Slot {
        self.frames.last().map_or(0, |frame| frame.top)
    }

    fn priority(&self) -> Priority {
        self.levels.last().map_or(priority::MAINLINE, |level| level.priority)
    }
}
