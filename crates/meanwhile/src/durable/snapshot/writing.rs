use std::collections::HashSet;

use super::Saver;
use crate::durable::encoding::codes::{
    WAIT_KIND_BITS, WAIT_KINDS, scheduler_bit, scope_bit, task_bit, wait_bit,
};
use crate::durable::encoding::{Error, ErrorKind, Writer, bit};
use crate::durable::machines::save_machine;
use crate::durable::store::Store;
use crate::ids::{NIL, PLAIN};
use crate::runtime::scopes::ROOT;
use crate::runtime::wait::{Kind, Wait, WaitKey, flag};
use crate::runtime::{Runtime, Tables};
use crate::time::{Base, ScopeClock};

const IS_PLAIN: &str = "is a plain one: make it durable, stop it, or mark it transient";

struct TableWriter<'a> {
    saver: Saver<'a>,
    transients: HashSet<u32>,
    /// That of the last coroutine.
    scope: u32,
    /// The order of each branch, cleanup and wait so far, with its number among them.
    begun: Vec<(u64, u32)>,
    /// The orders of the waits for the end of a plain coroutine. A load finds that it has come.
    bereft: Vec<u64>,
}

pub(crate) fn write(runtime: &Runtime, mut out: Writer) -> Result<Writer, Error> {
    let members = runtime.peek().write_tables(&mut out);
    let has_transients = Store::of(runtime).has_transients.get();
    let transients =
        if has_transients { runtime.peek().transients(&members) } else { HashSet::new() };
    let savable = || members.iter().copied().filter(|member| member & PLAIN == 0);
    out.count(savable().count());
    let (saver, begun) = (Saver::new(runtime, out), Vec::with_capacity(2 * members.len()));
    let mut writing = TableWriter { saver, transients, scope: NIL, begun, bereft: Vec::new() };
    for member in savable() {
        writing.task(member).map_err(|why| runtime.peek().unsavable(member, &why))?;
    }
    // It comes last, as a machine has better words for a plain state.
    if let Some(&plain) =
        members.iter().find(|&it| it & PLAIN != 0 && !writing.transients.contains(it))
    {
        return Err(runtime.peek().unsavable(plain, IS_PLAIN));
    }
    writing.orders();
    Store::of(runtime).updates.write(&mut writing.saver.out);
    Ok(writing.saver.out)
}

