//! Reads a machine's progress, trusting neither the bytes nor that the blueprint is as it was.

use super::changed;
use crate::Scope;
use crate::durable::encoding::codes::{action, entry_bit, machine_bit};
use crate::durable::encoding::{Error, ReadNames, Reader, damaged};
use crate::machine::Machine;
use crate::machine::definition::{Action, Graph, Index, ROOT};
use crate::machine::error::no_such_state;
use crate::machine::running::progress::{Entry, Progress, Request};
use crate::time::Nanos;

struct ProgressReader<'a, 'b, K, W, S> {
    graph: &'a Graph<K, W, S>,
    saved: &'a mut Reader<'b>,
    names: &'a mut ReadNames,
    progress: Progress,
}

impl<K, W, S> Machine<K, W, S> {
    /// Returns whether the blueprint has changed, so that the machine must look at its transitions.
    pub(super) fn read_progress(
        &self,
        saved: &mut Reader<'_>,
        names: &mut ReadNames,
    ) -> Result<bool, Error> {
        let graph = self.graph();
        let has_changed = *names.read(saved)? != graph.names().outline;
        let (flags, now, delta) =
            (saved.flags(machine_bit::ALL)?, saved.number()?, saved.number()?);
        let has = |bit| flags.has(bit);

        let mut reading = ProgressReader { graph, saved, names, progress: Progress::default() };
        reading.progress.previous = reading.state_or_root()?;
        (0..reading.saved.count()?).try_for_each(|_| reading.entry(now))?;
        reading.check_covers()?;
        if has(machine_bit::HAS_HISTORY) {
            reading.history()?;
        }
        if has(machine_bit::HAS_QUEUES) {
            reading.queues()?;
        }
        let (announced, has_ended) = (reading.progress.innermost(), has(machine_bit::ENDED));
        *self.progress_mut() = Progress { announced, has_ended, ..reading.progress };
        self.is_stirred.set(has(machine_bit::STIRRED));
        self.now.set(now);
        self.delta.set(delta);
        Ok(has_changed)
    }
}

impl<K, W, S> ProgressReader<'_, '_, K, W, S> {
    fn state_or_root(&mut self) -> Result<Index, Error> {
        let Some(name) = self.names.optional(self.saved)? else { return Ok(ROOT) };
        let known = || self.graph.nodes[1..].iter().map(|node| node.name.as_str());
        let position = known().position(|known| known == &*name);
        position
            .map(|position| position as Index + 1)
            .ok_or_else(|| changed(self.graph.name(), no_such_state(&name, known())))
    }

    fn state(&mut self) -> Result<Index, Error> {
        let state = self.state_or_root()?;
        if state == ROOT { Err(damaged("a state has no name")) } else { Ok(state) }
    }

    fn entry(&mut self, now: Nanos) -> Result<(), Error> {
        let (state, flags) = (self.state()?, self.saved.flags(entry_bit::ALL)?);
        let (node, has) = (self.graph.node(state), |bit| flags.has(bit));
        if has(entry_bit::IS_MACHINE) != node.is_machine {
            let is = if node.is_machine { "now" } else { "no longer" };
            let what = format_args!("`{}` is {is} a nested machine", node.name);
            return Err(changed(self.graph.name(), what));
        }
        self.check_place(state, has(entry_bit::PUSHED))?;
        let covered_at = has(entry_bit::COVERED).then(|| self.time_before(now)).transpose()?;
        let since = self.time_before(covered_at.unwrap_or(now))?;
        let entry = Entry {
            covered_at,
            is_ready: has(entry_bit::READY),
            is_launched: has(entry_bit::LAUNCHED) && node.body.is_some(),
            held: has(entry_bit::HAS_HELD).then(|| self.request()).transpose()?,
            wish: has(entry_bit::HAS_WISH).then(|| self.request()).transpose()?,
            ..Entry::new(state, Scope::NONE, since, has(entry_bit::PUSHED))
        };
        self.progress.entries.push(entry);
        Ok(())
    }

    fn time_before(&mut self, time: Nanos) -> Result<Nanos, Error> {
        let earlier = time.checked_sub(self.saved.number()?);
        earlier.ok_or_else(|| damaged("a state is older than its machine"))
    }

    /// A state is entered inside the one before it, or else pushed in a machine around that one.
    fn check_place(&self, state: Index, is_pushed: bool) -> Result<(), Error> {
        let (graph, last) = (self.graph, self.progress.innermost());
        if self.progress.entry(state).is_some() || (is_pushed && last == ROOT) {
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

    fn request(&mut self) -> Result<Request, Error> {
        let bits = self.saved.byte()?;
        let action = match bits & !action::FORCED {
            action::TO => Action::To(self.state()?),
            action::PUSH => Action::Push(self.state()?),
            action::POP => Action::Pop,
            action::FINISH => Action::Finish,
            _ => return Err(damaged("a change is of no known sort")),
        };
        let (source, asker) = (self.state_or_root()?, self.state_or_root()?);
        // The line that asked is not saved, so an error names that of the state.
        let (forced, at) = (bits & action::FORCED != 0, self.graph.node(asker).at);
        Ok(Request { action, source, asker, forced, at })
    }

    fn history(&mut self) -> Result<(), Error> {
        for _ in 0..self.saved.count()? {
            let state = self.state()?;
            let machine = self.graph.node(state).parent;
            if self.graph.node(machine).has_history {
                self.progress.forget_history(self.graph, machine);
                self.progress.history.push(state);
            }
        }
        Ok(())
    }

    /// An event that no transition waits for any more is dropped, as it would be if it were sent now.
    fn queues(&mut self) -> Result<(), Error> {
        let known = self.graph.names();
        for _ in 0..self.saved.count()? {
            let request = self.request()?;
            self.progress.requests.push_back(request);
        }
        for _ in 0..self.saved.count()? {
            let name = self.names.read(self.saved)?;
            let event = known.events.iter().position(|known| *known == *name);
            event.into_iter().for_each(|event| self.progress.events.push(event as Index));
        }
        for _ in 0..self.saved.count()? {
            let (name, holder) = (self.names.read(self.saved)?, self.state()?);
            let edge = known.edges.iter().position(|known| known.as_deref() == Some(&name));
            let Some(edge) = edge.map(|edge| edge as Index) else { continue };
            let is_new = self.progress.delayed.iter().all(|&(earlier, _)| earlier != edge);
            if !is_new || self.progress.entry(holder).is_none() {
                return Err(damaged("a delayed transition is out of place"));
            }
            self.progress.delayed.push((edge, holder));
        }
        Ok(())
    }
}
