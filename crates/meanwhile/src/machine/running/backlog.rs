//! What a machine has been asked or sent, and has yet to act on.

use std::collections::VecDeque;

use super::events::Events;
use super::progress::Request;
use crate::machine::definition::{Graph, Index};
use crate::machine::value::Value;

/// Why a request is kept with a state. A state has one of each at most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kept {
    /// It is someone's, and waits for the state to be ready.
    Held,
    /// The state's own `stay` or body returned it.
    Wish,
}

pub(crate) struct Waiting {
    pub(crate) state: Index,
    pub(crate) why: Kept,
    pub(crate) request: Request,
}

/// A transition whose event came while a state held.
pub(crate) struct Delayed {
    pub(crate) edge: Index,
    /// It is forgotten when this state is left.
    pub(crate) keeper: Index,
    pub(crate) event: Value,
}

#[derive(Default)]
pub(crate) struct Backlog {
    pub(crate) requests: VecDeque<Request>,
    pub(crate) events: Events,
    pub(crate) waiting: Vec<Waiting>,
    pub(crate) delayed: Vec<Delayed>,
}

impl Backlog {
    pub(crate) fn kept(&self, state: Index, why: Kept) -> Option<&Request> {
        self.waiting.iter().find(|it| (it.state, it.why) == (state, why)).map(|it| &it.request)
    }

    /// It takes the place of any other.
    #[inline]
    pub(crate) fn keep(&mut self, state: Index, why: Kept, request: Request) {
        match self.waiting.iter_mut().find(|it| (it.state, it.why) == (state, why)) {
            Some(earlier) => earlier.request = request,
            None => self.waiting.push(Waiting { state, why, request }),
        }
    }

    #[inline]
    pub(crate) fn delayed_event(&self, edge: Index) -> Option<&Value> {
        self.delayed.iter().find(|it| it.edge == edge).map(|it| &it.event)
    }

    pub(crate) fn delay(&mut self, delayed: Delayed) {
        match self.delayed.iter_mut().find(|it| it.edge == delayed.edge) {
            Some(earlier) => earlier.event = delayed.event,
            None => self.delayed.push(delayed),
        }
    }

    pub(crate) fn undelay(&mut self, edge: Index) {
        self.delayed.retain(|it| it.edge != edge);
    }

    /// Drops what goes with a state that has been exited.
    #[inline]
    pub(crate) fn forget<K, W, S>(&mut self, graph: &Graph<K, W, S>, state: Index) {
        if self.waiting.is_empty() && self.delayed.is_empty() {
            return;
        }
        self.waiting.retain(|it| it.state != state);
        self.delayed.retain(|it| it.keeper != state && graph.edge(it.edge).home() != state);
    }
}
