//! Plain coroutines leave no trace in a save, and their handles stay dead after a load.

use meanwhile::Handle;
use meanwhile::durable::SaveCheck;

use crate::support::{Co, Game, Host, MAIN, Script, World};

fn sparkle(game: &mut Game, world: &mut World) -> Handle {
    let sparkle = game.start(world, |co| co.sleep(0.15));
    game.set_transient(sparkle);
    sparkle
}

fn guard(co: Co) -> impl Future<Output = ()> {
    co.sleep(99)
}

#[test]
fn sparkles_change_neither_a_routines_handle_nor_a_byte() {
    let [quiet, busy] = [0, 10_000].map(|sparkles| {
        let mut host = Host::running(guard);
        for _ in 0..3 {
            (0..sparkles).for_each(|_| _ = sparkle(&mut host.game, &mut host.world));
            host.world.main = host.game.start_routine(&mut host.world, MAIN, ());
            host.frames(1);
        }
        host.save()
    });
    assert_eq!(quiet.as_bytes(), busy.as_bytes());
}

#[test]
fn a_sparkle_in_a_slot_leaves_it_empty() {
    let mut host = Host::running(guard);
    let empty = host.save();
    let occupant = host.game.replace(host.world.stage.slot, &mut host.world, |co| co.sleep(9));
    host.game.set_transient(occupant);
    assert_eq!(host.save().as_bytes(), empty.as_bytes());
}

#[test]
fn a_routine_that_awaits_a_sparkle_finds_it_ended() {
    let mut host = Host::knowing(MAIN, async |co| co.after(co.with(|it| it.main), "gone").await);
    host.world.main = sparkle(&mut host.game, &mut host.world);
    host.game.start_routine(&mut host.world, MAIN, ());
    host.load(&host.save());
    host.frames(1);
    host.expect("1 gone");
}

#[test]
fn no_later_coroutine_gets_a_handle_from_before_a_load() {
    let (mut host, mut stale) = (Host::running(guard), Vec::new());
    for round in 0..20 {
        stale.extend((0..3).map(|_| sparkle(&mut host.game, &mut host.world)));
        let save = host.save();
        // Half are rollbacks, and half are new runs of the game.
        if round % 2 == 0 {
            host = Host::knowing(MAIN, guard);
        }
        host.load(&save);
        for _ in 0..5 {
            let plain = sparkle(&mut host.game, &mut host.world);
            let routine = host.game.start_routine(&mut host.world, MAIN, ());
            assert!(stale.iter().all(|&it| !host.game.is_running(it)));
            [plain, routine].into_iter().for_each(|it| _ = host.game.stop(&mut host.world, it));
        }
    }
}

#[test]
fn a_save_check_passes_a_world_that_keeps_a_sparkles_handle() {
    let world = SaveCheck::new(|_| ())
        .each_frame(|game, world: &mut World, frame| {
            if frame % 3 == 0 {
                world.main = sparkle(game, world);
            }
            game.frame(world, 0.1);
        })
        .run(12, World::new(&mut Game::new()), |_, _| ());
    assert_eq!(format!("{:?}", world.main), "Handle(0v4)");
}
