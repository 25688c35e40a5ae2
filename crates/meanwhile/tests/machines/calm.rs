//! A machine with nothing to do calls only its conditions. Whatever breaks that calm must show at once.

use crate::support::*;

#[test]
fn a_condition_that_makes_its_state_ready_releases_a_held_change_in_that_frame() {
    let blueprint = build(|b| {
        b.state("swing", quiet("swing")).holds();
        states(b, ["idle", "dead"].map(quiet));
        b.from("idle").to("swing").on("attack");
        b.from("swing").to("dead").forced().when(|world, machine| {
            if world.lower("landed") {
                machine.ready();
            }
            false
        });
    });
    both_ways(&blueprint, |host| {
        host.send("attack");
        host.after(1, "0 +idle, 1 -idle, 1 +swing");
        host.change("idle");
        host.after(3, "");
        host.world.raise("landed");
        host.after(1, "5 -swing, 5 +idle");
    });
}

#[test]
fn each_condition_is_called_once_and_in_order_however_many_there_are() {
    for count in [3, 32, 33, 70] {
        let blueprint = build(|b| {
            states(b, ["a", "b"].map(quiet));
            for place in 1..=count {
                b.from("a").to("b").when(move |world, _| {
                    assert_eq!(world.count % count + 1, place);
                    world.count += 1;
                    place == count && world.lower("go")
                });
            }
        });
        let mut host = Host::by_hand(&blueprint);
        host.world.count = 0;
        host.after(3, "0 +a");
        host.world.raise("go");
        host.after(1, "4 -a, 4 +b");
        assert_eq!(host.world.count, 4 * count);
    }
}

#[test]
fn a_deadline_an_event_and_a_change_each_end_the_calm() {
    let blueprint = build(|b| {
        states(b, ["a", "b", "c"].map(quiet));
        b.any().finish().when(is("never"));
        b.from("a").to("b").after(0.3);
        b.from("b").to("c").on("go");
    });
    both_ways(&blueprint, |host| {
        host.after(6, "0 +a, 3 -a, 3 +b");
        host.send("go");
        host.after(3, "7 -b, 7 +c");
        host.change("a");
        host.after(1, "10 -c, 10 +a");
    });
}
