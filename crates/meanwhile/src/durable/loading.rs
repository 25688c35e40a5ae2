//! Loading a save: the runtime's tables first, and then a replay for each coroutine's body.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use super::Save;
use super::codes::{holds, sort};
use super::format_1::{Budget, Reading, Verdict};
use super::journal::{Holds, Journal, Open, Stray, stray};
use super::routine::Registered;
use super::saving::{Origin, Saved};
use crate::ids::Site;
use crate::panic::message_of;
use crate::runtime::{Body, Runtime, SavedTask, Snapshot, WaitKey};
use crate::save::{Error, ErrorKind, ReadNames, Reader, damaged};
use crate::{Handle, Scheduler, log};

/// A routine or a state that a load has started afresh.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Restarted {
    /// Its coroutine, whose handle is the same as before.
    pub handle: Handle,
    /// Which it is, and why its journal was no good.
    pub reason: String,
}

/// A registered blueprint, as a load sees it.
pub(crate) trait Revival: std::any::Any {
    /// Gives a driver its body, and its states theirs. `saved` is what it wrote after its name.
    fn revive(
        &self,
        loader: &mut Loader<'_>,
        driver: Handle,
        saved: Reader<'_>,
    ) -> Result<(), Error>;
}

/// What the replays of one load share.
pub(crate) struct Source {
    pub(super) bytes: Vec<u8>,
    snapshot: Snapshot,
    /// The coroutine being replayed.
    task: RefCell<SavedTask>,
    /// Branches that have been given a body, which has yet to be replayed.
    branches: RefCell<VecDeque<(Handle, Rc<Saved>, Body)>>,
    /// For a save of format 1: how the journals being replayed are read.
    pub(super) reading: Option<RefCell<Reading>>,
}

impl Source {
    pub(super) fn is_trial(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.borrow().trial.is_some())
    }

    /// Takes charge of a branch of the coroutine being replayed. Returns whether it is one, and running.
    fn claim_branch(&self, runtime: &Runtime, branch: Handle, at: Site) -> bool {
        match self
            .reading
            .as_ref()
            .map(RefCell::borrow_mut)
            .as_mut()
            .and_then(|it| it.trial.as_mut())
        {
            Some(claimed) => runtime.is_own_branch(branch) && claimed.insert(branch),
            None => runtime.reclaim_branch(branch, at),
        }
    }

    fn range_of(&self, part: &[u8]) -> Range<usize> {
        let start = part.as_ptr().addr() - self.bytes.as_ptr().addr();
        start..start + part.len()
    }

    /// Reads what [`Saver::wait`](super::Saver::wait) wrote.
    fn wait(&self, task: &SavedTask, saved: &mut Reader<'_>) -> Result<WaitKey, Error> {
        match saved.number::<usize>()?.checked_sub(1) {
            Some(position) => self
                .snapshot
                .waits(task)
                .get(position)
                .copied()
                .ok_or_else(|| damaged("a wait is missing")),
            None => Ok(WaitKey::NONE),
        }
    }
}

impl Journal {
    /// Reads what [`save`](Self::save) wrote for the coroutine being replayed, from the source's bytes.
    pub(super) fn load(&self, saved: &mut Reader<'_>, source: &Rc<Source>) -> Result<(), Error> {
        let head: u64 = saved.number()?;
        let ordinals = u32::try_from(head >> 1).map_err(|_| damaged("a journal is too long"))?;
        let (entries, mut open) = (saved.sized()?, Vec::<(Open, _)>::new());
        let is_first_format = source.snapshot.format == 1;
        let sort_bits = if is_first_format { holds::BITS_IN_FORMAT_1 } else { holds::BITS };
        while let head @ 1.. = saved.number::<u64>()? {
            let (sort, head) = (head & ((1 << sort_bits) - 1), head >> sort_bits);
            let ordinal = u64::from(ordinals).checked_sub(head >> 1).map(|it| it as u32);
            let limit = open.last().map_or(ordinals, |(newer, _)| newer.ordinal);
            let ordinal = ordinal
                .filter(|&it| it < limit)
                .ok_or_else(|| damaged("a journal is out of order"))?;
            let holds = match sort {
                holds::CLEANUP => Holds::Cleanup(source.snapshot.cleanup_of_age(saved.number()?)?),
                holds::NOTHING => Holds::Nothing,
                holds::WAIT | holds::WAIT_WITH_WORD => {
                    let key = source.wait(&source.task.borrow(), saved)?;
                    Holds::Wait { key, word: if sort == holds::WAIT { 0 } else { saved.number()? } }
                }
                _ => return Err(damaged("an open operation is of no known sort")),
            };
            let extra = if head & 1 == 1 { source.range_of(saved.sized()?) } else { 0..0 };
            open.push((Open { ordinal, holds, extra: None }, extra));
        }
        if head & 1 == 1 {
            self.prepare_replay(source, source.range_of(entries), ordinals, open);
        }
        Ok(())
    }

