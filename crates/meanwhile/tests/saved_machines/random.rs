//! Seeded random machines, whose hooks, bodies and host all throw the world's dice.

use std::panic::resume_unwind;

use meanwhile::Scheduler;
use meanwhile::durable::Routine;
use meanwhile::machine::{DurableMachine, State, StateData};
use serde::{Deserialize, Serialize};

use crate::support::*;

pub(crate) const NAMES: [Name; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
const EVENTS: [Name; 3] = ["x", "y", "z"];
const HELPER: Routine<u8> = Routine::new("helper", 1);

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Hit(usize);

/// It says `(` on entering and `)` on exit.
#[derive(Debug, Serialize, Deserialize)]
struct Tally(usize);

impl StateData<Name, World, u8> for Tally {
    fn enter(&mut self, world: &mut World, _: &Machine) {
        world.say(format_args!("( {self:?}"));
    }

    fn stay(&mut self, _: &mut World, _: &Machine) -> Next {
        self.0 = self.0.wrapping_add(1);
        Next::Stay
    }

    fn exit(&mut self, world: &mut World, _: &Machine) {
        world.say(format_args!(") {self:?}"));
    }
}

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
        0 => _ = machine.change(next(roll, count)),
        1 if roll % 7 < 3 => _ = machine.change_with(next(roll, count), Tally(roll)),
        1 => _ = machine.change_with(next(roll, count), Hit(roll % 5)),
        2 | 3 if roll % 7 == 0 => _ = machine.raise(EVENTS[roll % 3]),
        2 | 3 => _ = machine.send(EVENTS[roll % 3]),
        4 => _ = machine.send(Hit(roll % 5)),
        5 if roll % 2 == 0 => machine.ready(),
        5 => machine.ready_in(&NAMES[roll / 2 % count]),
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
        let values = (
            machine.event::<Hit>(),
            machine.event::<Name>(),
            machine.with_data(|it: &mut Tally| it.0),
        );
        world.say(format_args!("{sign}{}{subject} {before:?} {times:?} {values:?}", self.name));
        act(world, machine, self.count, 30);
        if world.facts.dice.below(500) == 0 {
            world.say("bad luck");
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
        let (kind, roll) = co.with(|it| (it.facts.dice.below(15), it.facts.dice.below(1 << 12)));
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
            13 => say(
                co,
                format!(
                    "reads {:?}",
                    (
                        machine.event::<Hit>(),
                        machine.with_data(|it: &mut Tally| std::mem::take(&mut it.0))
                    )
                ),
            ),
            14 => _ = machine.send(Hit(roll % 5)),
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

/// How the states of a random machine are nested. A state's place here is that of its name.
pub(crate) struct Shape {
    pub(crate) parents: Vec<Option<usize>>,
    pub(crate) is_parallel: Vec<bool>,
}

impl Shape {
    pub(crate) fn new(dice: &mut Dice) -> Self {
        let (count, mut shape) =
            (2 + dice.below(11), Self { parents: vec![], is_parallel: vec![] });
        while shape.parents.len() < count {
            let state = shape.parents.len();
            let parent = Some(dice.below(state + state / 2 + 1))
                .filter(|&up| up < state && !shape.is_parallel[up]);
            let regions = if dice.below(2) == 0 {
                ((count - state - 1) / 2).min(2 + dice.below(2))
            } else {
                0
            };
            shape.add(parent, regions > 0);
            for _ in 0..regions {
                let region = shape.add(Some(state), false);
                shape.add(Some(region), false);
            }
        }
        shape
    }

    fn add(&mut self, parent: Option<usize>, is_parallel: bool) -> usize {
        self.parents.push(parent);
        self.is_parallel.push(is_parallel);
        self.parents.len() - 1
    }

    pub(crate) fn children(&self, machine: Option<usize>) -> Vec<usize> {
        (0..self.parents.len()).filter(|&it| self.parents[it] == machine).collect()
    }

    fn around(&self, state: usize) -> Vec<usize> {
        std::iter::successors(Some(state), |&it| self.parents[it]).collect()
    }

    pub(crate) fn is_region(&self, state: usize) -> bool {
        self.parents[state].is_some_and(|it| self.is_parallel[it])
    }

    fn are_side_by_side(&self, one: usize, other: usize) -> bool {
        let shared = self.around(one).into_iter().find(|it| self.around(other).contains(it));
        shared.is_some_and(|it| self.is_parallel[it] && it != one && it != other)
    }
}

struct Plan {
    dice: Dice,
    shape: Shape,
    has_bodies: bool,
}

impl Plan {
    fn declare(&mut self, b: &mut Builder, machine: Option<usize>) {
        let (count, inside) = (self.shape.parents.len(), self.shape.children(machine));
        if !self.shape.is_region(inside[0]) {
            b.default(NAMES[inside[0]]);
            (self.dice.below(2) == 0).then(|| b.history());
        }
        for state in inside {
            let (name, is_machine) = (NAMES[state], self.shape.parents.contains(&Some(state)));
            let hooks = Random { name, count, stays: self.dice.below(2) == 0 };
            let mut options = if self.shape.is_parallel[state] {
                b.parallel(name, hooks, |b| self.declare(b, Some(state)))
            } else if is_machine {
                b.nested(name, hooks, |b| self.declare(b, Some(state)))
            } else if self.has_bodies && self.dice.below(2) == 0 {
                b.durable(name, 1, async move |co, machine| body(co, machine, count).await)
            } else {
                b.state(name, hooks)
            };
            if self.dice.below(4) == 0 {
                options =
                    options.data(|_, machine| Tally(machine.event::<Hit>().map_or(0, |it| it.0)));
            }
            if self.dice.below(4) == 0 {
                options.holds();
            }
            (0..self.dice.below(3)).for_each(|_| self.transition(b, state, is_machine));
        }
    }

    fn transition(&mut self, b: &mut Builder, state: usize, is_machine: bool) {
        let (shape, dice) = (&self.shape, &mut self.dice);
        let place = |name| NAMES.iter().position(|&it| it == name).unwrap();
        let may_go = |target| !shape.are_side_by_side(state, place(target));
        let may_push = |target| may_go(target) && !shape.is_region(place(target));
        let is_from_any = dice.below(4) == 0 && !shape.is_region(state);
        let source = if is_from_any { b.any() } else { b.from(NAMES[state]) };
        let (mut term, which) = (dice.below(9), dice.below(3));
        let transition = match next(dice.below(1 << 12), shape.parents.len()) {
            Next::To(target) if may_go(target) => source.to(target),
            Next::Force(target) if may_go(target) => source.to(target).forced().reentering(),
            Next::Push(target) if may_push(target) && which == 0 => {
                source.push(target).reentering()
            }
            Next::Push(target)
                if may_push(target) && !shape.around(state).contains(&place(target)) =>
            {
                source.push(target)
            }
            Next::Finish => source.finish(),
            Next::Pop => source.pop(),
            _ => {
                term = 4 + term % 5;
                source.stay().then(|world, _| world.say("reacts"))
            }
        };
        match term {
            0 => _ = transition.when(move |world, _| world.facts.flags[which]),
            1 if is_machine => _ = transition.when_finished(),
            1..4 => _ = transition.after(0.13 * (which + 1) as f32),
            4 => _ = transition.on(Hit(which)),
            5 | 6 => {
                let passes = transition.on_any::<Hit>().when(move |_, _, hit| hit.0 >= which);
                passes.then(|world, _, hit| world.say(format_args!("{hit:?}")));
            }
            _ => _ = transition.on(EVENTS[which]),
        }
    }
}

/// With its number of states.
pub(crate) fn blueprint(seed: u64, has_bodies: bool) -> (Blueprint, usize) {
    let mut dice = Dice(seed);
    let shape = Shape::new(&mut dice);
    let count = shape.parents.len();
    let blueprint = build(|b| {
        b.saves::<Hit>("hit");
        b.saves::<Tally>("tally");
        seed.is_multiple_of(3).then(|| b.statechart_order());
        Plan { dice, shape, has_bodies }.declare(b, None);
    });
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
