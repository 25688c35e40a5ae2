//! The two things that every durable wait is made of: a [`gate`], and a [`Recorded`] wait.

use std::future::poll_fn;
use std::rc::{Rc, Weak};
use std::task::{Context, Poll};

use super::Data;
use super::journal::{Extra, Holds, Journal, MOMENT, Op, Open, something_else_was_open};
use super::loading::Source;
use crate::ids::Site;
use crate::runtime::{Passage, Runtime, WaitKey, running};
use crate::save::Reader;
use crate::waits::primitives::Ticket;

/// The journal of the running body. Blames `at` if it has none.
#[inline]
pub(super) fn journal(runtime: &Runtime, at: Site) -> Rc<Journal> {
    #[cold]
    fn misuse(at: Site) -> ! {
        panic!(
            "{at}: a `DurableCo` began something outside a durable body, or inside a closure that a \
             load would skip. In a plain coroutine, use the `co` that it was given"
        )
    }
    Journal::current(runtime).unwrap_or_else(|| misuse(at))
}

/// All that a wait needs to go on, which a save keeps.
pub(super) struct Progress {
    pub(super) ticket: Ticket,
    /// For the wait's own use.
    pub(super) word: u64,
    /// It has yet to take its first step.
    pub(super) is_new: bool,
    /// The [`MOMENT`] of its last poll, and how often it has been polled in vain then.
    polled_at: u32,
    vain_polls: u16,
}

impl Progress {
    #[inline]
    pub(super) fn open(&mut self, runtime: &Runtime, key: WaitKey, cx: &Context<'_>) {
        runtime.mark_durable(key);
        self.ticket = Ticket::new(runtime, key, cx.waker());
    }

    /// The step of a wait that is served once. With nothing to open, it is over.
    #[inline]
    pub(super) fn once(
        &mut self,
        runtime: &Runtime,
        cx: &Context<'_>,
        open: impl FnOnce() -> Option<WaitKey>,
    ) -> Poll<()> {
        if !self.is_new {
            return self.ticket.poll(cx);
        }
        open().map_or(Poll::Ready(()), |key| {
            self.open(runtime, key, cx);
            Poll::Pending
        })
    }

    /// The step of a wait that repeats. With `at_once`, its first check costs no frame.
    #[inline]
    pub(super) fn turns<T>(
        &mut self,
        runtime: &Runtime,
        cx: &Context<'_>,
        at_once: bool,
        open: impl FnOnce() -> WaitKey,
        check: impl FnOnce(&mut u64) -> Option<T>,
    ) -> Poll<T> {
        let turn =
            if self.is_new { None } else { runtime.take_turn(self.ticket.key(), cx.waker()) };
        if turn.unwrap_or(self.is_new && at_once)
            && let Some(value) = check(&mut self.word)
        {
            return Poll::Ready(value);
        }
        if turn.is_none() {
            self.open(runtime, open(), cx);
        }
        Poll::Pending
    }
}

/// A wait whose end, and value, are in the journal.
pub(super) struct Recorded {
    journal: Rc<Journal>,
    op: Op,
    at: Site,
    ordinal: u32,
    /// Its journal has been seen not to be replaying, which is for good.
    is_live: bool,
    /// It was open when it was saved, so no entry is its own.
    was_open: bool,
    pub(super) progress: Progress,
    extra: Option<Weak<dyn Extra>>,
}

impl Recorded {
    #[inline]
    pub(super) fn begin(op: Op, at: Site) -> Self {
        Self::begin_with(op, at, None, |_, _| ()).0
    }

