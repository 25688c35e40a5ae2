//! The record of what a durable body has observed.
//!
//! Each operation that can stay open (a wait, a cleanup, a subscription) takes the next *ordinal*. A wait's
//! [entry] names its ordinal, since the waits that a replay polls before it may still be open. Any other
//! operation ends at once, and so owns whichever entry is next.

mod entry;
mod replay;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use entry::Head;
use replay::Replay;
pub(crate) use replay::stray;
pub(super) use replay::{Stray, something_else_was_open};

use super::Data;
pub(super) use super::codes::Op;
use crate::ids::Site;
use crate::runtime::{CleanupId, Runtime, State, WaitKey, push_pruning};
use crate::save::Writer;
use crate::{Handle, log, raw};

/// A journal longer than this, in bytes, is logged.
const LONG: usize = 16 << 10;

/// In place of the last owner, before any entry has had one.
const NO_OWNER: u32 = u32::MAX;

/// The part of an open operation that is neither in the entries nor in the scheduler.
pub(super) trait Extra {
    fn save(&self, saver: &mut super::Saver<'_>) -> Result<(), String>;
}

/// What an operation that may still be open holds on to.
#[derive(Clone)]
pub(super) enum Holds {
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
pub(super) struct Open {
    pub(super) ordinal: u32,
    pub(super) holds: Holds,
    pub(super) extra: Option<std::rc::Weak<dyn Extra>>,
}

impl Open {
    pub(super) fn is_live(&self, state: &State, owner: Handle) -> bool {
        self.extra.as_ref().is_some_and(|extra| extra.strong_count() > 0)
            || match self.holds {
                Holds::Wait { key, .. } => state.tasks.is_open(key),
                Holds::Cleanup(id) => state.has_cleanup(owner, id),
                Holds::Branch(handle) => state.tasks.exists(handle),
                Holds::Nothing => false,
            }
    }
}

// Most polls record nothing. With these outside the journals, such a poll need not fetch one.
thread_local! {
    /// The journal whose body is running code that a replay will skip, which is not recorded.
    static MUTED: Cell<*const Journal> = const { Cell::new(std::ptr::null()) };
    /// Of the body being polled: it changes with each resume, and with each entry.
    pub(super) static MOMENT: Cell<u32> = const { Cell::new(0) };
}

pub(crate) struct Journal {
    pub(super) owner: Cell<Handle>,
    /// The body has been polled.
    pub(super) has_begun: Cell<bool>,
    /// The next entry is the first of its resume.
    pub(super) is_new_resume: Cell<bool>,
    pub(super) is_replaying: Cell<bool>,
    pub(super) ordinals: Cell<u32>,
    /// The ordinal in the last entry that has one.
    last_owner: Cell<u32>,
    pub(super) entries: RefCell<Writer>,
    /// Sorted by ordinal, with stale entries.
    pub(super) open: RefCell<Vec<Open>>,
    replay: RefCell<Option<Replay>>,
    /// Why it cannot be saved, as the end of a sentence about its coroutine.
    pub(super) taint: RefCell<Option<String>>,
}

impl Journal {
    pub(crate) fn new() -> Self {
        Self {
            owner: Cell::default(),
            entries: RefCell::default(),
            ordinals: Cell::new(0),
            last_owner: Cell::new(NO_OWNER),
            open: RefCell::default(),
            replay: RefCell::default(),
            taint: RefCell::default(),
            has_begun: Cell::new(false),
            is_new_resume: Cell::new(false),
            is_replaying: Cell::new(false),
        }
    }

    /// One that is in charge of `owner` and has no entries, for a trial's body to be dropped under.
    pub(super) fn spent(owner: Handle) -> Self {
        Self { owner: Cell::new(owner), is_replaying: Cell::new(true), ..Self::new() }
    }

