//! Choosing among the declared transitions.

use super::acting::Acting;
use super::backlog::Delayed;
use super::calm::Look;
use super::engine::{Engine, Host};
use super::events::{Offer, Sent, Serial};
use super::marks::Marks;
use super::moving::Move;
use super::plan::Plan;
use super::progress::Progress;
use crate::machine::Key;
use crate::machine::definition::agenda::{Agenda, Way};
use crate::machine::definition::graph::Guard;
use crate::machine::definition::{Action, Edge, Graph, Index, ROOT};
use crate::machine::value::Value;
use crate::time::{Nanos, horizon};

/// What has fired in one region while the machine settles.
#[derive(Default, Clone, Copy)]
struct Latest {
    edge: Option<Index>,
    from_any: Option<Index>,
    /// The events before this were there when that fired, and so lost to it.
    beaten: Serial,
}

#[derive(Default)]
pub(super) struct Fired {
    outside_regions: Latest,
    in_regions: Vec<(Index, Latest)>,
}

impl Fired {
    #[inline]
    fn of(&mut self, region: Index) -> &mut Latest {
        if region == ROOT {
            return &mut self.outside_regions;
        }
        let place =
            self.in_regions.binary_search_by_key(&region, |it| it.0).unwrap_or_else(|place| {
                self.in_regions.insert(place, (region, Latest::default()));
                place
            });
        &mut self.in_regions[place].1
    }
}

/// Where the conditions of a calm machine stopped being all that there was to it.
#[derive(Clone, Copy)]
pub(super) struct Resumption {
    /// In the agenda. Its first condition has been called, and those before it have failed.
    pub(super) place: usize,
    pub(super) has_passed: bool,
}

/// One walk down an agenda.
pub(super) struct Scan<'a> {
    fired: &'a mut Fired,
    look: &'a mut Look,
    offer: Offer,
    resumption: Option<Resumption>,
    /// The machines whose remaining transitions from any state are passed over.
    pinned: Marks,
    /// The same where one has just fired, except for those whose event has come since.
    decided: Marks,
}

impl<'a> Scan<'a> {
    #[inline]
    pub(super) fn new(
        fired: &'a mut Fired,
        look: &'a mut Look,
        offer: Offer,
        resumption: Option<Resumption>,
    ) -> Self {
        Self { fired, look, offer, resumption, pinned: Marks::default(), decided: Marks::default() }
    }
}

/// The events that a transition could fire on.
#[derive(Default)]
struct Candidates {
    queued: Option<Sent>,
    delayed: Option<Value>,
}

/// A transition whose terms are met.
struct Hit {
    plan: Plan,
    event: Option<Value>,
    /// Of its event, if that is still in the queue.
    serial: Option<Serial>,
}

impl<K, W, S> Edge<K, W, S> {
    /// Is it from any state, to one that is on the path already and is not to be entered again?
    pub(crate) fn is_in_vain(&self, progress: &Progress) -> bool {
        self.is_from_any()
            && !self.terms.reenters
            && self.action.target().is_some_and(|it| progress.is_on_path(it))
    }

    #[inline]
    pub(super) fn plan(
        &self,
        graph: &Graph<K, W, S>,
        progress: &Progress,
        source: Index,
    ) -> Option<Plan> {
        progress.plan(graph, self.action, source).or_else(|| match self.action {
            Action::Push(target)
                if self.terms.reenters
                    && (self.is_from_any() || progress.entry(self.home()).is_some()) =>
            {
                progress.plan_renewal(graph, target)
            }
            _ => None,
        })
    }
}

impl<K, W, S> Way<K, W, S> {
    /// When its time comes, if it has yet to.
    #[inline]
    pub(crate) fn deadline(
        &self,
        graph: &Graph<K, W, S>,
        progress: &Progress,
        now: Nanos,
    ) -> Option<Nanos> {
        let after = graph.edge(self.edge).terms.after?;
        let deadline = progress.entry(self.source)?.since.saturating_add(after);
        (deadline > horizon(now)).then_some(deadline)
    }
}

