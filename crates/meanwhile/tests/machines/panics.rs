//! A panic is reported, ends the machine, and leaves every enter matched by an exit.

use meanwhile::machine::ErrorKind;

use crate::support::*;

/// `p { a }` goes to `q { b }` in frame 1. The hooks named in `places` panic.
fn tree(places: &'static [Name]) -> Blueprint {
    let at =
        move |place| move |_: &mut World, _: &Machine| assert!(!places.contains(&place), "boom");
    let stay = move |place| {
        move |world: &mut World, machine: &Machine| {
            at(place)(world, machine);
            Next::Stay
        }
    };
    let blueprint = build(|b| {
        let a = quiet("a").on_enter(at("enter a")).on_exit(at("exit a"));
        b.nested("p", busy("p").on_exit(at("exit p")), |b| states(b, [a]));
        let q = quiet("q").on_enter(at("enter q")).on_stay(stay("stay q"));
        b.nested("q", q, |b| states(b, [quiet("b").on_stay(stay("stay b"))]));
        b.default("p");
        b.from("p").to("q").after(0.1).when(move |world, machine| {
            at("condition")(world, machine);
            true
        });
    });
    blueprint.observed(move |world, machine, change| match change.to {
        Some(&"b") => at("observer")(world, machine),
        None => at("last observer")(world, machine),
        Some(_) => (),
    })
}

#[track_caller]
fn assert_panics(places: &'static [Name], culprit: &str, trace: &str) {
    both_ways(&tree(places), |host| {
        host.frames(3);
        assert_eq!(host.errors(), [format!("{culprit} panicked: boom")]);
        host.expect_end(&format!("0 +p, 0 +a, {trace}"));
    });
}

#[test]
fn in_the_first_enter() {
    assert_panics(&["enter a"], "`enter` of state `a`", "0 -a, 0 -p");
}

#[test]
fn in_enter() {
    assert_panics(&["enter q"], "`enter` of state `q`", "1 -a, 1 -p, 1 +q, 1 -q");
}

#[test]
fn in_stay() {
    let entered = "1 -a, 1 -p, 1 +q, 1 +b, 1 q";
    assert_panics(&["stay q"], "`stay` of state `q`", &format!("{entered}, 1 -b, 1 -q"));
    assert_panics(&["stay b"], "`stay` of state `b`", &format!("{entered}, 1 b, 1 -b, 1 -q"));
}

#[test]
fn in_the_stay_of_a_lone_state() {
    both_ways(&build(|b| states(b, [quiet("a").on_stay(|_, _| panic!("boom"))])), |host| {
        host.frames(2);
        assert_eq!(host.errors(), ["`stay` of state `a` panicked: boom"]);
        host.expect_end("0 +a, 1 a, 1 -a");
    });
}

#[test]
fn in_exit() {
    assert_panics(&["exit a"], "`exit` of state `a`", "1 -a, 1 -p");
}

#[test]
fn in_a_condition() {
    assert_panics(&["condition"], "a condition", "1 -a, 1 -p");
}

#[test]
fn in_an_observer() {
    assert_panics(&["observer"], "an observer", "1 -a, 1 -p, 1 +q, 1 +b, 1 -b, 1 -q");
}

#[test]
fn in_everything_that_a_stop_runs() {
    let blueprint = tree(&["exit a", "exit p", "last observer"]);
    let culprits = ["`exit` of state `a`", "`exit` of state `p`", "an observer"];
    let errors = culprits.map(|culprit| format!("{culprit} panicked: boom"));
    let hosts = [(Host::by_hand(&blueprint), 1), (Host::in_scope(&blueprint).0, 3)];
    for (mut host, reported) in hosts {
        host.stop_machine();
        assert_eq!(host.errors(), errors[..reported]);
        host.expect_end("0 +p, 0 +a, 0 -a, 0 -p");
    }
}

#[test]
fn the_report_gives_the_states_line_and_tells_a_panic_from_an_error() {
    let blueprint = build(|b| {
        b.state("a", quiet("a").on_exit(|_, _| panic!("boom"))); // @state
        b.default("a");
    });
    let marked = |text: String| with_marks(&text, file!(), include_str!("panics.rs"));
    let text = "@state: machine `m`: `exit` of state `a` panicked: boom";
    let mut world = Host::new().world;
    let error = blueprint.start(&mut world, ()).unwrap().stop(&mut world).unwrap_err();
    assert_eq!((error.kind(), &*marked(error.to_string())), (ErrorKind::Panicked, text));

    let (mut host, machine) = Host::in_scope(&blueprint); // @start
    machine.change(Next::Pop).unwrap(); // @pop
    machine.change("a").unwrap();
    host.frames(1);
    let reports = host.scheduler.take_panics().into_iter().map(|it| marked(it.to_string()));
    let error = "@pop: machine `m`: there is nothing to pop: `a` was not pushed";
    assert_eq!(
        reports.collect::<Vec<_>>(),
        [
            format!("coroutine `m` started at @start failed: {error}"),
            format!("coroutine `m` started at @start panicked: {text}")
        ]
    );
}

/// Runs `body` as the state `a`, inside `p`. `next` is beside `p`.
fn with_body(body: impl AsyncFn(Co, MachineHandle) -> Next + 'static) -> Host {
    let blueprint = build(|b| {
        b.nested("p", quiet("p"), |b| {
            b.coroutine("a", body);
            b.default("a");
        });
        b.state("next", quiet("next"));
        b.default("p");
    });
    Host::in_scope(&blueprint).0
}

#[test]
fn in_a_body() {
    for frame in [0, 2] {
        let mut host = with_body(async move |co, machine| {
            let _guard = co.guard("cleanup");
            co.start(|co| co.hold("sibling"));
            co.until(|world| world.frame == frame).await;
            machine.change("next").unwrap();
            panic!("boom");
        });
        host.frames(2);
        let panics = host.scheduler.take_panics();
        let reports: Vec<_> = panics.iter().map(|it| (it.name(), it.message())).collect();
        assert_eq!(reports, [(Some("a"), "boom")]);
        host.expect_end(&format!("0 +p, {frame} cleanup, {frame} sibling, {frame} -p"));
    }
}

#[test]
fn in_a_cleanup_or_another_coroutine_of_the_state_the_machine_goes_on() {
    let mut host = with_body(async |co, _| {
        co.start(async |_| panic!("sibling"));
        let _guard = co.defer(|_| panic!("cleanup"));
        co.hold("held").await
    });
    host.change("next");
    host.frames(1);
    assert_eq!(host.errors(), ["sibling", "cleanup"]);
    host.expect("0 +p, 1 held, 1 -p, 1 +next");
}

#[test]
fn other_machines_are_unharmed() {
    let (mut host, _) = Host::in_scope(&tree(&["condition"]));
    host.start_machine(&build(|b| states(b, [busy("other")])));
    host.frames(2);
    assert_eq!(host.errors(), ["a condition panicked: boom"]);
    host.expect("0 +p, 0 +a, 0 +other, 1 -a, 1 -p, 1 other, 2 other");
}

#[test]
fn a_condition_that_a_hook_has_called_is_blamed_on_that_hook() {
    let blueprint = build(|b| {
        let asks = |world: &mut World, machine: &Machine| {
            machine.is_asked_to_leave(world);
            Next::Stay
        };
        b.state("a", quiet("a").on_stay(asks)).holds();
        b.state("b", ());
        b.default("a");
        b.from("a").to("b").when(|_, _| panic!("boom"));
    });
    both_ways(&blueprint, |host| {
        host.frames(2);
        assert_eq!(host.errors(), ["`stay` of state `a` panicked: boom"]);
    });
}
