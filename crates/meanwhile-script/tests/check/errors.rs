//! Every error is reported, once.

use crate::{check, table};

#[test]
fn the_parser_goes_on_after_each_mistake() {
    table(
        r#"
        print 1¶f()¶print 3. => 1:8 compile, 2:4 compile
        set a 1.5 + 2. set b 2. print 3. => 1:7 compile, 1:22 compile
        print 1;¶print 2;¶f(). => 1:8 compile, 2:8 compile
        if a == 1 {¶print 1 +.¶} else {¶set b.¶}¶print 2. => 1:6 compile, 2:10 compile, 4:6 compile
        function f(a) {¶return a +.¶}¶print (. => 1:11 compile, 2:11 compile, 4:8 compile
        from {} until a == 1 step {} do { break. } print 1. => 1:17 compile
        { print 1 } { print 2 } => 1:10 compile, 1:22 compile
        } print 1. } => 1:1 compile, 1:12 compile
        f(1 2, { print 1. }, 3). print. => 1:5 compile, 1:31 compile
        @lazyglobal of.¶@clobberbuiltins on.¶local v is 1. => 1:13 compile
        if a { if b { print 1. => 1:13 compile
        print "a.¶print "b".¶print "c".¶print (. => 2:8 compile, 4:8 compile
        print "a.¶set b 2. => 1:7 compile, 2:7 compile
        "#,
    );
}

#[test]
fn the_compiler_goes_on_too_and_sees_what_did_parse() {
    table(
        "
        break. preserve.¶local max is 1. => 1:1 compile, 1:8 compile, 2:7 compile
        print (.¶set min to 1.¶local r is 1. => 1:8 compile, 2:5 compile, 3:7 reserved-name
        function f { parameter a is 1, b. } toggle ln. => 1:32 compile, 1:44 compile
        @lazyglobal off. declare a is 1. when a then { parameter b. } => 1:26 compile, 1:48 compile
        @lazyglobal off. local a is (.¶set a to 1. => 1:30 compile
        ",
    );
}

/// Were the time quadratic, these would take hours.
#[test]
fn many_mistakes_are_each_placed_on_one_line_or_on_many() {
    let count = 50_000;
    for (statement, last) in [("é é. ", (1, 5 * count - 2)), ("é é.\n", (count, 3))] {
        let found = check(&statement.repeat(count as usize));
        assert_eq!(found.len(), count as usize);
        assert_eq!(found.last().map(|it| (it.line(), it.column())), Some(last));
    }
}

#[test]
fn past_its_limit_on_errors_it_says_so() {
    let found = check(&";. ".repeat(100_005));
    assert_eq!(found.len(), 100_001);
    assert_eq!(found[100_000].message(), "the rest is not checked: the limit is 100000 errors");
}
