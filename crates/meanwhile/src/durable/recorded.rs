//! The layer that records waits: its gate, and a [`Recorded`] wait.

use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{Context, Poll, ready};

use super::journal::{Arm, Cargo, Holds, Journal, Moment, Op, Open, something_else_was_open};
use super::loading::Source;
use super::snapshot::{kind_of, reclaim_wait, restore_tween};
use super::{Data, DurableCo};
use crate::durable::encoding::Reader;
use crate::ids::Site;
use crate::runtime::{Kind, Passage, Runtime, WaitKey, running};
use crate::waits::layer::{Act, Advance, Carries, Decision, Layer, Purpose, poll_fn};
use crate::waits::ticket::{Progress, Ticket};
use crate::{Co, Defer, Pass};

pub(crate) struct Recording;

impl Layer for Recording {
    /// Its number in its journal.
    type Set = Option<u32>;

    #[inline(always)]
    fn in_arm<R>(set: &mut Option<u32>, arm: usize, poll: impl FnOnce() -> R) -> R {
        Arm { set: *set.get_or_insert_with(Journal::begin_set), index: arm as u32 }.enter(poll)
    }
    #[inline]
    fn gate(at: Site) -> impl Future<Output = ()> + Unpin {
        let mut held: Option<Pin<Box<dyn Future<Output = ()>>>> = None;
        poll_fn(move |cx| {
            loop {
                if let Some(held) = &mut held {
                    ready!(held.as_mut().poll(cx));
                }
                held = Some(match running(at, |runtime| ask_passage(runtime, at)) {
                    Passage::Open => return Poll::Ready(()),
                    Passage::After(key) => Box::pin(recorded(
                        Purpose::Wait(Kind::Unpause),
                        at,
                        move |runtime, it, cx| it.once(runtime, cx, |_| Some(key)),
                    )),
                    Passage::Never => Box::pin(std::future::pending()),
                });
            }
        })
    }

    fn defer<W: 'static>(co: Co<W>, at: Site, cleanup: impl Fn(&mut W) + 'static) -> Defer {
        DurableCo(co).defer_at(at, cleanup)
    }

    #[inline]
    fn note_winner(runtime: &Runtime, arm: usize) {
        if let Some(journal) = Journal::in_charge(runtime) {
            journal.note_winner(arm);
        }
    }
}

impl<T: Data> Carries<T> for Recording {
    #[inline]
    fn act(act: Act, at: Site, f: impl FnOnce() -> T) -> T {
        match running(at, Journal::current) {
            Some(journal) => journal.observe(Op::of_act(act), at, f),
            None => f(),
        }
    }

    fn decide(decision: Decision, at: Site, f: impl FnOnce() -> Option<T>) -> Option<T> {
        match running(at, Journal::current) {
            Some(journal) => journal.decide(Op::of_decision(decision), at, f),
            None => f(),
        }
    }

    #[inline(always)]
    fn wait(purpose: Purpose, at: Site, advance: impl Advance<T>) -> impl Future<Output = T> {
        recorded(purpose, at, advance)
    }
}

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

/// A wait whose end, and value, are in the journal.
pub(super) struct Recorded {
    journal: Rc<Journal>,
    op: Op,
    ordinal: u32,
    /// Its journal has been seen not to be replaying, which is for good.
    is_live: bool,
    /// It was open when it was saved, so no entry is its own.
    was_open: bool,
    /// The moment of its last poll, and how often it has been polled in vain then.
    polled_at: Moment,
    vain_polls: u16,
    pub(super) progress: Progress,
    cargo: Option<Weak<dyn Cargo>>,
}

impl Recorded {
    #[inline(never)]
    fn begin(purpose: Purpose, at: Site) -> Self {
        let (wait, restored) = Self::begin_with(Op::of_wait(purpose), at, None, |_, _| ());
        // Its end is not saved, as its length may have changed.
        if let (Some(()), Purpose::Tween(Some(end))) = (restored, purpose) {
            running(at, |runtime| restore_tween(runtime, wait.progress.ticket.key(), end));
        }
        wait
    }

