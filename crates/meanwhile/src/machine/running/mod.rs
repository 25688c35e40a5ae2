//! A machine as it runs.
//!
//! [`Progress`] is all that changes, as plain data. The [engine](engine) moves it on, for either of
//! two hosts: a caller that ticks [by hand](by_hand), or a [driver] coroutine in a scope.

pub(crate) mod body;
mod by_hand;
mod calm;
mod choice;
pub(crate) mod driver;
pub(crate) mod driving;
mod engine;
mod events;
mod inspection;
mod lookup;
pub(crate) mod progress;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::fmt::{self, Debug};
use std::panic::Location;
use std::rc::Rc;
use std::time::Duration;

pub use driver::MachineHandle;

use super::definition::{Action, Blueprint, Graph, Index, Observers, ROOT};
use super::{Error, ErrorKind, Key, Next};
use crate::Scope;
use crate::ids::Site;
use crate::time::{Nanos, as_seconds};
use calm::Calm;
use driver::Link;
use progress::{Progress, Request};

/// One running instance of a [`Blueprint`].
///
/// [`Blueprint::start`] makes one to [`tick`](Self::tick) by hand, and
/// [`Scheduler::start_machine`](crate::Scheduler::start_machine) runs one in a scope. Hooks and
/// conditions are given it, and can use whatever takes `&self`.
///
/// Changes and events are queued. They apply before any state next runs: by hand, in the next `tick`
/// or `flush`; in a scope, as soon as the coroutine that asked has suspended, or in the next frame.
///
/// ```
/// # use meanwhile::machine::{Blueprint, Next};
/// let hero = Blueprint::<&str, ()>::build("hero", |b| {
///     b.state("run", ());
///     b.state("stunned", ());
///     b.default("run");
///     b.from("stunned").pop().after(1.0);
/// })?;
/// let mut machine = hero.start(&mut (), ())?;
/// machine.change(Next::Push("stunned"))?;
/// machine.flush(&mut ())?;
/// assert_eq!(machine.current(), Some(&"stunned"));
/// machine.tick(&mut (), 1.0)?;
/// assert_eq!(machine.current(), Some(&"run"));
/// # Ok::<(), meanwhile::machine::Error>(())
/// ```
pub struct Machine<K, W, S = ()> {
    pub(crate) graph: Rc<Graph<K, W, S>>,
    calm: Calm,
    /// Something has been asked for since the machine last settled.
    pub(crate) is_stirred: Cell<bool>,
    /// The state whose `stay` is running, or else [`ROOT`].
    pub(crate) acting: Cell<Index>,
    pub(crate) now: Cell<Nanos>,
    pub(crate) delta: Cell<Nanos>,
    pub(crate) subject: S,
    pub(crate) rest: Box<Rest<K, W, S>>,
}

/// What a [calm] tick does not touch.
pub(crate) struct Rest<K, W, S> {
    pub(crate) observers: Observers<K, W, S>,
    progress: RefCell<Progress>,
    /// The state whose `enter` is running, or else [`ROOT`].
    pub(crate) entering: Cell<Index>,
    pub(crate) is_exiting: Cell<bool>,
    pub(crate) link: Option<Link>,
}

impl<K: Key, W: 'static, S: 'static> Machine<K, W, S> {
    pub(crate) fn new(blueprint: &Blueprint<K, W, S>, subject: S, link: Option<Link>) -> Self {
        let (observers, progress) = (blueprint.observers.clone(), RefCell::default());
        Self {
            graph: blueprint.graph.clone(),
            calm: Calm::default(),
            acting: Cell::new(ROOT),
            is_stirred: Cell::new(false),
            now: Cell::new(0),
            delta: Cell::new(0),
            subject,
            rest: Box::new(Rest {
                observers,
                progress,
                entering: Cell::new(ROOT),
                is_exiting: Cell::new(false),
                link,
            }),
        }
    }
}

impl<K, W, S> Machine<K, W, S> {
    pub(crate) fn graph(&self) -> &Graph<K, W, S> {
        &self.graph
    }

