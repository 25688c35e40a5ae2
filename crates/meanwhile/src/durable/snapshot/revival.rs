//! Putting a state that has been read in place, and what giving its coroutines their bodies takes.

use std::cell::Cell;
use std::mem::take;

use super::{Payload, Snapshot, reading};
use crate::durable::Save;
use crate::durable::encoding::{Error, damaged};
use crate::durable::store::Store;
use crate::ids::Site;
use crate::panic::catch;
use crate::raw::Body;
use crate::runtime::storage::Pool;
use crate::runtime::tasks::Extras;
use crate::runtime::wait::{Wait, flag};
use crate::runtime::{Kind, Pass, Runtime, Tables, WaitKey};
use crate::time::Nanos;
use crate::waits::ticket::Ticket;
use crate::{Handle, log, raw};

/// Reads a state, and has `revive` fill it in while it is in place. On any error the old one is back.
pub(crate) fn load<T>(
    runtime: &Runtime,
    save: &Save,
    revive: impl FnOnce(Snapshot) -> Result<T, Error>,
) -> Result<T, Error> {
    let Store { journals, updates, payloads, spare_extras, .. } = Store::of(runtime);
    let (mut state, snapshot) =
        reading::read(save.scheduler()?.0, save.0.format(), spare_extras.take())?;
    state.tasks.part_plain_handles_from(&runtime.peek().tasks, save.0.checksum());

    raw::activate(runtime, None::<&mut ()>, || {
        let (old, old_journals, old_mends) =
            (runtime.replace_state(state), journals.take(), updates.due.take());
        let outcome = catch(|| revive(snapshot))
            .unwrap_or_else(|message| Err(damaged(&format!("reading it panicked: {message}"))));
        let mut new = runtime.replace_state(Tables::void());
        // Whatever the replays have let go of had ended before the save.
        new.commands = Default::default();
        let (kept, lost) = if outcome.is_ok() { (new, old) } else { (old, new) };
        if outcome.is_err() {
            journals.replace(old_journals);
            updates.due.replace(old_mends);
        } else {
            // While they are listed, journals cannot be used again.
            drop(old_journals);
            let stale = payloads.take();
            stale.iter().for_each(Payload::forget);
            payloads.set(stale);
        }
        runtime.extension_has_work.set(!updates.due.borrow().is_empty());
        // What its futures do as they go must not reach the state that is kept, whose ids are alike.
        discard(lost, spare_extras);
        runtime.replace_state(kept);
        outcome
    })
}

fn discard(mut state: Tables, spare_extras: &Cell<Pool<Extras>>) {
    let bodies = state.tasks.slots.iter().filter_map(|task| task.body.as_ref());
    let messages: Vec<_> = bodies.filter_map(|body| catch(|| body.clear()).err()).collect();
    let rest = catch(move || {
        spare_extras.set(emptied(take(&mut state.tasks.extras)));
        drop(state);
    });
    for message in messages.into_iter().chain(rest.err()) {
        log::warn(format_args!("something that a load replaced panicked when dropped: {message}"));
    }
}

/// Keeps only the smallest buffers, or each would grow to suit the greediest coroutine.
fn emptied(mut pool: Pool<Extras>) -> Pool<Extras> {
    for extras in &mut pool.items {
        let Extras { mut cleanups, mut spilled, .. } = take(extras);
        cleanups.clear();
        spilled.clear();
        if cleanups.capacity().max(spilled.capacity()) <= 4 {
            (extras.cleanups, extras.spilled) = (cleanups, spilled);
        }
    }
    pool.free = (0..pool.items.len() as u32).rev().collect();
    pool
}

/// Gives a coroutine that has been read a body, and returns the one that it had.
pub(crate) fn set_body(runtime: &Runtime, handle: Handle, body: Body) -> Option<Body> {
    let task = &mut runtime.state().tasks[handle.index()];
    task.revise();
    task.body.replace(body)
}

/// Drops all that a coroutine had, and has `body` begin in the next frame.
pub(crate) fn restart(runtime: &Runtime, handle: Handle, body: Body) {
    let (index, old) = (handle.index(), set_body(runtime, handle, body));
    let (branches, cleanups) = {
        let tasks = &mut runtime.state().tasks;
        let extras = tasks.extras_mut(index);
        (extras.branches.clone(), take(&mut extras.cleanups))
    };
    branches.into_iter().for_each(|branch| runtime.discard(branch));
    drop((old, cleanups));
    drop_waits(runtime, handle, |_| true);
    let mut state = runtime.state();
    let at = state.tasks[index].started_at;
    state.open_in_lane(index, Kind::NextFrame, Pass::Update, at);
}