impl TableWriter<'_> {
    /// The error completes a sentence about the coroutine.
    fn task(&mut self, index: u32) -> Result<(), String> {
        let runtime = self.saver.runtime;
        if !self.transients.is_empty() && self.transients.contains(&index) {
            self.head(index, None);
            return Ok(());
        }
        // These run users' `Serialize`, so the state is not borrowed.
        let machine = runtime.peek().tasks.machine(index);
        if let Some(machine) = machine {
            self.head(index, Some(machine.name().into()));
            self.saver.sized(|saver| save_machine(&*machine, saver))?;
        } else {
            let journal = Store::of(runtime)
                .journals
                .borrow()
                .get(index as usize)
                .and_then(|it| it.upgrade());
            let journal = journal.ok_or(IS_PLAIN)?;
            self.head(index, Some(journal.usual_name()));
            self.saver.sized(|saver| journal.save_coroutine(saver))?;
        }
        match self.saver.claimed == self.saver.waits.len() {
            true => Ok(()),
            false => Err("is in a wait that is not its `co`'s".to_owned()),
        }
    }

    /// `usual_name` is `None` for a transient, of which little is written.
    fn head(&mut self, index: u32, usual_name: Option<Option<&str>>) {
        let state = self.saver.runtime.peek();
        let (out, task, extras) =
            (&mut self.saver.out, &state.tasks[index], state.tasks.extras(index));
        let mut note = |order| self.begun.push((order, self.begun.len() as u32));
        let name = extras.and_then(|it| it.name.as_deref());
        let name = name.filter(|_| usual_name.is_some_and(|usual| usual != name));
        let parent = extras.and_then(|it| Some((it.parent?, it.branched)));
        // A machine's one cleanup is made again with it.
        let cleanups =
            extras.filter(|it| usual_name.is_some() && it.machine.is_none()).map(|it| &it.cleanups);
        let cleanups = cleanups.filter(|it| !it.is_empty());
        let grace = extras.and_then(|it| it.grace);
        out.number(index);
        out.number(bit(
            task.scope + 1,
            std::mem::replace(&mut self.scope, task.scope) != task.scope,
        ));
        out.number(
            bit(task_bit::TRANSIENT, usual_name.is_none())
                | bit(task_bit::BRANCH, parent.is_some())
                | bit(task_bit::HAS_NAME, name.is_some())
                | bit(task_bit::HAS_CLEANUPS, cleanups.is_some())
                | bit(task_bit::ASKED_TO_STOP, extras.is_some_and(|it| it.is_asked_to_stop))
                | bit(task_bit::HAS_GRACE, grace.is_some()),
        );
        grace.into_iter().for_each(|deadline| out.number(deadline));
        if let Some((parent, branched)) = parent {
            out.number(parent.index());
            note(branched);
        }
        if let Some(name) = name {
            out.bytes(name.as_bytes());
        }
        if let Some(cleanups) = cleanups {
            out.count(cleanups.len());
            cleanups.iter().for_each(|cleanup| note(cleanup.id.0));
        }
        if usual_name.is_none() {
            return;
        }
        let waits = &mut self.saver.waits;
        waits.clear();
        for index in state.tasks.waits_of(index) {
            let wait = state.tasks.wait(index);
            waits.extend(
                (wait.kind != Kind::Background)
                    .then(|| (wait.order, WaitKey::new(index, wait.order))),
            );
        }
        waits.sort_unstable();
        out.count(waits.len());
        for &(order, key) in waits.iter() {
            note(order);
            self.bereft.extend(awaits_plain(state.tasks.wait(key.index())).then_some(order));
            state.write_wait(out, key.index());
        }
        (self.saver.owner, self.saver.claimed) = (task.handle, 0);
    }

    /// Writes the order in which all began, and that of the events which are yet to be served.
    fn orders(&mut self) {
        let (state, out) = (self.saver.runtime.peek(), &mut self.saver.out);
        self.begun.sort_unstable_by_key(|&(order, _)| order);
        self.begun.iter().for_each(|&(_, number)| out.number(number));
        let begun = &self.begun;
        out.count(
            begun.len() - begun.partition_point(|&(order, _)| order < state.lanes.frame_order),
        );
        self.bereft.sort_unstable();
        for (queue, added) in [(&state.events.held, &[][..]), (&state.events.woken, &self.bereft)] {
            let open = queue.iter().filter_map(|&key| Some(state.tasks.find_wait(key)?.order));
            for order in open.chain(added.iter().copied()) {
                if let Ok(place) = begun.binary_search_by_key(&order, |&(order, _)| order) {
                    out.count(begun.len() - place);
                }
            }
            out.byte(0);
        }
    }
}

fn awaits_plain(wait: &Wait) -> bool {
    wait.kind == Kind::Coroutine && !wait.has(flag::DUE) && wait.value as u32 & PLAIN != 0
}

impl Tables {
    /// Gives the coroutines, by scope and oldest first.
    fn write_tables(&self, out: &mut Writer) -> Vec<u32> {
        self.clock.write(out);
        self.signals.write_ids(out);
        self.tasks.write_ids(out);
        self.scopes.nodes.write_ids(out);
        out.number(bit(scheduler_bit::IS_OPEN, self.scopes[ROOT].open));
        let (mut walk, mut members) = (vec![ROOT], Vec::with_capacity(self.tasks.len()));
        while let Some(index) = walk.pop() {
            self.write_scope(out, index);
            walk.extend(self.scopes.children(index));
            let first = members.len();
            members.extend(self.scopes.members(&self.tasks, index));
            members[first..].reverse();
        }
        // Only the root has index 0, so that ends the list.
        out.byte(0);
        members
    }

    fn write_wait(&self, out: &mut Writer, index: u32) {
        let wait = self.tasks.wait(index);
        let lane = wait.lane.filter(|_| wait.lane != wait.kind.lane());
        let is_due = wait.has(flag::DUE) || awaits_plain(wait);
        let base = (is_due && wait.kind.is_timer()).then_some(wait.base);
        let flags = bit(wait_bit::DUE, is_due || wait.is_held_over())
            | bit(wait_bit::PARKED, wait.has(flag::PARKED))
            | bit(wait_bit::REAL, base == Some(Base::Real))
            | bit(wait_bit::FIXED, base == Some(Base::Fixed))
            | bit(wait_bit::HAS_LANE, lane.is_some());
        let code = WAIT_KINDS.iter().position(|&kind| kind == wait.kind).unwrap_or(0);
        out.number(flags << WAIT_KIND_BITS | code as u64);
        if let Some(lane) = lane {
            out.byte(lane as u8);
        }
        match wait.kind {
            Kind::Coroutine if !is_due => out.number(wait.value),
            Kind::Tween if wait.is_held_over() => out.number(wait.value),
            // The difference is short. A deadline that has passed wraps, and comes back the same way.
            kind if kind.is_timer() => {
                out.number(wait.value.wrapping_sub(self.timer_origin(index)))
            }
            _ => {}
        }
    }

