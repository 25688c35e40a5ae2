//! The game as it was shipped three times. A real one would have only the last in its source.

use meanwhile::Scheduler;
use meanwhile::durable::{Migration, Routine};
use meanwhile::machine::{Blueprint, Next};

use super::game::{Co, Game, cutscene, herald, pay, show_marker, siege, talk};

const HERALD: Routine = Routine::new("herald", 1);

/// What a new game starts.
pub(crate) struct Opening {
    routines: Vec<Routine>,
    sentry: Blueprint<&'static str, Game>,
}

impl Opening {
    pub(crate) fn start(&self, scheduler: &mut Scheduler<Game>, game: &mut Game) {
        self.routines.iter().for_each(|&routine| _ = scheduler.start_routine(game, routine, ()));
        scheduler.start_machine(game, &self.sentry, ());
    }
}

/// Each registers all that its release has.
pub(crate) const RELEASES: [fn(&mut Scheduler<Game>) -> Opening; 3] = [first, second, third];

fn first(scheduler: &mut Scheduler<Game>) -> Opening {
    const QUEST: Routine = Routine::new("quest", 1);
    scheduler.register_routine(QUEST, async |co, ()| {
        let _marker = show_marker(co);
        co.step("meet the smith", 1, async || talk(co, "Halt, travelr! The keep needs you.").await)
            .await;
        pay(co, "advance").await;
        co.step("ride out", 1, async || cutscene(co, co.sleep(0.5)).await).await;
        co.step("siege", 1, async || siege(co, async || co.sleep(0.2).await).await).await;
        pay(co, "sword").await;
    });
    scheduler.register_routine(HERALD, herald);
    Opening { routines: vec![QUEST, HERALD], sentry: sentry(scheduler, "idle", None) }
}

/// Rewords a line, which needs no new version, rewrites the siege, and renames a state.
fn second(scheduler: &mut Scheduler<Game>) -> Opening {
    const QUEST: Routine = Routine::new("quest", 1);
    scheduler.register_routine(QUEST, async |co, ()| {
        let _marker = show_marker(co);
        co.step("meet the smith", 1, async || talk(co, "Halt! The keep needs you.").await).await;
        pay(co, "advance").await;
        co.step("ride out", 1, async || cutscene(co, co.sleep(0.5)).await).await;
        co.step("siege", 2, async || siege_from_two_sides(co).await).await;
        pay(co, "sword").await;
    });
    scheduler.register_routine(HERALD, herald);
    Opening { routines: vec![QUEST, HERALD], sentry: sentry(scheduler, "resting", Some("idle")) }
}

/// Adds a step and removes one, which takes a new version of the quest, and retires the herald.
fn third(scheduler: &mut Scheduler<Game>) -> Opening {
    const QUEST: Routine = Routine::new("quest", 2);
    scheduler.register_routine(QUEST, async |co, ()| {
        let _marker = show_marker(co);
        co.step("meet the smith", 1, async || talk(co, "Halt! The keep needs you.").await).await;
        pay(co, "advance").await;
        co.step("man the walls", 1, async || co.sleep(0.3).await).await;
        co.step("siege", 2, async || siege_from_two_sides(co).await).await;
        pay(co, "sword").await;
    });
    // The ride has gone, and with it the cleanup that would have unlocked the controls.
    scheduler.migrate_routine(QUEST, |old| match old.was_interrupted("ride out") {
        true => Migration::keep().mend(|game: &mut Game| game.are_controls_locked = false),
        false => Migration::keep(),
    });
    scheduler.retire_routine("herald", |game, _| game.is_music_muted = false);
    Opening { routines: vec![QUEST], sentry: sentry(scheduler, "resting", Some("idle")) }
}

async fn siege_from_two_sides(co: Co) {
    siege(co, async || _ = co.all((co.sleep(0.1), co.next_frames(9))).await).await;
}

/// Rests, and goes on watch until the quest is over.
fn sentry(
    scheduler: &mut Scheduler<Game>,
    rest: &'static str,
    former_name: Option<&str>,
) -> Blueprint<&'static str, Game> {
    let blueprint = Blueprint::<_, Game>::build("sentry", |b| {
        let state = b.state(rest, ());
        if let Some(name) = former_name {
            state.formerly(name);
        }
        b.durable("on watch", 1, async |co, _| {
            co.until(|game| !game.has_marker).await;
            Next::Finish
        });
        b.default(rest);
        b.from(rest).to("on watch").after(1.5);
    });
    let blueprint = blueprint.expect("the sentry's states are in order");
    scheduler.register_machine(&blueprint);
    blueprint
}
