//! Stops, cleanups, branches and panics.

use std::future::pending;
use std::mem::forget;
use std::rc::Rc;

use meanwhile::Handle;

use crate::support::{Co, Host, OnDrop, Script};

#[test]
fn a_stopped_coroutine_runs_no_other_line_even_if_due_in_the_same_pass() {
    let mut host = Host::new();
    host.start(async |co| {
        let due = co.start(|co| co.after(co.sleep(0.1), "survived"));
        co.next_frame().await;
        co.say(format!("{} then {}", co.stop(due), co.stop(due)));
    });
    host.frames(2);
    host.expect_end("1 true then false");
}

fn check_self_stop<F: Future + 'static>(wait: fn(Co) -> F) {
    let mut host = Host::new();
    host.start(async move |co| {
        let _guard = co.guard("cleanup");
        co.stop(co.handle());
        co.say("runs on");
        co.after(wait(co), "survived").await;
    });
    host.expect_end("0 runs on, 0 cleanup");
}

#[test]
fn a_coroutine_that_stops_itself_ends_at_its_next_wait_even_a_ready_one() {
    check_self_stop(|co| co.next_frame());
    check_self_stop(|co| co.until(|_| true));
    check_self_stop(|co| co.next_frames(0));
    check_self_stop(|co| co.timeout(1, async {}));
    check_self_stop(|co| co.all([async {}]));
    check_self_stop(|co| co.tween(0, |t| t, |world, _| world.say("tween")));
    check_self_stop(|co| async move { co.time_slice(3600).check().await });
    check_self_stop(|_| Handle::default().into_future());
}

#[test]
fn a_coroutine_that_stops_itself_ends_at_or_end_even_with_a_value() {
    check_self_stop(|co| co.or_end(Some(())));
}

#[test]
fn a_coroutine_stopped_by_its_child_ends_at_its_next_wait() {
    let mut host = Host::new();
    host.start(async |co| {
        let (_guard, parent) = (co.guard("parent cleanup"), co.handle());
        co.start(async move |co| {
            co.stop(parent);
            co.after(co.next_frame(), "child lives").await;
        });
        co.say("runs on");
        co.after(co.until(|_| true), "survived").await;
    });
    host.frames(1);
    host.expect_end("0 runs on, 0 parent cleanup, 1 child lives");
}

#[test]
fn a_branch_that_stops_its_parent_still_ends_first() {
    let mut host = Host::new();
    host.start(async |co| {
        let parent = co.handle();
        co.branch(async move |co| {
            let _guard = co.guard("branch");
            co.next_frame().await;
            co.stop(parent);
            co.say("runs on");
            co.after(co.next_frames(0), "survived").await;
        });
        co.hold("parent").await;
    });
    host.frames(1);
    host.expect_end("1 runs on, 1 branch, 1 parent");
}

#[test]
fn stale_handles_and_scopes_harm_nothing_however_often_their_places_are_reused() {
    let mut host = Host::new();
    let old_scope = host.scope();
    let old = host.start_in(old_scope, |_| pending());
    host.close(old_scope);
    for _ in 0..70_000 {
        let scope = host.scope();
        let new = host.start_in(scope, |_| pending());
        host.scheduler.set_paused(old_scope, true);
        host.scheduler.set_scale(old_scope, 0.0);
        host.close(old_scope);
        assert!(!host.stop(old) && !host.scheduler.is_running(old));
        assert!(host.scheduler.is_running(new) && !host.scheduler.is_paused(scope));
        assert_eq!(host.scheduler.scale(scope), Some(1.0));
        host.close(scope);
    }
    host.expect_end("");
}

#[test]
fn branches_end_first_and_then_cleanups_run_newest_first_on_every_path() {
    for ending in ["return", "panic", "stop", "stop all", "close", "shutdown"] {
        let mut host = Host::new();
        let scope = host.scope();
        let handle = host.start_in(scope, async move |co| {
            let _oldest = co.guard("oldest");
            forget(co.guard("forgotten"));
            co.branch(async |co| {
                co.branch(|co| co.hold("twig"));
                co.hold("branch").await;
            });
            let _reordered = [co.guard("older"), co.guard("newest")];
            co.next_frame().await;
            assert!(ending != "panic");
        });
        match ending {
            "stop" => assert!(host.stop(handle)),
            "stop all" => host.scheduler.stop_all(&mut host.world, scope),
            "close" => host.close(scope),
            "shutdown" => host.scheduler.shutdown(&mut host.world),
            _ => host.scheduler.frame(&mut host.world, 0.1),
        }
        assert_eq!(host.panics().len(), usize::from(ending == "panic"));
        host.expect_end("0 twig, 0 branch, 0 newest, 0 older, 0 forgotten, 0 oldest");
        host.frames(1);
        host.scheduler.shutdown(&mut host.world);
        host.expect_end("");
    }
}

