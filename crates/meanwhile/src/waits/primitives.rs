//! The futures that talk to the runtime: [`suspend`] and [`NextPass`] for waits that are served
//! once, [`Turns`] for one that repeats, and [`Gate`] for what could end without waiting.

use std::future::poll_fn;
use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

use crate::ids::Site;
use crate::runtime::{Passage, Runtime, WaitKey, renewal, running};
use crate::{Pass, raw};

/// Owns an open wait, and cancels it when dropped.
#[derive(Debug)]
pub(crate) struct Ticket(WaitKey);

impl Ticket {
    pub(crate) const OVER: Self = Self(WaitKey::NONE);

    #[inline(always)]
    pub(crate) fn new(runtime: &Runtime, key: WaitKey, waker: &Waker) -> Self {
        let ticket = Self(key);
        if !raw::is_borrowed(waker) {
            runtime.note_waker(key, waker);
        }
        ticket
    }

    #[cfg(feature = "serde")]
    pub(crate) fn holding(key: WaitKey) -> Self {
        Self(key)
    }

    pub(crate) fn key(&self) -> WaitKey {
        self.0
    }

    #[inline(always)]
    pub(crate) fn poll(&mut self, cx: &Context<'_>) -> Poll<()> {
        if !is_served(self.0) && !is_over(self.0, cx) {
            return Poll::Pending;
        }
        self.0 = WaitKey::NONE;
        Poll::Ready(())
    }
}

#[inline(always)]
fn is_served(key: WaitKey) -> bool {
    raw::with_active(|active| active.is_some_and(|it| it.is_serving(key)))
}

#[cold]
#[inline(never)]
fn is_served_or_over(key: WaitKey, cx: &Context<'_>) -> bool {
    is_served(key) || is_over(key, cx)
}

#[cold]
#[inline(never)]
fn is_over(key: WaitKey, cx: &Context<'_>) -> bool {
    // Keeping the user's line for this would add a word to every sleeping coroutine.
    key == WaitKey::NONE || running(Location::caller(), |it| it.is_over(key, cx.waker()))
}

impl Drop for Ticket {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn cancel(key: WaitKey) {
            // Dropped elsewhere, the wait stays open until it is served or its coroutine ends.
            raw::with_active(|active| active.map(|runtime| runtime.cancel_wait(key)));
        }
        if self.0 != WaitKey::NONE {
            cancel(self.0);
        }
    }
}

/// Opens a wait when first polled, and ends when it is served.
pub(crate) enum Suspend<O> {
    New(Site, O),
    Open(Ticket),
}

pub(crate) fn suspend<O>(at: Site, open: O) -> Suspend<O>
where
    O: Fn(&Runtime, Site) -> WaitKey + Unpin,
{
    Suspend::New(at, open)
}

impl<O: Fn(&Runtime, Site) -> WaitKey + Unpin> Future for Suspend<O> {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        match &mut *self {
            Self::Open(ticket) => ticket.poll(cx),
            Self::New(at, open) => {
                let ticket = running(at, |it| Ticket::new(it, open(it, at), cx.waker()));
                *self = Self::Open(ticket);
                Poll::Pending
            }
        }
    }
}

/// A [`Suspend`] until the next pass of one kind, given as `Pass as u8`. It can be renewed.
pub(crate) struct NextPass<const PASS: u8> {
    at: Site,
    key: WaitKey,
}

impl<const PASS: u8> NextPass<PASS> {
    const PASS: Pass = Pass::ALL[PASS as usize];

    #[inline(always)]
    pub(crate) fn new(at: Site) -> Self {
        Self { at, key: WaitKey::UNOPENED }
    }

    #[cold]
    #[inline(never)]
    fn open(&mut self, cx: &Context<'_>) {
        running(self.at, |runtime| {
            self.key = runtime.open_pass_wait(Self::PASS, self.at);
            if !raw::is_borrowed(cx.waker()) {
                runtime.note_waker(self.key, cx.waker());
            }
        });
    }
}

impl<const PASS: u8> Future for NextPass<PASS> {
    type Output = ();

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let Self { at, key } = *self;
        if key == WaitKey::UNOPENED {
            if raw::is_borrowed(cx.waker())
                && let Some(key) = renewal::renew(Self::PASS, at)
            {
                self.key = key;
            } else {
                self.open(cx);
            }
            return Poll::Pending;
        }
        if !renewal::is_offered(key) {
            if !is_served_or_over(key, cx) {
                return Poll::Pending;
            }
            self.key = WaitKey::NONE;
        }
        Poll::Ready(())
    }
}

impl<const PASS: u8> Drop for NextPass<PASS> {
    #[inline(always)]
    fn drop(&mut self) {
        match self.key {
            WaitKey::NONE => {}
            key if renewal::is_offered(key) => renewal::release(Self::PASS),
            WaitKey::UNOPENED => {}
            key => drop(Ticket(key)),
        }
    }
}

/// Comes before anything that could end at once. It is ready unless the coroutine has been stopped,
/// is paused, or has passed too many waits in this pass.
#[derive(Debug)]
pub(crate) struct Gate {
    pub(crate) at: Site,
    counts: bool,
    passed: bool,
    held: Ticket,
}

impl Gate {
    pub(crate) fn new(at: Site) -> Self {
        Self { at, counts: true, passed: false, held: Ticket::OVER }
    }

    /// A wait that bounds its own loop need not count.
    pub(crate) fn counting_if(counts: bool, at: Site) -> Self {
        Self { counts, ..Self::new(at) }
    }

    pub(crate) fn passed(at: Site) -> Self {
        Self { passed: true, ..Self::new(at) }
    }

    pub(crate) fn poll_open(&mut self, cx: &Context<'_>) -> Poll<()> {
        if self.passed {
            return Poll::Ready(());
        }
        ready!(self.held.poll(cx));
        running(self.at, |runtime| {
            #[cfg(feature = "serde")]
            crate::durable::note_plain_wait(runtime, self.at);
            // A due cleanup or a queued command may stop or pause this coroutine.
            runtime.settle_if_able();
            match runtime.ask_passage(self.at, self.counts) {
                Passage::Open => self.passed = true,
                Passage::After(key) => self.held = Ticket::new(runtime, key, cx.waker()),
                Passage::Never => {}
            }
        });
        if self.passed { Poll::Ready(()) } else { Poll::Pending }
    }
}

impl Future for Gate {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.poll_open(cx)
    }
}

/// A wait that keeps its place in a lane, and gets one turn in each pass.
pub(crate) struct Turns<O> {
    at: Site,
    open: O,
    ticket: Ticket,
}

impl<O: Fn(&Runtime, Site) -> WaitKey> Turns<O> {
    pub(crate) fn new(at: Site, open: O) -> Self {
        Self { at, open, ticket: Ticket::OVER }
    }

    fn poll_turn(&mut self, cx: &Context<'_>) -> bool {
        running(self.at, |runtime| {
            let turn = runtime.take_turn(self.ticket.0, cx.waker());
            if turn.is_none() {
                self.ticket = Ticket::new(runtime, (self.open)(runtime, self.at), cx.waker());
            }
            turn == Some(true)
        })
    }

    /// Calls `check` in each turn until it gives a value.
    pub(crate) fn until<T>(
        mut self,
        mut check: impl FnMut() -> Option<T>,
    ) -> impl Future<Output = T> {
        poll_fn(move |cx| match self.poll_turn(cx).then(&mut check).flatten() {
            Some(value) => {
                self.ticket = Ticket::OVER;
                Poll::Ready(value)
            }
            None => Poll::Pending,
        })
    }
}
