//! Which journal is in charge of the running code, and the wrapper that puts a body's there.
//!
//! Most polls record nothing. With this outside the journals, such a poll need not fetch one.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use pin_project_lite::pin_project;

use super::{Journal, stray};
use crate::raw;
use crate::runtime::{Runtime, running};

/// How far a body has got. It changes with each resume, and with each entry.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Moment(u32);

/// The innermost arm of a race or an `all` that a body is in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Arm {
    /// Counts from 1 in each journal, with gaps.
    pub(crate) set: u32,
    pub(crate) index: u32,
}

impl Arm {
    pub(super) const NONE: Self = Self { set: 0, index: 0 };

    pub(super) fn current() -> Self {
        CHARGE.with(|charge| charge.arm.get())
    }

    #[inline(always)]
    pub(crate) fn enter<R>(self, f: impl FnOnce() -> R) -> R {
        let outer = CHARGE.with(|charge| charge.arm.replace(self));
        let result = f();
        CHARGE.with(|charge| charge.arm.set(outer));
        result
    }
}

struct Charge {
    /// That of the innermost durable body being polled. It is always taken back, so needs no destructor.
    journal: ManuallyDrop<Cell<Option<Rc<Journal>>>>,
    moment: Cell<Moment>,
    arm: Cell<Arm>,
    /// The journal whose body is running code that a replay will skip, which is not recorded.
    muted: Cell<*const Journal>,
}

thread_local! {
    static CHARGE: Charge = const {
        Charge { journal: ManuallyDrop::new(Cell::new(None)), moment: Cell::new(Moment(0)), arm: Cell::new(Arm::NONE), muted: Cell::new(std::ptr::null()) }
    };
}

impl Moment {
    #[inline(always)]
    pub(crate) fn now() -> Self {
        CHARGE.with(|charge| charge.moment.get())
    }

    /// Would the next entry be the first of its resume?
    #[inline(always)]
    pub(super) fn begins_resume(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    fn next(self, begins_resume: bool) -> Self {
        Self((self.0 | 1).wrapping_add(1 + u32::from(begins_resume)))
    }

    #[inline(always)]
    pub(super) fn advance(begins_resume: bool) {
        CHARGE.with(|charge| charge.moment.update(|it| it.next(begins_resume)));
    }
}

impl Journal {
    /// The journal of the running coroutine's innermost body.
    #[inline]
    pub(crate) fn in_charge(runtime: &Runtime) -> Option<Rc<Self>> {
        let journal = CHARGE.with(|charge| {
            let journal = charge.journal.take();
            charge.journal.set(journal.clone());
            journal
        });
        journal.filter(|it| {
            it.owner.get() == runtime.current() && std::ptr::eq(it.runtime.get(), runtime)
        })
    }

    /// The same, unless what the running code does is not to be recorded.
    #[inline]
    pub(crate) fn current(runtime: &Runtime) -> Option<Rc<Self>> {
        Self::in_charge(runtime).filter(|it| {
            CHARGE.with(|charge| charge.muted.get()) != Rc::as_ptr(it)
                && (raw::is_world_free() || it.is_replaying.get())
        })
    }

    /// Runs code that a replay will skip.
    #[inline(always)]
    pub(crate) fn muted<R>(&self, f: impl FnOnce() -> R) -> R {
        struct Restore(*const Journal);
        impl Drop for Restore {
            #[inline(always)]
            fn drop(&mut self) {
                CHARGE.with(|charge| charge.muted.set(self.0));
            }
        }
        let _restore = Restore(CHARGE.with(|charge| charge.muted.replace(self)));
        f()
    }

    /// Runs `f` with this in charge of a trial's body, which finds no entry in it.
    pub(crate) fn oversee<R>(runtime: &Runtime, f: impl FnOnce() -> R) -> R {
        let spent = Self::new(super::Origin::Part);
        spent.begin(runtime);
        spent.is_replaying.set(true);
        let mut lent = (Some(spent), Moment::default());
        let _lent = Lent::new(&mut lent);
        f()
    }
}

/// Lends a journal and its moment, and takes them back on return and on unwinding. Meanwhile it holds what
/// they displaced.
struct Lent<'a>(&'a mut (Option<Rc<Journal>>, Moment), Arm);

impl<'a> Lent<'a> {
    #[inline(always)]
    fn new(loan: &'a mut (Option<Rc<Journal>>, Moment)) -> Self {
        let mut lent = Self(loan, Arm::NONE);
        lent.swap();
        lent
    }

    #[inline(always)]
    fn swap(&mut self) {
        let (journal, moment) = &mut *self.0;
        CHARGE.with(|charge| {
            charge.journal.swap(Cell::from_mut(journal));
            *moment = charge.moment.replace(*moment);
            self.1 = charge.arm.replace(self.1);
        });
    }
}

impl Drop for Lent<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.swap();
    }
}

pin_project! {
    /// A body, with the journal that it records in or replays.
    pub(crate) struct Journaled<F> {
        #[pin]
        body: F,
        loan: (Option<Rc<Journal>>, Moment),
        has_begun: bool,
    }
}

impl<F> Journaled<F> {
    pub(crate) fn new(journal: Rc<Journal>, body: F) -> Self {
        Self { body, loan: (Some(journal), Moment::default()), has_begun: false }
    }
}

impl<F: Future> Future for Journaled<F> {
    type Output = F::Output;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let mut this = self.project();
        if !*this.has_begun {
            *this.has_begun = true;
            if begin(this.loan, &mut this.body, cx) {
                return Poll::Pending;
            }
        } else {
            this.loan.1 = this.loan.1.next(true);
        }
        let _lent = Lent::new(this.loan);
        this.body.poll(cx)
    }
}

/// Returns whether it has replayed the body. The first resume has no mark, as it may record nothing.
#[inline(never)]
fn begin<F: Future>(
    loan: &mut (Option<Rc<Journal>>, Moment),
    body: &mut Pin<&mut F>,
    cx: &mut Context<'_>,
) -> bool {
    running(Location::caller(), |runtime| {
        let Some(journal) = loan.0.as_ref().filter(|it| it.begin(runtime)).cloned() else {
            return false;
        };
        let (_lent, source) = (Lent::new(loan), journal.source());
        let outer = source.as_ref().map(|it| {
            it.step.replace(journal.ledger.borrow().clone().filter(|it| it.is_in_step()))
        });
        loop {
            if body.as_mut().poll(cx).is_ready() {
                stray("it ends before its journal does".to_owned());
            }
            // Which arm the next entry is for is not known.
            runtime.stir(runtime.current());
            if source.as_ref().is_some_and(|it| it.has_given_up())
                || !journal.begin_next_resume(Location::caller())
            {
                source.inspect(|it| _ = it.step.replace(outer.flatten()));
                return true;
            }
        }
    })
}
