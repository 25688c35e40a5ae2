//! Convex, flat-faced shapes that fit a unit cube.

use std::f32::consts::{FRAC_PI_3, TAU};
use std::sync::LazyLock;

use meanwhile_scene::glam::{Vec3, vec3};

/// Its corners run anticlockwise, seen from outside.
pub(crate) type Triangle = [Vec3; 3];

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Shape {
    Gem,
    Ball,
    Column,
}

impl Shape {
    pub(crate) fn triangles(self) -> &'static [Triangle] {
        static SHAPES: LazyLock<[Vec<Triangle>; 3]> = LazyLock::new(|| {
            [
                lathe(4, &[(0.0, -0.5), (0.5, 0.0), (0.0, 0.5)]),
                lathe(
                    8,
                    &[
                        (0.0, -0.5),
                        (0.33, -0.38),
                        (0.5, -0.13),
                        (0.5, 0.13),
                        (0.33, 0.38),
                        (0.0, 0.5),
                    ],
                ),
                lathe(6, &[(0.0, -0.5), (0.5, -0.5), (0.5, 0.5), (0.0, 0.5)]),
            ]
        });
        &SHAPES[self as usize]
    }
}
use serde::{Deserialize, Serialize};

pub(crate) fn normal([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// The corners of a level hexagon around the origin, anticlockwise from above.
pub(super) fn hexagon(radius: f32) -> [Vec3; 6] {
    std::array::from_fn(|corner| around(corner as f32 * FRAC_PI_3, (radius, 0.0)))
}

/// Turns an outline of radii and heights about the Y axis.
fn lathe(sides: u8, outline: &[(f32, f32)]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for side in 0..sides {
        let [left, right] = [side, side + 1].map(|it| f32::from(it) / f32::from(sides) * TAU);
        for (&low, &high) in outline.iter().zip(&outline[1..]) {
            if low.0 > 0.0 {
                triangles.push([around(left, low), around(right, low), around(right, high)]);
            }
            if high.0 > 0.0 {
                triangles.push([around(left, low), around(right, high), around(left, high)]);
            }
        }
    }
    triangles
}

fn around(angle: f32, (radius, height): (f32, f32)) -> Vec3 {
    vec3(angle.sin() * radius, height, angle.cos() * radius)
}
