//! Ticks a CPU in simulated time, and its prelude's world with it.

use std::time::Duration;

use clap::{Args, value_parser};
use meanwhile_script::{Cpu, Error, Host, Limits, MemoryVolume, Status, Terminal, Value, Volume};

pub(crate) const TICK: Duration = Duration::from_millis(20);

/// A prelude's function of this name is called after each tick, outside the budget.
const TICK_HOOK: &str = "prelude_tick";

#[derive(Args)]
pub(crate) struct Budget {
    /// Instructions in each tick of 0.02 s
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = Limits::default().instructions_per_tick)]
    ipu: u32,
}

impl Budget {
    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.instructions_per_tick = self.ipu;
        limits
    }
}

pub(crate) fn new_cpu(
    host: &Host<()>,
    limits: Limits,
    terminal: impl Terminal + 'static,
    archive: impl Volume + 'static,
) -> Cpu<()> {
    let mut cpu = Cpu::with_limits(host, limits);
    cpu.set_terminal(terminal);
    cpu.add_volume("Archive", archive);
    // Scripts for the game take it for granted that the CPU has a disk of its own.
    cpu.add_volume("", MemoryVolume::new());
    cpu
}

#[derive(Default)]
pub(crate) struct Clock {
    /// Skipped ones too. One `wait` can pass more than 64 bits hold.
    ticks: u128,
    has_hook: bool,
}

impl Clock {
    pub(crate) fn ticks(&self) -> u128 {
        self.ticks
    }

    /// To be called once the preludes have ended.
    pub(crate) fn find_hook(&mut self, cpu: &Cpu<()>) {
        self.has_hook = cpu.has_function(TICK_HOOK);
    }

    /// The ticks up to the next in which something may happen, and no further than a count of `end`.
    pub(crate) fn leap(&self, cpu: &Cpu<()>, end: u128) -> u128 {
        let Some(deadline) = cpu.sleeps_until().filter(|_| !self.has_hook) else { return 1 };
        let asleep = deadline.saturating_sub(cpu.now()).as_nanos() / TICK.as_nanos();
        asleep.clamp(1, end - self.ticks)
    }

    /// Runs the last of `count` ticks.
    pub(crate) fn tick(&mut self, cpu: &mut Cpu<()>, count: u128) -> Result<Status, Error> {
        self.ticks += count;
        let delta =
            if count == 1 { TICK } else { Duration::from_nanos_u128(count * TICK.as_nanos()) };
        let status = cpu.tick(&mut (), delta)?;
        // A reboot forgets the prelude.
        self.has_hook &= status != Status::Rebooting;
        if self.has_hook {
            cpu.call::<()>(&mut (), TICK_HOOK, &[Value::Number(TICK.as_secs_f64())])?;
        }
        Ok(status)
    }
}
