//! Turns the window's events into the scene's, in the order they came.

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::window::{screen_dpi_scale, screen_height, screen_width};
use meanwhile_scene::glam::vec2;
use meanwhile_scene::input::{Button, InputEvent, Key};

use crate::game::PlayerLoop;

const KEYS: [(KeyCode, Key); 17] = [
    (KeyCode::W, Key::W),
    (KeyCode::A, Key::A),
    (KeyCode::S, Key::S),
    (KeyCode::D, Key::D),
    (KeyCode::Up, Key::Up),
    (KeyCode::Left, Key::Left),
    (KeyCode::Down, Key::Down),
    (KeyCode::Right, Key::Right),
    (KeyCode::Space, Key::Space),
    (KeyCode::LeftShift, Key::LeftShift),
    (KeyCode::RightShift, Key::RightShift),
    (KeyCode::Tab, Key::Tab),
    (KeyCode::Escape, Key::Escape),
    (KeyCode::Enter, Key::Enter),
    (KeyCode::R, Key::R),
    (KeyCode::F5, Key::F5),
    (KeyCode::F9, Key::F9),
];

pub(super) struct Feed {
    subscriber: usize,
}

impl Feed {
    pub(super) fn new() -> Self {
        Self { subscriber: register_input_subscriber() }
    }

    pub(super) fn pass_to(&self, game: &mut PlayerLoop) {
        let size = vec2(screen_width(), screen_height());
        if size != game.scene().input().screen_size() {
            game.feed(InputEvent::Resized(size));
        }
        repeat_all_miniquad_input(&mut Relay { game, scale: screen_dpi_scale() }, self.subscriber);
    }
}

struct Relay<'a> {
    game: &'a mut PlayerLoop,
    /// Events come in the display's pixels, and all else is in units of this many.
    scale: f32,
}

impl Relay<'_> {
    fn key(&mut self, code: KeyCode, event: fn(Key) -> InputEvent) {
        if let Some(&(_, key)) = KEYS.iter().find(|(it, _)| *it == code) {
            self.game.feed(event(key));
        }
    }
}

impl EventHandler for Relay<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, _: bool) {
        self.key(code, InputEvent::KeyDown);
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.key(code, InputEvent::KeyUp);
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.game.feed(InputEvent::PointerMoved(vec2(x, y) / self.scale));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            self.mouse_motion_event(x, y);
            self.game.feed(InputEvent::ButtonDown(Button::Primary));
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        if button == MouseButton::Left {
            self.game.feed(InputEvent::ButtonUp(Button::Primary));
        }
    }

    // Losing the focus comes this way too.
    fn window_minimized_event(&mut self) {
        self.game.set_application_focused(false);
    }

    fn window_restored_event(&mut self) {
        self.game.set_application_focused(true);
    }
}

#[cfg(test)]
fn relay(game: &mut PlayerLoop) -> Relay<'_> {
    Relay { game, scale: 1.5 }
}

#[test]
fn a_click_at_144_dpi_lands_where_the_pointer_is_drawn() {
    let mut game = crate::level::new_game();
    relay(&mut game).mouse_button_down_event(MouseButton::Left, 960.0, 300.0);
    game.frame(0.02);
    assert_eq!(game.scene().input().pointer(), Some(vec2(640.0, 200.0)));
}

#[test]
fn minimising_the_window_releases_the_keys() {
    let mut game = crate::level::new_game();
    relay(&mut game).key_down_event(KeyCode::W, KeyMods::default(), false);
    game.frame(0.02);
    assert!(game.scene().input().key_held(Key::W));
    relay(&mut game).window_minimized_event();
    game.frame(0.02);
    assert!(!game.scene().input().key_held(Key::W));
}
