//! Durable routines.

use meanwhile::durable::{DurableCo, Routine, Turn};
use meanwhile::{Handle, Scheduler, Scope, Winner};

use super::Game;
use super::boss::{Boss, Kick};

/// It takes the boss's machine, and that machine's scope.
pub(super) const HERO: Routine<(Handle, Scope)> = Routine::new("hero", 1);
const FROST: Routine<Scope> = Routine::new("frost", 1);

pub(super) fn register(scheduler: &mut Scheduler<Game>) {
    scheduler.register_routine(HERO, hero);
    scheduler.register_routine(FROST, frost);
}

async fn hero(co: DurableCo<Game>, (boss, boss_scope): (Handle, Scope)) {
    co.branch(async move |co| {
        co.checkpoint((), async |()| {
            co.until_next(|game| game.arena.buttons.frost).await;
            co.start_routine(FROST, boss_scope).await;
            Turn::Again(())
        })
        .await
    });
    co.checkpoint((), async |()| {
        let sword = co.until_next(|game| game.arena.buttons.sword);
        let kick = co.until_next(|game| game.arena.buttons.kick);
        match co.race((kick, sword)).await {
            Winner::First(()) => {
                co.with(|game| game.arena.say("the hero kicks"));
                co.with_remote(|remote| remote.machine::<Boss, ()>(boss).map(|it| it.send(Kick)));
            }
            Winner::Second(()) => swing(co).await,
        }
        Turn::Again(())
    })
    .await
}

async fn swing(co: DurableCo<Game>) {
    let damage = co.with(|game| 2 + game.arena.roll(8));
    co.sleep(0.2).await;
    co.with(|game| game.arena.strike_boss("sword", damage));
}

async fn frost(co: DurableCo<Game>, victim: Scope) {
    co.with(|game| game.arena.say("frost slows the boss"));
    co.with_remote(|remote| remote.set_scale(victim, 0.4));
    co.sleep(2.5).await;
    co.with_remote(|remote| remote.set_scale(victim, 1.0));
    co.with(|game| game.arena.say("the frost melts"));
}
