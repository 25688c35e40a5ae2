//! What cannot be saved or loaded, and what is left out.

use meanwhile_scene::Behaviour;
use meanwhile_scene::durable::{ErrorKind, SceneSave};

use crate::life::{chatter, on};
use crate::routines::{Actor, BEAT, actor, brain, register};
use crate::support::*;

struct Hud;

impl Behaviour<Log> for Hud {
    fn start(&mut self, cx: &mut Object) {
        cx.start(async |me: meanwhile_scene::Me<Self, Log>| {
            let _end = me.defer(|_, cx| say(cx, "cleanup"));
            me.sleep(9.0).await;
        });
    }

    fn on_destroy(&mut self, cx: &mut Object) {
        say(cx, "destroy");
    }
}

#[track_caller]
fn refusal(player: &PlayerLoop) -> String {
    let error = player.save().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsavable);
    error.to_string()
}

#[test]
fn a_behaviour_that_is_not_registered_is_named_with_its_object() {
    let mut player = game(register);
    player.with(|scene| scene.spawn(Prefab::new("overlay").with(Hud)));
    assert_eq!(
        refusal(&player),
        "cannot save `overlay` (object 0v1): its behaviour `Hud` is not registered. Call `register_behaviour`, or \
         `register_transient` to leave it out"
    );
}

#[test]
fn a_plain_coroutine_is_named_with_its_object_and_behaviour() {
    let mut player = game(register);
    let id = player.with(|scene| scene.spawn(actor("guard")));
    let handle = player.with(|it| {
        it.object(id).unwrap().start(|me: meanwhile_scene::Me<Actor, Log>| me.sleep(1.0))
    });
    let why = refusal(&player);
    assert!(
        why.starts_with(
            "cannot save `guard` (object 0v1): in its behaviour `Actor`, the coroutine started at"
        ),
        "{why}"
    );
    assert!(why.contains("refusals.rs") && why.contains("is a plain one"), "{why}");

    player.with(|scene| {
        scene.remote().stop(handle);
        let scope = scene.object(id).unwrap().scope().unwrap();
        scene.remote().start_in(scope, |co| co.sleep(1.0));
    });
    assert!(
        refusal(&player).starts_with("cannot save `guard` (object 0v1): the coroutine started at")
    );
}

#[test]
fn a_transient_behaviour_is_left_out_with_its_coroutines() {
    let register = |player: &mut PlayerLoop| {
        register(player);
        player.register_transient::<Hud>();
    };
    let mut player = game(register);
    let id = player.with(|scene| scene.spawn(chatter("a").with(Hud)));
    play(&mut player, 1);
    let mut loaded = reloaded(&player, register);
    assert!(!loaded.scene().look(id).unwrap().has::<Hud>());
    assert_eq!(loaded.scene().remote().dump().scopes.len(), 2);
    loaded.with(|scene| scene.destroy(id));
    assert_eq!(play(&mut loaded, 1), ["2 a: disable", "2 a: destroy"]);
}

#[test]
fn a_transient_object_is_left_out_with_all_beneath_it() {
    let mut player = game(register);
    player.with(|scene| {
        scene.spawn(
            chatter("kept").child(Prefab::new("menu").transient().child(actor("button").with(Hud))),
        );
        on(scene, "button", |it| {
            it.start_routine(BEAT, 0.25);
            it.start_durable_machine(brain);
            it.destroy_after(0.5);
        });
    });
    play(&mut player, 1);
    let mut loaded = reloaded(&player, register);
    assert_eq!(Vec::from_iter(loaded.scene().objects().map(|it| it.name().to_owned())), ["kept"]);
    assert_eq!(play(&mut loaded, 2), ["2 kept: update 2 0.125", "3 kept: update 3 0.125"]);
    assert_eq!(loaded.scene().remote().coroutines_in(loaded.scene().remote().root()), []);

    // Saving has marked nothing for good.
    player.with(|scene| {
        on(scene, "menu", |it| it.set_transient(false));
        on(scene, "button", |it| _ = it.remove::<Hud>());
    });
    play(&mut player, 1);
    assert_eq!(play(&mut reloaded(&player, register), 4), play(&mut player, 4));
}

