//! What an engine asks of the scheduler: a clock that is set, a start inside a loan, and work that is discarded.

use std::panic::Location;

use meanwhile::{Co, Scheduler};

use crate::support::*;

type Log = Vec<&'static str>;

async fn linger(co: Co<Log>, name: &'static str) {
    let _end = co.defer(move |log| log.push(name));
    co.sleep(60).await;
}

#[test]
fn a_clock_that_is_set_moves_every_reading_and_no_deadline() {
    cast!(|co| "nap" => co.after(co.sleep(0.3), "wakes").await).check(|host| {
        host.scheduler.set_scale(host.scene, 0.5);
        host.start("nap");
        host.frames(2);
        host.scheduler.set_now(10.2);
        host.expect(4, "6 wakes@10300");
        host.scheduler.set_now(0);
        assert_eq!([host.millis(host.root), host.millis(host.scene)], [0, 0]);
    });
}

#[test]
fn a_stop_around_a_start_that_runs_at_once_spares_it_and_waits_for_the_others() {
    let (mut scheduler, mut log) = (Scheduler::<Log>::new(), Log::new());
    let (remote, outer) = (scheduler.remote(), scheduler.new_scope(scheduler.root()));
    let [own, sibling] = [(); 2].map(|()| scheduler.new_scope(outer));
    scheduler.start_in(own, &mut log, |co| linger(co, "old"));
    scheduler.start_in(sibling, &mut log, |co| linger(co, "sibling"));
    remote.start_in(sibling, |co| linger(co, "queued"));
    remote.stop_all(outer);
    let new = remote.start_now_at(Location::caller(), own, &mut log, |co| linger(co, "new"));
    assert_eq!(log, ["old"]);
    scheduler.flush(&mut log);
    assert_eq!(log, ["old", "queued", "sibling"]);
    assert_eq!((scheduler.coroutines_in(outer), scheduler.scope_of(new)), (vec![new], Some(own)));
}

#[test]
fn a_discarded_scope_runs_no_cleanup_and_frees_those_who_wait() {
    let (mut scheduler, mut log) = (Scheduler::<Log>::new(), Log::new());
    let scope = scheduler.new_scope(scheduler.root());
    let lost = scheduler.start_in(scope, &mut log, |co| linger(co, "cleanup"));
    scheduler.start(&mut log, async move |co| {
        lost.await;
        co.with(|log| log.push("freed"));
    });
    scheduler.discard(scope);
    scheduler.frame(&mut log, 0.1);
    assert_eq!((log, scheduler.is_open(scope)), (vec!["freed"], false));
}
