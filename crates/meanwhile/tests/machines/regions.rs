//! Parallel regions.

use crate::support::*;

const ENTERED: &str = "0 +p, 0 +legs, 0 +walk, 0 +arms, 0 +low, 0 +head, 0 +look";

/// `p` has three regions, and `dead` is outside it.
fn soldier(transitions: impl FnOnce(&mut Builder)) -> Blueprint {
    build(|b| {
        b.parallel("p", quiet("p"), |b| {
            region(b, "legs", &["walk", "run", "trip"]);
            region(b, "arms", &["low", "aim"]);
            region(b, "head", &["look", "duck"]);
        });
        b.state("dead", quiet("dead"));
        b.default("p");
        transitions(b);
    })
}

#[test]
fn they_enter_in_order_and_exit_in_reverse() {
    both_ways(&soldier(|_| ()), |host| {
        host.expect(ENTERED);
        let machine = host.machine();
        assert_eq!(machine.path(), [&"p", &"legs", &"walk", &"arms", &"low", &"head", &"look"]);
        assert_eq!((machine.current(), machine.current_in(&"arms")), (Some(&"p"), Some(&"low")));
        host.stop_machine();
        host.expect_end("0 -look, 0 -head, 0 -low, 0 -arms, 0 -walk, 0 -legs, 0 -p");
    });
}

#[test]
fn a_change_into_one_region_enters_all_and_then_changes_only_that() {
    both_ways(&observed(&soldier(|_| ())), |host| {
        host.change("dead");
        host.frames(1);
        host.world.trace.clear();
        assert_eq!(host.machine().current_in(&"arms"), None);
        host.change("aim");
        host.after(
            1,
            "2 -dead, 2 +p, 2 +legs, 2 +walk, 2 +arms, 2 +aim, 2 +head, 2 +look, 2 dead>p",
        );
        host.change("run");
        host.after(1, "3 -walk, 3 +run, 3 walk>run");
    });
}

#[test]
fn each_region_takes_an_event_once() {
    let blueprint = soldier(|b| {
        b.from("look").to("duck").on("shot");
        b.from("walk").to("run").on("shot");
        b.from("run").to("trip").on("shot");
        b.from("legs").to("trip").on("shot");
        b.from("p").to("dead").on("shot");
    });
    both_ways(&blueprint, |host| {
        host.expect(ENTERED);
        host.send("shot");
        host.after(2, "1 -look, 1 +duck, 1 -walk, 1 +run");
    });
}

#[test]
fn a_transition_from_further_out_takes_it_for_all() {
    let blueprint = soldier(|b| {
        b.from("p").stay().on("shot").then(says("armour"));
        b.from("walk").to("run").on("shot");
    });
    both_ways(&blueprint, |host| {
        host.send("shot");
        host.after(2, &format!("{ENTERED}, 1 armour"));
    });
}

#[test]
fn events_reach_every_region_in_the_order_sent() {
    let blueprint = soldier(|b| {
        b.from("walk").to("run").on("second");
        b.from("aim").to("low").on("second");
        b.from("low").to("aim").on("first");
    });
    both_ways(&blueprint, |host| {
        host.expect(ENTERED);
        ["second", "first", "second"].into_iter().for_each(|it| host.send(it));
        host.after(2, "1 -walk, 1 +run, 1 -low, 1 +aim, 1 -aim, 1 +low");
    });
}

#[test]
fn all_are_entered_before_an_event_is_offered() {
    let blueprint = build(|b| {
        b.parallel("p", (), |b| {
            b.nested("l", (), |b| {
                states(b, [quiet("a").on_enter(|_, it| _ = it.send("go")), quiet("b")])
            });
            b.nested("r", (), |b| states(b, ["x", "y"].map(quiet)));
        });
        b.default("p");
        b.from("a").to("b").on("go");
        b.from("x").to("y").on("go");
    });
    both_ways(&blueprint, |host| host.expect("0 +a, 0 +x, 0 -a, 0 +b, 0 -x, 0 +y"));
}

