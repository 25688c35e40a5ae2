//! The same games, moved to a new player at random.

use meanwhile_scene::durable::SceneSave;
use proptest::test_runner::Config;

use super::{Game, Meddler, meddle, part, play_with};
use crate::support::PlayerLoop;

/// A game's events and, before each frame, all that can be read of its objects, to the bit.
fn play_saving(seed: u64, alter: Option<fn(&SceneSave) -> SceneSave>) -> Vec<String> {
    let (mut dice, mut lines) = (Game { seed: !seed, ..Game::default() }, Vec::new());
    let last = play_with(seed, |player| {
        player.with(|scene| {
            // Changes that a save will find pending.
            for _ in 0..6 {
                let near = [scene.game.someone(), scene.game.someone()];
                meddle(scene, near);
            }
            lines.push(format!("{:?}", std::mem::take(&mut scene.game.trace)));
        });
        if player.scene().time().frame == 0 {
            player.register_behaviour::<Meddler>("meddler");
        }
        if let Some(alter) = alter.filter(|_| dice.below(3) == 0) {
            let save = alter(&player.save().unwrap());
            assert!(player.take_panics().is_empty());
            *player = PlayerLoop::new(Game::default());
            player.register_behaviour::<Meddler>("meddler");
            player.load(&save).unwrap();
        }
        lines.extend(player.scene().objects().map(|it| {
            let joints = Vec::from_iter(it.joints());
            format!("{it:?} {:?} {:?} {joints:?}", it.local_transform(), it.body().ok())
        }));
    });
    lines.push(format!("{last:?}"));
    lines
}

/// One for every 32 of `PROPTEST_CASES`, as each is a whole game.
fn seeds() -> std::ops::Range<u64> {
    0..Config::default().cases.div_ceil(32).into()
}

#[test]
fn a_saved_game_is_its_unsaved_twin_to_the_bit() {
    for seed in seeds() {
        let [saved, twin] = [Some(SceneSave::clone as _), None].map(|it| play_saving(seed, it));
        saved.iter().zip(&twin).for_each(|(saved, twin)| assert_eq!(saved, twin, "seed {seed}"));
        assert_eq!(saved.len(), twin.len());
    }
}

#[test]
fn enter_and_exit_pair_through_upgrades_of_rapier() {
    seeds().for_each(|seed| _ = play_saving(seed, Some(part::foreign)));
}
