//! Keys on any value, and blends by weight.

use meanwhile_scene::animation::{Clip, Outcome, Track};
use meanwhile_scene::glam::Vec3;
use meanwhile_scene::render::{Bounds, Renderer};
use meanwhile_scene::{Behaviour, ObjectId, Prefab};

use crate::clips::{along_x, path, slide};
use crate::events::{Listener, heard};
use crate::rig::*;

#[derive(Clone)]
struct Sprite(u8);

struct Lamp(Vec<f32>);

impl Behaviour<Trace> for Lamp {}

fn frames<const N: usize>(keys: [(f32, u8); N]) -> Track {
    Track::appearance("frame", |it: &mut Sprite| &mut it.0, keys)
}

fn glow<const N: usize>(keys: [(f32, f32); N]) -> Track {
    Track::field("glow", |it: &mut Lamp| &mut it.0[0], keys)
}

fn clip<const N: usize>(tracks: [Track; N]) -> Clip {
    Clip::new("c", tracks).unwrap()
}

fn lamp() -> (Rig, ObjectId) {
    let mut rig = Rig::new();
    let sprite = Renderer::new(Bounds::UNIT).with_appearance(Sprite(0));
    let id = rig.spawn(Prefab::new("a").renderer(sprite).with(Lamp(vec![8.0])).with(Listener));
    (rig, id)
}

fn shown<const N: usize>(rig: &mut Rig, id: ObjectId) -> [(u8, f32); N] {
    [(); N].map(|()| {
        rig.frame();
        rig.on(id, |cx| (cx.appearance::<Sprite>().unwrap().0, cx.get::<Lamp>().unwrap().0[0]))
    })
}

#[test]
fn whole_numbers_step_and_floats_glide_unless_stepped() {
    let (mut rig, id) = lamp();
    let keys = [(0.0, 0.0), (1.0, 4.0)];
    rig.on(id, |cx| cx.play(&clip([frames([(0.0, 4), (0.5, 9), (1.0, 9)]), glow(keys)]).looping()));
    assert_eq!(shown(&mut rig, id), [(4, 1.0), (9, 2.0), (9, 3.0), (4, 0.0)]);
    rig.on(id, |cx| cx.play(&clip([glow(keys).stepped()])));
    assert_eq!(shown(&mut rig, id).map(|it| it.1), [0.0, 0.0, 0.0, 4.0]);
}

#[test]
fn a_field_fades_in_from_its_value_even_if_its_own_behaviour_plays_the_clip() {
    let (mut rig, id) = lamp();
    let dark = clip([frames([(0.0, 7)]), glow([(0.0, 0.0)])]);
    rig.on(id, |cx| cx.with::<Lamp, _>(|_, cx| cx.cross_fade(&dark, 1.0))).unwrap();
    assert_eq!(shown(&mut rig, id), [(7, 6.0), (7, 4.0), (7, 2.0), (7, 0.0)]);
}

#[test]
fn a_missing_or_senseless_field_is_refused_and_a_panic_ends_the_clip() {
    assert!(Clip::new("c", [glow([(0.0, f32::NAN)])]).is_err());
    let twice = Clip::new("c", [glow([(0.0, 1.0)]), glow([(0.0, 1.0)])]).unwrap_err();
    assert!(twice.to_string().ends_with("keys the same glow as an earlier one"));
    let (mut rig, id) = lamp();
    let bare = rig.spawn(Prefab::new("b"));
    rig.on(bare, |cx| [frames([(0.0, 1)]), glow([(0.0, 1.0)])].map(|it| cx.play(&clip([it]))));
    let why = |what| format!("the clip `c` was not played on `b`: `b` has no {what}");
    assert_eq!(rig.errors(file!()), [why("appearance `Sprite`"), why("behaviour `Lamp`")]);

    let playback = rig.on(id, |cx| cx.play(&clip([glow([(0.0, 1.0), (9.0, 0.0)])])));
    rig.on(id, |cx| cx.get_mut::<Lamp>().unwrap().0.clear());
    rig.frame();
    assert!(rig.0.take_panics()[0].to_string().starts_with("a panic in the clip `c` on `a`"));
    assert_eq!(playback.outcome(), Some(Outcome::Interrupted));
}

#[test]
fn a_blend_mixes_by_weight_and_keeps_its_clips_in_step() {
    let (walk, run) =
        (slide([(0.0, 0.0), (1.5, 4.0)]).looping(), slide([(0.0, 0.0), (0.5, 12.0)]).looping());
    let gait = Clip::blend("gait", [&walk, &run]).unwrap();
    let (mut rig, id) = lamp();
    rig.on(id, |cx| {
        cx.play(&gait);
        cx.set_clip_weights(&[3.0, 3.0]);
    });
    assert_eq!(path(&mut rig, id), [2.0, 4.0, 6.0, 0.0, 2.0]);
    rig.on(id, |cx| cx.set_clip_weights(&[0.0, 1.0]));
    assert_eq!(path(&mut rig, id), [9.0, 3.0]);
    assert!(Clip::blend("none", []).is_err() && Clip::blend("nested", [&gait, &walk]).is_err());
}

#[test]
fn the_heaviest_clip_of_a_blend_gives_its_events_and_steps() {
    let part =
        |frame, name| clip([frames([(0.0, frame), (0.5, frame)]), Track::events([(0.25, name)])]);
    let lean = clip([along_x([(0.0, 9.0)]), frames([(0.0, 3)])]);
    let blend = Clip::blend("blend", [&part(1, "one"), &part(2, "two"), &lean]).unwrap().looping();
    let (mut rig, id) = lamp();
    rig.on(id, |cx| {
        cx.set_position(Vec3::X);
        cx.play(&blend);
    });
    assert_eq!(heard(&mut rig), ["one", ""]);
    rig.on(id, |cx| cx.set_clip_weights(&[1.0, 2.0, 1.0]));
    assert_eq!(heard(&mut rig), ["two", ""]);
    assert_eq!((shown(&mut rig, id), path(&mut rig, id)), ([(2, 8.0)], [3.0]));
}
