//! Shift slows the whole game for a moment, and then has to recharge.

use meanwhile_scene::Behaviour;
use meanwhile_scene::durable::{Routine, Turn};
use meanwhile_scene::input::Key;
use serde::{Deserialize, Serialize};

use crate::game::{Game, Me, Object, PlayerLoop, Stage};

/// Both are in game time, so they stand still in a pause.
const LENGTH: f32 = 0.75;
const RECHARGE_TIME: f32 = 4.0;

const RUN: Routine = Routine::new("slow motion", 1);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SlowMotion {
    /// From 0 to 1.
    pub(crate) charge: f32,
}

impl Behaviour<Game> for SlowMotion {
    fn start(&mut self, cx: &mut Object) {
        cx.start_routine(RUN, ());
    }
}

impl SlowMotion {
    pub(super) fn register(game: &mut PlayerLoop) {
        game.register_behaviour::<Self>("slow motion");
        game.register_routine(RUN, Self::run);
    }

    async fn run(me: Me<Self>, (): ()) {
        me.checkpoint((), async |()| {
            me.with(|it, _| it.charge = 1.0);
            me.until(|_, cx| cx.game().is_playing() && is_shift_pressed(cx)).await;
            // Whichever way the fight ends, the next one begins at full speed and charge.
            me.race((Self::spend(me), me.until(|_, cx| cx.game().stage == Stage::Loading))).await;
            Turn::Again(())
        })
        .await
    }

    async fn spend(me: Me<Self>) {
        me.with(|_, cx| set_slowed(cx, true));
        let slowed = me.defer(|_, cx| set_slowed(cx, false));
        me.tween(LENGTH, |t| t, |it, _, t| it.charge = 1.0 - t).await;
        drop(slowed);
        me.tween(RECHARGE_TIME, |t| t, |it, _, t| it.charge = t).await;
    }
}

fn is_shift_pressed(cx: &Object) -> bool {
    [Key::LeftShift, Key::RightShift].into_iter().any(|key| cx.scene.input().key_pressed(key))
}

fn set_slowed(cx: &mut Object, is_slowed: bool) {
    cx.game().is_slowed = is_slowed;
    cx.game().log(if is_slowed { "slow motion: on" } else { "slow motion: off" });
    cx.scene.set_time_scale(cx.scene.game.time_scale());
}
