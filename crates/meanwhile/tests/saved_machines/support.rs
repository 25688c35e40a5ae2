//! A world that can be saved, states that speak, and ways to play a game with and without loads.
//!
//! In a trace, `3 +a` is the `enter` of `a` in frame 3, and `-a` its `exit`.

use std::fmt::Display;

use meanwhile::durable::{Error, ErrorKind, Save, SaveCheck};
use meanwhile::machine::{self, SavedMachine, State};
use meanwhile::{Defer, Handle, Remote, Scheduler};
use serde::{Deserialize, Serialize};

pub(crate) type Name = &'static str;
pub(crate) type Co = meanwhile::durable::DurableCo<World>;
pub(crate) type Blueprint = machine::Blueprint<Name, World, u8>;
pub(crate) type Builder = machine::Builder<Name, World, u8>;
pub(crate) type Machine = machine::Machine<Name, World, u8>;
pub(crate) type MachineHandle = machine::MachineHandle<Name, World, u8>;
pub(crate) type Next = machine::Next<Name>;

/// The part of the world that is saved.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub(crate) frame: u64,
    pub(crate) dice: Dice,
    pub(crate) flags: [bool; 3],
    pub(crate) machines: Vec<Handle>,
    pub(crate) trace: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 ^ self.0 >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize % limit
    }
}

pub(crate) struct World {
    pub(crate) remote: Remote<World>,
    pub(crate) facts: Facts,
}

impl World {
    pub(crate) fn new(facts: Facts, scheduler: &mut Scheduler<Self>) -> Self {
        Self { remote: scheduler.remote(), facts }
    }

    pub(crate) fn say(&mut self, event: impl Display) {
        self.facts.trace.push(format!("{} {event}", self.facts.frame));
    }

    /// Says an error without its line, which a save does not hold.
    pub(crate) fn say_error(&mut self, error: impl Display) {
        let text = error.to_string();
        self.say(text.split_once("`: ").map_or(&*text, |(_, message)| message));
    }

    pub(crate) fn machine(&self, which: usize) -> Option<MachineHandle> {
        self.remote.machine(*self.facts.machines.get(which)?)
    }
}

/// A state that says its `enter` and `exit`.
pub(crate) struct Quiet(pub(crate) Name);

impl State<Name, World, u8> for Quiet {
    fn enter(&self, world: &mut World, _: &Machine) {
        world.say(format_args!("+{}", self.0));
    }

