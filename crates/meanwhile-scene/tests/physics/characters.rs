//! The character controller. Each hero has its feet at its origin, and the floor's top is at zero.

use meanwhile_scene::physics::Movement;

use crate::support::*;

const SKIN: f32 = 0.01;

fn block(from: [f32; 2], to: [f32; 2]) -> Prefab {
    let [from, to] = [from, to].map(|[x, y]| vec3(x, y, 0.0));
    Prefab::new("block").at(from.midpoint(to)).collider(Collider::cuboid((to - from).with_z(8.0)))
}

fn ground() -> Prefab {
    block([-50.0, -1.0], [50.0, 0.0])
}

/// Rises from `x` = 1.
fn ramp(angle: f32) -> Prefab {
    let slab = block([0.0, -1.0], [30.0, 0.0]);
    Prefab::new("ramp").at(Vec3::X).rotated(Quat::from_rotation_z(angle)).child(slab)
}

struct Run {
    world: World,
    hero: ObjectId,
    rise: f32,
    step: f32,
}

/// Plays with a capsule and with a box, at a low and a high rate.
fn each_hero(level: impl Fn() -> Vec<Prefab>, play: impl Fn(&mut Run, &[ObjectId])) {
    for shape in [Collider::capsule(0.4, 1.8), Collider::cuboid(vec3(0.8, 1.8, 0.8))] {
        for step in [STEP, STEP / 4.0] {
            println!("{:?} {step}", shape.shape());
            let hero = Prefab::new("hero").collider(shape.with_offset(Vec3::Y * 0.9));
            let (mut world, [hero]) = world([hero.character(Character::new()).at(Vec3::Y * 0.1)]);
            let ids: Vec<_> = level().into_iter().map(|it| world.spawn(it)).collect();
            let mut run = Run { world, hero, rise: 0.0, step };
            run.go(0.0, 0.2);
            play(&mut run, &ids);
        }
    }
}

impl Run {
    fn tick(&mut self, speed: f32) -> Movement {
        self.rise -= 20.0 * self.step;
        let offset = vec3(speed, self.rise, 0.0) * self.step;
        let movement = self.world.act(self.hero, |it| it.move_character(offset));
        if movement.ground().is_some() || movement.hit_ceiling() {
            self.rise = 0.0;
        }
        self.world.frame(self.step);
        movement
    }

    fn go(&mut self, speed: f32, seconds: f32) -> Vec<Movement> {
        (0..(seconds / self.step).round() as usize).map(|_| self.tick(speed)).collect()
    }

    #[track_caller]
    fn walk(&mut self, speed: f32, seconds: f32) {
        let aloft = self.go(speed, seconds).iter().position(|it| it.ground().is_none());
        assert_eq!(aloft, None, "it left the ground, and is now at {}", self.position());
    }

    fn position(&self) -> Vec3 {
        self.world.position(self.hero)
    }

    #[track_caller]
    fn assert_at(&self, x: f32, y: f32, within: f32) {
        assert!(
            self.position().abs_diff_eq(vec3(x, y + SKIN, 0.0), within),
            "it is at {}",
            self.position()
        );
    }
}

#[test]
fn it_crosses_a_slab_tiles_or_a_mesh_at_an_even_speed() {
    let tiles = || (-1..20).map(|x| block([x as f32, -1.0], [x as f32 + 1.0, 0.0])).collect();
    let plain = || {
        vec![
            Prefab::new("plain").at(Vec3::Y * -0.5).collider(Collider::cuboid(vec3(2e3, 1.0, 2e3))),
        ]
    };
    let mesh = || vec![crate::meshes::terrain().at(Vec3::Y * 0.5)];
    let levels: [fn() -> Vec<Prefab>; 4] = [|| vec![ground()], plain, tiles, mesh];
    for level in levels {
        each_hero(level, |run, _| {
            for movement in run.go(6.0, 2.0) {
                assert!(
                    movement.offset().abs_diff_eq(Vec3::X * 6.0 * run.step, 0.002),
                    "{movement:?}"
                );
                assert!(movement.ground().is_some() && !movement.hit_wall());
            }
            run.assert_at(12.0, 0.0, 0.005);
        });
    }
}

#[test]
fn a_wall_stops_it_and_a_jump_along_the_wall_keeps_its_height() {
    each_hero(
        || vec![ground(), block([2.0, 0.0], [3.0, 9.0])],
        |run, ids| {
            run.walk(4.0, 1.0);
            run.assert_at(1.6 - SKIN, 0.0, 0.005);
            let push = run.tick(4.0);
            assert!(push.hit_wall() && push.hits().iter().any(|it| it.object() == ids[1]));
            run.rise = 8.0;
            assert!(run.go(4.0, 0.4).iter().all(|it| it.ground().is_none() && !it.hit_ceiling()));
            run.assert_at(1.6 - SKIN, 1.6, 0.1);
            run.go(4.0, 0.5);
            assert!(run.world.act(run.hero, |it| it.is_grounded()));
        },
    );
}

