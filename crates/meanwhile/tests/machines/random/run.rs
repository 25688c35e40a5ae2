//! Plays a program, and records what happens.

use std::time::Duration;

use meanwhile::machine::{self, Blueprint, Next};
use meanwhile::{Remote, Scheduler};

use super::program::{Act, Key, Program, Term, Transition};

type Co = meanwhile::Co<World>;
type Machine = machine::Machine<Key, World>;
type MachineHandle = machine::MachineHandle<Key, World>;
type Builder = machine::Builder<Key, World>;

const STEP: Duration = Duration::from_millis(20);

/// A coroutine state has no hooks to tell of its entry and exit, so each is put in a machine that has.
/// Its key is that machine's plus this.
const BODY: Key = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    ByHand { is_observed: bool },
    InScope,
}

#[derive(Clone, PartialEq, Debug)]
pub(super) enum Event {
    Enter(Key),
    Stay {
        state: Key,
        frames_in_state: u32,
        path: Vec<Key>,
    },
    Exit(Key),
    Changed {
        from: Option<Key>,
        to: Option<Key>,
    },
    Asked(Next<Key>),
    // Coroutines, each known by the place of its first event.
    Began {
        id: usize,
        state: Key,
    },
    Sleeps {
        id: usize,
        frames: u32,
    },
    Resumed(usize),
    CleanedUp(usize),
    /// A coroutine has ended its own machine, and runs on to its next wait.
    RunsOn(usize),
    /// From here on, nothing may be entered.
    Doomed,
    Panicked,
    FrameBegan,
    FrameEnded,
    Reported(String),
    Left {
        coroutines: usize,
        scopes: usize,
    },
}

struct World {
    remote: Remote<World>,
    machine: Option<MachineHandle>,
    mode: Mode,
    tape: std::vec::IntoIter<Act>,
    flags: [bool; 3],
    is_condition_spoilt: bool,
    events: Vec<Event>,
}

#[derive(Clone, Copy, PartialEq)]
enum Actor {
    Host,
    Hook,
    Body(usize),
    Coroutine(usize),
    Cleanup,
}

impl World {
    fn act(&mut self, machine: &Machine, actor: Actor) -> Next<Key> {
        let act = self.tape.next().unwrap_or(Act::Nothing);
        self.perform(act, machine, actor)
    }

    fn perform(&mut self, act: Act, machine: &Machine, actor: Actor) -> Next<Key> {
        match act {
            Act::Change(next) if machine.change(next).is_ok() => {
                self.events.push(Event::Asked(next))
            }
            Act::Return(next) => return next,
            Act::Send(event) => _ = machine.send(event),
            Act::Ready => machine.ready(),
            Act::Toggle(flag) => self.flags[flag] ^= true,
            Act::Start => {
                if let (Some(scope), Some(&state)) = (machine.state_scope(), machine.current())
                    && matches!(actor, Actor::Host | Actor::Body(_) | Actor::Coroutine(_))
                {
                    self.start(scope, state % BODY);
                }
            }
            Act::Panic if actor != Actor::Host => {
                self.panic(matches!(actor, Actor::Hook | Actor::Body(_)))
            }
            Act::SpoilCondition => self.is_condition_spoilt = true,
            Act::Stop | Act::Close if self.mode == Mode::InScope => {
                let machine = self.machine.as_ref().expect("it is stored before it starts");
                match act {
                    Act::Stop => _ = self.remote.stop(machine.handle()),
                    _ => self.remote.close(machine.scope()),
                }
                self.events.push(Event::Doomed);
                if let Actor::Body(id) | Actor::Coroutine(id) = actor {
                    self.events.push(Event::RunsOn(id));
                }
            }
            _ => (),
        }
        Next::Stay
    }

    fn start(&mut self, scope: meanwhile::Scope, state: Key) {
        self.remote.start_in(scope, async move |co| _ = live(co, state, Actor::Coroutine).await);
    }

