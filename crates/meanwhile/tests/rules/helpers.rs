//! Tasks, errors, intervals, animation, slots, slices, generators and background work.

use meanwhile::Generator;

use crate::support::{Co, Host, Script};

#[test]
fn a_task_tells_finished_stopped_and_panicked_apart() {
    let mut host = Host::new();
    host.start(async |co| {
        let [finished, stopped, panicked] = [1, 2, 3].map(|frames| {
            co.start_task(async move |co| {
                co.next_frames(frames).await;
                assert!(frames != 3, "boom");
                frames
            })
        });
        co.stop(stopped.handle());
        for task in [stopped, finished, panicked] {
            co.say(format!("{:?}", task.await));
        }
    });
    host.frames(3);
    assert_eq!(host.panics(), ["boom"]);
    host.expect_end("0 Err(Stopped), 1 Ok(1), 3 Err(Panicked)");
}

#[test]
fn an_error_from_a_fallible_body_is_reported_as_a_panic_is() {
    let mut host = Host::new();
    let line = line!() + 2;
    for outcome in [Ok("fine"), Err("no such level")] {
        host.scheduler.try_start(&mut host.world, async move |co| {
            let _guard = co.guard("cleanup");
            co.branch(|co| co.hold("branch"));
            co.next_frame().await;
            co.say(outcome?);
            Ok(())
        });
    }
    host.frames(1);
    let [error] = host.scheduler.take_panics().try_into().unwrap();
    assert_eq!((error.message(), error.is_error()), ("no such level", true));
    assert_eq!(error.started_at().line(), line);
    host.expect_end("1 fine, 1 branch, 1 cleanup, 1 branch, 1 cleanup");
}

#[test]
fn or_end_gives_the_value_or_ends_quietly() {
    let mut host = Host::new();
    host.start(async |co| {
        let _guard = co.guard("cleanup");
        for target in [Some("goblin"), None, Some("orc")] {
            co.say(co.or_end(target).await);
        }
    });
    host.expect_end("0 goblin, 0 cleanup");
}

#[test]
fn an_interval_keeps_its_beat_and_says_how_many_ticks_are_due() {
    let mut host = Host::new();
    host.start(async |co| {
        let mut beat = co.interval(0.25);
        for _ in 0..4 {
            co.say(format!("x{}", beat.tick().await));
        }
        co.sleep(0.9).await;
        co.say(format!("x{}", beat.tick().await));
    });
    host.frames(21);
    host.expect_end("3 x1, 5 x1, 8 x1, 10 x1, 20 x4");
}

#[test]
fn two_hundred_ticks_a_second_do_not_drift_at_thirty_hertz() {
    let mut host = Host::new();
    host.start(async |co| {
        let mut beat = co.interval(1.0 / 200.0);
        loop {
            let due = beat.tick().await;
            co.with(|world| world.count += due);
        }
    });
    for second in 1..=600 {
        (0..30).for_each(|_| host.step(1.0 / 30.0));
        assert_eq!(host.world.count, 200 * second);
    }
}

#[test]
fn a_tween_eases_each_frame_and_ends_on_exactly_one() {
    let mut host = Host::new();
    host.start(async |co| {
        co.tween(0.4, |t| t * t, |world, t| world.say(t)).await;
        co.tween(0.15, |_| 0.9, |world, t| world.say(t)).await;
        co.tween(0, |_| 0.9, |world, t| world.say(t)).await;
    });
    host.frames(7);
    host.expect_end("0 0, 1 0.0625, 2 0.25, 3 0.5625, 4 1, 4 0.9, 5 0.9, 6 1, 6 1");
}

#[test]
fn a_typewriter_reveals_whole_graphemes_at_its_rate() {
    let mut host = Host::new();
    host.start(async |co| {
        for (text, rate) in [("e\u{301}🇳🇴!", 5.0), ("abcde", 30.0), ("", 1.0)] {
            co.typewriter(text, rate, |world, shown| world.say(format!("[{shown}]"))).await;
        }
    });
    host.frames(9);
    host.expect_end(
        "0 [], 2 [e\u{301}], 4 [e\u{301}🇳🇴], 6 [e\u{301}🇳🇴!], 6 [], 7 [abc], 8 [abcde], 8 []",
    );
}

async fn play(co: Co, track: &'static str) {
    co.say(format!("play {track}"));
    co.branch(|co| co.hold("its branch"));
    co.hold(track).await;
}

#[test]
fn a_slot_ends_its_coroutine_before_it_starts_the_next() {
    let mut host = Host::new();
    let slot = host.scheduler.new_slot(host.root);
    host.scheduler.replace(slot, &mut host.world, |co| play(co, "a"));
    host.start(async move |co| _ = co.replace(slot, |co| play(co, "b")));
    host.expect("0 play a, 0 its branch, 0 a, 0 play b");
    host.world.remote.replace(slot, |co| play(co, "c"));
    host.frames(1);
    host.close(slot.scope());
    host.expect_end("1 its branch, 1 b, 1 play c, 1 its branch, 1 c");
}