#[test]
fn a_dropped_token_runs_before_the_next_loan_start_or_suspension() {
    let mut host = Host::new();
    host.start(async |co| {
        drop(co.guard("a"));
        co.say("loan");
        drop(co.guard("b"));
        co.start(async |co| co.say("start"));
        drop(co.guard("c"));
        co.next_frame().await;
        drop(co.guard("d"));
        pending().await
    });
    host.expect("0 a, 0 loan, 0 b, 0 start, 0 c");
    host.frames(1);
    host.expect("1 d");
}

#[test]
fn a_token_dropped_inside_a_loan_runs_after_it() {
    let mut host = Host::new();
    host.start(async |co| {
        let guard = co.guard("cleanup");
        co.with(|world| {
            drop(guard);
            world.say("loan");
        });
        co.say("after");
    });
    host.expect_end("0 loan, 0 cleanup, 0 after");
}

#[test]
fn a_dismissed_cleanup_never_runs() {
    let mut host = Host::new();
    host.start(async |co| {
        let _kept = co.guard("kept");
        co.guard("dismissed").dismiss();
    });
    host.expect_end("0 kept");
}

#[test]
fn a_token_moved_elsewhere_runs_once_when_its_own_coroutine_ends() {
    let mut host = Host::new();
    host.start(async |co| {
        let guard = co.guard("cleanup");
        co.start(async move |co| {
            co.next_frames(2).await;
            drop(guard);
            co.say("dropped");
        });
        co.next_frame().await;
    });
    host.frames(2);
    host.expect_end("1 cleanup, 2 dropped");
}

#[test]
fn no_cleanup_runs_while_unwinding() {
    let mut host = Host::new();
    host.start(async |co| {
        let _borrows_the_world = OnDrop(|| co.say("drop"));
        let _guard = co.defer(|world| world.say(format!("unwinding {}", std::thread::panicking())));
        panic!("boom");
    });
    assert_eq!(host.panics(), ["boom"]);
    host.expect_end("0 drop, 0 unwinding false");
}

#[test]
fn dropping_a_scheduler_frees_everything_and_runs_no_cleanup() {
    let mut host = Host::new();
    let witness = Rc::new(());
    let [body, cleanup, queued, value] = [(); 4].map(|()| witness.clone());
    let signal = host.scheduler.new_signal();
    host.start(async move |co| {
        let _held = (body, co.remote(), co.subscribe(signal));
        forget(co.defer(move |world| world.say(Rc::strong_count(&cleanup))));
        co.hold("cleanup").await;
    });
    host.scheduler.fire(signal, value);
    host.world.remote.start(async move |co| co.say(Rc::strong_count(&queued)));
    host.scheduler = meanwhile::Scheduler::new();
    assert_eq!(Rc::strong_count(&witness), 1);
    host.expect_end("");
}

#[test]
fn a_branch_belongs_to_the_coroutine_and_a_start_to_the_scope() {
    async fn helper(co: Co) {
        co.branch(|co| co.hold("branch"));
        co.start(|co| co.hold("start"));
    }
    let mut host = Host::new();
    let scope = host.scope();
    host.start_in(scope, async |co| {
        helper(co).await;
        co.next_frame().await;
    });
    host.frames(2);
    host.close(scope);
    host.expect_end("1 branch, 2 start");
}

#[test]
fn a_panic_ends_its_coroutine_and_branches_and_nothing_else() {
    let mut host = Host::new();
    host.start(async |co| {
        co.branch(async |co| {
            co.branch(|co| co.hold("its branch"));
            co.start(|co| co.after(co.next_frames(2), "its start"));
            co.next_frame().await;
            co.with(|_| panic!("in a loan"));
        });
        co.start(async |_| panic!("at once"));
        co.after(co.next_frame(), "parent").await;
    });
    host.frames(2);
    assert_eq!(host.panics(), ["at once", "in a loan"]);
    host.expect_end("1 its branch, 1 parent, 2 its start");
}

#[test]
fn a_panic_is_kept_with_the_name_and_the_line_of_the_start() {
    let mut host = Host::new();
    let line = line!() + 1;
    let handle = host.start(async |co| {
        co.set_name("boss");
        panic!("boom");
    });
    let [panic] = host.scheduler.take_panics().try_into().unwrap();
    assert_eq!((panic.name(), panic.handle(), panic.is_error()), (Some("boss"), handle, false));
    assert_eq!((panic.started_at().file(), panic.started_at().line()), (file!(), line));
    let place = panic.started_at();
    assert_eq!(panic.to_string(), format!("coroutine `boss` started at {place} panicked: boom"));
    host.expect_end("");
}

