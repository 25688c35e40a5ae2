//! Reads the tables into a new state, trusting nothing.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use super::{OLDEST, SavedTask, Snapshot};
use crate::durable::codes::{
    WAIT_KIND_BITS, WAIT_KIND_BITS_IN_FORMAT_1, WAIT_KINDS, scheduler_bit, scope_bit, task_bit,
    wait_bit,
};
use crate::ids::NIL;
use crate::runtime::passes::DueTimer;
use crate::runtime::scopes::{Node, ROOT};
use crate::runtime::tasks::Status;
use crate::runtime::wait::{Kind, WaitKey, flag};
use crate::runtime::{Pass, State};
use crate::save::{Error, Flags, Reader, damaged};
use crate::time::{Base, Clock, ScopeClock, horizon};
use crate::waits::signal::Untyped;
use crate::{Handle, Scope};

fn require(holds: bool, what: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(damaged(what)) }
}

struct Reading<'a> {
    whole: &'a [u8],
    rest: Reader<'a>,
    state: State,
    snapshot: Snapshot,
    /// Each branch's order, index, and parent's index.
    branches: Vec<(u64, u32, u32)>,
}

pub(super) fn read(bytes: &[u8], format: u16) -> Result<(State, Snapshot), Error> {
    let mut state = State::new();
    state.tasks.next_order += OLDEST;
    let snapshot = Snapshot { format, next_order: state.tasks.next_order, ..Snapshot::default() };
    let mut reading =
        Reading { whole: bytes, rest: Reader(bytes), state, snapshot, branches: Vec::new() };
    reading.tables()?;
    reading.tasks()?;
    reading.families()?;
    reading.queues()?;
    require(reading.rest.0.is_empty(), "it goes on after its end")?;
    Ok((reading.state, reading.snapshot))
}

