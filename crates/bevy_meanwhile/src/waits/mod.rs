//! Waits for messages, events, states and assets.

#[cfg(feature = "asset")]
mod asset;
mod event;
pub(crate) mod message;

use bevy_ecs::event::EventPattern;
use bevy_ecs::prelude::*;
use meanwhile::{Remote, Signal};

pub use event::EventSubscription;
pub use message::MessageSubscription;
pub(crate) use message::Relays;

use crate::co::system::LazySystem;
use crate::host::Host;
use crate::sealed::Sealed;
use crate::{Co, ConditionInput, WorldAccess};

/// Gives [`Co`] waits for Bevy's messages, events, states and assets.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_meanwhile::prelude::*};
/// #[derive(Message, Clone)]
/// struct Coin(u32);
///
/// #[derive(Resource)]
/// struct Purse(u32);
///
/// # let mut app = App::new();
/// # app.add_plugins((bevy_time::TimePlugin, MeanwhilePlugin));
/// app.add_message::<Coin>().start_coroutine(async |co| {
///     let Coin(value) = co.message().await;
///     co.with(|world| world.insert_resource(Purse(value)));
/// });
/// app.world_mut().write_message(Coin(5));
/// app.update();
/// assert_eq!(app.world().resource::<Purse>().0, 5);
/// ```
pub trait BevyWaits: Sealed {
    /// Waits for the next message of this type that is written after the wait begins. Every waiter
    /// gets it, in the next Update pass at the latest.
    ///
    /// # Panics
    /// If the message was not added to the app.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    fn message<M: Message + Clone>(self) -> impl Future<Output = M>;

    /// Starts keeping every message of this type, so that none is missed between waits.
    ///
    /// # Panics
    /// If the message was not added to the app.
    #[track_caller]
    fn messages<M: Message + Clone>(self) -> MessageSubscription<M>;

    /// Waits for an event that targets `entity`, or bubbles up to it. Gives `None` if the entity is
    /// despawned first, or already has been. `E` can be a pattern, such as `Add<Stunned>`.
    ///
    /// The wait has an observer of its own, which is despawned however the wait ends.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    fn event<E>(self, entity: Entity) -> impl Future<Output = Option<E::Event>>
    where
        E: EventPattern<Event: EntityEvent + Clone>;

    /// Starts keeping every such event of `entity`, so that none is missed between waits.
    #[track_caller]
    fn events<E>(self, entity: Entity) -> EventSubscription<Option<E::Event>>
    where
        E: EventPattern<Event: EntityEvent + Clone>;

    /// Waits for the next event of this type, whatever it targets, if anything.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    fn global_event<E: EventPattern<Event: Clone>>(self) -> impl Future<Output = E::Event>;

    /// Starts keeping every such event.
    #[track_caller]
    fn global_events<E: EventPattern<Event: Clone>>(self) -> EventSubscription<E::Event>;

    /// [`until`](meanwhile::Co::until), with a system as the condition. It is given this coroutine's entity, if it
    /// takes `In<Entity>`. While it lacks a parameter, such as a `Single`, it does not hold.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    fn until_system<I: ConditionInput, M>(
        self,
        condition: impl IntoSystem<I, bool, M>,
    ) -> impl Future<Output = ()>;

    /// Waits until the app is in `state`. If it already is, this costs no frame.
    #[cfg(feature = "state")]
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    fn until_state<S: bevy_state::state::States>(self, state: S) -> impl Future<Output = ()>;

    /// Waits until an asset and all that it depends on have loaded, or one of them has failed to.
    /// For an asset that the `AssetServer` does not load, it waits until `Assets<A>` has it.
    ///
    /// # Panics
    /// If the type of asset was not added to the app.
    #[cfg(feature = "asset")]
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    fn loaded<A: bevy_asset::Asset>(
        self,
        asset: &bevy_asset::Handle<A>,
    ) -> impl Future<Output = Result<(), std::sync::Arc<bevy_asset::AssetLoadError>>> + use<Self, A>;
}

impl BevyWaits for Co {
    fn message<M: Message + Clone>(self) -> impl Future<Output = M> {
        message::next(self)
    }

    fn messages<M: Message + Clone>(self) -> MessageSubscription<M> {
        MessageSubscription::new(self)
    }

    fn event<E>(self, entity: Entity) -> impl Future<Output = Option<E::Event>>
    where
        E: EventPattern<Event: EntityEvent + Clone>,
    {
        event::next::<E>(self, entity)
    }

    fn events<E>(self, entity: Entity) -> EventSubscription<Option<E::Event>>
    where
        E: EventPattern<Event: EntityEvent + Clone>,
    {
        event::subscribe::<E>(self, entity)
    }

    fn global_event<E: EventPattern<Event: Clone>>(self) -> impl Future<Output = E::Event> {
        event::next_global::<E>(self)
    }

    fn global_events<E: EventPattern<Event: Clone>>(self) -> EventSubscription<E::Event> {
        event::subscribe_global::<E>(self)
    }

    fn until_system<I: ConditionInput, M>(
        self,
        condition: impl IntoSystem<I, bool, M>,
    ) -> impl Future<Output = ()> {
        let condition = LazySystem::new(condition);
        self.until(move |world| condition.holds(world, || self.entity()))
    }

    #[cfg(feature = "state")]
    fn until_state<S: bevy_state::state::States>(self, state: S) -> impl Future<Output = ()> {
        self.until(move |world| crate::state::current(world) == Some(&state))
    }

    #[cfg(feature = "asset")]
    fn loaded<A: bevy_asset::Asset>(
        self,
        asset: &bevy_asset::Handle<A>,
    ) -> impl Future<Output = Result<(), std::sync::Arc<bevy_asset::AssetLoadError>>> + use<A> {
        let (asset, at) = (asset.clone(), std::panic::Location::caller());
        self.until_some(move |world| asset::outcome(world, &asset, at))
    }
}

/// A signal that is closed when this is dropped.
struct OwnedSignal<T: Clone + 'static> {
    remote: Remote<World>,
    id: Signal<T>,
}

impl<T: Clone + 'static> OwnedSignal<T> {
    #[track_caller]
    fn new() -> Self {
        let host = Host::active();
        assert!(
            !host.is_durable(),
            "a plain wait cannot run among durable work: use `start_coroutine`"
        );
        let remote = host.remote.clone();
        Self { id: remote.new_signal(), remote }
    }
}

impl<T: Clone + 'static> Drop for OwnedSignal<T> {
    fn drop(&mut self) {
        self.remote.close_signal(self.id);
    }
}
