//! The record of what a durable body has observed.
//!
//! Each operation that can stay open (a wait, a cleanup, a subscription) takes the next *ordinal*. A wait's
//! [entry] names its ordinal, since the waits that a replay polls before it may still be open. Any other
//! operation ends at once, and so owns whichever entry is next.

mod charge;
mod entry;
mod place;
mod replay;
mod saved;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

pub(super) use charge::{Arm, Journaled, Moment};
use entry::Head;
use replay::Replay;
pub(super) use replay::{Stray, something_else_was_open, stray};
pub(super) use saved::SavedJournal;

use super::Data;
use super::encoding::Writer;
pub(super) use super::encoding::codes::Op;
use super::routine::RegisteredRoutine;
use super::snapshot::Saver;
use super::steps::Ledger;
use super::store::Store;
use crate::ids::Site;
use crate::raw::Body;
use crate::runtime::{CleanupId, Nature, Placement, Runtime, Tables, WaitKey, push_pruning};
use crate::{Handle, raw};

/// A journal longer than this, in bytes, is logged.
const LONG: usize = 16 << 10;

/// In place of the last owner, before any entry has had one.
const NO_OWNER: u32 = u32::MAX;

/// The part of an open operation that is neither in the entries nor in the scheduler.
pub(crate) trait Cargo {
    fn save(&self, saver: &mut Saver<'_>) -> Result<(), String>;

    /// If it is a step or a turn: its journal, and a step's name.
    fn part(&self) -> Option<(&Journal, Option<&str>)> {
        None
    }
}

/// What an operation that may still be open holds on to.
#[derive(Clone)]
pub(crate) enum Holds {
    Wait {
        key: WaitKey,
        word: u64,
    },
    Cleanup(CleanupId),
    /// Never saved, as its entry has the handle.
    Branch(Handle),
    Nothing,
}

#[derive(Clone)]
pub(crate) struct Open {
    pub(crate) ordinal: u32,
    pub(crate) holds: Holds,
    pub(crate) cargo: Option<Weak<dyn Cargo>>,
}

impl Open {
    pub(crate) fn is_live(&self, state: &Tables, owner: Handle) -> bool {
        self.cargo.as_ref().is_some_and(|cargo| cargo.strong_count() > 0)
            || match self.holds {
                Holds::Wait { key, .. } => state.tasks.is_open(key),
                Holds::Cleanup(id) => {
                    state.tasks.exists(owner) && state.tasks.cleanup_position(owner, id).is_some()
                }
                Holds::Branch(handle) => state.tasks.exists(handle),
                Holds::Nothing => false,
            }
    }
}

/// What makes the body whose journal it is.
pub(crate) enum Origin {
    /// With its arguments.
    Routine(Rc<RegisteredRoutine>, Vec<u8>),
    Branch,
    /// With its name.
    State(String),
    /// The body that it is a part of.
    Part,
}

pub(crate) struct Journal {
    pub(crate) origin: Origin,
    pub(crate) owner: Cell<Handle>,
    /// Another scheduler may run inside its body, with a handle like the owner's.
    runtime: Cell<*const Runtime>,
    /// The body has been polled.
    pub(crate) has_begun: Cell<bool>,
    pub(crate) is_replaying: Cell<bool>,
    pub(crate) ordinals: Cell<u32>,
    /// The ordinal in the last entry that has one.
    last_owner: Cell<u32>,
    pub(crate) entries: RefCell<Writer>,
    /// Sorted by ordinal, with stale entries.
    pub(crate) open: RefCell<Vec<Open>>,
    replay: RefCell<Option<Replay>>,
    /// Where its steps are kept, once it has needed one, and which of the strands there it is.
    pub(crate) ledger: RefCell<Option<Rc<Ledger>>>,
    pub(crate) strand: Cell<u32>,
    /// Each race or `all` that began in an arm of another, with that arm.
    sets: RefCell<Vec<(u32, Arm)>>,
    /// Why it cannot be saved, as the end of a sentence about its coroutine.
    pub(crate) taint: RefCell<Option<String>>,
}

impl Journal {
    pub(crate) fn new(origin: Origin) -> Rc<Self> {
        Rc::new(Self {
            origin,
            owner: Cell::default(),
            runtime: Cell::new(std::ptr::null()),
            entries: RefCell::default(),
            ordinals: Cell::new(0),
            last_owner: Cell::new(NO_OWNER),
            open: RefCell::default(),
            replay: RefCell::default(),
            ledger: RefCell::default(),
            strand: Cell::new(0),
            sets: RefCell::default(),
            taint: RefCell::default(),
            has_begun: Cell::new(false),
            is_replaying: Cell::new(false),
        })
    }

    /// Starts the coroutine whose journal this is.
    pub(crate) fn start(
        self: Rc<Self>,
        runtime: &Runtime,
        placement: Placement,
        at: Site,
        make: impl FnOnce(Rc<Self>) -> Body + 'static,
    ) -> Handle {
        let journal = Rc::downgrade(&self);
        let handle = runtime.start_body(Nature::Savable, placement, at, || make(self));
        if runtime.peek().tasks.exists(handle) {
            Store::of(runtime).set_journal(handle, journal);
        }
        handle
    }