    /// Unwinds without the cost of a printed message.
    fn panic(&mut self, is_fatal: bool) {
        self.events.push(Event::Panicked);
        self.events.extend(is_fatal.then_some(Event::Doomed));
        std::panic::resume_unwind(Box::new("boom"));
    }
}

/// Acts, with every kind of wait in between, until it is told to return. A body acts at once.
async fn live(co: Co, state: Key, actor: fn(usize) -> Actor) -> Next<Key> {
    let (id, machine) = co.with(|world| (world.events.len(), world.machine.clone().unwrap()));
    co.with(|world| world.events.push(Event::Began { id, state }));
    let for_cleanup = machine.clone();
    let _guard = co.defer(move |world| {
        world.events.push(Event::CleanedUp(id));
        world.act(&for_cleanup, Actor::Cleanup);
    });
    for round in id.. {
        if round > id || actor(id) == Actor::Body(id) {
            let next = co.with(|world| world.act(&machine, actor(id)));
            if next != Next::Stay {
                return next;
            }
        }
        match round % 5 {
            0 => co.next_frame().await,
            1 => co.fixed_update().await,
            2 => co.late_update().await,
            kind => {
                let frames = kind as u32 - 2;
                co.with(|world| world.events.push(Event::Sleeps { id, frames }));
                co.sleep(STEP * frames).await;
            }
        }
        co.with(|world| world.events.push(Event::Resumed(id)));
    }
    Next::Stay
}

struct Hooks {
    key: Key,
    stays: bool,
}

impl Hooks {
    fn act(&self, world: &mut World, machine: &Machine) -> Next<Key> {
        if let [Act::Start, ..] = world.tape.as_slice()
            && let Some(scope) = machine.state_scope()
        {
            world.start(scope, self.key);
        }
        world.act(machine, Actor::Hook)
    }
}

impl machine::State<Key, World> for Hooks {
    fn enter(&self, world: &mut World, machine: &Machine) {
        world.events.push(Event::Enter(self.key));
        self.act(world, machine);
    }

    fn stay(&self, world: &mut World, machine: &Machine) -> Next<Key> {
        // A machine may put off its bookkeeping until someone looks, so not every `stay` does.
        if world.tape.len().is_multiple_of(2) {
            let frames_in_state = (machine.time_in_state().as_nanos() / STEP.as_nanos()) as u32;
            let path = machine.path().into_iter().copied().filter(|&key| key < BODY).collect();
            world.events.push(Event::Stay { state: self.key, frames_in_state, path });
        }
        self.act(world, machine)
    }

    fn exit(&self, world: &mut World, machine: &Machine) {
        world.events.push(Event::Exit(self.key));
        self.act(world, machine);
    }

    fn stays(&self) -> bool {
        self.stays
    }
}

fn declare(b: &mut Builder, program: &Program, parent: Option<Key>, mode: Mode) {
    b.default(program.children(parent).next().unwrap());
    for key in program.children(parent) {
        let state = &program.states[key];
        let (hooks, is_machine) = (Hooks { key, stays: state.stays }, is_machine(program, key));
        let options = if is_machine {
            b.nested(key, hooks, |b| {
                declare(b, program, Some(key), mode);
                state.has_history.then(|| b.history());
            })
        } else if state.is_coroutine && mode == Mode::InScope {
            b.nested(key, hooks, |b| {
                let body =
                    b.coroutine(BODY + key, async move |co, _| live(co, key, Actor::Body).await);
                state.holds.then(|| body.holds());
                b.default(BODY + key);
            });
            continue;
        } else {
            b.state(key, hooks)
        };
        state.holds.then(|| options.holds());
    }
    let is_here = |it: &&Transition| program.states[it.from].parent == parent;
    program.transitions.iter().filter(is_here).for_each(|it| declare_transition(b, program, it));
}

fn is_machine(program: &Program, key: Key) -> bool {
    program.children(Some(key)).next().is_some()
}

