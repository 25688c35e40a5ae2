//! Each durable wait gives the plain one's trace, wherever it is saved.

use std::pin::pin;

use meanwhile::Winner;

use crate::support::{Checks, Game, Script, World, assert_both, no_input};

fn counting(_: &mut Game, world: &mut World) {
    world.count += 1;
}

/// Fires `hit` with the frame's number, twice in even frames.
fn hitting(game: &mut Game, world: &mut World) {
    game.fire(world.stage.hit, world.frame as u32);
    if world.frame.is_multiple_of(2) {
        game.fire(world.stage.hit, world.frame as u32 * 10);
    }
}

#[test]
fn passes_and_frames() {
    assert_both!(
        6,
        no_input,
        |co| {
            co.after(co.fixed_update(), "fixed").await;
            co.after(co.fixed_update(), "fixed").await;
            co.after(co.late_update(), "late").await;
            co.after(co.end_of_frame(), "end").await;
            co.after(co.next_frame(), "next").await;
            co.after(co.next_frames(0), "none").await;
            co.after(co.next_frames(3), "three").await;
        },
        "1 fixed, 1 fixed, 1 late, 1 end, 2 next, 2 none, 5 three"
    );
}

#[test]
fn sleeps() {
    assert_both!(
        8,
        no_input,
        |co| {
            co.after(co.sleep(0.25), "game").await;
            co.after(co.sleep_real(0.2), "real").await;
            co.after(co.sleep(0), "zero").await;
            co.after(co.sleep(f64::INFINITY), "never").await;
        },
        "3 game, 5 real, 6 zero"
    );
}

#[test]
fn readings_of_the_clock_are_those_of_their_moment() {
    assert_both!(
        4,
        no_input,
        |co| {
            co.fixed_update().await;
            let readings = (co.frame(), co.now(), co.delta(), co.delta_real());
            let ids = (co.handle(), co.scope());
            co.sleep(0.3).await;
            let is_ours = ids == co.look(|world| (world.main, world.stage.inner));
            co.say(format!("{readings:?} {is_ours}"));
        },
        "4 (1, 50ms, 0.05, 0.1) true"
    );
}

#[test]
fn conditions() {
    assert_both!(
        7,
        counting,
        |co| {
            co.after(co.until(|_| true), "at once").await;
            co.after(co.until(|world| world.count == 2), "two").await;
            co.after(co.until_next(|_| true), "next").await;
            let found = co.until_some(|world| (world.count > 4).then_some(world.count * 2)).await;
            co.after(co.next_frame(), found).await;
        },
        "0 at once, 2 two, 3 next, 6 10"
    );
}

#[test]
fn a_detector_begins_once_and_keeps_its_state_and_its_pass() {
    assert_both!(
        7,
        no_input,
        |co| {
            co.say(co.wait(Checks { left: 4, is_late: false }).await);
            co.say(co.wait(Checks { left: 3, is_late: true }).await);
            co.timeout(0.2, co.wait(Checks { left: 9, is_late: false })).await;
            co.after(co.next_frame(), "done").await;
        },
        "0 begin, 3 300, 3 begin, 4 100, 4 begin, 6 cancel with 6 left, 7 done"
    );
}

#[test]
fn tweens_intervals_and_typewriters() {
    assert_both!(
        9,
        no_input,
        |co| {
            co.tween(0.25, |t| t / 2.0, |world, t| world.say(t)).await;
            let mut beat = co.interval(0.04);
            for _ in 0..2 {
                co.say(beat.tick().await);
            }
            co.typewriter("abc", 7.5, |world, text| world.say(format!("'{text}'"))).await;
        },
        "0 0, 1 0.2, 2 0.4, 3 1, 4 2, 5 3, 5 '', 7 'a', 8 'ab', 9 'abc'"
    );
}

#[test]
fn a_tween_takes_its_turn_where_a_loop_of_frames_would() {
    assert_both!(
        2,
        no_input,
        |co| {
            co.branch(async move |co| {
                loop {
                    co.after(co.next_frame(), "loop").await;
                }
            });
            co.tween(1, |t| t, |world, t| world.say(t)).await;
        },
        "0 0, 1 loop, 1 0.1, 2 loop, 2 0.2"
    );
}

#[test]
fn waits_that_are_set_aside_go_on_afterwards() {
    assert_both!(
        8,
        no_input,
        |co| {
            let mut fade = pin!(co.tween(0.6, |t| t, |world, t| world.say(format!("{t:.1}"))));
            let mut nap = pin!(co.sleep(0.2));
            co.race((&mut fade, &mut nap, co.next_frame())).await;
            co.sleep(0.4).await;
            co.after(nap, "nap").await;
            co.after(fade, "faded").await;
        },
        "0 0.0, 1 0.2, 5 nap, 5 0.8, 6 1.0, 6 faded"
    );
}

#[test]
fn listeners_wake_in_the_order_they_began() {
    assert_both!(
        4,
        |game: &mut Game, world: &mut World| {
            if world.frame == 4 {
                hitting(game, world);
            }
        },
        |co| {
            let hit = co.stage().hit;
            for (name, delay) in [("a", 3), ("b", 1), ("c", 2)] {
                co.branch(async move |co| {
                    co.next_frames(delay).await;
                    co.say(format!("{name}{}", co.hear(hit).await));
                });
            }
            co.hold("never").await;
        },
        "4 b4, 4 c4, 4 a4"
    );
}

#[test]
fn a_subscription_misses_nothing() {
    assert_both!(
        6,
        hitting,
        |co| {
            let hits = co.subscribe(co.stage().hit);
            co.say(hits.next().await);
            co.sleep(0.3).await;
            while let Some(hit) = hits.try_next() {
                co.say(hit);
            }
            loop {
                co.say(hits.next().await);
            }
        },
        "1 1, 4 2, 4 20, 4 3, 4 4, 4 40, 5 5, 6 6, 6 60"
    );
}

#[test]
fn a_closed_signal_keeps_what_it_had_fired_and_gives_no_more() {
    assert_both!(
        5,
        no_input,
        |co| {
            let ping = co.stage().ping;
            let pings = co.subscribe(ping);
            co.fire(ping, ());
            co.fire(ping, ());
            co.control(|remote| remote.close_signal(ping));
            loop {
                co.next_frame().await;
                co.fire(ping, ());
                match co.race((pings.next(), co.hear(ping))).await {
                    Winner::First(()) => co.say("kept"),
                    Winner::Second(()) => co.say("heard"),
                }
            }
        },
        "1 kept, 2 kept"
    );
}

#[test]
fn or_end_ends_the_body_with_its_cleanups() {
    assert_both!(
        4,
        counting,
        |co| {
            let _guard = co.guard("ended");
            loop {
                co.say(co.or_end(co.look(|world| 2_u32.checked_sub(world.count))).await);
                co.next_frame().await;
            }
        },
        "0 2, 1 1, 2 0, 3 ended"
    );
}
