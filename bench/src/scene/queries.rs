//! Queries among 100,000 colliders, beside the same in Rapier alone.

use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::physics::{Body, Collider, Filter, Probe};
use meanwhile_scene::{PlayerLoop, Prefab, Scene};
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{
    Ball, ColliderBuilder, PhysicsWorld, Pose, QueryFilter, Ray, RigidBodyBuilder,
};

use crate::measure::{best_of, random, time_each};
use crate::table::{Table, Target};

const COLLIDERS: usize = 100_000;
const QUERIES: usize = 10_000;
/// The side of the cube that they are scattered in.
const SPACE: f32 = 150.0;
const RANGE: f32 = 60.0;
const BLAST: f32 = 4.0;
const BALL: f32 = 0.5;

fn points(mut seed: u64) -> impl Iterator<Item = Vec3> {
    let mut next = move || ((random(&mut seed) % 100_000) as f32 / 100_000.0 - 0.5) * SPACE;
    std::iter::repeat_with(move || vec3(next(), next(), next()))
}

/// Boxes and spheres by turns, and half of each have bodies.
fn worlds() -> (PlayerLoop, PhysicsWorld) {
    let (mut player, mut world) = (PlayerLoop::new(()), PhysicsWorld::new());
    for (n, at) in points(1).take(COLLIDERS).enumerate() {
        let (ours, theirs) = match n % 2 {
            0 => (Collider::cuboid(Vec3::ONE), ColliderBuilder::cuboid(0.5, 0.5, 0.5)),
            _ => (Collider::sphere(0.5), ColliderBuilder::ball(0.5)),
        };
        let prefab = Prefab::new("rock").at(at).collider(ours);
        if n % 4 < 2 {
            player.with(|scene| scene.spawn(prefab));
            world.insert_collider(theirs.translation(at), None);
        } else {
            player.with(|scene| scene.spawn(prefab.body(Body::kinematic())));
            world.insert(RigidBodyBuilder::kinematic_position_based().translation(at), theirs);
        }
    }
    player.frame(0.02);
    world.step();
    (player, world)
}

/// Each is given an origin and a direction, and says how many colliders it found.
type Contest =
    (&'static str, fn(&mut Scene, Vec3, Vec3) -> usize, fn(&PhysicsWorld, Vec3, Vec3) -> usize);

const CONTESTS: [Contest; 4] = [
    (
        "Scene: a ray among 100,000 colliders",
        |scene, at, way| {
            scene.cast(Probe::point(at), way, RANGE, &Filter::all()).into_iter().count()
        },
        |world, at, way| {
            world
                .cast_ray_and_get_normal(&Ray::new(at, way), RANGE, true, QueryFilter::new())
                .into_iter()
                .count()
        },
    ),
    (
        "Scene: the same, for all hits",
        |scene, at, way| scene.cast_all(Probe::point(at), way, RANGE, &Filter::all()).len(),
        |world, at, way| {
            world
                .intersect_ray(Ray::new(at, way), RANGE, true, QueryFilter::new())
                .collect::<Vec<_>>()
                .len()
        },
    ),
    (
        "Scene: the same, casting a sphere",
        |scene, at, way| {
            scene.cast(Probe::sphere(at, BALL), way, RANGE, &Filter::all()).into_iter().count()
        },
        |world, at, way| {
            let (pose, options) =
                (Pose::from_translation(at), ShapeCastOptions::with_max_time_of_impact(RANGE));
            world
                .cast_shape(&pose, way, &Ball::new(BALL), options, QueryFilter::new())
                .into_iter()
                .count()
        },
    ),
    (
        "Scene: the same, overlapping a sphere",
        |scene, at, _| scene.overlap(Probe::sphere(at, BLAST), &Filter::all()).len(),
        |world, at, _| {
            let (pose, ball) = (Pose::from_translation(at), Ball::new(BLAST));
            world.intersect_shape(pose, &ball, QueryFilter::new()).collect::<Vec<_>>().len()
        },
    ),
];

pub fn run(table: &mut Table) {
    let (mut player, world) = worlds();
    // From outside every collider, as the two differ on what a query starts in.
    let is_clear = |&at: &Vec3| {
        let ball = Ball::new(BALL * 1.1);
        world
            .intersect_shape(Pose::from_translation(at), &ball, QueryFilter::new())
            .next()
            .is_none()
    };
    let asks: Vec<_> =
        points(2).filter(is_clear).zip(points(3).map(Vec3::normalize)).take(QUERIES).collect();
    let time = |found: &mut usize, ask: &mut dyn FnMut(Vec3, Vec3) -> usize| {
        time_each(|| {
            *found = asks.iter().map(|&(at, way)| ask(at, way)).sum();
            QUERIES as u64
        })
    };
    for (workload, by_scene, by_rapier) in CONTESTS {
        let (mut we_found, mut it_found) = (0, 0);
        let [ours, alone] = best_of([
            &mut || {
                player.with(|scene| time(&mut we_found, &mut |at, way| by_scene(scene, at, way)))
            },
            &mut || time(&mut it_found, &mut |at, way| by_rapier(&world, at, way)),
        ]);
        // We bring a direction to unit length again, and that rounding can turn a graze into a miss.
        assert!(
            we_found > QUERIES / 2 && we_found.abs_diff(it_found) <= 2,
            "{workload}: {we_found}, {it_found}"
        );
        table.compare(workload, "ns", ours, ("Rapier alone", alone), Target::Ratio(1.3));
    }
}
