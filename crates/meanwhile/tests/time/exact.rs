use meanwhile::{Winner, ease};

use crate::support::{Mode, Script, states};

#[test]
fn a_hundred_tweens_take_150_frames_and_200_without_it() {
    let cast = cast!(|co| "tweens" => for _ in 0..100 {
        co.tween(0.025, ease::linear, |_, _| ()).await;
    });
    for (is_exact, frames) in [(true, 150), (false, 200)] {
        cast.check(|host| {
            host.scheduler.set_exact_time(host.scene, is_exact);
            host.start("tweens");
            while !host.scheduler.is_empty() {
                host.step(1.0 / 60.0);
            }
            assert_eq!(host.world.frame, frames);
        });
    }
}

#[test]
fn each_timed_wait_resumes_at_its_deadline_and_all_else_at_the_frames_time() {
    cast!(|co| "a" => {
        co.after(co.sleep(0.03), "sleep").await;
        co.after(co.timeout(0.04, co.until(|_| false)), "timeout").await;
        co.after(co.interval(0.05).tick(), "tick").await;
        co.after(co.tween(0.01, ease::linear, |_, _| ()), "tween").await;
        co.after(co.sleep(0.0), "zero").await;
        co.after(co.sleep_real(0.01), "real").await;
        co.after(co.sleep(-1.0), "less").await;
    })
    .check(|host| {
        host.be_exact();
        host.start("a");
        host.assert_dump_has("on exact time");
        host.expect(2, "1 sleep@30, 1 timeout@70, 2 tick@120, 2 tween@130");
        host.expect(3, "3 zero@300, 4 real@400, 5 less@500");
    });
}

#[test]
fn the_instant_passes_through_starts_handles_and_signals_but_only_in_exact_scopes() {
    cast!(|co|
        "ringer" => {
            co.sleep(0.01).await;
            co.after(co.branch(async |co| co.after(co.sleep(0.02), "branch").await), "joined").await;
            let bell = co.with(|world| world.bell);
            co.ask(|remote| remote.fire(bell, ()));
        },
        "inside" => co.after(co.hear(), "inside").await,
        "outside" => co.after(co.hear(), "outside").await,
    )
    .check(|host| {
        host.be_exact();
        host.start("inside"); host.start_outside("outside"); host.start("ringer");
        host.expect(1, "1 branch@30, 1 joined@30, 1 inside@30, 1 outside@100");
    });
}

#[test]
fn a_late_tick_runs_when_it_was_asked_for() {
    cast!(|co| "a" => {
        let mut beat = co.interval(0.02);
        co.sleep(0.05).await;
        co.say(beat.tick().await);
        co.say(beat.tick().await);
    })
    .check(|host| {
        host.be_exact();
        host.start("a");
        host.expect(1, "1 2@50, 1 1@60");
    });
}

#[test]
fn an_after_that_a_condition_delayed_counts_on_from_when_it_was_freed() {
    let cast = cast!(|_co| "none" => ()).with_machine(|b| {
        states(b, &["a", "b", "c"]);
        b.from("a").to("b").after(0.01).when(|world, _| world.flag);
        b.from("b").to("c").after(0.15);
    });
    cast.check(|host| {
        host.be_exact();
        host.start_machine();
        host.expect(2, "0 +a");
        host.world.flag = true;
        host.expect(3, "3 +b, 5 +c");
        assert_eq!(host.machine().time_in_state().as_millis(), 50);
    });
}

#[test]
fn deadlines_come_before_the_frames_waits_and_a_new_tween_gets_its_share() {
    cast!(|co|
        "frame" => co.after(co.next_frame(), "frame").await,
        "timed" => {
            co.after(co.sleep(0.05), "timed").await;
            co.tween(0.2, ease::linear, |world, share| world.say(share)).await;
        },
    )
    .check(|host| {
        host.be_exact();
        host.start("frame");
        host.start("timed");
        host.expect(3, "1 timed@50, 1 0, 1 frame@100, 1 0.25, 2 0.75, 3 1");
    });
}

#[test]
fn a_deadline_beats_a_condition_of_the_same_frame() {
    cast!(|co| "a" => {
        let winner = co.race((co.until(|world| world.flag), co.sleep(0.05))).await;
        co.say(matches!(winner, Winner::Second(())));
    })
    .check(|host| {
        host.be_exact();
        host.start("a");
        host.world.flag = true;
        host.expect(1, "1 true@50");
    });
}

