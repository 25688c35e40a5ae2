//! Random programs do the same, event for event, on the scheduler and on a naive model.
//!
//! For a longer search, set `PROPTEST_CASES`.

mod naive;
mod program;
mod real;
mod recorded;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use program::Event;

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_history_adds_up_to_the_dump_and_changes_nothing(program in program::program()) {
        let watched = real::run_watched(&program, 4 << 20, recorded::assert_agree);
        prop_assert_eq!(watched, real::run(&program));
    }

    #[test]
    fn the_scheduler_agrees_with_the_model(program in program::program()) {
        let (events, left_in_memory) = real::run(&program);

        let (mut deferred, mut cleaned_up) = (vec![], vec![]);
        for event in &events {
            match event {
                Event::Deferred(id) => deferred.push(id),
                Event::CleanedUp(id) => cleaned_up.push(id),
                _ => {}
            }
        }
        cleaned_up.sort_unstable();
        prop_assert_eq!(cleaned_up, deferred, "each cleanup runs exactly once");

        let is_empty = matches!(events.last(), Some(Event::Census { len: 0, .. }));
        prop_assert!(is_empty && left_in_memory == 0, "shutdown leaves nothing");

        let expected = naive::run(&program);
        let agreed = events.iter().zip(&expected).take_while(|(real, model)| real == model).count();
        prop_assert_eq!(&events[agreed..], &expected[agreed..], "after {:?}", &events[..agreed]);
    }
}
