//! Damaged saves with steps, machines and due mendings in them, whose checksum is right.

use meanwhile::durable::{Migration, Save};
use meanwhile::machine::Blueprint;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::edits::{edit, edited, memory_limit, varint};
use crate::meter::{count_panics, peak_memory};
use crate::random::{Books, build, for_each, play, releases};
use crate::support::*;

/// Loads `save`, and then uses the game. Nothing may panic, or print that it has, with one exception. An edit
/// can give the step of a branch that has ended the name of a later one, which is a sound save of a body
/// that uses one name twice. That body then fails, as it would have with no load.
fn survive(mut scheduler: meanwhile::Scheduler<Books>, save: &Save) -> bool {
    let mut clashes = 0;
    let (has_loaded, panics) = count_panics(|| {
        let (before, books) = (scheduler.save().unwrap(), &mut Books::default());
        let (outcome, peak) = peak_memory(|| scheduler.load_or_restart(save));
        assert!(peak <= memory_limit(save), "{peak} bytes for {save:?}");
        if outcome.is_err() {
            assert_eq!(scheduler.save().unwrap(), before);
            return false;
        }
        for frame in 0..4 {
            assert!(scheduler.dump().to_string().starts_with("frame"));
            if frame % 2 == 0 {
                _ = scheduler.save().and_then(|save| scheduler.load(&save));
            }
            scheduler.frame(books, 0.1);
            let is_clash = |it: &&meanwhile::Panic| it.to_string().contains("is also used in");
            clashes += scheduler.take_panics().iter().filter(is_clash).count();
        }
        scheduler.shutdown(books);
        assert!(scheduler.is_empty());
        true
    });
    assert_eq!(panics, clashes);
    has_loaded
}

#[test]
fn no_edit_makes_an_update_or_what_follows_it_panic_or_hang() {
    let (edits, loads) =
        (vec(vec((any::<Index>(), edit()), 1..3), 0..100), std::cell::Cell::new(0));
    for_each(40, (releases(), edits), |(releases, edits)| {
        let save = play(&releases[..releases.len() - 1], &mut Books::default()).save().unwrap();
        for (number, edits) in edits.iter().enumerate() {
            let damaged = edited(&save, |body| {
                edits.iter().for_each(|(at, edit)| edit.apply(body, at.index(body.len())));
            });
            // The release that saved it, and the next.
            let (routine, _) = &releases[releases.len() - 1 - number % 2];
            loads.update(|it| it + u32::from(survive(build(routine, None), &damaged)));
        }
    });
    assert!(loads.get() > 200, "only {} loaded", loads.get());
}

#[track_caller]
fn assert_within_limit(scheduler: &mut Scheduler, save: &Save) {
    let (outcome, peak) = peak_memory(|| scheduler.load_or_restart(save));
    assert!(!outcome.unwrap().is_empty());
    assert!(peak <= memory_limit(save), "{peak} bytes for {save:?}");
}

#[test]
fn the_densest_ledgers_stay_within_the_limit_on_memory() {
    const UNDER_WAY: u8 = 8;
    const HAS_LEDGER: u8 = 32;
    const IN_BRANCH: u8 = 64;
    let name = "n".repeat(200);
    let release = |version, name: String| {
        let mut scheduler = Scheduler::new();
        scheduler.register_routine(quest(version), async move |co, ()| task(co, &name, 1, 9).await);
        scheduler.migrate_routine(quest(version), |old| {
            let old = old.clone();
            Migration::keep().mend(move |_| drop(old))
        });
        scheduler
    };
    let mut old = release(1, name.clone());
    old.start_routine(&mut World::default(), quest(1), ());
    let save = old.save().unwrap();

    let chain = [[UNDER_WAY | HAS_LEDGER, 0, 1].repeat(126), vec![UNDER_WAY, 0]].concat();
    for (record, count) in [
        (vec![UNDER_WAY, 0], 16_385),
        (vec![UNDER_WAY | HAS_LEDGER, 0, 0], 16_385),
        (vec![UNDER_WAY | IN_BRANCH, 0, 0], 16_385),
        (chain, 129),
    ] {
        let damaged = edited(&save, |body| {
            let find = |text: &[u8]| body.windows(text.len()).position(|it| it == text).unwrap();
            // Before the routine's name: the length of all that it wrote, its sort, its number and the name's length.
            let (length, step) = (find(b"quest") - 5, find(name.as_bytes()));
            let old_length = usize::from(body[length] & 0x7f) | usize::from(body[length + 1]) << 7;
            let (records, new_count) = (record.repeat(count), varint(count as u64 + 1));
            let new_length = old_length + records.len() + new_count.len() - 1;
            body.splice(step + name.len()..step + name.len(), records);
            body.splice(step - 4..step - 3, new_count);
            body.splice(length..length + 2, varint(new_length as u64));
        });
        // A new version, and a replay that is given up with its ledger in memory.
        assert_within_limit(&mut release(2, name.clone()), &damaged);
        assert_within_limit(&mut release(1, "another".into()), &damaged);
    }
}

#[test]
fn so_do_many_machines_in_a_lost_state_with_a_long_name() {
    let blueprint = |state: String| {
        let blueprint = Blueprint::<String, World>::build("guard", |b| {
            b.state(state.clone(), ());
            b.default(state);
        });
        blueprint.unwrap()
    };
    let (mut old, long) = (Scheduler::new(), blueprint("n".repeat(40_000)));
    old.register_machine(&long);
    (0..1000).for_each(|_| _ = old.start_machine(&mut World::default(), &long, ()));
    let (save, mut changed, mut retired) =
        (old.save().unwrap(), Scheduler::new(), Scheduler::new());
    changed.register_machine(&blueprint("short".into()));
    retired.retire_machine("guard", |_, _| ());
    assert_within_limit(&mut changed, &save);
    assert_within_limit(&mut retired, &save);
}
