//! Damaged saves. Each is refused, or else gives a machine that runs without a fault of its own.

use meanwhile::durable::ErrorKind::{Damaged, Newer};
use meanwhile::durable::Save;

use crate::random::{act, blueprint, input, register, seeds};
use crate::support::*;

const HEADER: usize = 18;

/// Copies of a save with one byte changed, from `first` on, and the checksum put right.
fn spoilt(bytes: &[u8], first: usize) -> impl Iterator<Item = Vec<u8>> {
    let (bytes, _checksum) = bytes.split_last_chunk::<4>().unwrap();
    (first..bytes.len()).flat_map(move |place| {
        let byte = bytes[place];
        [0, byte ^ 1, byte ^ 2, byte ^ 4, byte ^ 8, byte.wrapping_add(0x7f)].map(|byte| {
            let mut copy = bytes.to_vec();
            copy[place] = byte;
            copy.extend(crc32fast::hash(&copy).to_le_bytes());
            copy
        })
    })
}

#[test]
fn a_short_long_or_newer_value_is_refused() {
    let worker = crate::by_hand::worker();
    let mut bytes =
        to_bytes(&worker.start(&mut Game::new(|_| ()).world, 0).unwrap().save().unwrap());
    for length in 0..bytes.len() {
        assert_fails(worker.load(&from_bytes(&bytes[..length]), 0), Damaged, &[]);
    }
    bytes.push(0);
    assert_fails(worker.load(&from_bytes(&bytes), 0), Damaged, &["after its end"]);
    bytes[8] = 3;
    assert_fails(worker.load(&from_bytes(&bytes), 0), Newer, &["format 3"]);
}

#[test]
fn by_hand_whatever_loads_can_be_run_and_saved_again() {
    let (mut loaded, mut refused) = (0, 0);
    for seed in seeds(40) {
        let ((blueprint, count), mut world) = (blueprint(seed, false), Game::new(|_| ()).world);
        let mut play = |machine: &mut Machine| {
            for _ in 0..6 {
                _ = machine.tick(&mut world, 0.1);
                act(&mut world, machine, count, 8);
            }
            world.facts.trace.clear();
            machine.save().unwrap()
        };
        let Ok(mut machine) = blueprint.start(&mut Game::new(|_| ()).world, 0) else { continue };
        for bytes in spoilt(&to_bytes(&play(&mut machine)), HEADER) {
            match blueprint.load(&from_bytes(&bytes), 0) {
                Ok(mut machine) => {
                    blueprint.load(&play(&mut machine), 0).unwrap();
                    loaded += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(loaded > 1000 && refused > 1000, "{loaded} loaded, and {refused} refused");
}

#[test]
fn in_a_scope_whatever_loads_can_be_run_and_shut_down() {
    // The game's data is empty, and takes a byte.
    const FIRST: usize = HEADER + 1;
    let (mut loaded, mut refused) = (0, 0);
    for seed in seeds(10) {
        let (blueprint, count) = blueprint(seed, true);
        let new_game = || Game::new(|scheduler| register(scheduler, &blueprint));
        let play = |game: &mut Game| {
            let mut trace = String::new();
            for _ in 0..4 {
                trace += &game.after(1);
                input(&mut game.scheduler, &mut game.world, count);
                game.scheduler.flush(&mut game.world);
            }
            trace
        };
        let mut game = new_game();
        game.start(&blueprint);
        play(&mut game);
        let save = game.scheduler.save().unwrap();
        for bytes in spoilt(save.as_bytes(), FIRST) {
            let mut copy = new_game();
            copy.world.facts.machines.clone_from(&game.world.facts.machines);
            if copy.scheduler.load(&Save::from_bytes(bytes).unwrap()).is_err() {
                refused += 1;
                continue;
            }
            loaded += 1;
            let trace = play(&mut copy);
            for sign in ["overflow", "out of", "borrowed", "called `"] {
                assert!(!trace.contains(sign), "{trace}");
            }
            copy.scheduler.shutdown(&mut copy.world);
            assert!(copy.scheduler.is_empty());
        }
    }
    assert!(loaded > 500 && refused > 500, "{loaded} loaded, and {refused} refused");
}
