//! A fight in a Bevy `App` that can be saved at any frame, and played on in another process.
//!
//! ```sh
//! cargo run -p bevy_meanwhile --example bevy_save
//! cargo run -p bevy_meanwhile --example bevy_save -- --save-at 500 fight.save
//! cargo run -p bevy_meanwhile --example bevy_save -- --load fight.save
//! ```

mod file;
mod game;
mod snapshot;

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use bevy_app::App;
use game::{Arena, Events, Swinging};
use snapshot::Snapshot;

const USAGE: &str = "usage: bevy_save [--save-at FRAME FILE | --load FILE]";

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let mut app = game::app();
    let outcome = match &arguments[..] {
        [] => play_from_start(&mut app, u64::MAX),
        [option, path] if option == "--load" => play_rest(&mut app, path.as_ref()),
        [option, frame, path] if option == "--save-at" => match frame.to_str().map(str::parse) {
            Some(Ok(frame)) => play_and_save(&mut app, frame, path.as_ref()),
            _ => return fail(2, format!("{frame:?} is not a frame's number\n{USAGE}")),
        },
        _ => return fail(2, USAGE.to_owned()),
    };
    outcome.map_or_else(|error| fail(1, format!("error: {error}")), |()| ExitCode::SUCCESS)
}

fn fail(status: u8, message: String) -> ExitCode {
    eprintln!("{message}");
    ExitCode::from(status)
}

fn play_from_start(app: &mut App, last: u64) -> Outcome {
    game::begin(app.world_mut());
    play(app, last)
}

fn play_and_save(app: &mut App, frame: u64, path: &Path) -> Outcome {
    play_from_start(app, frame)?;
    let snapshot = Snapshot::take(app.world_mut())?;
    Ok(file::write(path, &snapshot)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}

fn play_rest(app: &mut App, path: &Path) -> Outcome {
    let loaded = file::read(path).and_then(|snapshot| Ok(snapshot.restore(app.world_mut())?));
    loaded.map_err(|error| format!("cannot load {}: {error}", path.display()))?;
    play(app, u64::MAX)
}

/// Plays through frame `last`, or to the end of the quest if that comes first.
fn play(app: &mut App, last: u64) -> Outcome {
    for frame in (app.world().resource::<Arena>().frame..last).map(|it| it + 1) {
        if game::is_over(app.world()) {
            break;
        }
        app.insert_resource(Swinging(frame.is_multiple_of(29))).update();
        let events = std::mem::take(&mut app.world_mut().resource_mut::<Events>().0);
        events.iter().try_for_each(|event| writeln!(io::stdout(), "{frame:4} {event}"))?;
    }
    Ok(())
}
