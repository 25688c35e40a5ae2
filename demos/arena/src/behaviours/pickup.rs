//! A trigger that heals the player, and then grows back.

use meanwhile_scene::Behaviour;
use meanwhile_scene::animation::{Clip, Track};
use meanwhile_scene::durable::Routine;
use meanwhile_scene::glam::{Quat, Vec3, vec3};
use meanwhile_scene::physics::{Collider, Overlap};
use serde::{Deserialize, Serialize};

use super::{Health, Player, Spark};
use crate::art::palette::{CREAM, LEAF};
use crate::art::{Shape, part};
use crate::game::{Game, Me, Object, PlayerLoop, Prefab};
use crate::level::layer;

const SIZE: Vec3 = vec3(0.85, 1.1, 0.85);
const REGROWTH_TIME: f32 = 8.0;

const REGROW: Routine = Routine::new("regrow", 1);

#[derive(Serialize, Deserialize)]
pub(crate) struct Pickup {
    is_ripe: bool,
}

impl Pickup {
    pub(super) fn register(game: &mut PlayerLoop) {
        game.register_behaviour::<Self>("pickup");
        game.register_routine(REGROW, Self::regrow);
    }

    pub(crate) fn prefab() -> Prefab {
        Prefab::new("pickup")
            .collider(
                Collider::sphere(0.8)
                    .with_offset(Vec3::Y * 0.8)
                    .trigger()
                    .with_layer(layer::UNSEEN),
            )
            .with(Self { is_ripe: true })
            .child(part("pad", Shape::Column, CREAM, vec3(1.3, 0.12, 1.3)).at(Vec3::Y * 0.14))
            .child(part("fruit", Shape::Gem, LEAF, SIZE).at(Vec3::Y))
    }

    async fn regrow(me: Me<Self>, (): ()) {
        me.with(|_, cx| Self::resize(cx, 0.0));
        me.sleep(REGROWTH_TIME).await;
        me.tween(0.4, |t| t * (2.0 - t), |_, cx, t| Self::resize(cx, t)).await;
        me.with(|pickup, _| pickup.is_ripe = true);
    }

    fn resize(cx: &mut Object, share: f32) {
        if let Some(mut fruit) = cx.child("fruit") {
            fruit.set_active(share > 0.0);
            fruit.set_local_scale(SIZE * share);
        }
    }
}

impl Behaviour<Game> for Pickup {
    fn start(&mut self, cx: &mut Object) {
        let bob =
            Track::position([(0.0, 1.0), (1.0, 1.3), (2.0, 1.0)].map(|(t, y)| (t, Vec3::Y * y)));
        let turned = |t: f32| (t, Quat::from_rotation_y(t * std::f32::consts::FRAC_PI_2));
        let spin = Track::rotation([0.0, 1.0, 2.0].map(turned));
        let clip = Clip::new("hover", [bob.on("fruit"), spin.on("fruit")]);
        cx.play(&clip.expect("its keys are in order").looping());
    }

    fn on_trigger_enter(&mut self, cx: &mut Object, overlap: &Overlap) {
        let Ok(mut other) = cx.scene.object(overlap.other()) else { return };
        let heal = |health: &mut Health, cx: &mut Object| health.heal(cx, 2);
        if self.is_ripe && other.has::<Player>() && other.with(heal) == Ok(true) {
            self.is_ripe = false;
            Spark::burst(cx.scene, cx.position() + Vec3::Y, LEAF, 8);
            cx.start_routine(REGROW, ());
        }
    }

    // The player may be hurt, or the fruit grow back, while the player stands here.
    fn on_trigger_stay(&mut self, cx: &mut Object, overlap: &Overlap) {
        self.on_trigger_enter(cx, overlap);
    }
}
