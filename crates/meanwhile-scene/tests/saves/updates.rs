//! Saves that outlive changes to the game.

use meanwhile_scene::durable::{Data, ErrorKind, Migration, Routine, SceneSave};
use meanwhile_scene::{Behaviour, ObjectId};
use serde::{Deserialize, Serialize};

use crate::life::{self, chatter, on};
use crate::routines::{self, Actor, BEAT, actor};
use crate::support::*;

#[derive(Serialize, Deserialize)]
enum Mood {
    Calm,
    Angry(u8),
}

#[derive(Serialize, Deserialize)]
struct Shipped {
    hp: u16,
    mood: Mood,
    debt: Vec<u32>,
}

impl Behaviour<Log> for Shipped {}

fn shipped() -> (SceneSave, ObjectId) {
    let mut player = game(|it| it.register_behaviour::<Shipped>("guard"));
    let guard = Shipped { hp: 7, mood: Mood::Angry(2), debt: vec![1, 2] };
    let id = player.with(|scene| scene.spawn(Prefab::new("sentry").with(guard)));
    (player.save().unwrap(), id)
}

fn patched<B: Behaviour<Log> + Data>()
-> Result<(PlayerLoop, ObjectId), meanwhile_scene::durable::Error> {
    let ((save, id), mut player) = (shipped(), game(|it| it.register_behaviour::<B>("guard")));
    player.load(&save).map(|()| (player, id))
}

#[test]
fn a_behaviour_may_gain_lose_reorder_and_widen_fields_and_variants() {
    #[derive(PartialEq, Debug, Serialize, Deserialize)]
    enum NewMood {
        Asleep,
        Angry(u8),
        Calm,
    }
    #[derive(PartialEq, Debug, Serialize, Deserialize)]
    struct Patched {
        #[serde(default)]
        armour: u32,
        mood: NewMood,
        hp: i64,
    }
    impl Behaviour<Log> for Patched {}
    let (player, id) = patched::<Patched>().unwrap();
    assert_eq!(player.scene().get(id), Ok(&Patched { armour: 0, mood: NewMood::Angry(2), hp: 7 }));
}

#[test]
fn a_behaviour_may_lose_its_last_field_or_gain_its_first() {
    #[derive(Serialize, Deserialize)]
    struct Bare;
    impl Behaviour<Log> for Bare {}
    #[derive(Serialize, Deserialize)]
    struct Grown {
        #[serde(default)]
        hp: u32,
    }
    impl Behaviour<Log> for Grown {}
    let (player, id) = patched::<Bare>().unwrap();
    let grown = reloaded(&player, |it| it.register_behaviour::<Grown>("guard"));
    assert_eq!(grown.scene().get::<Grown>(id).unwrap().hp, 0);
}

#[test]
fn a_new_field_with_no_default_is_named() {
    #[derive(Serialize, Deserialize)]
    struct Patched {
        armour: u32,
    }
    impl Behaviour<Log> for Patched {}
    let error = patched::<Patched>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Changed);
    assert_eq!(
        error.to_string(),
        "the behaviour `guard` on `sentry` does not fit its type: missing field `armour`"
    );
}

#[test]
fn the_game_s_data_may_change_and_be_read_in_part() {
    #[derive(Serialize, Deserialize)]
    struct Old {
        chapter: u32,
        gone: bool,
    }
    #[derive(Default, PartialEq, Debug, Serialize, Deserialize)]
    #[serde(default)]
    struct New {
        score: u32,
        chapter: u32,
    }
    let save = meanwhile_scene::PlayerLoop::new(Old { chapter: 3, gone: true }).save().unwrap();
    assert_eq!(save.game(), Ok(New { score: 0, chapter: 3 }));
    let mut player = meanwhile_scene::PlayerLoop::new(New::default());
    player.load(&save).unwrap();
    assert_eq!(player.scene().game.chapter, 3);
}

#[test]
fn a_retired_behaviour_goes_with_its_routines() {
    let mut player = game(routines::register);
    let id = player.with(|scene| scene.spawn(chatter("a").with(Actor::default())));
    player.with(|scene| on(scene, "a", |it| _ = it.start_routine(BEAT, 0.125)));
    play(&mut player, 1);
    let mut later = game(life::register);
    later.retire_type("actor");
    later.retire_routine("beat", |scene, _| scene.game.push("mended".into()));
    later.load_or_restart(&player.save().unwrap()).unwrap();
    assert!(!later.scene().look(id).unwrap().has::<Actor>());
    assert_eq!(play(&mut later, 1), ["2 mended", "2 a: update 2 0.125"]);
}

#[test]
fn a_changed_routine_restarts_on_its_object_and_lets_go_of_its_guards() {
    let mut player = game(routines::register);
    player.register_routine(Routine::new("quest", 1), async |me: Me<Actor>, other: ObjectId| {
        me.step("pay", 1, async || me.with(|_, cx| say(cx, "paid"))).await;
        let _still = me.pause_object(other);
        me.sleep(9.0).await;
    });
    player.with(|scene| {
        let other = scene.spawn(chatter("b"));
        scene.spawn(actor("a"));
        on(scene, "a", |it| _ = it.start_routine(Routine::new("quest", 1), other));
    });
    assert_eq!(play(&mut player, 1), ["1 b: awake", "1 b: enable", "1 a: paid", "1 b: start"]);

    let (mut later, quest) = (game(routines::register), Routine::new("quest", 2));
    later.register_routine(quest, async |me: Me<Actor>, _: ObjectId| {
        me.step("pay", 1, async || me.with(|_, cx| say(cx, "paid"))).await;
        me.with(|_, cx| say(cx, "the new ending"));
    });
    later.migrate_routine(quest, |outdated| {
        let handle = outdated.handle();
        Migration::keep().mend(move |scene: &mut Scene| {
            let owner = scene.owner_of(handle).unwrap();
            say(&mut scene.object(owner).unwrap(), "mended");
        })
    });
    let save = player.save().unwrap();
    assert_eq!(later.load(&save).unwrap_err().kind(), ErrorKind::Changed);
    assert_eq!(later.load_or_restart(&save).unwrap().len(), 1);
    assert_eq!(play(&mut later, 1), ["2 a: mended", "2 b: update 1 0.125", "2 a: the new ending"]);
}

#[test]
fn a_routine_that_has_moved_to_another_behaviour_says_so() {
    let mut player = game(routines::register);
    player
        .register_routine(Routine::new("nap", 1), async |me: Me<Actor>, ()| me.next_frame().await);
    player.with(|scene| {
        scene.spawn(actor("a"));
        on(scene, "a", |it| _ = it.start_routine(Routine::new("nap", 1), ()));
    });
    let mut later = game(life::register);
    later.register_behaviour::<Actor>("actor");
    later.register_routine(Routine::new("nap", 1), async |me: Me<life::Chatter>, ()| {
        me.next_frame().await;
        me.with(|_, _| ());
    });
    later.load(&player.save().unwrap()).unwrap();
    later.frame(STEP);
    let report = later.take_panics().remove(0).to_string();
    assert!(report.contains("this `Me<Chatter>` was saved for a `Actor`"), "{report}");
}
