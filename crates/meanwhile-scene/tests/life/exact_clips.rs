//! Clips on exact time give the same trace at any frame rate, whoever starts, steers or looks at them.

use meanwhile_scene::animation::Clip;
use meanwhile_scene::glam::Vec3;
use meanwhile_scene::{Behaviour, ObjectId};

use crate::support::*;
use crate::timing::{Part, actor, note, play, walk, x_of};

/// An exact actor that runs `body`, with a child called `prop`.
pub(crate) fn directed<F: Future<Output = ()> + 'static>(
    body: impl FnOnce(Part, ObjectId) -> F + 'static,
) -> (Stage, ObjectId) {
    let mut stage = Stage::new();
    let top = stage.spawn(actor("top").child(actor("prop"))).0;
    let prop = stage.id("prop");
    stage.on(top, |cx| {
        cx.set_exact_time(true);
        cx.start(move |me| body(me, prop));
    });
    (stage, top)
}

pub(crate) fn on<R>(me: Part, id: ObjectId, act: impl FnOnce(&mut Cx) -> R) -> R {
    me.with(|_, cx| act(&mut cx.scene.object(id).unwrap()))
}

fn assert_played_and_skipped<F: Future<Output = ()> + 'static>(
    body: impl FnOnce(Part, ObjectId) -> F + Copy + 'static,
    expected: &str,
) {
    for hertz in [4.0, 7.0, 60.0] {
        assert_eq!(play(&mut directed(body).0, 3.0, hertz), expected, "at {hertz} Hz");
    }
    let (mut stage, top) = directed(body);
    stage.on(top, |cx| cx.set_skipping(true));
    assert_eq!(play(&mut stage, 0.02, 60.0), expected, "in a skip");
}

fn say_x(cx: &mut Cx) {
    say(cx, format!("{:.3}", cx.position().x));
}

#[test]
fn an_object_s_first_clip_starts_at_the_instant() {
    let body = async |me: Part, prop| {
        me.sleep(0.1).await;
        me.wait_for_clip(on(me, prop, |cx| cx.play(&walk(0.5, &[])))).await;
        note(me, "end");
    };
    assert_played_and_skipped(body, "end@600");
}

#[test]
fn a_coroutine_sees_the_pose_of_its_instant_through_its_parent_s_clip_too() {
    let body = async |me: Part, prop| {
        let playback = me.with(|_, cx| cx.play(&walk(1.0, &[]).looping()));
        on(me, prop, |cx| {
            cx.start(async |me: Part| {
                me.sleep(1.3).await;
                me.with(|_, cx| say_x(cx));
            })
        });
        me.sleep(0.11).await;
        me.with(|_, cx| say(cx, format!("{:.3}", playback.time())));
    };
    assert_played_and_skipped(body, "0.110 0.300");
}

#[test]
fn a_deactivation_and_a_new_parent_keep_the_pose_of_their_instant() {
    let body = async |me: Part, prop| {
        let [hat, cloak] = ["hat", "cloak"].map(|it| on(me, prop, |cx| cx.spawn_child(actor(it))));
        on(me, prop, |cx| cx.play(&walk(1.0, &[])));
        me.sleep(0.11).await;
        on(me, hat, |cx| cx.set_parent(me.id()).unwrap());
        me.sleep(0.2).await;
        on(me, prop, |cx| cx.set_active(false));
        [hat, cloak].into_iter().for_each(|it| on(me, it, say_x));
    };
    assert_played_and_skipped(body, "0.110 0.310");
}

#[test]
fn an_event_at_the_instant_of_a_stop_comes_in_its_turn() {
    let body = async |me: Part, prop| {
        me.start(async move |me| {
            me.sleep(0.1).await;
            on(me, prop, |cx| cx.stop_clip());
            me.sleep(0.001).await;
            note(me, "after");
        });
        on(me, prop, |cx| cx.play(&walk(1.0, &[(0.1, "step")])));
    };
    assert_played_and_skipped(body, "step after@101");
}

#[test]
fn stopping_all_of_an_object_s_coroutines_leaves_its_clip_on_time() {
    let body = async |me: Part, prop| {
        let playback = on(me, prop, |cx| cx.play(&walk(0.6, &[(0.3, "step")])));
        me.sleep(0.1).await;
        on(me, prop, |cx| cx.stop_all());
        me.wait_for_clip(playback).await;
        note(me, "end");
    };
    assert_played_and_skipped(body, "step end@600");
}

