//! Which journal is in charge of the running code, and the wrapper that puts a body's there.
//!
//! Most polls record nothing. With this outside the journals, such a poll need not fetch one.

use std::cell::Cell;
use std::mem::{ManuallyDrop, replace};
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use pin_project_lite::pin_project;

use super::{Journal, Origin, stray};
use crate::raw;
use crate::runtime::{Runtime, running};

thread_local! {
    /// That of the innermost durable body being polled. It is always taken back, so needs no destructor.
    static JOURNAL: Cell<ManuallyDrop<Option<Rc<Journal>>>> = const { Cell::new(ManuallyDrop::new(None)) };
    static MOMENT: Cell<Moment> = const { Cell::new(Moment::NONE) };
    static ARM: Cell<Arm> = const { Cell::new(Arm::NONE) };
}

/// How far a body has got. It changes with each resume, and with each entry.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Moment(u64);

impl Moment {
    /// The body has not begun, or is running code that a replay will skip.
    const NONE: Self = Self(0);
    /// The first resume has no mark, as it may record nothing.
    const FIRST: Self = Self(2);

    #[inline(always)]
    pub(crate) fn now() -> Self {
        MOMENT.with(Cell::get)
    }

    /// Enough of it to tell it from the next.
    #[inline(always)]
    pub(crate) fn short(self) -> u32 {
        self.0 as u32
    }

    /// Would the next entry be the first of its resume?
    #[inline(always)]
    pub(super) fn begins_resume(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    fn next(self, begins_resume: bool) -> Self {
        Self((self.0 | 1) + 1 + u64::from(begins_resume))
    }

    #[inline(always)]
    pub(super) fn advance() {
        MOMENT.with(|it| it.set(it.get().next(false)));
    }

    /// Runs code that a replay will skip, and that is therefore not recorded.
    #[inline(always)]
    pub(crate) fn muted<R>(f: impl FnOnce() -> R) -> R {
        struct Restore(Moment);
        impl Drop for Restore {
            #[inline(always)]
            fn drop(&mut self) {
                MOMENT.with(|it| it.set(self.0));
            }
        }
        let _restore = Restore(MOMENT.with(|it| it.replace(Self::NONE)));
        f()
    }
}

/// The innermost arm of a race or an `all` that a body is in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Arm(u64);

impl Arm {
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(crate) fn new(set: u32, index: u32) -> Self {
        Self(u64::from(index) << 32 | u64::from(set))
    }

    /// Counts from 1 in each journal, with gaps.
    pub(crate) fn set(self) -> u32 {
        self.0 as u32
    }

    pub(super) fn current() -> Self {
        ARM.with(Cell::get)
    }

    #[inline(always)]
    pub(crate) fn enter<R>(self, f: impl FnOnce() -> R) -> R {
        let outer = ARM.with(|it| it.replace(self));
        let result = f();
        ARM.with(|it| it.set(outer));
        result
    }
}

/// Calls `f` with the journal that is on loan, which `f` may exchange.
#[inline(always)]
fn with_lent<R>(f: impl FnOnce(&mut Option<Rc<Journal>>) -> R) -> R {
    let mut lent = JOURNAL.with(Cell::take);
    let result = f(&mut lent);
    JOURNAL.with(|it| it.set(lent));
    result
}

impl Journal {
    /// The journal of the running coroutine's innermost body.
    #[inline(always)]
    pub(crate) fn in_charge(runtime: &Runtime) -> Option<Rc<Self>> {
        let is_running = |it: &&Rc<Self>| {
            it.owner.get() == runtime.current() && std::ptr::eq(it.runtime.get(), runtime)
        };
        with_lent(|lent| lent.as_ref().filter(is_running).cloned())
    }

    /// The same, unless what the running code does is not to be recorded.
    #[inline]
    pub(crate) fn current(runtime: &Runtime) -> Option<Rc<Self>> {
        if Moment::now() == Moment::NONE {
            return None;
        }
        Self::in_charge(runtime).filter(|it| it.is_replaying.get() || raw::is_world_free())
    }

    /// Runs `f` with this in charge of a trial's body, which finds no entry in it.
    pub(crate) fn oversee<R>(runtime: &Runtime, f: impl FnOnce() -> R) -> R {
        let spent = Self::new(Origin::Turn);
        spent.begin(runtime);
        spent.is_replaying.set(true);
        let mut loan = Loan { journal: Some(spent), moment: Moment::FIRST };
        let _lent = Lent::new(&mut loan);
        f()
    }
}

/// What a body lends while it is polled. Meanwhile this holds what that has displaced.
struct Loan {
    journal: Option<Rc<Journal>>,
    moment: Moment,
}

impl Loan {
    /// Returns whether the first poll is to be a replay.
    #[inline(never)]
    fn begin(&mut self) -> bool {
        self.moment = Moment::FIRST;
        running(Location::caller(), |runtime| {
            self.journal.as_ref().is_some_and(|it| it.begin(runtime))
        })
    }

    #[inline(always)]
    fn swap(&mut self) {
        with_lent(|lent| std::mem::swap(lent, &mut self.journal));
        let ours = replace(&mut self.moment, Moment::now());
        MOMENT.with(|it| it.set(ours));
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.journal.take().into_iter().for_each(Journal::retire);
    }
}

/// Takes a loan back, on return and on unwinding.
struct Lent<'a>(&'a mut Loan, Arm);

impl<'a> Lent<'a> {
    #[inline(always)]
    fn new(loan: &'a mut Loan) -> Self {
        loan.swap();
        Self(loan, ARM.with(|it| it.replace(Arm::NONE)))
    }
}

impl Drop for Lent<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.swap();
        ARM.with(|it| it.set(self.1));
    }
}

pin_project! {
    /// A body, with the journal that it records in or replays.
    pub(crate) struct Journaled<F> {
        #[pin]
        body: F,
        loan: Loan,
    }
}

impl<F> Journaled<F> {
    #[inline(always)]
    pub(crate) fn new(journal: Rc<Journal>, body: F) -> Self {
        Self { body, loan: Loan { journal: Some(journal), moment: Moment::NONE } }
    }
}

impl<F: Future> Future for Journaled<F> {
    type Output = F::Output;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let (mut this, mut is_replay) = (self.project(), false);
        if this.loan.moment == Moment::NONE {
            std::hint::cold_path();
            is_replay = this.loan.begin();
        } else {
            this.loan.moment = this.loan.moment.next(true);
        }
        let _lent = Lent::new(this.loan);
        loop {
            let poll = this.body.as_mut().poll(cx);
            if !is_replay || !replays_again(poll.is_ready()) {
                return poll;
            }
        }
    }
}

/// Follows each poll of a replay.
#[cold]
#[inline(never)]
fn replays_again(has_ended: bool) -> bool {
    if has_ended {
        stray("it ends before its journal does".to_owned());
    }
    // Which arm the next entry is for is not known.
    running(Location::caller(), |runtime| runtime.stir(runtime.current()));
    with_lent(|lent| lent.clone()).is_some_and(|it| it.begin_next_resume(Location::caller()))
}
