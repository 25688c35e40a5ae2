//! A script. Its CPU is part of the world, and a durable routine ticks it.

use meanwhile::Scheduler;
use meanwhile::durable::{DurableCo, Routine};
use meanwhile_script::{Cpu, Host, Program, SavedCpu};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Arena, Game};

pub(super) const DRONE: Routine = Routine::new("drone", 1);

pub(super) fn register(scheduler: &mut Scheduler<Game>) {
    scheduler.register_routine(DRONE, fly);
}

async fn fly(co: DurableCo<Game>, (): ()) {
    co.with(|game| game.drone.boot(&mut game.arena));
    let ended = Cpu::run_durable(co, |game| Some((&mut game.drone.0, &mut game.arena))).await;
    if let Err(error) = ended {
        co.with_remote(|remote| remote.report_error(&error));
    }
}

/// A CPU as a serde value. A `Cpu` is not one, as no save can hold its host.
#[derive(Clone, Debug)]
pub(crate) struct Drone(pub(crate) Cpu<Arena>);

impl Drone {
    fn boot(&mut self, arena: &mut Arena) {
        let program = Program::compile("drone.ks", include_str!("drone.ks")).expect("it compiles");
        self.0.start(arena, &program, &[]).expect("it takes no arguments");
        self.0.seed_random(arena.roll(1_000) as i32).expect("a new CPU has room for a seed");
    }
}

impl Default for Drone {
    fn default() -> Self {
        let mut host = Host::<Arena>::new();
        host.variable("boss:hp", |arena| arena.boss_hp)
            .variable("boss:shielded", |arena| arena.is_shielded)
            .function("fire", |arena: &mut Arena, damage: u32| arena.strike_boss("drone", damage))
            .function("say", |arena: &mut Arena, event: String| arena.say(event));
        Self(Cpu::new(&host))
    }
}

impl Serialize for Drone {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.save().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Drone {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut drone = Self::default();
        drone.0.load(&SavedCpu::deserialize(deserializer)?).map_err(de::Error::custom)?;
        Ok(drone)
    }
}

impl PartialEq for Drone {
    fn eq(&self, other: &Self) -> bool {
        matches!((self.0.save(), other.0.save()), (Ok(ours), Ok(theirs)) if ours == theirs)
    }
}
