//! `meanwhile test`.

use std::fs;
use std::path::Path;

use crate::{folder, meanwhile};

/// The exit status, and the report without its time.
fn test(files: impl AsRef<Path>, arguments: &str) -> (i32, String) {
    let outcome = meanwhile(files, &format!("test {arguments}"), "");
    let report = outcome.stdout.split("; finished in").next().unwrap();
    (outcome.status, report.replace('\\', "/") + &outcome.stderr)
}

#[test]
fn tests_are_found_run_apart_and_reported() {
    let files = folder(&[
        ("lib/maths.ks", "function twice { parameter n. return 2 * n. }"),
        (
            "lib/maths_test.ks",
            r#"run "lib/maths". set seen to 1. print 0. wait 600. assert(twice(1) = 2)."#,
        ),
        ("test_hang.ks", "print 1.\nuntil false {}"),
        (
            "tests/wrong.ks",
            "assert(not (defined seen) and time:seconds = 0).\nassert_equal(1 + 1, 3, \"sum\").",
        ),
    ]);
    let expected = "
running 3 tests
test lib/maths_test.ks ... ok
test test_hang.ks ... FAILED
test tests/wrong.ks ... FAILED

failures:

---- test_hang.ks ----
1
error: ./test_hang.ks:2: running, and not ended after 180000 ticks
  help: if it needs longer, raise `--ticks`

---- tests/wrong.ks ----
error: 0:/tests/wrong.ks:2:1: `assert_equal`: sum: expected 3, but found 2
 2 | assert_equal(1 + 1, 3, \"sum\").
   | ^

failures:
    test_hang.ks
    tests/wrong.ks

test result: FAILED. 1 passed; 2 failed; 0 filtered out";
    assert_eq!(test(&files, ""), (1, expected.into()));
    let expected = "\nrunning 1 test\ntest lib/maths_test.ks ... ok\n\ntest result: ok. 1 passed; 0 failed; 2 filtered out";
    assert_eq!(test(&files, "--filter maths"), (0, expected.into()));
    assert!(test(&files, "lib/maths_test.ks --show-output").1.contains("maths_test.ks ----\n0\n"));
    assert_eq!(test(&files, "lib/maths_test.ks --ticks 99").0, 1);
}

#[test]
fn the_project_is_the_folder_that_holds_the_tests() {
    let files = folder(&[("p/lib.ks", ""), ("p/tests/a.ks", "run lib."), ("q/lib.ks", "")]);
    for (place, arguments) in
        [("", ""), ("", "p/tests"), ("", "p/tests/a.ks"), ("p/tests", ""), ("q", "../p")]
    {
        assert_eq!(test(files.path().join(place), arguments).0, 0, "{place} {arguments}");
    }
    assert_eq!(test(&files, "--archive .").0, 1);
    let (status, report) = test(&files, "--archive gone");
    assert_eq!((status, report.matches("gone").count()), (2, 1), "{report}");
    assert_eq!((test(&files, "q").0, test(&files, "gone.ks").0), (2, 2));
}

#[test]
fn each_assertion_passes_and_fails() {
    for (source, complaint) in [
        (r#"assert_equal(lex("a", list(1), "b", 2), lex("b", 2, "a", list(1)))."#, None),
        ("assert_near(v(0, 3, 4), v(0, 0, 0), 5).", None),
        ("assert(1 = 2).", Some("the condition is false")),
        (
            r#"assert_equal(list("a"), list("A"))."#,
            Some(r#"expected list("A"), but found list("a")"#),
        ),
        (r#"assert_equal(1, "1")."#, Some(r#"expected "1", but found 1"#)),
        ("assert_equal(0.1 + 0.2, 0.3).", Some("found 0.30000000000000004")),
        ("assert_equal(queue(1), queue(2)).", Some("cannot look inside a Queue")),
        ("assert_near(1, 2, 0.5).", Some("expected 2 within 0.5, but found 1")),
        ("shutdown. assert(false).", Some("`shutdown` ended the test")),
        ("reboot. assert(false).", Some("`reboot` ended the test")),
        (
            "terminal:input:getchar().",
            Some("a.ks:1: waiting for a key, but a test has no keyboard"),
        ),
        ("print (.", Some("a.ks:1:8: expected a value")),
    ] {
        let (status, report) = test(folder(&[("a.ks", source)]), "a.ks");
        assert_eq!(status, i32::from(complaint.is_some()), "{report}");
        assert!(report.contains(complaint.unwrap_or("1 passed")), "{report}");
    }
}

#[test]
fn a_test_that_reaches_no_assertion_is_warned_of() {
    for (source, stderr) in [
        ("function test_a { assert(false). }", "warning: a.ks reached no assertion\n"),
        ("assert(true).", ""),
        ("assert_equal(1, 1).", ""),
        ("assert_near(1, 1, 0).", ""),
    ] {
        let outcome = meanwhile(folder(&[("a.ks", source)]), "test a.ks", "");
        assert_eq!((outcome.status, &*outcome.stderr), (0, stderr), "{source}");
    }
}

#[test]
fn a_test_sees_its_own_changes_to_files_and_nothing_else_does() {
    let source = r#"
        function text { parameter p. return open(p):readall:string:trim. }
        assert_equal(text("data/a.txt"), "a").
        log "b" to "data/a.txt". assert_equal(text("data/a.txt"), "ab").
        movepath("data", "moved"). assert(not exists("data/deep/c.txt")).
        assert_equal(text("moved/deep/c.txt"), "c").
        writejson(1, "data/new.json"). assert_equal(open("data"):list:keys, list("new.json")).
        deletepath("test_1.ks"). assert_equal(archive:files:keys, list("data", "moved", "test_2.ks"))."#;
    let files = folder(&[
        ("data/a.txt", "a"),
        ("data/deep/c.txt", "c"),
        ("test_1.ks", source),
        ("test_2.ks", source),
    ]);
    let (status, report) = test(&files, "");
    assert_eq!(status, 0, "{report}");
    assert_eq!(fs::read_to_string(files.path().join("data/a.txt")).unwrap(), "a");
    let count = |path| fs::read_dir(files.path().join(path)).unwrap().count();
    assert_eq!((count(""), count("data"), count("data/deep")), (3, 2, 1));
}
