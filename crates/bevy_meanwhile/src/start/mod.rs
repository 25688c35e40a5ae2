//! Starting and stopping, from wherever Bevy code finds itself.

mod body;
mod handle;
mod origin;
mod record;

use std::fmt::Debug;
use std::panic::Location;

use bevy_ecs::prelude::*;
use meanwhile::Scheduler;
use meanwhile::machine::{Error, Key};

pub use handle::Coroutine;
use handle::Ticket;
pub(crate) use origin::{Origin, Tie};
pub(crate) use record::recover_records;

use crate::entity::current_scope;
use crate::host::Host;
use crate::{Blueprint, Co, Failure, machine};

/// Starts and stops coroutines.
///
/// | On | The coroutine belongs to | Its first line runs |
/// |---|---|---|
/// | `World`, `App` | The app | Before the call returns |
/// | `EntityWorldMut` | That entity | Before the call returns |
/// | `Commands`, `DeferredWorld` | The app | When the command is applied |
/// | `EntityCommands` | That entity | When the command is applied |
///
/// While a coroutine has borrowed the world, starts and stops wait until it gives the world back.
/// The closure must be `Send`, but the future that it makes need not be.
///
/// ```
/// # use bevy_app::{App, Startup};
/// # use bevy_ecs::prelude::*;
/// # use bevy_meanwhile::prelude::*;
/// #[derive(Resource)]
/// struct Wave(u32);
///
/// fn send_waves(mut commands: Commands) {
///     commands.start_coroutine(async |co| loop {
///         co.resource_mut(|wave: &mut Wave| wave.0 += 1);
///         co.sleep(30).await;
///     });
/// }
/// # let mut app = App::new();
/// # app.add_plugins((bevy_time::TimePlugin, MeanwhilePlugin));
/// app.insert_resource(Wave(0)).add_systems(Startup, send_waves).update();
/// assert_eq!(app.world().resource::<Wave>().0, 1);
/// ```
#[expect(private_bounds, reason = "it seals the trait")]
pub trait StartCoroutine: Origin + Sized {
    /// Starts a coroutine, which runs to its first wait. If its entity has gone, nothing runs.
    ///
    /// # Panics
    /// If the app lacks [`MeanwhilePlugin`](crate::MeanwhilePlugin).
    #[track_caller]
    fn start_coroutine<F>(&mut self, body: impl FnOnce(Co) -> F + Send + 'static) -> Coroutine
    where
        F: Future<Output = ()> + 'static,
    {
        let (at, tie) = (Location::caller(), self.tie());
        let (ticket, coroutine) = Ticket::issue();
        self.submit(move |world| {
            let has_plugin =
                Host::reach(world, move |host, world| match tie.scope(host, world, at) {
                    Some(scope) => body::launch(host, world, at, scope, tie.entity(), ticket, body),
                    None => host.drive(world, Scheduler::flush),
                });
            assert!(has_plugin, "{at}: add `MeanwhilePlugin` before starting a coroutine");
        });
        coroutine
    }

    /// The same, for a body that uses `?`. Its error is reported as a [`Failure`].
    #[track_caller]
    fn try_start_coroutine<F>(&mut self, body: impl FnOnce(Co) -> F + Send + 'static) -> Coroutine
    where
        F: Future<Output = Result> + 'static,
    {
        let (at, entity) = (Location::caller(), self.tie().entity());
        self.start_coroutine(async move |co| {
            if let Err(error) = body(co).await {
                Host::active().fail(Failure::of_error(error, entity, at));
            }
        })
    }

    /// Ends a coroutine or a machine, cleanup and all. One that is still queued never starts.
    fn stop_coroutine(&mut self, coroutine: Coroutine) {
        self.submit(move |world| Host::visit(world, move |host, _| coroutine.stop(host)));
    }

    /// Ties what is started through the result to `state`: it ends when the app leaves that state.
    ///
    /// If the app is in another state when the start applies, nothing runs and a warning says so.
    #[cfg(feature = "state")]
    fn while_in<S: bevy_state::state::States>(&mut self, state: S) -> crate::WhileIn<'_, Self, S> {
        crate::WhileIn::new(self, state)
    }
}

/// What `EntityCommands` and `EntityWorldMut` can do beyond [`StartCoroutine`].
///
/// ```
/// # use bevy_meanwhile::prelude::*;
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, MeanwhilePlugin));
/// let mut guard = app.world_mut().spawn_empty();
/// let patrol = guard.start_coroutine(async |co| co.sleep(60).await);
/// guard.stop_coroutines();
/// assert!(!patrol.is_running());
/// ```
pub trait EntityCoroutines: StartCoroutine {
    /// Runs a machine on this entity, in place of any that it has with the same type of key. While it
    /// runs, the entity has an [`ActiveState<K>`](crate::ActiveState).
    ///
    /// A function, or a closure that captures nothing, is called once and its blueprint is shared.
    /// An error from it is reported as a [`Failure`].
    #[track_caller]
    fn start_machine<K, B>(&mut self, blueprint: B) -> Coroutine
    where
        K: Key + Clone + Send + Sync,
        B: FnOnce() -> Result<Blueprint<K>, Error> + Send + 'static,
    {
        let at = Location::caller();
        self.try_start_coroutine(move |co| machine::run(co, blueprint, at))
    }

    /// Sends an event to this entity's machine with keys of type `K`, if it has one. If no transition
    /// names the event, a warning says so.
    #[track_caller]
    fn send_to_machine<K: Key>(
        &mut self,
        event: impl PartialEq + Debug + Send + 'static,
    ) -> &mut Self {
        // As a coroutine, it cannot overtake the start of the machine.
        self.try_start_coroutine(async move |co| machine::send::<K>(co, event));
        self
    }

    /// Ends all of this entity's coroutines and machines, cleanup and all.
    fn stop_coroutines(&mut self) -> &mut Self {
        let entity = self.tie().entity();
        self.submit(move |world| {
            if let Some(scope) = entity.and_then(|entity| current_scope(world, entity)) {
                Host::visit(world, move |host, _| host.remote.stop_all(scope));
            }
        });
        self
    }
}
