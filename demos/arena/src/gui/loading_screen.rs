//! A bar that follows a background load.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::vec2;
use meanwhile_scene::render::{Canvas, GuiEvent, Rect};
use serde::{Deserialize, Serialize};

use super::{bar, centred, repaint};
use crate::art::palette::{CREAM, GOLD, HAZE, INK};
use crate::game::{Game, Object};
use crate::window::Text;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LoadingScreen {
    /// In real seconds.
    age: f32,
}

impl LoadingScreen {
    /// It stays for at least this long, so that it does not flicker by.
    pub(crate) const SHORTEST_TIME: f32 = 0.75;
}

impl Behaviour<Game> for LoadingScreen {
    fn update(&mut self, cx: &mut Object) {
        let is_shown = cx.game().loading.is_some();
        self.age = if is_shown { self.age + cx.scene.time().delta_real } else { 0.0 };
    }

    fn on_gui(&mut self, cx: &mut Object, event: &GuiEvent, canvas: &mut Canvas) {
        let (Some(loading), Some(screen)) = (&cx.game().loading, repaint(event, canvas)) else {
            return;
        };
        let shown = loading.progress().min(self.age / Self::SHORTEST_TIME);
        let size = cx.scene.input().screen_size();
        let middle = size / 2.0;
        screen.fill(Rect::new(0.0, 0.0, size.x, size.y), INK);
        screen.label("ARENA", middle - vec2(0.0, 56.0), Text::Large, CREAM);
        bar(screen, centred(middle, vec2(360.0, 12.0)), shown, GOLD);
        let caption = format!("Laying the stones: {:3.0}%", shown * 100.0);
        screen.label(&caption, middle + vec2(0.0, 30.0), Text::Small, HAZE);
    }
}
