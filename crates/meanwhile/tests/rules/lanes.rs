//! A pass serves a wait without looking it up, unless its coroutine has been revised. Each kind of
//! revision must show at once, even when it is made earlier in the same pass.

use std::cell::OnceCell;
use std::pin::{Pin, pin};
use std::rc::Rc;

use futures::poll;
use futures::stream::{FuturesUnordered, StreamExt};
use meanwhile::{Handle, Remote, Scheduler, Scope};

use crate::support::*;

/// Calls `act` in every frame, from either kind of wait.
async fn each_frame(co: Co, keeps_its_place: bool, mut act: impl FnMut(&mut World)) {
    if keeps_its_place {
        let never = |world: &mut World| {
            act(world);
            false
        };
        co.until_next(never).await;
    }
    loop {
        co.next_frame().await;
        co.with(&mut act);
    }
}

fn watch(co: Co, name: &'static str) -> impl Future<Output = ()> {
    each_frame(co, true, move |world| world.say(name))
}

/// Runs four frames of `a`, `b` and `c`. In the second, `meddle` comes just before `b`'s turn or just
/// after it, and is given `b`'s handle and scope.
#[track_caller]
fn assert_meddling(meddle: fn(&Remote<World>, Handle, Scope), before: &str, after: &str) {
    for (order, trace) in [(["a", "", "b", "c"], before), (["a", "b", "", "c"], after)] {
        for keeps_its_place in [true, false] {
            let (mut host, b) = (Host::new(), Rc::new(OnceCell::new()));
            let scope = host.scope();
            for name in order {
                let (target, home) = (b.clone(), if name == "b" { scope } else { host.root });
                let handle = host.start_in(home, move |co| {
                    each_frame(co, keeps_its_place, move |world| match name {
                        "" if co.frame() == 2 => {
                            meddle(&world.remote, *target.get().unwrap(), scope)
                        }
                        "" => {}
                        _ => world.say(name),
                    })
                });
                if name == "b" {
                    b.set(handle).unwrap();
                }
            }
            host.frames(4);
            host.expect(trace);
        }
    }
}

#[test]
fn a_stop_a_close_or_a_pause_takes_the_next_turn_away() {
    let before = "1 a, 1 b, 1 c, 2 a, 2 c, 3 a, 3 c, 4 a, 4 c";
    let after = "1 a, 1 b, 1 c, 2 a, 2 b, 2 c, 3 a, 3 c, 4 a, 4 c";
    assert_meddling(|remote, b, _| _ = remote.stop(b), before, after);
    assert_meddling(|remote, _, scope| remote.close(scope), before, after);
    assert_meddling(|remote, _, scope| remote.set_paused(scope, true), before, after);
}

#[test]
fn a_coroutine_in_the_slot_of_a_stopped_one_does_not_take_its_turn() {
    assert_meddling(
        |remote, b, _| {
            remote.stop(b);
            remote.start(async |co| _ = co.start(|co| co.after(co.sleep(0.1), "heir")));
        },
        "1 a, 1 b, 1 c, 2 a, 2 c, 3 a, 3 c, 3 heir, 4 a, 4 c",
        "1 a, 1 b, 1 c, 2 a, 2 b, 2 c, 3 a, 3 c, 3 heir, 4 a, 4 c",
    );
}

#[test]
fn a_pause_that_is_undone_at_once_changes_nothing() {
    let all = "1 a, 1 b, 1 c, 2 a, 2 b, 2 c, 3 a, 3 b, 3 c, 4 a, 4 b, 4 c";
    let blink = |remote: &Remote<World>, _, scope| {
        remote.set_paused(scope, true);
        remote.set_paused(scope, false);
    };
    assert_meddling(blink, all, all);
}

#[test]
fn a_pause_takes_turns_away_until_it_ends() {
    let mut host = Host::new();
    let scope = host.scope();
    host.start(async move |co| {
        co.until(|_| co.frame() == 2).await;
        co.with(|world| world.remote.set_paused(scope, true));
    });
    host.start_in(scope, |co| watch(co, "a"));
    host.start(|co| watch(co, "b"));
    host.start_in(scope, |co| each_frame(co, false, |world| world.say("c")));
    host.frames(3);
    host.expect("1 a, 1 b, 1 c, 2 b, 3 b");
    host.scheduler.set_paused(scope, false);
    host.frames(2);
    host.expect("4 a, 4 b, 4 c, 5 a, 5 b, 5 c");
    host.scheduler.set_paused(scope, true);
    host.frames(1);
    host.expect("6 b");
}

#[test]
fn a_wait_that_is_dropped_does_not_end_the_one_that_takes_its_place() {
    let mut host = Host::new();
    host.start(async |co| {
        _ = poll!(pin!(co.next_frame()));
        co.after(co.sleep(0.3), "slept").await;
        _ = poll!(pin!(watch(co, "dropped")));
        co.after(co.sleep(0.2), "slept").await;
    });
    host.frames(5);
    host.expect_end("3 slept, 5 slept");
}

