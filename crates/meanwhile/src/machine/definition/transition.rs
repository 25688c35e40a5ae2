//! The sentence that declares a transition: `b.from(Idle).to(Run).after(2.0)`.

use std::fmt::{self, Debug};
use std::panic::Location;
use std::rc::Rc;

use super::builder::{Builder, Declared};
use super::graph::{Action, Graph, Index, Origin, Terms};
use crate::Seconds;
use crate::ids::Site;
use crate::machine::Machine;

/// A transition that has yet to say where it goes.
#[must_use = "say where the transition goes: `to`, `push`, `pop` or `finish`"]
pub struct Source<'a, K, W, S = ()> {
    builder: &'a mut Builder<K, W, S>,
    origin: Origin<K>,
    at: Site,
}

impl<'a, K, W, S> Source<'a, K, W, S> {
    #[track_caller]
    pub(crate) fn new(builder: &'a mut Builder<K, W, S>, origin: Origin<K>) -> Self {
        Self { builder, origin, at: Location::caller() }
    }

    /// See [`Next::To`](crate::machine::Next::To). The state may be at any depth.
    pub fn to(self, key: K) -> Transition<'a, K, W, S> {
        self.declare(Action::To(key))
    }

    /// See [`Next::Push`](crate::machine::Next::Push). It does not fire while that state is active.
    pub fn push(self, key: K) -> Transition<'a, K, W, S> {
        self.declare(Action::Push(key))
    }

    /// See [`Next::Pop`](crate::machine::Next::Pop). It fires only if the state was pushed.
    pub fn pop(self) -> Transition<'a, K, W, S> {
        self.declare(Action::Pop)
    }

    /// See [`Next::Finish`](crate::machine::Next::Finish).
    pub fn finish(self) -> Transition<'a, K, W, S> {
        self.declare(Action::Finish)
    }

    fn declare(self, action: Action<K>) -> Transition<'a, K, W, S> {
        let Builder { graph, transitions, machine, .. } = self.builder;
        let terms = Terms {
            at: self.at,
            owner: *machine,
            event: None,
            after: None,
            guard: None,
            more_guards: Vec::new(),
            needs_finish: false,
            forced: false,
            reenters: false,
            label: None,
        };
        let declared = transitions.push_mut(Declared { origin: self.origin, action, terms });
        Transition { graph, terms: &mut declared.terms }
    }
}

/// A declared transition. It fires when all its terms are met; with none, at once.
pub struct Transition<'a, K, W, S = ()> {
    graph: &'a mut Graph<K, W, S>,
    terms: &'a mut Terms<K, W, S>,
}

impl<K, W, S> Transition<'_, K, W, S> {
    /// Adds a condition. It is checked every tick, after each transition, and before any coroutine of
    /// the machine's states resumes, so it should only look.
    pub fn when(self, condition: impl Fn(&mut W, &Machine<K, W, S>) -> bool + 'static) -> Self {
        match self.terms.guard {
            None => self.terms.guard = Some(Rc::new(condition)),
            Some(_) => self.terms.more_guards.push(Rc::new(condition)),
        }
        self
    }

    /// Waits for an equal event to be [sent](Machine::send).
    ///
    /// # Panics
    /// If it already waits for one: declare a transition for each.
    #[track_caller]
    pub fn on(self, event: impl PartialEq + Debug + 'static) -> Self {
        assert!(self.terms.event.is_none(), "a transition has one event: declare one for each");
        self.terms.event = Some(self.graph.find_event(&event).unwrap_or_else(|| {
            self.graph.events.push(Box::new(event));
            self.graph.events.len() as Index - 1
        }));
        self
    }

    /// Waits until the source state has lasted this long, not counting time beneath a pushed state.
    #[track_caller]
    pub fn after(self, time: impl Seconds) -> Self {
        self.terms.after = Some(time.nanos());
        self
    }

    /// Waits until the source state, a nested machine, has finished.
    pub fn when_finished(self) -> Self {
        self.terms.needs_finish = true;
        self
    }

    /// Does not wait for a state that [holds](super::StateOptions::holds).
    pub fn forced(self) -> Self {
        self.terms.forced = true;
        self
    }

    /// Lets a transition from any state fire while its target is active, and so re-enter it.
    pub fn reentering(self) -> Self {
        self.terms.reenters = true;
        self
    }

    /// Puts its condition into words, for graphs and dumps.
    pub fn label(self, text: impl Into<String>) -> Self {
        self.terms.label = Some(text.into());
        self
    }
}

impl<K, W, S> Debug for Source<'_, K, W, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.at).finish()
    }
}

impl<K, W, S> Debug for Transition<'_, K, W, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transition").field(&self.terms.at).finish()
    }
}
