//! Random programs of timed waits have one order of effects, however their time is cut into frames.

use std::cell::RefCell;
use std::rc::Rc;

use futures::future::LocalBoxFuture;
use meanwhile::durable::DurableCo;
use meanwhile::machine::Next;
use meanwhile::{Co, Motion, ease};

use crate::support::{Blueprint, Builder, Cast, Host, Mode, Name, Quiet, Script, World};

const STATES: [Name; 3] = ["a", "b", "c"];

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 ^ self.0 >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize % limit
    }

    /// There are few, so that ties are common.
    fn time(&mut self) -> f64 {
        [0.001, 0.005, 0.01, 0.015, 0.025, 0.05, 0.125][self.below(7)]
    }
}

/// Each has a number, which it says when it has ended.
type Lines = Rc<[(usize, Line)]>;

#[derive(Debug)]
enum Line {
    Sleep(f64),
    Tween(f64),
    ThereAndBack(f64),
    /// With a sleep between the ticks, which may make them late.
    Ticks(f64, f64),
    Type(f64),
    Ring,
    Hear(f64),
    Send,
    Timeout(f64, Lines),
    Race(Vec<Lines>),
    All(Vec<Lines>),
    Branch(Lines),
    Join(Lines),
    Guarded(Lines),
}

fn lines(dice: &mut Dice, depth: usize) -> Lines {
    (0..=dice.below(3)).map(|_| (dice.below(1000), line(dice, depth))).collect()
}

fn line(dice: &mut Dice, depth: usize) -> Line {
    let arms = |dice: &mut Dice| match dice.below(5) {
        0 => (0..10).map(|_| lines(dice, 0)).collect(),
        _ => (0..2 + dice.below(2)).map(|_| lines(dice, depth - 1)).collect(),
    };
    match dice.below(if depth == 0 { 9 } else { 17 }) {
        0 | 1 => Line::Sleep(dice.time()),
        2 => Line::Tween(dice.time()),
        3 => Line::ThereAndBack(dice.time()),
        4 => Line::Ticks(dice.time(), dice.time()),
        5 => Line::Type(dice.time()),
        6 => Line::Ring,
        7 => Line::Hear(dice.time()),
        8 => Line::Send,
        9 => Line::Timeout(dice.time(), lines(dice, depth - 1)),
        10 | 11 => Line::Race(arms(dice)),
        12 | 13 => Line::All(arms(dice)),
        14 => Line::Branch(lines(dice, depth - 1)),
        15 => Line::Join(lines(dice, depth - 1)),
        _ => Line::Guarded(lines(dice, depth - 1)),
    }
}

macro_rules! interpreter {
    ($run:ident, $co:ty) => {
        fn $run(co: $co, lines: Lines) -> LocalBoxFuture<'static, ()> {
            Box::pin(async move {
                let run = |lines: &Lines| $run(co, lines.clone());
                let branch = |lines: Lines| co.branch(move |co| $run(co, lines));
                for &(number, ref line) in lines.iter() {
                    let (bell, machine) = co.with(|world| (world.bell, world.handle));
                    match *line {
                        Line::Sleep(time) => co.sleep(time).await,
                        Line::Tween(time) => co.tween(time, ease::linear, |_, _| ()).await,
                        Line::ThereAndBack(time) => {
                            co.tween_to(|it| &mut it.x, 1.0, Motion::over(time).and_back()).await
                        }
                        Line::Ticks(period, pause) => {
                            let mut beat = co.interval(period);
                            co.say(format!("due {}", beat.tick().await));
                            co.sleep(pause).await;
                            co.say(format!("due {}", beat.tick().await));
                        }
                        Line::Type(period) => {
                            co.typewriter("ab", 1.0 / period, |it, text| it.say(text)).await
                        }
                        Line::Ring => co.ask(|remote| remote.fire(bell, ())),
                        Line::Hear(time) => co.say(co.timeout(time, co.hear()).await.is_some()),
                        Line::Send => co.ask(|remote| {
                            remote.machine::<Name, ()>(machine).map(|it| it.send("go"));
                        }),
                        Line::Timeout(time, ref work) => _ = co.timeout(time, run(work)).await,
                        Line::Race(ref arms) => {
                            _ = co.race(arms.iter().map(run).collect::<Vec<_>>()).await
                        }
                        Line::All(ref arms) => {
                            _ = co.all(arms.iter().map(run).collect::<Vec<_>>()).await
                        }
                        Line::Branch(ref work) => _ = branch(work.clone()),
                        Line::Join(ref work) => branch(work.clone()).await,
                        Line::Guarded(ref work) => {
                            let _guard = co.defer(move |it| it.say(format!("cleanup {number}")));
                            run(work).await;
                        }
                    }
                    co.say(number);
                }
            })
        }
    };
}

interpreter!(run_plain, Co<World>);
interpreter!(run_durable, DurableCo<World>);

