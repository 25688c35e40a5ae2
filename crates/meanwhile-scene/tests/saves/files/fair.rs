//! A small game with something in every part of a save. A kept file depends on its names and its bodies.

use meanwhile::machine::{self, Blueprint, Next};
use meanwhile_scene::animation::{Clip, Playback, Track};
use meanwhile_scene::durable::{Routine, SceneSave, Turn};
use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::input::{InputEvent, Key};
use meanwhile_scene::physics::{Body, Collider, Collision, Joint, Overlap};
use meanwhile_scene::render::{Bounds, Camera, Renderer};
use meanwhile_scene::{Behaviour, ObjectId};
use serde::{Deserialize, Serialize};

use crate::life::on;
use crate::support::*;

/// What happens in the twelve frames after the save.
pub(super) const REST: [&str; 8] = [
    "3 late: starts",
    "3 early: goes after []",
    "5 diver: leaves",
    "7 diver: lands",
    "7 star: bow",
    r#"8 juggler: is out of sight in Some("red")"#,
    r#"8 juggler: goes after ["throw 0", "throw 1", "throw 2"]"#,
    "11 star: has bowed: Finished",
];

#[derive(Default, Serialize, Deserialize)]
struct Clown {
    glow: f32,
    tricks: Vec<String>,
    bow: Option<Playback>,
}

#[derive(Serialize, Deserialize)]
struct Costume(String);

impl Behaviour<Log> for Clown {
    fn start(&mut self, cx: &mut Object) {
        say(cx, "starts");
    }
    fn on_clip_event(&mut self, cx: &mut Object, name: &str) {
        say(cx, name);
    }
    fn on_trigger_enter(&mut self, cx: &mut Object, _: &Overlap) {
        say(cx, "enters");
    }
    fn on_trigger_exit(&mut self, cx: &mut Object, _: &Overlap) {
        say(cx, "leaves");
    }
    fn on_collision_enter(&mut self, cx: &mut Object, _: &Collision) {
        say(cx, "lands");
    }
    fn on_became_invisible(&mut self, cx: &mut Object) {
        let costume = cx.renderer().ok().and_then(|it| Some(it.appearance::<Costume>()?.0.clone()));
        say(cx, format_args!("is out of sight in {costume:?}"));
    }
    fn on_destroy(&mut self, cx: &mut Object) {
        say(cx, format_args!("goes after {:?}", self.tricks));
    }
}

const JUGGLE: Routine<ObjectId> = Routine::new("juggle", 1);

async fn juggle(me: Me<Clown>, partner: ObjectId) {
    let _slow = me.scale_object(partner, 0.5);
    me.checkpoint(0, async |throws: u8| {
        me.sleep(0.25).await;
        me.with(|clown, _| clown.tricks.push(format!("throw {throws}")));
        if throws < 2 { Turn::Again(throws.wrapping_add(1)) } else { Turn::Done(()) }
    })
    .await;
}

type Act = Blueprint<&'static str, Scene, meanwhile_scene::Me<Clown, Log>>;

fn act() -> Result<Act, machine::Error> {
    Act::build("act", |b| {
        b.durable("bow", 1, async |co, act| {
            let me = act.subject().durable(co);
            let bow =
                me.with(|clown, cx| clown.bow.insert(cx.cross_fade(&sway("bow"), 0.75)).clone());
            let outcome = me.wait_for_clip(bow).await;
            me.with(|_, cx| say(cx, format_args!("has bowed: {outcome:?}")));
            Next::To("rest")
        });
        b.state("rest", ());
        b.default("bow");
    })
}

fn sway(name: &'static str) -> Clip {
    let tracks =
        [Track::position([(0.0, Vec3::ZERO), (1.0, Vec3::X)]), Track::events([(0.5, name)])];
    Clip::new(name, tracks).unwrap()
}

thread_local! {
    static SHINE: Clip =
        Clip::new("shine", [Track::field("glow", |it: &mut Clown| &mut it.glow, [(0.0, 0.0), (1.0, 4.0)])]).unwrap();
}

pub(super) fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Clown>("clown");
    player.register_appearance::<Costume>("costume");
    player.register_routine(JUGGLE, juggle);
    player.register_machine(act);
    SHINE.with(|clip| player.register_clip(clip));
}

pub(super) fn saved() -> SceneSave {
    let mut player = game(register);
    let clown = |name| Prefab::new(name).with(Clown::default());
    player.with(|scene| {
        let costume = Renderer::new(Bounds::UNIT).with_appearance(Costume("red".into()));
        scene.load([
            Prefab::new("eye").at(Vec3::Z * 9.0).camera(Camera::perspective(1.0)),
            Prefab::new("ring").collider(Collider::cuboid(vec3(9.0, 1.0, 9.0))),
            Prefab::new("hoop").at(Vec3::Y * 4.0).collider(Collider::sphere(0.75).trigger()),
            clown("diver").at(Vec3::Y * 4.5).body(Body::dynamic()).collider(Collider::sphere(0.5)),
            Prefab::new("swing")
                .at(vec3(20.0, 5.0, 0.0))
                .body(Body::dynamic())
                .collider(Collider::sphere(0.5)),
            clown("juggler").renderer(costume).child(Prefab::new("confetti").transient()),
            Prefab::new("stage").child(clown("star")).child(clown("understudy").inactive()),
            clown("early"),
        ]);
        let star = scene.find_named("star").unwrap();
        on(scene, "swing", |it| _ = it.add_joint(Joint::hinge(Vec3::X, Vec3::Z)));
        on(scene, "juggler", |it| {
            it.start_routine(JUGGLE, star);
            it.destroy_after(1.0);
            SHINE.with(|clip| it.cross_fade(clip, 1.0));
        });
        on(scene, "star", |it| {
            it.set_exact_time(true);
            it.play(&sway("sway"));
            it.start_durable_machine(act);
        });
    });
    player.feed(InputEvent::KeyDown(Key::Space));
    play(&mut player, 2);
    player.with(|scene| {
        on(scene, "early", |it| it.destroy());
        scene.spawn(clown("late"));
        on(scene, "late", |it| it.set_skipping(true));
    });
    player.save().unwrap()
}
