//! Objects, behaviours and levels through a save.

use meanwhile_scene::glam::{Quat, Vec3};
use meanwhile_scene::{Behaviour, ObjectId};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Chatter {
    order: i32,
    updates: u32,
}

impl Behaviour<Log> for Chatter {
    fn execution_order(&self) -> i32 {
        self.order
    }
    fn awake(&mut self, cx: &mut Object) {
        say(cx, "awake");
    }
    fn on_enable(&mut self, cx: &mut Object) {
        say(cx, "enable");
    }
    fn start(&mut self, cx: &mut Object) {
        say(cx, "start");
    }
    fn update(&mut self, cx: &mut Object) {
        self.updates += 1;
        say(cx, format_args!("update {} {}", self.updates, cx.delta()));
    }
    fn on_disable(&mut self, cx: &mut Object) {
        say(cx, "disable");
    }
    fn on_destroy(&mut self, cx: &mut Object) {
        say(cx, "destroy");
    }
}

pub(crate) fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Chatter>("chatter");
}

pub(crate) fn chatter(name: &'static str) -> Prefab {
    Prefab::new(name).with(Chatter::default())
}

pub(crate) fn on(scene: &mut Scene, name: &str, act: impl FnOnce(&mut Object)) {
    let id = scene.objects().find(|it| it.name() == name).unwrap().id();
    act(&mut scene.object(id).unwrap());
}

