//! What every value has, delegates, and the CPU's own structures.

use crate::script::{fails, prints, table};

#[test]
fn every_value_describes_itself() {
    table(
        "",
        r#"
        (1):typename, true:tostring, list():inheritance => Scalar True List derived from Collection derived from Enumerable derived from Structure
        archive:inheritance, version:typename => Archive derived from Volume derived from Structure Version
        time:istype("TimeBase"), timespan():istype("TimeBase"), queue():istype("Collection") => True True False
        queue():istype("ENUMERABLE"), lex():istype("Enumerable"), "":istype("Structure") => True False True
        "":hassuffix("TRIM"), "":hassuffix("add"), lex("a", 1):hassuffix("A"), lex("a b", 1):hassuffix("a b") => True False True False
        list():isserializable, (1):isserializable, donothing:isserializable => True True False
        (1):suffixnames:join(",") => HASSUFFIX,INHERITANCE,ISSERIALIZABLE,ISTYPE,SUFFIXNAMES,TOSTRING,TYPENAME
        lex("zed", 1, "a b", 2):suffixnames:findlast("zed"), lex():suffixnames:length => 19 19
        list():lenght !! did you mean `length`?
        list():add() !! `add` takes 1 argument, but was given 0
        list():length(1) !! `length` takes no arguments
        "#,
    );
    fails("set l to list(). set l:length to 1.", "the suffix `length` of a List cannot be set");
}

#[test]
fn delegates() {
    table(
        "set f to { parameter a, b. return a + b. }.",
        r#"
        f:call("a", "b"), f:bind("a")("b"), f:bind("a"):bind("c"):call(), f:isdead => ab ab ac False
        f:bind(1):inheritance, max@:bind(1):typename => UserDelegate derived from Delegate derived from Structure BuiltinDelegate
        donothing:typename, donothing:call(), donothing = donothing, f = donothing => NoDelegate 0 True False
        f:istype("KOSDelegate"), abs@:istype("kosdelegate"), 1:istype("KOSDelegate") => True True False
        makebuiltindelegate("ABS")(-1) => 1
        "#,
    );
}

#[test]
fn version() {
    table(
        "",
        r#"
        version, version:major, version:minor, version:patch, version:build => 1.5.0.0 1 5 0 0
        "#,
    );
}

#[test]
fn a_script_can_lower_its_budget_but_not_raise_it() {
    prints(
        "for n in list(100, 1, 1e99) { set config:ipu to n. print config:ipu. }",
        "100\n50\n200",
    );
    prints(
        "print opcodesleft > 150. set config:ipu to 60. wait 0. print opcodesleft > 40 and opcodesleft <= 60.",
        "True\nTrue",
    );
}
