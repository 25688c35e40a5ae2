//! Forces, impulses, and a body's settings.

use meanwhile_scene::Error;

use crate::support::*;

#[test]
fn gravity_moves_only_dynamic_bodies_by_their_scale() {
    let bodies = [
        Body::dynamic(),
        Body::dynamic().with_gravity_scale(0.5),
        Body::kinematic(),
        Body::fixed(),
    ];
    let (mut world, ids) = world(bodies.map(|body| Prefab::new("it").body(body)));
    world.0.with(|scene| scene.set_gravity(Vec3::X * 10.0));
    world.steps(50);
    assert_eq!(ids.map(|id| world.body(id).velocity().x.round()), [10.0, 5.0, 0.0, 0.0]);
    assert_eq!(ids.map(|id| (world.position(id).x * 2.0).round() / 2.0), [5.0, 2.5, 0.0, 0.0]);
}

#[test]
fn forces_add_up_and_last_one_step() {
    let (mut world, [id]) = world([ball("ball")]);
    for _ in 0..2 {
        world.push(id, |body| body.set_velocity(Vec3::ZERO));
        world.push(id, |body| body.add_force(Vec3::X * 30.0));
        world.frame(0.0);
        world.push(id, |body| body.add_force(Vec3::X * 20.0));
        assert_eq!(world.body(id).velocity(), Vec3::ZERO);
        world.frame(STEP * 3.0);
        assert_near(world.body(id).velocity(), Vec3::X);
    }
}

#[test]
fn a_torque_lasts_one_step() {
    let body = Body::dynamic().with_gravity_scale(0.0).with_angular_damping(0.0);
    let (mut world, [id]) = world([ball("ball").body(body)]);
    // The ball's moment of inertia is 0.1.
    world.push(id, |body| body.add_torque(Vec3::Y * 5.0));
    world.steps(3);
    assert_near(world.body(id).angular_velocity(), Vec3::Y);
    world.push(id, |body| body.add_force_at(Vec3::X * 5.0, Vec3::NEG_Z));
    world.steps(3);
    assert_near(world.body(id).angular_velocity(), Vec3::ZERO);
    assert_near(world.body(id).velocity(), Vec3::X * 0.1);
}

#[test]
fn impulses_act_at_once_even_before_the_first_step() {
    let halo = Collider::sphere(9.0).with_offset(Vec3::X * 9.0).trigger();
    let (mut world, [id]) =
        world([ball("ball").body(Body::dynamic().with_mass(2.0)).collider(halo)]);
    world.push(id, |body| body.add_impulse(Vec3::X * 4.0));
    assert_near(world.body(id).velocity(), Vec3::X * 2.0);
    world.push(id, |body| body.set_mass(10.0));
    world.push(id, |body| body.add_impulse_at(Vec3::X * 10.0, Vec3::Z * 0.5));
    world.push(id, |body| body.add_angular_impulse(Vec3::X));
    assert_near(world.body(id).velocity(), Vec3::X * 3.0);
    assert_near(world.body(id).angular_velocity(), vec3(1.0, 5.0, 0.0));
    assert_eq!(world.body(id).mass(), 10.0);
}

#[test]
fn locked_axes_hold_against_gravity_impulses_and_velocities() {
    let body = Body::dynamic()
        .with_locked_position([false, true, true])
        .with_locked_rotation([true, false, true]);
    let (mut world, [id]) =
        world([ball("ball").body(body.with_velocity(Vec3::ONE).with_angular_damping(0.0))]);
    world.push(id, |body| body.set_angular_velocity(Vec3::ONE));
    world.push(id, |body| body.add_impulse(Vec3::ONE));
    world.push(id, |body| body.add_angular_impulse(Vec3::ONE * 0.1));
    world.steps(50);
    assert_near(world.position(id), Vec3::X * 2.0);
    assert_near(world.body(id).angular_velocity(), Vec3::Y * 2.0);
}

#[test]
fn damping_slows_a_body() {
    let (mut world, [id]) =
        world([ball("ball")
            .body(Body::dynamic().with_velocity(Vec3::X).with_angular_velocity(Vec3::Y))]);
    world.push(id, |body| {
        body.set_gravity_scale(0.0);
        body.set_linear_damping(1.0);
        body.set_angular_damping(2.0);
    });
    world.steps(50);
    assert_near(world.body(id).velocity(), Vec3::X * (-1.0f32).exp());
    assert!((world.body(id).angular_velocity().y - (-2.0f32).exp()).abs() < 0.01);
}

#[test]
fn a_body_put_to_sleep_stays_put_until_it_is_woken() {
    let (mut world, [id]) = world([ball("ball").body(Body::dynamic())]);
    for _ in 0..2 {
        let before = world.position(id);
        world.push(id, |body| body.sleep());
        world.steps(5);
        assert_eq!((world.position(id), world.body(id).is_sleeping()), (before, true));
        world.push(id, |body| body.wake());
        world.steps(5);
        assert_near(world.body(id).velocity(), Vec3::NEG_Y * 0.981);
    }
}

