//! What a step is known by.

use crate::support::*;

async fn rest(co: Co) {
    co.sleep(60).await;
}

#[test]
fn uses_of_one_name_are_told_apart_by_their_count() {
    let release = |version, times: u32| {
        Game::release(version, async move |co: Co| {
            for time in 0..times {
                let result = co.step("pay", 1, async || co.with(|world| world.frame)).await;
                say(co, format!("{time} at {result}"));
                co.next_frame().await;
            }
            rest(co).await;
        })
    };
    let save = release(1, 2).started().save_after(3, "0 0 at 0, 1 1 at 1");
    assert_eq!(release(2, 3).updated(&save).after(3), "4 0 at 0, 5 1 at 1, 6 2 at 6");
}

#[test]
fn an_abandoned_use_counts_and_is_not_finished() {
    let body = async |co: Co| {
        co.race((task(co, "try", 1, 9), co.next_frame())).await;
        task(co, "try", 1, 0).await;
        say(co, "on");
        rest(co).await;
    };
    let save = Game::running(body).save_after(2, "0 try, 1 try, 1 on");
    assert_eq!(Game::release(2, body).updated(&save).after(3), "3 try, 4 on");
}

#[test]
fn a_step_that_is_renamed_or_moved_is_a_new_one() {
    let mut old = Game::running(async |co| {
        for name in ["renamed", "moved", "kept"] {
            task(co, name, 1, 0).await;
        }
        rest(co).await;
    });
    let new = Game::release(2, async |co| {
        task(co, "new name", 1, 0).await;
        co.step("outer", 1, async || task(co, "moved", 1, 0).await).await;
        task(co, "kept", 1, 0).await;
    });
    let save = old.save_after(0, "0 renamed, 0 moved, 0 kept");
    assert_eq!(new.updated(&save).after(1), "1 new name, 1 moved");
}

#[test]
fn steps_finished_in_arms_and_branches_are_kept_by_what_encloses_them() {
    let mut old = Game::running(async |co| {
        co.branch(|co| task(co, "branch", 1, 0));
        let loser = async {
            task(co, "loser", 1, 0).await;
            rest(co).await;
        };
        co.race((loser, task(co, "winner", 1, 1))).await;
        rest(co).await;
    });
    let new = Game::release(2, async |co| {
        for name in ["winner", "loser", "branch", "new"] {
            task(co, name, 1, 0).await;
        }
    });
    let save = old.save_after(1, "0 branch, 0 loser, 0 winner");
    assert_eq!(new.updated(&save).after(1), "2 new");
}

async fn pay(co: Co, delay: u32) {
    co.next_frames(delay).await;
    co.step("pay", 1, async || say(co, "pay")).await;
}

async fn pay_and_stay(co: Co) {
    pay(co, 0).await;
    rest(co).await;
}

const LINE_OF_PAY: u32 = line!() - 8;

/// Also when the game has been loaded between the two uses.
#[track_caller]
fn assert_clash(body: impl AsyncFn(Co) + Copy + 'static) {
    let save = Game::running(body).save();
    for mut game in [Game::running(body), Game::release(1, body).loaded(&save)] {
        let panics = game.panics(3);
        assert_eq!(panics.len(), 1, "{panics:?}");
        let line = format!("names.rs:{LINE_OF_PAY}:");
        assert_has(&panics[0], &[&line, "`pay`", "a step with a name of its own"]);
    }
}

#[test]
fn two_arms_may_not_use_one_name() {
    assert_clash(async |co| _ = co.all((pay(co, 0), pay(co, 1))).await);
    assert_clash(async |co| _ = co.all([1, 0].map(|delay| pay(co, delay))).await);
    assert_clash(async |co| {
        _ = co.all((0..99).map(|arm| pay(co, arm * 2)).collect::<Vec<_>>()).await
    });
    assert_clash(async |co| _ = co.race((co.all((pay(co, 0), rest(co))), pay(co, 1))).await);
    assert_clash(async |co| {
        _ = co.all((co.timeout(9, pay(co, 0)), co.timeout(9, pay(co, 1)))).await
    });
}

#[test]
fn nor_may_a_branch_and_the_code_beside_it() {
    assert_clash(async |co| {
        co.branch(pay_and_stay);
        pay(co, 1).await;
    });
    assert_clash(async |co| {
        co.branch(|co| pay(co, 1));
        pay(co, 0).await;
        rest(co).await;
    });
    assert_clash(async |co| {
        co.branch(pay_and_stay);
        co.branch(async |co| co.branch(|co| pay(co, 1)).await);
        rest(co).await;
    });
}

#[test]
fn nor_may_one_that_has_ended_with_no_one_waiting_for_it() {
    assert_clash(async |co| {
        co.branch(|co| pay(co, 0));
        pay(co, 1).await;
    });
    assert_clash(async |co| {
        co.branch(async |co| co.branch(|co| pay(co, 0)).await);
        pay(co, 1).await;
    });
    assert_clash(async |co| {
        co.branch(|co| co.next_frames(0)).await;
        co.branch(async |co| {
            co.branch(|co| pay(co, 0));
            pay(co, 1).await;
        });
        rest(co).await;
    });
}

/// Once that step has finished, a restart does not wait for the branch.
#[test]
fn nor_may_one_that_is_awaited_in_a_step() {
    assert_clash(async |co| {
        let branch = co.branch(|co| pay(co, 0));
        co.step("wait", 1, async || branch.await).await;
        pay(co, 1).await;
    });
}

#[test]
fn the_branches_of_one_that_is_awaited_have_ended_too() {
    let mut game = Game::running(async |co| {
        co.branch(async |co| {
            co.branch(pay_and_stay);
            co.next_frame().await;
        })
        .await;
        pay(co, 2).await;
    });
    assert_eq!(game.after(4), "0 pay, 3 pay");
}

#[test]
fn uses_that_cannot_change_places_may_share_a_name() {
    let mut game = Game::running(async |co| {
        pay(co, 0).await;
        co.branch(|co| pay(co, 1)).await;
        co.all((pay(co, 1), co.next_frame())).await;
        co.all((co.next_frame(), pay(co, 1))).await;
        let own = |name| co.step(name, 1, async move || pay(co, 1).await);
        co.all((own("left"), own("right"))).await;
    });
    assert_eq!(game.after(5), "0 pay, 1 pay, 2 pay, 3 pay, 4 pay, 4 pay");
}
