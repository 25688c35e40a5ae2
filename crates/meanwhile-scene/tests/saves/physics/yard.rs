//! A scene with some of everything, and a script that disturbs it between frames.

use meanwhile_scene::glam::{Quat, Vec3, vec3};
use meanwhile_scene::physics::{
    Body, BodyKind, Character, Collider, Collision, CollisionMesh, Filter, Joint, JointId,
    Movement, Overlap, Probe,
};
use meanwhile_scene::{ALL_LAYERS, Behaviour, ObjectId};
use serde::{Deserialize, Serialize};

use crate::support::{Log, Object, PlayerLoop, Prefab, Scene, say};

/// Not a whole number of fixed steps, so that poses are interpolated.
pub(super) const FRAME: f32 = 0.03;

pub(super) fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Ear>("ear");
    player.register_behaviour::<Gauge>("gauge");
    player.register_behaviour::<Walker>("walker");
    player.register_behaviour::<Crank>("crank");
}

pub(super) fn hear(cx: &mut Object, what: &str, other: ObjectId) {
    let line = format!("{what} {}", cx.scene.look(other).unwrap().name());
    say(cx, line);
}

/// Says when its contacts begin and end.
#[derive(Serialize, Deserialize)]
pub(super) struct Ear;

impl Behaviour<Log> for Ear {
    fn on_trigger_enter(&mut self, cx: &mut Object, it: &Overlap) {
        hear(cx, "enters", it.other());
    }

    fn on_trigger_exit(&mut self, cx: &mut Object, it: &Overlap) {
        hear(cx, "leaves", it.other());
    }

    fn on_collision_enter(&mut self, cx: &mut Object, it: &Collision) {
        hear(cx, "hits", it.other());
    }

    fn on_collision_exit(&mut self, cx: &mut Object, it: &Collision) {
        hear(cx, "parts from", it.other());
    }
}

/// Says all that can be measured of its body.
#[derive(Serialize, Deserialize)]
pub(super) struct Gauge;

impl Behaviour<Log> for Gauge {
    fn update(&mut self, cx: &mut Object) {
        let (from, filter) = (cx.position(), Filter::all().without(cx.id()));
        let below = cx.scene.cast(Probe::sphere(from, 0.1), Vec3::NEG_Y, 9.0, &filter);
        say(cx, format!("measures {:?} {below:?}", cx.body().ok()));
    }

    fn on_collision_stay(&mut self, cx: &mut Object, it: &Collision) {
        say(cx, format!("measures {it:?}"));
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Walker {
    fall: f32,
    last: Movement,
}

impl Behaviour<Log> for Walker {
    fn fixed_update(&mut self, cx: &mut Object) {
        say(cx, format!("measures {} {:?}", cx.is_grounded(), self.last));
        self.fall = if cx.is_grounded() { 0.0 } else { self.fall + 9.81 * cx.delta() };
        self.last = cx.move_character(vec3(0.2, -self.fall, 0.0) * cx.delta());
    }
}

/// Moves its lift in Update, so that a save finds that on its way, and drives the door.
#[derive(Serialize, Deserialize)]
struct Crank(JointId);

impl Behaviour<Log> for Crank {
    fn update(&mut self, cx: &mut Object) {
        cx.translate(vec3(0.3, 0.2, 0.0) * cx.delta());
        say(cx, format!("measures {:?} {:?}", self.0, cx.scene.hinge_angle(self.0)));
        if cx.scene.time().frame == 20 {
            cx.scene.change_joint(self.0, |it| it.with_motor(-1.0, 50.0));
        }
    }
}

pub(super) fn floor() -> Prefab {
    Prefab::new("floor").at(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(vec3(60.0, 1.0, 20.0)))
}

pub(super) fn cube(name: &'static str, body: Body, at: Vec3) -> Prefab {
    Prefab::new(name).at(at).body(body).collider(Collider::cuboid(Vec3::ONE))
}

/// Bumps, `side` squares each way.
pub(super) fn terrain(side: u32) -> CollisionMesh {
    let row = side + 1;
    let points =
        (0..row * row).map(|n| vec3((n % row) as f32, (n * 7 % 5) as f32 * 0.04, (n / row) as f32));
    let corners = (0..side * side).map(|n| n / side * row + n % side);
    CollisionMesh::triangles(
        points,
        corners.flat_map(|n| [[n, n + row, n + 1], [n + 1, n + row, n + row + 1]]),
    )
    .unwrap()
}

pub(super) fn id(scene: &Scene, name: &str) -> ObjectId {
    scene.objects().find(|it| it.name() == name).unwrap().id()
}

pub(super) fn act<R>(player: &mut PlayerLoop, name: &str, f: impl FnOnce(&mut Object) -> R) -> R {
    player.with(|scene| f(&mut scene.object(id(scene, name)).unwrap()))
}

fn build(scene: &mut Scene) {
    let (dynamic, mesh) = (Body::dynamic(), Collider::mesh());
    let spike =
        CollisionMesh::convex_hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(0.7)])
            .unwrap();
    let rock = |name, at| {
        Prefab::new(name).at(at).body(dynamic).collision_mesh(spike.clone()).collider(mesh)
    };
    let ball = |name, body, at| Prefab::new(name).at(at).body(body).collider(Collider::sphere(0.4));
    let slab = Collider::cuboid(vec3(3.0, 0.2, 3.0));
    let heard = [
        cube("crate", dynamic, vec3(0.0, 0.5, 0.0)),
        cube("lid", dynamic.interpolated(), vec3(0.1, 1.7, 0.0)),
        cube("slider", Body::dynamic_2d().with_velocity(Vec3::X * 3.0), vec3(-12.0, 0.5, 0.0)),
        rock("rock", vec3(11.0, 1.8, 1.0)),
        ball("ball", dynamic, vec3(-4.0, 3.0, 0.0)),
        ball("bullet", dynamic.continuous().with_velocity(Vec3::Y * -80.0), vec3(-16.0, 20.0, 0.0)),
    ];
    let scenery = [
        floor(),
        Prefab::new("hills").at(vec3(10.0, 1.0, 0.0)).collision_mesh(terrain(3)).collider(mesh),
        Prefab::new("ledge").at(vec3(-4.0, 2.0, 0.0)).collider(slab.one_way()),
        Prefab::new("zone").at(vec3(-4.0, 1.0, 0.0)).collider(Collider::sphere(0.8).trigger()),
        rock("pebble", vec3(12.0, 2.0, 2.0)),
        (Prefab::new("hero").at(vec3(5.0, 2.1, 0.0)).collider(Collider::capsule(0.4, 1.8)))
            .character(Character::new())
            .with(Walker::default()),
    ];
    scenery.into_iter().for_each(|it| _ = scene.spawn(it));
    heard.into_iter().for_each(|it| _ = scene.spawn(it.with(Ear).with(Gauge)));
    let door = scene.spawn(cube("door", dynamic, vec3(20.0, 3.0, 0.0)));
    let hinge =
        scene.object(door).unwrap().add_joint(Joint::hinge(Vec3::X, Vec3::Y).with_motor(1.0, 50.0));
    scene.spawn(ball("knob", dynamic, vec3(19.0, 3.0, 0.0)).joint(Joint::fixed().to(door)));
    let lift = Prefab::new("lift").at(vec3(5.0, 1.0, 0.0)).body(Body::kinematic().interpolated());
    scene.spawn(lift.collider(slab).with(Crank(hinge)));
}

