//! The program, run as a user runs it, with no display.

use std::fs;
use std::process::Command;

const EVENTS: &str = include_str!("events.txt");

/// Whether it succeeded, and what it wrote to standard output and standard error.
fn arena(arguments: &[&str]) -> (bool, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    let output = command.args(arguments).env_remove("DISPLAY").output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

/// The events of a run that must succeed.
fn headless(arguments: &[&str]) -> String {
    let (succeeded, events, errors) =
        arena(&[arguments, &["--headless", "--frames", "1600"]].concat());
    assert!(succeeded && errors.is_empty(), "{errors}");
    events
}

fn scratch(name: &str) -> String {
    format!("{}/arena-{}-{name}", env!("CARGO_TARGET_TMPDIR"), std::process::id())
}

#[test]
fn the_script_wins_the_fight() {
    assert_eq!(Vec::from_iter(headless(&[]).lines()), Vec::from_iter(EVENTS.lines()));
    assert!(EVENTS.contains("stage: Won"));
}

#[test]
fn a_relay_of_processes_gives_the_same_events() {
    let file = &scratch("relay");
    let mut events = headless(&["--save-at", "0", file]);
    // Around the loading screen, in the cutscene, with keys held, in the pause, and at the restart.
    for frame in ["1", "20", "45", "46", "47", "180", "630", "800", "1380", "1498", "1579"] {
        events += &headless(&["--save-at", frame, file, "--load", file]);
    }
    events += &headless(&["--load", file]);
    assert_eq!(Vec::from_iter(events.lines()), Vec::from_iter(EVENTS.lines()));
    fs::remove_file(file).unwrap();
}

#[test]
fn a_bad_file_is_refused_with_the_reason() {
    let file = &scratch("bad");
    let refusal = |flags: &[&str]| {
        let (succeeded, events, errors) =
            arena(&[&["--headless", "--frames", "5"], flags].concat());
        assert!(!succeeded && events.is_empty(), "{errors}");
        errors
    };
    assert!(refusal(&["--load", file]).starts_with(&format!("arena: cannot load {file}: ")));
    let nowhere = &format!("{file}/save");
    let errors = refusal(&["--save-at", "0", nowhere]);
    assert!(errors.starts_with(&format!("arena: cannot write {nowhere}: ")), "{errors}");

    headless(&["--save-at", "3", file]);
    assert_eq!(
        refusal(&["--load", file, "--save-at", "2", file]),
        "arena: cannot stop at frame 2, as the save is from frame 3\n"
    );
    let good = fs::read(file).unwrap();
    let altered = |place: usize| {
        let mut bytes = good.clone();
        bytes[place] ^= 0x40;
        bytes
    };
    let another_game = meanwhile_scene::PlayerLoop::new(7_u8).save().unwrap();
    for (bytes, reason) in [
        (b"A shopping list, and quite a long one".to_vec(), "not a"),
        (another_game.as_bytes().to_vec(), "is not a `Game`"),
        (good[..good.len() / 2].to_vec(), "cut short"),
        (altered(good.len() / 2), "damaged"),
        (altered(8), "format"),
    ] {
        fs::write(file, bytes).unwrap();
        let errors = refusal(&["--load", file]);
        let why = errors.strip_prefix(&format!("arena: cannot load {file}: "));
        assert!(why.is_some_and(|it| it.contains(reason)), "{errors}");
    }
    fs::remove_file(file).unwrap();
}

#[test]
fn it_stops_after_the_frames_asked_for() {
    assert_eq!(arena(&["--frames", "46", "--headless"]).1, "    1 stage: Loading\n");
    assert_eq!(arena(&["--headless", "--frames", "0"]), (true, String::new(), String::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_what_to_do() {
    let (succeeded, _, errors) = arena(&[]);
    assert!(!succeeded && errors.starts_with("arena: cannot open a window"), "{errors}");
    assert!(errors.contains("--headless --frames") && !errors.contains("panicked"), "{errors}");
}

#[test]
fn bad_arguments_are_named() {
    for (arguments, expected) in [
        (&["--headless", "--frames", "-3"][..], "--frames needs a whole number, but got `-3`"),
        (&["--headless"], "--headless needs --frames\nusage:"),
        (&["--load", "a"], "--load needs --headless"),
        (&["--load", "a", "--load", "b"], "--load is given twice"),
        (&["--headless", "--save-at", "3"], "--save-at needs a file after the frame"),
        (&["--save-at", "a", "3"], "--save-at needs a whole number, but got `a`"),
        (&["--headless", "--frames", "2", "--save-at", "3", "a"], "after the last frame"),
        (&["--headless", "--frames", "1", "--inspect"], "--inspect needs a window"),
        (&["--fullscreen"], "`--fullscreen` is not understood\nusage:"),
    ] {
        let (succeeded, events, errors) = arena(arguments);
        assert!(!succeeded && events.is_empty() && errors.contains(expected), "{errors}");
    }
}
