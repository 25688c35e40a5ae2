//! Words and lengths of time, which change with no new version.

use meanwhile::durable::{DurableInterval, Turn};

use crate::support::*;

fn speech(text: &'static str, per_second: f64) -> Game {
    Game::release(1, async move |co: Co| {
        co.typewriter(text, per_second, |world, shown| world.say(format!("<{shown}>"))).await;
        co.next_frames(2).await;
        say(co, "end");
    })
}

#[test]
fn a_typewriter_under_way_ends_with_the_whole_new_text() {
    let save = speech("abcd", 10.0).started().save_after(2, "0 <>, 1 <a>, 2 <ab>");
    let trace = |text| speech(text, 10.0).loaded(&save).after(5);
    assert_eq!(trace("vwxyz"), "3 <vwx>, 4 <vwxy>, 5 <vwxyz>, 7 end");
    assert_eq!(trace("止まれ"), "3 <止まれ>, 5 end");
    assert_eq!(trace("x"), "3 <x>, 5 end");
    assert_eq!(trace(""), "3 <>, 5 end");
}

#[test]
fn any_text_and_rate_can_become_any_other_in_any_frame() {
    let lines = [("", 10.0), ("ab", 10.0), ("uvwxyz", 25.0), ("é!", 4.0), ("now", f64::INFINITY)];
    for ((old, old_rate), (new, new_rate)) in
        lines.iter().flat_map(|&old| lines.map(|new| (old, new)))
    {
        let mut game = speech(old, old_rate).started();
        let mut before = game.after(0);
        while !before.ends_with("end") {
            let after = speech(new, new_rate).loaded(&game.save()).after(12);
            let events: Vec<_> =
                after.split(", ").filter_map(|it| Some(it.split_once(' ')?.1)).collect();
            match before.contains(&format!("<{old}>")) {
                true => assert_eq!(events, ["end"]),
                false => assert!(events.ends_with(&[&format!("<{new}>"), "end"]), "{after}"),
            }
            before += &game.after(1);
        }
    }
}

#[test]
fn an_open_sleep_keeps_its_deadline_and_a_tween_takes_its_new_length() {
    let release = |time: f32| {
        Game::release(1, async move |co: Co| {
            co.sleep(time / 4.0).await;
            let sleep = async {
                co.sleep(time).await;
                say(co, "slept");
            };
            co.all((sleep, co.tween(time, |t| t, |world, t| world.say(t)))).await;
        })
    };
    let save = release(0.4).started().save_after(3, "1 0, 2 0.25, 3 0.5");
    assert_eq!(release(0.5).loaded(&save).after(4), "4 0.6, 5 0.8, 5 slept, 6 1");
    assert_eq!(release(0.0).loaded(&save).after(4), "4 1, 5 slept");
}

#[test]
fn an_open_interval_keeps_its_next_deadline_and_then_takes_the_new_period() {
    let release = |period: f64| {
        Game::release(1, async move |co: Co| {
            let mut beat = co.interval(period);
            loop {
                say(co, beat.tick().await);
            }
        })
    };
    let save = release(0.3).started().save_after(4, "3 1");
    assert_eq!(release(0.5).loaded(&save).after(12), "6 1, 11 1, 16 1");
    assert_eq!(release(0.05).loaded(&save).after(4), "6 1, 7 2, 8 2");
    let save = release(0.5).loaded(&save).save_after(3, "6 1");
    assert_eq!(release(0.2).loaded(&save).after(8), "11 1, 13 1, 15 1");
}

#[test]
fn one_that_is_a_checkpoints_value_keeps_its_period() {
    let release = |period: f64| {
        Game::release(1, async move |co: Co| {
            co.checkpoint(co.interval(period), async |mut beat| -> Turn<DurableInterval> {
                say(co, beat.tick().await);
                Turn::Again(beat)
            })
            .await;
        })
    };
    let save = release(0.3).started().save_after(1, "");
    assert_eq!(release(0.5).loaded(&save).after(8), "3 1, 6 1, 9 1");
}

/// A wait of each kind whose length is content.
async fn spend(co: Co, kind: u8, time: f64) {
    let words = "é".repeat((time * 10.0) as usize);
    match kind {
        0 => co.sleep(time).await,
        1 => co.sleep_real(time).await,
        2 => co.tween(time, |t| t, |_, _| ()).await,
        3 => _ = co.timeout(time, co.sleep(0.2)).await,
        4 => _ = co.interval(time + 0.1).tick().await,
        _ => _ = co.race((co.typewriter(words, 10.0, |_, _| ()), co.sleep(0.2))).await,
    }
}

#[test]
fn any_length_can_become_any_other_before_during_or_after_its_wait() {
    let times = [0.0, 0.1, 0.4];
    for (kind, is_exact) in (0..6).flat_map(|kind| [(kind, false), (kind, true)]) {
        let release = |time: f64| {
            let game = Game::release(1, async move |co: Co| {
                for event in ["one", "two"] {
                    spend(co, kind, time).await;
                    say(co, event);
                    co.next_frame().await;
                }
            });
            game.with(|it, _| it.set_exact_time(it.root(), is_exact))
        };
        for (old, new) in times.iter().flat_map(|&old| times.map(|new| (old, new))) {
            let mut game = release(old).started();
            while !game.scheduler().is_empty() {
                let trace = release(new).loaded(&game.save()).after(13);
                let events: Vec<_> = trace.split(' ').skip(1).step_by(2).collect();
                assert_eq!(events, ["one,", "two"], "kind {kind}, from {old} to {new}");
                game.act(|it, world| it.frame(world, 0.1));
            }
        }
    }
}
