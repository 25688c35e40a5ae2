//! A checked definition, with every key resolved to an index.

use std::any::Any;
use std::cell::OnceCell;
use std::fmt::Debug;
use std::pin::Pin;
use std::rc::Rc;
use std::time::Duration;

use crate::ids::Site;
use crate::machine::error::no_such_state;
use crate::machine::running::body::BodyEnding;
use crate::machine::state::name_of;
use crate::machine::{Error, ErrorKind, Key, Machine, MachineHandle, Next, State};
use crate::runtime::Runtime;
use crate::time::Nanos;
use crate::{Co, Handle, Scope};

/// A place in one of a graph's tables.
pub(crate) type Index = u32;

/// The node of the outermost machine. It has no key, and is never entered.
pub(crate) const ROOT: Index = 0;

pub(crate) type Hooks<K, W, S> = Rc<dyn State<K, W, S>>;
pub(crate) type Guard<K, W, S> = Rc<dyn Fn(&mut W, &Machine<K, W, S>) -> bool>;
pub(crate) type StateBody<K, W, S> =
    Box<dyn Fn(Co<W>, MachineHandle<K, W, S>) -> Pin<Box<dyn Future<Output = Next<K>>>>>;

/// Starts a state's body in its scope, and gives its coroutine if that can be saved.
pub(crate) type Launch<K, W, S> = fn(BodyEnding<K, W, S>, &Runtime, Scope) -> Handle;

pub(crate) struct Node<K, W, S> {
    pub(crate) name: String,
    /// What older saves may call it.
    pub(crate) former_names: Vec<String>,
    pub(crate) at: Site,
    pub(crate) parent: Index,
    pub(crate) hooks: Hooks<K, W, S>,
    pub(crate) stays: bool,
    pub(crate) body: Option<StateBody<K, W, S>>,
    pub(crate) launch: Launch<K, W, S>,
    /// That of its body, if that can be saved.
    #[allow(dead_code, reason = "only some features save")]
    pub(crate) version: Option<u32>,
    pub(crate) holds: bool,
    pub(crate) is_machine: bool,
    pub(crate) default: Index,
    pub(crate) has_history: bool,
    /// The edges to check, in order, while this is the innermost state.
    pub(crate) edges: Vec<Index>,
    /// The first condition of each, closer to hand.
    pub(crate) guards: Vec<Option<Guard<K, W, S>>>,
    /// The states whose `stay` to call then, outermost first.
    pub(crate) stayers: Vec<(Index, Hooks<K, W, S>)>,
}

/// What a transition does. `T` names a state.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Action<T = Index> {
    To(T),
    Push(T),
    Pop,
    Finish,
}

impl Action {
    pub(crate) fn target(self) -> Option<Index> {
        match self {
            Self::To(target) | Self::Push(target) => Some(target),
            Self::Pop | Self::Finish => None,
        }
    }
}

/// Where a transition starts.
pub(crate) enum Origin<T = Index> {
    State(T),
    Any { except: Vec<T> },
}

/// An event of any type that can be compared.
pub(crate) trait Event: Any + Debug {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<E: PartialEq + Debug + 'static> Event for E {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A declared transition.
pub(crate) struct Edge<K, W, S> {
    pub(crate) origin: Origin,
    pub(crate) action: Action,
    pub(crate) terms: Terms<K, W, S>,
}

/// All of a transition that names no state.
pub(crate) struct Terms<K, W, S> {
    pub(crate) at: Site,
    /// The machine that declared it.
    pub(crate) owner: Index,
    pub(crate) event: Option<Index>,
    pub(crate) after: Option<Nanos>,
    /// Its first condition, and the others.
    pub(crate) guard: Option<Guard<K, W, S>>,
    pub(crate) more_guards: Vec<Guard<K, W, S>>,
    pub(crate) needs_finish: bool,
    pub(crate) forced: bool,
    pub(crate) reenters: bool,
    pub(crate) label: Option<String>,
}

pub(crate) struct Graph<K, W, S> {
    /// Parents come before their children.
    pub(crate) nodes: Vec<Node<K, W, S>>,
    /// Of every node but the root.
    pub(crate) keys: Vec<K>,
    pub(crate) edges: Vec<Edge<K, W, S>>,
    pub(crate) events: Vec<Box<dyn Event>>,
    /// What a save calls its parts.
    #[allow(dead_code, reason = "only some features save")]
    pub(crate) names: OnceCell<Box<dyn Any>>,
}

impl<K, W, S> Graph<K, W, S> {
    pub(crate) fn name(&self) -> &str {
        &self.node(ROOT).name
    }

    #[inline]
    pub(crate) fn node(&self, index: Index) -> &Node<K, W, S> {
        &self.nodes[index as usize]
    }

    pub(crate) fn edge(&self, index: Index) -> &Edge<K, W, S> {
        &self.edges[index as usize]
    }

    pub(crate) fn key(&self, index: Index) -> Option<&K> {
        self.keys.get(index.checked_sub(1)? as usize)
    }

    /// A state and the states that it is in, inside out.
    #[inline]
    pub(crate) fn lineage(&self, index: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(Some(index), |&index| Some(self.node(index).parent))
            .take_while(|&index| index != ROOT)
    }

    /// The child of `machine` that is, or holds, `inner`.
    #[inline]
    pub(crate) fn child_towards(&self, machine: Index, inner: Index) -> Option<Index> {
        self.lineage(inner).find(|&index| self.node(index).parent == machine)
    }

    pub(crate) fn find_event(&self, event: &dyn Any) -> Option<Index> {
        self.events.iter().position(|known| known.equals(event)).map(|index| index as Index)
    }

    pub(crate) fn error(&self, kind: ErrorKind, at: Site, what: impl std::fmt::Display) -> Error {
        Error::new(kind, at, self.name(), what)
    }

    /// What a transition waits for, in a few words. Empty if it is instant.
    pub(crate) fn describe(&self, terms: &Terms<K, W, S>) -> String {
        let condition = terms.guard.as_ref().map(|_| "a condition".to_owned());
        let parts = [
            terms.event.map(|event| format!("on {}", name_of(&self.events[event as usize]))),
            terms.needs_finish.then(|| "when finished".to_owned()),
            terms.after.map(|span| format!("after {} s", Duration::from_nanos(span).as_secs_f32())),
            terms.label.clone().or(condition),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl<K: Key, W, S> Graph<K, W, S> {
    #[inline]
    pub(crate) fn position(&self, key: &K) -> Option<Index> {
        self.keys.iter().position(|known| known == key).map(|index| index as Index + 1)
    }

    /// Blames `at` for a key that is not there.
    #[inline]
    pub(crate) fn find(&self, key: &K, at: Site) -> Result<Index, Error> {
        self.position(key).ok_or_else(|| self.unknown(key, at))
    }

    #[cold]
    fn unknown(&self, key: &K, at: Site) -> Error {
        let known = self.nodes[1..].iter().map(|node| node.name.as_str());
        self.error(ErrorKind::UnknownState, at, no_such_state(&name_of(key), known))
    }
}
