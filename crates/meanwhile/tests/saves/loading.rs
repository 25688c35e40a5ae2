//! A load leaves the world alone, keeps ids working, and is also a rollback.

use std::cell::Cell;
use std::rc::Rc;

use meanwhile::durable::{ErrorKind, Routine, Turn};

use crate::support::{Checks, Co, Host, MAIN, Script, assert_has};

async fn busy(co: Co) {
    let stage = co.stage();
    let _guard = co.guard("ended");
    co.branch(async move |co| {
        loop {
            co.say(co.listen(stage.hit).await);
        }
    });
    co.checkpoint(0, async |round| {
        co.branch(|co| co.hold("branch"));
        co.timeout(0.2, co.wait(Checks { left: 9, is_late: false })).await;
        co.fire(stage.hit, round);
        Turn::Again(round + 1)
    })
    .await
}

#[test]
fn a_load_calls_no_closure_and_runs_no_cleanup() {
    let calls = Rc::new(Cell::new(0));
    let counter = calls.clone();
    let mut host = Host::running(async move |co| {
        let counter = counter.clone();
        let count = move || counter.set(counter.get() + 1);
        let guard = || {
            let count = count.clone();
            co.defer(move |_| count())
        };
        co.with(|_| count());
        co.with_remote(|_| count());
        co.until_some(|_| Some(()).inspect(|()| count())).await;
        drop(guard());
        let _guard = guard();
        co.tween(0.1, |t| t, |_, _| count()).await;
        co.tween(9, |t| t, |_, _| count()).await;
    });
    host.frames(1);
    assert_eq!(calls.get(), 7);
    host.load(&host.save());
    assert_eq!(calls.get(), 7);
    let main = host.world.main;
    host.game.stop(&mut host.world, main);
    assert_eq!(calls.get(), 8);
}

#[test]
fn what_is_replaced_is_dropped_without_its_cleanups() {
    let mut host = Host::running(busy);
    let (save, token) = (host.save(), Rc::new(()));
    let (held, queued) = (token.clone(), token.clone());
    host.game.start(&mut host.world, async move |co| {
        let _held = held;
        co.hold("plain").await;
    });
    host.game.remote().start(async move |co| co.say(Rc::strong_count(&queued)));
    host.load(&save);
    assert_eq!(Rc::strong_count(&token), 1);
    host.frames(1);
    host.expect("0 begin");
}

#[test]
fn ids_in_the_world_and_remotes_work_after_a_load() {
    let mut first = Host::running(busy);
    first.frames(1);
    let mut host = Host::knowing(MAIN, busy);
    let remote = host.game.remote();
    host.load(&first.save());
    remote.fire(host.world.stage.hit, 7);
    host.frames(1);
    assert!(remote.is_running(host.world.main));
    remote.close(host.world.stage.outer);
    host.frames(1);
    host.expect(
        "0 begin, 2 cancel with 6 left, 2 branch, 2 begin, 2 7, 3 branch, 3 cancel with 8 left, 3 ended",
    );
}

#[test]
fn a_loaded_game_hands_out_the_same_ids() {
    let hand_out = |host: &mut Host| {
        let Host { game, world } = host;
        let mut ids = || {
            let scope = game.new_scope(game.root());
            (scope, game.new_signal::<u8>(), game.start_routine_in(scope, world, MAIN, ()))
        };
        [ids(), ids(), ids(), ids()]
    };
    let mut first = Host::running(busy);
    let old = hand_out(&mut first);
    for (scope, signal, _) in [old[2], old[0], old[3]] {
        first.game.close(&mut first.world, scope);
        first.game.close_signal(signal);
    }
    let mut second = Host::knowing(MAIN, busy);
    second.load(&first.save());
    assert_eq!(hand_out(&mut first), hand_out(&mut second));
    let alive =
        old.map(|(scope, _, handle)| second.game.is_open(scope) || second.game.is_running(handle));
    assert_eq!(alive, [false, true, false, false]);
}

#[test]
fn rolling_back_in_the_same_scheduler_gives_the_same_saves() {
    let mut host = Host::running(busy);
    let mut saves = vec![host.save()];
    for frame in 1..=30_usize {
        host.frames(1);
        saves.push(host.save());
        let back = frame.saturating_sub(7);
        host.load(&saves[back]);
        for save in &saves[back + 1..] {
            host.frames(1);
            assert_eq!(host.save(), *save);
        }
    }
    let mut unbroken = Host::running(busy);
    unbroken.frames(30);
    assert_eq!(host.save(), unbroken.save());
}

#[test]
fn a_load_that_fails_late_leaves_the_game_as_it_was() {
    const OTHER: Routine = Routine::new("other", 1);
    let mut source = Host::running(busy);
    source.game.register_routine(OTHER, |co: Co, ()| co.sleep(9));
    source.game.start_routine_in(source.world.stage.inner, &mut source.world, OTHER, ());
    let [mut host, mut twin] = [(); 2].map(|()| Host::running(busy));
    for it in [&mut host, &mut twin] {
        it.frames(3);
        it.game.fire(it.world.stage.hit, 50);
        it.game.remote().start(|co| co.after(co.next_frame(), "queued"));
    }
    let error = host.game.load(&source.save()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unregistered);
    assert_has(&error.to_string(), &["routine `other`"]);
    for it in [&mut host, &mut twin] {
        it.frames(3);
    }
    assert_has(&host.world.trace.join(", "), &["4 queued", "4 50"]);
    assert_eq!(host.save(), twin.save());
}
