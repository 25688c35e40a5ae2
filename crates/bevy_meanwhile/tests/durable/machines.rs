//! Durable machines on entities.

use bevy_meanwhile::meanwhile::machine::Error;

use crate::support::*;

fn door() -> Result<Blueprint<&'static str>, Error> {
    Blueprint::build("door", |b| {
        b.state("shut", ());
        b.durable("open", 1, async |co, _| {
            let _creak = co.defer(move |world| log(world, format!("{} creaks", co.entity())));
            co.sleep(0.5).await;
            Next::To("shut")
        });
        b.default("shut");
        b.from("shut").to("open").on("knock").then(|world, machine| {
            let name = world.get::<Name>(*machine.subject()).unwrap().clone();
            log(world, name);
        });
    })
}

fn state(world: &mut World, name: &str) -> Option<&'static str> {
    let entity = named(world, name);
    world.get::<ActiveState<&str>>(entity).map(|it| *it.current())
}

#[test]
fn its_subject_and_its_active_state_follow_a_load() {
    let input = |world: &mut World, frame| {
        match frame {
            0 => ["a", "b"]
                .into_iter()
                .for_each(|it| _ = spawn(world, it).start_durable_machine(door)),
            1 | 5 => {
                let b = named(world, "b");
                world.entity_mut(b).send_to_machine::<&str>("knock");
            }
            6 => {
                let b = named(world, "b");
                world.despawn(b);
                return;
            }
            7.. => return,
            _ => {}
        }
        let b = if matches!(frame, 2 | 3) { "open" } else { "shut" };
        assert_eq!(
            [state(world, "a"), state(world, "b")],
            [Some("shut"), Some(b)],
            "at frame {frame}"
        );
    };
    check(|app| _ = app.register_machine(door), 8, input, "2 b, 4 #2 creaks, 6 b, 7 #2 creaks");
}

#[test]
fn an_entity_has_one_machine_for_a_type_of_key_on_either_scheduler() {
    let mut app = app(|app| _ = app.register_machine(door));
    let world = app.world_mut();
    let id = spawn(world, "a").id();
    let plain = world.entity_mut(id).start_machine(door);
    world.entity_mut(id).start_durable_machine(door).start_durable_machine(door);
    assert!(!plain.is_running());
    assert_eq!(world.non_send::<DurableRemote>().dump().coroutines().count(), 1);
    world.entity_mut(id).start_machine(door);
    assert_eq!(
        (world.non_send::<DurableRemote>().dump().coroutines().count(), state(world, "a")),
        (0, Some("shut"))
    );
    world.entity_mut(id).stop_coroutines();
    assert_eq!(state(world, "a"), None);
}

#[test]
fn a_rollback_takes_away_the_state_of_a_machine_that_had_yet_to_start() {
    let mut app = app(|app| _ = app.register_machine(door));
    let world = app.world_mut();
    let (id, save) = (spawn(world, "a").id(), world.save_durable().unwrap());
    world.entity_mut(id).start_durable_machine(door);
    world.load_durable(&save, &EntityHashMap::new()).unwrap();
    assert_eq!(state(world, "a"), None);
}

#[test]
fn one_that_is_not_registered_is_a_failure() {
    spawn(app(|_| ()).world_mut(), "a").start_durable_machine(door);
    let failures = failures().join("\n");
    assert!(
        failures.contains(file!())
            && failures.ends_with("door` is not registered: call `register_machine` first"),
        "{failures}"
    );
}

#[test]
fn the_active_state_that_a_load_puts_back_is_no_news_to_a_routine() {
    type Entered = Insert<ActiveState<&'static str>>;
    const SPY: Routine = Routine::new("spy", 1);
    let register = |app: &mut App| {
        app.add_observer(|_: On<Entered>, mut coins: MessageWriter<Coin>| _ = coins.write(Coin(1)));
        app.register_machine(door).register_routine(SPY, async |co, ()| {
            let (changes, coins) =
                (co.events_as::<Entered, _>(co.entity(), |_, _| Some(())), co.messages::<Coin>());
            loop {
                co.all((changes.next(), coins.next())).await;
                say(co, "seen");
            }
        });
    };
    let input = |world: &mut World, frame| match frame {
        0 => _ = spawn(world, "a").start_durable_machine(door).start_routine(SPY, ()),
        2 => {
            let a = named(world, "a");
            world.entity_mut(a).send_to_machine::<&str>("knock");
        }
        _ => {}
    };
    check(register, 7, input, "3 a, 4 seen, 5 #1 creaks, 6 seen");
}
