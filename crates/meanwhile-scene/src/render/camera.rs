use std::f32::consts::PI;

use glam::Vec2;

use crate::ALL_LAYERS;

/// A rectangle on the screen, where +Y is down.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The width and the height.
    pub size: Vec2,
}

impl Rect {
    /// From its top left corner, its width and its height.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), size: Vec2::new(width, height) }
    }

    /// Is the point inside? The top and left edges count, and the other two do not.
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.min + self.size).all()
    }
}

// Saves know the variants by position, so a new one goes at the end.
/// The shape of what a camera sees. Its width follows from the viewport's.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Projection {
    /// A pyramid.
    Perspective {
        /// The angle from the bottom to the top, in radians.
        field_of_view: f32,
    },
    /// A box.
    Orthographic {
        /// The distance from the middle to the top.
        half_height: f32,
    },
}

/// Looks along its object's forward axis, -Z. The object's scale makes no difference.
///
/// It starts enabled, at depth 0, filling the screen and seeing every layer from 0.1 to 1,000 away.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "a camera does nothing until it is put on an object"]
pub struct Camera {
    projection: Projection,
    near: f32,
    far: f32,
    depth: i32,
    layer_mask: u32,
    viewport: Rect,
    is_enabled: bool,
}

impl Camera {
    /// With this vertical field of view, in radians.
    pub fn perspective(field_of_view: f32) -> Self {
        Self::new(Projection::Perspective { field_of_view })
    }

    /// Seeing this far above and below its axis.
    pub fn orthographic(half_height: f32) -> Self {
        Self::new(Projection::Orthographic { half_height })
    }

    pub(super) fn new(projection: Projection) -> Self {
        Self {
            projection,
            near: 0.1,
            far: 1000.0,
            depth: 0,
            layer_mask: ALL_LAYERS,
            viewport: Rect::new(0.0, 0.0, 1.0, 1.0),
            is_enabled: true,
        }
    }

    /// Changes the projection, as a zoom does.
    pub fn with_projection(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// Sets the distances to the near and far planes.
    pub fn with_range(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// Lower depths render first. Equals render in the order they were added.
    pub fn with_depth(self, depth: i32) -> Self {
        Self { depth, ..self }
    }

    /// It sees renderers, and the pointer picks colliders, on layer `n` if bit `n` is set.
    pub fn with_layer_mask(self, layer_mask: u32) -> Self {
        Self { layer_mask, ..self }
    }

    /// Sets its part of the screen, in fractions of the whole.
    pub fn with_viewport(self, viewport: Rect) -> Self {
        Self { viewport, ..self }
    }

    /// A disabled camera neither renders nor picks.
    pub fn with_enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// The shape of what it sees.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// The distance to the near plane.
    pub fn near(&self) -> f32 {
        self.near
    }

    /// The distance to the far plane.
    pub fn far(&self) -> f32 {
        self.far
    }

    /// Its place in the order of rendering.
    pub fn depth(&self) -> i32 {
        self.depth
    }

    /// The layers that it sees, a bit each.
    pub fn layer_mask(&self) -> u32 {
        self.layer_mask
    }

    /// Its part of the screen, in fractions of the whole.
    pub fn viewport(&self) -> Rect {
        self.viewport
    }

    /// Its own switch.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Says what makes no sense.
    pub(super) fn check(&self) -> Result<(), String> {
        let Self { near, far, viewport, .. } = *self;
        let is_positive = |value: f32| value.is_normal() && value > 0.0;
        match self.projection {
            Projection::Perspective { field_of_view: it } if !(is_positive(it) && it < PI) => {
                Err(format!("the field of view must be between 0 and π radians, but is {it}"))
            }
            Projection::Perspective { .. } if !is_positive(near) => {
                Err(format!("in perspective, near must be finite and above zero, but is {near}"))
            }
            Projection::Orthographic { half_height: it } if !is_positive(it) => {
                Err(format!("the half height must be finite and above zero, but is {it}"))
            }
            _ if !is_positive(far - near) => Err(format!(
                "near must be less than far, and both finite, but are {near} and {far}"
            )),
            _ if !(viewport.min.is_finite()
                && viewport.size.to_array().map(is_positive) == [true; 2]) =>
            {
                Err(format!("the viewport must be finite and not empty, but is {viewport:?}"))
            }
            _ => Ok(()),
        }
    }
}
