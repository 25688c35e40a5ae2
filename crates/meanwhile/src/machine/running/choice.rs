//! Which transition comes next, if any.

use super::calm::Look;
use super::engine::{Engine, Host};
use super::progress::{Plan, Progress, Request};
use crate::ids::Site;
use crate::machine::definition::graph::Guard;
use crate::machine::definition::{Action, Edge, Graph, Index, Origin, ROOT};
use crate::machine::{ErrorKind, Key};
use crate::time::{Nanos, horizon};

/// What has fired while the machine settles.
#[derive(Default)]
pub(crate) struct Fired {
    last: Option<Index>,
    last_from_any: Option<Index>,
}

/// Where the conditions of a calm machine stopped being all that there was to it.
#[derive(Clone, Copy)]
pub(crate) struct Resumption {
    /// Among the state's edges. Its first condition has been called, and those before it have failed.
    pub(crate) place: usize,
    pub(crate) has_passed: bool,
}

impl<K, W, S> Edge<K, W, S> {
    /// The state that it leaves, given that it applies.
    pub(crate) fn source(&self, graph: &Graph<K, W, S>, progress: &Progress) -> Index {
        match self.origin {
            Origin::State(source) => source,
            Origin::Any { .. } => {
                graph.child_towards(self.terms.owner, progress.innermost()).unwrap_or(ROOT)
            }
        }
    }

    /// Is it from any state, to one that is on the path already and is not to be entered again?
    pub(crate) fn is_in_vain(&self, progress: &Progress) -> bool {
        matches!(self.origin, Origin::Any { .. })
            && !self.terms.reenters
            && self.action.target().is_some_and(|it| progress.is_on_path(it))
    }

    /// When its time comes, if it has yet to.
    pub(crate) fn deadline(
        &self,
        graph: &Graph<K, W, S>,
        progress: &Progress,
        now: Nanos,
    ) -> Option<Nanos> {
        let after = self.terms.after?;
        let deadline = progress.entry(self.source(graph, progress))?.since.saturating_add(after);
        (deadline > horizon(now)).then_some(deadline)
    }
}

