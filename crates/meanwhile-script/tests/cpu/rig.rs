//! A CPU with a terminal and a volume, whose output is one line to compare.

use std::time::Duration;

use meanwhile_script::{
    Cpu, Error, Host, Limits, MemoryTerminal, MemoryVolume, Program, Status, Volume,
};

pub(crate) const STEP: Duration = Duration::from_millis(20);

pub(crate) struct Rig {
    pub(crate) cpu: Cpu<()>,
    pub(crate) terminal: MemoryTerminal,
    volume: MemoryVolume,
    limits: Limits,
}

impl Rig {
    /// It collects after every allocation.
    pub(crate) fn new() -> Self {
        let mut rig = Self::limited(|_| {});
        rig.cpu.__collect_always(true);
        rig
    }

    pub(crate) fn limited(change: impl FnOnce(&mut Limits)) -> Self {
        let mut limits = Limits::default();
        change(&mut limits);
        let mut cpu = Cpu::with_limits(&Host::new(), limits);
        let (terminal, volume) = (MemoryTerminal::new(), MemoryVolume::new());
        cpu.set_terminal(terminal.clone());
        cpu.add_volume("Archive", volume.clone());
        Self { cpu, terminal, volume, limits }
    }

    /// With the default limits, but a budget that gets long programs done in few ticks.
    pub(crate) fn fast() -> Self {
        Self::limited(|limits| limits.instructions_per_tick = 100_000)
    }

    pub(crate) fn with_file(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.volume.write(name, bytes.as_ref()).unwrap();
        self
    }

    pub(crate) fn start(&mut self, source: &str) -> Result<(), Error> {
        self.cpu.start(&mut (), &Program::compile_with("test.ks", source, &self.limits)?, &[])
    }

    #[track_caller]
    pub(crate) fn ticks(&mut self, count: u32) -> Status {
        (0..count).for_each(|_| _ = self.cpu.tick(&mut (), STEP).unwrap());
        self.cpu.status()
    }

    /// Ticks to the end, and passes on each line that is printed, with its tick.
    pub(crate) fn finish(&mut self, mut on_line: impl FnMut(u32, &str)) -> Result<(), Error> {
        for tick in 0..200_000 {
            let status = self.cpu.tick(&mut (), STEP);
            self.terminal.take_output().lines().for_each(|line| on_line(tick, line));
            if status? != Status::Running {
                return Ok(());
            }
        }
        panic!("it did not end: {}", self.cpu.describe());
    }

    fn outcome(&mut self, source: &str, show: fn(u32, &str) -> String) -> String {
        let mut lines = Vec::new();
        let ended =
            self.start(source).and_then(|()| self.finish(|tick, it| lines.push(show(tick, it))));
        lines.extend(ended.err().map(|it| format!("!{} {}", it.line().unwrap(), it.message())));
        lines.join("|")
    }

    /// The printed lines, and then any error as `!line message`, joined by `|`.
    pub(crate) fn run(&mut self, source: &str) -> String {
        self.outcome(source, |_, line| line.to_owned())
    }

    /// The same, with its tick before each printed line.
    pub(crate) fn trace(&mut self, source: &str) -> String {
        self.outcome(source, |tick, line| format!("{tick}:{line}"))
    }

    /// The whole report of the error that `source` must end in.
    #[track_caller]
    pub(crate) fn report(&mut self, source: &str) -> String {
        self.start(source).and_then(|()| self.finish(|_, _| {})).unwrap_err().to_string()
    }
}

/// Checks rows of `program => outcome`. A program may take several lines.
#[track_caller]
pub(crate) fn check_with(rows: &str, run: impl Fn(&str) -> String) {
    let (mut rest, mut wrong) = (rows.trim(), Vec::new());
    while !rest.is_empty() {
        let (source, after) = rest.split_once("=> ").expect("every row has an outcome");
        let (expected, after) = after.split_once('\n').unwrap_or((after, ""));
        let actual = run(source.trim());
        if actual != expected {
            wrong.push(format!("{}\n  gives {actual}\n    not {expected}", source.trim()));
        }
        rest = after;
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[track_caller]
pub(crate) fn check(rows: &str) {
    check_with(rows, |source| Rig::new().run(source));
}

/// `item` of each number below `count`, with `between` between.
pub(crate) fn each(count: usize, between: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(between)
}
