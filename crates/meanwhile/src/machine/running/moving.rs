//! Carrying out the transitions that have been chosen.

use super::acting::Acting;
use super::engine::{Engine, Host};
use super::plan::Plan;
use super::progress::{Entry, Request};
use crate::machine::definition::{Action, Index, ROOT};
use crate::machine::value::Value;
use crate::machine::{Change, Key};

/// A transition that has been chosen.
pub(super) struct Move {
    pub(super) plan: Plan,
    pub(super) source: Index,
    /// `None` if it was asked for.
    pub(super) edge: Option<Index>,
    /// Its event, or the data that came with a request.
    pub(super) value: Option<Value>,
}

impl Move {
    #[inline]
    pub(super) fn requested(plan: Plan, request: Request) -> Self {
        Self { plan, source: request.source, edge: None, value: request.value }
    }
}

impl<K: Key, W: 'static, S: 'static, H: Host<W>> Engine<'_, K, W, S, H> {
    #[inline(always)]
    pub(super) fn make(&mut self, chosen: &Move) {
        self.counting(chosen.plan.within, |engine| engine.carry_out(chosen));
    }

    #[inline(never)]
    pub(super) fn carry_out(&mut self, chosen: &Move) {
        #[cfg(feature = "tracing")]
        let _span =
            tracing::debug_span!(target: "meanwhile", "transition", machine = self.graph.name())
                .entered();
        let (machine, event) = (self.machine, self.event_of(chosen));
        machine.showing(
            event,
            #[inline(always)]
            || match chosen.plan {
                Plan { action: Action::Stay, .. } => self.run_effects(chosen),
                Plan { action: Action::Finish, within: ROOT, .. } => self.end_by(Some(chosen)),
                plan => {
                    let from = self.leave(plan);
                    self.run_effects(chosen);
                    self.arrive(chosen, from);
                    self.announce_arrival(plan, from);
                }
            },
        );
    }

    /// Carries out what several regions have chosen, in one look.
    #[inline(never)]
    pub(super) fn carry_out_all(&mut self, moves: Vec<Move>) {
        self.machine.progress_mut().is_dispatching = true;
        let ends = |it: &Move| (it.plan.action, it.plan.within) == (Action::Finish, ROOT);
        if self.graph.has_statechart_order && !moves.iter().any(ends) {
            self.carry_out_together(&moves);
        } else {
            moves.into_iter().for_each(|chosen| self.carry_out_if_left(chosen));
        }
        self.machine.progress_mut().is_dispatching = false;
    }

    /// An earlier one may have moved its entries, or have left its source.
    fn carry_out_if_left(&mut self, chosen: Move) {
        let (graph, progress) = (self.graph, self.machine.progress());
        let edge =
            chosen.edge.map(|it| graph.edge(it)).filter(|_| progress.is_on_path(chosen.source));
        let plan = edge.and_then(|it| progress.plan_edge(graph, it, chosen.source));
        drop(progress);
        if let Some(plan) = plan.filter(|_| !self.is_over()) {
            self.carry_out(&Move { plan, ..chosen });
        }
    }

    fn carry_out_together(&mut self, moves: &[Move]) {
        let machine = self.machine;
        let changes = moves.iter().filter(|it| it.plan.action != Action::Stay);
        let mut changes: Vec<_> = changes.map(|it| (it, ROOT)).collect();
        changes.sort_by_key(|(it, _)| it.plan.within);
        // They have one event, or none.
        machine.showing(moves[0].value.as_ref(), || {
            changes.iter_mut().rev().for_each(|(it, from)| *from = self.leave(it.plan));
            moves.iter().for_each(|it| self.run_effects(it));
            changes.iter().for_each(|&(it, from)| self.arrive(it, from));
            changes.iter().for_each(|&(it, from)| self.announce_arrival(it.plan, from));
        });
    }

    /// Is its value the data of its target, rather than an event?
    #[inline(always)]
    fn gives_data(&self, chosen: &Move) -> bool {
        let wanted = || self.graph.node(chosen.plan.action.target()?).data;
        chosen
            .value
            .as_ref()
            .is_some_and(|it| chosen.edge.is_none() && wanted() == Some(it.of_type()))
    }

    #[inline(always)]
    fn event_of<'m>(&self, chosen: &'m Move) -> Option<&'m Value> {
        chosen.value.as_ref().filter(|_| !self.gives_data(chosen))
    }

    /// Exits every state, for good.
    #[cold]
    pub(crate) fn end(&mut self) {
        self.end_by(None);
        self.machine.renew_agenda();
    }

    #[cold]
    #[inline(never)]
    fn end_by(&mut self, chosen: Option<&Move>) {
        let machine = self.machine;
        machine.mark_ended();
        if let Some(backlog) = machine.progress_mut().backlog.if_used_mut() {
            backlog.requests.clear();
        }
        let all = Plan::new(Action::Finish, ROOT, 0..machine.progress().entries.len());
        let from = self.leave(all);
        chosen.into_iter().for_each(|it| self.run_effects(it));
        // A panic in an `exit` may have left nothing active, halfway through a transition.
        let announced = std::mem::replace(&mut machine.progress_mut().announced, ROOT);
        if announced != ROOT {
            machine.progress_mut().previous = if from == ROOT { announced } else { from };
            self.announce(ROOT, announced, ROOT);
        }
    }

    /// Gives the innermost state that there was.
    #[inline(always)]
    fn leave(&mut self, plan: Plan) -> Index {
        let (machine, graph) = (self.machine, self.graph);
        let region = graph.node(plan.within).region;
        let from = machine.progress().innermost_in(graph, region);
        self.moved.add(region);

        for position in plan.exits().rev() {
            let Some((state, scope)) =
                machine.progress().entries.get(position).map(|it| (it.state, it.scope))
            else {
                continue;
            };
            // The state's cleanups are part of its exit.
            machine.acting.set(Acting::Exit(state));
            self.host.close(scope);
            machine.call(self.host, Acting::Exit(state), 0, |world| {
                graph.node(state).hooks.exit(world, machine)
            });
            let values = machine.progress_mut().remove(graph, position);
            drop(values);
        }
        from
    }

    #[inline(always)]
    fn run_effects(&mut self, chosen: &Move) {
        let (machine, Some(edge)) = (self.machine, chosen.edge) else { return };
        for effect in &self.graph.edge(edge).terms.effects {
            machine.call(self.host, Acting::Effect(chosen.plan.within), edge, |world| {
                effect(world, machine)
            });
        }
    }

    #[inline(always)]
    fn arrive(&mut self, chosen: &Move, from: Index) {
        let within = chosen.plan.within;
        self.machine.progress_mut().previous = from;
        match chosen.plan.action {
            action @ (Action::To(target) | Action::Push(target)) => {
                let is_pushed = matches!(action, Action::Push(_));
                if is_pushed {
                    self.cover_inside(within);
                }
                self.enter(chosen, target, is_pushed);
            }
            Action::Pop => self.uncover_inside(within),
            Action::Finish => self.machine.progress_mut().forget_history(self.graph, within),
            Action::Stay => {}
        }
    }

    /// Enters the states down to `target`, on to those that are not machines, and every region beside them.
    #[inline(always)]
    fn enter(&mut self, chosen: &Move, target: Index, mut is_pushed: bool) {
        let (machine, graph, within) = (self.machine, self.graph, chosen.plan.within);
        let (event, data) = match self.gives_data(chosen) {
            true => (None, chosen.value.as_ref()),
            false => (chosen.value.as_ref(), None),
        };
        let mut position = machine.progress().inside(graph, within).end;
        let mut next = graph.child_towards(within, target);
        while let Some(state) = next.filter(|_| !self.is_over()) {
            let node = graph.node(state);
            let scope = self.host.open(|| machine.progress().entry(node.parent).map(|it| it.scope));
            let mut entry = Entry::new(state, scope, machine.now.get(), is_pushed);
            (entry.event, entry.data) = (event.cloned(), data.filter(|_| state == target).cloned());
            machine.progress_mut().insert(position, entry);
            machine
                .call(self.host, Acting::Enter(state), 0, |world| node.hooks.enter(world, machine));
            (next, position, is_pushed) =
                (self.entered_after(state, within, target), position + 1, false);
        }
    }

    #[inline(always)]
    fn entered_after(&self, state: Index, within: Index, target: Index) -> Option<Index> {
        let (graph, node) = (self.graph, self.graph.node(state));
        if node.is_parallel {
            return Some(state + 1);
        }
        if node.is_machine {
            let first = || self.machine.progress().first_state(graph, state);
            return Some(graph.child_towards(state, target).unwrap_or_else(first));
        }
        if node.region == ROOT {
            return None;
        }
        let mut regions =
            graph.regions_around(state).take_while(|&it| it > within).map(|it| graph.node(it));
        regions
            .find(|region| region.last < graph.node(region.parent).last)
            .map(|region| region.last + 1)
    }

    #[inline(never)]
    fn cover_inside(&mut self, machine: Index) {
        let mut progress = self.machine.progress_mut();
        let inside = progress.inside(self.graph, machine);
        for entry in progress.entries[inside].iter_mut().filter(|it| !it.is_covered()) {
            entry.cover(self.machine.now.get());
            self.host.set_paused(entry.scope, true);
        }
    }

    #[inline(never)]
    fn uncover_inside(&mut self, machine: Index) {
        let mut progress = self.machine.progress_mut();
        let mut next = progress.topmost(self.graph, machine).next();
        while let Some(position) = next {
            progress.entries[position].uncover(self.machine.now.get());
            self.host.set_paused(progress.entries[position].scope, false);
            next = progress.topmost_before(self.graph, machine, position);
        }
    }

    #[inline(always)]
    fn announce_arrival(&mut self, plan: Plan, from: Index) {
        if self.is_over() {
            return;
        }
        let region = self.graph.node(plan.within).region;
        let mut progress = self.machine.progress_mut();
        let to = progress.innermost_in(self.graph, region);
        if region == ROOT {
            progress.announced = to;
        }
        drop(progress);
        self.announce(plan.within, from, to);
    }

    #[inline(always)]
    fn announce(&mut self, within: Index, from: Index, to: Index) {
        let (machine, graph) = (self.machine, self.graph);
        #[cfg(feature = "tracing")]
        {
            let name = |state| graph.key(state).map(|_| graph.node(state).name.as_str());
            let (from, to) = (name(from), name(to));
            tracing::debug!(target: "meanwhile", machine = graph.name(), from, to, "transition");
        }
        for observer in machine.observers.iter() {
            let change = Change { from: graph.key(from), to: graph.key(to) };
            machine.call(self.host, Acting::Observer(within), 0, |world| {
                observer(world, machine, change)
            });
        }
    }
}
