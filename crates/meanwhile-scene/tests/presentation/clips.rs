//! Rule 20: keys, loops, ends and waits.

use meanwhile_scene::animation::{Clip, Outcome, Track};
use meanwhile_scene::glam::{Quat, Vec3};
use meanwhile_scene::{Me, ObjectId, Prefab};

use crate::rig::*;

/// Keys the position along X.
pub(crate) fn along_x<const N: usize>(keys: [(f32, f32); N]) -> Track {
    Track::position(keys.map(|(time, x)| (time, Vec3::X * x)))
}

pub(crate) fn slide<const N: usize>(keys: [(f32, f32); N]) -> Clip {
    Clip::new("slide", [along_x(keys)]).unwrap()
}

/// An object's local X after each of the next frames.
pub(crate) fn path<const N: usize>(rig: &mut Rig, id: ObjectId) -> [f32; N] {
    [(); N].map(|()| {
        rig.frame();
        rig.on(id, |cx| cx.local_transform().position.x)
    })
}

fn note_x(hook: &'static str) -> impl FnMut(&mut Cx) {
    move |cx| {
        let line = format!("{hook} {}", cx.position().x);
        cx.game().push(line);
    }
}

#[test]
fn clips_are_written_between_the_updates_and_awaited_in_the_frame_they_end() {
    let mut rig = Rig::new();
    let spy =
        Spy::of(&[]).on("Update", note_x("U")).on("LateUpdate", note_x("L")).on("Start", |cx| {
            cx.start(async |me: Me<Spy, Trace>| {
                for clip in [slide([(0.0, 1.0), (0.5, 3.0)]), slide([(0.0, 3.0), (0.5, 5.0)])] {
                    let outcome = me.wait(me.with(|_, cx| cx.play(&clip))).await;
                    me.with(|_, cx| cx.game().push(format!("{outcome:?}")));
                }
            });
        });
    rig.spawn(Prefab::new("a").with(spy));
    assert_eq!(
        [(); 6].map(|()| rig.frame().join(", ")),
        [
            "U 0, L 1",
            "U 1, L 2",
            "U 2, L 3, Finished",
            "U 3, L 4",
            "U 4, L 5, Finished",
            "U 5, L 5"
        ]
    );
}

#[test]
fn a_track_holds_outside_its_keys_and_a_finished_clip_lets_go() {
    let mut rig = Rig::new();
    let a = rig.spawn(Prefab::new("a"));
    let tracks = [along_x([(0.5, 2.0), (1.0, 4.0), (1.25, 1.0)]), Track::scale([(1.5, Vec3::ONE)])];
    let playback = rig.on(a, |cx| cx.play(&Clip::new("clip", tracks).unwrap()));
    assert_eq!((path(&mut rig, a), playback.outcome()), ([2.0, 2.0, 3.0, 4.0, 1.0], None));
    assert_eq!((path(&mut rig, a), playback.outcome()), ([1.0], Some(Outcome::Finished)));
    rig.on(a, |cx| cx.set_position(Vec3::X * 9.0));
    assert_eq!(path(&mut rig, a), [9.0]);
    assert!(rig.on(a, |cx| cx.playback().is_none() && !cx.stop_clip()));
}

#[test]
fn a_loop_carries_its_remainder_and_one_of_no_length_holds() {
    let mut rig = Rig::new();
    let a = rig.spawn(Prefab::new("a"));
    let playback = rig.on(a, |cx| cx.play(&slide([(0.0, 0.0), (0.625, 5.0)]).looping()));
    assert_eq!((path(&mut rig, a), playback.outcome()), ([2.0, 4.0, 1.0, 3.0, 0.0, 2.0], None));
    let playback = rig.on(a, |cx| cx.play(&slide([(0.0, 7.0)]).looping()));
    assert_eq!((path(&mut rig, a), playback.outcome()), ([7.0, 7.0], None));
}

