//! Runs the `frame_order` example, and checks what it prints.
//!
//! The example is compiled in as a module, which unlike its binary is never missing or stale.

use std::cell::RefCell;

thread_local!(static PRINTED: RefCell<Vec<String>> = RefCell::default());

/// Stands in for the standard macro in the example.
macro_rules! println {
    ($($arguments:tt)*) => {
        crate::PRINTED.with_borrow_mut(|printed| printed.push(format!($($arguments)*)))
    };
}

#[path = "../examples/frame_order.rs"]
mod example;

fn printed() -> Vec<String> {
    example::main();
    PRINTED.take()
}

fn hook_of(line: &str) -> &str {
    line.split(' ').nth(1).expect("a line is `FRAME HOOK object`")
}

#[test]
fn it_prints_what_is_expected() {
    let (printed, expected) = (printed(), include_str!("expected/frame_order.txt"));
    for (number, (printed, expected)) in (1..).zip(printed.iter().zip(expected.lines())) {
        assert_eq!(printed, expected, "at line {number}");
    }
    assert_eq!(printed.len(), expected.lines().count());
}

#[test]
fn every_hook_of_the_trait_fires() {
    let methods = include_str!("../src/behaviours/behaviour.rs").lines();
    let mut hooks: Vec<_> = methods
        .filter_map(|line| line.trim().strip_prefix("fn ")?.split_once("(&mut self"))
        .map(|(name, _)| name.replace('_', ""))
        // A load is no part of a frame, and is tested with the saves.
        .filter(|name| name != "onload")
        .collect();
    hooks.extend(["waitforfixedupdate", "yieldnull", "waitforendofframe"].map(String::from));
    hooks.sort();

    let mut fired: Vec<_> = printed().iter().map(|line| hook_of(line).to_lowercase()).collect();
    fired.sort();
    fired.dedup();
    assert_eq!(fired, hooks);
}

#[test]
fn one_frame_has_every_per_frame_hook_in_order() {
    let printed = printed();
    let frame = printed.iter().filter(|line| line.starts_with("6 "));
    let mut hooks: Vec<_> = frame.map(|line| hook_of(line)).collect();
    hooks.dedup();
    assert_eq!(
        hooks.join(" "),
        "FixedUpdate OnTriggerStay OnCollisionStay WaitForFixedUpdate OnMouseDrag OnMouseOver \
         Update YieldNull LateUpdate OnPreCull OnWillRenderObject OnPreRender OnRenderObject \
         OnPostRender OnRenderImage OnDrawGizmos OnGUI WaitForEndOfFrame"
    );
}
