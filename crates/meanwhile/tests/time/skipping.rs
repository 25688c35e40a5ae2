use meanwhile::machine::{Next, State};
use meanwhile::{Motion, Pass, ease};

use crate::support::{Machine, Name, Script, World, states};

#[test]
fn a_skip_runs_all_of_the_code_in_one_frame_and_nothing_outside_moves() {
    cast!(|co|
        "scene" => {
            co.after(co.sleep(2), co.is_skipping()).await;
            co.after(co.tween_to(|it| &mut it.x, 7.0, 3), co.is_skipping()).await;
            co.typewriter("hi", 1.0, |it, text| it.say(format!("'{text}'"))).await;
            co.after(co.sleep_real(10), "real").await;
        },
        "outside" => co.after(co.sleep(0.25), "outside").await,
    )
    .check(|host| {
        host.start("scene");
        host.start_outside("outside");
        host.skip();
        host.assert_dump_has("skipping");
        host.expect(1, "1 false@2000, 1 true@5000, 1 '', 1 'h', 1 'hi', 1 real@17000");
        assert_eq!((host.world.x, host.is_skipping()), (7.0, false));
        assert_eq!((host.millis(host.root), host.millis(host.scene)), (100, 17_000));
        host.expect(2, "3 outside@300");
        assert_eq!(host.millis(host.scene), 17_200);
    });
}

#[test]
fn made_up_frames_have_four_passes_and_a_delta() {
    cast!(|co| "a" => {
        co.sleep(1).await;
        co.after(co.fixed_update(), "fixed").await;
        co.after(co.late_update(), "late").await;
        co.after(co.end_of_frame(), "end").await;
        while co.with(|it| it.x < 0.99) {
            co.next_frame().await;
            co.with(|it| it.x += co.delta());
        }
        co.say("there");
    })
    .check(|host| {
        host.start("a");
        host.skip();
        host.expect(1, "1 fixed@1017, 1 late@1017, 1 end@1017, 1 there@2017");
    });
}

#[test]
fn a_stay_gets_frames_and_a_machine_plays_to_its_end() {
    struct Walk;
    impl State<Name, World> for Walk {
        fn stay(&self, world: &mut World, machine: &Machine) -> Next<Name> {
            world.x += machine.delta();
            if world.x < 1.99 { Next::Stay } else { Next::To("bow") }
        }
    }
    let cast = cast!(|_co| "none" => ()).with_machine(|b| {
        states(b, &["wait", "bow"]);
        b.state("walk", Walk);
        b.from("wait").to("walk").after(5);
        b.from("bow").finish().after(1);
    });
    cast.check(|host| {
        host.start_machine();
        host.skip();
        host.expect(1, "0 +wait, 1 +bow");
        assert_eq!((host.millis(host.scene), host.scheduler.len()), (8000, 0));
    });
}

#[test]
fn conditions_are_checked_after_each_deadline() {
    cast!(|co|
        "watcher" => co.after(co.until(|it| it.flag), "seen").await,
        "blinker" => for flag in [true, false] {
            co.sleep(1).await;
            co.with(|it| it.flag = flag);
        },
    )
    .check(|host| {
        host.start("watcher");
        host.start("blinker");
        host.skip();
        host.expect(1, "1 seen@1000");
    });
}

#[test]
fn a_pause_holds_a_skip_and_a_scale_of_zero_does_not() {
    cast!(|co| "a" => co.after(co.sleep(5), "a").await).check(|host| {
        host.start("a");
        host.scheduler.set_scale(host.scene, 0.0);
        host.scheduler.set_paused(host.root, true);
        host.skip();
        host.expect(2, "");
        host.scheduler.set_paused(host.root, false);
        host.expect(1, "3 a@5000");
    });
}

#[test]
fn a_timeout_around_input_runs_out_and_a_bare_condition_waits() {
    cast!(|co| "a" => {
        co.after(co.timeout(3, co.until(|it| it.flag)), "timed out").await;
        co.after(co.until(|it| it.flag), "key").await;
        co.after(co.hear(), "bell").await;
        co.after(co.sleep(9), "end").await;
    })
    .check(|host| {
        host.start("a");
        host.skip();
        host.expect(3, "1 timed out@3000");
        host.world.flag = true;
        host.expect(1, "4 key@3300");
        host.scheduler.fire(host.world.bell, ());
        host.expect(1, "5 bell@3400, 5 end@12400");
    });
}

