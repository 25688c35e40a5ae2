//! A crystal to click. It stuns the boss with a beam, and then has to recharge.

use meanwhile_scene::Behaviour;
use meanwhile_scene::durable::Routine;
use meanwhile_scene::glam::{Vec3, vec2, vec3};
use meanwhile_scene::physics::Collider;
use meanwhile_scene::render::{Canvas, GuiEvent};
use serde::{Deserialize, Serialize};

use super::Boss;
use crate::art::palette::{CREAM, DUSK, HAZE, INK, SKY};
use crate::art::{Shape, part, restyle};
use crate::game::{Game, Me, Object, PlayerLoop, Prefab, position_of};
use crate::gui::centred;
use crate::window::{Screen, Text};

const CRYSTAL: Vec3 = vec3(0.0, 2.15, 0.0);
const RECHARGE_TIME: f32 = 9.0;

const DISCHARGE: Routine = Routine::new("discharge", 1);

#[derive(Serialize, Deserialize)]
pub(crate) struct Pylon {
    is_charged: bool,
    is_hovered: bool,
    beam_width: f32,
}

impl Pylon {
    pub(super) fn register(game: &mut PlayerLoop) {
        game.register_behaviour::<Self>("pylon");
        game.register_routine(DISCHARGE, Self::discharge);
    }

    pub(crate) fn prefab(name: &'static str) -> Prefab {
        Prefab::new(name)
            .collider(Collider::capsule(0.8, 3.8).with_offset(Vec3::Y * 1.3))
            // The camera is always moving, so the pointer gets a generous target.
            .collider(Collider::sphere(1.8).with_offset(CRYSTAL).trigger())
            .with(Self { is_charged: true, is_hovered: false, beam_width: 0.0 })
            .child(part("base", Shape::Column, HAZE, vec3(1.7, 0.4, 1.7)).at(Vec3::Y * 0.28))
            .child(part("stem", Shape::Column, HAZE, vec3(1.0, 0.5, 1.0)).at(Vec3::Y * 0.8))
            .child(part("crystal", Shape::Gem, SKY, vec3(1.3, 2.0, 1.3)).at(CRYSTAL))
    }

    async fn discharge(me: Me<Self>, (): ()) {
        me.tween(0.6, |t| t * t, |pylon, _, t| pylon.beam_width = 0.5 * (1.0 - t)).await;
        let refill = |t: f32| t.powi(3);
        me.tween(RECHARGE_TIME, refill, |_, cx, t| {
            restyle(cx, "crystal", |look| look.color = DUSK.lerp(SKY, t));
        })
        .await;
        me.with(|pylon, _| pylon.is_charged = true);
    }
}

impl Behaviour<Game> for Pylon {
    /// Early, so that the rest of the GUI paints over its label.
    fn execution_order(&self) -> i32 {
        -1
    }

    fn on_mouse_enter(&mut self, _: &mut Object) {
        self.is_hovered = true;
    }

    fn on_mouse_exit(&mut self, _: &mut Object) {
        self.is_hovered = false;
    }

    fn on_mouse_down(&mut self, cx: &mut Object) {
        if self.is_charged && cx.game().is_playing() && Boss::stun(cx.scene) {
            self.is_charged = false;
            let event = format!("{}: clicked", cx.name());
            cx.game().log(event);
            cx.start_routine(DISCHARGE, ());
        }
    }

    fn update(&mut self, cx: &mut Object) {
        let glow = if self.is_hovered && self.is_charged { 0.45 } else { 0.0 };
        restyle(cx, "crystal", |look| look.glow = glow);
    }

    fn on_render_object(&mut self, cx: &mut Object, canvas: &mut Canvas) {
        if self.beam_width > 0.0
            && let Some(boss) = position_of(cx.scene, cx.scene.game.boss)
            && let Some(screen) = canvas.painter::<Screen>()
        {
            let (from, to) = (cx.position() + CRYSTAL, boss + Boss::HEART);
            screen.ribbon(from, to, self.beam_width, SKY);
            screen.ribbon(from + Vec3::Y * 0.02, to + Vec3::Y * 0.02, self.beam_width * 0.4, CREAM);
        }
    }

    fn on_gui(&mut self, cx: &mut Object, event: &GuiEvent, canvas: &mut Canvas) {
        let above = cx.position() + Vec3::Y * 4.0;
        if *event == GuiEvent::Repaint
            && self.is_charged
            && cx.game().is_playing()
            && let Some(point) = canvas.view().and_then(|view| view.world_to_screen_point(above))
            && let Some(screen) = canvas.painter::<Screen>()
        {
            screen.fill(centred(point, vec2(104.0, 20.0)), INK.with_w(0.75));
            screen.label("click to stun", point, Text::Small, CREAM);
        }
    }
}
