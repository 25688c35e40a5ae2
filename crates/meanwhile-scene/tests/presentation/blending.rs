//! Rule 20: cross-fades.

use std::time::Duration;

use meanwhile_scene::animation::{Clip, Outcome, Track};
use meanwhile_scene::glam::Vec3;
use meanwhile_scene::{ObjectId, Prefab};

use crate::clips::{along_x, path, slide};
use crate::rig::*;

fn pose(x: f32) -> Clip {
    slide([(0.0, x)]).looping()
}

fn playing(clip: &Clip) -> (Rig, ObjectId) {
    let mut rig = Rig::new();
    let a = rig.spawn(Prefab::new("a"));
    rig.on(a, |cx| cx.play(clip));
    (rig, a)
}

#[test]
fn the_old_clip_moves_on_while_it_fades_out() {
    let (mut rig, a) = playing(&slide([(0.0, 0.0), (4.0, 64.0)]));
    assert_eq!(path(&mut rig, a), [4.0]);
    rig.on(a, |cx| cx.cross_fade(&pose(100.0), 1.0));
    // Three quarters of 8, half of 12 and a quarter of 16, and the rest from 100.
    assert_eq!(path(&mut rig, a), [31.0, 56.0, 79.0, 100.0, 100.0]);
}

#[test]
fn with_nothing_playing_it_fades_evenly_from_the_pose_and_finishes_when_that_is_done() {
    let mut rig = Rig::new();
    let a = rig.spawn(Prefab::new("a").at(Vec3::X * 8.0));
    let playback = rig.on(a, |cx| cx.cross_fade(&slide([(0.0, 0.0)]), 1.0));
    assert_eq!((path(&mut rig, a), playback.outcome()), ([6.0, 4.0, 2.0], None));
    assert_eq!((path(&mut rig, a), playback.outcome()), ([0.0], Some(Outcome::Finished)));
}

#[test]
fn a_fade_takes_any_kind_of_seconds_and_a_negative_one_is_a_cut() {
    let (mut rig, a) = playing(&pose(0.0));
    rig.on(a, |cx| cx.cross_fade(&pose(8.0), Duration::from_millis(500)));
    assert_eq!(path(&mut rig, a), [4.0, 8.0]);
    rig.on(a, |cx| cx.cross_fade(&pose(0.0), 1));
    assert_eq!(path(&mut rig, a), [6.0, 4.0, 2.0, 0.0]);
    rig.on(a, |cx| cx.cross_fade(&pose(8.0), -1.0));
    assert_eq!(path(&mut rig, a), [8.0]);
}

#[test]
fn a_fade_can_interrupt_a_fade() {
    let (mut rig, a) = playing(&pose(0.0));
    rig.on(a, |cx| cx.cross_fade(&pose(16.0), 0.5));
    assert_eq!(path(&mut rig, a), [8.0]);
    rig.on(a, |cx| cx.cross_fade(&pose(0.0), 1.0));
    assert_eq!(path(&mut rig, a), [12.0, 8.0, 4.0, 0.0]);
}

#[test]
fn what_only_the_old_clip_keys_stays_where_the_fade_left_it() {
    let (mut rig, a) = playing(&slide([(0.0, 0.0), (4.0, 16.0)]));
    let swell = Clip::new("swell", [Track::scale([(0.0, Vec3::splat(3.0))])]).unwrap().looping();
    rig.on(a, |cx| cx.cross_fade(&swell, 0.5));
    assert_eq!((path(&mut rig, a), rig.on(a, |cx| cx.transform().scale.x)), ([1.0], 2.0));
    assert_eq!(path(&mut rig, a), [2.0, 2.0, 2.0]);
}

#[test]
fn asking_for_the_same_clip_every_frame_does_not_restart_it() {
    let (mut rig, a) = playing(&pose(0.0));
    let walk = pose(4.0);
    let first = rig.on(a, |cx| cx.cross_fade(&walk, 1.0));
    for x in [1.0, 2.0] {
        rig.on(a, |cx| cx.cross_fade(&walk, 1.0));
        assert_eq!(path(&mut rig, a), [x]);
    }
    rig.on(a, |cx| cx.play(&walk));
    assert_eq!((path(&mut rig, a), first.outcome()), ([4.0], None));
}

#[test]
fn of_two_objects_that_move_the_same_thing_the_later_wins() {
    let mut rig = Rig::new();
    let parent = rig.spawn(Prefab::new("parent").child(Prefab::new("child")));
    let child = rig.on(parent, |cx| cx.child("child").unwrap().id());
    let reach = Clip::new("reach", [along_x([(0.0, 1.0)]).on("child")]).unwrap().looping();
    rig.on(child, |cx| cx.play(&pose(2.0)));
    rig.on(parent, |cx| cx.play(&reach));
    assert_eq!(path(&mut rig, child), [1.0]);
    rig.on(child, |cx| cx.play(&pose(3.0)));
    assert_eq!(path(&mut rig, child), [3.0]);
}
