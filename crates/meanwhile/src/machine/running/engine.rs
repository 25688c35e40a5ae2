//! Settles a machine and runs its states, for any [`Host`].

use super::Machine;
use super::acting::Acting;
use super::calm::Look;
use super::declared::{Fired, Resumption, Scan};
use super::events::{Offer, Serial};
use super::marks::Marks;
use super::moving::Move;
use super::plan::Plan;
use crate::Scope;
use crate::machine::definition::agenda::Agenda;
use crate::machine::definition::{Action, Graph, Index, ROOT};
use crate::machine::{Error, ErrorKind, Key, Next};
use crate::panic::catch;

/// How many transitions may follow each other at once, beyond those that were already queued. Each region that a
/// blueprint has adds as many again.
const CHAIN_LIMIT: usize = 100;

/// What a machine runs on. The provided methods suit a host with no scheduler.
#[allow(unused_variables)]
pub(crate) trait Host<W> {
    fn with<R>(&mut self, f: impl FnOnce(&mut W) -> R) -> R;
    fn report(&mut self, error: Error);

    /// Makes a state's scope, in its parent state's.
    fn open(&mut self, parent: impl FnOnce() -> Option<Scope>) -> Scope {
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
    /// It has changed a state.
    pub(crate) has_moved: bool,
    /// The regions in which it has since `stay` began, or [`ROOT`].
    pub(super) moved: Marks,
    /// It has done more than call the conditions of a [calm](super::calm) machine.
    pub(crate) has_looked: bool,
}

/// What one look has to do with the events.
#[derive(Clone, Copy)]
struct Showing {
    offer: Offer,
    /// Those from here on came too late for it.
    end: Serial,
}

impl<'a, K: Key, W: 'static, S: 'static, H: Host<W>> Engine<'a, K, W, S, H> {
    #[inline(always)]
    pub(crate) fn new(machine: &'a Machine<K, W, S>, host: H) -> Self {
        let graph = machine.graph();
        Self { machine, graph, host, has_moved: false, moved: Marks::default(), has_looked: false }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn start(&mut self) {
        let plan = Plan::new(Action::To(self.graph.node(ROOT).default), ROOT, 0..0);
        self.carry_out(&Move { plan, source: ROOT, edge: None, value: None });
        self.machine.renew_agenda();
        self.settle_from(None);
    }

    /// Makes transitions until none is due.
    #[inline(always)]
    pub(crate) fn settle(&mut self) {
        let machine = self.machine;
        let Some(places) = machine.calm.conditions(machine.now.get()) else {
            return self.settle_from(None);
        };
        let agenda = machine.agenda.borrow();
        for place in places {
            let way = &agenda.ways[place];
            let has_passed = way.guard.as_ref().is_none_or(|guard| self.passes(way, guard));
            if has_passed || !machine.calm.is_unbroken() {
                drop(agenda);
                return self.settle_from(Some(Resumption { place, has_passed }));
            }
        }
        drop(agenda);
        if self.host.is_dismissed() {
            self.end();
        }
    }

    #[inline(never)]
    fn settle_from(&mut self, mut resumption: Option<Resumption>) {
        let machine = self.machine;
        let queued =
            machine.progress().backlog.requests.len() + machine.progress().backlog.events.len();
        let limit = queued + CHAIN_LIMIT * (1 + self.graph.regions);
        let (mut fired, mut count, mut trail) = (Fired::default(), 0, Vec::new());
        self.has_looked = true;
        while !self.is_over() {
            let (agenda, mut look, mut companions) = (machine.agenda(), Look::NEW, Vec::new());
            let (chosen, showing) =
                self.choose(&agenda, &mut fired, &mut look, resumption.take(), &mut companions);
            let Some(chosen) = chosen.filter(|_| !self.is_over()) else {
                self.drop_events(showing);
                if self.launch_bodies(&agenda) {
                    continue;
                }
                if !machine.is_stirred.get() && !self.is_over() {
                    machine.calm.begin(look);
                }
                break;
            };
            if count == limit {
                self.report_cycle(&trail);
                break;
            }
            let region = self.graph.node(chosen.plan.within).region;
            if companions.is_empty() {
                self.carry_out(&chosen);
            } else {
                companions.insert(0, chosen);
                self.carry_out_all(companions);
            }
            machine.renew_agenda();
            count += 1;
            if count > limit - CHAIN_LIMIT / 2 {
                trail.push(machine.progress().innermost_near(self.graph, region));
            }
        }
        if self.is_over() {
            self.end();
        }
    }

    /// Queued requests go first, so that a declared transition has the last word. What a state has
    /// returned goes last, so that it never beats one.
    #[inline]
    fn choose(
        &mut self,
        agenda: &Agenda<K, W, S>,
        fired: &mut Fired,
        look: &mut Look,
        resumption: Option<Resumption>,
        companions: &mut Vec<Move>,
    ) -> (Option<Move>, Showing) {
        let (machine, graph) = (self.machine, self.graph);
        let one_at_a_time = agenda.has_regions || graph.has_statechart_order;
        let mut showing = Showing { offer: Offer::EachKind, end: Serial::default() };
        if resumption.is_some() {
            look.spoil();
            showing.offer = if one_at_a_time { Offer::Oldest(None) } else { Offer::EachKind };
        } else {
            machine.is_stirred.set(false);
            if let Some(chosen) = self.next_request() {
                return (Some(chosen), showing);
            }
            let events = &machine.progress().backlog.events;
            showing = Showing { offer: events.offer(one_at_a_time), end: events.next_serial() };
        }
        loop {
            let scan = Scan::new(fired, look, showing.offer, resumption);
            if let Some(chosen) = self.next_declared(agenda, scan, companions) {
                return (Some(chosen), showing);
            }
            let events = &mut machine.progress_mut().backlog.events;
            let has_data = |kind| graph.events.declared(kind).is_none();
            if events.len() < 2 || !events.bring_forward(showing.offer, showing.end, has_data) {
                break;
            }
            showing.offer = events.offer(one_at_a_time);
        }
        (self.next_waiting(look), showing)
    }

    /// Drops those that no transition wanted.
    #[inline]
    fn drop_events(&self, Showing { offer, end }: Showing) {
        let has_data = |kind| self.graph.events.declared(kind).is_none();
        self.machine.progress_mut().backlog.events.drop_offered(offer, end, has_data);
    }

    /// Calls `stay` down the path, but for the regions in which one of them has brought about a transition.
    #[inline(always)]
    pub(crate) fn stay(&mut self) {
        let (machine, agenda) = (self.machine, self.machine.agenda());
        let mut has_followed = false;
        for &(state, ref hooks) in &agenda.stayers {
            if self.is_over() || (has_followed && self.moved.has(ROOT)) {
                break;
            }
            if has_followed && self.graph.regions_around(state).any(|it| self.moved.has(it)) {
                continue;
            }
            let next = self.call(
                Acting::Stay(state),
                0,
                #[inline(always)]
                |world| hooks.stay(world, machine),
            );
            let next = next.unwrap_or(Next::Stay);
            if !matches!(next, Next::Stay) || machine.is_stirred.get() || self.is_over() {
                if !std::mem::replace(&mut has_followed, true) {
                    self.moved = Marks::default();
                }
                self.follow(state, next);
            }
        }
    }

    /// Acts on what a state's `stay` has returned.
    #[inline(never)]
    fn follow(&mut self, state: Index, next: Next<K>) {
        if let Err(error) = self.machine.note_wish(state, next, false) {
            self.host.report(error);
        }
        self.settle_from(None);
    }

    #[inline(always)]
    pub(crate) fn is_over(&self) -> bool {
        (!self.machine.calm.is_unbroken() && self.machine.has_ended()) || self.host.is_dismissed()
    }

    /// Starts the bodies that have yet to start, until one asks something of the machine. Returns whether one did.
    #[inline]
    fn launch_bodies(&mut self, agenda: &Agenda<K, W, S>) -> bool {
        agenda.bodies.iter().any(|&state| self.launch(state) && self.machine.is_stirred.get())
    }

    fn launch(&mut self, state: Index) -> bool {
        let is_over = self.is_over();
        let scope = match self.machine.progress_mut().entry_mut(state) {
            Some(entry) if !is_over && !entry.is_launched => {
                entry.is_launched = true;
                entry.scope
            }
            _ => return false,
        };
        self.host.launch(state, scope);
        true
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
        progress.backlog.requests.clear();
        progress.backlog.events.clear();
        drop(progress);
        self.machine.agenda().bodies.iter().for_each(|&state| _ = self.launch(state));
    }

    /// Runs user code. If it panics the machine is over. `edge` is that of a condition or an effect.
    #[inline(always)]
    pub(super) fn call<R>(
        &mut self,
        acting: Acting,
        edge: Index,
        f: impl FnOnce(&mut W) -> R,
    ) -> Option<R> {
        let machine = self.machine;
        machine.acting.set(acting);
        let result = self.host.with(
            #[inline(always)]
            |world| catch(|| f(world)),
        );
        machine.acting.set(Acting::Other);
        result.map_err(|message| self.fail(acting, edge, message)).ok()
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, acting: Acting, edge: Index, message: String) {
        let graph = self.graph;
        let hook = |hook, state| {
            (graph.node(state).at, format!("`{hook}` of state `{}`", graph.node(state).name))
        };
        let (at, culprit) = match acting {
            Acting::Stay(state) => hook("stay", state),
            Acting::Enter(state) => hook("enter", state),
            Acting::Exit(state) => hook("exit", state),
            Acting::Condition(_) => (graph.edge(edge).terms.at, "a condition".to_owned()),
            Acting::Effect(_) => (graph.edge(edge).terms.at, "a transition's `then`".to_owned()),
            Acting::Observer(_) | Acting::Other => (graph.node(ROOT).at, "an observer".to_owned()),
        };
        self.machine.progress_mut().has_ended = true;
        let what = format!("{culprit} panicked: {message}");
        self.host.report(graph.error(ErrorKind::Panicked, at, what));
    }
}
