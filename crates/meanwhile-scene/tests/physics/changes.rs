//! Reading and changing one collider, and which objects meet.

use crate::support::*;

const TALL: Shape = Shape::Capsule { radius: 0.4, height: 2.0 };
const LOW: Shape = Shape::Capsule { radius: 0.4, height: 1.0 };

fn hero() -> Prefab {
    let shape = Collider::sphere(1.0).with_shape(TALL).with_offset(Vec3::Y * 0.5);
    Prefab::new("hero")
        .body(Body::dynamic().with_locked_rotation([true; 3]))
        .collider(shape)
        .with(ear())
}

fn without_stays(mut log: Log) -> Log {
    log.retain(|line| !line.contains("Stay"));
    log
}

#[test]
fn crouching_ends_only_the_contacts_that_it_leaves() {
    let beam = Prefab::new("beam").at(Vec3::Y * 1.3).collider(Collider::sphere(0.2).trigger());
    let (mut world, [_, _, _, id]) = world([floor(), zone("zone"), beam, hero()]);
    assert_eq!(without_stays(world.steps(60)).len(), 3);
    world.act(id, |it| it.change_collider(0, |it| it.with_shape(LOW).with_offset(Vec3::ZERO)));
    assert_eq!(without_stays(world.steps(60)), ["hero TriggerExit beam"]);
    world.act(id, |it| it.change_collider(0, |it| it.with_shape(TALL).with_offset(Vec3::Y * 0.5)));
    world.act(id, |it| it.change_collider(0, |it| it.with_friction(0.1).with_layer(4)));
    assert_eq!(without_stays(world.steps(60)), ["hero TriggerEnter beam"]);
    assert_near(world.position(id), Vec3::ZERO);
    let read = world.act(id, |it| it.colliders().next().unwrap());
    assert_eq!((read.shape(), read.friction(), read.layer()), (TALL, 0.1, 4));
    world.act(id, |it| it.set_active(false));
    assert_eq!(world.step().len(), 3);
}

#[test]
fn a_collider_that_shrinks_out_of_a_collision_hears_its_exit() {
    let (mut world, [_, id]) = world([floor(), ball("ball").with(ear())]);
    world.steps(50);
    world.act(id, |it| it.change_collider(0, |it| it.with_shape(Shape::Sphere { radius: 0.1 })));
    assert_eq!(world.steps(3), ["ball CollisionExit floor"]);
}

#[test]
fn one_collider_is_switched_and_the_other_stays() {
    let sword = Collider::sphere(0.2).with_offset(Vec3::X * 3.0).trigger().with_enabled(false);
    let dummy = Prefab::new("dummy").at(Vec3::X * 3.0).collider(Collider::sphere(0.3));
    let (mut world, [_, _, id]) = world([floor(), dummy, hero().collider(sword)]);
    assert_eq!(without_stays(world.steps(50)), ["hero CollisionEnter floor"]);
    for (is_on, heard) in [(true, "hero TriggerEnter dummy"), (false, "hero TriggerExit dummy")] {
        world.act(id, |it| it.change_collider(1, |it| it.with_enabled(is_on)));
        let found = world.0.with(|it| it.overlap(Probe::point(Vec3::X * 3.0), &Filter::all()));
        assert_eq!(found.len(), 1 + usize::from(is_on));
        assert_eq!(without_stays(world.steps(50)), [heard]);
    }
}

#[test]
fn a_floor_that_becomes_a_trigger_drops_its_sleeper() {
    let (mut world, [floor, _]) = world([floor(), hero()]);
    world.steps(50);
    world.act(floor, |it| it.change_collider(0, Collider::trigger));
    assert_eq!(
        without_stays(world.steps(60)),
        ["hero CollisionExit floor", "hero TriggerEnter floor", "hero TriggerExit floor"]
    );
}

#[test]
fn a_senseless_change_is_refused() {
    let (mut world, [id]) = world([hero().scaled(Vec3::splat(1e3))]);
    world.act(id, |it| {
        let before: Vec<_> = it.colliders().collect();
        it.change_collider(1, |it| it);
        it.change_collider(0, |it| it.with_shape(Shape::Sphere { radius: f32::NAN }));
        it.change_collider(0, |it| it.with_shape(Shape::Sphere { radius: 1e5 }));
        it.change_collider(0, |it| it.with_shape(Shape::Mesh));
        it.change_collider(0, |it| it.trigger().one_way());
        assert!(it.colliders().eq(before));
    });
    let errors = world.errors_in(file!());
    assert_eq!((errors.len(), &*errors[0]), (5, "`hero` has no collider at index 1: it has 1"));
}

#[test]
fn the_stronger_rule_combines_friction_and_bounce() {
    for (rule, friction) in
        [(Combine::Mean, 0.45), (Combine::Min, 0.3), (Combine::Product, 0.18), (Combine::Max, 0.6)]
    {
        let shape = Collider::cuboid(Vec3::ONE).with_friction(0.3).with_friction_combine(rule);
        let slider = Prefab::new("box").body(Body::dynamic_2d().with_velocity(Vec3::X * 4.0));
        let (mut world, [_, id]) = world([floor(), slider.collider(shape)]);
        world.steps(130);
        let share = world.position(id).x / (8.0 / (friction * 9.81));
        assert!((share - 1.0).abs() < 0.05, "{rule:?} {share}");
    }
    let shape = Collider::sphere(0.5).with_bounciness(1.0).with_bounciness_combine(Combine::Max);
    let body = Body::dynamic().with_gravity_scale(0.0).with_velocity(Vec3::NEG_Y * 3.0);
    let (mut world, [_, id]) =
        world([floor(), Prefab::new("ball").at(Vec3::Y).body(body).collider(shape)]);
    world.steps(40);
    assert_near(world.body(id).velocity(), Vec3::Y * 3.0);
}

#[test]
fn one_pair_is_ignored_until_it_is_let_meet_again() {
    let other = cube("other", Body::dynamic()).at(Vec3::X * 5.0);
    let (mut world, [floor, zone, id, other]) = world([floor(), zone("zone"), hero(), other]);
    world.steps(50);
    world.0.with(|scene| scene.set_objects_collide(zone, id, false));
    assert_eq!(without_stays(world.steps(50)), ["hero TriggerExit zone"]);
    world.0.with(|scene| scene.set_objects_collide(id, zone, true));
    assert_eq!(without_stays(world.steps(50)), ["hero TriggerEnter zone"]);
    world.0.with(|scene| scene.set_objects_collide(floor, id, false));
    assert_eq!(without_stays(world.steps(2)), ["hero CollisionExit floor"]);
    for object in [floor, id] {
        [false, true].into_iter().for_each(|flag| world.act(object, |it| it.set_active(flag)));
    }
    world.steps(50);
    assert!(world.position(id).y < -4.0 && world.position(other).y > -0.01);
    world.0.with(|scene| scene.destroy(id));
    world.step();
    assert!(world.0.scene().objects_collide(floor, id));
    world.0.with(|scene| scene.set_objects_collide(floor, id, false));
    assert_eq!(world.errors_in(file!()).len(), 1);
}

#[test]
fn a_body_that_never_sleeps_goes_on_hearing_stays() {
    let (mut world, [_, id]) =
        world([floor(), cube("box", Body::dynamic().never_sleeping()).with(ear())]);
    for can_sleep in [true, false, true] {
        world.steps(60);
        assert_eq!(world.step().len(), usize::from(can_sleep));
        world.push(id, |body| body.set_can_sleep(can_sleep));
    }
}
