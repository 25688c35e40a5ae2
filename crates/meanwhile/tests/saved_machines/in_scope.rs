//! Durable states, and machines among the rest of a scheduler.

use meanwhile::durable::{Routine, Save};

use crate::support::*;

pub(crate) fn boss() -> Blueprint {
    let boss = build(|b| {
        b.durable("attack", 1, async |co, machine| {
            let _shield = guard(co, "shield down");
            co.branch(async |co| {
                loop {
                    co.sleep(0.3).await;
                    say(co, "bullet");
                }
            });
            co.sleep(0.2).await;
            assert!(machine.send("tired"));
            co.race((co.sleep(0.3), co.until(|world| world.facts.flags[0]))).await;
            machine.ready();
            co.sleep(60).await;
            Next::Stay
        })
        .holds();
        b.durable("pant", 1, async |co, machine| {
            let seen = (machine.previous(), machine.current(), machine.is_in(&"pant"));
            machine.change(Next::Push("stun")).unwrap();
            let age = machine.time_in_state();
            co.sleep(0.2).await;
            say(co, format!("{} saw {seen:?} at {age:?}", machine.subject()));
            Next::Finish
        });
        b.state("stun", Quiet("stun"));
        b.default("attack");
        b.any().push("stun").on("hit");
        b.from("stun").pop().after(0.2);
        b.from("attack").to("pant").on("tired");
    });
    boss.observed(|world, _, change| world.say(format_args!(">{}", change.to.unwrap_or(&""))))
}

#[test]
fn a_durable_state_does_nothing_twice_and_sees_what_it_saw() {
    let boss = boss();
    let trace = check_in_scope(
        14,
        |scheduler| scheduler.register_machine(&boss),
        |scheduler, world| start(scheduler, world, &boss),
        |_, _| (),
    );
    assert_eq!(
        trace,
        "0 >attack, 3 bullet, 5 shield down, 5 >pant, 5 +stun, 5 >stun, 7 -stun, 7 >pant, \
         9 0 saw (Some(\"attack\"), Some(\"pant\"), true) at 0ns, 9 >"
    );
}

#[test]
fn machines_keep_their_places_among_routines() {
    const BEAT: Routine<u8> = Routine::new("beat", 1);
    let watcher = build(|b| {
        states(b, &["calm", "alert"]);
        b.from("calm").to("alert").when(|world, _| world.facts.frame == 2);
        b.from("alert").finish().after(0.2);
    });
    let register = |scheduler: &mut meanwhile::Scheduler<World>| {
        scheduler.register_machine(&watcher);
        scheduler.register_routine(BEAT, async |co, id| {
            co.until(|world| world.facts.frame == 2).await;
            say(co, id);
            co.sleep(0.2).await;
            say(co, id);
            co.with(|world| world.facts.machines[0]).await;
            say(co, "over");
        });
    };
    let begin = |scheduler: &mut meanwhile::Scheduler<World>, world: &mut World| {
        scheduler.start_routine(world, BEAT, 1);
        start(scheduler, world, &watcher);
        scheduler.start_routine(world, BEAT, 2);
    };
    assert_eq!(
        check_in_scope(6, register, begin, |_, _| ()),
        "0 +calm, 2 1, 2 -calm, 2 +alert, 2 2, 4 1, 4 -alert, 4 over, 4 2, 4 over"
    );
}

#[test]
fn states_that_never_wait_are_held_back_alike_after_a_load() {
    let spinner = build(|b| {
        b.durable("spin", 1, async |co, _| {
            co.with(|world| world.facts.dice.0 += 1);
            Next::To("spin")
        });
        b.default("spin");
    });
    let trace = check_in_scope(
        4,
        |scheduler| scheduler.register_machine(&spinner),
        |scheduler, world| start(scheduler, world, &spinner),
        |_, _| (),
    );
    assert_eq!(trace.matches("transitions at once").count(), 1, "{trace}");
}

