//! A `ggrs` sync test. In each frame it rolls back seven, plays them again, and compares checksums.

use std::cell::Cell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use ggrs::{Config, GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};
use meanwhile::Scheduler;
use meanwhile::durable::{Routine, Save};
use meanwhile_script::Cpu;

use crate::fight::{self, Arena, Buttons, Game};

const CHECK_DISTANCE: usize = 7;

struct Netcode;

impl Config for Netcode {
    type Input = Buttons;
    type InputPredictor = PredictRepeatLast;
    /// The scheduler with the arena, and a clone of the CPU.
    type State = (Save, Cpu<Arena>);
    type Address = ();
}

/// Plays fight after fight, with other buttons and dice in each.
struct Peer {
    scheduler: Scheduler<Game>,
    game: Game,
    loads: usize,
}

impl Peer {
    fn new() -> Self {
        let mut scheduler = Scheduler::new();
        fight::register(&mut scheduler);
        Self { scheduler, game: Game::default(), loads: 0 }
    }

    fn advance(&mut self, buttons: Buttons) {
        if self.scheduler.is_empty() {
            fight::begin(&mut self.scheduler, &mut self.game);
        }
        fight::play_frame(&mut self.scheduler, &mut self.game, buttons);
        assert!(self.scheduler.take_panics().is_empty());
    }

    fn serve(&mut self, request: GgrsRequest<Netcode>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let save = self.scheduler.save_with(&self.game.arena).unwrap();
                let cpu = &self.game.drone.0;
                // A CPU's bytes cost the most, so they count in one frame of each rollback.
                let is_due = frame % CHECK_DISTANCE as i32 == 0;
                let checked = (&save, is_due.then(|| cpu.save().unwrap()));
                let checksum = BuildHasherDefault::<DefaultHasher>::new().hash_one(checked);
                cell.save(frame, Some((save, cpu.clone())), Some(checksum.into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let (save, cpu) = cell.load().unwrap();
                self.scheduler.load(&save).unwrap();
                (self.game.arena, self.game.drone.0) = (save.game().unwrap(), cpu);
                self.loads += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => self.advance(inputs[0].0),
        }
    }

    /// Gives the events of each frame's first playing.
    fn sync_test(&mut self, frames: u64) -> Result<Vec<Vec<String>>, GgrsError> {
        let mut session = SessionBuilder::<Netcode>::new()
            .with_num_players(1)?
            .with_check_distance(CHECK_DISTANCE)
            .start_synctest_session()?;
        let play = |frame| {
            session.add_local_input(0, Buttons::scripted(frame))?;
            session.advance_frame()?.into_iter().for_each(|request| self.serve(request));
            Ok(self.game.arena.events.clone())
        };
        (1..=frames).map(play).collect()
    }
}

#[test]
fn ten_thousand_frames_of_rollback_have_no_mismatch() {
    let (mut peer, mut never_rolled_back) = (Peer::new(), Peer::new());
    let frames = peer.sync_test(10_000).unwrap();
    assert_eq!(peer.loads, 10_000 - CHECK_DISTANCE - 1);

    for (frame, events) in (1..).zip(&frames) {
        never_rolled_back.advance(Buttons::scripted(frame));
        assert_eq!(*events, never_rolled_back.game.arena.events, "at frame {frame}");
    }
    assert_eq!(peer.game, never_rolled_back.game);
    for event in ["the sword hits", "the drone hits", "the boss is stunned", "the hero wins"] {
        let count = frames.iter().flatten().filter(|it| it.starts_with(event)).count();
        assert!(count >= 5, "{count} of `{event}`");
    }
}

/// Adds a trap that springs in frame 60, and counts its springs in the world or outside it.
fn peer_with_trap(is_count_saved: bool) -> Peer {
    const TRAP: Routine = Routine::new("trap", 1);
    let (mut peer, unsaved) = (Peer::new(), Cell::new(0));
    peer.scheduler.register_routine(TRAP, async move |co, ()| {
        co.sleep(1.0).await;
        co.with(|game| {
            unsaved.set(unsaved.get() + 1);
            game.arena.wounds += if is_count_saved { 1 } else { unsaved.get() };
        });
    });
    fight::begin(&mut peer.scheduler, &mut peer.game);
    peer.scheduler.start_routine(&mut peer.game, TRAP, ());
    peer
}

#[test]
fn the_sync_test_catches_state_that_is_not_saved() {
    assert!(peer_with_trap(true).sync_test(100).is_ok());
    match peer_with_trap(false).sync_test(100) {
        Err(GgrsError::MismatchedChecksum { mismatched_frames, .. }) => {
            assert_eq!(mismatched_frames.first(), Some(&60));
        }
        other => panic!("no mismatch: {other:?}"),
    }
}
