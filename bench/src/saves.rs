//! 1,000 checkpointed bosses, beside one frame of the same bosses as plain coroutines.

use meanwhile::durable::{DurableCo, Routine, Turn};
use meanwhile::{Co, Scheduler, Winner};

use crate::measure::{best_of, random, time_each};
use crate::table::{Table, Target};

const BOSSES: u32 = 1_000;
const FRAMES: u64 = 300;
const STEP: f64 = 1.0 / 60.0;
const BOSS: Routine<u32> = Routine::new("boss", 1);

#[derive(Clone, Default, PartialEq)]
struct Boss {
    is_stunned: bool,
    is_shielded: bool,
    position: f32,
    shots: u32,
}

#[derive(Clone, PartialEq)]
struct Arena {
    seed: u64,
    bosses: Vec<Boss>,
}

impl Arena {
    fn boss(&mut self, id: u32) -> &mut Boss {
        &mut self.bosses[id as usize]
    }
}

/// One round of a boss's fight, in the same words for both kinds of `co`.
macro_rules! round {
    ($co:ident, $id:ident, $round:ident) => {{
        let attack = async {
            $co.with(|arena| arena.boss($id).is_shielded = true);
            let _shield = $co.defer(move |arena| arena.boss($id).is_shielded = false);
            for _ in 0..3 {
                let tenths = $co.with(|arena| 2 + (random(&mut arena.seed) % 6) as u8);
                $co.sleep(f32::from(tenths) / 10.0).await;
                $co.with(|arena| arena.boss($id).shots += 1);
            }
            let side = if $round % 2 == 0 { 4.0 } else { -4.0 };
            $co.tween(0.5, |t| t, |arena, t| arena.boss($id).position = side * t).await;
        };
        let stun = $co.until(|arena| arena.boss($id).is_stunned);
        if let Winner::First(()) = $co.race((stun, attack)).await {
            $co.sleep(1.0).await;
            $co.with(|arena| arena.boss($id).is_stunned = false);
        }
    }};
}

async fn plain_boss(co: Co<Arena>, id: u32) {
    for round in 0_u32.. {
        round!(co, id, round);
    }
}

async fn durable_boss(co: DurableCo<Arena>, id: u32) {
    co.checkpoint(0_u32, async |round| {
        round!(co, id, round);
        Turn::Again(round + 1)
    })
    .await
}

struct Fight(Scheduler<Arena>, Arena);

impl Fight {
    fn new(start: impl Fn(&mut Scheduler<Arena>, &mut Arena, u32)) -> Self {
        let mut scheduler = Scheduler::new();
        scheduler.register_routine(BOSS, durable_boss);
        let mut arena = Arena { seed: 1, bosses: vec![Boss::default(); BOSSES as usize] };
        (0..BOSSES).for_each(|id| start(&mut scheduler, &mut arena, id));
        let mut fight = Self(scheduler, arena);
        fight.play(FRAMES);
        fight
    }

    /// Gives the time of a frame, for each boss.
    fn play(&mut self, frames: u64) -> f64 {
        let Self(scheduler, arena) = self;
        time_each(|| {
            for _ in 0..frames {
                let victim = random(&mut arena.seed) as u32 % BOSSES;
                arena.boss(victim).is_stunned = true;
                scheduler.frame(arena, STEP);
            }
            frames * u64::from(BOSSES)
        })
    }

    fn bytes_each(&self) -> f64 {
        self.0.save().unwrap().as_bytes().len() as f64 / f64::from(BOSSES)
    }
}

pub fn run(table: &mut Table) {
    let mut plain = Fight::new(|it, arena, id| _ = it.start(arena, move |co| plain_boss(co, id)));
    let durable = || Fight::new(|it, arena, id| _ = it.start_routine(arena, BOSS, id));
    let (mut played, mut saved, mut loaded) = (durable(), durable(), durable());
    let (save, young) = (saved.0.save().unwrap(), saved.bytes_each());
    // Loads take turns with a save from five seconds later, so that every boss has moved on.
    loaded.play(FRAMES);
    let later = loaded.0.save().unwrap();
    let mut saves = [&later, &save].into_iter().cycle();
    // A frame is played before each, as in a game: saving the same again would only copy.
    let mut save_once = || {
        saved.play(1);
        time_each(|| {
            drop(saved.0.save().unwrap());
            u64::from(BOSSES)
        })
    };
    let mut load_once = || {
        time_each(|| {
            loaded.0.load(saves.next().unwrap()).unwrap();
            u64::from(BOSSES)
        })
    };
    let mean_of_twenty =
        |once: &mut dyn FnMut() -> f64| (0..20).map(|_| once()).sum::<f64>() / 20.0;
    let [frame, durable_frame, saving, loading] = best_of([
        &mut || plain.play(FRAMES),
        &mut || played.play(FRAMES),
        &mut || mean_of_twenty(&mut save_once),
        &mut || mean_of_twenty(&mut load_once),
    ]);
    assert!(plain.1 == played.1, "the durable bosses fought another fight");
    assert!(loaded.0.save().unwrap() == save, "the loaded bosses are not the saved ones");

    let beside = ("a plain frame", frame);
    table.compare(
        "Saves: a durable frame, a boss",
        "ns",
        durable_frame,
        beside,
        Target::Ratio(1.5),
    );
    table.compare("Saves: saving, a boss", "ns", saving, beside, Target::Ratio(4.0));
    table.compare("Saves: loading, a boss", "ns", loading, beside, Target::Ratio(25.0));
    table.limit("Saves: a boss after 5 seconds", "bytes", young, 96.0);
    played.play(10 * 60 * 60);
    table.limit("Saves: a boss after 10 minutes", "bytes", played.bytes_each(), 96.0);
}
