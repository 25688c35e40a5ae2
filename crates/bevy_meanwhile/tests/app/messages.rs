use bevy_ecs::entity_disabling::Disabled;

use crate::support::*;

#[derive(Message, Clone)]
struct Coin(u32);

fn app_with_coins() -> App {
    let mut app = app();
    app.add_message::<Coin>();
    app
}

fn write(app: &mut App, values: &[u32]) {
    app.world_mut().write_message_batch(values.iter().copied().map(Coin));
}

async fn one_coin(co: Co, name: &str) {
    let Coin(value) = co.message().await;
    say(co, format!("{name} {value}"));
}

#[test]
fn every_waiter_sees_the_first_message_after_it_began_and_so_do_systems() {
    let mut app = app_with_coins();
    let reader = |mut coins: MessageReader<Coin>, mut log: ResMut<Log>| {
        coins.read().for_each(|coin| log.push(format!("system {}", coin.0)));
    };
    app.add_systems(PostUpdate, reader);
    write(&mut app, &[1]);
    app.start_coroutine(|co| one_coin(co, "a"));
    app.start_coroutine(|co| one_coin(co, "b"));
    write(&mut app, &[2]);
    app.start_coroutine(|co| one_coin(co, "c"));
    write(&mut app, &[3]);
    step(&mut app, 2);
    let expected = ["1 a 2", "1 b 2", "1 c 3", "1 system 1", "1 system 2", "1 system 3"];
    assert_eq!(trace(&mut app), expected);
}

#[test]
fn a_message_is_seen_in_the_next_update_pass() {
    let mut app = app_with_coins();
    let writer = |value| {
        (move |mut coins: MessageWriter<Coin>| _ = coins.write(Coin(value))).run_if(run_once)
    };
    app.add_systems(Update, writer(1).before(MeanwhileSystems::Update));
    app.add_systems(Update, writer(2).after(MeanwhileSystems::Update));
    app.add_systems(PreUpdate, |mut log: ResMut<Log>| log.push("frame"));
    app.start_coroutine(async |co| {
        for _ in 0..2 {
            one_coin(co, "coin").await;
            assert_eq!(co.delta(), 0.25, "this is not the Update pass");
        }
    });
    step(&mut app, 2);
    assert_eq!(trace(&mut app), ["1 frame", "1 coin 1", "2 frame", "2 coin 2"]);
}

#[test]
fn a_subscription_misses_nothing_while_it_sleeps_is_paused_or_times_out() {
    let mut app = app_with_coins();
    let mut purse = app.world_mut().spawn_empty();
    purse.start_coroutine(async |co| {
        let coins = co.messages::<Coin>();
        assert!(co.timeout(0.25, coins.next()).await.is_none());
        co.sleep(2.0).await;
        loop {
            say(co, coins.next().await.0);
        }
    });
    let purse = purse.id();
    step(&mut app, 1);
    write(&mut app, &[1, 2]);
    step(&mut app, 8);
    app.world_mut().entity_mut(purse).insert(Disabled);
    write(&mut app, &[3]);
    step(&mut app, 8);
    assert!(app.world().resource::<Messages<Coin>>().is_empty());
    app.world_mut().entity_mut(purse).remove::<Disabled>();
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["9 1", "9 2", "18 3"]);
}

#[test]
fn a_subscription_misses_nothing_while_the_update_pass_is_switched_off() {
    let mut app = app_with_coins();
    app.configure_sets(Update, MeanwhileSystems::Update.run_if(any_with_component::<Health>));
    app.start_coroutine(async |co| say(co, co.messages::<Coin>().next().await.0));
    write(&mut app, &[1]);
    step(&mut app, 5);
    app.world_mut().spawn(Health(1));
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["6 1"]);
}

#[test]
fn try_next_sees_what_was_just_written() {
    let mut app = app_with_coins();
    app.start_coroutine(async |co| {
        let coins = co.messages::<Coin>();
        co.with(|world| world.write_message(Coin(8)));
        say(co, format!("{:?}", [(); 2].map(|()| coins.try_next().map(|coin| coin.0))));
    });
    assert_eq!(trace(&mut app), ["0 [Some(8), None]"]);
}

#[test]
fn a_message_that_was_never_added_is_named() {
    let mut app = app();
    app.start_coroutine(|co| one_coin(co, "nobody"));
    let message = &reports()[0].message;
    assert!(message.starts_with(file!()), "{message}");
    assert!(message.ends_with("call `add_message::<app::messages::Coin>()`"), "{message}");
}
