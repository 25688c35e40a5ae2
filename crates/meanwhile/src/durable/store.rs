//! What a scheduler keeps for its saves.

use std::any::Any;
use std::cell::{Cell, RefCell};

use std::pin::Pin;
use std::rc::{Rc, Weak};

use super::encoding::ByName;
use super::journal::Journal;
use super::machines::RegisteredMachine;
use super::routine::RegisteredRoutine;
use super::snapshot::Payload;
use super::updates::Updates;
use crate::Handle;
use crate::ids::Site;
use crate::runtime::storage::Pool;
use crate::runtime::tasks::Extras;
use crate::runtime::{Extension, Runtime};

#[derive(Default)]
pub(super) struct Store {
    /// The versions of each, oldest first.
    pub(super) routines: RefCell<ByName<&'static str, Vec<Rc<RegisteredRoutine>>>>,
    pub(super) updates: Updates,
    pub(super) machines: RefCell<ByName<String, Rc<dyn RegisteredMachine>>>,
    /// That of each durable coroutine, by its slot.
    pub(super) journals: RefCell<Vec<Weak<Journal>>>,
    /// What the last load replaced, emptied, for the next to fill.
    pub(super) spare_journals: RefCell<Vec<Rc<Journal>>>,
    pub(super) spare_extras: Cell<Pool<Extras>>,
    /// What each slot's coroutine last wrote for itself.
    pub(super) payloads: Cell<Vec<Payload>>,
    pub(super) has_transients: Cell<bool>,
    /// The size of the last save, which the next is likely to have too.
    pub(super) last_size: Cell<usize>,
}

impl Store {
    #[inline]
    pub(super) fn of(runtime: &Runtime) -> &Self {
        let extension: &dyn Any = &**runtime.extension.get_or_init(|| Box::new(Self::default()));
        extension.downcast_ref().expect("a runtime has no other extension")
    }

    pub(super) fn journal_of(&self, coroutine: Handle) -> Option<Rc<Journal>> {
        let journal = self.journals.borrow().get(coroutine.index() as usize)?.upgrade();
        journal.filter(|it| it.owner.get() == coroutine)
    }

    pub(super) fn set_journal(&self, handle: Handle, journal: Weak<Journal>) {
        let (journals, slot) = (&mut *self.journals.borrow_mut(), handle.index() as usize);
        if journals.len() <= slot {
            journals.resize_with(2 * slot + 1, Weak::new);
        }
        journals[slot] = journal;
    }

    /// Returns whether it was.
    pub(super) fn set_transient(runtime: &Runtime, handle: Handle, is_transient: bool) -> bool {
        Self::of(runtime).has_transients.set(true);
        let tasks = &mut runtime.state().tasks;
        tasks.exists(handle)
            && std::mem::replace(&mut tasks.extras_mut(handle.index()).is_transient, is_transient)
    }
}

impl Extension for Store {
    fn note_plain_wait(&self, runtime: &Runtime, at: Site) {
        if let Some(journal) = Journal::current(runtime) {
            journal.taint(format!(
                "has awaited a plain wait at {at}: use the one that its `co` offers, such as `listen` \
                 for a signal"
            ));
        }
    }

    fn note_foreign_wait(&self, runtime: &Runtime) {
        if let Some(journal) = Journal::in_charge(runtime) {
            journal.taint("has waited on another crate's future".to_owned());
        }
    }

    fn before_pass(&self, runtime: &Runtime) {
        self.updates.mend(runtime);
    }

    fn steps(&self, coroutine: Handle) -> Vec<String> {
        let mut steps = Vec::new();
        self.journal_of(coroutine).inspect(|it| it.list_steps(&mut steps));
        steps
    }

    fn join(
        &self,
        runtime: &Runtime,
        target: Handle,
        at: Site,
    ) -> Option<Pin<Box<dyn Future<Output = ()>>>> {
        Journal::current(runtime).map(|_| Box::pin(super::waits::join(target, at)) as _)
    }
}