    fn exit(&self, world: &mut World, _: &Machine) {
        world.say(format_args!("-{}", self.0));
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

pub(crate) fn build(declare: impl FnOnce(&mut Builder)) -> Blueprint {
    Blueprint::build("m", declare).unwrap()
}

pub(crate) fn say(co: Co, event: impl Display) {
    co.with(|world| world.say(&event));
}

pub(crate) fn guard(co: Co, event: Name) -> Defer {
    co.defer(move |world| world.say(event))
}

pub(crate) fn start(scheduler: &mut Scheduler<World>, world: &mut World, blueprint: &Blueprint) {
    let subject = world.facts.machines.len() as u8;
    let machine = scheduler.start_machine(world, blueprint, subject);
    world.facts.machines.push(machine.handle());
    say_errors(scheduler, world);
}

pub(crate) fn say_errors(scheduler: &mut Scheduler<World>, world: &mut World) {
    scheduler.take_panics().iter().for_each(|panic| world.say_error(panic.message()));
}

fn frame(scheduler: &mut Scheduler<World>, world: &mut World) {
    world.facts.frame += 1;
    scheduler.frame(world, 0.1);
}

pub(crate) struct Game {
    pub(crate) scheduler: Scheduler<World>,
    pub(crate) world: World,
}

impl Game {
    pub(crate) fn new(register: impl FnOnce(&mut Scheduler<World>)) -> Self {
        let mut scheduler = Scheduler::new();
        register(&mut scheduler);
        Self { world: World::new(Facts::default(), &mut scheduler), scheduler }
    }

    pub(crate) fn knowing(blueprint: &Blueprint) -> Self {
        Self::new(|scheduler| scheduler.register_machine(blueprint))
    }

    pub(crate) fn running(blueprint: &Blueprint) -> Self {
        let mut game = Self::knowing(blueprint);
        game.start(blueprint);
        game
    }

    pub(crate) fn start(&mut self, blueprint: &Blueprint) {
        start(&mut self.scheduler, &mut self.world, blueprint);
    }

    #[track_caller]
    pub(crate) fn machine(&self) -> MachineHandle {
        self.scheduler.machine(self.world.facts.machines[0]).unwrap()
    }

    #[track_caller]
    pub(crate) fn save(&self) -> Save {
        self.scheduler.save_with(&self.world.facts).unwrap()
    }

    pub(crate) fn load(&mut self, save: &Save) -> Result<(), Error> {
        self.scheduler.load(save)?;
        self.world.facts = save.game()?;
        Ok(())
    }

    /// Runs frames of a tenth of a second, and takes the trace so far.
    pub(crate) fn after(&mut self, frames: u32) -> String {
        for _ in 0..frames {
            frame(&mut self.scheduler, &mut self.world);
            say_errors(&mut self.scheduler, &mut self.world);
        }
        std::mem::take(&mut self.world.facts.trace).join(", ")
    }
}

/// Plays a game in which `input` follows each frame, so that what it queues is saved. Checks that a load
/// at any frame changes nothing, in a new scheduler or in the same one, and returns the trace.
#[track_caller]
pub(crate) fn check_in_scope(
    frames: u64,
    register: impl Fn(&mut Scheduler<World>),
    begin: impl Fn(&mut Scheduler<World>, &mut World),
    input: impl Fn(&mut Scheduler<World>, &mut World),
) -> String {
    let play = |scheduler: &mut Scheduler<World>, world: &mut World| {
        frame(scheduler, world);
        input(scheduler, world);
        scheduler.flush(world);
        say_errors(scheduler, world);
    };
    let never_stopped = SaveCheck::new(&register)
        .each_frame(|scheduler, world, _| play(scheduler, world))
        .run_with(frames, Facts::default(), |world| &world.facts, World::new, &begin);

    let mut game = Game::new(&register);
    begin(&mut game.scheduler, &mut game.world);
    for _ in 0..frames {
        let save = game.save();
        (0..2).for_each(|_| play(&mut game.scheduler, &mut game.world));
        game.load(&save).unwrap();
        play(&mut game.scheduler, &mut game.world);
    }
    assert_eq!(game.world.facts, never_stopped.facts, "with a rollback in every frame");
    game.after(0)
}

/// The same for a machine that is ticked by hand, and replaced by a loaded one before every tick.
#[track_caller]
pub(crate) fn check_by_hand(
    frames: u64,
    blueprint: &Blueprint,
    dice: &Dice,
    input: impl Fn(&Machine, &mut World),
) -> String {
    let play = |reloads: bool| {
        let mut world = Game::new(|_| ()).world;
        world.facts.dice = dice.clone();
        let mut saves = Vec::new();
        let Ok(mut machine) = blueprint.start(&mut world, 0) else { return (world.facts, saves) };
        for frame in 1..=frames {
            let saved = machine.save().unwrap();
            if reloads {
                machine = blueprint.load(&from_bytes(&to_bytes(&saved)), 0).unwrap();
            }
            saves.push(saved);
            world.facts.frame = frame;
            if let Err(error) = machine.tick(&mut world, 0.1) {
                world.say_error(error);
            }
            input(&machine, &mut world);
        }
        (world.facts, saves)
    };
    let (never_stopped, reloaded) = (play(false), play(true));
    assert_eq!(reloaded, never_stopped);
    reloaded.0.trace.join(", ")
}

/// The bytes that a saved machine gives to serde.
pub(crate) fn to_bytes(saved: &SavedMachine) -> Vec<u8> {
    postcard::from_bytes(postcard::to_slice(saved, &mut [0; 4096]).unwrap()).unwrap()
}

pub(crate) fn from_bytes(bytes: &[u8]) -> SavedMachine {
    postcard::from_bytes(postcard::to_slice(bytes, &mut [0; 4096]).unwrap()).unwrap()
}

/// Asserts an error's kind, and that its message has each of `parts`.
#[track_caller]
pub(crate) fn assert_fails<T>(outcome: Result<T, Error>, kind: ErrorKind, parts: &[&str]) {
    let Err(error) = outcome else { panic!("it did not fail") };
    assert_eq!(error.kind(), kind, "{error}");
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
}