#[test]
fn a_wait_that_moves_into_a_foreign_combinator_wakes_it_in_its_own_pass() {
    let mut host = Host::new();
    host.start(async |co| {
        let mut waits = [Box::pin(co.after(co.late_update(), "late"))];
        _ = poll!(&mut waits[0]);
        FuturesUnordered::from_iter(waits).count().await;
    });
    host.frames_by_pass(1);
    host.expect_end("1/Late late");
}

#[test]
fn a_wait_that_moves_into_a_wide_set_has_its_arm_polled() {
    let mut host = Host::new();
    host.start(async |co| {
        let mut arms: Vec<Pin<Box<dyn Future<Output = ()>>>> = vec![Box::pin(watch(co, "a"))];
        _ = poll!(&mut arms[0]);
        co.next_frames(2).await;
        arms.resize_with(20, || Box::pin(std::future::pending()));
        co.all(arms).await;
    });
    host.frames(4);
    host.expect("2 a, 3 a, 4 a");
}

#[test]
fn a_condition_that_is_checked_early_to_win_a_tie_is_not_checked_again() {
    let mut host = Host::new();
    host.start(async |co| {
        let first = async {
            co.next_frame().await;
            watch(co, "first").await;
        };
        co.race((first, watch(co, "second"))).await;
    });
    host.frames(3);
    host.expect("1 second, 2 first, 2 second, 3 first, 3 second");
}

#[test]
fn a_stopped_body_is_dropped_at_once_though_a_lane_still_lists_it() {
    let (mut host, token) = (Host::new(), Rc::new(()));
    let held = token.clone();
    let handle = host.start(async move |co| {
        let _held = held;
        co.all((watch(co, "a"), co.fixed_update())).await;
    });
    assert_eq!(Rc::strong_count(&token), 2);
    host.stop(handle);
    assert_eq!(Rc::strong_count(&token), 1);
    host.frames(1);
    host.expect_end("");
}

#[test]
fn next_frame_sits_out_its_frame_whatever_was_awaited_before() {
    let mut host = Host::new();
    host.start(async |co| {
        co.start(|co| co.next_frames(3)).await;
        co.after(co.fixed_update(), "fixed").await;
        co.after(co.next_frame(), "next").await;
    });
    host.frames(6);
    host.expect_end("4 fixed, 5 next");
}

#[test]
fn a_scheduler_inside_a_coroutine_does_not_take_its_wait() {
    let mut host = Host::new();
    host.start(async |co| {
        loop {
            co.next_frame().await;
            co.with(|world| {
                let mut inner = Scheduler::new();
                inner.start(world, |co| co.after(co.next_frame(), "inner"));
                inner.frame(world, 0.02);
            });
        }
    });
    host.frames(3);
    host.expect("1 inner, 2 inner, 3 inner");
}

#[cfg(feature = "serde")]
#[test]
fn a_load_survives_waiting_bodies_that_panic_when_dropped() {
    let mut host = Host::new();
    let save = host.scheduler.save().unwrap();
    for name in ["a", "b"] {
        host.start(async move |co| {
            let _fragile = OnDrop(|| panic!("in a destructor"));
            watch(co, name).await;
        });
    }
    host.frames(1);
    host.scheduler.load(&save).unwrap();
    host.frames(1);
    host.expect_end("1 a, 1 b");
}

#[cfg(feature = "serde")]
#[test]
fn a_dump_changes_no_byte_of_a_save() {
    let save_with = |look: fn(&Scheduler<World>)| {
        let (mut host, nap) = (Host::new(), meanwhile::durable::Routine::new("nap", 1));
        host.scheduler.register_routine(nap, async |co, ()| co.next_frames(100).await);
        host.scheduler.start_routine(&mut host.world, nap, ());
        host.start(async |co| {
            co.set_transient();
            watch(co, "a").await;
        });
        for _ in 0..4 {
            host.frames(1);
            look(&host.scheduler);
        }
        host.scheduler.save().unwrap()
    };
    assert!(save_with(|scheduler| drop(scheduler.dump())) == save_with(|_| ()));
}

#[test]
fn a_turn_that_a_pause_cut_short_is_not_given_on_top_of_the_next() {
    let mut host = Host::new();
    let scope = host.scope();
    host.start_in(scope, async move |co| {
        let pause = async {
            co.end_of_frame().await;
            // It wins the tie in the resume that was meant for the condition.
            co.next_frame().await;
            co.with(|world| world.remote.set_paused(scope, true));
            loop {
                co.late_update().await;
            }
        };
        co.race((pause, watch(co, "check"))).await;
    });
    host.frames_by_pass(3);
    host.scheduler.set_paused(scope, false);
    host.frames_by_pass(2);
    host.expect("1/Update check, 4/Update check, 5/Update check");
}
