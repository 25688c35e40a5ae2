//! Which line an error blames, and the calls that it lists.

use crate::rig::{Rig, check};

#[test]
fn the_failing_instruction_s_line_is_blamed() {
    check(
        r#"
        print 1 +
          2 /
          0. => !2 division by zero
        function f {
          parameter a.
        }
        f(). => !2 too few arguments: function `f` takes 1, and was given 0
        set l to list(1, 2).
        for n in l {
          l:clear().
        } => !2 the list was changed while FOR was going through it
        set l to lex().
        print l
          ["a"]. => !3 the Lexicon has no key "a"
        lock a to b.
        print a. => !1 `b` is not defined
        when true then
          print 1 / 0.
        wait 1. print "never". => !2 division by zero
        set a to 1.
        until a
          < list() { } => !3 cannot order a Scalar and a List
        "#,
    );
}

#[test]
fn a_name_of_the_game_s_is_not_taken_for_a_slip() {
    check(
        r#"
        print ship:mass. => !1 `ship` needs a spacecraft or a game, and this host supplies none
        clearvecdraws(). => !1 `clearvecdraws` needs a spacecraft or a game, and this host supplies none
        print gui(1). => !1 `gui` needs a spacecraft or a game, and this host supplies none
        toggle ag9. => !1 `ag9` needs a spacecraft or a game, and this host supplies none
        print heading. => !1 `heading` needs a spacecraft or a game, and this host supplies none
        set config:stat to true. => !1 `config:stat` needs a spacecraft or a game, and this host supplies none
        print eeloo. => !1 `eeloo` needs a spacecraft or a game, and this host supplies none
        hudtext("hi"). => !1 `hudtext` needs a spacecraft or a game, and this host supplies none
        set mass to 2. print mass. => 2
        "#,
    );
    assert!(!Rig::new().report("print cors2.").contains("did you mean"));
}

#[test]
fn a_suggestion_keeps_something_of_a_short_name() {
    assert!(!Rig::new().report("set f to 1. print y.").contains("did you mean"));
    assert!(Rig::new().report("set dy to 1. print y.").contains("did you mean `dy`?"));
    assert!(Rig::new().report("set y to 1. print yy.").contains("did you mean `y`?"));
}

#[test]
fn a_report_lists_the_callers_across_files() {
    let mut rig =
        Rig::new().with_file("lib.ks", "function burn {\n  return fule.\n}\nset fuel to 1.");
    let report = rig.report("run lib.\nlock rate to burn().\nset f to { print rate. }.\nf().");
    let expected = [
        "0:/lib.ks:2:10: `fule` is not defined",
        " 2 |   return fule.",
        "   |          ^",
        "  help: did you mean `fuel`?",
        "  called from lock `rate` at test.ks:2:14",
        "  called from an anonymous function at test.ks:3:18",
        "  called from the program at test.ks:4:1",
    ];
    assert_eq!(report, expected.join("\n"));
}

#[test]
fn what_a_trigger_interrupted_is_not_its_caller() {
    let source = "function f { print 1 / 0. }\nfunction g { wait 1. }\nwhen true then f().\ng().";
    let report = Rig::new().report(source);
    assert_eq!(Vec::from_iter(report.lines().skip(3)), ["  called from a trigger at test.ks:3:16"]);
}

#[test]
fn a_deep_stack_is_cut_short() {
    let report = Rig::fast().report("function f { f(). } f().");
    let calls = ["  called from function `f` at test.ks:1:14"; 12];
    assert_eq!(
        Vec::from_iter(report.lines().skip(3)),
        [&calls[..], &["  and 9987 more calls"]].concat()
    );
}