    /// If a replay finds that the wait was open when it was saved, `restore` reads its extra part.
    #[inline]
    pub(super) fn begin_with<T>(
        op: Op,
        at: Site,
        extra: Option<Weak<dyn Extra>>,
        restore: impl FnOnce(Reader<'_>, &Rc<Source>) -> T,
    ) -> (Self, Option<T>) {
        running(at, |runtime| {
            let journal = journal(runtime, at);
            let (ordinal, is_new) = (journal.take_ordinal(at), !journal.is_replaying.get());
            let progress =
                Progress { ticket: Ticket::OVER, word: 0, is_new, polled_at: 0, vain_polls: 0 };
            let (is_live, was_open) = (is_new, false);
            let mut wait = Self { journal, op, at, ordinal, is_live, was_open, progress, extra };
            let saved = if is_new { None } else { wait.journal.reclaim(ordinal, restore) };
            let restored = saved.map(|(holds, restored)| {
                let Holds::Wait { key, word } = holds else { something_else_was_open(at) };
                if !op.can_hold(runtime.kind_of(key)) {
                    something_else_was_open(at);
                }
                wait.was_open = true;
                if !wait.journal.is_trial() {
                    (wait.progress.ticket, wait.progress.word) =
                        (runtime.reclaim_wait(key, at), word);
                    wait.hold(runtime);
                }
                restored
            });
            (wait, restored)
        })
    }

    #[inline]
    pub(super) fn is_replaying(&mut self) -> bool {
        self.is_live = self.is_live || !self.journal.is_replaying.get();
        !self.is_live
    }

    #[inline]
    fn hold(&self, runtime: &Runtime) {
        let holds = Holds::Wait { key: self.progress.ticket.key(), word: self.progress.word };
        self.journal
            .hold(runtime, Open { ordinal: self.ordinal, holds, extra: self.extra.clone() });
    }

    #[inline]
    pub(super) fn poll<T: Data>(
        &mut self,
        step: impl FnOnce(&Runtime, &mut Progress) -> Poll<T>,
    ) -> Poll<T> {
        if self.is_replaying() {
            return self.replay();
        }
        running(self.at, |runtime| {
            let Progress { ref ticket, word, is_new, .. } = self.progress;
            let key = ticket.key();
            let poll = self.journal.muted(|| step(runtime, &mut self.progress));
            self.progress.is_new = false;
            if let Poll::Ready(value) = &poll {
                self.progress.ticket = Ticket::OVER;
                self.record(runtime, value);
                return poll;
            }
            self.note_vain_poll();
            if is_new || (key, word) != (self.progress.ticket.key(), self.progress.word) {
                self.hold(runtime);
            }
            poll
        })
    }

    #[inline]
    fn replay<T: Data>(&mut self) -> Poll<T> {
        if !self.was_open
            && let Some(value) =
                self.journal.take(self.op, Some(self.ordinal), self.vain_polls(), self.at)
        {
            return Poll::Ready(value);
        }
        self.note_vain_poll();
        Poll::Pending
    }

    #[inline]
    pub(super) fn note_vain_poll(&mut self) {
        self.progress.vain_polls = self.vain_polls().saturating_add(1);
        self.progress.polled_at = MOMENT.get();
    }

    #[inline]
    fn vain_polls(&self) -> u16 {
        if self.progress.polled_at == MOMENT.get() { self.progress.vain_polls } else { 0 }
    }

    #[inline]
    fn record<T: Data>(&self, runtime: &Runtime, value: &T) {
        let Self { ref journal, op, at, ordinal, .. } = *self;
        if !runtime.journal.borrow().as_ref().is_some_and(|it| Rc::ptr_eq(it, journal)) {
            journal.taint(format!(
                "began the wait at {at}, and ended it in a checkpoint or a branch: begin it there"
            ));
        }
        journal.record(op, Some(ordinal), self.vain_polls(), value, at);
    }
}

/// Takes `step` in each poll until it gives a value. A replay takes none.
#[inline]
pub(super) fn recorded<T: Data>(
    op: Op,
    at: Site,
    mut step: impl FnMut(&Runtime, &mut Progress, &Context<'_>) -> Poll<T>,
) -> impl Future<Output = T> {
    let mut wait = None;
    poll_fn(move |cx| {
        let wait = wait.get_or_insert_with(|| Recorded::begin(op, at));
        wait.poll(|runtime, progress| step(runtime, progress, cx))
    })
}

/// A wait that is served once.
#[inline]
pub(super) fn once(
    op: Op,
    at: Site,
    open: impl Fn(&Runtime, Site) -> Option<WaitKey>,
) -> impl Future<Output = ()> {
    recorded(op, at, move |runtime, progress, cx| progress.once(runtime, cx, || open(runtime, at)))
}

/// The durable [`Gate`](crate::waits::primitives::Gate). It is recorded only when it is shut.
#[inline]
pub(super) async fn gate(at: Site) {
    while let Some(passage) = running(at, |runtime| ask_passage(runtime, at)) {
        // It is rare, and would otherwise add its size to every wait.
        let Passage::After(key) = passage else { return std::future::pending().await };
        Box::pin(once(Op::Release, at, move |_, _| Some(key))).await;
    }
}

/// `None` if the way is open.
#[inline]
fn ask_passage(runtime: &Runtime, at: Site) -> Option<Passage> {
    let journal = journal(runtime, at);
    let ordinal = journal.take_ordinal(at);
    if journal.is_replaying.get() {
        return journal.take_held(ordinal, at).then_some(Passage::After(WaitKey::NONE));
    }
    runtime.settle_if_able();
    let passage = runtime.ask_passage(at, true);
    if let Passage::After(_) = passage {
        journal.record(Op::Held, Some(ordinal), 0, &(), at);
    }
    Some(passage).filter(|passage| !matches!(passage, Passage::Open))
}
