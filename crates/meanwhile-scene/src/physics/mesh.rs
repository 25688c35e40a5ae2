//! Convex hulls and triangle meshes.

use std::fmt;
use std::panic::Location;

use glam::Vec3;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::{SharedShape, TriMeshFlags};

use super::limits::{self, SIZE, Verdict};
use crate::Error;

/// A hull that is thinner than this share of its length is flat.
const FLAT: f32 = 1e-5;

/// The shape of an object's [`Collider::mesh`](super::Collider::mesh). Clones share the data.
///
/// ```
/// use meanwhile_scene::physics::{Collider, CollisionMesh};
/// use meanwhile_scene::{Prefab, glam::Vec3};
///
/// let spike = CollisionMesh::convex_hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z])?;
/// let prefab: Prefab = Prefab::new("spike").collision_mesh(spike).collider(Collider::mesh());
/// # Ok::<(), meanwhile_scene::Error>(())
/// ```
#[derive(Clone)]
pub struct CollisionMesh(pub(super) SharedShape);

impl CollisionMesh {
    /// The smallest convex solid around these points.
    ///
    /// # Errors
    /// If a point makes no sense, or they all lie in one plane. The text names the caller's line.
    #[track_caller]
    pub fn convex_hull(points: impl IntoIterator<Item = Vec3>) -> Result<Self, Error> {
        let points = Vec::from_iter(points);
        Self::made("convex hull", check_points(&points).and_then(|()| hull(&points)))
    }

    /// A hollow surface that is solid from both sides, as for terrain. Each triangle has three indices
    /// into `vertices`, and any that has no area is left out.
    ///
    /// # Errors
    /// If a vertex or an index makes no sense, or no triangle has an area. The text names the caller's
    /// line.
    #[track_caller]
    pub fn triangles(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Error> {
        let (vertices, triangles) = (Vec::from_iter(vertices), Vec::from_iter(triangles));
        Self::made("mesh", check_points(&vertices).and_then(|()| surface(vertices, triangles)))
    }

    #[track_caller]
    fn made(what: &str, shape: Result<SharedShape, String>) -> Result<Self, Error> {
        let at = Location::caller();
        shape
            .map(Self)
            .map_err(|why| Error::Invalid(format!("{at}: the {what} was refused: {why}")))
    }

    /// Quickly rules out most scales at which [`scaled`](Self::scaled) would fail.
    pub(super) fn check_scale(&self, scale: Vec3) -> Verdict {
        let bounds = self.0.compute_local_aabb();
        let (size, reach) = (bounds.extents(), bounds.mins.abs().max(bounds.maxs.abs()));
        limits::number("a mesh's reach", (reach * scale.abs()).max_element(), SIZE)?;
        let sides =
            Vec3::select(size.cmpge(Vec3::splat(*SIZE.start())), size * scale.abs(), Vec3::ONE);
        limits::vector("a mesh's size", sides, *SIZE.start()..=f32::MAX)
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Result<SharedShape, String> {
        let scaled = |points: &[Vec3]| points.iter().map(|&it| it * scale).collect::<Vec<_>>();
        match (self.0.as_convex_polyhedron(), self.0.as_trimesh()) {
            (Some(solid), _) if scale != Vec3::ONE => hull(&scaled(solid.points())),
            (_, Some(mesh)) if scale != Vec3::ONE => {
                surface(scaled(mesh.vertices()), mesh.indices().to_vec())
            }
            _ => Ok(self.0.clone()),
        }
    }
}

pub(super) fn check_points(points: &[Vec3]) -> Verdict {
    if points.is_empty() {
        return Err("it has no points".to_owned());
    }
    points.iter().enumerate().try_for_each(|(index, &point)| {
        limits::vector("it", point, -SIZE.end()..=*SIZE.end())
            .map_err(|why| format!("point {index} is out of range: {why}"))
    })
}

pub(super) fn hull(points: &[Vec3]) -> Result<SharedShape, String> {
    let furthest = |away: &dyn Fn(Vec3) -> Vec3| {
        let offsets = points.iter().map(|&it| away(it - points[0]));
        offsets.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    };
    let length = furthest(&|it| it);
    let along = length.normalize_or_zero();
    let across = furthest(&|it| it.reject_from_normalized(along)).normalize_or_zero();
    let normal = along.cross(across);
    let depth = furthest(&|it| normal * it.dot(normal)).length();
    if depth < (length.length() * FLAT).max(*SIZE.start()) {
        return Err("its points lie in one plane, so it has no volume".to_owned());
    }
    let solid = try_convex_hull(points).ok();
    solid
        .and_then(|(points, faces)| SharedShape::convex_mesh(points, &faces))
        .ok_or_else(|| "its points are too close together to make faces".to_owned())
}

pub(super) fn surface(
    vertices: Vec<Vec3>,
    mut triangles: Vec<[u32; 3]>,
) -> Result<SharedShape, String> {
    let count = vertices.len();
    if let Some(at) = triangles.iter().position(|it| it.iter().any(|&it| it as usize >= count)) {
        return Err(format!(
            "triangle {at} is {:?}, but there are {count} vertices",
            triangles[at]
        ));
    }
    triangles.retain(|corners| {
        let [a, b, c] = corners.map(|it| vertices[it as usize]);
        (b - a).cross(c - a).length() > f32::EPSILON * (b - a).length() * (c - a).length()
    });
    if triangles.is_empty() {
        return Err("it has no triangle with an area".to_owned());
    }
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
    SharedShape::trimesh_with_flags(vertices, triangles, flags).map_err(|why| why.to_string())
}

impl fmt::Debug for CollisionMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CollisionMesh").field(&self.0.shape_type()).finish()
    }
}
