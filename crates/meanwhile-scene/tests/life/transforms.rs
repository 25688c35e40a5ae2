//! Poses in a hierarchy.

use std::f32::consts::FRAC_PI_2;

use meanwhile_scene::glam::{Quat, Vec3, vec3};
use meanwhile_scene::{ObjectId, Prefab};

use crate::support::*;

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 1e-5), "{actual} is not {expected}");
}

/// An arm at x = 10, turned left and twice the size, and a hand one ahead of it with a finger above.
fn arm() -> (Stage, [ObjectId; 3]) {
    let hand = Prefab::new("hand").at(Vec3::NEG_Z).child(Prefab::new("finger").at(Vec3::Y));
    let arm = Prefab::new("arm").at(Vec3::X * 10.0).rotated(Quat::from_rotation_y(FRAC_PI_2));
    let (stage, _) = Stage::running([arm.scaled(Vec3::splat(2.0)).child(hand)]);
    let ids = ["arm", "hand", "finger"].map(|name| stage.id(name));
    (stage, ids)
}

#[test]
fn a_descendant_follows_every_move_above_it() {
    let (mut stage, [arm, hand, finger]) = arm();
    stage.on(finger, |cx| {
        assert_near(cx.position(), vec3(8.0, 2.0, 0.0));
        assert_near(cx.transform().forward(), Vec3::NEG_X);
        assert_near(cx.transform().to_matrix().transform_point3(Vec3::X), vec3(8.0, 2.0, -2.0));
    });
    stage.on(arm, |cx| cx.rotate(Quat::from_rotation_y(FRAC_PI_2)));
    stage.on(finger, |cx| assert_near(cx.position(), vec3(10.0, 2.0, 2.0)));
    stage.on(hand, |cx| cx.set_local_scale(Vec3::splat(3.0)));
    stage.on(arm, |cx| cx.translate(Vec3::X));
    stage.on(finger, |cx| assert_near(cx.position(), vec3(11.0, 6.0, 2.0)));
}

#[test]
fn a_pose_set_in_the_world_is_kept_relative_to_the_parent() {
    let (mut stage, [_, hand, _]) = arm();
    stage.on(hand, |cx| {
        cx.set_position(vec3(10.0, 0.0, 4.0));
        cx.set_rotation(Quat::IDENTITY);
        assert_near(cx.local_transform().position, Vec3::X * -2.0);
        assert_near(cx.local_transform().forward(), Vec3::X);
        cx.translate(Vec3::X);
        assert_near(cx.position(), vec3(11.0, 0.0, 4.0));
    });
}

#[test]
fn reparenting_keeps_the_world_pose_or_the_local_one() {
    let (mut stage, [arm, hand, finger]) = arm();
    stage.on(hand, |cx| cx.set_parent(None).unwrap());
    stage.on(finger, |cx| {
        assert_near(cx.position(), vec3(8.0, 2.0, 0.0));
        assert_near(cx.transform().scale, Vec3::splat(2.0));
        cx.set_parent_local(arm).unwrap();
        assert_near(cx.position(), vec3(10.0, 2.0, 0.0));
    });
}

#[test]
fn look_at_turns_forward_to_any_point_and_stays_upright() {
    let (mut stage, [_, hand, _]) = arm();
    stage.on(hand, |cx| {
        for offset in [vec3(3.0, 4.0, 0.0), Vec3::Z, Vec3::Y, Vec3::NEG_Y, Vec3::X * 1e30] {
            cx.look_at(cx.position() + offset);
            assert_near(cx.transform().forward(), offset.as_dvec3().normalize().as_vec3());
            assert!(cx.transform().right().y.abs() < 1e-5 && cx.transform().up().y > -1e-5);
        }
        cx.look_at(cx.position());
        assert_near(cx.transform().forward(), Vec3::X);
    });
}

#[test]
fn a_rotation_is_kept_at_unit_length() {
    let (mut stage, [arm, ..]) = arm();
    stage.on(arm, |cx| {
        cx.set_rotation(Quat::IDENTITY * 3.0);
        assert_eq!(cx.rotation(), Quat::IDENTITY);
        (0..10_000).for_each(|_| cx.rotate(Quat::from_rotation_x(0.1)));
        assert!((cx.rotation().length() - 1.0).abs() < 1e-6);
    });
}

#[test]
fn mirrors_place_rotated_children_as_matrices_do() {
    let turn = |x, y, z| Quat::from_scaled_axis(Vec3::new(x, y, z));
    for mirror in 0..8 {
        let scale =
            Vec3::from_array([1, 2, 4].map(|bit| if mirror & bit == 0 { 2.0 } else { -2.0 }));
        let arm = Prefab::new("arm").at(Vec3::Y).rotated(turn(0.3, -0.8, 0.5));
        let hero = Prefab::new("hero").rotated(turn(1.0, 0.2, 0.1)).scaled(scale);
        meanwhile_scene::PlayerLoop::new(Log::new()).with(|scene| {
            let hero = scene.spawn(hero);
            let arm = scene.object(hero).unwrap().spawn_child(arm);
            let local = |id| scene.look(id).unwrap().local_transform().to_matrix();
            let expected = local(hero) * local(arm);
            let mut arm = scene.object(arm).unwrap();
            arm.set_rotation(arm.rotation());
            for parent in [Some(hero), None, Some(hero)] {
                arm.set_parent(parent).unwrap();
                assert!(arm.transform().to_matrix().abs_diff_eq(expected, 1e-4), "{scale}");
            }
        });
    }
}
