//! Programs that were written against the first release print what they did, and its saves go on as they
//! did. Never edit a program, its expected output or a save to make these pass.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

const CORE: &str = env!("CARGO_BIN_EXE_released-core");
const CORE_TRACE: &str = include_str!("../core/expected.txt");

fn output(program: &str, arguments: &[&OsStr]) -> String {
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_goes_on(save: &Path, frame: u64) {
    let is_later =
        |line: &&str| line.split_whitespace().next().unwrap().parse::<u64>().unwrap() > frame;
    let rest: String = CORE_TRACE.split_inclusive('\n').filter(is_later).collect();
    assert_eq!(output(CORE, &["--load".as_ref(), save.as_ref()]), rest, "{save:?}");
}

#[test]
fn the_core_program_prints_the_same() {
    assert_eq!(output(CORE, &[]), CORE_TRACE);
}

#[test]
fn the_scene_program_prints_the_same() {
    let trace = output(env!("CARGO_BIN_EXE_released-scene"), &[]);
    assert_eq!(trace, include_str!("../scene/expected.txt"));
}

#[test]
fn the_bevy_program_prints_the_same() {
    let trace = output(env!("CARGO_BIN_EXE_released-bevy"), &[]);
    assert_eq!(trace, include_str!("../bevy/expected.txt"));
}

#[test]
fn each_old_save_goes_on_as_it_did_and_so_does_a_new_one_of_that_frame() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("core/saves");
    let saves: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(saves.len(), 15);
    for old in saves {
        let frame = old.file_stem().unwrap();
        let new = Path::new(env!("CARGO_TARGET_TMPDIR")).join(old.file_name().unwrap());
        output(CORE, &["--save-at".as_ref(), frame, new.as_ref()]);
        let frame = frame.to_str().unwrap().parse().unwrap();
        [&old, &new].into_iter().for_each(|save| assert_goes_on(save, frame));
    }
}
