//! A cutscene that can be skipped from any frame: `--skip-at FRAME`. A skip leaves out the sounds, stops for
//! the choice, and ends in the same world by way of the same effects.

mod script;
pub(crate) mod stage;

use std::error::Error;

use meanwhile::Scheduler;
use stage::{Cue, Stage};

/// How many frames the player takes to choose.
pub(crate) const THINKING: u64 = 30;

/// Gives the stage as it is left, and each cue with its frame.
pub(crate) fn play(skip_at: Option<u64>) -> (Stage, Vec<(u64, Cue)>) {
    let (mut scheduler, mut stage) = (Scheduler::new(), Stage::new());
    let scene = scheduler.new_scope(scheduler.root());
    scheduler.set_exact_time(scene, true);
    scheduler.start_in(scene, &mut stage, script::at_the_gate);

    let (mut cues, mut thought): (Vec<_>, _) =
        (stage.cues.drain(..).map(|it| (0, it)).collect(), 0);
    for frame in 1.. {
        if skip_at == Some(frame) {
            scheduler.set_skipping(scene, true);
        }
        if !stage.options.is_empty() {
            thought += 1;
            stage.chosen = (thought == THINKING).then_some(0);
        }
        scheduler.frame(&mut stage, 1.0 / 60.0);
        cues.extend(stage.cues.drain(..).map(|cue| (frame, cue)));
        if scheduler.is_empty() {
            break;
        }
    }
    (stage, cues)
}

pub(crate) fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    const USAGE: &str = "usage: cutscene [--skip-at FRAME], where the first frame is 1";
    let skip_at = match arguments {
        [] => None,
        [flag, frame] if flag == "--skip-at" => {
            Some(frame.parse().ok().filter(|&frame| frame > 0).ok_or(USAGE)?)
        }
        _ => return Err(USAGE.into()),
    };
    let (stage, cues) = play(skip_at);
    for (frame, cue) in cues {
        match cue {
            Cue::Effect(what) => println!("{frame:3} {what}"),
            Cue::Sound(name) => println!("{frame:3}   ({name})"),
        }
    }
    let Stage { actors, camera, zoom, gate, coins, .. } = stage;
    println!("actors {actors:?}, camera {camera:?} at {zoom}x, gate {gate}, coins {coins}");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    run(&std::env::args().skip(1).collect::<Vec<_>>())
}
