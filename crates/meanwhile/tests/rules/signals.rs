//! Broadcasts and subscriptions.

use crate::support::{Host, PASSES, Script, reach};

#[test]
fn waiters_wake_in_order_in_the_pass_that_fired() {
    for pass in PASSES {
        let mut host = Host::new();
        let signal = host.scheduler.new_signal::<u32>();
        for name in ["a", "b"] {
            host.start(async move |co| co.say(format!("{name}{}", signal.await)));
        }
        host.start(async move |co| {
            reach(co, pass).await;
            co.with(|world| world.remote.fire(signal, 7));
            co.say("fired");
        });
        host.frames_by_pass(1);
        host.expect_end(&format!("1/{pass:?} fired, 1/{pass:?} a7, 1/{pass:?} b7"));
    }
}

#[test]
fn a_waiter_sees_only_the_first_value_fired_after_it_began() {
    let mut host = Host::new();
    let signal = host.scheduler.new_signal();
    host.scheduler.fire(signal, "before");
    host.start(async move |co| {
        loop {
            co.say(signal.await);
        }
    });
    host.frames_by_pass(1);
    host.scheduler.fire(signal, "first");
    host.scheduler.fire(signal, "second");
    host.start(async move |co| co.say(signal.await));
    host.frames_by_pass(2);
    host.expect("2/Update first");
}

#[test]
fn a_subscription_misses_nothing_between_waits_or_in_a_lost_race() {
    let mut host = Host::new();
    let signal = host.scheduler.new_signal::<u32>();
    host.scheduler.fire(signal, 0);
    host.start(async move |co| {
        let values = co.subscribe(signal);
        co.race((co.next_frame(), values.next())).await;
        loop {
            co.say(values.next().await);
            co.sleep(0.2).await;
        }
    });
    (1..=3).for_each(|value| host.scheduler.fire(signal, value));
    host.frames(8);
    host.scheduler.fire(signal, 4);
    host.frames(1);
    host.expect("1 1, 3 2, 5 3, 9 4");
}

#[test]
fn a_signal_fired_by_a_pass_serves_a_wait_begun_in_that_pass() {
    let mut host = Host::new();
    let signal = host.scheduler.new_signal::<()>();
    host.start(async move |co| {
        co.late_update().await;
        co.start(move |co| co.after(signal, "heard"));
        co.fire(signal, ());
    });
    host.frames_by_pass(1);
    host.expect_end("1/Late heard");
}

#[test]
fn two_coroutines_that_signal_each_other_for_ever_cannot_hang_a_frame() {
    let mut host = Host::new();
    let [ping, pong] = [(); 2].map(|()| host.scheduler.new_signal::<()>());
    for (hear, answer) in [(ping, pong), (pong, ping)] {
        host.start(async move |co| {
            let heard = co.subscribe(hear);
            loop {
                heard.next().await;
                co.with(|world| world.count += 1);
                co.fire(answer, ());
            }
        });
    }
    host.scheduler.fire(ping, ());
    for _ in 0..3 {
        host.frames(1);
        let count = std::mem::take(&mut host.world.count);
        assert!((19_990..=20_010).contains(&count), "{count} waits in a frame");
    }
    host.expect("");
}

#[test]
fn a_closed_signal_does_not_reach_the_one_made_after_it() {
    let mut host = Host::new();
    let old = host.scheduler.new_signal();
    host.scheduler.close_signal(old);
    let new = host.scheduler.new_signal();
    for signal in [old, new] {
        host.start(async move |co| co.say(signal.await));
    }
    host.scheduler.fire(old, "old");
    host.scheduler.close_signal(old);
    host.scheduler.fire(new, "new");
    host.frames(1);
    host.expect("1 new");
}

#[test]
fn two_waits_on_one_subscription_take_a_value_each() {
    let mut host = Host::new();
    let signal = host.scheduler.new_signal::<u32>();
    host.start(async move |co| {
        let values = co.subscribe(signal);
        co.say(format!("{:?}", co.all((values.next(), values.next())).await));
    });
    for value in [1, 2] {
        host.scheduler.fire(signal, value);
        host.frames(1);
    }
    host.expect_end("2 (1, 2)");
}

#[test]
fn the_default_signal_and_slot_are_closed() {
    let mut host = Host::new();
    let (first, nobody) = (host.scheduler.new_signal(), meanwhile::Signal::default());
    for signal in [first, nobody] {
        host.start(async move |co| co.say(signal.await));
    }
    host.scheduler.fire(nobody, "default");
    host.scheduler.close_signal(nobody);
    host.scheduler.fire(first, "first");
    host.world.remote.replace(meanwhile::Slot::default(), async |co| co.say("in no slot"));
    host.frames(1);
    host.expect("1 first");
}
