//! Reads the keys in Update, and moves a body in FixedUpdate.

use meanwhile_scene::Behaviour;
use meanwhile_scene::durable::{Routine, Turn};
use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::input::Key;
use meanwhile_scene::physics::{Body, Collider};
use serde::{Deserialize, Serialize};

use super::{Health, Shot, Spark};
use crate::art::palette::{CREAM, INK, TEAL};
use crate::art::{Shape, part};
use crate::game::{Game, Me, Object, PlayerLoop, Prefab, Stage, heading};
use crate::level::layer;

const SPEED: f32 = 7.0;
const RELOAD_TIME: f32 = 0.3;

const SHOOT: Routine = Routine::new("shoot", 1);
const DIE: Routine = Routine::new("die", 1);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Player {
    steering: Vec3,
}

impl Player {
    pub(super) fn register(game: &mut PlayerLoop) {
        game.register_behaviour::<Self>("player");
        game.register_routine(SHOOT, Self::shoot);
        game.register_routine(DIE, Self::die);
    }

    pub(crate) fn prefab() -> Prefab {
        let body = Body::dynamic().with_mass(4.0).with_locked_position([false, true, false]);
        let model = Prefab::new("model")
            .child(part("skin", Shape::Ball, TEAL, vec3(1.1, 1.1, 1.1)).at(Vec3::Y * 0.6))
            .child(part("head", Shape::Ball, CREAM, Vec3::splat(0.72)).at(Vec3::Y * 1.4))
            .child(part("skin", Shape::Gem, TEAL, vec3(0.45, 0.6, 0.45)).at(Vec3::Y * 1.85))
            .child(part("wand", Shape::Gem, INK, vec3(0.25, 0.25, 1.3)).at(vec3(0.55, 0.8, -0.5)));
        Prefab::new("player")
            .body(body.with_locked_rotation([true; 3]).interpolated())
            .collider(
                Collider::capsule(0.5, 1.6).with_offset(Vec3::Y * 0.9).with_layer(layer::PLAYER),
            )
            .with(Self::default())
            .with(Health::new(6, 0.8))
            .child(model)
    }

    async fn shoot(me: Me<Self>, (): ()) {
        me.checkpoint((), async |()| {
            me.until(|_, cx| cx.game().is_playing() && cx.scene.input().key_held(Key::Space)).await;
            me.with(|_, cx| {
                let aim = heading(cx, cx.scene.game.boss);
                cx.scene.spawn(Shot::dart(aim).at(cx.position() + aim + Vec3::Y * 0.9));
            });
            me.sleep(RELOAD_TIME).await;
            Turn::Again(())
        })
        .await
    }

    async fn die(me: Me<Self>, (): ()) {
        me.until(|_, cx| cx.get::<Health>().is_ok_and(Health::is_spent)).await;
        me.with(|_, cx| {
            Spark::burst(cx.scene, cx.position() + Vec3::Y, TEAL, 20);
            cx.destroy();
        });
    }
}

impl Behaviour<Game> for Player {
    fn awake(&mut self, cx: &mut Object) {
        cx.game().player = Some(cx.id());
    }

    fn start(&mut self, cx: &mut Object) {
        cx.start_routine(SHOOT, ());
        cx.start_routine(DIE, ());
    }

    fn update(&mut self, cx: &mut Object) {
        if cx.game().stage == Stage::Cutscene {
            return;
        }
        let input = cx.scene.input();
        let across = input.axis(Key::A, Key::D) + input.axis(Key::Left, Key::Right);
        let down = input.axis(Key::W, Key::S) + input.axis(Key::Up, Key::Down);
        self.steering = vec3(across, 0.0, down).normalize_or_zero();

        let ahead = cx.position() + heading(cx, cx.scene.game.boss);
        if let Some(mut model) = cx.child("model") {
            model.look_at(ahead);
        }
    }

    fn fixed_update(&mut self, cx: &mut Object) {
        if let Ok(mut body) = cx.body_mut() {
            body.set_velocity(body.velocity().lerp(self.steering * SPEED, 0.2));
        }
    }
}
