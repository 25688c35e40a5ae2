//! The magic number, the format and the checksum, and a save as a serde value.

use meanwhile::durable::{ErrorKind, Save};

use crate::support::{Co, Game, Host, Script, assert_has};

fn host() -> Host {
    Host::running(|co: Co| co.after(co.sleep(0.2), "woke"))
}

fn kind_of(bytes: &[u8]) -> ErrorKind {
    Save::from_bytes(bytes).unwrap_err().kind()
}

#[test]
fn every_truncation_is_reported_as_one() {
    let save = host().save();
    for length in 0..save.as_bytes().len() {
        assert_eq!(kind_of(&save.as_bytes()[..length]), ErrorKind::Truncated, "at {length}");
    }
}

#[test]
fn every_flipped_bit_is_refused() {
    let save = host().save();
    for bit in 0..save.as_bytes().len() * 8 {
        let mut bytes = save.as_bytes().to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let allowed: &[_] = match bit / 8 {
            0..8 => &[ErrorKind::Foreign],
            8..10 => &[ErrorKind::Newer, ErrorKind::Damaged],
            10..18 => &[ErrorKind::Truncated, ErrorKind::Damaged],
            _ => &[ErrorKind::Damaged],
        };
        assert!(allowed.contains(&kind_of(&bytes)), "at bit {bit}");
    }
}

#[test]
fn foreign_newer_and_overlong_bytes_say_so() {
    let message = |bytes: &[u8]| Save::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(message(b"{}"), "this is not a Meanwhile save");
    let mut bytes = host().save().as_bytes().to_vec();
    bytes.push(b'\n');
    assert_eq!(message(&bytes), "the save is damaged: it goes on after its end");
    bytes[8] = 9;
    assert_eq!(message(&bytes), "the save has format 9, and this program reads up to 2");
}

#[test]
fn another_games_data_is_foreign() {
    let error = host().save().game::<(bool, bool)>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Foreign);
    assert_has(&error.to_string(), &["(bool, bool)"]);
}

#[test]
fn a_save_can_sit_inside_the_games_own() {
    let mut host = host();
    let file = Game::new().save_with(&("slot 1", host.save())).unwrap();
    let (title, save): (String, Save) = file.game().unwrap();
    host.frames(5);
    host.load(&save);
    host.frames(2);
    host.expect("2 woke");
    assert_eq!(title, "slot 1");
    assert!(Game::new().save_with(&"not a save").unwrap().game::<Save>().is_err());
}
