//! A load by the build that saved goes on to the bit.

use std::process::Command;

use meanwhile_scene::durable::SceneSave;
use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::physics::{
    Body, BodyKind, Character, Collider, Collision, Filter, Found, Joint, Probe, RayHit,
};
use meanwhile_scene::{ALL_LAYERS, Behaviour};
use serde::{Deserialize, Serialize};

use super::part::{altered, foreign};
use super::yard::{self, Ear, FRAME, FRAMES, act, cube, floor, hear, register};
use crate::support::{
    Log, Object, PlayerLoop, Prefab, Scene, game, play, reloaded, survives_saves,
};

#[test]
fn the_yard_goes_on_to_the_bit() {
    let lines = survives_saves(register, (FRAMES, FRAME), yard::script);
    assert!(lines.iter().any(|it| it.contains("is_sleeping: true")));
    assert_eq!(
        yard::events(lines),
        [
            "1 crate: hits floor",
            "1 slider: hits floor",
            "8 crate: hits lid",
            "8 lid: hits crate",
            "10 bullet: hits floor",
            "12 ball: hits ledge",
            "14 rock: hits hills",
            "22 ball: parts from ledge",
            "28 bullet: parts from floor",
            "30 ball: enters zone",
            "44 ball: hits floor",
            "50 crate: parts from lid",
            "50 lid: parts from crate",
            "52 ball: leaves zone"
        ]
    );
}

#[test]
fn a_chain_that_is_struck_and_then_frozen_goes_on_to_the_bit() {
    let build = |scene: &mut Scene| {
        let (floating, mut last) = (Body::dynamic().with_gravity_scale(0.0), None);
        for (name, x) in [("a", 0.0), ("b", 1.2), ("c", 2.4), ("d", 3.6)] {
            let (link, hinge) =
                (cube(name, floating, Vec3::X * x), Joint::hinge(Vec3::X * -0.6, Vec3::Z));
            last = Some(
                scene.spawn(last.into_iter().fold(link, |link, last| link.joint(hinge.to(last)))),
            );
        }
        scene.spawn(
            cube("hammer", floating.with_velocity(Vec3::Y * -4.0), vec3(-0.2, 1.8, 0.1)).with(Ear),
        );
    };
    let lines = survives_saves(register, (80, FRAME), |player, frame| match (frame, frame % 4) {
        (1, _) => player.with(build),
        (14, _) => act(player, "hammer", |it| it.destroy()),
        (16.., 0) => act(player, "b", |it| it.body_mut().unwrap().set_kind(BodyKind::Fixed)),
        (16.., 2) => act(player, "b", |it| {
            let mut body = it.body_mut().unwrap();
            body.set_kind(BodyKind::Dynamic);
            body.set_angular_velocity(vec3(1.0, 2.0, 3.0));
        }),
        _ => {}
    });
    assert_eq!(lines, ["8 hammer: hits a", "13 hammer: parts from a"]);
}

#[test]
fn a_loaded_scene_saves_the_same_physics() {
    let physics = |player: &PlayerLoop| {
        let mut bytes = Vec::new();
        altered(&player.save().unwrap(), |part| bytes = part.to_vec());
        bytes
    };
    let mut player = game(register);
    yard::play(&mut player, 1..=25);
    let once = reloaded(&player, register);
    assert!(physics(&once) == physics(&reloaded(&once, register)));
}

