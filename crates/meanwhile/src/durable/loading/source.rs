//! What the replays of one load share, and the replay of a coroutine with its branches.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use crate::Handle;
use crate::durable::encoding::{Error, Reader, damaged};
use crate::durable::format_1::Reading;
use crate::durable::journal::{Journal, SavedOpen, Stray};
use crate::durable::snapshot::{SavedTask, Snapshot, drop_unclaimed_waits, set_body};
use crate::durable::steps::{Interrupted, Ledger};
use crate::durable::store::Store;
use crate::ids::Site;
use crate::panic::message_of;
use crate::raw::Body;
use crate::runtime::Runtime;

pub(crate) struct Source {
    pub(crate) bytes: Vec<u8>,
    pub(crate) snapshot: Snapshot,
    /// The coroutine being replayed.
    task: Cell<Handle>,
    /// What was open in its journals.
    pub(crate) open: RefCell<Vec<SavedOpen>>,
    /// Branches that have been given a body, which has yet to be replayed.
    pub(super) branches: RefCell<VecDeque<(Handle, Rc<Journal>, Body)>>,
    /// For a save of format 1: how the journals being replayed are read.
    pub(crate) reading: Option<RefCell<Reading>>,
    /// The ledger of the step being replayed.
    pub(crate) step: RefCell<Option<Rc<Ledger>>>,
    /// Why the replay under way has been given up.
    failure: RefCell<Option<String>>,
    /// Those of the coroutine being replayed and its branches.
    pub(super) changed_steps: RefCell<Vec<ChangedStep>>,
}

/// A step that was under way at another version.
pub(super) struct ChangedStep {
    pub(super) name: String,
    pub(super) versions: (u32, u32),
    pub(super) step: Interrupted,
}

impl Source {
    pub(super) fn new(bytes: Vec<u8>, snapshot: Snapshot) -> Rc<Self> {
        let reading = (snapshot.format == 1).then(RefCell::default);
        let (task, open, branches, step, failure, changed_steps) = Default::default();
        Rc::new(Self {
            bytes,
            snapshot,
            task,
            open,
            branches,
            reading,
            step,
            failure,
            changed_steps,
        })
    }

    #[inline]
    pub(crate) fn task(&self) -> &SavedTask {
        self.snapshot.task(self.task.get()).expect("a saved coroutine is being replayed")
    }

