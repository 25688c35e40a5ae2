//! Starting and stopping routines, and what their bodies can reach.

use bevy_curve::EaseFunction;

use crate::support::*;

const STORY: Routine = Routine::new("story", 1);

fn story(body: impl AsyncFn(DurableCo) + Copy + 'static) -> impl Fn(&mut App) {
    move |app| _ = app.register_routine(STORY, async move |co, ()| body(co).await)
}

fn on_hero(world: &mut World, frame: u32) {
    (frame == 0).then(|| spawn(world, "hero").start_routine(STORY, ()).id());
}

#[test]
fn a_routine_ends_with_its_entity_or_when_it_is_stopped_by_name() {
    let input = |world: &mut World, frame| match frame {
        0 => {
            ["a", "b", "c"].into_iter().for_each(|it| _ = spawn(world, it).start_routine(TICK, ()))
        }
        2 => {
            let [a, b] = ["a", "b"].map(|it| named(world, it));
            world.despawn(a);
            world.commands().entity(b).stop_routine(TICK);
            world.flush();
            assert!(world.find_routine(b, TICK).is_none());
        }
        4 => {
            let c = named(world, "c");
            assert!(
                world.find_routine(c, TICK).is_some() && world.find_routine(None, TICK).is_none()
            );
            world.entity_mut(c).stop_coroutines();
        }
        _ => {}
    };
    check(|_| (), 7, input, "2 a, 2 b, 2 c, 2 #2 ends, 3 #1 ends, 4 c, 4 #3 ends");
}

#[test]
fn an_entity_stays_right_in_arguments_results_signals_and_finished_steps() {
    const POINT: Routine<(DurableEntity, bevy_meanwhile::meanwhile::Signal<DurableEntity>)> =
        Routine::new("point", 1);
    let body = async |co: DurableCo| {
        let spawn = |name| co.spawn((Name::new(name), Height(0.0)));
        let (stepped, given) =
            (co.step("spawn", 1, async || spawn("stepped")).await, spawn("given"));
        let signal = co.with_remote(|remote| remote.new_signal());
        let pointed = co.subscribe(signal);
        co.start_routine_on(stepped, POINT, (given, signal));
        co.sleep(1.0).await;
        let name = |id| co.component_of(id, |it: &Name| it.to_string());
        say(co, format!("{:?}", [stepped, pointed.next().await, co.entity()].map(name)));
        co.with_entity(given, |it| it.despawn());
        co.sleep(0.5).await;
        say(co, format!("{:?}", name(given)));
    };
    let register = |app: &mut App| {
        story(body)(app);
        app.register_routine(POINT, async |co, (target, signal)| {
            co.sleep(0.5).await;
            co.fire(signal, target);
        });
    };
    check(register, 7, on_hero, r#"4 [Some("stepped"), Some("given"), Some("hero")], 6 None"#);
}

#[test]
fn components_systems_and_tweens_are_recorded() {
    let body = async |co: DurableCo| {
        co.insert(Height(1.0));
        let raise = co.system(|In(by): In<f32>, mut all: Query<&mut Height>| {
            all.iter_mut().for_each(|mut it| it.0 += by)
        });
        raise.run_with(1.0).unwrap();
        co.branch(async move |co| {
            co.until_system(|In(me): In<Entity>, all: Query<&Height>| all.get(me).unwrap().0 > 2.5)
                .await;
            say(co, co.component(|it: &Height| it.0));
        });
        co.tween_component(|it: &mut Height| &mut it.0, 6.0, 1.0, EaseFunction::QuadraticIn).await;
        let error = co.try_system(|| -> Result { Err("no".into()) }).run().unwrap_err();
        say(
            co,
            format!(
                "{} {} {}",
                co.component(|it: &Height| it.0),
                co.has::<Name>(),
                error.to_string().lines().next().unwrap()
            ),
        );
        let _end = co.defer(|world| log(world, "cleanup"));
        co.next_frame().await;
        co.despawn().await;
        say(co, "never");
    };
    check(story(body), 7, on_hero, "3 3, 4 6 true no, 5 cleanup");
}

#[test]
fn one_that_is_tied_to_a_state_ends_when_the_app_leaves_that() {
    let input = |world: &mut World, frame| match frame {
        0 => _ = spawn(world, "a").while_in(Screen::Play).start_routine(TICK, ()),
        3 => world.resource_mut::<NextState<Screen>>().set(Screen::Menu),
        _ => {}
    };
    check(|app| _ = app.register_state::<Screen>("screen"), 7, input, "2 a, 4 #1 ends");
}

#[test]
fn mistakes_are_failures_of_the_user_s_line() {
    let mut app = app(story(async |co| co.or_fail(async { Err("no ammo".into()) }).await));
    app.start_routine(Routine::new("unknown", 1), ());
    app.while_in(Screen::Play).start_routine(TICK, ());
    app.start_routine(STORY, ());
    app.start_routine(TICK, ());
    step(&mut app, 2);
    let (failures, causes) = (
        failures(),
        ["is not registered", "call `register_state::<", "failed: no ammo", "has no entity"],
    );
    for (failure, cause) in failures.iter().zip(causes) {
        assert!(
            failure.contains(cause) && failure.contains(&format!("started at {}", file!())),
            "{failure}"
        );
    }
    assert!(failures.len() >= causes.len(), "{failures:?}");
}

#[test]
fn plain_and_durable_code_can_start_each_other() {
    let mut app = app(story(async |co| {
        co.with(|world| _ = world.start_coroutine(async |co| co.with(|world| log(world, "plain"))));
        say(co, "durable");
    }));
    app.start_coroutine(async |co| co.with(|world| _ = world.start_routine(STORY, ())));
    assert_eq!(trace(&mut app), "0 durable, 0 plain");
}

#[test]
fn a_game_can_save_as_it_exits_and_then_the_cleanups_run() {
    let mut app = app(|_| ());
    spawn(app.world_mut(), "a").start_routine(TICK, ());
    let save = |world: &mut World| {
        let count = world.save_durable().unwrap().entities().count();
        log(world, format!("saved {count}"));
    };
    app.add_systems(Last, save.after(bevy_app::OnAppExitSystems))
        .world_mut()
        .write_message(AppExit::Success);
    step(&mut app, 1);
    assert_eq!(trace(&mut app), "1 saved 1, 1 #1 ends");
}