#[test]
fn no_hook_comes_twice_and_none_is_lost() {
    let lines = survives_saves(register, (5, STEP), |player, frame| {
        player.with(|scene| match frame {
            1 => _ = scene.spawn(chatter("a").child(chatter("b").inactive())),
            2 => on(scene, "b", |it| it.set_active(true)),
            3 => on(scene, "a", |it| _ = it.set_enabled::<Chatter>(false)),
            4 => on(scene, "a", |it| it.destroy()),
            _ => {}
        });
    });
    let expected = [
        "1 a: awake",
        "1 a: enable",
        "1 a: start",
        "1 a: update 1 0.125",
        "2 b: awake",
        "2 b: enable",
        "2 b: start",
        "2 a: update 2 0.125",
        "2 b: update 1 0.125",
        "3 a: disable",
        "3 b: update 2 0.125",
        "4 b: disable",
        "4 a: destroy",
        "4 b: destroy",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn updates_keep_their_order_of_execution_and_of_enabling() {
    let lines = survives_saves(register, (3, STEP), |player, frame| {
        player.with(|scene| match frame {
            1 => {
                let early = Prefab::new("c").with(Chatter { order: -1, updates: 0 });
                scene.load([chatter("a"), chatter("b"), early]);
            }
            2 => [false, true].into_iter().for_each(|to| on(scene, "a", |it| it.set_active(to))),
            _ => {}
        });
    });
    assert_eq!(
        lines[lines.len() - 3..],
        ["3 c: update 3 0.125", "3 b: update 3 0.125", "3 a: update 3 0.125"]
    );
}

#[test]
fn clocks_hierarchy_and_delayed_destruction_go_on() {
    let lines = survives_saves(register, (6, STEP), |player, frame| {
        player.with(|scene| match frame {
            1 => {
                let arm = Prefab::new("arm")
                    .rotated(Quat::from_rotation_y(0.3))
                    .child(chatter("hand").at(Vec3::X));
                scene.load([arm, Prefab::new("floor").at(Vec3::Y)]);
                on(scene, "arm", |it| it.set_time_scale(0.5));
                on(scene, "hand", |it| it.destroy_after(0.6));
            }
            2 => scene.set_time_scale(2.0),
            3 => {
                let floor = scene.find_named("floor");
                on(scene, "hand", |it| it.set_parent(floor).unwrap());
            }
            _ => {}
        });
    });
    let expected = [
        "1 hand: update 1 0.0625",
        "2 hand: update 2 0.125",
        "3 hand: update 3 0.25",
        "3 hand: disable",
        "3 hand: destroy",
    ];
    assert_eq!(lines[3..], expected);
}

#[test]
fn a_loaded_scene_hands_out_the_same_ids_and_levels() {
    let mut player = game(register);
    let ids: Vec<ObjectId> = player.with(|it| (0..5).map(|_| it.spawn(chatter("a"))).collect());
    let level = player.with(|scene| {
        [3, 1].into_iter().for_each(|it| scene.destroy(ids[it]));
        scene.load([chatter("gate"), chatter("hero")])
    });
    player.with(|scene| on(scene, "hero", |it| it.set_survives_unload(true)));
    play(&mut player, 1);

    let mut loaded = reloaded(&player, register);
    let go_on = |scene: &mut Scene| {
        let spawned = [(); 3].map(|()| scene.spawn(Prefab::new("new")));
        scene.unload(level);
        (spawned, scene.load([]), poses(scene))
    };
    let expected = player.with(go_on);
    assert_eq!(loaded.with(go_on), expected);
    assert_eq!(expected.2.len(), 4);
    assert!(!loaded.scene().exists(ids[1]) && loaded.scene().exists(ids[2]));
}

#[test]
fn a_game_that_was_loaded_saves_to_the_same_bytes() {
    let mut player = game(register);
    player.with(|scene| scene.load([chatter("a"), chatter("b"), chatter("c")]));
    player.with(|scene| on(scene, "b", |it| it.destroy_after(0.2)));
    let mut loaded = reloaded(&player, register);
    for _ in 0..4 {
        assert_eq!(loaded.save().unwrap(), player.save().unwrap());
        assert_eq!(play(&mut loaded, 1), play(&mut player, 1));
    }
    player.with(|scene| on(scene, "c", |it| it.destroy()));
    play(&mut player, 1);
    let mut loaded = reloaded(&player, register);
    _ = [&mut player, &mut loaded].map(|it| it.with(|scene| scene.spawn(chatter("d"))));
    assert_eq!(loaded.save().unwrap(), player.save().unwrap());
}

#[derive(Serialize, Deserialize)]
struct Cached {
    side: u32,
    #[serde(skip)]
    area: u32,
}

impl Behaviour<Log> for Cached {
    fn on_load(&mut self, cx: &mut Object) {
        self.area = self.side * self.side;
        say(cx, format_args!("rebuilt {}", self.area));
    }
}

#[test]
fn on_load_comes_to_all_that_have_woken_after_the_data_is_carried_over() {
    let register = |player: &mut PlayerLoop| {
        player.register_behaviour::<Cached>("cached");
        player.carry_over(|old, new| new.push(format!("{} carried", old.len())));
    };
    let cached = |side| Cached { side, area: 0 };
    let mut player = game(register);
    player.with(|scene| {
        scene.spawn(Prefab::new("asleep").inactive().with(cached(2)));
        scene.spawn(Prefab::new("disabled").with_disabled(cached(3)));
    });
    let save = player.save().unwrap();
    player.with(|scene| scene.game.push("later".into()));
    player.load(&save).unwrap();
    assert_eq!(player.scene().game, ["1 carried", "disabled: rebuilt 9"]);
}

#[test]
fn what_a_load_replaces_hears_nothing_and_a_scene_that_has_quit_can_load() {
    let mut player = game(register);
    player.carry_over(|old, new| new.append(old));
    let empty = player.save().unwrap();
    player.with(|scene| scene.spawn(chatter("a")));
    player.load(&empty).unwrap();
    assert_eq!(play(&mut player, 2), ["1 a: awake", "1 a: enable"]);

    player.quit();
    assert_eq!(player.save().unwrap_err().to_string(), "cannot save: the scene has quit");
    player.load(&empty).unwrap();
    player.with(|scene| scene.spawn(chatter("b")));
    assert_eq!(play(&mut player, 1).len(), 4);
}

#[test]
fn a_deep_chain_is_saved_without_recursion() {
    let mut player = game(register);
    let chain = (0..100_000).fold(Prefab::new("end"), |below, _| Prefab::new("link").child(below));
    player.with(|scene| scene.spawn(chain));
    assert_eq!(reloaded(&player, register).scene().objects().count(), 100_001);
}
