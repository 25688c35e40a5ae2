//! The behaviours that draw in OnGUI. With no window, they still hear input, and draw nothing.

mod dump_overlay;
mod hud;
mod loading_screen;
mod pause_menu;
pub(crate) mod status;

pub(crate) use dump_overlay::DumpOverlay;
pub(crate) use hud::Hud;
pub(crate) use loading_screen::LoadingScreen;
use meanwhile_scene::glam::Vec2;
use meanwhile_scene::render::{Canvas, GuiEvent, Rect};
pub(crate) use pause_menu::{Choice, PauseMenu};

use crate::art::palette::{Color, DUSK};
use crate::game::PlayerLoop;
use crate::window::Screen;

pub(crate) fn register(game: &mut PlayerLoop) {
    game.register_behaviour::<DumpOverlay>("dump overlay");
    game.register_behaviour::<Hud>("hud");
    game.register_behaviour::<LoadingScreen>("loading screen");
    game.register_behaviour::<PauseMenu>("pause menu");
}

pub(crate) fn centred(middle: Vec2, size: Vec2) -> Rect {
    Rect { min: (middle - size / 2.0).round(), size }
}

/// The size of each of the cutscene's two bands.
pub(crate) fn letterbox(screen: Vec2) -> Vec2 {
    screen.with_y((screen.y * 0.12).max(48.0).round())
}

/// The screen, if there is one and it is time to draw.
pub(crate) fn repaint<'a>(event: &GuiEvent, canvas: &'a mut Canvas) -> Option<&'a mut Screen> {
    canvas.painter().filter(|_| *event == GuiEvent::Repaint)
}

fn bar(screen: &mut Screen, area: Rect, share: f32, color: Color) {
    screen.fill(area, DUSK);
    screen.fill(Rect { size: area.size * Vec2::new(share, 1.0), ..area }, color);
}
