//! Ray casts.

use crate::support::*;

#[test]
fn a_ray_finds_the_nearest_collider_within_its_reach_and_layers() {
    let near = Prefab::new("near")
        .at(Vec3::X * 3.0)
        .collider(Collider::sphere(1.0).with_layer(4).trigger());
    let shield = Prefab::new("shield").at(Vec3::X * 6.0).collider(Collider::cuboid(Vec3::ONE));
    let knight = Prefab::new("knight").body(Body::kinematic()).child(shield);
    let (mut world, [_, near, knight]) = world([ball("self"), near, knight]);
    for _ in 0..2 {
        world.0.with(|scene| {
            let mut cast =
                |reach, layers| scene.raycast(Vec3::ZERO, Vec3::X * 1e-30, reach, layers);
            let hit = cast(f32::INFINITY, ALL_LAYERS).unwrap();
            assert_eq!((hit.object(), hit.collider(), hit.distance()), (near, near, 2.0));
            assert_eq!(
                (cast(1.9, ALL_LAYERS), cast(9.0, 0), cast(9.0, 1 << 5)),
                (None, None, None)
            );
            let hit = cast(5.5, !(1 << 4)).unwrap();
            assert_eq!(
                (hit.object(), hit.point(), hit.normal()),
                (knight, Vec3::X * 5.5, Vec3::NEG_X)
            );
            assert_eq!(scene.find_named("shield"), Some(hit.collider()));
        });
        world.step();
    }
}

#[test]
fn a_ray_sees_every_change_while_time_stands_still() {
    for body in [
        None,
        Some(Body::fixed()),
        Some(Body::kinematic()),
        Some(Body::dynamic().with_gravity_scale(0.0)),
    ] {
        let rock = || {
            body.into_iter().fold(Prefab::new("rock").collider(Collider::sphere(0.5)), Prefab::body)
        };
        let (mut world, [parent]) = world([Prefab::new("parent")]);
        let old = world.act(parent, |it| it.spawn_child(rock()));
        world.steps(2);
        world.0.with(|scene| scene.set_time_scale(0.0));
        let new = world.spawn(rock().at(Vec3::Z * 5.0));
        for x in [3.0, 6.0] {
            world.act(parent, |it| it.set_position(Vec3::X * x));
            world.step();
            let found = [(x - 3.0, 0.0), (x, 0.0), (0.0, 5.0)].map(|(x, z)| world.probe(x, z));
            assert_eq!(found, [None, Some((old, 0.5)), Some((new, 0.5))], "{body:?}");
        }
        world.act(new, |it| it.destroy());
        world.act(parent, |it| it.set_active(false));
        assert_eq!([world.probe(6.0, 0.0), world.probe(0.0, 5.0)], [None, None]);
        world.act(parent, |it| it.set_active(true));
        assert_eq!(world.probe(6.0, 0.0), Some((old, 0.5)));
    }
}

#[test]
fn a_ray_sees_a_body_where_the_last_step_left_it() {
    let body =
        Body::dynamic().with_gravity_scale(0.0).with_velocity(Vec3::X * 100.0).interpolated();
    let (mut world, [id]) = world([ball("ball").body(body)]);
    world.steps(2);
    assert_eq!([world.probe(2.0, 0.0), world.probe(4.0, 0.0)], [None, Some((id, 0.5))]);
}

#[test]
fn rays_find_each_of_many_colliders_that_move_between_casts() {
    let (mut world, []) = world([]);
    let ids: Vec<_> =
        (0..300).map(|n| world.spawn(ball("ball").at(Vec3::X * 2.0 * n as f32))).collect();
    for (round, z) in [0.0, 7.0, -30.0, 2.0].into_iter().enumerate() {
        for (n, &id) in ids.iter().enumerate() {
            let x = 2.0 * ((n + round * 71) % 300) as f32;
            world.act(id, |it| it.set_position(vec3(x, 0.0, z)));
            assert_eq!(world.probe(x, z), Some((id, 0.5)));
        }
        world.steps(round / 2);
    }
}

#[test]
fn a_ray_from_very_far_still_has_a_normal() {
    let (mut world, _) = world([ball("ball").at(Vec3::Y * 3.0)]);
    let hit = world.0.with(|it| it.raycast(Vec3::Y * 1e9, Vec3::NEG_Y, f32::INFINITY, ALL_LAYERS));
    assert_eq!(hit.unwrap().normal(), Vec3::Y);
}
