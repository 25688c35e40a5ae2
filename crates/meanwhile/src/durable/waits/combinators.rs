//! Waiting for several things at once. Only the arms are recorded: run again, they win again.

use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use pin_project_lite::pin_project;

use super::frames::timer;
use crate::durable::DurableCo;
use crate::durable::journal::Op;
use crate::durable::recorded::gate;
use crate::ids::Site;
use crate::runtime::{Kind, Runtime};
use crate::waits::combinators::{all, race, timeout};
use crate::waits::primitives::Gate;
use crate::{Arms, Seconds};

pin_project! {
    /// Work that has no gate of its own, behind a durable one. An `async fn` would hold the work twice.
    struct Gated<G, F> {
        is_open: bool,
        #[pin]
        gate: G,
        #[pin]
        work: F,
    }
}

fn gated<F: Future>(at: Site, work: F) -> impl Future<Output = F::Output> {
    Gated { is_open: false, gate: gate(at), work }
}

impl<G: Future<Output = ()>, F: Future> Future for Gated<G, F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        if !*this.is_open {
            ready!(this.gate.poll(cx));
            *this.is_open = true;
        }
        this.work.poll(cx)
    }
}

#[inline]
fn note_winner(runtime: &Runtime, arm: usize) {
    if let Some(journal) = &*runtime.journal.borrow() {
        journal.note_winner(arm);
    }
}

impl<W: 'static> DurableCo<W> {
    /// See [`Co::race`](crate::Co::race).
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn race<A: Arms>(self, arms: A) -> impl Future<Output = A::Winner> {
        gated(Location::caller(), race(arms, Gate::passed(Location::caller()), note_winner))
    }

    /// See [`Co::all`](crate::Co::all).
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn all<A: Arms>(self, arms: A) -> impl Future<Output = A::All> {
        gated(Location::caller(), all(arms, Gate::passed(Location::caller())))
    }

    /// See [`Co::timeout`](crate::Co::timeout).
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn timeout<F: IntoFuture>(
        self,
        time: impl Seconds,
        work: F,
    ) -> impl Future<Output = Option<F::Output>> {
        let at = Location::caller();
        gated(
            at,
            timeout(
                work,
                timer(Op::Timeout, Kind::Timeout, time.nanos(), at),
                Gate::passed(at),
                note_winner,
            ),
        )
    }
}
