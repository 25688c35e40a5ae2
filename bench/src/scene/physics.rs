//! 1,000 cubes that fall into a heap: whole frames of the scene, beside steps of Rapier alone.

use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::physics::{Body, Collider, Collision};
use meanwhile_scene::{Behaviour, Object, PlayerLoop, Prefab};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

use crate::measure::{best_of, random, time_each};
use crate::table::{Table, Target};

const STEP: f32 = 0.02;
/// Few enough that the heap is still moving at the end.
const STEPS: u64 = 150;
const FLOOR: Vec3 = vec3(200.0, 1.0, 200.0);

/// Ten by ten by ten, and out of line so that the columns topple.
fn starts() -> impl Iterator<Item = Vec3> {
    let mut seed = 1;
    (0..1_000).map(move |n| {
        let mut nudge = || (random(&mut seed) % 100) as f32 * 0.006;
        let cell = vec3((n % 10) as f32, (n / 100 + 1) as f32, (n / 10 % 10) as f32);
        cell * 1.7 + vec3(nudge(), 0.0, nudge())
    })
}

/// Counts its collisions in the game's data.
struct Counter;

impl Behaviour<u64> for Counter {
    fn on_collision_enter(&mut self, cx: &mut Object<u64>, _: &Collision) {
        *cx.game() += 1;
    }
}

/// Microseconds a frame, and where the cubes end up.
fn by_scene(is_listening: bool) -> (f64, Vec<Vec3>) {
    let mut player = PlayerLoop::new(0);
    let cubes: Vec<_> = player.with(|scene| {
        scene.spawn(Prefab::new("floor").collider(Collider::cuboid(FLOOR)));
        let cube = |start| {
            let cube = Prefab::new("cube").at(start).body(Body::dynamic());
            let cube = cube.collider(Collider::cuboid(Vec3::ONE));
            scene.spawn(if is_listening { cube.with(Counter) } else { cube })
        };
        starts().map(cube).collect()
    });
    let time = time_each(|| {
        (0..STEPS).for_each(|_| player.frame(STEP));
        STEPS
    });
    assert_eq!(player.scene().game > 1_000, is_listening);
    let position = |id| player.scene().look(id).unwrap().position();
    (time / 1e3, cubes.into_iter().map(position).collect())
}

fn by_rapier() -> (f64, Vec<Vec3>) {
    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = STEP;
    let cuboid = |half: Vec3| ColliderBuilder::cuboid(half.x, half.y, half.z).friction(0.6);
    world.insert_collider(cuboid(FLOOR / 2.0), None);
    let cube = |start| {
        let body = RigidBodyBuilder::dynamic().translation(start).angular_damping(0.05);
        world.insert(body.allow_fast_rotation(true), cuboid(Vec3::splat(0.5))).0
    };
    let cubes: Vec<_> = starts().map(cube).collect();
    let time = time_each(|| {
        (0..STEPS).for_each(|_| world.step());
        STEPS
    });
    assert!(world.islands.num_active_bodies() > 500);
    (time / 1e3, cubes.into_iter().map(|cube| world.bodies[cube].translation()).collect())
}

pub fn run(table: &mut Table) {
    let heap = by_rapier().1;
    let checked = |(time, cubes): (f64, Vec<Vec3>)| {
        assert!(cubes == heap, "the contenders simulated different worlds");
        time
    };
    let [plain, listening, alone] =
        best_of([&mut || checked(by_scene(false)), &mut || checked(by_scene(true)), &mut || {
            checked(by_rapier())
        }]);
    for (workload, ours) in [
        ("Scene: a step of 1,000 colliding bodies", plain),
        ("Scene: the same, each with OnCollisionEnter", listening),
    ] {
        table.compare(workload, "µs", ours, ("Rapier alone", alone), Target::Ratio(1.3));
    }
}
