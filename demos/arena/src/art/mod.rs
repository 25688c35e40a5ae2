//! What things look like, as plain data for the host to draw.

pub(crate) mod landscape;
pub(crate) mod palette;
mod shapes;

use meanwhile_scene::glam::Vec3;
use meanwhile_scene::render::{Bounds, Renderer};
use palette::Color;
use serde::{Deserialize, Serialize};
pub(crate) use shapes::{Shape, Triangle, normal};

use crate::game::{Object, Prefab};

/// The direction of the sun.
pub(crate) const SUN: Vec3 = Vec3::new(-0.48, 0.8, 0.36);

/// The appearance of a renderer: a shape that fills its object's unit cube.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Look {
    pub(crate) shape: Shape,
    pub(crate) color: Color,
    /// From 0, when only the sun lights it, to 1, when it is white hot.
    pub(crate) glow: f32,
}

/// A visible part of something.
pub(crate) fn part(name: &'static str, shape: Shape, color: Color, size: Vec3) -> Prefab {
    let look = Look { shape, color, glow: 0.0 };
    Prefab::new(name).scaled(size).renderer(Renderer::new(Bounds::UNIT).with_appearance(look))
}

/// Changes the look of every part with this name beneath an object.
pub(crate) fn restyle(cx: &mut Object, name: &str, change: impl Fn(&mut Look)) {
    cx.for_each_below(|object| {
        if object.name() == name
            && let Ok(look) = object.appearance_mut()
        {
            change(look);
        }
    });
}

/// A colour on a face: warm towards the sun, and cool away from it.
pub(crate) fn shade(color: Color, normal: Vec3) -> Color {
    let light = normal.dot(SUN);
    color
        .lerp(palette::DUSK, (0.7 - light).max(0.0) * 0.42)
        .lerp(palette::CREAM, light.max(0.0).powi(4) * 0.22)
}
