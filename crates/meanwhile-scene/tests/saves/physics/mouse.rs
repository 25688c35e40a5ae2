//! What the pointer is over, and what it has pressed.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::{Vec3, vec2};
use meanwhile_scene::input::Button::Primary;
use meanwhile_scene::input::InputEvent::{ButtonDown, ButtonUp, PointerLeft, PointerMoved};
use meanwhile_scene::physics::Collider;
use meanwhile_scene::render::Camera;
use serde::{Deserialize, Serialize};

use super::part::foreign;
use crate::support::{Log, Object, PlayerLoop, Prefab, STEP, game, play, say, survives_saves};

#[derive(Serialize, Deserialize)]
struct Knob;

macro_rules! hooks {
    ($($hook:ident)*) => {$(
        fn $hook(&mut self, cx: &mut Object) {
            say(cx, stringify!($hook).trim_start_matches("on_mouse_"));
        }
    )*};
}

impl Behaviour<Log> for Knob {
    hooks!(on_mouse_enter on_mouse_exit on_mouse_down on_mouse_drag on_mouse_up_as_button on_mouse_up);
}

fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Knob>("knob");
}

fn script(player: &mut PlayerLoop, frame: u32) {
    match frame {
        1 => player.with(|scene| {
            scene.spawn(Prefab::new("eye").camera(Camera::perspective(1.0)));
            scene.spawn(
                Prefab::new("knob").at(Vec3::Z * -5.0).collider(Collider::sphere(1.0)).with(Knob),
            );
        }),
        2 => player.feed(PointerMoved(vec2(640.0, 360.0))),
        3 => player.feed(ButtonDown(Primary)),
        5 => player.feed(ButtonUp(Primary)),
        7 => player.feed(PointerLeft),
        _ => {}
    }
}

#[test]
fn a_hover_and_a_press_go_on() {
    assert_eq!(
        survives_saves(register, (8, STEP), script),
        [
            "2 knob: enter",
            "3 knob: down",
            "4 knob: drag",
            "5 knob: up_as_button",
            "5 knob: up",
            "7 knob: exit"
        ]
    );
}

#[test]
fn they_end_if_the_host_has_let_go_since() {
    let mut player = game(register);
    for frame in 1..=3 {
        script(&mut player, frame);
        play(&mut player, 1);
    }
    let save = player.save().unwrap();
    for save in [foreign(&save), save] {
        let mut later = game(register);
        later.load(&save).unwrap();
        assert_eq!(play(&mut later, 2), ["4 knob: up", "4 knob: exit"]);
    }
}