    /// Comes before a body's first poll. Returns whether that is to be a replay.
    fn begin(&self, runtime: &Runtime) -> bool {
        self.owner.set(runtime.current());
        self.runtime.set(runtime);
        self.has_begun.set(true);
        if let Some(ledger) = &*self.ledger.borrow()
            && self.strand.get() == 0
            && !self.is_replaying.get()
        {
            ledger.rewind();
        }
        self.is_replaying.get()
    }

    pub(crate) fn clear(&self) {
        self.entries.borrow_mut().0.clear();
        self.open.borrow_mut().clear();
        self.taint.take();
        self.ledger.take();
        self.sets.borrow_mut().clear();
        self.ordinals.set(0);
        self.last_owner.set(NO_OWNER);
        self.has_begun.set(false);
    }

    #[cold]
    pub(crate) fn taint(&self, why: String) {
        self.taint.borrow_mut().get_or_insert(why);
    }

    #[inline]
    pub(crate) fn take_ordinal(&self, at: Site) -> u32 {
        let ordinal = self.ordinals.replace(self.ordinals.get().wrapping_add(1));
        if self.is_replaying.get() {
            self.check_ordinal(ordinal, at);
        } else if Moment::now().begins_resume() {
            // A replay makes only the resumes that have entries.
            self.record(Op::Resume, None, 0, &(), at);
        }
        ordinal
    }

    /// See [`Head::step`].
    #[inline]
    fn step_to(&self, owner: Option<u32>) -> i32 {
        owner.map_or(1, |owner| owner.wrapping_sub(self.last_owner.get()) as i32)
    }

    /// Moves past an entry.
    #[inline]
    fn pass(&self, owner: Option<u32>) {
        self.last_owner.set(owner.unwrap_or(self.last_owner.get()));
        Moment::advance(false);
    }

    /// A wait's vain polls since the last entry come first. Without them, a replay would end it at the
    /// first of those.
    #[inline]
    fn write_head(&self, op: Op, owner: Option<u32>, vain_polls: u16, mut begins_resume: bool) {
        for op in std::iter::repeat_n(Op::NotYet, vain_polls.into()).chain([op]) {
            let (begins_resume, step) = (std::mem::take(&mut begins_resume), self.step_to(owner));
            Head { code: op as u8, begins_resume, step }.write(&mut self.entries.borrow_mut());
            self.pass(owner);
        }
    }

    #[inline]
    pub(crate) fn record<T: Data>(
        &self,
        op: Op,
        owner: Option<u32>,
        vain_polls: u16,
        value: &T,
        at: Site,
    ) {
        let before = self.entries.borrow().0.len();
        self.write_head(op, owner, vain_polls, Moment::now().begins_resume());
        let entries = &mut *self.entries.borrow_mut();
        if let Err(why) = entries.value(value) {
            self.taint(format!("at {at} {why}"));
        }
        if entries.0.len() > LONG && before <= LONG {
            warn_of_length(self.owner.get());
        }
    }

    /// Does `f` and records its result, or in a replay gives that without doing it.
    #[inline]
    pub(crate) fn observe<T: Data>(&self, op: Op, at: Site, f: impl FnOnce() -> T) -> T {
        if self.is_replaying.get() {
            return self.take_result(op, at);
        }
        let value = self.muted(f);
        self.record(op, None, 0, &value, at);
        value
    }

    /// Records what `f` gives, if anything. Format 1 has no such entries, so its replay adds them.
    pub(crate) fn decide<T: Data>(
        &self,
        op: Op,
        at: Site,
        f: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        if self.is_replaying.get() && self.source().is_none_or(|it| it.reading.is_none()) {
            return self.take(op, None, 0, at);
        }
        f().inspect(|value| self.record(op, None, 0, value, at))
    }

    /// Adds or updates what an operation holds.
    #[inline]
    pub(crate) fn hold(&self, runtime: &Runtime, entry: Open) {
        let open = &mut *self.open.borrow_mut();
        if open.last().is_none_or(|last| last.ordinal < entry.ordinal) {
            return push_pruning(open, entry, |it| it.is_live(&runtime.peek(), self.owner.get()));
        }
        match open.binary_search_by_key(&entry.ordinal, |it| it.ordinal) {
            Ok(position) => open[position] = entry,
            Err(position) => open.insert(position, entry),
        }
    }
}

#[cold]
fn warn_of_length(owner: Handle) {
    raw::with_active(|active| {
        let runtime = active?;
        let at = runtime.peek().tasks[owner.index()].started_at;
        runtime.reports.warn_once(at, format_args!(
            "the journal of the durable coroutine started here has passed {LONG} bytes, and saves \
             and loads grow with it. Put its loop in a `checkpoint`"
));
        Some(())
    });
}
