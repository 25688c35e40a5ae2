//! Plays one scene with plain bodies, with durable ones, and through a load or a rollback in every frame.
//!
//! In a trace, `3 a@250` says that `a` happened in frame 3, when its scope's clock read 250 ms.

use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use meanwhile::durable::{DurableCo, Routine, Save};
use meanwhile::machine::{self, State};
use meanwhile::{Co, Handle, Remote, Scheduler, Scope, Signal};
use serde::{Deserialize, Serialize};

pub(crate) type Name = &'static str;
pub(crate) type Blueprint = machine::Blueprint<Name, World>;
pub(crate) type Builder = machine::Builder<Name, World>;
pub(crate) type Machine = machine::Machine<Name, World>;
pub(crate) type MachineHandle = machine::MachineHandle<Name, World>;

const PART: Routine<String> = Routine::new("part", 1);

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) frame: u64,
    pub(crate) x: f32,
    pub(crate) count: u32,
    pub(crate) flag: bool,
    /// A scope under the root.
    pub(crate) scene: Scope,
    pub(crate) bell: Signal<()>,
    pub(crate) handle: Handle,
    pub(crate) trace: Vec<String>,
}

impl World {
    pub(crate) fn say(&mut self, event: impl Display) {
        self.trace.push(format!("{} {event}", self.frame));
    }
}

/// What a plain body and a durable one write differently.
pub(crate) trait Script: Copy {
    fn say(self, event: impl Display);
    fn ask(self, f: impl Fn(&Remote<World>));
    async fn hear(self);

    async fn after(self, wait: impl IntoFuture, event: impl Display) {
        wait.await;
        self.say(event);
    }
}

fn timed(event: impl Display, now: Duration) -> String {
    format!("{event}@{:.0}", now.as_secs_f64() * 1e3)
}

impl Script for Co<World> {
    fn say(self, event: impl Display) {
        self.with(|world| world.say(timed(event, self.now())));
    }

    fn ask(self, f: impl Fn(&Remote<World>)) {
        self.with(|_| f(&self.remote()));
    }

    async fn hear(self) {
        self.with(|world| world.bell).await;
    }
}

impl Script for DurableCo<World> {
    fn say(self, event: impl Display) {
        self.with(|world| world.say(timed(&event, self.now())));
    }

    fn ask(self, f: impl Fn(&Remote<World>)) {
        self.with_remote(f);
    }

    async fn hear(self) {
        self.listen(self.with(|world| world.bell)).await;
    }
}

/// A state that says its `enter`.
pub(crate) struct Quiet(pub(crate) Name);

impl State<Name, World> for Quiet {
    fn enter(&self, world: &mut World, _: &Machine) {
        world.say(format_args!("+{}", self.0));
    }

    fn stays(&self) -> bool {
        false
    }
}

/// Adds quiet states. The first is the default.
pub(crate) fn states(b: &mut Builder, names: &[Name]) {
    b.default(names[0]);
    names.iter().for_each(|&name| _ = b.state(name, Quiet(name)));
}

type Body<C> = Rc<dyn Fn(C, String) -> LocalBoxFuture<'static, ()>>;

/// The parts of a scene, by name.
#[derive(Clone)]
pub(crate) struct Cast {
    pub(crate) plain: Body<Co<World>>,
    pub(crate) durable: Body<DurableCo<World>>,
    pub(crate) blueprint: Option<Blueprint>,
}