#[test]
fn it_walks_up_and_down_a_slope_and_stands_still_on_it() {
    for angle in [0.2, 0.5, std::f32::consts::FRAC_PI_4] {
        each_hero(
            || vec![ground(), ramp(angle)],
            |run, _| {
                run.walk(4.0, 1.5);
                let top = run.position();
                assert!((top.x - 6.0).abs() < 0.15 && top.y > 4.8 * angle.tan(), "{angle} {top}");
                run.walk(0.0, 0.5);
                assert_near(run.position(), top);
                run.walk(-4.0, 1.5);
                run.assert_at(0.0, 0.0, 0.15);
            },
        );
    }
}

#[test]
fn a_steep_slope_is_a_wall_that_it_slides_off() {
    each_hero(
        || vec![ground(), ramp(1.05)],
        |run, _| {
            run.walk(4.0, 1.0);
            assert!(run.position().y < 0.05 && run.tick(4.0).hit_wall(), "{}", run.position());
            run.world.act(run.hero, |it| it.set_position(vec3(2.0, 3.0, 0.0)));
            for _ in 0..(2.0 / run.step) as usize {
                assert!(
                    run.tick(4.0).ground().is_none() || run.position().y < 0.05,
                    "{}",
                    run.position()
                );
            }
            assert!(run.position().y < 0.05, "{}", run.position());
        },
    );
}

#[test]
fn it_takes_low_steps_both_ways_but_not_a_high_one() {
    let stair = |n: usize| block([1.0 + n as f32 * 0.5, 0.0], [9.0, 0.28 * (n + 1) as f32]);
    let level =
        || (0..4).map(stair).chain([ground(), block([5.0, 0.0], [9.0, 1.12 + 0.35])]).collect();
    for speed in [1.0, 5.0] {
        each_hero(level, |run, _| {
            run.walk(speed, 6.0 / speed);
            run.assert_at(4.6, 1.12, 0.02);
            run.walk(-speed, 4.6 / speed);
            run.assert_at(0.0, 0.0, 0.03);
        });
    }
}

#[test]
fn it_falls_off_a_cliff_and_bumps_a_ceiling() {
    each_hero(
        || vec![block([-1.0, -1.0], [1.0, 0.0]), block([-1.0, 2.3], [0.5, 3.0])],
        |run, _| {
            run.rise = 9.0;
            assert_eq!(run.go(0.0, 0.4).iter().filter(|it| it.hit_ceiling()).count(), 1);
            run.go(3.0, 1.0);
            assert!(run.position().y < -2.0 && !run.world.act(run.hero, |it| it.is_grounded()));
        },
    );
}

#[test]
fn a_platform_carries_it_whichever_moves_first() {
    for body in [None, Some(Body::kinematic())] {
        let level = || vec![body.into_iter().fold(block([-2.0, -1.0], [2.0, 0.0]), Prefab::body)];
        each_hero(level, |run, ids| {
            for velocity in [vec3(3.0, 5.0, 0.0), vec3(-3.0, -25.0, 0.0)] {
                for turn in 0..40 {
                    if turn % 2 == 0 {
                        run.world.act(run.hero, |it| it.move_character(Vec3::ZERO));
                    }
                    run.world.act(ids[0], |it| it.translate(velocity * STEP));
                    run.world.step();
                    let deck = run.world.position(ids[0]);
                    run.assert_at(deck.x, deck.y + 0.5, 0.005);
                }
            }
            run.rise = 8.0;
            run.world.act(ids[0], |it| it.translate(Vec3::Y * 0.1));
            assert!(run.tick(0.0).ground().is_none());
        });
    }
}

#[test]
fn a_turntable_swings_it_and_a_teleport_leaves_it_behind() {
    each_hero(
        || vec![block([-4.0, -1.0], [8.0, 0.0]).body(Body::kinematic())],
        |run, ids| {
            for _ in 0..50 {
                run.world.act(ids[0], |it| {
                    it.rotate(Quat::from_rotation_y(std::f32::consts::PI / 50.0))
                });
                run.tick(0.0);
            }
            run.assert_at(4.0, 0.0, 0.01);
            run.world.act(ids[0], |it| it.teleport(Vec3::Y * 20.0));
            run.go(0.0, 0.5);
            run.assert_at(4.0, -2.5, 0.15);
        },
    );
}

#[test]
fn a_moving_wall_pushes_it_and_a_still_one_sweeps_it_off_its_platform() {
    each_hero(
        || vec![ground(), block([-2.0, 0.1], [-1.0, 3.0])],
        |run, ids| {
            for _ in 0..50 {
                run.world.act(ids[1], |it| it.translate(Vec3::X * 0.05));
                run.tick(-1.0);
            }
            run.assert_at(1.9, 0.0, 0.03);
            for _ in 0..50 {
                run.world.act(ids[0], |it| it.translate(Vec3::X * -0.05));
                run.tick(0.0);
            }
            run.assert_at(1.9, 0.0, 0.03);
        },
    );
}

