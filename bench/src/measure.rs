//! Timing on a noisy machine: contenders take turns, and each keeps its best round.

use std::ops::Range;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Within these, a contest goes on for `SPAN`, to outlast a busy spell of the machine.
const ROUNDS: Range<usize> = 9..40;
const SPAN: Duration = Duration::from_secs(4);

/// Nanoseconds for each of the operations that `work` says it did. It counts this thread's CPU
/// time, so not the time that the system gives to other programs.
pub fn time_each(work: impl FnOnce() -> u64) -> f64 {
    let start = ThreadTime::now();
    let operations = work();
    start.elapsed().as_nanos() as f64 / operations as f64
}

/// The lowest figure of each contender.
pub fn best_of<const N: usize>(mut contenders: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let best = best_of_all(&mut contenders);
    std::array::from_fn(|nth| best[nth])
}

/// The same, for any number of contenders. All play the same number of rounds.
pub fn best_of_all(contenders: &mut [impl FnMut() -> f64]) -> Vec<f64> {
    let (mut best, start) = (vec![f64::INFINITY; contenders.len()], Instant::now());
    for _ in (0..ROUNDS.end).take_while(|&round| round < ROUNDS.start || start.elapsed() < SPAN) {
        for (best, contender) in best.iter_mut().zip(&mut *contenders) {
            *best = best.min(contender());
        }
    }
    best
}

/// The next of a seeded run of 31-bit numbers.
#[inline]
pub fn random(seed: &mut u64) -> u64 {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    *seed >> 33
}
