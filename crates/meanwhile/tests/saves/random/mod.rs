//! Seeded random programs. Set `PROPTEST_CASES` for a longer run.

pub(crate) mod bare;
pub(crate) mod program;
pub(crate) mod run;

use meanwhile::durable::SaveCheck;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{Game, PARTS, World};
use bare::{FRAMES, Play, Quests, quests, sparkle};
use program::{Program, program};
use run::{Mode, register};

pub(crate) fn runner(usual_cases: u32) -> TestRunner {
    let cases = std::env::var("PROPTEST_CASES").map_or(usual_cases, |it| it.parse().unwrap());
    let rng_seed = RngSeed::Fixed(7);
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

fn for_programs(usual_cases: u32, test: impl Fn(&Program)) {
    let outcome = runner(usual_cases).run(&program(), |program| {
        test(&program);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn parts(program: &Program) -> u64 {
    program.input.len() as u64 * PARTS
}

#[test]
fn a_save_between_any_two_passes_changes_nothing() {
    for_programs(40, |program| {
        SaveCheck::new(|game| register(game, Mode::Full))
            .each_frame(|game, world, part| program.play(game, world, part))
            .look_ahead(PARTS + 1)
            .run(parts(program), World::new(&mut Game::new()), |game, world| {
                *world = program.start_durable(game);
            });
    });
}

#[test]
fn a_durable_program_that_is_loaded_in_place_throughout_gives_the_plain_ones_trace() {
    for_programs(100, |program| {
        let (mut plain, mut durable) = (Game::new(), Game::new());
        register(&mut durable, Mode::Portable);
        let (mut expected, mut world) =
            (program.start_plain(&mut plain), program.start_durable(&mut durable));
        for part in 1..=parts(program) {
            durable.load(&durable.save().unwrap()).unwrap();
            program.play(&mut plain, &mut expected, part);
            program.play(&mut durable, &mut world, part);
        }
        plain.shutdown(&mut expected);
        durable.shutdown(&mut world);
        assert!(plain.take_panics().is_empty() && durable.take_panics().is_empty());
        // Plain handles are counted apart.
        assert_eq!(World { main: expected.main, ..world }, expected);
    });
}

#[test]
fn a_save_that_follows_others_has_the_bytes_of_a_first_one() {
    for_programs(40, |program| {
        let start = || {
            let mut game = Game::new();
            register(&mut game, Mode::Full);
            (program.start_durable(&mut game), game)
        };
        let (mut world, mut game) = start();
        for last in 1..=parts(program) {
            program.play(&mut game, &mut world, last);
            let (mut twin_world, mut twin) = start();
            (1..=last).for_each(|part| program.play(&mut twin, &mut twin_world, part));
            let save = game.save().unwrap();
            assert_eq!(save.as_bytes(), twin.save().unwrap().as_bytes(), "after part {last}");
            if last % 23 == 0 {
                game.load(&save).unwrap();
            }
        }
    });
}

fn for_quests(test: impl Fn(&Quests)) {
    let outcome = runner(300).run(&quests(), |quests| {
        test(&quests);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn quests_that_are_rolled_back_in_every_frame_keep_their_trace() {
    for_quests(|quests| {
        let (mut unbroken, mut loaded) = (Play::start(quests), Play::start(quests));
        unbroken.play_until(quests, FRAMES);
        for frame in 1..=FRAMES {
            loaded.game.load(&loaded.game.save().unwrap()).unwrap();
            loaded.play_until(quests, frame);
        }
        assert_eq!(loaded.realm.trace, unbroken.realm.trace);
    });
}

#[test]
fn neither_sparkles_nor_rollbacks_show_in_the_bytes_of_quests() {
    for_quests(|quests| {
        let (mut quiet, mut busy) = (Play::start(quests), Play::start(quests));
        for frame in 1..=FRAMES {
            (0..frame % 3).for_each(|_| sparkle(&busy.game.remote()));
            [&mut quiet, &mut busy].into_iter().for_each(|play| play.play_until(quests, frame));
            let save = busy.game.save().unwrap();
            assert_eq!(save.as_bytes(), quiet.game.save().unwrap().as_bytes());
            if frame % 4 == 2 {
                busy.game.load(&save).unwrap();
            }
        }
    });
}
