//! Where a machine has got to, as plain data, and what a change would do to that.

use std::collections::VecDeque;

use super::events::{Events, Serial};
use crate::Scope;
use crate::ids::Site;
use crate::machine::definition::{Action, Edge, Graph, Index, Origin, ROOT};
use crate::time::Nanos;

/// A change that was asked for, rather than declared.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) action: Action,
    /// Whose machine to finish, or whose push to pop. [`ROOT`] stands for the innermost state.
    pub(crate) source: Index,
    /// The state whose own code asked, or else [`ROOT`].
    pub(crate) asker: Index,
    pub(crate) forced: bool,
    pub(crate) at: Site,
}

/// A state that has been entered and not exited.
pub(crate) struct Entry {
    pub(crate) state: Index,
    pub(crate) scope: Scope,
    /// When it was entered, moved on by the time it has spent covered.
    pub(crate) since: Nanos,
    /// Since when another state has been pushed over it.
    pub(crate) covered_at: Option<Nanos>,
    pub(crate) is_pushed: bool,
    pub(crate) is_ready: bool,
    pub(crate) is_launched: bool,
    /// The coroutine of its body, if that is durable.
    pub(crate) body: crate::Handle,
    /// Someone's request that waits for this state to be ready.
    pub(crate) held: Option<Request>,
    /// What its own `stay` or body returned.
    pub(crate) wish: Option<Request>,
}

impl Entry {
    pub(crate) fn new(state: Index, scope: Scope, since: Nanos, is_pushed: bool) -> Self {
        Self {
            state,
            scope,
            since,
            covered_at: None,
            is_pushed,
            is_ready: false,
            is_launched: false,
            body: crate::Handle::NONE,
            held: None,
            wish: None,
        }
    }

    pub(crate) fn age(&self, now: Nanos) -> Nanos {
        self.covered_at.unwrap_or(now).saturating_sub(self.since)
    }
}

#[derive(Default)]
pub(crate) struct Progress {
    /// In the order entered, which is the reverse of the order to exit. No state is here twice.
    pub(crate) entries: Vec<Entry>,
    pub(crate) previous: Index,
    /// The state that observers last heard of.
    pub(crate) announced: Index,
    /// The state that each machine with history was last in.
    pub(crate) history: Vec<Index>,
    pub(crate) requests: VecDeque<Request>,
    pub(crate) events: Events,
    /// Those before this were there when a transition from any state last fired, and so lost to it.
    pub(crate) beaten: Serial,
    /// Edges whose event came while a state held, each with that state.
    pub(crate) delayed: Vec<(Index, Index)>,
    pub(crate) has_ended: bool,
}

/// A change that can be made.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) action: Action,
    /// The innermost machine that stays active throughout.
    pub(crate) within: Index,
    /// How many entries are not exited.
    pub(crate) keep: usize,
}

impl Progress {
    #[inline]
    pub(crate) fn innermost(&self) -> Index {
        self.entries.last().map_or(ROOT, |entry| entry.state)
    }

