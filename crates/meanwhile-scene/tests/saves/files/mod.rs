//! Whole files: the one that is kept of each format, and damaged ones.

mod damage;
mod fair;

use meanwhile_scene::durable::SceneSave;

use crate::support::{game, play};

/// It was made by `fair::saved`. Never make it again: add one for each new format.
const FORMAT_1: &[u8] = include_bytes!("format-1.scene");

#[test]
fn a_file_of_format_1_plays_on() {
    let mut player = game(fair::register);
    player.load(&SceneSave::from_bytes(FORMAT_1).unwrap()).unwrap();
    assert_eq!(play(&mut player, 12), fair::REST);
}

#[test]
fn so_does_the_same_game_as_it_is_saved_today() {
    let mut player = game(fair::register);
    player.load(&fair::saved()).unwrap();
    assert_eq!(play(&mut player, 12), fair::REST);
}
