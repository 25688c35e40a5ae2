use std::cell::Cell;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::error::Severity;
use bevy_meanwhile::meanwhile::machine::{Error, State};

use crate::support::*;

#[derive(Clone, PartialEq, Debug)]
enum Guard {
    Patrol,
    Walk,
    Look,
    Stunned,
    Dead,
}

struct Announce;

impl State<Guard, World, Entity> for Announce {
    fn exit(&self, world: &mut World, machine: &Machine<Guard>) {
        log(
            world,
            format!("exit, entity exists: {}", world.get_entity(*machine.subject()).is_ok()),
        );
    }
}

thread_local!(static BUILDS: Cell<u32> = const { Cell::new(0) });

fn guard() -> Result<Blueprint<Guard>, Error> {
    BUILDS.set(BUILDS.get() + 1);
    Blueprint::build("guard", |b| {
        b.nested(Guard::Patrol, Announce, |b| {
            b.coroutine(Guard::Walk, async |co, _| {
                assert!(co.component(|state: &ActiveState<Guard>| state.is_in(&Guard::Patrol)));
                co.sleep(0.5).await;
                Next::To(Guard::Look)
            });
            b.state(Guard::Look, ());
            b.default(Guard::Walk);
        });
        b.state(Guard::Stunned, ());
        b.coroutine(Guard::Dead, async |co, _| {
            let _end = say_at_end(co, "cleanup");
            co.with(|world| world.despawn(co.entity()));
            panic!("a line too many");
        });
        b.default(Guard::Patrol);
        b.any().push(Guard::Stunned).on("stun");
        b.any().finish().on("retire");
        b.from(Guard::Stunned).pop().after(0.5);
    })
}

fn app_with_guard() -> (App, Entity, Coroutine) {
    let mut app = app();
    let show = |states: Query<&ActiveState<Guard>, Changed<ActiveState<Guard>>>,
                mut removed: RemovedComponents<ActiveState<Guard>>,
                mut log: ResMut<Log>| {
        removed.read().for_each(|_| log.push("removed"));
        states.iter().for_each(|state| log.push(format!("{:?}", state.current())));
    };
    app.add_systems(PostUpdate, show);
    let mut commands = app.world_mut().commands();
    let mut entity = commands.spawn_empty();
    let (machine, entity) = (entity.start_machine(guard), entity.id());
    app.world_mut().flush();
    (app, entity, machine)
}

#[test]
fn queries_see_each_state_and_the_end() {
    let (mut app, entity, machine) = app_with_guard();
    step(&mut app, 3);
    app.world_mut().commands().entity(entity).send_to_machine::<Guard>("stun");
    app.world_mut().flush();
    step(&mut app, 1);
    assert!(!app.world().get::<ActiveState<Guard>>(entity).unwrap().is_in(&Guard::Patrol));
    step(&mut app, 2);
    app.world_mut().entity_mut(entity).send_to_machine::<Guard>("retire");
    step(&mut app, 1);
    let expected =
        ["1 Walk", "2 Look", "4 Stunned", "6 Look", "7 exit, entity exists: true", "7 removed"];
    assert_eq!(trace(&mut app), expected);
    assert!(!machine.is_running() && app.world().machine::<Guard>(entity).is_none());
}

#[test]
fn a_machine_is_paused_slowed_and_ended_with_its_entity() {
    let (mut app, entity, _) = app_with_guard();
    app.world_mut().entity_mut(entity).insert((Disabled, TimeScale::new(0.5)));
    step(&mut app, 4);
    app.world_mut().entity_mut(entity).remove::<Disabled>();
    step(&mut app, 4);
    app.world_mut().despawn(entity);
    assert_eq!(trace(&mut app), ["8 Look", "8 exit, entity exists: false"]);
    assert!(app.world().machine::<Guard>(entity).is_none());
}

#[test]
fn its_handle_stops_a_machine() {
    let (mut app, entity, machine) = app_with_guard();
    app.stop_coroutine(machine);
    assert_eq!(trace(&mut app), ["0 exit, entity exists: true"]);
    assert!(app.world().get::<ActiveState<Guard>>(entity).is_none());
}

#[test]
fn a_state_that_despawns_its_entity_runs_no_further_line() {
    let (mut app, entity, _) = app_with_guard();
    app.world().machine::<Guard>(entity).unwrap().change(Guard::Dead).unwrap();
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["1 exit, entity exists: true", "1 cleanup", "1 removed"]);
}

#[test]
fn a_second_machine_with_the_same_keys_replaces_the_first_and_others_run_beside_it() {
    let (mut app, entity, first) = app_with_guard();
    let mood = |name| {
        move || {
            Blueprint::build("mood", |b| {
                b.state(name, ());
                b.default(name);
            })
        }
    };
    step(&mut app, 2);
    for name in ["calm", "angry"] {
        app.world_mut().entity_mut(entity).start_machine(mood(name));
        assert_eq!(app.world().get::<ActiveState<&str>>(entity).unwrap().current(), &name);
    }
    assert!(first.is_running());
    app.world_mut().entity_mut(entity).start_machine(guard);
    step(&mut app, 1);
    let expected = ["1 Walk", "2 Look", "2 exit, entity exists: true", "3 removed", "3 Walk"];
    assert_eq!(trace(&mut app), expected);
    assert_eq!((first.is_running(), BUILDS.get()), (false, 1));
}

#[test]
fn an_event_sent_straight_after_the_start_is_not_lost() {
    let mut app = app();
    app.start_coroutine(async |co| {
        let entity = co.with(|world| {
            let mut entity = world.spawn_empty();
            entity.start_machine(guard);
            entity.send_to_machine::<Guard>("stun").id()
        });
        co.next_frame().await;
        say(co, co.with(|world| format!("{:?}", world.machine::<Guard>(entity).unwrap().path())));
    });
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["1 [Stunned]"]);
}

#[test]
fn an_event_that_no_transition_names_is_warned_of() {
    let (mut app, entity, _) = app_with_guard();
    app.world_mut().entity_mut(entity).send_to_machine::<Guard>("Stun");
    let expected = Report {
        severity: Severity::Warning,
        entity: Some(entity),
        line: line!() - 4,
        is_error: true,
        message: "no transition of `app::machines::Guard` names the event \"Stun\"".into(),
    };
    assert_eq!(reports(), [expected]);
}
