//! Playing with no window, the same way on every run.

pub(crate) mod script;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use meanwhile_scene::Loading;

use crate::game::{PlayerLoop, take_events};
use crate::level;
use crate::saves::file;

const FRAME_TIME: f64 = 1.0 / 60.0;

/// A stretch of the script to play.
pub(crate) struct Run {
    /// The last frame, counted from the script's beginning even after a load.
    pub(crate) frames: u64,
    /// An earlier frame to stop after, and the file to save to there.
    pub(crate) save_at: Option<(u64, PathBuf)>,
    pub(crate) load: Option<PathBuf>,
}

impl Run {
    /// Writes each event after the number of its frame.
    pub(crate) fn play(&self, out: &mut impl Write) -> Result<(), String> {
        let mut game = self.begin()?;
        let first = game.scene().game.script_frame;
        let last = self.save_at.as_ref().map_or(self.frames, |&(frame, _)| frame);
        if last < first {
            return Err(format!("cannot stop at frame {last}, as the save is from frame {first}"));
        }
        for _ in first..last {
            match play_frame(&mut game).iter().try_for_each(|line| writeln!(out, "{line}")) {
                Ok(()) => {}
                // The reader has seen enough.
                Err(why) if why.kind() == ErrorKind::BrokenPipe && self.save_at.is_none() => break,
                Err(why) => return Err(format!("cannot print the events: {why}")),
            }
        }
        if let Some((_, path)) = &self.save_at {
            file::save(&game, path)?;
        }
        game.quit();
        game.take_panics().first().map_or(Ok(()), |panic| Err(panic.to_string()))
    }

    fn begin(&self) -> Result<PlayerLoop, String> {
        let Some(path) = &self.load else { return Ok(level::new_game()) };
        let mut game = level::empty_game();
        let save = file::load(&mut game, path)?;
        // The script may be holding keys down.
        game.load_input(&save).map_err(|why| format!("cannot load {}: {why}", path.display()))?;
        Ok(game)
    }
}

/// Plays the script's next frame, and returns its lines of output.
pub(crate) fn play_frame(game: &mut PlayerLoop) -> Vec<String> {
    // A save from the loading screen has started the worker again.
    wait_for_worker(game);
    let frame = game.with(|scene| {
        scene.game.script_frame += 1;
        scene.game.script_frame
    });
    script::actions_at(frame).for_each(|action| action.perform(game));
    step(game).iter().map(|event| format!("{frame:5} {event}")).collect()
}

/// Runs a frame, and returns its events.
pub(crate) fn step(game: &mut PlayerLoop) -> Vec<String> {
    game.frame(FRAME_TIME);
    wait_for_worker(game);
    take_events(game)
}

/// A worker takes as long as it takes, so wait for it in frames that add no time and are not counted.
fn wait_for_worker(game: &mut PlayerLoop) {
    let is_busy = |it: &Loading| !it.is_ready() && it.outcome().is_none();
    while game.scene().game.loading.as_ref().is_some_and(is_busy) && !game.has_quit() {
        std::thread::yield_now();
        game.frame(0.0);
    }
}
