//! Each entry of a journal goes to the wait that recorded it, and to no other.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use meanwhile::durable::{ErrorKind, Turn};

use crate::support::{
    Co, Game, Host, Script, World, assert_both, assert_has, durable_trace, no_input,
};

fn after_frame(frame: u64) -> impl Fn(&mut World) -> Option<u64> {
    move |world| (world.frame >= frame).then_some(frame)
}

#[test]
fn a_later_arm_that_ends_at_once_keeps_its_value() {
    assert_both!(
        6,
        no_input,
        |co| {
            let arms = || (co.until_some(after_frame(4)), co.until_some(after_frame(0)));
            let (winner, values) = (co.race(arms()).await, co.all(arms()).await);
            co.next_frame().await;
            co.say(format!("{winner:?} {values:?}"));
        },
        "5 Second(0) (4, 0)"
    );
}

#[test]
fn so_does_an_ended_handle_a_full_subscription_and_an_empty_checkpoint() {
    let ping = |game: &mut Game, world: &mut World| {
        if world.frame == 3 {
            game.fire(world.stage.ping, ());
        }
    };
    assert_both!(
        5,
        ping,
        |co| {
            let (alive, ended) = (co.branch(|co| co.sleep(0.2)), co.branch(async |_| ()));
            let (pings, hits) = (co.subscribe(co.stage().ping), co.subscribe(co.stage().hit));
            co.fire(co.stage().hit, 7);
            let turns = |time| {
                co.turns((), async move |()| {
                    co.next_frames(time).await;
                    Turn::<(), u32>::Done(time)
                })
            };
            let arms = (alive, ended, pings.next(), hits.next(), turns(2), turns(0));
            let values = co.all(arms).await;
            co.next_frame().await;
            co.say(format!("{values:?}"));
        },
        "4 ((), (), (), 7, 2, 0)"
    );
}

#[test]
fn a_wait_that_begins_in_a_resume_with_no_entry_is_replayed() {
    let trace = durable_trace(6, no_input, async |co| {
        let is_open = Cell::new(false);
        let second = async {
            poll_fn(|_| if is_open.get() { Poll::Ready(()) } else { Poll::Pending }).await;
            co.after(co.sleep(0.2), "second").await;
        };
        let first = async {
            co.next_frame().await;
            is_open.set(true);
            co.after(co.until(|world| world.frame == 6), "first").await;
        };
        co.all((second, first)).await;
    });
    assert_eq!(trace, "4 second, 6 first");
}

#[test]
fn a_wait_that_ends_in_another_journal_fails_the_save() {
    let mut host = Host::running(async |co: Co| {
        let mut outer = pin!(co.sleep(0.1));
        co.race((&mut outer, async {})).await;
        let outer = std::cell::RefCell::new(outer);
        co.checkpoint((), async |()| {
            poll_fn(|cx| outer.borrow_mut().as_mut().poll(cx)).await;
            Turn::<(), ()>::Done(())
        })
        .await;
        co.sleep(9).await;
    });
    host.frames(2);
    let error = host.game.save().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsavable);
    assert_has(&error.to_string(), &["owners.rs", "ended it in a checkpoint"]);
}

#[test]
fn a_race_of_many_arms_and_a_long_chain_of_branches_are_saved_and_loaded() {
    fn link(co: Co, left: u32) {
        co.branch(async move |co| {
            co.next_frames(u32::from(left.is_multiple_of(50))).await;
            match left {
                0 => co.after(co.sleep(0.2), "last").await,
                _ => link(co, left - 1),
            }
            co.sleep(99).await;
        });
    }
    let mut host = Host::running(async |co| {
        link(co, 10_000);
        let arms: Vec<_> = (0..100_000).rev().map(|arm| co.sleep(21 + arm)).collect();
        co.say(co.race(arms).await.0);
    });
    let sparkle = host.game.start(&mut host.world, |co| co.sleep(99));
    host.game.set_transient(sparkle);
    host.frames(201);
    assert_eq!(host.game.len(), 10_003);
    host.load(&host.save());
    host.frames(9);
    host.expect("203 last, 210 99999");
}
