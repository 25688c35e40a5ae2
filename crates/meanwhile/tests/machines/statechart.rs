//! Statechart order. A number in a name is that of the W3C's SCXML test for the same rule.

use crate::support::*;

fn chart(declare: impl FnOnce(&mut Builder)) -> Blueprint {
    build(|b| {
        b.statechart_order();
        declare(b);
    })
}

/// `p` has the regions `l` and `r`, and `out` is outside it.
fn two_regions(transitions: impl FnOnce(&mut Builder)) -> Blueprint {
    chart(|b| {
        b.parallel("p", quiet("p"), |b| {
            region(b, "l", &["a", "b"]);
            region(b, "r", &["x", "y"]);
        });
        b.state("out", quiet("out"));
        b.default("p");
        transitions(b);
    })
}

/// Asserts what follows the start, when `events` are sent together.
#[track_caller]
fn on(blueprint: &Blueprint, events: &[Name], trace: &str) {
    both_ways(blueprint, |host| {
        host.world.trace.clear();
        events.iter().for_each(|event| host.send(event));
        host.after(2, trace);
    });
}

#[test]
fn calm_and_then_battle_ends_in_battle() {
    let music = |b: &mut Builder| {
        states(b, ["silence", "calm", "battle"].map(quiet));
        b.any().to("calm").on("calm");
        b.any().to("battle").on("battle");
    };
    on(&chart(music), &["calm", "battle"], "1 -silence, 1 +calm, 1 -calm, 1 +battle");
    on(&build(music), &["calm", "battle"], "1 -silence, 1 +calm");
}

#[test]
fn raised_events_come_in_the_order_raised_144() {
    let blueprint = chart(|b| {
        let raises = quiet("a").on_enter(|_, it| _ = (it.raise("one"), it.raise("two")));
        states(b, [raises, quiet("b"), quiet("right"), quiet("wrong")]);
        b.from("a").to("wrong").on("two");
        b.from("a").to("b").on("one");
        b.from("b").to("right").on("two");
    });
    both_ways(&blueprint, |host| host.expect("0 +a, 0 -a, 0 +b, 0 -b, 0 +right"));
}

#[test]
fn history_starts_at_the_default_and_then_resumes_to_its_depth_387_388() {
    for (is_deep, resumed) in [(false, "first"), (true, "second")] {
        let blueprint = chart(|b| {
            b.state("away", ());
            b.nested("outer", (), |b| {
                states(b, [quiet("start")]);
                b.nested("inner", (), |b| {
                    states(b, ["first", "second"].map(quiet));
                    is_deep.then(|| b.history());
                });
                b.history();
            });
            b.default("away");
            b.from("away").to("outer").on("in");
            b.from("start").to("second").on("on");
            b.from("outer").to("away").on("out");
        });
        on(
            &blueprint,
            &["in", "on", "out", "in"],
            &format!("1 +start, 1 -start, 1 +second, 1 -second, 1 +{resumed}"),
        );
    }
}

#[test]
fn the_innermost_transition_wins_and_then_the_first_declared_403a() {
    let blueprint = chart(|b| {
        b.nested("outer", (), |b| states(b, ["a", "b", "wrong"].map(quiet)));
        b.state("right", quiet("right"));
        b.default("outer");
        b.any().to("wrong").on("one");
        b.from("outer").to("wrong").on("one");
        b.from("outer").to("right").on("two");
        b.from("a").to("b").on("one");
        b.from("a").to("wrong").on("one");
        b.from("b").to("wrong").on("two").when(|_, _| false);
    });
    on(&blueprint, &["one", "two"], "1 -a, 1 +b, 1 -b, 1 +right");
}

#[test]
fn a_transition_of_the_parallel_state_is_taken_once_403b() {
    on(&two_regions(|b| _ = b.from("p").stay().on("go").then(says("once"))), &["go"], "1 once");
}

#[test]
fn an_earlier_region_preempts_a_later_one_but_not_a_reaction_403c() {
    let blueprint = two_regions(|b| {
        b.from("x").to("out").on("one");
        b.from("r").stay().on("one").then(says("wrong"));
        b.from("a").to("b").on("one");
        b.from("b").to("out").on("two");
        b.from("x").to("y").on("two");
        b.from("l").stay().on("three").then(says("reacts"));
        b.from("x").to("out").on("three");
    });
    on(&blueprint, &["one", "two"], "1 -a, 1 +b, 1 -x, 1 -r, 1 -b, 1 -l, 1 -p, 1 +out");
    on(&blueprint, &["three"], "1 -x, 1 -r, 1 -a, 1 -l, 1 -p, 1 reacts, 1 +out");
}

