//! Clips in mid-play, and the playbacks that wait for them.

use std::sync::LazyLock;

use meanwhile_scene::Behaviour;
use meanwhile_scene::animation::{Clip, Outcome, Playback, Track};
use meanwhile_scene::durable::Routine;
use meanwhile_scene::glam::{Quat, Vec3};
use meanwhile_scene::render::{Bounds, Renderer};
use serde::{Deserialize, Serialize};

use crate::life::on;
use crate::support::*;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Dancer {
    pub(crate) glow: f32,
    pub(crate) kept: Option<Playback>,
    pub(crate) clip: Option<Clip>,
}

impl Behaviour<Log> for Dancer {
    fn on_clip_event(&mut self, cx: &mut Object, name: &str) {
        say(cx, name);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sprite(pub(crate) u8);

pub(crate) fn walk(length: f32, events: &[(f32, &'static str)]) -> Clip {
    let tracks = [
        Track::position([(0.0, Vec3::ZERO), (length, Vec3::X * length)]),
        Track::rotation([(0.0, Quat::IDENTITY), (length, Quat::from_rotation_y(1.0))]).on("hat"),
    ];
    let events = (!events.is_empty()).then(|| Track::events(events.to_vec()));
    Clip::new("walk", tracks.into_iter().chain(events)).unwrap()
}

pub(crate) static SHINE: LazyLock<Clip> = LazyLock::new(|| {
    let glow = Track::field("glow", |it: &mut Dancer| &mut it.glow, [(0.0, 8.0), (0.5, 16.0)]);
    let frame = Track::appearance("frame", |it: &mut Sprite| &mut it.0, [(0.0, 1), (0.25, 2)]);
    Clip::new("shine", [glow, frame]).unwrap()
});

/// Plays a walk, and waits for it by frames or to its very end.
pub(crate) const WALK: Routine<(f32, bool)> = Routine::new("walk", 1);
const LINGER: Routine = Routine::new("linger", 1);
pub(crate) const NAP: Routine<f32> = Routine::new("nap", 1);

fn note(me: Me<Dancer>, what: impl std::fmt::Debug) {
    let now = me.now().as_millis();
    me.with(|_, cx| say(cx, format_args!("{what:?}@{now}")));
}

pub(crate) fn register_types(player: &mut PlayerLoop) {
    player.register_behaviour::<Dancer>("dancer");
    player.register_appearance::<Sprite>("sprite");
    player.register_routine(WALK, async |me: Me<Dancer>, (length, is_exact)| {
        let playback = me.with(|_, cx| cx.play(&walk(length, &[(length / 2.0, "step")])));
        match is_exact {
            true => note(me, me.wait_for_clip(playback).await),
            false => note(me, me.wait(playback).await),
        }
    });
    player.register_routine(LINGER, async |me: Me<Dancer>, ()| {
        let playback = me.with(|it, cx| it.kept.insert(cx.play(&walk(0.125, &[]))).clone());
        me.sleep(0.5).await;
        note(me, (me.wait(playback).await, me.with(|it, _| it.kept.take().unwrap().outcome())));
    });
    player.register_routine(NAP, async |me: Me<Dancer>, seconds| {
        me.sleep(seconds).await;
        note(me, ());
    });
}

pub(crate) fn register(player: &mut PlayerLoop) {
    register_types(player);
    player.register_clip(&SHINE);
}

pub(crate) fn dancer(name: &'static str) -> Prefab {
    let renderer = Renderer::new(Bounds::UNIT).with_appearance(Sprite(0));
    Prefab::new(name).with(Dancer::default()).renderer(renderer).child(Prefab::new("hat"))
}

pub(crate) fn own<'a>(it: &'a mut Object) -> &'a mut Dancer {
    let id = it.id();
    it.scene.get_mut(id).unwrap()
}

#[track_caller]
fn with_dancer(frames: u32, each: impl Fn(&mut Object, u32)) -> Log {
    survives_saves(register, (frames, STEP), |player, frame| {
        player.with(|scene| {
            if frame == 1 {
                scene.spawn(dancer("a"));
            }
            on(scene, "a", |it| each(it, frame));
        });
    })
}

fn say_x(it: &mut Object) {
    say(it, it.position().x);
}

#[test]
fn a_routine_waits_for_its_playback() {
    let lines = with_dancer(8, |it, frame| match frame {
        1 | 6 => _ = it.start_routine(WALK, (0.5, false)),
        7 => _ = it.stop_clip(),
        _ => {}
    });
    assert_eq!(lines, ["2 a: step", "4 a: Finished@500", "7 a: Interrupted@875"]);
}

#[test]
fn a_playback_that_has_ended_keeps_its_outcome_in_every_copy() {
    let lines = with_dancer(5, |it, frame| _ = (frame == 1).then(|| it.start_routine(LINGER, ())));
    assert_eq!(lines, ["4 a: (Finished, Some(Finished))@500"]);
}

#[test]
fn fields_and_appearances_go_on_fading() {
    let lines = with_dancer(5, |it, frame| {
        if frame == 1 {
            own(it).glow = 2.0;
            it.cross_fade(&SHINE, 0.5);
        }
        let state = (own(it).glow, it.appearance::<Sprite>().unwrap().0);
        say(it, format_args!("{state:?}"));
    });
    assert_eq!(
        lines,
        ["1 a: (2.0, 0)", "2 a: (4.0, 1)", "3 a: (7.0, 2)", "4 a: (11.0, 2)", "5 a: (16.0, 2)"]
    );
}

#[test]
fn events_keep_their_order_among_sleeps_on_exact_time_and_in_a_skip() {
    let trace = |skip_at| {
        with_dancer(6, |it, frame| {
            if frame == 1 {
                it.set_exact_time(true);
                it.start_routine(NAP, 0.3125);
                it.start_routine(WALK, (0.625, true));
                it.start_routine(NAP, 0.3125);
            }
            if frame == skip_at {
                it.set_skipping(true);
            }
        })
    };
    assert_eq!(trace(0), ["3 a: ()@312", "3 a: step", "3 a: ()@312", "5 a: Finished@625"]);
    assert_eq!(trace(2), ["2 a: ()@312", "2 a: step", "2 a: ()@312", "2 a: Finished@625"]);
}

#[test]
fn a_clip_goes_back_to_frames_when_the_last_object_leaves_exact_time() {
    let lines = with_dancer(5, |it, frame| {
        it.set_exact_time(frame < 3);
        match frame {
            1 => _ = it.start_routine(WALK, (1.0, true)),
            4 => it.set_clip_speed(2.0),
            _ => {}
        }
        say_x(it);
    });
    let lines: Vec<_> = lines.iter().map(|it| &it[5..]).collect();
    assert_eq!(lines, ["0", "0.125", "0.25", "0.375", "step", "0.625"]);

    let mut player = game(register);
    player.with(|scene| scene.spawn(dancer("a")));
    for is_exact in [true, false] {
        player.with(|scene| on(scene, "a", |it| it.set_exact_time(is_exact)));
        player.with(|scene| on(scene, "a", |it| _ = it.play(&SHINE)));
        player = reloaded(&player, register);
        play(&mut player, 1);
        assert_eq!(player.scene().remote().dump().to_string().contains("shine"), is_exact);
    }
}

#[test]
fn a_clip_that_is_steered_in_every_frame_does_not_grow_the_save() {
    let mut player = game(register);
    player.with(|scene| {
        scene.spawn(dancer("a"));
        on(scene, "a", |it| it.set_exact_time(true));
        on(scene, "a", |it| _ = it.start_routine(WALK, (1000.0, true)));
    });
    let mut size_after = |frames, steers: bool| {
        for _ in 0..frames {
            player.with(|scene| on(scene, "a", |it| _ = steers.then(|| it.set_clip_speed(1.0))));
            play(&mut player, 1);
        }
        player.save().unwrap().as_bytes().len()
    };
    let first = size_after(10, true);
    assert!(size_after(200, true).max(size_after(200, false)) < first + 40);
}

#[test]
fn playing_the_same_clip_again_goes_on_and_playing_a_new_one_starts_over() {
    let outside = walk(1.0, &[]);
    let trace = |clip: &dyn Fn(&mut Object) -> Clip| {
        with_dancer(3, |it, _| {
            let clip = clip(it);
            it.play(&clip);
            say_x(it);
        })
    };
    let going_on = ["1 a: 0", "2 a: 0.125", "3 a: 0.25"];
    assert_eq!(trace(&|_| outside.clone()), going_on);
    assert_eq!(trace(&|it| own(it).clip.get_or_insert_with(|| walk(1.0, &[])).clone()), going_on);
    let by_turns = |it: &mut Object| match own(it).clip.take() {
        Some(kept) => kept,
        None => own(it).clip.insert(outside.clone()).clone(),
    };
    assert_eq!(trace(&by_turns), going_on);
    assert_eq!(trace(&|_| walk(1.0, &[])), ["1 a: 0", "2 a: 0.125", "3 a: 0.125"]);
}

#[test]
fn a_clip_is_stored_once() {
    let keys = (0..1000).map(|it| (it as f32, Vec3::ONE));
    let (mut player, clip) = (game(register), Clip::new("long", [Track::scale(keys)]).unwrap());
    player.with(|scene| {
        for name in ["a", "b"] {
            scene.spawn(dancer(name));
            on(scene, name, |it| own(it).clip = Some(it.play(&clip).clip().clone().looping()));
        }
    });
    assert!(player.save().unwrap().as_bytes().len() < 17_000);
}

#[test]
fn a_playback_from_before_a_load_is_interrupted_unless_that_fails() {
    let mut player = game(register);
    let id = player.with(|scene| scene.spawn(dancer("a")));
    let old = player.with(|scene| scene.object(id).unwrap().play(&SHINE));
    let mut other = game(|it| it.register_behaviour::<Dancer>("stranger"));
    other.with(|scene| scene.spawn(Prefab::new("b").with(Dancer::default())));
    assert!(player.load(&other.save().unwrap()).is_err());
    assert_eq!(old.outcome(), None);

    player.load(&player.save().unwrap()).unwrap();
    let new = player.scene().look(id).unwrap().playback().unwrap();
    assert_eq!((old.outcome(), new.outcome()), (Some(Outcome::Interrupted), None));
    assert_eq!(new.clip(), &*SHINE);
}

#[test]
fn the_game_s_data_keeps_playbacks_and_can_be_read_without_a_load() {
    type Game = Vec<Playback>;
    let mut player = meanwhile_scene::PlayerLoop::new(Game::new());
    player.with(|scene| {
        let id = scene
            .spawn(meanwhile_scene::Prefab::new("a").child(meanwhile_scene::Prefab::new("hat")));
        scene.game = vec![scene.object(id).unwrap().play(&walk(0.125, &[]))];
    });
    let save = player.save().unwrap();
    assert_eq!(save.game::<Game>().unwrap()[0].outcome(), Some(Outcome::Interrupted));
    player.load(&save).unwrap();
    assert_eq!(player.scene().game[0].outcome(), None);
    player.frame(STEP);
    assert_eq!(player.scene().game[0].outcome(), Some(Outcome::Finished));
}
