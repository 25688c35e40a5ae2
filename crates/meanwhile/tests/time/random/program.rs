//! Random programs, and what runs them as plain and as durable bodies.

use std::cell::RefCell;
use std::rc::Rc;

use futures::future::LocalBoxFuture;
use meanwhile::durable::DurableCo;
use meanwhile::machine::Next;
use meanwhile::{Co, Motion, Pass, ease};

use crate::support::{Blueprint, Builder, Cast, Name, Quiet, Script, World};

const STATES: [Name; 3] = ["a", "b", "c"];

pub(super) struct Dice {
    seed: u64,
    /// Programs may also use what falls on frames.
    is_unruly: bool,
}

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, is_unruly: false }
    }

    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        ((self.seed ^ self.seed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize % limit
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

    // These fall on frames.
    Frame,
    Late,
    Step,
    SleepReal(f64),
    Until(f64),
    Flip,
    TweenIn(Pass, f64),
    Slow(f64),
    Skip(bool),
    Dismiss(f64, Lines),
}

fn lines(dice: &mut Dice, depth: usize) -> Lines {
    (0..=dice.below(3)).map(|_| (dice.below(1000), line(dice, depth))).collect()
}

fn line(dice: &mut Dice, depth: usize) -> Line {
    let arms = |dice: &mut Dice| match dice.below(5) {
        0 => (0..10).map(|_| lines(dice, 0)).collect(),
        _ => (0..2 + dice.below(2)).map(|_| lines(dice, depth - 1)).collect(),
    };
    if dice.is_unruly && dice.below(3) == 0 {
        return match dice.below(10) {
            0 => Line::Frame,
            1 => Line::Late,
            2 => Line::Step,
            3 => Line::SleepReal(dice.time()),
            4 => Line::Until(dice.time()),
            5 => Line::Flip,
            6 => Line::TweenIn([Pass::Fixed, Pass::Update, Pass::Late][dice.below(3)], dice.time()),
            7 => Line::Slow(dice.time()),
            8 => Line::Skip(dice.below(3) == 0),
            _ => Line::Dismiss(dice.time(), lines(dice, 0)),
        };
    }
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
                        Line::Frame => co.next_frame().await,
                        Line::Late => co.late_update().await,
                        Line::Step => co.fixed_update().await,
                        Line::SleepReal(time) => co.sleep_real(time).await,
                        Line::Until(time) => _ = co.timeout(time, co.until(|it| it.flag)).await,
                        Line::Flip => co.with(|it| it.flag = !it.flag),
                        Line::TweenIn(pass, time) => {
                            let motion = Motion::over(time).in_pass(pass).landing();
                            co.tween_to(|it| &mut it.x, 2.0, motion).await
                        }
                        Line::Slow(time) => {
                            let _slow = co.scale_guard(co.with(|it| it.scene), 0.75);
                            co.sleep(time).await;
                        }
                        Line::Skip(on) => {
                            let scope = co.scope();
                            co.ask(|remote| remote.set_skipping(scope, on));
                        }
                        Line::Dismiss(grace, ref work) => {
                            let work = work.clone();
                            let worker = co.branch(async move |co| {
                                co.asked_to_stop().await;
                                $run(co, work).await;
                            });
                            co.stop_gracefully(worker, grace);
                            worker.await;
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

pub(super) fn program(seed: u64, is_unruly: bool) -> (Cast, String) {
    let (dice, notes) = (&mut Dice { seed, is_unruly }, RefCell::default());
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
