//! The systems that drive the scheduler from Bevy's schedules and clocks.

use std::time::Duration;

use bevy_app::{
    App, AppExit, First, FixedUpdate, Last, OnAppExitSystems, Plugin, PostUpdate, Update,
};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, TimeSystems, Virtual};
use meanwhile::{Pass, Scheduler};

use crate::host::Host;

/// Runs coroutines and machines. It needs Bevy's `TimePlugin`, which `DefaultPlugins` and
/// `MinimalPlugins` both have.
///
/// It also adds the scheduler's [`Remote<World>`](meanwhile::Remote) as non-send data, for signals,
/// dumps and scopes of your own.
#[derive(Clone, Copy, Default, Debug)]
pub struct MeanwhilePlugin;

/// Where the plugin's systems run. Order your own systems before or after these.
#[derive(SystemSet, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum MeanwhileSystems {
    /// In `First`, after `TimeSystems`: begins the frame, and reads Bevy's clocks.
    Advance,
    /// In `FixedUpdate`: resumes `fixed_update`.
    Fixed,
    /// In `Update`: resumes frame, timer and condition waits.
    Update,
    /// In `PostUpdate`: resumes `late_update`.
    Late,
    /// In `Last`: resumes `end_of_frame`.
    EndOfFrame,
}

impl Plugin for MeanwhilePlugin {
    fn build(&self, app: &mut App) {
        Host::install(app.world_mut());
        app.configure_sets(First, MeanwhileSystems::Advance.after(TimeSystems))
            .configure_sets(Last, MeanwhileSystems::EndOfFrame.before(OnAppExitSystems))
            .add_systems(First, advance.in_set(MeanwhileSystems::Advance))
            .add_systems(FixedUpdate, fixed_pass.in_set(MeanwhileSystems::Fixed))
            .add_systems(Update, update_pass.in_set(MeanwhileSystems::Update))
            .add_systems(PostUpdate, late_pass.in_set(MeanwhileSystems::Late))
            .add_systems(Last, end_of_frame_pass.in_set(MeanwhileSystems::EndOfFrame))
            .add_systems(Last, stop_on_exit.in_set(OnAppExitSystems));
        crate::entity::watch_disabled(app);
        #[cfg(feature = "state")]
        crate::state::watch_transitions(app);
    }
}

/// How far one of Bevy's clocks had got when it was last read.
#[derive(Default)]
struct Reading(Duration);

impl Reading {
    /// Goes by the elapsed time and not the delta, so that nothing is lost if a read is skipped.
    fn catch_up<C: Default + Send + Sync + 'static>(&mut self, world: &World) -> Duration {
        let time = clock::<C>(world);
        let before = std::mem::replace(&mut self.0, time.elapsed());
        time.elapsed().checked_sub(before).unwrap_or(time.delta())
    }
}

fn clock<C: Default + Send + Sync + 'static>(world: &World) -> &Time<C> {
    world.get_resource().expect(
        "`MeanwhilePlugin` needs Bevy's clocks: add `TimePlugin`, `MinimalPlugins` or `DefaultPlugins`",
    )
}

fn drive(world: &mut World, step: impl FnOnce(&Host, &mut Scheduler<World>, &mut World)) {
    let host = Host::find(world).expect("an app must be updated on the thread that built it");
    crate::start::recover_records();
    host.read_mail(world);
    host.drive(world, |scheduler, world| step(&host, scheduler, world));
    world.flush();
}

fn advance(world: &mut World, mut real: Local<Reading>, mut game: Local<Reading>) {
    drive(world, |host, scheduler, world| {
        // Even if the Update pass is switched off, no message may expire unread.
        host.relays.forward(world);
        let (real, game) = (real.catch_up::<Real>(world), game.catch_up::<Virtual>(world));
        scheduler.advance_exact(world, real, game);
    });
}

fn fixed_pass(world: &mut World, mut fixed: Local<Reading>) {
    drive(world, |_, scheduler, world| {
        let step = clock::<Fixed>(world).delta();
        let skipped = fixed.catch_up::<Fixed>(world).saturating_sub(step);
        if !skipped.is_zero() {
            scheduler.fixed_step_exact(skipped);
        }
        scheduler.fixed_step_exact(step);
        scheduler.run_pass(world, Pass::Fixed);
    });
}

fn update_pass(world: &mut World) {
    drive(world, |host, scheduler, world| {
        host.relays.forward(world);
        scheduler.run_pass(world, Pass::Update);
    });
}

fn late_pass(world: &mut World) {
    drive(world, |_, scheduler, world| scheduler.run_pass(world, Pass::Late));
}

fn end_of_frame_pass(world: &mut World) {
    drive(world, |_, scheduler, world| scheduler.run_pass(world, Pass::EndOfFrame));
}

/// A world that is being dropped cannot be lent to cleanups, so this is their last chance.
fn stop_on_exit(world: &mut World, mut cursor: Local<MessageCursor<AppExit>>) {
    if world.get_resource().is_some_and(|exits| cursor.read(exits).count() > 0) {
        drive(world, |_, scheduler, world| scheduler.stop_all(world, scheduler.root()));
    }
}
