//! Plays one game on every contender, and checks that all end in the same world.

use super::world::{Actor, Frame, World, poke, world};
use crate::heap;
use crate::measure::{best_of_all, time_each};
use crate::table::{Table, Target};

/// In a round, every actor is alerted once.
const ROUND: u32 = 256;

/// Sets a contender's actors going.
pub type Start = fn(&mut World) -> Frame;

pub struct Player {
    world: World,
    frame: Frame,
    now: u32,
}

impl Player {
    /// Has played a round, as in the first the actors are all in step.
    pub fn new(actors: usize, start: Start) -> Self {
        let mut world = world(actors);
        let mut player = Self { frame: start(&mut world), world, now: 0 };
        player.round();
        player
    }

    /// Gives the time of a frame, for each actor.
    pub fn round(&mut self) -> f64 {
        time_each(|| {
            for _ in 0..ROUND {
                self.now += 1;
                poke(&mut self.world, self.now);
                (self.frame)(&mut self.world, self.now);
            }
            u64::from(ROUND) * self.world.len() as u64
        })
    }
}

pub struct Game {
    pub name: &'static str,
    pub actors: usize,
    pub ours: Start,
    /// The first is the baseline.
    pub others: Vec<(&'static str, Start)>,
}

impl Game {
    /// Adds its rows, and gives our time and the baseline's.
    pub fn run(&self, table: &mut Table, over_baseline: Target) -> [f64; 2] {
        let (times, name) = (self.times(), format!("Games: {}", self.name));
        for (nth, (&(other, _), &time)) in self.others.iter().zip(&times[1..]).enumerate() {
            let target = if nth == 0 { over_baseline } else { Target::None };
            table.compare(&name, "ns", times[0], (other, time), target);
        }
        let (baseline, start) = self.others[0];
        let (ours, theirs) = (self.bytes(self.ours), (baseline, self.bytes(start)));
        table.compare(&format!("{name}, heap"), "bytes", ours, theirs, Target::None);
        [times[0], times[1]]
    }

    fn times(&self) -> Vec<f64> {
        let starts = [self.ours].into_iter().chain(self.others.iter().map(|other| other.1));
        let mut players: Vec<_> = starts.map(|start| Player::new(self.actors, start)).collect();
        let mut rounds: Vec<_> = players.iter_mut().map(|player| || player.round()).collect();
        let times = best_of_all(&mut rounds);

        let (name, ours) = (self.name, &players[0].world);
        assert!(ours.iter().all(|actor| actor.count > 0), "{name}: an actor did nothing");
        for ((other, _), player) in self.others.iter().zip(&players[1..]) {
            let difference = ours.iter().zip(&player.world).find(|(ours, theirs)| ours != theirs);
            assert_eq!(difference, None, "{name}: {other} ends in another world");
        }
        times
    }

    /// For each actor, beyond its place in the world.
    fn bytes(&self, start: Start) -> f64 {
        let bytes = heap::bytes_each(self.actors, || Player::new(self.actors, start));
        bytes - size_of::<Actor>() as f64
    }
}