#[test]
fn a_machine_that_has_run_away_goes_on_after_a_load() {
    const PESTER: Routine = Routine::new("pester", 1);
    let toggle = build(|b| {
        b.state("only", ());
        b.default("only");
        b.from("only").to("only").on("again");
    });
    // Each transition wakes a routine that asks for the next, until the driver's gate shuts.
    let toggle = toggle.observed(|world, machine, _| {
        world.facts.dice.0 += 1;
        if world.facts.frame == 1 {
            world.remote.start_routine_in(machine.state_scope().unwrap(), PESTER, ());
        }
    });
    let register = |scheduler: &mut meanwhile::Scheduler<World>| {
        scheduler.register_machine(&toggle);
        scheduler.register_routine(PESTER, async |co, ()| {
            let handle = co.with(|world| world.facts.machines[0]);
            let helper = co.branch(async |co| co.sleep(60).await);
            co.branch(async move |co| {
                helper.await;
                co.with_remote(|remote| remote.machine::<Name, u8>(handle).unwrap().send("again"));
            });
            co.stop(helper);
            co.sleep(60).await;
        });
    };
    let begin = |scheduler: &mut meanwhile::Scheduler<World>, world: &mut World| {
        start(scheduler, world, &toggle);
        world.machine(0).unwrap().send("again");
    };
    let count = |_: &mut meanwhile::Scheduler<World>, world: &mut World| {
        world.say(world.facts.dice.0);
    };
    assert_eq!(check_in_scope(3, register, begin, count), "1 10001, 2 10002, 3 10002");
}

#[test]
fn a_replaced_machine_reads_as_ended_and_cannot_reach_its_successor() {
    let mut game = Game::running(&boss());
    game.after(1);
    let (old, save) = (game.machine(), game.save());
    game.load(&save).unwrap();
    assert_eq!((old.has_ended(), old.current(), old.path()), (true, None, vec![]));
    old.send("hit");
    old.ready();
    assert!(old.change("pant").is_err());
    assert_eq!(game.save(), save);
    let new = game.scheduler.machine::<Name, u8>(old.handle()).unwrap();
    assert_eq!((new.current(), new.scope()), (Some(&"attack"), old.scope()));
    drop(old);
    assert_eq!(game.after(2), "3 bullet");
}

#[test]
fn a_loaded_machine_exits_when_stopped_and_is_then_not_found() {
    let blueprint = crate::by_hand::worker();
    let mut game = Game::knowing(&blueprint);
    game.load(&Game::running(&blueprint).save()).unwrap();
    let handle = game.machine().handle();
    assert!(game.scheduler.machine::<Name, u32>(handle).is_none());
    game.scheduler.stop(&mut game.world, handle);
    assert_eq!(game.after(0), "0 +work, 0 +chop, 0 -chop, 0 -work");
    assert!(game.world.machine(0).is_none() && game.scheduler.is_empty());
}

#[test]
fn a_dump_has_the_same_names_after_a_load() {
    let mut game = Game::running(&boss());
    let names = |game: &Game| {
        let dump = game.scheduler.dump();
        let names = dump.coroutines().map(|it| (it.name.clone(), it.machine.is_some()));
        format!("{:?}", names.collect::<Vec<_>>())
    };
    let before = names(&game);
    game.load(&game.save()).unwrap();
    assert_eq!(names(&game), before);
    assert_eq!(before, r#"[(Some("m"), true), (Some("attack"), false), (None, false)]"#);
}

#[test]
fn names_are_written_once() {
    let (boss, mut game) = (boss(), Game::new(|_| ()));
    game.scheduler.register_machine(&boss);
    (0..50).for_each(|_| game.start(&boss));
    let save = game.scheduler.save().unwrap();
    assert_eq!(save.as_bytes().windows(6).filter(|bytes| bytes == b"attack").count(), 1);
}

#[test]
fn equal_games_give_equal_bytes() {
    let play = || {
        let mut game = Game::running(&boss());
        game.after(3);
        game.save()
    };
    assert_eq!(play(), play());
}

/// Format 1: the boss, hit after frame 2 and saved after frame 3. Every later version must load it.
#[test]
fn the_first_format_still_loads() {
    let mut game = Game::knowing(&boss());
    game.load(&Save::from_bytes(*include_bytes!("fixtures/in_scope_1.bin")).unwrap()).unwrap();
    assert_eq!(
        game.after(4),
        "5 -stun, 5 >attack, 6 bullet, 7 shield down, 7 >pant, 7 +stun, 7 >stun"
    );
}
