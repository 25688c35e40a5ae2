//! Each gives a closure that measures one round, and checks what it did.

use std::time::Instant;

use super::Contender;
use crate::heap;
use crate::measure::time_each;

pub const BATCH: u64 = 10_000;
pub const NAPPERS: u64 = 100_000;

/// Runs frames, and gives how much they counted.
fn play(contender: &mut impl Contender, frames: u64) -> u64 {
    let before = contender.count();
    (0..frames).for_each(|_| contender.frame());
    contender.count() - before
}

pub fn resume<C: Contender>(count: u64) -> impl FnMut() -> f64 {
    let (mut contender, frames) = (C::default(), 500_000 / count);
    (0..count).for_each(|_| contender.start_counting());
    move || {
        // Else the first frames would measure what the last contender did to the cache.
        play(&mut contender, 2);
        time_each(|| {
            assert_eq!(play(&mut contender, frames), frames * count);
            frames * count
        })
    }
}

pub fn churn<C: Contender>() -> impl FnMut() -> f64 {
    let mut contender = C::default();
    move || {
        time_each(|| {
            let before = contender.count();
            for _ in 0..20 {
                (0..BATCH).for_each(|_| contender.start_brief());
                contender.frame();
            }
            // Most executors first poll a task in the frame after its start.
            contender.frame();
            assert_eq!(contender.count() - before, 20 * BATCH);
            20 * BATCH
        })
    }
}

pub fn timers<C: Contender>() -> impl FnMut() -> f64 {
    let mut contender = C::default();
    (0..NAPPERS).for_each(|seed| contender.start_napping(seed));
    play(&mut contender, 150);
    move || {
        time_each(|| {
            let wakes = play(&mut contender, 60);
            // A nap is 2.55 s on average, and this is one second.
            assert!((NAPPERS * 30 / 100..NAPPERS * 50 / 100).contains(&wakes), "{wakes} wakes");
            wakes
        })
    }
}

fn asleep<C: Contender>(count: u64) -> (C, Vec<C::Id>) {
    let mut contender = C::default();
    let ids = (0..count).map(|_| contender.start_sleeping()).collect();
    contender.frame();
    (contender, ids)
}

pub fn sleepers<C: Contender>(count: u64) -> impl FnMut() -> f64 {
    let (mut contender, ids) = asleep::<C>(count);
    move || {
        let (_kept, start) = (&ids, Instant::now());
        time_each(|| {
            // A contender that visits its sleepers gets fewer frames.
            let mut frames = 0;
            while frames < 5_000 && start.elapsed().as_millis() < 50 {
                let batch = frames.clamp(1, 1_000);
                assert_eq!(play(&mut contender, batch), 0);
                frames += batch;
            }
            frames
        })
    }
}

pub fn stop<C: Contender>(count: u64) -> impl FnMut() -> f64 {
    move || {
        let (mut contender, ids) = asleep::<C>(count);
        time_each(|| {
            ids.into_iter().for_each(|id| contender.stop(id));
            // Some executors drop a stopped task only when they next run.
            assert_eq!(play(&mut contender, 1), 0);
            count
        })
    }
}

pub fn bytes<C: Contender>() -> impl FnMut() -> f64 {
    const COUNT: u64 = 100_000;
    || heap::bytes_each(COUNT as usize, || asleep::<C>(COUNT)) - size_of::<C::Id>() as f64
}
