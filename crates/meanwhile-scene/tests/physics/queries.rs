//! Overlaps, casts of solids, and filters.

use std::f32::consts::FRAC_PI_2;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

fn post(x: f32, collider: Collider) -> Prefab {
    Prefab::new("post").at(Vec3::X * x).collider(collider)
}

fn overlapped(world: &mut World, probe: Probe, filter: &Filter) -> Vec<ObjectId> {
    world.0.with(|scene| scene.overlap(probe, filter)).iter().map(|it| it.collider()).collect()
}

#[test]
fn each_probe_overlaps_what_it_reaches() {
    let (mut world, ids) = world([0.0, 2.0, 4.0].map(|x| post(x, Collider::sphere(0.5))));
    let lying = Quat::from_rotation_z(FRAC_PI_2);
    for (probe, count) in [
        (Probe::point(Vec3::X * 0.4), 1),
        (Probe::point(vec3(0.4, 0.4, 0.0)), 0),
        (Probe::sphere(Vec3::ZERO, 1.6), 2),
        (Probe::cuboid(Vec3::ZERO, vec3(7.2, 1.0, 1.0)), 3),
        (Probe::capsule(Vec3::ZERO, 0.2, 4.0), 1),
        (Probe::capsule(Vec3::ZERO, 0.2, 4.0).rotated(lying), 2),
    ] {
        assert_eq!(overlapped(&mut world, probe, &Filter::all()), ids[..count], "{probe:?}");
    }
}

#[test]
fn a_filter_applies_to_every_query() {
    let shape = Collider::sphere(0.5);
    let (mut world, [plain, layered, trigger, cart]) = world([
        post(0.0, shape),
        post(2.0, shape.with_layer(3)),
        post(4.0, shape.trigger()),
        Prefab::new("cart").body(Body::kinematic()).child(post(6.0, shape)),
    ]);
    let wheel = world.act(cart, |it| it.children().next().unwrap());
    for (filter, seen) in [
        (Filter::all(), vec![plain, layered, trigger, wheel]),
        (Filter::all().on_layers(1 << 3), vec![layered]),
        (Filter::all().without_triggers(), vec![plain, layered, wheel]),
        (Filter::all().without_solids(), vec![trigger]),
        (Filter::all().without(cart).without(plain), vec![layered, trigger]),
        (Filter::all().without(wheel), vec![plain, layered, trigger]),
    ] {
        assert_eq!(overlapped(&mut world, Probe::sphere(Vec3::ZERO, 9.0), &filter), seen);
        for probe in [Probe::point(Vec3::X * -5.0), Probe::sphere(Vec3::X * -5.0, 1.0)] {
            let all = world.0.with(|it| it.cast_all(probe, Vec3::X, f32::INFINITY, &filter));
            assert_eq!(all.iter().map(|it| it.collider()).collect::<Vec<_>>(), seen);
            let first = world.0.with(|it| it.cast(probe, Vec3::X, f32::INFINITY, &filter));
            assert_eq!(first.as_ref(), all.first());
        }
        world.step();
    }
}

#[test]
fn a_solid_stops_where_it_touches() {
    let tilt = Quat::from_rotation_y(1.0);
    let (mut world, [id]) = world([floor().rotated(tilt)]);
    let at = vec3(3.0, 4.5, 1.0);
    for probe in
        [Probe::sphere(at, 1.0), Probe::cuboid(at, Vec3::splat(2.0)), Probe::capsule(at, 0.3, 2.0)]
    {
        let mut cast =
            |most| world.0.with(|it| it.cast(probe, Vec3::NEG_Y * 7.0, most, &Filter::all()));
        assert_eq!(cast(3.9), None);
        let hit = cast(4.1).unwrap();
        assert_eq!(hit.object(), id);
        assert_near(hit.normal(), Vec3::Y);
        assert_near(vec3(hit.distance(), hit.point().y, 0.0), vec3(4.0, -0.5, 0.0));
    }
}

#[test]
fn a_solid_that_starts_in_a_collider_hits_it_only_going_deeper() {
    let (mut world, _) = world([floor()]);
    let probe = Probe::sphere(Vec3::ZERO, 0.6);
    let hits = [Vec3::NEG_Y, Vec3::Y]
        .map(|way| world.0.with(|it| it.cast(probe, way, 1.0, &Filter::all())));
    assert_eq!(hits.map(|it| it.map(|it| it.distance())), [Some(0.0), None]);
}

#[test]
fn a_senseless_query_is_reported_and_finds_nothing() {
    let (mut world, _) = world([floor()]);
    let (all, sound) = (Filter::all(), Probe::sphere(Vec3::ZERO, 1.0));
    for probe in [
        Probe::point(Vec3::NAN),
        Probe::sphere(Vec3::ZERO, 0.0),
        Probe::sphere(Vec3::ZERO, f32::INFINITY),
        Probe::cuboid(Vec3::ZERO, vec3(1.0, -1.0, 1.0)),
        Probe::capsule(Vec3::ZERO, 1.0, f32::NAN),
        sound.rotated(Quat::from_array([0.0; 4])),
        sound.rotated(Quat::NAN),
    ] {
        world.0.with(|scene| {
            assert_eq!(scene.overlap(probe, &all), []);
            assert_eq!(scene.cast(probe, Vec3::NEG_Y, 9.0, &all), None);
            assert_eq!(scene.cast_all(probe, Vec3::NEG_Y, 9.0, &all), []);
        });
        assert_eq!(world.errors_in(file!()).len(), 3, "{probe:?}");
    }
    for (way, most) in [(Vec3::ZERO, 1.0), (Vec3::NAN, 1.0), (Vec3::Y, f32::NAN), (Vec3::Y, -1.0)] {
        assert_eq!(world.0.with(|scene| scene.cast_all(sound, way, most, &all)), []);
        assert!(world.errors_in(file!())[0].starts_with("a shape was not cast: its di"));
    }
}

#[test]
fn queries_agree_with_geometry_while_spheres_move_between_steps() {
    let point = || prop::array::uniform3(-3.0_f32..3.0).prop_map(Vec3::from_array);
    let turns = prop::collection::vec((0..12_usize, point(), any::<bool>(), point()), 1..30);
    let config = Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(18),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&turns, |turns| {
        let (mut world, ids) = world(std::array::from_fn::<_, 12, _>(|n| {
            let post = post(n as f32 - 6.0, Collider::sphere(0.5));
            if n % 2 == 0 { post.body(Body::kinematic()) } else { post }
        }));
        for (mover, to, steps, from) in turns {
            world.act(ids[mover], |it| it.translate(to * 0.3));
            world.steps(usize::from(steps));
            let near = |it: &ObjectId| world.position(*it).distance(from) < 2.5;
            let expected: Vec<_> = ids.into_iter().filter(near).collect();
            assert_eq!(overlapped(&mut world, Probe::sphere(from, 2.0), &Filter::all()), expected);

            let probe = Probe::sphere(from.with_x(-50.0), 2.0);
            let hits = world.0.with(|it| it.cast_all(probe, Vec3::X, 99.0, &Filter::all()));
            let beside = |it: &&ObjectId| (world.position(**it) - from).with_x(0.0).length() < 2.5;
            assert_eq!(hits.len(), ids.iter().filter(beside).count());
            assert!(hits.is_sorted_by_key(|it| it.distance()));
        }
        Ok(())
    });
    outcome.unwrap();
}
