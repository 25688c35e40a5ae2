//! Saves of format 1 whose entries fit more than one wait.

use meanwhile::durable::{ErrorKind, Save};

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
