//! New versions of steps and of routines.

use meanwhile::Winner;
use meanwhile::durable::{ErrorKind, Turn};

use crate::support::*;

#[test]
fn a_finished_step_never_runs_again_whatever_it_has_become() {
    let mut old = Game::running(async |co| {
        let side = co.step("choose", 1, async || co.with(|_| "left".to_owned())).await;
        co.next_frames(2).await;
        say(co, side);
    });
    let new = async |co: Co| {
        let side: String = co.step("choose", 7, async || unreachable!()).await;
        co.next_frames(2).await;
        say(co, side);
    };
    let save = old.save_after(1, "");
    assert_eq!(Game::release(1, new).loaded(&save).after(3), "2 left");
    assert_eq!(Game::release(2, new).updated(&save).after(3), "4 left");
}

/// A step with one of everything, in a body that has them too.
fn scene(version: u32) -> Game {
    Game::release(1, async move |co: Co| {
        say(co, "begin");
        let _guard = guard(co, "outer guard");
        co.branch(|co| hold(co, "outer branch"));
        let scene = co.step("scene", version, async || {
            say(co, format!("scene {version}"));
            let _guard = guard(co, "guard");
            let _bells = co.subscribe(co.with(|world| world.bell));
            co.branch(async |co| co.branch(|co| hold(co, "twig")).await);
            task(co, "pay", 1, 0).await;
            co.race((task(co, "walk", 1, 3), co.sleep(9))).await;
        });
        let beside = async {
            co.sleep(0.4).await;
            say(co, "beside");
        };
        co.all((scene, beside)).await;
    })
}

fn in_the_scene() -> meanwhile::durable::Save {
    scene(1).started().save_after(2, "0 begin, 0 scene 1, 0 pay, 0 walk")
}

#[test]
fn a_step_under_way_with_a_new_version_restarts_alone() {
    let (mut new, save) = (scene(2), in_the_scene());
    let reason = "step `scene` of routine `quest` was saved at version 1, and is now at version 2";
    assert_fails(new.load(&save), ErrorKind::Changed, &[reason]);
    let [it] = &new.load_or_restart(&save)[..] else { panic!("not one restart") };
    assert_eq!(
        (it.handle, &*it.reason, it.step.as_deref(), it.has_ended),
        (new.main(), reason, Some("scene"), false)
    );
    assert_eq!(new.scheduler().len(), 2, "the step's branches have gone");
    assert_eq!(
        new.after(5),
        "3 scene 2, 3 walk, 4 beside, 6 twig, 6 guard, 6 outer branch, 6 outer guard"
    );
}

#[test]
fn it_can_be_updated_again_before_it_has_begun() {
    let save = scene(2).updated(&in_the_scene()).save();
    assert_eq!(scene(3).updated(&save).after(2), "3 scene 3, 3 walk, 4 beside");
}

#[test]
fn it_waits_while_its_scope_is_paused() {
    let mut old = scene(1).with(|scheduler, world| {
        let room = scheduler.new_scope(scheduler.root());
        world.main = scheduler.start_routine_in(room, world, quest(1), ());
        scheduler.set_paused(room, true);
    });
    let mut new = scene(2).updated(&old.save_after(1, "0 begin, 0 scene 1, 0 pay, 0 walk"));
    assert_eq!(new.after(2), "");
    new.act(|scheduler, _| scheduler.set_paused(scheduler.dump().scopes[1].scope, false));
    assert_eq!(new.after(1), "4 scene 2, 4 walk");
}

#[test]
fn so_it_does_in_an_arm_a_branch_a_turn_or_another_step() {
    let release = |version| {
        Game::release(1, async move |co: Co| {
            co.branch(move |co| task(co, "branch", version, 9));
            let turns = co.checkpoint((), async |()| -> Turn<()> {
                task(co, "paid", version, 0).await;
                task(co, "turn", version, 9).await;
                Turn::Again(())
            });
            let outer = co.step("outer", 1, async || {
                say(co, "outer");
                task(co, "inner", version, 9).await;
            });
            co.race((task(co, "arm", version, 9), turns, outer, task(co, "same", 1, 9))).await;
        })
    };
    let save = release(1)
        .started()
        .save_after(1, "0 branch, 0 arm, 0 paid, 0 turn, 0 outer, 0 inner, 0 same");
    let mut new = release(2);
    let steps: Vec<_> = new.load_or_restart(&save).into_iter().filter_map(|it| it.step).collect();
    assert_eq!(steps, ["arm", "turn", "inner", "branch"]);
    assert_eq!(new.after(2), "2 arm, 2 turn, 2 inner, 2 branch");
}