    /// If a replay finds that the wait was open when it was saved, `restore` reads its cargo.
    #[inline]
    pub(super) fn begin_with<T>(
        op: Op,
        at: Site,
        cargo: Option<Weak<dyn Cargo>>,
        restore: impl FnOnce(Reader<'_>, &Rc<Source>) -> T,
    ) -> (Self, Option<T>) {
        running(at, |runtime| {
            let journal = journal(runtime, at);
            let (ordinal, is_new) = (journal.take_ordinal(at), !journal.is_replaying.get());
            let mut progress = Progress::new(at);
            if !is_new {
                progress.ticket = Ticket::OVER;
            }
            let (is_live, was_open, polled_at, vain_polls) = (is_new, false, Moment::now(), 0);
            let mut wait = Self {
                journal,
                op,
                ordinal,
                is_live,
                was_open,
                polled_at,
                vain_polls,
                progress,
                cargo,
            };
            let saved = if is_new { None } else { wait.journal.reclaim(ordinal, restore) };
            let restored = saved.map(|(holds, restored)| {
                let Holds::Wait { key, word } = holds else { something_else_was_open(at) };
                if !op.can_hold(kind_of(runtime, key)) {
                    something_else_was_open(at);
                }
                wait.was_open = true;
                if !wait.journal.is_trial() {
                    (wait.progress.ticket, wait.progress.word) =
                        (reclaim_wait(runtime, key, at), word);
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
        if let Some(last) =
            self.journal.open.borrow_mut().last_mut().filter(|it| it.ordinal == self.ordinal)
        {
            return last.holds = holds;
        }
        self.journal
            .hold(runtime, Open { ordinal: self.ordinal, holds, cargo: self.cargo.clone() });
    }

    #[inline(always)]
    pub(super) fn poll<T: Data>(
        &mut self,
        advance: impl FnOnce(&Runtime, &mut Progress) -> Poll<T>,
    ) -> Poll<T> {
        if self.is_replaying() {
            return self.replay();
        }
        running(
            self.progress.at,
            #[inline(always)]
            |runtime| {
                let (key, word) = (self.progress.ticket.key(), self.progress.word);
                let poll = self.journal.muted(
                    #[inline(always)]
                    || advance(runtime, &mut self.progress),
                );
                if let Poll::Ready(value) = &poll {
                    self.progress.ticket = Ticket::OVER;
                    self.record(runtime, value);
                    return poll;
                }
                self.note_vain_poll();
                if self.progress.is_new() {
                    self.progress.ticket = Ticket::OVER;
                }
                if (key, word) != (self.progress.ticket.key(), self.progress.word) {
                    self.hold(runtime);
                }
                poll
            },
        )
    }

    /// For a wait that stands for a part of the body with a journal of its own, of which only the end
    /// concerns this one.
    #[inline(always)]
    pub(super) fn poll_part<T: Data>(
        &mut self,
        cx: &mut Context<'_>,
        part: impl FnOnce(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        if self.is_replaying() {
            return self.replay();
        }
        let is_new = self.progress.is_new();
        let poll = if is_new || self.progress.ticket.poll(cx).is_ready() {
            part(cx)
        } else {
            Poll::Pending
        };
        if poll.is_pending() && !is_new {
            self.note_vain_poll();
            return Poll::Pending;
        }
        self.poll(|_, _| poll)
    }

    /// Has such a part begin in the next frame.
    pub(super) fn delay_part(&mut self) {
        if self.progress.ticket.key().is_marker() {
            running(self.progress.at, |runtime| {
                self.progress.ticket =
                    Ticket::holding(runtime.open_pass_wait(Pass::Update, self.progress.at));
                self.hold(runtime);
            });
        }
    }

    #[inline(never)]
    fn replay<T: Data>(&mut self) -> Poll<T> {
        if !self.was_open
            && let Some(value) =
                self.journal.take(self.op, Some(self.ordinal), self.vain_polls(), self.progress.at)
        {
            return Poll::Ready(value);
        }
        self.note_vain_poll();
        Poll::Pending
    }

    #[inline]
    fn note_vain_poll(&mut self) {
        self.vain_polls = self.vain_polls().saturating_add(1);
        self.polled_at = Moment::now();
    }

    #[inline]
    fn vain_polls(&self) -> u16 {
        if self.polled_at == Moment::now() { self.vain_polls } else { 0 }
    }

    #[inline(never)]
    fn record<T: Data>(&self, runtime: &Runtime, value: &T) {
        let Self { ref journal, op, ordinal, progress: Progress { at, .. }, .. } = *self;
        if !Journal::in_charge(runtime).is_some_and(|it| Rc::ptr_eq(&it, journal)) {
            journal.taint(format!(
                "began the wait at {at}, and ended it in a checkpoint or a branch: begin it there"
            ));
        }
        journal.record(op, Some(ordinal), self.vain_polls(), value, at);
    }
}

/// Calls `advance` in each poll until it gives a value. A replay never does.
#[inline]
fn recorded<T: Data>(
    purpose: Purpose,
    at: Site,
    mut advance: impl Advance<T>,
) -> impl Future<Output = T> {
    let mut wait = None;
    poll_fn(
        #[inline(always)]
        move |cx| {
            let wait = wait.get_or_insert_with(|| Recorded::begin(purpose, at));
            wait.poll(
                #[inline(always)]
                |runtime, progress| advance(runtime, progress, cx),
            )
        },
    )
}

/// A gate is recorded only when it is shut.
#[inline]
fn ask_passage(runtime: &Runtime, at: Site) -> Passage {
    let journal = journal(runtime, at);
    let ordinal = journal.take_ordinal(at);
    if journal.is_replaying.get() {
        return if journal.take_held(ordinal, at) {
            Passage::After(WaitKey::NONE)
        } else {
            Passage::Open
        };
    }
    runtime.settle_if_able();
    let passage = runtime.ask_passage(at, true);
    if let Passage::After(_) = passage {
        journal.record(Op::Held, Some(ordinal), 0, &(), at);
    }
    passage
}
