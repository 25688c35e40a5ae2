//! The `meanwhile` command.
#![forbid(unsafe_code)]

mod check;
mod clock;
mod console;
mod failure;
mod files;
mod machine;
mod prelude;
mod repl;
mod run;
mod testing;

use std::process::ExitCode;

use clap::Parser;

/// Runs, checks and tests KerboScript programs, without the game.
#[derive(Parser)]
#[command(name = "meanwhile", version)]
#[command(after_help = "Exit status: 0, 1 for a script error or a failed test, 2 for wrong usage.")]
enum Command {
    /// Run a program in simulated time, as fast as possible
    Run(run::Options),
    /// Find errors, and what kOS would refuse or do differently, without running anything
    Check(check::Options),
    /// Run test scripts, each on a fresh CPU in simulated time
    Test(testing::Options),
    /// Type statements at a prompt
    Repl(repl::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::Check(options) => check::check(&options),
        Command::Test(options) => testing::test(&options),
        Command::Repl(options) => repl::repl(&options),
    };
    ExitCode::from(outcome.unwrap_or_else(|failure| failure.report()))
}
