//! Checkpoints in what restarts.

use meanwhile::durable::Turn;

use crate::support::*;

/// Each turn pays, says its number, and takes two frames.
async fn waves(co: Co, name: &str, first: u32, last: u32) -> u32 {
    co.checkpoint(first, async |wave| {
        co.step("pay", 1, async || say(co, format!("pay {wave}"))).await;
        say(co, format!("{name} {wave}"));
        co.next_frames(2).await;
        if wave < last { Turn::Again(wave + 1) } else { Turn::Done(wave) }
    })
    .await
}

fn siege(routine: u32, name: &'static str, step: u32) -> Game {
    Game::release(routine, async move |co: Co| {
        co.step(name, step, async || {
            let last = waves(co, "scouts", 1, 1).await;
            say(co, format!("after {last}"));
            waves(co, "wave", 39, 41).await;
        })
        .await;
    })
}

fn in_wave_40() -> meanwhile::durable::Save {
    let trace = "0 pay 1, 0 scouts 1, 2 after 1, 2 pay 39, 2 wave 39, 4 pay 40, 4 wave 40";
    siege(1, "siege", 1).started().save_after(5, trace)
}

#[test]
fn wave_40_stays_wave_40_whether_the_step_or_the_routine_restarts() {
    for (routine, step) in [(1, 2), (2, 1), (2, 2)] {
        let mut new = siege(routine, "siege", step).updated(&in_wave_40());
        assert_eq!(new.after(5), "6 after 1, 6 wave 40, 8 pay 41, 8 wave 41");
    }
}

#[test]
fn so_it_does_through_several_updates_in_a_row() {
    let save = siege(1, "siege", 2).updated(&in_wave_40()).save();
    let save = siege(2, "siege", 2).updated(&save).save_after(1, "6 after 1, 6 wave 40");
    assert_eq!(siege(2, "siege", 3).updated(&save).after(1), "7 after 1, 7 wave 40");
}

#[test]
fn a_renamed_step_starts_afresh() {
    assert_eq!(siege(2, "assault", 1).updated(&in_wave_40()).after(1), "6 pay 1, 6 scouts 1");
}

#[test]
fn those_in_arms_are_matched_in_the_order_begun_and_those_of_a_branch_among_themselves() {
    let release = |version| {
        Game::release(1, async move |co: Co| {
            co.step("siege", version, async || {
                co.branch(async move |co| {
                    co.next_frames(2 - version).await;
                    waves(co, "sea", 70, 99).await;
                });
                let own = async |name, first| {
                    co.checkpoint(first, async |wave: u32| -> Turn<u32> {
                        say(co, format!("{name} {wave}"));
                        co.next_frames(2).await;
                        Turn::Again(wave + 1)
                    })
                    .await;
                };
                co.all((own("north", 10), own("south", 20))).await;
            })
            .await;
        })
    };
    let mut old = release(1).started();
    assert_has(&old.after(3), &["2 north 11, 2 south 21, 3 pay 71, 3 sea 71"]);
    assert_eq!(release(2).updated(&old.save()).after(1), "4 sea 71, 4 north 11, 4 south 21");
}

#[test]
fn one_in_a_turn_of_another_goes_on_too() {
    let release = |version| {
        Game::release(1, async move |co: Co| {
            let days = async |day: u32| -> Turn<u32> {
                waves(co, &format!("day {day} wave"), 1, 2).await;
                Turn::Again(day + 1)
            };
            co.step("war", version, async || co.checkpoint(1, &days).await).await;
        })
    };
    let mut old = release(1).started();
    assert_has(&old.after(7), &["6 day 2 wave 2"]);
    assert_eq!(
        release(2).updated(&old.save()).after(3),
        "8 day 2 wave 2, 10 pay 1, 10 day 3 wave 1"
    );
}

#[test]
fn one_outside_any_step_starts_afresh_with_its_routine() {
    let body = async |co: Co| _ = waves(co, "wave", 1, 9).await;
    let save = Game::running(body).save_after(3, "0 pay 1, 0 wave 1, 2 pay 2, 2 wave 2");
    assert_eq!(Game::release(2, body).updated(&save).after(1), "4 pay 1, 4 wave 1");
}

#[test]
fn one_with_a_step_of_its_own_can_move_into_a_branch_behind_another() {
    async fn count(co: Co, name: &'static str) {
        let turn = async |wave: u32| -> Turn<u32> {
            say(co, format!("{name} {wave}"));
            co.next_frame().await;
            Turn::Again(wave + 1)
        };
        co.step(name, 1, async || co.checkpoint(0, &turn).await).await;
    }
    let mut old = Game::running(async |co| count(co, "wave").await);
    let new = Game::release(2, async |co| {
        co.branch(|co| count(co, "song"));
        co.branch(|co| count(co, "wave")).await;
    });
    let save = old.save_after(2, "0 wave 0, 1 wave 1, 2 wave 2");
    assert_eq!(new.updated(&save).after(1), "3 song 0, 3 wave 2");
}
