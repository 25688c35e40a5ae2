use crate::{folder, meanwhile, success};

#[test]
fn nothing_runs_and_a_games_names_are_no_error() {
    let files = folder(&[("a.ks", "print 1. lock throttle to ship:mass. stage. warpto(x).")]);
    assert_eq!(meanwhile(&files, "check a.ks", ""), success("1 of 1 compiled\n"));
}

#[test]
fn folders_are_searched_and_every_bad_file_is_reported_in_order() {
    let files = folder(&[
        ("lib/z.ks", "print 1\nprint 2."),
        ("lib/deep/B.KS", "\nwhile true {}"),
        ("lib/good.ks", ""),
        ("lib/notes.txt", "not a program"),
        ("boot", "print 1."),
    ]);
    let outcome = meanwhile(&files, "check lib boot", "");
    let stderr = outcome.stderr.replace('\\', "/");
    let errors: Vec<_> = stderr.lines().filter(|line| line.starts_with("error")).collect();
    let expected = [
        "error: lib/deep/B.KS:2:1: there is no `while`",
        "error: lib/z.ks:1:8: missing full stop at the end of this statement",
    ];
    assert_eq!(errors, expected);
    assert_eq!((outcome.status, &*outcome.stdout), (1, "2 of 4 compiled\n"));
}

#[test]
fn having_nothing_to_check_is_wrong_usage() {
    let files = folder(&[]);
    for (arguments, complaint) in
        [("check", "<FILE>"), ("check .", "no .ks files"), ("check a.ks", "cannot read a.ks")]
    {
        let outcome = meanwhile(&files, arguments, "");
        assert_eq!(outcome.status, 2, "{arguments}");
        assert!(outcome.stderr.contains(complaint), "{}", outcome.stderr);
    }
}

#[test]
fn the_limit_on_a_files_size_is_exact() {
    let blanks = " ".repeat(4 << 20);
    let files = folder(&[("fits.ks", &blanks), ("over.ks", &format!("{blanks}."))]);
    let outcome = meanwhile(&files, "check .", "");
    assert!(outcome.stderr.contains("over.ks:1:1: the source is too large"), "{}", outcome.stderr);
    assert_eq!((outcome.status, &*outcome.stdout), (1, "1 of 2 compiled\n"));
}

#[cfg(unix)]
#[test]
fn a_link_that_loops_is_not_followed() {
    let files = folder(&[("a.ks", "")]);
    std::os::unix::fs::symlink(".", files.path().join("again.ks")).unwrap();
    assert_eq!(meanwhile(&files, "check .", ""), success("1 of 1 compiled\n"));
}

fn headlines(stderr: &str) -> Vec<String> {
    let lines = stderr.lines().filter(|line| !line.starts_with(' '));
    lines.map(|line| line.replace('\\', "/")).collect()
}

#[test]
fn warnings_leave_the_status_alone_and_strict_fails_only_on_what_kos_does_not_compile() {
    let files = folder(&[("refused.ks", "local r is 1."), ("trap.ks", "run gone.")]);
    let expected = [
        "./refused.ks:1:7: warning: kOS refuses this: `r` is the name of a built-in function",
        "./trap.ks:1:5: warning: there is no file `gone` to run",
    ];
    for (arguments, status, good) in [("check .", 0, 2), ("check --strict .", 1, 1)] {
        let outcome = meanwhile(&files, arguments, "");
        assert_eq!(headlines(&outcome.stderr), expected);
        assert_eq!((outcome.status, outcome.stdout), (status, format!("{good} of 2 compiled\n")));
    }
    assert_eq!(meanwhile(&files, "check --strict trap.ks", "").status, 0);
}

#[test]
fn json_has_every_error_and_warning() {
    let outcome =
        meanwhile(folder(&[("a.ks", "print 1\nreturn.\nbreak.")]), "check --format json a.ks", "");
    let entry = |line, column, severity, code, message, help: Option<&str>| {
        serde_json::json!({
            "file": "a.ks", "line": line, "column": column, "severity": severity, "code": code,
            "message": message, "help": help, "refused_by_kos": true,
        })
    };
    let stray = "kOS refuses this: RETURN is not inside a function or a trigger";
    let help = "put the code in a function, or the rest of it under an `if`";
    let expected = serde_json::json!({ "files": 1, "compiled": 0, "diagnostics": [
        entry(1, 8, "error", "compile", "missing full stop at the end of this statement", None),
        entry(2, 1, "warning", "stray-return", stray, Some(help)),
        entry(3, 1, "error", "compile", "BREAK is not inside a loop", None),
    ]});
    assert_eq!(serde_json::from_str::<serde_json::Value>(&outcome.stdout).unwrap(), expected);
    assert_eq!((outcome.status, &*outcome.stderr), (1, ""));
}

#[test]
fn the_archive_is_guessed_or_named() {
    let files = folder(&[
        ("ship/boot/x.ks", r#"global fuel is 1. runpath("0:/lib/y")."#),
        ("ship/lib/y.ks", "@lazyglobal off. set fuel to 2."),
    ]);
    for arguments in ["ship/boot/x.ks", "--archive ship ship/lib/y.ks"] {
        assert_eq!(
            meanwhile(&files, &format!("check {arguments}"), ""),
            success("1 of 1 compiled\n")
        );
    }
    let outcome = meanwhile(&files, "check --archive . ship", "");
    let expected = ["ship/boot/x.ks:1:27: warning: there is no file `0:/lib/y` to run"];
    assert_eq!(headlines(&outcome.stderr), expected);
    assert_eq!(meanwhile(&files, "check --archive nowhere ship", "").status, 2);
}

#[test]
fn a_search_takes_each_program_once_and_neither_preludes_nor_the_leavings_of_macos() {
    let files =
        folder(&[("a.ks", ""), ("._a.ks", "\0\x05Mac OS X"), ("p.ks", "global ship is 1.")]);
    let check = |arguments| meanwhile(&files, &format!("check --strict {arguments}"), "");
    assert_eq!(check("--prelude p.ks . a.ks"), success("1 of 1 compiled\n"));
    assert_eq!(check("--prelude p.ks p.ks").stdout, "0 of 1 compiled\n");
}

#[test]
fn a_run_means_the_projects_file_and_not_a_test_or_a_prelude_of_that_name() {
    let files = folder(&[
        ("rocket.ks", "parameter height."),
        ("tests/rocket.ks", r#"runpath("0:/rocket", 1)."#),
    ]);
    assert_eq!(meanwhile(&files, "check --prelude rocket .", ""), success("2 of 2 compiled\n"));
}

#[test]
fn the_archive_is_found_from_inside_one_of_its_folders() {
    for place in ["Ships/Script/mun/landing", "Ships/Script/boot", "p/boot", "p/lib/tests"] {
        let source = r#"runpath("0:/top"). runpath("0:/gone")."#;
        let file = format!("{place}/a.ks");
        let files = folder(&[("Ships/Script/top.ks", ""), ("p/top.ks", ""), (&file, source)]);
        let outcome = meanwhile(files.path().join(place), "check a.ks", "");
        let expected = ["a.ks:1:28: warning: there is no file `0:/gone` to run"];
        assert_eq!(headlines(&outcome.stderr), expected, "{place}");
    }
}
