//! `meanwhile run`.

use std::path::PathBuf;

use clap::Args;
use meanwhile_script::{Status, Value};

use crate::clock::Budget;
use crate::failure::{ExitStatus, Failure, SUCCESS, complain};
use crate::machine::{Machine, Pace};
use crate::{files, prelude};

#[derive(Args)]
pub(crate) struct Options {
    /// The program. Volume 1 is in memory
    file: PathBuf,
    /// Its parameters: numbers, or else strings
    #[arg(allow_negative_numbers = true)]
    args: Vec<String>,
    /// The folder that is volume 0 [default: the program's]
    #[arg(long, value_name = "DIR")]
    archive: Option<PathBuf>,
    #[command(flatten)]
    preludes: prelude::Options,
    #[command(flatten)]
    budget: Budget,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Take 0.02 s of real time over each tick
    #[arg(long)]
    realtime: bool,
    /// Print the tick, counted from 0, before each line
    #[arg(long)]
    stamp: bool,
}

pub(crate) fn run(options: &Options) -> Result<ExitStatus, Failure> {
    let archive = options.archive.as_deref().unwrap_or(files::folder_of(&options.file));
    let (program, preludes) = (files::compile(&options.file, archive)?, options.preludes.read()?);
    let mut machine = Machine::new(archive, options.budget.limits())?;
    machine.console().screen.is_stamped = options.stamp;

    for prelude in &preludes {
        machine.cpu.start_prelude(&prelude.name, &prelude.source)?;
        if !finish(&mut machine, options, &[Status::Running])? {
            return Ok(SUCCESS);
        }
    }
    machine.clock.find_hook(&machine.cpu);
    let arguments: Vec<_> = options.args.iter().map(|text| argument(text)).collect();
    machine.cpu.start_next(&program, &arguments)?;
    finish(&mut machine, options, &[Status::Running, Status::Idle])
        .map_err(|failure| explain_archive(failure, options))?;
    Ok(SUCCESS)
}

/// A program in a subfolder finds none of its project's files until the archive is named.
fn explain_archive(failure: Failure, options: &Options) -> Failure {
    let headline =
        if let Failure::Script(report) = &failure { report.lines().next() } else { None };
    let lacks_file =
        headline.is_some_and(|it| it.contains("there is no file") && it.contains("`0:/"));
    if !lacks_file || options.archive.is_some() {
        return failure;
    }
    let folder = files::folder_of(&options.file).display();
    failure
        .with_help(&format!("volume 0 is the folder `{folder}`, unless `--archive` names another"))
}

/// Ticks while the status is one of `busy`, and gives whether another file may follow.
fn finish(machine: &mut Machine, options: &Options, busy: &[Status]) -> Result<bool, Failure> {
    let end = options.ticks.map_or(u128::MAX, u128::from);
    let pace = if options.realtime { Pace::Real } else { Pace::Simulated { end } };
    let mut status = Status::Running;
    while busy.contains(&status) {
        if machine.clock.ticks() >= end {
            machine.console().release()?;
            complain(format_args!("stopped by --ticks {end}: {}", machine.cpu.describe()));
            return Ok(false);
        }
        status = machine.tick(pace)?;
    }
    machine.console().release()?;
    Ok(matches!(status, Status::Idle | Status::Ended))
}

fn argument(text: &str) -> Value {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.map_or_else(|| Value::Text(text.into()), Value::Number)
}
