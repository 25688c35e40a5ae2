//! Which builds can read each other's images.
//!
//! A game's own lock file picks the patch versions of Rapier and Parry, and any crate in it can turn on their
//! features. Rapier tells its version, but neither tells its features, and Parry tells nothing. So the tag also has the
//! checksum of a small world after a few steps, which changes with the layout of their types, and with their arithmetic.

use std::sync::LazyLock;

use glam::{Vec3, vec3};
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, RevoluteJointBuilder, RigidBodyBuilder, SharedShape,
};

use super::bytes::bytes_of;
use crate::physics::mesh::{hull, surface};

/// That of our own lock file.
const PARRY: &str = "0.31.1";

pub(super) fn ours() -> &'static str {
    static TAG: LazyLock<String> = LazyLock::new(|| {
        let (scene, rapier, bits) = (env!("CARGO_PKG_VERSION"), rapier3d::VERSION, usize::BITS);
        let sample = crc32fast::hash(&bytes_of(&sample()));
        format!(
            "meanwhile-scene {scene}, rapier3d {rapier}, parry3d {PARRY}, {bits} bits, sample {sample:08x}"
        )
    });
    &TAG
}

/// Every kind of shape, in a row on a mesh, with a trigger and a joint.
fn sample() -> PhysicsWorld {
    let corners = vec![vec3(-9.0, 0.0, -9.0), vec3(0.0, 0.0, 9.0), vec3(9.0, 0.0, -9.0)];
    let ground = surface(corners, vec![[0, 1, 2]]).expect("it has an area");
    let spike = hull(&[Vec3::NEG_Y * 0.5, Vec3::X * 0.5, Vec3::Z, Vec3::NEG_X * 0.5])
        .expect("it has a volume");
    let shapes = [
        SharedShape::ball(0.5),
        SharedShape::cuboid(0.5, 0.5, 0.5),
        SharedShape::capsule_y(0.1, 0.4),
        spike,
    ];

    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::new(ground), None);
    world.insert_collider(ColliderBuilder::ball(1.0).sensor(true), None);
    let mut x = -2.0;
    let bodies = shapes.map(|shape| {
        x += 0.875;
        let body = RigidBodyBuilder::dynamic().translation(vec3(x, 0.5, 0.0)).angvel(Vec3::ONE);
        world.insert(body, ColliderBuilder::new(shape)).0
    });
    let hinge = RevoluteJointBuilder::new(Vec3::X).local_anchor1(Vec3::X * 0.875);
    world.impulse_joints.insert(bodies[0], bodies[1], hinge, false);
    (0..3).for_each(|_| world.step());
    world
}