#[test]
fn a_skip_of_an_empty_scope_does_nothing_and_one_ends_with_its_last_coroutine() {
    cast!(|co| "a" => co.after(co.sleep(0.15), "a").await, "stuck" => co.hear().await).check(
        |host| {
            host.skip();
            host.start("a");
            host.expect(2, "2 a@200");

            let inner = host.inner_scope();
            let stuck = host.start_in(inner, "stuck");
            host.skip();
            host.frames(1);
            assert!(host.scheduler.is_skipping(inner));
            host.scheduler.stop(&mut host.world, stuck);
            assert!(!host.is_skipping());

            host.start_in(inner, "stuck");
            host.skip();
            host.scheduler.close(&mut host.world, inner);
            assert!(!host.is_skipping());
        },
    );
}

#[test]
fn turned_off_from_inside_it_ends_at_that_line() {
    cast!(|co|
        "choice" => {
            co.sleep(2).await;
            let scene = co.scope();
            co.ask(|remote| remote.set_skipping(scene, false));
            co.say(co.is_skipping());
            co.after(co.sleep(0.15), "played").await;
        },
        "other" => co.after(co.sleep_real(2.25), "other").await,
    )
    .check(|host| {
        host.start("choice");
        host.start("other");
        host.skip();
        host.expect(4, "1 false@2000, 3 played@2200, 4 other@2300");
    });
}

#[test]
fn the_root_can_be_skipped_and_its_time_goes_on_from_there() {
    cast!(|co| "a" => co.after(co.sleep(5), "a").await, "b" => {
        co.after(co.sleep(0.15), "b").await;
        co.after(co.fixed_update(), "fixed").await;
    })
    .check(|host| {
        host.start_outside("a");
        host.scheduler.set_skipping(host.root, true);
        host.expect(1, "1 a@5000");
        host.start("b");
        host.expect(3, "3 b@5200, 4 fixed@5220");
    });
}

#[test]
fn an_inner_skip_goes_on_when_the_outer_one_is_turned_off() {
    cast!(|co|
        "outer" => {
            co.sleep(1).await;
            let scene = co.scope();
            co.ask(|remote| remote.set_skipping(scene, false));
            co.after(co.sleep(0.25), "outer").await;
        },
        "inner" => for _ in 0..2 { co.after(co.sleep(0.75), "inner").await },
    )
    .check(|host| {
        let inner = host.inner_scope();
        host.start("outer");
        host.start_in(inner, "inner");
        host.scheduler.set_skipping(inner, true);
        host.skip();
        host.expect(4, "1 inner@750, 1 inner@1500, 4 outer@1300");
    });
}

#[test]
fn a_scope_may_close_in_its_own_skip() {
    cast!(|co|
        "closer" => {
            co.sleep(1).await;
            let scene = co.scope();
            co.ask(|remote| remote.close(scene));
        },
        "other" => {
            let _guard = co.defer(|it| it.say("cleanup"));
            co.tween(9, ease::linear, |_, _| ()).await;
        },
        "outside" => co.after(co.next_frames(2), "outside").await,
    )
    .check(|host| {
        host.start("closer");
        host.start("other");
        host.start_outside("outside");
        host.skip();
        host.expect(2, "1 cleanup, 2 outside@200");
        host.skip();
        assert!(!host.is_skipping() && host.scheduler.is_empty());
    });
}

