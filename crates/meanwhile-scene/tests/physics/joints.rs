//! Fixed joints and hinges.

use meanwhile_scene::physics::JointId;

use crate::support::*;

fn tie(world: &mut World, id: ObjectId, joint: Joint) -> JointId {
    world.act(id, |it| it.add_joint(joint))
}

#[test]
fn a_fixed_joint_holds_the_pose_that_it_was_made_in() {
    let turn = Quat::from_rotation_y(0.8);
    let (mut world, [crane, load]) = world([
        cube("crane", Body::kinematic()).rotated(turn),
        cube("load", Body::dynamic()).at(Vec3::X * 0.5).with(ear()),
    ]);
    let joint = tie(&mut world, load, Joint::fixed().to(crane));
    for _ in 0..50 {
        world.act(crane, |it| it.translate(Vec3::Z * 0.02));
        assert_eq!(world.step(), NOTHING);
    }
    assert_near(world.position(load), vec3(0.5, 0.0, 1.0));
    assert_near(world.act(load, |it| it.rotation() * Vec3::X), Vec3::X);
    world.steps(60);
    assert!(world.0.with(|scene| scene.remove_joint(joint)));
    assert_eq!(world.step(), ["load CollisionEnter crane"]);
    world.steps(80);
    assert!(world.position(load).y < -1.0);
}

#[test]
fn a_hinge_swings_down_to_its_limit() {
    for (body, mirror) in
        [(Body::dynamic(), 1.0), (Body::dynamic_2d(), 1.0), (Body::dynamic(), -1.0)]
    {
        let hinge = Joint::hinge(Vec3::NEG_X, Vec3::Z).with_limits(-0.5, 2.0);
        let (mut world, [id]) =
            world([cube("hatch", body).scaled(vec3(2.0 * mirror, 1.0, 1.0)).joint(hinge)]);
        world.steps(100);
        let joint = world.act(id, |it| it.joints().next().unwrap());
        assert!((world.0.scene().hinge_angle(joint).unwrap() + 0.5).abs() < 0.01);
        let expected = vec3((0.5_f32.cos() - 1.0) * mirror, -0.5_f32.sin(), 0.0) * 2.0;
        assert!(world.position(id).abs_diff_eq(expected, 0.02), "{}", world.position(id));
    }
}

#[test]
fn a_motor_turns_a_hinge_as_far_as_its_torque_allows() {
    let (mut world, [id]) = world([cube("wheel", Body::dynamic().with_angular_damping(0.0))]);
    let joint = tie(&mut world, id, Joint::hinge(Vec3::ZERO, Vec3::Y));
    world.steps(60);
    // The cube's moment of inertia is a sixth.
    world.0.with(|scene| scene.change_joint(joint, |it| it.with_motor(3.0, 1.0 / 6.0)));
    world.steps(50);
    assert_near(world.body(id).angular_velocity(), Vec3::Y);
    world.steps(150);
    assert_near(world.body(id).angular_velocity(), Vec3::Y * 3.0);
}

#[test]
fn a_joint_rests_with_an_inactive_object_and_goes_with_a_destroyed_one() {
    let ends: [fn(&mut Object); 2] = [|it| it.destroy(), |it| _ = it.remove_body()];
    for end in ends {
        let (mut world, [hook, load]) = world([
            cube("hook", Body::fixed()),
            cube("load", Body::dynamic()).at(Vec3::NEG_Y * 2.0),
        ]);
        let joint = tie(&mut world, load, Joint::fixed().to(hook));
        world.steps(60);
        world.act(hook, |it| it.set_active(false));
        world.steps(10);
        assert!(world.position(load).y < -2.15);
        world.act(hook, |it| it.set_active(true));
        world.steps(90);
        assert_near(world.position(load), Vec3::NEG_Y * 2.0);
        world.act(hook, end);
        assert_eq!(
            (world.0.scene().joint(joint), world.act(load, |it| it.joints().count())),
            (None, 0)
        );
        world.steps(50);
        assert!(world.position(load).y < -6.0);
        assert!(!world.0.with(|scene| scene.remove_joint(joint)));
    }
}

