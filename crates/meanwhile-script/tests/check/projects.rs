//! What files tell of each other.

use meanwhile_script::{Checker, MemoryVolume, Volume};

/// Checks the first file, with all of them in the archive.
fn messages(files: &[(&str, &str)]) -> Vec<String> {
    let (mut checker, mut archive) = (Checker::new(), MemoryVolume::new());
    files.iter().for_each(|(path, source)| archive.write(path, source.as_bytes()).unwrap());
    checker.set_archive(archive);
    checker.add(files[0].0, files[0].1);
    checker.finish().iter().map(|it| format!("{}: {}", it.line(), it.message())).collect()
}

#[test]
fn a_run_finds_its_file_by_any_spelling() {
    let boot = r#"runpath("0:/LIB/y"). runoncepath("archive:/lib/y.ksm"). run z. run "../lib/y.ks".
        runpath("1:/anything"). if exists("0:/maybe") runpath("0:/maybe.ks"). print "gone".
        run gone.
        runpath("0:/z")."#;
    assert_eq!(
        messages(&[("boot/x.ks", boot), ("lib/y.ks", ""), ("boot/z.ks", "")]),
        ["3: there is no file `gone` to run", "4: there is no file `0:/z` to run"]
    );
    assert_eq!(messages(&[("a.ks", r#"cd("lib"). run y."#)]), [""; 0]);
    assert_eq!(messages(&[("a.ks", r#"copypath("0:/lib/y", ""). run y."#)]), [""; 0]);
}

#[test]
fn what_a_library_defines_is_known() {
    let main = "@lazyglobal off. run lib. set fuel to speed() + burn(1).
        burn().
        print speed.
        set secret to 1.
        run lib(1).";
    let lib = "run once deep. run once main. local secret is 1. function burn { parameter s. }";
    assert_eq!(
        messages(&[
            ("main.ks", main),
            ("lib.ks", lib),
            ("deep.ks", "set fuel to 1. lock speed to 1.")
        ]),
        [
            "2: `burn` takes 1 argument, but was given 0",
            "3: kOS cannot read another file's lock or function `speed` without brackets",
            "4: `secret` is not declared, and `@lazyglobal` is off",
            "5: `lib` takes no arguments, but was given 1",
        ]
    );
}

#[test]
fn a_library_that_runs_unknown_code_may_declare_anything() {
    let files = [("a.ks", "@lazyglobal off. run b. set x to 1."), ("b.ks", "runpath(ship:name).")];
    assert_eq!(messages(&files), [""; 0]);
}

#[test]
fn a_function_is_defined_twice_only_by_files_that_run_together() {
    let with =
        |main| messages(&[("a.ks", main), ("b.ks", "function f {}"), ("c.ks", "function f {}")]);
    assert_eq!(
        with("run b.\nrun c."),
        ["2: `f` is defined in both b.ks and c.ks, and kOS keeps the first"]
    );
    assert_eq!(with("run b. run b."), [""; 0]);
    assert_eq!(with("if x run b. else run c."), [""; 0]);
}

#[test]
fn a_ring_of_files_with_one_function_gets_a_warning_each_and_not_one_for_each_pair() {
    let (mut checker, mut archive) = (Checker::new(), MemoryVolume::new());
    for number in 0..50 {
        let path = format!("f{number}.ks");
        let source = format!("run f{}. function same {{}}", (number + 1) % 50);
        archive.write(&path, source.as_bytes()).unwrap();
        checker.add(&path, source);
    }
    checker.set_archive(archive);
    let codes = Vec::from_iter(checker.finish().iter().map(|it| it.code()));
    assert_eq!(codes, ["duplicate-function"; 50]);
}

#[test]
fn a_run_that_may_mean_several_files_is_not_judged_by_the_wrong_one() {
    let top = ("hover.ks", "parameter height.");
    assert_eq!(messages(&[("tests/hover.ks", "run hover(1)."), top]), [""; 0]);
    assert_eq!(
        messages(&[("tests/hover.ks", "run hover."), top]),
        ["1: `hover` takes 1 argument, but was given 0"]
    );
    assert_eq!(messages(&[("tests/a.ks", "run hover(1)."), ("tests/hover.ks", ""), top]), [""; 0]);
}

#[test]
fn a_file_that_was_added_can_be_run_though_no_archive_has_it() {
    for (path, has_archive) in [("lib/B.ks", false), ("0:/lib/b.ks", false), ("./lib/b.ks", true)] {
        let mut checker = Checker::new();
        if has_archive {
            checker.set_archive(MemoryVolume::new());
        }
        checker.add("a.ks", r#"@lazyglobal off. runpath("0:/lib/b", 1). set x to 1."#);
        checker.add(path, "");
        let codes = Vec::from_iter(checker.finish().iter().map(|it| it.code()));
        assert_eq!(codes, ["argument-count", "undeclared"], "{path}");
    }
}
