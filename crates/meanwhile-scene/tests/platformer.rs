//! Runs the `platformer` example, and checks what it prints.

use std::cell::RefCell;

thread_local!(static PRINTED: RefCell<Vec<String>> = RefCell::default());

/// Stands in for the standard macro in the example.
macro_rules! println {
    ($($arguments:tt)*) => {
        crate::PRINTED.with_borrow_mut(|printed| printed.push(format!($($arguments)*)))
    };
}

#[path = "../examples/platformer/main.rs"]
mod example;

#[test]
fn it_prints_what_is_expected() {
    example::main();
    assert_eq!(PRINTED.take(), include_str!("expected/platformer.txt").lines().collect::<Vec<_>>());
}

#[test]
fn it_goes_alike_when_saved_and_loaded_at_every_frame() {
    let poses = |player: &meanwhile_scene::PlayerLoop| {
        Vec::from_iter(
            player.scene().objects().map(|it| format!("{it:?} {:?}", it.local_transform())),
        )
    };
    let mut unsaved = Vec::new();
    example::play(|player| unsaved.push(poses(player)));
    let (printed, mut unsaved) = (PRINTED.take(), unsaved.into_iter());
    example::play(|player| {
        let save = player.save().unwrap();
        assert!(player.take_panics().is_empty());
        *player = example::new_player();
        player.load(&save).unwrap();
        player.load_input(&save).unwrap();
        assert_eq!(Some(poses(player)), unsaved.next());
    });
    assert_eq!(PRINTED.take(), printed);
}