    pub(crate) fn is_trial(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.borrow().trial.is_some())
    }

    pub(crate) fn give_up(&self, why: String) {
        let place =
            self.step.borrow().as_ref().and_then(|it| Some(format!("in step `{}`, ", it.step()?)));
        self.failure.borrow_mut().get_or_insert(place.unwrap_or_default() + &why);
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.failure.borrow().is_some()
    }

    pub(crate) fn restart_step(&self, name: &str, versions: (u32, u32), step: Interrupted) {
        self.changed_steps.borrow_mut().push(ChangedStep { name: name.to_owned(), versions, step });
    }

    pub(crate) fn range_of(&self, part: &[u8]) -> Range<usize> {
        let start = part.as_ptr().addr() - self.bytes.as_ptr().addr();
        start..start + part.len()
    }

    /// What a coroutine wrote for itself.
    pub(super) fn payload(&self, task: &SavedTask) -> Reader<'_> {
        Reader(&self.bytes[task.payload.clone()])
    }

    /// Takes charge of a coroutine that has been read, which can be done once.
    pub(super) fn claim(&self, runtime: &Runtime, handle: Handle, at: Site) -> Result<(), Error> {
        let tasks = &mut runtime.state().tasks;
        if self.snapshot.task(handle)?.is_claimed.replace(true) || !tasks.exists(handle) {
            return Err(damaged("a coroutine is claimed twice"));
        }
        tasks[handle.index()].started_at = at;
        Ok(())
    }

    /// Gives a branch of the coroutine being replayed its body, unless it had ended by the time of the save.
    pub(crate) fn revive_branch(
        &self,
        runtime: &Runtime,
        branch: Handle,
        at: Site,
        journal: Rc<Journal>,
        make: impl FnOnce(Rc<Journal>) -> Body,
    ) {
        let is_own = {
            let tasks = &runtime.peek().tasks;
            tasks.exists(branch)
                && tasks
                    .extras(branch.index())
                    .is_some_and(|it| it.parent == Some(runtime.current()))
        };
        let is_new = || match self
            .reading
            .as_ref()
            .map(RefCell::borrow_mut)
            .as_mut()
            .and_then(|it| it.trial.as_mut())
        {
            Some(claimed) => claimed.insert(branch),
            None => {
                self.claim(runtime, branch, at).map(|()| runtime.arms.note_branch(branch)).is_ok()
            }
        };
        if is_own && is_new() && self.snapshot.task(branch).is_ok_and(|task| !task.is_transient) {
            let body = make(journal.clone());
            self.branches.borrow_mut().push_back((branch, journal, body));
        }
    }

    /// Replays a coroutine and its branches. Gives how it strayed, if it did, and how many bytes it read.
    pub(super) fn replay_family(
        self: &Rc<Self>,
        runtime: &Runtime,
        handle: Handle,
        (journal, body): (Rc<Journal>, Body),
        saved: Reader<'_>,
    ) -> Result<(Result<(), String>, usize), Error> {
        let (mut next, mut saved, mut cost) = (Some((handle, journal, body)), Some(saved), 0);
        while let Some((handle, journal, body)) = next {
            let payload = self.payload(self.snapshot.task(handle)?).0;
            cost += payload.len();
            self.task.set(handle);
            self.open.borrow_mut().clear();
            journal.load(
                &mut saved.take().unwrap_or(Reader(payload.get(1..).unwrap_or_default())),
                self,
            )?;
            if let Err(why) = self.replay(runtime, handle, &journal, body) {
                drop((self.branches.take(), self.changed_steps.take()));
                return Ok((Err(why), cost));
            }
            next = self.branches.borrow_mut().pop_front();
        }
        Ok((Ok(()), cost))
    }

    fn replay(
        &self,
        runtime: &Runtime,
        handle: Handle,
        journal: &Rc<Journal>,
        body: Body,
    ) -> Result<(), String> {
        // A body that ends in its replay strays.
        let poll = |body: &Body| {
            if journal.is_replaying.get() {
                _ = runtime.with_own_waker(|cx| body.poll(cx));
            }
        };
        let (is_trial, changed_before) = (self.is_trial(), self.changed_steps.borrow().len());
        let replayed = runtime.as_coroutine(handle, || {
            catch_unwind(AssertUnwindSafe(move || {
                if is_trial {
                    return Journal::oversee(runtime, move || poll(&{ body }));
                }
                Store::of(runtime).set_journal(handle, Rc::downgrade(journal));
                poll(&body);
                set_body(runtime, handle, body);
            }))
        });
        if let Err(payload) = replayed {
            self.give_up(match payload.downcast::<Stray>() {
                Ok(stray) => stray.0,
                Err(payload) => format!("it panicked: {}", message_of(payload)),
            });
        }
        self.step.take();
        self.failure.take().map_or(Ok(()), Err)?;
        let mut unclaimed = Vec::new();
        if let Some(extras) = runtime.peek().tasks.extras(handle.index()).filter(|_| !is_trial) {
            let is_unclaimed =
                |it: &&Handle| self.snapshot.task(**it).is_ok_and(|it| !it.is_claimed.get());
            extras.branches.iter().filter(is_unclaimed).for_each(|&it| unclaimed.push(it));
        }
        if self.changed_steps.borrow().len() > changed_before {
            // They were those steps'.
            drop_unclaimed_waits(runtime, handle);
            unclaimed.into_iter().for_each(|branch| runtime.discard(branch));
        } else if !unclaimed.is_empty() {
            return Err("it no longer starts a branch that was running".to_owned());
        }
        Ok(())
    }
}
