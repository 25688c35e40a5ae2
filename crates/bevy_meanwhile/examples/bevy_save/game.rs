//! A boss that summons minions in pairs, and a quest to slay them. Nothing here knows of saving.

use std::time::Duration;

use bevy_app::{App, Update};
use bevy_curve::EaseFunction;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_meanwhile::durable::prelude::*;
use bevy_meanwhile::meanwhile::machine::Error;
use bevy_meanwhile::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Arena {
    pub(crate) frame: u64,
    dice: u64,
    gold: u32,
    summoned: u32,
}

impl Arena {
    fn roll(&mut self, sides: u64) -> u64 {
        self.dice = self
            .dice
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.dice >> 33) % sides
    }
}

/// The player's input for this frame.
#[derive(Resource, Default)]
pub(crate) struct Swinging(pub(crate) bool);

/// What has happened since this was last printed.
#[derive(Resource, Default)]
pub(crate) struct Events(pub(crate) Vec<String>);

#[derive(Component, Clone, Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub(crate) name: String,
    health: i32,
    distance: f32,
}

#[derive(EntityEvent, Clone)]
struct Hit {
    entity: Entity,
    damage: i32,
}

#[derive(Message, Clone, Serialize, Deserialize)]
struct Slain(DurableEntity);

#[derive(Clone, PartialEq, Debug)]
enum Boss {
    Summon,
    Hide,
    Attack,
    Stunned,
    Dead,
}

const QUEST: Routine<DurableEntity> = Routine::new("quest", 1);
const MINION: Routine<DurableEntity> = Routine::new("minion", 1);
const WOUNDS: Routine = Routine::new("wounds", 1);

fn say(co: DurableCo, text: impl ToString) {
    co.resource_mut(|events: &mut Events| events.0.push(text.to_string()));
}

fn own_name(co: DurableCo) -> String {
    co.component(|me: &Fighter| me.name.clone())
}

/// The hero strikes whoever is nearest.
fn swing(
    swinging: Res<Swinging>,
    mut arena: ResMut<Arena>,
    all: Query<(Entity, &Fighter)>,
    mut commands: Commands,
) {
    arena.frame += 1;
    // The order of a query changes with a load, so ties go by name.
    let nearest = all
        .iter()
        .min_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance).then(a.name.cmp(&b.name)));
    if let Some((entity, _)) = nearest.filter(|_| swinging.0) {
        commands.trigger(Hit { entity, damage: 2 + arena.roll(4) as i32 });
    }
}

async fn wounds(co: DurableCo, (): ()) {
    let hits = co.events_as::<Hit, _>(co.entity(), |hit, _| Some(hit.damage));
    co.checkpoint((), async |()| {
        let damage = co.or_end(hits.next().await).await;
        let left = co.component_mut(|me: &mut Fighter| {
            me.health -= damage;
            me.health
        });
        say(co, format!("{} loses {damage} health, and has {left}", own_name(co)));
        if damage == 5 {
            co.with_entity(co.entity(), |mut me| _ = me.send_to_machine::<Boss>("stun"));
        }
        if left > 0 { Turn::Again(()) } else { Turn::Done(()) }
    })
    .await;
}

fn is_dead(In(me): In<Entity>, all: Query<&Fighter>) -> bool {
    all.get(me).is_ok_and(|it| it.health <= 0)
}

async fn fall(co: DurableCo) {
    say(co, format!("{} falls", own_name(co)));
    co.with(|world| _ = world.write_message(Slain(co.entity())));
    co.despawn().await;
}

