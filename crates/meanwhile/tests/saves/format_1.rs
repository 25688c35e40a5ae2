//! Saves of format 1 whose entries fit more than one wait.

use meanwhile::durable::{DurableCo, Error, ErrorKind, Routine, Save};
use meanwhile::{Handle, Scheduler};
use serde::{Deserialize, Serialize};

use crate::random::bare::{FRAMES, Play, Quests};
use crate::support::assert_has;

/// Random quests, each with a save that the first release made in mid-play and whether that release loaded
/// it rightly. Never change it, or what the quests do.
fn cases() -> Vec<(Quests, Save, bool)> {
    Save::from_bytes(*include_bytes!("fixtures/format-1-quests.save")).unwrap().game().unwrap()
}

#[test]
fn random_quests_load_rightly_and_can_be_saved_again_or_are_refused() {
    let (mut mended, mut refused) = (0, 0);
    for (quests, save, once_loaded) in cases() {
        let (mut unbroken, mut loaded) = (Play::start(&quests), Play::new(save.game().unwrap()));
        if let Err(error) = loaded.game.load(&save) {
            assert_eq!((error.kind(), loaded.game.len()), (ErrorKind::Ambiguous, 0), "{error}");
            assert_has(&error.to_string(), &["routine `quest`", "format 1"]);
            let restarted = loaded.game.load_or_restart(&save).unwrap();
            assert_eq!(restarted[0].reason, error.to_string());
            refused += 1;
            continue;
        }
        loaded.game.load(&loaded.game.save().unwrap()).unwrap();
        [&mut unbroken, &mut loaded].into_iter().for_each(|play| play.play_until(&quests, FRAMES));
        assert_eq!(loaded.realm.trace, unbroken.realm.trace, "{quests:?}");
        mended += usize::from(!once_loaded);
    }
    assert_eq!((mended, refused), (59, 2));
}

const ERRANDS: Routine = Routine::new("errands", 1);

#[derive(Default, Serialize, Deserialize)]
struct Town {
    /// For each race: is it won at once by its first arm, and not by its second?
    firsts: Vec<bool>,
    has_key: bool,
    log: Vec<String>,
    stale: Vec<Handle>,
}

/// Uses its `co` as it is dropped, which giving up a reading must survive.
struct Nosy(DurableCo<Town>);

impl Drop for Nosy {
    fn drop(&mut self) {
        self.0.with(|town| town.log.len());
    }
}

async fn errands(co: DurableCo<Town>, (): ()) {
    let (_guards, mut won) = ((Nosy(co), Nosy(co)), 0);
    for race in 0..co.with(|town| town.firsts.len()) {
        let arms = [true, false].map(|it| co.until(move |town| town.firsts[race] == it));
        won += (race + 1) * usize::from(co.race(arms).await.0 == 0);
    }
    let finds = (co.until_some(|town| town.has_key.then_some(1)), co.until_some(|_| Some(2)));
    let found = co.all(finds).await;
    co.with(|town| town.log.push(format!("{won} {found:?}")));
}

fn town_scheduler() -> Scheduler<Town> {
    let mut scheduler = Scheduler::new();
    scheduler.register_routine(ERRANDS, errands);
    scheduler
}

/// Loads one of the first release's saves of [`errands`], starts other coroutines, and plays on.
fn finish_errands(number: usize) -> Result<String, Error> {
    let saves = Save::from_bytes(*include_bytes!("fixtures/format-1-errands.save"))?;
    let save = saves.game::<Vec<Save>>()?.remove(number);
    let (mut scheduler, mut town) = (town_scheduler(), save.game::<Town>()?);
    scheduler.load(&save)?;
    scheduler.register_routine(Routine::new("idle", 1), async |co, ()| co.sleep(9).await);
    for _ in 0..5 {
        scheduler.start(&mut town, |co| co.sleep(9));
        scheduler.start_routine(&mut town, Routine::new("idle", 1), ());
    }
    assert_eq!(town.stale.iter().filter(|&&it| !scheduler.is_running(it)).count(), 3);
    town.has_key = true;
    scheduler.frame(&mut town, 0.1);
    Ok(town.log.join(", "))
}

#[test]
fn races_that_were_all_won_by_the_same_arm_are_settled_by_the_count_of_waits() {
    let traces = [0, 1, 2].map(|number| finish_errands(number).unwrap());
    assert_eq!(traces, ["0 (1, 2)", "1830 (1, 2)", "0 (1, 2)"]);
}

#[test]
fn races_whose_winners_could_have_changed_places_are_refused() {
    for number in [3, 4] {
        assert_eq!(finish_errands(number).unwrap_err().kind(), ErrorKind::Ambiguous);
    }
}
