//! Serving one wait: ending it or giving it its turn, and resuming its coroutine.

use std::hint::cold_path;
use std::task::Context;

use super::Runtime;
use super::lanes::Entry;
use super::tasks::Status;
use super::wait::{WaitKey, flag};
use crate::Handle;
use crate::panic::{Cause, catch};
use crate::raw::{Body, Seed};

/// The waker that a pass lends to each coroutine in turn.
pub(super) struct PassWaker<'a, 'cx> {
    pub(super) seed: &'a Seed<'a>,
    pub(super) cx: &'a mut Context<'cx>,
}

impl Runtime {
    /// Serves a timer or an event.
    #[inline]
    pub(super) fn serve(&self, key: WaitKey, waker: &mut PassWaker<'_, '_>) {
        if let Some((handle, body)) = self.admit(key) {
            self.resume_served(key, handle, &body, waker);
        }
    }

    /// Serves a wait in a lane. Returns whether it is to stay there.
    #[inline(always)]
    pub(super) fn serve_entry(
        &self,
        entry: &mut Entry,
        ripe_before: u64,
        waker: &mut PassWaker<'_, '_>,
    ) -> bool {
        let key = entry.key();
        let looked_up;
        let body = match entry.trusted().filter(|_| entry.order() < ripe_before) {
            Some(body) if entry.repeats() => body,
            Some(body) => {
                self.state().tasks.close_served(entry.index);
                body
            }
            None => match self.look_up(entry) {
                Ok(body) => {
                    looked_up = body;
                    &looked_up
                }
                Err(stays) => return stays,
            },
        };
        self.resume_served(key, entry.owner, body, waker);
        if entry.repeats() && self.is_serving(key) {
            cold_path();
            self.stop_serving();
        }
        entry.repeats()
    }

    /// Gives the body to resume, or else whether the wait is for a later pass.
    #[inline(never)]
    fn look_up(&self, entry: &mut Entry) -> Result<Body, bool> {
        {
            let state = self.peek();
            let wait = state.tasks.find_wait(entry.key());
            let wait = wait
                .filter(|it| it.lane == state.lanes.pass && !it.has(flag::PARKED))
                .ok_or(false)?;
            if !state.lanes.is_ripe(wait) || (entry.repeats() && wait.value == state.lanes.epoch) {
                return Err(true);
            }
        }
        let (_, body) = self.admit(entry.key()).ok_or(false)?;
        if entry.repeats() {
            let tasks = &mut self.state().tasks;
            tasks.wait_mut(entry.index).flags &= !(flag::PASSED_OVER | flag::DUE);
            entry.trust_again(tasks);
        }
        Ok(body)
    }

    /// Gives the coroutine to resume, if the wait is to be served now. That closes it, unless it repeats.
    #[inline(always)]
    fn admit(&self, key: WaitKey) -> Option<(Handle, Body)> {
        let mut state = self.state();
        let flags = state.tasks.find_wait(key)?.flags;
        let (is_attached, owner) = (flags & flag::ATTACHED != 0, state.tasks.owner(key.index()));
        if state.is_off_the_frame() {
            state.enter_instant(owner, flags & flag::ON_INSTANT != 0);
        }
        if is_attached || state.tasks[owner].needs_care {
            drop(state);
            self.take_care(key)?;
            state = self.state();
            state.tasks.find_wait(key)?;
        }
        let task = &state.tasks[owner];
        let admitted =
            (task.handle, task.body.as_ref().filter(|_| task.status == Status::Live)?.clone());
        if !state.tasks.wait(key.index()).kind.repeats() {
            state.tasks.close_served(key.index());
        }
        Some(admitted)
    }

    #[inline(always)]
    fn resume_served(
        &self,
        key: WaitKey,
        handle: Handle,
        body: &Body,
        waker: &mut PassWaker<'_, '_>,
    ) {
        self.serving.set(key);
        waker.seed.aim_at(handle);
        self.poll_as(handle, Handle::NONE, || body.poll(waker.cx));
    }

    /// Lets machines have their say, sets the wait aside if it is paused, and tells the combinators that
    /// it is in which of their futures to poll. `None` if it is not to be served.
    #[inline(never)]
    fn take_care(&self, key: WaitKey) -> Option<()> {
        let handle = self.peek().tasks.owner_of(key);
        self.consult_supervisors(handle);
        let mut state = self.state();
        let wait = *state.tasks.find_wait(key)?;
        if state.scopes[state.tasks[handle.index()].scope].halted {
            state.park(key.index());
            return None;
        }
        if !wait.has(flag::ATTACHED) {
            return Some(());
        }
        state.tasks.flag_arm(key);
        let (waker, remains) = match wait.kind.repeats() {
            true => (state.tasks.attachment_mut(key.index()).waker.take(), None),
            false => {
                let mut attachment = state.tasks.detach(key.index());
                (attachment.waker.take(), Some(attachment))
            }
        };
        drop(state);
        drop(remains);
        // A foreign combinator's own wake would come a frame late.
        if let Some(Err(message)) = waker.map(|waker| catch(|| waker.wake())) {
            self.report(handle, Cause::Body, message);
        }
        Some(())
    }

    /// Is this the wait that has just ended, or whose turn has come and not been used?
    #[inline(always)]
    pub(crate) fn is_serving(&self, key: WaitKey) -> bool {
        self.serving.get() == key
    }

    /// Sends the served wait's future to the tables for its news, since there is now more to know. An
    /// unused turn is kept there.
    #[inline]
    pub(crate) fn stop_serving(&self) {
        let (key, tasks) = (self.serving.replace(WaitKey::IDLE), &mut self.state().tasks);
        if tasks.is_open(key) {
            tasks.wait_mut(key.index()).flags |= flag::DUE;
            tasks.flag_arm(key);
            tasks[tasks.owner(key.index())].revise();
        }
    }
}
