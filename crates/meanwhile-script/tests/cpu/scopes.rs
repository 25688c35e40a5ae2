//! What a name means, and when.

use crate::rig::{Rig, check, each};

#[test]
fn a_local_exists_from_when_its_declaration_runs() {
    check(
        r#"
        set x to 1. { print x. local x is x + 1. print x. } print x. => 1|2|1
        set x to 1. { set x to 2. local x is 3. } print x. => 2
        local x is 1. local x is x + 1. print x. => 2
        set x to 0. for n in range(3) { if n = 1 local x is 9. print x. } => 0|9|0
        set x to 0. for n in range(2) { if n = 0 local x is 9. set x to x + 1. } print x. => 1
        set n to 0. { until n = 2 local n is n + 1. print n. } print n. => 2|0
        for n in range(2) { print defined y. local y is 1. } => False|False
        set x to 1. { function f { return x. } print f(). local x is 2. print f(). } => 1|2
        function f { global made is 1. local kept is 2. } f(). print defined made and not (defined kept). => True
        function f { return y. } { local y is 1. print f(). } => !1 `y` is not defined
        "#,
    );
}

#[test]
fn unset_removes_the_innermost() {
    check(
        r#"
        set x to 1. { local x is 2. { local x is 3. unset x. print x. unset x. print x. } } => 2|1
        local x is 1. unset x. set x to 2. function f { return x. } print f(). => 2
        set x to 1. { local x is 2. for n in range(2) { print x. if n = 0 unset x. } } => 2|1
        set x to 1. { local x is 2. function f { unset x. } f(). print x. } => 1
        set x to 1. function f { parameter x. unset x. return x. } print f(5). => 1
        set x to 9. for x in range(2) { print x. unset x. print x. } => 0|9|1|9
        "#,
    );
}

#[test]
fn functions_exist_from_the_start_of_their_scope() {
    check(
        r#"
        print f(). function f { return g. } function g { return 3. } => 3
        { print even(7). function even { parameter n. return n = 0 or odd(n - 1). } function odd { parameter n. return n > 0 and even(n - 1). } } => False
        function f { return 1. } { print f(). function f { return 2. } } print f(). => 2|1
        { function f { } } f(). => !1 there is no function `f`
        { global function f { return 4. } } print f(). => 4
        function f { return 1. } function f { return 2. } print f(). => 2
        "#,
    );
}

#[test]
fn a_variable_may_share_a_function_s_name() {
    check(
        r#"
        function f { return 1. } local f is 5. print f + f(). => 6
        function f { return 1. } set f to 5. print f + f(). => 6
        function f { return 1. } function g { parameter f. return f(). } print g({ return 2. }) + g(0). => 3
        local heading is 90. print heading(heading, 0):typename. => Direction
        local f is 5. f(). => !1 `f` holds a Scalar, which cannot be called
        "#,
    );
}

#[test]
fn closures_share_a_loop_s_variable_but_not_its_body_s() {
    check(
        r#"
        set l to list(). for i in range(3) { local j is i. l:add({ return i + ":" + j. }). } for f in l print f(). => 2:0|2:1|2:2
        set l to list(). from { local i is 0. } until i = 2 step { set i to i + 1. } do { local j is i. l:add({ return i + ":" + j. }). } for f in l print f(). => 2:0|2:1
        function make { parameter n. return list({ set n to n + 1. }, { return { return n. }. }). } set a to make(1). set b to make(10). a[0](). print a[1]()() + b[1]()(). => 12
        local f is { parameter n. return choose 1 if n = 0 else n * f(n - 1). }. print f(5). => 120
        "#,
    );
}

#[test]
fn parameter_is_a_statement() {
    check(
        r#"
        function f { parameter a, b is a + 1. parameter c is b * 2. return a + " " + b + c. } print f(1). print f(1, 5). => 1 24|1 510
        function f { parameter l is list(). l:add(1). return l:length. } print f() + f(). => 2
        function sum { local all is 0. until false { parameter n is "end". if n = "end" break. set all to all + n. } return all. } print sum(). print sum(1, 2, 3). => 0|6
        function f { parameter a. if a { parameter b. print b. } } f(false). f(true, 7). f(false, 7). => 7|!1 too many arguments: 1 left over
        function f { print "above". parameter a. } f(). => above|!1 too few arguments: there is none for `a`
        function f { parameter a, a. return a. } print f(1, 2). => 2
        function f { parameter a is 1, b. } => !1 a parameter with no default cannot follow one that has one
        when true then { parameter a. } => !1 a trigger takes no parameters
        "#,
    );
}

#[test]
fn a_scope_may_have_more_locals_than_there_are_registers() {
    for count in [98, 99, 100, 101, 102, 600] {
        let locals = each(count, " ", |n| format!("local x{n} is {n}."));
        let (sum, last) = (each(count, " + ", |n| format!("x{n}")), count - 1);
        let source = format!(
            "function f {{ {locals} local up is {{ set x{last} to x{last} + 1. }}.
               for i in range(3) {{ local j is i. up(). set x0 to x0 + j. }}
               lock x{last} to 0. print x{last}. unlock x{last}. return {sum}. }}
             print f()."
        );
        assert_eq!(Rig::new().run(&source), format!("0|{}", count * last / 2 + 6), "{count}");
    }
}

#[test]
fn a_call_may_have_more_arguments_than_there_are_registers() {
    for count in [32, 33, 170, 179, 180, 181, 255, 256, 300] {
        let (names, last) = (each(count, ", ", |n| format!("p{n}")), count - 1);
        let all = each(count, ", ", |n| n.to_string());
        let source = format!(
            "function f {{ parameter {names}. return p1 + p{last}. }}
             print f({all}). print f@:call({all}). print f@:bind({all})(). print list({all})[{last}].
             runpath(\"other\", {all})."
        );
        let mut rig =
            Rig::new().with_file("other.ks", format!("parameter {names}. print p{last}."));
        assert_eq!(rig.run(&source), format!("{count}|{count}|{count}|{last}|{last}"));
    }
}

#[test]
fn the_variable_of_a_for_takes_any_name_and_hides_no_built_in_function() {
    check(
        r#"
        for char in list(65) print char(char). => A
        for abs in list({ return 9. }) print abs(-1) + abs:call(). => 10
        if false { local v is 0. } for v in list({ return 9. }) print v(1, 2, 3):z. => 3
        "#,
    );
}
