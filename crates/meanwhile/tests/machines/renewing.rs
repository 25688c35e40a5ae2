//! A push that renews.

use crate::support::*;

fn hero() -> Blueprint {
    build(|b| {
        states(b, ["run", "stun", "ice"].map(quiet));
        b.any().push("stun").on("stun").reentering();
        b.any().push("ice").on("ice");
        b.from("stun").pop().after(0.3);
        b.from("ice").pop().after(0.3);
    })
}

#[test]
fn a_second_stun_starts_the_first_again() {
    both_ways(&hero(), |host| {
        host.send("stun");
        host.after(2, "0 +run, 1 +stun");
        host.send("stun");
        host.after(9, "3 -stun, 3 +stun, 6 -stun");
        assert_eq!(host.machine().time_in_state().as_millis(), 600);
    });
}

#[test]
fn one_that_is_beneath_another_push_comes_to_the_top() {
    both_ways(&hero(), |host| {
        for event in ["stun", "ice", "stun"] {
            host.send(event);
            host.frames(1);
        }
        host.after(9, "0 +run, 1 +stun, 2 +ice, 3 -stun, 3 +stun, 6 -stun, 8 -ice");
        assert_eq!(host.machine().path(), [&"run"]);
    });
}

#[test]
fn one_that_was_not_pushed_is_entered_again_unless_it_is_covered() {
    both_ways(&hero(), |host| {
        host.change("stun");
        host.send("stun");
        host.after(1, "0 +run, 1 -run, 1 +stun, 1 -stun, 1 +stun");
        host.send("ice");
        host.frames(1);
        host.send("stun");
        host.after(9, "2 +ice, 5 -ice");
    });
}

#[test]
fn it_does_not_wait_for_a_hold_and_loses_nothing_that_did() {
    let blueprint = build(|b| {
        states(b, ["run", "dead"].map(quiet));
        b.state("stun", quiet("stun")).holds();
        b.any().to("dead").on("die");
        b.any().push("stun").on("stun").reentering();
    });
    both_ways(&blueprint, |host| {
        for event in ["stun", "die", "stun"] {
            host.send(event);
            host.frames(1);
        }
        host.machine().ready();
        host.after(1, "0 +run, 1 +stun, 3 -stun, 3 +stun, 4 -stun, 4 -run, 4 +dead");
    });
}

#[test]
fn one_from_a_state_renews_while_that_state_is_beneath() {
    let blueprint = build(|b| {
        states(b, ["fight", "flee", "stun"].map(quiet));
        b.from("fight").push("stun").on("stun").reentering();
    });
    both_ways(&blueprint, |host| {
        for _ in 0..2 {
            host.send("stun");
            host.frames(1);
        }
        host.expect("0 +fight, 1 +stun, 2 -stun, 2 +stun");
        host.change("flee");
        host.change(Next::Push("stun"));
        host.send("stun");
        host.after(2, "3 -stun, 3 -fight, 3 +flee, 3 +stun");
    });
}
