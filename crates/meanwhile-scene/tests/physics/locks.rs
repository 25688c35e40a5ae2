//! Locked axes hold, and cost a body neither its friction nor its bounce.

use crate::support::*;

const X: [bool; 3] = [true, false, false];
const Y: [bool; 3] = [false, true, false];
const Z: [bool; 3] = [false, false, true];

fn locked(position: [bool; 3], rotation: [bool; 3]) -> Body {
    Body::dynamic().with_locked_position(position).with_locked_rotation(rotation)
}

fn side_on() -> Body {
    locked(Z, [true, true, false])
}

#[test]
fn friction_stops_a_box_whatever_is_locked() {
    for bits in 0..16 {
        let position = [false, false, bits & 8 != 0];
        let body = locked(position, [1, 2, 4].map(|bit| bits & bit != 0));
        let (mut world, [_, id]) = world([floor(), cube("box", body.with_velocity(Vec3::X * 5.0))]);
        world.steps(150);
        // v² / 2µg
        assert!((world.position(id).x - 2.12).abs() < 0.1, "{body:?} {}", world.position(id));
        assert!(world.body(id).is_sleeping(), "{body:?}");
        assert!(!position[2] || world.position(id).z == 0.0);
    }
}

#[test]
fn friction_acts_in_any_plane_and_between_locked_bodies() {
    let body = locked(X, [true; 3]);
    let (mut world, [_, _, id]) = world([
        floor(),
        (Prefab::new("sledge").body(body.with_mass(50.0)))
            .collider(Collider::cuboid(vec3(1.0, 1.0, 9.0))),
        cube("box", body.with_velocity(Vec3::Z * 5.0)).at(Vec3::Y),
    ]);
    world.steps(100);
    assert!(world.position(id).abs_diff_eq(vec3(0.0, 1.0, 2.12), 0.1), "{}", world.position(id));
}

#[test]
fn a_side_on_box_holds_on_a_slope_and_beside_a_backdrop() {
    let tilt = Quat::from_rotation_z(0.4);
    let backdrop = Prefab::new("backdrop").collider(Collider::cuboid(vec3(9.0, 9.0, 1.0)));
    let (mut world, [_, _, id]) = world([
        floor().at(tilt * Vec3::NEG_Y).rotated(tilt),
        backdrop.at(Vec3::NEG_Z),
        cube("box", side_on()).rotated(tilt),
    ]);
    world.steps(100);
    assert!(world.position(id).length() < 0.01, "{}", world.position(id));
}

#[test]
fn a_side_on_ball_takes_up_spin_in_a_single_bounce() {
    let [free, flat] = [Body::dynamic(), side_on()].map(|body| {
        let shape = Collider::sphere(0.5).with_bounciness(1.0);
        let ball = Prefab::new("ball").body(body.with_velocity(vec3(3.0, -5.0, 0.0)));
        let (mut world, [_, id]) = world([floor(), ball.collider(shape).at(Vec3::Y)]);
        world.steps(15);
        world.body(id).angular_velocity()
    });
    assert!(free.z < -1.0);
    assert_near(flat, free);
}

#[test]
fn nothing_moves_a_body_along_a_locked_axis() {
    let ram = cube("ram", Body::dynamic().with_mass(1e3).with_velocity(Vec3::Z * 9.0));
    let (mut world, [_, id, ram]) =
        world([floor(), cube("box", side_on()), ram.at(Vec3::NEG_Z * 2.0)]);
    world.0.with(|scene| scene.set_gravity(vec3(0.0, -9.81, 3.0)));
    for _ in 0..50 {
        world.push(id, |body| body.add_force(Vec3::Z * 50.0));
        world.push(id, |body| body.add_impulse(Vec3::Z));
        world.step();
        assert_eq!((world.position(id).z, world.body(id).velocity().z), (0.0, 0.0));
    }
    assert!((world.position(ram).z + 1.0).abs() < 0.05, "{}", world.position(ram));
}

