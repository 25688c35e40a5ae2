//! Random plays, fades, blends, steering and changes of pace, against a twin that is never saved.

use meanwhile_scene::Behaviour;
use meanwhile_scene::animation::Clip;
use meanwhile_scene::durable::{Routine, Turn};
use serde::{Deserialize, Serialize};

use crate::clips::{self, Dancer, NAP, SHINE, Sprite, WALK, dancer, own, walk};
use crate::life::on;
use crate::support::*;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: u64) -> u64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % sides
    }

    fn seconds(&mut self) -> f32 {
        (1 + self.roll(60)) as f32 / 100.0
    }
}

static MIX: std::sync::LazyLock<Clip> = std::sync::LazyLock::new(|| {
    Clip::blend("mix", [&walk(0.4, &[(0.1, "left")]), &SHINE]).unwrap()
});

fn meddle(it: &mut Object, dice: &mut Dice) {
    let playing = it.playback();
    let is_blend = playing.as_ref().is_some_and(|it| ["mix", "gait"].contains(&it.clip().name()));
    let mut stride = || walk(dice.seconds(), &[(0.0, "lift"), (dice.seconds(), "plant")]);
    let clips = [
        stride(),
        SHINE.clone(),
        MIX.clone(),
        Clip::blend("gait", [&stride(), &stride()]).unwrap(),
    ];
    let clip = clips[dice.roll(4) as usize].clone();
    let clip = if dice.roll(3) == 0 { clip.looping() } else { clip };
    match dice.roll(20) {
        0 => own(it).kept = Some(it.play(&clip)),
        1..=4 => _ = it.cross_fade(&clip, dice.seconds()),
        5 => _ = it.start_routine(WALK, (dice.seconds(), dice.roll(2) == 0)),
        6 => _ = it.start_routine(NAP, dice.seconds()),
        7 | 8 if playing.is_some() => it.set_clip_speed(dice.roll(8) as f32 * 0.4 - 0.8),
        9 if playing.is_some() => it.seek_clip(dice.seconds()),
        10..=12 if is_blend => it.set_clip_weights(&[dice.roll(3) as f32, dice.seconds()]),
        13 => it.set_exact_time(dice.roll(4) > 0),
        14 => it.set_time_scale((1 + dice.roll(4)) as f64 * 0.4),
        15 | 16 => it.set_paused(dice.roll(4) == 0),
        17 if dice.roll(2) == 0 => it.set_skipping(true),
        18 if dice.roll(3) == 0 => _ = it.stop_clip(),
        19 if dice.roll(3) == 0 => it.stop_all(),
        _ => {}
    }
}

/// Meddles with the dancers from each kind of hook, and tells all that can be seen of their clips.
#[derive(Serialize, Deserialize)]
struct Meddler(Dice);

const MEDDLE: Routine = Routine::new("meddle", 1);

impl Meddler {
    fn now_and_then(&mut self, cx: &mut Object, one_in: u64) {
        if self.0.roll(one_in) == 0 {
            on(cx.scene, ["a", "b"][self.0.roll(2) as usize], |it| meddle(it, &mut self.0));
        }
    }
}

impl Behaviour<Log> for Meddler {
    fn start(&mut self, cx: &mut Object) {
        cx.set_exact_time(true);
        cx.start_routine(MEDDLE, ());
    }

    fn fixed_update(&mut self, cx: &mut Object) {
        self.now_and_then(cx, 12);
    }

    fn update(&mut self, cx: &mut Object) {
        self.now_and_then(cx, 1);
    }

    fn late_update(&mut self, cx: &mut Object) {
        self.now_and_then(cx, 2);
        for name in ["a", "b"] {
            on(cx.scene, name, |it| {
                let Dancer { glow, kept, .. } = own(it);
                let (glow, kept) = (*glow, kept.clone());
                let playbacks = [kept, it.playback()]
                    .map(|it| it.map(|it| (it.outcome(), it.time(), it.speed())));
                let frame = it.appearance::<Sprite>().unwrap().0;
                say(it, format_args!("{glow} {frame} {playbacks:?}"));
            });
        }
    }
}

fn register(player: &mut PlayerLoop) {
    clips::register(player);
    player.register_clip(&MIX);
    player.register_behaviour::<Meddler>("meddler");
    player.register_routine(MEDDLE, async |me: Me<Meddler>, ()| {
        let turn = async |()| -> Turn<()> {
            me.sleep(me.with(|it, _| it.0.seconds() / 2.0)).await;
            me.with(|it, cx| it.now_and_then(cx, 1));
            Turn::Again(())
        };
        me.checkpoint((), turn).await;
    });
}

fn before(player: &mut PlayerLoop, seed: u64, frame: u32) {
    player.with(|scene| {
        if frame == 1 {
            scene.spawn(dancer("a").child(dancer("b")));
            scene.spawn(Prefab::new("meddler").with(Meddler(Dice(seed))));
            on(scene, "a", |it| it.set_exact_time(seed.is_multiple_of(2)));
        }
        let mut dice = Dice(seed << 16 | u64::from(frame));
        on(scene, ["a", "b"][frame as usize % 2], |it| meddle(it, &mut dice));
    });
}

#[test]
fn clips_go_on_as_if_never_saved() {
    let lines: Log = (0..12)
        .flat_map(|seed| survives_saves(register, (60, 0.07), |it, frame| before(it, seed, frame)))
        .collect();
    for sign in [": plant", ": left", ": Finished@", ": Interrupted@"] {
        assert!(lines.iter().any(|it| it.contains(sign)), "{sign}");
    }
}

#[test]
fn a_loaded_game_gives_the_same_bytes() {
    for seed in 100..106 {
        let (mut straight, mut moved) = (game(register), game(register));
        for frame in 1..=50 {
            for player in [&mut straight, &mut moved] {
                before(player, seed, frame);
                play(player, 1);
            }
            assert!(
                straight.save().unwrap() == moved.save().unwrap(),
                "seed {seed}, frame {frame}"
            );
            moved = reloaded(&moved, register);
        }
    }
}