#[test]
fn leaving_in_the_middle_of_a_dispatch_exits_all_once() {
    for (target, then) in [("dead", "1 +dead".to_owned()), ("p", ENTERED.replace('0', "1"))] {
        let blueprint = soldier(|b| {
            b.from("walk").to("run").on("shot");
            b.from("low").to(target).on("shot");
            b.from("look").to("duck").on("shot");
            b.from("head").to("dead").on("shot");
        });
        both_ways(&blueprint, |host| {
            host.expect(ENTERED);
            host.send("shot");
            host.after(2, &format!("1 -walk, 1 +run, 1 -look, 1 -head, 1 -low, 1 -arms, 1 -run, 1 -legs, 1 -p, {then}"));
        });
    }
}

#[test]
fn it_finishes_when_all_have() {
    let blueprint = soldier(|b| {
        b.from("walk").finish().after(0.1);
        b.from("low").finish().after(0.3);
        b.from("head").finish().on("done");
        b.from("p").to("dead").when_finished();
    });
    both_ways(&blueprint, |host| {
        host.after(4, &format!("{ENTERED}, 1 -walk, 3 -low"));
        assert_eq!(host.machine().current_in(&"legs"), Some(&"legs"));
        host.send("done");
        host.after(1, "5 -look, 5 -head, 5 -arms, 5 -legs, 5 -p, 5 +dead");
    });
}

#[test]
fn a_push_in_a_region_covers_only_that_and_one_outside_covers_all() {
    let blueprint = soldier(|b| {
        b.from("walk").to("run").after(0.3);
        b.from("low").to("aim").after(0.3);
    });
    both_ways(&blueprint, |host| {
        host.change(Next::Push("trip"));
        host.after(1, &format!("{ENTERED}, 1 +trip"));
        host.change(Next::Push("dead"));
        host.after(5, "2 +dead");
        assert_eq!(host.machine().path(), [&"dead"]);
        host.change(Next::Pop);
        host.after(3, "7 -dead, 8 -low, 8 +aim");
        assert_eq!(
            host.machine().path(),
            [&"p", &"legs", &"trip", &"arms", &"aim", &"head", &"look"]
        );
        host.change(Next::Pop);
        host.after(4, "10 -trip, 12 -walk, 12 +run");
    });
}

fn holders() -> Blueprint {
    build(|b| {
        b.parallel("p", (), |b| {
            for [name, first, second] in [["l", "jump", "land"], ["r", "swing", "rest"]] {
                b.nested(name, (), |b| {
                    b.state(first, quiet(first)).holds();
                    b.state(second, quiet(second));
                    b.default(first);
                    b.from(first).to(second).on("next");
                });
            }
        });
        b.state("out", quiet("out"));
        b.default("p");
        b.from("p").to("out").on("leave");
    })
}

#[test]
fn a_hold_delays_only_its_own_region() {
    both_ways(&holders(), |host| {
        host.machine().ready_in(&"r");
        host.send("next");
        host.after(2, "0 +jump, 0 +swing, 1 -swing, 1 +rest");
        host.change("swing");
        host.after(1, "3 -rest, 3 +swing");
        host.machine().ready_in(&"r");
        host.machine().ready_in(&"l");
        host.after(2, "4 -jump, 4 +land");
    });
}

#[test]
fn leaving_waits_for_every_region_that_holds() {
    for ask in [|host: &Host| host.send("leave"), |host: &Host| host.change("out")] {
        both_ways(&holders(), |host| {
            ask(host);
            host.frames(1);
            host.change(Next::Force("land"));
            host.after(1, "0 +jump, 0 +swing, 2 -jump, 2 +land");
            host.machine().ready_in(&"r");
            host.after(1, "3 -swing, 3 -land, 3 +out");
        });
    }
}

#[test]
fn each_region_has_its_own_history() {
    let blueprint = build(|b| {
        b.parallel("p", (), |b| {
            b.nested("l", (), |b| {
                states(b, ["a", "b"].map(quiet));
                b.history();
            });
            b.nested("r", (), |b| states(b, ["x", "y"].map(quiet)));
        });
        b.state("out", ());
        b.default("p");
    });
    both_ways(&blueprint, |host| {
        ["b", "y", "out", "p"].into_iter().for_each(|it| host.change(it));
        host.after(1, "0 +a, 0 +x, 1 -a, 1 +b, 1 -x, 1 +y, 1 -y, 1 -b, 1 +b, 1 +x");
    });
}

