use std::thread;

use super::parse;
use crate::check::Checker;
use crate::limits::Limits;
use crate::program::Program;

/// The start of a statement, what opens a level, the middle, what closes a level, and the end.
const NESTS: [[&str; 5]; 11] = [
    ["print ", "(", "1", ")", "."],
    ["print ", "f(", "1", ")", "."],
    ["print ", "a[", "1", "]", "."],
    ["print ", "a or b and c = d + e * -f ^ g:h(", "1", ")", "."],
    ["print ", "choose 1 if a else ", "1", "", "."],
    ["", "{", "", "}", ""],
    ["", "if a {", "", "}", ""],
    ["", "if a ", "b.", "", ""],
    ["", "function f {", "", "}", ""],
    ["", "declare local a is {", "", "}.", ""],
    ["", "from {} until a step {} do {", "", "}", ""],
];

#[test]
fn nesting_stops_exactly_at_the_limit_and_within_a_spawned_threads_stack() {
    let check = || {
        let limit = Limits::default().nesting;
        for [start, open, middle, close, end] in NESTS {
            let nest = |n| [start, &open.repeat(n), middle, &close.repeat(n), end].concat();
            parse(&nest(limit)).expect(open);
            // The compiler walks the same tree, and may run out of registers but not of stack.
            if let Err(error) = Program::compile("deep.ks", nest(limit)) {
                assert!(error.message().contains("too intricate"), "{error}");
            }
            for depth in [limit, 100_000] {
                let mut checker = Checker::new();
                checker.add("deep.ks", nest(depth));
                let found = checker.finish();
                let too_deep = found.iter().filter(|it| it.message().contains("nested too deeply"));
                assert_eq!(too_deep.count(), usize::from(depth > limit), "{open}");
            }
            for depth in [limit + 1, 100_000] {
                let error = parse(&nest(depth)).unwrap_err();
                assert_eq!(error.message(), "nested too deeply: the limit is 100 levels", "{open}");
            }
        }
    };
    thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn repetition_is_not_nesting() {
    let flat = [
        ["print 1", "+1", "."],
        ["print 1", "^1", "."],
        ["print a", " and a", "."],
        ["print a", ":b(1)[2]", "."],
        ["print a", ".b", "."],
        ["f(1", ",1", ")."],
        ["if a {}", " else if a {}", ""],
        ["{", "f().", "}"],
    ];
    for [start, part, end] in flat {
        let file = parse(&[start, &part.repeat(100_000), end].concat()).unwrap();
        assert_eq!(file.body.len(), 1, "{part}");
    }
}
