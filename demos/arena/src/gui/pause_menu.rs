//! Stops game time, and keeps the pointer from the world while it is open.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::{Vec2, vec2};
use meanwhile_scene::input::{Button, InputEvent, Key};
use meanwhile_scene::render::{Canvas, GuiEvent, Rect};
use serde::{Deserialize, Serialize};

use super::centred;
use crate::art::palette::{CREAM, DUSK, GOLD, INK};
use crate::game::{Game, Object, Stage};
use crate::window::{Screen, Text};

#[derive(Serialize, Deserialize)]
pub(crate) struct PauseMenu;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Choice {
    Resume,
    Restart,
    Quit,
}

impl Choice {
    const ALL: [Self; 3] = [Self::Resume, Self::Restart, Self::Quit];

    pub(crate) fn middle(self, screen_size: Vec2) -> Vec2 {
        screen_size / 2.0 + vec2(0.0, f32::from(self as u8) * 60.0 - 20.0)
    }

    fn area(self, screen_size: Vec2) -> Rect {
        centred(self.middle(screen_size), vec2(260.0, 48.0))
    }
}

impl Behaviour<Game> for PauseMenu {
    fn update(&mut self, cx: &mut Object) {
        if cx.scene.input().key_pressed(Key::Escape) {
            set_open(cx, !cx.scene.game.is_paused);
        }
    }

    fn on_application_focus(&mut self, cx: &mut Object, is_focused: bool) {
        if !is_focused {
            set_open(cx, true);
        }
    }

    fn on_gui(&mut self, cx: &mut Object, event: &GuiEvent, canvas: &mut Canvas) {
        if !cx.game().is_paused {
            return;
        }
        let (size, pointer) = (cx.scene.input().screen_size(), canvas.pointer());
        let is_hovered = |it: &Choice| pointer.is_some_and(|point| it.area(size).contains(point));
        let hovered = Choice::ALL.into_iter().find(is_hovered);
        match event {
            GuiEvent::Input(InputEvent::ButtonDown(Button::Primary)) => {
                canvas.use_event();
                if let Some(choice) = hovered {
                    choose(cx, choice);
                }
            }
            GuiEvent::Input(InputEvent::PointerMoved(_) | InputEvent::KeyDown(Key::Enter)) => {
                canvas.use_event();
            }
            GuiEvent::Repaint => {
                if let Some(screen) = canvas.painter() {
                    draw(screen, size, hovered);
                }
            }
            _ => {}
        }
    }
}

fn choose(cx: &mut Object, choice: Choice) {
    set_open(cx, false);
    match choice {
        Choice::Resume => {}
        Choice::Restart => cx.game().wants_restart = cx.game().stage != Stage::Loading,
        Choice::Quit => cx.scene.request_quit(),
    }
}

fn set_open(cx: &mut Object, is_open: bool) {
    let game = cx.game();
    if game.is_paused != is_open {
        game.is_paused = is_open;
        game.log(if is_open { "menu: paused" } else { "menu: resumed" });
        cx.scene.set_time_scale(cx.scene.game.time_scale());
    }
}

fn draw(screen: &mut Screen, size: Vec2, hovered: Option<Choice>) {
    screen.fill(Rect { min: Vec2::ZERO, size }, INK.with_w(0.55));
    screen.fill(centred(size / 2.0, vec2(324.0, 312.0)), INK);
    screen.label("PAUSED", size / 2.0 - vec2(0.0, 100.0), Text::Large, CREAM);
    for choice in Choice::ALL {
        let (back, front) = if hovered == Some(choice) { (GOLD, INK) } else { (DUSK, CREAM) };
        screen.fill(choice.area(size), back);
        screen.label(&format!("{choice:?}"), choice.middle(size), Text::Medium, front);
    }
}
