//! Starts that run to their first wait before they return.

use meanwhile_scene::{Me, ObjectId};

use crate::support::*;

fn as_probe(cx: &mut Cx, act: impl FnOnce(&mut Probe, &mut Cx)) {
    cx.with(act).unwrap();
}

async fn greet(me: Me<Probe, Log>) {
    me.with(|_, cx| say(cx, "now"));
    me.next_frame().await;
    me.with(|_, cx| say(cx, "later"));
}

fn greet_and_return(probe: &mut Probe, cx: &mut Cx) {
    cx.start_now(probe, greet);
    say(cx, "returned");
}

fn on(stage: &mut Stage, id: ObjectId, act: impl FnOnce(&mut Probe, &mut Cx)) -> String {
    stage.on(id, |cx| as_probe(cx, act))
}

#[test]
fn the_first_lines_come_before_the_line_after_the_start() {
    let (mut stage, [a]) = Stage::running([probed("a")]);
    assert_eq!(on(&mut stage, a, greet_and_return), "now returned");
    assert_eq!(stage.frames(), ["later", ""]);
}

#[test]
fn it_works_inside_a_coroutine_s_loan_a_condition_and_a_cleanup() {
    let (mut stage, [a]) = Stage::running([probed("a")]);
    let body = async |me: Me<Probe, Log>| {
        let _cleanup = me.defer(greet_and_return);
        me.with(greet_and_return);
        me.until_some(|probe, cx| {
            greet_and_return(probe, cx);
            Some(())
        })
        .await;
    };
    assert_eq!(stage.on(a, |cx| _ = cx.start(body)), "now returned now returned now returned");
    assert_eq!(stage.frame(), "later later later");
}

#[test]
fn what_the_behaviour_asked_for_earlier_applies_first() {
    let (mut stage, [a]) = Stage::running([probe("a").on("Start", start_ticking).alone()]);
    let trace = on(&mut stage, a, |probe, cx| {
        cx.stop_all();
        cx.start(async |me: Me<Probe, Log>| me.with(|_, cx| say(cx, "queued")));
        greet_and_return(probe, cx);
    });
    assert_eq!(trace, "a.cleanup queued now returned");
    assert_eq!(stage.frame(), "later");
}

#[test]
fn the_requests_of_a_behaviour_further_up_the_stack_wait_for_it_to_return() {
    let (mut stage, [a, b]) =
        Stage::running([probe("a").on("Start", start_ticking).alone(), probed("b")]);
    let trace = on(&mut stage, a, |_, cx| {
        cx.start(async |me: Me<Probe, Log>| me.with(|_, cx| say(cx, "queued")));
        as_probe(&mut cx.scene.object(b).unwrap(), |probe, cx| {
            cx.start_now(probe, async move |me| {
                me.with(|_, cx| cx.scene.object(a).unwrap().set_active(false));
                me.with(|_, cx| say(cx, "now"));
            });
        });
        say(cx, "returned");
    });
    assert_eq!(trace, "now returned a.OnDisable queued a.cleanup");
}

#[test]
fn a_signal_that_was_fired_before_is_not_heard() {
    let (mut stage, [a]) = Stage::running([probed("a")]);
    on(&mut stage, a, |probe, cx| {
        let bell = cx.scene.remote().new_signal();
        cx.stop_all();
        cx.scene.remote().fire(bell, ());
        cx.start_now(probe, async move |me| {
            bell.await;
            me.with(|_, cx| say(cx, "heard"));
        });
    });
    assert_eq!(stage.frames(), ["", ""]);
}

#[test]
fn a_panic_in_the_first_lines_is_reported_and_the_caller_goes_on() {
    let (mut stage, [a]) = Stage::running([probed("a")]);
    let trace = on(&mut stage, a, |probe, cx| {
        cx.start_now(probe, async |me| me.with(|_, _| panic!("oh")));
        greet_and_return(probe, cx);
    });
    assert_eq!((&*trace, stage.mistakes(file!())), ("now returned", vec!["oh".to_owned()]));
}

#[test]
fn on_an_inactive_object_it_is_reported() {
    let (mut stage, [a]) = Stage::running([probed("a")]);
    stage.on(a, |cx| cx.set_active(false));
    assert_eq!(on(&mut stage, a, greet_and_return), "returned");
    assert_eq!(stage.mistakes(file!()).len(), 1);
}

#[test]
fn starts_that_nest_without_end_do_not_overflow_the_stack() {
    fn nest(probe: &mut Probe, cx: &mut Cx, left: u32) {
        match left {
            0 => say(cx, "bottom"),
            _ => {
                _ = cx.start_now(probe, async move |me| {
                    me.with(|probe, cx| nest(probe, cx, left - 1))
                })
            }
        }
    }
    let (mut stage, [a]) = Stage::running([probed("a")]);
    assert_eq!(on(&mut stage, a, |probe, cx| nest(probe, cx, 5_000)), "bottom");
}

#[test]
fn the_cleanups_of_a_pooled_object_s_last_life_come_before_the_first_lines() {
    let (mut stage, [a]) = Stage::running([probed("a")]);
    let flash = |probe: &mut Probe, cx: &mut Cx| {
        cx.start_now(probe, async |me| {
            me.with(|_, cx| say(cx, "on"));
            let _off = me.defer(|_, cx| say(cx, "off"));
            me.sleep(60).await;
        });
    };
    assert_eq!(on(&mut stage, a, flash), "on");
    let trace = stage.on(a, |cx| {
        for _ in 0..2 {
            cx.set_active(false);
            cx.set_active(true);
            as_probe(cx, flash);
        }
    });
    assert_eq!(trace, "a.OnDisable a.OnEnable off on a.OnDisable a.OnEnable off on");
}