    /// In a replay: gives a branch its body, unless it had ended by the time of the save.
    pub(super) fn revive_branch(
        &self,
        runtime: &Runtime,
        branch: Handle,
        at: Site,
        make: impl FnOnce(Rc<Saved>) -> Body,
    ) {
        let Some(source) = self.source().filter(|it| it.claim_branch(runtime, branch, at)) else {
            return;
        };
        let saved = Rc::new(Saved { origin: Origin::Branch, journal: Rc::new(Journal::new()) });
        if source.snapshot.task(branch).is_some_and(|task| !task.is_transient) {
            source.branches.borrow_mut().push_back((branch, saved.clone(), make(saved)));
        }
    }
}

/// A load under way.
pub(crate) struct Loader<'a> {
    pub(crate) runtime: &'a Runtime,
    source: Rc<Source>,
    /// `None` if a changed routine fails the load.
    restarted: Option<Vec<Restarted>>,
    routines: Vec<(Rc<Registered>, u32)>,
    budget: Budget,
    /// Those of machines and their parts.
    pub(crate) names: ReadNames,
}

impl Loader<'_> {
    fn revive_all(&mut self) -> Result<(), Error> {
        let source = self.source.clone();
        for task in source.snapshot.tasks().filter(|task| !task.is_transient) {
            let mut saved = Reader(&source.bytes[task.payload.clone()]);
            match saved.byte()? {
                sort::BRANCH | sort::STATE => {}
                _ if task.is_branch => return Err(damaged("a branch is not one")),
                sort::ROUTINE => self.revive_routine(task.handle, saved)?,
                sort::MACHINE => {
                    let name = &*self.names.read(&mut saved)?;
                    let blueprint = self.runtime.registry.borrow().machines.get(name).cloned();
                    blueprint.ok_or_else(|| unregistered("machine", name))?.revive(
                        self,
                        task.handle,
                        saved,
                    )?;
                }
                _ => return Err(damaged("a coroutine is of no known sort")),
            }
        }
        self.runtime.finish_snapshot(&source.snapshot)
    }

    fn revive_routine(&mut self, handle: Handle, mut saved: Reader<'_>) -> Result<(), Error> {
        let place: usize = saved.number()?;
        if place == self.routines.len() {
            let name = saved.text()?;
            let routine = self.runtime.registry.borrow().routines.get(name).cloned();
            self.routines
                .push((routine.ok_or_else(|| unregistered("routine", name))?, saved.number()?));
        }
        let (routine, version) =
            self.routines.get(place).cloned().ok_or_else(|| damaged("a routine is missing"))?;
        let (name, arguments) = (routine.name, saved.sized()?);
        self.runtime.name_if_unnamed(handle, name);
        let make = || {
            let origin = Origin::Routine(routine.clone(), arguments.to_vec());
            let saved = Rc::new(Saved { origin, journal: Rc::new(Journal::new()) });
            let body = (routine.revive)(&routine, saved.clone(), arguments);
            body.map(|body| (saved, body)).ok_or_else(|| {
                Error::new(
                    ErrorKind::Changed,
                    format!("the saved arguments of routine `{name}` cannot be read"),
                )
            })
        };
        let versions = (version, routine.version);
        self.revive(handle, routine.at, &format_args!("routine `{name}`"), versions, saved, make)
    }

    /// Reads what [`Saver::wait`](super::Saver::wait) wrote for a coroutine.
    pub(crate) fn wait(&self, owner: Handle, saved: &mut Reader<'_>) -> Result<WaitKey, Error> {
        let task =
            self.source.snapshot.task(owner).ok_or_else(|| damaged("a coroutine is missing"))?;
        self.source.wait(task, saved)
    }

    pub(crate) fn is_transient(&self, handle: Handle) -> bool {
        self.source.snapshot.task(handle).is_some_and(|task| task.is_transient)
    }

    /// Gives the body of a machine's state, which `what` names, to the coroutine that was running it.
    /// `versions` are the saved one and the present one.
    pub(crate) fn revive_state(
        &mut self,
        handle: Handle,
        at: Site,
        name: &Rc<str>,
        what: &dyn std::fmt::Display,
        versions: (u32, u32),
        make: impl Fn(Rc<Saved>) -> Body,
    ) -> Result<(), Error> {
        let source = self.source.clone();
        let task =
            source.snapshot.task(handle).filter(|task| !task.is_transient && !task.is_branch);
        let mut saved = Reader(task.map_or(&[], |task| &source.bytes[task.payload.clone()]));
        if saved.byte()? != sort::STATE {
            return Err(damaged("a state's coroutine is not one"));
        }
        self.runtime.name_if_unnamed(handle, name.to_string());
        self.revive(handle, at, what, versions, saved, || {
            let saved = Saved::of_state(name.clone());
            Ok((saved.clone(), make(saved)))
        })
    }

    /// Replays a body and its branches, or else fails or restarts it.
    fn revive(
        &mut self,
        handle: Handle,
        at: Site,
        what: &dyn std::fmt::Display,
        (then, now): (u32, u32),
        journal: Reader<'_>,
        make: impl Fn() -> Result<(Rc<Saved>, Body), Error>,
    ) -> Result<(), Error> {
        self.runtime.claim_task(handle, at)?;
        let (kind, reason) = if then != now {
            let why = format!("{what} was saved at version {then}, and is now at version {now}");
            (ErrorKind::Changed, why)
        } else if !self.choose_reading(handle, what, journal, &make)? {
            let why = format!(
                "{what} was saved in format 1, which does not say which of several waits that began \
                 together had ended"
            );
            (ErrorKind::Ambiguous, why)
        } else {
            let Err(why) = self.source.replay_family(self.runtime, handle, make()?, journal)?.0
            else {
                return Ok(());
            };
            (
                ErrorKind::Changed,
                format!("{what} no longer does what it did when it was saved: {why}"),
            )
        };
        let Some(restarted) = &mut self.restarted else {
            return Err(Error::new(kind, reason));
        };
        restarted.push(Restarted { handle, reason });
        let (saved, body) = make()?;
        self.runtime.restart_task(handle, body);
        self.runtime.make_persistent(handle, Rc::downgrade(&saved) as _);
        Ok(())
    }

    /// For format 1, settles whose each entry is. Returns whether the bytes do settle it.
    fn choose_reading(
        &mut self,
        handle: Handle,
        what: &dyn std::fmt::Display,
        journal: Reader<'_>,
        make: impl Fn() -> Result<(Rc<Saved>, Body), Error>,
    ) -> Result<bool, Error> {
        let Some(reading) = &self.source.reading else { return Ok(true) };
        // A trial that does not fit is given up by unwinding.
        let verdict = match cfg!(panic = "abort") {
            true => Verdict::Read(Vec::new()),
            false => self.budget.search(|trial| {
                reading.replace(trial);
                let (replayed, cost) =
                    self.source.replay_family(self.runtime, handle, make()?, journal)?;
                Ok(reading.take().outcome(replayed.is_ok(), cost))
            })?,
        };
        let declined = match verdict {
            Verdict::Read(declined) => declined,
            Verdict::Unconfirmed => {
                log::warn(format_args!(
                    "{what} was saved in format 1, with a journal too long to check that it can be read \
                     in only one way. It is read as that format's own release would"
                ));
                Vec::new()
            }
            Verdict::Ambiguous => return Ok(false),
        };
        reading.replace(Reading::declining(declined));
        Ok(true)
    }
}

