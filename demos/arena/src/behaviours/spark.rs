//! A speck that flies off and shrinks away. It is only for show, so it has no body.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::{Quat, Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::art::palette::Color;
use crate::art::{Shape, part};
use crate::game::{Game, Object, Scene};

const SIZE: f32 = 0.4;
/// In radians. Turning by it again and again spreads any number of things evenly.
const GOLDEN_ANGLE: f32 = 2.4;

#[derive(Serialize, Deserialize)]
pub(crate) struct Spark {
    velocity: Vec3,
    /// From 1 down to 0.
    life: f32,
}

impl Spark {
    pub(crate) fn burst(scene: &mut Scene, at: Vec3, color: Color, count: u8) {
        for index in (0..count).map(f32::from) {
            let turn = Quat::from_rotation_y(index * GOLDEN_ANGLE);
            let velocity = turn * vec3(2.5 + index * 0.15, 4.0 + index % 3.0, 0.0);
            let spark = part("spark", Shape::Gem, color, Vec3::splat(SIZE));
            scene.spawn(spark.at(at).rotated(turn).with(Self { velocity, life: 1.0 }));
        }
    }
}

impl Behaviour<Game> for Spark {
    fn update(&mut self, cx: &mut Object) {
        self.life -= 1.6 * cx.delta();
        self.velocity.y -= 16.0 * cx.delta();
        cx.translate(self.velocity * cx.delta());
        cx.set_local_scale(Vec3::splat(SIZE * self.life));
        if self.life <= 0.0 {
            cx.destroy();
        }
    }
}
