//! `SaveCheck` catches what types cannot, and passes what is sound.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use meanwhile::durable::{DurableCo, Routine, SaveCheck};
use meanwhile::{Remote, Scheduler};
use serde::{Deserialize, Serialize};

use crate::support::{MAIN, assert_has};

type Co = DurableCo<Vec<u32>>;

fn complaint(body: impl AsyncFn(Co) + Copy + 'static) -> String {
    let check = SaveCheck::new(|it| it.register_routine(MAIN, async move |co, ()| body(co).await));
    let run = || check.run(40, vec![], |it, world| it.start_routine(world, MAIN, ()));
    *catch_unwind(AssertUnwindSafe(run)).expect_err("it passed").downcast().unwrap()
}

#[test]
fn a_cell_written_inside_with_is_caught_long_after_the_write() {
    let complaint = complaint(async |co| {
        let seen = Cell::new(0);
        co.with(|_| seen.set(7));
        co.next_frames(20).await;
        co.with(|world| world.push(seen.get()));
        co.sleep(9).await;
    });
    let difference = "at frame 20, in the copy loaded from frame 16: the world differs, in `[`:\n  \
                      never stopped: 7,\n  loaded:        0,\n";
    assert_has(&complaint, &[difference, "coroutine `main`", "sleep, 9 s left"]);
}

#[test]
fn following_the_order_of_a_hash_set_is_caught() {
    let complaint = complaint(async |co| {
        for target in (0..32).collect::<HashSet<u32>>() {
            co.next_frame().await;
            co.with(|world| world.push(target));
        }
    });
    assert_has(&complaint, &["the world differs"]);
}

#[test]
fn a_type_that_does_not_deserialise_is_caught() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Loot {
        Gold(u32),
    }
    let complaint = complaint(async |co| {
        co.next_frames(3).await;
        co.with(|_| Loot::Gold(1));
        co.sleep(9).await;
    });
    let parts = ["at frame 3, in the game: its save does not load", file!(), "Loot`"];
    assert_has(&complaint, &parts);
}

#[test]
fn a_difference_that_has_yet_to_reach_the_world_is_caught() {
    let complaint = complaint(async |co| {
        let time = Cell::new(100);
        co.with(|_| time.set(200));
        co.next_frame().await;
        co.sleep(time.get()).await;
    });
    assert_has(&complaint, &["at frame 1,", "the worlds are equal", "200 s left", "100 s left"]);
}

#[test]
fn a_coroutines_panic_and_a_failed_save_fail_the_check() {
    let panicked = complaint(async |co| {
        co.next_frames(2).await;
        panic!("boom");
    });
    assert_has(&panicked, &["at frame 2, in the game", "panicked: boom"]);
    let plain = complaint(async |co| _ = co.with_remote(|it| it.start(|co| co.sleep(9))));
    assert_has(&plain, &["at frame 0, in the game: cannot save"]);
}

#[test]
fn a_world_may_hold_a_remote_and_a_hash_map_and_take_input() {
    struct Game {
        remote: Remote<Game>,
        hits: HashMap<u64, u64>,
    }
    const HIT: Routine<u64> = Routine::new("hit", 1);
    let hit = async |co: DurableCo<Game>, key| {
        co.next_frames(3).await;
        co.with(|game| game.hits.insert(key, co.frame()));
    };
    let game = SaveCheck::new(|scheduler| scheduler.register_routine(HIT, hit))
        .each_frame(|scheduler, game, frame| {
            game.remote.start_routine(HIT, frame);
            scheduler.frame(game, 0.1);
        })
        .run_with(
            20,
            HashMap::new(),
            |game| &game.hits,
            |hits, scheduler| Game { remote: scheduler.remote(), hits },
            |_, _| (),
        );
    assert_eq!(game.hits, (1..=18).map(|frame| (frame, frame + 2)).collect());
}

#[test]
fn the_cost_is_linear_in_the_frames() {
    let played = Cell::new(0);
    let check = SaveCheck::new(|_: &mut Scheduler<()>| ()).look_ahead(2);
    check.each_frame(|_, (), _| played.set(played.get() + 1)).run(100, (), |_, ()| ());
    assert_eq!(played.get(), 100 + 100 + 99);
}
