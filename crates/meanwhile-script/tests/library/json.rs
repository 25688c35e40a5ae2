//! WRITEJSON and READJSON.

use crate::script::{prints, table};

#[test]
fn every_structure_comes_back() {
    table(
        r#"function back { parameter x. writejson(x, "x.json"). return readjson("x.json"). }"#,
        r#"
        back(0.1 + 0.2) = 0.1 + 0.2, back(-3e300), back(true), back("é""\") => True -3E+300 True é"\
        unchar(back(char(1))), unchar(back(char(10))), back(lex(1, list("a")))[1][0] => 1 10 a
        back(queue(1, 2)):pop, back(stack(1, 2)):pop, back(uniqueset("a", "A")):length => 1 2 2
        back(range(1, 9, 2)), back(v(1, 2, 3)), back(r(10, 20, 30)) => RANGE(1, 9, 2) V(1, 2, 3) R(10,20,30)
        back(time(5)), back(timespan(6)), back(pidloop(1, 2, 3, -4, 5, 6)):minoutput => TIMESTAMP(5) TIMESPAN(6) -4
        back(pidloop(1, 2, 3, -4, 5, 6)):epsilon, back(list(range(3)))[0] => 6 RANGE(0, 3, 1)
        back(list(abs@)) !! a BuiltinDelegate cannot be saved
        "#,
    );
    prints(
        r#"set a to list(). writejson(list(a, a), "x.json"). set b to readjson("x.json"). print b[0] = b[1]."#,
        "False",
    );
}

#[test]
fn the_file_is_in_the_format_of_kos() {
    prints(
        r#"writejson(lex("k", 1.5), "x.json"). print open("x.json"):readall:string."#,
        "{\n    \"entries\": [\n        {\n            \"value\": \"k\",\n            \"$type\": \"kOS.Safe.Encapsulation.StringValue\"\n        },\n        {\n            \"value\": 1.5,\n            \"$type\": \"kOS.Safe.Encapsulation.ScalarDoubleValue\"\n        }\n    ],\n    \"$type\": \"kOS.Safe.Encapsulation.Lexicon\"\n}",
    );
}

#[test]
fn files_written_by_hand() {
    table(
        r#"function parse { parameter x. log x:replace("'", """") to "x.json". return readjson("x.json"). }"#,
        r#"
        parse("{'$type': 'kOS.Safe.Encapsulation.ListValue', 'items': [1e1, '\ud83d\ude00\/', false,]}"):join(",") => 10,😀/,False
        parse("{'span': 2, '$type': 'kOS.Suffixed.TimeSpan'}") => TIMESPAN(2)
        parse("{'stop': 3, 'start': 1, 'step': 1, '$type': 'kOS.Safe.RangeValue'}") => RANGE(1, 3, 1)
        parse("{'a': {'a': {}}}") !! expected a number
        parse("[1]") !! cannot read `0:/x.json`: the JSON is not in kOS's format: expected `{` on its line 1
        parse("{'a': 1}") !! has no `$type`
        parse("{'$type': 'Vessel'}") !! not known: "Vessel"
        parse("{'$type': 'ListValue'}") !! has no `items`
        parse("{'a': 1e999}") !! expected a number
        parse("{'a': '\ué'}") !! expected an escape
        parse("{'a") !! the end of a string
        parse("{'$type': 'StringValue', 'value': 'a'} 1") !! the end of the file
        "#,
    );
}

#[test]
fn a_range_wraps_its_numbers_and_a_pid_loop_has_the_fields_that_kos_needs() {
    table(
        r#"function json { parameter x. return writejson(x, "x.json"):readall:string:replace(" ", ""):replace(char(10), ""):replace("""", ""). }"#,
        r#"
        json(pidloop(1, 2, 3, 4, 5)) => {Kp:1,Ki:2,Kd:3,Setpoint:0,MaxOutput:5,MinOutput:4,ExtraUnwind:false,$type:kOS.Safe.Encapsulation.PIDLoop}
        json(range(7)):replace(",$type:kOS.Safe.Encapsulation.ScalarIntValue", "") => {stop:{value:7},start:{value:0},step:{value:1},$type:kOS.Safe.RangeValue}
        "#,
    );
}
