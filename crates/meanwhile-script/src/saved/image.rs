//! What a save holds, in its order.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::arguments::{self, Part};
use super::code::{self, Codes, SavedCode};
use super::detectors::{self, SavedDetector};
use super::scratch::{self, SavedEntry};
use super::{check, damaged, limits};
use crate::cpu::{Core, Frame, Globals, Level, Status, System, Task, Unit, Wait};
use crate::error::Error;
use crate::host::{Cpu, builtins};
use crate::limits::Limits;
use crate::memory::{DeviceState, Heap, LibraryState, Text, Value};
use crate::program::Program;

/// How a program can have ended, by number.
const ENDINGS: [Status; 3] = [Status::Ended, Status::ShutDown, Status::Rebooting];

/// A CPU without its host. Garbage and free places are kept, so that it is collected at the same times.
#[derive(Serialize, Deserialize)]
pub(super) struct Image<'a> {
    id: u64,
    limits: limits::Saved,
    seed: Option<i32>,
    time: Option<Duration>,

    codes: Vec<SavedCode>,
    units: Vec<Option<SavedUnit<'a>>>,
    /// A place in `codes`, and the arguments.
    boot: Option<(u32, Vec<Part>)>,

    now: Duration,
    /// As the script has set it.
    instructions_per_tick: u32,
    fuel: i64,
    library: Cow<'a, LibraryState>,
    devices: Cow<'a, DeviceState>,
    scratch: Vec<SavedEntry>,

    heap: Cow<'a, Heap>,
    live: usize,
    effort: usize,
    globals: Cow<'a, Globals>,
    stack: Cow<'a, [Value]>,

    frames: Cow<'a, [Frame]>,
    levels: Cow<'a, [Level]>,
    waits: Cow<'a, [Wait]>,
    detectors: Vec<SavedDetector>,
    active: Cow<'a, VecDeque<Task>>,
    pending: Cow<'a, [Task]>,
    queued: Option<Task>,
    steered: Cow<'a, [Rc<str>]>,
    is_steering: bool,
    may_steer: bool,
    ending: usize,
}

#[derive(Serialize, Deserialize)]
struct SavedUnit<'a> {
    code: u32,
    globals: Cow<'a, [u32]>,
    texts: Cow<'a, [Value]>,
    is_cached: bool,
}

impl<'a> Image<'a> {
    pub(super) fn of<W: 'static>(cpu: &'a Cpu<W>) -> Result<Self, Error> {
        let (core, mut codes) = (&cpu.core, Codes::default());
        let units = core.units.loaded.iter().map(|unit| {
            unit.as_ref().map(|Unit { code, globals, texts, is_cached }| SavedUnit {
                code: codes.place(code),
                globals: globals.into(),
                texts: texts.into(),
                is_cached: *is_cached,
            })
        });
        let units = units.collect();
        let boot = cpu.boot.as_ref();
        let boot = boot.map(|(program, given)| (codes.place(&program.0), arguments::save(given)));
        let System { limits, now, fuel, library, devices, builtins: _ } = &core.system;
        Ok(Self {
            id: cpu.id,
            limits: limits::save(cpu.limits),
            seed: cpu.seed,
            time: cpu.time,
            codes: codes.into_saved(),
            units,
            boot,
            now: *now,
            instructions_per_tick: limits.instructions_per_tick,
            fuel: *fuel,
            library: Cow::Borrowed(library),
            devices: Cow::Borrowed(devices),
            scratch: scratch::save(&cpu.devices.scratch.borrow()),
            heap: Cow::Borrowed(&core.heap),
            live: core.live,
            effort: core.effort,
            globals: Cow::Borrowed(&core.globals),
            stack: Cow::Borrowed(&core.stack),
            frames: Cow::Borrowed(&core.frames),
            levels: Cow::Borrowed(&core.levels),
            waits: Cow::Borrowed(&core.waits),
            detectors: detectors::save(&cpu.host, &cpu.waits)?,
            active: Cow::Borrowed(&core.active),
            pending: Cow::Borrowed(&core.pending),
            queued: core.queued.clone(),
            steered: Cow::Borrowed(&core.steered),
            is_steering: core.is_steering,
            may_steer: core.may_steer,
            ending: ENDINGS.iter().position(|&it| it == core.ending).unwrap_or_default(),
        })
    }

    /// A CPU that has been checked, with the host and the devices of `old`.
    pub(super) fn into_cpu<W: 'static>(self, old: &Cpu<W>) -> Result<Cpu<W>, Error> {
        let limits = limits::load(self.limits, old.limits)?;
        let codes = self.codes.into_iter().map(code::load).collect::<Result<Vec<_>, _>>()?;
        let code = |place: u32| {
            codes.get(place as usize).cloned().ok_or_else(|| damaged("a program is missing"))
        };

        let mut core = Core::new(limits, builtins());
        core.collect_always = old.core.collect_always;
        for unit in self.units {
            let unit = unit.map(|SavedUnit { code: place, globals, texts, is_cached }| {
                let (globals, texts) = (globals.into_owned(), texts.into_owned());
                code(place).map(|code| Unit { code, globals, texts, is_cached })
            });
            core.units.loaded.push(unit.transpose()?);
        }
        core.system = System {
            limits: Limits { instructions_per_tick: self.instructions_per_tick, ..limits },
            builtins: builtins(),
            now: self.now,
            fuel: self.fuel,
            library: self.library.into_owned(),
            devices: self.devices.into_owned(),
        };
        (core.heap, core.live, core.effort) = (self.heap.into_owned(), self.live, self.effort);
        (core.globals, core.stack) = (self.globals.into_owned(), self.stack.into_owned());
        (core.frames, core.levels) = (self.frames.into_owned(), self.levels.into_owned());
        (core.active, core.pending) = (self.active.into_owned(), self.pending.into_owned());
        (core.waits, core.queued) = (self.waits.into_owned(), self.queued);
        core.steered = self.steered.into_owned();
        (core.is_steering, core.may_steer) = (self.is_steering, self.may_steer);
        core.ending = *ENDINGS.get(self.ending).ok_or_else(|| damaged("its status is unknown"))?;

        let boot = match self.boot {
            Some((place, parts)) => Some((Program(code(place)?), arguments::load(parts, &limits)?)),
            None => None,
        };
        let devices = old.devices.clone();
        devices.scratch.replace(scratch::load(self.scratch)?);
        let waits = detectors::load(&old.host, self.detectors)?;
        let (host, id, time, seed) = (old.host.clone(), self.id, self.time, self.seed);
        let cpu = Cpu { host, devices, core, id, limits, time, boot, waits, seed };
        check::cpu(&cpu, &codes).map(|()| cpu)
    }
}

/// What can be worked out is not read from the save.
impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { is_ascii: text.is_ascii(), text }
    }
}
