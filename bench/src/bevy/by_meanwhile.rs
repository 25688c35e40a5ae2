use bevy_app::App;
use bevy_ecs::component::Component;
use bevy_meanwhile::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

use super::{COUNT, Contender, FRAME, Work, count_step, nap};

pub struct Ours(App);

#[derive(Component)]
struct Position(u64);

impl Ours {
    pub fn with_sleepers(count: u64) -> Self {
        let mut app = Self::new();
        for id in 0..count {
            let mut entity = app.0.world_mut().spawn(Position(id));
            let sleeper = entity.start_coroutine(async move |co| {
                co.sleep(3600.0 + id as f64 / 100.0).await;
            });
            assert!(sleeper.is_running());
        }
        app
    }
}

fn step(co: Co) {
    co.component_mut(|position: &mut Position| position.0 += 1);
    count_step();
}

async fn walk(co: Co) {
    loop {
        co.next_frame().await;
        step(co);
    }
}

impl Contender for Ours {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, MeanwhilePlugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        Self(app)
    }

    fn frame(&mut self) {
        self.0.update();
    }

    fn spawn(&mut self, work: Work) {
        let mut commands = self.0.world_mut().commands();
        for mut seed in 0..COUNT {
            let mut entity = commands.spawn(Position(seed));
            match work {
                Work::Walk => entity.start_coroutine(walk),
                Work::Nap => entity.start_coroutine(async move |co| {
                    loop {
                        co.sleep(nap(&mut seed)).await;
                        step(co);
                    }
                }),
                Work::Race => entity.start_coroutine(async move |co| {
                    loop {
                        co.race((co.sleep(nap(&mut seed)), walk(co))).await;
                    }
                }),
                Work::Spark => entity.start_coroutine(async |co| {
                    co.next_frame().await;
                    step(co);
                    co.despawn().await;
                }),
            };
        }
        self.0.world_mut().flush();
    }
}
