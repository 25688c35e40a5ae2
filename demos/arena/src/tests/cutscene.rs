//! The cutscene, played and skipped.

use meanwhile_scene::input::Key;

use super::{Fight, places};
use crate::game::Stage;
use crate::gui::Choice;
use crate::headless::script::Action;
use crate::level;

fn in_the_cutscene() -> (Fight, Vec<String>) {
    let mut fight = Fight(level::new_game());
    let events = fight.run_until(Stage::Cutscene);
    (fight, events)
}

#[test]
fn it_ends_alike_wherever_it_is_skipped() {
    let outcome = |fight: Fight, events| {
        let mut places = places(&fight.0);
        // These keep moving beside the cutscene.
        places.retain(|(name, _)| name != "fruit" && name != "camera");
        (events, places, fight.0.scene().remote().dump().coroutines().count())
    };
    let (mut fight, mut events) = in_the_cutscene();
    events.extend(fight.run_until(Stage::Fighting));
    let played = outcome(fight, events);
    assert_eq!(
        played.0,
        [
            "stage: Loading",
            "stage: Cutscene",
            "boss: \"Who walks on my stones?\"",
            "boss: \"Try as often as you like.\"",
            "stage: Fighting",
            "boss: Waking",
        ]
    );

    // At once, as the boss rises, as it speaks, and as the camera goes back.
    for frames in [0, 130, 200, 330] {
        let (mut fight, mut events) = in_the_cutscene();
        events.extend(fight.run(frames));
        events.extend(fight.act(Action::Tap(Key::Enter)));
        assert_eq!(outcome(fight, events), played, "after {frames} frames");
    }
}

#[test]
fn a_restart_in_the_middle_of_it_leaves_nothing_behind() {
    let (mut fight, _) = in_the_cutscene();
    fight.run(130);
    fight.act(Action::Tap(Key::Escape));
    assert_eq!(fight.act(Action::Choose(Choice::Restart)), ["menu: resumed", "stage: Loading"]);
    fight.skip_to_the_fight();
    assert_eq!(places(&fight.0).len(), places(&Fight::new().0).len());
}
