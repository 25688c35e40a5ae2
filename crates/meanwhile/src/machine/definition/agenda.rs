//! What there is to check and to call while certain states are active.

use std::cmp::Reverse;
use std::rc::Rc;

use super::graph::{Action, Awaited, Graph, Guard, Hooks, Index, Origin, ROOT};
use crate::Scope;
use crate::machine::running::plan::Route;
use crate::machine::running::progress::{Entry, Progress};
use crate::time::Nanos;

/// How many agendas with regions a graph keeps.
const KEPT: usize = 512;

/// A declared transition that applies.
pub(crate) struct Way<K, W, S> {
    pub(crate) edge: Index,
    /// The active state that it leaves.
    pub(crate) source: Index,
    /// Only good while no state is pushed.
    pub(crate) route: Route,
    /// It is from any state, and a pin can keep it from firing.
    pub(crate) competes: bool,
    // Of its terms, closer to hand.
    pub(crate) event: Option<Awaited>,
    pub(crate) after: Option<Nanos>,
    pub(crate) guard: Option<Guard<K, W, S>>,
}

/// A state whose `stay` is to be called.
pub(crate) type Stayer<K, W, S> = (Index, Hooks<K, W, S>);

/// Each state outside any region has one ready, for when it is the innermost. With regions there are too many
/// combinations for that, so each is made when a machine comes to it.
pub(crate) struct Agenda<K, W, S> {
    path: Vec<Index>,
    /// In the order to check them.
    pub(crate) ways: Vec<Way<K, W, S>>,
    /// Each before those inside it.
    pub(crate) stayers: Vec<Stayer<K, W, S>>,
    /// The states that are coroutines.
    pub(crate) bodies: Vec<Index>,
    pub(crate) has_regions: bool,
}

impl<K, W, S> Default for Agenda<K, W, S> {
    fn default() -> Self {
        Self {
            path: Vec::new(),
            ways: Vec::new(),
            stayers: Vec::new(),
            bodies: Vec::new(),
            has_regions: false,
        }
    }
}

impl<K, W, S> Agenda<K, W, S> {
    /// `path` is in ascending order, which has each state just before those inside it.
    pub(crate) fn new(graph: &Graph<K, W, S>, path: Vec<Index>) -> Self {
        let entries = path.iter().map(|&state| Entry::new(state, Scope::NONE, 0, false)).collect();
        let progress = Progress { entries, ..Progress::default() };
        let inside = |state: Index| {
            let after = &path[path.partition_point(|&it| it <= state)..];
            &after[..after.partition_point(|&it| graph.contains(state, it))]
        };
        let way = |(listed_in, index): (Index, Index)| {
            let edge = graph.edge(index);
            let source = match &edge.origin {
                Origin::State(_) => listed_in,
                Origin::Any { except }
                    if except.iter().any(|it| path.binary_search(it).is_ok()) =>
                {
                    return None;
                }
                Origin::Any { .. } => *inside(edge.terms.owner).first()?,
            };
            (!edge.terms.needs_finish || graph.has_finished(source, inside(source).iter().copied()))
                .then(|| Way {
                    edge: index,
                    source,
                    route: progress.route(graph, edge, source),
                    competes: edge.is_from_any() && edge.action != Action::Stay,
                    event: edge.terms.event,
                    after: edge.terms.after,
                    guard: edge.terms.guards.first().cloned(),
                })
        };
        let edges = [ROOT]
            .iter()
            .chain(&path)
            .flat_map(|&it| graph.node(it).edges.iter().map(move |&edge| (it, edge)));
        let mut ways: Vec<_> = edges.filter_map(way).collect();
        if graph.has_statechart_order {
            ways.sort_by_key(|way| {
                let edge = graph.edge(way.edge);
                let home = edge.home();
                (edge.terms.event.is_some(), graph.node(home).last, Reverse(home), way.edge)
            });
        } else {
            ways.sort_by_key(|way| (graph.edge(way.edge).terms.owner, way.edge));
        }
        let states = || path.iter().map(|&state| (state, graph.node(state)));
        Self {
            ways,
            stayers: states()
                .filter(|(_, it)| it.stays)
                .map(|(state, it)| (state, it.hooks.clone()))
                .collect(),
            bodies: states().filter(|(_, it)| it.body.is_some()).map(|(state, _)| state).collect(),
            has_regions: states().any(|(_, it)| it.region != ROOT),
            path,
        }
    }
}

impl<K, W, S> Graph<K, W, S> {
    #[inline(never)]
    pub(crate) fn agenda_with_regions(&self, progress: &Progress) -> Rc<Agenda<K, W, S>> {
        let (path, mut kept) =
            (|| progress.path().map(|it| it.state), self.agendas_with_regions.borrow_mut());
        let place = match kept.binary_search_by(|it| it.path.iter().copied().cmp(path())) {
            Ok(place) => return kept[place].clone(),
            Err(place) => place,
        };
        let agenda = Rc::new(Agenda::new(self, path().collect()));
        match kept.len() {
            KEPT => kept[place.min(KEPT - 1)] = agenda.clone(),
            _ => kept.insert(place, agenda.clone()),
        }
        agenda
    }
}
