//! Runs a script to its end, and checks what came of it.

use std::time::Duration;

use meanwhile_script::{Cpu, Host, Limits, MemoryTerminal, Program, Status};

pub(crate) struct Run {
    pub(crate) output: String,
    pub(crate) error: Option<String>,
    pub(crate) ticks: u32,
}

pub(crate) fn run(limits: Limits, source: &str) -> Run {
    let program = Program::compile("test.ks", source).unwrap_or_else(|error| panic!("{error}"));
    let (mut cpu, terminal) = (Cpu::with_limits(&Host::new(), limits), MemoryTerminal::new());
    cpu.set_terminal(terminal.clone());
    // Under the default limits the scripts are small, and this shows that each structure keeps its parts alive.
    cpu.__collect_always(limits == Limits::default());
    cpu.start(&mut (), &program, &[]).unwrap();
    for ticks in 1..1_000_000 {
        match cpu.tick(&mut (), Duration::from_millis(20)) {
            Ok(Status::Running) => {}
            end => {
                return Run {
                    output: terminal.output(),
                    error: end.err().map(|error| error.to_string()),
                    ticks,
                };
            }
        }
    }
    panic!("it did not end: {source}");
}

#[track_caller]
pub(crate) fn prints_within(limits: Limits, source: &str, expected: &str) {
    let Run { output, error, .. } = run(limits, source);
    assert_eq!((output, error), (format!("{expected}\n"), None), "{source}");
}

#[track_caller]
pub(crate) fn fails_within(limits: Limits, source: &str, cause: &str) {
    let Run { output, error, .. } = run(limits, source);
    assert!(
        error.as_ref().is_some_and(|error| error.contains(cause)),
        "{source}\nwanted {cause:?}, got {error:?}"
    );
    assert_eq!(output, "", "{source}");
}

#[track_caller]
pub(crate) fn prints(source: &str, expected: &str) {
    prints_within(Limits::default(), source, expected);
}

#[track_caller]
pub(crate) fn fails(source: &str, cause: &str) {
    fails_within(Limits::default(), source, cause);
}

/// Each line is `expressions => their values`, with spaces between the values, or `expression !! cause`.
/// It runs after `setup`, in a CPU of its own.
#[track_caller]
pub(crate) fn table(setup: &str, lines: &str) {
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let script = |expressions: &str| format!("{setup} print list({expressions}):join(\" \").");
        match (line.split_once(" => "), line.split_once(" !! ")) {
            (Some((expressions, values)), None) => prints(&script(expressions), values),
            (None, Some((expression, cause))) => fails(&script(expression), cause),
            _ => panic!("not a row: {line}"),
        }
    }
}
