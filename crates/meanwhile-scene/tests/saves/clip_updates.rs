//! Clips that a save refuses or leaves out, and clips that have changed since.

use meanwhile_scene::Behaviour;
use meanwhile_scene::animation::{Clip, Keyable, Outcome, Track};
use meanwhile_scene::durable::{ErrorKind, Routine};
use meanwhile_scene::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::clips::*;
use crate::life::on;
use crate::support::*;

fn playing(register: impl Fn(&mut PlayerLoop), act: impl FnOnce(&mut Object)) -> PlayerLoop {
    let mut player = game(register);
    player.with(|scene| {
        scene.spawn(dancer("a"));
        on(scene, "a", act);
    });
    player
}

fn outcome_kept(player: &PlayerLoop) -> Option<Outcome> {
    let scene = player.scene();
    scene.get::<Dancer>(scene.find_named("a").unwrap()).unwrap().kept.as_ref().unwrap().outcome()
}

#[test]
fn a_clip_that_keys_a_field_must_be_registered_while_it_is_needed() {
    let why =
        "the clip `shine` keys `glow` of `Dancer`, and is not registered. Call `register_clip`";
    let mut player = playing(register_types, |it| own(it).kept = Some(it.play(&SHINE)));
    let error = player.save().unwrap_err();
    assert_eq!(error.to_string(), format!("cannot save `a` (object 0v1): {why}"));
    assert_eq!(error.kind(), ErrorKind::Unsavable);

    play(&mut player, 4);
    assert_eq!(outcome_kept(&reloaded(&player, register_types)), Some(Outcome::Finished));

    player.with(|scene| on(scene, "a", |it| own(it).clip = Some(SHINE.clone())));
    assert_eq!(
        player.save().unwrap_err().to_string(),
        format!("cannot save `a` (object 0v1): its behaviour `Dancer` cannot be serialised: {why}")
    );
}

#[test]
fn a_clip_on_a_transient_object_is_interrupted() {
    let player = playing(register_types, |it| {
        let other = it.scene.spawn(dancer("spark"));
        let mut other = it.scene.object(other).unwrap();
        other.set_transient(true);
        other.set_exact_time(true);
        own(it).kept = Some(other.play(&SHINE));
    });
    let mut loaded = reloaded(&player, register_types);
    play(&mut loaded, 1);
    assert_eq!(outcome_kept(&loaded), Some(Outcome::Interrupted));
}

#[test]
fn a_clip_that_has_gone_fails_the_load_unless_it_is_retired() {
    let player = playing(register, |it| {
        it.set_exact_time(true);
        own(it).kept = Some(it.play(&SHINE));
    });
    let error = game(register_types).load(&player.save().unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unregistered);
    assert!(error.to_string().starts_with("the clip `shine` is not registered"), "{error}");

    let mut loaded = reloaded(&player, |it| {
        register_types(it);
        it.retire_clip("shine");
    });
    play(&mut loaded, 1);
    assert_eq!(outcome_kept(&loaded), Some(Outcome::Interrupted));
    assert!(!loaded.scene().remote().dump().to_string().contains("shine"));
}

#[test]
fn a_patched_clip_keeps_its_time_and_what_its_tracks_fade_from() {
    let old = Clip::blend("gait", [&walk(1.0, &[]), &walk(2.0, &[])]).unwrap();
    let grow = Track::scale([(0.0, Vec3::splat(3.0))]).on("hat");
    let lost = Track::scale([(0.0, Vec3::ONE)]).on("tail");
    let slide = Track::position([(0.0, Vec3::ZERO), (0.25, Vec3::X * 4.0)]);
    let new = Clip::new("gait", [grow, lost, slide]).unwrap();
    let with = |clip: &Clip| {
        let clip = clip.clone();
        move |it: &mut PlayerLoop| {
            register_types(it);
            it.register_clip(&clip);
        }
    };
    let mut player = playing(with(&old), |it| {
        it.set_position(Vec3::Y * 8.0);
        own(it).kept = Some(it.cross_fade(&old, 0.5));
    });
    play(&mut player, 2);
    let mut loaded = reloaded(&player, with(&new));
    play(&mut loaded, 1);
    let look = |name| loaded.scene().look(loaded.scene().find_named(name).unwrap()).unwrap();
    assert_eq!(look("a").position(), Vec3::new(3.0, 2.0, 0.0));
    assert_eq!(look("hat").local_transform().scale, Vec3::splat(2.5));
    play(&mut loaded, 1);
    assert_eq!(outcome_kept(&loaded), Some(Outcome::Finished));
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tint(f32);

impl Keyable for Tint {
    fn between(&self, other: &Self, share: f32) -> Option<Self> {
        Some(Self(self.0 + (other.0 - self.0) * share))
    }
}

#[derive(Serialize, Deserialize)]
struct Lamp(Tint);

impl Behaviour<Log> for Lamp {}

#[test]
fn a_keyable_of_the_game_s_must_be_registered_while_a_clip_fades_from_it() {
    let track =
        Track::field("tint", |it: &mut Lamp| &mut it.0, [(0.0, Tint(8.0)), (9.0, Tint(8.0))]);
    let clip = Clip::new("blush", [track]).unwrap();
    let without = |it: &mut PlayerLoop| {
        it.register_behaviour::<Lamp>("lamp");
        it.register_clip(&clip);
    };
    let mut player = game(without);
    let id = player.with(|scene| scene.spawn(Prefab::new("a").with(Lamp(Tint(0.0)))));
    player.with(|scene| scene.object(id).unwrap().cross_fade(&clip, 0.5));
    play(&mut player, 1);
    assert_eq!(
        player.save().unwrap_err().to_string(),
        "cannot save `a` (object 0v1): the clip `blush` mixes in the value that `tint` had, and its type `Tint` is \
         not registered. Call `register_keyable`"
    );
    player.register_keyable::<Tint>("tint");
    assert_eq!(
        game(without).load(&player.save().unwrap()).unwrap_err().kind(),
        ErrorKind::Unregistered
    );
    let mut loaded = reloaded(&player, |it| {
        without(it);
        it.register_keyable::<Tint>("tint");
    });
    play(&mut loaded, 1);
    assert_eq!(loaded.scene().get::<Lamp>(id).unwrap().0, Tint(4.0));
}

#[test]
fn a_step_s_playback_is_found_again_after_a_restart() {
    let version = |number| {
        move |it: &mut PlayerLoop| {
            register_types(it);
            it.register_routine(Routine::new("show", number), async |me: Me<Dancer>, ()| {
                let playback =
                    me.step("play", 1, async || me.with(|_, cx| cx.play(&walk(0.5, &[])))).await;
                let outcome = me.wait_for_clip(playback).await;
                me.with(|_, cx| say(cx, format_args!("{outcome:?}")));
            });
        }
    };
    let mut player = playing(version(1), |it| _ = it.start_routine(Routine::new("show", 1), ()));
    play(&mut player, 1);
    let mut patched = game(version(2));
    assert_eq!(patched.load_or_restart(&player.save().unwrap()).unwrap().len(), 1);
    assert_eq!(play(&mut patched, 4), ["4 a: Finished"]);
}
