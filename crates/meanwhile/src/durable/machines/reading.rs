//! Fits a machine's saved progress to its blueprint, which may not be as it was.

use super::changed;
use super::saved_progress::{Name, SavedEntry, SavedProgress, SavedRequest};
use crate::Scope;
use crate::durable::encoding::codes::{entry_bit, machine_bit};
use crate::durable::encoding::{Error, damaged};
use crate::machine::Machine;
use crate::machine::definition::{Action, Graph, Index, ROOT};
use crate::machine::error::no_such_state;
use crate::machine::running::progress::{Entry, Progress, Request};

struct Fitting<'a, K, W, S> {
    graph: &'a Graph<K, W, S>,
    progress: Progress,
}

impl SavedProgress {
    /// A lost state is forgotten if it is only remembered.
    pub(super) fn fit<K, W, S>(&self, graph: &Graph<K, W, S>) -> Result<Progress, Error> {
        let mut fitting = Fitting { graph, progress: Progress::default() };
        self.entries.iter().try_for_each(|entry| fitting.entry(entry))?;
        fitting.check_covers()?;
        fitting.queues(self)?;
        let mut progress = fitting.progress;
        for state in self.history.iter().filter_map(|name| graph.state_named(name)) {
            let machine = graph.node(state).parent;
            if graph.node(machine).has_history {
                progress.forget_history(graph, machine);
                progress.history.push(state);
            }
        }
        progress.previous =
            self.previous.as_ref().and_then(|name| graph.state_named(name)).unwrap_or(ROOT);
        (progress.announced, progress.has_ended) =
            (progress.innermost(), self.flags.has(machine_bit::ENDED));
        Ok(progress)
    }

    /// Returns whether the blueprint has changed, so that the machine must look at its transitions.
    pub(super) fn install<K, W, S>(&self, progress: Progress, machine: &Machine<K, W, S>) -> bool {
        *machine.progress_mut() = progress;
        machine.is_stirred.set(self.flags.has(machine_bit::STIRRED));
        machine.now.set(self.now);
        machine.delta.set(self.delta);
        *self.outline != machine.graph().names().outline
    }
}

impl<K, W, S> Fitting<'_, K, W, S> {
    fn state(&self, name: &str) -> Result<Index, Error> {
        let known = self.graph.nodes[1..].iter().map(|node| node.name.as_str());
        // The name may be of any length, and each machine that restarts keeps its message.
        let lost = || changed(self.graph.name(), no_such_state(&format!("{name:.100}"), known));
        self.graph.state_named(name).ok_or_else(lost)
    }

    fn entry(&mut self, saved: &SavedEntry) -> Result<(), Error> {
        let state = self.state(&saved.state)?;
        let (node, has) = (self.graph.node(state), |bit| saved.flags.has(bit));
        if has(entry_bit::IS_MACHINE) != node.is_machine {
            let is = if node.is_machine { "now" } else { "no longer" };
            return Err(changed(
                self.graph.name(),
                format_args!("`{}` is {is} a nested machine", node.name),
            ));
        }
        self.check_place(state, has(entry_bit::PUSHED))?;
        let entry = Entry {
            covered_at: saved.covered_at,
            is_ready: has(entry_bit::READY),
            is_launched: has(entry_bit::LAUNCHED) && node.body.is_some(),
            held: saved.held.as_ref().map(|it| self.request(it)).transpose()?,
            wish: saved.wish.as_ref().map(|it| self.request(it)).transpose()?,
            ..Entry::new(state, Scope::NONE, saved.since, has(entry_bit::PUSHED))
        };
        self.progress.entries.push(entry);
        Ok(())
    }

    /// A state is entered inside the one before it, or else pushed in a machine around that one.
    fn check_place(&self, state: Index, is_pushed: bool) -> Result<(), Error> {
        let (graph, last) = (self.graph, self.progress.innermost());
        if self.progress.entry(state).is_some() {
            let what =
                format_args!("two of its active states are now `{}`", graph.node(state).name);
            return Err(changed(graph.name(), what));
        }
        if is_pushed && last == ROOT {
            return Err(damaged("a machine's states are out of order"));
        }
        let parent = graph.node(state).parent;
        let is_around = || parent == ROOT || graph.child_towards(parent, last).is_some();
        if parent == last || (is_pushed && is_around()) { Ok(()) } else { Err(self.moved(state)) }
    }

    /// Every state that is not on the path is covered.
    fn check_covers(&self) -> Result<(), Error> {
        let innermost = self.progress.innermost();
        let is_wrong = |entry: &&Entry| {
            self.graph.lineage(innermost).any(|it| it == entry.state) == entry.covered_at.is_some()
        };
        match self.progress.entries.iter().find(is_wrong) {
            Some(_) => Err(self.moved(innermost)),
            None => Ok(()),
        }
    }

    fn moved(&self, state: Index) -> Error {
        let name = &self.graph.node(state).name;
        changed(self.graph.name(), format_args!("`{name}` is not nested as it was"))
    }

    fn request(&self, saved: &SavedRequest) -> Result<Request, Error> {
        let action = match &saved.action {
            Action::To(name) => Action::To(self.state(name)?),
            Action::Push(name) => Action::Push(self.state(name)?),
            Action::Pop => Action::Pop,
            Action::Finish => Action::Finish,
        };
        let state = |name: &Option<Name>| name.as_ref().map_or(Ok(ROOT), |name| self.state(name));
        let (source, asker) = (state(&saved.source)?, state(&saved.asker)?);
        // The line that asked is not saved, so an error names that of the state.
        Ok(Request { action, source, asker, forced: saved.forced, at: self.graph.node(asker).at })
    }

    /// An event that no transition waits for any more is dropped, as it would be if it were sent now.
    fn queues(&mut self, saved: &SavedProgress) -> Result<(), Error> {
        self.progress.requests =
            saved.requests.iter().map(|it| self.request(it)).collect::<Result<_, _>>()?;
        for name in &saved.events {
            let event = self.graph.names().events.iter().position(|known| **known == **name);
            event.into_iter().for_each(|event| self.progress.events.push(event as Index));
        }
        for (name, holder) in &saved.delayed {
            let holder = self.state(holder)?;
            let Some(edge) = self.graph.edge_named(name) else { continue };
            if self.progress.entry(holder).is_none() {
                return Err(damaged("a delayed transition is out of place"));
            }
            // Two may have become one, with their states.
            if self.progress.delayed.iter().all(|&(earlier, _)| earlier != edge) {
                self.progress.delayed.push((edge, holder));
            }
        }
        Ok(())
    }
}
