//! Saving, loading and rewinding.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, process};

use meanwhile_scene::durable::SceneSave;
use meanwhile_scene::input::Key;

use super::{Fight, places};
use crate::game::{PlayerLoop, Stage};
use crate::headless::script::Action;
use crate::saves::Timeline;
use crate::{headless, level};

#[test]
fn the_script_goes_alike_in_a_new_player_at_every_frame() {
    let (mut straight, mut moved, mut lines) = (level::new_game(), level::new_game(), Vec::new());
    for frame in 1..=1600 {
        let save = SceneSave::from_bytes(moved.save().unwrap().as_bytes()).unwrap();
        assert!(save.as_bytes().len() < 100_000, "{save:?} in frame {frame}");
        moved = level::empty_game();
        moved.load(&save).unwrap();
        moved.load_input(&save).unwrap();

        lines.extend(headless::play_frame(&mut moved));
        headless::play_frame(&mut straight);
        assert_eq!(places(&moved), places(&straight), "frame {frame}");
        assert!(moved.take_panics().is_empty());
    }
    assert_eq!(lines, Vec::from_iter(include_str!("../../tests/events.txt").lines()));
}

/// A fight as the window plays it.
struct Host {
    timeline: Timeline,
    delta: Duration,
}

impl Host {
    fn new(milliseconds: u64, file: impl Into<PathBuf>) -> Self {
        Self {
            timeline: Timeline::new(Fight::new().0, file),
            delta: Duration::from_millis(milliseconds),
        }
    }

    fn game(&self) -> &PlayerLoop {
        &self.timeline.game
    }

    fn now(&self) -> Duration {
        self.game().scene().time().now
    }

    fn run(&mut self, frames: usize) -> Vec<String> {
        let frame = |_| self.timeline.frame(self.delta, |game, delta| game.frame(delta));
        let events = (0..frames).flat_map(frame).collect();
        assert!(self.timeline.game.take_panics().is_empty());
        events
    }

    fn act(&mut self, action: Action) -> Vec<String> {
        action.perform(&mut self.timeline.game);
        self.run(1)
    }
}

#[test]
fn a_rewind_retraces_the_fight_and_play_goes_on_from_there() {
    let mut host = Host::new(20, "unused");
    host.act(Action::Hold(Key::Space));
    let mut frames = Vec::from_iter((0..200).map(|_| (host.run(1), places(host.game()))));
    frames.push((host.act(Action::Hold(Key::R)), places(host.game())));

    for back in (2..100).step_by(2) {
        assert_eq!((host.run(1), &places(host.game())), (vec![], &frames[200 - back].1));
    }
    host.act(Action::Release(Key::R));
    assert!(frames[101..].iter().any(|(events, _)| events == &["boss: Spitting"]));
    for frame in &frames[101..] {
        assert_eq!(&(host.run(1), places(host.game())), frame);
    }
}

#[test]
fn a_rewind_takes_even_steps_at_any_frame_rate() {
    for milliseconds in [4, 17, 100] {
        let mut host = Host::new(milliseconds, "unused");
        host.run(30);
        host.act(Action::Hold(Key::R));
        for _ in 0..12 {
            let before = host.now();
            host.run(1);
            assert_eq!(before - host.now(), 2 * host.delta);
        }
    }
}

#[test]
fn a_rewind_undoes_a_defeat_passes_over_a_pause_and_stops_ten_seconds_back() {
    let mut host = Host::new(100, "unused");
    let is_lost = (0..1_000).any(|_| host.run(1).contains(&"stage: Lost".to_owned()));
    assert!(is_lost);
    host.run(20);
    host.act(Action::Tap(Key::Escape));
    host.run(120);
    host.act(Action::Hold(Key::R));
    let reach = host.timeline.history().reach();
    host.run(1);
    let first_step = host.now();
    host.run(60);
    assert_eq!((reach.as_millis(), (first_step - host.now()).as_millis()), (10_000, 9_800));
    let game = &host.game().scene().game;
    assert_eq!((game.stage, game.is_paused), (Stage::Fighting, false));
}

#[test]
fn a_key_that_is_let_go_in_a_rewind_does_not_stick() {
    let mut host = Host::new(20, "unused");
    host.act(Action::Hold(Key::D));
    host.run(30);
    for action in [Action::Hold(Key::R), Action::Release(Key::D), Action::Release(Key::R)] {
        host.act(action);
    }
    host.run(1);
    assert!(!host.game().scene().input().key_held(Key::D) && !host.timeline.is_rewinding());
}

#[test]
fn f5_saves_and_f9_loads_and_a_failure_of_either_is_told() {
    let folder = env::temp_dir().join(format!("arena-{}", process::id()));
    let file = folder.join("fight.save");
    let (mut host, name) = (Host::new(20, &file), file.display());
    for (key, verb) in [(Key::F5, "write"), (Key::F9, "load")] {
        let (before, events) = (host.now(), host.act(Action::Tap(key)));
        let notice = host.timeline.notice().unwrap();
        assert!(notice.is_failure && notice.text.starts_with(&format!("cannot {verb} {name}: ")));
        assert_eq!((events, host.now()), (vec![notice.text.clone()], before + host.delta));
    }

    fs::create_dir(&folder).unwrap();
    host.act(Action::Hold(Key::D));
    assert_eq!(host.act(Action::Tap(Key::F5)), [format!("saved to {name}")]);
    let saved = places(host.game());
    host.act(Action::Release(Key::D));
    host.run(20);
    assert_eq!(host.act(Action::Tap(Key::F9)), [format!("loaded {name}")]);
    assert_eq!(places(host.game()), saved);
    host.run(100);
    assert!(!host.game().scene().input().key_held(Key::D) && host.timeline.notice().is_none());

    fs::remove_file(&file).unwrap();
    fs::remove_dir(&folder).expect("no draft is left");
}