macro_rules! cast {
    (|$co:ident| $($name:literal => $body:expr),* $(,)?) => {
        crate::support::Cast {
            plain: cast!(@ $co $($name $body)*),
            durable: cast!(@ $co $($name $body)*),
            blueprint: None,
        }
    };
    (@ $co:ident $($name:literal $body:expr)*) => {
        std::rc::Rc::new(|$co, name| Box::pin(async move {
            match &*name {
                $($name => $body,)*
                _ => panic!("no part is called {name}"),
            }
        }))
    };
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Mode {
    Plain,
    Durable,
    Reloaded,
    RolledBack,
}

impl Cast {
    pub(crate) fn with_machine(self, declare: impl FnOnce(&mut Builder)) -> Self {
        Self { blueprint: Some(Blueprint::build("m", declare).unwrap()), ..self }
    }

    pub(crate) fn check(&self, play: impl Fn(&mut Host)) {
        for mode in [Mode::Plain, Mode::Durable, Mode::Reloaded, Mode::RolledBack] {
            play(&mut self.host(mode));
        }
    }

    pub(crate) fn host(&self, mode: Mode) -> Host {
        let mut scheduler = self.scheduler();
        let (root, bell) = (scheduler.root(), scheduler.new_signal());
        let scene = scheduler.new_scope(root);
        let world = World { scene, bell, ..World::default() };
        Host { scheduler, world, root, scene, mode, cast: self.clone() }
    }

    fn scheduler(&self) -> Scheduler<World> {
        let (mut scheduler, body) = (Scheduler::new(), self.durable.clone());
        scheduler.register_routine(PART, async move |co, name| body(co, name).await);
        self.blueprint.iter().for_each(|blueprint| scheduler.register_machine(blueprint));
        scheduler
    }
}

pub(crate) struct Host {
    pub(crate) scheduler: Scheduler<World>,
    pub(crate) world: World,
    pub(crate) root: Scope,
    pub(crate) scene: Scope,
    pub(crate) mode: Mode,
    cast: Cast,
}

impl Host {
    pub(crate) fn start_in(&mut self, scope: Scope, name: &str) -> Handle {
        let (name, body) = (name.to_owned(), self.cast.plain.clone());
        match self.mode {
            Mode::Plain => {
                self.scheduler.start_in(scope, &mut self.world, move |co| body(co, name))
            }
            _ => self.scheduler.start_routine_in(scope, &mut self.world, PART, name),
        }
    }

    pub(crate) fn start(&mut self, name: &str) -> Handle {
        self.start_in(self.scene, name)
    }

    pub(crate) fn start_outside(&mut self, name: &str) -> Handle {
        self.start_in(self.root, name)
    }

    pub(crate) fn start_machine(&mut self) -> Handle {
        let blueprint = self.cast.blueprint.as_ref().unwrap();
        let machine = self.scheduler.start_machine_in(self.scene, &mut self.world, blueprint, ());
        self.world.handle = machine.handle();
        machine.handle()
    }

    pub(crate) fn machine(&self) -> MachineHandle {
        self.scheduler.machine(self.world.handle).unwrap()
    }

    pub(crate) fn inner_scope(&mut self) -> Scope {
        self.scheduler.new_scope(self.scene)
    }

    pub(crate) fn be_exact(&mut self) {
        self.scheduler.set_exact_time(self.scene, true);
    }

    pub(crate) fn skip(&mut self) {
        self.scheduler.set_skipping(self.scene, true);
    }

    pub(crate) fn is_skipping(&self) -> bool {
        self.scheduler.is_skipping(self.scene)
    }

    pub(crate) fn millis(&self, scope: Scope) -> u128 {
        (self.scheduler.time(scope).unwrap().now.as_micros() + 500) / 1000
    }

    #[track_caller]
    pub(crate) fn save(&self) -> Save {
        self.scheduler.save_with(&self.world).unwrap()
    }

    #[track_caller]
    pub(crate) fn load(&mut self, save: &Save) {
        self.scheduler.load(save).unwrap();
        self.world = save.game().unwrap();
    }

    pub(crate) fn step(&mut self, delta: f64) {
        self.scheduler.flush(&mut self.world);
        if matches!(self.mode, Mode::Reloaded | Mode::RolledBack) {
            self.assert_no_panics();
            let save = self.save();
            match self.mode {
                Mode::Reloaded => self.scheduler = self.cast.scheduler(),
                _ => (0..2).for_each(|_| self.scheduler.frame(&mut self.world, delta)),
            }
            self.load(&save);
        }
        self.world.frame += 1;
        self.scheduler.frame(&mut self.world, delta);
    }

    /// Runs frames of a tenth of a second.
    pub(crate) fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.step(0.1));
    }

    #[track_caller]
    pub(crate) fn assert_no_panics(&mut self) {
        let panics: Vec<_> = self.scheduler.take_panics().iter().map(|it| it.to_string()).collect();
        assert_eq!(panics, [""; 0], "{:?}", self.mode);
    }

    /// Runs frames of a tenth of a second, and asserts all that has happened since the last call.
    #[track_caller]
    pub(crate) fn expect(&mut self, frames: u32, trace: &str) {
        self.frames(frames);
        self.assert_no_panics();
        assert_eq!(std::mem::take(&mut self.world.trace).join(", "), trace, "{:?}", self.mode);
    }

    /// Takes the trace, less the frames' numbers.
    pub(crate) fn effects(&mut self) -> Vec<String> {
        self.assert_no_panics();
        self.world.trace.drain(..).map(|it| it.split_once(' ').unwrap().1.to_owned()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_dump_has(&self, words: &str) {
        let dump = self.scheduler.dump().to_string();
        assert!(dump.contains(words), "no `{words}` in:\n{dump}");
    }
}
