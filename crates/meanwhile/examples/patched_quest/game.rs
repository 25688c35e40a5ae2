//! The world, and the pieces of the quest that no release changes.

use meanwhile::Defer;
use meanwhile::durable::{DurableCo, Turn};
use serde::{Deserialize, Serialize};

pub(crate) type Co = DurableCo<Game>;

const WAVES: u32 = 4;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) rewards: Vec<String>,
    pub(crate) line: String,
    pub(crate) has_marker: bool,
    pub(crate) are_controls_locked: bool,
    pub(crate) is_music_muted: bool,
}

impl Game {
    /// What must hold once the quest is over, whichever releases it was played in.
    pub(crate) fn check(&self) {
        assert_eq!(self.rewards, ["advance", "wave 1", "wave 2", "wave 3", "wave 4", "sword"]);
        assert!(self.line.ends_with("The keep needs you."), "the smith said `{}`", self.line);
        assert!(!self.has_marker, "the marker is still on the map");
        assert!(!self.are_controls_locked, "the controls are locked");
        assert!(!self.is_music_muted, "the music is muted");
    }
}

pub(crate) fn show_marker(co: Co) -> Defer {
    co.with(|game| game.has_marker = true);
    co.defer(|game| game.has_marker = false)
}

pub(crate) async fn cutscene(co: Co, scene: impl Future<Output = ()>) {
    co.with(|game| game.are_controls_locked = true);
    let _unlock = co.defer(|game| game.are_controls_locked = false);
    scene.await;
}

pub(crate) async fn talk(co: Co, line: &str) {
    cutscene(co, co.typewriter(line, 60.0, |game, shown| game.line = shown.into())).await;
}

/// A step of its own, so that it is paid once whatever restarts around it.
pub(crate) async fn pay(co: Co, reward: &str) {
    co.step(reward, 1, async || co.with(|game| game.rewards.push(reward.into()))).await;
}

/// Inside a step, the checkpoint keeps its wave through any update.
pub(crate) async fn siege(co: Co, fight: impl AsyncFn()) {
    co.checkpoint(1, async |wave: u32| {
        fight().await;
        pay(co, &format!("wave {wave}")).await;
        co.sleep(0.1).await;
        if wave < WAVES { Turn::Again(wave + 1) } else { Turn::Done(()) }
    })
    .await;
}

pub(crate) async fn herald(co: Co, (): ()) {
    co.with(|game| game.is_music_muted = true);
    let _unmute = co.defer(|game| game.is_music_muted = false);
    co.sleep(1.0).await;
}