#[test]
fn a_second_takes_fifty_frames_of_a_fiftieth() {
    let mut rig = Rig::new();
    let a = rig.spawn(Prefab::new("a"));
    let playback = rig.on(a, |cx| cx.play(&slide([(0.0, 0.0), (1.0, 1.0)])));
    let frames = (1..100).find(|_| {
        rig.0.frame(0.02);
        playback.outcome().is_some()
    });
    assert_eq!((frames, rig.on(a, |cx| cx.position())), (Some(50), Vec3::X));
}

#[test]
fn rotation_and_scale_are_keyed_on_a_descendant_and_the_rest_is_left_alone() {
    let mut rig = Rig::new();
    let a = rig.spawn(
        Prefab::new("hand").child(Prefab::new("arm").child(Prefab::new("hand").at(Vec3::Y))),
    );
    let arm = rig.on(a, |cx| cx.child("arm").unwrap().id());
    let hand = rig.on(arm, |cx| cx.child("hand").unwrap().id());
    // Neither of unit length, nor on the same side as the first.
    let turned = Quat::from_rotation_y(2.0) * -3.0;
    let tracks = [
        Track::rotation([(0.0, Quat::IDENTITY), (1.0, turned)]).on("hand"),
        Track::scale([(0.0, Vec3::ONE), (1.0, Vec3::splat(5.0))]).on("hand"),
    ];
    rig.on(a, |cx| cx.play(&Clip::new("wave", tracks).unwrap()));
    rig.frame();
    let pose = rig.on(hand, |cx| cx.local_transform());
    assert_eq!((pose.position, pose.scale), (Vec3::Y, Vec3::splat(2.0)));
    assert!(pose.forward().abs_diff_eq(Quat::from_rotation_y(0.5) * Vec3::NEG_Z, 1e-5), "{pose:?}");
    assert_eq!(rig.on(a, |cx| cx.local_transform()), Default::default());
}

#[test]
fn a_descendant_that_leaves_or_is_destroyed_is_let_go() {
    let mut rig = Rig::new();
    let a = rig.spawn(Prefab::new("a").child(Prefab::new("sword")).child(Prefab::new("shield")));
    let [sword, shield] =
        ["sword", "shield"].map(|name| rig.on(a, |cx| cx.child(name).unwrap().id()));
    let tracks = ["sword", "shield"].map(|name| along_x([(0.0, 0.0), (1.0, 4.0)]).on(name));
    let playback = rig.on(a, |cx| cx.play(&Clip::new("swing", tracks).unwrap()));
    assert_eq!(path(&mut rig, sword), [1.0]);
    rig.on(sword, |cx| cx.set_parent(None).unwrap());
    rig.on(shield, |cx| cx.destroy());
    assert_eq!(path(&mut rig, sword), [1.0]);
    let heir = rig.on(a, |cx| cx.spawn_child(Prefab::new("shield")));
    assert_eq!((path(&mut rig, heir), playback.outcome()), ([0.0, 0.0], Some(Outcome::Finished)));
}

#[test]
fn each_object_plays_a_shared_clip_at_its_own_pace() {
    let mut rig = Rig::new();
    let clip = slide([(0.0, 0.0), (4.0, 16.0)]);
    let ids = ["plain", "slow", "paused", "menu"].map(|name| rig.spawn(Prefab::new(name)));
    ids.into_iter().for_each(|id| _ = rig.on(id, |cx| cx.play(&clip)));
    rig.on(ids[1], |cx| cx.set_time_scale(0.5));
    rig.on(ids[2], |cx| cx.set_paused(true));
    rig.on(ids[3], |cx| cx.set_follows_real_time(true));
    let step = |rig: &mut Rig| {
        rig.frame();
        ids.map(|id| rig.on(id, |cx| cx.position().x))
    };
    assert_eq!(step(&mut rig), [1.0, 0.5, 0.0, 1.0]);
    rig.on(ids[2], |cx| cx.set_paused(false));
    rig.0.with(|scene| scene.set_time_scale(2.0));
    assert_eq!(step(&mut rig), [3.0, 1.5, 2.0, 2.0]);
}

