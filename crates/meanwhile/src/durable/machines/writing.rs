use crate::durable::encoding::codes::{action, entry_bit, machine_bit};
use crate::durable::encoding::{Writer, WrittenNames, bit};
use crate::machine::Machine;
use crate::machine::definition::{Action, Graph, Index};
use crate::machine::running::progress::{Entry, Progress, Request};
use crate::time::Nanos;

struct ProgressWriter<'a, K, W, S> {
    graph: &'a Graph<K, W, S>,
    out: &'a mut Writer,
    names: &'a mut WrittenNames,
}

impl<K, W, S> Machine<K, W, S> {
    pub(super) fn write_progress(&self, out: &mut Writer, names: &mut WrittenNames) {
        let (graph, progress, now) = (self.graph(), self.progress(), self.now.get());
        let Progress { requests, events, delayed, history, .. } = &*progress;
        let has_queues = !(requests.is_empty() && events.len() == 0 && delayed.is_empty());
        names.write(out, Some(&graph.names().outline));
        out.number(
            bit(machine_bit::ENDED, progress.has_ended)
                | bit(machine_bit::STIRRED, self.is_stirred.get())
                | bit(machine_bit::HAS_HISTORY, !history.is_empty())
                | bit(machine_bit::HAS_QUEUES, has_queues),
        );
        out.number(now);
        out.number(self.delta.get());

        let mut writing = ProgressWriter { graph, out, names };
        writing.state(progress.previous);
        writing.out.count(progress.entries.len());
        progress.entries.iter().for_each(|entry| writing.entry(entry, now));
        if !history.is_empty() {
            writing.out.count(history.len());
            history.iter().for_each(|&state| writing.state(state));
        }
        if has_queues {
            writing.queues(&progress);
        }
    }
}

impl<K, W, S> ProgressWriter<'_, K, W, S> {
    fn state(&mut self, state: Index) {
        let name = self.graph.key(state).map(|_| self.graph.node(state).name.as_str());
        self.names.write(self.out, name);
    }

    fn entry(&mut self, entry: &Entry, now: Nanos) {
        self.state(entry.state);
        self.out.number(
            bit(entry_bit::PUSHED, entry.is_pushed)
                | bit(entry_bit::READY, entry.is_ready)
                | bit(entry_bit::LAUNCHED, entry.is_launched)
                | bit(entry_bit::COVERED, entry.covered_at.is_some())
                | bit(entry_bit::HAS_HELD, entry.held.is_some())
                | bit(entry_bit::HAS_WISH, entry.wish.is_some())
                | bit(entry_bit::IS_MACHINE, self.graph.node(entry.state).is_machine),
        );
        if let Some(covered_at) = entry.covered_at {
            self.out.number(now.saturating_sub(covered_at));
        }
        self.out.number(entry.age(now));
        entry.held.iter().chain(&entry.wish).for_each(|request| self.request(request));
    }

    fn request(&mut self, request: &Request) {
        let action = match request.action {
            Action::To(_) => action::TO,
            Action::Push(_) => action::PUSH,
            Action::Pop => action::POP,
            Action::Finish => action::FINISH,
        };
        self.out.byte(action | bit(action::FORCED, request.forced));
        let states = request.action.target().into_iter().chain([request.source, request.asker]);
        states.for_each(|state| self.state(state));
    }

    fn queues(&mut self, progress: &Progress) {
        let known = self.graph.names();
        self.out.count(progress.requests.len());
        progress.requests.iter().for_each(|request| self.request(request));
        self.out.count(progress.events.len());
        for event in progress.events.in_order() {
            self.names.write(self.out, Some(&known.events[event as usize]));
        }
        self.out.count(progress.delayed.len());
        for &(edge, holder) in &progress.delayed {
            self.names.write(self.out, known.edges[edge as usize].as_deref());
            self.state(holder);
        }
    }
}
