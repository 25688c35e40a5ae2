//! Pausing and slowing one object, and following real time.

use meanwhile_scene::{Behaviour, Me, Object, PlayerLoop, Prefab};

use crate::support::*;

/// Writes its delta in every Update, and `NAME!` after every half second of its own time.
fn clock(name: &'static str) -> Prefab<Log> {
    let clock = probe(name).on("Update", move |cx| say(cx, format!("{name}={}", cx.delta())));
    let chime = async move |me: Me<Probe, Log>| loop {
        me.sleep(0.5).await;
        me.with(|_, cx| say(cx, format!("{name}!")));
    };
    clock.on("Start", move |cx| _ = cx.start(chime)).alone()
}

#[test]
fn a_pause_holds_the_updates_and_coroutines_of_a_subtree() {
    let (mut stage, [a, _]) =
        Stage::running([probe("a").loud().alone().child(clock("b")), clock("c")]);
    assert_eq!(stage.on(a, |cx| cx.set_paused(true)), "");
    assert_eq!(stage.frames(), ["c=0.25", "c=0.25 c!"]);
    stage.on(a, |cx| cx.set_paused(false));
    stage.on(a, |cx| _ = cx.set_enabled::<Probe>(false));
    assert_eq!(stage.frames(), ["b=0.25 c=0.25", "b=0.25 c=0.25 b! c!"]);
}

#[test]
fn scales_multiply_down_the_hierarchy() {
    let (mut stage, [a]) = Stage::running([clock("a").child(clock("b"))]);
    stage.on(a, |cx| cx.set_time_scale(2.0));
    stage.on(stage.id("b"), |cx| cx.set_time_scale(0.5));
    assert_eq!(stage.frames(), ["a=0.5 b=0.25 a!", "a=0.5 b=0.25 b! a!"]);
}

#[test]
fn what_is_spawned_or_moved_under_an_object_takes_its_pace() {
    let (mut stage, [fast, a]) = Stage::running([Prefab::new("fast"), clock("a")]);
    stage.on(fast, |cx| cx.set_time_scale(2.0));
    stage.on(a, |cx| cx.set_parent(fast).unwrap());
    assert_eq!(stage.frame(), "a=0.5 a!");
    stage.on(a, |cx| cx.set_parent(None).unwrap());
    stage.on(fast, |cx| _ = cx.spawn_child(clock("b")));
    assert_eq!(stage.frames(), ["b.Start a=0.25 b=0.5", "a=0.25 b=0.5 a! b!"]);
}

#[test]
fn a_menu_on_real_time_goes_on_while_the_game_is_frozen() {
    let (mut stage, [_, menu]) =
        Stage::running([clock("game"), Prefab::new("menu").child(clock("button"))]);
    stage.on(menu, |cx| {
        cx.set_follows_real_time(true);
        cx.scene.set_time_scale(0.0);
    });
    assert_eq!(stage.frames(), ["game=0 button=0.25", "game=0 button=0.25 button!"]);
    assert_eq!(stage.0.scene().time_scale(), 0.0);
}

#[test]
fn a_pause_outlasts_deactivation() {
    let (mut stage, [a]) = Stage::running([probe("a").on("OnEnable", start_ticking).alone()]);
    stage.on(a, |cx| {
        cx.set_paused(true);
        cx.set_active(false);
        cx.set_active(true);
    });
    assert_eq!(stage.frame(), "");
    assert_eq!([stage.on(a, |cx| cx.set_paused(false)), stage.frame()], ["", "a.tick"]);
}

#[test]
fn a_frame_takes_ten_thousand_fixed_steps_at_most_and_owes_the_rest() {
    struct Counter;
    impl Behaviour<u32> for Counter {
        fn fixed_update(&mut self, cx: &mut Object<u32>) {
            *cx.game() += 1;
        }
    }
    let mut player = PlayerLoop::new(0);
    player.with(|scene| scene.spawn(Prefab::new("counter").with(Counter)));
    let steps = [2_000.0, 1e-6, 1e-6].map(|scale| {
        player.with(|scene| scene.set_time_scale(scale));
        player.frame(0.25);
        player.with(|scene| std::mem::take(&mut scene.game))
    });
    assert_eq!(steps, [10_000, 10_000, 5_000]);
}

#[test]
fn a_coroutine_s_change_of_pace_is_not_undone_by_an_older_one_that_was_still_queued() {
    let mut player = meanwhile_scene::PlayerLoop::new(());
    let (id, scope) = player.with(|scene| {
        let id = scene.spawn(meanwhile_scene::Prefab::new("a"));
        scene.remote().start(async move |co| {
            co.with(|scene| {
                let mut it = scene.object(id).unwrap();
                it.set_time_scale(0.5);
                it.set_paused(false);
                it.set_exact_time(false);
            });
        });
        let mut it = scene.object(id).unwrap();
        it.set_time_scale(3.0);
        it.set_paused(true);
        it.set_exact_time(true);
        (id, it.scope().unwrap())
    });
    let dump = player.scene().remote().dump();
    let scope = dump.scopes.iter().find(|it| it.scope == scope).unwrap();
    assert_eq!((scope.rate, scope.is_paused, scope.is_exact), (0.5, false, false));
    assert!(!player.scene().look(id).unwrap().is_paused());
}
