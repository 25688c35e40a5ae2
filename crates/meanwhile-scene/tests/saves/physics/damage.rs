//! Altered physics, in a file whose own checksum has been made to fit.

use meanwhile_scene::durable::{ErrorKind, SceneSave};

use super::part::{altered, foreign, seal, tag};
use super::yard::{self, FRAME, register};
use crate::support::{game, poses};

fn below(seed: &mut u64, limit: usize) -> usize {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    (*seed >> 33) as usize % limit
}

fn saved_before(frame: u32) -> SceneSave {
    let mut player = game(register);
    yard::play(&mut player, 1..frame);
    yard::script(&mut player, frame);
    player.save().unwrap()
}

#[test]
fn rapier_never_sees_altered_bytes() {
    let (save, mut player, mut seed) = (saved_before(9), game(register), 1);
    player.load(&save).unwrap();
    let before = poses(player.scene());
    for _ in 0..200 {
        let save =
            altered(&save, |part| part[below(&mut seed, part.len())] ^= 1 << below(&mut seed, 8));
        let error = player.load(&save).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the save is damaged: its physics does not match its checksum"
        );
    }
    assert_eq!(poses(player.scene()), before);
}

#[test]
fn a_setting_is_checked_as_a_callers_would_be() {
    let save = altered(&saved_before(2), |part| {
        let at = part.windows(4).position(|it| it == 60f32.to_le_bytes()).unwrap();
        part[at + 3] |= 0x80;
        seal(part);
    });
    assert_eq!(
        game(register).load(&save).unwrap_err().to_string(),
        "the save is damaged: in its physics, on `floor`, a size must be from 1e-6 to 1e6, not [-60.0, 1.0, 20.0]"
    );
}

#[test]
fn an_altered_record_is_refused_or_runs() {
    const FLOATS: [f32; 8] = [f32::NAN, f32::INFINITY, f32::MAX, 1e9, -1e9, 9e5, 1e-6, 0.0];
    let saves = [saved_before(14), saved_before(30)].map(|it| foreign(&it));
    let cases = proptest::test_runner::Config::default().cases * 2;
    let (mut seed, mut loaded) = (7, 0);
    for case in 0..cases {
        let save = altered(&saves[case as usize % 2], |part| {
            for _ in 0..=below(&mut seed, 2) {
                let at = below(&mut seed, tag(part).start - 5);
                match below(&mut seed, 4) {
                    0 => part[at] ^= 1 << below(&mut seed, 8),
                    1 => part[at] = part[at].wrapping_add([1, 255][below(&mut seed, 2)]),
                    2 => part[at] = below(&mut seed, 256) as u8,
                    _ => {
                        part[at..at + 4].copy_from_slice(&FLOATS[below(&mut seed, 8)].to_le_bytes())
                    }
                }
            }
            seal(part);
        });
        let mut player = game(register);
        if let Err(error) = player.load(&save) {
            assert_eq!(error.kind(), ErrorKind::Damaged, "case {case}: {error}");
            continue;
        }
        loaded += 1;
        player.frame(FRAME);
        player.load(&player.save().unwrap()).unwrap();
        player.frame(FRAME);
        player.quit();
        // The physics reports what it is asked and cannot do, and never panics in a hook.
        let reports = ["overflowed", "ignores the transform", "cannot take", "was not", "stays as"];
        for report in player.take_panics() {
            assert!(
                reports.iter().any(|it| report.message().contains(it)),
                "case {case}: {report}"
            );
        }
    }
    assert!(loaded > cases / 10 && loaded < cases * 9 / 10, "{loaded} of {cases} loaded");
}