    /// Never held while user code runs, as that can reach the machine.
    #[inline(always)]
    pub(crate) fn progress(&self) -> Ref<'_, Progress> {
        self.rest.progress.borrow()
    }

    #[inline(always)]
    pub(crate) fn progress_mut(&self) -> RefMut<'_, Progress> {
        self.calm.end();
        self.rest.progress.borrow_mut()
    }

    /// The state that "this state" means.
    fn acting(&self) -> Index {
        match self.acting.get() {
            ROOT => self.progress().innermost(),
            acting => acting,
        }
    }

    /// The state whose `enter`, `stay` or coroutine is running, or else [`ROOT`].
    fn asker(&self) -> Index {
        let Rest { entering, link, .. } = &*self.rest;
        let hook = [self.acting.get(), entering.get()].into_iter().find(|&state| state != ROOT);
        let coroutine = || {
            let (link, progress) = (link.as_ref()?, self.progress());
            progress.path().find(|entry| link.is_running_in(entry.scope)).map(|entry| entry.state)
        };
        hook.or_else(coroutine).unwrap_or(ROOT)
    }

    fn now(&self) -> Nanos {
        self.rest.link.as_ref().and_then(Link::now).unwrap_or(0).max(self.now.get())
    }

    pub(crate) fn stir(&self) {
        self.is_stirred.set(true);
        self.calm.end();
        if let Some(link) = &self.rest.link {
            link.wake();
        }
    }

    /// What this machine drives: the value that it was started with.
    pub fn subject(&self) -> &S {
        &self.subject
    }

    /// The innermost active state, or `None` once the machine has ended.
    pub fn current(&self) -> Option<&K> {
        self.graph().key(self.progress().innermost())
    }

    /// The innermost state before the last transition.
    pub fn previous(&self) -> Option<&K> {
        self.graph().key(self.progress().previous)
    }

    /// The active states, outermost first, less those beneath a pushed state.
    pub fn path(&self) -> Vec<&K> {
        self.progress().path().filter_map(|entry| self.graph().key(entry.state)).collect()
    }

    /// How long this state has lasted, not counting time beneath a pushed state. In a hook, that is
    /// the hook's own state, and elsewhere the innermost.
    pub fn time_in_state(&self) -> Duration {
        let (state, now) = (self.acting(), self.now());
        Duration::from_nanos(self.progress().entry(state).map_or(0, |entry| entry.age(now)))
    }

    /// The seconds that this tick adds.
    #[inline]
    pub fn delta(&self) -> f32 {
        as_seconds(self.delta.get())
    }

    /// This state's own scope, which is closed when the state is left and paused while another is
    /// pushed over it. `None` if the machine is ticked by hand, or has ended.
    pub fn state_scope(&self) -> Option<Scope> {
        let state = self.acting();
        self.rest.link.as_ref().and(self.progress().entry(state)).map(|entry| entry.scope)
    }

    /// Has it finished, been stopped, or met a panic?
    pub fn has_ended(&self) -> bool {
        self.progress().has_ended
    }

    /// Lets the innermost state that [holds](super::StateOptions::holds) be left from now on.
    pub fn ready(&self) {
        let holder = self.graph().lineage(self.acting()).find(|&it| self.graph().node(it).holds);
        let Some(position) = holder.and_then(|it| self.progress().position(it)) else { return };
        if !std::mem::replace(&mut self.progress_mut().entries[position].is_ready, true) {
            self.stir();
        }
    }

    /// Is a change, an event, a time or a condition waiting for the innermost state that holds to be
    /// [ready](Self::ready)? It calls the conditions of the transitions that would leave it.
    pub fn is_asked_to_leave(&self, world: &mut W) -> bool {
        let (graph, now) = (self.graph(), self.now());
        let edges: Vec<_> = {
            let progress = self.progress();
            let holder = graph.lineage(self.acting()).find(|&it| graph.node(it).holds);
            let Some(position) = holder.and_then(|it| progress.position(it)) else { return false };
            let leaves = |action, source| {
                progress.plan(graph, action, source).is_some_and(|it| it.keep <= position)
            };
            let mut held = progress.entries.iter().flat_map(|it| [it.held, it.wish]).flatten();
            if held.any(|it| leaves(it.action, it.source)) {
                return true;
            }
            let would_leave = |&index: &Index| {
                let edge = graph.edge(index);
                let has_come =
                    edge.terms.event.is_none() || progress.delayed.iter().any(|it| it.0 == index);
                has_come
                    && !edge.is_in_vain(&progress)
                    && edge.deadline(graph, &progress, now).is_none()
                    && leaves(edge.action, edge.source(graph, &progress))
            };
            graph.node(progress.innermost()).edges.iter().copied().filter(would_leave).collect()
        };
        edges.into_iter().map(|it| &graph.edge(it).terms).any(|terms| {
            terms.guard.iter().chain(&terms.more_guards).all(|guard| guard(world, self))
        })
    }

    /// Queues an event, and returns whether any transition of the blueprint names it.
    ///
    /// Events that are queued together compete by the order of their transitions. One that nothing
    /// has taken by the time the machine settles is dropped.
    pub fn send(&self, event: impl PartialEq + Debug + 'static) -> bool {
        let Some(event) = self.graph().find_event(&event) else { return false };
        if !self.has_ended() {
            self.progress_mut().events.push(event);
            self.stir();
        }
        true
    }
}

