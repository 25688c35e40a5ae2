//! Playing in a window. Nothing outside this folder knows of macroquad.

mod input;
mod screen;
mod solids;

use std::io::{self, Write};
use std::panic;
use std::time::Duration;

use input::Feed;
use macroquad::prelude::{Conf, get_frame_time, is_quit_requested, next_frame, prevent_quit};
pub(crate) use screen::{Screen, Text};

use crate::gui::status;
use crate::level;
use crate::saves::Timeline;

/// In the folder that the game is run from.
const SAVE_FILE: &str = "arena.save";

pub(crate) fn play(is_inspected: bool) {
    let conf = Conf {
        window_title: "Arena".to_owned(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        ..Conf::default()
    };
    // Macroquad panics if it cannot open a window, so until it has, a panic means just that.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|panic| {
        eprintln!(
            "arena: cannot open a window: {}\n\
             Run it on a desktop with OpenGL (on Linux, DISPLAY must name an X server), or without one:\n    \
             cargo run --release -p arena -- --headless --frames 1600",
            panic.payload_as_str().unwrap_or("no reason was given")
        );
        std::process::exit(1);
    }));
    macroquad::Window::from_config(conf, async move {
        panic::set_hook(usual_hook);
        run(is_inspected).await;
    });
}

async fn run(is_inspected: bool) {
    let mut timeline = Timeline::new(level::new_game(), SAVE_FILE);
    if is_inspected {
        let options = meanwhile_inspector::Options::new().title("Arena");
        timeline.let_rewind(&options.serve(timeline.game.scene().remote()));
    }
    let (mut screen, feed) = (Screen::new(), Feed::new());
    prevent_quit();
    while !timeline.game.has_quit() {
        feed.pass_to(&mut timeline.game);
        // It is the wall clock's, which can be set back.
        let delta = Duration::try_from_secs_f32(get_frame_time()).unwrap_or_default();
        for event in timeline.frame(delta, |game, delta| game.frame_with(delta, &mut screen)) {
            // The game goes on whether or not anyone reads these.
            _ = writeln!(io::stdout(), "{event}");
        }
        status::draw(&mut screen, &timeline);
        if is_quit_requested() {
            timeline.game.quit();
        }
        next_frame().await;
    }
}