impl Source {
    /// Replays a coroutine and its branches. Gives how it strayed, if it did, and how many bytes it read.
    fn replay_family(
        self: &Rc<Self>,
        runtime: &Runtime,
        handle: Handle,
        (saved, body): (Rc<Saved>, Body),
        journal: Reader<'_>,
    ) -> Result<(Result<(), String>, usize), Error> {
        let (mut next, mut journal, mut cost) = (Some((handle, saved, body)), Some(journal), 0);
        while let Some((handle, saved, body)) = next {
            let task =
                self.snapshot.task(handle).ok_or_else(|| damaged("a coroutine is missing"))?;
            let mut bytes = journal
                .take()
                .unwrap_or(Reader(self.bytes[task.payload.clone()].get(1..).unwrap_or_default()));
            cost += task.payload.len();
            self.task.replace(task.clone());
            saved.journal.load(&mut bytes, self)?;
            let has_journal = saved.journal.is_replaying.get();
            let replayed = catch_unwind(AssertUnwindSafe(|| {
                if self.is_trial() {
                    let spent = Rc::new(Journal::spent(handle));
                    return runtime.try_task(handle, body, has_journal, spent);
                }
                runtime.make_persistent(handle, Rc::downgrade(&saved) as _);
                runtime.replay_task(handle, body, has_journal);
                if !runtime.has_claimed_all(handle) {
                    stray("it no longer starts a branch that was running".to_owned());
                }
            }));
            if let Err(payload) = replayed {
                drop(self.branches.take());
                let why = match payload.downcast::<Stray>() {
                    Ok(stray) => stray.0,
                    Err(payload) => format!("it panicked: {}", message_of(payload)),
                };
                return Ok((Err(why), cost));
            }
            next = self.branches.borrow_mut().pop_front();
        }
        Ok((Ok(()), cost))
    }
}

