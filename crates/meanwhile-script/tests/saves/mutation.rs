//! Saves that have been altered, with a checksum that matches.

use meanwhile_script::{Cpu, SavedCpu};

use crate::fixture::{FORMAT_1, everything, limits};
use crate::rig::{Log, STEP, host, resealed};

/// Set `MUTATIONS` for a longer run.
const ROUNDS: u64 = 4_000;

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let source = include_bytes!("everything.ks");
    let start = bytes.windows(32).position(|it| *it == source[..32]).unwrap_or(0);
    // The source is only shown in errors, so changing it would test little.
    let mut place = random.usize(10..bytes.len() - 4 - source.len());
    if place >= start {
        place += source.len();
    }
    match random.u8(..16) {
        0..=3 => bytes[place] ^= 1 << random.u8(..7),
        4..=6 => bytes[place] = bytes[place].wrapping_add_signed(random.i8(-2..=2)),
        7..=10 => bytes[place] = random.u8(..16),
        11 => bytes[place] = random.u8(..),
        // The largest numbers of 32 and of 64 bits.
        12 => drop(bytes.splice(place..=place, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        13 => drop(bytes.splice(place..=place, [0xff; 9].into_iter().chain([1]))),
        14 => drop(bytes.remove(place)),
        _ => bytes.insert(place, random.u8(..)),
    }
}

/// All that a host can do with a CPU. Errors are expected.
fn exercise(cpu: &mut Cpu<Log>, collect_always: bool) {
    let mut log = Log::new();
    cpu.__collect_always(collect_always);
    let _ = (cpu.describe(), cpu.sleeps_until(), cpu.global::<meanwhile_script::Value>("words"));
    let _ = (cpu.call::<f64>(&mut log, "count", &[]), cpu.interrupt("sum", &[1.into()]));
    for _ in 0..45 {
        let _ = cpu.tick(&mut log, STEP).map_err(|error| error.to_string());
    }
    cpu.__collect_always(true);
    let _ = (cpu.stop(&mut log), cpu.start_line("line", "print words. print others. reboot."));
    let _ = (cpu.tick(&mut log, STEP), cpu.save());
}

#[test]
fn no_altered_save_can_panic_hang_or_pass_the_limits() {
    let (mut rig, host) = (everything(), host());
    let mut originals = vec![FORMAT_1.to_vec(), rig.cpu.save().unwrap().as_bytes().to_vec()];
    while rig.tick().is_ok() {
        originals.push(rig.cpu.save().unwrap().as_bytes().to_vec());
    }
    let rounds = std::env::var("MUTATIONS").map_or(ROUNDS, |it| it.parse().unwrap());
    let mut loaded = 0;
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = originals[random.usize(..originals.len())].clone();
        (0..random.u8(1..=3)).for_each(|_| mutate(&mut bytes, &mut random));
        let (save, mut cpu) = (resealed(bytes).unwrap(), Cpu::with_limits(&host, limits()));
        let attempt = std::panic::AssertUnwindSafe(|| {
            let mut is_loaded = false;
            let loading = allocation_counter::measure(|| is_loaded = cpu.load(&save).is_ok());
            assert!(loading.bytes_max <= most_for(&save), "{loading:?}");
            if is_loaded {
                let running = allocation_counter::measure(|| exercise(&mut cpu, seed % 8 == 0));
                assert!(running.bytes_max <= 8 * limits().memory as u64, "{running:?}");
            }
            is_loaded
        });
        let outcome = std::panic::catch_unwind(attempt);
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("with seed {seed}")));
    }
    println!("{loaded} of {rounds} loaded");
    assert!((rounds / 10..rounds * 9 / 10).contains(&loaded), "{loaded} loaded");
}

/// What the documentation of `load` promises.
fn most_for(save: &SavedCpu) -> u64 {
    256 * save.as_bytes().len() as u64 + (4 << 20)
}

/// A zero is the shortest form of most things, so a long run of them makes the most from the least.
#[test]
fn a_long_table_of_empty_things_stays_within_the_stated_memory() {
    let host = host();
    let empty = Cpu::new(&host).save().unwrap();
    let empty = empty.as_bytes();
    for place in (10..empty.len() - 4).filter(|&place| empty[place] == 0) {
        // 65,537 of them: one more than a buffer that doubles would hold.
        let table = [&[0x81, 0x80, 0x04][..], &vec![0; 65_537]].concat();
        let save = resealed([&empty[..place], &table, &empty[place + 1..]].concat()).unwrap();
        let loading = allocation_counter::measure(|| drop(Cpu::new(&host).load(&save)));
        assert!(loading.bytes_max <= most_for(&save), "at {place}: {loading:?}");
    }
}