#[test]
fn a_transition_in_one_region_does_not_cost_another_its_stay() {
    let blueprint = build(|b| {
        b.parallel("p", busy("p"), |b| {
            b.nested("l", (), |b| states(b, [busy("a").on_stay(|_, _| Next::To("b")), busy("b")]));
            b.nested("r", (), |b| {
                states(
                    b,
                    [busy("x").on_stay(|world, _| {
                        if world.frame == 2 { Next::To("out") } else { Next::Stay }
                    })],
                )
            });
            b.nested("s", (), |b| states(b, [busy("z")]));
        });
        b.state("out", ());
        b.default("p");
    });
    both_ways(&blueprint, |host| {
        host.after(1, "0 +p, 0 +a, 0 +x, 0 +z, 1 p, 1 a, 1 -a, 1 +b, 1 x, 1 z");
        host.after(2, "2 p, 2 b, 2 x, 2 -z, 2 -x, 2 -b, 2 -p");
    });
}

#[test]
fn bodies_run_side_by_side_and_this_state_is_their_own() {
    let (mut host, _) = Host::in_scope(&build(|b| {
        b.parallel("p", (), |b| {
            for (name, body, time) in [("l", "short", 0.2), ("r", "long", 0.4)] {
                b.nested(name, (), |b| {
                    let options = b.coroutine(body, async move |co, machine| {
                        let _guard = co.guard(body);
                        assert_eq!(machine.state_scope(), Some(co.scope()));
                        co.sleep(time).await;
                        machine.change(Next::Finish).unwrap();
                        machine.ready();
                        std::future::pending().await
                    });
                    options.holds();
                    b.default(body);
                });
            }
        });
        b.default("p");
        b.from("p").finish().when_finished();
    }));
    host.frames(5);
    host.expect_end("2 short, 4 long");
}

#[test]
fn regions_nest_and_an_exception_in_any_of_them_counts() {
    let blueprint = build(|b| {
        b.parallel("p", (), |b| {
            b.nested("l", (), |b| {
                b.parallel("q", (), |b| {
                    region(b, "q1", &["a", "b"]);
                    region(b, "q2", &["c", "d"]);
                });
                b.default("q");
            });
            region(b, "r", &["x", "y"]);
        });
        b.state("out", ());
        b.default("p");
        b.any_except(["a"]).to("out").on("go");
        for (from, to) in [("a", "b"), ("c", "d"), ("x", "y")] {
            b.from(from).to(to).on("go");
        }
    });
    both_ways(&blueprint, |host| {
        host.send("go");
        host.after(1, "0 +q1, 0 +a, 0 +q2, 0 +c, 0 +r, 0 +x, 1 -a, 1 +b, 1 -c, 1 +d, 1 -x, 1 +y");
        assert_eq!(host.machine().current_in(&"l"), Some(&"q"));
        host.send("go");
        host.after(1, "2 -y, 2 -r, 2 -d, 2 -q2, 2 -b, 2 -q1");
    });
}

#[test]
fn many_regions_can_each_move_at_once() {
    let blueprint = meanwhile::machine::Blueprint::<u32, ()>::build("m", |b| {
        b.parallel(0, (), |b| {
            for region in (1..=150).map(|it| it * 10) {
                b.nested(region, (), |b| {
                    b.state(region + 1, ());
                    b.state(region + 2, ());
                    b.default(region + 1);
                    b.any().to(region + 2).when(|_, _| true).reentering();
                });
            }
        });
        b.default(0);
    });
    let machine = blueprint.unwrap().start(&mut (), ()).unwrap();
    assert_eq!(machine.path().into_iter().filter(|&key| key % 10 == 2).count(), 150);
}

