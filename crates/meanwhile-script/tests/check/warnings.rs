//! What one file is warned of, and what it is not.

use meanwhile_script::{Checker, Host};

use crate::{check, table};

#[test]
fn names_that_kos_reserves() {
    table(
        "
        local r is 1. global q is 1. set v to 1. => 1:7 reserved-name, 1:22 reserved-name, 1:34 reserved-name
        function node { parameter Body, target. } => 1:10 reserved-name, 1:27 reserved-name, 1:33 reserved-name
        local status is 1. set altitude to 1. => 1:7 reserved-name, 1:24 reserved-name
        lock heading to 1. lock mun to 1. local throttle is 1. => 1:6 reserved-name, 1:25 reserved-name, 1:41 reserved-name
        list engines in up. time off. => 1:17 reserved-name, 1:21 reserved-name
        set target to 1. sas on. toggle ag9. lock steering to up. set throttle to 1. => clean
        for r in x print r. for char in x print char. set ship:name to 1. local ag11 is 1. => clean
        @clobberbuiltins on. local r is 1. set status to 1. local max is 1. => clean
        ",
    );
}

#[test]
fn what_else_kos_does_not_compile() {
    table(
        "
        function f { parameter a is 1. if x { parameter b. } } => 1:49 parameter-order
        parameter a is { parameter x. }. function f { parameter b. } parameter c. => 1:72 parameter-order
        if x { return. } => 1:8 stray-return
        when x then return true. on x return. set f to { return. }. => clean
        ",
    );
    let found = check("return. copy a to b.");
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.is_refused_by_kos())), [true, false]);
}

#[test]
fn traps() {
    table(
        "
        function f {} function F {} { function g {} function g {} } => 1:24 duplicate-function, 1:54 duplicate-function
        function f { function g {} } function h { function g {} } => clean
        function f { parameter s. print s + s. } lock s to 1. => 1:24 hidden-variable
        local function s {} for s in x print s. => 1:25 hidden-variable
        local s is 0. lock s to 1. print s. => clean
        function f { local lock s to 1. } function g { parameter s. print s. } => clean
        lock a to 1. local lock b to 1. print defined a or defined b. => 1:47 defined-lock, 1:60 defined-lock
        set a to 1. lock a to 2. lock throttle to 1. print defined a or defined throttle. => clean
        print x#i + x#1. toggle x[1]. toggle x:y. => 1:8 fails-in-kos, 1:26 fails-in-kos
        ",
    );
}

#[test]
fn undeclared_variables() {
    table(
        "
        @lazyglobal off. set a to b. list files in c. => 1:22 undeclared, 1:27 undeclared, 1:44 undeclared
        @lazyglobal off. if x() { local a is 1. } function f { print a. } => 1:62 undeclared
        @lazyglobal off. set a to 1. local a is 2. => 1:22 undeclared
        @lazyglobal off. local fuel is 1. function f { print fule + unheard_of. } => 1:54 undeclared
        @lazyglobal off. function f { g. } function g { print a. f(). } function h { print b. } f(). => 1:55 undeclared
        @lazyglobal off. when a then print b. lock c to d. local e is { print f. }. => 1:23 undeclared, 1:36 undeclared
        @lazyglobal off. function f { set a to b. } local a is 1. global b is f. => clean
        @lazyglobal off. sas on. ag20 on. print ship:mass. lock a to 1. set a to 2. log 1 to b. => clean
        @lazyglobal off. if defined a set a to 1. from { local i is 0. } until i step { set i to 1. } do {} => clean
        @lazyglobal off. runpath(ship:name). set a to 1. => clean
        @lazyglobal off. lock throttle to a. function f { lock steering to b. } => 1:35 undeclared
        set a to b. => clean
        ",
    );
    let found = check("@lazyglobal off.\nlocal fuel is 1.\nset fule to 2.");
    let expected = "a.ks:3:5: warning: `fule` is not declared, and `@lazyglobal` is off
 3 | set fule to 2.
   |     ^
  help: did you mean `fuel`?";
    assert_eq!(found[0].to_string(), expected);
}

#[test]
fn a_call_one_slip_from_a_known_function() {
    table(
        "
        function clamp {} clmp(). print hedding(0, 0). => 1:19 unknown-function, 1:33 unknown-function
        unheard_of(). set clamq to f@. function clamp {} clamq(). => clean
        timer(). mode(). stage2(). function burn1 {} burn2(). => clean
        runpath(ship:name). hedding(0, 0). => clean
        until a { if b continue. } => 1:16 unknown-function
        function continue {} continue. => clean
        ",
    );
    assert_eq!(check("print rond(1).")[0].help(), Some("did you mean `round`?"));
}

#[test]
fn numbers_of_arguments() {
    table(
        r#"
        print max(1) + round(1, 2) + pidloop(1, 2). hudtext("a"). => 1:7 argument-count, 1:30 argument-count, 1:45 argument-count
        f(). f(1). f(1, 2). f(1, 2, 3). function f { parameter a. parameter b is 1. } => 1:1 argument-count, 1:21 argument-count
        function f { parameter a. } local function g { parameter a. } f. print g + f@ + g@. => 1:63 argument-count, 1:72 argument-count
        function f { parameter a is 1. } function g { parameter a. } set g to 1. print f + g. => clean
        { g(1). function g {} } g(1). => 1:3 argument-count
        function f { until false { parameter a is 0. } } f(1, 2, 3). => clean
        function f {} function g { parameter f. f(1). } => clean
        @clobberbuiltins on. function max { parameter a. } set min to max@. print max(1) + min(1). => clean
        "#,
    );
}

#[test]
fn removed_commands() {
    table(
        "copy a from 0. rename a to b.¶delete a. unset all. => \
        1:1 removed-command, 1:16 removed-command, 2:1 removed-command, 2:11 removed-command",
    );
}

#[test]
fn a_hosts_names_are_known() {
    let (mut host, mut checker) = (Host::<()>::new(), Checker::new());
    host.variable("door:state", |_| 1).function("hudtext", |_: &mut (), _: String| ());
    checker.set_host(&host);
    checker.add("a.ks", "@lazyglobal off. hudtext(door:state). hudtext().");
    let found = checker.finish();
    let messages = Vec::from_iter(found.iter().map(|it| it.message()));
    assert_eq!(messages, ["`hudtext` takes 1 argument, but was given 0"]);
}
