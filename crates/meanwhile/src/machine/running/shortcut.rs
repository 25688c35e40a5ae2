//! The short way to tick by hand, for plain states with no declared transitions.
//!
//! A tick is then one call to `stay`. A *hop* to a sibling of the same kind is `exit` and `enter`,
//! and leaves the [`Progress`](super::Progress) out of date until something asks for it.

use std::cell::Cell;
use std::hint::cold_path;

use super::Machine;
use super::progress::Entry;
use crate::Scope;
use crate::ids::NIL;
use crate::machine::definition::{Graph, Index, Node, ROOT};
use crate::machine::{Error, Key, Next, State};
use crate::panic::catch;
use crate::raw::{Method, Switch};
use crate::time::Nanos;

/// The rest of a tick, once time has passed.
pub(crate) type Tick<K, W, S> = Method<Machine<K, W, S>, W, Result<(), Error>>;

pub(super) struct Shortcut<K, W, S> {
    /// Which state comes next is what a processor guesses worst.
    pub(super) tick: Switch<Machine<K, W, S>, W, Result<(), Error>>,
    state: Cell<Index>,
    /// The state's own, unless something is pushed, waiting or observed: then it is [`NIL`].
    hop_group: Cell<Index>,
    /// The state before the last hop, and when that was. [`ROOT`] once it is recorded.
    hopped_from: Cell<Index>,
    hopped_at: Cell<Nanos>,
}

impl<K, W, S> Shortcut<K, W, S> {
    pub(super) fn new(graph: &Graph<K, W, S>) -> Self {
        Self {
            tick: Switch::new(graph.ticks.clone()),
            state: Cell::new(ROOT),
            hop_group: Cell::new(NIL),
            hopped_from: Cell::new(ROOT),
            hopped_at: Cell::new(0),
        }
    }

    #[inline(always)]
    fn go_to(&self, state: Index) {
        self.tick.choose(state as usize);
        self.state.set(state);
    }
}

impl<K, W, S> Machine<K, W, S> {
    /// Makes the progress what it would have been without hops.
    #[inline]
    pub(super) fn record_hops(&self) {
        let Shortcut { state, hopped_from, hopped_at, .. } = &self.shortcut;
        if hopped_from.get() != ROOT {
            let mut progress = self.rest.progress.borrow_mut();
            (progress.previous, progress.announced) = (hopped_from.replace(ROOT), state.get());
            progress.entries.pop();
            progress.entries.push(Entry::new(state.get(), Scope::NONE, hopped_at.get(), false));
        }
    }
}

impl<K: Key, W: 'static, S: 'static> Machine<K, W, S> {
    /// To be called after the engine has run.
    pub(super) fn renew_shortcut(&self) {
        let progress = self.progress();
        let state = progress.innermost();
        let is_plain = |it: &Entry| !it.is_pushed && it.held.is_none() && it.wish.is_none();
        let may_hop = self.rest.observers.is_empty() && progress.entries.iter().all(is_plain);
        self.shortcut.go_to(state);
        let hop_group = self.graph.node(state).hop_group.filter(|_| may_hop);
        self.shortcut.hop_group.set(hop_group.unwrap_or(NIL));
    }

    /// The [`Tick`] of a simple state. With a copy for each type, the hooks are inlined, and each
    /// state's branches are guessed apart.
    pub(crate) fn simple_tick(
        hooks: &impl State<K, W, S>,
        this: &Self,
        world: &mut W,
    ) -> Result<(), Error> {
        if this.is_stirred.get() {
            cold_path();
            return this.tick_fully(world);
        }
        match catch(|| hooks.stay(world, this)) {
            Ok(Next::Stay) if !this.is_stirred.get() => Ok(()),
            Ok(next) => Self::follow(hooks, this, world, next),
            Err(message) => this.fail(world, "stay", message),
        }
    }

    #[inline(never)]
    fn follow(
        hooks: &impl State<K, W, S>,
        this: &Self,
        world: &mut W,
        next: Next<K>,
    ) -> Result<(), Error> {
        let (graph, shortcut) = (&this.graph, &this.shortcut);
        let from = shortcut.state.get();
        let target = match &next {
            Next::To(key) if !this.is_stirred.get() && !crate::log::traces_transitions() => {
                graph.position(key).map(|target| (target, graph.node(target)))
            }
            _ => None,
        };
        let is_sibling = |node: &Node<K, W, S>| node.hop_group == Some(shortcut.hop_group.get());
        let Some((target, node)) = target.filter(|(_, node)| is_sibling(node)) else {
            cold_path();
            return this.run(world, move |engine| engine.follow(from, next));
        };
        if let Err(message) = catch(|| hooks.exit(world, this)) {
            return this.fail(world, "exit", message);
        }
        shortcut.go_to(target);
        shortcut.hopped_from.set(from);
        shortcut.hopped_at.set(this.now.get());
        match catch(|| node.hooks.enter(world, this)) {
            Ok(()) if !this.is_stirred.get() => Ok(()),
            Ok(()) => this.run(world, |engine| engine.settle()),
            Err(message) => this.fail(world, "enter", message),
        }
    }

    #[cold]
    #[inline(never)]
    fn fail(&self, world: &mut W, hook: &str, message: String) -> Result<(), Error> {
        let state = self.shortcut.state.get();
        if hook == "exit" {
            self.progress_mut().remove_last(&self.graph);
        }
        self.run(world, |engine| {
            let node = engine.graph.node(state);
            engine.fail(node.at, &format!("`{hook}` of state `{}`", node.name), &message);
            engine.end();
        })
    }
}
