//! Each of the library's limits, from both sides, and the price of its work.

use meanwhile_script::Limits;

use crate::script::{fails_within, prints_within, run};

fn small() -> Limits {
    let mut limits = Limits::default();
    (limits.memory, limits.nesting, limits.instructions_per_tick) = (1 << 20, 10, 10_000);
    limits
}

/// `script` has `N` where a size goes.
#[track_caller]
fn both_sides(script: &str, (fits, output): (&str, &str), (too_much, cause): (&str, &str)) {
    prints_within(small(), &script.replace('N', fits), output);
    fails_within(small(), &script.replace('N', too_much), cause);
}

#[test]
fn nothing_is_made_that_does_not_fit_in_memory() {
    let check = |script, fits, too_much| both_sides(script, fits, (too_much, "out of memory"));
    check(r#"print "":padleft(N):length."#, ("500000", "500000"), "1e18");
    check(r#"print "{0,N}":format(1):length."#, ("500000", "500000"), "999999999999");
    check(
        r#"set s to "a". for i in range(N) set s to s + s. print s:length."#,
        ("18", "262144"),
        "99",
    );
    check(
        r#"set s to "":padleft(N). print s:replace(" ", s):length."#,
        ("500", "250000"),
        "100000",
    );
    check(
        r#"set s to "":padleft(N). print s:split(""):join(s):length."#,
        ("500", "251000"),
        "5000",
    );
    check(r#"print "":padleft(N):split(" "):length."#, ("10000", "10001"), "100000");
    check("print lex(range(N)):length.", ("10000", "5000"), "1e18");
    check(
        "set a to queue(). for i in range(N) a:push(i). print a:length.",
        ("30000", "30000"),
        "1e9",
    );
    check(
        "set a to uniqueset(). for i in range(N) a:add(i). print a:length.",
        ("10000", "10000"),
        "1e9",
    );
    check(
        "set a to lex(). for i in range(N) set a[i] to i. print a:length.",
        ("10000", "10000"),
        "1e9",
    );
    check(
        "set a to list(). for i in range(N) a:insert(i, i). print a:length.",
        ("30000", "30000"),
        "1e9",
    );
}

#[test]
fn shared_lists_cannot_print_without_bound() {
    let shared = "set a to 0. for i in range(N) set a to list(a, a, a, a, a, a, a, a, a, a).";
    both_sides(&format!("{shared} print a:dump:length."), ("2", "2957"), ("10", "out of memory"));
    both_sides(
        &format!(r#"{shared} print writejson(a, "a.json"):name."#),
        ("2", "a.json"),
        ("10", "out of memory"),
    );
}

#[test]
fn gaps_that_print_nothing_still_count() {
    let script = "set a to lex(range(10000)). for k in a:keys a:remove(k).
        set b to list(). for i in range(N) b:add(a). print b:dump:length.";
    both_sides(script, ("2", "70"), ("1000", "out of memory"));
}

#[test]
fn nesting_is_bounded_in_print_and_in_json() {
    let nested = "set a to 0. for i in range(N) set a to list(a).";
    let too_deep = "nested more than 10 deep";
    both_sides(
        &format!("{nested} print a:dump:split(char(10)):length."),
        ("10", "12"),
        ("11", too_deep),
    );
    both_sides(
        &format!(r#"{nested} writejson(a, "a"). print readjson("a"):length."#),
        ("10", "1"),
        ("11", too_deep),
    );
    let by_hand = r#"set a to "". for i in range(N) set a to "{""$type"":""ListValue"",""items"":[" + a + "]}".
        log a to "a". print readjson("a"):length."#;
    both_sides(by_hand, ("10", "1"), ("11", too_deep));
}

#[test]
fn a_collection_that_contains_itself_is_an_error_to_print_or_save() {
    for last in
        ["print a.", "print a + \"\".", "print a:values:join(\"\").", "writejson(a, \"a\")."]
    {
        fails_within(
            Limits::default(),
            &format!("set a to lex(). set a:me to queue(a). {last}"),
            "contains itself",
        );
    }
}

#[test]
fn one_call_cannot_do_unbounded_work() {
    let long = r#"set s to "":padleft(100000). set a to s + "a". set b to s + "b"."#;
    let search =
        format!("{long} set l to list(). for i in range(N) l:add(a). print l:contains(b).");
    both_sides(&search, ("50", "False"), ("5000", "too much work"));
    let fill = format!(
        "{long} set f to uniqueset@. for i in range(N) set f to f:bind(a). print f():length."
    );
    both_sides(&fill, ("50", "1"), ("500", "too much work"));
}

#[test]
fn patterns_are_bounded_and_do_not_backtrack() {
    both_sides(
        r#"print "":matchespattern("":padleft(N))."#,
        ("4096", "False"),
        ("4097", "may have 4096 bytes"),
    );
    both_sides(r#"print "":matchespattern("(?:a{128}){N}")."#, ("128", "False"), ("129", "16384"));
    both_sides(r#"print "":matchespattern("(a{N}){N}")."#, ("30", "False"), ("1000", "size limit"));
    both_sides(
        r#"print "":padleft(N):matchespattern("^( +)+x")."#,
        ("10000", "False"),
        ("500000", "too much work"),
    );
    fails_within(
        small(),
        r#"print "":matchespattern("":padleft(2000):replace(" ", "(") + "":padleft(2000):replace(" ", ")"))."#,
        "nested",
    );
}

#[test]
fn a_format_for_a_number_is_bounded() {
    both_sides(
        r#"print ("{0:" + "0":padleft(N) + "}"):format(1):length."#,
        ("1024", "1024"),
        ("1025", "1024 bytes"),
    );
}

#[test]
fn named_random_sequences_are_bounded() {
    both_sides(
        "for i in range(N) random(i). print 1.",
        ("200", "1"),
        ("300", "too many named random sequences"),
    );
}

#[test]
fn a_search_that_nearly_matches_everywhere_is_linear() {
    let script = r#"set s to "":padleft(200000). set t to "":padleft(100000) + "x".
        print s:find(t) + s:findlast("x" + t) + s:split(t):length + s:replace(t, ""):length."#;
    prints_within(small(), script, "199999");
}

#[test]
fn work_is_charged_by_size() {
    let mut limits = Limits::default();
    limits.instructions_per_tick = 100;
    let setup = r#"set s to "":padleft(64000). set t to s:toupper. set l to s:substring(0, 8000):split(" ").
        set x to lex(range(16000)). wait 0."#;
    let ticks =
        |work: &str| run(limits, &format!("{setup} set y to {work}. wait 0. wait 0.")).ticks;
    let idle = ticks("0");
    for work in [
        "s + s",
        "s + 1",
        "s = t",
        "s < t",
        "s:toupper",
        "s:find(\"x\")",
        "s:startswith(t)",
        "s:tonumber(0)",
        "s:format(0)",
        "s:substring(1, 63999)",
        "s:matchespattern(\"x\")",
        "x:haskey(s)",
        "x:keys",
        "x:copy",
        "x:hasvalue(0)",
        "l:copy",
        "l:contains(0)",
        "l:join(\"\")",
        "l:dump",
        "l:insert(0, 0)",
        "l:remove(0)",
        "l:reverseiterator",
    ] {
        assert!(ticks(work) >= idle + 7, "{work} took {} more ticks", ticks(work) - idle);
    }
}
