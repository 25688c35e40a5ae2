//! Paused, slowed and real-time scopes, slots, and routines that start others.

use meanwhile::durable::{Routine, SaveCheck};

use crate::support::{Co, Game, Host, PARTS, Script, World, assert_both, no_input, play_part};

#[test]
fn what_comes_due_in_a_pause_is_served_after_it() {
    let input = |game: &mut Game, world: &mut World| match world.frame {
        2 | 6 => game.set_paused(world.stage.outer, world.frame == 2),
        3 => game.fire(world.stage.ping, ()),
        _ => {}
    };
    assert_both!(
        8,
        input,
        |co| {
            let ping = co.stage().ping;
            co.branch(move |co| co.after(co.hear(ping), "ping"));
            co.branch(|co| co.after(co.sleep_real(0.3), "real"));
            co.branch(|co| co.after(co.next_frames(2), "frames"));
            co.branch(|co| co.after(co.until(|world| world.frame > 2), "until"));
            co.after(co.sleep(0.3), "sleep").await;
        },
        "6 frames, 6 until, 6 real, 6 ping, 7 sleep"
    );
}

#[test]
fn a_body_that_pauses_itself_is_held_at_its_next_wait() {
    let input = |game: &mut Game, world: &mut World| {
        if world.frame == 4 {
            game.set_paused(world.stage.inner, false);
        }
    };
    assert_both!(
        5,
        input,
        |co| {
            co.next_frame().await;
            let scope = co.scope();
            co.control(|remote| remote.set_paused(scope, true));
            co.after(co.until(|_| true), "released").await;
            co.after(co.next_frame(), "on").await;
        },
        "4 released, 5 on"
    );
}

#[test]
fn scales_multiply_and_change_in_the_middle_of_a_sleep() {
    let input = |game: &mut Game, world: &mut World| match world.frame {
        1 => game.set_scale(world.stage.inner, 0.5),
        3 | 5 => game.set_scale(world.stage.outer, if world.frame == 3 { 0.0 } else { 4.0 }),
        7 => game.set_scale(game.root(), 0.25),
        _ => {}
    };
    assert_both!(
        9,
        input,
        |co| {
            for span in [0.4, 0.1] {
                co.sleep(span).await;
                co.say(format!("{:?}", co.now()));
            }
        },
        "6 500ms, 8 600ms"
    );
}

#[test]
fn a_real_time_scope_ignores_the_scales_above_it() {
    let input = |game: &mut Game, world: &mut World| match world.frame {
        1 => game.set_scale(game.root(), 0.0),
        3 | 6 => game.set_follows_real_time(world.stage.inner, world.frame == 3),
        _ => {}
    };
    assert_both!(
        9,
        input,
        |co| loop {
            co.after(co.sleep(0.2), "tick").await;
        },
        "4 tick"
    );
}

#[test]
fn a_scope_that_a_body_made_can_be_closed_after_a_load() {
    assert_both!(
        3,
        no_input,
        |co| {
            let outer = co.stage().outer;
            let made = co.control(|remote| remote.new_scope(outer));
            let _guard = co.guard("closed");
            co.next_frames(2).await;
            co.say(co.control(|remote| remote.is_open(made)));
            co.control(|remote| remote.close(outer));
            co.say(co.control(|remote| remote.is_open(made)));
            co.after(co.next_frames(0), "never").await;
        },
        "2 true, 2 false, 2 closed"
    );
}

const TRACK: Routine<String> = Routine::new("track", 1);

async fn track(co: Co, name: String) {
    co.say(format!("play {name}"));
    let _guard = co.guard(format!("stop {name}"));
    co.sleep(0.3).await;
    if name == "battle" {
        let slot = co.stage().slot;
        co.with_remote(|remote| remote.replace_routine(slot, TRACK, "victory".into()));
        co.start_routine(TRACK, "fanfare".into()).await;
    }
}

#[test]
fn a_slot_remembers_its_occupant() {
    let input = |game: &mut Game, world: &mut World| {
        if let frame @ (1 | 3) = world.frame {
            let name = if frame == 1 { "calm" } else { "battle" };
            game.replace_routine(world.stage.slot, world, TRACK, name.into());
        }
    };
    let world = SaveCheck::new(|game| game.register_routine(TRACK, track))
        .each_frame(|game, world, part| play_part(game, world, part, input))
        .run(9 * PARTS, World::new(&mut Game::new()), |game, _| World::new(game));
    assert_eq!(
        world.trace.join(", "),
        "1 play calm, 3 stop calm, 3 play battle, 5 play fanfare, 5 stop battle, 5 play victory, \
         8 stop fanfare, 8 stop victory"
    );
}

#[test]
fn a_chain_of_starts_that_is_cut_off_goes_on_after_a_load() {
    const LINK: Routine<u32> = Routine::new("link", 1);
    let link = async |co: meanwhile::durable::DurableCo<u32>, number| {
        co.with(|last| *last = number);
        if number < 10_002 {
            co.start_routine(LINK, number + 1);
        } else {
            co.sleep(9).await;
        }
    };
    let last = SaveCheck::new(|game| game.register_routine(LINK, link)).run(2, 0, |game, last| {
        game.start_routine(last, LINK, 1);
        assert_eq!(*last, 10_000);
    });
    assert_eq!(last, 10_002);
}

#[test]
fn a_frame_takes_a_bounded_number_of_fixed_steps_and_a_save_keeps_the_rest() {
    let mut host = Host::running(async |co| {
        co.checkpoint((), async |()| {
            co.fixed_update().await;
            co.with(|world| world.count += 1);
            meanwhile::durable::Turn::Again(())
        })
        .await
    });
    host.game.set_fixed_step(0.1 / 16.0);
    host.game.set_scale(host.game.root(), 1000.0);
    host.frames(1);
    assert_eq!(host.world.count, 10_000);
    host.load(&host.save());
    host.game.set_scale(host.game.root(), 1.0);
    host.frames(1);
    assert_eq!(host.world.count, 16_016);
}

#[test]
fn names_are_saved() {
    let mut host = Host::running(async |co| {
        co.set_name("early");
        co.sleep(9).await;
    });
    host.game.register_routine(TRACK, track);
    let (stage, remote) = (host.world.stage, host.game.remote());
    remote.start_routine_in(stage.inner, TRACK, "usual".into());
    remote.set_name(remote.start_routine_in(stage.inner, TRACK, "calm".into()), "music");
    remote.set_name(host.world.main, "late");
    remote.set_scope_name(stage.inner, "arena");
    host.frames(1);
    host.load(&host.save());
    let dump = host.game.dump();
    let names: Vec<_> = dump.coroutines().filter_map(|it| it.name.as_deref()).collect();
    assert_eq!(names, ["late", "track", "music"]);
    assert_eq!(dump.scopes[2].name.as_deref(), Some("arena"));
}

#[test]
fn a_scheduler_that_was_shut_down_stays_so() {
    let mut host = Host::running(|co: Co| co.hold("ended"));
    let running = host.save();
    host.game.shutdown(&mut host.world);
    let closed = host.save();
    host.load(&running);
    assert!(host.game.is_running(host.world.main));
    host.load(&closed);
    assert!(host.game.is_empty() && !host.game.is_open(host.game.root()));
}
