//! A CPU, as the host drives it.

use std::any::Any;
use std::fmt;
use std::time::Duration;

use meanwhile::Seconds;

use super::bridge::Link;
use super::builtins::builtins;
use super::transfer::{self, Reader};
use super::waiting::Waiting;
use super::{FromValue, Host, Value, random};
use crate::compiler::Purpose;
use crate::cpu::{Context, Core, Env, Outcome, Status, Stop};
use crate::devices;
use crate::error::Error;
use crate::guard::guarded;
use crate::limits::Limits;
use crate::memory;
use crate::ports::{Devices, Terminal, Volume};
use crate::program::Program;

/// Runs one program, a budget of instructions in each tick.
///
/// ```
/// use meanwhile_script::{Cpu, Host, Program, Status};
///
/// let mut host = Host::new();
/// host.function("score", |total: &mut u32, points: u32| *total += points);
/// let program = Program::compile("bonus.ks", "parameter points. wait 1. score(points).")?;
///
/// let (mut cpu, mut total, mut ticks) = (Cpu::new(&host), 0, 0);
/// cpu.start(&mut total, &program, &[7.into()])?;
/// while cpu.tick(&mut total, 0.02)? == Status::Running {
///     ticks += 1;
/// }
/// assert_eq!((total, ticks), (7, 50));
/// # Ok::<(), meanwhile_script::Error>(())
/// ```
///
/// A clone goes on from the same instruction, by itself. It shares the host, and the terminal and
/// volumes that were given. Dropping a CPU cancels no detector and releases no control, as there is
/// no world to do it in: [`stop`](Self::stop) it first.
pub struct Cpu<W> {
    pub(crate) host: Host<W>,
    pub(crate) devices: Devices,
    pub(crate) core: Core,
    pub(crate) id: u64,
    /// As the host set them. A script can change the core's budget.
    pub(crate) limits: Limits,
    /// The last tick's.
    pub(crate) time: Option<Duration>,
    /// What `reboot` starts.
    pub(crate) boot: Option<(Program, Vec<Value>)>,
    pub(crate) waits: Vec<Waiting<W>>,
    /// For `random()`, again after a reboot.
    pub(crate) seed: Option<i32>,
}

