//! The input is the host's, and is put back only on request.

use meanwhile_scene::Behaviour;
use meanwhile_scene::glam::vec2;
use meanwhile_scene::input::{Button, InputEvent, Key};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Serialize, Deserialize)]
struct Listener(Key, Button);

fn describe(scene: &Scene, key: Key, button: Button) -> String {
    let it = scene.input();
    let marks = |all: [bool; 3]| String::from_iter(all.map(|it| if it { 'x' } else { '-' }));
    let keys = marks([it.key_pressed(key), it.key_held(key), it.key_released(key)]);
    let buttons =
        marks([it.button_pressed(button), it.button_held(button), it.button_released(button)]);
    let pointer = it.pointer().map_or("away".to_owned(), |it| it.to_string());
    format!(
        "{keys} {buttons} {pointer} {} {} {}",
        it.pointer_delta(),
        it.scroll(),
        it.screen_size()
    )
}

impl Behaviour<Log> for Listener {
    fn update(&mut self, cx: &mut Object) {
        let line = describe(cx.scene, self.0, self.1);
        cx.game().push(line);
    }
}

fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Listener>("listener");
}

const KEY: Key = Key::Other(7);

fn before(player: &mut PlayerLoop, frame: u32) {
    use InputEvent::*;
    let events = match frame {
        1 => vec![KeyDown(KEY), PointerMoved(vec2(1.0, 2.0)), Resized(vec2(80.0, 60.0))],
        2 => {
            vec![ButtonDown(Button::Middle), PointerMoved(vec2(4.0, 4.0)), Scrolled(vec2(0.0, 1.0))]
        }
        4 => vec![KeyUp(KEY), PointerLeft],
        _ => vec![],
    };
    events.into_iter().for_each(|it| player.feed(it));
    if frame == 1 {
        player.with(|scene| scene.spawn(Prefab::new("ear").with(Listener(KEY, Button::Middle))));
    }
}

#[test]
fn held_keys_and_events_that_are_not_yet_seen_come_back() {
    assert_eq!(
        survives_saves(register, (5, STEP), before),
        [
            "1 xx- --- [1, 2] [0, 0] [0, 0] [80, 60]",
            "2 -x- xx- [4, 4] [3, 2] [0, 1] [80, 60]",
            "3 -x- -x- [4, 4] [0, 0] [0, 0] [80, 60]",
            "4 --x -x- away [0, 0] [0, 0] [80, 60]",
            "5 --- -x- away [0, 0] [0, 0] [80, 60]",
        ]
    );
}

#[test]
fn a_load_keeps_the_host_s_input_until_it_asks() {
    let (mut saved, mut host) = (game(register), game(register));
    for frame in 1..=2 {
        before(&mut saved, frame);
        play(&mut saved, 1);
    }
    host.feed(InputEvent::KeyDown(Key::A));
    play(&mut host, 1);
    let save = saved.save().unwrap();
    let state = |it: &PlayerLoop| describe(it.scene(), KEY, Button::Middle);

    host.load(&save).unwrap();
    assert!(host.scene().input().key_held(Key::A));
    assert_eq!(state(&host), "--- --- away [0, 0] [0, 0] [1280, 720]");
    host.load_input(&save).unwrap();
    assert!(!host.scene().input().key_held(Key::A));
    assert_eq!(state(&host), "-x- xx- [4, 4] [3, 2] [0, 1] [80, 60]");
}
