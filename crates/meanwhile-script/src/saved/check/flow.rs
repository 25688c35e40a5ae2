//! Frames, levels, tasks and waits fit each other.

use super::{Live, code};
use crate::cpu::{Awaited, Core, Frame, TO_LEVEL, Task};
use crate::error::Error;
use crate::host::Cpu;
use crate::memory::Value;
use crate::saved::require;

pub(super) fn frames(core: &Core, live: &Live) -> Result<(), Error> {
    let (frames, levels) = (&core.frames, &core.levels);
    require(frames.len() <= core.system.limits.call_depth, "it has too many calls")?;
    let is_stacked = levels.first().map_or(frames.is_empty(), |first| first.depth == 0)
        && levels.is_sorted_by_key(|level| level.depth)
        && levels.last().is_none_or(|last| last.depth as usize <= frames.len());
    require(is_stacked, "its triggers do not fit its calls")?;

    live.check(frames.iter().map(|frame| Value::Closure(frame.closure)))?;
    let mut caller: Option<&Frame> = None;
    for (depth, frame) in (0..).zip(frames) {
        let is_first = levels.binary_search_by_key(&depth, |level| level.depth).is_ok();
        let is_above = frame.base == caller.map_or(0, |caller| caller.top);
        let follows = match caller {
            Some(caller) if !is_first => {
                (caller.base..caller.top).contains(&frame.result)
                    && (is_above || frame.base == frame.result + 1)
            }
            _ => is_above && frame.result == TO_LEVEL,
        };
        require(follows, "a call does not follow from its caller")?;
        require(fits_its_function(core, frame), "a call does not fit its function")?;
        caller = Some(frame);
    }
    require(core.top() as usize <= core.stack.len(), "a call's registers are missing")
}

fn fits_its_function(core: &Core, frame: &Frame) -> bool {
    let closure = &core.heap.closures[frame.closure];
    let (code, function) = (&core.units[closure.unit].code, closure.function as usize);
    frame.unit == closure.unit
        && code::span(code, function).contains(&(frame.pc as usize))
        && frame.base.checked_add(code.functions[function].registers.into()) == Some(frame.top)
}

pub(super) fn tasks(core: &Core, live: &Live, controls: usize) -> Result<(), Error> {
    let running = core.levels.iter().map(|level| &level.task);
    let all = running.chain(&core.active).chain(&core.pending).chain(&core.queued);
    let most = core.system.limits.triggers.saturating_add(controls + 1);
    require(all.clone().count() <= most, "it has too many triggers")?;
    for task in all {
        match *task {
            Task::Mainline(closure, list) => {
                live.check([Value::Closure(closure), Value::List(list)])
            }
            Task::Callback(callee, list) => live.check([callee, Value::List(list)]),
            Task::Trigger(closure) => live.check([Value::Closure(closure)]),
            Task::Control(_) => Ok(()),
            Task::Immediate => require(false, "it is inside a call of the host's"),
        }?;
    }
    let are_ranked = core.levels.iter().all(|level| level.priority <= level.task.priority());
    require(are_ranked, "a trigger's priority is too high")
}

pub(super) fn waits<W>(cpu: &Cpu<W>) -> Result<(), Error> {
    let core = &cpu.core;
    require(core.waits.len() <= core.levels.len(), "it has too many waits")?;
    let highest = core.levels.iter().map(|level| level.priority).max();
    let are_sound = core.waits.iter().all(|wait| {
        Some(wait.priority) <= highest
            && Some(wait.began) <= cpu.time
            && wait.result.is_none_or(|slot| slot < core.top())
    });
    require(are_sound, "a wait does not fit its caller")?;

    let awaited = core.waits.iter().filter_map(|wait| match wait.awaited {
        Awaited::Host(number) => Some(number),
        Awaited::Time(_) | Awaited::Key => None,
    });
    let numbers = cpu.waits.iter().map(|waiting| waiting.number);
    let are_numbered = numbers.clone().chain([u32::MAX / 2]).is_sorted_by(|a, b| a < b);
    require(are_numbered && awaited.eq(numbers), "its waits do not match its detectors")
}
