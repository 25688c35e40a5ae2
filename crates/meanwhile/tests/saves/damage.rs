//! Damaged saves whose checksum is right. Set `PROPTEST_CASES` for a longer run.

use meanwhile::durable::Save;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::edits::{Edit, HEADER, edit, edited, memory_limit, varint};
use crate::meter::{count_panics, peak_memory};
use crate::random::program::program;
use crate::random::run::{Mode, register};
use crate::random::runner;
use crate::support::{Co, Game, Host, MAIN, PARTS, Script, World, assert_has};

/// Loads `save`, and then uses the game in every way. Nothing may panic, or print that it has.
fn survive(game: &mut Game, world: &World, save: &Save, restarts: bool) {
    let ((), panics) = count_panics(|| {
        let (before, world) = (game.save().unwrap(), &mut world.clone());
        let (outcome, peak) = peak_memory(|| match restarts {
            true => game.load_or_restart(save).map(drop),
            false => game.load(save),
        });
        assert!(peak <= memory_limit(save), "{peak} bytes for {save:?}");
        if outcome.is_err() {
            return assert_eq!(game.save().unwrap(), before);
        }
        let stage = world.stage;
        for frame in 0..4 {
            assert!(game.dump().to_string().starts_with("frame"));
            match frame {
                0 => game.set_scale(stage.outer, 1.5),
                1 => game.fire(stage.hit, 1),
                2 => {
                    [stage.outer, stage.inner].into_iter().for_each(|it| game.set_paused(it, false))
                }
                _ => _ = game.save().and_then(|save| game.load(&save)),
            }
            game.frame(world, 0.1);
        }
        game.shutdown(world);
        assert!(game.is_empty() && game.take_panics().is_empty());
    });
    assert_eq!(panics, 0);
}

#[test]
fn no_edit_makes_a_load_or_what_follows_it_panic_or_hang() {
    let edits = vec(vec((any::<Index>(), edit()), 1..4), 0..200);
    let outcome = runner(60).run(&(program(), 0..5 * PARTS, edits), |(program, parts, edits)| {
        let mut game = Game::new();
        register(&mut game, Mode::Full);
        let mut world = program.start_durable(&mut game);
        (1..=parts).for_each(|part| program.play(&mut game, &mut world, part));
        let save = game.save().unwrap();
        for (number, edits) in edits.iter().enumerate() {
            let damaged = edited(&save, |body| {
                edits.iter().for_each(|(at, edit)| edit.apply(body, at.index(body.len())));
            });
            survive(&mut game, &world, &damaged, number % 2 == 0);
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn no_flipped_bit_or_huge_number_in_one_busy_save_does_either() {
    let mut host = Host::running(async |co| {
        let stage = co.stage();
        let pings = co.subscribe(stage.ping);
        (0..12).for_each(|_| co.fire(stage.ping, ()));
        let branch = co.branch(|co| co.hold("branch"));
        co.branch(async |co| {
            loop {
                co.next_frames(0).await;
                if co.with(|world| world.frame) < u64::MAX {
                    co.until_next(|_| false).await;
                }
            }
        });
        let turns = co.turns((), async |()| {
            co.race((co.sleep(0.1), co.sleep_real(0.3), co.until(|_| false), branch)).await;
            pings.next().await;
            meanwhile::durable::Turn::<(), ()>::Again(())
        });
        co.all((turns, co.listen(stage.hit), co.fixed_update())).await;
    });
    host.game.advance(&mut host.world, 0.1);
    let save = host.game.save().unwrap();
    let numbers = [1 << 31, u64::MAX >> 1].map(|it| [Edit::Number(it), Edit::Overwrite(it)]);
    for edit in (0..8).map(Edit::Flip).chain(numbers.into_iter().flatten()) {
        for at in 0..save.as_bytes().len() - HEADER - 4 {
            survive(
                &mut host.game,
                &host.world,
                &edited(&save, |body| edit.apply(body, at)),
                false,
            );
            host.game.load(&save).unwrap();
        }
    }
}

#[test]
fn a_journal_that_claims_billions_of_waits_is_given_up_at_once() {
    let mut host = Host::running(async |co| {
        loop {
            co.next_frames(0).await;
        }
    });
    let save = host.game.save().unwrap();
    // The journal: 10,002 ordinals and "has begun", then the length of its entries.
    let head = varint(10_002 << 2 | 1);
    let damaged = edited(&save, |body| {
        let at = body.windows(head.len()).position(|it| it == head).unwrap();
        // It loses the entry that says where it was held, so nothing would end the loop.
        let old = at..at + head.len() + 1 + usize::from(body[at + head.len()]);
        let new = [varint(u64::from(u32::MAX) << 2 | 1), vec![0]].concat();
        let length = body.windows(4).position(|it| it == b"main").unwrap() - 4;
        body[length] = body[length] + new.len() as u8 - old.len() as u8;
        body.splice(old, new);
    });
    assert_has(&host.game.load(&damaged).unwrap_err().to_string(), &["than a pass allows"]);
}

#[test]
fn the_densest_saves_stay_within_the_limit_on_memory() {
    let fills: [fn(&mut Host); 4] = [
        |host| {
            let root = host.game.root();
            let scopes: Vec<_> = (0..8200).map(|_| host.game.new_scope(root)).collect();
            scopes.into_iter().for_each(|scope| host.game.close(&mut host.world, scope));
        },
        |host| (0..8200).for_each(|_| _ = host.game.new_signal::<()>()),
        |host| {
            (0..8200).for_each(|_| {
                _ = host.game.start(&mut host.world, async |co| {
                    co.set_transient();
                    co.sleep(9).await;
                })
            })
        },
        |host| (0..8200).for_each(|_| _ = host.game.start_routine(&mut host.world, MAIN, ())),
    ];
    for fill in fills {
        let mut host = Host::knowing(MAIN, |co: Co| co.sleep(1e9));
        fill(&mut host);
        let save = host.game.save().unwrap();
        let mut fresh = Host::knowing(MAIN, |co: Co| co.sleep(1e9));
        let (outcome, peak) = peak_memory(|| fresh.game.load(&save));
        assert!(outcome.is_ok() && peak <= memory_limit(&save), "{peak} bytes for {save:?}");
    }
}

#[test]
fn a_long_table_in_any_place_stays_within_the_limit_too() {
    let save = Game::new().save().unwrap();
    for at in 0..save.as_bytes().len() - HEADER - 4 {
        let damaged = edited(&save, |body| {
            body.truncate(at);
            body.extend([varint(8200), vec![1; 8200], vec![0]].concat());
        });
        let mut game = Game::new();
        let (_, peak) = peak_memory(|| game.load(&damaged));
        assert!(peak <= memory_limit(&damaged), "{peak} bytes at {at}");
    }
}
