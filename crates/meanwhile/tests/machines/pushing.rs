//! States pushed over others.

use crate::support::*;

#[test]
fn the_state_beneath_is_paused_and_keeps_its_time() {
    let blueprint = build(|b| {
        states(b, ["a", "b", "stun"].map(busy));
        b.any().push("stun").on("stun");
        b.from("stun").pop().after(0.2);
        b.from("a").to("b").after(0.4);
    });
    both_ways(&observed(&blueprint), |host| {
        host.after(1, "0 +a, 0 >a, 1 a");
        host.send("stun");
        host.after(1, "2 +stun, 2 a>stun, 2 stun");
        assert_eq!((host.machine().path(), host.machine().is_in(&"a")), (vec![&"stun"], false));
        host.send("stun");
        host.after(2, "3 stun, 4 -stun, 4 stun>a, 4 a");
        assert_eq!(host.machine().time_in_state().as_millis(), 200);
        host.after(2, "5 a, 6 -a, 6 +b, 6 a>b, 6 b");
    });
}

#[test]
fn its_coroutines_and_triggers_are_paused_and_keep_their_timers() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        b.coroutine("a", async |co, _| {
            co.when(|world| world.lower("ring")).repeat(async |co, ()| co.say("rang"));
            co.sleep(0.4).await;
            co.say("woke");
            Next::Finish
        });
        b.coroutine("stun", async |co, _| {
            let _guard = co.guard("recovered");
            co.sleep(0.5).await;
            Next::Pop
        });
        b.default("a");
    }));
    host.frames(1);
    host.change(Next::Push("stun"));
    host.world.raise("ring");
    host.frames(9);
    host.expect_end("7 recovered, 8 rang, 9 woke");
}

#[test]
fn a_timer_that_is_due_in_the_frame_of_the_push_is_served_after_the_pop() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        let a = quiet("a").running(async |co| {
            co.sleep(0.1).await;
            co.say("shot");
        });
        states(b, [a, quiet("stun")]);
        b.from("stun").pop().after(0.2);
    }));
    host.change(Next::Push("stun"));
    host.after(6, "0 +a, 1 +stun, 3 -stun, 4 shot");
}

/// `p { a, b }`, `x` and `y`.
fn tree() -> Blueprint {
    build(|b| {
        b.nested("p", busy("p"), |b| states(b, ["a", "b"].map(busy)));
        b.state("x", busy("x"));
        b.state("y", busy("y"));
        b.default("p");
    })
}

#[test]
fn pushes_stack_and_cover_only_what_they_replace() {
    both_ways(&tree(), |host| {
        host.change(Next::Push("b"));
        host.after(1, "0 +p, 0 +a, 1 +b, 1 p, 1 b");
        host.change(Next::Push("x"));
        host.change(Next::Push("y"));
        host.after(1, "2 +x, 2 +y, 2 y");
        for trace in ["3 -y, 3 x", "4 -x, 4 p, 4 b", "5 -b, 5 p, 5 a"] {
            host.change(Next::Pop);
            host.after(1, trace);
        }
    });
}

#[test]
fn a_change_or_a_stop_exits_the_whole_stack_from_the_top() {
    both_ways(&tree(), |host| {
        host.change(Next::Push("x"));
        host.change("b");
        host.after(1, "0 +p, 0 +a, 1 +x, 1 -x, 1 -a, 1 -p, 1 +p, 1 +b, 1 p, 1 b");
        host.change(Next::Push("y"));
        host.after(1, "2 +y, 2 y");
        host.stop_machine();
        host.expect_end("2 -y, 2 -b, 2 -p");
    });
}

#[test]
fn a_pushed_machine_moves_inside_and_is_popped_whole() {
    both_ways(&tree(), |host| {
        host.change("x");
        host.change(Next::Push("p"));
        host.change("b");
        host.after(1, "0 +p, 0 +a, 1 -a, 1 -p, 1 +x, 1 +p, 1 +a, 1 -a, 1 +b, 1 p, 1 b");
        host.change(Next::Pop);
        host.after(1, "2 -b, 2 -p, 2 x");
    });
}

#[test]
fn a_push_or_pop_that_cannot_be_made_is_reported_and_changes_nothing() {
    both_ways(&tree(), |host| {
        let mut refused = |changes: &[Next], error: &str, trace: &str| {
            changes.iter().for_each(|&next| host.change(next));
            host.frames(1);
            assert_eq!(host.errors(), [error]);
            host.expect(trace);
        };
        refused(
            &[Next::Pop],
            "there is nothing to pop: `a` was not pushed",
            "0 +p, 0 +a, 1 p, 1 a",
        );
        refused(&[Next::Push("p")], "`p` cannot be pushed while it is active", "2 p, 2 a");
        refused(
            &[Next::Push("x"), Next::Push("b")],
            "`b` cannot be pushed while `p`, which it is in, is beneath a pushed state",
            "3 +x, 3 x",
        );
    });
}

#[test]
fn a_declared_pop_fires_only_if_the_state_was_pushed() {
    let blueprint = build(|b| {
        states(b, ["stun", "a"].map(quiet));
        b.from("stun").pop().after(0.1);
    });
    both_ways(&blueprint, |host| host.after(3, "0 +stun"));
}

#[test]
fn a_stay_that_pushes_goes_on_after_the_pop() {
    let a = quiet("a").on_stay(|it, _| if it.frame == 1 { Next::Push("b") } else { Next::Stay });
    let blueprint = build(|b| states(b, [a, quiet("b").on_stay(|_, _| Next::Pop)]));
    both_ways(&blueprint, |host| host.after(3, "0 +a, 1 a, 1 +b, 2 b, 2 -b, 3 a"));
}

#[test]
fn a_hold_beneath_does_not_delay_a_change_that_the_pushed_state_asks_for() {
    for declares in [false, true] {
        let blueprint = build(|b| {
            b.state("swing", busy("swing")).holds();
            let stun = quiet("stun").on_stay(|_, machine| {
                machine.change("idle").unwrap();
                Next::Stay
            });
            b.state("stun", stun);
            b.state("idle", quiet("idle"));
            b.default("swing");
            if declares {
                b.from("stun").to("swing").on("never sent");
            }
        });
        both_ways(&blueprint, |host| {
            host.change(Next::Push("stun"));
            host.after(2, "0 +swing, 1 +stun, 1 stun, 1 -stun, 1 -swing, 1 +idle");
        });
    }
}