#[test]
fn a_level_that_is_loading_fails_the_save_unless_it_is_transient() {
    let mut player = game(register);
    let loading = player.with(|scene| scene.load_in_background(|_| (), |(), _| vec![chatter("a")]));
    loading.set_held(true);
    assert!(refusal(&player).contains("a level is loading in the background"));
    loading.set_transient();
    player.load(&player.save().unwrap()).unwrap();
    assert!(loading.outcome().unwrap().is_err());
    assert!(player.save().is_ok());
}

#[test]
fn a_failed_load_changes_nothing() {
    let mut saved = game(register);
    saved.with(|scene| {
        scene.spawn(actor("a"));
        on(scene, "a", |it| _ = it.start_routine(BEAT, 0.25));
    });
    let save = saved.save().unwrap();
    let lacks_all = |player: &mut PlayerLoop| crate::life::register(player);
    let lacks_the_routine = |player: &mut PlayerLoop| {
        crate::life::register(player);
        player.register_behaviour::<Actor>("actor");
    };
    let cases: [(fn(&mut PlayerLoop), _); 2] = [
        (lacks_all, "the behaviour `actor` on `a` is not registered"),
        (lacks_the_routine, "`beat`"),
    ];
    for (register, cause) in cases {
        let [mut tried, mut left_alone] = [(); 2].map(|()| {
            let mut player = game(register);
            player.with(|scene| {
                let id = scene.spawn(chatter("b"));
                scene.destroy_after(id, 0.3);
            });
            player
        });
        let error = tried.load(&save).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unregistered);
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(tried.save().unwrap(), left_alone.save().unwrap());
        assert_eq!(play(&mut tried, 4), play(&mut left_alone, 4));
    }
}

#[test]
fn files_of_other_kinds_get_clear_errors() {
    let file = game(register).save().unwrap().as_bytes().to_vec();
    let open = |bytes: &[u8]| {
        SceneSave::from_bytes(bytes)
            .map(drop)
            .map_err(|it| (it.kind(), it.to_string()))
            .unwrap_err()
    };
    assert_eq!(
        open(b"{\"objects\": []}"),
        (ErrorKind::Foreign, "this is not a Meanwhile save".into())
    );
    assert_eq!(open(&file[..file.len() - 1]).0, ErrorKind::Truncated);

    let scheduler = meanwhile::Scheduler::<()>::new();
    let foreign = (ErrorKind::Foreign, "this is a save of a scheduler, and not of a scene".into());
    assert_eq!(open(scheduler.save_with(&7).unwrap().as_bytes()), foreign);
    let newer = scheduler.save_with(&(*b"MEANWSCN", 2_u16, "whatever comes")).unwrap();
    assert_eq!(
        open(newer.as_bytes()),
        (ErrorKind::Newer, "the scene has format 2, and this program reads up to 1".into())
    );

    let other_game = meanwhile_scene::PlayerLoop::new(7_u32).save().unwrap();
    let error = game(register).load(&other_game).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Foreign);
    assert!(
        error.to_string().starts_with("the game's data in this save is not a `Vec<String>`"),
        "{error}"
    );
}

#[test]
fn a_value_that_is_too_deep_to_load_is_not_saved() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Chain {
        next: Option<Box<Self>>,
    }
    let save = |depth| {
        let chain =
            (1..depth).fold(Chain { next: None }, |it, _| Chain { next: Some(Box::new(it)) });
        meanwhile_scene::PlayerLoop::new(chain).save()
    };
    // A debug build needs more stack for this than a test has.
    let both_sides = move || {
        assert!(save(1023).unwrap().game::<Chain>().is_ok());
        assert!(
            save(1024)
                .unwrap_err()
                .to_string()
                .ends_with("it nests 1024 deep, which could not be loaded")
        );
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(both_sides).unwrap().join().unwrap();
}
