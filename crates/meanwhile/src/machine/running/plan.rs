//! What a change would do to a machine's progress, and what stands in its way.

use std::ops::Range;

use super::backlog::Kept;
use super::progress::{Progress, Request};
use crate::machine::definition::{Action, Graph, Index, ROOT};

/// A change that can be made.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) action: Action,
    /// The innermost machine that stays active throughout. It is never one with regions.
    pub(crate) within: Index,
    exits: (u32, u32),
}

impl Plan {
    #[inline]
    pub(crate) fn new(action: Action, within: Index, exits: Range<usize>) -> Self {
        Self { action, within, exits: (exits.start as u32, exits.end as u32) }
    }

    /// The positions of the entries to exit.
    #[inline]
    pub(crate) fn exits(self) -> Range<usize> {
        self.exits.0 as usize..self.exits.1 as usize
    }
}

impl Progress {
    /// `None` for a push of what is active already, and a pop of what was not pushed.
    #[inline(always)]
    pub(crate) fn plan<K, W, S>(
        &self,
        graph: &Graph<K, W, S>,
        action: Action,
        source: Index,
    ) -> Option<Plan> {
        match action {
            Action::To(target) => {
                let within = self.around(graph, target);
                Some(Plan::new(action, within, self.inside(graph, within)))
            }
            _ => self.plan_other(graph, action, source),
        }
    }

    fn plan_other<K, W, S>(
        &self,
        graph: &Graph<K, W, S>,
        action: Action,
        asked: Index,
    ) -> Option<Plan> {
        let source = if self.is_on_path(asked) { asked } else { self.innermost_near(graph, asked) };
        let (within, exits) = match action {
            Action::Push(target) => {
                let within = self.around(graph, target);
                self.entry(graph.child_towards(within, target)?)
                    .is_none()
                    .then_some((within, 0..0))?
            }
            Action::Pop => {
                let is_pushed = |&position: &usize| self.entries[position].is_pushed;
                let mut positions = graph.lineage(source).filter_map(|it| self.position(it));
                // Asked for from outside, it is for whichever region has a push.
                let anywhere =
                    || self.topmost(graph, ROOT).find(is_pushed).filter(|_| asked == ROOT);
                let position = positions.find(is_pushed).or_else(anywhere)?;
                let within = graph.node(self.entries[position].state).parent;
                (within, position..self.inside(graph, within).end)
            }
            Action::Finish => {
                let parent = graph.node(source).parent;
                let within = if graph.node(parent).is_parallel { source } else { parent };
                (within, self.inside(graph, within))
            }
            Action::To(_) | Action::Stay => (source, 0..0),
        };
        Some(Plan::new(action, within, exits))
    }

    pub(crate) fn plan_request<K, W, S>(
        &self,
        graph: &Graph<K, W, S>,
        request: &Request,
    ) -> Option<Plan> {
        self.plan(graph, request.action, request.source)
    }

    /// A push of what is active already. `None` if that lies beneath a push and was not pushed itself.
    pub(crate) fn plan_renewal<K, W, S>(
        &self,
        graph: &Graph<K, W, S>,
        target: Index,
    ) -> Option<Plan> {
        let within = self.around(graph, target);
        let state = graph.child_towards(within, target)?;
        let position = self.position(state)?;
        let (entry, exits) = (&self.entries[position], position..self.inside(graph, state).end);
        match entry.is_pushed {
            true => Some(Plan::new(Action::Push(target), within, exits)),
            false => (!entry.is_covered()).then(|| Plan::new(Action::To(target), within, exits)),
        }
    }

    /// The innermost machine on the path in which `target` can be entered. Regions are only entered together.
    #[inline]
    fn around<K, W, S>(&self, graph: &Graph<K, W, S>, target: Index) -> Index {
        let mut outer = graph.lineage(graph.node(target).parent);
        outer.find(|&it| !graph.node(it).is_parallel && self.is_on_path(it)).unwrap_or(ROOT)
    }

    /// The state with which to keep a change that must wait: the outermost that holds it off or, if that is in a
    /// region, the state with the regions, as another of them may hold next.
    ///
    /// Those beneath `asker` are left out, as they cannot become ready until it has gone.
    #[inline(always)]
    pub(crate) fn keeper<K, W, S>(
        &self,
        graph: &Graph<K, W, S>,
        plan: Plan,
        asker: Index,
    ) -> Option<Index> {
        graph.has_holds.then(|| self.find_keeper(graph, plan, asker))?
    }

    fn find_keeper<K, W, S>(
        &self,
        graph: &Graph<K, W, S>,
        plan: Plan,
        asker: Index,
    ) -> Option<Index> {
        let is_beneath = |position: usize| {
            let entry = &self.entries[position];
            entry.is_covered()
                && self.position(asker).is_some_and(|it| position < it)
                && !graph.are_side_by_side(entry.state, asker)
        };
        let holder = plan.exits().find(|&it| self.is_holding(graph, it) && !is_beneath(it))?;
        let region = graph.node(plan.within).region;
        graph.lineage(self.entries[holder].state).find(|&it| graph.node(it).region == region)
    }

    /// Queues again the events that waited for a state which `plan` exits.
    pub(crate) fn requeue_delayed<K, W, S>(&mut self, graph: &Graph<K, W, S>, plan: Plan) {
        let (events, exited) = (&mut self.backlog.events, &self.entries[plan.exits()]);
        for delayed in &self.backlog.delayed {
            if exited.iter().any(|entry| entry.state == delayed.keeper)
                && let Some(awaited) = graph.edge(delayed.edge).terms.event
                && !events.of_kind(awaited.queue).any(|it| it.value.is(&delayed.event))
            {
                events.send(awaited.queue, delayed.event.clone(), graph.node(plan.within).region);
            }
        }
    }

    /// If `plan` exits a state that still holds, queues again all that waited.
    #[inline(always)]
    pub(crate) fn requeue_overtaken<K, W, S>(&mut self, graph: &Graph<K, W, S>, plan: Plan) {
        if self.keeper(graph, plan, ROOT).is_some() {
            self.requeue_delayed(graph, plan);
            for entry in &self.entries[plan.exits()] {
                let held = self.backlog.kept(entry.state, Kept::Held).cloned();
                self.backlog.requests.extend(held);
            }
        }
    }
}
