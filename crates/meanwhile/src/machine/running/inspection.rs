//! A machine's part of a dump.

use std::time::Duration;

use super::Machine;
use crate::inspect::{DescribeMachine, MachineDump, StateDump, TransitionDump};
use crate::machine::definition::{Action, Index};

impl<K: 'static, W: 'static, S: 'static> DescribeMachine for Machine<K, W, S> {
    fn name(&self) -> &str {
        self.graph().name()
    }

    fn describe(&self) -> MachineDump {
        let (graph, now) = (self.graph(), self.now());
        let name = |state| graph.node(state).name.clone();
        let words = |action| match action {
            Action::To(target) => format!("to {}", name(target)),
            Action::Push(target) => format!("push {}", name(target)),
            Action::Pop => "pop".to_owned(),
            Action::Finish => "finish".to_owned(),
        };
        let edges = &graph.node(self.progress().innermost()).edges;
        let progress = self.progress();
        let transition = |&index: &Index| {
            let edge = graph.edge(index);
            let deadline = edge.deadline(graph, &progress, now);
            let is_sent = edge.terms.event.is_some_and(|event| progress.events.contains(event))
                || progress.delayed.iter().any(|&(delayed, _)| delayed == index);
            TransitionDump {
                at: edge.terms.at,
                action: words(edge.action),
                waits_for: graph.describe(&edge.terms) + if is_sent { " (sent)" } else { "" },
                left: deadline.map(|deadline| Duration::from_nanos(deadline - now)),
            }
        };
        let mut transitions: Vec<_> = edges.iter().map(transition).collect();

        let waiting = progress.entries.iter().flat_map(|entry| [entry.held, entry.wish]).flatten();
        transitions.extend(progress.requests.iter().copied().chain(waiting).map(|request| {
            let (action, waits_for) = (words(request.action), "asked for".to_owned());
            TransitionDump { at: request.at, action, waits_for, left: None }
        }));
        let states = progress.entries.iter().enumerate().map(|(position, entry)| StateDump {
            name: name(entry.state),
            scope: entry.scope,
            time: Duration::from_nanos(entry.age(now)),
            is_covered: entry.covered_at.is_some(),
            is_holding: progress.is_holding(graph, position),
        });
        MachineDump { states: states.collect(), transitions }
    }
}
