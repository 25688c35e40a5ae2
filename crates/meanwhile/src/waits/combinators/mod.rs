//! Waiting for several things at once.

mod arm;
mod sets;

use std::panic::Location;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use pin_project_lite::pin_project;

use super::primitives::{Gate, suspend};
use crate::runtime::{Kind, Runtime, running};
use crate::{Co, Seconds};
use sets::{ArmSet, IntoSet};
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
        race(arms, Gate::new(Location::caller()), |_, _| ())
    }

    /// Waits for all of several things, and gives their values in the order written: a tuple for a
    /// tuple, an array for an array, and a `Vec` for a `Vec`.
    ///
    /// Whenever one arm wakes, all unfinished ones are polled. For thousands, use branches instead.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn all<A: Arms>(self, arms: A) -> impl Future<Output = A::All> {
        all(arms, Gate::new(Location::caller()))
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
        let (at, span) = (Location::caller(), time.nanos());
        let timer = suspend(at, move |runtime, at| runtime.open_timer(Kind::Timeout, span, at));
        timeout(work, timer, Gate::new(at), |_, _| ())
    }
}

/// `on_win` is told which arm has won.
#[track_caller]
pub(crate) fn race<A: Arms>(
    arms: A,
    gate: Gate,
    on_win: impl Fn(&Runtime, usize),
) -> impl Future<Output = A::Winner> {
    let set = arms.into_set();
    assert!(set.len() > 0, "a race with no arms would never end: check that there is one");
    Race::new(set, gate, move |runtime, arm, winner| {
        on_win(runtime, arm);
        winner
    })
}

#[track_caller]
pub(crate) fn all<A: Arms>(arms: A, gate: Gate) -> impl Future<Output = A::All> {
    All { set: arms.into_set(), gate }
}

#[track_caller]
pub(crate) fn timeout<F: IntoFuture>(
    work: F,
    timer: impl Future<Output = ()>,
    gate: Gate,
    on_win: impl Fn(&Runtime, usize),
) -> impl Future<Output = Option<F::Output>> {
    Race::new((work, timer).into_set(), gate, move |runtime, arm, winner| {
        on_win(runtime, arm);
        match winner {
            Winner::First(value) => Some(value),
            Winner::Second(()) => None,
        }
    })
}

pin_project! {
    struct Race<S, M> {
        #[pin]
        set: S,
        gate: Gate,
        map: M,
    }
}

impl<S: ArmSet, M: Fn(&Runtime, usize, S::Winner) -> T, T> Race<S, M> {
    fn new(set: S, gate: Gate, map: M) -> Self {
        Self { set, gate, map }
    }
}

impl<S: ArmSet, M: Fn(&Runtime, usize, S::Winner) -> T, T> Future for Race<S, M> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        let mut this = self.project();
        ready!(this.gate.poll_open(cx));
        running(this.gate.at, |runtime| {
            let (mut winner, count) = (0, this.set.len());
            loop {
                if winner == count || runtime.is_stopping() {
                    return Poll::Pending;
                }
                let has_rival = winner + 1 < count;
                if this.set.as_mut().arm(winner).poll_racing(runtime, has_rival, cx).is_ready() {
                    break;
                }
                winner += 1;
            }
            this.set.as_mut().arm(winner).keep_branches(runtime);
            runtime.abandon(|| {
                let losers = (0..count).rev().filter(|&arm| arm != winner);
                losers.for_each(|loser| this.set.as_mut().arm(loser).abandon());
            });
            if runtime.is_stopping() {
                return Poll::Pending;
            }
            Poll::Ready((this.map)(runtime, winner, this.set.take_winner(winner)))
        })
    }
}

pin_project! {
    struct All<S> {
        #[pin]
        set: S,
        gate: Gate,
    }
}

impl<S: ArmSet> Future for All<S> {
    type Output = S::All;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<S::All> {
        let mut this = self.project();
        ready!(this.gate.poll_open(cx));
        running(this.gate.at, |runtime| {
            let mut finished = true;
            for arm in 0..this.set.len() {
                if runtime.is_stopping() {
                    return Poll::Pending;
                }
                finished &= this.set.as_mut().arm(arm).poll(cx).is_ready();
            }
            match finished && !runtime.is_stopping() {
                true => Poll::Ready(this.set.take_all()),
                false => Poll::Pending,
            }
        })
    }
}
