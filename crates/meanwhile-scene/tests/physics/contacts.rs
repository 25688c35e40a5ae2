//! Who hears of a contact, and in which order.

use crate::support::*;

#[test]
fn collisions_need_a_dynamic_body_and_triggers_one_that_can_move() {
    let bodies = [None, Some(Body::fixed()), Some(Body::kinematic()), Some(Body::dynamic())];
    let cases: Vec<_> =
        [false, true].into_iter().flat_map(|it| bodies.map(|body| (body, it))).collect();
    let make = |name, (body, is_trigger): (Option<Body>, bool)| {
        let solid = Collider::sphere(0.5);
        let prefab = Prefab::new(name).collider(if is_trigger { solid.trigger() } else { solid });
        body.into_iter().fold(prefab, Prefab::body).with(ear())
    };
    let outcome = |first, second| {
        let log = world([make("a", first), make("b", second).at(Vec3::X * 0.9)]).0.step();
        match log.join(", ").as_str() {
            "" => '.',
            "a CollisionEnter b, b CollisionEnter a" => 'C',
            "a TriggerEnter b, b TriggerEnter a" => 'T',
            other => panic!("{other}"),
        }
    };
    let row = |&first| cases.iter().map(|&second| outcome(first, second)).collect::<String>();
    // Static, fixed, kinematic and dynamic: solid, and then as triggers.
    let expected = "...C..TT ...C..TT ...CTTTT CCCCTTTT ..TT..TT ..TT..TT TTTTTTTT TTTTTTTT";
    assert_eq!(cases.iter().map(row).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn enter_stay_and_exit_follow_a_body_through_a_trigger() {
    let body = Body::dynamic().with_gravity_scale(0.0).with_velocity(Vec3::X * 10.0);
    let gate = Prefab::new("gate").collider(Collider::cuboid(vec3(0.1, 9.0, 9.0)).trigger());
    let bead = Prefab::new("bead").at(Vec3::X * -0.4).body(body).collider(Collider::sphere(0.25));
    let (mut world, _) = world([gate.with(ear()), bead.with_disabled(ear())]);
    assert_eq!(
        [(); 6].map(|()| world.step().join(", ")),
        [
            "",
            "gate TriggerEnter bead, bead TriggerEnter gate",
            "gate TriggerStay bead, bead TriggerStay gate",
            "gate TriggerStay bead, bead TriggerStay gate",
            "gate TriggerExit bead, bead TriggerExit gate",
            "",
        ]
    );
}

#[test]
fn a_body_that_crosses_a_trigger_within_one_step_enters_and_exits() {
    let body = Body::dynamic().with_gravity_scale(0.0).with_velocity(Vec3::X * 390.0).continuous();
    let (mut world, _) =
        world([zone("zone").with(ear()), ball("bullet").at(Vec3::X * -4.0).body(body)]);
    assert_eq!(world.step(), ["zone TriggerEnter bullet", "zone TriggerExit bullet"]);
    assert_eq!(world.steps(3), NOTHING);
}

struct Clock;

impl Behaviour<Log> for Clock {
    fn fixed_update(&mut self, cx: &mut Object) {
        cx.game().push("FixedUpdate".into());
        cx.start(async |me: meanwhile_scene::Me<Self, Log>| {
            me.fixed_update().await;
            me.with(|_, cx| cx.game().push("wait".into()));
        });
    }

    fn update(&mut self, cx: &mut Object) {
        cx.game().push("Update".into());
    }
}

#[test]
fn a_step_sends_triggers_then_collisions_and_exits_then_enters_then_stays() {
    let (mut world, [.., id]) = world([
        floor(),
        zone("wide").scaled(Vec3::splat(9.0)),
        zone("right").at(Vec3::X * 9.0),
        zone("left"),
        ball("ball").with(ear()).with(Clock),
    ]);
    let enters = ["ball TriggerEnter wide", "ball TriggerEnter left", "ball CollisionEnter floor"];
    assert_eq!(world.step(), [&["FixedUpdate"], &enters[..], &["wait", "Update"]].concat());
    world.act(id, |it| it.set_position(Vec3::X * 9.0));
    assert_eq!(
        world.step(),
        [
            "FixedUpdate",
            "ball TriggerExit left",
            "ball TriggerEnter right",
            "ball TriggerStay wide",
            "ball CollisionStay floor",
            "wait",
            "Update",
        ]
    );
}

#[test]
fn layers_decide_what_meets() {
    let ghost = Prefab::new("ghost").body(Body::dynamic().with_gravity_scale(0.0)).with(ear());
    let (mut world, _) =
        world([floor(), zone("zone"), ghost.collider(Collider::sphere(0.5).with_layer(31))]);
    let enters = ["ghost TriggerEnter zone", "ghost CollisionEnter floor"];
    assert_eq!(world.step(), enters);
    world.0.with(|scene| scene.set_layers_collide(31, 0, false));
    let scene = world.0.scene();
    assert_eq!(
        [(0, 31), (31, 0), (31, 31)].map(|(a, b)| scene.layers_collide(a, b)),
        [false, false, true]
    );
    world.spawn(zone("later"));
    assert_eq!(world.steps(2), ["ghost TriggerExit zone", "ghost CollisionExit floor"]);
    world.0.with(|scene| scene.set_layers_collide(0, 31, true));
    assert_eq!(world.step(), [enters[0], "ghost TriggerEnter later", enters[1]]);
}

#[test]
fn a_pile_gives_the_same_events_on_every_run() {
    let run = || {
        let (mut world, _) = world([floor(), zone("zone")]);
        for n in 0..20 {
            let at = vec3((n % 3) as f32 * 0.3, n as f32 * 0.4, (n % 4) as f32 * 0.2);
            let prefab = Prefab::new(format!("b{n}")).at(at).collider(Collider::capsule(0.2, 0.6));
            world.spawn(prefab.body(Body::dynamic()).with(ear()));
        }
        world.steps(80)
    };
    let first = run();
    assert!(first.iter().filter(|line| line.contains("CollisionExit b")).count() > 10);
    assert_eq!(first, run());
}

#[test]
fn a_fast_body_misses_a_kinematic_trigger_unless_it_is_continuous() {
    let fast = Body::dynamic().with_gravity_scale(0.0).with_velocity(Vec3::X * 300.0);
    for (gate, bullet, heard) in [
        (Body::fixed(), fast, 2),
        (Body::kinematic(), fast, 0),
        (Body::kinematic(), fast.continuous(), 2),
    ] {
        let gate = Prefab::new("gate").body(gate).collider(Collider::cuboid(Vec3::ONE).trigger());
        let (mut world, _) =
            world([gate.with(ear()), ball("bullet").body(bullet).at(Vec3::X * -9.0)]);
        assert_eq!(world.steps(5).len(), heard);
    }
}
