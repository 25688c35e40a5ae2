use std::fmt;
use std::time::Duration;

use crate::runtime::scopes::ROOT;
use crate::scheduler::finite;
use crate::time::{NEVER, Nanos, horizon};
use crate::{Scheduler, Seconds};

/// How long the game clock may stand still, in simulated real time, before a span is given up.
const PATIENCE: Duration = Duration::from_secs(600);

/// Runs a scheduler in a test, at a fixed step and with no real waiting.
///
/// A scheduler contains panics, so a failed `assert!` in a coroutine would not fail a test. Here it
/// does: every method panics as soon as a frame leaves a panic or an error behind.
///
/// ```
/// # use meanwhile::{Harness, Scheduler};
/// let mut test = Harness::new(Scheduler::<u32>::new(), 0);
/// test.scheduler.start(&mut test.world, async |co| loop {
///     co.sleep(1).await;
///     co.with(|waves| *waves += 1);
/// });
/// test.run_for(2.5);
/// assert_eq!(test.world, 2);
/// test.run_until(60, |waves| *waves == 10);
/// ```
pub struct Harness<W> {
    /// The scheduler under test.
    pub scheduler: Scheduler<W>,
    /// Its world.
    pub world: W,
    step: Nanos,
}

impl<W: 'static> Harness<W> {
    /// Runs at 60 frames a second.
    pub fn new(scheduler: Scheduler<W>, world: W) -> Self {
        Self { scheduler, world, step: 16_666_667 }
    }

    /// Sets the real time that each frame takes.
    ///
    /// # Panics
    /// Unless it is finite and above zero.
    #[track_caller]
    pub fn set_step(&mut self, step: impl Seconds) {
        self.step = finite(step);
        assert!(self.step > 0, "a test's step must be above zero");
    }

    /// Runs `count` frames.
    #[track_caller]
    pub fn run_frames(&mut self, count: u32) {
        self.check_panics();
        for _ in 0..count {
            self.scheduler.frame(&mut self.world, Duration::from_nanos(self.step));
            self.check_panics();
        }
    }

    /// Runs frames until the root's clock has gained `time`, which a skip of the root counts towards.
    ///
    /// # Panics
    /// With the dump, if that clock stands still for ten simulated minutes.
    #[track_caller]
    pub fn run_for(&mut self, time: impl Seconds) {
        self.check_panics();
        let (end, mut stood) = (self.game_time().saturating_add(bounded(time)), Duration::ZERO);
        while horizon(self.game_time()) < end {
            let before = self.game_time();
            self.run_frames(1);
            let step = Duration::from_nanos(self.step);
            stood = if self.game_time() == before { stood + step } else { Duration::ZERO };
            assert!(stood < PATIENCE, "the game clock has stopped\n{}", self.scheduler.dump());
        }
    }

    /// Runs frames until `condition` holds, which may be none, and returns the game time that took.
    ///
    /// # Panics
    /// With the dump, if it does not hold after `limit` of simulated real time.
    #[track_caller]
    pub fn run_until(
        &mut self,
        limit: impl Seconds,
        mut condition: impl FnMut(&mut W) -> bool,
    ) -> Duration {
        self.check_panics();
        let (limit, began, mut spent) = (bounded(limit), self.game_time(), 0);
        while !condition(&mut self.world) {
            let seconds = Duration::from_nanos(limit).as_secs_f32();
            assert!(
                horizon(spent) < limit,
                "the condition did not come within {seconds} s\n{}",
                self.scheduler.dump()
            );
            self.run_frames(1);
            spent = spent.saturating_add(self.step);
        }
        Duration::from_nanos(self.game_time().saturating_sub(began))
    }

    fn game_time(&self) -> Nanos {
        self.scheduler.runtime.peek().now_in(ROOT)
    }

    #[track_caller]
    fn check_panics(&mut self) {
        let panics: Vec<_> = self.scheduler.take_panics().iter().map(ToString::to_string).collect();
        assert!(panics.is_empty(), "{}\n{}", panics.join("\n"), self.scheduler.dump());
    }
}

#[track_caller]
fn bounded(time: impl Seconds) -> Nanos {
    let time = time.nanos();
    assert!(time != NEVER, "a test cannot run for ever: give it a finite time");
    time
}

impl<W> fmt::Debug for Harness<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness").field("scheduler", &self.scheduler).finish_non_exhaustive()
    }
}