impl<W: 'static> Cpu<W> {
    /// A CPU with no program, and the default limits.
    pub fn new(host: &Host<W>) -> Self {
        Self::with_limits(host, Limits::default())
    }

    /// A CPU with no program.
    pub fn with_limits(host: &Host<W>, limits: Limits) -> Self {
        let (devices, core) = (Devices::default(), Core::new(limits, builtins()));
        Self {
            host: host.clone(),
            devices,
            core,
            id: 0,
            limits,
            time: None,
            boot: None,
            waits: Vec::new(),
            seed: None,
        }
    }

    /// Sets the number by which the host's closures know this CPU. At first it is 0.
    pub fn set_id(&mut self, id: u64) {
        self.id = id;
    }

    /// The number by which the host's closures know this CPU.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Sets where `print` goes and keys come from. With none, output is dropped and no key comes.
    pub fn set_terminal(&mut self, terminal: impl Terminal + 'static) {
        self.devices.set_terminal(terminal);
    }

    /// Adds a volume. The first is volume 0, the archive, where scripts begin. With none, the archive
    /// is 1 MiB of memory that belongs to this CPU.
    pub fn add_volume(&mut self, name: &str, volume: impl Volume + 'static) {
        self.devices.add_volume(name, volume);
    }

    /// Starts the numbers that `random()` gives afresh, now and at each reboot. They are those of a
    /// named sequence after `randomseed` with the same seed. Unseeded, every CPU has the same numbers.
    pub fn seed_random(&mut self, seed: i32) -> Result<(), Error> {
        self.for_free(|cx| random::seed(cx, seed))?;
        self.seed = Some(seed);
        Ok(())
    }

    /// Not public API: this crate's tests use it to collect garbage after every allocation. A host
    /// holds only copies of values, so it has nothing that a collection could break.
    #[doc(hidden)]
    pub fn __collect_always(&mut self, always: bool) {
        self.core.collect_always = always;
    }

    /// [Stops](Self::stop) whatever is running, and starts `program` in the next tick. Globals stay.
    pub fn start(
        &mut self,
        world: &mut W,
        program: &Program,
        arguments: &[Value],
    ) -> Result<(), Error> {
        self.stop(world)?;
        self.start_next(program, arguments)
    }

    /// Compiles what was typed at a prompt, and starts it in the next tick. Its variables are global,
    /// and its triggers and locks go on after it. `name` stands for the file in errors.
    ///
    /// It is an error while the status is [`Running`](Status::Running).
    pub fn start_line(&mut self, name: &str, line: &str) -> Result<(), Error> {
        self.expect_rest()?;
        let program = Program::compile_for(Purpose::Line, name, line.as_bytes(), &self.limits)?;
        self.queue(&program, &[])
    }

    /// Compiles a file that prepares for a program, and starts it in the next tick. Its triggers and
    /// locks go on after it, and through a program that [`start_next`](Self::start_next) starts.
    ///
    /// Its global functions can stand in for the statements that need a game: `stage`, `add`, `remove`,
    /// `edit`, and `buildlist` and `printlist` for `list`. It is an error while the status is
    /// [`Running`](Status::Running).
    ///
    /// ```
    /// use meanwhile_script::{Cpu, Host, Program, Status};
    ///
    /// let mut cpu = Cpu::new(&Host::new());
    /// cpu.start_prelude("pad.ks", "global stages is 0. function stage { set stages to stages + 1. }")?;
    /// while cpu.tick(&mut (), 0.02)? == Status::Running {}
    /// cpu.start_next(&Program::compile("launch.ks", "stage. stage.")?, &[])?;
    /// while cpu.tick(&mut (), 0.02)? == Status::Running {}
    /// assert_eq!(cpu.global::<u32>("stages")?, 2);
    /// # Ok::<(), meanwhile_script::Error>(())
    /// ```
    pub fn start_prelude(&mut self, name: &str, source: impl AsRef<[u8]>) -> Result<(), Error> {
        self.expect_rest()?;
        let program = Program::compile_for(Purpose::Prelude, name, source.as_ref(), &self.limits)?;
        self.queue(&program, &[])
    }

    /// Like [`start`](Self::start), but the triggers and locks that are set stay until the program ends.
    /// A reboot starts only `program` again. It is an error while the status is
    /// [`Running`](Status::Running).
    pub fn start_next(&mut self, program: &Program, arguments: &[Value]) -> Result<(), Error> {
        self.expect_rest()?;
        self.queue(program, arguments)?;
        self.boot = Some((program.clone(), arguments.to_vec()));
        Ok(())
    }

    fn expect_rest(&self) -> Result<(), Error> {
        match self.status() {
            Status::Running => {
                Err(Error::plain("the CPU is still running: wait for it to end, or stop it"))
            }
            _ => Ok(()),
        }
    }

    /// Adds `delta` to the CPU's time, except in its first tick, which is at 0. Then it runs until its
    /// budget is spent or everything waits. An error ends the program.
    ///
    /// When it gives [`Rebooting`](Status::Rebooting) the globals are gone, and the next tick begins the
    /// program again, with its arguments.
    ///
    /// # Panics
    /// If `delta` is NaN or infinite. The CPU is then as it was. A negative one counts as zero.
    #[track_caller]
    pub fn tick(&mut self, world: &mut W, delta: impl Seconds) -> Result<Status, Error> {
        // The scheduler counts 584 years or more as never, but a CPU's own clock goes further.
        let exact = (&delta as &dyn Any).downcast_ref::<Duration>().copied();
        let delta = exact.unwrap_or_else(|| delta.to_duration());
        assert!(delta != Duration::MAX, "a tick cannot take an infinite time");
        let now = self.time.map_or(Duration::ZERO, |time| time.saturating_add(delta));
        self.time = Some(now);
        if self.core.system.devices.is_watched() {
            self.report_resize(world)?;
        }
        let status = self.with_world(world, |core, env| core.tick(now, env));
        if self.status() == Status::Rebooting {
            self.reboot(status.is_ok())?;
        }
        status
    }

    /// Ends the program, its triggers and its locks. Detectors are cancelled and controls released, and
    /// an error is one of theirs. Globals stay.
    pub fn stop(&mut self, world: &mut W) -> Result<(), Error> {
        self.with_world(world, |core, env| {
            core.halt(env);
            Ok(())
        })
    }

    /// Whether there is anything left to run.
    pub fn status(&self) -> Status {
        self.core.status()
    }

    /// The CPU's time, as of its last tick.
    pub fn now(&self) -> Duration {
        self.time.unwrap_or_default()
    }

    /// The [time](Self::now) before which ticks would do nothing, if the CPU only waits for one.
    pub fn sleeps_until(&self) -> Option<Duration> {
        self.core.sleeps_until().filter(|_| !self.core.system.devices.is_watched())
    }

    /// Whether the mainline or a trigger is suspended in `terminal:input:getchar()`.
    pub fn waits_for_key(&self) -> bool {
        self.core.waits_for_key()
    }

    /// Where the program is and what it waits for, in words.
    pub fn describe(&self) -> String {
        match self.waits.last() {
            Some(waiting) => {
                let (Ok(what) | Err(what)) = guarded(|| waiting.detector.describe());
                format!("{} ({what})", self.core.describe())
            }
            None => self.core.describe(),
        }
    }

    /// A copy of a global variable. It is an error if there is none or it is locked, if it is not a `T`,
    /// or if the copy would pass the limits on nesting or memory.
    pub fn global<T: FromValue>(&self, name: &str) -> Result<T, Error> {
        let value = self.core.global(name);
        self.read(name, value.ok_or_else(|| Error::plain(format!("there is no global `{name}`")))?)
    }

    /// Sets a global variable, and makes it if need be.
    pub fn set_global(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let value = self.for_free(|cx| transfer::write(cx, &value.into()))?;
        self.core.set_global(name, value);
        Ok(())
    }

    /// Whether there is a global function, lock or delegate to [`call`](Self::call) by this name.
    pub fn has_function(&self, name: &str) -> bool {
        self.core.function(name).is_some()
    }

    /// Calls one of the script's global functions, now, and gives its result. It is an error if that
    /// waits, or passes [`Limits::instructions_per_call`]. An error does not end the program.
    pub fn call<T: FromValue>(
        &mut self,
        world: &mut W,
        name: &str,
        arguments: &[Value],
    ) -> Result<T, Error> {
        let (callee, arguments) = (self.function(name)?, self.write(arguments)?);
        let result = self.with_world(world, |core, env| core.call_now(callee, &arguments, env))?;
        self.read(name, result)
    }

    /// Has one of the script's global functions run in the next tick. It interrupts the mainline but
    /// not a trigger, and it may wait.
    pub fn interrupt(&mut self, name: &str, arguments: &[Value]) -> Result<(), Error> {
        let (callee, arguments) = (self.function(name)?, self.write(arguments)?);
        self.core.interrupt(callee, &arguments)
    }

    /// Shows a function that is called between ticks how much time the CPU has slept through.
    pub(super) fn assume_slept(&mut self, span: Duration) {
        self.core.system.now = self.now().saturating_add(span);
    }

    /// Garbage included.
    pub(super) fn heap_bytes(&self) -> usize {
        self.core.heap.bytes
    }

    fn queue(&mut self, program: &Program, arguments: &[Value]) -> Result<(), Error> {
        let arguments = self.write(arguments)?;
        self.core.start(program, arguments);
        Ok(())
    }

    fn reboot(&mut self, restart: bool) -> Result<(), Error> {
        let old = std::mem::replace(&mut self.core, Core::new(self.limits, builtins()));
        self.core.collect_always = old.collect_always;
        self.core.system.devices = old.system.devices.after_reboot();
        self.seed.map_or(Ok(()), |seed| self.seed_random(seed))?;
        self.boot
            .clone()
            .filter(|_| restart)
            .map_or(Ok(()), |(program, arguments)| self.queue(&program, &arguments))
    }

    fn report_resize(&mut self, world: &mut W) -> Result<(), Error> {
        let reported = self.for_free(devices::take_resize).and_then(|(watchers, size)| {
            watchers.into_iter().try_for_each(|watcher| self.core.interrupt(watcher, &size))
        });
        reported.or_else(|error| self.stop(world).and(Err(error)))
    }

    fn with_world<T>(
        &mut self,
        world: &mut W,
        run: impl FnOnce(&mut Core, &mut Env<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (tables, waits) = (&*self.host.tables, &mut self.waits);
        let (cpu, is_seeded) = (self.id, self.seed.is_some());
        let mut link = Link { tables, world, cpu, is_seeded, waits, failure: None };
        let result = run(&mut self.core, &mut Env { devices: &self.devices, bridge: &mut link })?;
        link.failure.map_or(Ok(result), |failure| Err(Error::plain(failure)))
    }

    /// What the host does is not taken from the script's budget. Garbage may be collected first.
    fn for_free<T>(
        &mut self,
        work: impl FnOnce(&mut Context<'_>) -> Outcome<T>,
    ) -> Result<T, Error> {
        self.core.collect_if_due();
        let fuel = self.core.system.fuel;
        let outcome = work(&mut self.core.context(&self.devices));
        self.core.system.fuel = fuel;
        outcome.map_err(|stop| Error::plain(message(stop)))
    }

    fn function(&self, name: &str) -> Result<memory::Value, Error> {
        let function = self.core.function(name);
        function.ok_or_else(|| Error::plain(format!("there is no global function `{name}`")))
    }

    fn write(&mut self, values: &[Value]) -> Result<Vec<memory::Value>, Error> {
        self.for_free(|cx| values.iter().map(|value| transfer::write(cx, value)).collect())
    }

    fn read<T: FromValue>(&self, name: &str, value: memory::Value) -> Result<T, Error> {
        let copy = Reader::new(&self.core.heap, &self.limits).read(value).map_err(message);
        copy.and_then(T::from_value).map_err(|why| Error::plain(format!("`{name}`: {why}")))
    }
}

fn message(stop: Stop) -> String {
    match stop {
        Stop::Fault(fault) => fault.message,
        _ => "this can only be done by a running script".to_owned(),
    }
}

impl<W: 'static> Clone for Cpu<W> {
    fn clone(&self) -> Self {
        Self {
            host: self.host.clone(),
            devices: self.devices.clone(),
            core: self.core.clone(),
            boot: self.boot.clone(),
            waits: self.waits.clone(),
            ..*self
        }
    }
}

impl<W: 'static> fmt::Debug for Cpu<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cpu")
            .field("id", &self.id)
            .field("status", &self.status())
            .field("now", &self.now())
            .field("at", &self.describe())
            .finish_non_exhaustive()
    }
}