#[test]
fn a_body_changes_kind() {
    let (mut world, [id]) = world([ball("ball").body(Body::fixed())]);
    let kinds = [
        BodyKind::Dynamic,
        BodyKind::Kinematic,
        BodyKind::Dynamic,
        BodyKind::Fixed,
        BodyKind::Dynamic,
    ];
    let falls = kinds.map(|kind| {
        let before = world.position(id);
        world.push(id, |body| body.set_kind(kind));
        world.steps(5);
        assert_eq!(world.body(id).kind(), kind);
        ((before - world.position(id)).y * 100.0).round()
    });
    assert_eq!(falls, [5.0, 0.0, 5.0, 0.0, 5.0]);
}

#[test]
fn an_inactive_body_is_out_of_the_simulation_and_keeps_its_settings() {
    let (mut world, [id]) = world([ball("ball")]);
    world.push(id, |body| body.set_mass(4.0));
    world.push(id, |body| body.add_impulse(Vec3::X * 4.0));
    world.act(id, |it| it.set_active(false));
    world.push(id, |body| body.add_impulse(Vec3::Y));
    let why = "an impulse does nothing to an inactive body. Activate it first";
    assert_eq!(world.errors(), [format!("the body of `ball` stays as it was: {why}")]);
    world.push(id, |body| body.set_velocity(body.velocity() * 2.0));
    world.act(id, |it| it.set_position(Vec3::Z));
    world.steps(5);
    assert_eq!((world.position(id), world.probe(0.0, 1.0)), (Vec3::Z, None));
    world.act(id, |it| it.set_active(true));
    world.push(id, |body| body.add_impulse(Vec3::X * 4.0));
    world.steps(50);
    assert_near(world.position(id), vec3(3.0, 0.0, 1.0));
}

#[test]
fn parts_come_and_go_on_a_live_object() {
    let (mut world, [_, id]) = world([floor(), Prefab::new("crate").at(Vec3::Y).with(ear())]);
    assert!(matches!(world.act(id, |it| it.body().err()), Some(Error::Missing { .. })));
    world.act(id, |it| it.add_collider(Collider::cuboid(Vec3::ONE)));
    assert_eq!(world.steps(5), NOTHING);
    world.act(id, |it| it.add_body(Body::dynamic()));
    assert_eq!(world.steps(100)[0], "crate CollisionEnter floor");
    assert_near(world.position(id) * Vec3::Y, Vec3::ZERO);
    assert_eq!(world.act(id, |it| [it.remove_body(), it.remove_body()]), [true, false]);
    assert_eq!(world.steps(5), ["crate CollisionExit floor"]);
    assert_eq!(world.probe(0.0, 0.0), Some((id, 0.5)));
    assert_eq!(world.act(id, |it| [it.remove_colliders(), it.remove_colliders()]), [true, false]);
    assert_eq!(world.probe(0.0, 0.0).unwrap().1, -0.5);
}

#[test]
fn only_a_continuous_body_cannot_pass_through_a_moving_one() {
    let passes = [Body::dynamic(), Body::dynamic().continuous()].map(|body| {
        let sheet = Collider::cuboid(vec3(0.05, 9.0, 9.0));
        let wall = Prefab::new("wall").at(Vec3::X * 5.0).body(Body::kinematic()).collider(sheet);
        let (mut world, [_, id]) =
            world([wall, ball("bullet").body(body.with_velocity(Vec3::X * 200.0))]);
        world.steps(5);
        world.position(id).x > 5.0
    });
    assert_eq!(passes, [true, false]);
}

#[test]
fn a_push_or_velocity_that_would_vanish_is_reported() {
    for (body, kind) in [(Body::kinematic(), "kinematic"), (Body::fixed(), "fixed")] {
        let (mut world, [id]) = world([ball("lift").body(body)]);
        for (motion, count) in [(Vec3::ZERO, 0), (Vec3::X, 8)] {
            world.push(id, |body| {
                body.set_velocity(motion);
                body.set_angular_velocity(motion);
                body.add_force(motion);
                body.add_force_at(motion, Vec3::Y);
                body.add_torque(motion);
                body.add_impulse(motion);
                body.add_impulse_at(motion, Vec3::Y);
                body.add_angular_impulse(motion);
            });
            let errors = world.errors_in(file!());
            assert_eq!(errors.len(), count);
            assert!(errors.iter().all(|it| it.contains(&format!("nothing to a {kind} body"))));
        }
        let id = world.0.with(|scene| scene.spawn(ball("ferry").body(body.with_velocity(Vec3::X))));
        assert!(world.errors_in(file!())[0].starts_with("the body of `ferry` starts at rest"));
        assert_eq!(world.body(id).velocity(), Vec3::ZERO);
    }
}

#[test]
fn a_clip_that_scales_a_collider_away_names_the_line_that_played_it() {
    use meanwhile_scene::animation::{Clip, Track};
    let clip = Clip::new("vanish", [Track::scale([(0.0, Vec3::ONE), (0.1, Vec3::ZERO)])]).unwrap();
    let (mut world, [id]) = world([zone("coin")]);
    world.act(id, |it| it.play(&clip));
    world.steps(10);
    assert_eq!(world.errors_in(file!()).len(), 1);
}
