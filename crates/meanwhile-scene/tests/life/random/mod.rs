//! Random changes to the scene, made from inside every life hook, coroutine and cleanup.

mod actor;
#[cfg(feature = "serde")]
mod saving;

use std::rc::Rc;

use actor::{Deed, Ledger, Life, act};
use meanwhile_scene::{PlayerLoop, Scene};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `PROPTEST_CASES` sets the number of cases.
fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..ProptestConfig::default()
    }
}

/// With no hook running, each behaviour must have been told exactly how things stand.
fn check_at_rest(scene: &Scene<Ledger>) {
    for object in scene.objects() {
        let parent = object.parent().map(|parent| scene.look(parent).unwrap());
        let is_allowed = parent.is_none_or(|parent| parent.is_active());
        assert_eq!(object.is_active(), is_allowed && object.is_active_itself());
        assert!(parent.is_none_or(|parent| parent.children().any(|child| child == object.id())));
    }
    for life in &scene.game.lives {
        let Some(object) = life.object else { continue };
        let is_present = !life.is_removed && scene.look(object).is_ok_and(|it| it.is_active());
        assert_eq!(life.is_live, is_present && life.is_switched_on, "{life:?}");
        assert!(life.has_woken || !is_present, "{life:?}");
        assert!(life.coroutines == 0 || is_present, "{life:?}");
    }
}

fn check_finished(life: &Life) {
    assert!(!life.is_live && life.coroutines == 0, "{life:?}");
    assert_eq!(life.is_destroyed, life.has_woken, "{life:?}");
}

/// Each frame has deeds of its own, and so has quitting, so that none is left without.
/// `between` is called wherever no hook is running. Gives the trace.
fn play(
    mut player: PlayerLoop<Ledger>,
    (frames, last_deeds): (Vec<Vec<Deed>>, Vec<Deed>),
    mut between: impl FnMut(&mut PlayerLoop<Ledger>),
) -> Vec<String> {
    for (frame, deeds) in frames.into_iter().enumerate() {
        player.with(|scene| {
            scene.game.deeds = deeds.into_iter();
            let id = actor::spawn(scene, frame);
            act(&mut scene.object(id).unwrap());
        });
        between(&mut player);
        check_at_rest(player.scene());
        player.frame([0.02, 0.05, 0.01][frame % 3]);
        between(&mut player);
        check_at_rest(player.scene());
    }
    player.with(|scene| scene.game.deeds = last_deeds.into_iter());
    player.quit();

    let scene = player.scene();
    assert_eq!(scene.game.faults, [""; 0]);
    scene.game.lives.iter().for_each(check_finished);
    assert!(scene.game.objects.iter().all(|&id| scene.look(id).is_err()));
    assert_eq!(Rc::strong_count(&scene.game.token), 1, "every behaviour is dropped");
    assert_eq!(scene.remote().dump().coroutines().count(), 0);
    for report in player.take_panics() {
        let expected =
            ["on purpose", "was not started"].map(|text| report.message().contains(text));
        assert!(expected.contains(&true), "{report}");
    }
    player.with(|scene| std::mem::take(&mut scene.game.trace))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_life_keeps_its_order_and_nothing_is_left(
        frames in vec(vec(any::<Deed>(), 0..200), 1..8),
        last_deeds in vec(any::<Deed>(), 0..200),
    ) {
        play(PlayerLoop::new(Ledger::default()), (frames, last_deeds), |_| {});
    }
}
