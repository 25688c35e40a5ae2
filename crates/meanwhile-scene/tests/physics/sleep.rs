//! Only what is at rest sleeps, and whatever takes its support away wakes it.

use crate::support::*;

#[test]
fn weak_gravity_keeps_a_body_falling() {
    for scale in [0.02, 1e-4] {
        let (mut world, [id]) = world([cube("feather", Body::dynamic().with_gravity_scale(scale))]);
        world.steps(500);
        let share = world.position(id).y / (-9.81 * scale * 50.0);
        assert!((share - 1.0).abs() < 0.01, "{share}");
    }
}

#[test]
fn a_slow_drift_or_turn_goes_on() {
    let afloat = Body::dynamic().with_gravity_scale(0.0).with_angular_damping(0.0);
    let (mut world, [drifter, turner, still]) = world([
        cube("drifter", afloat.with_velocity(Vec3::X * 0.001)),
        Prefab::new("turner").body(afloat.with_angular_velocity(Vec3::Y * 0.001)),
        cube("still", afloat).at(Vec3::Y * 5.0),
    ]);
    world.steps(200);
    assert_eq!(world.body(drifter).velocity(), Vec3::X * 0.001);
    assert!((world.body(turner).angular_velocity().y - 0.001).abs() < 1e-6);
    assert!(world.body(still).is_sleeping());
}

#[test]
fn a_ball_rolls_down_a_gentle_slope() {
    let tilt = Quat::from_rotation_z(-0.01);
    let (mut world, [_, id]) = world([
        floor().rotated(tilt),
        ball("ball").body(Body::dynamic().with_angular_damping(0.0)),
    ]);
    world.steps(250);
    // 5/7 g sin θ t² / 2
    assert!((world.position(id).x - 0.876).abs() < 0.05, "{}", world.position(id));
}

#[test]
fn a_stack_comes_to_rest_and_sleeps() {
    let (mut world, _) = world([floor()]);
    let storey = |n| cube("box", Body::dynamic()).at(vec3(n as f32 * 0.02, n as f32 * 1.05, 0.0));
    let stack: Vec<_> = (0..6).map(|n| world.spawn(storey(n))).collect();
    world.steps(250);
    assert!(stack.iter().all(|&id| world.body(id).is_sleeping()));
}

fn bridge(body: Option<Body>) -> Prefab {
    let deck = Collider::cuboid(vec3(10.0, 1.0, 2.0)).with_friction(0.0);
    let bridge = Prefab::new("bridge").at(Vec3::NEG_Y).collider(deck);
    match body {
        Some(body) => bridge.body(body),
        None => bridge,
    }
}

#[test]
fn a_body_falls_when_its_floor_shrinks_or_slides_away() {
    let changes: [fn(&mut Object); 4] = [
        |it| it.set_local_scale(vec3(0.1, 1.0, 1.0)),
        |it| it.set_local_scale(it.local_transform().scale * vec3(0.995, 1.0, 1.0)),
        |it| it.translate(Vec3::NEG_X * 0.01),
        |it| it.translate(Vec3::NEG_X * 0.2),
    ];
    let shapes = [Collider::cuboid(Vec3::ONE), Collider::capsule(0.3, 1.0), Collider::sphere(0.5)];
    for (number, change) in changes.into_iter().enumerate() {
        for body in [None, Some(Body::fixed()), Some(Body::kinematic())] {
            for (shape, wait) in shapes.into_iter().flat_map(|it| [(it, 3), (it, 50)]) {
                let upright = Body::dynamic().with_locked_rotation([true; 3]);
                let rider = Prefab::new("rider").body(upright).collider(shape.with_friction(0.0));
                let (mut world, [bridge, id]) = world([bridge(body), rider.at(Vec3::X * 4.5)]);
                world.steps(wait);
                assert_eq!(world.body(id).is_sleeping(), wait == 50);
                for _ in 0..150 {
                    world.act(bridge, change);
                    world.step();
                }
                assert!(world.position(id).y < -2.0, "{number} {body:?} {shape:?} {wait}");
            }
        }
    }
}

#[test]
fn a_slow_lift_carries_a_sleeper_up_and_down() {
    for speed in [0.02, -0.02] {
        let (mut world, [lift, id]) =
            world([bridge(Some(Body::kinematic())), cube("box", Body::dynamic())]);
        world.steps(50);
        for _ in 0..250 {
            world.act(lift, |it| it.translate(Vec3::Y * speed * STEP));
            world.step();
        }
        assert_near(world.position(id), Vec3::Y * speed * 5.0);
    }
}
