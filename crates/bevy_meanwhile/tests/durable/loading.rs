//! What a load leaves alone, drops and refuses.

use bevy_meanwhile::meanwhile::durable::{ErrorKind, Migration};

use crate::support::*;

const QUEST: Routine = Routine::new("quest", 1);

fn two_ticking() -> App {
    let mut app = app(|_| ());
    ["a", "b"].into_iter().for_each(|it| _ = spawn(app.world_mut(), it).start_routine(TICK, ()));
    app
}

#[test]
fn plain_coroutines_go_on_and_can_save_and_load() {
    let mut app = two_ticking();
    app.start_coroutine(async |co| {
        co.next_frame().await;
        let save = co.with(|world| world.save_durable().unwrap());
        co.next_frames(2).await;
        co.with(|world| {
            world.load_durable(&save, &save.entities().map(|it| (it, it)).collect()).unwrap()
        });
        co.next_frame().await;
        co.with(|world| log(world, "music"));
    });
    step(&mut app, 4);
    assert_eq!(trace(&mut app), "2 a, 2 b, 4 a, 4 b, 4 music");
}

#[test]
fn work_whose_entity_is_missing_is_dropped_and_listed() {
    let mut app = two_ticking();
    let (a, snapshot) = (named(app.world_mut(), "a"), Snapshot::take(app.world_mut()));
    let mut map = snapshot.respawn(app.world_mut());
    map.remove(&a);
    assert_eq!(app.world_mut().load_durable(&snapshot.durable, &map).unwrap().dropped, [a]);
    step(&mut app, 2);
    assert_eq!(trace(&mut app), "2 b");
    assert_eq!(app.world_mut().save_durable().unwrap().entities().count(), 1);
}

#[test]
fn a_failed_load_changes_nothing() {
    let mut other = app(|app| {
        app.register_routine(QUEST, async |co, ()| {
            let _pause = co.pause_entity(co.entity());
            co.message::<Coin>().await;
        });
    });
    spawn(other.world_mut(), "x").start_routine(QUEST, ());
    let save = other.world_mut().save_durable().unwrap();

    let mut app = two_ticking();
    let before = app.world_mut().save_durable().unwrap();
    let map = save.entities().zip(before.entities()).collect();
    assert_eq!(
        app.world_mut().load_durable(&save, &map).unwrap_err().kind(),
        ErrorKind::Unregistered
    );
    assert_eq!(app.world_mut().save_durable().unwrap(), before);
    step(&mut app, 2);
    assert_eq!(trace(&mut app), "2 a, 2 b");
}

#[test]
fn a_foreign_or_newer_save_is_refused() {
    let scheduler = bevy_meanwhile::meanwhile::Scheduler::<()>::new();
    let saves = [
        scheduler.save(),
        scheduler.save_with(&(9_u32, [0_u8; 0].as_slice())),
        scheduler.save_with(&(1_u32, [0_u8; 0].as_slice())),
    ];
    let kinds = saves.map(|logic| {
        let json = serde_json::json!({ "logic": logic.unwrap(), "entities": [] });
        let save: DurableSave = serde_json::from_value(json).unwrap();
        app(|_| ()).world_mut().load_durable(&save, &EntityHashMap::new()).unwrap_err().kind()
    });
    assert_eq!(kinds, [ErrorKind::Foreign, ErrorKind::Newer, ErrorKind::Damaged]);
}

#[test]
fn durable_code_is_told_that_it_cannot_save() {
    let mut app = app(|app| {
        app.register_routine(QUEST, async |co, ()| {
            say(co, co.with(|it| it.save_durable().unwrap_err().to_string()))
        });
    });
    app.start_routine(QUEST, ());
    assert_eq!(
        trace(&mut app),
        "0 the durable work cannot be saved while it runs: write a message, and let a system do it"
    );
}

#[test]
fn a_patched_routine_restarts_and_keeps_the_entity_of_its_finished_step() {
    async fn quest(co: DurableCo, wait: f32) {
        let key = co.step("key", 1, async || co.spawn((Name::new("key"), Height(0.0)))).await;
        co.sleep(wait).await;
        say(co, co.component_of(key, |it: &Name| it.to_string()).unwrap());
    }
    let mut old = app(|app| _ = app.register_routine(QUEST, async |co, ()| quest(co, 60.0).await));
    let snapshot = Snapshot::take(old.start_routine(QUEST, ()).world_mut());
    let patched = Routine::new("quest", 2);
    let mut new = app(|app| {
        app.register_routine(patched, async |co, ()| quest(co, 0.25).await)
            .migrate_routine(patched, |_| Migration::keep().mend(|world| log(world, "mended")));
    });
    let map = snapshot.respawn(new.world_mut());
    assert_eq!(
        new.world_mut().load_durable(&snapshot.durable, &map).unwrap_err().kind(),
        ErrorKind::Changed
    );
    assert_eq!(
        new.world_mut().load_durable_or_restart(&snapshot.durable, &map).unwrap().restarted.len(),
        1
    );
    step(&mut new, 2);
    assert_eq!(trace(&mut new), "1 mended, 2 key");
}

#[test]
fn entities_that_come_and_go_leave_nothing_in_a_save() {
    let mut app = app(|app| {
        app.register_state::<Screen>("screen").register_routine(QUEST, async |co, ()| {
            _ = co.timeout(0.25, co.message::<Coin>()).await
        });
    });
    let mut size_after = |frames| {
        for _ in 0..frames {
            let group = spawn(app.world_mut(), "group").id();
            spawn(app.world_mut(), "a")
                .insert((SharedClock(group), ChildOf(group)))
                .start_routine(QUEST, ());
            app.while_in(Screen::Play).start_routine(QUEST, ());
            step(&mut app, 1);
            app.world_mut().despawn(group);
        }
        app.world_mut().save_durable().unwrap().logic().len()
    };
    let (early, late) = (size_after(256), size_after(1024));
    assert!(late < early + early / 2, "{early} bytes, and then {late}");
}

#[test]
fn a_placeholder_is_no_entity_of_a_save() {
    let mut app = app(|_| ());
    assert_eq!(app.world_mut().durable_entity(Entity::PLACEHOLDER), DurableEntity::default());
    assert_eq!(app.world_mut().save_durable().unwrap().entities().count(), 0);
}
