//! All that a CPU takes for granted, checked before a loaded one may run.
//!
//! The types of registers are not checked. Every value that a CPU holds names a live object, and an
//! instruction that is given the wrong kind of value is a script error.

mod code;
mod flow;
mod heap;
#[cfg(test)]
mod strays;
mod system;
mod table;

use std::rc::Rc;

pub(super) use code::{Operands, code};
use heap::Live;

use crate::compiler::Code;
use crate::error::Error;
use crate::host::Cpu;

/// No count of bytes can truly reach this, and a few of them can be added up.
const MOST_BYTES: usize = usize::MAX / 4;

/// `codes` are all the programs that it has, which have been checked.
pub(super) fn cpu<W>(cpu: &Cpu<W>, codes: &[Rc<Code>]) -> Result<(), Error> {
    let live = Live::of(&cpu.core.heap)?;
    heap::contents(&cpu.core, &live, cpu.devices.volume_count())?;
    system::units(&cpu.core, &live, codes)?;
    system::globals(&cpu.core.globals, &live)?;
    system::counters(cpu)?;
    system::devices(&cpu.core, &live, cpu.devices.volume_count())?;
    flow::frames(&cpu.core, &live)?;
    flow::tasks(&cpu.core, &live, cpu.host.tables.control_names.len())?;
    flow::waits(cpu)
}
