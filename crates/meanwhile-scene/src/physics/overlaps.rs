//! Overlap queries.

use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::{Aabb, Collider, Pose};

use super::contact::Owners;
use super::nearby::pose_of;
use super::table::serial_in;
use super::{Filter, Found, Physics, Probe};
use crate::Scene;

impl<G: 'static> Scene<G> {
    /// The colliders that a probe overlaps, in the order they were added. An object is there once for
    /// each of its colliders.
    ///
    /// It sees the scene as it is now. A probe that makes no sense is reported, and finds nothing.
    ///
    /// ```
    /// # use meanwhile_scene::physics::{Collider, Filter, Probe};
    /// # use meanwhile_scene::{PlayerLoop, Prefab, glam::Vec3};
    /// # PlayerLoop::new(()).with(|scene| {
    /// let orc = scene.spawn(Prefab::new("orc").at(Vec3::X * 3.0).collider(Collider::sphere(0.5)));
    /// let blast = scene.overlap(Probe::sphere(Vec3::ZERO, 4.0), &Filter::all());
    /// assert_eq!(blast[0].object(), orc);
    /// # });
    /// ```
    #[track_caller]
    pub fn overlap(&mut self, probe: Probe, filter: &Filter) -> Vec<Found> {
        let pose = match probe.checked_pose() {
            Ok(pose) => pose,
            Err(why) => {
                self.remote.report_error(format!("an overlap was not tested: {why}"));
                return Vec::new();
            }
        };
        let physics = self.ready_for_queries();
        let of_solid = probe.shape.and_then(|shape| {
            shape.lend(|solid| {
                physics.find(&solid.compute_aabb(&pose), filter, |it, at| {
                    intersection_test(&pose, solid, at, it.shape()).is_ok_and(|it| it.intersecting)
                })
            })
        });
        let point = pose.translation;
        of_solid.unwrap_or_else(|| {
            physics.find(&Aabb::new(point, point), filter, |it, at| encloses(it, at, point))
        })
    }
}

/// A mesh of triangles has no inside.
#[inline]
pub(super) fn encloses(collider: &Collider, pose: &Pose, point: glam::Vec3) -> bool {
    collider.shape().contains_point(pose, point) && collider.shape().as_trimesh().is_none()
}

impl Physics {
    #[inline]
    fn find(
        &self,
        bounds: &Aabb,
        filter: &Filter,
        is_hit: impl Fn(&Collider, &Pose) -> bool,
    ) -> Vec<Found> {
        let (world, mut found) = (&self.world, Vec::new());
        self.for_each_near(bounds, |_, it| {
            if filter.sees(it, &world.bodies) && is_hit(it, &pose_of(world, it)) {
                found.push(Found {
                    owners: Owners::of(it, &world.bodies),
                    serial: serial_in(it.user_data),
                });
            }
        });
        found.sort_unstable_by_key(|it| it.serial);
        found
    }
}
