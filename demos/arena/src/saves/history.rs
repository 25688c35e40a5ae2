//! The last ten seconds, as saves in memory.

use std::collections::VecDeque;
use std::time::Duration;

use meanwhile_scene::durable::{Error, SceneSave};

use crate::game::PlayerLoop;

/// The least time between two saves. It bounds their number, whatever the frame rate.
const SPACING: Duration = Duration::from_millis(30);

#[derive(Default)]
pub(crate) struct History {
    /// The time that has been played, less what has been rewound.
    now: Duration,
    /// Each with its time, oldest first.
    saves: VecDeque<(Duration, SceneSave)>,
}

impl History {
    pub(crate) const LENGTH: Duration = Duration::from_secs(10);

    /// How far back it can go.
    pub(crate) fn reach(&self) -> Duration {
        self.saves.front().map_or(Duration::ZERO, |&(at, _)| (self.now - at).min(Self::LENGTH))
    }

    /// Comes after a frame that took `delta`.
    pub(super) fn record(&mut self, game: &PlayerLoop, delta: Duration) -> Result<(), Error> {
        self.now += delta;
        while self.saves.get(1).is_some_and(|&(at, _)| self.now - at >= Self::LENGTH) {
            self.saves.pop_front();
        }
        if self.saves.back().is_none_or(|&(at, _)| self.now - at >= SPACING) {
            self.saves.push_back((self.now, game.save()?));
        }
        Ok(())
    }

    /// Goes back by `delta`, and loads the last save before that instant. Returns the time from the one to the
    /// other: a frame of that length arrives exactly, so a rewind is smooth between saves too.
    pub(super) fn rewind(
        &mut self,
        game: &mut PlayerLoop,
        delta: Duration,
    ) -> Result<Duration, Error> {
        self.now -= delta.min(self.reach());
        while self.saves.back().is_some_and(|&(at, _)| at > self.now) {
            self.saves.pop_back();
        }
        let Some((at, save)) = self.saves.back() else { return Ok(Duration::ZERO) };
        game.load(save)?;
        Ok(self.now - *at)
    }
}

#[test]
fn it_holds_ten_seconds_in_a_bounded_number_of_saves_at_any_frame_rate() {
    let game = crate::level::empty_game();
    let kept = [100, 16, 1].map(|milliseconds| {
        let mut history = History::default();
        for _ in 0..25_000 / milliseconds {
            history.record(&game, Duration::from_millis(milliseconds)).unwrap();
        }
        assert_eq!(history.reach(), History::LENGTH);
        history.saves.len()
    });
    assert_eq!(kept, [101, 313, 335]);
}