fn declare_transition(b: &mut Builder, program: &Program, declared: &Transition) {
    let &Transition { from, is_from_any, next, term } = declared;
    let pushes_itself = program.path(Some(from)).into_iter().any(|key| next == Next::Push(key));
    let never_finishes = matches!(term, Term::Finished) && !is_machine(program, from);
    if !is_from_any && (pushes_itself || never_finishes) {
        return;
    }
    let source = if is_from_any { b.any() } else { b.from(from) };
    let transition = match next {
        Next::To(key) => source.to(key),
        Next::Force(key) => source.to(key).forced(),
        Next::Push(key) => source.push(key),
        Next::Pop => source.pop(),
        _ => source.finish(),
    };
    match term {
        Term::Flag(flag) => transition.when(move |world, _| {
            if std::mem::take(&mut world.is_condition_spoilt) {
                world.panic(true);
            }
            world.flags[flag]
        }),
        Term::Event(event) => transition.on(event),
        Term::Frames(frames) => transition.after(STEP * frames),
        Term::Finished => transition.when_finished(),
    };
}

pub(super) fn run(program: &Program, mode: Mode) -> Vec<Event> {
    let mut blueprint = Blueprint::build("m", |b| declare(b, program, None, mode)).unwrap();
    if mode != (Mode::ByHand { is_observed: false }) {
        blueprint = blueprint.observed(move |world, machine, change| {
            let [from, to] = [change.from, change.to].map(|key| key.map(|key| key % BODY));
            world.events.push(Event::Changed { from, to });
            if mode == Mode::InScope {
                world.act(machine, Actor::Hook);
            }
        });
    }
    let scheduler = Scheduler::new();
    let mut world = World {
        remote: scheduler.remote(),
        machine: None,
        mode,
        tape: program.tape.clone().into_iter(),
        flags: [false; 3],
        is_condition_spoilt: false,
        events: vec![],
    };
    match mode {
        Mode::InScope => in_scope(program, &blueprint, scheduler, &mut world),
        Mode::ByHand { .. } => by_hand(program, &blueprint, &mut world),
    }
    world.events
}

fn in_scope(
    program: &Program,
    blueprint: &Blueprint<Key, World>,
    mut scheduler: Scheduler<World>,
    world: &mut World,
) {
    let machine = world.remote.start_machine(blueprint, ());
    world.machine = Some(machine.clone());
    scheduler.flush(world);
    for acts in &program.frames {
        acts.iter().for_each(|&act| _ = world.perform(act, &machine, Actor::Host));
        scheduler.flush(world);
        world.events.push(Event::FrameBegan);
        scheduler.frame(world, STEP);
        world.events.push(Event::FrameEnded);
    }
    world.events.push(Event::Doomed);
    scheduler.stop(world, machine.handle());
    let reports = scheduler.take_panics().into_iter().map(|panic| panic.message().to_owned());
    world.events.extend(reports.map(Event::Reported));
    let scopes = scheduler.dump().scopes.len() - 1;
    world.events.push(Event::Left { coroutines: scheduler.len(), scopes });
}

fn by_hand(program: &Program, blueprint: &Blueprint<Key, World>, world: &mut World) {
    let report = |world: &mut World, result: Result<(), machine::Error>| {
        world.events.extend(result.err().map(|error| Event::Reported(error.to_string())));
    };
    let mut machine = match blueprint.start(world, ()) {
        Ok(machine) => machine,
        Err(error) => return report(world, Err(error)),
    };
    for acts in &program.frames {
        acts.iter().for_each(|&act| _ = world.perform(act, &machine, Actor::Host));
        world.events.push(Event::FrameBegan);
        let ticked = machine.tick(world, STEP);
        report(world, ticked);
        world.events.push(Event::FrameEnded);
    }
    world.events.push(Event::Doomed);
    let stopped = machine.stop(world);
    report(world, stopped);
}