#[test]
fn the_first_arm_wins_an_exact_tie_in_narrow_and_wide_races() {
    cast!(|co| "a" => for width in [2, 20] {
        // The first arm's last wait begins after all the others'.
        let arm = async |nth| match nth {
            0 => for _ in 0..3 { co.sleep(0.01).await },
            _ => co.sleep(0.03).await,
        };
        co.say(co.race((0..width).map(&arm).collect::<Vec<_>>()).await.0);
        co.after(co.all((0..width).map(&arm).collect::<Vec<_>>()), "all").await;
    })
    .check(|host| {
        host.be_exact();
        host.start("a");
        host.expect(2, "1 0@30, 1 all@60, 1 0@90, 2 all@120");
    });
}

#[test]
fn scopes_of_different_scales_take_turns_by_the_roots_time() {
    cast!(|co|
        "slow" => for _ in 0..2 { co.after(co.sleep(0.035), "slow").await },
        "fast" => for _ in 0..3 { co.after(co.sleep(0.1), "fast").await },
    )
    .check(|host| {
        host.be_exact();
        let inner = host.inner_scope();
        host.scheduler.set_scale(inner, 4.0);
        host.start("slow");
        host.start_in(inner, "fast");
        host.expect(1, "1 fast@100, 1 slow@35, 1 fast@200, 1 slow@70, 1 fast@300");
    });
}

#[test]
fn it_can_be_turned_on_and_off_under_a_wait() {
    cast!(|co| "a" => for _ in 0..3 { co.after(co.sleep(0.15), "a").await }).check(|host| {
        host.start("a");
        host.frames(1);
        host.be_exact();
        host.expect(1, "2 a@150");
        host.scheduler.set_exact_time(host.scene, false);
        host.expect(3, "3 a@300, 5 a@500");
    });
}

#[test]
fn a_pause_that_begins_at_a_deadline_never_turns_the_clock_back() {
    cast!(|co|
        "pauser" => {
            co.sleep(0.02).await;
            let scene = co.scope();
            co.ask(|remote| remote.set_paused(scene, true));
        },
        "a" => for _ in 0..3 { co.after(co.sleep(0.04), "a").await },
    )
    .check(|host| {
        host.be_exact();
        host.start("pauser");
        host.start("a");
        host.expect(3, "");
        host.scheduler.set_paused(host.scene, false);
        host.expect(1, "4 a@40, 4 a@80, 4 a@120");
    });
}

#[test]
fn a_push_and_a_pop_take_exactly_their_time_from_the_state_beneath() {
    let cast = cast!(|co| "sender" => {
        co.sleep(0.01).await;
        let machine = co.with(|it| it.handle);
        co.ask(|remote| _ = remote.machine::<&str, ()>(machine).unwrap().send("stun"));
        co.after(co.sleep(0.155), "before").await;
        co.after(co.sleep(0.01), "after").await;
    })
    .with_machine(|b| {
        b.default("work");
        b.durable("work", 1, async |co, _| {
            co.after(co.sleep(0.05), "worked").await;
            meanwhile::machine::Next::Finish
        });
        b.state("stunned", ());
        b.from("work").push("stunned").on("stun");
        b.from("stunned").pop().after(0.12);
    });
    cast.check(|host| {
        host.be_exact();
        host.start_machine();
        host.start("sender");
        host.expect(2, "2 before@165, 2 worked@50, 2 after@175");
    });
}

#[test]
fn a_machines_limit_counts_the_transitions_of_one_instant() {
    let cycle = |time: f64| {
        let cast = cast!(|_co| "none" => ()).with_machine(|b| {
            states(b, &["a", "b"]);
            b.from("a").to("b").after(time);
            b.from("b").to("a").after(time);
        });
        let mut host = cast.host(Mode::Plain);
        host.scheduler.set_logs_panics(false);
        host.be_exact();
        host.start_machine();
        host.frames(1);
        (host.world.trace.len(), host.scheduler.take_panics().len())
    };
    assert_eq!(cycle(0.0001), (1001, 0));
    assert!(cycle(0.0).1 > 0);
}
