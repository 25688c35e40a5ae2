//! Messages and events are neither missed nor repeated across a load.

use crate::support::*;

const EAR: Routine<DurableEntity> = Routine::new("ear", 1);

#[derive(EntityEvent, Clone)]
struct Hit(#[event_target] Entity, u32);

#[derive(EntityEvent, Clone, Serialize, Deserialize)]
struct Poke(Entity);

#[derive(Event, Clone, Serialize, Deserialize)]
struct Alarm(u32);

/// Starts `body` on the app, with an entity named `door`.
#[track_caller]
fn listen(
    body: impl AsyncFn(DurableCo, DurableEntity) + Copy + 'static,
    input: impl Fn(&mut World, u32),
    expected: &str,
) {
    let input = |world: &mut World, frame| {
        if frame == 0 {
            world.write_message(Coin(100));
            let door = spawn(world, "door").id();
            let door = world.durable_entity(door);
            world.start_routine(EAR, door);
        }
        input(world, frame);
    };
    check(|app| _ = app.register_routine(EAR, body), 8, input, expected);
}

fn hit(world: &mut World, damage: u32) {
    let door = named(world, "door");
    world.trigger(Hit(door, damage));
}

#[test]
fn a_subscription_keeps_every_message_while_its_body_sleeps() {
    let body = async |co: DurableCo, _| {
        let coins = co.messages::<Coin>();
        co.checkpoint((), async |()| -> Turn<()> {
            say(co, coins.next().await.0);
            co.sleep(0.5).await;
            Turn::Again(())
        })
        .await
    };
    listen(
        body,
        |world, frame| _ = (frame < 4).then(|| world.write_message(Coin(frame))),
        "1 0, 3 1, 5 2, 7 3",
    );
}

#[test]
fn waiters_hear_in_the_order_in_which_they_began() {
    let body = async |co: DurableCo, _| {
        let first = co.branch(async |co| {
            co.next_frame().await;
            say(co, format!("late {}", co.message::<Coin>().await.0));
        });
        say(co, format!("alarm {}", co.global_event::<Alarm>().await.0));
        first.await;
        let odd = co.messages_as(|coin: &Coin, _| (coin.0 % 2 == 1).then_some(coin.0));
        co.with(|world| _ = world.write_message_batch([2, 3].map(Coin)));
        say(co, format!("{:?}", [odd.try_next(), odd.try_next()]));
    };
    let input = |world: &mut World, frame| {
        if frame == 3 {
            world.write_message(Coin(7));
            world.trigger(Alarm(1));
        }
    };
    listen(body, input, "4 alarm 1, 4 late 7, 4 [Some(3), None]");
}

#[test]
fn an_entity_s_events_all_come_and_then_none_for_good() {
    let body = async |co: DurableCo, door| {
        let hits = co.events_as::<Hit, _>(door, |hit, _| Some(hit.1));
        for _ in 0..5 {
            say(co, format!("{:?}", hits.next().await));
        }
        say(co, co.event::<Poke>(door).await.is_some());
        say(co, co.events::<Poke>(door).next().await.is_some());
    };
    let input = |world: &mut World, frame| match frame {
        1 => [1, 2].into_iter().for_each(|it| hit(world, it)),
        3 => {
            hit(world, 3);
            let door = named(world, "door");
            world.despawn(door);
        }
        _ => {}
    };
    listen(body, input, "2 Some(1), 2 Some(2), 4 Some(3), 4 None, 4 None, 4 false, 4 false");
}

#[test]
fn an_event_that_a_routine_triggers_comes_in_the_same_pass_and_outlasts_retain() {
    let body = async |co: DurableCo, door| {
        co.branch(async move |co| {
            co.with_entity(door, |mut it| _ = it.retain::<(Name, Height)>());
            co.sleep(0.5).await;
            co.with_entity(door, |mut it| _ = it.trigger(Poke));
        });
        say(co, co.event::<Poke>(door).await.is_some());
    };
    listen(body, |_, _| (), "2 true");
}

#[test]
fn a_message_can_name_an_entity_that_has_just_been_despawned() {
    #[derive(Message)]
    struct Died(Entity);
    let register = |app: &mut App| {
        app.add_message::<Died>().register_routine(EAR, async |co, door| {
            let deaths = co.messages_as(|died: &Died, entities| entities.find(died.0));
            say(co, deaths.next().await == door);
        });
    };
    let input = |world: &mut World, frame| match frame {
        0 => {
            let door = spawn(world, "door").id();
            let door = world.durable_entity(door);
            world.start_routine(EAR, door);
        }
        2 => {
            let door = named(world, "door");
            world.despawn(door);
            world.write_message(Died(door));
        }
        _ => {}
    };
    check(register, 4, input, "3 true");
}

#[test]
fn messages_do_not_expire_while_the_chosen_schedule_does_not_run() {
    #[derive(bevy_ecs::schedule::ScheduleLabel, Clone, PartialEq, Eq, Hash, Debug)]
    struct Rare;
    let mut app = app(|app| {
        app.run_durable_in::<()>(Rare)
            .register_routine(EAR, async |co, _| say(co, co.message::<Coin>().await.0));
    });
    app.start_routine(EAR, DurableEntity::default()).world_mut().write_message(Coin(5));
    step(&mut app, 9);
    app.world_mut().run_schedule(Rare);
    assert_eq!(trace(&mut app), "9 5");
}
