//! List, Queue, Stack, UniqueSet, Range, Lexicon and Iterator.

use crate::script::{fails, prints, table};

#[test]
fn list() {
    table(
        r#"set l to list("a", 1, "A")."#,
        r#"
        l:length, l:empty, l:contains("1"), l:contains(true), l:contains(1), l[0.5], l[1.5] => 3 False False False True a A
        l:find("A"), l:indexof(2), l:findlast("a"), l:lastindexof(1) => 0 -1 2 1
        l:sublist(1, 9):join(""), l:sublist(5, 1):length, l:sublist(0, -1):length, l:copy = l => 1A 0 0 False
        l:add(2), l:insert(4, 3), l:remove(0), l:join(""), l:clear(), l:empty => 0 0 0 1A23 0 True
        l[3] !! index 3 is out of range for a List of length 3
        l["0"] !! expected a Scalar
        l:insert(4, 0) !! out of range
        l:remove(-1) !! out of range
        l:sublist(-1, 1) !! out of range
        "#,
    );
}

#[test]
fn queue_and_stack() {
    table(
        "set a to queue(1, 2). set b to stack(1, 2). a:push(3). b:push(3).",
        r#"
        a:peek, a:pop, a:pop(), a:length, a:contains(3), a:clear, a:empty => 1 1 2 1 True 0 True
        b:peek, b:pop, b:pop(), b:length, b:contains(3), b:clear, b:empty => 3 3 2 1 False 0 True
        a:copy:pop, b:copy:pop, a:length, b:length => 1 3 3 3
        queue():pop !! the Queue is empty
        stack():peek !! the Stack is empty
        "#,
    );
}

#[test]
fn unique_set() {
    table(
        r#"set s to uniqueset("a", "A", "a", 1, 0, -0)."#,
        r#"
        s:length, s:contains("A"), s:contains("1"), s:remove(1), s:remove(1), s:add(2), s:length => 4 True False True False 0 4
        s:copy:remove("a"), s:length, s:clear(), s:empty, s:add("b"), s:contains("B") => True 4 0 True 0 False
        "#,
    );
    prints(
        "set s to uniqueset(1, 2, 3). s:remove(1). s:remove(2). s:add(4). for x in s print x.",
        "4\n3",
    );
}

#[test]
fn range() {
    table(
        "set n to range(10, 0, 4).",
        r#"
        n:start, n:stop, n:step, n:length, n:empty, range(3, 3):empty => 10 0 4 3 False True
        n:contains(2), n:contains(4), n:contains(-2), n:contains(14) => True False False False
        range(1e15):length, range(1e15):contains(1e14), range(1e300):length => 1E+15 True 1E+300
        range(0, 1, 0.5) !! must be at least 1
        range(-1e308, 1e308) !! infinite
        "#,
    );
    prints("for x in range(0.5, 2) print x. for x in range(-2) print x.", "0.5\n1.5\n0\n-1");
}

#[test]
fn lexicon() {
    table(
        r#"set l to lex("Ab", 1, 2, "x", "É", 3)."#,
        r#"
        l["aB"], l[2], l["é"], l:ab, l:length, l:keys:join(""), l:values:join("") => 1 x 3 1 3 Ab2É 1x3
        l:haskey("AB"), l:haskey("2"), l:hasvalue("X"), l:hasvalue(2), l:case => True False True False False
        l:copy:remove(2), l:remove(2), l:remove(2), l:add(4, 4), l:length, l:clear(), l:length => True True False 0 3 0 0
        lexicon(list("k", 5)):k, lex("length", 9):length, lex("f", abs@):f(-1) => 5 1 1
        l:add("AB", 0) !! already has the key "AB"
        l["Ac"] !! did you mean `Ab`?
        l:ac !! Lexicon has no suffix or key `ac`
        l:ab(1) !! cannot be called
        lex(1, 2, 3) !! a value for each key
        "#,
    );
    prints(r#"set l to lex("a", 1). set l:a to 2. set l:b to 3. print l:values:join(",")."#, "2,3");
    prints(
        r#"set l to lex("a", 1). set l:case to false. print l:length. set l:casesensitive to true. print l:length."#,
        "1\n0",
    );
    prints(
        r#"set k to list(). set l to lex(k, 1). print l:haskey(k) + " " + l:haskey(list())."#,
        "True False",
    );
    fails("for x in lex() {}", "use its `keys`");
}

#[test]
fn new_keys_fill_the_slot_freed_last() {
    prints(
        r#"set l to lex(1, 0, 2, 0, 3, 0). l:remove(1). l:remove(3). for k in range(4, 7) l:add(k, 0). print l:keys:join("")."#,
        "5246",
    );
}

#[test]
fn a_lexicon_agrees_with_a_list_through_random_changes() {
    prints(
        r#"
        set l to lex(). set model to list(). set wrong to 0.
        for i in range(3000) {
            set key to "key" + floor(random() * 200).
            if l:haskey(key:toupper) <> model:contains(key) set wrong to wrong + 1.
            if l:remove(key) model:remove(model:find(key)). else { l:add(key, i). model:add(key). }
        }
        print wrong + " " + (l:length - model:length)."#,
        "0 0",
    );
}

#[test]
fn iterator() {
    table(
        "set i to queue(7):iterator. set back to range(1, 6, 2):reverseiterator.",
        r#"
        i:index, i:next, i:index, i:value, i:atend, i:next, i:atend, i:next => -1 True 0 7 False False True False
        back:next, back:value, back:next, back:next, back:value, back:next => True 5 True True 1 False
        i:value !! before its first `next`
        i:next, i:next, i:value !! past the end
        "#,
    );
    prints("set i to stack(1, 2):reverseiterator. until not i:next print i:value.", "1\n2");
    fails("set a to queue(1). for x in a a:push(1).", "the Queue was changed");
    fails("set a to uniqueset(1). for x in a a:add(2).", "the UniqueSet was changed");
    fails("set a to list(1). set i to a:iterator. set a[0] to 2. i:next.", "the List was changed");
    fails("for x in (1) {}", "cannot loop over a Scalar");
}

#[test]
fn vectors_and_times_are_keys_by_value() {
    table(
        "set l to lex(v(0, 1, 2), 1, time(3), 2, timespan(3), 3, 3, 4, v(-0, 1, 2), 5).",
        r#"
        l:length, l[v(0, 1, 2)], l[time(3)], l[timespan(3)], l:haskey(v(0, 2, 1)) => 4 5 2 3 False
        uniqueset(v(1, 1, 1), v(1, 1, 1), time(1), time(1), timespan(1)):length => 3
        l:add(time(3), 0) !! already has the key
        lex("Fuel", 1, "FUEL", 2):keys[0], lex("Fuel", 1, "FUEL", 2):fuel => Fuel 2
        "#,
    );
}