#[test]
fn a_coroutine_that_replaces_itself_cleans_up_before_its_successor_starts() {
    let mut host = Host::new();
    let slot = host.scheduler.new_slot(host.root);
    host.scheduler.replace(slot, &mut host.world, async move |co| {
        let _guard = co.guard("cleanup");
        co.next_frame().await;
        co.replace(slot, async |co| co.say("successor"));
        co.say("runs on");
        co.after(co.next_frame(), "survived").await;
    });
    host.frames(2);
    host.expect_end("1 runs on, 1 cleanup, 1 successor");
}

#[test]
fn a_name_given_from_outside_appears_in_reports() {
    let mut host = Host::new();
    let scope = host.scope();
    let handle = host.start_in(scope, async |co| {
        co.next_frame().await;
        panic!("boom");
    });
    host.scheduler.set_name(handle, format!("enemy {}", 7));
    host.frames(1);
    let [panic] = host.scheduler.take_panics().try_into().unwrap();
    assert_eq!((panic.name(), panic.scope()), (Some("enemy 7"), scope));
}

#[test]
fn a_time_slice_waits_a_frame_only_when_its_budget_is_spent() {
    let mut host = Host::new();
    for (budget, steps) in [(0.0, 3), (f64::INFINITY, 30_000)] {
        host.start(async move |co| {
            let mut slice = co.time_slice(budget);
            for _ in 0..steps {
                slice.check().await;
            }
            co.say(format!("{steps} steps"));
        });
    }
    host.frames(4);
    host.expect_end("0 30000 steps, 3 3 steps");
}

#[test]
fn a_generator_runs_only_as_far_as_it_is_stepped() {
    let trace = &std::cell::RefCell::new(vec![]);
    let mut numbers = Generator::new(async move |out| {
        for number in 1..=2 {
            trace.borrow_mut().push(format!("make {number}"));
            out.give(number).await;
        }
        trace.borrow_mut().push("end".into());
    });
    assert!(trace.borrow().is_empty());
    for _ in 0..4 {
        let next = numbers.next();
        trace.borrow_mut().push(format!("{next:?}"));
    }
    assert_eq!(*trace.borrow(), ["make 1", "Some(1)", "make 2", "Some(2)", "end", "None", "None"]);
}

#[test]
fn a_generator_may_be_endless() {
    let squares = Generator::new(async |out| {
        for number in 0_u64.. {
            out.give(number * number).await;
        }
    });
    assert_eq!(squares.skip(100_000).take(2).collect::<Vec<_>>(), [10_000_000_000, 10_000_200_001]);
}

#[cfg(feature = "threads")]
mod background {
    use std::sync::mpsc::channel;

    use crate::support::{Host, Script};

    /// A thread takes as many frames as it takes, so these are left out of the trace's count.
    fn run_to_the_end(host: &mut Host) {
        while !host.scheduler.is_empty() {
            host.scheduler.frame(&mut host.world, 0.1);
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_job_reports_progress_and_then_its_value() {
        let mut host = Host::new();
        let ((halfway, reached), (go_on, allowed)) = (channel(), channel());
        host.start(async move |co| {
            let job = co.background(move |worker| {
                worker.set_progress(0.5);
                halfway.send(()).unwrap();
                allowed.recv().unwrap()
            });
            co.next_frame().await;
            co.say(job.progress());
            co.say(format!("{:?}", job.await));
        });
        reached.recv().unwrap();
        host.frames(2);
        go_on.send(42).unwrap();
        run_to_the_end(&mut host);
        host.expect_end("1 0.5, 2 Ok(42)");
    }

    #[test]
    fn stopping_the_waiter_sets_the_cancel_flag() {
        let mut host = Host::new();
        let ((report, flags), (go_on, allowed)) = (channel(), channel());
        let waiter = host.start(|co| {
            let job = co.background(move |worker| {
                report.send(worker.is_cancelled()).unwrap();
                let () = allowed.recv().unwrap();
                report.send(worker.is_cancelled()).unwrap();
            });
            co.after(job, "survived")
        });
        assert_eq!(flags.recv(), Ok(false));
        host.stop(waiter);
        go_on.send(()).unwrap();
        assert_eq!(flags.recv(), Ok(true));
        host.frames(1);
        host.expect_end("");
    }

    #[test]
    fn work_is_done_though_its_waiter_is_stopped_at_once() {
        let (mut host, (done, runs)) = (Host::new(), channel());
        for _ in 0..200 {
            let done = done.clone();
            let waiter = host.start(|co| co.after(co.background(move |_| done.send(())), "waited"));
            host.stop(waiter);
        }
        drop(done);
        assert_eq!(runs.iter().count(), 200);
    }

    #[test]
    fn a_jobs_panic_reaches_its_waiter() {
        let mut host = Host::new();
        host.start(async |co| {
            co.say(co.background::<()>(|_| panic!("boom")).await.unwrap_err().message())
        });
        run_to_the_end(&mut host);
        host.expect_end("0 boom");
    }
}
