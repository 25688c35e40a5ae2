use meanwhile::ease;
use meanwhile::machine::{Next, State};

use crate::support::{Cast, Host, Machine, Name, Script, World, states};

/// Plays a second at each frame rate, and asserts the effects.
#[track_caller]
fn check(cast: &Cast, begin: impl Fn(&mut Host), wanted: &str) {
    for hertz in [7, 24, 60, 144] {
        cast.check(|host| {
            host.scheduler.set_follows_fixed_clock(host.scene, true);
            begin(host);
            host.assert_dump_has("on the fixed clock");
            (0..hertz).for_each(|_| host.step(1.0 / f64::from(hertz)));
            assert_eq!(host.effects().join(", "), wanted, "{hertz} Hz, {:?}", host.mode);
        });
    }
}

#[test]
fn timers_tweens_and_conditions_fall_on_the_same_steps_at_any_frame_rate() {
    let cast = cast!(|co|
        "a" => {
            co.after(co.sleep(0.25), "slept").await;
            co.tween(0.04, ease::linear, |it, share| it.say(share)).await;
            co.after(co.interval(0.03).tick(), "tick").await;
            co.with(|it| it.flag = true);
        },
        "b" => co.after(co.until(|it| it.flag), "seen").await,
    );
    let begin = |host: &mut Host| _ = (host.start("a"), host.start("b"));
    check(&cast, begin, "slept@260, 0, 0.5, 1, tick@340, seen@360");
}

#[test]
fn with_exact_time_as_well_nothing_is_rounded_to_a_step() {
    let cast = cast!(|co| "a" => for _ in 0..3 { co.after(co.sleep(0.015), "a").await });
    check(&cast, |host| _ = (host.be_exact(), host.start("a")), "a@15, a@30, a@45");
}

#[test]
fn a_machines_afters_stays_and_events_fall_on_the_same_steps() {
    struct Count;
    impl State<Name, World> for Count {
        fn stay(&self, world: &mut World, machine: &Machine) -> Next<Name> {
            world.say(format!("stay {} {}", world.count, machine.delta()));
            Next::Stay
        }
    }
    let cast = cast!(|co|
        "steps" => for _ in 0..50 {
            co.fixed_update().await;
            co.with(|it| it.count += 1);
        },
        "sender" => {
            co.sleep(0.5).await;
            let machine = co.with(|it| it.handle);
            co.ask(|remote| _ = remote.machine::<Name, ()>(machine).unwrap().send("go"));
        },
    )
    .with_machine(|b| {
        states(b, &["a", "c"]);
        b.state("b", Count);
        b.durable("d", 1, async |co, _| {
            co.say("d");
            Next::Finish
        });
        b.from("a").to("b").after(0.26);
        b.from("b").to("c").after(0.05);
        b.from("c").to("d").on("go");
    });
    let begin = |host: &mut Host| {
        _ = (host.start_outside("steps"), host.start_machine(), host.start("sender"))
    };
    check(&cast, begin, "+a, stay 14 0.02, stay 14 0.02, +c, d@500");
}

#[test]
fn what_the_host_sends_between_frames_comes_in_the_next_step() {
    let cast = cast!(|co| "a" => co.after(co.hear(), "bell").await).with_machine(|b| {
        states(b, &["a"]);
        b.durable("b", 1, async |co, _| {
            co.say("b");
            Next::Finish
        });
        b.from("a").to("b").on("go");
    });
    let begin = |host: &mut Host| {
        host.start("a");
        host.start_machine();
        host.scheduler.fire(host.world.bell, ());
        host.machine().send("go");
    };
    check(&cast, begin, "+a, bell@20, b@20");
}

#[test]
fn a_wait_under_way_keeps_its_time_left_when_the_clock_is_changed() {
    cast!(|co| "a" => for _ in 0..2 { co.after(co.sleep(0.25), "a").await }).check(|host| {
        host.start("a");
        host.frames(1);
        host.scheduler.set_follows_fixed_clock(host.scene, true);
        host.expect(2, "3 a@260");
        host.scheduler.set_follows_fixed_clock(host.scene, false);
        host.expect(3, "6 a@600");
    });
}

#[test]
fn the_root_refuses_it_and_the_roots_scale_slows_it() {
    cast!(|co| "a" => co.after(co.sleep(0.05), "a").await).check(|host| {
        host.scheduler.set_follows_fixed_clock(host.root, true);
        host.scheduler.set_scale(host.root, 0.5);
        host.scheduler.set_follows_fixed_clock(host.scene, true);
        host.start("a");
        host.start_outside("a");
        host.expect(2, "1 a@50, 2 a@60");
    });
}

#[test]
fn it_can_be_skipped() {
    let cast = cast!(|co| "a" => {
        co.after(co.tween(3, ease::linear, |_, _| ()), "skipped").await;
        let scene = co.scope();
        co.ask(|remote| remote.set_skipping(scene, false));
        co.after(co.sleep(0.05), "played").await;
    });
    check(&cast, |host| _ = (host.start("a"), host.skip()), "skipped@3000, played@3060");
}

#[test]
fn a_pause_counts_from_the_next_step_at_any_frame_rate() {
    let play = |hertz: u32| {
        let (mut scheduler, mut log) = (meanwhile::Scheduler::<Vec<u128>>::new(), vec![]);
        let outer = scheduler.new_scope(scheduler.root());
        scheduler.set_follows_fixed_clock(outer, true);
        let (inner, remote) = (scheduler.new_scope(outer), scheduler.remote());
        scheduler.start_in(inner, &mut log, async move |co| {
            for _ in 0..4 {
                co.sleep(0.1).await;
                co.with(|log| log.push(remote.time(outer).unwrap().now.as_millis()));
            }
        });
        scheduler.start_in(outer, &mut log, async move |co| {
            co.sleep(0.14).await;
            let _hit_stop = co.pause_guard(inner);
            co.sleep(0.16).await;
        });
        (0..hertz).for_each(|_| scheduler.frame(&mut log, 1.0 / f64::from(hertz)));
        log
    };
    assert_eq!([4, 24, 50, 144].map(play), [[100, 360, 460, 560]; 4]);
}
