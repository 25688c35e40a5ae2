//! The Bevy plugin beside `bevy_defer`, each in a headless `App` of its own version of Bevy.

mod by_defer;
mod by_meanwhile;

use std::cell::Cell;
use std::time::Duration;

use crate::measure::{best_of, random, time_each};
use crate::table::{Table, Target};
use by_defer::Theirs;
use by_meanwhile::Ours;

const COUNT: u64 = 10_000;
const FRAME: Duration = Duration::from_millis(16);

thread_local!(static STEPS: Cell<u64> = const { Cell::new(0) });

/// What every body does when it is resumed, so that each figure is per resume that took place.
#[inline]
fn count_step() {
    STEPS.set(STEPS.get() + 1);
}

/// From 1 to 64 frames, less half of one, so that no contender's rounding matters.
#[inline]
fn nap(seed: &mut u64) -> Duration {
    FRAME * (random(seed) % 64) as u32 + FRAME / 2
}

/// An `App`, and the coroutines that can be started in it.
trait Contender {
    fn new() -> Self;
    fn frame(&mut self);
    /// Resumes in every frame.
    fn start_looping(&mut self, id: u64);
    /// The same, and each time adds to a component of its own entity.
    fn start_walking(&mut self, id: u64);
    /// Waits one frame, and ends.
    fn start_brief(&mut self, id: u64);
    /// Takes one [`nap`] after another.
    fn start_napping(&mut self, seed: u64);
}

fn crowd<C: Contender>(start: fn(&mut C, u64)) -> C {
    let mut app = C::new();
    app.frame();
    (0..COUNT).for_each(|id| start(&mut app, id));
    // `bevy_defer` first polls a body in the frame after its start.
    (0..2).for_each(|_| app.frame());
    app
}

fn per_step(app: &mut impl Contender, frames: u64, expected: std::ops::RangeInclusive<u64>) -> f64 {
    time_each(|| {
        (0..frames).for_each(|_| app.frame());
        let steps = STEPS.get();
        assert!(expected.contains(&steps), "{steps} resumes in {frames} frames");
        steps
    })
}

fn resumes(app: &mut impl Contender) -> f64 {
    STEPS.set(0);
    per_step(app, 50, 50 * COUNT..=50 * COUNT)
}

fn wake_ups(app: &mut impl Contender) -> f64 {
    STEPS.set(0);
    per_step(app, 65, COUNT..=3 * COUNT)
}

fn lives(app: &mut impl Contender) -> f64 {
    STEPS.set(0);
    time_each(|| {
        for _ in 0..20 {
            (0..COUNT).for_each(|id| app.start_brief(id));
            app.frame();
        }
        app.frame();
        assert_eq!(STEPS.get(), 20 * COUNT);
        20 * COUNT
    })
}

fn idle_frames(app: &mut Ours) -> f64 {
    time_each(|| {
        (0..1_000).for_each(|_| app.frame());
        1_000
    })
}

pub fn run(table: &mut Table) {
    let mut row = |workload: &str, [ours, theirs]: [f64; 2], target| {
        table.compare(workload, "ns", ours, ("bevy_defer", theirs), target);
    };
    let (mut ours, mut theirs) = (crowd(Ours::start_looping), crowd(Theirs::start_looping));
    let times = best_of([&mut || resumes(&mut ours), &mut || resumes(&mut theirs)]);
    row("Bevy: a resume", times, Target::None);

    let (mut ours, mut theirs) = (crowd(Ours::start_walking), crowd(Theirs::start_walking));
    let times = best_of([&mut || resumes(&mut ours), &mut || resumes(&mut theirs)]);
    row("Bevy: a resume that changes a component", times, Target::None);

    let (mut ours, mut theirs) = (Ours::new(), Theirs::new());
    let times = best_of([&mut || lives(&mut ours), &mut || lives(&mut theirs)]);
    row("Bevy: start to end", times, Target::None);

    let (mut ours, mut theirs) = (crowd(Ours::start_napping), crowd(Theirs::start_napping));
    let times = best_of([&mut || wake_ups(&mut ours), &mut || wake_ups(&mut theirs)]);
    row("Bevy: a timer's wake-up", times, Target::Faster(2.0));

    let (mut many, mut none) = (Ours::with_sleepers(100_000), Ours::with_sleepers(0));
    let [ours, theirs] = best_of([&mut || idle_frames(&mut many), &mut || idle_frames(&mut none)]);
    let workload = "Bevy: a frame with 100,000 sleeping entities";
    table.compare(workload, "ns", ours, ("with none", theirs), Target::Ratio(1.3));
}