#[test]
fn the_first_256_panics_are_kept() {
    let mut host = Host::new();
    for number in 0..260 {
        // Unlike `panic!`, this captures no backtrace.
        host.start(async move |_| std::panic::resume_unwind(Box::new(number.to_string())));
    }
    assert_eq!(host.panics(), (0..256).map(|number| number.to_string()).collect::<Vec<_>>());
    host.start(async |_| panic!("again"));
    assert_eq!(host.panics(), ["again"]);
}

#[test]
fn a_panic_in_a_cleanup_skips_no_other_even_after_a_panic_in_the_body() {
    let mut host = Host::new();
    host.start(async |co| {
        let _first = co.guard("first");
        let _second = co.defer(|_| panic!("second"));
        let _third = co.guard("third");
        let _fourth = co.defer(|_| panic!("fourth"));
        panic!("body");
    });
    assert_eq!(host.panics(), ["body", "fourth", "second"]);
    host.expect_end("0 third, 0 first");
}

#[test]
fn a_panic_while_a_stopped_body_is_dropped_skips_no_cleanup() {
    let mut host = Host::new();
    let handle = host.start(async |co| {
        let _bomb = OnDrop(|| panic!("drop"));
        co.hold("cleanup").await;
    });
    host.stop(handle);
    assert_eq!(host.panics(), ["drop"]);
    host.expect_end("0 cleanup");
}

#[test]
fn starting_in_a_closed_or_closing_scope_runs_nothing() {
    let mut host = Host::new();
    let scope = host.scope();
    host.start_in(scope, async move |co| {
        let _guard = co.defer(move |world| {
            let late = world.remote.start_in(scope, async |co| co.say("closing"));
            world.say(world.remote.is_running(late));
        });
        pending().await
    });
    host.close(scope);
    let child = host.scheduler.new_scope(scope);
    for closed in [scope, child] {
        let late = host.start_in(closed, |co| {
            co.say("closure");
            pending()
        });
        assert!(!host.scheduler.is_running(late));
    }
    host.scheduler.shutdown(&mut host.world);
    host.start(async |co| co.say("after shutdown"));
    host.frames(1);
    host.expect_end("0 false");
}

#[test]
fn a_scheduler_can_end_a_coroutine_as_soon_as_its_scope_closes() {
    let mut host = Host::new();
    host.scheduler.set_ends_on_close(true);
    let (scope, other) = (host.scope(), host.scope());
    assert_eq!(
        (host.scheduler.parent(scope), host.scheduler.parent(host.root)),
        (Some(host.root), None)
    );
    host.start_in(scope, async move |co| {
        let _outer = co.guard("outer cleanup");
        co.branch(async move |co| {
            let _inner = co.guard("inner cleanup");
            co.with(|world| world.remote.close(other));
            co.say("another scope has closed");
            co.with(|world| world.remote.close(scope));
            co.say("inner runs on");
        });
        co.say("outer runs on");
    });
    host.expect_end("0 another scope has closed, 0 inner cleanup, 0 outer cleanup");
}

#[test]
fn a_task_that_ends_with_its_scope_was_stopped_and_has_not_panicked() {
    for (ends_on_close, closes, outcome) in
        [(true, true, "Stopped"), (true, false, "Panicked"), (false, true, "Panicked")]
    {
        let mut host = Host::new();
        host.scheduler.set_ends_on_close(ends_on_close);
        let (scope, (send, task)) = (host.scope(), std::sync::mpsc::channel());
        host.start_in(scope, async move |co| {
            _ = send.send(co.start_task(async move |co| {
                co.next_frame().await;
                co.with(|world| closes.then(|| world.remote.close(scope)));
                panic!("boom");
            }));
        });
        host.start(async move |co| co.say(format!("{:?}", task.try_recv().unwrap().await)));
        host.frames(1);
        assert_eq!(host.panics().len(), usize::from(outcome == "Panicked"));
        host.expect_end(&format!("1 Err({outcome})"));
    }
}

#[test]
fn a_handle_survives_as_a_number_and_other_numbers_harm_nothing() {
    let mut host = Host::new();
    let handle = host.start(|co| co.hold("stopped"));
    for bits in [0, 1, u64::MAX, handle.to_bits() + 1, handle.to_bits() << 1] {
        assert!(!host.stop(meanwhile::Handle::from_bits(bits)));
    }
    assert!(host.stop(meanwhile::Handle::from_bits(handle.to_bits())));
    host.expect_end("0 stopped");
}
