//! The page as a file.

use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use meanwhile::{Harness, Scheduler};
use meanwhile_inspector::{record_failure, write_recording};
use serde_json::{Deserializer, Value, json};

use crate::client::Game;

const HOSTILE: &str = "</script><!--<img src=x onerror=alert(1)>\u{2028}\"\\";

fn embedded(html: &str) -> Value {
    let json = &html[html.find(r#"{"title":"#).unwrap()..];
    Deserializer::from_str(json).into_iter().next().unwrap().unwrap()
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("inspector").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn files_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder)
        .unwrap()
        .map(|it| fs::read_to_string(it.unwrap().path()).unwrap())
        .collect()
}

#[test]
fn a_download_has_every_scheduler_and_no_token() {
    let (mut game, other) = (Game::paused(), Scheduler::<()>::new());
    game.inspector.watch(HOSTILE, &other.remote());
    game.scheduler.start(&mut 0, |co| co.sleep(9.0));
    let answer = game.get("/recording", "");
    assert!(answer.head.contains("attachment"));
    assert!(!answer.body.contains(&game.client.token) && !answer.body.contains("<img src=x"));
    let schedulers = json!([
        {"name": "main", "history": game.scheduler.history(), "dump": game.scheduler.dump()},
        {"name": HOSTILE, "history": other.history(), "dump": other.dump()},
    ]);
    assert_eq!(embedded(&answer.body), json!({"title": "Test", "schedulers": schedulers}));
}

#[test]
fn hostile_names_stay_text_in_a_file() {
    let (mut scheduler, folder) = (Scheduler::<()>::new(), empty_folder("hostile"));
    scheduler.set_recording(1 << 20);
    let nap = scheduler.start(&mut (), |co| co.sleep(9.0));
    scheduler.set_name(nap, HOSTILE);
    write_recording(&scheduler.remote(), HOSTILE, folder.join("bug.html")).unwrap();

    let html = &files_in(&folder)[0];
    assert!(!html.contains("<img src=x") && !html.contains("</script><!--"));
    let recording = embedded(html);
    assert_eq!(recording["title"], HOSTILE);
    assert_eq!(recording["schedulers"][0]["dump"]["scopes"][0]["coroutines"][0]["name"], HOSTILE);
    assert!(write_recording(&scheduler.remote(), "", folder.join("missing/bug.html")).is_err());
}

fn wait_for_score(folder: &Path, wanted: u32) {
    let mut test = Harness::new(Scheduler::<u32>::new(), 0);
    let _recorder = record_failure(&test.scheduler.remote()).in_folder(folder);
    test.scheduler.start(&mut test.world, async |co| {
        co.set_name("scorer");
        co.with(|score| *score = 1);
        co.sleep(9.0).await;
    });
    test.run_until(1, |score| *score == wanted);
}

#[test]
fn only_a_failing_test_leaves_a_recording() {
    let folder = empty_folder("failing");
    wait_for_score(&folder, 1);
    assert!(files_in(&folder).is_empty());

    assert!(catch_unwind(|| wait_for_score(&folder, 2)).is_err());
    let [html] = &files_in(&folder)[..] else { panic!("there should be one file") };
    let main = &embedded(html)["schedulers"][0];
    assert_eq!(main["dump"]["scopes"][0]["coroutines"][0]["name"], "scorer");
    assert!(main["history"]["records"].as_array().unwrap().len() > 60);
}

#[test]
fn a_folder_that_cannot_be_written_leaves_the_tests_own_panic() {
    let file = empty_folder("blocked").join("file");
    fs::write(&file, "").unwrap();
    let panic = catch_unwind(|| wait_for_score(&file, 2)).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("did not come"));
}
