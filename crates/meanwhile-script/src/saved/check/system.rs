//! Programs, globals, counters and devices.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use meanwhile::durable::ErrorKind;

use super::{Live, MOST_BYTES};
use crate::compiler::Code;
use crate::cpu::{Core, Globals};
use crate::error::Error;
use crate::host::Cpu;
use crate::memory::{DeviceState, Object, Path, Screen, Value};
use crate::saved::require;

pub(super) fn units(core: &Core, live: &Live, codes: &[Rc<Code>]) -> Result<(), Error> {
    let sizes: HashMap<_, _> = codes.iter().map(|it| (Rc::as_ptr(it), it.bytes())).collect();
    let mut total = 0_usize;
    for unit in core.units.loaded.iter().flatten() {
        let is_linked = unit.globals.len() == unit.code.globals.len()
            && unit.globals.iter().all(|&slot| (slot as usize) < core.globals.slots.len())
            && unit.texts.len() <= unit.code.texts.len();
        require(is_linked, "a program does not fit its globals or its texts")?;
        live.check(unit.texts.iter().copied())?;
        total = total.saturating_add(sizes[&Rc::as_ptr(&unit.code)]);
    }
    // Each collection measures every unit, and any number of them could share one program.
    let most = core.system.limits.memory.saturating_add(sizes.values().sum());
    require(total / 4 <= most && total <= MOST_BYTES, "it has too many programs")
}

pub(super) fn globals(globals: &Globals, live: &Live) -> Result<(), Error> {
    let names: HashSet<&str> = globals.slots.iter().map(|global| &*global.name).collect();
    require(names.len() == globals.slots.len(), "two globals have one name")?;
    let is_locked = |&slot: &u32| {
        globals.slots.get(slot as usize).is_some_and(|it| matches!(it.value, Value::Lock(_)))
    };
    require(globals.hidden.keys().all(is_locked), "a variable is hidden by no lock")?;
    live.check(globals.hidden.values().copied())?;
    live.check(globals.slots.iter().map(|global| global.value))?;
    live.check(globals.slots.iter().filter_map(|global| global.function.map(Value::Closure)))
}

pub(super) fn counters<W>(cpu: &Cpu<W>) -> Result<(), Error> {
    let (core, system) = (&cpu.core, &cpu.core.system);
    let most = cpu.limits.instructions_per_tick;
    let is_in_budget = system.limits.instructions_per_tick <= most
        && system.library.host_ipu.is_none_or(|ipu| ipu == most)
        && (i64::MIN / 2..=most.into()).contains(&system.fuel);
    require(is_in_budget, "its budget is out of range")?;
    let is_counted = [core.heap.bytes, core.live, core.effort].iter().all(|&it| it <= MOST_BYTES);
    require(is_counted, "its count of memory is out of range")?;
    let is_random = system.library.random.as_ref().is_none_or(|random| {
        let mut generators = random.named.values().chain([&random.unnamed]);
        random.bytes <= MOST_BYTES && generators.all(|generator| generator.is_sound())
    });
    require(is_random, "its random numbers are out of range")
}

pub(super) fn devices(core: &Core, live: &Live, volumes: u32) -> Result<(), Error> {
    let DeviceState { folder, names, screen } = &core.system.devices;
    path(folder, volumes)?;
    volume(u32::try_from(names.len().saturating_sub(1)).unwrap_or(u32::MAX), volumes)?;
    live.check(screen.watchers)?;
    let is_set = |value| match value {
        Value::Object(id) => matches!(core.heap.objects[id], Object::UniqueSet(_)),
        _ => false,
    };
    let is_sound = screen.watchers.is_none_or(|it| is_set(it) && core.system.devices.is_watched())
        && screen.size.0.max(screen.size.1) <= Screen::LARGEST
        && (0.0..=1.0).contains(&screen.brightness)
        && (4..=24).contains(&screen.character_height);
    require(is_sound, "its terminal's settings are out of range")
}

pub(super) fn volume(number: u32, volumes: u32) -> Result<(), Error> {
    if number < volumes {
        return Ok(());
    }
    let message = format!("the saved CPU uses volume {number}, which this one does not have");
    Err(Error::of_save(ErrorKind::Unregistered, message)
        .with_help(Some("add its volumes before loading".to_owned())))
}

/// Volumes trust a path not to lead out of them.
pub(super) fn path(path: &Path, volumes: u32) -> Result<(), Error> {
    let parsed = Path::root(path.volume()).join(path.within());
    require(
        parsed.is_ok_and(|parsed| parsed == *path),
        "a path is not one that a script can make",
    )?;
    volume(path.volume(), volumes)
}
