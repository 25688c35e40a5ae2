//! Runs every example, and checks what it prints.
//!
//! The examples are compiled in as modules. Unlike their binaries, these are never missing or stale,
//! whichever targets and features the test run selected.

use std::cell::RefCell;
use std::io;

use meanwhile::Harness;

thread_local!(static PRINTED: RefCell<String> = RefCell::default());

/// Stands in for the standard macro in the modules below.
macro_rules! println {
    ($($arguments:tt)*) => {{
        let line = format!($($arguments)*) + "\n";
        crate::PRINTED.with_borrow_mut(|printed| printed.push_str(&line))
    }};
}

#[path = "../examples"]
mod examples {
    pub(crate) mod delay;
    pub(crate) mod detector;
    #[cfg(feature = "threads")]
    pub(crate) mod download;
    pub(crate) mod fibonacci;
    #[allow(dead_code, reason = "its `main` would read the test's arguments")]
    pub(crate) mod guard_ai;
    pub(crate) mod hit_stop;
    pub(crate) mod sliced_search;
    #[allow(dead_code, reason = "its `main` would read the test's arguments")]
    pub(crate) mod soldier;
    pub(crate) mod why_stuck;
}

#[path = "../examples/boss_fight"]
#[allow(dead_code, unreachable_pub, reason = "the terminal front end is left out")]
mod boss_fight {
    pub mod boss;
    pub mod fight;
    pub mod game;
    pub mod player;
    pub mod scripted;
}

#[path = "../examples/cutscene/main.rs"]
#[allow(dead_code, reason = "its `main` would read the test's arguments")]
mod cutscene;

#[cfg(feature = "serde")]
#[path = "../examples/patched_quest/main.rs"]
mod patched_quest;

// Where the fight's modules look for each other.
use boss_fight::{boss, fight, game, player, scripted};

fn printed_by(main: impl FnOnce()) -> String {
    main();
    PRINTED.take()
}

#[track_caller]
fn assert_same_lines(printed: &str, expected: &str) {
    for (index, (printed, expected)) in printed.lines().zip(expected.lines()).enumerate() {
        assert_eq!(printed, expected, "at line {}", index + 1);
    }
    assert_eq!(printed.lines().count(), expected.lines().count(), "lines in:\n{printed}");
}

#[test]
fn fibonacci() {
    let printed = printed_by(examples::fibonacci::main);
    assert_same_lines(&printed, include_str!("expected/fibonacci.txt"));
}

#[test]
fn delay() {
    assert_same_lines(&printed_by(examples::delay::main), include_str!("expected/delay.txt"));
}

#[test]
fn detector() {
    assert_same_lines(&printed_by(examples::detector::main), include_str!("expected/detector.txt"));
}

#[test]
fn sliced_search() {
    let printed = printed_by(examples::sliced_search::main);
    let (answer, frames) = printed.split_once("\nframes drawn meanwhile: ").unwrap();
    assert_eq!(answer, "longest chain: 350 steps, from 77031");
    assert!(frames.trim().parse::<u32>().unwrap() > 0, "the search never gave way to a frame");
}

#[test]
#[cfg(feature = "threads")]
fn download() {
    let printed = printed_by(|| examples::download::main().unwrap());
    assert_same_lines(&printed, include_str!("expected/download.txt"));
}

#[test]
#[cfg(feature = "serde")]
fn patched_quest() {
    let printed = printed_by(|| patched_quest::main().unwrap());
    assert_same_lines(&printed, include_str!("expected/patched_quest.txt"));
}

#[test]
fn guard_ai() {
    let printed = printed_by(|| examples::guard_ai::run(&[]).unwrap());
    assert_same_lines(&printed, include_str!("expected/guard_ai.txt"));
}

#[test]
fn guard_ai_draws_its_graph() {
    let printed = printed_by(|| examples::guard_ai::run(&["--mermaid".into()]).unwrap());
    assert_same_lines(&printed, include_str!("expected/guard_ai.mmd"));
}

#[test]
fn guard_ai_refuses_other_arguments() {
    let error = examples::guard_ai::run(&["--mermiad".into()]).unwrap_err();
    assert_eq!(error.to_string(), "usage: guard_ai [--mermaid]");
}

