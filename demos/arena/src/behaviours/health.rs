//! Hit points, which other behaviours reach by type.

use meanwhile_scene::durable::Routine;
use meanwhile_scene::{Behaviour, ObjectId};
use serde::{Deserialize, Serialize};

use crate::art::restyle;
use crate::game::{Game, Me, Object, PlayerLoop, Scene};

const FLASH: Routine = Routine::new("flash", 1);

#[derive(Serialize, Deserialize)]
pub(crate) struct Health {
    pub(crate) points: u32,
    pub(crate) full: u32,
    /// For this many seconds after a hit, it flashes and cannot be hurt.
    grace: f32,
    pub(crate) is_flashing: bool,
}

impl Behaviour<Game> for Health {}

impl Health {
    pub(super) fn register(game: &mut PlayerLoop) {
        game.register_behaviour::<Self>("health");
        game.register_routine(FLASH, Self::flash);
    }

    pub(crate) fn new(full: u32, grace: f32) -> Self {
        Self { points: full, full, grace, is_flashing: false }
    }

    pub(crate) fn of(scene: &Scene, id: Option<ObjectId>) -> Option<&Self> {
        scene.get(id?).ok()
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.points == 0
    }

    /// Returns whether the target has any health to hurt.
    pub(crate) fn strike(scene: &mut Scene, target: ObjectId, damage: u32) -> bool {
        let hurt = |health: &mut Self, cx: &mut Object| health.hurt(cx, damage);
        scene.object(target).and_then(|mut target| target.with(hurt)).is_ok()
    }

    /// Returns whether there was anything to heal.
    pub(crate) fn heal(&mut self, cx: &mut Object, points: u32) -> bool {
        let is_wounded = (1..self.full).contains(&self.points);
        if is_wounded {
            self.set(cx, "healed", (self.points + points).min(self.full));
        }
        is_wounded
    }

    fn hurt(&mut self, cx: &mut Object, damage: u32) {
        if !self.is_flashing && !self.is_spent() {
            self.set(cx, "hit", self.points.saturating_sub(damage));
            self.is_flashing = true;
            cx.start_routine(FLASH, ());
        }
    }

    fn set(&mut self, cx: &mut Object, why: &str, points: u32) {
        self.points = points;
        let event = format!("{}: {why}, {points} of {}", cx.name(), self.full);
        cx.game().log(event);
    }

    async fn flash(me: Me<Self>, (): ()) {
        let _over = me.defer(|health, _| health.is_flashing = false);
        let grace = me.with(|health, _| health.grace);
        me.tween(grace, |t| t, |_, cx, t| restyle(cx, "skin", |look| look.glow = 0.65 * (1.0 - t)))
            .await;
    }
}