#[test]
fn an_outsider_that_a_skip_wakes_keeps_to_real_frames() {
    cast!(|co|
        "ringer" => {
            co.sleep(1).await;
            let bell = co.with(|it| it.bell);
            co.ask(|remote| remote.fire(bell, ()));
            co.after(co.next_frames(30), "rung").await;
        },
        "outside" => {
            co.after(co.hear(), co.is_skipping()).await;
            co.after(co.late_update(), "late").await;
            co.after(co.next_frame(), "frame").await;
            co.after(co.sleep(0.1), "slept").await;
        },
        "tween" => {
            co.hear().await;
            co.tween(0.2, ease::linear, |it, share| it.say(share)).await;
        },
    )
    .check(|host| {
        host.start("ringer");
        host.start_outside("outside");
        host.start_outside("tween");
        host.skip();
        host.expect(1, "1 false@100, 1 0, 1 rung@1500, 1 late@100");
        host.expect(2, "2 0.5, 2 frame@200, 3 1, 3 slept@300");
    });
}

#[test]
fn a_scope_that_has_another_scale_keeps_it_in_a_skip() {
    cast!(|co|
        "slow" => co.after(co.sleep(1), "slow").await,
        "usual" => co.after(co.sleep(1.5), "usual").await,
    )
    .check(|host| {
        let inner = host.inner_scope();
        host.scheduler.set_scale(inner, 0.5);
        host.start_in(inner, "slow");
        host.start("usual");
        host.skip();
        host.expect(1, "1 usual@1500, 1 slow@1000");
    });
}

#[test]
fn a_tween_in_a_chosen_pass_arrives() {
    cast!(|co| "a" => for pass in [Pass::Fixed, Pass::Update, Pass::Late] {
        co.after(co.tween_to(|it| &mut it.x, 3.0, Motion::over(1).in_pass(pass)), "there").await;
    })
    .check(|host| {
        host.start("a");
        host.skip();
        host.expect(1, "1 there@1000, 1 there@2000, 1 there@3000");
    });
}

#[test]
fn a_durable_body_replays_what_is_skipping_said() {
    cast!(|co| "a" => {
        co.sleep(1).await;
        let (was_skipping, scene) = (co.is_skipping(), co.scope());
        co.ask(|remote| remote.set_skipping(scene, false));
        co.after(co.next_frames(2), was_skipping).await;
    })
    .check(|host| {
        host.start("a");
        host.skip();
        host.expect(3, "3 true@1200");
    });
}

#[test]
fn is_skipping_works_in_closures_so_a_skip_passes_any_key() {
    cast!(|co| "a" => {
        let _last = co.defer(move |it| it.say(co.is_skipping()));
        co.until(|it| co.is_skipping() || it.flag).await;
        co.tween(1, ease::linear, |it, _| it.count += u32::from(!co.is_skipping())).await;
    })
    .check(|host| {
        host.start("a");
        host.frames(2);
        host.skip();
        host.expect(1, "3 true");
        assert_eq!(host.world.count, 0);
    });
}

#[test]
fn a_hit_stop_inside_a_skip_takes_its_time() {
    cast!(|co|
        "stop" => {
            co.sleep(0.5).await;
            let inner = co.with(|it| it.scene);
            let _stop = co.pause_guard(inner);
            co.sleep(2).await;
        },
        "actor" => co.after(co.tween_to(|it| &mut it.x, 1.0, 1), "actor").await,
        "clock" => for _ in 0..2 { co.after(co.sleep(1.6), "clock").await },
    )
    .check(|host| {
        host.world.scene = host.inner_scope();
        host.start("stop");
        host.start("clock");
        host.start_in(host.world.scene, "actor");
        host.skip();
        host.expect(1, "1 clock@1600, 1 actor@1000, 1 clock@3200");
    });
}

#[test]
fn a_tween_that_loses_a_race_is_left_about_where_play_would_leave_it() {
    cast!(|co| "a" => _ = co.timeout(1.01, co.tween_to(|it| &mut it.x, 4.0, 4)).await).check(
        |host| {
            host.start("a");
            host.skip();
            host.frames(1);
            assert!((host.world.x - 1.0).abs() < 0.001, "{}", host.world.x);
        },
    );
}

#[test]
fn a_coroutine_deep_in_a_skip_can_end_it() {
    let cast = cast!(|co| "choice" => {
        co.sleep(5).await;
        co.end_skip();
        co.after(co.sleep(0.2), "chosen").await;
    });
    cast.check(|host| {
        let inner = host.inner_scope();
        host.start_in(inner, "choice");
        host.skip();
        host.expect(3, "3 chosen@5200");
    });
}