fn declare_machine(b: &mut Builder, dice: &mut Dice, notes: &RefCell<String>) {
    b.nested("outer", (), |b| {
        b.default("a");
        for name in STATES {
            let (body, next) = (lines(dice, 1), STATES[dice.below(3)]);
            let (time, other) = (dice.time(), STATES[dice.below(3)]);
            let (has_body, holds, pushes) = (dice.below(3) > 0, dice.below(3) == 0, dice.below(3));
            *notes.borrow_mut() += &format!(
                "{name}: {:?} then {next}, holds {holds}, {other} after {time}, pushes {pushes}\n",
                has_body.then_some(&body)
            );
            if has_body {
                let state = b.durable(name, 1, async move |co, _| {
                    co.say(name);
                    run_durable(co, body.clone()).await;
                    co.sleep(0.005).await;
                    Next::To(next)
                });
                holds.then(|| state.holds());
            } else {
                b.state(name, Quiet(name));
            }
            b.from(name).to(other).after(time.max(0.005));
            (pushes == 0).then(|| b.from(name).push("stun").on("go"));
        }
        b.state("stun", Quiet("stun"));
        b.from("stun").pop().after(dice.time());
    });
    b.state("idle", ());
    b.default("idle");
    b.from("idle").to("outer").after(0.005);
    b.from("outer").finish().after(0.25).forced();
}

fn program(seed: u64) -> (Cast, String) {
    let (dice, notes) = (&mut Dice(seed), RefCell::default());
    // What is fired before the first frame comes at that frame's time, so each begins with a sleep.
    let part =
        |_| [(0, Line::Sleep(dice.time())), (1, Line::Guarded(lines(dice, seed as usize % 3)))];
    let parts: Rc<[Lines]> = (0..3).map(part).map(Lines::from).collect();
    let part = {
        let parts = parts.clone();
        move |name: String| parts[name.parse::<usize>().unwrap()].clone()
    };
    let same_part = part.clone();
    let cast = Cast {
        plain: Rc::new(move |co, name| run_plain(co, part(name))),
        durable: Rc::new(move |co, name| run_durable(co, same_part(name))),
        blueprint: Some(Blueprint::build("m", |b| declare_machine(b, dice, &notes)).unwrap()),
    };
    (cast, format!("{parts:?}\n{}", notes.take()))
}

fn play(cast: &Cast, mode: Mode, hertz: f64, mut each_frame: impl FnMut(&mut Host)) -> Vec<String> {
    let mut host = cast.host(mode);
    host.be_exact();
    host.start_machine();
    let inner = host.inner_scope();
    (host.start("0"), host.start("1"), host.start_in(inner, "2"));
    while !host.scheduler.is_empty() {
        assert!(host.world.frame < 10_000, "it never ends:\n{}", host.scheduler.dump());
        each_frame(&mut host);
        host.step(1.0 / hertz);
    }
    host.effects()
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(count, |count| count.parse().unwrap())
}

#[track_caller]
fn assert_same(got: &[String], wanted: &[String], case: impl Fn() -> String) {
    if let Some(at) = (0..=wanted.len()).find(|&at| got.get(at) != wanted.get(at)) {
        let near = |all: &[String]| all[at.saturating_sub(6)..all.len().min(at + 5)].join(", ");
        panic!("   got {}\nwanted {}\n{}", near(got), near(wanted), case());
    }
}

#[test]
fn effects_have_one_order_at_any_frame_rate_and_scale_and_in_a_skip() {
    for seed in seeds(300) {
        let (cast, text) = program(seed);
        let wanted = play(&cast, Mode::Plain, 60.0, |_| ());
        let check = |how: &str, hertz, each_frame: &dyn Fn(&mut Host)| {
            let got = play(&cast, Mode::Plain, hertz, each_frame);
            assert_same(&got, &wanted, || format!("seed {seed}, {how}, {hertz} Hz: {text}"));
        };
        [24.0, 144.0, 200.0].into_iter().for_each(|hertz| check("played", hertz, &|_| ()));
        check("fast", 60.0, &|host| host.scheduler.set_scale(host.scene, 1000.0));
        check("fast at the root", 60.0, &|host| host.scheduler.set_scale(host.root, 1000.0));
        // A push gives the state beneath a clock of its own, and ties between two clocks can be rounded.
        let slow = if wanted.iter().any(|it| it == "+stun") { 0.5 } else { 0.7 };
        check("slow", 24.0, &|host| host.scheduler.set_scale(host.scene, slow));
        check("skipped", 60.0, &Host::skip);
        check("skipped at the root", 60.0, &|host| host.scheduler.set_skipping(host.root, true));
        check("skipped later", 60.0, &|host| {
            _ = (host.world.frame > seed % 9).then(|| host.skip())
        });
    }
}

#[test]
fn loads_and_rollbacks_at_random_frames_keep_that_order() {
    for seed in seeds(200) {
        let (cast, text) = program(seed);
        let wanted = play(&cast, Mode::Plain, 60.0, |_| ());
        for hertz in [24.0, 144.0] {
            let mut dice = Dice(seed);
            let got = play(&cast, Mode::Durable, hertz, |host| {
                host.mode = [Mode::Durable, Mode::Reloaded, Mode::RolledBack][dice.below(3)];
                (dice.below(30) == 0).then(|| host.skip());
            });
            assert_same(&got, &wanted, || format!("seed {seed}, {hertz} Hz: {text}"));
        }
    }
}
