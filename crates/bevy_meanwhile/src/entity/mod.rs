//! An entity's scope, and the components that close, pause and slow it.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use meanwhile::Scope;

use crate::host::Host;

/// Added by an entity's first start. It is not `Clone`, so a cloned entity does not share it.
#[derive(Component)]
#[component(storage = "SparseSet", on_remove = close)]
pub(crate) struct EntityScope(pub(crate) Scope);

/// How fast time runs for this entity's coroutines and machines, on top of `Time<Virtual>`'s speed.
///
/// Insert it again to change it. A change applies from the next frame, even to a sleep under way,
/// and does not reach the entity's children. At 0, frame waits and `sleep_real` go on.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_meanwhile::prelude::*};
/// # let mut app = App::new();
/// # app.add_plugins((bevy_time::TimePlugin, MeanwhilePlugin));
/// let mut frozen = app.world_mut().spawn(TimeScale::new(0.0));
/// let nap = frozen.start_coroutine(|co| co.sleep(0.25));
/// # let step = std::time::Duration::from_millis(100);
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::ManualDuration(step));
/// (0..100).for_each(|_| app.update());
/// assert!(nap.is_running());
/// ```
#[derive(Component, Clone, Copy, PartialEq, Debug)]
#[component(immutable, on_insert = rescale, on_remove = rescale)]
pub struct TimeScale(f64);

impl TimeScale {
    /// At 0.5, a second's sleep takes two.
    ///
    /// # Panics
    /// If `scale` is negative or not finite.
    #[track_caller]
    pub fn new(scale: f64) -> Self {
        let is_valid = scale.is_finite() && scale >= 0.0;
        assert!(is_valid, "a time scale must be finite, and zero or more, but this is {scale}");
        Self(scale)
    }

    /// The scale.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl Default for TimeScale {
    fn default() -> Self {
        Self(1.0)
    }
}

/// The entity's scope, made if need be. `None` if the entity has gone.
pub(crate) fn scope_of(host: &Host, world: &mut World, entity: Entity) -> Option<Scope> {
    let mut entity = world.get_entity_mut(entity).ok()?;
    if let Some(&EntityScope(scope)) = entity.get() {
        return Some(scope);
    }
    let scope = host.owners.open(entity.id());
    if entity.contains::<Disabled>() || entity.contains::<TimeScale>() {
        set_time(host, scope, entity.as_readonly());
    }
    entity.insert(EntityScope(scope));
    Some(scope)
}

/// The entity's scope, if it has one. An entity that is cleared gets another from its next start.
pub(crate) fn current_scope(world: &World, entity: Entity) -> Option<Scope> {
    world.get(entity).map(|&EntityScope(scope)| scope)
}

fn set_time(host: &Host, scope: Scope, entity: EntityRef<'_>) {
    host.remote.set_paused(scope, entity.contains::<Disabled>());
    host.remote.set_scale(scope, entity.get().copied().map_or(1.0, TimeScale::get));
}

fn close(mut world: DeferredWorld<'_>, context: HookContext) {
    let Some(&EntityScope(scope)) = world.get(context.entity) else { return };
    world.commands().queue(move |world: &mut World| {
        Host::visit(world, move |host, _| host.remote.close(scope));
    });
}

fn rescale(world: DeferredWorld<'_>, context: HookContext) {
    retime(world, context.entity);
}

pub(crate) fn watch_disabled(app: &mut App) {
    app.add_observer(|added: On<Add<Disabled>>, world: DeferredWorld| retime(world, added.entity));
    app.add_observer(|gone: On<Remove<Disabled>>, world: DeferredWorld| retime(world, gone.entity));
}

/// Reads the entity once the change under way is complete.
fn retime(mut world: DeferredWorld<'_>, entity: Entity) {
    let Some(&EntityScope(scope)) = world.get(entity) else { return };
    world.commands().queue(move |world: &mut World| {
        Host::visit(world, move |host, world| {
            if let Ok(entity) = world.get_entity(entity) {
                set_time(host, scope, entity);
            }
        });
    });
}
