//! The `meanwhile` command.
#![forbid(unsafe_code)]

mod check;
mod console;
mod failure;
mod files;
mod machine;
mod repl;
mod run;

use std::process::ExitCode;

use clap::Parser;

/// Runs and checks KerboScript programs, without the game.
#[derive(Parser)]
#[command(name = "meanwhile", version)]
#[command(after_help = "Exit status: 0, 1 for a script error, 2 for wrong usage.")]
enum Command {
    /// Run a program in simulated time, as fast as possible
    Run(run::Options),
    /// Find errors, and what kOS would refuse or do differently, without running anything
    Check(check::Options),
    /// Type statements at a prompt, with the current folder as volume 0
    Repl,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::Check(options) => check::check(&options),
        Command::Repl => repl::repl(),
    };
    ExitCode::from(outcome.unwrap_or_else(|failure| failure.report()))
}
