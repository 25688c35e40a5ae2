//! Running, jumping and throwing.

use meanwhile_scene::animation::{Clip, Track};
use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::input::Key;
use meanwhile_scene::physics::{Character, Collider, Movement};
use meanwhile_scene::{Behaviour, Object, PlayerLoop, Prefab};
use serde::{Deserialize, Serialize};

use super::{combat, report};

const RUN_SPEED: f32 = 6.0;
const JUMP_SPEED: f32 = 9.0;
const GRAVITY: f32 = 20.0;

pub(super) fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Hero>("hero");
}

/// Its feet are at its origin.
pub(super) fn prefab() -> Prefab {
    let tracks = [
        Track::position([(0.0, Vec3::Y), (0.2, vec3(0.6, 1.6, 0.0)), (0.4, Vec3::Y)]).on("hand"),
        Track::events([(0.2, "release")]),
    ];
    let throw = Clip::new("throw", tracks).expect("its keys are in order");
    Prefab::new("hero")
        .collider(Collider::capsule(0.4, 1.8).with_offset(Vec3::Y * 0.9))
        .character(Character::new())
        .child(Prefab::new("hand").at(Vec3::Y))
        .with(Hero { throw, rise: 0.0, wants_to_jump: false, ground: None, is_blocked: false })
}

#[derive(Serialize, Deserialize)]
struct Hero {
    throw: Clip,
    /// Its speed upwards.
    rise: f32,
    wants_to_jump: bool,
    /// The name of what it stands on.
    ground: Option<String>,
    is_blocked: bool,
}

impl Behaviour for Hero {
    // Presses are read here, as a frame may have no fixed step.
    fn update(&mut self, cx: &mut Object) {
        self.wants_to_jump |= cx.scene.input().key_pressed(Key::Space);
        if cx.scene.input().key_pressed(Key::X) {
            cx.play(&self.throw);
        }
    }

    fn fixed_update(&mut self, cx: &mut Object) {
        if std::mem::take(&mut self.wants_to_jump) && cx.is_grounded() {
            self.rise = JUMP_SPEED;
            report(cx, "jumps");
        }
        self.rise -= GRAVITY * cx.delta();
        let run = cx.scene.input().axis(Key::Left, Key::Right) * RUN_SPEED;
        let movement = cx.move_character(vec3(run, self.rise, 0.0) * cx.delta());
        if cx.is_grounded() || movement.hit_ceiling() {
            self.rise = 0.0;
        }
        self.narrate(cx, &movement);
    }

    fn on_clip_event(&mut self, cx: &mut Object, name: &str) {
        if let ("release", Some(hand)) = (name, cx.child("hand").map(|it| it.position())) {
            let (hero, bomb) =
                (cx.id(), cx.scene.spawn(combat::bomb(vec3(7.0, 1.0, 0.0)).at(hand)));
            cx.scene.set_objects_collide(hero, bomb, false);
            report(cx, "throws a bomb");
        }
    }
}

impl Hero {
    fn narrate(&mut self, cx: &Object, movement: &Movement) {
        if movement.hit_wall() && !self.is_blocked {
            report(cx, "is stopped by a wall");
        }
        self.is_blocked = movement.hit_wall();
        let ground = movement.ground().and_then(|it| cx.scene.look(it.object()).ok());
        let ground = ground.map(|it| it.name().to_owned());
        if let Some(name) = ground.as_ref().filter(|_| ground != self.ground) {
            report(cx, &format!("is on the {name}"));
        }
        self.ground = ground;
    }
}