#[test]
fn a_restarted_step_can_lose_its_race_before_it_begins() {
    let release = |version| {
        Game::release(1, async move |co: Co| {
            co.race((co.next_frames(2), task(co, "slow", version, 9))).await;
            task(co, "next", 1, 1).await;
        })
    };
    let save = release(1).started().save_after(1, "0 slow");
    assert_eq!(release(2).updated(&save).after(3), "2 next");
}

fn listing(version: u32, names: &'static [&str]) -> Game {
    Game::release(version, async move |co: Co| {
        say(co, "armed");
        let _guard = guard(co, "disarmed");
        for name in names {
            task(co, name, 1, 1).await;
        }
    })
}

#[test]
fn steps_can_be_added_removed_and_reordered() {
    let save = listing(1, &["a", "b", "c", "d"]).started().save_after(2, "0 armed, 0 a, 1 b, 2 c");
    let mut new = listing(2, &["new", "b", "d", "c"]).updated(&save);
    assert_eq!(new.after(5), "3 armed, 3 new, 4 d, 5 c, 6 disarmed");
}

#[test]
fn what_was_finished_outlives_releases_that_lack_it_and_saves_straight_after_a_load() {
    let save = listing(1, &["a", "b", "c"]).started().save_after(2, "0 armed, 0 a, 1 b, 2 c");
    let save = listing(2, &["x"]).updated(&save).save();
    let save = listing(3, &["y", "z"]).updated(&save).save_after(2, "3 armed, 3 y, 4 z");
    let mut last = listing(4, &["a", "b", "c", "y"]).updated(&save);
    assert_eq!(last.after(3), "5 armed, 5 c, 6 disarmed");
}

#[test]
fn a_choice_is_made_again_unless_it_is_a_step() {
    let body = async |co: Co| {
        let is_early = || co.with(|world| world.frame == 0);
        let race = || co.race((co.until(|world| world.frame == 0), async {}));
        let kept = co.step("choice", 1, async || matches!(race().await, Winner::First(()))).await;
        say(co, format!("{} {} {kept}", is_early(), matches!(race().await, Winner::First(()))));
        co.sleep(60).await;
    };
    let save = Game::running(body).save_after(1, "0 true true true");
    assert_eq!(Game::release(2, body).updated(&save).after(1), "2 false false true");
}

#[test]
fn what_restarts_does_not_hear_again_what_it_had_taken() {
    let release = |version| {
        Game::release(1, async move |co: Co| {
            let bells = co.subscribe(co.with(|world| world.bell));
            co.step("count", version, async || {
                for _ in 0..2 {
                    say(co, bells.next().await);
                }
            })
            .await;
        })
    };
    let ring = |value| {
        move |scheduler: &mut Scheduler, world: &mut World| scheduler.fire(world.bell, value)
    };
    let mut old = release(1).started().with(ring(7));
    assert_eq!(old.after(1), "1 7");
    let mut new = release(2).updated(&old.with(ring(8)).save());
    assert_eq!(new.after(2), "2 8");
    assert_eq!(new.with(ring(9)).after(1), "4 9");
}

#[test]
fn a_step_that_changes_with_no_new_version_restarts_the_routine_and_is_named() {
    let release = |is_changed| {
        Game::release(1, async move |co: Co| {
            say(co, "begin");
            task(co, "pay", 1, 0).await;
            co.step("scene", 1, async || {
                task(co, "bonus", 1, 0).await;
                if is_changed {
                    say(co, "new");
                }
                co.sleep(60).await;
            })
            .await;
        })
    };
    let save = release(false).started().save_after(1, "0 begin, 0 pay, 0 bonus");
    assert_fails(release(true).load(&save), ErrorKind::Changed, &["`quest`", "in step `scene`"]);
    assert_eq!(release(true).updated(&save).after(1), "2 begin, 2 new");
}

#[test]
fn so_does_a_step_that_is_added_with_none() {
    let save = listing(1, &["a", "b"]).started().save_after(1, "0 armed, 0 a, 1 b");
    let new = || listing(1, &["a", "new", "b"]);
    assert_fails(new().load(&save), ErrorKind::Changed, &["step `new`"]);
    assert_eq!(new().updated(&save).after(3), "2 armed, 2 new, 3 b, 4 disarmed");
}

#[test]
fn old_bodies_can_stay_and_a_version_that_has_gone_restarts_as_the_newest() {
    let release = |versions: &'static [u32]| {
        Game::new(move |scheduler| {
            for &version in versions {
                scheduler.register_routine(quest(version), async move |co, ()| {
                    co.next_frames(2).await;
                    say(co, format!("version {version}"));
                });
            }
        })
    };
    let save = release(&[1]).started().save_after(1, "");
    let mut both = release(&[2, 1]).loaded(&save);
    both.act(|scheduler, world| _ = scheduler.start_routine(world, quest(2), ()));
    assert_eq!(both.after(2), "2 version 1, 3 version 2");
    assert_eq!(release(&[3, 2]).updated(&save).after(3), "4 version 3");
}
