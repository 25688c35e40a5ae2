//! Machines that need no scheduler.

use super::Machine;
use super::engine::{Engine, Host};
use crate::machine::{Blueprint, Error, ErrorKind, Key};
use crate::scheduler::finite;
use crate::{Seconds, log};

/// A caller with the world in hand.
struct Caller<'a, W> {
    world: &'a mut W,
    /// The first error. Any others are logged.
    outcome: Result<(), Error>,
}

impl<W> Host<W> for Caller<'_, W> {
    #[inline(always)]
    fn with<R>(&mut self, f: impl FnOnce(&mut W) -> R) -> R {
        f(self.world)
    }

    fn report(&mut self, error: Error) {
        match self.outcome {
            Ok(()) => self.outcome = Err(error),
            Err(_) => log::warn(format_args!("{error}")),
        }
    }
}

impl<K: Key, W: 'static, S: 'static> Blueprint<K, W, S> {
    /// Makes a machine to [`tick`](Machine::tick) by hand, and enters its default state.
    ///
    /// # Errors
    /// If the blueprint has a coroutine state, which needs a scheduler. Also as `tick` does, after
    /// exiting whatever was entered.
    pub fn start(&self, world: &mut W, subject: S) -> Result<Machine<K, W, S>, Error> {
        if let Some(node) = self.graph.nodes.iter().find(|node| node.body.is_some()) {
            let what = format!("`{}` is a coroutine: use a scheduler's `start_machine`", node.name);
            return Err(self.graph.error(ErrorKind::NeedsScheduler, node.at, what));
        }
        let machine = Machine::new(self, subject, None);
        let mut caller = Caller { world, outcome: Ok(()) };
        Engine::new(&machine, &mut caller).start();
        if caller.outcome.is_err() {
            Engine::new(&machine, &mut caller).end();
        }
        caller.outcome?;
        Ok(machine)
    }
}

/// # By hand
///
/// Dropping a machine exits nothing, as it has no world: [`stop`](Self::stop) it first.
impl<K: Key, W: 'static, S: 'static> Machine<K, W, S> {
    /// Lets `delta` pass, makes the transitions that are due, calls `stay`, and makes any transitions
    /// that follow. An ended machine does nothing.
    ///
    /// # Errors
    /// If a state asks for what cannot be done, transitions go round in a cycle, or a state panics.
    /// Only a panic ends the machine. Errors after the first are logged.
    ///
    /// # Panics
    /// If `delta` is NaN or infinite.
    #[inline]
    #[track_caller]
    pub fn tick(&mut self, world: &mut W, delta: impl Seconds) -> Result<(), Error> {
        let delta = finite(delta);
        self.delta.set(delta);
        self.now.set(self.now.get().saturating_add(delta));
        let mut caller = Caller { world, outcome: Ok(()) };
        self.settle(&mut caller);
        self.stay(&mut caller);
        caller.outcome
    }

    /// Makes the transitions that are due, now rather than in the next tick.
    ///
    /// # Errors
    /// As [`tick`](Self::tick) does.
    pub fn flush(&mut self, world: &mut W) -> Result<(), Error> {
        let mut caller = Caller { world, outcome: Ok(()) };
        self.settle(&mut caller);
        caller.outcome
    }

    /// Exits every state, innermost first, and ends the machine.
    ///
    /// # Errors
    /// If an `exit` panics. The others still run.
    pub fn stop(&mut self, world: &mut W) -> Result<(), Error> {
        let mut caller = Caller { world, outcome: Ok(()) };
        Engine::new(self, &mut caller).end();
        caller.outcome
    }
}
