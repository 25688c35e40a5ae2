//! The test of an update that a game runs.

use std::error::Error;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use meanwhile::Scheduler;
use meanwhile::durable::{Save, UpdateCheck};

use crate::support::{assert_has, quest};

fn register(scheduler: &mut Scheduler<u32>, version: u32, reward: &'static str) {
    scheduler.register_routine(quest(version), async move |co, ()| {
        co.step("walk", 1, async || co.next_frames(3).await).await;
        co.step(reward, 1, async || co.with(|gold| *gold += 100)).await;
        co.step("rest", 1, async || co.next_frames(3).await).await;
    });
}

fn old_build(scheduler: &mut Scheduler<u32>, gold: &mut u32) {
    register(scheduler, 1, "reward");
    scheduler.start_routine(gold, quest(1), ());
}

fn paid_once(reward: &'static str) -> UpdateCheck<'static, u32> {
    UpdateCheck::new(
        move |new| register(new, 2, reward),
        |gold| assert_eq!(*gold, 100, "paid once"),
    )
}

fn failure<R>(run: impl FnOnce() -> R) -> String {
    *catch_unwind(AssertUnwindSafe(run)).err().expect("it passed").downcast().unwrap()
}

#[test]
fn a_failure_names_the_frame_the_routine_and_the_step() {
    paid_once("reward").run(9, 0, old_build);
    let message = failure(|| paid_once("prize").run(9, 0, old_build));
    assert_has(&message, &["save of frame 3", "paid once", "routine `quest`", "in step `rest`"]);
}

#[test]
fn a_load_that_fails_or_a_body_that_panics_fails_it_too() {
    let message = failure(|| UpdateCheck::new(|_| (), |_| ()).run(9, 0, old_build));
    assert_has(&message, &["frame 0", "`quest`, which is not registered", "in step `walk`"]);
    let broken =
        |new: &mut Scheduler<u32>| new.register_routine(quest(2), async |_, ()| panic!("oops"));
    assert_has(
        &failure(|| UpdateCheck::new(broken, |_| ()).run(9, 0, old_build)),
        &["in frame 1", "oops"],
    );
}

#[test]
fn each_save_is_played_on_for_as_long_as_is_asked() {
    paid_once("reward").play_on(4).run(9, 0, old_build);
    assert_has(
        &failure(|| paid_once("reward").play_on(3).run(9, 0, old_build)),
        &["save of frame 0"],
    );
}

#[test]
fn a_folder_of_saves_is_checked_file_by_file() {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("shipped-saves");
    _ = fs::remove_dir_all(&folder);
    assert_has(&failure(|| paid_once("reward").run_folder(&folder)), &["cannot be read"]);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(".gitattributes"), "* binary").unwrap();
    assert_has(&failure(|| paid_once("reward").run_folder(&folder)), &["has no saves"]);

    let (mut old, mut gold) = (Scheduler::new(), 0);
    old_build(&mut old, &mut gold);
    for name in ["early.save", "late.save"] {
        (0..2).for_each(|_| old.frame(&mut gold, 0.1));
        fs::write(folder.join(name), old.save_with(&gold).unwrap().as_bytes()).unwrap();
    }
    assert_eq!(paid_once("reward").run_folder(&folder), 2);
    let message = failure(|| paid_once("prize").run_folder(&folder));
    assert_has(&message, &["late.save", "frame 4", "routine `quest`", "step `rest`"]);
    fs::write(folder.join("notes.txt"), "hello, this is not a save at all").unwrap();
    assert_has(&failure(|| paid_once("reward").run_folder(&folder)), &["notes.txt", "load failed"]);
}

#[test]
fn so_is_one_of_files_in_the_games_own_format() {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("own-saves");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let (mut old, mut gold) = (Scheduler::new(), 0);
    old_build(&mut old, &mut gold);
    (0..4).for_each(|_| old.frame(&mut gold, 0.1));
    let file = [&gold.to_le_bytes(), old.save().unwrap().as_bytes()].concat();
    fs::write(folder.join("slot.1"), file).unwrap();

    let run = |reward| {
        paid_once(reward).run_folder_with(&folder, |bytes| {
            let (gold, save) = bytes.split_first_chunk().ok_or("it has no gold")?;
            Ok::<_, Box<dyn Error>>((u32::from_le_bytes(*gold), Save::from_bytes(save.to_vec())?))
        })
    };
    assert_eq!(run("reward"), 1);
    assert_has(&failure(|| run("prize")), &["slot.1", "paid once", "step `rest`"]);
    fs::write(folder.join("slot.2"), "").unwrap();
    assert_has(&failure(|| run("reward")), &["slot.2", "it has no gold"]);
}
