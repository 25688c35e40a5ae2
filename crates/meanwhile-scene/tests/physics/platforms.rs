//! Bodies on one-way platforms and on lifts.

use meanwhile_scene::animation::{Clip, Track};

use crate::support::*;

fn ledge(x: f32) -> Prefab {
    Prefab::new("ledge")
        .at(vec3(x, 2.0, 0.0))
        .collider(Collider::cuboid(vec3(4.0, 0.2, 4.0)).one_way())
}

fn shapes() -> [Collider; 3] {
    [Collider::cuboid(Vec3::ONE), Collider::sphere(0.5), Collider::capsule(0.3, 1.0)]
}

fn jumper(shape: Collider, velocity: Vec3) -> Prefab {
    let body = Body::dynamic_2d().with_locked_rotation([true; 3]).with_velocity(velocity);
    Prefab::new("jumper")
        .body(body)
        .collider(shape.with_friction(0.0).with_friction_combine(Combine::Min))
}

#[test]
fn a_body_goes_up_through_a_one_way_platform_and_lands_on_it() {
    for shape in shapes() {
        for speed in [7.5, 12.0, 40.0] {
            let (mut world, [_, id]) =
                world([ledge(0.0), jumper(shape, Vec3::Y * speed).with(ear())]);
            let mut log = world.steps(speed as usize * 11 + 70);
            log.dedup();
            assert_eq!(
                log,
                ["jumper CollisionEnter ledge", "jumper CollisionStay ledge"],
                "{speed}"
            );
            assert_near(world.position(id), Vec3::Y * 2.6);
        }
    }
}

#[test]
fn a_short_jump_falls_back_and_a_side_is_no_wall() {
    for shape in shapes() {
        let (mut world, [_, short, sideways]) = world([
            ledge(0.0),
            jumper(shape, Vec3::Y * 6.8).with(ear()),
            jumper(shape, vec3(30.0, 0.0, 0.0)).at(vec3(-4.0, 2.0, 1.5)).with(ear()),
        ]);
        assert_eq!(world.steps(80), NOTHING);
        assert!(world.position(short).y < 0.0 && world.position(sideways).x > 40.0);
    }
}

#[test]
fn a_body_walks_along_one_way_platforms_and_drops_through_on_request() {
    let walker = jumper(shapes()[0], Vec3::X * 4.0).at(Vec3::Y * 2.6);
    let (mut world, [_, second, id]) = world([ledge(0.0), ledge(4.0), walker]);
    world.steps(50);
    assert!(world.position(id).abs_diff_eq(vec3(4.0, 2.6, 0.0), 0.02), "{}", world.position(id));
    world.push(id, |body| body.set_velocity(Vec3::ZERO));
    world.steps(50);
    world.0.with(|scene| scene.set_objects_collide(id, second, false));
    world.steps(12);
    world.0.with(|scene| scene.set_objects_collide(id, second, true));
    world.steps(38);
    assert!(world.position(id).y < -2.0);
}

#[test]
fn a_one_way_lift_picks_up_a_body_and_carries_it() {
    let (mut world, [_, lift, id]) = world([
        floor(),
        ledge(0.0).at(Vec3::NEG_Y).body(Body::kinematic()),
        jumper(shapes()[0], Vec3::ZERO),
    ]);
    world.steps(50);
    for _ in 0..100 {
        world.act(lift, |it| it.translate(Vec3::Y * 2.0 * STEP));
        world.step();
    }
    assert!((world.position(id).y - 3.6).abs() < 0.03, "{}", world.position(id));
}

#[test]
fn a_teleported_lift_throws_nothing() {
    for is_nested in [false, true] {
        let deck = floor().at(Vec3::ZERO).body(Body::kinematic().interpolated());
        let lift = if is_nested { Prefab::new("shaft").child(deck) } else { deck };
        let (mut world, [lift, id]) = world([lift.at(Vec3::NEG_Y), cube("rider", Body::dynamic())]);
        world.steps(10);
        world.act(lift, |it| it.teleport(Vec3::Y * 9.0));
        world.steps(5);
        assert_eq!(world.probe(9.0, 0.0).map(|it| it.1), Some(9.5));
        assert!(world.body(id).velocity().abs_diff_eq(Vec3::NEG_Y * 0.98, 0.01));
        // It travels again afterwards.
        world.act(lift, |it| it.teleport(Vec3::NEG_Y * 1.05));
        world.steps(10);
        world.act(lift, |it| it.translate(Vec3::Y * 0.1));
        world.step();
        assert!(world.body(id).velocity().y > 4.0);
    }
}

#[test]
fn a_lift_that_is_skipped_throws_nothing_and_carries_characters_and_children() {
    let lift =
        Prefab::new("lift").body(Body::kinematic()).collider(Collider::cuboid(vec3(8.0, 1.0, 4.0)));
    let hero =
        Prefab::new("hero").collider(Collider::capsule(0.4, 2.0)).character(Character::new());
    let [loose, cargo] = [-2.0, 2.0].map(|x| cube("crate", Body::dynamic()).at(vec3(x, 1.0, 0.0)));
    let (mut world, [lift, hero, loose, cargo]) =
        world([lift, hero.at(Vec3::Y * 1.6), loose, cargo]);
    let stand = |world: &mut World| {
        for _ in 0..10 {
            world.act(hero, |cx| _ = cx.move_character(Vec3::NEG_Y * 0.1));
            world.step();
        }
    };
    stand(&mut world);
    let before = world.position(hero);
    let rise =
        Clip::new("rise", [Track::position([(0.0, Vec3::ZERO), (9.0, Vec3::Y * 4.0)])]).unwrap();
    world.act(cargo, |cx| cx.set_parent(lift).unwrap());
    world.act(lift, |cx| {
        cx.play(&rise);
        cx.set_skipping(true);
    });
    stand(&mut world);
    assert_near(world.position(hero), before + Vec3::Y * 4.0);
    assert_near(world.position(cargo), vec3(2.0, 5.0, 0.0));
    assert!(world.position(loose).y < 1.0);
}
