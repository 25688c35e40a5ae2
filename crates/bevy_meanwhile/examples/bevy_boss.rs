//! A cutscene, a boss fight and a pause, on a headless `App` whose clock is stepped by hand.
//!
//! `cargo run -p bevy_meanwhile --example bevy_boss`

use std::fmt::Display;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_meanwhile::meanwhile::machine::Error;
use bevy_meanwhile::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use bevy_time::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

#[derive(States, Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
enum Act {
    #[default]
    Cutscene,
    Fight,
}

#[derive(Message, Clone, Copy, PartialEq, Debug)]
enum Key {
    Skip,
    Pause,
}

#[derive(Clone, PartialEq, Debug)]
enum Boss {
    Volley,
    Shield,
    Stunned,
    Dying,
}

#[derive(Component)]
struct Health(i32);

#[derive(Component)]
struct Shielded;

#[derive(EntityEvent)]
struct Hit {
    entity: Entity,
    damage: i32,
}

/// Plays the whole story, and prints it.
pub fn main() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, StatesPlugin, MeanwhilePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_state::<Act>()
        .add_message::<Key>()
        .add_systems(OnEnter(Act::Cutscene), begin_cutscene)
        .add_systems(OnEnter(Act::Fight), begin_fight)
        .add_systems(Update, show_boss_state.after(MeanwhileSystems::Update))
        .add_observer(take_hit);
    app.start_coroutine(pause_menu);
    app.start_coroutine(player);
    while app.should_exit().is_none() {
        app.update();
    }
}

fn begin_cutscene(mut commands: Commands) {
    commands.while_in(Act::Cutscene).start_coroutine(async |co| {
        say(co, "the screen narrows");
        let _letterbox = co.defer(|world| log(world, "the screen widens"));
        co.race((speech(co), key(co, Key::Skip))).await;
        co.resource_mut(|next: &mut NextState<Act>| next.set(Act::Fight));
        co.sleep(f32::INFINITY).await;
    });
}

async fn speech(co: Co) {
    for line in ["Who wakes me?", "I have slept a thousand years.", "It all began when..."] {
        say(co, format!("boss: \"{line}\""));
        co.sleep(1.0).await;
    }
}

fn begin_fight(mut commands: Commands) {
    let mut boss = commands.spawn(Health(30));
    boss.start_machine(boss_brain);
    let boss = boss.id();
    commands.spawn(ChildOf(boss)).start_coroutine(async |co| {
        let _crash = co.defer(|world| log(world, "the drone falls with its master"));
        loop {
            co.sleep(2.0).await;
            say(co, "the drone beeps");
        }
    });
}

fn boss_brain() -> Result<Blueprint<Boss>, Error> {
    Blueprint::build("boss", |b| {
        b.coroutine(Boss::Volley, async |co, _| {
            for shot in 1..=2 {
                co.sleep(0.4).await;
                say(co, format!("the boss fires shot {shot}"));
            }
            Next::To(Boss::Shield)
        });
        b.coroutine(Boss::Shield, async |co, _| {
            let me = co.entity();
            co.insert(Shielded);
            let _lower = co.defer(move |world| {
                // If a despawn is what ends this state, the entity has already gone.
                if let Ok(mut boss) = world.get_entity_mut(me) {
                    boss.remove::<Shielded>();
                }
            });
            co.sleep(1.0).await;
            Next::To(Boss::Volley)
        });
        b.state(Boss::Stunned, ());
        b.coroutine(Boss::Dying, async |co, _| {
            co.insert(TimeScale::new(0.5));
            co.sleep(0.5).await;
            say(co, "the boss crumbles, in slow motion");
            co.despawn().await;
            Next::Finish
        });
        b.default(Boss::Volley);
        b.any().to(Boss::Dying).when(is_beaten);
        b.any().push(Boss::Stunned).on("stun");
        b.from(Boss::Stunned).pop().after(0.5);
    })
}

fn is_beaten(world: &mut World, boss: &Machine<Boss>) -> bool {
    world.get::<Health>(*boss.subject()).is_some_and(|health| health.0 <= 0)
}

fn take_hit(
    hit: On<Hit>,
    mut bosses: Query<&mut Health, Without<Shielded>>,
    mut commands: Commands,
) {
    let outcome = match bosses.get_mut(hit.entity) {
        Ok(mut health) => {
            health.0 -= hit.damage;
            commands.entity(hit.entity).send_to_machine::<Boss>("stun");
            format!("a hit: {} health left", health.0)
        }
        Err(_) => "the shield blocks a hit".to_owned(),
    };
    commands.queue(move |world: &mut World| log(world, outcome));
}

fn show_boss_state(
    bosses: Query<&ActiveState<Boss>, Changed<ActiveState<Boss>>>,
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
) {
    for state in &bosses {
        print(&real, &game, format!("the boss is now in {:?}", state.current()));
    }
}

/// Messages and frames go on while `Time<Virtual>` is paused. Only game time stands still.
async fn pause_menu(co: Co) {
    loop {
        key(co, Key::Pause).await;
        co.resource_mut(Time::<Virtual>::pause);
        say(co, "paused");
        key(co, Key::Pause).await;
        co.resource_mut(Time::<Virtual>::unpause);
        say(co, "unpaused");
    }
}

/// Stands in for someone at the keyboard.
async fn player(co: Co) {
    let press = |key: Key| {
        say(co, format!("[{key:?}]"));
        co.with(|world| world.write_message(key));
    };
    co.sleep_real(1.5).await;
    press(Key::Skip);
    co.until_state(Act::Fight).await;

    let boss = co.system(|boss: Single<Entity, With<Health>>| *boss).run().expect("one boss");
    let attack = co.start(async move |co| {
        while co.with(|world| world.get::<Health>(boss).is_some_and(|health| health.0 > 0)) {
            co.sleep(1.1).await;
            co.with(|world| {
                world.trigger(Hit { entity: boss, damage: 15 });
                world.flush(); // Applies the observer's commands.
            });
        }
    });
    for wait in [1.5, 3.0] {
        co.sleep_real(wait).await;
        press(Key::Pause);
    }
    attack.await;

    co.event::<Despawn<Health>>(boss).await;
    say(co, "victory");
    co.with(|world| world.write_message(AppExit::Success));
}

async fn key(co: Co, wanted: Key) {
    let keys = co.messages::<Key>();
    while keys.next().await != wanted {}
}

fn say(co: Co, text: impl Display) {
    co.with(|world| log(world, text));
}

fn log(world: &World, text: impl Display) {
    print(world.resource(), world.resource(), text);
}

fn print(real: &Time<Real>, game: &Time<Virtual>, text: impl Display) {
    println!("real {:4.1}  game {:3.1}  {text}", real.elapsed_secs(), game.elapsed_secs());
}
