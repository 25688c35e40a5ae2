use super::{assert_outlines, parse};

/// In a row, `¶` is a line break.
#[track_caller]
fn check(rows: &str) {
    assert_outlines(rows, |source| {
        let error = parse(&source.replace('¶', "\n")).expect_err(source);
        format!("{}:{} {}", error.line().unwrap(), error.column().unwrap(), error.message())
    });
}

#[test]
fn a_missing_full_stop_is_blamed_where_it_belongs() {
    check(
        "print 1 // a¶¶print 2. => 1:8 missing full stop at the end of this statement
        set a to b¶f(). => 1:11 missing full stop at the end of this statement
        { f() } => 1:6 missing full stop at the end of this statement
        f()¶on a {} => 1:4 missing full stop at the end of this statement
        if a print 1 else print 2. => 1:13 missing full stop at the end of this statement
        set f to {}¶¶ => 1:12 missing full stop at the end of this statement
        { return } => 1:9 missing full stop at the end of this statement
        print a b. => 1:9 expected a full stop, found `b`",
    );
}

#[test]
fn what_kos_refuses_is_refused() {
    check(
        "set b 2. => 1:7 expected `to`, found `2`
        print not not a. => 1:11 `not` cannot directly follow `not`
        print not defined a. => 1:11 `defined` cannot directly follow `not`
        print - -1. => 1:9 `-` cannot directly follow `-`
        print 2^-1. => 1:9 `-` cannot directly follow `^`
        print 1 + choose a if b else c. => 1:11 `choose` must be a whole expression
        print 1 + {}. => 1:11 expected a value, found `{`
        for a in b + c {} => 1:12 `for` and `on` take a value with no operators
        on a > 1 {} => 1:6 `for` and `on` take a value with no operators
        declare a. => 1:10 expected `is` or `to` and a first value, found `.`
        global parameter a. => 1:8 a parameter is always local, and cannot be `global`
        set f() to 1. => 1:5 only a variable, a suffix or an element can be set
        f(1,). => 1:5 expected a value, found `)`
        f(1. => 1:4 expected `,` or `)`, found `.`
        run lib/a. => 1:8 `run` takes one word or one string
        print 1e999. => 1:7 this number is too large
        print 1. @lazyglobal off. => 1:10 a directive must come first in its file
        a + 1. => 1:3 expected a full stop, found `+`
        {¶{} => 1:1 this `{` is never closed
        {}} => 1:3 this `}` closes no block
        print \"a.¶ => 1:7 this string is never closed",
    );
}

#[test]
fn habits_from_elsewhere_are_named() {
    check(
        "print “a”. => 1:7 `“` is a curly quote
        if a != b {} => 1:6 KerboScript has no `!=`
        if (a == b) {} => 1:7 KerboScript has no `==`
        print a % 2. => 1:9 KerboScript has no `%`
        print a; => 1:8 KerboScript has no `;`
        while a {} => 1:1 there is no `while`
        while (a) {} => 1:1 there is no `while`
        if a {} elseif b {} => 1:9 `else if` is two words
        if a then {} => 1:6 `then` belongs to `when` only
        a. else {} => 1:4 this `else` follows no `if`
        a = 1. => 1:3 `=` compares and does not assign
        function f(a) {} => 1:11 a function's parameters do not follow its name",
    );
}

#[test]
fn advice_names_the_likely_cause() {
    assert_outlines(
        r#"print a != b. => write `<>` for "not equal"
        a += 1. => write it out: `set x to x + 1.`
        a--. => write it out: `set x to x + 1.`
        set a to a++. => write it out: `set x to x + 1.`
        print 2 ** 3. => write `^` for a power
        if a=<b {} => write `>=` or `<=`
        set a = 1. => values are given with `to`, not `=`
        print a.print b. => `a.print` reads as a file name: put a space after a full stop
        print "a.¶print "b". => the string before this began on line 1: is it left open?"#,
        |source| parse(&source.replace('¶', "\n")).unwrap_err().help().unwrap().into(),
    );
}

#[test]
fn only_an_early_end_is_incomplete() {
    for source in ["print 1", "print", "if a", "if a {", "f(1,", "print \"a", "{ print 1", "a:"] {
        assert!(parse(source).unwrap_err().is_incomplete(), "{source}");
    }
    for source in ["print 1 print", "print )", "{ a = 1", "}", "print 1;"] {
        assert!(!parse(source).unwrap_err().is_incomplete(), "{source}");
    }
}

#[test]
fn a_program_cut_anywhere_parses_or_is_blamed_within_itself() {
    let program = "@lazyglobal off. local é is f(1.5 e -3, \"a\"\"“\")[.5]#0:b@. // ü\nrun a.ks.";
    for (cut, _) in program.char_indices() {
        for part in [&program[..cut], &program[cut..]] {
            if let Err(error) = parse(part) {
                let line = part.split('\n').nth(error.line().unwrap() as usize - 1).unwrap();
                assert!(error.column().unwrap() as usize <= line.chars().count() + 1, "{part}");
            }
        }
    }
}
