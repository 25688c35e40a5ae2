//! Skips inside each other, and objects that join or leave one in the middle.

use meanwhile_scene::ObjectId;

use crate::exact_clips::{directed, on};
use crate::support::*;
use crate::timing::{Part, actor, note};

fn skipped<F: Future<Output = ()> + 'static>(
    body: impl FnOnce(Part, ObjectId) -> F + 'static,
) -> Stage {
    let (mut stage, top) = directed(body);
    stage.on(top, |cx| cx.set_skipping(true));
    stage
}

fn say_after(cx: &mut Cx, seconds: f64, what: &'static str) {
    cx.start(async move |me: Part| {
        me.sleep(seconds).await;
        me.with(|_, cx| say(cx, what));
    });
}

fn is_any_skipping(stage: &Stage) -> bool {
    stage.0.scene().objects().any(|it| it.is_skipping())
}

#[test]
fn what_a_skip_lets_go_is_skipped_no_further() {
    let mut stage = skipped(async |me, hero| {
        on(me, hero, |cx| say_after(cx, 10.9, "hero"));
        me.sleep(10).await;
        on(me, hero, |cx| cx.set_parent(None).unwrap());
        me.sleep(10).await;
        note(me, "end");
    });
    assert_eq!(stage.frames(), ["", "end@20000", "", "", "hero"]);
    assert!(!is_any_skipping(&stage));
}

#[test]
fn what_a_skip_takes_in_has_the_rest_of_it() {
    let mut stage = skipped(async |me, _| {
        let hero = me.with(|_, cx| cx.scene.spawn(actor("hero")));
        on(me, hero, |cx| say_after(cx, 5.0, "hero"));
        me.sleep(1).await;
        on(me, hero, |cx| cx.set_parent(me.id()).unwrap());
        me.sleep(10).await;
        note(me, "end");
    });
    assert_eq!(stage.frames(), ["", "hero end@11000"]);
    assert!(!is_any_skipping(&stage));
}

#[test]
fn what_a_skip_spawns_has_its_start_in_the_skip() {
    let mut stage = skipped(async |me, _| {
        me.sleep(1).await;
        let starter = probe("extra").once("Start", |cx| say_after(cx, 1.0, "extra"));
        me.with(|_, cx| cx.spawn_child(actor("extra").with(starter)));
        me.with(|_, cx| say(cx, "spawned"));
        me.sleep(2).await;
        note(me, "end");
    });
    assert_eq!(
        stage.frames(),
        ["extra.Awake extra.OnEnable spawned extra.Start extra end@3000", ""]
    );
}

#[test]
fn an_inner_skip_outlasts_an_outer_one_that_is_turned_off() {
    let mut stage = skipped(async |me, prop| {
        on(me, prop, |cx| say_after(cx, 60.0, "prop"));
        on(me, prop, |cx| cx.set_skipping(true));
        me.sleep(1).await;
        me.with(|_, cx| cx.set_skipping(false));
        me.sleep(0.9).await;
        note(me, "choice");
    });
    assert_eq!(stage.frames(), ["", "prop", "", "", "choice@1900"]);
    assert!(!is_any_skipping(&stage));
}

#[test]
fn a_skip_that_is_asked_for_inside_another_ends_with_it() {
    let mut stage = skipped(async |me, prop| {
        me.sleep(1).await;
        on(me, prop, |cx| cx.set_skipping(true));
        on(me, prop, |cx| say_after(cx, 60.0, "prop"));
    });
    assert_eq!(stage.frame(), "prop");
    assert!(!is_any_skipping(&stage));
}

#[test]
fn nested_skips_may_change_places() {
    let (mut stage, [outer]) = Stage::running([actor("outer").child(actor("inner"))]);
    let inner = stage.id("inner");
    for (id, seconds, name) in [(outer, 10.0, "outer"), (inner, 20.0, "inner")] {
        stage.on(id, |cx| {
            say_after(cx, seconds, name);
            cx.set_paused(true);
            cx.set_skipping(true);
        });
    }
    assert_eq!(stage.frame(), "");
    stage.on(inner, |cx| cx.set_parent(None).unwrap());
    stage.on(outer, |cx| cx.set_parent(inner).unwrap());
    for id in [outer, inner] {
        stage.on(id, |cx| cx.set_paused(false));
    }
    assert_eq!(stage.frame(), "outer inner");
    assert!(!is_any_skipping(&stage));
}
