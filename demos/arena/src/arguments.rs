//! The command line.

use std::ffi::OsString;

use crate::headless::Run;

pub(crate) const USAGE: &str = "\
usage: arena                         play in a window
             [--inspect]             and serve the inspector's page, which can rewind it
       arena --headless --frames N   play a script up to frame N, and print its events
             [--save-at FRAME FILE]  stop after that frame instead, and save
             [--load FILE]           go on from a save";

pub(crate) enum Command {
    Help,
    Window { is_inspected: bool },
    Headless(Run),
}

pub(crate) fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Command, String> {
    let (mut is_headless, mut frames, mut save_at, mut load) = (false, None, None, None);
    let (mut is_inspected, mut seen) = (false, Vec::new());
    while let Some(flag) = arguments.next() {
        let flag = flag.to_string_lossy().into_owned();
        let mut value = |what| arguments.next().ok_or_else(|| format!("{flag} needs {what}"));
        match flag.as_str() {
            _ if seen.contains(&flag) => return Err(format!("{flag} is given twice")),
            "--help" | "-h" => return Ok(Command::Help),
            "--headless" => is_headless = true,
            "--inspect" => is_inspected = true,
            "--frames" => frames = Some(number(&flag, value("a whole number")?)?),
            "--save-at" => {
                let frame = number(&flag, value("a frame and a file")?)?;
                save_at = Some((frame, value("a file after the frame")?.into()));
            }
            "--load" => load = Some(value("a file")?.into()),
            _ => return Err(format!("`{flag}` is not understood")),
        }
        seen.push(flag);
    }

    if !is_headless {
        let given = [
            ("--frames", frames.is_some()),
            ("--save-at", save_at.is_some()),
            ("--load", load.is_some()),
        ];
        return match given.into_iter().find(|&(_, is_given)| is_given) {
            Some((flag, _)) => Err(format!("{flag} needs --headless")),
            None => Ok(Command::Window { is_inspected }),
        };
    }
    if is_inspected {
        return Err("--inspect needs a window, so it cannot go with --headless".to_owned());
    }
    let frames = frames.ok_or("--headless needs --frames")?;
    match save_at {
        Some((frame, _)) if frame > frames => {
            Err(format!("--save-at {frame} is after the last frame, which is {frames}"))
        }
        _ => Ok(Command::Headless(Run { frames, save_at, load })),
    }
}

fn number(flag: &str, text: OsString) -> Result<u64, String> {
    let text = text.to_string_lossy();
    text.parse().map_err(|_| format!("{flag} needs a whole number, but got `{text}`"))
}