impl<K: Key, W: 'static, S: 'static, H: Host<W>> Engine<'_, K, W, S, H> {
    /// The first that is due. Those that other regions make with it go into `companions`.
    pub(super) fn next_declared(
        &mut self,
        agenda: &Agenda<K, W, S>,
        mut scan: Scan<'_>,
        companions: &mut Vec<Move>,
    ) -> Option<Move> {
        let mut ways =
            agenda.ways.iter().enumerate().skip(scan.resumption.map_or(0, |it| it.place));
        let (way, hit) =
            ways.find_map(|(place, way)| Some((way, self.consider(way, place, &mut scan, true)?)))?;
        let queue = self.graph.edge(way.edge).terms.event.map(|it| it.queue);
        let serial = hit.serial;
        let first = self.fire(way, hit, &mut scan);
        let is_shared =
            if queue.is_some() { serial.is_some() } else { self.graph.has_statechart_order };
        if agenda.has_regions && is_shared {
            *companions = self.find_companions(ways, (&first, queue), &mut scan);
        }
        if let Some((queue, serial)) = queue.zip(serial) {
            self.spend(agenda, scan.offer, queue, serial);
        }
        Some(first)
    }

    /// Goes on down the agenda, for the regions that have yet to be offered what `first` fires on.
    #[inline(never)]
    fn find_companions<'w>(
        &mut self,
        ways: impl Iterator<Item = (usize, &'w Way<K, W, S>)>,
        (first, queue): (&Move, Option<Index>),
        scan: &mut Scan<'_>,
    ) -> Vec<Move> {
        let (graph, mut moves, mut served) = (self.graph, Vec::<Move>::new(), vec![first.source]);
        for (place, way) in ways {
            let fires_on = graph.edge(way.edge).terms.event.map(|it| it.queue);
            let is_offered = queue.is_none_or(|it| {
                self.machine.progress().backlog.events.offered(scan.offer, it).is_some()
            });
            let may_fire = fires_on == queue
                && is_offered
                && served.iter().all(|&it| graph.are_side_by_side(it, way.source));
            let Some(hit) = self.consider(way, place, scan, may_fire) else { continue };
            served.push(way.source);
            let rules_out = |earlier: &Move| {
                let (Plan { action, within, .. }, later) = (earlier.plan, hit.plan);
                if !graph.has_statechart_order {
                    return action != Action::Stay && graph.contains(within, way.source);
                }
                // Made together, neither may reach into what the other changes.
                ![action, later.action].contains(&Action::Stay)
                    && (graph.contains(within, way.source)
                        || graph.contains(within, later.within)
                        || graph.contains(later.within, within))
            };
            if !moves.iter().chain([first]).any(rules_out) {
                moves.push(self.fire(way, hit, scan));
            }
        }
        moves
    }

    /// Checks one transition. Even if it may not fire, it can pin its machine.
    #[inline(always)]
    fn consider(
        &mut self,
        way: &Way<K, W, S>,
        place: usize,
        scan: &mut Scan<'_>,
        may_fire: bool,
    ) -> Option<Hit> {
        let (machine, graph) = (self.machine, self.graph);
        let edge @ Edge { action, terms, .. } = graph.edge(way.edge);
        let competes = edge.is_from_any() && *action != Action::Stay;
        if competes && scan.pinned.has(terms.owner) {
            return None;
        }
        let (progress, latest) =
            (machine.progress(), *scan.fired.of(graph.node(way.source).region));
        let events = self.candidates(way, &progress, scan.offer);
        if competes
            && scan.decided.has(terms.owner)
            && !self.is_fresh(&events, scan.offer, latest.beaten)
        {
            scan.look.spoil();
            return None;
        }
        let is_there = action.target().is_some_and(|target| progress.entry(target).is_some());
        // What is pushed is an interlude, and must not cost the machine a later transition.
        let pins = matches!(action, Action::To(_));
        let has_just_won = is_there && latest.from_any == Some(way.edge);
        if has_just_won && pins {
            scan.decided.add(terms.owner);
        }
        if terms.event.is_some() && events.queued.is_none() && events.delayed.is_none() {
            return None;
        }
        if let Some(deadline) = way.deadline(graph, &progress, machine.now.get()) {
            scan.look.note_deadline(deadline);
            return None;
        }
        let may_reenter = !competes || terms.reenters;
        // A condition that re-enters its own state would otherwise do so without end.
        if may_reenter
            && terms.event.is_none()
            && (has_just_won || (is_there && latest.edge == Some(way.edge)))
        {
            scan.look.spoil();
            return None;
        }
        // A condition never goes to a state beneath a push, or it would undo every push.
        let may_unwind = || {
            matches!(action, Action::To(target) if !progress.is_on_path(*target))
                && (terms.event.is_some() || terms.after.is_some())
        };
        if is_there && !may_reenter && !may_unwind() {
            drop(progress);
            self.undelay(way, &events);
            if pins && terms.after.is_none() && self.meets(way, place, scan, events).is_some() {
                scan.pinned.add(terms.owner);
                scan.look.spoil();
            }
            return None;
        }
        let plan = edge.plan(graph, &progress, way.source).filter(|_| may_fire)?;
        let waits = !terms.forced && !matches!(action, Action::Push(_));
        let keeper = waits.then(|| progress.keeper(graph, plan, edge.home())).flatten();
        drop(progress);
        if let Some(keeper) = keeper {
            self.delay(way, place, scan, events, keeper);
            return None;
        }
        self.undelay(way, &events);
        let (event, serial) = self.meets(way, place, scan, events)?;
        Some(Hit { plan, event, serial })
    }

    #[inline]
    fn candidates(&self, way: &Way<K, W, S>, progress: &Progress, offer: Offer) -> Candidates {
        let (graph, backlog) = (self.graph, &progress.backlog);
        let Some(awaited) = graph.edge(way.edge).terms.event else { return Candidates::default() };
        let is_for_it = |it: &&Sent| {
            graph.contains(it.audience, way.source) && graph.events.admits(awaited.kind, &it.value)
        };
        Candidates {
            queued: backlog.events.offered(offer, awaited.queue).filter(is_for_it).cloned(),
            delayed: backlog.delayed_event(way.edge).cloned(),
        }
    }

    /// Has its event come since `beaten`? In a statechart's order no event is ever beaten.
    fn is_fresh(&self, events: &Candidates, offer: Offer, beaten: Serial) -> bool {
        let Some(queued) = &events.queued else {
            return self.graph.has_statechart_order && events.delayed.is_some();
        };
        let progress = self.machine.progress();
        let newest = progress.backlog.events.of_kind(queued.kind).next_back();
        let newest_equal =
            newest.filter(|it| offer == Offer::EachKind && it.value.is(&queued.value));
        self.graph.has_statechart_order || newest_equal.unwrap_or(queued).serial >= beaten
    }

    /// Remembers an event for when the state that holds is ready. Of several that differ, the last counts.
    fn delay(
        &mut self,
        way: &Way<K, W, S>,
        place: usize,
        scan: &mut Scan<'_>,
        events: Candidates,
        keeper: Index,
    ) {
        let is_new = |it: &Sent| events.delayed.as_ref().is_none_or(|known| !known.is(&it.value));
        let Some(queued) = events.queued.filter(is_new) else { return };
        let only = Candidates { queued: Some(queued), delayed: None };
        if let Some((Some(event), _)) = self.meets(way, place, scan, only) {
            self.machine.progress_mut().backlog.delay(Delayed { edge: way.edge, keeper, event });
        }
    }

    #[inline]
    fn undelay(&self, way: &Way<K, W, S>, events: &Candidates) {
        if events.delayed.is_some() {
            self.machine.progress_mut().backlog.undelay(way.edge);
        }
    }

    /// Calls its conditions. If they hold, gives the event for which they did, and its place in the queue.
    #[inline(always)]
    fn meets(
        &mut self,
        way: &Way<K, W, S>,
        place: usize,
        scan: &mut Scan<'_>,
        events: Candidates,
    ) -> Option<(Option<Value>, Option<Serial>)> {
        let terms = &self.graph.edge(way.edge).terms;
        if terms.event.is_none() {
            scan.look.note_condition(place);
            let known = scan.resumption.filter(|it| it.place == place).map(|it| it.has_passed);
            let mut others = terms.guards.iter().skip(usize::from(known.is_some()));
            return (known != Some(false) && others.all(|it| self.passes(way, it)))
                .then_some((None, None));
        }
        scan.look.spoil();
        self.passing_event(way, events)
    }

    fn passing_event(
        &mut self,
        way: &Way<K, W, S>,
        Candidates { queued, delayed }: Candidates,
    ) -> Option<(Option<Value>, Option<Serial>)> {
        let (machine, terms) = (self.machine, &self.graph.edge(way.edge).terms);
        let delayed =
            delayed.filter(|it| queued.as_ref().is_none_or(|queued| !queued.value.is(it)));
        let mut each = queued
            .map(|it| (it.value, Some(it.serial)))
            .into_iter()
            .chain(delayed.map(|it| (it, None)));
        let (event, serial) = each.find(|(event, _)| {
            machine.showing(Some(event), || terms.guards.iter().all(|it| self.passes(way, it)))
        })?;
        Some((Some(event), serial))
    }

    #[inline(always)]
    pub(super) fn passes(&mut self, way: &Way<K, W, S>, guard: &Guard<K, W, S>) -> bool {
        let machine = self.machine;
        !self.is_over()
            && self.call(Acting::Condition(way.source), way.edge, |world| guard(world, machine))
                == Some(true)
    }

    #[inline]
    fn fire(
        &mut self,
        way: &Way<K, W, S>,
        Hit { plan, event, .. }: Hit,
        scan: &mut Scan<'_>,
    ) -> Move {
        let (edge, mut progress) = (self.graph.edge(way.edge), self.machine.progress_mut());
        if let (Action::Stay, Some(event)) = (edge.action, &event) {
            // An event fires one transition in a region, so those that are held there lose it.
            let is_beside =
                |held| self.graph.are_side_by_side(self.graph.edge(held).home(), way.source);
            progress.backlog.delayed.retain(|it| !it.event.is(event) || is_beside(it.edge));
        } else {
            let latest = scan.fired.of(self.graph.node(way.source).region);
            latest.edge = Some(way.edge);
            if edge.is_from_any() {
                (latest.from_any, latest.beaten) =
                    (latest.edge, progress.backlog.events.next_serial());
            }
        }
        if !edge.terms.forced {
            progress.requeue_overtaken(self.graph, plan);
        }
        Move { plan, source: way.source, edge: Some(way.edge), value: event }
    }

    /// Takes an event off the queue, with the earlier ones that meant nothing to the state being left.
    /// Those came before the new state, which must not see them.
    fn spend(&self, agenda: &Agenda<K, W, S>, offer: Offer, queue: Index, serial: Serial) {
        let events = &mut self.machine.progress_mut().backlog.events;
        events.take(offer, queue);
        let awaited = || agenda.ways.iter().filter_map(|way| self.graph.edge(way.edge).terms.event);
        if offer == Offer::EachKind {
            events.drop_before(serial, |earlier| awaited().all(|it| it.queue != earlier));
        }
    }
}
