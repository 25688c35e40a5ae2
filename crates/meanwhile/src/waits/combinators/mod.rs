//! Waiting for several things at once.

mod arm;
mod sets;
mod wide;

use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll};

use pin_project_lite::pin_project;

use super::frames::timer;
use super::layer::{Layer, Plain, gated};
use crate::ids::Site;
use crate::runtime::{Kind, Runtime, running};
use crate::time::Nanos;
use crate::{Co, Seconds};
use arm::Arm;
use sets::{ArmSet, IntoSet, Visitor};
pub use sets::{Arms, Winner};

impl<W: 'static> Co<W> {
    /// Waits for the first of several things, and abandons the rest. The losers' branches end, and
    /// their cleanups run, before the caller goes on.
    ///
    /// A tuple gives a [`Winner`]; an array or `Vec` gives the index and the value. Of arms that can
    /// end in the same pass the first written wins, except that a timer never beats an earlier
    /// deadline. An arm that awaits another coroutine can end only once that has been served.
    ///
    /// ```
    /// # use meanwhile::{Scheduler, Winner};
    /// let (mut scheduler, mut score) = (Scheduler::<u32>::new(), 0);
    /// let answered = scheduler.new_signal::<u32>();
    /// scheduler.start(&mut score, async move |co| match co.race((answered, co.sleep(10))).await {
    ///     Winner::First(points) => co.with(|score| *score += points),
    ///     Winner::Second(()) => co.with(|score| *score = 0),
    /// });
    /// scheduler.fire(answered, 5);
    /// scheduler.frame(&mut score, 0.02);
    /// assert_eq!(score, 5);
    /// ```
    ///
    /// # Panics
    /// If there are no arms.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn race<A: Arms>(self, arms: A) -> impl Future<Output = A::Winner> {
        race::<Plain, _>(arms)
    }

    /// Waits for all of several things, and gives their values in the order written: a tuple for a
    /// tuple, an array for an array, and a `Vec` for a `Vec`.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn all<A: Arms>(self, arms: A) -> impl Future<Output = A::All> {
        all::<Plain, _>(arms)
    }

    /// Gives `work` a limit in this scope's time. It is a [`race`](Self::race) in which the work wins
    /// a tie.
    ///
    /// `timeout(5, co.branch(..))` limits only the wait, as that branch starts outside the work. To
    /// end it too, write `timeout(5, async { co.branch(..).await })`.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn timeout<F: IntoFuture>(
        self,
        time: impl Seconds,
        work: F,
    ) -> impl Future<Output = Option<F::Output>> {
        timeout::<Plain, _>(time.nanos(), work)
    }
}

#[inline(always)]
#[track_caller]
pub(crate) fn race<L: Layer, A: Arms>(arms: A) -> impl Future<Output = A::Winner> {
    let (at, set) = (Location::caller(), arms.into_set());
    assert!(set.len() > 0, "a race with no arms would never end: check that there is one");
    gated::<L, _>(at, Race::<L, _, _> { set, at, map: |winner| winner, layer: L::Set::default() })
}

#[inline(always)]
#[track_caller]
pub(crate) fn all<L: Layer, A: Arms>(arms: A) -> impl Future<Output = A::All> {
    let (at, set) = (Location::caller(), arms.into_set());
    gated::<L, _>(at, All::<L, _> { left: set.len(), set, at, layer: L::Set::default() })
}

#[inline(always)]
#[track_caller]
pub(crate) fn timeout<L: Layer, F: IntoFuture>(
    span: Nanos,
    work: F,
) -> impl Future<Output = Option<F::Output>> {
    let at = Location::caller();
    let set = (work, timer::<L>(at, || Kind::Timeout, span)).into_set();
    let map = |winner| match winner {
        Winner::First(value) => Some(value),
        Winner::<_, ()>::Second(()) => None,
    };
    gated::<L, _>(at, Race::<L, _, _> { set, at, map, layer: L::Set::default() })
}

pin_project! {
    struct Race<L: Layer, S, M> {
        #[pin]
        set: S,
        at: Site,
        map: M,
        layer: L::Set,
    }
}

/// Stops at the first arm that ends.
struct Racing<'a, L: Layer>(&'a mut L::Set);

impl<L: Layer> Visitor for Racing<'_, L> {
    #[inline(always)]
    fn visit<F: Future>(
        &mut self,
        runtime: &Runtime,
        arm: Pin<&mut Arm<F>>,
        index: usize,
        len: usize,
        cx: &mut Context<'_>,
    ) -> bool {
        L::in_arm(
            self.0,
            index,
            #[inline(always)]
            || arm.poll_racing(runtime, index + 1 < len, cx),
        )
        .is_ready()
    }
}

impl<L: Layer, S: ArmSet, M: Fn(S::Winner) -> T, T> Future for Race<L, S, M> {
    type Output = T;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        let mut this = self.project();
        running(
            this.at,
            #[inline(always)]
            |runtime| match this.set.as_mut().find(runtime, &mut Racing::<L>(this.layer), cx) {
                Some(winner) => finish::<L, S>(runtime, this.set, winner).map(this.map),
                None => Poll::Pending,
            },
        )
    }
}

#[inline(never)]
fn finish<L: Layer, S: ArmSet>(
    runtime: &Runtime,
    mut set: Pin<&mut S>,
    winner: usize,
) -> Poll<S::Winner> {
    set.as_mut().arm(winner).keep_branches(runtime);
    runtime.abandon(|| {
        let losers = (0..set.len()).rev().filter(|&arm| arm != winner);
        losers.for_each(|loser| set.as_mut().arm(loser).abandon());
    });
    if runtime.is_stopping() {
        return Poll::Pending;
    }
    L::note_winner(runtime, winner);
    Poll::Ready(set.take_winner(winner))
}

pin_project! {
    struct All<L: Layer, S> {
        #[pin]
        set: S,
        at: Site,
        left: usize,
        layer: L::Set,
    }
}

/// Counts down the arms that have yet to end.
struct Gathering<'a, L: Layer>(&'a mut usize, &'a mut L::Set);

impl<L: Layer> Visitor for Gathering<'_, L> {
    #[inline(always)]
    fn visit<F: Future>(
        &mut self,
        _: &Runtime,
        arm: Pin<&mut Arm<F>>,
        index: usize,
        _: usize,
        cx: &mut Context<'_>,
    ) -> bool {
        if !arm.has_ended()
            && L::in_arm(
                self.1,
                index,
                #[inline(always)]
                || arm.poll(cx),
            )
            .is_ready()
        {
            *self.0 -= 1;
        }
        false
    }
}

impl<L: Layer, S: ArmSet> Future for All<L, S> {
    type Output = S::All;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<S::All> {
        let mut this = self.project();
        running(
            this.at,
            #[inline(always)]
            |runtime| {
                this.set.as_mut().find(runtime, &mut Gathering::<L>(this.left, this.layer), cx);
                match *this.left == 0 && !runtime.is_stopping() {
                    true => Poll::Ready(this.set.take_all()),
                    false => Poll::Pending,
                }
            },
        )
    }
}
