//! Carries out transitions and runs states, for any [`Host`].

use super::Machine;
use super::calm::Look;
use super::choice::{Fired, Resumption};
use super::events::Serial;
use super::progress::{Entry, Plan};
use crate::Scope;
use crate::ids::Site;
use crate::machine::definition::{Action, Graph, Index, ROOT};
use crate::machine::{Change, Error, ErrorKind, Key, Next};
use crate::panic::catch;

/// How many transitions may follow each other at once, beyond those that were already queued.
const CHAIN_LIMIT: usize = 100;

/// What a machine runs on. The provided methods suit a host with no scheduler.
#[allow(unused_variables)]
pub(crate) trait Host<W> {
    fn with<R>(&mut self, f: impl FnOnce(&mut W) -> R) -> R;
    fn report(&mut self, error: Error);

    /// Makes a state's scope, in its parent state's.
    fn open(&mut self, parent: Option<Scope>) -> Scope {
        Scope::NONE
    }
    /// Everything in the scope must be over when this returns.
    fn close(&mut self, scope: Scope) {}
    fn set_paused(&mut self, scope: Scope, paused: bool) {}
    fn launch(&mut self, state: Index, scope: Scope) {}

    /// Has the machine been stopped from outside?
    fn is_dismissed(&self) -> bool {
        false
    }
}

pub(crate) struct Engine<'a, K, W, S, H> {
    pub(crate) machine: &'a Machine<K, W, S>,
    pub(crate) graph: &'a Graph<K, W, S>,
    pub(crate) host: H,
    pub(crate) transitions: usize,
    /// It has done more than call the conditions of a [calm](super::calm) machine.
    pub(crate) has_looked: bool,
}

