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
