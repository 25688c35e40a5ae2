//! From left to right: tiles with a wall on them, a slope, a lift, and a one-way ledge above that.

use meanwhile_scene::durable::{DurableMe, Routine};
use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::physics::{Body, Collider, CollisionMesh};
use meanwhile_scene::{Behaviour, Object, PlayerLoop, Prefab};
use serde::{Deserialize, Serialize};

use super::{combat, hero, report};

const DEPTH: f32 = 4.0;
const RISE: Routine = Routine::new("rise", 1);

pub(super) fn register(player: &mut PlayerLoop) {
    player.register_behaviour::<Lift>("lift");
    player.register_routine(RISE, rise);
}

pub(super) fn build() -> Vec<Prefab> {
    let tiles = (0..18).map(|x| block("tiles", [x as f32, -1.0], [x as f32 + 1.0, 0.0]));
    let side = [vec3(18.0, 0.0, 0.0), vec3(22.0, 0.0, 0.0), vec3(22.0, 2.0, 0.0)];
    let corners = side.into_iter().flat_map(|it| [-0.5, 0.5].map(|z| it.with_z(z * DEPTH)));
    let slope = CollisionMesh::convex_hull(corners).expect("a wedge has a volume");
    let ledge = Collider::cuboid(vec3(16.0, 0.2, DEPTH)).one_way();
    let rest = [
        block("wall", [12.0, 0.0], [13.0, 1.2]),
        Prefab::new("slope").collision_mesh(slope).collider(Collider::mesh()),
        block("lift", [22.0, 1.5], [26.0, 2.0]).body(Body::kinematic()).with(Lift),
        Prefab::new("ledge").at(vec3(30.0, 6.4, 0.0)).collider(ledge),
        combat::wooden_crate().at(vec3(30.0, 7.0, 0.0)),
        combat::guard().at(vec3(31.2, 7.4, 0.0)),
        combat::wooden_crate().at(vec3(36.0, 7.0, 0.0)),
        hero::prefab().at(vec3(1.0, 0.1, 0.0)),
    ];
    tiles.chain(rest).collect()
}

fn block(name: &'static str, from: [f32; 2], to: [f32; 2]) -> Prefab {
    let [from, to] = [from, to].map(|[x, y]| vec3(x, y, 0.0));
    Prefab::new(name).at(from.midpoint(to)).collider(Collider::cuboid((to - from).with_z(DEPTH)))
}

/// Goes up once, five seconds into the game.
#[derive(Serialize, Deserialize)]
struct Lift;

impl Behaviour for Lift {
    fn start(&mut self, cx: &mut Object) {
        cx.start_routine(RISE, ());
    }
}

async fn rise(me: DurableMe<Lift>, (): ()) {
    me.sleep(5.0).await;
    for _ in 0..75 {
        me.fixed_update().await;
        me.with(|_, cx| cx.translate(Vec3::Y * 2.0 * cx.delta()));
    }
    me.with(|_, cx| report(cx, "has arrived"));
}