fn unregistered(sort: &str, name: &str) -> Error {
    Error::new(
        ErrorKind::Unregistered,
        format!("the save has a {sort} `{name}`, which is not registered"),
    )
}

impl<W: 'static> Scheduler<W> {
    /// Replaces all that is running with what was saved. It does not touch the world: nothing happens
    /// twice, and what is replaced is dropped without its cleanups.
    ///
    /// Remotes go on working, and so do the handles, scopes and signals in the world that was saved. The
    /// cost follows the length of the journals.
    ///
    /// Whatever the bytes, a load holds at most 256 times the save's size and 256 KiB in memory, besides
    /// what the game's own bodies and values allocate.
    ///
    /// A replay that strays from its journal is given up by unwinding, which prints nothing. Under
    /// `panic = "abort"` it ends the process, so raise the version of whatever changes. Two effects of one
    /// type that have changed places are not caught. A local whose `Drop` uses its `co` finds no world
    /// here, and panics: use [`defer`](super::DurableCo::defer).
    ///
    /// # Errors
    /// If the save is damaged, or has a routine or a machine that is not registered or has changed, or
    /// is [ambiguous](ErrorKind::Ambiguous). The scheduler is then as it was.
    pub fn load(&mut self, save: &Save) -> Result<(), Error> {
        self.load_with(save, None).map(drop)
    }

    /// Like [`load`](Self::load), but a routine that has changed starts again from its arguments, in the
    /// next frame. Its branches are gone, and its cleanups do not run. Returns those that do so.
    pub fn load_or_restart(&mut self, save: &Save) -> Result<Vec<Restarted>, Error> {
        self.load_with(save, Some(Vec::new()))
    }

    fn load_with(
        &mut self,
        save: &Save,
        restarted: Option<Vec<Restarted>>,
    ) -> Result<Vec<Restarted>, Error> {
        let (runtime, bytes) = (&*self.runtime, save.scheduler()?.0.to_vec());
        runtime.load_snapshot(bytes, save.0.format(), save.0.checksum(), |bytes, snapshot| {
            let source = Rc::new(Source {
                reading: (snapshot.format == 1).then(RefCell::default),
                bytes,
                snapshot,
                task: RefCell::default(),
                branches: RefCell::default(),
            });
            let (routines, budget, names) = Default::default();
            let mut loader = Loader { runtime, source, restarted, routines, budget, names };
            let outcome = loader.revive_all();
            // A branch's journal would keep the source alive, which keeps the branch.
            drop(loader.source.branches.take());
            outcome.map(|()| loader.restarted.unwrap_or_default())
        })
    }
}
