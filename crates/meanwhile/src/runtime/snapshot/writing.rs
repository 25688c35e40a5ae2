use std::rc::Rc;

use super::{KINDS, scope_bit, task_bit, wait_bit};
use crate::Handle;
use crate::durable::{Persistent, Saver};
use crate::ids::NIL;
use crate::runtime::scopes::ROOT;
use crate::runtime::wait::{Kind, WaitKey, flag};
use crate::runtime::{CleanupId, Runtime, State};
use crate::save::{Error, ErrorKind, Writer, WrittenNames, bit};

impl Runtime {
    /// `routines` is how many are registered.
    pub(crate) fn write_snapshot(&self, out: &mut Writer, routines: usize) -> Result<(), Error> {
        self.state().tasks.unseat_all();
        let members = self.peek().write_tables(out);
        let (mut waits, mut routines) = (Vec::new(), (vec![None; routines], 0));
        out.count(members.len());
        let (mut scope, mut names) = (NIL, WrittenNames::default());
        for member in members {
            waits.clear();
            let (owner, persistent) =
                self.peek().write_task(out, member, &mut scope, &mut waits)?;
            let Some(persistent) = persistent else { continue };
            let mut saver = Saver {
                out,
                runtime: self,
                owner,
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
        self.peek().write_events(out);
        Ok(())
    }
}

impl State {
    fn age(&self, order: u64) -> u64 {
        self.tasks.next_order - order
    }

    pub(crate) fn age_of_cleanup(&self, id: CleanupId) -> u64 {
        self.age(id.0)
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

    /// Returns the coroutines, by scope and oldest first.
    fn write_tables(&self, out: &mut Writer) -> Vec<u32> {
        self.clock.write(out);
        out.number(self.age(self.queues.frame_order).min(super::OLDEST));
        self.signals.write_ids(out);
        self.tasks.write_ids(out);
        self.scopes.nodes.write_ids(out);

        let (mut members, mut walk) = (Vec::with_capacity(self.tasks.len()), vec![ROOT]);
        out.byte(self.scopes[ROOT].open.into());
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

    fn write_scope(&self, out: &mut Writer, index: u32) {
        let node = &self.scopes[index];
        let parent = (index != ROOT).then(|| &self.scopes[node.parent]);
        if parent.is_some() {
            out.number(index);
            out.number(node.parent);
        }
        let has_own_clock = parent.is_some_and(|parent| parent.clock != node.clock);
        let has_supervisor = parent.is_some_and(|parent| parent.supervisor != node.supervisor);
        let has_occupant = self.tasks.exists(node.occupant);
        out.byte(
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

    fn is_transient(&self, index: u32) -> bool {
        // What runs in a machine's states goes with the machine.
        let parent = |&index: &u32| {
            let parent = self.tasks.extras(index).and_then(|extras| extras.parent);
            let parent = parent.unwrap_or(self.scopes[self.tasks[index].scope].supervisor);
            self.tasks.exists(parent).then(|| parent.index())
        };
        self.has_transients
            && std::iter::successors(Some(index), parent)
                .any(|index| self.tasks.extras(index).is_some_and(|extras| extras.is_transient))
    }

    /// Lists its waits, and gives what is to write the rest, unless it is transient.
    fn write_task(
        &self,
        out: &mut Writer,
        index: u32,
        scope: &mut u32,
        waits: &mut Vec<WaitKey>,
    ) -> Result<(Handle, Option<Rc<dyn Persistent>>), Error> {
        let (task, extras, is_transient) =
            (&self.tasks[index], self.tasks.extras(index), self.is_transient(index));
        let persistent =
            extras.and_then(|it| it.persistent.as_ref()?.upgrade()).filter(|_| !is_transient);
        if persistent.is_none() && !is_transient {
            return Err(self.unsavable(
                index,
                "is a plain one: make it durable, stop it, or mark it transient",
            ));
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
        out.byte(
            bit(task_bit::TRANSIENT, is_transient)
                | bit(task_bit::BRANCH, parent.is_some())
                | bit(task_bit::HAS_NAME, name.is_some()),
        );
        if let Some((parent, branched)) = parent {
            out.number(parent.index());
            out.number(self.age(branched));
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
            waits.iter().for_each(|key| self.write_wait(out, key.index()));
        }
        Ok((task.handle, persistent))
    }

    fn write_wait(&self, out: &mut Writer, index: u32) {
        let wait = self.tasks.wait(index);
        let (lane, is_due) =
            (self.tasks.attachment(index).and_then(|it| it.lane), wait.has(flag::DUE));
        out.byte(
            KINDS.iter().position(|&kind| kind == wait.kind).unwrap_or(0) as u8
                | bit(wait_bit::DUE, is_due)
                | bit(wait_bit::PARKED, wait.has(flag::PARKED))
                | bit(wait_bit::REAL, is_due && wait.has(flag::REAL))
                | bit(wait_bit::HAS_LANE, lane.is_some()),
        );
        out.number(self.age(wait.order));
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
    fn write_events(&self, out: &mut Writer) {
        for queue in [&self.queues.held, &self.queues.woken] {
            let kept = queue.iter().filter(|key| {
                self.tasks.is_open(**key) && !self.is_transient(self.tasks.owner(key.index()))
            });
            kept.for_each(|key| out.number(self.age(self.tasks.wait(key.index()).order)));
            out.byte(0);
        }
    }
}
