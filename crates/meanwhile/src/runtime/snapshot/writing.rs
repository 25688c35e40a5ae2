use std::collections::HashSet;
use std::rc::Rc;

use super::Ages;
use crate::Handle;
use crate::durable::codes::{
    WAIT_KIND_BITS, WAIT_KINDS, scheduler_bit, scope_bit, task_bit, wait_bit,
};
use crate::durable::{Persistent, Saver};
use crate::ids::{NIL, PLAIN};
use crate::runtime::scopes::ROOT;
use crate::runtime::wait::{Kind, Wait, WaitKey, flag};
use crate::runtime::{Runtime, State};
use crate::save::{Error, ErrorKind, Writer, WrittenNames, bit};

const IS_PLAIN: &str = "is a plain one: make it durable, stop it, or mark it transient";

/// What is to be written, each in its order.
struct Census {
    /// Each before those inside it.
    scopes: Vec<u32>,
    /// By scope and oldest first, without the plain ones.
    members: Vec<u32>,
    transients: HashSet<u32>,
    /// The first plain coroutine that is not transient.
    obstacle: Option<u32>,
    ages: Ages,
}

/// Is it for the end of a plain coroutine? A load finds that it has come.
fn awaits_plain(wait: &Wait) -> bool {
    wait.kind == Kind::Coroutine && !wait.has(flag::DUE) && wait.value as u32 & PLAIN != 0
}

impl Runtime {
    /// `routines` is how many are registered.
    pub(crate) fn write_snapshot(&self, out: &mut Writer, routines: usize) -> Result<(), Error> {
        let census = self.peek().census();
        self.peek().write_tables(out, &census);
        let (mut waits, mut routines) = (Vec::new(), (vec![None; routines], 0));
        out.count(census.members.len());
        let (mut scope, mut names) = (NIL, WrittenNames::default());
        for &member in &census.members {
            waits.clear();
            let (owner, persistent) =
                self.peek().write_task(out, &census, member, &mut scope, &mut waits)?;
            let Some(persistent) = persistent else { continue };
            let mut saver = Saver {
                out,
                runtime: self,
                owner,
                ages: &census.ages,
                waits: &waits,
                claimed: 0,
                routines: &mut routines,
                names: &mut names,
            };
            // This runs users' `Serialize`, so the state is not borrowed.
            match saver.sized(|saver| persistent.save(saver)) {
                Ok(()) if saver.claimed == waits.len() => {}
                Ok(()) => {
                    return Err(self
                        .peek()
                        .unsavable(member, "is in a wait that is not its `co`'s"));
                }
                Err(why) => return Err(self.peek().unsavable(member, &why)),
            }
        }
        self.peek().write_events(out, &census);
        // It comes last, as a machine has better words for a plain state.
        census.obstacle.map_or(Ok(()), |plain| Err(self.peek().unsavable(plain, IS_PLAIN)))
    }

    /// Where `key` is in a list of open waits that is oldest first.
    pub(crate) fn position_among(&self, waits: &[WaitKey], key: WaitKey) -> Option<usize> {
        let tasks = &self.peek().tasks;
        let order = tasks.find_wait(key)?.order;
        waits.binary_search_by_key(&order, |it| tasks.wait(it.index()).order).ok()
    }
}

impl State {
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

