//! Frames that a debugger holds, and waits that a dump shows can never end.

use std::cell::Cell;
use std::rc::Rc;

use meanwhile::Handle;
use meanwhile::inspect::Endless;

use crate::support::{Host, Script};

#[test]
fn a_held_frame_adds_no_time_and_serves_nothing() {
    let (mut host, may_run) = (Host::new(), Rc::new(Cell::new(false)));
    let switch = may_run.clone();
    host.scheduler.set_debugger(move |_| switch.get());
    host.start(|co| co.after(co.sleep_real(0.2), "real"));
    host.start(|co| co.after(co.next_frame(), "next"));
    host.start(|co| co.after(co.fixed_update(), "fixed"));
    let before = host.scheduler.dump();
    host.frames(3);
    host.frames_by_pass(2);
    assert_eq!(host.scheduler.dump(), before);

    may_run.set(true);
    host.frames(2);
    host.expect("6 fixed, 6 next, 7 real");
    assert_eq!(host.scheduler.dump().frame, 2);
}

#[test]
fn what_a_debugger_asks_applies_in_a_held_frame() {
    let mut host = Host::new();
    let guard = host.start(|co| co.hold("stopped"));
    host.scheduler.set_debugger(move |remote| {
        remote.stop(guard);
        false
    });
    host.frames(1);
    host.expect("1 stopped");
}

fn endless(host: &Host) -> Vec<Vec<Option<Endless>>> {
    let dump = host.scheduler.dump();
    dump.coroutines().map(|it| it.waits.iter().map(|wait| wait.endless).collect()).collect()
}

/// Two that await each other, the second for at most `limit`, and a third that awaits the first.
fn circle(limit: Option<f32>) -> Host {
    let (mut host, second) = (Host::new(), Rc::new(Cell::new(Handle::default())));
    let later = second.clone();
    let first = host.start(async move |co| {
        co.next_frame().await;
        later.get().await;
    });
    second.set(host.start(async move |co| match limit {
        Some(limit) => _ = co.timeout(limit, first).await,
        None => first.await,
    }));
    host.start(async move |_| first.await);
    host.frames(1);
    host
}

#[test]
fn coroutines_that_await_each_other_never_end() {
    let host = circle(None);
    let (circle, behind) = (Some(Endless::Circle), Some(Endless::AwaitsEndless));
    assert_eq!(endless(&host), [[circle], [circle], [behind]]);
    assert_eq!(host.scheduler.dump().to_string().matches("they await each other").count(), 2);
}

#[test]
fn a_timeout_is_a_way_out_of_a_circle() {
    assert_eq!(endless(&circle(Some(5.0))), [vec![None], vec![None, None], vec![None]]);
}

#[test]
fn a_closed_signal_and_an_infinite_sleep_never_end() {
    let mut host = Host::new();
    let signal = host.scheduler.new_signal::<()>();
    host.start(async move |_| signal.await);
    host.start(|co| co.sleep(f32::INFINITY));
    host.scheduler.close_signal(signal);
    assert_eq!(endless(&host), [[Some(Endless::ClosedSignal)], [Some(Endless::ForEver)]]);
}
