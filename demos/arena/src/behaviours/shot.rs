//! A projectile: a real body, which is destroyed when it hits someone or its time is up.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::Vec3;
use meanwhile_scene::physics::{Body, Collider, Collision};
use serde::{Deserialize, Serialize};

use super::{Health, Spark};
use crate::art::palette::{Color, EMBER, TEAL};
use crate::art::{Shape, part};
use crate::game::{Game, Object, Prefab};
use crate::level::layer;

#[derive(Serialize, Deserialize)]
pub(crate) struct Shot {
    lifetime: f32,
    color: Color,
}

impl Shot {
    /// The player's, which flies straight.
    pub(crate) fn dart(direction: Vec3) -> Prefab {
        let body =
            Body::dynamic().with_mass(0.1).with_gravity_scale(0.0).with_velocity(direction * 20.0);
        Self { lifetime: 1.0, color: TEAL }.prefab("dart", body, 0.4, layer::PLAYER)
    }

    /// The boss's, which falls and bounces.
    pub(crate) fn ember(velocity: Vec3) -> Prefab {
        let body = Body::dynamic().with_mass(0.5).with_velocity(velocity);
        Self { lifetime: 2.5, color: EMBER }.prefab("ember", body, 0.7, layer::BOSS)
    }

    fn prefab(self, name: &'static str, body: Body, size: f32, layer: u32) -> Prefab {
        part(name, Shape::Ball, self.color, Vec3::splat(size))
            .body(body.interpolated().continuous())
            .collider(
                Collider::sphere(0.5).with_bounciness(0.9).with_friction(0.0).with_layer(layer),
            )
            .with(self)
    }
}

impl Behaviour<Game> for Shot {
    fn awake(&mut self, cx: &mut Object) {
        cx.destroy_after(self.lifetime);
    }

    fn on_collision_enter(&mut self, cx: &mut Object, collision: &Collision) {
        if Health::strike(cx.scene, collision.other(), 1) {
            Spark::burst(cx.scene, cx.position(), self.color, 5);
            cx.destroy();
        }
    }
}
