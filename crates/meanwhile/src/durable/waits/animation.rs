//! Tweens, intervals and typed text.

use std::panic::Location;
use std::task::{Poll, ready};

use crate::durable::DurableCo;
use crate::durable::journal::Op;
use crate::durable::recorded::{gate, recorded};
use crate::ids::Site;
use crate::runtime::Runtime;
use crate::waits::animation::{share_of, type_out, typing_period};
use crate::waits::interval::Beat;
use crate::{Pass, Seconds};

/// The durable [`Interval`](crate::Interval). Each tick is an entry in the journal, so keep a long
/// beat as the value of a [`checkpoint`](DurableCo::checkpoint).
#[derive(Debug, serde::Serialize, serde::Deserialize)]
#[must_use = "an interval does nothing until its `tick` is awaited"]
pub struct DurableInterval(Beat);

impl DurableInterval {
    /// See [`Interval::tick`](crate::Interval::tick).
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn tick(&mut self) -> impl Future<Output = u32> {
        self.tick_at(Location::caller())
    }

    async fn tick_at(&mut self, at: Site) -> u32 {
        let due = recorded(Op::Tick, at, |runtime, progress, cx| {
            progress
                .once(runtime, cx, || Some(self.0.open(runtime, at)))
                .map(|()| self.0.due(runtime))
        });
        let due = due.await;
        self.0.take(due)
    }
}

impl<W: 'static> DurableCo<W> {
    /// See [`Co::interval`](crate::Co::interval).
    #[track_caller]
    pub fn interval(self, period: impl Seconds) -> DurableInterval {
        let origin = self.observe(Op::Now, || self.0.runtime(Runtime::frame_time));
        DurableInterval(Beat::new(origin, period))
    }

    /// See [`Co::tween`](crate::Co::tween). Only its start and its end are recorded.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn tween(
        self,
        time: impl Seconds,
        ease: impl Fn(f32) -> f32,
        apply: impl Fn(&mut W, f32),
    ) -> impl Future<Output = ()> {
        let (at, span) = (Location::caller(), time.nanos());
        async move {
            gate(at).await;
            let began = self.observe(Op::Now, || self.0.runtime(Runtime::frame_time));
            recorded(Op::Tween, at, |runtime, progress, cx| {
                if !progress.is_new {
                    ready!(progress.ticket.poll(cx));
                }
                let elapsed = runtime.frame_time().saturating_sub(began);
                let share = share_of(span, elapsed).map(&ease);
                self.0.with_at(at, |world| apply(world, share.unwrap_or(1.0)));
                if share.is_none() {
                    return Poll::Ready(());
                }
                // A wait for each frame, so that it takes its turn where a plain tween does.
                progress.open(runtime, runtime.open_pass_wait(Pass::Update, at), cx);
                Poll::Pending
            })
            .await;
        }
    }

    /// See [`Co::typewriter`](crate::Co::typewriter).
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn typewriter(
        self,
        text: impl AsRef<str>,
        per_second: f64,
        show: impl Fn(&mut W, &str),
    ) -> impl Future<Output = ()> {
        let (at, period) = (Location::caller(), typing_period(per_second));
        async move {
            gate(at).await;
            type_out(
                text.as_ref(),
                period,
                || self.interval(period),
                async |beat| beat.tick_at(at).await,
                |part| self.observe(Op::With, || self.0.with_at(at, |world| show(world, part))),
            )
            .await;
        }
    }
}
