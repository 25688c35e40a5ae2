use std::panic::Location;

use super::layer::{Act, Layer, Plain, Purpose};
use crate::ids::Site;
use crate::runtime::{Kind, Runtime, WaitKey, running};
use crate::time::{Nanos, horizon};
use crate::{Co, Seconds};

/// A beat that does not drift, made by [`Co::interval`].
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut bullets) = (Scheduler::<u32>::new(), 0);
/// scheduler.start(&mut bullets, async |co| {
///     let mut gun = co.interval(1.0 / 200.0);
///     loop {
///         let due = gun.tick().await;
///         co.with(|bullets| *bullets += due);
///     }
/// });
/// (0..30).for_each(|_| scheduler.frame(&mut bullets, 1.0 / 30.0));
/// assert_eq!(bullets, 200);
/// ```
#[derive(Debug)]
#[must_use = "an interval does nothing until its `tick` is awaited"]
pub struct Interval(Beat);

#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Beat {
    origin: Nanos,
    /// In nanoseconds, unrounded, so that a third of a second loses nothing over many ticks.
    period: f64,
    ticks: u64,
}

impl<W: 'static> Co<W> {
    /// Ticks every `period` of this scope's time, counted from now. To tick first after some other
    /// delay, sleep before making it.
    ///
    /// # Panics
    /// Unless `period` is at least a nanosecond.
    #[track_caller]
    pub fn interval(self, period: impl Seconds) -> Interval {
        Interval(Beat::new::<Plain>(period))
    }
}

impl Interval {
    /// Waits for the next tick, as `sleep` would, and gives how many are due: more than one if frames
    /// are longer than the period, or if the caller was late. Abandoning the wait loses no tick.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn tick(&mut self) -> impl Future<Output = u32> {
        self.0.tick::<Plain>(Location::caller())
    }
}

impl Beat {
    #[track_caller]
    pub(crate) fn new<L: Layer>(period: impl Seconds) -> Self {
        let at = Location::caller();
        let origin = L::act(Act::ReadClock, at, || running(at, Runtime::frame_time));
        assert!(period.nanos() > 0, "an interval's period must be above zero");
        Self { origin, period: period.exact(), ticks: 0 }
    }

    pub(crate) async fn tick<L: Layer>(&mut self, at: Site) -> u32 {
        let due = L::wait(Purpose::Wait(Kind::Interval), at, |runtime, progress, cx| {
            progress
                .once(runtime, cx, |at| Some(self.open(runtime, at)))
                .map(|()| self.due(runtime))
        });
        let due: u32 = due.await;
        self.ticks = self.ticks.saturating_add(due.into());
        due
    }

    /// Opens a wait for the next tick.
    fn open(&self, runtime: &Runtime, at: Site) -> WaitKey {
        let next = self
            .origin
            .saturating_add((self.ticks.saturating_add(1) as f64 * self.period) as Nanos);
        runtime.open_timer(Kind::Interval, next.saturating_sub(runtime.frame_time()), at)
    }

    fn due(&self, runtime: &Runtime) -> u32 {
        let elapsed = horizon(runtime.frame_time()).saturating_sub(self.origin);
        let reached = (elapsed as f64 / self.period) as u64;
        reached.saturating_sub(self.ticks).clamp(1, u32::MAX.into()) as u32
    }
}
