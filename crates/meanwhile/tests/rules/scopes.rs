//! Scaled, paused and closed scopes.

use futures::channel::oneshot;

use crate::support::{Host, PASSES, Script, reach};

#[test]
fn scales_multiply_down_the_tree() {
    let mut host = Host::new();
    let outer = host.scope();
    let inner = host.scheduler.new_scope(outer);
    for (scope, scale, name) in
        [(host.root, 2.0, "root"), (outer, 0.25, "outer"), (inner, 0.5, "inner")]
    {
        host.scheduler.set_scale(scope, scale);
        host.start_in(scope, async move |co| {
            co.sleep(0.2).await;
            co.say(format!("{name} {:?} +{}", co.now(), co.delta()));
        });
    }
    host.frames(9);
    host.expect_end("1 root 200ms +0.2, 4 outer 200ms +0.05, 8 inner 200ms +0.025");
}

#[test]
fn a_new_scale_applies_from_the_next_frame_to_the_rest_of_a_wait() {
    for at_root in [true, false] {
        for (scale, trace) in [(0.5, "2 +0.1, 8 slept"), (3.0, "2 +0.1, 3 slept")] {
            let mut host = Host::new();
            let scope = if at_root { host.root } else { host.scope() };
            let child = host.scheduler.new_scope(scope);
            host.start_in(child, |co| co.after(co.sleep(0.5), "slept"));
            host.start_in(child, async move |co| {
                co.next_frames(2).await;
                co.remote().set_scale(scope, scale);
                co.late_update().await;
                co.say(format!("+{}", co.delta()));
            });
            host.frames(9);
            host.expect_end(trace);
        }
    }
}

#[test]
fn at_scale_zero_only_sleep_and_the_roots_fixed_steps_stand_still() {
    for (at_root, frozen, thawed) in [
        (true, "1 frame, 1 late, 2 real", "6 fixed, 7 game"),
        (false, "1 fixed, 1 frame, 1 late, 2 real", "7 game"),
    ] {
        let mut host = Host::new();
        let scope = if at_root { host.root } else { host.scope() };
        host.scheduler.set_scale(scope, 0.0);
        host.start_in(scope, |co| co.after(co.fixed_update(), "fixed"));
        host.start_in(scope, |co| co.after(co.next_frame(), "frame"));
        host.start_in(scope, |co| co.after(co.late_update(), "late"));
        host.start_in(scope, |co| co.after(co.sleep(0.2), "game"));
        host.start_in(scope, |co| co.after(co.sleep_real(0.2), "real"));
        host.frames(5);
        host.expect(frozen);
        host.scheduler.set_scale(scope, 1.0);
        host.frames(3);
        host.expect_end(thawed);
    }
}

#[test]
fn a_negative_or_non_finite_scale_is_refused() {
    let mut host = Host::new();
    let scope = host.scope();
    host.scheduler.set_scale(scope, 0.5);
    for bad in [-1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        host.scheduler.set_scale(scope, bad);
        host.world.remote.set_scale(host.root, bad);
    }
    host.start_in(scope, |co| co.after(co.sleep(0.1), "slept"));
    host.frames(3);
    host.expect_end("2 slept");
}

#[test]
fn a_scope_on_real_time_goes_on_while_the_game_is_frozen() {
    let mut host = Host::new();
    let menu = host.scope();
    host.scheduler.set_follows_real_time(menu, true);
    host.scheduler.set_scale(host.root, 0.0);
    host.start(|co| co.after(co.sleep(0.1), "game"));
    host.start_in(menu, async |co| {
        co.after(co.sleep(0.2), "slept").await;
        co.tween(0.2, |t| t, |world, t| world.say(t)).await;
        co.after(co.timeout(0.1, co.sleep(9)), "timed out").await;
    });
    host.frames(6);
    host.expect("2 slept, 2 0, 3 0.5, 4 1, 5 timed out");
}

#[test]
fn a_sleep_under_way_follows_its_scope_to_real_time_and_back() {
    let mut host = Host::new();
    let scope = host.scope();
    host.scheduler.set_scale(host.root, 0.5);
    host.start_in(scope, |co| co.after(co.sleep(0.4), "slept"));
    for follows in [false, true, false] {
        host.scheduler.set_follows_real_time(scope, follows);
        host.frames(2);
    }
    host.expect_end("6 slept");
}

#[test]
fn nothing_in_a_paused_scope_resumes_and_no_wake_up_is_lost() {
    for at_root in [true, false] {
        let mut host = Host::new();
        let paused = if at_root { host.root } else { host.scope() };
        let scope = host.scheduler.new_scope(paused);
        let (signal, (send, receive)) = (host.scheduler.new_signal(), oneshot::channel());
        let target = host.start(|co| co.sleep(60));
        for pass in PASSES {
            host.start_in(scope, move |co| co.after(reach(co, pass), format!("{pass:?}")));
        }
        host.start_in(scope, |co| {
            co.until(|world| {
                world.say("check");
                world.count == 1
            })
        });
        host.start_in(scope, |co| co.after(co.sleep_real(0.1), "real"));
        host.start_in(scope, |co| co.after(co.sleep(0.2), "game"));
        host.start_in(scope, async move |co| {
            let (fired, sent, ()) = co.all((signal, receive, target)).await;
            co.sleep(0.2).await;
            co.say(format!("{fired} and {}", sent.unwrap()));
        });
        host.scheduler.set_paused(paused, true);
        host.frames(1);
        host.world.count = 1;
        host.scheduler.fire(signal, "fired");
        send.send("sent").unwrap();
        host.stop(target);
        host.frames(4);
        host.expect("0 check");
        host.scheduler.set_paused(paused, false);
        host.frames(4);
        host.expect_end(
            "6 Fixed, 6 Update, 6 check, 6 real, 6 Late, 6 EndOfFrame, 7 game, 8 fired and sent",
        );
    }
}

