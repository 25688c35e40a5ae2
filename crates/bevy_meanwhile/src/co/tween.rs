//! What the plain and the durable tween of a component share.

use bevy_curve::{Curve, Ease};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

use super::no_component;
use crate::Site;

pub(crate) fn with_field<C: Component<Mutability = Mutable>, T, R>(
    world: &mut World,
    entity: Entity,
    at: Site,
    field: impl Fn(&mut C) -> &mut T,
    f: impl FnOnce(&mut T) -> R,
) -> R {
    match world.get_mut::<C>(entity) {
        Some(mut component) => f(field(&mut component)),
        None => panic!("{at}: {}", no_component::<C>(entity)),
    }
}

/// Rounding must not keep it off either end.
pub(crate) fn between<T: Ease + Clone>(from: &T, to: &T, share: f32) -> T {
    match share {
        0.0 => from.clone(),
        1.0 => to.clone(),
        _ => T::interpolating_curve_unbounded(from.clone(), to.clone()).sample_unchecked(share),
    }
}
