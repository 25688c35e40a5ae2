//! The data that behaviours share, and the scene's types with it filled in.

use meanwhile_scene::glam::Vec3;
use meanwhile_scene::{Loading, ObjectId};
use serde::{Deserialize, Serialize};

pub(crate) type Scene = meanwhile_scene::Scene<Game>;
pub(crate) type PlayerLoop = meanwhile_scene::PlayerLoop<Game>;
pub(crate) type Prefab = meanwhile_scene::Prefab<Game>;
pub(crate) type Object<'a> = meanwhile_scene::Object<'a, Game>;
/// Every coroutine here is durable, so the game can be saved in any frame.
pub(crate) type Me<B> = meanwhile_scene::durable::DurableMe<B, Game>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) stage: Stage,
    pub(crate) player: Option<ObjectId>,
    pub(crate) boss: Option<ObjectId>,
    /// A worker thread cannot be saved, so the director starts it again.
    #[serde(skip)]
    pub(crate) loading: Option<Loading>,
    pub(crate) is_paused: bool,
    pub(crate) is_slowed: bool,
    pub(crate) wants_restart: bool,
    /// How many frames of the headless script have been played.
    pub(crate) script_frame: u64,
    /// What has happened since the host last took these.
    #[serde(skip)]
    pub(crate) events: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Stage {
    #[default]
    Loading,
    Cutscene,
    Fighting,
    Won,
    Lost,
}

impl Game {
    pub(crate) fn log(&mut self, event: impl Into<String>) {
        self.events.push(event.into());
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.stage == Stage::Fighting && !self.is_paused
    }

    pub(crate) fn time_scale(&self) -> f64 {
        match (self.is_paused, self.is_slowed) {
            (true, _) => 0.0,
            (false, true) => 0.3,
            (false, false) => 1.0,
        }
    }
}

pub(crate) fn take_events(game: &mut PlayerLoop) -> Vec<String> {
    game.with(|scene| std::mem::take(&mut scene.game.events))
}

/// `None` if there is no such object any more.
pub(crate) fn position_of(scene: &Scene, id: Option<ObjectId>) -> Option<Vec3> {
    Some(scene.look(id?).ok()?.position())
}

/// The level direction from an object to another, or zero if that one has gone.
pub(crate) fn heading(from: &Object, to: Option<ObjectId>) -> Vec3 {
    let offset = position_of(from.scene, to).map_or(Vec3::ZERO, |to| to - from.position());
    offset.with_y(0.0).normalize_or_zero()
}
