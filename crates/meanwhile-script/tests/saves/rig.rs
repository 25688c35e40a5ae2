//! A CPU that can be replaced, through bytes, by a new one.

use std::time::Duration;

use meanwhile::{Detector, WaitTime};
use meanwhile_script::{
    Cpu, Error, Host, Limits, MemoryTerminal, MemoryVolume, Object, Program, SavedCpu, Status, This,
};
use serde::{Deserialize, Serialize};

pub(crate) const STEP: Duration = Duration::from_millis(20);

/// What the host has been asked to do.
pub(crate) type Log = Vec<String>;

/// Ends after so many checks, and gives the milliseconds that they took.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Countdown(pub(crate) u64);

impl Detector<Log> for Countdown {
    type Output = f64;

    fn begin(&mut self, log: &mut Log, _: WaitTime) {
        log.push(format!("begin {}", self.0));
    }

    fn check(&mut self, _: &mut Log, time: WaitTime) -> Option<f64> {
        let is_over = self.0 == 0;
        self.0 = self.0.saturating_sub(1);
        is_over.then(|| time.elapsed().as_millis() as f64)
    }

    fn cancel(&mut self, log: &mut Log) {
        log.push(format!("cancel {}", self.0));
    }

    fn describe(&self) -> String {
        format!("{} checks to go", self.0)
    }
}

pub(crate) fn host() -> Host<Log> {
    let mut host = Host::<Log>::new();
    host.function("note", |log: &mut Log, text: String| log.push(text))
        .control("throttle", |log, value: Option<f64>| log.push(format!("throttle {value:?}")))
        .variable("door", |_| Object::new("Door", 3))
        .durable_function("countdown", |_: &mut Log, checks: u32| Countdown(checks.into()))
        .durable_method("Door", "open", |_: &mut Log, This(id): This| {
            Ok::<_, String>(Countdown(id))
        })
        .waiting_function("dawdle", |_: &mut Log| Countdown(2));
    host
}

pub(crate) struct Rig {
    pub(crate) cpu: Cpu<Log>,
    pub(crate) log: Log,
    pub(crate) terminal: MemoryTerminal,
    host: Host<Log>,
    volumes: Vec<MemoryVolume>,
}

impl Rig {
    pub(crate) fn new(host: &Host<Log>, limits: Limits, volumes: &[MemoryVolume]) -> Self {
        let (cpu, terminal) = (Cpu::with_limits(host, limits), MemoryTerminal::new());
        let (host, volumes) = (host.clone(), volumes.to_vec());
        let mut rig = Self { cpu, log: Log::new(), terminal, host, volumes };
        rig.plug_in();
        rig
    }

    pub(crate) fn empty() -> Self {
        Self::new(&host(), Limits::default(), &[])
    }

    #[track_caller]
    pub(crate) fn running(source: &str) -> Self {
        let mut rig = Self::empty();
        rig.start(source);
        rig
    }

    fn plug_in(&mut self) {
        self.cpu.set_terminal(self.terminal.clone());
        for (number, volume) in self.volumes.iter().enumerate() {
            self.cpu.add_volume(if number == 0 { "Archive" } else { "" }, volume.clone());
        }
    }

    #[track_caller]
    pub(crate) fn start(&mut self, source: &str) {
        self.cpu.start(&mut self.log, &Program::compile("test.ks", source).unwrap(), &[]).unwrap();
    }

    /// What is printed goes in the log, after what the host did.
    pub(crate) fn tick(&mut self) -> Result<Status, Error> {
        let status = self.cpu.tick(&mut self.log, STEP);
        self.log.extend(self.terminal.take_output().lines().map(str::to_owned));
        status
    }

    #[track_caller]
    pub(crate) fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| _ = self.tick().unwrap());
    }

    #[track_caller]
    pub(crate) fn reload(&mut self) {
        let save = SavedCpu::from_bytes(self.cpu.save().unwrap().as_bytes()).unwrap();
        self.cpu = Cpu::new(&self.host);
        self.plug_in();
        self.cpu.load(&save).unwrap();
    }
}

/// Plays two rigs that are alike to their end, and reloads the second before each tick. They must never
/// differ in anything.
#[track_caller]
pub(crate) fn play_reloading(make: impl Fn() -> Rig) -> (Log, Result<Status, Error>) {
    let (mut steady, mut reloaded) = (make(), make());
    for tick in 0..100_000 {
        reloaded.reload();
        let status = steady.tick();
        assert_eq!((&reloaded.tick(), &reloaded.log), (&status, &steady.log), "at tick {tick}");
        assert_eq!(reloaded.cpu.save(), steady.cpu.save(), "at tick {tick}");
        if !matches!(status, Ok(Status::Running | Status::Rebooting)) {
            reloaded.reload();
            assert_eq!(reloaded.cpu.status(), steady.cpu.status());
            return (reloaded.log, status);
        }
    }
    panic!("it did not end: {}", steady.cpu.describe());
}

/// A save of these bytes, with the checksum at their end put right.
pub(crate) fn resealed(mut bytes: Vec<u8>) -> Result<SavedCpu, Error> {
    let (sealed, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(sealed).to_le_bytes();
    SavedCpu::from_bytes(bytes)
}