impl Reading<'_> {
    fn order(&mut self) -> Result<u64, Error> {
        self.snapshot.order_of_age(self.rest.number()?)
    }

    /// Flags that format 1 has as a whole byte.
    fn wide_flags(&mut self) -> Result<u64, Error> {
        if self.snapshot.format == 1 { self.rest.byte().map(u64::from) } else { self.rest.number() }
    }

    /// The coroutine in the slot at an index that is read.
    fn handle(&mut self) -> Result<Handle, Error> {
        let task = self
            .state
            .tasks
            .slot_mut(self.rest.number()?)
            .filter(|task| task.status != Status::Free);
        task.map(|task| task.handle).ok_or_else(|| damaged("a coroutine is missing"))
    }

    fn tables(&mut self) -> Result<(), Error> {
        self.state.clock = Clock::read(&mut self.rest)?;
        for base in [Base::Game, Base::Real] {
            self.state.wheels[base as usize].begin_at(horizon(self.state.clock.hand(base).now));
        }
        self.state.queues.frame_order = self.order()?;
        self.state.signals.read_ids(&mut self.rest, || Some(Rc::new(Untyped)))?;
        self.snapshot.places = vec![NIL; self.state.tasks.read_ids(&mut self.rest)?];
        // In use, and yet to be read.
        let mut unread = self
            .state
            .scopes
            .nodes
            .read_ids(&mut self.rest, || Node { depth: NIL, ..Node::default() })?;
        let is_open = self.rest.flags(scheduler_bit::ALL)?.has(scheduler_bit::IS_OPEN);
        let scopes = &mut self.state.scopes;
        require(
            scopes.nodes.get(Scope::ROOT.0).is_some_and(|root| root.depth == NIL),
            "it has no root",
        )?;
        scopes[ROOT] = Node { open: true, ..Node::default() };
        let mut index = ROOT;
        loop {
            self.scope(index)?;
            unread -= 1;
            index = self.rest.number()?;
            if index == ROOT {
                break;
            }
            let (parent, scopes) = (self.rest.number()?, &mut self.state.scopes);
            let is_unread = scopes.nodes.at(index).is_some_and(|node| node.depth == NIL);
            require(
                is_unread && scopes.nodes.at(parent).is_some_and(|it| it.open),
                "a scope is out of place",
            )?;
            scopes.adopt(parent, index);
        }
        self.state.scopes[ROOT].open = is_open;
        require(
            unread == 0 && (is_open || self.state.scopes.children(ROOT).next().is_none()),
            "a scope is missing",
        )
    }

    fn scope(&mut self, index: u32) -> Result<(), Error> {
        let flags = Flags::new(self.wide_flags()?, scope_bit::ALL)?;
        let has = |bit| flags.has(bit);
        let scale = if has(scope_bit::IS_SCALED) { self.rest.float()? } else { 1.0 };
        require(scale.is_finite() && scale >= 0.0, "a scale is out of range")?;
        let clock = has(scope_bit::HAS_OWN_CLOCK)
            .then(|| ScopeClock::read(&mut self.rest, &self.state.clock))
            .transpose()?;
        let name = has(scope_bit::HAS_NAME).then(|| self.rest.text()).transpose()?;
        let supervisor = has(scope_bit::HAS_SUPERVISOR).then(|| self.handle()).transpose()?;
        let occupant = has(scope_bit::HAS_OCCUPANT).then(|| self.handle()).transpose()?;
        let is_plain = clock.is_none() && supervisor.is_none() && !has(scope_bit::NEEDS_RETIMING);
        require(index != ROOT || is_plain, "the root has a clock of its own")?;

        let scopes = &mut self.state.scopes;
        scopes.paused += usize::from(has(scope_bit::PAUSED));
        scopes.has_own_clocks |= clock.is_some();
        scopes.has_supervisors |= supervisor.is_some();
        if has(scope_bit::NEEDS_RETIMING) {
            scopes.to_retime.push(scopes.id(index));
        }
        let node = &mut scopes[index];
        (node.scale, node.name) = (scale, name.map(|name| name.to_owned().into()));
        (node.paused, node.halted) =
            (has(scope_bit::PAUSED), node.halted || has(scope_bit::PAUSED));
        node.follows_real_time = has(scope_bit::FOLLOWS_REAL_TIME);
        node.needs_retiming = has(scope_bit::NEEDS_RETIMING);
        node.clock = clock.unwrap_or(node.clock);
        node.supervisor = supervisor.unwrap_or(node.supervisor);
        node.occupant = occupant.unwrap_or_default();
        Ok(())
    }

    fn tasks(&mut self) -> Result<(), Error> {
        let (count, mut scope) = (self.rest.count()?, NIL);
        require(count == self.state.tasks.len(), "a coroutine is missing")?;
        self.snapshot.tasks.reserve_exact(count);
        for place in 0..count as u32 {
            let handle = self.handle()?;
            let index = handle.index();
            scope = self.rest.number::<u32>()?.checked_sub(1).unwrap_or(scope);
            let State { tasks, scopes, .. } = &mut self.state;
            let is_new = tasks.status(handle) == Status::Reserved;
            require(
                is_new && scopes.nodes.at(scope).is_some_and(|it| it.open),
                "a coroutine is out of place",
            )?;
            scopes.link(&mut tasks.slots, scope, index);
            tasks[index].body = Some(Box::pin(std::future::pending()));

            let flags = self.rest.flags(task_bit::ALL)?;
            let (is_transient, is_branch) =
                (flags.has(task_bit::TRANSIENT), flags.has(task_bit::BRANCH));
            if is_branch {
                let (parent, order) = (self.handle()?, self.order()?);
                self.branches.push((order, index, parent.index()));
            }
            if flags.has(task_bit::HAS_NAME) {
                self.state.tasks.extras_mut(index).name = Some(self.rest.text()?.to_owned().into());
            }
            let (first, mut payload) = (self.snapshot.waits.len(), 0..0);
            if !is_transient {
                (0..self.rest.count()?).try_for_each(|_| self.wait(index))?;
                let length = self.rest.sized()?.len();
                let end = self.whole.len() - self.rest.0.len();
                payload = end - length..end;
            }
            let waits = first..self.snapshot.waits.len();
            self.snapshot.places[index as usize] = place;
            self.snapshot.tasks.push(SavedTask { handle, is_transient, is_branch, payload, waits });
        }
        Ok(())
    }

    fn wait(&mut self, owner: u32) -> Result<(), Error> {
        let (bits, order) = (self.wide_flags()?, self.order()?);
        let shift =
            if self.snapshot.format == 1 { WAIT_KIND_BITS_IN_FORMAT_1 } else { WAIT_KIND_BITS };
        let flags = Flags::new(bits >> shift, wait_bit::ALL)?;
        let (kind, has) = (WAIT_KINDS.get(bits as usize % (1 << shift)), |bit| flags.has(bit));
        let kind = *kind.ok_or_else(|| damaged("a wait is of no known kind"))?;
        let (is_due, is_parked) = (has(wait_bit::DUE), has(wait_bit::PARKED));
        let is_possible = match kind.lane() {
            Some(_) => !is_due || kind.repeats(),
            None => is_due || !(is_parked || kind == Kind::Unpause),
        };
        let is_halted = self.state.scopes[self.state.tasks[owner].scope].halted;
        require(is_possible && (is_halted || !is_parked), "a wait is in no possible state")?;
        let (tasks, at) = (&mut self.state.tasks, std::panic::Location::caller());
        require(order < tasks.next_order, "a wait is from the future")?;
        // Its stamp is our own, as one that the save chose could match a later wait's.
        let stamp = tasks.next_order - 1 - self.snapshot.waits.len() as u64;
        let next_order = std::mem::replace(&mut tasks.next_order, stamp);
        let key = tasks.open_wait(owner, kind, at);
        (tasks.next_order, tasks.wait_mut(key.index()).order) = (next_order, order);
        let flags = [
            (wait_bit::DUE, flag::DUE),
            (wait_bit::PARKED, flag::PARKED),
            (wait_bit::REAL, flag::REAL),
        ];
        tasks.wait_mut(key.index()).flags =
            flags.iter().filter(|(bit, _)| has(*bit)).fold(0, |all, (_, flag)| all | flag);
        if has(wait_bit::HAS_LANE) {
            let lane =
                Pass::ALL.get(usize::from(self.rest.byte()?)).filter(|_| kind == Kind::Detector);
            tasks.attachment_mut(key.index()).lane =
                Some(*lane.ok_or_else(|| damaged("a wait is for no pass"))?);
        }
        let value = match kind {
            Kind::Coroutine if !is_due => self.handle()?.index().into(),
            _ if kind.is_timer() => {
                self.rest.number::<u64>()?.wrapping_add(self.state.timer_origin(key.index()))
            }
            _ => 0,
        };
        self.state.tasks.wait_mut(key.index()).value = value;
        self.snapshot.waits.push(key);
        Ok(())
    }

    fn families(&mut self) -> Result<(), Error> {
        let State { tasks, scopes, .. } = &mut self.state;
        self.branches.sort_unstable();
        for &(order, branch, parent) in &self.branches {
            // A parent is older than its branch, and so no chain of them is a ring.
            let is_older = |task: u32| {
                self.snapshot.places[task as usize] < self.snapshot.places[branch as usize]
            };
            require(
                is_older(parent) && tasks[parent].scope == tasks[branch].scope,
                "a branch is out of place",
            )?;
            let (handle, parent) = (tasks[branch].handle, tasks[parent].handle);
            let extras = tasks.extras_mut(branch);
            (extras.parent, extras.branched) = (Some(parent), order);
            let extras = tasks.extras_mut(parent.index());
            extras.branches.push(handle);
            extras.live_branches += 1;
        }
        // A supervisor is further out than what it supervises, and so no chain of them is a ring.
        let is_sound = |node: &Node| {
            node.supervisor == Handle::NONE
                || scopes[tasks[node.supervisor.index()].scope].depth < node.depth
        };
        require(
            scopes.nodes.iter().filter(|node| node.open).all(is_sound),
            "a machine is out of place",
        )
    }

    fn queues(&mut self) -> Result<(), Error> {
        let state = &mut self.state;
        let mut waits: Vec<_> = self
            .snapshot
            .waits
            .iter()
            .map(|&key| (state.tasks.wait(key.index()).order, key))
            .collect();
        waits.sort_unstable_by_key(|&(order, _)| order);
        let mut events = HashMap::<u64, WaitKey>::new();
        for (order, key) in waits {
            let (index, wait) = (key.index(), *state.tasks.wait(key.index()));
            match state.lane_of(index) {
                _ if wait.has(flag::PARKED) => state.park(index),
                Some(pass) => state.queues.lanes[pass as usize].push(&state.tasks, key),
                None if wait.kind.is_timer() && wait.has(flag::DUE) => {
                    state.queues.due_timers.push(DueTimer::new(index, &wait))
                }
                None if wait.kind.is_timer() => state.file_timer(index),
                None if wait.has(flag::DUE) => _ = events.insert(order, key),
                None if wait.kind == Kind::Coroutine => {
                    state.tasks.extras_mut(wait.value as u32).joiners.push(key)
                }
                None => {}
            }
        }
        self.state.queues.held = self.events(&events)?;
        self.state.queues.woken = self.events(&events)?;
        Ok(())
    }

    fn events(&mut self, by_order: &HashMap<u64, WaitKey>) -> Result<VecDeque<WaitKey>, Error> {
        let mut queue = VecDeque::new();
        while let age @ 1.. = self.rest.number()? {
            queue.extend(by_order.get(&self.snapshot.order_of_age(age)?));
        }
        Ok(queue)
    }
}