    /// The journal in which what the running code does is to be recorded.
    #[inline]
    pub(super) fn current(runtime: &Runtime) -> Option<Rc<Self>> {
        let journal = runtime.journal.borrow();
        let is_in_charge = |it: &&Rc<Self>| {
            it.owner.get() == runtime.current()
                && MUTED.get() != Rc::as_ptr(it)
                && (raw::is_world_free() || it.is_replaying.get())
        };
        journal.as_ref().filter(is_in_charge).cloned()
    }

    /// Comes before a body's first poll. Returns whether that is to be a replay.
    pub(super) fn begin(&self, owner: Handle) -> bool {
        self.owner.set(owner);
        self.has_begun.set(true);
        // The first resume needs no mark, and must have none: it may record nothing.
        self.is_new_resume.set(false);
        self.is_replaying.get()
    }

    pub(super) fn clear(&self) {
        self.entries.borrow_mut().0.clear();
        self.open.borrow_mut().clear();
        self.taint.take();
        self.ordinals.set(0);
        self.last_owner.set(NO_OWNER);
        self.has_begun.set(false);
    }

    #[cold]
    pub(super) fn taint(&self, why: String) {
        self.taint.borrow_mut().get_or_insert(why);
    }

    #[inline]
    pub(super) fn take_ordinal(&self, at: Site) -> u32 {
        let ordinal = self.ordinals.replace(self.ordinals.get().wrapping_add(1));
        if self.is_replaying.get() {
            self.check_ordinal(ordinal, at);
        } else if self.is_new_resume.get() {
            // A replay makes only the resumes that have entries.
            self.record(Op::Resume, None, 0, &(), at);
        }
        ordinal
    }

    /// Runs code that a replay will skip.
    #[inline]
    pub(super) fn muted<R>(&self, f: impl FnOnce() -> R) -> R {
        struct Restore(*const Journal);
        impl Drop for Restore {
            #[inline]
            fn drop(&mut self) {
                MUTED.set(self.0);
            }
        }
        let _restore = Restore(MUTED.replace(self));
        f()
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
        MOMENT.set(MOMENT.get().wrapping_add(1));
    }

    /// A wait's vain polls since the last entry come first. Without them, a replay would end it at the
    /// first of those.
    #[inline]
    fn write_head(&self, op: Op, owner: Option<u32>, vain_polls: u16) {
        for op in std::iter::repeat_n(Op::NotYet, vain_polls.into()).chain([op]) {
            let (begins_resume, step) = (self.is_new_resume.take(), self.step_to(owner));
            Head { code: op as u8, begins_resume, step }.write(&mut self.entries.borrow_mut());
            self.pass(owner);
        }
    }

    #[inline]
    pub(super) fn record<T: Data>(
        &self,
        op: Op,
        owner: Option<u32>,
        vain_polls: u16,
        value: &T,
        at: Site,
    ) {
        let before = self.entries.borrow().0.len();
        self.write_head(op, owner, vain_polls);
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
    pub(super) fn observe<T: Data>(&self, op: Op, at: Site, f: impl FnOnce() -> T) -> T {
        if self.is_replaying.get() {
            return self.take_result(op, at);
        }
        let value = self.muted(f);
        self.record(op, None, 0, &value, at);
        value
    }

    /// Adds or updates what an operation holds.
    #[inline]
    pub(super) fn hold(&self, runtime: &Runtime, entry: Open) {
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
    let started_at = raw::with_active(|active| {
        let runtime = active?;
        let at = runtime.peek().tasks[owner.index()].started_at;
        runtime.registry.borrow_mut().long_journals.insert(at).then_some(at)
    });
    if let Some(at) = started_at {
        log::warn(format_args!(
            "the journal of the durable coroutine started at {at} has passed {LONG} bytes, and saves \
             and loads grow with it. Put its loop in a `checkpoint`"
        ));
    }
}

/// A wait that no journal records has begun. If the running body is durable, it can no longer be saved.
#[inline]
pub(crate) fn note_plain_wait(runtime: &Runtime, at: Site) {
    if let Some(journal) = Journal::current(runtime) {
        journal
            .taint(format!("has awaited a plain wait at {at}: use the one that its `co` offers, such as `listen` for a signal"));
    }
}
