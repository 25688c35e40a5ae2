//! A game that the player can move about in: F5 saves, F9 loads, and R rewinds for as long as it is held.
//!
//! A load leaves the keys as the window has reported them, so none sticks.

use std::path::PathBuf;
use std::time::Duration;

use meanwhile_inspector::{Inspector, Rewind};
use meanwhile_scene::durable::SceneSave;
use meanwhile_scene::input::Key;

use super::{History, file};
use crate::game::{PlayerLoop, Stage, take_events};

/// How many times faster than play a rewind runs.
const REWIND_SPEED: u32 = 2;
/// A longer frame counts as this long, so that a stall does not use up the history.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

pub(crate) struct Timeline {
    pub(crate) game: PlayerLoop,
    file: PathBuf,
    history: History,
    notice: Option<Notice>,
    inspection: Option<(Inspector, Rewind<PlayerLoop, SceneSave>)>,
}

/// How a save or a load went.
pub(crate) struct Notice {
    pub(crate) text: String,
    pub(crate) is_failure: bool,
    time_left: Duration,
}

impl Timeline {
    pub(crate) fn new(game: PlayerLoop, file: impl Into<PathBuf>) -> Self {
        Self {
            game,
            file: file.into(),
            history: History::default(),
            notice: None,
            inspection: None,
        }
    }

    /// Keeps saves for the inspector's page too.
    pub(crate) fn let_rewind(&mut self, inspector: &Inspector) {
        let rewind = Rewind::new(inspector, |game: &mut PlayerLoop| game.save(), PlayerLoop::load);
        self.inspection = Some((inspector.clone(), rewind));
    }

    /// Is the inspector's page holding the game still? The keys are then as the last frame left them, so they do nothing.
    fn is_held(&self) -> bool {
        self.inspection.as_ref().is_some_and(|(inspector, _)| inspector.is_holding())
    }

    pub(crate) fn is_rewinding(&self) -> bool {
        self.game.scene().input().key_held(Key::R) && !self.is_held()
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    pub(crate) fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref().filter(|it| !it.time_left.is_zero())
    }

    /// Goes forwards or backwards by one frame, which `run` plays and draws. Returns its events.
    pub(crate) fn frame(
        &mut self,
        delta: Duration,
        run: impl FnOnce(&mut PlayerLoop, Duration),
    ) -> Vec<String> {
        let delta = delta.min(LONGEST_FRAME);
        if let Some(notice) = &mut self.notice {
            notice.time_left = notice.time_left.saturating_sub(delta);
        }
        if self.is_rewinding() {
            let rest = self.rewind(delta);
            run(&mut self.game, rest);
            // They were told the first time round.
            take_events(&mut self.game);
        } else {
            run(&mut self.game, delta);
            self.record(delta);
        }
        let mut events = take_events(&mut self.game);
        if !self.is_held() {
            self.use_file();
        }
        events.extend(take_events(&mut self.game));
        if self.inspection.as_mut().is_some_and(|(_, rewind)| rewind.update(&mut self.game)) {
            // Its saves may be of frames that are now yet to come.
            self.history = History::default();
        }
        events
    }

    fn record(&mut self, delta: Duration) {
        // A rewind passes straight over pauses and loading screens.
        let game = &self.game.scene().game;
        let is_idle = game.is_paused || game.stage == Stage::Loading || self.game.has_quit();
        if !is_idle
            && !self.is_held()
            && let Err(why) = self.history.record(&self.game, delta)
        {
            self.tell(Err(why.to_string()));
        }
    }

    fn rewind(&mut self, delta: Duration) -> Duration {
        self.history.rewind(&mut self.game, delta * REWIND_SPEED).unwrap_or_else(|why| {
            self.tell(Err(format!("cannot rewind: {why}")));
            Duration::ZERO
        })
    }

    fn use_file(&mut self) {
        let [save, load] = [Key::F5, Key::F9].map(|it| self.game.scene().input().key_pressed(it));
        let (game, path) = (&mut self.game, &self.file);
        let outcome = match (save, load) {
            (true, _) => file::save(game, path).map(|()| format!("saved to {}", path.display())),
            (_, true) => file::load(game, path).map(|_| format!("loaded {}", path.display())),
            _ => return,
        };
        self.tell(outcome);
    }

    fn tell(&mut self, outcome: Result<String, String>) {
        let is_failure = outcome.is_err();
        let (Ok(text) | Err(text)) = outcome;
        self.game.with(|scene| scene.game.log(&text));
        let time_left = Duration::from_secs(if is_failure { 6 } else { 2 });
        self.notice = Some(Notice { text, is_failure, time_left });
    }
}
