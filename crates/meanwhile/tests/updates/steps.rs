//! A step in a game that is not updated.

use meanwhile::durable::{ErrorKind, Turn};

use crate::support::*;

#[test]
fn a_step_costs_no_frame_and_gives_its_result() {
    let mut game = Game::running(async |co| {
        let sum = co.step("outer", 1, async || co.step("inner", 1, async || 2).await + 1).await;
        say(co, sum);
        task(co, "wait", 1, 2).await;
        say(co, sum);
    });
    assert_eq!(game.after(3), "0 3, 0 wait, 2 3");
}

#[test]
fn its_branches_and_then_its_cleanups_end_with_it() {
    let mut game = Game::running(async |co| {
        co.branch(|co| hold(co, "outer branch"));
        co.step("scene", 1, async || {
            std::mem::forget(guard(co, "leaked"));
            let _guard = guard(co, "guard");
            co.branch(|co| hold(co, "branch"));
            co.next_frames(2).await;
        })
        .await;
        say(co, "after");
        co.next_frame().await;
    });
    assert_eq!(game.after(4), "2 branch, 2 guard, 2 leaked, 2 after, 3 outer branch");
}

#[test]
fn so_they_do_when_it_loses_a_race_or_is_stopped() {
    async fn scene(co: Co) {
        co.step("scene", 1, async || {
            co.branch(|co| hold(co, "branch"));
            hold(co, "guard").await;
        })
        .await;
    }
    let mut game = Game::running(async |co| {
        co.race((scene(co), co.next_frames(2))).await;
        say(co, "after");
        scene(co).await;
    });
    assert_eq!(game.after(3), "2 branch, 2 guard, 2 after");
    game.act(|scheduler, world| _ = scheduler.stop(world, world.main));
    assert_eq!(game.after(0), "3 branch, 3 guard");
}

#[test]
fn steps_work_in_arms_branches_and_turns() {
    let mut game = Game::running(async |co| {
        let branch = co.branch(|co| task(co, "branch", 1, 3));
        co.all((task(co, "left", 1, 1), task(co, "right", 1, 2))).await;
        branch.await;
        co.checkpoint(0, async |turn: u8| {
            task(co, "turn", 1, 1).await;
            if turn < 1 { Turn::Again(turn + 1) } else { Turn::Done(()) }
        })
        .await;
        say(co, "end");
    });
    assert_eq!(game.after(6), "0 branch, 0 left, 0 right, 3 turn, 4 turn, 5 end");
}

#[test]
fn a_rollback_takes_back_that_a_step_has_finished() {
    let mut game = Game::running(async |co| {
        task(co, "walk", 1, 2).await;
        task(co, "pay", 1, 0).await;
        task(co, "rest", 1, 9).await;
    });
    let save = game.save_after(1, "0 walk");
    assert_eq!(game.after(2), "2 pay, 2 rest");
    assert_eq!(game.loaded(&save).after(2), "2 pay, 2 rest");
}

#[test]
fn the_dump_names_the_steps_that_a_body_is_in() {
    let release = |version| {
        Game::release(1, async move |co: Co| {
            task(co, "done", 1, 0).await;
            co.step("siege", version, async || {
                co.checkpoint((), async |()| -> Turn<()> {
                    co.all((task(co, "north", 1, 9), task(co, "south", 1, 9))).await;
                    Turn::Again(())
                })
                .await;
            })
            .await;
        })
    };
    let steps = |game: &mut Game| game.scheduler().dump().scopes[0].coroutines[0].steps.clone();
    let mut game = release(1).started();
    assert_eq!(steps(&mut game), ["siege", "north", "south"]);
    assert_has(&game.scheduler().dump().to_string(), &["in step `siege`\n"]);
    assert_eq!(steps(&mut release(1).loaded(&game.save())), ["siege", "north", "south"]);
    assert_eq!(steps(&mut release(2).updated(&game.save())), ["siege"]);
}

#[test]
fn steps_can_be_saved_128_deep_and_no_deeper() {
    async fn nest(co: Co, depth: u32) {
        match depth {
            0 => co.next_frames(2).await,
            _ => Box::pin(co.step("down", 1, async || nest(co, depth - 1).await)).await,
        }
    }
    let game = |depth| {
        Game::running(async move |co| {
            nest(co, depth).await;
            say(co, "up");
        })
    };
    assert_eq!(game(128).after(2), "2 up");
    assert_fails(game(129).scheduler().save(), ErrorKind::Unsavable, &["more than 128 deep"]);
}

#[test]
fn a_finished_step_leaves_nothing_that_cannot_be_saved() {
    let mut game = Game::running(async |co| {
        co.step("foreign", 1, async || futures::future::ready(()).await).await;
        co.step("plain", 1, async || co.with(|world| world.bell).await).await;
        task(co, "rest", 1, 1).await;
    });
    assert_fails(game.scheduler().save(), ErrorKind::Unsavable, &["plain wait"]);
    game.act(|scheduler, world| {
        scheduler.fire(world.bell, 1);
        scheduler.frame(world, 0.1);
    });
    assert_eq!(game.after(2), "0 rest");
}