impl<K: Key, W: 'static, S: 'static, H: Host<W>> Engine<'_, K, W, S, H> {
    /// Queued requests go first, so that a declared transition has the last word. What a state has
    /// returned goes last, so that it never beats one.
    #[inline]
    pub(crate) fn choose(&mut self, fired: &mut Fired, look: &mut Look) -> Option<Plan> {
        self.next_request()
            .or_else(|| self.next_declared(fired, look, None))
            .or_else(|| self.next_waiting(look))
    }

    fn next_request(&mut self) -> Option<Plan> {
        loop {
            let request = self.machine.progress_mut().requests.pop_front()?;
            let Some(plan) = self.plan_request(request) else { continue };
            let mut progress = self.machine.progress_mut();
            match progress.holder(self.graph, plan, request.asker).filter(|_| !request.forced) {
                Some(holder) => progress.entries[holder].held = Some(request),
                None if request.forced => return Some(plan),
                None => {
                    // They came first, so going ahead of them must not lose them.
                    progress.requeue_delayed(self.graph, plan);
                    return Some(plan);
                }
            }
        }
    }

    /// A request that a state has held off or returned, once nothing holds it.
    pub(super) fn next_waiting(&mut self, look: &mut Look) -> Option<Plan> {
        loop {
            let (request, position, is_held) = {
                let mut progress = self.machine.progress_mut();
                let is_free = |request: &Request| {
                    let plan = progress.plan(self.graph, request.action, request.source);
                    let holder = plan.and_then(|it| progress.holder(self.graph, it, request.asker));
                    request.forced || holder.is_none()
                };
                let (state, is_held) = progress.path().find_map(|entry| {
                    let held = entry.held.filter(is_free).map(|_| (entry.state, true));
                    held.or_else(|| entry.wish.filter(is_free).map(|_| (entry.state, false)))
                })?;
                let position = progress.position(state)?;
                let entry = &mut progress.entries[position];
                (if is_held { entry.held.take() } else { entry.wish.take() }?, position, is_held)
            };
            // Even one that cannot be met may leave its state ready.
            look.spoil();
            let plan = self.plan_request(request);
            let mut progress = self.machine.progress_mut();
            let entry = &mut progress.entries[position];
            if !is_held && entry.is_launched && matches!(request.action, Action::Push(_)) {
                // The body starts again after the pop. With no push there is no pop, so it is over.
                match plan {
                    Some(_) => entry.is_launched = false,
                    None => entry.is_ready = true,
                }
            }
            if let Some(plan) = plan {
                if !request.forced {
                    progress.requeue_overtaken(self.graph, plan);
                }
                return Some(plan);
            }
        }
    }

    /// Reports a request that cannot be met.
    fn plan_request(&mut self, request: Request) -> Option<Plan> {
        let plan = self.machine.progress().plan(self.graph, request.action, request.source);
        if plan.is_none() {
            let name = |state| &self.graph.node(state).name;
            let what = match request.action.target() {
                Some(target) => {
                    let progress = self.machine.progress();
                    let active =
                        self.graph.lineage(target).find(|&it| progress.entry(it).is_some());
                    let reason = match active.filter(|&active| active != target) {
                        Some(outer) => {
                            format!("`{}`, which it is in, is beneath a pushed state", name(outer))
                        }
                        None => "it is active".to_owned(),
                    };
                    format!("`{}` cannot be pushed while {reason}", name(target))
                }
                None => {
                    let innermost = self.machine.progress().innermost();
                    format!("there is nothing to pop: `{}` was not pushed", name(innermost))
                }
            };
            self.host.report(self.graph.error(ErrorKind::WrongState, request.at, what));
        }
        plan
    }

    pub(crate) fn next_declared(
        &mut self,
        fired: &mut Fired,
        look: &mut Look,
        resumption: Option<Resumption>,
    ) -> Option<Plan> {
        let (machine, graph) = (self.machine, self.graph);
        // The machine whose remaining transitions from any state are passed over.
        let mut pinned = None;
        // The same, once one has just fired, except for those whose event has come since.
        let mut decided = None;
        let edges = &graph.node(machine.progress().innermost()).edges;
        for (place, &index) in edges.iter().enumerate().skip(resumption.map_or(0, |it| it.place)) {
            let edge @ Edge { origin, action, terms } = graph.edge(index);
            let passes = |engine: &mut Self, look: &mut Look| {
                if terms.event.is_some() {
                    look.spoil()
                } else {
                    look.note_condition(place)
                }
                let known = resumption.filter(|it| it.place == place);
                let mut first =
                    || terms.guard.as_ref().is_none_or(|it| engine.passes(it, || terms.at));
                known.map_or_else(&mut first, |it| it.has_passed)
                    && terms.more_guards.iter().all(|it| engine.passes(it, || terms.at))
            };
            let from_any = matches!(origin, Origin::Any { .. });
            if from_any && pinned == Some(terms.owner) {
                continue;
            }
            let progress = machine.progress();
            let is_fresh = |event| progress.events.has_since(event, progress.beaten);
            if from_any && decided == Some(terms.owner) && !terms.event.is_some_and(is_fresh) {
                look.spoil();
                continue;
            }
            let was_delayed = progress.delayed.iter().any(|&(edge, _)| edge == index);
            let is_due = terms.event.is_none_or(|it| was_delayed || progress.events.contains(it))
                && edge
                    .deadline(graph, &progress, machine.now.get())
                    .inspect(|&it| look.note_deadline(it))
                    .is_none();
            let is_there = action.target().is_some_and(|target| progress.entry(target).is_some());
            let may_reenter = !from_any || (terms.reenters && matches!(action, Action::To(_)));
            let has_just_won = is_there && fired.last_from_any == Some(index);
            // What is pushed is an interlude, and must not cost the machine a later transition.
            let pins = matches!(action, Action::To(_));
            if has_just_won && pins {
                decided = Some(terms.owner);
            }
            // A condition that re-enters its own state would otherwise do so without end.
            let is_repeat = has_just_won || (is_there && fired.last == Some(index));
            if !is_due {
                continue;
            }
            if may_reenter && is_repeat && terms.event.is_none() {
                look.spoil();
                continue;
            }
            // A condition never goes to a state beneath a push, or it would undo every push.
            let may_unwind = matches!(action, Action::To(target) if !progress.is_on_path(*target))
                && (terms.event.is_some() || terms.after.is_some());
            if is_there && !may_reenter && !may_unwind {
                drop(progress);
                machine.progress_mut().delayed.retain(|&(edge, _)| edge != index);
                if pins && terms.after.is_none() && passes(self, look) {
                    pinned = Some(terms.owner);
                    look.spoil();
                }
                continue;
            }
            let Some(plan) = progress.plan(graph, *action, edge.source(graph, &progress)) else {
                continue;
            };
            let asker = if let Origin::State(source) = origin { *source } else { terms.owner };
            let holder = progress.holder(graph, plan, asker).filter(|_| !terms.forced);
            let holder = holder.map(|position| progress.entries[position].state);
            drop(progress);
            if let Some(holder) = holder {
                if terms.event.is_some() && !was_delayed && passes(self, look) {
                    machine.progress_mut().delayed.push((index, holder));
                }
                continue;
            }
            machine.progress_mut().delayed.retain(|&(edge, _)| edge != index);
            if passes(self, look) {
                if let Some(event) = terms.event {
                    self.spend(event, edges);
                }
                fired.last = Some(index);
                if from_any {
                    fired.last_from_any = Some(index);
                    let mut progress = machine.progress_mut();
                    progress.beaten = progress.events.next_serial();
                }
                if !terms.forced {
                    machine.progress_mut().requeue_overtaken(graph, plan);
                }
                return Some(plan);
            }
        }
        None
    }

    #[inline(always)]
    pub(crate) fn passes(&mut self, guard: &Guard<K, W, S>, at: impl FnOnce() -> Site) -> bool {
        let (machine, blame) = (self.machine, || (at(), "a condition".to_owned()));
        !self.is_over() && self.call(blame, |world| guard(world, machine)) == Some(true)
    }

    /// Takes `event` off the queue, with the earlier ones that meant nothing to the state being left.
    /// Those came before the new state, which must not see them.
    fn spend(&self, event: Index, edges: &[Index]) {
        let events = &mut self.machine.progress_mut().events;
        let Some(serial) = events.take(event) else { return };
        let is_named =
            |event| edges.iter().any(|&it| self.graph.edge(it).terms.event == Some(event));
        events.drop_before(serial, |earlier| !is_named(earlier));
    }
}
