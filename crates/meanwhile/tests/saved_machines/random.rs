//! Seeded random machines, whose hooks, bodies and host all throw the world's dice.

use std::panic::resume_unwind;

use meanwhile::Scheduler;
use meanwhile::durable::Routine;
use meanwhile::machine::{DurableMachine, State};

use crate::support::*;

const NAMES: [Name; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];
const EVENTS: [Name; 3] = ["x", "y", "z"];
const HELPER: Routine<u8> = Routine::new("helper", 1);

/// A change that a number stands for, among `count` states.
fn next(roll: usize, count: usize) -> Next {
    let state = NAMES[roll / 16 % count];
    match roll % 16 {
        0..5 => Next::To(state),
        5..7 => Next::Force(state),
        7..12 => Next::Push(state),
        12..15 => Next::Pop,
        _ if roll.is_multiple_of(5) => Next::Finish,
        _ => Next::Stay,
    }
}

/// Does something to a machine, or more often nothing.
pub(crate) fn act(world: &mut World, machine: &Machine, count: usize, odds: usize) {
    let (kind, roll) = (world.facts.dice.below(odds), world.facts.dice.below(1 << 12));
    match kind {
        0 | 1 => _ = machine.change(next(roll, count)),
        2..5 => _ = machine.send(EVENTS[roll % 3]),
        5 => machine.ready(),
        6 => world.facts.flags[roll % 3] ^= true,
        7 => {
            _ = machine
                .state_scope()
                .map(|it| world.remote.start_routine_in(it, HELPER, roll as u8))
        }
        _ => {}
    }
}

struct Random {
    name: Name,
    count: usize,
    stays: bool,
}

impl Random {
    fn hook(&self, sign: &str, world: &mut World, machine: &Machine) {
        let (subject, before) = (machine.subject(), machine.previous());
        let times = (machine.time_in_state(), machine.delta());
        world.say(format_args!("{sign}{}{subject} {before:?} {times:?}", self.name));
        act(world, machine, self.count, 30);
        if world.facts.dice.below(500) == 0 {
            resume_unwind(Box::new("bad luck"));
        }
    }
}

impl State<Name, World, u8> for Random {
    fn enter(&self, world: &mut World, machine: &Machine) {
        self.hook("+", world, machine);
    }

    fn stay(&self, world: &mut World, machine: &Machine) -> Next {
        self.hook("", world, machine);
        let roll = world.facts.dice.below(1 << 14);
        if roll < 1 << 12 { next(roll, self.count) } else { Next::Stay }
    }

    fn exit(&self, world: &mut World, machine: &Machine) {
        self.hook("-", world, machine);
    }

    fn stays(&self) -> bool {
        self.stays
    }
}

async fn body(co: Co, machine: DurableMachine<Name, World, u8>, count: usize) -> Next {
    let _guard = guard(co, "cleanup");
    let mut seen = Vec::new();
    loop {
        let (kind, roll) = co.with(|it| (it.facts.dice.below(13), it.facts.dice.below(1 << 12)));
        say(co, format!("body{} {seen:?}", machine.subject()));
        match kind {
            0 => _ = machine.change(next(roll, count)),
            1 => _ = machine.send(EVENTS[roll % 3]),
            2 => machine.ready(),
            3 => seen.extend([machine.current().copied(), machine.previous().copied()]),
            4 => _ = co.branch(move |co| helper(co, roll as u8)),
            5 => co.late_update().await,
            6 => co.fixed_update().await,
            7 | 8 => co.sleep(0.07 * (roll % 5) as f32).await,
            9 => _ = co.timeout(0.3, co.until(move |world| world.facts.flags[roll % 3])).await,
            10 => co.next_frame().await,
            11 if roll < 100 => resume_unwind(Box::new("bad luck")),
            _ => return next(roll, count),
        }
    }
}

async fn helper(co: Co, id: u8) {
    let _guard = guard(co, "helper ends");
    for _ in 0..id % 4 {
        co.next_frame().await;
        say(co, format!("helper {id}"));
    }
}

struct Plan {
    dice: Dice,
    parents: Vec<Option<usize>>,
    has_bodies: bool,
}

impl Plan {
    fn declare(&mut self, b: &mut Builder, machine: Option<usize>) {
        let count = self.parents.len();
        let inside: Vec<_> = (0..count).filter(|&it| self.parents[it] == machine).collect();
        b.default(NAMES[inside[0]]);
        if self.dice.below(2) == 0 {
            b.history();
        }
        for state in inside {
            let (name, is_machine) = (NAMES[state], self.parents.contains(&Some(state)));
            let hooks = Random { name, count, stays: self.dice.below(2) == 0 };
            let options = if is_machine {
                b.nested(name, hooks, |b| self.declare(b, Some(state)))
            } else if self.has_bodies && self.dice.below(2) == 0 {
                b.durable(name, 1, async move |co, machine| body(co, machine, count).await)
            } else {
                b.state(name, hooks)
            };
            if self.dice.below(3) == 0 {
                options.holds();
            }
            (0..self.dice.below(3)).for_each(|_| self.transition(b, state, is_machine));
        }
    }