#[test]
fn a_wrong_definition_names_the_state() {
    let inside = |declare: fn(&mut Builder)| {
        refusal(|b| {
            b.parallel("p", (), declare);
            b.default("p");
        })
    };
    assert_eq!(inside(|_| ()), "`p` has no regions: add each with `nested`");
    assert_eq!(
        inside(|b| _ = b.state("a", ())),
        "`a` is directly in `p`, so it is a region: declare it with `nested`"
    );
    assert_eq!(
        inside(|b| b.history()),
        "`p` has regions, so it can have no `history`: call that in a region"
    );
    assert_eq!(
        inside(|b| b.default("a")),
        "`p` has regions, so it can have no `default`: call that in a region"
    );
    assert_eq!(
        inside(|b| _ = b.any().pop()),
        "`p` has regions, so it can have no `any`: call that in a region"
    );
    let crossing = inside(|b| {
        region(b, "l", &["a"]);
        region(b, "r", &["x"]);
        b.from("a").to("x");
    });
    assert!(crossing.starts_with("`a` and `x` are in different regions"), "{crossing}");
    let pushed = inside(|b| {
        region(b, "l", &["a"]);
        region(b, "r", &["x"]);
        b.from("a").push("r");
    });
    assert_eq!(pushed, "`r` is a region, so it cannot be pushed");
}

#[test]
fn they_show_in_the_dump_and_in_mermaid() {
    let blueprint = build(|b| {
        b.parallel("p", (), |b| {
            region(b, "l", &["a"]);
            region(b, "r", &["x"]);
        });
        b.default("p");
        b.from("x").stay().on_any::<Hit>(); // @hit
    });
    let (host, machine) = Host::in_scope(&blueprint);
    machine.send(Hit(1));
    let dump = with_marks(&host.scheduler.dump().to_string(), file!(), include_str!("regions.rs"));
    let lines: Vec<_> = dump.lines().skip(4).map(|line| &line[8..]).collect();
    let expected = [
        "in `p` for 0 s",
        "in region `l` for 0 s",
        "  in `a` for 0 s",
        "in region `r` for 0 s",
        "  in `x` for 0 s",
        "stay at @hit: on any Hit (sent)",
    ];
    assert_eq!(lines[lines.len() - 6..], expected, "{dump}");
    let expected = "stateDiagram-v2
    state p {
        state l {
            a
            [*] --> a
        }
        --
        state r {
            x
            [*] --> x
            x --> x: on any Hit, staying
        }
    }
    [*] --> p
";
    assert_eq!(blueprint.to_mermaid(), expected);
}

#[test]
fn ready_from_outside_reaches_the_regions_that_hold() {
    let blueprint = build(|b| {
        b.parallel("p", (), |b| {
            b.nested("arms", (), |b| {
                b.state("swing", ()).holds();
                b.state("idle", quiet("idle"));
                b.default("swing");
                b.from("swing").to("idle").after(0.1);
            });
            region(b, "legs", &["run"]);
        });
        b.default("p");
    });
    both_ways(&blueprint, |host| {
        host.after(2, "0 +legs, 0 +run");
        host.machine().ready();
        host.after(1, "3 +idle");
    });
}

#[test]
fn a_push_from_one_region_to_another_does_not_build() {
    let refusal = refusal(|b| {
        b.parallel("p", (), |b| {
            region(b, "l", &["a"]);
            region(b, "r", &["x", "y"]);
        });
        b.default("p");
        b.from("a").push("y").on("go");
    });
    assert!(refusal.contains("`a` and `y` are in different regions"), "{refusal}");
}

#[test]
fn regions_can_go_through_more_combinations_than_a_blueprint_remembers() {
    const BITS: u32 = 10;
    let blueprint = meanwhile::machine::Blueprint::<u32, ()>::build("counter", |b| {
        b.parallel(0, (), |b| {
            for bit in 0..BITS {
                let (off, on) = (100 + bit, 200 + bit);
                b.nested(1 + bit, (), |b| {
                    b.state(off, ());
                    b.state(on, ());
                    b.default(off);
                    b.from(off).to(on).on(bit);
                    b.from(on).to(off).on(bit).then(move |_, machine| _ = machine.raise(bit + 1));
                });
            }
        });
        b.default(0);
    });
    let mut machine = blueprint.unwrap().start(&mut (), ()).unwrap();
    for count in 1..2_u32 << BITS {
        machine.send(0_u32);
        machine.flush(&mut ()).unwrap();
        let read: u32 = (0..BITS).map(|bit| u32::from(machine.is_in(&(200 + bit))) << bit).sum();
        assert_eq!(read, count % (1 << BITS));
    }
}