    #[inline]
    pub(crate) fn position(&self, state: Index) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.state == state)
    }

    #[inline]
    pub(crate) fn entry(&self, state: Index) -> Option<&Entry> {
        self.position(state).map(|position| &self.entries[position])
    }

    /// Outermost first.
    pub(crate) fn path(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.covered_at.is_none())
    }

    #[inline]
    pub(crate) fn is_on_path(&self, state: Index) -> bool {
        self.entry(state).is_some_and(|entry| entry.covered_at.is_none())
    }

    /// How many entries there are up to and including `machine`'s.
    #[inline]
    pub(crate) fn depth_of(&self, machine: Index) -> usize {
        self.position(machine).map_or(0, |position| position + 1)
    }

    /// `None` for a push of what is active already, and a pop of what was not pushed.
    pub(crate) fn plan<K, W, S>(
        &self,
        graph: &Graph<K, W, S>,
        action: Action,
        source: Index,
    ) -> Option<Plan> {
        let source = if self.is_on_path(source) { source } else { self.innermost() };
        let around = |target| graph.lineage(target).skip(1).find(|&it| self.is_on_path(it));
        let (within, keep) = match action {
            Action::To(target) => {
                let within = around(target).unwrap_or(ROOT);
                (within, self.depth_of(within))
            }
            Action::Push(target) => {
                let within = around(target).unwrap_or(ROOT);
                let pushed = graph.child_towards(within, target)?;
                self.entry(pushed).is_none().then_some((within, self.entries.len()))?
            }
            Action::Pop => {
                let mut positions = graph.lineage(source).filter_map(|it| self.position(it));
                let keep = positions.find(|&position| self.entries[position].is_pushed)?;
                (graph.node(self.entries[keep].state).parent, keep)
            }
            Action::Finish => {
                let within = graph.node(source).parent;
                (within, self.depth_of(within))
            }
        };
        Some(Plan { action, within, keep })
    }

    /// Is the state at `position` keeping the machine from leaving it?
    pub(crate) fn is_holding<K, W, S>(&self, graph: &Graph<K, W, S>, position: usize) -> bool {
        let Entry { state, is_ready, .. } = self.entries[position];
        let has_finished = || {
            let next = self.entries.get(position + 1);
            graph.node(state).is_machine
                && next.is_none_or(|it| graph.node(it.state).parent != state)
        };
        graph.node(state).holds && !is_ready && !has_finished()
    }

    /// The position of the outermost state that `plan` must wait for. Those beneath `asker` are left
    /// out, as they cannot become ready until it has gone.
    pub(crate) fn holder<K, W, S>(
        &self,
        graph: &Graph<K, W, S>,
        plan: Plan,
        asker: Index,
    ) -> Option<usize> {
        let is_beneath =
            |it: usize| self.entries[it].covered_at.is_some() && it + 1 < self.depth_of(asker);
        (plan.keep..self.entries.len()).find(|&it| self.is_holding(graph, it) && !is_beneath(it))
    }

    /// Where `machine` starts, if it is entered now.
    pub(crate) fn first_state<K, W, S>(&self, graph: &Graph<K, W, S>, machine: Index) -> Index {
        let last = self.history.iter().find(|&&state| graph.node(state).parent == machine);
        last.copied().unwrap_or(graph.node(machine).default)
    }

    pub(crate) fn forget_history<K, W, S>(&mut self, graph: &Graph<K, W, S>, machine: Index) {
        self.history.retain(|&state| graph.node(state).parent != machine);
    }

    /// Queues again the events that waited for a state which `plan` exits.
    pub(crate) fn requeue_delayed<K, W, S>(&mut self, graph: &Graph<K, W, S>, plan: Plan) {
        for &(edge, holder) in &self.delayed {
            if self.entries[plan.keep..].iter().any(|entry| entry.state == holder)
                && let Some(event) = graph.edge(edge).terms.event
                && !self.events.contains(event)
            {
                self.events.push(event);
            }
        }
    }

    /// If `plan` exits a covered state that still holds, queues again all that waited.
    pub(crate) fn requeue_overtaken<K, W, S>(&mut self, graph: &Graph<K, W, S>, plan: Plan) {
        if self.holder(graph, plan, ROOT).is_some() {
            self.requeue_delayed(graph, plan);
            self.requests.extend(self.entries[plan.keep..].iter().filter_map(|entry| entry.held));
        }
    }

    /// Removes the last entry, which has been exited.
    pub(crate) fn remove_last<K, W, S>(&mut self, graph: &Graph<K, W, S>) {
        let Some(entry) = self.entries.pop() else { return };
        self.delayed.retain(|&(edge, holder)| {
            let source = match graph.edge(edge) {
                Edge { origin: Origin::State(source), .. } => *source,
                Edge { terms, .. } => terms.owner,
            };
            holder != entry.state && source != entry.state
        });
        let machine = graph.node(entry.state).parent;
        if graph.node(machine).has_history && !entry.is_pushed {
            self.forget_history(graph, machine);
            self.history.push(entry.state);
        }
    }
}
