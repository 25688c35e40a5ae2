use std::panic::Location;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::frames::next_pass;
use super::gate::Gate;
use super::layer::Plain;
use crate::runtime::running;
use crate::{Co, Seconds};

/// Spreads long work over frames, made by [`Co::time_slice`].
///
/// It reads the wall clock, so how much is done in each frame differs from run to run. On
/// `wasm32-unknown-unknown`, which has no clock, each check counts as 10 µs instead, unless
/// [`with_clock`](Self::with_clock) supplies one.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut sum) = (Scheduler::<u64>::new(), 0);
/// scheduler.start(&mut sum, async |co| {
///     let mut slice = co.time_slice(0.002);
///     for cell in 0..100_000 {
///         co.with(|sum| *sum += cell);
///         slice.check().await;
///     }
/// });
/// while !scheduler.is_empty() {
///     scheduler.frame(&mut sum, 0.02);
/// }
/// assert_eq!(sum, 4_999_950_000);
/// ```
#[derive(Debug)]
#[must_use = "a time slice does nothing until its `check` is awaited"]
pub struct TimeSlice {
    budget: Duration,
    /// The frame whose budget is being spent.
    frame: u64,
    stopwatch: Stopwatch,
    is_fresh: bool,
}

#[derive(Debug)]
enum Stopwatch {
    Clock { now: fn() -> Duration, since: Duration },
    Estimate { spent: Duration },
}

impl Stopwatch {
    /// What the work between two checks is taken to cost, where nothing can time it.
    const STEP: Duration = Duration::from_micros(10);

    fn for_platform() -> Self {
        static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            // `Instant::now` panics here.
            Self::Estimate { spent: Duration::ZERO }
        } else {
            Self::reading(|| EPOCH.elapsed())
        }
    }

    fn reading(now: fn() -> Duration) -> Self {
        Self::Clock { now, since: now() }
    }

    fn restart(&mut self) {
        match self {
            Self::Clock { now, since } => *since = now(),
            Self::Estimate { spent } => *spent = Duration::ZERO,
        }
    }

    fn spent_after_step(&mut self) -> Duration {
        match self {
            // A host's clock may be set back, which must not stretch the budget by as much.
            Self::Clock { now, since } => now().abs_diff(*since),
            Self::Estimate { spent } => {
                *spent += Self::STEP;
                *spent
            }
        }
    }
}

impl<W: 'static> Co<W> {
    /// Allows `budget` of wall-clock time in each frame, starting now.
    #[track_caller]
    pub fn time_slice(self, budget: impl Seconds) -> TimeSlice {
        let budget = Duration::from_nanos(budget.nanos());
        let stopwatch = Stopwatch::for_platform();
        TimeSlice { budget, frame: self.frame(), stopwatch, is_fresh: true }
    }
}

impl TimeSlice {
    /// Measures the budget on the host's clock, starting now. `now` gives the time since any fixed
    /// moment, as a browser's `performance.now()` does, and must advance during a frame.
    pub fn with_clock(self, now: fn() -> Duration) -> Self {
        Self { stopwatch: Stopwatch::reading(now), ..self }
    }

    /// Goes on at once while this frame's budget lasts, and otherwise waits for the next frame. As the
    /// budget bounds the loop, only a slice's first check counts towards the limit of 10,000 waits in a
    /// pass.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn check(&mut self) -> impl Future<Output = ()> {
        let at = Location::caller();
        async move {
            // A loop that makes a new slice each time round has no budget to bound it.
            Gate::counting_if(std::mem::take(&mut self.is_fresh), at).await;
            let frame = || running(at, |runtime| runtime.state().clock.frame);
            if self.frame == frame() && self.stopwatch.spent_after_step() >= self.budget {
                next_pass::<Plain, { crate::Pass::Update as usize }>(at).await;
            }
            if self.frame != frame() {
                self.frame = frame();
                self.stopwatch.restart();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::Scheduler;

    thread_local!(static MILLISECONDS: Cell<u64> = const { Cell::new(1_000) });

    /// The frame of each step under a budget of 3 ms. A step moves the host's clock by its cost.
    fn frames_of(costs: Vec<i64>, prepare: fn(TimeSlice) -> TimeSlice) -> Vec<u64> {
        let (mut scheduler, mut frames) = (Scheduler::<Vec<u64>>::new(), vec![]);
        scheduler.start(&mut frames, async move |co| {
            let mut slice = prepare(co.time_slice(Duration::from_millis(3)));
            for cost in costs {
                MILLISECONDS.set(MILLISECONDS.get().strict_add_signed(cost));
                co.with(|frames| frames.push(co.frame()));
                slice.check().await;
            }
        });
        (0..5).for_each(|_| scheduler.frame(&mut frames, 0.02));
        frames
    }

    fn on_host_clock(slice: TimeSlice) -> TimeSlice {
        slice.with_clock(|| Duration::from_millis(MILLISECONDS.get()))
    }

    #[test]
    fn the_hosts_clock_decides_the_split() {
        assert_eq!(
            frames_of(vec![1, 1, 1, 9, 2, 0, 1, 1], on_host_clock),
            [0, 0, 0, 1, 2, 2, 2, 3]
        );
    }

    #[test]
    fn a_clock_that_is_set_back_does_not_stretch_the_budget() {
        assert_eq!(frames_of(vec![1, -500, 2, 1, 1], on_host_clock), [0, 0, 1, 1, 2]);
    }

    #[test]
    fn with_no_clock_each_check_counts_as_ten_microseconds() {
        let clockless =
            |slice| TimeSlice { stopwatch: Stopwatch::Estimate { spent: Duration::ZERO }, ..slice };
        let frames = frames_of(vec![0; 700], clockless);
        let steps: Vec<_> = frames.chunk_by(u64::eq).map(|it| (it[0], it.len())).collect();
        assert_eq!(steps, [(0, 300), (1, 300), (2, 100)]);
    }
}