impl<K: Key, W, S> Machine<K, W, S> {
    /// Is this state on the current [`path`](Self::path)?
    pub fn is_in(&self, key: &K) -> bool {
        self.graph().position(key).is_some_and(|state| self.progress().is_on_path(state))
    }

    /// Queues a change: a key, or any [`Next`]. One asked for in `enter` or `exit` applies once that
    /// transition is complete. Of several that wait for a state that holds, the last one counts.
    ///
    /// # Errors
    /// If there is no such state, or the machine has ended. Nothing is queued.
    #[track_caller]
    pub fn change(&self, next: impl Into<Next<K>>) -> Result<(), Error> {
        let at = Location::caller();
        let request = self.request(next.into(), self.acting.get(), at)?;
        if self.queue(request) { Ok(()) } else { Err(self.ended(at)) }
    }

    /// Returns whether it is running.
    pub(crate) fn queue(&self, request: Option<Request>) -> bool {
        if self.has_ended() {
            return false;
        }
        let asker = self.asker();
        self.progress_mut().requests.extend(request.map(|it| Request { asker, ..it }));
        self.stir();
        true
    }

    pub(crate) fn ended(&self, at: Site) -> Error {
        self.graph().error(ErrorKind::Ended, at, "it has ended, and cannot change")
    }

    pub(crate) fn request(
        &self,
        next: Next<K>,
        source: Index,
        at: Site,
    ) -> Result<Option<Request>, Error> {
        let action = match &next {
            Next::Stay => return Ok(None),
            Next::To(key) | Next::Force(key) => Action::To(self.graph().find(key, at)?),
            Next::Push(key) => Action::Push(self.graph().find(key, at)?),
            Next::Pop => Action::Pop,
            Next::Finish => Action::Finish,
        };
        Ok(Some(Request {
            action,
            source,
            asker: source,
            forced: matches!(next, Next::Force(_)),
            at,
        }))
    }

    /// Notes what an active state has returned. A state that asks to leave is ready to.
    pub(crate) fn note_wish(
        &self,
        state: Index,
        next: Next<K>,
        is_over: bool,
    ) -> Result<(), Error> {
        let wish = self.request(next, state, self.graph().node(state).at);
        let Some(position) = self.progress().position(state) else { return Ok(()) };
        let entry = &mut self.progress_mut().entries[position];
        let pushes = matches!(wish, Ok(Some(Request { action: Action::Push(_), .. })));
        entry.is_ready |= is_over && !pushes;
        if let Some(wish) = wish? {
            entry.is_ready |= !pushes;
            entry.wish = Some(wish);
        }
        Ok(())
    }
}

impl<K: Debug, W, S> Debug for Machine<K, W, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.graph().name();
        f.debug_struct("Machine").field("name", &name).field("path", &self.path()).finish()
    }
}
