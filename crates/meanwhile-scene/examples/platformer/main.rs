//! A platformer with no window, played by a script. It prints `FRAME what happened`.
//!
//! The hero runs over tiles into a wall, jumps it, climbs a slope, rides a lift, jumps up through a
//! one-way ledge, and throws a bomb that reaches a guard and one of two crates. It can be saved at any frame.

mod combat;
mod hero;
mod level;

use meanwhile_scene::input::InputEvent::{self, KeyDown, KeyUp};
use meanwhile_scene::input::Key;
use meanwhile_scene::{Object, PlayerLoop};

/// What the player does, and before which frame.
const SCRIPT: [(u32, InputEvent); 8] = [
    (10, KeyDown(Key::Right)),
    (120, KeyDown(Key::Space)),
    (125, KeyUp(Key::Space)),
    (230, KeyUp(Key::Right)),
    (390, KeyDown(Key::Space)),
    (395, KeyUp(Key::Space)),
    (440, KeyDown(Key::X)),
    (445, KeyUp(Key::X)),
];

pub(crate) fn main() {
    play(|_| {});
}

/// An empty scene that knows the game's types, and so can load its saves.
pub(crate) fn new_player() -> PlayerLoop {
    let mut player = PlayerLoop::new(());
    combat::register(&mut player);
    hero::register(&mut player);
    level::register(&mut player);
    player
}

pub(crate) fn play(mut before_frame: impl FnMut(&mut PlayerLoop)) {
    let mut player = new_player();
    player.with(|scene| scene.load(level::build()));
    for frame in 1..=520 {
        SCRIPT.iter().filter(|it| it.0 == frame).for_each(|it| player.feed(it.1));
        before_frame(&mut player);
        player.frame(0.02);
    }
    player.quit();
    assert!(player.take_panics().is_empty(), "the scene reported a fault");
}

fn report(cx: &Object, what: &str) {
    let at = cx.position();
    println!("{} {} {what} at ({:.1}, {:.1})", cx.scene.time().frame, cx.name(), at.x, at.y);
}