#[test]
fn a_reaction_in_a_later_region_is_not_preempted_403c() {
    let blueprint = two_regions(|b| {
        b.from("a").to("out").on("go");
        b.from("x").stay().on("go").then(says("reacts"));
    });
    on(&blueprint, &["go"], "1 -x, 1 -r, 1 -a, 1 -l, 1 -p, 1 reacts, 1 +out");
}

#[test]
fn states_exit_inside_out_and_last_region_first_before_the_effect_404() {
    let blueprint = two_regions(|b| _ = b.from("p").to("out").on("go").then(says("effect")));
    on(&blueprint, &["go"], "1 -x, 1 -r, 1 -a, 1 -l, 1 -p, 1 effect, 1 +out");
}

#[test]
fn regions_that_move_together_exit_then_act_then_enter_405() {
    let blueprint = two_regions(|b| {
        b.from("x").to("y").after(0.1).then(says("second"));
        b.from("a").to("b").after(0.1).then(says("first"));
    });
    on(&blueprint, &[], "1 -x, 1 -a, 1 first, 1 second, 1 +b, 1 +y");
}

#[test]
fn states_enter_outside_in_and_first_region_first_after_the_effect_406() {
    let blueprint = two_regions(|b| {
        b.from("p").to("out").on("out");
        b.from("out").to("y").then(says("effect"));
    });
    let exits = "1 -x, 1 -r, 1 -a, 1 -l, 1 -p, 1 +out, 1 -out";
    on(&blueprint, &["out"], &format!("{exits}, 1 effect, 1 +p, 1 +l, 1 +a, 1 +r, 1 +y"));
}

#[test]
fn each_region_finishes_and_then_the_parallel_state_417_570() {
    let blueprint = two_regions(|b| {
        b.from("a").finish().on("one");
        b.from("x").finish().on("two");
        b.from("l").stay().when_finished().on("ask").then(says("l is done"));
        b.from("r").stay().when_finished().on("ask").then(says("r is done"));
        b.from("p").to("out").when_finished();
    });
    on(
        &blueprint,
        &["ask", "one", "ask", "two"],
        "1 -a, 1 l is done, 1 -x, 1 -r, 1 -l, 1 -p, 1 +out",
    );
}

#[test]
fn raised_events_are_tried_until_one_is_taken_before_any_that_was_sent_421() {
    let blueprint = chart(|b| {
        let busy = quiet("a")
            .on_enter(|_, it| _ = (it.send("sent"), it.raise("idle"), it.raise("raised")));
        states(b, [busy, quiet("right"), quiet("wrong")]);
        b.from("a").to("wrong").on("sent");
        b.from("wrong").to("a").on("idle");
        b.from("a").to("right").on("raised");
    });
    both_ways(&blueprint, |host| host.expect("0 +a, 0 -a, 0 +right"));
}

#[test]
fn a_transition_with_no_event_comes_before_any_event() {
    let blueprint = chart(|b| {
        states(b, ["a", "b", "c", "right", "wrong"].map(quiet));
        b.from("a").to("b").on("one");
        b.from("b").to("wrong").on("two");
        b.from("b").to("c");
        b.from("c").to("right").on("two");
    });
    on(&blueprint, &["one", "two"], "1 -a, 1 +b, 1 -b, 1 +c, 1 -c, 1 +right");
}

#[test]
fn a_transition_with_no_target_exits_nothing_503() {
    on(&two_regions(|b| _ = b.from("a").stay().on("go").then(says("effect"))), &["go"], "1 effect");
}

#[test]
fn a_transition_to_a_region_exits_the_parallel_state_504() {
    let blueprint = two_regions(|b| _ = b.from("l").to("l").on("go"));
    on(&blueprint, &["go"], "1 -x, 1 -r, 1 -a, 1 -l, 1 -p, 1 +p, 1 +l, 1 +a, 1 +r, 1 +x");
}

#[test]
fn a_transition_into_its_source_keeps_it_and_one_to_itself_does_not_505_506() {
    let blueprint = chart(|b| {
        region(b, "outer", &["a", "b"]);
        b.default("outer");
        b.from("outer").to("b").on("inward");
        b.from("outer").to("outer").on("itself");
    });
    on(&blueprint, &["inward", "itself"], "1 -a, 1 +b, 1 -b, 1 -outer, 1 +outer, 1 +a");
}

#[test]
fn a_condition_from_any_state_still_pins() {
    let blueprint = chart(|b| {
        b.nested("top", (), |b| {
            states(b, ["a", "b"].map(quiet));
            b.any().to("a").when(|_, _| true);
            b.any().to("b").on("go");
        });
        b.state("other", quiet("other"));
        b.default("top");
        b.any().to("top").when(|_, _| true);
        b.any().to("other").on("go");
    });
    on(&blueprint, &["go"], "");
}
