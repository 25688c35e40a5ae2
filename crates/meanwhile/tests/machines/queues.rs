//! Very many events at once. If each cost more for those behind it, these would not end.

use crate::support::*;

const MANY: u32 = 100_000;

#[test]
fn every_queued_event_is_taken_in_one_frame() {
    let blueprint = build(|b| {
        b.state("on", ());
        b.state("off", ());
        b.default("off");
        b.from("off").to("on").on("up");
        b.from("on").to("off").on("down");
    })
    .observed(|world, _, _| world.count += 1);
    for is_sorted in [false, true] {
        both_ways(&blueprint, |host| {
            host.world.count = 0;
            let is_up = |sent| if is_sorted { sent < MANY / 2 } else { sent % 2 == 0 };
            // Sorted, each "down" comes after "up"s that mean nothing to "on", and so drops them.
            (0..MANY).for_each(|sent| host.send(if is_up(sent) { "up" } else { "down" }));
            host.after(1, "");
            let transitions = if is_sorted { 2 } else { MANY };
            assert_eq!((host.world.count, host.machine().current()), (transitions, Some(&"off")));
        });
    }
}

#[test]
fn events_that_wait_at_the_front_do_not_hold_up_those_behind() {
    let blueprint = build(|b| {
        b.state("a", ());
        b.state("b", ());
        b.default("a");
        b.any().finish().on("quit").when(is("allowed"));
        b.from("a").to("b").on("flip");
        b.from("b").to("a").on("flip");
    })
    .observed(|world, _, _| world.count += 1);
    both_ways(&blueprint, |host| {
        host.world.count = 0;
        (0..MANY).for_each(|_| host.send("quit"));
        (0..=MANY).for_each(|_| host.send("flip"));
        host.frames(1);
        host.world.raise("allowed");
        host.after(1, "");
        assert_eq!((host.world.count, host.machine().current()), (MANY + 1, Some(&"b")));
    });
}
