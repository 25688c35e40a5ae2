//! A scene that logs its contact hooks, and things to put in it.

pub(crate) use meanwhile_scene::glam::{Quat, Vec3, vec3};
pub(crate) use meanwhile_scene::physics::{
    Body, BodyKind, BodyMut, BodyRef, Character, Collider, Collision, CollisionMesh, Combine,
    Filter, Joint, Overlap, Probe, Shape,
};
pub(crate) use meanwhile_scene::{ALL_LAYERS, Behaviour, ObjectId, PlayerLoop};

pub(crate) type Log = Vec<String>;
pub(crate) type Object<'a> = meanwhile_scene::Object<'a, Log>;
pub(crate) type Prefab = meanwhile_scene::Prefab<Log>;

pub(crate) const STEP: f32 = 0.02;
pub(crate) const NOTHING: [&str; 0] = [];

type Reaction = Box<dyn FnMut(&mut Object, ObjectId)>;

/// Logs `object Hook other`, and may react to one hook.
pub(crate) struct Ear(Option<(&'static str, Reaction)>);

pub(crate) fn ear() -> Ear {
    Ear(None)
}

pub(crate) fn on(hook: &'static str, reaction: impl FnMut(&mut Object, ObjectId) + 'static) -> Ear {
    Ear(Some((hook, Box::new(reaction))))
}

impl Ear {
    fn hear(&mut self, cx: &mut Object, hook: &str, other: ObjectId) {
        let line = format!("{} {hook} {}", cx.name(), cx.scene.look(other).unwrap().name());
        cx.game().push(line);
        if let Some((_, reaction)) = self.0.as_mut().filter(|it| it.0 == hook) {
            reaction(cx, other);
        }
    }
}

impl Behaviour<Log> for Ear {
    fn on_trigger_enter(&mut self, cx: &mut Object, overlap: &Overlap) {
        self.hear(cx, "TriggerEnter", overlap.other());
    }

    fn on_trigger_stay(&mut self, cx: &mut Object, overlap: &Overlap) {
        self.hear(cx, "TriggerStay", overlap.other());
    }

    fn on_trigger_exit(&mut self, cx: &mut Object, overlap: &Overlap) {
        self.hear(cx, "TriggerExit", overlap.other());
    }

    fn on_collision_enter(&mut self, cx: &mut Object, collision: &Collision) {
        self.hear(cx, "CollisionEnter", collision.other());
    }

    fn on_collision_stay(&mut self, cx: &mut Object, collision: &Collision) {
        self.hear(cx, "CollisionStay", collision.other());
    }

    fn on_collision_exit(&mut self, cx: &mut Object, collision: &Collision) {
        self.hear(cx, "CollisionExit", collision.other());
    }

    fn on_destroy(&mut self, cx: &mut Object) {
        let line = format!("{} Destroy", cx.name());
        cx.game().push(line);
    }
}

/// A solid sphere of radius 0.5, on a body that feels no gravity.
pub(crate) fn ball(name: &'static str) -> Prefab {
    Prefab::new(name).body(Body::dynamic().with_gravity_scale(0.0)).collider(Collider::sphere(0.5))
}

/// A solid cube with sides of 1.
pub(crate) fn cube(name: &'static str, body: Body) -> Prefab {
    Prefab::new(name).body(body).collider(Collider::cuboid(Vec3::ONE))
}

/// A static trigger that reaches 2 from the origin.
pub(crate) fn zone(name: &'static str) -> Prefab {
    Prefab::new(name).collider(Collider::cuboid(Vec3::splat(4.0)).trigger())
}

/// A static slab on which a ball at the origin rests.
pub(crate) fn floor() -> Prefab {
    Prefab::new("floor").at(Vec3::NEG_Y).collider(Collider::cuboid(vec3(40.0, 1.0, 40.0)))
}

/// Fails its test if anything was reported and not looked at.
pub(crate) struct World(pub(crate) PlayerLoop<Log>);

pub(crate) fn world<const N: usize>(prefabs: [Prefab; N]) -> (World, [ObjectId; N]) {
    let mut world = World(PlayerLoop::new(Log::new()));
    let ids = prefabs.map(|prefab| world.spawn(prefab));
    (world, ids)
}

impl World {
    pub(crate) fn spawn(&mut self, prefab: Prefab) -> ObjectId {
        self.0.with(|scene| scene.spawn(prefab))
    }

    /// Runs a frame, and takes the log.
    pub(crate) fn frame(&mut self, seconds: f32) -> Log {
        self.0.frame(seconds);
        self.0.with(|scene| std::mem::take(&mut scene.game))
    }

    pub(crate) fn step(&mut self) -> Log {
        self.frame(STEP)
    }

    pub(crate) fn steps(&mut self, count: usize) -> Log {
        (0..count).flat_map(|_| self.step()).collect()
    }

    pub(crate) fn act<R>(&mut self, id: ObjectId, f: impl FnOnce(&mut Object) -> R) -> R {
        self.0.with(|scene| f(&mut scene.object(id).unwrap()))
    }

    pub(crate) fn push(&mut self, id: ObjectId, f: impl FnOnce(&mut BodyMut<Log>)) {
        self.act(id, |it| f(&mut it.body_mut().unwrap()));
    }

    pub(crate) fn body(&self, id: ObjectId) -> BodyRef {
        self.0.scene().look(id).unwrap().body().unwrap()
    }

    pub(crate) fn position(&self, id: ObjectId) -> Vec3 {
        self.0.scene().look(id).unwrap().position()
    }

    /// What is under a point of the XZ plane, and the height of its top there.
    pub(crate) fn probe(&mut self, x: f32, z: f32) -> Option<(ObjectId, f32)> {
        let hit = self.0.with(|it| it.raycast(vec3(x, 16.0, z), Vec3::NEG_Y, 99.0, ALL_LAYERS))?;
        Some((hit.object(), (hit.point().y * 100.0).round() / 100.0))
    }

    /// Takes the reports, each of which must name a line of `file`.
    #[track_caller]
    pub(crate) fn errors_in(&mut self, file: &str) -> Vec<String> {
        let reports = self.0.take_panics();
        reports.iter().for_each(|it| assert!(it.to_string().contains(file), "{it}"));
        reports.iter().map(|it| it.message().to_owned()).collect()
    }

    pub(crate) fn errors(&mut self) -> Vec<String> {
        self.0.take_panics().iter().map(|it| it.message().to_owned()).collect()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.errors(), NOTHING);
        }
    }
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 0.005), "{found} is not near {expected}");
}