#[test]
fn soldier() {
    let printed = printed_by(|| {
        examples::soldier::run(&[]).unwrap();
        examples::soldier::run(&["--mermaid".into()]).unwrap();
    });
    assert_same_lines(&printed, include_str!("expected/soldier.txt"));
}

#[test]
fn hit_stop() {
    assert_same_lines(&printed_by(examples::hit_stop::main), include_str!("expected/hit_stop.txt"));
}

#[test]
fn cutscene_plays_and_skips() {
    let printed = printed_by(|| {
        cutscene::run(&[]).unwrap();
        cutscene::run(&["--skip-at".into(), "50".into()]).unwrap();
    });
    assert_same_lines(&printed, include_str!("expected/cutscene.txt"));
    for frame in ["0", "soon"] {
        let error = cutscene::run(&["--skip-at".into(), frame.into()]).unwrap_err();
        assert!(error.to_string().starts_with("usage: cutscene"));
    }
}

#[test]
fn cutscene_has_the_same_effects_from_whichever_frame_it_is_skipped() {
    use cutscene::stage::Cue;
    let frame_of = |cues: &[(u64, Cue)], words: &str| {
        let is_it = |cue: &Cue| matches!(cue, Cue::Effect(what) if what.starts_with(words));
        cues.iter().find(|it| is_it(&it.1)).unwrap().0
    };
    let (stage, played) = cutscene::play(None);
    let (asked, last) = (frame_of(&played, "a choice"), played.last().unwrap().0);
    for from in 1..=last {
        let (skipped_stage, skipped) = cutscene::play(Some(from));
        assert_eq!(skipped_stage, stage, "from {from}");

        let passed = from..=if from <= asked { asked } else { last };
        let is_left_out =
            |(frame, cue): &&_| matches!(cue, Cue::Sound(_)) && passed.contains(frame);
        let wanted = played.iter().filter(|it| !is_left_out(it)).map(|it| &it.1);
        assert!(skipped.iter().map(|it| &it.1).eq(wanted), "from {from}: {skipped:?}");

        let chosen = frame_of(&skipped, "chosen");
        assert_eq!(frame_of(&skipped, "a choice"), from.min(asked));
        assert_eq!(chosen, from.min(asked) + cutscene::THINKING);
        assert!(from <= asked || skipped.last().unwrap().0 == from.max(chosen), "from {from}");
    }
}

#[test]
fn why_stuck() {
    // As a module, the example is known by another path.
    let printed = printed_by(examples::why_stuck::main).replace('\\', "/").replace("tests/../", "");
    assert_same_lines(&printed, include_str!("expected/why_stuck.txt"));
}

#[test]
fn boss_fight_plays_its_script() {
    let mut printed = Vec::new();
    scripted::play(&mut printed).unwrap();
    assert_same_lines(str::from_utf8(&printed).unwrap(), include_str!("expected/boss_fight.txt"));
}

#[test]
fn boss_fight_stops_at_a_closed_pipe() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    assert_eq!(scripted::play(writer).unwrap_err().kind(), io::ErrorKind::BrokenPipe);
}

#[test]
fn boss_fight_prefers_death_to_a_stun_in_the_same_frame() {
    let (scheduler, game) = fight::begin();
    let mut test = Harness::new(scheduler, game);
    test.run_until(20, |game| game.boss.shielded);
    player::press(&mut test.world, player::Key::Slow);
    test.run_until(2, |game| !game.shots.is_empty());

    test.world.events.clear();
    player::press(&mut test.world, player::Key::Stun);
    test.world.boss.health.value = 0;
    test.run_until(20, |game| game.over);
    let last_words = "Warden said \"The gate... is yours.\"";
    let expected = ["shield down", "the Warden falls", "1000 points", last_words, "VICTORY"];
    assert_eq!(test.world.events, expected);
    assert!(test.scheduler.is_empty(), "{}", test.scheduler.dump());
}

#[test]
fn boss_fight_is_lost_by_a_player_who_does_nothing() {
    let (mut scheduler, mut game) = fight::begin();
    (0..60 * 60).for_each(|_| scheduler.frame(&mut game, 1.0 / 60.0));
    assert_eq!(game.events.last().unwrap(), "DEFEAT");
    assert!(game.over && !game.boss.shielded && game.shots.is_empty());
    assert!(scheduler.is_empty() && scheduler.take_panics().is_empty());
}
