//! 10,000 enemies on a four-state machine, with a transition about every tenth tick.

mod by_match;
mod by_meanwhile;
mod by_statig;

use std::hint::black_box;

use meanwhile::machine::Blueprint;

use crate::heap;
use crate::measure::{best_of, random, time_each};
use crate::table::{Table, Target};

const ENEMIES: u64 = 10_000;
const TICKS: u64 = 100;

/// What every contender's states act on, through the same methods.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Enemy {
    seed: u64,
    stamina: i32,
    position: i32,
    shots: u32,
    entered: u32,
    exited: u32,
    heat: u16,
    is_bored: bool,
}

impl Enemy {
    fn tire(&mut self) -> bool {
        self.is_bored = random(&mut self.seed).is_multiple_of(10);
        self.is_bored
    }

    /// The guard, which sends it fleeing from any state. It cuts about one attack in eight short.
    fn is_overheated(&self) -> bool {
        self.heat >= 20
    }

    fn idle(&mut self) -> bool {
        self.stamina += 2;
        self.tire()
    }

    fn chase(&mut self) -> bool {
        (self.position, self.stamina) = (self.position + 3, self.stamina - 1);
        self.tire()
    }

    fn attack(&mut self) -> bool {
        (self.shots, self.heat) = (self.shots + 1, self.heat + 1);
        self.tire()
    }

    fn flee(&mut self) -> bool {
        (self.position, self.heat) = (self.position - 2, 0);
        self.tire()
    }

    fn enter(&mut self) {
        (self.entered, self.is_bored) = (self.entered + 1, false);
    }

    fn exit(&mut self) {
        self.exited += 1;
    }
}

struct Horde<M>(Vec<(M, Enemy)>);

impl<M> Horde<M> {
    fn new(mut start: impl FnMut(&mut Enemy) -> M) -> Self {
        let enemies = (0..ENEMIES).map(|seed| Enemy { seed, ..Enemy::default() });
        Self(enemies.map(|mut enemy| (start(&mut enemy), enemy)).collect())
    }

    #[inline(never)]
    fn run(&mut self, tick: impl Fn(&mut M, &mut Enemy)) -> f64 {
        time_each(|| {
            for _ in 0..TICKS {
                for (machine, enemy) in black_box(&mut self.0) {
                    tick(machine, enemy);
                }
            }
            TICKS * ENEMIES
        })
    }

    fn enemies(&self) -> Vec<&Enemy> {
        self.0.iter().map(|(_, enemy)| enemy).collect()
    }
}

pub fn run(table: &mut Table) {
    contest::<false>(table, "no declared transitions", &by_meanwhile::returning(), 1.5);
    contest::<true>(table, "one declared guard", &by_meanwhile::guarded(), 2.0);
    contest::<true>(table, "all transitions declared", &by_meanwhile::declared(), 2.0);
}

fn contest<const GUARDED: bool>(
    table: &mut Table,
    name: &str,
    blueprint: &Blueprint<by_meanwhile::Mood, Enemy>,
    over_statig: f64,
) {
    let mut ours = Horde::new(|enemy| by_meanwhile::start(blueprint, enemy));
    let mut statig = Horde::new(by_statig::start::<GUARDED>);
    let mut matched = Horde::new(by_match::start);
    let [our_time, statig_time, match_time] = best_of([
        &mut || ours.run(by_meanwhile::tick),
        &mut || statig.run(by_statig::tick),
        &mut || matched.run(by_match::tick::<GUARDED>),
    ]);
    // Ours checks a condition at the start of the next tick, and the others at the end of this one.
    ours.0.iter_mut().for_each(|(brain, enemy)| brain.flush(enemy).unwrap());
    for (other, theirs) in [("statig", statig.enemies()), ("the match", matched.enemies())] {
        let difference = ours.enemies().into_iter().zip(theirs).find(|(a, b)| a != b);
        assert_eq!(difference, None, "{name}: {other} ends with other enemies");
    }

    let workload = &format!("Machines: {name}");
    table.compare(workload, "ns", our_time, ("statig", statig_time), Target::Ratio(over_statig));
    table.compare(workload, "ns", our_time, ("a hand-written match", match_time), Target::None);
    let allocations = heap::allocations(|| _ = ours.run(by_meanwhile::tick));
    table.limit(&format!("{workload}, a million ticks"), "allocations", allocations, 0.0);
}
