//! Ray casts.

use glam::Vec3;
use rapier3d::prelude::Ray;

use super::Physics;
use super::contact::Owners;
use super::limits::{self, ANY};
use super::nearby::pose_of;
use crate::{ObjectId, Scene};

/// Longer than any line between two things within the limits.
const FURTHEST: f32 = 1e10;

/// Where a ray met a collider.
#[derive(Clone, PartialEq, Debug)]
pub struct RayHit {
    owners: Owners,
    point: Vec3,
    normal: Vec3,
    distance: f32,
}

impl RayHit {
    /// The object with the collider's body, or the collider's own if it is static.
    pub fn object(&self) -> ObjectId {
        self.owners.whole
    }

    /// The object that the collider is on.
    pub fn collider(&self) -> ObjectId {
        self.owners.collider
    }

    /// The point on its surface, in the world.
    pub fn point(&self) -> Vec3 {
        self.point
    }

    /// The way that the surface faces there, of unit length.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// How far that is from the ray's origin.
    pub fn distance(&self) -> f32 {
        self.distance
    }
}

impl<G: 'static> Scene<G> {
    /// The nearest collider along a ray, solid or trigger, on one of the layers in the mask. One that
    /// the ray starts inside is passed over.
    ///
    /// It sees the scene as it is now, with no need of a step. `direction` can have any length but zero,
    /// and `max_distance` can be infinite. A ray that makes no sense is reported, and hits nothing.
    ///
    /// ```
    /// # use meanwhile_scene::{ALL_LAYERS, PlayerLoop, Prefab, glam::Vec3, physics::Collider};
    /// # PlayerLoop::new(()).with(|scene| {
    /// let rock = scene.spawn(Prefab::new("rock").collider(Collider::sphere(1.0)));
    /// let hit = scene.raycast(Vec3::Y * 5.0, Vec3::NEG_Y, 10.0, ALL_LAYERS).unwrap();
    /// assert_eq!((hit.object(), hit.distance()), (rock, 4.0));
    /// # });
    /// ```
    #[track_caller]
    pub fn raycast(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        layer_mask: u32,
    ) -> Option<RayHit> {
        match checked_ray(origin, direction, max_distance) {
            Ok(ray) => {
                self.sync_physics();
                self.physics.cast(&ray, max_distance, layer_mask)
            }
            Err(why) => {
                self.remote.report_error(format!("a ray was not cast: {why}"));
                None
            }
        }
    }

    /// The object that hears the mouse hooks for a ray from the pointer. The ray is not the user's own,
    /// so a senseless one is not reported.
    pub(crate) fn pick(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        layer_mask: u32,
    ) -> Option<ObjectId> {
        checked_ray(origin, direction, max_distance).ok()?;
        self.raycast(origin, direction, max_distance, layer_mask).map(|hit| hit.object())
    }
}

fn checked_ray(origin: Vec3, direction: Vec3, max_distance: f32) -> Result<Ray, String> {
    limits::vector("its origin", origin, ANY)?;
    if max_distance.is_nan() || max_distance <= 0.0 {
        return Err(format!("its distance must be above zero, not {max_distance}"));
    }
    let unit = (direction / direction.abs().max_element()).try_normalize();
    let why = || format!("its direction must be finite and not zero, not {direction}");
    Ok(Ray::new(origin, unit.ok_or_else(why)?))
}

impl Physics {
    fn cast(&mut self, ray: &Ray, max_distance: f32, layer_mask: u32) -> Option<RayHit> {
        let (world, max_distance) = (&self.world, max_distance.min(FURTHEST).next_up());
        self.recent.catch_up(world);
        let test = |index, nearest| {
            let (collider, _) = world.colliders.get_unknown_gen(index)?;
            let (shape, pose) = (collider.shape(), pose_of(world, collider));
            let is_wanted = collider.collision_groups().memberships.bits() & layer_mask != 0;
            let is_seen = is_wanted && !shape.contains_point(&pose, ray.origin);
            is_seen.then(|| shape.cast_ray_and_get_normal(&pose, ray, nearest, true))?
        };
        let (index, hit) = self
            .trees()
            .filter_map(|tree| {
                tree.find_best(max_distance, |node, most| node.cast_ray(ray, most), test)
            })
            .min_by(|first, second| first.1.time_of_impact.total_cmp(&second.1.time_of_impact))?;
        let owners = Owners::of(world.colliders.get_unknown_gen(index)?.0, &world.bodies);
        let distance = hit.time_of_impact;
        Some(RayHit { owners, point: ray.point_at(distance), normal: hit.normal, distance })
    }
}
