//! Gives each coroutine that has been read its body.

use std::borrow::Cow;
use std::fmt::Display;
use std::rc::Rc;

use super::{Restarted, Source};
use crate::durable::encoding::codes::sort;
use crate::durable::encoding::{Error, ErrorKind, ReadNames, Reader, damaged};
use crate::durable::format_1::{Budget, Reading, Verdict};
use crate::durable::journal::{Journal, Origin};
use crate::durable::routine::RegisteredRoutine;
use crate::durable::snapshot::restart;
use crate::durable::store::Store;
use crate::ids::Site;
use crate::raw::Body;
use crate::runtime::{Runtime, WaitKey};
use crate::{Handle, log};

/// A load under way.
pub(crate) struct Loader<'a> {
    pub(crate) runtime: &'a Runtime,
    source: Rc<Source>,
    /// `None` if a changed routine fails the load.
    restarted: Option<Vec<Restarted>>,
    routines: Vec<(Rc<RegisteredRoutine>, u32)>,
    budget: Budget,
    /// Those of machines and their parts.
    pub(crate) names: ReadNames,
}

impl Drop for Loader<'_> {
    fn drop(&mut self) {
        // A branch's journal would keep the source alive, which keeps the branch.
        drop(self.source.branches.take());
    }
}

impl<'a> Loader<'a> {
    pub(super) fn new(runtime: &'a Runtime, source: Rc<Source>, restarts: bool) -> Self {
        let (routines, budget, names) = Default::default();
        Self { runtime, source, restarted: restarts.then(Vec::new), routines, budget, names }
    }

    pub(super) fn revive_all(mut self) -> Result<Vec<Restarted>, Error> {
        let source = self.source.clone();
        for task in source.snapshot.tasks.iter().filter(|task| !task.is_transient) {
            let mut saved = source.payload(task);
            match saved.byte()? {
                sort::BRANCH | sort::STATE => {}
                _ if task.is_branch => return Err(damaged("a branch is not one")),
                sort::ROUTINE => self.revive_routine(task.handle, saved)?,
                sort::MACHINE => {
                    let name = &*self.names.read(&mut saved)?;
                    let blueprint = Store::of(self.runtime).machines.borrow().get(name).cloned();
                    blueprint.ok_or_else(|| unregistered("machine", name))?.revive(
                        &mut self,
                        task.handle,
                        saved,
                    )?;
                }
                _ => return Err(damaged("a coroutine is of no known sort")),
            }
        }
        source.snapshot.finish(self.runtime)?;
        Ok(self.restarted.take().unwrap_or_default())
    }

    fn revive_routine(&mut self, handle: Handle, mut saved: Reader<'_>) -> Result<(), Error> {
        let place: usize = saved.number()?;
        if place == self.routines.len() {
            let name = saved.text()?;
            let routine = Store::of(self.runtime).routines.borrow().get(name).cloned();
            self.routines
                .push((routine.ok_or_else(|| unregistered("routine", name))?, saved.number()?));
        }
        let (routine, version) =
            self.routines.get(place).cloned().ok_or_else(|| damaged("a routine is missing"))?;
        let (name, arguments) = (routine.name, saved.sized()?);
        self.claim(handle, routine.at, name.into())?;
        let make = || {
            let journal = Journal::new(Origin::Routine(routine.clone(), arguments.to_vec()));
            let body = (routine.revive)(&routine, journal.clone(), arguments);
            body.map(|body| (journal, body)).ok_or_else(|| {
                Error::new(
                    ErrorKind::Changed,
                    format!("the saved arguments of routine `{name}` cannot be read"),
                )
            })
        };
        self.revive(
            handle,
            &format_args!("routine `{name}`"),
            (version, routine.version),
            saved,
            make,
        )
    }

    /// Takes charge of a coroutine, and gives it its usual name unless it has another.
    pub(crate) fn claim(
        &self,
        handle: Handle,
        at: Site,
        name: Cow<'static, str>,
    ) -> Result<(), Error> {
        self.source.claim(self.runtime, handle, at)?;
        self.runtime.state().tasks.extras_mut(handle.index()).name.get_or_insert(name);
        Ok(())
    }

    pub(crate) fn wait(&self, owner: Handle, saved: &mut Reader<'_>) -> Result<WaitKey, Error> {
        self.source.snapshot.wait(self.source.snapshot.task(owner)?, saved)
    }

    pub(crate) fn is_transient(&self, handle: Handle) -> bool {
        self.source.snapshot.task(handle).is_ok_and(|task| task.is_transient)
    }

    /// Gives the body of a machine's state, which `what` names, to the coroutine that was running it.
    /// `versions` are the saved one and the present one.
    pub(crate) fn revive_state(
        &mut self,
        handle: Handle,
        at: Site,
        name: &str,
        what: &dyn Display,
        versions: (u32, u32),
        make: impl Fn(Rc<Journal>) -> Body,
    ) -> Result<(), Error> {
        let source = self.source.clone();
        let task = source.snapshot.task(handle)?;
        let mut saved = source.payload(task);
        if task.is_branch || saved.byte()? != sort::STATE {
            return Err(damaged("a state's coroutine is not one"));
        }
        self.claim(handle, at, name.to_owned().into())?;
        self.revive(handle, what, versions, saved, || {
            let journal = Journal::new(Origin::State(name.to_owned()));
            Ok((journal.clone(), make(journal)))
        })
    }

    /// Replays a body and its branches, or else fails or restarts it.
    fn revive(
        &mut self,
        handle: Handle,
        what: &dyn Display,
        (then, now): (u32, u32),
        journal: Reader<'_>,
        make: impl Fn() -> Result<(Rc<Journal>, Body), Error>,
    ) -> Result<(), Error> {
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
        let (journal, body) = make()?;
        restart(self.runtime, handle, body);
        Store::of(self.runtime).set_journal(handle, Rc::downgrade(&journal));
        Ok(())
    }

    /// For format 1, settles whose each entry is. Returns whether the bytes do settle it.
    fn choose_reading(
        &mut self,
        handle: Handle,
        what: &dyn Display,
        journal: Reader<'_>,
        make: impl Fn() -> Result<(Rc<Journal>, Body), Error>,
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

fn unregistered(sort: &str, name: &str) -> Error {
    Error::new(
        ErrorKind::Unregistered,
        format!("the save has a {sort} `{name}`, which is not registered"),
    )
}
