//! A CPU with a terminal, and a world that records what happens to it.

use std::time::Duration;

use meanwhile::{Detector, WaitTime};
use meanwhile_script::{Cpu, Error, Host, Limits, MemoryTerminal, Program, Status, Volume};

pub(crate) const STEP: Duration = Duration::from_millis(20);

#[derive(Default, Clone)]
pub(crate) struct World {
    pub(crate) log: Vec<String>,
    pub(crate) numbers: [f64; 3],
}

pub(crate) struct Rig {
    pub(crate) cpu: Cpu<World>,
    pub(crate) world: World,
    pub(crate) terminal: MemoryTerminal,
}

impl Rig {
    pub(crate) fn new(host: &Host<World>) -> Self {
        Self::with_limits(host, Limits::default())
    }

    pub(crate) fn with_limits(host: &Host<World>, limits: Limits) -> Self {
        let (mut cpu, terminal) = (Cpu::with_limits(host, limits), MemoryTerminal::new());
        cpu.set_terminal(terminal.clone());
        cpu.__collect_always(true);
        Self { cpu, world: World::default(), terminal }
    }

    pub(crate) fn on(volume: impl Volume + 'static) -> Self {
        let mut rig = Self::new(&Host::new());
        rig.cpu.add_volume("Archive", volume);
        rig
    }

    #[track_caller]
    pub(crate) fn start(&mut self, source: &str) {
        let program = Program::compile("test.ks", source).unwrap();
        self.cpu.start(&mut self.world, &program, &[]).unwrap();
    }

    #[track_caller]
    pub(crate) fn ticks(&mut self, count: u32) -> Status {
        (0..count).for_each(|_| _ = self.cpu.tick(&mut self.world, STEP).unwrap());
        self.cpu.status()
    }

    /// The lines printed since the last time, joined by `|`.
    pub(crate) fn printed(&self) -> String {
        self.terminal.take_output().lines().collect::<Vec<_>>().join("|")
    }

    #[track_caller]
    pub(crate) fn try_run(&mut self, source: &str) -> Result<String, Error> {
        self.start(source);
        for _ in 0..100_000 {
            if self.cpu.tick(&mut self.world, STEP)? != Status::Running {
                return Ok(self.printed());
            }
        }
        panic!("`{source}` did not end");
    }

    #[track_caller]
    pub(crate) fn run(&mut self, source: &str) -> String {
        self.try_run(source).unwrap()
    }

    /// The message of the error that `source` must end in.
    #[track_caller]
    pub(crate) fn fail(&mut self, source: &str) -> String {
        let error = self.try_run(source).expect_err(source);
        assert_eq!(error.file(), Some("test.ks"), "{error}");
        error.message().to_owned()
    }
}

/// Waits for the world's first number to reach this, and gives the milliseconds that it took.
#[derive(Clone)]
pub(crate) struct Reaches(pub(crate) f64);

impl Detector<World> for Reaches {
    type Output = Result<u32, &'static str>;

    fn begin(&mut self, world: &mut World, _: WaitTime) {
        world.log.push(format!("begin {}", self.0));
    }

    fn check(&mut self, world: &mut World, time: WaitTime) -> Option<Self::Output> {
        assert!(world.numbers[1] == 0.0, "broken");
        match world.numbers[0] {
            ..0.0 => Some(Err("it fell")),
            number => (number >= self.0).then(|| Ok(time.elapsed().as_millis() as u32)),
        }
    }

    fn cancel(&mut self, world: &mut World) {
        world.log.push(format!("cancel {}", self.0));
    }

    fn describe(&self) -> String {
        format!("for {}", self.0)
    }
}

/// Has `reach(number)` and a `throttle`.
pub(crate) fn flying_host() -> Host<World> {
    let mut host = Host::<World>::new();
    host.waiting_function("reach", |_: &mut World, number: f64| Reaches(number))
        .control("throttle", |world, value: Option<f64>| world.log.push(format!("{value:?}")));
    host
}
