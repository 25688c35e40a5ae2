//! The same work with no coroutines: a system for each kind, and a `Timer` for each sleep.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Timer, TimerMode};

use super::{COUNT, Contender, FRAME, Work, count_step, nap};

pub struct Systems(App);

#[derive(Component)]
struct Position(u64);

#[derive(Component)]
struct Walker;

#[derive(Component)]
struct Spark;

#[derive(Component)]
struct Sleeper {
    timer: Timer,
    seed: u64,
}

impl Sleeper {
    fn new(mut seed: u64) -> Self {
        Self { timer: Timer::new(nap(&mut seed), TimerMode::Once), seed }
    }

    fn wakes(&mut self, time: &Time) -> bool {
        let wakes = self.timer.tick(time.delta()).is_finished();
        if wakes {
            *self = Self::new(self.seed);
        }
        wakes
    }
}

fn step(mut position: Mut<Position>) {
    position.0 += 1;
    count_step();
}

fn walk(time: Res<Time>, walkers: Query<(&mut Position, Option<&mut Sleeper>), With<Walker>>) {
    for (position, race) in walkers {
        if !race.is_some_and(|mut it| it.wakes(&time)) {
            step(position);
        }
    }
}

fn wake(time: Res<Time>, sleepers: Query<(&mut Position, &mut Sleeper), Without<Walker>>) {
    for (position, mut sleeper) in sleepers {
        if sleeper.wakes(&time) {
            step(position);
        }
    }
}

fn fade(sparks: Query<(Entity, &mut Position), With<Spark>>, mut commands: Commands) {
    for (entity, position) in sparks {
        step(position);
        commands.entity(entity).despawn();
    }
}

impl Contender for Systems {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins(TimePlugin).add_systems(Update, (walk, wake, fade));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        Self(app)
    }

    fn frame(&mut self) {
        self.0.update();
    }

    fn spawn(&mut self, work: Work) {
        let mut commands = self.0.world_mut().commands();
        for seed in 0..COUNT {
            match work {
                Work::Walk => commands.spawn((Position(seed), Walker)),
                Work::Nap => commands.spawn((Position(seed), Sleeper::new(seed))),
                Work::Race => commands.spawn((Position(seed), Walker, Sleeper::new(seed))),
                Work::Spark => commands.spawn((Position(seed), Spark)),
            };
        }
        self.0.world_mut().flush();
    }
}
