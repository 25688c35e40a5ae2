//! Putting a state that has been read in place, and giving its coroutines their bodies.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::{Rc, Weak};

use super::{Snapshot, reading};
use crate::durable::{Journal, Persistent};
use crate::ids::Site;
use crate::panic::catch;
use crate::runtime::wait::flag;
use crate::runtime::{Body, CleanupId, Kind, Pass, Runtime, State, WaitKey, pending};
use crate::save::{Error, damaged};
use crate::waits::ticket::Ticket;
use crate::{Handle, Scope, log, raw};

impl Runtime {
    pub(crate) fn make_persistent(&self, handle: Handle, persistent: Weak<dyn Persistent>) {
        let tasks = &mut self.state().tasks;
        if tasks.exists(handle) {
            tasks.extras_mut(handle.index()).persistent = Some(persistent);
        }
    }

    pub(crate) fn set_transient(&self, handle: Handle) {
        let state = &mut *self.state();
        if state.tasks.exists(handle) {
            (state.tasks.extras_mut(handle.index()).is_transient, state.has_transients) =
                (true, true);
        }
    }

    pub(crate) fn has_had_transients(&self) -> bool {
        self.peek().has_transients
    }

    /// For a copy that has just been loaded, and whose world is to be compared with the original's.
    pub(crate) fn follow_plain_handles_of(&self, original: &Self) {
        self.state().tasks.follow_plain_handles_of(&original.peek().tasks);
    }

    /// Reads a state, and has `revive` fill it in while it is in place. On any error the old one is back.
    pub(crate) fn load_snapshot<T>(
        &self,
        bytes: Vec<u8>,
        format: u16,
        checksum: u32,
        revive: impl FnOnce(Vec<u8>, Snapshot) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (mut state, snapshot) = reading::read(&bytes, format)?;
        state.tasks.part_plain_handles_from(&self.peek().tasks, checksum);
        raw::activate(self, None::<&mut ()>, || {
            let (mut old, was_pending) = (self.state.replace(state), self.pending.replace(0));
            let outcome = catch(|| revive(bytes, snapshot))
                .unwrap_or_else(|message| Err(damaged(&format!("reading it panicked: {message}"))));
            self.current.set(Handle::NONE);
            self.serving.set(WaitKey::IDLE);
            if outcome.is_err() {
                self.discard(self.state.replace(old));
                self.pending.set(was_pending);
                return outcome;
            }
            {
                let state = &mut *self.state();
                (state.panics, state.runaways) =
                    (std::mem::take(&mut old.panics), std::mem::take(&mut old.runaways));
                // Whatever the replays have let go of had ended before the save.
                state.commands.clear();
                self.pending.set(if state.queues.woken.is_empty() { 0 } else { pending::WOKEN });
            }
            self.discard(old);
            outcome
        })
    }

    /// Drops a state. What its futures do as they go must not reach the one in place, whose ids are alike.
    fn discard(&self, mut state: State) {
        let mut void = State::new();
        void.dropped = true;
        void.scopes[crate::runtime::scopes::ROOT].open = false;
        let kept = self.state.replace(void);
        let bodies =
            state.tasks.take_bodies().map(|body| catch(|| drop(body))).filter_map(Result::err);
        for message in bodies.collect::<Vec<_>>().into_iter().chain(catch(|| drop(state)).err()) {
            log::warn(format_args!(
                "something that a load replaced panicked when dropped: {message}"
            ));
        }
        drop(self.state.replace(kept));
    }

    pub(crate) fn name_if_unnamed(&self, handle: Handle, name: impl Into<Cow<'static, str>>) {
        self.state().tasks.extras_mut(handle.index()).name.get_or_insert(name.into());
    }

    /// Takes charge of a coroutine that has been read, which can be done once.
    pub(crate) fn claim_task(&self, handle: Handle, at: Site) -> Result<(), Error> {
        let tasks = &mut self.state().tasks;
        if !tasks.exists(handle)
            || std::mem::replace(&mut tasks.extras_mut(handle.index()).is_revived, true)
        {
            return Err(damaged("a coroutine is claimed twice"));
        }
        tasks[handle.index()].started_at = at;
        Ok(())
    }

    /// The same for a branch of the coroutine being replayed. Returns whether it is one, and running.
    pub(crate) fn reclaim_branch(&self, branch: Handle, at: Site) -> bool {
        let is_claimed = self.is_own_branch(branch) && self.claim_task(branch, at).is_ok();
        if is_claimed {
            self.arms.note_branch(branch);
        }
        is_claimed
    }

    pub(crate) fn is_own_branch(&self, branch: Handle) -> bool {
        let tasks = &self.peek().tasks;
        tasks.exists(branch)
            && tasks.extras(branch.index()).is_some_and(|it| it.parent == Some(self.current()))
    }

