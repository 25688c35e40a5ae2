//! A hero, who is durable routines, and a drone, which is a script, against a boss, which is a machine.

mod arena;
mod boss;
mod drone;
mod hero;

pub(crate) use arena::{Arena, Buttons};
use drone::Drone;
use meanwhile::Scheduler;
use meanwhile::durable::{DurableCo, Routine};
use serde::{Deserialize, Serialize};

/// The world. It is saved beside the scheduler, under the same checksum.
#[derive(Default, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) arena: Arena,
    pub(crate) drone: Drone,
}

const REFEREE: Routine = Routine::new("referee", 1);

/// Every scheduler needs this first, whether it begins a fight or loads one.
pub(crate) fn register(scheduler: &mut Scheduler<Game>) {
    hero::register(scheduler);
    drone::register(scheduler);
    let boss = boss::blueprint();
    scheduler.register_machine(&boss);
    scheduler.register_routine(REFEREE, async move |co, ()| {
        co.with(|game| game.arena.say("the fight begins"));
        let (ring, boss) = co.with_remote(|remote| {
            let ring = remote.new_scope(co.scope());
            let boss = remote.start_machine_in(ring, &boss, ());
            remote.start_routine_in(ring, hero::HERO, (boss.handle(), boss.scope()));
            remote.start_routine_in(ring, drone::DRONE, ());
            (ring, boss.handle())
        });
        boss.await;
        co.with_remote(|remote| remote.close(ring));
        announce(co).await;
    });
}

async fn announce(co: DurableCo<Game>) {
    co.sleep(0.5).await;
    co.with(|game| game.arena.say(format!("the hero wins, with {} wounds", game.arena.wounds)));
}

pub(crate) fn begin(scheduler: &mut Scheduler<Game>, game: &mut Game) {
    game.arena.boss_hp = boss::FULL_HP;
    game.arena.wounds = 0;
    scheduler.start_routine(game, REFEREE, ());
}

pub(crate) fn play_frame(scheduler: &mut Scheduler<Game>, game: &mut Game, buttons: Buttons) {
    game.arena.events.clear();
    (game.arena.frame, game.arena.buttons) = (game.arena.frame + 1, buttons);
    scheduler.frame(game, 1.0 / 60.0);
}
