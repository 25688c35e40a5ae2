//! Convex hulls and triangle meshes.

use crate::support::*;

fn corners() -> [Vec3; 8] {
    std::array::from_fn(|n| {
        Vec3::from_array([1, 2, 4].map(|bit| if n & bit == 0 { -0.5 } else { 0.5 }))
    })
}

/// Level, and made of a strip of triangles along X.
pub(crate) fn terrain() -> Prefab {
    let vertices = (0..42).map(|n| vec3((n / 2) as f32 - 5.0, -0.5, (n % 2) as f32 * 4.0 - 2.0));
    let triangles = (0..20).flat_map(|n| [[0, 1, 2], [2, 1, 3]].map(|it| it.map(|it| it + 2 * n)));
    let mesh = CollisionMesh::triangles(vertices, triangles).unwrap();
    Prefab::new("terrain").collision_mesh(mesh).collider(Collider::mesh())
}

fn wedge() -> CollisionMesh {
    let side = [Vec3::ZERO, Vec3::X * 2.0, vec3(2.0, 2.0, 0.0)];
    CollisionMesh::convex_hull(side.into_iter().flat_map(|it| [it - Vec3::Z, it + Vec3::Z]))
        .unwrap()
}

#[test]
fn a_hull_slides_over_a_mesh_as_a_box_does_over_a_slab() {
    for (body, scale) in [(Body::dynamic(), 1.0), (Body::dynamic_2d(), -1.0)] {
        let hull = CollisionMesh::convex_hull(corners()).unwrap();
        let slider = Prefab::new("hull").body(body.with_velocity(Vec3::X * 5.0)).with(ear());
        let (mut world, [_, id]) = world([
            terrain().scaled(vec3(scale, 1.0, 1.0)),
            slider.collision_mesh(hull).collider(Collider::mesh()),
        ]);
        let log = world.steps(100);
        assert!(world.position(id).abs_diff_eq(Vec3::X * 2.12, 0.1), "{}", world.position(id));
        assert!(log[1..].iter().all(|it| it == "hull CollisionStay terrain"));
    }
}

#[test]
fn a_mesh_is_hollow_and_has_two_sides() {
    let (mut world, [id]) = world([terrain()]);
    world.0.with(|scene| {
        for side in [Vec3::Y, Vec3::NEG_Y] {
            let (at, all) = (vec3(0.3, -0.5, 0.0) + side, Filter::all());
            for probe in [Probe::point(at), Probe::sphere(at, 0.2), Probe::cuboid(at, Vec3::ONE)] {
                assert_eq!(scene.overlap(probe, &all), [], "{probe:?}");
                let hit = scene.cast(probe, -side, 9.0, &all).unwrap();
                assert_eq!(hit.object(), id);
                assert_near(hit.normal(), side);
            }
            assert_eq!(scene.overlap(Probe::sphere(at, 1.1), &all).len(), 1);
        }
    });
}

#[test]
fn a_mesh_stops_a_fast_ball_from_either_side() {
    for side in [Vec3::Y, Vec3::NEG_Y] {
        let (mut world, [_, id]) = world([terrain(), ball("ball").at(side * 7.0)]);
        world.push(id, |body| body.set_velocity(side * -100.0));
        world.steps(30);
        assert!((world.position(id).y + 0.5) * side.y > 0.45, "{}", world.position(id));
    }
}

#[test]
fn a_hull_follows_its_scale_its_mirror_and_its_replacement() {
    let (mut world, [id]) =
        world([Prefab::new("ramp").collision_mesh(wedge()).collider(Collider::mesh())]);
    assert_eq!(world.probe(1.5, 0.0), Some((id, 1.5)));
    world.act(id, |it| it.set_local_scale(vec3(-2.0, 1.0, 1.0)));
    assert_eq!((world.probe(1.5, 0.0), world.probe(-3.0, 0.0)), (None, Some((id, 1.5))));
    world.act(id, |it| it.set_collision_mesh(CollisionMesh::convex_hull(corners()).unwrap()));
    assert_eq!((world.probe(0.9, 0.0), world.probe(-3.0, 0.0)), (Some((id, 0.5)), None));
    for squash in [0.0, 2e-6] {
        world.act(id, |it| it.set_local_scale(vec3(9.0, squash, 9.0)));
        assert_eq!(world.probe(0.9, 0.0), Some((id, 0.5)));
        assert_eq!(world.errors_in(file!()).len(), 1);
    }
}

#[test]
fn a_senseless_mesh_is_refused_with_the_callers_line() {
    let square = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y];
    let tilted = square.map(|it| Quat::from_rotation_x(0.7) * it);
    for (mesh, why) in [
        (CollisionMesh::convex_hull([]), "no points"),
        (CollisionMesh::convex_hull([Vec3::ONE; 5]), "one plane"),
        (CollisionMesh::convex_hull([Vec3::ZERO, Vec3::ONE]), "one plane"),
        (CollisionMesh::convex_hull(tilted), "one plane"),
        (CollisionMesh::convex_hull(corners().into_iter().chain([Vec3::NAN])), "point 8"),
        (CollisionMesh::triangles([], []), "no points"),
        (CollisionMesh::triangles(square, []), "no triangle"),
        (CollisionMesh::triangles(square, [[0, 1, 1]]), "no triangle"),
        (CollisionMesh::triangles(square, [[0, 1, 2], [1, 2, 4]]), "triangle 1 is [1, 2, 4]"),
        (CollisionMesh::triangles([Vec3::INFINITY; 3], [[0, 1, 2]]), "point 0"),
    ] {
        let error = mesh.unwrap_err().to_string();
        assert!(error.starts_with(file!()) && error.contains(why), "{error}");
    }
    let (mut world, []) = world([]);
    world.0.with(|scene| scene.spawn(Prefab::new("hill").collider(Collider::mesh())));
    assert!(world.errors_in(file!())[0].contains("needs a collision mesh"));
}