#[test]
fn a_senseless_joint_is_reported_and_left_off() {
    let (mut world, [id, bare]) = world([cube("door", Body::dynamic()), Prefab::new("wall")]);
    let hinge = Joint::hinge(Vec3::ZERO, Vec3::Y);
    for (joint, why) in [
        (Joint::hinge(Vec3::NAN, Vec3::Y), "an anchor"),
        (Joint::hinge(Vec3::ZERO, Vec3::ZERO), "an axis"),
        (hinge.with_limits(1.0, -1.0), "an upper limit"),
        (hinge.with_limits(-90.0, 90.0), "a lower limit"),
        (hinge.with_motor(f32::NAN, 1.0), "a motor's speed"),
        (hinge.with_motor(1.0, -1.0), "a motor's torque"),
        (Joint::fixed().with_limits(0.0, 1.0), "only a hinge"),
        (hinge.to(id), "itself"),
        (hinge.to(bare), "`wall` has no `Body`"),
        (hinge.to(ObjectId::default()), "destroyed"),
    ] {
        assert_eq!(tie(&mut world, id, joint), JointId::default());
        assert!(world.errors_in(file!())[0].contains(why), "{why}");
    }
    let joint = tie(&mut world, id, hinge);
    world.0.with(|scene| {
        scene.change_joint(joint, |it| it.to(bare));
        scene.change_joint(joint, |it| it.with_limits(f32::NAN, 0.0));
        scene.change_joint(JointId::default(), |it| it);
        assert_eq!(scene.joint(joint), Some(hinge));
    });
    assert_eq!(world.errors_in(file!()).len(), 3);
}

/// No locks, and each set that still lets a body turn about Z and move across it.
fn flat_bodies() -> [Body; 4] {
    let free = Body::dynamic();
    let [position, rotation] = [[false, false, true], [true, true, false]];
    let locked = [free.with_locked_position(position), free.with_locked_rotation(rotation)];
    [free, locked[0], locked[1], Body::dynamic_2d()]
}

#[test]
fn a_car_drives_on_its_hinges_whatever_is_locked() {
    for body in flat_bodies() {
        let frame = Prefab::new("car").body(body).collider(Collider::cuboid(vec3(2.0, 0.3, 1.0)));
        let (mut world, [_, car]) = world([floor(), frame.at(Vec3::Y * 0.3)]);
        for x in [-0.8, 0.8] {
            let axle = Joint::hinge(Vec3::ZERO, Vec3::Z).to(car).with_motor(-4.0, 10.0);
            let wheel = Prefab::new("wheel").body(body).collider(Collider::sphere(0.5));
            world.spawn(wheel.at(Vec3::X * x).joint(axle));
        }
        world.steps(50);
        let speed = world.body(car).velocity().x;
        assert!((speed - 2.0).abs() < 0.02, "{body:?} {speed}");
    }
}

#[test]
fn a_pendulum_with_a_weight_fixed_on_swings_alike_whatever_is_locked() {
    let [free, locked @ ..] = flat_bodies().map(|body| {
        let tilt = Quat::from_rotation_z(0.3);
        let arm = cube("arm", body).rotated(tilt).joint(Joint::hinge(Vec3::X * -2.0, Vec3::Z));
        let (mut world, [arm]) = world([arm]);
        let weight = cube("weight", body).at(Vec3::X * 2.0).rotated(tilt.inverse());
        let weight = world.spawn(weight.joint(Joint::fixed().to(arm)));
        world.steps(50);
        world.position(weight)
    });
    assert!(free.y < -3.0, "{free}");
    locked.into_iter().for_each(|it| assert_near(it, free));
}

#[test]
fn a_motor_turns_a_body_that_is_also_pinned_by_its_locks() {
    for body in flat_bodies() {
        let mill = cube("mill", body.with_locked_position([true; 3])).at(vec3(3.3, 1.7, 0.0));
        let hinge = Joint::hinge(Vec3::ZERO, Vec3::Z).with_motor(2.0, 10.0);
        let (mut world, [id]) = world([mill.rotated(Quat::from_rotation_z(0.3)).joint(hinge)]);
        world.steps(50);
        assert_near(world.body(id).angular_velocity(), Vec3::Z * 2.0);
    }
}

#[test]
fn a_joint_holds_a_body_that_was_kinematic_when_it_was_made() {
    let (mut world, [id]) = world([cube("sign", Body::kinematic()).joint(Joint::fixed())]);
    world.steps(2);
    world.push(id, |body| body.set_kind(BodyKind::Dynamic));
    world.steps(50);
    assert_near(world.position(id), Vec3::ZERO);
}
