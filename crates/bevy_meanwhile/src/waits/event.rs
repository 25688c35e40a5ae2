//! Waiting for events, through an observer that lasts as long as the wait or the subscription.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::event::EventPattern;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use meanwhile::{Defer, Signal, Subscription};

use super::OwnedSignal;
use crate::Co;
use crate::host::Host;

/// The bits of the observer that a wait now has, or zero once the wait is over.
type Latest = Arc<AtomicU64>;

/// On the observer of one entity. Bevy despawns that with the entity, and also when it is only cleared.
#[derive(Component)]
#[component(on_remove = lose::<E>)]
struct Waiter<E: EventPattern<Event: EntityEvent + Clone>> {
    signal: Signal<Option<E::Event>>,
    target: Entity,
    latest: Latest,
}

impl<E: EventPattern<Event: EntityEvent + Clone>> Waiter<E> {
    fn observe(self, world: &mut World) {
        let (signal, target, latest) = (self.signal, self.target, self.latest.clone());
        if world.get_entity(target).is_err() {
            return Host::visit(world, move |host, _| host.remote.fire(signal, None));
        }
        let observer = Observer::new(move |on: On<E>, mut world: DeferredWorld| {
            fire(&mut world, signal, Some(on.event().clone()));
        });
        latest.store(
            world.spawn((observer.with_entity(target), self)).id().to_bits(),
            Ordering::Relaxed,
        );
    }
}

fn lose<E: EventPattern<Event: EntityEvent + Clone>>(
    mut world: DeferredWorld<'_>,
    context: HookContext,
) {
    let Some(Waiter { signal, target, latest }) = world.get::<Waiter<E>>(context.entity) else {
        return;
    };
    if latest.load(Ordering::Relaxed) != 0 {
        let waiter = Waiter::<E> { signal: *signal, target: *target, latest: latest.clone() };
        world.commands().queue(move |world: &mut World| waiter.observe(world));
    }
}

fn fire<T: Clone + Send + 'static>(world: &mut DeferredWorld, signal: Signal<T>, value: T) {
    match Host::find(world).filter(|host| host.is_driving()) {
        // `World::trigger` does not flush, so a command might not apply until the pass is over.
        Some(host) => host.remote.fire(signal, value),
        None => world.commands().queue(move |world: &mut World| {
            Host::visit(world, move |host, _| host.remote.fire(signal, value));
        }),
    }
}

/// `None` if the entity has gone.
#[track_caller]
fn observe_entity<E>(co: Co, signal: Signal<Option<E::Event>>, target: Entity) -> Option<Defer>
where
    E: EventPattern<Event: EntityEvent + Clone>,
{
    // The cleanup is made during the loan, as the coroutine may end with that.
    co.with(|world| {
        world.flush();
        world.get_entity(target).ok()?;
        let latest = Latest::default();
        Waiter::<E> { signal, target, latest: latest.clone() }.observe(world);
        Some(co.defer(move |world| {
            _ = Entity::try_from_bits(latest.swap(0, Ordering::Relaxed))
                .map(|it| world.try_despawn(it));
        }))
    })
}

#[track_caller]
fn observe_all<E: EventPattern<Event: Clone>>(co: Co, signal: Signal<E::Event>) -> Defer {
    co.with(|world| {
        let observer =
            move |on: On<E>, mut world: DeferredWorld| fire(&mut world, signal, on.event().clone());
        let observer = world.add_observer(observer).id();
        co.defer(move |world| _ = world.try_despawn(observer))
    })
}

#[track_caller]
pub(super) fn next<E>(co: Co, target: Entity) -> impl Future<Output = Option<E::Event>>
where
    E: EventPattern<Event: EntityEvent + Clone>,
{
    let owned = OwnedSignal::new();
    // Made here, so that a dump shows the user's line.
    let fired = owned.id.into_future();
    async move {
        let owned = owned;
        let _observing = observe_entity::<E>(co, owned.id, target)?;
        fired.await
    }
}

#[track_caller]
pub(super) fn next_global<E: EventPattern<Event: Clone>>(co: Co) -> impl Future<Output = E::Event> {
    let owned = OwnedSignal::new();
    let fired = owned.id.into_future();
    async move {
        let owned = owned;
        let _observing = observe_all::<E>(co, owned.id);
        fired.await
    }
}

/// Every event since [`events`](crate::BevyWaits::events) or [`global_events`](crate::BevyWaits::global_events), kept
/// until it is taken or this is dropped.
#[must_use = "dropping a subscription ends it"]
pub struct EventSubscription<T: Clone + 'static> {
    unread: Subscription<T>,
    _observing: Option<Defer>,
    signal: OwnedSignal<T>,
    /// Does a value say that no more will come?
    is_last: fn(&T) -> bool,
}

#[track_caller]
pub(super) fn subscribe<E>(co: Co, target: Entity) -> EventSubscription<Option<E::Event>>
where
    E: EventPattern<Event: EntityEvent + Clone>,
{
    let signal = OwnedSignal::new();
    let (unread, observing) = (co.subscribe(signal.id), observe_entity::<E>(co, signal.id, target));
    if observing.is_none() {
        co.fire(signal.id, None);
    }
    EventSubscription { unread, _observing: observing, signal, is_last: Option::is_none }
}

#[track_caller]
pub(super) fn subscribe_global<E: EventPattern<Event: Clone>>(
    co: Co,
) -> EventSubscription<E::Event> {
    let signal = OwnedSignal::new();
    let (unread, observing) = (co.subscribe(signal.id), observe_all::<E>(co, signal.id));
    EventSubscription { unread, _observing: Some(observing), signal, is_last: |_| false }
}

impl<T: Clone + 'static> EventSubscription<T> {
    /// Waits for the oldest event not yet taken. Abandoning the wait loses nothing. For an entity's events, it gives
    /// `None` from when the entity is despawned and all have been taken.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn next(&self) -> impl Future<Output = T> {
        let next = self.unread.next();
        async { self.repeating_the_last(next.await) }
    }

    /// Takes what [`next`](Self::next) would give at once, if anything.
    #[track_caller]
    pub fn try_next(&self) -> Option<T> {
        self.unread.try_next().map(|it| self.repeating_the_last(it))
    }

    fn repeating_the_last(&self, value: T) -> T {
        if (self.is_last)(&value) {
            self.signal.remote.fire(self.signal.id, value.clone());
        }
        value
    }
}

impl<T: Clone + 'static> fmt::Debug for EventSubscription<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EventSubscription").field(&std::any::type_name::<T>()).finish()
    }
}
