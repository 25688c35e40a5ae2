//! Routines that are migrated or retired.

use meanwhile::durable::{ErrorKind, Migration, Outdated, Routine, Save, Turn};

use crate::support::*;

/// All that a hook is told of the steps.
pub(crate) fn steps_of(old: &Outdated) -> String {
    let list = |names: &mut dyn Iterator<Item = &str>| names.collect::<Vec<_>>().join(" ");
    format!(
        "[{}] [{}] [{}]",
        list(&mut old.finished()),
        list(&mut old.under_way()),
        list(&mut old.interrupted())
    )
}

/// Has the mending say what the hook was told.
pub(crate) fn telling<A>(migration: Migration<World, A>, old: &Outdated) -> Migration<World, A> {
    let text = format!("mend {} {}", old.version(), steps_of(old));
    migration.mend(|world| world.say(text))
}

fn release(routine: u32, scene: u32) -> Game {
    Game::release(routine, async move |co: Co| {
        say(co, "begin");
        let _guard = guard(co, "guard");
        co.branch(|co| hold(co, "branch"));
        task(co, "pay", 1, 0).await;
        let scene = co.step("scene", scene, async || {
            task(co, "bow", 1, 0).await;
            task(co, "talk", 1, 9).await;
        });
        co.all((scene, task(co, "music", 1, 9))).await;
    })
}

fn hooked(game: Game, answer: fn() -> Migration<World, ()>) -> Game {
    game.with(|scheduler, _| scheduler.migrate_routine(quest(9), move |old| telling(answer(), old)))
}

fn retired() -> Game {
    Game::new(|it| {
        it.retire_routine("quest", |world, old| world.say(format!("retire {}", steps_of(old))))
    })
}

fn old_save() -> Save {
    release(1, 1).started().save_after(1, "0 begin, 0 pay, 0 bow, 0 talk, 0 music")
}

const ALL: &str = "[pay bow] [scene talk music] [scene talk music]";
const SCENE: &str = "[pay bow] [scene talk music] [scene talk]";

#[test]
fn a_hook_hears_of_the_steps_and_mends_before_any_coroutine() {
    let mut new = hooked(release(2, 1), Migration::keep).updated(&old_save());
    assert_eq!(new.after(2), format!("2 mend 1 {ALL}, 2 begin, 2 talk, 2 music"));
}

#[test]
fn it_runs_for_a_restarted_step_and_not_when_nothing_has_changed() {
    let mut new = hooked(release(1, 2), Migration::keep).updated(&old_save());
    assert_eq!(new.after(2), format!("2 mend 1 {SCENE}, 2 talk"));
    let mut same = hooked(release(1, 1), || panic!("it was asked"));
    assert_eq!((same.load_or_restart(&old_save()), same.after(2)), (vec![], String::new()));
}

#[test]
fn it_can_restart_or_end_the_whole_of_a_routine_whose_step_has_changed() {
    let cases: [(fn() -> _, _, _); 2] = [
        (|| Migration::restart_with(()), false, ", 2 begin, 2 talk, 2 music"),
        (Migration::end, true, ""),
    ];
    for (answer, has_ended, rest) in cases {
        let mut new = hooked(release(1, 2), answer);
        let [it] = &new.load_or_restart(&old_save())[..] else { panic!("not one restart") };
        assert_eq!(
            (&it.step, it.has_ended, new.scheduler().is_empty()),
            (&None, has_ended, has_ended)
        );
        assert_eq!(new.after(2), format!("2 mend 1 {SCENE}{rest}"));
    }
}

#[test]
fn it_can_give_arguments_of_another_type() {
    const OLD: Routine<u8> = Routine::new("quest", 1);
    const NEW: Routine<(u8, String)> = Routine::new("quest", 2);
    let old = Game::new(|it| {
        it.register_routine(OLD, async |co, _| {
            task(co, "pay", 1, 0).await;
            co.sleep(60).await;
        });
    });
    let save =
        old.with(|it, world| world.main = it.start_routine(world, OLD, 25)).save_after(0, "0 pay");
    let mut new = Game::new(|it| {
        it.register_routine(NEW, async |co, (amount, coin)| {
            task(co, "pay", 1, 0).await;
            say(co, format!("{amount} {coin}"));
        });
    });
    assert_fails(new.scheduler().load_or_restart(&save), ErrorKind::Changed, &["arguments"]);
    let main = save.game::<World>().unwrap().main;
    new.act(|it, _| {
        it.migrate_routine(NEW, move |old| {
            assert_eq!((old.handle(), old.arguments::<bool>()), (main, None));
            Migration::restart_with((old.arguments().unwrap(), "gold".into()))
        });
    });
    assert_eq!(new.updated(&save).after(1), "1 25 gold");
}

