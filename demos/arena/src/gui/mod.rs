//! The behaviours that draw in OnGUI. With no window, they still hear input, and draw nothing.

mod dump_overlay;
mod hud;
mod loading_screen;
mod pause_menu;

pub(crate) use dump_overlay::DumpOverlay;
pub(crate) use hud::Hud;
pub(crate) use loading_screen::LoadingScreen;
use meanwhile_scene::glam::Vec2;
use meanwhile_scene::render::{Canvas, GuiEvent, Rect};
pub(crate) use pause_menu::{Choice, PauseMenu};

use crate::art::palette::{Color, DUSK};
use crate::window::Screen;

pub(crate) fn centred(middle: Vec2, size: Vec2) -> Rect {
    Rect { min: (middle - size / 2.0).round(), size }
}

/// The screen, if there is one and it is time to draw.
fn repaint<'a>(event: &GuiEvent, canvas: &'a mut Canvas) -> Option<&'a mut Screen> {
    canvas.painter().filter(|_| *event == GuiEvent::Repaint)
}

fn bar(screen: &mut Screen, area: Rect, share: f32, color: Color) {
    screen.fill(area, DUSK);
    screen.fill(Rect { size: area.size * Vec2::new(share, 1.0), ..area }, color);
}
