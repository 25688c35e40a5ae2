//! Contact hooks that change the scene at random. Enter and Exit must pair for every behaviour.

#[cfg(feature = "serde")]
#[path = "../../saves/physics/part.rs"]
mod part;
#[cfg(feature = "serde")]
mod saves;

use std::collections::BTreeMap;

use meanwhile_scene::{Object, Prefab, Scene};
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::{
    ALL_LAYERS, Behaviour, Body, BodyKind, Collider, Collision, Joint, ObjectId, Overlap,
    PlayerLoop, Vec3, vec3,
};

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Game {
    seed: u64,
    /// How many more changes may be made in this frame.
    fuel: u32,
    ids: Vec<ObjectId>,
    /// Enters less Exits, over all behaviours.
    open: i64,
    trace: Vec<(ObjectId, Contact, i32)>,
}

impl Game {
    fn below(&mut self, limit: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) as usize % limit
    }

    fn point(&mut self) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.below(200) as f32 / 100.0 - 1.0))
    }

    fn someone(&mut self) -> ObjectId {
        let back = self.below(self.ids.len().min(16));
        self.ids[self.ids.len() - 1 - back]
    }

    fn body(&mut self) -> Body {
        let dynamic = Body::dynamic().with_velocity(self.point() * 3.0);
        let bullet = Body::dynamic().with_velocity(self.point() * 90.0).continuous();
        [dynamic, dynamic.interpolated(), bullet, Body::kinematic(), Body::fixed()][self.below(5)]
    }

    fn collider(&mut self) -> Collider {
        let shapes =
            [Collider::sphere(0.6), Collider::cuboid(Vec3::ONE), Collider::capsule(0.4, 1.5)];
        let shape = shapes[self.below(3)].with_layer(self.below(2) as u32);
        if self.below(2) == 0 { shape.trigger() } else { shape }
    }

    fn prefab(&mut self) -> Prefab<Self> {
        let prefab = Prefab::new("thing").at(self.point()).collider(self.collider());
        let prefab = if self.below(3) == 0 { prefab } else { prefab.body(self.body()) };
        match self.below(5) {
            0 => prefab,
            1 => prefab.with_disabled(Meddler::default()),
            _ => prefab.with(Meddler::default()),
        }
    }
}

fn meddle(scene: &mut Scene<Game>, near: [ObjectId; 2]) {
    let game = &mut scene.game;
    if game.fuel == 0 || game.below(3) != 0 {
        return;
    }
    game.fuel -= 1;
    let (target, other) = ([near[0], near[1], game.someone()][game.below(3)], game.someone());
    let (choice, flag, point) = (game.below(26), game.below(3) != 0, game.point());
    let (prefab, body, collider) = (game.prefab(), game.body(), game.collider());
    let kind = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed][game.below(3)];
    if choice < 2 {
        let id = scene.spawn(prefab);
        return scene.game.ids.push(id);
    }
    let Ok(mut it) = scene.object(target) else { return };
    match choice {
        2 => {
            let id = it.spawn_child(prefab);
            it.game().ids.push(id);
        }
        3 => it.destroy(),
        4 => it.set_active(flag),
        5 => [false, true].into_iter().for_each(|flag| it.set_active(flag)),
        6 | 7 => _ = it.set_parent(flag.then_some(other)),
        8 => _ = it.set_enabled::<Meddler>(flag),
        9 => _ = it.remove::<Meddler>(),
        10 => it.add(Meddler::default()),
        11 if it.body().is_err() => it.add_body(body),
        11 => _ = it.remove_body(),
        12 if flag => it.add_collider(collider),
        12 => _ = it.remove_colliders(),
        13 => _ = it.body_mut().map(|mut body| body.set_kind(kind)),
        14 => {
            let is_active = it.is_active();
            if let Ok(mut body) = it.body_mut() {
                let can_be_pushed = is_active && body.kind() == BodyKind::Dynamic;
                if flag && can_be_pushed { body.add_force(point) } else { body.sleep() }
            }
        }
        15 => it.scene.set_layers_collide(0, 1, flag),
        16 => it.set_local_scale(Vec3::ONE + point * 0.2),
        17 => {
            let hit = it.scene.raycast(point * 3.0, vec3(0.01, 0.0, 0.0) - point, 9.0, ALL_LAYERS);
            assert!(hit.is_none_or(|hit| it.scene.look(hit.collider()).unwrap().is_active()));
        }
        18 | 19 if it.colliders().next().is_some() => {
            it.change_collider(0, |_| collider.with_enabled(flag))
        }
        20 if it.scene.exists(other) => it.scene.set_objects_collide(target, other, flag),
        21 => {
            let can_be_tied = |id| it.scene.exists(id) && it.scene.look(id).unwrap().body().is_ok();
            if target != other && can_be_tied(target) && can_be_tied(other) {
                it.add_joint(
                    if flag { Joint::hinge(point, Vec3::Y) } else { Joint::fixed() }.to(other),
                );
            }
        }
        22 => it.teleport(point),
        _ => it.set_position(point),
    }
}

