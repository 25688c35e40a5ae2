//! A coroutine's short ways to its entity, to resources and to systems.

mod system;

use std::any::type_name;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemInput;

pub use system::CoSystem;

use crate::host::Host;
use crate::sealed::Sealed;
use crate::{Co, Coroutine};

/// Gives [`Co`] its entity's components, resources and systems.
///
/// Each method but `entity` and `stop_coroutine` borrows the world as [`Co::with`] does, so none can
/// be called inside another's closure or a cleanup. Like `with`, each of those ends the coroutine on
/// the spot, quietly and with its cleanups, if it leaves the coroutine's entity despawned.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_meanwhile::prelude::*};
/// #[derive(Component)]
/// struct Health(i32);
///
/// #[derive(Resource)]
/// struct Poison(i32);
///
/// # let mut app = App::new();
/// # app.add_plugins((bevy_time::TimePlugin, MeanwhilePlugin));
/// app.insert_resource(Poison(3));
/// let mut hero = app.world_mut().spawn(Health(10));
/// hero.start_coroutine(async |co| {
///     let damage = co.resource(|poison: &Poison| poison.0);
///     co.component_mut(|health: &mut Health| health.0 -= damage);
/// });
/// assert_eq!(hero.get::<Health>().unwrap().0, 7);
/// ```
pub trait WorldAccess: Sealed {
    /// The entity that this coroutine belongs to. Its branches and states share it.
    ///
    /// # Panics
    /// If it was not started on an entity.
    #[track_caller]
    fn entity(self) -> Entity;

    /// Reads a component of this coroutine's entity.
    ///
    /// # Panics
    /// If the entity lacks it.
    #[track_caller]
    fn component<C: Component, T>(self, f: impl FnOnce(&C) -> T) -> T;

    /// Changes a component of this coroutine's entity, and marks it as changed.
    ///
    /// # Panics
    /// If the entity lacks it.
    #[track_caller]
    fn component_mut<C: Component<Mutability = Mutable>, T>(self, f: impl FnOnce(&mut C) -> T)
    -> T;

    /// Does this coroutine's entity have the component?
    #[track_caller]
    fn has<C: Component>(self) -> bool;

    /// Inserts components on this coroutine's entity.
    #[track_caller]
    fn insert(self, bundle: impl Bundle);

    /// Removes from this coroutine's entity whichever of the components it has.
    #[track_caller]
    fn remove<B: Bundle>(self);

    /// Despawns this coroutine's entity and its children. The wait never ends, as the coroutine does.
    #[must_use = "nothing is despawned until this is awaited"]
    #[track_caller]
    fn despawn(self) -> impl Future<Output = ()>;

    /// Reads a resource.
    ///
    /// # Panics
    /// If the world lacks it.
    #[track_caller]
    fn resource<R: Resource, T>(self, f: impl FnOnce(&R) -> T) -> T;

    /// Changes a resource, and marks it as changed.
    ///
    /// # Panics
    /// If the world lacks it.
    #[track_caller]
    fn resource_mut<R: Resource<Mutability = Mutable>, T>(self, f: impl FnOnce(&mut R) -> T) -> T;

    /// Prepares any system to be run from here. Keep the result to keep its parameters' state.
    #[track_caller]
    fn system<I: SystemInput, O, M>(self, system: impl IntoSystem<I, O, M>) -> CoSystem<I, O>;

    /// As `stop`, for a handle from [`StartCoroutine`](crate::StartCoroutine).
    #[track_caller]
    fn stop_coroutine(self, coroutine: Coroutine);
}

impl WorldAccess for Co {
    #[inline]
    fn entity(self) -> Entity {
        Host::active().owners.find(self.scope()).and_then(|it| it.entity).expect(NO_ENTITY)
    }

    #[inline]
    fn component<C: Component, T>(self, f: impl FnOnce(&C) -> T) -> T {
        with_component::<C, T>(self, |world, entity| world.get(entity).map(f))
    }

    #[inline]
    fn component_mut<C: Component<Mutability = Mutable>, T>(
        self,
        f: impl FnOnce(&mut C) -> T,
    ) -> T {
        with_component::<C, T>(self, |world, entity| world.get_mut(entity).map(|mut it| f(&mut it)))
    }

    fn has<C: Component>(self) -> bool {
        with_entity(self, |world, entity| world.get::<C>(entity).is_some())
    }

    fn insert(self, bundle: impl Bundle) {
        with_entity(self, |world, me| {
            _ = world.get_entity_mut(me).map(|mut me| _ = me.insert(bundle))
        });
    }

    fn remove<B: Bundle>(self) {
        with_entity(self, |world, me| {
            _ = world.get_entity_mut(me).map(|mut me| _ = me.remove::<B>())
        });
    }

    fn despawn(self) -> impl Future<Output = ()> {
        let entity = self.entity();
        async move {
            self.with(|world| _ = world.try_despawn(entity));
            std::future::pending().await
        }
    }

    #[inline]
    fn resource<R: Resource, T>(self, f: impl FnOnce(&R) -> T) -> T {
        let value = self.with(|world| world.get_resource().map(f));
        found_resource::<R, T>(value)
    }

    #[inline]
    fn resource_mut<R: Resource<Mutability = Mutable>, T>(self, f: impl FnOnce(&mut R) -> T) -> T {
        let change = |world: &mut World| world.get_resource_mut().map(|mut it| f(&mut it));
        found_resource::<R, T>(self.with(change))
    }

    fn system<I: SystemInput, O, M>(self, system: impl IntoSystem<I, O, M>) -> CoSystem<I, O> {
        let mut system = Box::new(IntoSystem::into_system(system));
        self.with(|world| system.initialize(world));
        CoSystem { co: self, system }
    }

    fn stop_coroutine(self, coroutine: Coroutine) {
        coroutine.stop(&Host::active());
    }
}

const NO_ENTITY: &str = "this coroutine has no entity: start it on `commands.entity(..)`, or reach \
    other entities through `co.with`";

#[inline]
#[track_caller]
fn with_entity<T>(co: Co, f: impl FnOnce(&mut World, Entity) -> T) -> T {
    let entity = co.entity();
    co.with(|world| f(world, entity))
}

#[inline]
#[track_caller]
fn with_component<C, T>(co: Co, f: impl FnOnce(&mut World, Entity) -> Option<T>) -> T {
    match with_entity(co, f) {
        Some(value) => value,
        None => panic!("entity {} has no component `{}`", co.entity(), type_name::<C>()),
    }
}

#[inline]
#[track_caller]
fn found_resource<R, T>(value: Option<T>) -> T {
    match value {
        Some(value) => value,
        None => panic!("the world has no resource `{}`", type_name::<R>()),
    }
}
