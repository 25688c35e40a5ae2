//! Plays one story straight through, through a new `App` in every frame, and through a rollback in every frame.

use std::cell::RefCell;
use std::time::Duration;

pub(crate) use bevy_app::prelude::*;
pub(crate) use bevy_ecs::entity::EntityHashMap;
pub(crate) use bevy_ecs::prelude::*;
pub(crate) use bevy_meanwhile::durable::prelude::*;
pub(crate) use bevy_meanwhile::prelude::*;
pub(crate) use bevy_state::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub(crate) use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Default)]
pub(crate) struct Log {
    frame: u32,
    lines: Vec<String>,
}

#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Height(pub(crate) f32);

#[derive(Message, Clone, Serialize, Deserialize)]
pub(crate) struct Coin(pub(crate) u32);

#[derive(States, Clone, Default, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Screen {
    #[default]
    Play,
    Menu,
}

thread_local!(static FAILURES: RefCell<Vec<String>> = RefCell::default());

pub(crate) fn failures() -> Vec<String> {
    FAILURES.take()
}

pub(crate) fn log(world: &mut World, text: impl ToString) {
    let mut log = world.resource_mut::<Log>();
    let line = format!("{} {}", log.frame, text.to_string());
    log.lines.push(line);
}

pub(crate) fn say(co: DurableCo, text: impl ToString) {
    co.with(|world| log(world, text.to_string()));
}

pub(crate) fn named(world: &mut World, name: &str) -> Entity {
    world.query::<(Entity, &Name)>().iter(world).find(|it| it.1.as_str() == name).unwrap().0
}

pub(crate) fn spawn<'w>(world: &'w mut World, name: &'static str) -> EntityWorldMut<'w> {
    world.spawn((Name::new(name), Height::default()))
}

pub(crate) const TICK: Routine = Routine::new("tick", 1);

/// Says its entity's name every half second, and its id at the end.
async fn tick(co: DurableCo, (): ()) {
    let _end = co.defer(move |world| log(world, format!("{} ends", co.entity())));
    co.checkpoint((), async |()| -> Turn<()> {
        co.sleep(0.5).await;
        say(co, co.component(|name: &Name| name.to_string()));
        Turn::Again(())
    })
    .await;
}

/// Its clock gains a quarter of a second in each frame.
pub(crate) fn app(register: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, bevy_state::app::StatesPlugin, MeanwhilePlugin))
        .set_error_handler(|error, _| {
            FAILURES.with_borrow_mut(|it| it.push(error.to_string().lines().take(1).collect()))
        })
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)))
        .insert_resource(bevy_time::Time::<bevy_time::Fixed>::from_seconds(0.125))
        .init_resource::<Log>()
        .init_state::<Screen>()
        .add_message::<Coin>()
        .register_routine(TICK, tick);
    register(&mut app);
    app.update();
    app
}

pub(crate) fn step(app: &mut App, frames: u32) {
    for _ in 0..frames {
        app.world_mut().resource_mut::<Log>().frame += 1;
        app.update();
    }
}

#[track_caller]
pub(crate) fn trace(app: &mut App) -> String {
    assert_eq!(failures(), [""; 0]);
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().lines).join(", ")
}

pub(crate) struct Snapshot {
    log: Log,
    screen: Screen,
    entities: Vec<(Entity, Name, Height, Option<TimeScale>, bool)>,
    pub(crate) durable: DurableSave,
}

impl Snapshot {
    pub(crate) fn take(world: &mut World) -> Self {
        let mut all =
            world.query::<(Entity, &Name, &Height, Option<&TimeScale>, Has<ClockPaused>)>();
        let entities =
            all.iter(world).map(|it| (it.0, it.1.clone(), *it.2, it.3.copied(), it.4)).collect();
        let json = serde_json::to_string(&world.save_durable().unwrap()).unwrap();
        let (log, screen) =
            (world.resource::<Log>().clone(), world.resource::<State<Screen>>().get().clone());
        Self { log, screen, entities, durable: serde_json::from_str(&json).unwrap() }
    }

    /// Restores all but the durable work. The log comes first, so that a stray effect shows.
    pub(crate) fn respawn(&self, world: &mut World) -> EntityHashMap<Entity> {
        world.insert_resource(self.log.clone());
        world.insert_resource(State::new(self.screen.clone()));
        let present: Vec<_> = world.query_filtered::<Entity, With<Height>>().iter(world).collect();
        present.into_iter().for_each(|it| _ = world.despawn(it));
        let mut map = EntityHashMap::new();
        for (old, name, height, scale, is_paused) in self.entities.iter().rev() {
            let mut entity = world.spawn((name.clone(), *height));
            scale.map(|it| entity.insert(it));
            is_paused.then(|| entity.insert(ClockPaused));
            map.insert(*old, entity.id());
        }
        map
    }

    pub(crate) fn restore(&self, world: &mut World) {
        let map = self.respawn(world);
        assert_eq!(world.load_durable(&self.durable, &map).unwrap(), Default::default());
    }
}

/// `input` is called before each frame, with the number of those that have run, and before that frame's save.
#[track_caller]
pub(crate) fn check(
    register: impl Fn(&mut App),
    frames: u32,
    input: impl Fn(&mut World, u32),
    expected: &str,
) {
    let [mut unsaved, mut saved, mut reloaded, mut rolled_back] = [(); 4].map(|()| app(&register));
    for frame in 0..frames {
        for app in [&mut unsaved, &mut saved, &mut reloaded, &mut rolled_back] {
            input(app.world_mut(), frame);
        }
        let saves =
            [&mut saved, &mut reloaded, &mut rolled_back].map(|it| Snapshot::take(it.world_mut()));
        assert_eq!(
            saves[1].durable.logic(),
            saves[0].durable.logic(),
            "reloaded, at frame {frame}"
        );
        assert_eq!(
            saves[2].durable.logic(),
            saves[0].durable.logic(),
            "rolled back, at frame {frame}"
        );
        let next_screen = reloaded.world().resource::<NextState<Screen>>().clone();
        reloaded = app(&register);
        saves[1].restore(reloaded.insert_resource(next_screen.clone()).world_mut());
        step(&mut rolled_back, 2);
        rolled_back.world_mut().write_message(Coin(999));
        saves[2].restore(rolled_back.insert_resource(next_screen).world_mut());
        [&mut unsaved, &mut saved, &mut reloaded, &mut rolled_back]
            .into_iter()
            .for_each(|it| step(it, 1));
    }
    assert_eq!([unsaved, saved, reloaded, rolled_back].map(|mut it| trace(&mut it)), [expected; 4]);
}