/// What is done just before a frame, and so is still pending in a save.
pub(super) fn script(player: &mut PlayerLoop, frame: u32) {
    match frame {
        1 => player.with(build),
        3 => act(player, "pebble", |it| it.set_local_scale(Vec3::splat(0.5))),
        6 => act(player, "slider", |it| {
            it.body_mut().unwrap().add_force_at(Vec3::X * 20.0, Vec3::ZERO)
        }),
        9 => act(player, "knob", |it| it.set_active(false)),
        12 => act(player, "knob", |it| it.set_active(true)),
        14 => act(player, "ledge", |it| it.change_collider(0, |it| it.with_friction(0.2))),
        16 => act(player, "door", |it| it.body_mut().unwrap().set_kind(BodyKind::Kinematic)),
        18 => act(player, "door", |it| it.body_mut().unwrap().set_kind(BodyKind::Dynamic)),
        22 => player.with(|it| it.set_objects_collide(id(it, "ball"), id(it, "ledge"), false)),
        24 => act(player, "hills", |it| it.set_collision_mesh(terrain(4))),
        26 => act(player, "bullet", |it| it.change_collider(0, |it| it.with_layer(3))),
        28 => player.with(|it| it.set_layers_collide(0, 3, false)),
        30 => act(player, "knob", |it| it.destroy()),
        44 => act(player, "lid", |it| it.set_rotation(Quat::from_xyzw(0.0, 0.6, 0.0, 0.8))),
        46 => act(player, "lift", |it| it.teleport(vec3(5.0, 0.5, 0.0))),
        48 => player.with(|it| it.set_gravity(Vec3::Y * -5.0)),
        50 => act(player, "lid", |it| it.set_active(false)),
        // A query brings the simulation up to date, but for its tree.
        52 => act(player, "zone", |it| {
            it.set_position(vec3(-4.0, 5.0, 0.0));
            assert!(it.scene.raycast(vec3(-4.0, 9.0, 0.0), Vec3::NEG_Y, 9.0, ALL_LAYERS).is_some());
        }),
        _ => {}
    }
}

pub(super) const FRAMES: u32 = 54;

/// Plays some frames of the script, and gives their lines.
pub(super) fn play(player: &mut PlayerLoop, frames: impl IntoIterator<Item = u32>) -> Log {
    for frame in frames {
        script(player, frame);
        player.frame(FRAME);
    }
    assert_eq!(player.take_panics().iter().map(ToString::to_string).collect::<Log>(), Log::new());
    player.with(|scene| std::mem::take(&mut scene.game))
}

/// Without the measurements.
pub(super) fn events(mut lines: Log) -> Log {
    lines.retain(|it| !it.contains("measures"));
    lines
}
