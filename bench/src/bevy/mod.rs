//! The Bevy plugin beside `bevy_defer` and hand-written systems, each in a headless `App`.
//!
//! As in a game, every body is started through `Commands`, for an entity whose component it changes.

mod by_defer;
mod by_meanwhile;
mod by_systems;

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::measure::{best_of, random, time_each};
use crate::table::{Table, Target};
use by_defer::Theirs;
use by_meanwhile::Ours;
use by_systems::Systems;

const COUNT: u64 = 10_000;
const FRAME: Duration = Duration::from_millis(16);

thread_local!(static STEPS: Cell<u64> = const { Cell::new(0) });

/// Every contender calls it with each change, so that each figure is per change that took place.
#[inline]
fn count_step() {
    STEPS.set(STEPS.get() + 1);
}

/// From 1 to 64 frames, less half of one, so that no contender's rounding matters.
#[inline]
fn nap(seed: &mut u64) -> Duration {
    FRAME * (random(seed) % 64) as u32 + FRAME / 2
}

#[derive(Clone, Copy)]
enum Work {
    /// Takes a step in every frame.
    Walk,
    /// Takes a step after each [`nap`].
    Nap,
    /// The same as `Walk`, but in races against a nap.
    Race,
    /// Takes a step in the next frame, and is despawned.
    Spark,
}

trait Contender {
    fn new() -> Self;
    fn frame(&mut self);
    /// Spawns [`COUNT`] entities.
    fn spawn(&mut self, work: Work);
}

fn crowd<C: Contender>(work: Work) -> C {
    let mut app = C::new();
    app.frame();
    app.spawn(work);
    // `bevy_defer` first polls a body in the frame after its start.
    (0..3).for_each(|_| app.frame());
    app
}

fn per_step(expected: RangeInclusive<u64>, play: impl FnOnce()) -> f64 {
    STEPS.set(0);
    let mut play = Some(play);
    time_each(|| {
        play.take().into_iter().for_each(|play| play());
        assert!(expected.contains(&STEPS.get()), "{} steps", STEPS.get());
        STEPS.get()
    })
}

fn round(app: &mut impl Contender, work: Work) -> f64 {
    let mut frames = |count| (0..count).for_each(|_| app.frame());
    match work {
        Work::Walk => per_step(50 * COUNT..=50 * COUNT, || frames(50)),
        Work::Nap => per_step(COUNT..=3 * COUNT, || frames(65)),
        Work::Race => per_step(45 * COUNT..=50 * COUNT, || frames(50)),
        Work::Spark => per_step(5 * COUNT..=5 * COUNT, || {
            for _ in 0..5 {
                app.spawn(work);
                app.frame();
            }
            app.frame();
        }),
    }
}

fn idle_frames(app: &mut Ours) -> f64 {
    time_each(|| {
        (0..1_000).for_each(|_| app.frame());
        1_000
    })
}

pub fn run(table: &mut Table) {
    let workloads = [
        ("Bevy: a step in every frame", Work::Walk),
        ("Bevy: a step after each sleep", Work::Nap),
        ("Bevy: steps that race a sleep", Work::Race),
        ("Bevy: spawn, step and despawn", Work::Spark),
    ];
    for (workload, work) in workloads {
        let (mut ours, mut theirs, mut systems): (Ours, Theirs, Systems) =
            (crowd(work), crowd(work), crowd(work));
        let [ours, theirs, systems] = best_of([
            &mut || round(&mut ours, work),
            &mut || round(&mut theirs, work),
            &mut || round(&mut systems, work),
        ]);
        table.compare(workload, "ns", ours, ("bevy_defer", theirs), Target::Faster(2.5));
        table.compare(workload, "ns", ours, ("a hand-written system", systems), Target::None);
    }

    let (mut many, mut none) = (Ours::with_sleepers(100_000), Ours::with_sleepers(0));
    let [ours, theirs] = best_of([&mut || idle_frames(&mut many), &mut || idle_frames(&mut none)]);
    let workload = "Bevy: a frame with 100,000 sleeping entities";
    table.compare(workload, "ns", ours, ("with none", theirs), Target::Ratio(1.3));
}
