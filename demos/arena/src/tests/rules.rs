//! Rules that the script does not show.

use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::input::Key;

use super::{Fight, places};
use crate::behaviours::Shot;
use crate::game::Stage;
use crate::gui::{Choice, DumpOverlay};
use crate::headless::script::Action;

#[test]
fn an_ember_bounces_and_is_gone_after_two_and_a_half_seconds() {
    let mut fight = Fight::new();
    let ember = fight.0.with(|scene| scene.spawn(Shot::ember(Vec3::ZERO).at(vec3(-4.0, 3.0, 8.0))));
    let mut heights = Vec::new();
    while let Ok(ember) = fight.0.scene().look(ember) {
        heights.push(ember.position().y);
        assert!(heights.len() <= 150);
        fight.run(1);
    }
    assert_eq!(heights.len(), 150);
    let landing = heights.iter().position(|&height| height < 0.5).unwrap();
    assert!(heights[landing..].iter().any(|&height| height > 1.5), "{heights:?}");
}

#[test]
fn a_pause_freezes_everything_and_keeps_clicks_from_the_world() {
    let mut fight = Fight::new();
    fight.act(Action::Hold(Key::Space));
    fight.run(180);
    assert_eq!(fight.act(Action::Tap(Key::Escape)), ["menu: paused"]);
    let before = places(&fight.0);
    let mut events = fight.act(Action::Click("east pylon"));
    events.extend(fight.act(Action::Tap(Key::LeftShift)));
    events.extend(fight.run(200));
    assert_eq!((events, places(&fight.0)), (vec![], before));

    assert_eq!(fight.act(Action::Tap(Key::Escape)), ["menu: resumed"]);
    assert_eq!(fight.act(Action::Click("east pylon")), ["east pylon: clicked", "boss: Stunned"]);
}

#[test]
fn losing_the_focus_pauses_and_the_menu_quits() {
    let mut fight = Fight::new();
    fight.0.set_application_focused(false);
    assert_eq!(fight.run(1), ["menu: paused"]);
    fight.act(Action::Choose(Choice::Quit));
    assert!(fight.0.has_quit());
}

#[test]
fn a_restart_in_slow_motion_leaves_nothing_behind() {
    let mut fight = Fight::new();
    let census = |fight: &Fight| {
        let scene = fight.0.scene();
        (scene.objects().count(), scene.remote().dump().coroutines().count(), scene.time_scale())
    };
    let fresh = census(&fight);
    fight.act(Action::Hold(Key::Space));
    fight.run(200);
    fight.act(Action::Release(Key::Space));
    fight.act(Action::Tap(Key::LeftShift));
    assert_eq!(census(&fight).2, 0.3);
    fight.act(Action::Tap(Key::Escape));
    fight.act(Action::Choose(Choice::Restart));
    assert_eq!(fight.0.scene().game.stage, Stage::Loading);
    fight.skip_to_the_fight();
    assert_eq!(census(&fight), fresh);
}

#[test]
fn a_player_who_stands_still_loses() {
    let mut fight = Fight::new();
    let mut events = fight.run_until(Stage::Lost);
    events.extend(fight.run(2));
    assert_eq!(
        events[events.len() - 3..],
        ["player: hit, 0 of 6", "stage: Lost", "boss: Gloating"]
    );
}

#[test]
fn the_overlay_shows_the_boss_waiting_for_its_clip() {
    let lines = DumpOverlay::lines(Fight::new().0.scene());
    let has = |text: &str| lines.iter().any(|line| line.trim_start().starts_with(text));
    let expected = ["scope `Boss`", "machine `brain`", "in `Waking`", "waits at brain.rs:"];
    assert_eq!(expected.map(has), [true; 4], "{lines:#?}");
}
