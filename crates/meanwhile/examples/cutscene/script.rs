//! The scene itself. Only its sounds and its choice know that it can be skipped.

use meanwhile::{Motion, ease};

use super::stage::{Cue, KEEPER, MIRA, NAMES, Stage};

type Co = meanwhile::Co<Stage>;

pub(super) async fn at_the_gate(co: Co) {
    let tolling = co.branch(bell);
    co.all((walk(co, MIRA, [0.0, 0.0], 1.5), look_at(co, [1.0, 0.0], 2.0))).await;
    co.all((walk(co, KEEPER, [2.0, 0.0], 0.8), say(co, KEEPER, "Halt! The toll is three coins.")))
        .await;
    co.stop(tolling);

    if choose(co, ["Pay", "Show the seal"]).await == 0 {
        sound(co, "coins");
        co.with(|stage| stage.coins -= 3);
        say(co, MIRA, "Here, and keep the gate oiled.").await;
    } else {
        say(co, KEEPER, "The Queen's seal! Forgive me.").await;
    }

    co.all((walk(co, KEEPER, [2.0, 2.0], 0.5), open_gate(co))).await;
    co.all((walk(co, MIRA, [9.0, 0.0], 1.2), look_at(co, [9.0, 0.0], 1.0))).await;
}

async fn bell(co: Co) {
    let mut beat = co.interval(0.7);
    loop {
        beat.tick().await;
        sound(co, "bell");
        co.with(|stage| stage.effect("a crow leaves the tower"));
    }
}

fn sound(co: Co, name: &'static str) {
    if !co.is_skipping() {
        co.with(|stage| stage.cues.push(Cue::Sound(name)));
    }
}

async fn walk(co: Co, actor: usize, to: [f32; 2], seconds: f32) {
    sound(co, "steps");
    co.tween_to(move |stage| &mut stage.actors[actor], to, seconds).await;
    co.with(|stage| stage.effect(format!("{} arrives at {to:?}", NAMES[actor])));
}

async fn look_at(co: Co, place: [f32; 2], zoom: f32) {
    let glide = Motion::over(1.0).ease(ease::in_out_sine);
    let pan = co.tween_to(|stage| &mut stage.camera, place, glide.clone());
    co.all((pan, co.tween_to(|stage| &mut stage.zoom, zoom, glide))).await;
    co.with(|stage| stage.effect("the camera settles"));
}

async fn open_gate(co: Co) {
    sound(co, "creak");
    co.tween_to(|stage| &mut stage.gate, 90.0, Motion::over(0.9).ease(ease::out_bounce)).await;
    co.with(|stage| stage.effect("the gate is open"));
}

async fn say(co: Co, actor: usize, line: &'static str) {
    co.typewriter(line, 30.0, |stage, shown| stage.dialogue = shown.into()).await;
    co.with(|stage| stage.effect(format!("{}: {line}", NAMES[actor])));
    co.sleep(0.5).await;
    co.with(|stage| stage.dialogue.clear());
}

/// The player must see this, so it ends a skip.
async fn choose(co: Co, options: [&'static str; 2]) -> usize {
    co.remote().set_skipping(co.scope(), false);
    co.with(|stage| {
        stage.options = options.into();
        stage.effect(format!("a choice: {}", options.join(" or ")));
    });
    let chosen = co.until_some(|stage| stage.chosen.take()).await;
    co.with(|stage| {
        stage.options.clear();
        stage.effect(format!("chosen: {}", options[chosen]));
    });
    chosen
}
