//! Tests that play the game, and what they share.

mod cutscene;
mod inspector;
mod rules;
mod saves;

use meanwhile_scene::glam::Vec3;
use meanwhile_scene::input::Key;

use crate::game::{PlayerLoop, Stage};
use crate::headless::script::Action;
use crate::{headless, level};

struct Fight(PlayerLoop);

impl Fight {
    /// A game with the fight just begun.
    fn new() -> Self {
        let mut fight = Self(level::new_game());
        fight.skip_to_the_fight();
        fight
    }

    fn skip_to_the_fight(&mut self) {
        self.run_until(Stage::Cutscene);
        self.act(Action::Tap(Key::Enter));
        assert_eq!(self.0.scene().game.stage, Stage::Fighting);
    }

    fn run(&mut self, frames: usize) -> Vec<String> {
        let events = (0..frames).flat_map(|_| headless::step(&mut self.0)).collect();
        assert!(self.0.take_panics().is_empty());
        events
    }

    fn run_until(&mut self, stage: Stage) -> Vec<String> {
        let mut events = Vec::new();
        for _ in 0..3_000 {
            events.extend(self.run(1));
            if self.0.scene().game.stage == stage {
                return events;
            }
        }
        panic!("it never reached {stage:?}: {events:?}");
    }

    fn act(&mut self, action: Action) -> Vec<String> {
        action.perform(&mut self.0);
        self.run(1)
    }
}

fn places(game: &PlayerLoop) -> Vec<(String, Vec3)> {
    game.scene().objects().map(|it| (it.name().to_owned(), it.position())).collect()
}
