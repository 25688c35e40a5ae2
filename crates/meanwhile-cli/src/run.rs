//! `meanwhile run`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use meanwhile_script::{Limits, Status, Value};

use crate::failure::{ExitStatus, Failure, SUCCESS, complain};
use crate::files;
use crate::machine::{Machine, Pace};

#[derive(Args)]
pub(crate) struct Options {
    /// The program. Its folder is volume 0, and volume 1 is in memory
    file: PathBuf,
    /// Its parameters: numbers, or else strings
    #[arg(allow_negative_numbers = true)]
    args: Vec<String>,
    /// Instructions in each tick of 0.02 s
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = Limits::default().instructions_per_tick)]
    ipu: u32,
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
    let program = files::compile(&options.file)?;
    let mut limits = Limits::default();
    limits.instructions_per_tick = options.ipu;
    let mut machine = Machine::new(files::folder_of(&options.file), limits)?;
    machine.console().screen.is_stamped = options.stamp;
    let arguments: Vec<_> = options.args.iter().map(|text| argument(text)).collect();
    machine.cpu.start(&mut (), &program, &arguments)?;

    let end = options.ticks.map_or(u128::MAX, u128::from);
    let pace = if options.realtime { Pace::Real } else { Pace::Simulated { end } };
    let mut status = Status::Running;
    while matches!(status, Status::Running | Status::Idle) {
        if machine.ticks() >= end {
            machine.console().release()?;
            complain(format_args!("stopped by --ticks {end}: {}", machine.cpu.describe()));
            break;
        }
        status = machine.tick(pace)?;
    }
    machine.console().release()?;
    Ok(SUCCESS)
}

fn argument(text: &str) -> Value {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.map_or_else(|| Value::Text(text.into()), Value::Number)
}