    fn census(&self) -> Census {
        let (mut scopes, mut members) = (Vec::new(), Vec::with_capacity(self.tasks.len()));
        let mut walk = vec![ROOT];
        while let Some(index) = walk.pop() {
            scopes.push(index);
            walk.extend(self.scopes.children(index));
            let first = members.len();
            members.extend(self.scopes.members(&self.tasks, index));
            members[first..].reverse();
        }
        let transients =
            if self.has_transients { self.transients(&members) } else { HashSet::new() };
        let obstacle =
            members.iter().copied().find(|it| it & PLAIN != 0 && !transients.contains(it));
        members.retain(|member| member & PLAIN == 0);
        Census { ages: Ages::among(self, &members), scopes, members, transients, obstacle }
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

    fn write_tables(&self, out: &mut Writer, census: &Census) {
        self.clock.write(out);
        out.number(census.ages.of(self.queues.frame_order));
        self.signals.write_ids(out);
        self.tasks.write_ids(out);
        self.scopes.nodes.write_ids(out);
        out.number(bit(scheduler_bit::IS_OPEN, self.scopes[ROOT].open));
        census.scopes.iter().for_each(|&index| self.write_scope(out, index));
        // Only the root has index 0, so that ends the list.
        out.byte(0);
    }

    fn write_scope(&self, out: &mut Writer, index: u32) {
        let node = &self.scopes[index];
        let parent = (index != ROOT).then(|| &self.scopes[node.parent]);
        if parent.is_some() {
            out.number(index);
            out.number(node.parent);
        }
        let has_own_clock = parent.is_some_and(|parent| parent.clock != node.clock);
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
                | bit(scope_bit::HAS_OCCUPANT, has_occupant),
        );
        if node.scale != 1.0 {
            out.float(node.scale);
        }
        if has_own_clock {
            node.clock.write(out);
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

    /// Lists its waits, and gives what is to write the rest, unless it is transient.
    fn write_task(
        &self,
        out: &mut Writer,
        census: &Census,
        index: u32,
        scope: &mut u32,
        waits: &mut Vec<WaitKey>,
    ) -> Result<(Handle, Option<Rc<dyn Persistent>>), Error> {
        let (task, extras, is_transient) =
            (&self.tasks[index], self.tasks.extras(index), census.transients.contains(&index));
        let persistent =
            extras.and_then(|it| it.persistent.as_ref()?.upgrade()).filter(|_| !is_transient);
        if persistent.is_none() && !is_transient {
            return Err(self.unsavable(index, IS_PLAIN));
        }
        let name = extras.and_then(|it| it.name.as_deref());
        let name = name
            .filter(|&name| persistent.as_ref().is_some_and(|it| it.usual_name() != Some(name)));
        let parent = extras.and_then(|it| Some((it.parent?, it.branched)));
        out.number(index);
        out.number(if std::mem::replace(scope, task.scope) == task.scope {
            0
        } else {
            task.scope + 1
        });
        out.number(
            bit(task_bit::TRANSIENT, is_transient)
                | bit(task_bit::BRANCH, parent.is_some())
                | bit(task_bit::HAS_NAME, name.is_some()),
        );
        if let Some((parent, branched)) = parent {
            out.number(parent.index());
            out.number(census.ages.of(branched));
        }
        if let Some(name) = name {
            out.bytes(name.as_bytes());
        }
        if !is_transient {
            let open = self
                .tasks
                .waits_of(index)
                .filter(|&wait| self.tasks.wait(wait).kind != Kind::Background);
            waits.extend(open.map(|wait| WaitKey::new(wait, self.tasks.wait(wait))));
            waits.sort_unstable_by_key(|key| self.tasks.wait(key.index()).order);
            out.count(waits.len());
            waits.iter().for_each(|key| self.write_wait(out, &census.ages, key.index()));
        }
        Ok((task.handle, persistent))
    }

    fn write_wait(&self, out: &mut Writer, ages: &Ages, index: u32) {
        let (wait, lane) =
            (self.tasks.wait(index), self.tasks.attachment(index).and_then(|it| it.lane));
        let is_due = wait.has(flag::DUE) || awaits_plain(wait);
        let flags = bit(wait_bit::DUE, is_due)
            | bit(wait_bit::PARKED, wait.has(flag::PARKED))
            | bit(wait_bit::REAL, is_due && wait.has(flag::REAL))
            | bit(wait_bit::HAS_LANE, lane.is_some());
        let code = WAIT_KINDS.iter().position(|&kind| kind == wait.kind).unwrap_or(0);
        out.number(flags << WAIT_KIND_BITS | code as u64);
        out.number(ages.of(wait.order));
        if let Some(lane) = lane {
            out.byte(lane as u8);
        }
        match wait.kind {
            Kind::Coroutine if !is_due => out.number(wait.value),
            // The difference is short. A deadline that has passed wraps, and comes back the same way.
            kind if kind.is_timer() => {
                out.number(wait.value.wrapping_sub(self.timer_origin(index)))
            }
            _ => {}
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

    /// The events that have come and are yet to be served, in order, each by its age.
    fn write_events(&self, out: &mut Writer, census: &Census) {
        let is_saved = |&wait: &u32| {
            let owner = self.tasks.owner(wait);
            owner & PLAIN == 0 && !census.transients.contains(&owner)
        };
        let waits = census.members.iter().flat_map(|&member| self.tasks.waits_of(member));
        let mut bereft: Vec<u32> = waits.filter(|&it| awaits_plain(self.tasks.wait(it))).collect();
        bereft.sort_unstable_by_key(|&wait| self.tasks.wait(wait).order);
        for (queue, added) in [(&self.queues.held, Vec::new()), (&self.queues.woken, bereft)] {
            let open = queue.iter().filter(|&&key| self.tasks.is_open(key)).map(|key| key.index());
            for wait in open.chain(added).filter(is_saved) {
                out.number(census.ages.of(self.tasks.wait(wait).order));
            }
            out.byte(0);
        }
    }
}
