//! A small 3D boss fight on `meanwhile-scene`. Start reading at `behaviours/director.rs`.
//!
//! | Where | What |
//! |---|---|
//! | `game.rs`, `level.rs` | The shared data, and what is in the scene |
//! | `behaviours/` | The rules, a file for each behaviour |
//! | `gui/` | The behaviours that draw in OnGUI |
//! | `art/` | Colours, shapes and the landscape |
//! | `saves/` | The save file and the rewind |
//! | `window/` | The scene's host: all that knows of macroquad |
//! | `headless/` | Scripted play with no window |

mod arguments;
mod art;
mod behaviours;
mod game;
mod gui;
mod headless;
mod level;
mod saves;
#[cfg(test)]
mod tests;
mod window;

use std::io;
use std::process::ExitCode;

use arguments::{Command, USAGE};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("arena: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), String> {
    let command = arguments::parse(std::env::args_os().skip(1));
    match command.map_err(|why| format!("{why}\n{USAGE}"))? {
        Command::Help => println!("{USAGE}"),
        Command::Window { is_inspected } => window::play(is_inspected),
        Command::Headless(run) => run.play(&mut io::stdout().lock())?,
    }
    Ok(())
}
