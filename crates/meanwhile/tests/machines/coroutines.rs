//! States that are coroutines, and what runs in a state's scope.

use crate::support::*;

#[test]
fn all_of_the_old_state_is_over_before_the_new_states_first_line() {
    let blueprint = build(|b| {
        b.coroutine("a", async |co, _| {
            let _guard = co.guard("cleanup");
            co.start(|co| co.hold("started"));
            co.branch(|co| co.hold("branch"));
            co.when(|_| true).repeat(async |co, ()| co.hold("trigger").await);
            co.remote().start_in(co.remote().new_scope(co.scope()), |co| co.hold("child scope"));
            co.sleep(0.2).await;
            Next::To("b")
        });
        b.coroutine("b", async |co, _| {
            co.say(format_args!("b with {}", co.remote().dump().coroutines().count()));
            Next::Finish
        });
        b.default("a");
    });
    let (mut host, _) = Host::in_scope(&observed(&blueprint));
    host.frames(2);
    host.expect_end(
        "0 >a, 2 branch, 2 cleanup, 2 child scope, 2 trigger, 2 started, 2 a>b, 2 b with 2, 2 b>",
    );

    let (mut host, _) = Host::in_scope(&blueprint);
    host.change("b");
    host.frames(1);
    host.expect_end("1 child scope, 1 trigger, 1 started, 1 branch, 1 cleanup, 1 b with 2");
}

/// A body that says its first line and its end.
fn body(b: &mut Builder, name: Name, end: Name) {
    b.coroutine(name, async move |co, _| {
        co.say(name);
        co.hold(end).await
    });
}

#[test]
fn a_state_that_is_only_passed_through_never_starts_its_body() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        body(b, "a", "a over");
        body(b, "b", "b over");
        body(b, "c", "c over");
        b.default("a");
        b.from("b").to("c");
    }));
    host.change("b");
    host.after(1, "0 a, 1 a over, 1 c");
    host.change("c");
    host.after(1, "2 c over, 2 c");
}

#[test]
fn a_body_that_was_covered_before_it_began_starts_after_the_pop() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        states(b, [quiet("a"), quiet("stun")]);
        body(b, "b", "b over");
        b.from("stun").pop().after(0.1);
    }));
    host.change("b");
    host.change(Next::Push("stun"));
    host.after(3, "0 +a, 1 -a, 1 +stun, 2 -stun, 2 b");
}

#[test]
fn a_change_by_the_body_applies_at_its_next_wait() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        b.coroutine("a", async |co, machine| {
            let _guard = co.guard("cleanup");
            co.late_update().await;
            machine.change("b").unwrap();
            co.say("asked");
            co.end_of_frame().await;
            co.say("too late");
            Next::Stay
        });
        b.state("b", quiet("b"));
        b.default("a");
    }));
    host.after(2, "1 asked, 1 cleanup, 1 +b");
}

#[test]
fn a_change_by_a_cleanup_waits_for_the_transition() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        b.coroutine("a", async |co, machine| {
            let _guard = co.defer(move |_| machine.change("c").unwrap());
            co.hold("cleanup").await
        });
        b.state("b", quiet("b"));
        b.state("c", quiet("c"));
        b.default("a");
    }));
    host.change("b");
    host.after(1, "1 cleanup, 1 +b, 1 -b, 1 +c");
}

#[test]
fn an_event_sent_by_a_bodys_first_line_is_handled_at_once() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        states(b, [quiet("menu"), quiet("credits"), quiet("failed")]);
        b.coroutine("loading", async |co, machine| {
            machine.send("fail");
            co.hold("gave up").await
        });
        b.any().to("loading").on("load");
        b.any().to("credits").on("roll");
        b.any().to("failed").on("fail");
    }));
    host.send("roll");
    host.send("load");
    host.after(2, "0 +menu, 1 -menu, 1 gave up, 1 +failed");
}

#[test]
fn a_body_that_returns_stay_leaves_its_scope_running() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        b.coroutine("a", async |co, machine| {
            co.when(|world| world.lower("go")).once(async move |_, ()| {
                machine.change(Next::Finish).unwrap();
            });
            co.say("set up");
            Next::Stay
        });
        b.default("a");
    }));
    host.after(2, "0 set up");
    host.world.raise("go");
    host.frames(1);
    host.expect_end("");
}

#[test]
fn a_change_by_another_coroutine_applies_before_the_next_one_resumes() {
    let (mut host, machine) = Host::in_scope(&build(|b| states(b, ["a", "b"].map(quiet))));
    host.start(async move |co| {
        co.next_frame().await;
        machine.change("b").unwrap();
        co.say("asked");
    });
    host.start(async |co| {
        co.next_frame().await;
        co.say("next");
    });
    host.after(1, "0 +a, 1 asked, 1 -a, 1 +b, 1 next");
}

#[test]
fn a_machine_can_be_awaited() {
    let blueprint = build(|b| {
        states(b, [quiet("a")]);
        b.from("a").finish().after(0.2);
    });
    let mut host = Host::new();
    host.start(async move |co| {
        co.start_machine(&blueprint, ()).handle().await;
        co.say("over");
    });
    host.frames(2);
    host.expect_end("0 +a, 2 -a, 2 over");
}

/// `outer` runs a machine of its own, whose state fires in every frame.
fn machine_in_a_state() -> Blueprint {
    let inner = build(|b| {
        let gun = quiet("gun").running(async |co| {
            let _guard = co.guard("ceased");
            loop {
                co.next_frame().await;
                co.say("shot");
            }
        });
        states(b, [gun, quiet("jammed")]);
        b.any().to("jammed").when(is("jam"));
    });
    build(|b| {
        let outer = quiet("outer").on_enter(move |world, machine| {
            world.remote.start_machine_in(machine.state_scope().unwrap(), &inner, ());
        });
        states(b, [outer, quiet("dead"), quiet("stun")]);
        b.any().to("dead").when(is("dead"));
    })
}

#[test]
fn a_machine_started_in_a_state_ends_with_it_and_is_checked_after_it() {
    let (mut host, _) = Host::in_scope(&machine_in_a_state());
    host.after(1, "0 +outer, 0 +gun, 1 shot");
    host.world.flags = vec!["jam", "dead"];
    host.after(2, "2 ceased, 2 -gun, 2 -outer, 2 +dead");
    assert_eq!(host.scheduler.len(), 1);
}

#[test]
fn a_machine_started_in_a_state_is_paused_and_stopped_with_it() {
    let (mut host, _) = Host::in_scope(&machine_in_a_state());
    host.change(Next::Push("stun"));
    host.world.raise("jam");
    host.after(2, "0 +outer, 0 +gun, 1 +stun");
    host.world.lower("jam");
    host.change(Next::Pop);
    host.after(2, "3 -stun, 4 shot");
    host.stop_machine();
    host.expect_end("4 ceased, 4 -gun, 4 -outer");
}

#[test]
fn a_machine_started_by_a_body_can_change_the_outer_one() {
    let report = busy("scout").on_stay(|world, _| {
        world.started.as_ref().unwrap().0.change("b").unwrap();
        Next::Stay
    });
    let inner = build(|b| states(b, [report]));
    let (mut host, _) = Host::in_scope(&build(|b| {
        b.coroutine("a", async move |co, _| {
            let _guard = co.guard("cleanup");
            co.start_machine(&inner, ()).handle().await;
            Next::Finish
        });
        b.state("b", quiet("b"));
        b.default("a");
    }));
    host.after(2, "0 +scout, 1 scout, 1 -scout, 1 cleanup, 1 +b");
}
