//! 1,000 tweens as the arms of one `all` or `race`, beside the same in ten of 100.

use meanwhile::Scheduler;

use super::STEP;
use crate::heap;
use crate::measure::{best_of, time_each};
use crate::table::{Table, Target};

const TWEENS: u64 = 1_000;
const FRAMES: u64 = 50;

/// A cost in the square of the arms would make this 10.
const LINEAR: Target = Target::Ratio(2.0);

/// Its world counts the steps of tweens.
struct Tweens(Scheduler<u64>);

impl Tweens {
    fn new(is_race: bool, width: u64) -> Self {
        let mut scheduler = Scheduler::<u64>::new();
        for _ in 0..TWEENS / width {
            scheduler.start(&mut 0, async move |co| {
                let tween = |_| co.tween(3_600.0, |t| t, |steps, _| *steps += 1);
                let arms: Vec<_> = (0..width).map(tween).collect();
                match is_race {
                    true => _ = co.race(arms).await,
                    false => _ = co.all(arms).await,
                }
            });
        }
        Self(scheduler)
    }

    /// Gives the time of a frame, for each arm.
    fn play(&mut self) -> f64 {
        time_each(|| {
            let mut steps = 0;
            (0..FRAMES).for_each(|_| self.0.frame(&mut steps, STEP));
            assert_eq!(steps, FRAMES * TWEENS);
            steps
        })
    }
}

pub fn run(table: &mut Table) {
    for (name, is_race) in [("all", false), ("race", true)] {
        let [mut wide, mut narrow] = [TWEENS, 100].map(|width| Tweens::new(is_race, width));
        let [ours, other] = best_of([&mut || wide.play(), &mut || narrow.play()]);
        let workload = format!("Core: an arm of `{name}` among 1,000");
        table.compare(&workload, "ns", ours, ("one among 100", other), LINEAR);
        let allocations = heap::allocations(|| _ = wide.play());
        table.limit(&format!("Core: steady frames of `{name}`"), "allocations", allocations, 0.0);
    }
}
