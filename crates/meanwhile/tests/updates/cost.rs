//! What finished steps cost.

use meanwhile::durable::Save;

use crate::meter::allocated;
use crate::support::*;

/// Finishes `count` steps, whose names have 9 bytes and whose results have 1. Each has a long journal.
fn release(version: u32, count: u32, has_one_name: bool) -> Scheduler {
    let mut scheduler = Scheduler::new();
    scheduler.register_routine(quest(version), async move |co, ()| {
        for number in 0..count {
            let name = format!("step {:04}", if has_one_name { 0 } else { number });
            let body = async || co.with(|_| "x".repeat(100)).len() as u8;
            co.step(&name, 1, body).await;
        }
        say(co, "done");
        co.sleep(60).await;
    });
    scheduler
}

fn finished(count: u32, has_one_name: bool) -> Save {
    let mut scheduler = release(1, count, has_one_name);
    scheduler.start_routine(&mut World::default(), quest(1), ());
    scheduler.save().unwrap()
}

#[test]
fn a_finished_step_takes_its_name_its_result_and_at_most_8_bytes() {
    let [none, many] = [0, 1000].map(|count| finished(count, false).as_bytes().len());
    assert!(many - none <= 1000 * (9 + 1 + 8), "{} bytes", many - none);
}

#[test]
fn a_load_and_a_restart_allocate_in_proportion_to_the_steps() {
    for (version, has_one_name) in [(1, false), (1, true), (2, false), (2, true)] {
        let [few, many] = [250, 1000].map(|count| {
            let (save, mut new) =
                (finished(count, has_one_name), release(version, count, has_one_name));
            allocated(|| {
                new.load_or_restart(&save).unwrap();
                new.frame(&mut World::default(), 0.1);
            })
        });
        assert!(many < few * 5, "{few} bytes, and then {many}");
    }
}
