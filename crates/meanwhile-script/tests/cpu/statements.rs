//! Each statement that takes no time.

use crate::rig::{Rig, check};

#[test]
fn variables() {
    check(
        r#"
        set a to 1, b to a + 1. local c is 3, d to c + 1. print a + " " + b + c + d. => 1 234
        declare a is 1. declare local b to 2. declare global c is 3. print a + b + c. => 6
        a on. print a. toggle a. print a. a off. toggle a. print a. => True|False|True
        set l to list(true). toggle l[0]. print l[0]. set l[0] to 5. print l#0. => False|5
        set l to lex(). set l:Fuel to 1. toggle l:fuel. print l:keys[0] + l:FUEL. => fuelFalse
        set a to 1. unset a. unset never. print defined a. print a. => False|!1 `a` is not defined
        print 1. unset all. => 1|!1 UNSET ALL is not supported: unset each variable by name
        . { } . print 1. => 1
        set time to 1. => !1 `time` is built in, and cannot be set
        @lazyglobal off. global a is 1. set a to 2. print a. set b to 1. => 2|!1 `b` is not declared, and `@lazyglobal` is off
        @lazyglobal off. declare a is 1. => !1 with `@lazyglobal off`, DECLARE needs LOCAL or GLOBAL
        print 1. local ln is 1. => !1 `ln` is the name of a built-in function
        print 1. local char is 1. => !1 `char` is the name of a built-in function
        print 1. function f { parameter max. } => !1 `max` is the name of a built-in function
        print 1. parameter path is "a". => !1 `path` is the name of a built-in function
        @clobberbuiltins on. for char in "ab" { print char + char(33). } => a!|b!
        @clobberbuiltins on. function f { parameter max. return max(max, 2). } print f(3). => 3
        for r in list(1) { local time is 2. print r + time. } => 3
        @clobberbuiltins on. local abs is 5. print abs + abs(-1). => 6
        @clobberbuiltins on. print mod(7, 4). function mod { parameter a, b. return a + b. } => 11
        "#,
    );
}

#[test]
fn flow() {
    check(
        r#"
        for n in range(3) if n = 0 print "a". else if n = 1 print "b". else print "c". => a|b|c
        if false if true print 1. else print 2. print 3. => 3
        set n to 0. until n = 2 { set n to n + 1. print n. } until true print 9. => 1|2
        from { local i is 0. } until i = 5 step { set i to i + 2. } do { if i > 3 break. print i. } print defined i. => 0|2|False
        for a in range(2) { for b in range(5) { if b = 2 break. print a + "" + b. } } => 00|01|10|11
        for a in range(6, 0, 2) { print a. set a to 100. } => 6|4|2
        for a in "hi" print a. for a in queue(1, 2) print a. for a in list() print a. => h|i|1|2
        set l to list(1, 2). for a in l { set l to list(). print a. } => 1|2
        set l to list(1, 2). for a in l { print a. l:add(3). } => 1|!1 the list was changed while FOR was going through it
        set l to list(1, 2). for a in l { l:add(3). break. } print l:length. => 3
        function f { for a in range(9) { until false { if a = 2 return a. break. } } } print f(). => 2
        function f { return. } function g { } print f() + g(). => 0
        print 1. shutdown. print 2. => 1
        print 1. break. => !1 BREAK is not inside a loop
        until false { set f to { break. }. } => !1 BREAK is not inside a loop
        preserve. => !1 PRESERVE is not inside a WHEN or an ON
        stage. => !1 `stage` needs a spacecraft or a game, and this host supplies none
        "#,
    );
}

#[test]
fn locks() {
    check(
        r#"
        set a to 1. lock b to a * 2. print b. set a to 5. print b + b(). => 2|20
        set b to 7. lock b to 1. lock b to 2. print b. unlock b. print b. => 2|7
        lock b to 1. unlock b. print defined b. => False
        set a to 1. lock b to a. set b to 9. set a to 2. print b. unlock b. print b. => 9|9
        function f { parameter n. lock b to n + 1. } f(4). print b. => 5
        set b to 1. { local lock b to 2. print b. unlock b. print b. } print b. => 2|1|1
        { local lock b to 2. } print defined b. => False
        local a is 1. local b is 0. lock b to a + 1. set a to 5. print b. unlock b. print b. => 6|0
        local b is 0. function f { lock b to 3. } f(). print b. set b to 4. print b. => 3|4
        set a to 1. lock a to 2. lock b to 3. unlock all. print a. print defined b. => 1|False
        local a is 1. lock a to 2. function f { unlock all. } print a. f(). print a. => 2|1
        "#,
    );
}

#[test]
fn a_bare_word_for_a_path_is_its_value_if_it_has_one() {
    let exist = r#"print exists("nm") + " " + exists("other")."#;
    for (setup, expected) in [
        ("", "True False"),
        (r#"set nm to "other"."#, "False True"),
        (r#"local nm is "other"."#, "False True"),
        (r#"lock nm to "other"."#, "False True"),
        (r#"function nm { return "other". }"#, "False True"),
        (r#"local function nm { return "other". }"#, "False True"),
        (r#"if false local nm is "other"."#, "True False"),
    ] {
        assert_eq!(Rig::new().run(&format!("{setup} log 1 to nm. {exist}")), expected, "{setup}");
    }
    check(r#"function nm { return 1. } print choose nm if defined nm else "nm". => nm"#);
}
