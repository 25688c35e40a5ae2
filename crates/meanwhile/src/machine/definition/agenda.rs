//! What there is to check and to call while certain states are active.

use std::cmp::Reverse;

use super::graph::{Graph, Guard, Hooks, Index, Origin, ROOT};

/// A declared transition that applies.
pub(crate) struct Way<K, W, S> {
    pub(crate) edge: Index,
    /// The active state that it leaves.
    pub(crate) source: Index,
    /// Its first condition, closer to hand.
    pub(crate) guard: Option<Guard<K, W, S>>,
}

/// Each state outside any region has one ready, for when it is the innermost. With regions there are too many
/// combinations for that, so a machine makes its own.
pub(crate) struct Agenda<K, W, S> {
    /// In the order to check them.
    pub(crate) ways: Vec<Way<K, W, S>>,
    /// The states whose `stay` to call, each before those inside it.
    pub(crate) stayers: Vec<(Index, Hooks<K, W, S>)>,
    /// The states that are coroutines.
    pub(crate) bodies: Vec<Index>,
    pub(crate) has_regions: bool,
}

impl<K, W, S> Default for Agenda<K, W, S> {
    fn default() -> Self {
        Self { ways: Vec::new(), stayers: Vec::new(), bodies: Vec::new(), has_regions: false }
    }
}

impl<K, W, S> Agenda<K, W, S> {
    /// `path` is in ascending order, which has each state just before those inside it.
    pub(crate) fn new(graph: &Graph<K, W, S>, path: &[Index]) -> Self {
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
                .then(|| Way { edge: index, source, guard: edge.terms.guards.first().cloned() })
        };
        let edges = [ROOT]
            .iter()
            .chain(path)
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
        }
    }
}
