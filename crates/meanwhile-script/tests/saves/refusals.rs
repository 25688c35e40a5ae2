//! Saves that must not load.

use meanwhile::durable::ErrorKind;
use meanwhile_script::{Cpu, Host, Limits, MemoryVolume, Program, SavedCpu};

use crate::fixture::FORMAT_1;
use crate::rig::{Rig, host, resealed};

/// Why `save` does not load. The CPU that refuses it must be left as it was.
#[track_caller]
fn refusal(save: &SavedCpu) -> String {
    let mut rig = Rig::running("wait 5.");
    rig.ticks(2);
    let before = rig.cpu.save();
    let error = rig.cpu.load(save).unwrap_err();
    assert_eq!(rig.cpu.save(), before);
    error.message().to_owned()
}

/// The save of `source` after a tick, with the last `old` in it replaced.
#[track_caller]
fn forged(source: &str, old: &[u8], new: &[u8]) -> SavedCpu {
    let mut rig = Rig::running(source);
    rig.ticks(1);
    let mut bytes = rig.cpu.save().unwrap().as_bytes().to_vec();
    let place = bytes.windows(old.len()).rposition(|it| it == old).unwrap();
    bytes[place..][..old.len()].copy_from_slice(new);
    resealed(bytes).unwrap()
}

#[test]
fn foreign_newer_short_and_altered_bytes_are_told_apart() {
    let why = |bytes: &[u8]| SavedCpu::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(why(b"print 1."), "this is not the save of a script CPU");
    assert_eq!(
        why(&[&FORMAT_1[..8], &[3], &FORMAT_1[9..]].concat()),
        "the CPU's save has format 3, and this program reads up to 2"
    );
    for length in 0..FORMAT_1.len() {
        assert!(why(&FORMAT_1[..length]).contains("cut short"), "{length}");
    }
    for place in 10..FORMAT_1.len() {
        let mut bytes = FORMAT_1.to_vec();
        bytes[place] ^= 1;
        assert!(why(&bytes).contains("checksum does not match"), "{place}");
    }
}

#[test]
fn each_refusal_has_its_kind() {
    let of_bytes = |bytes: &[u8]| SavedCpu::from_bytes(bytes).unwrap_err().save_kind();
    assert_eq!(of_bytes(b"print 1."), Some(ErrorKind::Foreign));
    assert_eq!(of_bytes(&[&FORMAT_1[..8], &[3], &FORMAT_1[9..]].concat()), Some(ErrorKind::Newer));
    assert_eq!(of_bytes(&FORMAT_1[..13]), Some(ErrorKind::Truncated));
    assert_eq!(of_bytes(&FORMAT_1[..99]), Some(ErrorKind::Damaged));

    let in_a_bare_cpu = |mut rig: Rig| {
        rig.ticks(1);
        let loaded = rig.cpu.save().and_then(|save| Cpu::<()>::new(&Host::new()).load(&save));
        loaded.unwrap_err().save_kind()
    };
    assert_eq!(in_a_bare_cpu(Rig::running("dawdle().")), Some(ErrorKind::Unsavable));
    assert_eq!(in_a_bare_cpu(Rig::running("countdown(9).")), Some(ErrorKind::Unregistered));
    let mut limits = Limits::default();
    limits.nesting = 101;
    let mut lenient = Rig::new(&host(), limits, &[]);
    lenient.start("wait 1.");
    assert_eq!(in_a_bare_cpu(lenient), Some(ErrorKind::Changed));
    assert_eq!(Program::compile("a.ks", "print").unwrap_err().save_kind(), None);
}

#[test]
fn contents_that_are_cut_short_are_refused_even_if_the_checksum_matches() {
    let mut rig = Rig::empty();
    for length in 14..FORMAT_1.len() {
        let error = rig.cpu.load(&resealed(FORMAT_1[..length].to_vec()).unwrap()).unwrap_err();
        let expected = "the CPU's save is damaged: its contents cannot be read";
        assert_eq!(error.message(), expected, "{length}");
    }
}

#[test]
fn a_save_cannot_raise_the_limits() {
    let mut limits = Limits::default();
    limits.nesting = 101;
    let save = Rig::new(&host(), limits, &[]).cpu.save().unwrap();
    assert_eq!(refusal(&save), "the save's limit `nesting` is 101, and this CPU's is 100");
    Rig::new(&host(), limits, &[]).cpu.load(&save).unwrap();
}

#[test]
fn a_missing_volume_is_named() {
    let mut rig = Rig::new(&host(), Limits::default(), &[MemoryVolume::new(), MemoryVolume::new()]);
    rig.start("switch to 1. wait 1.");
    rig.ticks(1);
    let expected = "the saved CPU uses volume 1, which this one does not have";
    assert_eq!(refusal(&rig.cpu.save().unwrap()), expected);
}

#[test]
fn a_path_cannot_lead_out_of_its_volume() {
    let save = forged(r#"set p to path("up"):combine("file"). wait 1."#, b"up/file", b"../file");
    let expected = "the CPU's save is damaged: a path is not one that a script can make";
    assert_eq!(refusal(&save), expected);
}

#[test]
fn a_number_must_be_finite() {
    let save = forged("set n to 3. set n to n / 8.", &0.375_f64.to_le_bytes(), &[0xff; 8]);
    assert!(refusal(&save).ends_with("is not finite"));
}
