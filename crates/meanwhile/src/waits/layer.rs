//! The seam between what a wait does and whether that is recorded.
//!
//! Each wait is written once, from the parts here, for any [`Layer`]. [`Plain`] just does them. The
//! durable layer also records their results, and in a replay gives those without doing them.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use pin_project_lite::pin_project;

use super::gate::Gate;
use super::ticket::{Progress, Ticket};
use crate::ids::Site;
use crate::runtime::{Kind, Runtime, running};
use crate::time::Nanos;
use crate::{Co, Defer};

/// Something that a wait does at once.
#[derive(Clone, Copy)]
pub(crate) enum Act {
    ReadClock,
    TouchWorld,
    BeginDetector,
}

/// Something that a wait decides from its arguments, which a game's update may change.
#[derive(Clone, Copy)]
pub(crate) enum Decision {
    Period,
    EndOfText,
}

/// What a wait is for.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only some features record")]
pub(crate) enum Purpose {
    Wait(Kind),
    /// With the time of its end, unless it has chosen a pass.
    Tween(Option<Nanos>),
}

pub(crate) trait Advance<T>:
    FnMut(&Runtime, &mut Progress, &Context<'_>) -> Poll<T>
{
}

impl<T, F: FnMut(&Runtime, &mut Progress, &Context<'_>) -> Poll<T>> Advance<T> for F {}

pub(crate) trait Layer:
    Carries<()> + Carries<u32> + Carries<u64> + Carries<f64> + 'static
{
    /// What a race or an `all` keeps for [`in_arm`](Self::in_arm).
    type Set: Default;

    /// See [`Gate`].
    fn gate(at: Site) -> impl Future<Output = ()> + Unpin;

    fn defer<W: 'static>(co: Co<W>, at: Site, cleanup: impl Fn(&mut W) + 'static) -> Defer;

    #[inline(always)]
    fn in_arm<R>(_set: &mut Self::Set, _arm: usize, poll: impl FnOnce() -> R) -> R {
        poll()
    }

    fn note_winner(_runtime: &Runtime, _arm: usize) {}
}

/// A layer that can give results of this type.
pub(crate) trait Carries<T> {
    fn act(act: Act, at: Site, f: impl FnOnce() -> T) -> T;

    /// It must directly follow an act, or the end of a wait.
    #[inline(always)]
    fn decide(_decision: Decision, _at: Site, f: impl FnOnce() -> Option<T>) -> Option<T> {
        f()
    }

    /// Calls `advance` at each poll, until it gives a value.
    fn wait(purpose: Purpose, at: Site, advance: impl Advance<T>) -> impl Future<Output = T>;
}

pub(crate) struct Plain;

impl Layer for Plain {
    type Set = ();
    #[inline(always)]
    fn gate(at: Site) -> impl Future<Output = ()> + Unpin {
        Gate::new(at)
    }

    fn defer<W: 'static>(co: Co<W>, _: Site, cleanup: impl Fn(&mut W) + 'static) -> Defer {
        co.defer(cleanup)
    }
}

impl<T> Carries<T> for Plain {
    #[inline(always)]
    fn act(_: Act, _: Site, f: impl FnOnce() -> T) -> T {
        f()
    }

    #[inline(always)]
    fn wait(_: Purpose, at: Site, mut advance: impl Advance<T>) -> impl Future<Output = T> {
        let mut progress = Progress::new(at);
        poll_fn(
            #[inline(always)]
            move |cx| {
                let poll = running(
                    progress.at,
                    #[inline(always)]
                    |runtime| advance(runtime, &mut progress, cx),
                );
                if poll.is_ready() {
                    progress.ticket = Ticket::OVER;
                }
                poll
            },
        )
    }
}

pin_project! {
    struct PollFn<F> {
        poll: F,
    }
}

/// The standard one is seldom inlined, and a call costs as much as most waits' polls.
#[inline(always)]
pub(crate) fn poll_fn<T>(poll: impl FnMut(&mut Context<'_>) -> Poll<T>) -> impl Future<Output = T> {
    PollFn { poll }
}

impl<T, F: FnMut(&mut Context<'_>) -> Poll<T>> Future for PollFn<F> {
    type Output = T;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        (self.project().poll)(cx)
    }
}

pin_project! {
    /// An `async` block would hold the work twice.
    struct Gated<G, F> {
        gate: Option<G>,
        #[pin]
        work: F,
    }
}

/// Work that could end at once, behind a gate.
#[inline(always)]
pub(crate) fn gated<L: Layer, F: Future>(at: Site, work: F) -> impl Future<Output = F::Output> {
    Gated { gate: Some(L::gate(at)), work }
}

impl<G: Future<Output = ()> + Unpin, F: Future> Future for Gated<G, F> {
    type Output = F::Output;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        if let Some(gate) = this.gate {
            std::hint::cold_path();
            ready!(Pin::new(gate).poll(cx));
            *this.gate = None;
        }
        this.work.poll(cx)
    }
}
