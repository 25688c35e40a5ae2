//! `meanwhile test`.

mod assertions;
mod finding;
mod overlay;

use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

pub(crate) use assertions::assertions;
use clap::Args;
use finding::Test;
pub(crate) use finding::is_test;
use meanwhile_script::{Cpu, MemoryTerminal, Status};
use overlay::Overlay;

use crate::clock::{self, Budget, Clock};
use crate::failure::{ExitStatus, Failure, SCRIPT_ERROR, SUCCESS, complain};
use crate::files;
use crate::prelude::{self, Prelude};

/// An hour.
const DEFAULT_TICKS: u64 = 180_000;

#[derive(Args)]
pub(crate) struct Options {
    /// Tests, or folders to search for test_*.ks, *_test.ks, *.test.ks and .ks files under tests/
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose path contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// The folder that is volume 0 [default: the one that holds tests/, or else the one searched]
    #[arg(long, value_name = "DIR")]
    archive: Option<PathBuf>,
    #[command(flatten)]
    preludes: prelude::Options,
    #[command(flatten)]
    budget: Budget,
    /// A test that has not ended after this many ticks fails
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TICKS)]
    ticks: u64,
    /// Also show what the tests that passed printed
    #[arg(long)]
    show_output: bool,
}

pub(crate) fn test(options: &Options) -> Result<ExitStatus, Failure> {
    let (began, preludes) = (Instant::now(), options.preludes.read()?);
    let mut tests = finding::find(&options.paths, &options.preludes.paths)?;
    let found = tests.len();
    if found == 0 {
        let names = "test_*.ks, *_test.ks, *.test.ks, or any .ks file under tests/";
        return Err(Failure::Usage(format!("found no tests: a test is {names}")));
    }
    tests.retain(|test| options.filter.as_ref().is_none_or(|text| test.name().contains(text)));

    say(&format!("\nrunning {} test{}\n", tests.len(), if tests.len() == 1 { "" } else { "s" }));
    let (mut passed, mut failed) = (Vec::new(), Vec::new());
    for test in &tests {
        say(&format!("test {} ... ", test.name()));
        let terminal = MemoryTerminal::new();
        match run(test, &preludes, &terminal, options) {
            Ok(has_asserted) => {
                say("ok\n");
                if !has_asserted {
                    complain(format_args!("warning: {} reached no assertion", test.name()));
                }
                passed.push((
                    test.name(),
                    if options.show_output { terminal.output() } else { String::new() },
                ));
            }
            Err(Failure::Script(why)) => {
                say("FAILED\n");
                failed.push((test.name(), format!("{}error: {why}\n", terminal.output())));
            }
            Err(failure) => {
                say("FAILED\n");
                return Err(failure);
            }
        }
    }
    if options.show_output {
        list("successes", &passed);
    }
    list("failures", &failed);
    say(&format!(
        "\ntest result: {}. {} passed; {} failed; {} filtered out; finished in {:.2}s\n\n",
        if failed.is_empty() { "ok" } else { "FAILED" },
        passed.len(),
        failed.len(),
        found - tests.len(),
        began.elapsed().as_secs_f64(),
    ));
    Ok(if failed.is_empty() { SUCCESS } else { SCRIPT_ERROR })
}

/// The exit status is the verdict, whether or not anyone reads this.
fn say(text: &str) {
    let _ = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
}

/// Each test's output, and then their names.
fn list(heading: &str, tests: &[(String, String)]) {
    if tests.is_empty() {
        return;
    }
    say(&format!("\n{heading}:\n"));
    for (name, output) in tests.iter().filter(|(_, output)| !output.is_empty()) {
        say(&format!("\n---- {name} ----\n{output}"));
    }
    say(&format!("\n{heading}:\n"));
    tests.iter().for_each(|(name, _)| say(&format!("    {name}\n")));
}

/// Gives whether the test reached an assertion.
fn run(
    test: &Test,
    preludes: &[Prelude],
    terminal: &MemoryTerminal,
    options: &Options,
) -> Result<bool, Failure> {
    let folder = options.archive.as_ref().unwrap_or(&test.project);
    let archive = Overlay::new(folder).map_err(Failure::bad_archive)?;
    let program = files::compile(&test.file, folder)?;
    let has_asserted = Rc::default();
    let host = assertions(&has_asserted);
    let mut cpu = clock::new_cpu(&host, options.budget.limits(), terminal.clone(), archive);
    let (mut clock, end) = (Clock::default(), options.ticks.into());
    for prelude in preludes {
        cpu.start_prelude(&prelude.name, &prelude.source)?;
        finish(&mut cpu, &mut clock, end)?;
    }
    clock.find_hook(&cpu);
    cpu.start_next(&program, &[])?;
    finish(&mut cpu, &mut clock, end)?;
    Ok(has_asserted.get())
}

/// Ticks until the file that was started has ended.
fn finish(cpu: &mut Cpu<()>, clock: &mut Clock, end: u128) -> Result<(), Failure> {
    let cut_short = |statement| {
        Failure::Script(format!("`{statement}` ended the test, so the rest of it did not run"))
    };
    while clock.ticks() < end {
        match clock.tick(cpu, clock.leap(cpu, end))? {
            Status::Running if cpu.waits_for_key() => {
                let place = cpu.describe();
                return Err(Failure::Script(format!("{place}, but a test has no keyboard")));
            }
            Status::Running => {}
            Status::ShutDown => return Err(cut_short("shutdown")),
            Status::Rebooting => return Err(cut_short("reboot")),
            _ => return Ok(()),
        }
    }
    let help = "if it needs longer, raise `--ticks`";
    Err(Failure::Script(format!(
        "{}, and not ended after {end} ticks\n  help: {help}",
        cpu.describe()
    )))
}
