//! Scenes that are endless, huge or many.

use meanwhile::ease;

use crate::support::{Mode, Script};

#[test]
fn at_the_limit_on_a_pass_the_whole_scope_stays_at_that_instant() {
    cast!(|co|
        "busy" => {
            for _ in 0..15_000 {
                co.sleep(0.000_001).await;
            }
            co.say("busy");
        },
        "other" => co.after(co.sleep(0.05), "other").await,
        "outside" => co.after(co.sleep(0.05), "outside").await,
    )
    .check(|host| {
        host.be_exact();
        let inner = host.inner_scope();
        host.start_in(inner, "busy");
        host.start("other");
        host.start_outside("outside");
        host.expect(1, "1 outside@100");
        assert_eq!(host.millis(host.scene), 10);
        host.expect(1, "2 busy@15, 2 other@50");
        assert_eq!(host.millis(host.scene), 110);
    });
}

#[test]
fn what_is_cut_off_among_ready_waits_goes_on_at_its_instant() {
    cast!(|co|
        "busy" => {
            co.sleep(0.01).await;
            for _ in 0..15_000 {
                co.until(|_| true).await;
            }
            co.say("busy");
        },
        "other" => co.after(co.sleep(0.01), "other").await,
    )
    .check(|host| {
        host.be_exact();
        host.start("busy");
        host.start("other");
        host.expect(2, "2 busy@10, 2 other@10");
    });
}

#[test]
fn a_loop_of_empty_tweens_is_cut_off_in_each_frame() {
    let cast = cast!(|co|
        "tween" => loop { co.tween(0, ease::linear, |it, _| it.count += 1).await },
        "tween_to" => loop {
            co.tween_to(|it| &mut it.x, 1.0, -1).await;
            co.with(|it| it.count += 1);
        },
    );
    for (part, way) in ["tween", "tween_to"].into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 2)])
    {
        let mut host = cast.host(Mode::Plain);
        host.start(part);
        host.scheduler.set_exact_time(host.scene, way == 1);
        host.scheduler.set_skipping(host.scene, way == 2);
        host.frames(2);
        assert!((30_000..=50_010).contains(&host.world.count), "{part} {way} {}", host.world.count);
    }
}

#[test]
fn ten_minutes_of_timed_waits_fit_in_one_frame() {
    let mut host = cast!(|co| "a" => {
        for _ in 0..15_000 {
            co.sleep(0.015).await;
            co.tween(0.025, ease::linear, |_, _| ()).await;
        }
        co.say("end");
    })
    .host(Mode::Plain);
    host.start("a");
    host.skip();
    host.expect(1, "1 end@600000");
}

#[test]
fn an_endless_scene_does_a_bounded_share_in_each_frame() {
    let cast = cast!(|co|
        "sleeps" => loop { co.sleep(1).await; co.with(|it| it.count += 1) },
        "frames" => loop { co.next_frame().await; co.with(|it| it.count += 1) },
    );
    for part in ["sleeps", "frames"] {
        let mut host = cast.host(Mode::Plain);
        host.start(part);
        host.skip();
        for _ in 0..2 {
            host.frames(1);
            assert!((600..50_000).contains(&std::mem::take(&mut host.world.count)), "{part}");
        }
        assert!(host.is_skipping());
    }
}

/// With work that grew as the square, these would take minutes.
#[test]
fn many_skips_at_once_and_one_skip_of_many_scopes_end_in_one_frame() {
    let cast = cast!(|co| "a" => {
        let _slow = co.scale_guard(co.scope(), 0.5);
        co.tween(0.15, ease::linear, |_, _| ()).await;
        co.sleep(1.0 + f64::from(co.with(|it| { it.x += 0.001; it.x }))).await;
        co.with(|it| it.count += 1);
    });
    for is_one in [false, true] {
        let mut host = cast.host(Mode::Plain);
        for _ in 0..30_000 {
            let scope = host.inner_scope();
            host.start_in(scope, "a");
            host.scheduler.set_skipping(scope, !is_one);
        }
        host.scheduler.set_skipping(host.scene, is_one);
        host.frames(1);
        assert_eq!((host.world.count, host.is_skipping()), (30_000, false));
    }
}
