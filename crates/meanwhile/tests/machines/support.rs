//! A world that records what happens in it, states that speak, and both ways to run a machine.
//!
//! In a trace, `3 +a` is the `enter` of `a` in frame 3, `-a` its `exit`, and `a` its `stay`.

use std::fmt::Display;
use std::future::pending;

use meanwhile::machine::{self, Error, State};
use meanwhile::{Defer, Handle, Remote, Scheduler, Scope};

pub(crate) type Name = &'static str;
pub(crate) type Co = meanwhile::Co<World>;
pub(crate) type Blueprint = machine::Blueprint<Name, World>;
pub(crate) type Builder = machine::Builder<Name, World>;
pub(crate) type Machine = machine::Machine<Name, World>;
pub(crate) type MachineHandle = machine::MachineHandle<Name, World>;
pub(crate) type Next = machine::Next<Name>;

pub(crate) struct World {
    pub(crate) remote: Remote<World>,
    pub(crate) flags: Vec<Name>,
    pub(crate) count: u32,
    /// The machine that the host last started, and the scope that it was started in.
    pub(crate) started: Option<(MachineHandle, Scope)>,
    pub(crate) frame: u64,
    pub(crate) trace: Vec<String>,
}

impl World {
    pub(crate) fn say(&mut self, event: impl Display) {
        self.trace.push(format!("{} {event}", self.frame));
    }

    pub(crate) fn raise(&mut self, flag: Name) {
        self.flags.push(flag);
    }

    /// Lowers a flag, and returns whether it was up.
    pub(crate) fn lower(&mut self, flag: Name) -> bool {
        self.flags.extract_if(.., |raised| *raised == flag).count() > 0
    }
}

/// The condition that `flag` is up.
pub(crate) fn is(flag: Name) -> impl Fn(&mut World, &Machine) -> bool {
    move |world, _| world.flags.contains(&flag)
}

type Hook<R = ()> = Box<dyn Fn(&mut World, &Machine) -> R>;

/// A plain state that says each of its hooks, and then does what it was given.
pub(crate) struct Plain {
    name: Name,
    enter: Hook,
    stay: Option<Hook<Next>>,
    exit: Hook,
}

/// A state with no `stay`.
pub(crate) fn quiet(name: Name) -> Plain {
    Plain { name, enter: Box::new(|_, _| ()), stay: None, exit: Box::new(|_, _| ()) }
}

pub(crate) fn busy(name: Name) -> Plain {
    quiet(name).on_stay(|_, _| Next::Stay)
}

impl Plain {
    pub(crate) fn on_enter(self, hook: impl Fn(&mut World, &Machine) + 'static) -> Self {
        Self { enter: Box::new(hook), ..self }
    }

    pub(crate) fn on_stay(self, hook: impl Fn(&mut World, &Machine) -> Next + 'static) -> Self {
        Self { stay: Some(Box::new(hook)), ..self }
    }

    pub(crate) fn on_exit(self, hook: impl Fn(&mut World, &Machine) + 'static) -> Self {
        Self { exit: Box::new(hook), ..self }
    }

    /// Starts a coroutine in the state's scope on entry.
    pub(crate) fn running(self, body: impl AsyncFn(Co) + Copy + 'static) -> Self {
        self.on_enter(move |world, machine| {
            world.remote.start_in(machine.state_scope().unwrap(), async move |co| body(co).await);
        })
    }
}

impl State<Name, World> for Plain {
    fn enter(&self, world: &mut World, machine: &Machine) {
        world.say(format_args!("+{}", self.name));
        (self.enter)(world, machine);
    }

    fn stay(&self, world: &mut World, machine: &Machine) -> Next {
        world.say(self.name);
        self.stay.as_ref().expect("`stays` is false")(world, machine)
    }

    fn exit(&self, world: &mut World, machine: &Machine) {
        world.say(format_args!("-{}", self.name));
        (self.exit)(world, machine);
    }