#[test]
fn a_retired_routine_ends_with_no_cleanup_and_wakes_who_awaits_it() {
    const FAN: Routine = Routine::new("fan", 1);
    let with_fan = |game: Game| {
        game.with(|it, _| {
            it.register_routine(FAN, async |co, ()| {
                co.with(|world| world.main).await;
                say(co, "over");
            });
        })
    };
    let old = with_fan(release(1, 1)).started();
    let mut old = old.with(|it, world| _ = it.start_routine(world, FAN, ()));
    old.after(1);
    let mut new = with_fan(retired());
    assert_fails(new.load(&old.save()), ErrorKind::Changed, &["routine `quest` has been retired"]);
    assert!(new.load_or_restart(&old.save())[0].has_ended);
    assert_eq!(new.after(2), format!("2 retire {ALL}, 2 over"));
}

#[test]
fn a_hook_does_not_retire_a_routine_that_was_left_unregistered() {
    let mut new = hooked(Game::new(|_| ()), Migration::keep);
    assert_fails(
        new.scheduler().load_or_restart(&old_save()),
        ErrorKind::Unregistered,
        &["`quest`"],
    );
}

#[test]
fn it_hears_of_steps_in_the_turns_of_branches() {
    let body = async |co: Co| {
        let turn = async move |()| -> Turn<()> {
            task(co, "pay", 1, 0).await;
            task(co, "talk", 1, 9).await;
            Turn::Again(())
        };
        co.branch(move |co| co.checkpoint((), turn)).await;
    };
    let save = Game::running(body).save_after(0, "0 pay, 0 talk");
    assert_eq!(retired().updated(&save).after(1), "1 retire [pay] [talk] [talk]");
}

#[test]
fn steps_inside_one_that_a_release_has_dropped_are_no_longer_under_way() {
    let mut second = Game::release(2, async |co| task(co, "rest", 1, 9).await).updated(&old_save());
    let save = second.save_after(1, "2 rest");
    assert_eq!(retired().updated(&save).after(1), "3 retire [pay bow] [rest] [rest]");
}

#[test]
fn what_is_interrupted_is_mended_once_however_soon_the_next_update_comes() {
    let save = hooked(release(1, 2), Migration::keep).updated(&old_save()).save();
    let trace = hooked(release(2, 2), Migration::keep).updated(&save).after(1);
    assert_has(
        &trace,
        &[&format!("2 mend 1 {SCENE}, 2 mend 1 [pay bow] [music] [music], 2 begin")],
    );
    assert_eq!(retired().updated(&save).after(2), format!("2 retire {SCENE}"));
}

#[test]
fn a_release_with_no_hook_that_never_ran_leaves_that_to_the_next() {
    let save = release(2, 1).updated(&old_save()).save();
    assert_eq!(retired().updated(&save).after(1), format!("2 retire {ALL}"));
}

#[test]
fn a_later_load_drops_a_mending_unless_it_fails() {
    let mut new = retired().updated(&old_save());
    assert_fails(new.load(&old_save()), ErrorKind::Changed, &[]);
    assert_eq!(new.after(1), format!("2 retire {ALL}"));
    assert_eq!(new.updated(&old_save()).loaded(&retired().save()).after(1), "");
}

#[test]
fn a_hook_that_panics_fails_the_load_and_a_mending_that_does_is_reported() {
    let mut new = hooked(release(2, 1), || panic!("oops"));
    assert_fails(
        new.scheduler().load_or_restart(&old_save()),
        ErrorKind::Changed,
        &["hooks.rs", "`quest`", "oops"],
    );
    let new = Game::new(|it| it.retire_routine("quest", |_, _| panic!("oops")));
    assert_has(
        &new.updated(&old_save()).panics(2).concat(),
        &["mending of routine `quest`", "oops"],
    );
}

#[test]
#[should_panic = "the routine `quest` has a hook already"]
fn a_name_has_one_hook() {
    hooked(retired(), Migration::keep);
}

#[test]
fn arguments_for_a_version_that_is_not_the_newest_are_not_misread() {
    let mut new = Scheduler::new();
    new.register_routine(Routine::<i32>::new("quest", 3), async |co, gold| say(co, gold));
    let line = format!("hooks.rs:{}:", line!() + 1);
    new.migrate_routine(Routine::<u32>::new("quest", 2), |_| Migration::restart_with(5));
    let parts = [&line, "gives a `u32`", "version 3 takes a `i32`"];
    assert_fails(new.load_or_restart(&old_save()), ErrorKind::Changed, &parts);
}

#[test]
fn a_retired_routine_goes_on_where_its_version_is_still_registered() {
    let body = async |co: Co| task(co, "pay", 1, 9).await;
    let save = Game::running(body).save_after(1, "0 pay");
    let retired = |version| {
        Game::release(version, body)
            .with(|it, _| it.retire_routine("quest", |it, _| it.say("mend")))
    };
    assert_eq!(retired(1).loaded(&save).after(1), "");
    assert_eq!(retired(2).updated(&save).after(1), "2 mend");
}