    fn transition(&mut self, b: &mut Builder, state: usize, is_machine: bool) {
        let around = std::iter::successors(Some(state), |&it| self.parents[it]);
        let (around, dice) = (around.map(|it| NAMES[it]).collect::<Vec<_>>(), &mut self.dice);
        let source = if dice.below(4) == 0 { b.any() } else { b.from(NAMES[state]) };
        let transition = match next(dice.below(1 << 12), self.parents.len()) {
            Next::To(target) => source.to(target),
            Next::Force(target) => source.to(target).forced().reentering(),
            Next::Push(target) if !around.contains(&target) => source.push(target),
            Next::Finish => source.finish(),
            _ => source.pop(),
        };
        let which = dice.below(3);
        match dice.below(7) {
            0 => transition.when(move |world, _| world.facts.flags[which]),
            1 if is_machine => transition.when_finished(),
            1..4 => transition.after(0.13 * (which + 1) as f32),
            _ => transition.on(EVENTS[which]),
        };
    }
}

/// With its number of states.
pub(crate) fn blueprint(seed: u64, has_bodies: bool) -> (Blueprint, usize) {
    let mut dice = Dice(seed);
    let count = 2 + dice.below(7);
    let parents = (0..count).map(|it| Some(dice.below(2 * it + 1)).filter(|&up| up < it)).collect();
    let blueprint = build(|b| Plan { dice, parents, has_bodies }.declare(b, None));
    match seed % 2 {
        0 => (blueprint, count),
        _ => (blueprint.observed(|world, _, change| world.say(format_args!("{change:?}"))), count),
    }
}

pub(crate) fn register(scheduler: &mut Scheduler<World>, blueprint: &Blueprint) {
    scheduler.register_machine(blueprint);
    scheduler.register_routine(HELPER, helper);
}

pub(crate) fn input(scheduler: &mut Scheduler<World>, world: &mut World, count: usize) {
    for which in 0..world.facts.machines.len() {
        let Some(machine) = world.machine(which) else { continue };
        (0..2).for_each(|_| act(world, &machine, count, 20));
        match world.facts.dice.below(120) {
            0..5 => scheduler.set_paused(machine.scope(), true),
            5..50 => scheduler.set_paused(machine.scope(), false),
            roll @ 50..56 => scheduler.set_scale(machine.scope(), (roll - 49) as f64 * 0.3),
            56 => _ = scheduler.stop(world, machine.handle()),
            57 => machine.state_scope().into_iter().for_each(|it| scheduler.close(world, it)),
            58 => machine.state_scope().into_iter().for_each(|it| scheduler.stop_all(world, it)),
            _ => {}
        }
    }
}

/// `MEANWHILE_SEEDS` asks for a longer run.
pub(crate) fn seeds(usual: u64) -> impl Iterator<Item = u64> {
    let count = std::env::var("MEANWHILE_SEEDS").map_or(usual, |it| it.parse().unwrap());
    (0..count).inspect(|seed| println!("seed {seed}"))
}

#[test]
fn by_hand_a_load_at_every_tick_changes_nothing() {
    let play = |seed| {
        let (blueprint, count) = blueprint(seed, false);
        check_by_hand(30, &blueprint, &Dice(seed), |machine, world| act(world, machine, count, 10))
    };
    let exits: usize = seeds(300).map(|seed| play(seed).matches(" -").count()).sum();
    assert!(exits > 1000, "only {exits} states were exited");
}

#[test]
fn in_a_scope_a_load_at_every_frame_changes_nothing() {
    let play = |seed| {
        let (blueprint, count) = blueprint(seed, true);
        let begin = |scheduler: &mut Scheduler<World>, world: &mut World| {
            world.facts.dice = Dice(seed);
            start(scheduler, world, &blueprint);
            // The second is inside a state of the first, half the time.
            let outer = world.machine(0).and_then(|it| it.state_scope()).filter(|_| seed % 4 < 2);
            let inner =
                scheduler.start_machine_in(outer.unwrap_or(scheduler.root()), world, &blueprint, 1);
            world.facts.machines.push(inner.handle());
            say_errors(scheduler, world);
        };
        let input = |scheduler: &mut _, world: &mut _| input(scheduler, world, count);
        check_in_scope(20, |scheduler| register(scheduler, &blueprint), begin, input)
    };
    let resumes: usize = seeds(100).map(|seed| play(seed).matches("body").count()).sum();
    assert!(resumes > 1000, "only {resumes} steps of bodies ran");
}
