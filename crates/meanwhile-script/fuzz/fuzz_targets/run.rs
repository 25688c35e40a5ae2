//! Any program runs without a panic, and does the same when it is cloned and collected at every turn.
#![no_main]

use std::time::Duration;

use meanwhile_script::{Cpu, Error, Host, Limits, MemoryTerminal, Program, Status};

const TICKS: usize = 25;

fn trace(program: &Program, is_stressed: bool) -> (String, Result<Status, Error>) {
    let mut limits = Limits::default();
    (limits.memory, limits.file_size, limits.call_depth) = (256 << 10, 16 << 10, 100);
    let (mut cpu, terminal) = (Cpu::with_limits(&Host::new(), limits), MemoryTerminal::new());
    cpu.set_terminal(terminal.clone());
    cpu.__collect_always(is_stressed);
    terminal.press('a');
    let mut status = cpu.start(&mut (), program, &[]).map(|()| Status::Running);
    for _ in 0..TICKS {
        if is_stressed {
            cpu = cpu.clone();
        }
        status = cpu.tick(&mut (), Duration::from_millis(100));
        if status != Ok(Status::Running) {
            break;
        }
    }
    (terminal.output(), status)
}

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let Ok(program) = Program::compile("fuzz.ks", source) else { return };
    let (plain, stressed) = (trace(&program, false), trace(&program, true));
    let errors = || [&plain.1, &stressed.1].into_iter().filter_map(|it| it.as_ref().err());
    for error in errors() {
        assert!(error.line().is_some() && !error.message().contains("is damaged"), "{error}");
    }
    // When the memory limit is noticed depends on when garbage is collected.
    if !errors().any(|error| error.message().starts_with("out of memory")) {
        assert_eq!(plain, stressed);
    }
});
