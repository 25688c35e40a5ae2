//! A save that would lose something fails and names it, unless that is transient.

use std::cell::Cell;

use futures::channel::oneshot;
use meanwhile::durable::{ErrorKind, SaveCheck, Turn};
use serde::{Deserialize, Serialize};

use crate::support::{
    Co, Game, Host, MAIN, PlainCo, Script, World, assert_has, durable_trace, no_input,
};

#[track_caller]
fn refusal(host: &Host) -> String {
    let error = host.game.save().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsavable);
    error.to_string()
}

fn idle() -> Host {
    Host::knowing(MAIN, |co: Co| co.sleep(9))
}

#[test]
fn a_plain_coroutine_is_named_with_its_start_line() {
    let mut host = idle();
    let (sparkle, line) = (host.game.start(&mut host.world, |co| co.sleep(0.1)), line!());
    host.game.set_name(sparkle, "sparkle");
    assert_has(&refusal(&host), &["`sparkle`", &format!("{}:{line}:", file!()), "transient"]);
    host.frames(1);
    host.save();
}

#[test]
fn a_transient_coroutine_and_its_branches_have_ended_after_a_load() {
    let mut host = Host::running(async |co| {
        let sparkle = co.with_remote(|remote| {
            remote.start(async |co| {
                co.set_transient();
                co.branch(|co| co.hold("branch"));
                co.hold("sparkle").await;
            })
        });
        let hum = co.branch(|co| co.hold("hum"));
        co.with_remote(|remote| remote.set_transient(hum));
        co.after(co.all([sparkle, hum]), "both gone").await;
        co.sleep(9).await;
    });
    let save = host.save();
    assert_eq!(host.game.len(), 4);
    host.load(&save);
    assert_eq!(host.game.len(), 1);
    for _ in 0..2 {
        host.load(&host.save());
        host.frames(1);
    }
    host.expect("1 both gone");
}

#[test]
fn the_check_allows_transient_coroutines() {
    let body = |co: Co, ()| co.after(co.next_frames(3), "done");
    let check = SaveCheck::new(|game| game.register_routine(MAIN, body));
    let world = check.run(4, World::new(&mut Game::new()), |game, world| {
        let sparkle = game.start(world, |co| co.next_frames(2));
        game.set_transient(sparkle);
        game.start_routine(world, MAIN, ());
    });
    assert_eq!(world.trace, ["0 done"]);
}

#[test]
fn a_foreign_future_spoils_its_turn() {
    let (send, receive) = oneshot::channel::<()>();
    let receive = Cell::new(Some(receive));
    let mut host = Host::running(async move |co| {
        co.checkpoint((), async |()| {
            if let Some(receive) = receive.take() {
                receive.await.unwrap();
            }
            co.next_frame().await;
            Turn::Again(())
        })
        .await
    });
    assert_has(&refusal(&host), &["`main`", "another crate's future"]);
    send.send(()).unwrap();
    host.frames(1);
    assert_has(&refusal(&host), &["another crate's future"]);
    host.frames(1);
    host.load(&host.save());
}

#[test]
fn a_foreign_combinator_that_only_passes_the_poll_on_can_be_saved() {
    let trace = durable_trace(3, no_input, async |co| {
        futures::join!(co.after(co.sleep(0.3), "a"), co.after(co.next_frame(), "b"));
    });
    assert_eq!(trace, "1 b, 3 a");
}

#[test]
fn a_plain_wait_in_a_durable_body_is_refused_even_once_it_has_ended() {
    let mut host = Host::running(async |co| {
        co.stage().ping.await;
        co.sleep(9).await;
    });
    let place = format!("plain wait at {}:{}:", file!(), line!() - 3);
    assert_has(&refusal(&host), &[&place]);
    host.game.fire(host.world.stage.ping, ());
    host.frames(1);
    assert_has(&refusal(&host), &[&place]);
}

#[test]
fn the_waits_of_a_plain_co_are_refused_while_they_are_open() {
    thread_local!(static SMUGGLED: Cell<Option<PlainCo>> = const { Cell::new(None) });
    let mut other = idle();
    other.game.start(&mut other.world, async |co| SMUGGLED.set(Some(co)));
    let host = Host::running(|_| SMUGGLED.get().unwrap().sleep(9));
    assert_has(&refusal(&host), &["a wait that is not its `co`'s"]);
}

#[test]
fn a_value_that_does_not_serialise_is_named() {
    #[derive(Serialize, Deserialize)]
    enum Loot {
        #[serde(skip)]
        Cursed,
    }
    let host = Host::running(async |co| {
        co.with(|_| Loot::Cursed);
        co.sleep(9).await;
    });
    assert_has(&refusal(&host), &["Loot` that cannot be serialised", file!()]);
    let error = idle().game.save_with(&Loot::Cursed).unwrap_err();
    assert_has(&error.to_string(), &["the game's data", "Loot`"]);
}

#[test]
fn what_a_remote_has_queued_must_be_flushed() {
    let mut host = idle();
    host.game.remote().start_routine(MAIN, ());
    assert_has(&refusal(&host), &["call `flush`"]);
    host.game.flush(&mut host.world);
    host.load(&host.save());
    assert_eq!(host.game.len(), 1);
}