#[test]
fn another_process_goes_on_to_the_bit() {
    const FILE: &str = "MEANWHILE_YARD_SAVE";
    let mut player = game(register);
    if let Some(path) = std::env::var_os(FILE) {
        player.load(&SceneSave::from_bytes(std::fs::read(&path).unwrap()).unwrap()).unwrap();
        return std::fs::write(path, yard::play(&mut player, 16..=30).join("\n")).unwrap();
    }
    yard::play(&mut player, 1..=15);
    let path = format!("{}/yard-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    std::fs::write(&path, player.save().unwrap().as_bytes()).unwrap();
    let mut this_test = Command::new(std::env::current_exe().unwrap());
    let output =
        this_test.arg("another_process_goes_on_to_the_bit").env(FILE, &path).output().unwrap();
    let lines = std::fs::read(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(lines == yard::play(&mut player, 16..=30).join("\n").into_bytes());
}

#[test]
fn a_scene_with_no_physics_has_an_empty_part() {
    let mut player = game(register);
    player.with(|scene| scene.spawn(Prefab::new("bare").with(Ear)));
    play(&mut player, 2);
    altered(&player.save().unwrap(), |_| panic!("it has a part"));

    player.with(|scene| scene.set_gravity(Vec3::X));
    assert_eq!(reloaded(&player, register).scene().gravity(), Vec3::X);
}

#[test]
fn a_shared_mesh_is_stored_once() {
    let size = |count| {
        let (mut player, mesh) = (game(register), yard::terrain(16));
        for n in 0..count {
            let hill =
                Prefab::new("hill").at(Vec3::X * 99.0 * n as f32).collision_mesh(mesh.clone());
            let id = player.with(|scene| scene.spawn(hill.collider(Collider::mesh())));
            player.with(|scene| {
                scene.object(id).unwrap().set_local_scale(Vec3::splat(1.0 + (n % 2) as f32))
            });
        }
        play(&mut player, 1);
        [player.save(), reloaded(&player, register).save()].map(|it| it.unwrap().as_bytes().len())
    };
    let ([two, _], [ten, reloaded]) = (size(2), size(10));
    assert!(two > 100_000 && ten < two + 8 * 500, "{two} and {ten}");
    assert_eq!(reloaded, ten);
}

/// Loads by the image, and by the record alone.
fn both_ways(player: &PlayerLoop, register: impl Fn(&mut PlayerLoop)) -> [PlayerLoop; 2] {
    let save = player.save().unwrap();
    [foreign(&save), save].map(|save| {
        let mut loaded = game(&register);
        loaded.load(&save).unwrap();
        loaded
    })
}

fn resting(
    prefab: impl FnOnce(Prefab) -> Prefab,
    register: impl Fn(&mut PlayerLoop),
) -> PlayerLoop {
    let mut player = game(register);
    let body = Body::dynamic().never_sleeping();
    player.with(|scene| {
        [floor().with(Ear), prefab(cube("crate", body, Vec3::Y * 0.5))].map(|it| scene.spawn(it))
    });
    assert_eq!(play(&mut player, 1), ["1 floor: hits crate"]);
    player
}

#[test]
fn queries_see_everything_before_the_first_step() {
    for mut player in both_ways(&resting(|it| it, register), register) {
        let hit =
            player.with(|it| it.raycast(Vec3::Y * 5.0, Vec3::NEG_Y, 9.0, ALL_LAYERS)).unwrap();
        assert_eq!(hit.object(), yard::id(player.scene(), "crate"));
    }
}

#[test]
fn a_transient_object_ends_its_contacts_and_its_joints() {
    let player = resting(|it| it.transient().joint(Joint::fixed()), register);
    for mut player in both_ways(&player, register) {
        assert_eq!(play(&mut player, 2), ["2 floor: parts from crate"]);
    }
}

#[test]
fn an_exit_that_is_owed_comes_once() {
    let mut player = resting(|it| it, register);
    act(&mut player, "crate", |it| it.remove_colliders());
    for mut player in both_ways(&player, register) {
        assert_eq!(play(&mut player, 2), ["2 floor: parts from crate"]);
    }
}

#[test]
fn whoever_takes_the_place_of_a_retired_listener_hears_nothing() {
    #[derive(Serialize, Deserialize)]
    struct Heir;

    impl Behaviour<Log> for Heir {
        fn on_collision_exit(&mut self, _: &mut Object, _: &Collision) {
            panic!("it heard no Enter");
        }
    }

    for mut player in both_ways(&resting(|it| it, register), |it| it.retire_type("ear")) {
        play(&mut player, 1);
        act(&mut player, "floor", |it| it.add(Heir));
        act(&mut player, "crate", |it| it.set_position(Vec3::Y * 9.0));
        assert_eq!(play(&mut player, 2), Log::new());
    }
}

#[test]
fn a_stay_hook_that_a_patch_adds_hears_of_older_contacts() {
    #[derive(Serialize, Deserialize)]
    struct Patched;

    impl Behaviour<Log> for Patched {
        fn on_collision_stay(&mut self, cx: &mut Object, it: &Collision) {
            hear(cx, "holds", it.other());
        }
    }

    for mut player in
        both_ways(&resting(|it| it, register), |it| it.register_behaviour::<Patched>("ear"))
    {
        assert_eq!(play(&mut player, 1), ["2 floor: holds crate"; 6]);
    }
}

#[test]
fn a_faulty_change_from_before_the_save_is_still_reported() {
    let mut player = game(register);
    let pin = Prefab::new("pin").collider(Collider::sphere(1.0));
    player.with(|scene| scene.spawn(Prefab::new("holder").child(pin)));
    play(&mut player, 1);
    act(&mut player, "holder", |it| it.set_local_scale(Vec3::splat(1e7)));
    for mut player in both_ways(&player, register) {
        player.frame(FRAME);
        let reports: Log = player.take_panics().iter().map(|it| it.message().to_owned()).collect();
        let expected = "the physics ignores the transform of `pin`: once scaled, a radius must be from 1e-6 to 1e6, \
            not 10000000.0. That follows from the change at a line that ran before the save";
        assert_eq!(reports, [expected]);
    }
}

#[test]
fn a_behaviour_can_keep_settings_and_findings() {
    #[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
    struct Kit(Body, Collider, Character, Joint, Probe, Filter, Option<RayHit>, Vec<Found>);

    impl Behaviour<Log> for Kit {
        fn update(&mut self, cx: &mut Object) {
            crate::support::say(cx, format!("{self:?}"));
        }
    }

    let register = |it: &mut PlayerLoop| it.register_behaviour::<Kit>("kit");
    let lines = survives_saves(register, (1, FRAME), |player, _| {
        player.with(|scene| {
            let (ground, probe) = (scene.spawn(floor()), Probe::capsule(Vec3::ZERO, 0.5, 2.0));
            let hit = scene.raycast(vec3(0.1, 1.0, 0.0), Vec3::NEG_Y, 9.0, ALL_LAYERS);
            let found = scene.overlap(probe, &Filter::all());
            let joint = Joint::hinge(Vec3::X, Vec3::Y).with_limits(0.0, 1.0).to(ground);
            let (collider, filter) =
                (Collider::capsule(0.1, 1.0).one_way(), Filter::all().without(ground));
            let kit = Kit(
                Body::dynamic_2d(),
                collider,
                Character::new(),
                joint,
                probe,
                filter,
                hit,
                found,
            );
            scene.spawn(Prefab::new("kit").with(kit));
        });
    });
    assert_eq!(lines.len(), 1);
}