#[test]
fn a_wait_that_begins_while_a_clip_is_held_resumes_at_its_very_end() {
    let body = async |me: Part, prop| {
        let playback = on(me, prop, |cx| cx.play(&walk(0.51, &[])));
        on(me, prop, |cx| cx.set_clip_speed(0.0));
        me.start(async move |me| {
            me.sleep(0.1).await;
            on(me, prop, |cx| cx.set_clip_speed(1.0));
        });
        me.wait_for_clip(playback).await;
        note(me, "end");
    };
    assert_played_and_skipped(body, "end@610");
}

#[test]
fn playing_a_clip_that_is_fading_in_cuts_its_wait_short() {
    let body = async |me: Part, prop| {
        let clip = walk(0.1, &[]);
        let playback = on(me, prop, |cx| cx.cross_fade(&clip, 2.0));
        me.sleep(0.3).await;
        on(me, prop, |cx| cx.play(&clip));
        me.wait_for_clip(playback).await;
        note(me, "end");
    };
    assert_played_and_skipped(body, "end@300");
}

/// Sets the same weights and speed in each Update and FixedUpdate, as a blend tree's driver does.
struct Driver;

impl Behaviour<Log> for Driver {
    fn fixed_update(&mut self, cx: &mut Cx) {
        self.update(cx);
    }

    fn update(&mut self, cx: &mut Cx) {
        if cx.playback().is_some() {
            cx.set_clip_weights(&[1.0, 0.0]);
            cx.set_clip_speed(1.0);
        }
    }
}

#[test]
fn a_clip_that_hooks_steer_keeps_its_order_with_sleeps() {
    let body = async |me: Part, prop| {
        let parts = [&walk(0.6, &[(0.12, "step")]), &walk(1.0, &[])];
        let playback = on(me, prop, |cx| cx.play(&Clip::blend("gait", parts).unwrap()));
        on(me, prop, |cx| cx.add(Driver));
        for seconds in [0.11, 0.02] {
            me.sleep(seconds).await;
            note(me, "slept");
        }
        me.wait_for_clip(playback).await;
        note(me, "end");
    };
    assert_played_and_skipped(body, "slept@110 step slept@130 end@600");
}

#[test]
fn a_hook_s_change_shows_at_once_and_counts_from_the_frame_s_time() {
    // With and without an event in the frame of the change.
    for events in [&[(0.1, "step")][..], &[]] {
        let clip = walk(1.0, events);
        let (mut stage, top) = directed(async move |me, _| {
            me.wait_for_clip(me.with(|_, cx| cx.play(&clip))).await;
            note(me, "end");
        });
        let hurry = probe("hurry").once("Update", |cx| {
            cx.seek_clip(0.4);
            cx.set_clip_speed(2.0);
            let playback = cx.playback().unwrap();
            assert_eq!((playback.time(), playback.speed()), (0.4, 2.0));
        });
        stage.on(top, |cx| cx.add(hurry));
        assert_eq!((stage.frame().contains("step"), x_of(&stage, top)), (!events.is_empty(), 0.4));
        assert_eq!(stage.frames(), ["", "end@550"]);
    }
}

#[test]
fn a_clip_that_is_played_in_a_fixed_step_starts_at_the_frame_s_time() {
    let (mut stage, top) = directed(async |_, _| {});
    let starter = probe("starter").once("FixedUpdate", |cx| {
        let playback = cx.play(&walk(0.3, &[]));
        cx.start(async move |me: Part| {
            me.wait_for_clip(playback).await;
            note(me, "end");
        });
    });
    stage.on(top, |cx| cx.add(starter));
    stage.frame();
    assert_eq!(x_of(&stage, top), 0.0);
    assert_eq!(stage.frames(), ["", "end@550"]);
}

#[test]
fn a_hook_s_change_does_not_take_a_clip_past_the_frame_s_earlier_instants() {
    let body = async |me: Part, prop| {
        let parts = [&walk(0.6, &[]), &walk(1.0, &[])];
        let playback = on(me, prop, |cx| cx.play(&Clip::blend("gait", parts).unwrap()));
        on(me, prop, |cx| cx.add(Driver));
        me.sleep(0.31).await;
        on(me, prop, |cx| cx.seek_clip(0.0));
        me.wait_for_clip(playback).await;
        note(me, "end");
    };
    assert_played_and_skipped(body, "end@910");
}

#[test]
fn a_change_of_speed_in_late_update_leaves_what_that_did_to_the_pose() {
    let (mut stage, top) = directed(async |me, _| _ = me.with(|_, cx| cx.play(&walk(1.0, &[]))));
    let aim = probe("aim").on("LateUpdate", |cx| {
        cx.translate(Vec3::X * 10.0);
        cx.set_clip_speed(1.0);
    });
    stage.on(top, |cx| cx.add(aim));
    stage.frame();
    assert_eq!(x_of(&stage, top), 10.25);
}
