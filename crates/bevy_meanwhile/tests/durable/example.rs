//! The example's fight, saved in every frame, and a kept save of it.

use crate::game::{self, Arena, Events, Swinging};
use crate::snapshot::Snapshot;
use crate::support::*;

const EXPECTED: &str = include_str!("../expected/bevy_save.txt");

/// Gives the lines that the example would print.
fn play(mut app: App, mut between_frames: impl FnMut(&mut App, u64)) -> Vec<String> {
    let mut lines = Vec::new();
    while !game::is_over(app.world()) {
        let frame = app.world().resource::<Arena>().frame + 1;
        app.insert_resource(Swinging(frame.is_multiple_of(29))).update();
        lines.extend(
            app.world_mut()
                .resource_mut::<Events>()
                .0
                .drain(..)
                .map(|it| format!("{frame:4} {it}")),
        );
        between_frames(&mut app, frame);
    }
    lines
}

#[test]
fn it_plays_the_same_through_a_load_in_every_frame() {
    let mut app = game::app();
    game::begin(app.world_mut());
    let lines = play(app, |app, frame| {
        let snapshot = Snapshot::take(app.world_mut()).unwrap();
        if frame.is_multiple_of(5) {
            *app = game::app();
        }
        snapshot.restore(app.world_mut()).unwrap();
    });
    assert_eq!(lines, EXPECTED.lines().collect::<Vec<_>>());
}

#[test]
fn a_kept_save_of_format_1_plays_on() {
    let (file, mut app) = (include_bytes!("../saves/format_1.save"), game::app());
    postcard::from_bytes::<Snapshot>(&file[12..]).unwrap().restore(app.world_mut()).unwrap();
    let rest = EXPECTED.lines().filter(|it| it[..4].trim().parse::<u32>().unwrap() > 116);
    assert_eq!(play(app, |_, _| ()), rest.collect::<Vec<_>>());
}
