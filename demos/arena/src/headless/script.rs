//! A player's input, written down. It reaches the game as a window's events would.

use meanwhile_scene::glam::{Vec2, Vec3};
use meanwhile_scene::input::{Button, InputEvent, Key};

use crate::game::{PlayerLoop, Scene, position_of};
use crate::gui::Choice;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Hold(Key),
    Release(Key),
    Tap(Key),
    /// Clicks where the object with this name is on the screen.
    Click(&'static str),
    Choose(Choice),
}

/// Each action comes just before the frame with its number.
const SCRIPT: &[(u64, Action)] = &[
    (448, Action::Hold(Key::Space)),
    (618, Action::Hold(Key::D)),
    (618, Action::Hold(Key::W)),
    (638, Action::Release(Key::W)),
    (673, Action::Release(Key::D)),
    (708, Action::Tap(Key::LeftShift)),
    (748, Action::Tap(Key::Tab)),
    (768, Action::Tap(Key::Escape)),
    (828, Action::Choose(Choice::Resume)),
    (848, Action::Tap(Key::Tab)),
    (968, Action::Click("east pylon")),
    (1228, Action::Click("west pylon")),
    (1488, Action::Release(Key::Space)),
    (1498, Action::Tap(Key::Enter)),
    // The second time, the cutscene is skipped.
    (1580, Action::Tap(Key::Enter)),
];

pub(super) fn actions_at(frame: u64) -> impl Iterator<Item = Action> {
    SCRIPT.iter().filter(move |(at, _)| *at == frame).map(|&(_, action)| action)
}

impl Action {
    pub(crate) fn perform(self, game: &mut PlayerLoop) {
        let events = match self {
            Self::Hold(key) => vec![InputEvent::KeyDown(key)],
            Self::Release(key) => vec![InputEvent::KeyUp(key)],
            Self::Tap(key) => vec![InputEvent::KeyDown(key), InputEvent::KeyUp(key)],
            Self::Click(name) => on_screen(game.scene(), name).map(click).unwrap_or_default(),
            Self::Choose(choice) => click(choice.middle(game.scene().input().screen_size())),
        };
        events.into_iter().for_each(|event| game.feed(event));
    }
}

fn click(point: Vec2) -> Vec<InputEvent> {
    let button = Button::Primary;
    vec![
        InputEvent::PointerMoved(point),
        InputEvent::ButtonDown(button),
        InputEvent::ButtonUp(button),
    ]
}

fn on_screen(scene: &Scene, name: &str) -> Option<Vec2> {
    let view = scene.look(scene.main_camera()?).ok()?.view().ok()?;
    view.world_to_screen_point(position_of(scene, scene.find_named(name))? + Vec3::Y)
}
