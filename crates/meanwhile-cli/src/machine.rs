//! A CPU wired to the console and a folder, in real or simulated time.

use std::cell::RefMut;
use std::path::Path;
use std::thread;
use std::time::Instant;

use meanwhile_script::{Cpu, FolderVolume, Host, Limits, Status};

use crate::clock::{self, Clock, TICK};
use crate::console::{Console, SharedConsole};
use crate::failure::Failure;

/// The most instructions for which output to a pipe or a file is held back.
const INSTRUCTIONS_PER_FLUSH: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub(crate) enum Pace {
    Real,
    /// Ticks in which the CPU sleeps are skipped, up to a count of `end`.
    Simulated {
        end: u128,
    },
}

pub(crate) struct Machine {
    pub(crate) cpu: Cpu<()>,
    console: SharedConsole,
    pub(crate) clock: Clock,
    /// When the next tick in real time is.
    due: Instant,
    waits_for_key: bool,
    budget: u64,
    spent_since_flush: u64,
}

impl Machine {
    pub(crate) fn new(folder: &Path, limits: Limits) -> Result<Self, Failure> {
        let archive = FolderVolume::new(folder).map_err(Failure::bad_archive)?;
        let console = SharedConsole::default();
        let cpu = clock::new_cpu(&Host::new(), limits, console.clone(), archive);
        Ok(Self {
            cpu,
            console,
            clock: Clock::default(),
            due: Instant::now(),
            waits_for_key: false,
            budget: limits.instructions_per_tick.into(),
            spent_since_flush: 0,
        })
    }

    pub(crate) fn console(&self) -> RefMut<'_, Console> {
        self.console.borrow_mut()
    }

    /// After a failure, the program has ended and the console is ready for a message.
    pub(crate) fn tick(&mut self, pace: Pace) -> Result<Status, Failure> {
        self.try_tick(pace).or_else(|failure| {
            self.waits_for_key = false;
            self.cpu.stop(&mut ())?;
            self.console().release()?;
            Err(failure)
        })
    }

    fn try_tick(&mut self, pace: Pace) -> Result<Status, Failure> {
        let count = match pace {
            // A person types in real time.
            Pace::Simulated { end } if !self.waits_for_key => self.clock.leap(&self.cpu, end),
            _ => self.sleep().map(|()| 1)?,
        };
        self.console().screen.tick = self.clock.ticks() + count - 1;
        let status = self.clock.tick(&mut self.cpu, count);

        let mut console = self.console.borrow_mut();
        self.spent_since_flush += self.budget;
        if console.screen.is_terminal() || self.spent_since_flush >= INSTRUCTIONS_PER_FLUSH {
            self.spent_since_flush = 0;
            console.screen.flush()?;
        }
        console.check()?;
        let status = status?;
        self.waits_for_key = console.keyboard.take_miss() && self.cpu.waits_for_key();
        if self.waits_for_key && console.keyboard.has_ended() {
            let place = self.cpu.describe();
            return Err(Failure::Script(format!("{place}, but the input has ended")));
        }
        Ok(status)
    }

    fn sleep(&mut self) -> Result<(), Failure> {
        self.console().screen.flush()?;
        let now = Instant::now();
        thread::sleep(self.due.saturating_duration_since(now));
        // A stall is not made up for by a burst of ticks.
        self.due = (self.due + TICK).max(now);
        Ok(())
    }
}
