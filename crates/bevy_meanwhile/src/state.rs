//! Coroutines that end when the app leaves a state.

use std::any::Any;
use std::cell::RefCell;

use std::fmt::{self, Debug};
use std::panic::Location;

use bevy_app::App;
use bevy_ecs::error::Severity;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_state::state::{
    State, StateTransition, StateTransitionEvent, StateTransitionSystems, States,
    setup_state_transitions_in_world,
};
use meanwhile::machine::{Error, Key};
use meanwhile::{Scheduler, Scope};

use crate::failure::without_backtrace;
use crate::host::Host;
use crate::start::{Origin, Tie};
use crate::tied::Tied;
use crate::{Blueprint, Coroutine, EntityCoroutines, Failure, Site, StartCoroutine, machine};

/// Starts coroutines that are tied to a state. See [`StartCoroutine::while_in`].
#[must_use = "this only says what the next start is tied to"]
pub struct WhileIn<'a, O, S> {
    origin: &'a mut O,
    state: S,
}

impl<'a, O, S> WhileIn<'a, O, S> {
    pub(crate) fn new(origin: &'a mut O, state: S) -> Self {
        Self { origin, state }
    }
}

impl<O: EntityCoroutines, S: States> WhileIn<'_, O, S> {
    /// See [`EntityCoroutines::start_machine`].
    #[track_caller]
    pub fn start_machine<K, B>(&mut self, blueprint: B) -> Coroutine
    where
        K: Key + Clone + Send + Sync,
        B: FnOnce() -> Result<Blueprint<K>, Error> + Send + 'static,
    {
        let at = Location::caller();
        self.try_start_coroutine(move |co| machine::run(co, blueprint, at))
    }
}

impl<O: StartCoroutine, S: States> StartCoroutine for WhileIn<'_, O, S> {}
impl<O: Origin, S: States> Origin for WhileIn<'_, O, S> {
    type Tie = InState<O::Tie, S>;

    fn submit(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.origin.submit(command);
    }

    fn tie(&self) -> Self::Tie {
        InState { outer: self.origin.tie(), state: self.state.clone() }
    }
}

impl<O, S: Debug> Debug for WhileIn<'_, O, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WhileIn").field(&self.state).finish()
    }
}

pub(crate) struct InState<T, S> {
    outer: T,
    state: S,
}

impl<T: Tie, S: States> Tie for InState<T, S> {
    fn entity(&self) -> Option<Entity> {
        self.outer.entity()
    }

    fn scope(&self, host: &Host, world: &mut World, at: Site) -> Option<Scope> {
        let (parent, state) = (self.outer.scope(host, world, at)?, &self.state);
        let actual = match current::<S>(world) {
            #[cfg(feature = "serde")]
            Some(actual) if actual == state && host.is_durable() => {
                return host.tie_durably(parent, state, at);
            }
            Some(actual) if actual == state => return Some(scope_in(parent, state, host, world)),
            Some(actual) => format!("`{actual:?}`"),
            None => "no state of that type".to_owned(),
        };
        let message = format!(
            "it is tied to the state `{state:?}`, but the app is in {actual}, so it did not start. \
             Start it in `OnEnter`"
        );
        let warning = without_backtrace(Severity::Warning, message);
        host.fail(Failure::of_error(warning, self.entity(), at));
        None
    }
}

/// Makes a scope inside `parent` that closes when the app leaves `state`, which it is in.
fn scope_in<S: States>(parent: Scope, state: &S, host: &Host, world: &World) -> Scope {
    let mut watches = host.states.0.borrow_mut();
    let existing = watches.iter_mut().find_map(|watch| {
        (&mut **watch as &mut dyn Any).downcast_mut::<Stay<S>>().filter(|it| it.state == *state)
    });
    if let Some(stay) = existing {
        return stay.scopes.open(parent, host);
    }
    let cursor = world.get_resource().map(Messages::get_cursor_current).unwrap_or_default();
    let mut stay = Stay { state: state.clone(), cursor, scopes: Tied::default() };
    let scope = stay.scopes.open(parent, host);
    watches.push(Box::new(stay));
    scope
}

pub(crate) fn current<S: States>(world: &World) -> Option<&S> {
    world.get_resource::<State<S>>().map(State::get)
}

/// The active states that have had coroutines tied to them.
#[derive(Default)]
pub(crate) struct Watches(RefCell<Vec<Box<dyn Watch>>>);

trait Watch: Any {
    /// Closes the scopes if the state has been left, and says whether it has.
    fn close_if_left(&mut self, host: &Host, world: &World) -> bool;

    fn scopes(&mut self) -> &mut Tied;
}

impl Watches {
    pub(crate) fn tidy(&self, scheduler: &mut Scheduler<World>, world: &mut World) {
        self.0.borrow_mut().iter_mut().for_each(|it| it.scopes().tidy(scheduler, world));
    }
}

/// One spell in one state.
struct Stay<S: States> {
    state: S,
    /// Only these messages tell of a state that is left and entered again.
    cursor: MessageCursor<StateTransitionEvent<S>>,
    scopes: Tied,
}

impl<S: States> Watch for Stay<S> {
    fn close_if_left(&mut self, host: &Host, world: &World) -> bool {
        let exits = |it: &StateTransitionEvent<S>| {
            it.exited.as_ref() == Some(&self.state) && it.allow_same_state_transitions
        };
        let is_left = current(world) != Some(&self.state)
            || world.get_resource().is_some_and(|all| self.cursor.read(all).any(exits));
        if is_left {
            std::mem::take(&mut self.scopes).close(host);
        }
        is_left
    }

    fn scopes(&mut self) -> &mut Tied {
        &mut self.scopes
    }
}

pub(crate) fn watch_transitions(app: &mut App) {
    // `StatesPlugin` may come later, and would not order the sets of a schedule that we had made.
    setup_state_transitions_in_world(app.world_mut());
    let system = close_left_states
        .after(StateTransitionSystems::DependentTransitions)
        .before(StateTransitionSystems::ExitSchedules);
    app.add_systems(StateTransition, system);
}

fn close_left_states(world: &mut World) {
    Host::visit(world, |host, world| {
        host.states.0.borrow_mut().retain_mut(|watch| !watch.close_if_left(host, world));
        #[cfg(feature = "serde")]
        host.durable().inspect(|it| it.close_left_ties(world));
    });
    world.flush();
}
