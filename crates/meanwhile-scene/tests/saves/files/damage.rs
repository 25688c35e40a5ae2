//! Altered files, with and without a checksum to catch them.

use meanwhile_scene::durable::{ErrorKind, SceneSave};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::fair;
use crate::physics::part::{part, seal};
use crate::support::*;

#[test]
fn any_altered_byte_is_refused() {
    let mut file = fair::saved().as_bytes().to_vec();
    for at in 0..file.len() {
        file[at] ^= 0x10;
        assert!(SceneSave::from_bytes(&file[..]).is_err(), "byte {at}");
        file[at] ^= 0x10;
    }
}

/// Rapier's bytes have a checksum of their own, and tests of their own.
fn alter_all_but_the_physics(file: &mut [u8], changes: Vec<(Index, u8, u8)>) {
    const HEADER: usize = 18;
    let (physics, end) = (part(file), file.len() - 4);
    for (place, how, byte) in changes {
        let at = HEADER + place.index(end - HEADER - physics.len());
        let at = if at < physics.start { at } else { at + physics.len() };
        match how % 6 {
            0 => file[at] ^= 1 << (byte % 8),
            1 => file[at] = file[at].wrapping_add(1),
            2 => file[at] = file[at].wrapping_sub(1),
            3 => file[at] = byte % 16,
            4 => file[at] = byte,
            // A huge number, or a NaN.
            _ => file[at..end.min(at + usize::from(byte % 9))].fill(0xff),
        }
    }
    seal(file);
}

thread_local! {
    static FILE: Vec<u8> = fair::saved().as_bytes().to_vec();
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2 * ProptestConfig::default().cases,
        ..ProptestConfig::default()
    })]

    #[test]
    fn with_the_checksum_made_to_fit_a_file_is_refused_or_runs(
        changes in proptest::collection::vec(any::<(Index, u8, u8)>(), 1..3),
    ) {
        let mut file = FILE.with(Vec::clone);
        alter_all_but_the_physics(&mut file, changes);
        let mut player = game(fair::register);
        let empty = player.save().unwrap();
        let heap = allocation_counter::measure(|| {
            let loaded = SceneSave::from_bytes(&file[..]).and_then(|save| {
                _ = player.load_input(&save);
                player.load_or_restart(&save)
            });
            if let Err(error) = loaded {
                assert_ne!(error.kind(), ErrorKind::Unsavable, "{error}");
                return assert!(player.scene().objects().next().is_none() && player.scene().time().frame == 0);
            }
            (0..3).for_each(|_| player.frame(0.05));
            _ = player.save();
            player.quit();
        });
        prop_assert!(heap.bytes_max < 8 << 20, "{} bytes", heap.bytes_max);
        player.load(&empty).unwrap();
    }
}
