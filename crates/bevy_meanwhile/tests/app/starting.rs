use std::rc::Rc;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::system::RunSystemOnce;
use bevy_ecs::world::{CommandQueue, DeferredWorld};

use crate::support::*;

async fn greet(co: Co, name: &'static str) {
    say(co, name);
    co.next_frame().await;
    say(co, format!("{name} again"));
}

#[test]
fn the_world_and_the_app_run_a_body_to_its_first_wait() {
    let mut app = app();
    let started = [
        app.start_coroutine(|co| greet(co, "app")),
        app.world_mut().start_coroutine(|co| greet(co, "world")),
        app.world_mut().spawn_empty().start_coroutine(|co| greet(co, "entity")),
    ];
    assert_eq!(trace(&mut app), ["0 app", "0 world", "0 entity"]);
    assert!(started.into_iter().all(Coroutine::is_running));
    step(&mut app, 2);
    assert_eq!(trace(&mut app), ["1 app again", "1 world again", "1 entity again"]);
    assert!(!started.into_iter().any(Coroutine::is_running));
}

#[test]
fn commands_start_in_order_with_other_commands() {
    let mut app = app();
    let system = |mut commands: Commands, mut lines: ResMut<Log>| {
        let first = commands.start_coroutine(|co| greet(co, "commands"));
        commands.queue(|world: &mut World| log(world, "between"));
        commands.spawn(Health(7)).start_coroutine(async |co| {
            let not_send = Rc::new(co.component(|health: &Health| health.0));
            co.next_frame().await;
            say(co, not_send);
        });
        lines.push(format!("queued: {}", first.is_running()));
    };
    app.add_systems(PreUpdate, system.run_if(run_once));
    step(&mut app, 2);
    let expected = ["1 queued: true", "1 commands", "1 between", "2 commands again", "2 7"];
    assert_eq!(trace(&mut app), expected);
}

#[derive(Component)]
#[component(on_add = start_burning)]
struct Burning;

fn start_burning(mut world: DeferredWorld, context: HookContext) {
    world.start_coroutine(|co| greet(co, "hook"));
    world.commands().entity(context.entity).start_coroutine(|co| greet(co, "hook's entity"));
}

#[test]
fn hooks_and_observers_start_coroutines_even_inside_another() {
    let mut app = app();
    app.add_observer(|added: On<Add<Burning>>, mut commands: Commands| {
        commands.entity(added.entity).start_coroutine(|co| greet(co, "observer"));
    });
    app.world_mut().spawn(Burning);
    assert_eq!(trace(&mut app), ["0 hook", "0 hook's entity", "0 observer"]);
    app.start_coroutine(async |co| {
        co.with(|world| {
            world.spawn(Burning);
            log(world, "spawned");
        });
        say(co, "back");
    });
    assert_eq!(trace(&mut app), ["0 spawned", "0 hook", "0 hook's entity", "0 observer", "0 back"]);
}

#[derive(Component)]
struct Casting(Coroutine);

#[test]
fn a_handle_kept_in_a_component_is_stopped_and_awaited() {
    let mut app = app();
    let start = |mut commands: Commands| {
        let spell = commands.start_coroutine(|co| tick(co, "spell", 0.25));
        commands.spawn(Casting(spell)).start_coroutine(async |co| {
            co.component(|casting: &Casting| casting.0).await;
            say(co, "over");
        });
    };
    app.world_mut().run_system_once(start).unwrap();
    step(&mut app, 1);
    let stop =
        |casting: Single<&Casting>, mut commands: Commands| commands.stop_coroutine(casting.0);
    app.world_mut().run_system_once(stop).unwrap();
    step(&mut app, 2);
    app.world_mut().run_system_once(stop).unwrap();
    assert_eq!(trace(&mut app), ["1 spell", "1 spell ends", "2 over"]);
}

#[test]
fn a_wait_begun_by_a_cleanup_ends_after_the_other_cleanups() {
    let mut app = app();
    let spell = app.start_coroutine(async |co| {
        let spell = co.with(|world| world.spawn_empty().id());
        let _older = co.defer(move |world| _ = world.despawn(spell));
        let _newer = co.defer(move |world| {
            let casting = world.query::<&Casting>().single(world).unwrap().0;
            world.start_coroutine(async move |co| {
                casting.await;
                let is_there = co.with(|world| world.get_entity(spell).is_ok());
                say(co, if is_there { "too soon" } else { "over" });
            });
        });
        co.sleep(60).await;
    });
    app.world_mut().spawn(Casting(spell));
    app.stop_coroutine(spell);
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["1 over"]);
}

