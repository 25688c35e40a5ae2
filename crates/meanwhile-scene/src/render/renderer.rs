use std::any::{Any, TypeId};
use std::fmt;
use std::rc::Rc;

use glam::Vec3;

/// A box around what a renderer draws, in its object's space.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// The middle.
    pub center: Vec3,
    /// The whole length along each axis.
    pub size: Vec3,
}

impl Bounds {
    /// A cube with sides of 1 around the origin.
    pub const UNIT: Self = Self::of_size(Vec3::ONE);

    /// A box around the origin.
    pub const fn of_size(size: Vec3) -> Self {
        Self { center: Vec3::ZERO, size }
    }
}

/// Any value, with the name of its type for an error.
pub(crate) trait Appearance: Any {
    fn type_name(&self) -> &'static str;
}

impl<T: Any> Appearance for T {
    fn type_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }
}

impl fmt::Debug for dyn Appearance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.type_name())
    }
}

/// Makes an object something that cameras see. It starts enabled, on layer 0.
#[derive(Clone, Debug)]
#[must_use = "a renderer does nothing until it is put on an object"]
pub struct Renderer {
    bounds: Bounds,
    layer: u32,
    is_enabled: bool,
    pub(super) appearance: Option<Rc<dyn Appearance>>,
}

impl Renderer {
    /// A camera sees it when these bounds reach into the frustum.
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, layer: 0, is_enabled: true, appearance: None }
    }

    /// Changes the bounds.
    pub fn with_bounds(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    /// Puts it on a layer, from 0 to 31.
    pub fn with_layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// No camera sees a disabled renderer.
    pub fn with_enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// Gives it the game's own description of what to draw, such as a mesh and a colour, in place of any
    /// other. The host finds it with [`View::appearances`](super::View::appearances).
    pub fn with_appearance(self, appearance: impl Any) -> Self {
        Self { appearance: Some(Rc::new(appearance)), ..self }
    }

    /// The box around it, in its object's space.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Its layer.
    pub fn layer(&self) -> u32 {
        self.layer
    }

    /// Its own switch.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Its appearance, if that is a `T`.
    pub fn appearance<T: Any>(&self) -> Option<&T> {
        (self.appearance.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(super) fn appearance_type(&self) -> Option<TypeId> {
        self.appearance.as_deref().map(|it| (it as &dyn Any).type_id())
    }

    /// Copies an appearance that a clone shares.
    pub(crate) fn appearance_mut<T: Any + Clone>(&mut self) -> Option<&mut T> {
        let shared = self.appearance.as_mut()?;
        if Rc::strong_count(shared) > 1 {
            *shared = Rc::new((&**shared as &dyn Any).downcast_ref::<T>()?.clone());
        }
        (Rc::get_mut(shared)? as &mut dyn Any).downcast_mut()
    }

    /// Says what makes no sense.
    pub(super) fn check(&self) -> Result<(), String> {
        let Self { bounds, layer, .. } = *self;
        if !(bounds.center.is_finite() && bounds.size.is_finite())
            || bounds.size.min_element() < 0.0
        {
            Err(format!("the bounds must be finite, with no size below zero, but are {bounds:?}"))
        } else if layer >= u32::BITS {
            Err(format!("the layer must be from 0 to 31, but is {layer}"))
        } else {
            Ok(())
        }
    }
}
