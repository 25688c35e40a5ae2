//! Serving one wait: ending it or giving it its turn, and resuming its coroutine.

use std::hint::cold_path;
use std::task::Context;

use super::tasks::{Body, Status};
use super::wait::{WaitKey, flag};
use super::{Runtime, State};
use crate::Handle;
use crate::panic::{Cause, catch};
use crate::raw::Seed;

/// The waker that a pass lends to each coroutine in turn.
pub(super) struct Lender<'a, 'cx> {
    pub(super) seed: &'a Seed<'a>,
    pub(super) cx: &'a mut Context<'cx>,
}

/// A coroutine that is about to resume.
struct Resume {
    handle: Handle,
    body: Body,
    /// The wait stays open.
    repeats: bool,
}

enum Admission {
    Now(Resume),
    /// It is not for this pass.
    Later,
    /// Others may have to hear of it first.
    Unusual,
    Closed,
}

impl State {
    /// With `has_care`, [`Runtime::take_care`] has been through.
    #[inline(always)]
    fn admit(&mut self, key: WaitKey, is_in_lane: bool, has_care: bool) -> Admission {
        let Self { tasks, scopes, queues, .. } = self;
        let Some((wait, task)) = tasks.find_wait_and_owner(key) else { return Admission::Closed };
        let repeats = wait.kind.repeats();
        if is_in_lane && (!queues.is_ripe(wait) || (repeats && wait.value == queues.epoch)) {
            return Admission::Later;
        }
        if !has_care && (wait.has(flag::ATTACHED) || scopes.needs_care(*task.scope)) {
            return Admission::Unusual;
        }
        let Some(body) = task.body.take_if(|_| *task.status == Status::Live) else {
            return Admission::Closed;
        };
        let handle = *task.handle;
        if repeats {
            wait.value = queues.epoch;
        } else {
            wait.close();
            tasks.release_wait(key.index());
        }
        Admission::Now(Resume { handle, body, repeats })
    }
}

impl Runtime {
    /// Returns whether the wait is to stay in its lane, if it is in one.
    #[inline(always)]
    pub(super) fn serve(
        &self,
        key: WaitKey,
        is_in_lane: bool,
        lender: &mut Lender<'_, '_>,
    ) -> bool {
        let admission = self.state().admit(key, is_in_lane, false);
        match admission {
            Admission::Now(resume) => self.resume_served(key, resume, lender),
            Admission::Later => true,
            Admission::Unusual => self.serve_with_care(key, lender),
            Admission::Closed => false,
        }
    }

    #[inline(always)]
    fn resume_served(&self, key: WaitKey, resume: Resume, lender: &mut Lender<'_, '_>) -> bool {
        let Resume { handle, body, repeats } = resume;
        self.serving.set(key);
        lender.seed.aim_at(handle);
        self.poll_as(handle, Handle::NONE, || body, lender.cx);
        if repeats && self.is_serving(key) {
            cold_path();
            self.stop_serving();
        }
        repeats
    }

    #[inline(never)]
    fn serve_with_care(&self, key: WaitKey, lender: &mut Lender<'_, '_>) -> bool {
        if !self.take_care(key) {
            return false;
        }
        let admission = self.state().admit(key, false, true);
        let Admission::Now(resume) = admission else { return false };
        self.resume_served(key, resume, lender)
    }

    /// Lets machines have their say, sets the wait aside if it is paused, and tells the combinators that
    /// it is in which of their futures to poll. Returns whether it is still to be served.
    fn take_care(&self, key: WaitKey) -> bool {
        if self.peek().scopes.has_supervisors {
            let owner = self.peek().tasks.owner_of(key);
            self.consult_supervisors(owner);
        }
        let mut state = self.state();
        let Some(&wait) = state.tasks.find_wait(key) else { return false };
        let owner = &state.tasks[state.tasks.owner(key.index())];
        let handle = owner.handle;
        if state.scopes.is_halted(owner.scope) {
            state.park(key.index());
            return false;
        }
        if !wait.has(flag::ATTACHED) {
            return true;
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
        true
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
        }
    }
}