async fn minion(co: DurableCo, twin: DurableEntity) {
    let (name, slain) = (own_name(co), co.messages::<Slain>());
    let twin_name = co.component_of(twin, |it: &Fighter| it.name.clone()).unwrap_or_default();
    say(co, format!("{name} stands by {twin_name}"));
    co.start_routine(WOUNDS, ());
    co.branch(async move |co| {
        co.tween_component(
            |me: &mut Fighter| &mut me.distance,
            1.0,
            1.5,
            EaseFunction::QuadraticOut,
        )
        .await;
        say(co, format!("{} closes in", own_name(co)));
    });
    let avenge = async {
        while slain.next().await.0 != twin {}
        say(co, format!("{name} will avenge {twin_name}"));
        let _haste = co.scale_entity(co.entity(), 2.0);
        co.checkpoint((), async |()| -> Turn<()> {
            co.sleep(1.0).await;
            say(co, format!("{name} bites"));
            Turn::Again(())
        })
        .await
    };
    co.race((co.until_system(is_dead), avenge)).await;
    fall(co).await;
}

fn boss() -> Result<Blueprint<Boss>, Error> {
    Blueprint::build("boss", |b| {
        b.durable(Boss::Summon, 1, async |co, _| {
            co.sleep(0.5).await;
            let twins = [(); 2].map(|()| {
                let number = co.resource_mut(|arena: &mut Arena| {
                    arena.summoned += 1;
                    arena.summoned
                });
                co.spawn(Fighter { name: format!("imp {number}"), health: 8, distance: 5.0 })
            });
            co.start_routine_on(twins[0], MINION, twins[1]);
            co.start_routine_on(twins[1], MINION, twins[0]);
            Next::To(Boss::Hide)
        });
        b.state(Boss::Hide, ());
        b.durable(Boss::Attack, 1, async |co, _| {
            for _ in 0..3 {
                co.sleep(0.6).await;
                say(co, "the boss breathes fire");
            }
            Next::To(Boss::Summon)
        });
        b.durable(Boss::Stunned, 1, async |co, _| {
            say(co, "the boss is stunned");
            co.sleep(0.4).await;
            Next::Pop
        });
        b.durable(Boss::Dead, 1, async |co, _| {
            co.sleep(1.0).await;
            fall(co).await;
            Next::Finish
        });
        b.default(Boss::Summon);
        b.any().to(Boss::Dead).when(system_holds(is_dead));
        b.any().push(Boss::Stunned).on("stun");
        b.from(Boss::Hide)
            .to(Boss::Attack)
            .when(system_holds(|all: Query<&Fighter>| all.count() == 1));
    })
}

async fn quest(co: DurableCo, boss: DurableEntity) {
    let slain = co.messages::<Slain>();
    let pay = |gold: u32| {
        let purse = co.resource_mut(|arena: &mut Arena| {
            arena.gold += gold;
            arena.gold
        });
        say(co, format!("the quest pays {gold} gold, which makes {purse}"));
    };
    let first = co.step("first blood", 1, async || slain.next().await.0).await;
    co.step("bounty", 1, async || pay(10)).await;
    co.step("the boss", 1, async || while first != boss && slain.next().await.0 != boss {}).await;
    co.step("reward", 1, async || pay(100)).await;
}

pub(crate) fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, MeanwhilePlugin))
        .set_error_handler(bevy_ecs::error::panic)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    register(&mut app, Update);
    // Bevy's clocks stand still in the first frame.
    app.update();
    app.insert_resource(Arena::default());
    app
}

/// The hero's system goes in `schedule`.
pub(crate) fn register(app: &mut App, schedule: impl ScheduleLabel) {
    app.init_resource::<Arena>()
        .init_resource::<Swinging>()
        .init_resource::<Events>()
        .add_message::<Slain>()
        .add_systems(
            schedule,
            swing.before(MeanwhileSystems::Update).before(MeanwhileSystems::Durable),
        )
        .register_routine(QUEST, quest)
        .register_routine(MINION, minion)
        .register_routine(WOUNDS, wounds)
        .register_machine(boss);
}

pub(crate) fn begin(world: &mut World) {
    let mut entity =
        world.spawn(Fighter { name: "the boss".to_owned(), health: 70, distance: 8.0 });
    let entity = entity.start_routine(WOUNDS, ()).start_durable_machine(boss).id();
    let id = world.durable_entity(entity);
    world.start_routine(QUEST, id);
}

pub(crate) fn is_over(world: &World) -> bool {
    world.find_routine(None, QUEST).is_none()
}
