//! Things that outlive their coroutine or scheduler.

use super::*;

#[test]
fn a_waker_outlives_its_coroutine_and_scheduler_on_any_thread() {
    let (mut scheduler, mut log) = setup();
    let waker = smuggle(&mut scheduler, &mut log, async |_| {
        poll_fn(|cx| Poll::Ready(cx.waker().clone())).await
    });
    let wake_elsewhere = || {
        let waker = waker.clone();
        std::thread::spawn(|| waker.wake()).join().unwrap();
    };
    scheduler.stop_all(&mut log, scheduler.root());
    scheduler.start(&mut log, |co| {
        poll_fn(move |_| {
            say(co, "polled");
            Poll::Pending
        })
    });
    wake_elsewhere();
    scheduler.frame(&mut log, 0.1);
    drop(scheduler);
    wake_elsewhere();
    assert_eq!(log, ["polled"]);
}

#[test]
fn a_started_wait_panics_when_polled_after_its_scheduler() {
    let (mut scheduler, mut log) = setup();
    let wait = smuggle(&mut scheduler, &mut log, async |co| started(co.sleep(1)).await);
    drop(scheduler);
    let message = panic_of(|| poll_by_hand(wait));
    assert!(OUTSIDE.iter().all(|it| message.contains(it)), "{message}");
}

#[test]
fn a_started_condition_panics_under_another_type_of_world() {
    let (mut scheduler, mut log) = setup();
    let wait = smuggle(&mut scheduler, &mut log, async |co| {
        started(guilty!(co.until(|log| log.pop().is_some()))).await
    });
    let mut other = Scheduler::<u8>::new();
    other.start(&mut 0, |_| wait);
    other.frame(&mut 0, 0.1);
    assert_blames(&only_panic(&mut other), OTHER_WORLD);
}

/// Drops `stray` inside another scheduler, whose coroutines have the same handles as its own.
fn assert_harmless_elsewhere(stray: impl Sized + 'static) {
    let (mut other, mut log) = setup();
    for _ in 0..2 {
        other.start(&mut log, async |co| {
            let _guard = co.defer(|log| log.push("cleanup"));
            co.sleep(0.1).await;
            say(co, "woke");
        });
    }
    other.start(&mut log, async |_| drop(stray));
    other.frame(&mut log, 0.1);
    assert_eq!(log, ["woke", "cleanup", "woke", "cleanup"]);
}

#[test]
fn a_started_wait_harms_nothing_in_another_scheduler() {
    let (mut scheduler, mut log) = setup();
    let wait = smuggle(&mut scheduler, &mut log, async |co| started(co.sleep(1)).await);
    assert_harmless_elsewhere(wait);
}

#[test]
fn a_race_with_a_branch_harms_nothing_in_another_scheduler() {
    let (mut scheduler, mut log) = setup();
    let race = smuggle(&mut scheduler, &mut log, async |co| {
        started(co.timeout(1, async move { co.branch(|co| co.sleep(60)).await })).await
    });
    assert_harmless_elsewhere(race);
}

fn token(scheduler: &mut Scheduler<Log>, log: &mut Log) -> Defer {
    smuggle(scheduler, log, async |co| co.defer(|log| log.push("own cleanup")))
}

#[test]
fn a_token_dropped_in_another_scheduler_cleans_up_in_its_own() {
    let (mut scheduler, mut log) = setup();
    assert_harmless_elsewhere(token(&mut scheduler, &mut log));
    scheduler.flush(&mut log);
    assert_eq!(log, ["own cleanup"]);
}

#[test]
fn a_token_outlives_its_scheduler() {
    let (mut scheduler, mut log) = setup();
    let [dropped, dismissed] = [(); 2].map(|()| token(&mut scheduler, &mut log));
    drop(scheduler);
    assert_harmless_elsewhere(dropped);
    dismissed.dismiss();
    assert!(log.is_empty());
}

#[test]
fn a_subscription_outlives_its_scheduler_and_hears_no_other() {
    let (mut scheduler, mut log) = setup();
    let signal = scheduler.new_signal();
    let heard = smuggle(&mut scheduler, &mut log, async move |co| co.subscribe(signal));
    scheduler.fire(signal, "own");
    drop(scheduler);

    let (mut other, mut log) = setup();
    let foreign = other.new_signal();
    other.start(&mut log, async move |co| {
        loop {
            say(co, heard.next().await);
        }
    });
    other.fire(foreign, "foreign");
    other.frame(&mut log, 0.1);
    assert_eq!((log, other.len()), (vec!["own"], 1));
}

#[test]
fn a_remote_outlives_its_scheduler_and_keeps_nothing() {
    let (remote, witness) = (Scheduler::<Log>::new().remote(), Rc::new(()));
    let ((mut other, mut log), held) = (setup(), witness.clone());
    let inside = remote.clone();
    other.start(&mut log, async move |co| {
        let handle = inside.start(async move |co| {
            let _held = held;
            say(co, "started");
        });
        assert!(!inside.is_running(handle) && !inside.stop(co.handle()));
        inside.close(inside.root());
        co.next_frame().await;
        say(co, "unharmed");
    });
    other.frame(&mut log, 0.1);
    assert!(!remote.is_open(remote.new_scope(remote.root())));
    assert_eq!((log, Rc::strong_count(&witness)), (vec!["unharmed"], 1));
}
