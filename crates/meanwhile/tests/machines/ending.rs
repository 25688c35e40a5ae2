//! However a machine in a scope is ended, each state is exited once and nothing is left.

use crate::support::*;

type Ending = fn(&mut World);

// Each asks, through the remote, for the end of the machine that the host started.
const STOP: Ending = |it| _ = it.remote.stop(it.started.as_ref().unwrap().0.handle());
const CLOSE_OWN_SCOPE: Ending = |it| it.remote.close(it.started.as_ref().unwrap().0.scope());
const CLOSE_PARENT: Ending = |it| it.remote.close(it.started.as_ref().unwrap().1);
const STOP_ALL: Ending = |it| it.remote.stop_all(it.started.as_ref().unwrap().1);
const SHUT_DOWN: Ending = |it| it.remote.close(it.remote.root());
const ENDINGS: [Ending; 5] = [STOP, CLOSE_OWN_SCOPE, CLOSE_PARENT, STOP_ALL, SHUT_DOWN];

/// `p { a }` and `q { b }`, where `p` and `a` each run a coroutine. `at` says who calls `end`.
fn tree(at: Name, end: Ending) -> Blueprint {
    let at = move |place| {
        move |world: &mut World, _: &Machine| {
            if at == place {
                end(world);
            }
        }
    };
    let a = quiet("a").on_exit(at("exit a")).running(async |co| co.hold("a's over").await);
    let p = quiet("p").on_exit(at("exit p")).running(async |co| co.hold("p's over").await);
    let q = quiet("q").on_enter(at("enter q")).on_stay(move |world, machine| {
        at("stay q")(world, machine);
        Next::Stay
    });
    let blueprint = build(|b| {
        b.nested("p", p, |b| states(b, [a]));
        b.nested("q", q, |b| states(b, [busy("b").on_enter(at("enter b"))]));
        b.default("p");
        b.from("p").to("q").on("go").when(move |world, machine| {
            at("condition")(world, machine);
            true
        });
    });
    observed(&blueprint).observed(move |world, machine, change| {
        if change.to == Some(&"b") {
            at("observer")(world, machine);
        }
    })
}

#[test]
fn from_outside_the_coroutines_end_and_then_the_states_exit() {
    for end in ENDINGS {
        let (mut host, _) = Host::in_scope(&tree("nowhere", end));
        host.after(1, "0 +p, 0 +a, 0 >a");
        host.send("go");
        end(&mut host.world);
        host.scheduler.flush(&mut host.world);
        host.expect_end("1 a's over, 1 p's over, 1 -a, 1 -p, 1 a>");
        host.after(1, "");
    }
}

#[test]
fn from_a_hook_nothing_more_is_entered() {
    let left = "1 a's over, 1 -a, 1 p's over, 1 -p";
    let cases = [
        ("exit a", format!("{left}, 1 a>")),
        ("exit p", format!("{left}, 1 a>")),
        ("enter q", format!("{left}, 1 +q, 1 -q, 1 a>")),
        ("enter b", format!("{left}, 1 +q, 1 +b, 1 -b, 1 -q, 1 a>")),
        ("observer", format!("{left}, 1 +q, 1 +b, 1 a>b, 1 -b, 1 -q, 1 b>")),
        ("stay q", format!("{left}, 1 +q, 1 +b, 1 a>b, 2 q, 2 -b, 2 -q, 2 b>")),
    ];
    for (at, trace) in cases {
        for end in ENDINGS {
            let (mut host, _) = Host::in_scope(&tree(at, end));
            host.expect("0 +p, 0 +a, 0 >a");
            host.send("go");
            host.frames(3);
            host.expect_end(&trace);
        }
    }
}

#[test]
fn from_a_condition_its_transition_is_not_made() {
    let (mut host, _) = Host::in_scope(&tree("condition", CLOSE_PARENT));
    host.send("go");
    host.frames(1);
    host.expect_end("0 +p, 0 +a, 0 >a, 1 a's over, 1 p's over, 1 -a, 1 -p, 1 a>");
}

/// As any coroutine does that stops itself, it runs on to its next wait.
#[test]
fn from_the_states_own_body_the_exits_come_before_that_bodys_cleanup() {
    for end in ENDINGS {
        let (mut host, _) = Host::in_scope(&build(|b| {
            b.nested("p", quiet("p"), |b| {
                b.coroutine("a", async move |co, _| {
                    let _guard = co.guard("cleanup");
                    co.start(|co| co.hold("sibling"));
                    co.next_frame().await;
                    co.with(end);
                    co.say("runs on");
                    co.next_frame().await;
                    Next::To("p")
                });
                b.default("a");
            });
            b.default("p");
        }));
        host.frames(2);
        host.expect_end("0 +p, 1 sibling, 1 -p, 1 runs on, 1 cleanup");
    }
}

