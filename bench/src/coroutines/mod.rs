//! Single operations, beside other executors that a game can drive a frame at a time.

mod baselines;
mod by_async_executor;
mod by_cosync;
mod by_meanwhile;
mod by_tokio;
mod wide;
mod workloads;

use std::time::Duration;

use by_async_executor::AsyncExecutor;
use by_cosync::Cosync;
use by_meanwhile::Meanwhile;
use by_tokio::Tokio;

use crate::measure::{best_of, random};
use crate::table::{Table, Target};

const STEP: Duration = Duration::from_nanos(16_666_667);
const HOUR: Duration = Duration::from_secs(3_600);

/// From a tenth of a second to five.
fn nap(seed: &mut u64) -> Duration {
    Duration::from_micros(100_000 + random(seed) % 4_900_000)
}

/// An executor, and a world that is one counter.
trait Contender: Default {
    type Id;

    /// Counts in every frame.
    fn start_counting(&mut self);
    /// Waits a frame, counts and ends.
    fn start_brief(&mut self);
    /// Takes [naps](nap) for ever, and counts after each.
    fn start_napping(&mut self, seed: u64);
    /// Sleeps for an [`HOUR`], and counts.
    fn start_sleeping(&mut self) -> Self::Id;

    fn stop(&mut self, id: Self::Id);
    fn frame(&mut self);
    fn count(&self) -> u64;
}

/// Runs a workload on each contender in turn, and adds ours beside each peer.
macro_rules! contest {
    ($table:ident, $name:expr, $unit:expr, $workload:ident($($argument:expr),*), $target:expr) => {{
        let [ours, scoped, peers @ ..] = best_of([
            &mut workloads::$workload::<Meanwhile<false>>($($argument),*),
            &mut workloads::$workload::<Meanwhile<true>>($($argument),*),
            &mut workloads::$workload::<Cosync>($($argument),*),
            &mut workloads::$workload::<AsyncExecutor>($($argument),*),
            &mut workloads::$workload::<Tokio>($($argument),*),
        ]);
        add_rows($table, $name, $unit, [ours, scoped], peers, $target);
    }};
}

fn add_rows(
    table: &mut Table,
    name: &str,
    unit: &'static str,
    [ours, scoped]: [f64; 2],
    peers: [f64; 3],
    target: Target,
) {
    let peers = ["cosync", "async-executor", "tokio"].into_iter().zip(peers);
    for peer in peers.clone() {
        table.compare(&format!("Coroutines: {name}"), unit, ours, peer, target);
    }
    if let Some(best) = peers.min_by(|a, b| a.1.total_cmp(&b.1)) {
        table.compare(
            &format!("Coroutines: {name}, a scope each"),
            unit,
            scoped,
            best,
            Target::None,
        );
    }
}

pub fn run(table: &mut Table) {
    contest!(table, "a resume among 10,000", "ns", resume(10_000), Target::None);
    contest!(table, "a resume among 100,000", "ns", resume(100_000), Target::None);
    contest!(table, "start, wait and end", "ns", churn(), Target::None);
    contest!(table, "a timer among 100,000", "ns", timers(), Target::Faster(1.5));
    contest!(table, "a frame with 100,000 asleep", "ns", sleepers(100_000), Target::None);
    contest!(table, "a stop among 10,000", "ns", stop(10_000), Target::None);
    contest!(table, "a sleeper", "bytes", bytes(), Target::None);
    baselines::run(table);
    wide::run(table);
}
