//! Follows the player in LateUpdate, when everything has moved, and tints the finished image.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::render::{Camera, Canvas};
use serde::{Deserialize, Serialize};

use super::{Boss, Cutscene, Health};
use crate::art::palette::{INK, ROSE, SKY};
use crate::game::{Game, Object, Prefab, position_of};
use crate::level::layer;
use crate::window::Screen;

const OFFSET: Vec3 = vec3(0.0, 17.0, 19.0);
/// From the boss, when the cutscene has zoomed all the way in.
const CLOSE_OFFSET: Vec3 = vec3(4.5, 3.2, 10.5);

#[derive(Serialize, Deserialize)]
pub(crate) struct FollowCamera {
    focus: Vec3,
}

impl FollowCamera {
    pub(crate) fn prefab() -> Prefab {
        let camera = Camera::perspective(0.66).with_range(5.0, 80.0);
        Prefab::new("camera")
            .camera(camera.with_layer_mask(1 << layer::SCENERY))
            .with(Self { focus: Vec3::ZERO })
    }
}

impl Behaviour<Game> for FollowCamera {
    fn late_update(&mut self, cx: &mut Object) {
        // Going only part of the way keeps the boss in sight.
        let goal = position_of(cx.scene, cx.scene.game.player).unwrap_or_default() * 0.35;
        self.focus = goal.lerp(self.focus, (-4.0 * cx.delta()).exp());
        let (boss, zoom) = (Boss::LAIR + Boss::HEART, Cutscene::zoom(cx.scene));
        cx.set_position((self.focus + OFFSET).lerp(boss + CLOSE_OFFSET, zoom));
        cx.look_at((self.focus + Vec3::NEG_Z).lerp(boss, zoom));
    }

    fn on_render_image(&mut self, cx: &mut Object, canvas: &mut Canvas) {
        let Some(screen) = canvas.painter::<Screen>() else { return };
        let is_hurt = Health::of(cx.scene, cx.scene.game.player).is_some_and(|it| it.is_flashing);
        screen.vignette(match (is_hurt, cx.game().is_slowed) {
            (true, _) => ROSE.with_w(0.4),
            (false, true) => SKY.with_w(0.55),
            (false, false) => INK.with_w(0.45),
        });
    }
}
