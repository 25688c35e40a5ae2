//! A save's limits, which cannot raise those that the game has chosen.

use meanwhile::durable::ErrorKind;

use crate::error::Error;
use crate::limits::Limits;

pub(super) type Saved = [u64; 8];

const NAMES: [&str; 8] = [
    "instructions_per_tick",
    "instructions_per_call",
    "memory",
    "call_depth",
    "triggers",
    "source_size",
    "nesting",
    "file_size",
];

pub(super) fn save(limits: Limits) -> Saved {
    let Limits {
        instructions_per_tick,
        instructions_per_call,
        memory,
        call_depth,
        triggers,
        source_size,
        nesting,
        file_size,
    } = limits;
    let (tick, call) = (instructions_per_tick as usize, instructions_per_call as usize);
    [tick, call, memory, call_depth, triggers, source_size, nesting, file_size].map(|it| it as u64)
}

pub(super) fn load(saved: Saved, ceiling: Limits) -> Result<Limits, Error> {
    for ((name, saved), most) in NAMES.into_iter().zip(saved).zip(save(ceiling)) {
        if saved > most {
            let message = format!("the save's limit `{name}` is {saved}, and this CPU's is {most}");
            let help = "load it into a CPU made by `Cpu::with_limits`".to_owned();
            return Err(Error::of_save(ErrorKind::Changed, message).with_help(Some(help)));
        }
    }
    // Each fits, as the ceiling does.
    let [tick, call, memory, call_depth, triggers, source_size, nesting, file_size] =
        saved.map(|it| it as usize);
    Ok(Limits {
        instructions_per_tick: tick as u32,
        instructions_per_call: call as u32,
        memory,
        call_depth,
        triggers,
        source_size,
        nesting,
        file_size,
    })
}