impl<'a, K: Key, W: 'static, S: 'static, H: Host<W>> Engine<'a, K, W, S, H> {
    pub(crate) fn new(machine: &'a Machine<K, W, S>, host: H) -> Self {
        Self { machine, graph: machine.graph(), host, transitions: 0, has_looked: false }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn start(&mut self) {
        self.carry_out(Plan {
            action: Action::To(self.graph.node(ROOT).default),
            within: ROOT,
            keep: 0,
        });
        self.settle_from(None);
    }

    /// Makes transitions until none is due.
    #[inline(always)]
    pub(crate) fn settle(&mut self) {
        let (machine, graph) = (self.machine, self.graph);
        let Some(places) = machine.calm.conditions(machine.now.get()) else {
            return self.settle_from(None);
        };
        let node = graph.node(machine.calm.state.get());
        for place in places {
            let at = || graph.edge(node.edges[place]).terms.at;
            let has_passed = node.guards[place].as_ref().is_none_or(|guard| self.passes(guard, at));
            if has_passed || !machine.calm.is_unbroken() {
                return self.settle_from(Some(Resumption { place, has_passed }));
            }
        }
        if self.host.is_dismissed() {
            self.end();
        }
    }

    #[inline(never)]
    fn settle_from(&mut self, mut resumption: Option<Resumption>) {
        let machine = self.machine;
        let queued = {
            let progress = machine.progress();
            progress.requests.len() + progress.events.len()
        };
        let (mut fired, mut count, mut trail) = (Fired::default(), 0, Vec::new());
        self.has_looked = true;
        while !self.is_over() {
            let (mut considered, mut look) = (Serial::default(), Look::NEW);
            let plan = if resumption.is_some() {
                look.spoil();
                self.next_declared(&mut fired, &mut look, resumption.take())
                    .or_else(|| self.next_waiting(&mut look))
            } else {
                machine.is_stirred.set(false);
                considered = machine.progress().events.next_serial();
                self.choose(&mut fired, &mut look)
            };
            let Some(plan) = plan.filter(|_| !self.is_over()) else {
                machine.progress_mut().events.drop_before(considered, |_| true);
                if self.launch_body() && machine.is_stirred.get() {
                    continue;
                }
                if !machine.is_stirred.get() && !self.is_over() {
                    machine.calm.begin(look);
                }
                break;
            };
            if count == queued + CHAIN_LIMIT {
                self.report_cycle(&trail);
                break;
            }
            self.carry_out(plan);
            count += 1;
            if count > queued + CHAIN_LIMIT / 2 {
                trail.push(self.machine.progress().innermost());
            }
        }
        if self.is_over() {
            self.end();
        }
        machine.calm.state.set(machine.progress().innermost());
    }

    /// Calls `stay` down the path, until one of them brings about a transition.
    #[inline(always)]
    pub(crate) fn stay(&mut self) {
        let (machine, graph) = (self.machine, self.graph);
        for &(state, ref hooks) in &graph.node(machine.calm.state.get()).stayers {
            if self.is_over() {
                break;
            }
            machine.acting.set(state);
            let next = self.call_hook(
                state,
                "stay",
                #[inline(always)]
                |world| hooks.stay(world, machine),
            );
            machine.acting.set(ROOT);
            let next = next.unwrap_or(Next::Stay);
            if (!matches!(next, Next::Stay) || machine.is_stirred.get() || self.is_over())
                && self.follow(state, next)
            {
                break;
            }
        }
    }

    /// Acts on what a state's `stay` has returned. Returns whether that made a transition.
    #[inline(never)]
    fn follow(&mut self, state: Index, next: Next<K>) -> bool {
        if let Err(error) = self.machine.note_wish(state, next, false) {
            self.host.report(error);
        }
        let before = self.transitions;
        self.settle_from(None);
        self.transitions != before
    }

    /// Exits every state, for good.
    #[cold]
    #[inline(never)]
    pub(crate) fn end(&mut self) {
        let from = {
            let mut progress = self.machine.progress_mut();
            progress.has_ended = true;
            progress.requests.clear();
            progress.innermost()
        };
        self.exit_down_to(0);
        // A panic in an `exit` may have left nothing active, halfway through a transition.
        let announced = std::mem::replace(&mut self.machine.progress_mut().announced, ROOT);
        if announced != ROOT {
            self.machine.progress_mut().previous = if from == ROOT { announced } else { from };
            self.announce(announced, ROOT);
        }
    }

    #[inline(always)]
    pub(crate) fn is_over(&self) -> bool {
        (!self.machine.calm.is_unbroken() && self.machine.has_ended()) || self.host.is_dismissed()
    }

    fn carry_out(&mut self, Plan { action, within, keep }: Plan) {
        #[cfg(feature = "tracing")]
        let _span =
            tracing::debug_span!(target: "meanwhile", "transition", machine = self.graph.name())
                .entered();
        self.transitions += 1;
        if action == Action::Finish && within == ROOT {
            return self.end();
        }
        let from = self.machine.progress().innermost();
        self.exit_down_to(keep);
        self.machine.progress_mut().previous = from;
        match action {
            Action::To(target) => self.enter_towards(within, target, false),
            Action::Push(target) => {
                self.cover_inside(within);
                self.enter_towards(within, target, true);
            }
            Action::Pop => self.uncover(),
            Action::Finish => self.machine.progress_mut().forget_history(self.graph, within),
        }
        if !self.is_over() {
            let to = self.machine.progress().innermost();
            self.machine.progress_mut().announced = to;
            self.announce(from, to);
        }
    }

    fn exit_down_to(&mut self, keep: usize) {
        let (machine, graph) = (self.machine, self.graph);
        loop {
            let last = machine.progress().entries[keep..].last().map(|it| (it.state, it.scope));
            let Some((state, scope)) = last else { break };
            self.host.close(scope);
            machine.rest.is_exiting.set(true);
            self.call_hook(state, "exit", |world| graph.node(state).hooks.exit(world, machine));
            machine.rest.is_exiting.set(false);
            machine.progress_mut().remove_last(graph);
        }
    }

    /// Enters the states from inside `outer` down to `target`, and on to one that is not a machine.
    fn enter_towards(&mut self, mut outer: Index, target: Index, mut is_pushed: bool) {
        let (machine, graph) = (self.machine, self.graph);
        while graph.node(outer).is_machine && !self.is_over() {
            let state = graph.child_towards(outer, target);
            let state = state.unwrap_or_else(|| machine.progress().first_state(graph, outer));
            let parent = machine.progress().entry(outer).map(|entry| entry.scope);
            let entry = Entry::new(state, self.host.open(parent), machine.now.get(), is_pushed);
            machine.progress_mut().entries.push(entry);
            machine.rest.entering.set(state);
            self.call_hook(state, "enter", |world| graph.node(state).hooks.enter(world, machine));
            machine.rest.entering.set(ROOT);
            (outer, is_pushed) = (state, false);
        }
    }

    fn cover_inside(&mut self, machine: Index) {
        let mut progress = self.machine.progress_mut();
        let first = progress.depth_of(machine);
        for entry in progress.entries[first..].iter_mut().filter(|it| it.covered_at.is_none()) {
            entry.covered_at = Some(self.machine.now.get());
            self.host.set_paused(entry.scope, true);
        }
    }

    fn uncover(&mut self) {
        let mut progress = self.machine.progress_mut();
        for state in self.graph.lineage(progress.innermost()) {
            let Some(position) = progress.position(state) else { continue };
            let entry = &mut progress.entries[position];
            if let Some(covered_at) = entry.covered_at.take() {
                entry.since += self.machine.now.get() - covered_at;
                self.host.set_paused(entry.scope, false);
            }
        }
    }

    /// Starts the innermost state's body, if it has one that has yet to start. Returns whether it did.
    fn launch_body(&mut self) -> bool {
        let is_over = self.is_over();
        let (state, scope) = match self.machine.progress_mut().entries.last_mut() {
            Some(it) if !is_over && !it.is_launched && self.graph.node(it.state).body.is_some() => {
                it.is_launched = true;
                (it.state, it.scope)
            }
            _ => return false,
        };
        self.host.launch(state, scope);
        true
    }

    fn announce(&mut self, from: Index, to: Index) {
        let (machine, graph) = (self.machine, self.graph);
        #[cfg(feature = "tracing")]
        {
            let name = |state| graph.key(state).map(|_| graph.node(state).name.as_str());
            let (from, to) = (name(from), name(to));
            tracing::debug!(target: "meanwhile", machine = graph.name(), from, to, "transition");
        }
        let change = Change { from: graph.key(from), to: graph.key(to) };
        for observer in machine.rest.observers.iter() {
            let blame = || (graph.node(ROOT).at, "an observer".to_owned());
            self.call(blame, |world| observer(world, machine, change));
        }
    }

    #[cold]
    fn report_cycle(&mut self, trail: &[Index]) {
        let (last, earlier) = trail.split_last().expect("the trail is half as long as the limit");
        let cycle = &trail[earlier.iter().rposition(|state| state == last).unwrap_or(0)..];
        // The same cycle reads the same wherever it was cut off.
        let (round, mut names) = (&cycle[1..], Vec::new());
        let first = (0..round.len()).min_by_key(|&position| round[position]).unwrap_or(0);
        for &state in round.iter().cycle().skip(first).take(cycle.len()) {
            names.push(self.graph.node(state).name.as_str());
        }
        let what = format!(
            "more than {CHAIN_LIMIT} transitions at once, in the cycle {}. One of these states \
             needs a wait, or a condition that turns false",
            names.join(" -> ")
        );
        self.host.report(self.graph.error(
            ErrorKind::Cycle,
            self.graph.node(round[first]).at,
            what,
        ));
        let mut progress = self.machine.progress_mut();
        progress.requests.clear();
        progress.events.clear();
        drop(progress);
        self.launch_body();
    }

    #[inline(always)]
    fn call_hook<R>(&mut self, state: Index, hook: &str, f: impl FnOnce(&mut W) -> R) -> Option<R> {
        let graph = self.graph;
        self.call(
            move || {
                (graph.node(state).at, format!("`{hook}` of state `{}`", graph.node(state).name))
            },
            f,
        )
    }

    /// Runs user code. If it panics the machine is over, and `blame` gives the code's line and name.
    #[inline(always)]
    pub(crate) fn call<R>(
        &mut self,
        blame: impl FnOnce() -> (Site, String),
        f: impl FnOnce(&mut W) -> R,
    ) -> Option<R> {
        let result = self.host.with(
            #[inline(always)]
            |world| catch(|| f(world)),
        );
        result.map_err(|message| self.fail(blame, message)).ok()
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, blame: impl FnOnce() -> (Site, String), message: String) {
        let (at, culprit) = blame();
        self.machine.progress_mut().has_ended = true;
        let what = format!("{culprit} panicked: {message}");
        self.host.report(self.graph.error(ErrorKind::Panicked, at, what));
    }
}