#[test]
fn it_jumps_through_a_one_way_platform_and_drops_through_on_request() {
    let ledge = || {
        Prefab::new("ledge")
            .at(Vec3::Y * 1.4)
            .collider(Collider::cuboid(vec3(4.0, 0.2, 4.0)).one_way())
    };
    each_hero(
        || vec![ground(), ledge()],
        |run, ids| {
            for (rise, height) in [(7.0, 0.0), (10.0, 1.5)] {
                run.rise = rise;
                assert!(!run.go(0.0, 1.0).iter().any(Movement::hit_ceiling));
                run.assert_at(0.0, height, 0.005);
            }
            run.world.0.with(|scene| scene.set_objects_collide(run.hero, ids[1], false));
            run.go(0.0, 0.5);
            run.assert_at(0.0, 0.0, 0.005);
        },
    );
}

#[test]
fn it_sets_off_triggers_and_crouches_under_a_beam() {
    let level = || {
        vec![
            ground(),
            block([1.0, 1.2], [2.0, 3.0]),
            zone("zone").at(Vec3::X * 5.0).with(on("TriggerEnter", |it, _| it.destroy())),
        ]
    };
    each_hero(level, |run, ids| {
        run.walk(4.0, 0.5);
        assert!(run.position().x < 0.7);
        let low = Shape::Capsule { radius: 0.4, height: 1.0 };
        run.world.act(run.hero, |it| {
            it.change_collider(0, |it| it.with_shape(low).with_offset(Vec3::Y * 0.5))
        });
        run.walk(4.0, 1.0);
        assert!(run.position().x > 4.5 && !run.world.0.scene().exists(ids[2]));
    });
}

#[test]
fn what_cannot_walk_is_reported() {
    let hero = || Prefab::new("hero").character(Character::new());
    let shape = Collider::sphere(0.5);
    for (prefab, offset, why) in [
        (hero().collider(shape), Vec3::NAN, "an offset"),
        (hero().collider(shape).inactive(), Vec3::X, "not active"),
        (hero().collider(shape.trigger()), Vec3::X, "no solid collider"),
        (hero().collider(shape).body(Body::dynamic()), Vec3::X, "no kinematic body"),
        (ball("ball"), Vec3::X, "no `Character`"),
    ] {
        let (mut world, [id]) = world([prefab]);
        assert_eq!(world.act(id, |it| it.move_character(offset)), Movement::default());
        assert!(world.errors_in(file!())[0].contains(why), "{why}");
        world.act(id, |it| it.set_character(Character::new().with_max_slope(45.0)));
        assert!(world.errors_in(file!())[0].contains("a slope"));
    }
}

#[test]
fn it_slides_along_a_slanting_wall_into_a_corner_and_rests() {
    let slant = || {
        Prefab::new("slant")
            .at(Vec3::X)
            .rotated(Quat::from_rotation_y(-0.8))
            .child(block([0.0, 0.0], [1.0, 3.0]))
    };
    let side = || block([-9.0, 0.0], [9.0, 3.0]).at(vec3(0.0, 1.5, -6.0));
    each_hero(
        || vec![ground(), slant(), side()],
        |run, _| {
            run.walk(4.0, 2.0);
            let corner = run.position();
            assert!((corner.z + 1.59).abs() < 0.02 && corner.y < 0.02, "{corner}");
            for _ in 0..20 {
                assert!(run.tick(4.0).hit_wall());
                assert!(run.position().distance(corner) < SKIN, "{} {corner}", run.position());
            }
        },
    );
}

#[test]
fn it_never_ends_up_inside_a_heap_of_rubble() {
    let mut seed = 18_u32;
    let mut random = move || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    for shape in [Collider::capsule(0.4, 1.8), Collider::cuboid(vec3(0.8, 1.8, 0.8))] {
        let hero =
            Prefab::new("hero").collider(shape).character(Character::new()).at(Vec3::Y * 4.0);
        let (mut world, [_, hero]) = world([ground().scaled(vec3(1.0, 1.0, 9.0)), hero]);
        for n in 0..40 {
            let turn = Quat::from_scaled_axis(vec3(random(), random(), random()));
            let rock = [
                Collider::cuboid(vec3(2.0, 0.3, 1.0)),
                Collider::sphere(0.6),
                Collider::capsule(0.2, 2.0),
            ];
            let at = vec3(random() * 5.0, random() + 0.5, random() * 5.0);
            world.spawn(Prefab::new("rock").at(at).rotated(turn).collider(rock[n % 3]));
        }
        for turn in 0..1_500 {
            let pull = world.position(hero).with_y(0.0) * -0.03;
            let offset =
                vec3(random(), random() - 0.3, random()) * [0.05, 0.3, 1.5][turn % 3] + pull;
            world.act(hero, |it| it.move_character(offset));
            let at = world.position(hero);
            let core = Probe::capsule(at, 0.37, 1.74);
            let inside = world.0.with(|it| it.overlap(core, &Filter::all().without(hero)));
            assert!(inside.is_empty() && at.y > 0.85, "{turn} {at} {shape:?}");
        }
    }
}