#[test]
fn from_a_bodys_first_line_or_its_cleanup() {
    for end in ENDINGS {
        for (target, trace) in [("first", "1 cleanup, 1 -p"), ("last", "1 cleanup, 2 -p")] {
            let (mut host, _) = Host::in_scope(&build(|b| {
                b.nested("p", quiet("p"), |b| {
                    b.state("idle", ());
                    b.state("never", quiet("never"));
                    b.default("idle");
                    b.coroutine("first", async move |co, _| {
                        co.with(end);
                        co.hold("cleanup").await
                    });
                    b.coroutine("last", async move |co, _| {
                        drop(co.guard("cleanup"));
                        let _guard = co.defer(end);
                        std::future::pending().await
                    });
                    b.from("last").to("never").after(0.1);
                });
                b.default("p");
            }));
            host.change(target);
            host.frames(3);
            host.expect_end(&format!("0 +p, {trace}"));
        }
    }
}

fn queue_start(host: &mut Host) {
    let blueprint = observed(&build(|b| states(b, ["a", "b"].map(quiet))));
    let machine = host.world.remote.start_machine_in(host.scope, &blueprint, ());
    assert_eq!((machine.current(), machine.has_ended()), (None, false));
    host.world.started = Some((machine, host.scope));
}

#[test]
fn a_queued_start_applies_in_order_with_what_follows_it() {
    for end in ENDINGS {
        let mut host = Host::new();
        queue_start(&mut host);
        host.change("b");
        end(&mut host.world);
        host.frames(1);
        host.expect_end("1 +a, 1 >a, 1 -a, 1 +b, 1 a>b, 1 -b, 1 b>");
    }
}

#[test]
fn a_queued_start_that_is_overtaken_by_its_end_enters_nothing() {
    for end in [STOP, CLOSE_OWN_SCOPE, CLOSE_PARENT, SHUT_DOWN] {
        let mut host = Host::new();
        host.world.remote.start(async move |co| co.with(end));
        queue_start(&mut host);
        host.frames(1);
        host.expect_end("");
    }
}

#[test]
fn a_start_in_a_closed_scope_has_ended_already() {
    let mut host = Host::new();
    host.scheduler.close(&mut host.world, host.scope);
    let machine = host.start_machine(&tree("nowhere", |_| ()));
    assert!(!host.scheduler.is_running(machine.handle()));
    host.expect_end("");
}

#[test]
fn shutdown_exits_every_machine_newest_first() {
    let mut host = Host::new();
    let machines = ["a", "b"].map(|name| host.start_machine(&build(|b| states(b, [busy(name)]))));
    host.scheduler.shutdown(&mut host.world);
    host.expect_end("0 +a, 0 +b, 0 -b, 0 -a");
    assert!(machines.iter().all(|machine| machine.has_ended()));
}

#[test]
fn a_handle_outlives_its_scheduler() {
    let (Host { scheduler, world, .. }, machine) = Host::in_scope(&tree("nowhere", |_| ()));
    drop(scheduler);
    assert_eq!(world.trace, ["0 +p", "0 +a", "0 >a"]);
    drop(world);
    machine.ready();
    machine.send("go");
    assert!(machine.has_ended() && machine.change("q").is_err());
}

#[test]
fn an_ended_machine_lets_go_of_its_subject() {
    let blueprint = meanwhile::machine::Blueprint::build("m", |b| {
        b.coroutine("a", async |co: Co, _| co.hold("cleanup").await);
        b.default("a");
    });
    let (mut host, subject) = (Host::new(), std::rc::Rc::new(()));
    host.scheduler.start_machine_in(
        host.scope,
        &mut host.world,
        &blueprint.unwrap(),
        subject.clone(),
    );
    assert_eq!(std::rc::Rc::strong_count(&subject), 2);
    host.scheduler.close(&mut host.world, host.scope);
    assert_eq!(std::rc::Rc::strong_count(&subject), 1);
    host.expect_end("0 cleanup");
}

#[test]
fn a_body_that_closes_its_own_scope_leaves_the_machine_running() {
    let blueprint = build(|b| {
        b.coroutine("a", async |co, _| {
            co.next_frame().await;
            co.with(|world| world.remote.close(co.scope()));
            co.next_frame().await;
            Next::Finish
        });
        b.state("b", quiet("b"));
        b.default("a");
        b.from("a").to("b").on("go");
    });
    for ends_on_close in [false, true] {
        let (mut host, _) = Host::in_scope(&blueprint);
        host.scheduler.set_ends_on_close(ends_on_close);
        host.after(2, "");
        host.send("go");
        host.after(1, "3 +b");
    }
}
