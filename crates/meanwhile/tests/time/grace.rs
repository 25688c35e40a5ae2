//! Graceful stops, and the time that a wait has left.

use meanwhile::machine::Next;

use crate::support::{Cast, Host, Mode, Script, states};

fn cast() -> Cast {
    cast!(|co|
        "polite" => {
            co.branch(async |co| co.after(co.asked_to_stop(), "branch").await);
            co.after(co.asked_to_stop(), "asked").await;
            co.after(co.asked_to_stop(), co.is_asked_to_stop()).await;
            co.after(co.sleep(0.2), "done").await;
        },
        "deaf" => {
            let _guard = co.defer(|it| it.say("stopped"));
            co.hear().await;
        },
        "timed" => {
            co.timeout(0.5, co.sleep(0.3)).await;
            co.tween_to(|it| &mut it.x, 1.0, 0.2).await;
            co.hear().await;
        },
    )
}

#[test]
fn the_request_stays_set_and_reaches_branches() {
    cast().check(|host| {
        let polite = host.start("polite");
        host.frames(1);
        assert!(host.scheduler.stop_gracefully(polite, 1));
        host.assert_dump_has("asked to stop");
        host.expect(3, "2 branch@200, 2 asked@200, 2 true@200, 4 done@400");
        assert!(!host.scheduler.stop_gracefully(polite, 1));
    });
}

#[test]
fn the_shortest_grace_runs_out_in_real_time_even_in_a_pause() {
    cast().check(|host| {
        let deaf = host.start("deaf");
        host.scheduler.set_paused(host.root, true);
        for grace in [9.0, 0.25, 5.0] {
            host.scheduler.stop_gracefully(deaf, grace);
        }
        host.expect(4, "3 stopped");
    });
}

#[test]
fn a_grace_is_skipped_with_its_coroutine() {
    cast().check(|host| {
        let deaf = host.start("deaf");
        host.scheduler.stop_gracefully(deaf, 5);
        host.skip();
        host.expect(1, "1 stopped");
    });
}

#[test]
fn a_negative_grace_is_none_and_an_infinite_one_never_runs_out() {
    cast().check(|host| {
        for grace in [-1.0, f64::INFINITY] {
            let deaf = host.start("deaf");
            host.scheduler.stop_gracefully(deaf, grace);
        }
        host.skip();
        host.expect(3, "1 stopped");
    });
}

#[test]
#[should_panic = "NaN"]
fn a_grace_of_nan_panics() {
    let mut host = cast().host(Mode::Plain);
    let deaf = host.start("deaf");
    host.scheduler.stop_gracefully(deaf, f32::NAN);
}

#[test]
fn the_request_reaches_a_machines_states() {
    let cast = cast().with_machine(|b| {
        b.default("a");
        b.durable("a", 1, async |co, _| {
            co.after(co.asked_to_stop(), "asked").await;
            Next::Finish
        });
    });
    cast.check(|host| {
        let machine = host.start_machine();
        host.frames(1);
        host.scheduler.stop_gracefully(machine, 9);
        host.expect(1, "2 asked@200");
        assert!(host.scheduler.is_empty());
    });
}

#[test]
fn a_state_that_holds_can_await_something_wanting_it_to_leave() {
    let cast = cast().with_machine(|b| {
        states(b, &["idle", "next"]);
        let aim = b.durable("aim", 1, async |co, machine| {
            co.after(machine.asked_to_leave(), "asked").await;
            co.sleep(0.2).await;
            Next::Stay
        });
        aim.holds();
        b.from("idle").to("aim").after(0.1);
        b.from("aim").to("next").on("go");
    });
    cast.check(|host| {
        host.start_machine();
        host.expect(3, "0 +idle");
        host.machine().send("go");
        host.expect(3, "4 asked@400, 6 +next");
    });
}

fn millis_left(host: &mut Host, handle: meanwhile::Handle) -> [Option<u128>; 5] {
    [(); 5].map(|()| (host.frames(1), host.scheduler.time_left(handle)).1.map(|it| it.as_millis()))
}

#[test]
fn time_left_is_that_of_the_first_timed_wait_to_end() {
    for is_exact in [false, true] {
        cast().check(|host| {
            host.scheduler.set_exact_time(host.scene, is_exact);
            let timed = host.start("timed");
            assert_eq!(
                millis_left(host, timed),
                [Some(200), Some(100), Some(200), Some(100), None]
            );
        });
    }
}

#[test]
fn time_left_is_on_the_scopes_clock_and_knows_a_machines_after() {
    let cast = cast().with_machine(|b| {
        states(b, &["a"]);
        b.from("a").finish().after(0.2);
    });
    cast.check(|host| {
        host.scheduler.set_scale(host.scene, 0.5);
        let machine = host.start_machine();
        assert_eq!(millis_left(host, machine), [Some(150), Some(100), Some(50), None, None]);
    });
}