/// Closes those of a coroutine's waits that its replay has not come to.
pub(crate) fn drop_unclaimed_waits(runtime: &Runtime, handle: Handle) {
    drop_waits(runtime, handle, |wait| wait.has(flag::UNCLAIMED));
}

fn drop_waits(runtime: &Runtime, handle: Handle, is_dropped: impl Fn(&Wait) -> bool) {
    let mut state = runtime.state();
    let waits: Vec<_> = state
        .tasks
        .waits_of(handle.index())
        .filter(|&it| is_dropped(state.tasks.wait(it)))
        .collect();
    let attachments: Vec<_> = waits.into_iter().map(|wait| state.close_wait(wait)).collect();
    drop(state);
    drop(attachments);
}

/// The order of a wait that is open and not due.
pub(crate) fn order_if_waiting(runtime: &Runtime, key: WaitKey) -> Option<u64> {
    runtime.peek().tasks.find_wait(key).filter(|wait| !wait.is_due()).map(|wait| wait.order)
}

#[inline]
pub(crate) fn kind_of(runtime: &Runtime, key: WaitKey) -> Option<Kind> {
    runtime.peek().tasks.find_wait(key).map(|wait| wait.kind)
}

/// A ticket for a wait that has been read, if `key` names one.
#[inline]
pub(crate) fn reclaim_wait(runtime: &Runtime, key: WaitKey, at: Site) -> Ticket {
    let tasks = &mut runtime.state().tasks;
    if tasks.is_open(key) {
        let wait = tasks.wait_mut(key.index());
        (wait.at, wait.flags) = (at, wait.flags & !flag::UNCLAIMED);
    }
    Ticket::holding(key)
}

pub(crate) fn restore_tween(runtime: &Runtime, key: WaitKey, end: Nanos) {
    let tables = &mut *runtime.state();
    if tables.tasks.is_open(key) {
        let wait = tables.tasks.wait_mut(key.index());
        (wait.kind, wait.value) = (Kind::Tween, end);
        if !wait.has(flag::PARKED) {
            tables.file(key.index());
        }
    }
}

impl Snapshot {
    /// Ends the transient coroutines, and checks that every other has its body.
    pub(crate) fn finish(&self, runtime: &Runtime) -> Result<(), Error> {
        if self.tasks.iter().any(|task| task.is_transient) {
            // A transient machine has no driver to close its scope.
            let abandoned: Vec<_> = {
                let Tables { tasks, scopes, .. } = &*runtime.peek();
                let drivers = scopes.nodes.iter().filter(|it| it.open).map(|it| it.supervisor);
                drivers
                    .filter(|&driver| self.task(driver).is_ok_and(|task| task.is_transient))
                    .map(|driver| scopes.id(tasks[driver.index()].scope))
                    .collect()
            };
            abandoned.into_iter().for_each(|scope| runtime.discard_scope(scope));
            self.tasks
                .iter()
                .filter(|it| it.is_transient)
                .for_each(|it| runtime.discard(it.handle));
        }
        for &scope in &self.paused_by_guards {
            runtime.edit_scope(scope, |tables, index| {
                tables.edit_pauses(index, |it| it.pause_guards -= 1)
            });
        }
        let scaled: Vec<_> = runtime.peek().scopes.scale_guards.keys().map(|it| it.0).collect();
        for &scope in scaled.iter().chain(&self.scaled_by_guards) {
            runtime.edit_scope(scope, Tables::rescale);
        }
        let tables = &mut *runtime.state();
        for &(place, instant) in &self.held_over {
            if tables.tasks.is_open(self.waits[place]) {
                tables.hold_at(self.waits[place], instant);
            }
        }
        let skipping: Vec<_> = tables.scopes.skipping.keys().copied().collect();
        skipping.into_iter().for_each(|scope| tables.end_skip_if_spent(scope));
        let tasks = &tables.tasks;
        match self.tasks.iter().all(|task| task.is_claimed.get() || !tasks.exists(task.handle)) {
            true => Ok(()),
            false => Err(damaged("a coroutine belongs to nothing")),
        }
    }
}
