//! A lift is saved halfway up, despawned, and loaded on a new entity.
//!
//! ```sh
//! cargo run --manifest-path demos/on_bevy/Cargo.toml --ignore-rust-version
//! ```

use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_meanwhile::durable::prelude::*;
use bevy_meanwhile::prelude::*;

const RISE: Routine<f32> = Routine::new("rise", 1);

async fn rise(co: DurableCo, height: f32) {
    co.tween_component(
        |it: &mut Transform| &mut it.translation.y,
        height,
        1.0,
        EaseFunction::SmoothStep,
    )
    .await;
    co.component(|it: &Transform| println!("the lift is at {}", it.translation));
    co.with(|world| _ = world.write_message(AppExit::Success));
}

fn begin(mut commands: Commands) {
    let lift = commands.spawn(Transform::default()).start_routine(RISE, 8.0).id();
    commands.start_coroutine(async move |co| co.or_fail(reload(co, lift)).await);
}

async fn reload(co: Co, lift: Entity) -> Result {
    co.sleep(0.5).await;
    let place = co.component_of(lift, |it: &Transform| *it).ok_or("the lift has gone")?;
    println!("saved at {}", place.translation);
    co.with(|world| {
        let save = world.save_durable()?;
        world.despawn(lift);
        let map = EntityHashMap::from_iter([(lift, world.spawn(place).id())]);
        world.load_durable(&save, &map)
    })?;
    Ok(())
}

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins, MeanwhilePlugin))
        .set_error_handler(bevy::ecs::error::panic)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)))
        .register_routine(RISE, rise)
        .add_systems(Startup, begin)
        .run()
}