#[test]
fn a_paused_scopes_clock_stands_still_until_every_pause_above_it_is_lifted() {
    let mut host = Host::new();
    let outer = host.scope();
    let inner = host.scheduler.new_scope(outer);
    host.start_in(inner, async |co| {
        loop {
            co.next_frame().await;
            co.say(format!("{:?}", co.now()));
        }
    });
    for (scope, paused) in
        [(outer, false), (outer, true), (inner, true), (outer, false), (inner, false)]
    {
        host.scheduler.set_paused(scope, paused);
        host.frames(1);
    }
    host.expect("1 100ms, 5 200ms");
}

#[test]
fn a_pause_in_the_middle_of_a_pass_holds_what_was_already_due() {
    let mut host = Host::new();
    let scope = host.scope();
    host.start(async move |co| {
        co.next_frame().await;
        co.remote().set_paused(scope, true);
    });
    host.start_in(scope, |co| co.after(co.sleep(0.1), "timer"));
    host.start_in(scope, |co| co.after(co.next_frame(), "frame"));
    host.frames(2);
    host.scheduler.set_paused(scope, false);
    host.frames(1);
    host.expect_end("3 frame, 3 timer");
}

#[test]
fn waits_keep_their_order_across_a_pause() {
    let mut host = Host::new();
    let scope = host.scope();
    for (scope, name) in [(host.root, "a"), (scope, "b"), (host.root, "c"), (scope, "d")] {
        host.start_in(scope, move |co| co.after(co.until(|world| world.count == 1), name));
    }
    host.scheduler.set_paused(scope, true);
    host.frames(2);
    host.scheduler.set_paused(scope, false);
    host.world.count = 1;
    host.frames(1);
    host.expect_end("3 a, 3 b, 3 c, 3 d");
}

#[test]
fn stop_all_empties_a_tree_of_scopes_and_close_shuts_it() {
    let mut host = Host::new();
    let outer = host.scope();
    let inner = host.scheduler.new_scope(outer);
    host.start(|co| co.hold("unrelated"));
    for (scope, name) in [(inner, "inner"), (outer, "old"), (outer, "new")] {
        host.start_in(scope, move |co| co.hold(name));
    }
    host.scheduler.set_paused(inner, true);
    host.scheduler.stop_all(&mut host.world, outer);
    host.expect("0 inner, 0 new, 0 old");
    host.start_in(inner, |co| co.hold("again"));
    host.close(outer);
    host.expect("0 again");
    assert_eq!(
        [outer, inner, host.root].map(|it| host.scheduler.is_open(it)),
        [false, false, true]
    );
}

#[test]
fn a_coroutine_that_closes_its_own_scope_ends_at_its_next_wait() {
    let mut host = Host::new();
    let scope = host.scope();
    host.start_in(scope, |co| co.hold("sibling"));
    host.start_in(scope, async |co| {
        let _guard = co.guard("cleanup");
        co.remote().close(co.scope());
        co.start(async |co| co.say("started"));
        co.say("runs on");
        co.after(co.next_frame(), "survived").await;
    });
    host.expect_end("0 sibling, 0 runs on, 0 cleanup");
}

#[test]
fn a_sleeping_coroutine_is_not_polled_until_it_is_due() {
    let mut host = Host::new();
    let scope = host.scope();
    host.start_in(scope, |co| {
        let mut sleep = Box::pin(co.sleep(60));
        std::future::poll_fn(move |cx| {
            co.say("poll");
            sleep.as_mut().poll(cx)
        })
    });
    host.frames(200);
    host.scheduler.set_scale(scope, 2.0);
    host.frames(100);
    host.scheduler.set_scale(host.root, 2.0);
    host.frames(100);
    host.expect_end("0 poll, 350 poll");
}

#[test]
fn time_goes_on_after_frames_at_a_huge_scale() {
    for scales in [[1.0, 1e11], [1.0, f64::MAX], [1e11, 1.0], [f64::MAX, 1.0]] {
        let mut host = Host::new();
        let (outer, root) = (host.scope(), host.root);
        let inner = host.scheduler.new_scope(outer);
        host.start_in(inner, |co| co.after(co.sleep(1_000_000), "before"));
        host.scheduler.set_scale(outer, scales[0]);
        host.scheduler.set_scale(inner, scales[1]);
        host.frames(3);
        host.start_in(inner, |co| co.after(co.sleep(0.3), "during"));
        [outer, inner].into_iter().for_each(|scope| host.scheduler.set_scale(scope, 1.0));
        host.frames(1);
        host.start_in(inner, |co| co.after(co.sleep(1), "after"));
        host.frames(10);
        host.expect_end("1 before, 6 during, 14 after");

        host.scheduler.set_scale(root, scales[0] * scales[1]);
        host.frames(3);
        host.scheduler.set_scale(root, 1.0);
        host.start(|co| co.after(co.sleep(1), "at the root"));
        host.frames(10);
        host.expect_end("27 at the root");
    }
}
