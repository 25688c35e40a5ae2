//! A save copies much of the last one, and must miss nothing that has changed since.

use std::cell::RefCell;
use std::rc::Rc;

use meanwhile::durable::Routine;

use crate::support::{Co, Host, MAIN, Script};

/// Saves twice before `change`, and compares the save after it with that of a twin that had made none.
#[track_caller]
fn assert_noticed(start: impl Fn() -> Host, change: impl Fn(&mut Host)) {
    let (mut host, mut twin) = (start(), start());
    assert_eq!(host.save(), host.save());
    [&mut host, &mut twin].into_iter().for_each(change);
    assert_eq!(host.save().as_bytes(), twin.save().as_bytes());
}

/// The first routine of a name is never copied, as it has that name in it.
fn twice(body: impl AsyncFn(Co) + 'static) -> Host {
    let mut host = Host::running(body);
    host.world.main = host.game.start_routine_in(host.world.stage.inner, &mut host.world, MAIN, ());
    host
}

#[test]
fn a_routine_takes_another_place_among_the_names() {
    const OTHER: Routine = Routine::new("other", 1);
    let start = || twice(|co: Co| co.sleep(9));
    assert_noticed(start, |host| {
        host.game.register_routine(OTHER, |co: Co, ()| co.sleep(9));
        host.game.start_routine(&mut host.world, OTHER, ());
    });
}

#[test]
fn a_subscription_gets_a_value_while_its_body_sleeps() {
    let body = async |co: Co| {
        let _hits = co.subscribe(co.stage().hit);
        co.sleep(9).await;
    };
    assert_noticed(|| twice(body), |host| host.game.fire(host.world.stage.hit, 3));
}

#[test]
fn a_branch_finishes_a_step_while_its_starter_sleeps() {
    let body = async |co: Co| {
        co.branch(async |co| {
            co.next_frame().await;
            co.step("errand", 1, async || ()).await;
        });
        co.sleep(9).await;
    };
    assert_noticed(|| twice(body), |host| host.frames(1));
}

#[test]
fn a_cleanup_is_dismissed_from_outside() {
    let guards = Rc::new(RefCell::new(Vec::new()));
    let start = || {
        let guards = guards.clone();
        twice(async move |co: Co| {
            guards.borrow_mut().extend([co.guard("first"), co.guard("second")]);
            co.sleep(9).await;
        })
    };
    assert_noticed(start, |_| guards.borrow_mut().drain(..4).for_each(|it| it.dismiss()));
}
