use std::fs;

use meanwhile::Scheduler;
use meanwhile::durable::Routine;

use crate::example::Folder;
use crate::fight::Game;

fn good_save(folder: &Folder) -> Vec<u8> {
    folder.play(&["--save-at", "450", "good"]);
    fs::read(folder.path("good")).unwrap()
}

/// Gives the reason that the example prints.
#[track_caller]
fn refusal(folder: &Folder, bytes: &[u8]) -> String {
    fs::write(folder.path("bad"), bytes).unwrap();
    let (status, output, errors) = folder.run(&["--load", "bad"]);
    assert_eq!((status, output.as_str()), (Some(1), ""), "{errors}");
    assert_eq!(fs::read(folder.path("bad")).unwrap(), bytes);
    errors.strip_prefix("error: cannot load bad: ").expect(&errors).trim_end().to_owned()
}

#[test]
fn a_missing_file() {
    let folder = Folder::new("missing");
    let reason = fs::read(folder.path("nowhere")).unwrap_err();
    let message = format!("error: cannot load nowhere: {reason}\n");
    assert_eq!(folder.run(&["--load", "nowhere"]), (Some(1), String::new(), message));
}

#[test]
fn a_truncated_file() {
    let folder = Folder::new("truncated");
    let good = good_save(&folder);
    for length in [0, 5, 17] {
        let expected = format!("the save is cut short, at {length} bytes");
        assert_eq!(refusal(&folder, &good[..length]), expected);
    }
    for length in [18, good.len() / 2, good.len() - 1] {
        let expected = format!("the save is cut short, at {length} bytes of {}", good.len());
        assert_eq!(refusal(&folder, &good[..length]), expected);
    }
}

#[test]
fn a_damaged_file() {
    let folder = Folder::new("damaged");
    let good = good_save(&folder);
    for place in [18, good.len() / 2, good.len() - 1] {
        let mut bytes = good.clone();
        bytes[place] ^= 1;
        assert_eq!(refusal(&folder, &bytes), "the save is damaged: its checksum does not match");
    }
    let longer = [&good[..], b"\n"].concat();
    assert_eq!(refusal(&folder, &longer), "the save is damaged: it goes on after its end");
}

#[test]
fn a_file_from_a_later_version() {
    let folder = Folder::new("newer");
    let mut bytes = good_save(&folder);
    bytes[8] = 200;
    assert!(refusal(&folder, &bytes).starts_with("the save has format 200, and this program"));
}

#[test]
fn a_foreign_file() {
    let folder = Folder::new("foreign");
    assert_eq!(refusal(&folder, b"[player]\nhp = 3\n"), "this is not a Meanwhile save");

    const CHESS: Routine = Routine::new("chess", 1);
    let mut other_game = Scheduler::<()>::new();
    other_game.register_routine(CHESS, async |co, ()| co.sleep(60).await);
    other_game.start_routine(&mut (), CHESS, ());
    let reason = refusal(&folder, other_game.save_with(&"e4").unwrap().as_bytes());
    assert!(reason.starts_with("the game's data in this save is not a "), "{reason}");
    assert_eq!(
        refusal(&folder, other_game.save_with(&Game::default()).unwrap().as_bytes()),
        "the save has a routine `chess`, which is not registered"
    );
}

#[test]
fn a_file_that_cannot_be_written_leaves_nothing_behind() {
    let folder = Folder::new("unwritable");
    fs::create_dir(folder.path("taken")).unwrap();
    for file in ["taken", "nowhere/fight.save"] {
        let (status, _, errors) = folder.run(&["--save-at", "1", file]);
        assert_eq!(status, Some(1));
        assert!(errors.starts_with(&format!("error: cannot write {file}: ")), "{errors}");
    }
    assert_eq!(folder.files(), ["taken"]);
}
