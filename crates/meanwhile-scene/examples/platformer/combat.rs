//! A bomb, and two kinds of thing that it can hurt.

use meanwhile_scene::glam::Vec3;
use meanwhile_scene::physics::{Body, Collider, Collision, Filter, Probe};
use meanwhile_scene::{Behaviour, Object, PlayerLoop, Prefab, Traits};
use serde::{Deserialize, Serialize};

use super::report;

const BLAST_RADIUS: f32 = 3.0;
const BLAST_DAMAGE: f32 = 10.0;

trait Damageable {
    fn hurt(&mut self, cx: &mut Object, damage: f32);
}

pub(super) fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Bomb>("bomb");
    player.register_behaviour::<Crate>("crate");
    player.register_behaviour::<Guard>("guard");
}

pub(super) fn bomb(velocity: Vec3) -> Prefab {
    let body = Body::dynamic_2d().with_velocity(velocity);
    Prefab::new("bomb").body(body).collider(Collider::sphere(0.15)).with(Bomb)
}

pub(super) fn wooden_crate() -> Prefab {
    Prefab::new("crate").body(Body::dynamic_2d()).collider(Collider::cuboid(Vec3::ONE)).with(Crate)
}

pub(super) fn guard() -> Prefab {
    Prefab::new("guard").collider(Collider::capsule(0.4, 1.8)).with(Guard { health: 10.0 })
}

#[derive(Serialize, Deserialize)]
struct Bomb;

impl Behaviour for Bomb {
    fn on_collision_enter(&mut self, cx: &mut Object, _: &Collision) {
        if !cx.is_active() {
            return;
        }
        report(cx, "goes off");
        cx.destroy();
        let centre = cx.position();
        for found in cx.scene.overlap(Probe::sphere(centre, BLAST_RADIUS), &Filter::all()) {
            let Ok(mut victim) = cx.scene.object(found.object()) else { continue };
            let share = (1.0 - victim.position().distance(centre) / BLAST_RADIUS).max(0.0);
            victim.send_trait::<dyn Damageable>(move |it, cx| it.hurt(cx, BLAST_DAMAGE * share));
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Crate;

impl Damageable for Crate {
    fn hurt(&mut self, cx: &mut Object, _: f32) {
        report(cx, "breaks");
        cx.destroy();
    }
}

impl Behaviour for Crate {
    fn list_traits(traits: &mut Traits<Self>) {
        traits.add::<dyn Damageable>(|it| it);
    }
}

#[derive(Serialize, Deserialize)]
struct Guard {
    health: f32,
}

impl Damageable for Guard {
    fn hurt(&mut self, cx: &mut Object, damage: f32) {
        self.health -= damage;
        report(cx, &format!("is down to {:.0} health", self.health));
    }
}

impl Behaviour for Guard {
    fn list_traits(traits: &mut Traits<Self>) {
        traits.add::<dyn Damageable>(|it| it);
    }
}
