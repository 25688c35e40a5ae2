//! The fight from first line to last, and the effects that both sides use.

use meanwhile::{Co, Scheduler};

use crate::boss;
use crate::game::{Game, Meter, Shot};

/// A new game, with its script under way.
pub fn begin() -> (Scheduler<Game>, Game) {
    let mut scheduler = Scheduler::new();
    let mut game = Game::new(scheduler.remote());
    scheduler.start_in(game.arena, &mut game, script);
    (scheduler, game)
}

async fn script(co: Co<Game>) {
    say(co, "Warden", "Who wakes the keeper of the gate?").await;
    say(co, "You", "Stand aside. I am going through.").await;
    for count in ["3", "2", "1"] {
        announce(co, count, 1.0).await;
    }
    co.branch(|co| announce(co, "FIGHT!", 0.6));

    if battle(co).await {
        co.with(|game| add_score(game, game.hero.health.value * 10));
        say(co, "Warden", "The gate... is yours.").await;
        announce(co, "VICTORY", 2.0).await;
    } else {
        say(co, "Warden", "None shall pass.").await;
        announce(co, "DEFEAT", 2.0).await;
    }
    co.with(|game| game.over = true);
}

/// Lets both sides loose until one falls. Returns whether the hero won.
async fn battle(co: Co<Game>) -> bool {
    let boss_falls = co.with(|game| {
        game.fighting = true;
        let brain = game.coroutines.start_machine_in(game.boss.scope, &boss::blueprint(), ());
        game.boss.brain.insert(brain).handle()
    });
    let _cease_fire = co.defer(|game| {
        game.fighting = false;
        game.coroutines.close(game.boss.scope);
    });
    co.race((boss_falls, co.until(|game| game.hero.health.value == 0))).await;
    co.with(|game| game.hero.health.value > 0)
}

async fn say(co: Co<Game>, speaker: &str, line: &str) {
    let _clear = co.defer(|game| game.dialogue.clear());
    co.typewriter(line, 30.0, |game, typed| game.dialogue = format!("{speaker}: {typed}")).await;
    co.with(|game| game.log(format!("{speaker} said \"{line}\"")));
    co.sleep(0.8).await;
}

async fn announce(co: Co<Game>, text: &'static str, seconds: f32) {
    co.with(|game| {
        game.banner = text;
        game.log(text);
    });
    let _clear = co.defer(|game| game.banner = "");
    co.sleep(seconds).await;
}

/// Flies a shot across the arena.
pub async fn fly(co: Co<Game>, from_boss: bool, lane: usize, seconds: f32) {
    let id = co.handle();
    let _vanish = co.defer(move |game| _ = game.shots.remove(&id));
    let place = |game: &mut Game, progress| {
        game.shots.insert(id, Shot { from_boss, lane, progress });
    };
    co.tween(seconds, |t| t, place).await;
}

pub fn add_score(game: &mut Game, points: u32) {
    game.log(format!("{points} points"));
    change(game, |game| &mut game.score, points as i32);
}

/// Changes a meter, and sends its display after it from wherever the last change had got to.
pub fn change(game: &mut Game, meter: fn(&mut Game) -> &mut Meter, by: i32) {
    let Meter { value, shown, animation } = meter(game);
    *value = value.saturating_add_signed(by);
    let (from, to, slot) = (*shown, *value as f32, *animation);
    game.coroutines.replace(slot, move |co| {
        co.tween(0.5, ease_out, move |game, t| meter(game).shown = from + (to - from) * t)
    });
}

pub fn ease_out(t: f32) -> f32 {
    t * (2.0 - t)
}