    fn stays(&self) -> bool {
        self.stay.is_some()
    }
}

/// Adds states under their own names. The first is the default.
pub(crate) fn states(b: &mut Builder, states: impl IntoIterator<Item = Plain>) {
    for (position, state) in states.into_iter().enumerate() {
        if position == 0 {
            b.default(state.name);
        }
        b.state(state.name, state);
    }
}

/// Adds a region of quiet states. The first is the default.
pub(crate) fn region(b: &mut Builder, name: Name, inside: &[Name]) {
    b.nested(name, quiet(name), |b| states(b, inside.iter().copied().map(quiet)));
}

/// An effect that says `text`.
pub(crate) fn says(text: Name) -> impl Fn(&mut World, &Machine) {
    move |world, _| world.say(text)
}

/// The message of the error that `build` gives, less its place.
#[track_caller]
pub(crate) fn refusal(declare: impl FnOnce(&mut Builder)) -> String {
    message(&Blueprint::build("m", declare).unwrap_err())
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Hit(pub(crate) u32);

pub(crate) fn build(declare: impl FnOnce(&mut Builder)) -> Blueprint {
    Blueprint::build("m", declare).unwrap()
}

/// Says `from>to` after each transition.
pub(crate) fn observed(blueprint: &Blueprint) -> Blueprint {
    blueprint.observed(|world, _, change| {
        world.say(format_args!("{}>{}", change.from.unwrap_or(&""), change.to.unwrap_or(&"")));
    })
}

pub(crate) trait Script: Copy {
    fn say(self, event: impl Display);

    /// A cleanup that says `event`.
    fn guard(self, event: Name) -> Defer;

    /// Waits for ever, and says `event` when ended.
    async fn hold<T>(self, event: Name) -> T {
        let _guard = self.guard(event);
        pending().await
    }
}

impl Script for Co {
    fn say(self, event: impl Display) {
        self.with(|world| world.say(event));
    }

    fn guard(self, event: Name) -> Defer {
        self.defer(move |world| world.say(event))
    }
}

pub(crate) struct Host {
    pub(crate) scheduler: Scheduler<World>,
    pub(crate) world: World,
    /// A child of the root, in which machines are started.
    pub(crate) scope: Scope,
    by_hand: Option<Machine>,
    errors: Vec<String>,
}

/// Plays the same story by hand and in a scope.
pub(crate) fn both_ways(blueprint: &Blueprint, play: impl Fn(&mut Host)) {
    println!("by hand");
    play(&mut Host::by_hand(blueprint));
    println!("in a scope");
    play(&mut Host::in_scope(blueprint).0);
}

impl Host {
    pub(crate) fn new() -> Self {
        let mut scheduler = Scheduler::new();
        let (remote, scope) = (scheduler.remote(), scheduler.new_scope(scheduler.root()));
        let world =
            World { remote, flags: vec![], count: 0, started: None, frame: 0, trace: vec![] };
        Self { scheduler, world, scope, by_hand: None, errors: vec![] }
    }

    pub(crate) fn by_hand(blueprint: &Blueprint) -> Self {
        let mut host = Self::new();
        match blueprint.start(&mut host.world, ()) {
            Ok(machine) => host.by_hand = Some(machine),
            Err(error) => host.errors.push(message(&error)),
        }
        host
    }

    #[track_caller]
    pub(crate) fn in_scope(blueprint: &Blueprint) -> (Self, MachineHandle) {
        let mut host = Self::new();
        let machine = host.start_machine(blueprint);
        (host, machine)
    }

    #[track_caller]
    pub(crate) fn start_machine(&mut self, blueprint: &Blueprint) -> MachineHandle {
        let machine = self.scheduler.start_machine_in(self.scope, &mut self.world, blueprint, ());
        self.world.started = Some((machine.clone(), self.scope));
        machine
    }

    /// Starts a coroutine in the root scope.
    #[track_caller]
    pub(crate) fn start<F>(&mut self, body: impl FnOnce(Co) -> F + 'static) -> Handle
    where
        F: Future<Output = ()> + 'static,
    {
        self.scheduler.start(&mut self.world, body)
    }

    pub(crate) fn machine(&self) -> &Machine {
        self.by_hand.as_ref().unwrap_or_else(|| &self.world.started.as_ref().unwrap().0)
    }

    #[track_caller]
    pub(crate) fn change(&self, next: impl Into<Next>) {
        self.machine().change(next).unwrap();
    }

    #[track_caller]
    pub(crate) fn send(&self, event: Name) {
        assert!(self.machine().send(event), "no transition names `{event}`");
    }

    /// Runs frames, or ticks, of a tenth of a second.
    pub(crate) fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.world.frame += 1;
            self.scheduler.frame(&mut self.world, 0.1);
            self.with_hand(|machine, world| machine.tick(world, 0.1));
        }
    }

    pub(crate) fn stop_machine(&mut self) {
        self.with_hand(Machine::stop);
        if let Some((machine, _)) = self.world.started.clone() {
            self.scheduler.stop(&mut self.world, machine.handle());
        }
    }

    pub(crate) fn with_hand(
        &mut self,
        f: impl FnOnce(&mut Machine, &mut World) -> Result<(), Error>,
    ) {
        let error = self.by_hand.as_mut().and_then(|machine| f(machine, &mut self.world).err());
        self.errors.extend(error.iter().map(message));
    }

    /// Takes the messages of the errors and panics so far, less their places.
    pub(crate) fn errors(&mut self) -> Vec<String> {
        let panics = self.scheduler.take_panics();
        self.errors.drain(..).chain(panics.iter().map(|panic| message(&panic.message()))).collect()
    }

    /// Asserts all that has happened since the last call, and that no error is left untaken.
    #[track_caller]
    pub(crate) fn expect(&mut self, trace: &str) {
        assert_eq!(self.errors(), [""; 0]);
        assert_eq!(std::mem::take(&mut self.world.trace).join(", "), trace);
    }

    /// Runs `frames`, and then asserts as [`expect`](Self::expect) does.
    #[track_caller]
    pub(crate) fn after(&mut self, frames: u32, trace: &str) {
        self.frames(frames);
        self.expect(trace);
    }

    /// The same as `expect`, and that the machine has ended and left no coroutine or scope behind.
    #[track_caller]
    pub(crate) fn expect_end(&mut self, trace: &str) {
        self.expect(trace);
        let dump = self.scheduler.dump();
        assert_eq!((self.scheduler.len(), dump.coroutines().count()), (0, 0), "{dump}");
        assert!(dump.scopes.iter().all(|it| it.depth == 0 || it.scope == self.scope), "{dump:?}");
        if self.by_hand.is_some() || self.world.started.is_some() {
            assert_eq!((self.machine().has_ended(), self.machine().current()), (true, None));
        }
    }
}

fn message(error: &impl Display) -> String {
    let text = error.to_string();
    text.split_once("machine `m`: ").map_or(&*text, |(_, message)| message).to_owned()
}

/// Replaces each place in `file` with the `@mark` that ends that line of its `source`.
pub(crate) fn with_marks(text: &str, file: &str, source: &str) -> String {
    let prefix = format!("{file}:");
    let mut parts = text.split(&prefix);
    let mut marked = parts.next().unwrap_or_default().to_owned();
    let is_digit = |letter: char| letter.is_ascii_digit();
    for part in parts {
        let rest = part.trim_start_matches(is_digit);
        let line: usize = part[..part.len() - rest.len()].parse().unwrap();
        let mark = source.lines().nth(line - 1).unwrap().rsplit_once("// @");
        marked += &mark.map_or(format!("line {line}"), |(_, mark)| format!("@{mark}"));
        let column = rest.strip_prefix(':').filter(|column| column.starts_with(is_digit));
        marked += column.map_or(rest, |column| column.trim_start_matches(is_digit));
    }
    marked
}
