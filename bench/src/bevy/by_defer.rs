use bevy::diagnostic::FrameCountPlugin;
use bevy::ecs::component::{Mutable, StorageType};
use bevy::prelude::*;
use bevy::tasks::futures_lite::future::or;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_defer::{AccessResult, AsyncCommandsExtension, AsyncPlugin, AsyncWorld};

use super::{COUNT, Contender, FRAME, Work, count_step, nap};

pub struct Theirs(App);

struct Position(u64);

// The derive would find the other version of Bevy.
impl Component for Position {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;
}

fn step(entity: Entity) -> AccessResult {
    AsyncWorld.entity(entity).component::<Position>().get_mut(|position| position.0 += 1)?;
    count_step();
    Ok(())
}

async fn walk(entity: Entity) -> AccessResult {
    loop {
        AsyncWorld.yield_now().await;
        step(entity)?;
    }
}

impl Contender for Theirs {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, FrameCountPlugin, AsyncPlugin::default_settings()));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        Self(app)
    }

    fn frame(&mut self) {
        self.0.update();
    }

    fn spawn(&mut self, work: Work) {
        let mut commands = self.0.world_mut().commands();
        for mut seed in 0..COUNT {
            let entity = commands.spawn(Position(seed)).id();
            match work {
                Work::Walk => commands.spawn_task(move || walk(entity)),
                Work::Nap => commands.spawn_task(async move || {
                    loop {
                        AsyncWorld.sleep(nap(&mut seed)).await;
                        step(entity)?;
                    }
                }),
                Work::Race => commands.spawn_task(async move || {
                    loop {
                        let sleep = async {
                            AsyncWorld.sleep(nap(&mut seed)).await;
                            Ok(())
                        };
                        or(sleep, walk(entity)).await?;
                    }
                }),
                Work::Spark => commands.spawn_task(async move || {
                    AsyncWorld.yield_now().await;
                    step(entity)?;
                    AsyncWorld.entity(entity).despawn();
                    Ok(())
                }),
            };
        }
        self.0.world_mut().flush();
    }
}