    #[cold]
    fn unsavable(&self, index: u32, why: &str) -> Error {
        let name = self.tasks.extras(index).and_then(|extras| extras.name.as_deref());
        let (name, at) = (
            name.map(|name| format!(" `{name}`")).unwrap_or_default(),
            self.tasks[index].started_at,
        );
        Error::new(
            ErrorKind::Unsavable,
            format!("cannot save: the coroutine{name} started at {at} {why}"),
        )
    }

    /// A branch goes with its parent, and what runs in a machine's states with the machine. Those come
    /// earlier in `members`.
    fn transients(&self, members: &[u32]) -> HashSet<u32> {
        let mut transients = HashSet::new();
        for &member in members {
            let extras = self.tasks.extras(member);
            let supervisor = self.scopes[self.tasks[member].scope].supervisor;
            let above = extras.and_then(|it| it.parent).unwrap_or(supervisor);
            if extras.is_some_and(|it| it.is_transient)
                || (self.tasks.exists(above) && transients.contains(&above.index()))
            {
                transients.insert(member);
            }
        }
        transients
    }

    fn write_scope(&self, out: &mut Writer, index: u32) {
        let node = &self.scopes[index];
        let parent = (index != ROOT).then(|| &self.scopes[node.parent]);
        if parent.is_some() {
            out.number(index);
            out.number(node.parent);
        }
        let has_own_clock = parent.map_or(ScopeClock::root(), |parent| parent.clock) != node.clock;
        let is_ahead = node.latest != 0 && node.latest > node.clock.now(&self.clock);
        let has_supervisor = parent.is_some_and(|parent| parent.supervisor != node.supervisor);
        let has_occupant = self.tasks.exists(node.occupant) && node.occupant.index() & PLAIN == 0;
        out.number(
            bit(scope_bit::PAUSED, node.paused)
                | bit(scope_bit::FOLLOWS_REAL_TIME, node.follows_real_time)
                | bit(scope_bit::NEEDS_RETIMING, node.needs_retiming)
                | bit(scope_bit::IS_SCALED, node.scale != 1.0)
                | bit(scope_bit::HAS_OWN_CLOCK, has_own_clock)
                | bit(scope_bit::HAS_NAME, node.name.is_some())
                | bit(scope_bit::HAS_SUPERVISOR, has_supervisor)
                | bit(scope_bit::HAS_OCCUPANT, has_occupant)
                | bit(scope_bit::FOLLOWS_FIXED_CLOCK, node.follows_fixed_clock)
                | bit(scope_bit::EXACT, node.exact)
                | bit(scope_bit::SKIPPING, node.skipping)
                | bit(scope_bit::PAUSED_BY_GUARDS, node.pause_guards > 0)
                | bit(scope_bit::SCALED_BY_GUARDS, node.guards_scale != 1.0)
                | bit(scope_bit::IS_AHEAD, is_ahead),
        );
        [node.scale, node.guards_scale]
            .into_iter()
            .filter(|&it| it != 1.0)
            .for_each(|it| out.float(it));
        if has_own_clock {
            node.clock.write(out);
        }
        if is_ahead {
            out.number(node.latest);
        }
        if let Some(name) = &node.name {
            out.bytes(name.as_bytes());
        }
        for (is_there, handle) in [(has_supervisor, node.supervisor), (has_occupant, node.occupant)]
        {
            if is_there {
                out.number(handle.index());
            }
        }
    }

    /// The time that a timer's deadline is written against.
    pub(super) fn timer_origin(&self, index: u32) -> u64 {
        match self.tasks.wait(index) {
            wait if wait.has(flag::DUE) => 0,
            wait if wait.kind == Kind::SleepReal => self.clock.real.now,
            _ => self.scopes[self.tasks[self.tasks.owner(index)].scope].clock.now(&self.clock),
        }
    }
}
