//! Going back to a save.

use meanwhile::durable::{Routine, Save, Turn};
use meanwhile_inspector::Rewind;
use serde_json::json;

use crate::client::{Answer, Game};

type Saves = Rewind<Game, (Save, u64)>;

/// Its world counts frames.
fn counting_game() -> (Game, Saves) {
    const COUNT: Routine = Routine::new("count", 1);
    let mut game = Game::new();
    game.scheduler.register_routine(COUNT, async |co, ()| {
        let turn = async |()| -> Turn<()> {
            co.next_frame().await;
            co.with(|count| *count += 1);
            Turn::Again(())
        };
        co.checkpoint((), turn).await;
    });
    game.scheduler.start_routine(&mut game.world, COUNT, ());
    let rewind = Rewind::new(
        &game.inspector,
        |game: &mut Game| game.scheduler.save().map(|save| (save, game.world)),
        |game, (save, world)| game.scheduler.load(save).map(|()| game.world = *world),
    );
    (game, rewind.every(10).keep(4))
}

fn play<S>(game: &mut Game, rewind: &mut Rewind<Game, S>, frames: u32) {
    game.inspector.set_paused(false);
    for _ in 0..frames {
        game.frame();
        rewind.update(game);
    }
    game.inspector.set_paused(true);
}

fn go_back<S>(game: &mut Game, rewind: &mut Rewind<Game, S>, frame: u64) -> Answer {
    let client = game.client.clone();
    client.send_during(&client.post(0, json!({"do": "rewind", "frame": frame})), || {
        game.frame();
        rewind.update(game);
    })
}

#[track_caller]
fn assert_reach(game: &mut Game, first: u64, last: u64) {
    assert_eq!(game.get("/poll", "").json()["rewind"], json!({"first": first, "last": last}));
}

#[test]
fn it_goes_to_the_latest_save_before_the_frame_and_plays_on() {
    let (mut game, mut rewind) = counting_game();
    play(&mut game, &mut rewind, 65);
    assert_reach(&mut game, 31, 61);
    go_back(&mut game, &mut rewind, 30).is_refusal(409, "oldest save");

    assert_eq!(go_back(&mut game, &mut rewind, 50).status, 204);
    assert_eq!((game.frame_number(), game.world), (41, 41));
    assert_reach(&mut game, 31, 41);
    play(&mut game, &mut rewind, 10);
    assert_eq!((game.frame_number(), game.world), (51, 51));
    assert_reach(&mut game, 31, 51);

    drop(rewind);
    assert_eq!(game.get("/poll", "").json()["rewind"], json!(null));
}

#[test]
fn a_running_game_is_left_paused() {
    let (mut game, mut rewind) = counting_game();
    play(&mut game, &mut rewind, 5);
    game.inspector.set_paused(false);
    assert_eq!(go_back(&mut game, &mut rewind, u64::MAX).status, 204);
    game.frame();
    assert!(game.inspector.is_holding());
    assert_eq!(game.world % 10, 1);
}

#[test]
fn a_load_of_the_games_own_drops_the_later_saves() {
    let (mut game, mut rewind) = counting_game();
    play(&mut game, &mut rewind, 15);
    let save = game.scheduler.save().unwrap();
    play(&mut game, &mut rewind, 20);
    game.scheduler.load(&save).unwrap();
    play(&mut game, &mut rewind, 1);
    assert_reach(&mut game, 1, 16);
}

#[test]
fn a_failed_save_is_passed_over_and_a_failed_load_is_named() {
    let mut game = Game::new();
    let save = |game: &mut Game| if game.frame_number() == 3 { Ok(()) } else { Err("busy") };
    let mut rewind = Rewind::new(&game.inspector, save, |_, ()| Err("no disk")).every(1);
    play(&mut game, &mut rewind, 5);
    assert_reach(&mut game, 3, 3);
    go_back(&mut game, &mut rewind, 4).is_refusal(409, "cannot load frame 3: no disk");
}
