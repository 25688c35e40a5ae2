use std::borrow::Cow;
use std::fmt;

use glam::{Quat, Vec3};

use crate::behaviours::Unattached;
use crate::{Behaviour, Transform};

/// An object that has yet to be spawned, with its behaviours, components and children.
///
/// To spawn many, write a function that returns one.
///
/// ```
/// # use meanwhile_scene::{Behaviour, PlayerLoop, Prefab, glam::Vec3};
/// # struct Spin; impl Behaviour for Spin {}
/// fn windmill(position: Vec3) -> Prefab {
///     Prefab::new("windmill").at(position).child(Prefab::new("sails").at(Vec3::Y * 4.0).with(Spin))
/// }
///
/// let mut player = PlayerLoop::new(());
/// player.with(|scene| [Vec3::X, Vec3::Z].map(|position| scene.spawn(windmill(position))));
/// assert_eq!(player.scene().find_all::<Spin>().count(), 2);
/// ```
#[must_use = "a prefab does nothing until it is spawned"]
pub struct Prefab<G = ()> {
    pub(crate) name: Cow<'static, str>,
    pub(crate) local: Transform,
    pub(crate) is_active: bool,
    #[cfg(feature = "serde")]
    pub(crate) is_transient: bool,
    pub(crate) behaviours: Vec<Unattached<G>>,
    pub(crate) children: Vec<Self>,
    #[cfg(feature = "physics")]
    pub(crate) physics: crate::physics::Parts,
    pub(crate) render: crate::render::Parts,
}

impl<G: 'static> Prefab<G> {
    /// An empty, active object at its parent's origin.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: name.into(),
            local: Transform::IDENTITY,
            is_active: true,
            #[cfg(feature = "serde")]
            is_transient: false,
            behaviours: Vec::new(),
            children: Vec::new(),
            #[cfg(feature = "physics")]
            physics: Default::default(),
            render: Default::default(),
        }
    }

    /// Sets its position, relative to its parent.
    pub fn at(mut self, position: Vec3) -> Self {
        self.local.position = position;
        self
    }

    /// Sets its rotation, relative to its parent.
    pub fn rotated(mut self, rotation: Quat) -> Self {
        self.local.rotation = rotation;
        self
    }

    /// Sets its scale, relative to its parent.
    pub fn scaled(mut self, scale: Vec3) -> Self {
        self.local.scale = scale;
        self
    }

    /// Makes it start inactive, so that nothing in it wakes yet.
    pub fn inactive(mut self) -> Self {
        self.is_active = false;
        self
    }

    /// Has saves [leave it out](crate::Object::set_transient).
    #[cfg(feature = "serde")]
    pub fn transient(mut self) -> Self {
        self.is_transient = true;
        self
    }

    /// Adds a behaviour.
    pub fn with(mut self, behaviour: impl Behaviour<G>) -> Self {
        self.behaviours.push(Unattached::new(behaviour, true));
        self
    }

    /// Adds a behaviour that starts disabled.
    pub fn with_disabled(mut self, behaviour: impl Behaviour<G>) -> Self {
        self.behaviours.push(Unattached::new(behaviour, false));
        self
    }

    /// Adds a child.
    pub fn child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }
}

impl<G> Drop for Prefab<G> {
    fn drop(&mut self) {
        // Without recursion, however deep the hierarchy.
        while let Some(mut child) = self.children.pop() {
            self.children.append(&mut child.children);
        }
    }
}

impl<G> fmt::Debug for Prefab<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefab").field("name", &self.name).finish_non_exhaustive()
    }
}
