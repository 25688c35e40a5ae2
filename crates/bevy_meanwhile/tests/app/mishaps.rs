//! Bevy's less usual ways to move, disable and end things.

use bevy_ecs::entity_disabling::Disabled;
use bevy_meanwhile::meanwhile::machine::Error;
use bevy_state::prelude::*;

use crate::support::*;

#[derive(States, Clone, Default, PartialEq, Eq, Hash, Debug)]
enum Screen {
    #[default]
    Play,
    Menu,
}

fn app_in_play() -> App {
    app_with(|app| _ = app.add_plugins(bevy_state::app::StatesPlugin).init_state::<Screen>())
}

fn guard() -> Result<Blueprint<&'static str>, Error> {
    Blueprint::build("guard", |b| {
        b.state("patrol", ());
        b.state("chase", ());
        b.coroutine("restart", async |co, machine| {
            co.with(|world| {
                let mut me = world.entity_mut(*machine.subject());
                me.start_machine(guard);
                me.send_to_machine::<&str>("alarm");
            });
            Next::Stay
        });
        b.default("patrol");
        b.from("patrol").to("chase").on("alarm");
        b.from("patrol").to("restart").on("restart");
    })
}

fn state(app: &App, entity: Entity) -> Option<&'static str> {
    app.world().get::<ActiveState<&str>>(entity).map(|it| *it.current())
}

#[test]
fn coroutines_stay_with_an_entity_whose_components_are_moved() {
    let mut app = app();
    let (old, new) =
        (spawn_ticking(&mut app, "old", Health(1)), app.world_mut().spawn_empty().id());
    app.world_mut().entity_mut(old).clone_with_opt_out(new, |it| _ = it.move_components(true));
    app.world_mut().entity_mut(new).start_coroutine(|co| tick(co, "new", 0.5));
    step(&mut app, 2);
    app.world_mut().despawn(old);
    assert_eq!(trace(&mut app), ["2 old", "2 new", "2 old ends"]);
}

#[test]
fn a_despawn_ends_coroutines_even_if_an_observer_s_command_panics() {
    let mut app = app_with(|_| ());
    let victim = spawn_ticking(&mut app, "victim", Health(1));
    app.add_observer(|gone: On<Despawn<Health>>, mut commands: Commands| {
        commands.entity(gone.entity).insert(Disabled);
    });
    app.start_coroutine(async move |co| _ = co.with(|world| world.despawn(victim)));
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["1 victim ends"]);
}

#[test]
fn cleanups_run_if_the_last_system_of_all_asks_to_exit() {
    let mut app = app();
    spawn_ticking(&mut app, "a", ());
    let quit = |mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
    step(app.add_systems(Last, quit.after(bevy_app::OnAppExitSystems)), 1);
    assert_eq!(trace(&mut app), ["1 a ends"]);
}

#[test]
fn any_disabling_component_pauses_even_in_a_batch() {
    #[derive(Component, Clone)]
    struct Pooled;
    let mut app = app();
    let orc = spawn_ticking(&mut app, "orc", ());
    app.world_mut().register_disabling_component::<Pooled>();
    app.world_mut().insert_batch([(orc, (Pooled, Disabled))]);
    step(&mut app, 2);
    app.world_mut().entity_mut(orc).remove::<Disabled>();
    step(&mut app, 2);
    app.world_mut().entity_mut(orc).remove::<Pooled>();
    step(&mut app, 2);
    assert_eq!(trace(&mut app), ["6 orc"]);
}

#[test]
fn a_time_scale_leaves_alone_a_pause_that_a_coroutine_has_set() {
    let mut app = app();
    let orc = spawn_ticking(&mut app, "orc", ());
    app.world_mut()
        .entity_mut(orc)
        .start_coroutine(async |co| co.remote().set_paused(co.scope(), true));
    app.world_mut().entity_mut(orc).insert(TimeScale::new(0.9));
    step(&mut app, 4);
    assert_eq!(trace(&mut app), NOTHING);
}

#[test]
fn starts_that_are_tied_to_one_state_keep_their_own_time_and_leave_nothing_behind() {
    let mut app = app_in_play();
    app.while_in(Screen::Play).start_coroutine(|co| tick(co, "bomb", 0.5));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    for _ in 0..500 {
        app.while_in(Screen::Play)
            .start_coroutine(async |co| co.remote().set_follows_real_time(co.scope(), true));
        step(&mut app, 1);
    }
    assert_eq!(trace(&mut app), NOTHING);
    assert!(remote(&app).dump().scopes.len() < 70);
}

#[test]
fn a_machine_can_be_tied_to_a_state() {
    let mut app = app_in_play();
    let id = app.world_mut().spawn_empty().id();
    let machine = app.world_mut().entity_mut(id).while_in(Screen::Play).start_machine(guard);
    assert_eq!(state(&app, id), Some("patrol"));
    app.world_mut().resource_mut::<NextState<Screen>>().set(Screen::Menu);
    step(&mut app, 1);
    assert_eq!((state(&app, id), machine.is_running()), (None, false));
}

#[test]
fn an_event_that_follows_a_restart_reaches_the_new_machine() {
    let mut app = app();
    let [pooled, restarting] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    let mut entity = app.world_mut().entity_mut(pooled);
    entity.start_machine(guard);
    entity.insert(Disabled).start_machine(guard);
    entity.send_to_machine::<&str>("alarm").remove::<Disabled>();
    let mut entity = app.world_mut().entity_mut(restarting);
    entity.start_machine(guard);
    entity.send_to_machine::<&str>("restart");
    step(&mut app, 2);
    assert_eq!([pooled, restarting].map(|it| state(&app, it)), [Some("chase"); 2]);
}

#[test]
fn a_dump_names_the_entity_and_only_the_user_s_lines() {
    let mut app = app();
    let mut lich = app.world_mut().spawn_empty();
    lich.start_machine(guard);
    let id = lich.insert(Name::new("lich")).id();
    let dump = remote(&app).dump().to_string();
    assert!(
        dump.contains(&format!("scope `lich ({id})`")) && !dump.contains("bevy_meanwhile/src"),
        "{dump}"
    );
}

#[test]
fn leaving_a_state_ends_the_app_s_coroutines_and_then_each_entity_s() {
    let mut app = app_in_play();
    let body = |name: &'static str| {
        async move |co: Co| {
            let _end = co.defer(move |world| log(world, name));
            co.sleep(60).await;
        }
    };
    let [a, b] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    for (entity, name) in [(a, "a1"), (b, "b"), (a, "a2")] {
        app.world_mut().entity_mut(entity).while_in(Screen::Play).start_coroutine(body(name));
    }
    app.while_in(Screen::Play).start_coroutine(body("app"));
    app.world_mut().resource_mut::<NextState<Screen>>().set(Screen::Menu);
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["1 app", "1 a1", "1 a2", "1 b"]);
}