fn meddle_from(cx: &mut Object<Game>) {
    let id = cx.id();
    meddle(cx.scene, [id; 2]);
}

/// Is it a trigger's, and then this side's collider, the other's, and the other object.
type Contact = (bool, [ObjectId; 3]);

/// Counts its open contacts: an object may have several colliders.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Meddler(BTreeMap<Contact, i32>);

impl Meddler {
    fn hear(&mut self, cx: &mut Object<Game>, contact: Contact, change: i32) {
        let count = self.0.entry(contact).or_default();
        assert!(change == 1 || *count > 0, "a Stay or an Exit without an Enter");
        assert!(contact.1.iter().all(|&id| cx.scene.look(id).is_ok()), "a party has been freed");
        *count += change;
        let id = cx.id();
        cx.game().open += i64::from(change);
        cx.game().trace.push((id, contact, change));
        meddle(cx.scene, [id, contact.1[1]]);
    }
}

macro_rules! hooks {
    ($($hook:ident $event:ty, $is_trigger:literal, $change:literal;)*) => {$(
        fn $hook(&mut self, cx: &mut Object<Game>, it: &$event) {
            self.hear(cx, ($is_trigger, [it.own_collider(), it.other_collider(), it.other()]), $change);
        }
    )*};
}

impl Behaviour<Game> for Meddler {
    hooks! {
        on_trigger_enter Overlap, true, 1;
        on_trigger_stay Overlap, true, 0;
        on_trigger_exit Overlap, true, -1;
        on_collision_enter Collision, false, 1;
        on_collision_stay Collision, false, 0;
        on_collision_exit Collision, false, -1;
    }

    fn update(&mut self, cx: &mut Object<Game>) {
        meddle_from(cx);
    }

    fn on_disable(&mut self, cx: &mut Object<Game>) {
        meddle_from(cx);
    }

    fn on_destroy(&mut self, cx: &mut Object<Game>) {
        assert!(self.0.values().all(|&count| count == 0), "an Enter without an Exit");
        meddle_from(cx);
    }
}

fn play(seed: u64) -> Vec<(ObjectId, Contact, i32)> {
    play_with(seed, |_| {})
}

/// `before` is called just before each frame.
fn play_with(
    seed: u64,
    mut before: impl FnMut(&mut PlayerLoop<Game>),
) -> Vec<(ObjectId, Contact, i32)> {
    let mut player = PlayerLoop::new(Game { seed, ..Game::default() });
    for frame in 0..30 {
        let seconds = player.with(|scene| {
            for _ in 0..if frame == 0 { 8 } else { frame % 2 } {
                let prefab = scene.game.prefab();
                let id = scene.spawn(prefab);
                scene.game.ids.push(id);
            }
            scene.game.fuel = 12;
            [0.007, 0.02, 0.045][scene.game.below(3)]
        });
        before(&mut player);
        player.frame(seconds);
    }
    player.quit();
    let reports: Vec<_> = player.take_panics().iter().map(ToString::to_string).collect();
    assert_eq!((reports, player.scene().game.open), (Vec::new(), 0));
    player.with(|scene| std::mem::take(&mut scene.game.trace))
}

#[test]
fn enter_and_exit_pair_whatever_the_hooks_do() {
    let config = Config {
        // An eighth of `PROPTEST_CASES`, as each is a whole game.
        cases: Config::default().cases.div_ceil(8),
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        assert!(!play(seed).is_empty());
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn the_same_meddling_gives_the_same_events() {
    (0..4).for_each(|seed| assert_eq!(play(seed), play(seed)));
}
