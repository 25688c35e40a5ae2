//! Exact time, skips and guards on an object, and how its clips follow.

use meanwhile_scene::animation::{Clip, Outcome, Track};
use meanwhile_scene::glam::Vec3;
use meanwhile_scene::{Behaviour, Me, ObjectId, Prefab};

use crate::support::*;

/// Writes the events of its clips.
pub(crate) struct Actor;

impl Behaviour<Log> for Actor {
    fn on_clip_event(&mut self, cx: &mut Cx, name: &str) {
        say(cx, name);
    }
}

pub(crate) type Part = Me<Actor, Log>;

pub(crate) fn actor(name: &'static str) -> Prefab<Log> {
    Prefab::new(name).with(Actor)
}

/// One metre along X.
pub(crate) fn walk(length: f32, events: &[(f32, &'static str)]) -> Clip {
    let keys = Track::position([(0.0, Vec3::ZERO), (length, Vec3::X)]);
    let events = (!events.is_empty()).then(|| Track::events(events.iter().copied()));
    Clip::new("walk", [keys].into_iter().chain(events)).unwrap()
}

pub(crate) fn note(me: Part, what: &str) {
    me.with(|_, cx| say(cx, format!("{what}@{:.0}", me.now().as_secs_f64() * 1e3)));
}

pub(crate) fn play(stage: &mut Stage, seconds: f64, hertz: f64) -> String {
    (0..(seconds * hertz) as u32).for_each(|_| stage.0.frame(1.0 / hertz));
    stage.trace()
}

pub(crate) fn x_of(stage: &Stage, id: ObjectId) -> f32 {
    stage.0.scene().look(id).unwrap().position().x
}

/// A director, and two actors beneath it that already have coroutines and clips.
fn cutscene(is_exact: bool) -> (Stage, [ObjectId; 3]) {
    let mut stage = Stage::new();
    let top = stage.spawn(actor("top").child(actor("left")).child(actor("right"))).0;
    let (left, right) = (stage.id("left"), stage.id("right"));
    stage.on(top, |cx| cx.set_exact_time(is_exact));
    stage.on(left, |cx| {
        cx.start(async |me: Part| {
            for _ in 0..3 {
                me.sleep(0.25).await;
                note(me, "left");
            }
        });
    });
    stage.on(top, |cx| {
        cx.start(async move |me: Part| {
            for _ in 0..2 {
                let clip = walk(0.375, &[(0.0, "lift"), (0.25, "step")]);
                let playback = me.with(|_, cx| cx.scene.object(right).unwrap().play(&clip));
                assert_eq!(me.wait_for_clip(playback).await, Outcome::Finished);
                note(me, "walked");
            }
        });
    });
    (stage, [top, left, right])
}

const CUTSCENE: &str = "left@250 step walked@375 lift left@500 step left@750 walked@750";

#[test]
fn on_exact_time_clips_and_sleeps_keep_one_order_at_any_frame_rate() {
    for hertz in [4.0, 24.0, 60.0, 144.0] {
        assert_eq!(play(&mut cutscene(true).0, 1.0, hertz), CUTSCENE, "at {hertz} Hz");
    }
}

#[test]
fn a_skip_from_any_frame_has_the_same_effects_and_ends_by_itself() {
    for frames in 0..40 {
        let (mut stage, [top, left, right]) = cutscene(true);
        (0..frames).for_each(|_| stage.0.frame(1.0 / 60.0));
        stage.0.with(|scene| scene.object(top).unwrap().set_skipping(true));
        assert!(stage.0.scene().look(left).unwrap().is_skipping());
        assert_eq!(play(&mut stage, 0.02, 60.0), CUTSCENE, "from frame {frames}");
        assert!(!stage.0.scene().look(left).unwrap().is_skipping());
        assert_eq!(x_of(&stage, right), 1.0);
    }
}

#[test]
fn a_skip_needs_no_exact_time_and_moves_nothing_outside() {
    let (mut stage, [top, _, right]) = cutscene(false);
    let other = stage.spawn(actor("other")).0;
    stage.on(other, |cx| _ = cx.play(&walk(1.0, &[])));
    stage.on(top, |cx| cx.set_skipping(true));
    let trace = play(&mut stage, 0.125, 8.0);
    assert_eq!(trace, format!("lift {CUTSCENE}"));
    assert_eq!((x_of(&stage, right), x_of(&stage, other)), (1.0, 0.125));
}

#[test]
fn a_clip_that_loops_follows_a_skip_and_does_not_prolong_it() {
    let (mut stage, [top, left, _]) = cutscene(true);
    stage.on(left, |cx| _ = cx.play(&walk(0.5, &[]).looping()));
    stage.on(top, |cx| cx.set_skipping(true));
    play(&mut stage, 0.125, 8.0);
    assert!(!stage.0.scene().look(top).unwrap().is_skipping());
    assert_eq!(x_of(&stage, left), 0.5);
    play(&mut stage, 0.125, 8.0);
    assert_eq!(x_of(&stage, left), 0.75);
}

#[test]
fn a_skip_that_is_turned_off_from_inside_ends_at_that_line() {
    let (mut stage, [a]) = Stage::running([actor("a")]);
    stage.on(a, |cx| {
        cx.play(&walk(10.0, &[(6.0, "late")]));
        cx.start(async |me: Part| {
            me.until(|_, cx| cx.position().x >= 0.5).await;
            me.with(|_, cx| cx.set_skipping(false));
            me.sleep(1.0).await;
            me.with(|_, cx| say(cx, "choice"));
        });
        cx.set_skipping(true);
    });
    assert_eq!(stage.frames(), ["", "", "", "", "choice late"]);
}

#[test]
fn what_is_moved_or_spawned_beneath_a_skip_joins_it_and_outlives_it() {
    let (mut stage, [top, hero]) = Stage::running([actor("top"), actor("hero")]);
    let body = async |me: Part| {
        me.sleep(60).await;
        me.with(|_, cx| say(cx, cx.name().to_owned()));
        me.until(|_, cx| !cx.is_skipping()).await;
        me.sleep(0.5).await;
        me.with(|_, cx| say(cx, "still here"));
    };
    stage.on(hero, |cx| _ = cx.start(body));
    stage.on(top, |cx| cx.set_skipping(true));
    stage.on(hero, |cx| cx.set_parent(top).unwrap());
    stage.on(top, |cx| _ = cx.spawn_child(actor("extra")));
    stage.on(stage.id("extra"), |cx| _ = cx.start(body));
    assert_eq!(stage.frame(), "hero extra");
    stage.on(hero, |cx| cx.set_parent(None).unwrap());
    stage.on(top, |cx| cx.destroy());
    assert_eq!(stage.frames(), ["", "", "still here"]);
    assert!(!stage.0.scene().remote().dump().to_string().contains("skip"));
}

#[test]
fn a_change_of_speed_on_exact_time_counts_from_its_instant() {
    for hertz in [4.0, 60.0] {
        let (mut stage, [a]) = Stage::running([actor("a")]);
        stage.on(a, |cx| {
            cx.set_exact_time(true);
            cx.start(async |me: Part| {
                let playback = me.with(|_, cx| cx.play(&walk(0.5, &[(0.05, "step")])));
                me.sleep(0.1).await;
                me.with(|_, cx| cx.set_clip_speed(-2.0));
                me.wait_for_clip(playback).await;
                note(me, "back");
            });
        });
        assert_eq!(play(&mut stage, 1.0, hertz), "step step back@400");
    }
}

#[test]
fn an_interrupted_clip_frees_its_waiter() {
    let (mut stage, [a]) = Stage::running([actor("a")]);
    stage.on(a, |cx| {
        cx.set_exact_time(true);
        let playback = cx.play(&walk(1.0, &[(0.5, "step")]).looping());
        cx.start(async move |me: Part| {
            let outcome = me.wait_for_clip(playback).await;
            me.with(|_, cx| say(cx, format!("{outcome:?}")));
        });
    });
    assert_eq!(stage.frames(), ["", "step", "", "", "", "step"]);
    stage.on(a, |cx| _ = cx.stop_clip());
    assert_eq!(stage.frame(), "Interrupted");
}

#[test]
fn guards_stack_beneath_an_object_and_end_with_their_coroutines() {
    let (mut stage, [arena, wizard]) =
        Stage::running([actor("arena").child(actor("orc")), actor("wizard")]);
    let orc = stage.id("orc");
    stage.on(orc, |cx| _ = cx.play(&walk(1.0, &[])));
    stage.on(wizard, |cx| {
        cx.start(async move |me: Part| {
            let _slow = me.scale_object(arena, 0.5);
            me.sleep(60).await;
        });
        for seconds in [0.25, 0.5] {
            cx.start(async move |me: Part| {
                let _hit_stop = me.pause_object(arena);
                me.sleep(seconds).await;
            });
        }
    });
    let step = |stage: &mut Stage| (stage.frame(), x_of(stage, orc)).1;
    assert_eq!([(); 3].map(|()| step(&mut stage)), [0.0, 0.125, 0.25]);
    stage.on(wizard, |cx| cx.destroy());
    assert_eq!(step(&mut stage), 0.5);
}

#[test]
fn a_guard_may_outlive_its_object_and_a_bad_scale_is_reported() {
    let (mut stage, [a, b]) = Stage::running([actor("a"), actor("b")]);
    stage.on(a, |cx| {
        cx.start(async move |me: Part| {
            let _guards = (me.pause_object(b), me.scale_object(me.id(), f64::NAN));
            me.with(|_, cx| cx.scene.destroy(b));
            me.sleep(0.5).await;
            note(me, "done");
        });
    });
    assert_eq!(stage.frames(), ["", "done@750"]);
    let refusal = "the time scale NaN is refused for a guard: it must be finite, and zero or more";
    assert_eq!(stage.mistakes(file!()), [refusal]);
}
