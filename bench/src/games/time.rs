//! Exact time beside ordinary time, and skips beside playing.

use meanwhile::{Co, Scheduler};

use super::bodies::boss_round;
use super::by_meanwhile;
use super::contest::Player;
use super::world::{Frame, World, world};
use crate::measure::{best_of, time_each};
use crate::table::{Table, Target};

const ACTORS: usize = 8;

fn exact_bosses(world: &mut World) -> Frame {
    let mut scheduler = Scheduler::<World>::new();
    scheduler.set_exact_time(scheduler.root(), true);
    for id in 0..world.len() {
        let scope = scheduler.new_scope(scheduler.root());
        scheduler.start_in(scope, world, async move |co| {
            loop {
                boss_round!(co, id);
            }
        });
    }
    by_meanwhile::frames_of(scheduler)
}

/// Walks, speaks and waits, for about a minute.
async fn actor(co: Co<World>, id: usize) {
    let roll = || co.with(|world| world[id].roll());
    for _ in 0..20 {
        co.tween_to(move |world| &mut world[id].x, roll(), 2.0 * roll()).await;
        co.typewriter("Who goes there, at this hour?", 25.0, |world, _| world[id].count += 1).await;
        co.sleep(roll()).await;
    }
}

/// Three attacks, with a condition that is checked all the while.
async fn boss(co: Co<World>, id: usize) {
    for _ in 0..3 {
        boss_round!(co, id);
    }
}

/// Gives the microseconds that a scene takes, and the world that it leaves.
fn scene<F>(body: fn(Co<World>, usize) -> F, skips: bool) -> (f64, World)
where
    F: Future<Output = ()> + 'static,
{
    const TIMES: u64 = 20;
    let mut stage = World::new();
    let time = time_each(|| {
        for _ in 0..TIMES {
            let mut scheduler = Scheduler::new();
            let scope = scheduler.new_scope(scheduler.root());
            scheduler.set_exact_time(scope, true);
            stage = world(ACTORS);
            for id in 0..ACTORS {
                scheduler.start_in(scope, &mut stage, move |co| body(co, id));
            }
            scheduler.set_skipping(scope, skips);
            while !scheduler.is_empty() {
                scheduler.frame(&mut stage, 1.0 / 60.0);
            }
        }
        TIMES
    });
    (time / 1e3, stage)
}

fn compare_skip<F>(table: &mut Table, name: &str, body: fn(Co<World>, usize) -> F)
where
    F: Future<Output = ()> + 'static,
{
    assert_eq!(scene(body, true).1, scene(body, false).1, "{name} ends in another world");
    let [skipped, played] = best_of([&mut || scene(body, true).0, &mut || scene(body, false).0]);
    table.compare(name, "µs", skipped, ("playing it", played), Target::Ratio(1.0));
}

pub fn run(table: &mut Table) {
    let [mut exact, mut usual] =
        [exact_bosses, by_meanwhile::bosses].map(|it| Player::new(5_000, it));
    let [exact, usual] = best_of([&mut || exact.round(), &mut || usual.round()]);
    table.compare(
        "Time: an exact boss",
        "ns",
        exact,
        ("an ordinary one", usual),
        Target::Ratio(1.3),
    );
    compare_skip(table, "Time: a skipped cutscene", actor);
    compare_skip(table, "Time: a skipped fight", boss);
}