#[test]
fn a_paddle_on_a_rail_returns_a_ball_at_full_speed() {
    let springy = |shape: Collider| shape.with_bounciness(1.0);
    let paddle = Prefab::new("paddle").body(locked([true, true, false], [true; 3]));
    let ball = Prefab::new("ball").body(locked(Y, [true; 3]).with_velocity(Vec3::X * 6.0));
    let (mut world, [_, paddle, ball]) = world([
        floor(),
        paddle.collider(springy(Collider::cuboid(Vec3::ONE))),
        ball.collider(springy(Collider::sphere(0.3))).at(Vec3::NEG_X * 2.0),
    ]);
    world.steps(30);
    assert_near(world.body(ball).velocity(), Vec3::NEG_X * 6.0);
    assert_near(world.position(paddle), Vec3::ZERO);
}

#[test]
fn a_lopsided_body_turns_only_about_its_free_axis() {
    for (axis, locks) in [(Vec3::Y, [true, false, true]), (Vec3::Z, [true, true, false])] {
        let body = locked([false; 3], locks).with_gravity_scale(0.0);
        let gun = Collider::cuboid(vec3(0.3, 0.3, 1.0)).with_offset(vec3(0.2, 0.5, -0.6));
        let (mut world, [id]) =
            world([cube("hero", body.with_angular_velocity(axis * 5.0)).collider(gun)]);
        world.steps(100);
        assert_near(world.act(id, |it| it.rotation() * axis), axis);
    }
}

#[test]
fn a_small_ball_rolls_as_fast_as_a_large_one() {
    for radius in [0.05, 0.5] {
        let body = Body::dynamic().with_angular_damping(0.0).with_velocity(Vec3::X * 10.0);
        let ball = Prefab::new("ball").at(vec3(-19.0, radius - 0.5, 0.0)).body(body);
        let (mut world, [_, id]) = world([floor(), ball.collider(Collider::sphere(radius))]);
        world.steps(200);
        let speed = world.body(id).velocity().x;
        // At 140 radians a second, the small one loses a little to the length of the step.
        assert!((speed - 50.0 / 7.0).abs() < 0.5, "{speed}");
    }
}

#[test]
fn a_box_slides_over_tiles_without_a_snag() {
    for body in [locked([false; 3], [true; 3]), side_on(), locked(Z, [true; 3])] {
        for speed in [0.7, 3.0, 8.0, 20.0] {
            let shape = Collider::cuboid(Vec3::ONE).with_friction(0.0);
            let slider = Prefab::new("box").body(body.with_velocity(Vec3::X * speed));
            let (mut world, [id]) = world([slider.collider(shape).at(Vec3::Y * 0.3)]);
            for x in -1..70 {
                world.spawn(Prefab::new("tile").collider(shape).at(vec3(x as f32, -1.0, 0.0)));
            }
            world.steps(150);
            // Landing at speed costs part of a step.
            let position = world.position(id);
            assert!(
                position.abs_diff_eq(Vec3::X * speed * 3.0, speed * STEP),
                "{body:?} {position}"
            );
        }
    }
}

#[test]
fn a_box_slides_down_a_wall_of_tiles_and_stops_at_its_foot() {
    let shape = Collider::cuboid(Vec3::ONE).with_friction(0.0);
    let slider = Prefab::new("box").body(locked(Z, [true; 3])).collider(shape);
    let (mut world, [_, id]) = world([floor(), slider.at(Vec3::Y * 6.0)]);
    for y in 0..8 {
        world.spawn(Prefab::new("tile").collider(shape).at(vec3(1.0, y as f32, 0.0)));
    }
    for _ in 0..100 {
        world.push(id, |body| body.set_velocity(body.velocity().with_x(3.0)));
        world.step();
    }
    assert!(world.position(id).length() < 0.02, "{}", world.position(id));
}

#[test]
fn a_sleeper_has_its_friction_from_the_step_that_it_is_pushed_in() {
    let (mut world, [_, id]) = world([floor(), cube("box", Body::dynamic_2d())]);
    world.steps(50);
    assert!(world.body(id).is_sleeping());
    world.push(id, |body| body.add_impulse(Vec3::X * 5.0));
    world.steps(60);
    assert!((world.position(id).x - 2.12).abs() < 0.05, "{}", world.position(id));
}
