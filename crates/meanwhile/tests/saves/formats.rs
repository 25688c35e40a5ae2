//! A save of each format, which every later version must load. Never change a fixture, or this game.

use std::path::Path;

use meanwhile::durable::{DurableCo, Routine, Save, Turn};
use meanwhile::{Detector, Handle, Pass, Scheduler, Scope, Signal, Slot, WaitTime, Winner};
use serde::{Deserialize, Serialize};

/// Oldest first.
const FIXTURES: [&[u8]; 2] =
    [include_bytes!("fixtures/format-1.save"), include_bytes!("fixtures/format-2.save")];
const SAVED_AT: u32 = 7;
const LAST_FRAME: u32 = 40;

const DUEL: Routine<u8> = Routine::new("duel", 3);
const CHORES: Routine = Routine::new("chores", 1);
const USHER: Routine<(String, Handle)> = Routine::new("usher", 1);

#[derive(Serialize, Deserialize)]
struct Game {
    log: Vec<String>,
    gong: Signal<u8>,
    paused: Scope,
    slot: Slot,
    score: u32,
}

type Co = DurableCo<Game>;

fn say(co: Co, event: impl std::fmt::Display) {
    co.with(|game| game.log.push(format!("{} {event}", co.frame())));
}

#[derive(Serialize, Deserialize)]
struct Gains(u32);

impl Detector<Game> for Gains {
    type Output = u32;

    fn begin(&mut self, game: &mut Game, _: WaitTime) {
        self.0 += game.score;
    }

    fn check(&mut self, game: &mut Game, _: WaitTime) -> Option<u32> {
        (game.score >= self.0).then_some(game.score)
    }

    fn pass(&self) -> Pass {
        Pass::Late
    }
}

async fn duel(co: Co, rounds: u8) {
    let gongs = co.subscribe(co.with(|game| game.gong));
    let _bow = co.defer(|game| game.log.push("bow".into()));
    let last = co.checkpoint(1, async |round| {
        let fade = co.tween(0.4, |t| t, |game, _| game.score += 1);
        match co.race((co.until(|game| game.score > 500), fade)).await {
            Winner::First(()) => say(co, "rout"),
            Winner::Second(()) => say(co, format!("round {round}, gong {:?}", gongs.try_next())),
        }
        if round < rounds { Turn::Again(round + 1) } else { Turn::Done(round) }
    });
    say(co, format!("{} rounds, gong {}", last.await, gongs.next().await));
}

async fn chores(co: Co, (): ()) {
    co.set_name("housekeeper");
    let began = (co.frame(), co.now(), co.delta(), co.delta_real(), co.scope());
    co.stop(co.branch(|co| co.sleep(9)));
    co.with_remote(|remote| remote.set_scale(began.4, 1.0));
    co.fixed_update().await;
    co.late_update().await;
    co.end_of_frame().await;
    co.next_frame().await;
    co.typewriter("ab", 20.0, |game, shown| game.log.push(format!("typed `{shown}`"))).await;
    co.branch(async |co| say(co, format!("gained {}", co.wait(Gains(9)).await)));
    co.start_routine(USHER, ("after chores".into(), co.handle()));
    let (gong, mut beat) = (co.with(|game| game.gong), co.interval(1.1));
    let waits =
        (co.next_frames(9), co.sleep_real(0.9), beat.tick(), co.timeout(3, co.listen(gong)));
    let ((), (), ticks, heard) = co.all(waits).await;
    co.until_next(|_| true).await;
    say(co, format!("{ticks} tick, heard {heard:?}, since frame {}", began.0));
}

async fn usher(co: Co, (words, after): (String, Handle)) {
    after.await;
    co.sleep(0.2).await;
    say(co, words);
}

fn scheduler() -> Scheduler<Game> {
    let mut scheduler = Scheduler::new();
    scheduler.register_routine(DUEL, duel);
    scheduler.register_routine(CHORES, chores);
    scheduler.register_routine(USHER, usher);
    scheduler
}

fn play(scheduler: &mut Scheduler<Game>, game: &mut Game, frames: impl Iterator<Item = u32>) {
    for frame in frames {
        scheduler.set_paused(game.paused, (2..20).contains(&frame));
        scheduler.frame(game, 0.1);
        if frame == SAVED_AT || frame % 12 == 0 {
            scheduler.fire(game.gong, frame as u8);
        }
    }
}

fn play_to_the_save() -> (Scheduler<Game>, Game) {
    let mut scheduler = scheduler();
    let root = scheduler.root();
    let (slow, paused) = (scheduler.new_scope(root), scheduler.new_scope(root));
    let (gong, slot) = (scheduler.new_signal(), scheduler.new_slot(paused));
    scheduler.set_scale(slow, 0.75);
    scheduler.set_scope_name(slow, "arena");
    scheduler.set_follows_real_time(paused, true);
    let mut game = Game { log: Vec::new(), gong, paused, slot, score: 0 };
    scheduler.start_routine_in(slow, &mut game, DUEL, 3);
    scheduler.start_routine_in(root, &mut game, CHORES, ());
    scheduler.remote().replace_routine(slot, USHER, ("unpaused".into(), Handle::default()));
    scheduler.flush(&mut game);
    play(&mut scheduler, &mut game, 1..=SAVED_AT);
    (scheduler, game)
}

fn play_the_rest(mut scheduler: Scheduler<Game>, mut game: Game) -> String {
    play(&mut scheduler, &mut game, SAVED_AT + 1..=LAST_FRAME);
    assert!(scheduler.is_empty() && scheduler.take_panics().is_empty(), "{}", scheduler.dump());
    game.log.join("; ")
}

#[test]
fn a_save_of_each_format_plays_on_to_the_same_end() {
    const TRACE: &str = "typed ``; typed `ab`; 6 round 1, gong None; 11 gained 13; \
        12 round 2, gong Some(7); 15 1 tick, heard Some(7), since frame 0; 17 after chores; \
        18 round 3, gong Some(12); 20 unpaused; 25 3 rounds, gong 24; bow";
    let (unbroken, game) = play_to_the_save();
    assert_eq!(play_the_rest(unbroken, game), TRACE);
    for fixture in FIXTURES {
        let (save, mut scheduler) = (Save::from_bytes(fixture).unwrap(), scheduler());
        scheduler.load(&save).unwrap();
        let again = scheduler.save_with(&save.game::<Game>().unwrap()).unwrap();
        assert_eq!(Some(&again.as_bytes()), FIXTURES.last());
        assert_eq!(play_the_rest(scheduler, save.game().unwrap()), TRACE);
    }
}

#[test]
fn what_is_written_today_is_the_newest_fixture() {
    let (scheduler, game) = play_to_the_save();
    let save = scheduler.save_with(&game).unwrap();
    if FIXTURES.last() != Some(&save.as_bytes()) {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("newest.save");
        std::fs::write(&path, save.as_bytes()).unwrap();
        panic!("the format has changed: raise its number, and add {path:?} as a fixture");
    }
}