    pub(crate) fn has_claimed_all(&self, parent: Handle) -> bool {
        let tasks = &self.state().tasks;
        let is_revived =
            |branch: &Handle| tasks.extras(branch.index()).is_some_and(|it| it.is_revived);
        tasks.extras(parent.index()).is_none_or(|extras| extras.branches.iter().all(is_revived))
    }

    /// The order of a wait that is open and not due.
    pub(crate) fn order_if_waiting(&self, key: WaitKey) -> Option<u64> {
        self.peek().tasks.find_wait(key).filter(|wait| !wait.has(flag::DUE)).map(|wait| wait.order)
    }

    pub(crate) fn kind_of(&self, key: WaitKey) -> Option<Kind> {
        self.peek().tasks.find_wait(key).map(|wait| wait.kind)
    }

    /// `None` if the scope is closed.
    pub(crate) fn supervisor_of(&self, scope: Scope) -> Option<Handle> {
        self.peek().scopes.get(scope).map(|node| node.supervisor)
    }

    /// Gives a coroutine that has been read its cleanup, where it has no other to be ordered against.
    pub(crate) fn restore_only_cleanup<W: 'static>(
        &self,
        owner: Handle,
        cleanup: impl FnOnce(&mut W) + 'static,
    ) {
        let outer = self.current.replace(owner);
        self.restore_cleanup(CleanupId::default(), cleanup);
        self.current.set(outer);
    }

    /// A ticket for a wait that has been read, if `key` names one.
    pub(crate) fn reclaim_wait(&self, key: WaitKey, at: Site) -> Ticket {
        let tasks = &mut self.state().tasks;
        if tasks.is_open(key) {
            tasks.wait_mut(key.index()).at = at;
        }
        Ticket::holding(key)
    }

    /// Gives a coroutine its body, after one poll if it has a journal to replay. A panic is the caller's.
    pub(crate) fn replay_task(&self, handle: Handle, mut body: Body, has_journal: bool) {
        self.current.set(handle);
        if has_journal {
            // A body that ends in its replay strays.
            let _ = raw::with_waker(&self.inbox, |_, cx| body.as_mut().poll(cx));
        }
        self.current.set(Handle::NONE);
        let placeholder = self.state().tasks[handle.index()].body.replace(body);
        drop(placeholder);
    }

    /// Like [`replay_task`](Self::replay_task), but drops the body, with `journal` in charge.
    pub(crate) fn try_task(
        &self,
        handle: Handle,
        mut body: Body,
        has_journal: bool,
        journal: Rc<Journal>,
    ) {
        self.current.set(handle);
        let outer = self.journal.replace(Some(journal));
        let tried = catch_unwind(AssertUnwindSafe(move || {
            if has_journal {
                let _ = raw::with_waker(&self.inbox, |_, cx| body.as_mut().poll(cx));
            }
        }));
        self.journal.replace(outer);
        self.current.set(Handle::NONE);
        tried.unwrap_or_else(|payload| resume_unwind(payload));
    }

    /// Drops all that a coroutine had, and has `body` begin in the next frame.
    pub(crate) fn restart_task(&self, handle: Handle, body: Body) {
        let index = handle.index();
        self.current.set(Handle::NONE);
        let (old, extras) = {
            let tasks = &mut self.state().tasks;
            let extras = tasks.extras_mut(index);
            let extras = (extras.branches.clone(), std::mem::take(&mut extras.cleanups));
            (tasks[index].body.replace(body), extras)
        };
        extras.0.iter().for_each(|&branch| _ = self.stop(branch));
        drop((old, extras));
        loop {
            let mut state = self.state();
            let Some(wait) = state.tasks.waits_of(index).next() else { break };
            let attachment = state.close_wait(wait);
            drop(state);
            drop(attachment);
        }
        let mut state = self.state();
        let at = state.tasks[index].started_at;
        state.open_in_lane(index, Kind::NextFrame, Pass::Update, at);
    }

    /// Ends the transient coroutines, and checks that every other has its body.
    pub(crate) fn finish_snapshot(&self, snapshot: &Snapshot) -> Result<(), Error> {
        // A transient machine has no driver to close its scope.
        let abandoned: Vec<_> = {
            let State { tasks, scopes, .. } = &*self.peek();
            let drivers = scopes.nodes.iter().filter(|it| it.open).map(|it| it.supervisor);
            drivers
                .filter(|&driver| snapshot.task(driver).is_some_and(|task| task.is_transient))
                .map(|driver| scopes.id(tasks[driver.index()].scope))
                .collect()
        };
        abandoned.into_iter().for_each(|scope| self.stop_all(scope, true));
        snapshot
            .tasks()
            .filter(|task| task.is_transient)
            .for_each(|task| _ = self.stop(task.handle));
        let tasks = &self.state().tasks;
        let is_whole = |handle: Handle| {
            !tasks.exists(handle)
                || tasks.extras(handle.index()).is_some_and(|extras| extras.is_revived)
        };
        match snapshot.tasks().all(|task| is_whole(task.handle)) {
            true => Ok(()),
            false => Err(damaged("a coroutine belongs to nothing")),
        }
    }
}
