//! A `ggrs` sync test of the example's game. In each frame it rolls back seven, with every entity respawned.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Time, TimePlugin};
use ggrs::{Config, GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};

use crate::game::{self, Events, Fighter, Swinging};
use crate::snapshot::Snapshot;
use crate::support::*;

const CHECK_DISTANCE: usize = 7;

#[derive(ScheduleLabel, Clone, PartialEq, Eq, Hash, Debug)]
struct Simulation;

#[derive(Default)]
struct SimulationClock;

struct Netcode;

impl Config for Netcode {
    type Input = bool;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot;
    type Address = ();
}

fn peer() -> App {
    let (mut app, mut clock) = (App::new(), Time::<SimulationClock>::default());
    clock.advance_by(Duration::from_secs(1) / 60);
    app.add_plugins((TimePlugin, MeanwhilePlugin))
        .set_error_handler(bevy_ecs::error::panic)
        .insert_resource(clock)
        .run_durable_in::<SimulationClock>(Simulation);
    game::register(&mut app, Simulation);
    app
}

fn input(frame: u64) -> bool {
    frame.is_multiple_of(13) || frame.is_multiple_of(31)
}

/// Plays fight after fight.
fn advance(world: &mut World, is_swinging: bool) {
    if game::is_over(world) {
        game::begin(world);
    }
    world.insert_resource(Swinging(is_swinging));
    world.insert_resource(Events::default());
    world.run_schedule(Simulation);
}

fn serve(world: &mut World, request: GgrsRequest<Netcode>) {
    match request {
        GgrsRequest::SaveGameState { cell, frame } => {
            let snapshot = Snapshot::take(world).unwrap();
            let fighters: Vec<_> = snapshot.fighters.iter().map(|it| &it.1).collect();
            let checked = (
                &snapshot.arena,
                postcard::to_allocvec(&fighters).unwrap(),
                snapshot.durable.logic(),
            );
            let checksum = BuildHasherDefault::<DefaultHasher>::new().hash_one(checked);
            cell.save(frame, Some(snapshot), Some(checksum.into()));
        }
        GgrsRequest::LoadGameState { cell, .. } => cell.load().unwrap().restore(world).unwrap(),
        GgrsRequest::AdvanceFrame { inputs } => advance(world, inputs[0].0),
    }
}

/// Gives the events of each frame's first playing.
fn sync_test(app: &mut App, frames: u64) -> Result<Vec<Vec<String>>, GgrsError> {
    let builder = SessionBuilder::<Netcode>::new().with_num_players(1)?;
    let mut session = builder.with_check_distance(CHECK_DISTANCE).start_synctest_session()?;
    let play = |frame| {
        session.add_local_input(0, input(frame))?;
        session.advance_frame()?.into_iter().for_each(|request| serve(app.world_mut(), request));
        app.update();
        Ok(app.world().resource::<Events>().0.clone())
    };
    (1..=frames).map(play).collect()
}

#[test]
fn ten_thousand_frames_of_rollback_have_no_mismatch() {
    let (mut app, mut never_rolled_back) = (peer(), peer());
    let music = app.start_coroutine(|co| co.until(|_| false));
    let frames = sync_test(&mut app, 10_000).unwrap();
    for (frame, events) in (1..).zip(&frames) {
        advance(never_rolled_back.world_mut(), input(frame));
        never_rolled_back.update();
        assert_eq!(*events, never_rolled_back.world().resource::<Events>().0, "at frame {frame}");
    }
    for event in ["stands by", "falls", "will avenge", "is stunned", "pays 100"] {
        let count = frames.iter().flatten().filter(|it| it.contains(event)).count();
        assert!(count >= 10, "{count} of `{event}`");
    }
    assert!(music.is_running());
}

#[test]
fn the_sync_test_catches_state_that_is_not_saved() {
    let mut app = peer();
    let rename = |mut runs: Local<u32>, mut all: Query<&mut Fighter>| {
        *runs += 1;
        all.iter_mut().for_each(|mut it| it.name = runs.to_string());
    };
    app.add_systems(Simulation, rename.after(MeanwhileSystems::Durable));
    assert!(matches!(sync_test(&mut app, 100), Err(GgrsError::MismatchedChecksum { .. })));
}
