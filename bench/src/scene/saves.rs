//! Saving and loading a scene of cubes, each with a body and a routine, beside a frame of it.

use std::hint::black_box;

use meanwhile_scene::durable::{DurableMe, Routine, Turn};
use meanwhile_scene::glam::{Vec3, vec3};
use meanwhile_scene::physics::{Body, Collider};
use meanwhile_scene::{Behaviour, Object, PlayerLoop, Prefab};

use crate::measure::{best_of, random, time_each};
use crate::table::{Table, Target};

const STEP: f32 = 0.02;
/// A quadratic cost would make this 10. The larger scene does not fit the same caches.
const LINEAR: Target = Target::Ratio(2.0);
const BEAT: Routine = Routine::new("beat", 1);

#[derive(serde::Serialize, serde::Deserialize)]
struct Heart {
    beats: u32,
}

impl Behaviour for Heart {
    fn start(&mut self, cx: &mut Object) {
        cx.start_routine(BEAT, ());
    }
}

/// Columns of ten cubes, 70 steps after they began to topple into a heap, or with nothing to land on.
fn scene(count: u32, has_floor: bool) -> PlayerLoop {
    let mut player = PlayerLoop::new(());
    player.register_behaviour::<Heart>("heart");
    player.register_routine(BEAT, async |me: DurableMe<Heart>, ()| {
        me.checkpoint((), async |()| {
            me.sleep(0.5).await;
            me.with(|heart, _| heart.beats += 1);
            Turn::Again(())
        })
        .await
    });
    player.with(|scene| {
        if has_floor {
            scene.spawn(Prefab::new("floor").collider(Collider::cuboid(vec3(500.0, 1.0, 500.0))));
        }
        let mut seed = 1;
        for n in 0..count {
            let mut nudge = || (random(&mut seed) % 100) as f32 * 0.006;
            let cell = vec3((n % 10) as f32, (n / 10 % 10 + 1) as f32, (n / 100) as f32);
            let cube = Prefab::new("cube").at(cell * 1.7 + vec3(nudge(), 0.0, nudge()));
            scene.spawn(
                cube.body(Body::dynamic())
                    .collider(Collider::cuboid(Vec3::ONE))
                    .with(Heart { beats: 0 }),
            );
        }
    });
    (0..70).for_each(|_| player.frame(STEP));
    player
}

/// Microseconds for a frame, a save and a load, and the save's kilobytes.
fn measure(count: u32, has_floor: bool) -> [f64; 4] {
    let player = std::cell::RefCell::new(scene(count, has_floor));
    let save = player.borrow().save().unwrap();
    let time = |work: &dyn Fn(&mut PlayerLoop)| {
        let player = &mut player.borrow_mut();
        // The first frame after a load has Rapier's working space to make again.
        player.load(&save).unwrap();
        player.frame(STEP);
        time_each(|| (0..3).map(|_| work(player)).count() as u64) / 1e3
    };
    let [frame, saving, loading] = best_of([
        &mut || time(&|it| it.frame(STEP)),
        &mut || time(&|it| drop(black_box(it.save().unwrap()))),
        &mut || time(&|it| it.load(&save).unwrap()),
    ]);
    [frame, saving, loading, save.as_bytes().len() as f64 / 1e3]
}

/// Rapier takes paths in a large scene that the tests' small ones never reach.
fn check_that_loads_are_exact() {
    let [mut unsaved, mut saved] = [(); 2].map(|()| scene(1_000, true));
    for _ in 0..100 {
        saved.load(&saved.save().unwrap()).unwrap();
        [&mut unsaved, &mut saved].into_iter().for_each(|it| it.frame(STEP));
    }
    let poses =
        |it: &PlayerLoop| Vec::from_iter(it.scene().objects().map(|it| it.local_transform()));
    assert!(poses(&unsaved) == poses(&saved), "the loaded scene went another way");
}

pub fn run(table: &mut Table) {
    check_that_loads_are_exact();
    // Free fall is the worst case, with the cheapest frame that moving bodies can have.
    for (how, has_floor) in [("in a heap", true), ("in free fall", false)] {
        let [small, large] = [1_000, 10_000].map(|count| measure(count, has_floor));
        for (what, nth, most) in [("save", 1, 2.0), ("load", 2, 5.0)] {
            let target = if has_floor { Target::Ratio(most) } else { Target::None };
            let workload = format!("Scene: {what} 1,000 bodies {how}, a routine each");
            table.compare(&workload, "µs", small[nth], ("a frame", small[0]), target);
            let workload = format!("Scene: {what}, each 1,000 of 10,000 {how}");
            table.compare(&workload, "µs", large[nth] / 10.0, ("1,000", small[nth]), LINEAR);
        }
        let workload = format!("Scene: a save, each 1,000 of 10,000 {how}");
        table.compare(&workload, "kB", large[3] / 10.0, ("1,000", small[3]), Target::None);
    }
}