#[test]
fn a_stale_handle_harms_nothing_that_started_later() {
    let mut app = app();
    let stale = app.start_coroutine(async |_| ());
    app.start_coroutine(|co| tick(co, "later", 0.25));
    app.stop_coroutine(stale);
    app.start_coroutine(async move |co| {
        stale.await;
        say(co, stale.is_running());
    });
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["0 false", "1 later"]);
}

#[test]
fn a_coroutine_stops_another() {
    let mut app = app();
    let spell = app.start_coroutine(|co| tick(co, "spell", 0.25));
    app.start_coroutine(async move |co| {
        co.stop_coroutine(spell);
        spell.await;
        say(co, spell.is_running());
    });
    assert_eq!(trace(&mut app), ["0 spell ends", "0 false"]);
}

#[test]
fn a_start_that_is_still_queued_can_be_awaited_stopped_or_dropped() {
    let mut app = app();
    let [mut applied, mut dropped] = [(); 2].map(|()| CommandQueue::silent());
    let mut queue = |queue: &mut CommandQueue, name| {
        let started = Commands::new(queue, app.world()).start_coroutine(move |co| greet(co, name));
        app.start_coroutine(async move |co| {
            started.await;
            say(co, format!("{name} is over"));
        });
        started
    };
    let all = [queue(&mut applied, "a"), queue(&mut applied, "b"), queue(&mut dropped, "c")];
    step(&mut app, 1);
    app.stop_coroutine(all[1]);
    drop(dropped);
    assert_eq!(all.map(Coroutine::is_running), [true, false, false]);
    applied.apply(app.world_mut());
    step(&mut app, 1);
    assert_eq!(trace(&mut app), ["1 a", "2 a again", "2 b is over", "2 c is over", "2 a is over"]);
}

#[test]
fn another_thread_that_holds_the_world_leaves_its_requests_to_the_next_pass() {
    let mut app = app();
    let doomed = spawn_ticking(&mut app, "doomed", ());
    step(&mut app, 1);
    let world = app.world_mut();
    let elsewhere = || {
        world.despawn(doomed);
        world.spawn(Burning);
    };
    std::thread::scope(|scope| scope.spawn(elsewhere).join().unwrap());
    assert_eq!(trace(&mut app), NOTHING);
    step(&mut app, 1);
    let expected =
        ["2 doomed ends", "2 hook", "2 hook's entity", "2 hook again", "2 hook's entity again"];
    assert_eq!(trace(&mut app), expected);
}

#[test]
fn two_apps_on_one_thread_keep_their_own_coroutines() {
    let (mut outer, mut inner) = (app(), app());
    inner.world_mut().spawn(Health(2)).start_coroutine(async |co| {
        co.next_frame().await;
        say(co, co.component(|health: &Health| health.0));
    });
    outer.insert_non_send(inner);
    outer.world_mut().spawn(Health(1)).start_coroutine(async |co| {
        co.with(|world| step(&mut world.non_send_mut::<App>(), 1));
        say(co, co.component(|health: &Health| health.0));
    });
    assert_eq!(trace(&mut outer), ["0 1"]);
    assert_eq!(trace(&mut outer.world_mut().non_send_mut::<App>()), ["1 2"]);
}

#[test]
fn a_dump_shows_the_line_that_queued_a_start_and_the_lines_of_waits() {
    #[derive(EntityEvent, Clone)]
    struct Poke(Entity);
    let mut app = app();
    let mut commands = app.world_mut().commands();
    commands.spawn_empty().start_coroutine(async |co| {
        co.race((co.message::<AppExit>(), co.event::<Poke>(co.entity()))).await;
    });
    let line = line!() - 3;
    app.world_mut().flush();
    let dump = remote(&app).dump().to_string();
    let count = |line: u32| dump.matches(&format!("{}:{line}", file!())).count();
    assert!(count(line) == 1 && count(line + 1) >= 2 && !dump.contains("src/"), "{dump}");
}

#[test]
#[should_panic(expected = "add `MeanwhilePlugin` before starting a coroutine")]
fn a_start_without_the_plugin_says_so() {
    App::new().start_coroutine(async |_| ());
}

#[test]
#[should_panic(expected = "add `TimePlugin`")]
fn a_frame_without_clocks_says_so() {
    App::new().add_plugins(MeanwhilePlugin).update();
}

#[test]
fn handles_differ_even_when_one_follows_another_and_the_default_one_has_ended() {
    let mut app = app();
    let nobody = Coroutine::default();
    let first = app.start_coroutine(async move |_| nobody.await);
    let second = app.start_coroutine(async |co| co.sleep(1).await);
    app.stop_coroutine(nobody);
    let handles = [nobody, first, second, second, Coroutine::default()];
    assert_eq!(handles.map(Coroutine::is_running), [false, false, true, true, false]);
    assert_eq!(std::collections::HashSet::from(handles).len(), 3);
}
