//! Pauses, scales and shared clocks of durable work.

use crate::support::*;

const SPELL: Routine<DurableEntity> = Routine::new("spell", 1);

#[test]
fn a_routine_pauses_and_slows_with_its_entity() {
    let input = |world: &mut World, frame| {
        (frame == 0).then(|| spawn(world, "a").start_routine(TICK, ()).id());
        let a = named(world, "a");
        match frame {
            1 => _ = world.entity_mut(a).insert(ClockPaused),
            3 => _ = world.entity_mut(a).remove::<ClockPaused>().insert(TimeScale::new(0.5)),
            _ => {}
        }
    };
    check(|_| (), 9, input, "5 a, 9 a");
}

fn register_spell(app: &mut App) {
    app.register_routine(SPELL, async |co, target| {
        let _slow = co.scale_entity(target, 0.5);
        let hit_stop = co.pause_entity(target);
        co.sleep(0.5).await;
        drop(hit_stop);
        co.sleep(1.0).await;
    });
}

#[test]
fn guards_stack_on_a_shared_clock_which_outlives_its_entity() {
    let input = |world: &mut World, frame| match frame {
        0 => {
            let arena = spawn(world, "arena").id();
            spawn(world, "a").insert(SharedClock(arena)).start_routine(TICK, ());
            let arena = world.durable_entity(arena);
            world.start_routine(SPELL, arena);
        }
        7 => {
            let arena = named(world, "arena");
            world.entity_mut(arena).insert(ClockPaused);
            world.despawn(arena);
        }
        _ => {}
    };
    check(register_spell, 10, input, "6 a, 8 a, 10 a");
}

#[test]
fn a_durable_guard_holds_plain_coroutines_too_until_a_load_takes_it_away() {
    let mut app = app(register_spell);
    let world = app.world_mut();
    let (id, before) = (spawn(world, "a").id(), world.save_durable().unwrap());
    let plain = world.entity_mut(id).start_coroutine(|co| co.next_frame());
    let target = world.durable_entity(id);
    world.start_routine(SPELL, target);
    step(&mut app, 1);
    assert!(plain.is_running());
    app.world_mut().load_durable(&before, &EntityHashMap::new()).unwrap();
    step(&mut app, 1);
    assert!(!plain.is_running());
}

#[test]
fn a_skip_reaches_a_routine() {
    let register = |app: &mut App| {
        app.register_routine(SPELL, async |co, _| {
            co.sleep(60).await;
            say(co, co.is_skipping());
        });
    };
    let input = |world: &mut World, frame| match frame {
        0 => _ = spawn(world, "a").start_routine(SPELL, DurableEntity::default()),
        2 => {
            let a = named(world, "a");
            world.entity_mut(a).set_skipping(true);
        }
        _ => {}
    };
    check(register, 4, input, "3 true");
}

#[test]
fn a_cleared_entity_still_pauses_the_routines_that_share_its_clock() {
    let input = |world: &mut World, frame| {
        if frame == 0 {
            let arena = spawn(world, "arena").id();
            spawn(world, "a").insert(SharedClock(arena)).start_routine(TICK, ());
        }
        let arena = named(world, "arena");
        match frame {
            1 => _ = world.entity_mut(arena).retain::<(Name, Height)>(),
            2 => _ = world.entity_mut(arena).insert(ClockPaused),
            5 => _ = world.entity_mut(arena).remove::<ClockPaused>(),
            _ => {}
        }
    };
    check(|_| (), 8, input, "2 a, 7 a");
}

#[test]
fn a_change_just_before_a_fixed_step_counts_alike_with_or_without_a_save() {
    let traces = [false, true].map(|saves| {
        let mut app = app(|app| {
            app.register_routine(SPELL, async |co, _| {
                for _ in 0..2 {
                    co.fixed_update().await;
                    say(co, co.delta());
                }
            });
        });
        let a = spawn(app.world_mut(), "a")
            .insert(FixedClock)
            .start_routine(SPELL, Default::default())
            .id();
        app.add_systems(PreUpdate, move |world: &mut World| {
            world.entity_mut(a).insert(TimeScale::new(0.5));
            saves.then(|| world.save_durable().unwrap());
        });
        step(&mut app, 1);
        trace(&mut app)
    });
    assert_eq!(traces, ["1 0.0625, 1 0.0625"; 2]);
}

#[test]
fn a_load_does_not_disturb_the_clock_of_an_entity_that_is_under_a_guard() {
    let mut app = app(register_spell);
    let world = app.world_mut();
    let a =
        spawn(world, "a").insert((FixedClock, TimeScale::new(3.0))).start_routine(TICK, ()).id();
    let target = world.durable_entity(a);
    world.start_routine(SPELL, target);
    for _ in 0..6 {
        step(&mut app, 1);
        let world = app.world_mut();
        let save = world.save_durable().unwrap();
        world.load_durable(&save, &EntityHashMap::from_iter([(a, a)])).unwrap();
        assert_eq!(world.save_durable().unwrap(), save);
    }
    assert_eq!(trace(&mut app), "4 a, 5 a");
}