#[test]
fn a_waiter_hears_of_every_interruption() {
    let ways: [fn(&mut Cx); 5] = [
        |cx| assert!(cx.stop_clip()),
        |cx| _ = cx.play(&slide([(0.0, 0.0)])),
        |cx| _ = cx.cross_fade(&slide([(0.0, 0.0)]), 9.0),
        |cx| cx.set_active(false),
        |cx| cx.destroy(),
    ];
    for way in ways {
        let mut rig = Rig::new();
        let a = rig.spawn(Prefab::new("a"));
        let playback = rig.on(a, |cx| cx.play(&slide([(0.0, 0.0), (0.5, 2.0)])));
        rig.0.scene().remote().start(async |co| {
            let outcome = co.wait(playback).await;
            co.with(|scene| scene.game.push(format!("{outcome:?}")));
        });
        assert_eq!(rig.frame(), NOTHING);
        rig.on(a, way);
        assert_eq!(rig.frame(), ["Interrupted"]);
    }
}

#[test]
fn bad_clips_are_errors() {
    let errors = [
        vec![],
        vec![along_x([])],
        vec![along_x([(1.0, 0.0), (0.5, 0.0)])],
        vec![along_x([(1.0, 0.0), (1.0, 0.0)])],
        vec![along_x([(-1.0, 0.0)])],
        vec![along_x([(f32::NAN, 0.0)])],
        vec![along_x([(0.0, f32::NAN)])],
        vec![Track::rotation([(0.0, Quat::IDENTITY * 0.0)])],
        vec![along_x([(0.0, 0.0)]), along_x([(0.0, 1.0)])],
    ]
    .map(|tracks| {
        Clip::new("c", tracks).unwrap_err().to_string().replace("track 1 of the clip `c` ", "")
    });
    assert_eq!(
        errors,
        [
            "the clip `c` has no tracks",
            "has no keys",
            "has a key at 0.5 s after one at 1 s: times must rise",
            "has a key at 1 s after one at 1 s: times must rise",
            "has a key at -1 s: a time must be finite, and zero or more",
            "has a key at NaN s: a time must be finite, and zero or more",
            "has Position(Vec3(NaN, NaN, NaN)) at 0 s: a value must be finite, and a rotation not zero",
            "has Rotation(Quat(0.0, 0.0, 0.0, 0.0)) at 0 s: a value must be finite, and a rotation not zero",
            "track 2 of the clip `c` keys the same position as an earlier one",
        ]
    );
}

#[test]
fn a_refused_play_is_reported_and_changes_nothing() {
    let mut rig = Rig::new();
    let (a, asleep) = (rig.spawn(Prefab::new("a")), rig.spawn(Prefab::new("asleep").inactive()));
    let wag = Clip::new("wag", [along_x([(0.0, 0.0)]).on("tail")]).unwrap();
    let playing = rig.on(a, |cx| cx.play(&slide([(0.0, 0.0), (1.0, 4.0)])));
    let refused = [
        rig.on(a, |cx| cx.play(&wag)),
        rig.on(a, |cx| cx.cross_fade(&slide([(0.0, 0.0)]), f32::INFINITY)),
        rig.on(asleep, |cx| cx.play(playing.clip())),
    ];
    assert_eq!(refused.map(|it| it.outcome()), [Some(Outcome::Interrupted); 3]);
    assert_eq!(
        rig.errors(file!()),
        [
            "the clip `wag` was not played on `a`: it has no descendant named `tail`",
            "the clip `slide` was not played on `a`: a fade cannot take an infinite time",
            "the clip `slide` was not played on `asleep`: it is not active",
        ]
    );
    assert_eq!((path(&mut rig, a), playing.outcome()), ([1.0, 2.0], None));
}
