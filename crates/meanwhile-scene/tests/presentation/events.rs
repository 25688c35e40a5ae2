//! A clip's events, speed and time.

use meanwhile_scene::animation::{Clip, Outcome, Track};
use meanwhile_scene::{Behaviour, ObjectId, Prefab};

use crate::clips::{along_x, path, slide};
use crate::rig::*;

pub(crate) struct Listener;

impl Behaviour<Trace> for Listener {
    fn on_clip_event(&mut self, cx: &mut Cx, name: &str) {
        cx.game().push(name.to_owned());
    }
}

fn swing() -> Clip {
    let events = Track::events([(1.0, "end"), (0.0, "start"), (0.5, "hit"), (0.6, "recoil")]);
    Clip::new("swing", [along_x([(0.0, 0.0), (1.0, 4.0)]), events]).unwrap()
}

fn playing(clip: &Clip) -> (Rig, ObjectId) {
    let mut rig = Rig::new();
    let id = rig.spawn(Prefab::new("a").with(Listener));
    rig.on(id, |cx| cx.play(clip));
    (rig, id)
}

pub(crate) fn heard<const N: usize>(rig: &mut Rig) -> [String; N] {
    [(); N].map(|()| rig.frame().join(" "))
}

#[test]
fn each_event_comes_once_in_the_frame_that_reaches_it() {
    assert_eq!(heard(&mut playing(&swing()).0), ["start", "hit", "recoil", "end", ""]);
    let laps = heard(&mut playing(&swing().looping()).0);
    assert_eq!(laps, ["start", "hit", "recoil", "end start", "", "hit", "recoil", "end start"]);
}

#[test]
fn rounding_neither_loses_nor_repeats_an_event() {
    for (frames, speed) in [(50, 1.0), (60, 1.0), (144, -1.0), (7, 3.0)] {
        let (mut rig, id) = playing(&swing().looping());
        rig.on(id, |cx| cx.set_clip_speed(speed));
        (0..frames * 20).for_each(|_| rig.0.frame(1.0 / f64::from(frames)));
        let lap = if speed > 0.0 {
            ["hit", "recoil", "end", "start"]
        } else {
            ["recoil", "hit", "start", "end"]
        };
        let trace = rig.take();
        let laps = trace.iter().skip_while(|it| *it != lap[0]).collect::<Vec<_>>();
        assert!(laps.iter().zip(lap.iter().cycle()).all(|(a, b)| a == b), "{trace:?}");
        assert_eq!(laps.iter().filter(|it| **it == "hit").count(), 20 * speed.abs() as usize);
    }
}

#[test]
fn uneven_frames_neither_lose_nor_repeat_the_events_of_a_long_clip() {
    let events = (0..300_u16).map(|it| (5e3 + f32::from(it) * 0.03, it.to_string()));
    let (mut rig, id) = playing(&Clip::new("film", [Track::events(events)]).unwrap());
    rig.on(id, |cx| cx.seek_clip(4999.0));
    (0..700).for_each(|frame| rig.0.frame(0.016 + f64::from(frame % 7) * 3e-4));
    assert_eq!(rig.take(), Vec::from_iter((0..300).map(|it| it.to_string())));
}

#[test]
fn a_loop_goes_on_after_a_huge_seek() {
    let (mut rig, id) = playing(&swing().looping());
    rig.on(id, |cx| cx.seek_clip(1e30));
    assert_eq!(heard(&mut rig), ["start", "hit", "recoil", "end start"]);
}

#[test]
fn a_fast_loop_sends_the_events_of_every_lap_up_to_a_limit() {
    for (speed, count) in [(12.0, 3), (1e30, 100)] {
        let (mut rig, id) = playing(&swing().looping());
        rig.on(id, |cx| cx.set_clip_speed(speed));
        assert_eq!(rig.frame().iter().filter(|it| *it == "hit").count(), count);
    }
}

#[test]
fn speed_slows_holds_and_reverses_a_clip() {
    let (mut rig, id) = playing(&slide([(0.0, 0.0), (1.0, 4.0)]));
    let playback = rig.on(id, |cx| cx.playback().unwrap());
    for (speed, expected) in [(1.5, [1.5, 3.0]), (0.0, [3.0, 3.0]), (-2.0, [1.0, 0.0])] {
        assert_eq!(playback.outcome(), None);
        rig.on(id, |cx| cx.set_clip_speed(speed));
        assert_eq!(path(&mut rig, id), expected);
        assert_eq!((playback.time(), playback.speed()), (expected[1] / 4.0, speed));
    }
    assert_eq!(playback.outcome(), Some(Outcome::Finished));
}

#[test]
fn seeking_skips_events_and_sets_the_time_of_its_own_frame() {
    let mut rig = Rig::new();
    let seeker = Spy::of(&[]).on("Start", |cx| {
        cx.play(&swing());
        cx.seek_clip(0.6);
    });
    let id = rig.spawn(Prefab::new("a").with(Listener).with(seeker));
    assert_eq!(heard(&mut rig), ["recoil"]);
    assert_eq!(rig.on(id, |cx| cx.position().x), 2.4);
    rig.on(id, |cx| {
        cx.seek_clip(9.0);
        cx.set_clip_speed(-1.0);
    });
    assert_eq!(heard(&mut rig), ["end", "recoil hit", "", "start", ""]);
}

#[test]
fn a_clip_that_is_fading_out_sends_nothing() {
    let (mut rig, id) = playing(&swing());
    rig.frame();
    rig.on(id, |cx| cx.cross_fade(&slide([(0.0, 0.0)]), 1.0));
    assert_eq!(heard(&mut rig), [""; 4]);
}

#[test]
fn senseless_steering_is_reported() {
    let (mut rig, id) = playing(&swing());
    rig.on(id, |cx| {
        cx.set_clip_speed(f32::NAN);
        cx.seek_clip(f32::INFINITY);
        for weights in [&[1.0, 1.0][..], &[0.0], &[-1.0], &[f32::NAN]] {
            cx.set_clip_weights(weights);
        }
    });
    assert_eq!((rig.errors(file!()).len(), path(&mut rig, id)), (6, [1.0]));
    rig.on(id, |cx| cx.stop_clip().then(|| cx.seek_clip(0.0)));
    assert_eq!(rig.errors(file!()), ["the clip on `a` was not changed: none is playing"]);
    for track in [Track::events([(f32::NAN, "x")]), Track::events([(0.0, "x")]).on("arm")] {
        assert!(Clip::new("c", [track]).is_err());
    }
}
