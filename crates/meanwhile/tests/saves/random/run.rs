//! Runs a random program, from one text, as plain coroutines or as durable ones.

use std::pin::Pin;

use meanwhile::durable::{Routine, Turn};
use meanwhile::{Handle, Remote, Scope};

use super::program::{Act, Program, Step, Steps, Wait};
use crate::support::{Checks, Co, Game, PlainCo, Script, Stage, World, play_part};

const STEPS: Routine<Steps> = Routine::new("steps", 1);

/// A generator that all share, so that any change of order changes all that follows.
fn roll(world: &mut World) -> u32 {
    world.count = world.count.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    world.count >> 24
}

fn apply(act: Act, remote: &Remote<World>, stage: Stage, latest: Handle, value: u32) {
    let scope = |inner| if inner { stage.inner } else { stage.outer };
    match act {
        Act::Fire => {
            remote.fire(stage.hit, value);
            remote.fire(stage.ping, ());
        }
        Act::Pause(inner, on) => remote.set_paused(scope(inner), on),
        Act::Scale(inner, scale) => remote.set_scale(scope(inner), f64::from(scale % 5) * 0.7),
        Act::RealTime(inner, on) => remote.set_follows_real_time(scope(inner), on),
        Act::EmptySlot => remote.stop_all(stage.slot.scope()),
        Act::StopLatest => _ = remote.stop(latest),
    }
}

macro_rules! interpreter {
    ($name:ident, $co:ty, $start:expr, $replace:expr) => {
        fn $name(co: $co, steps: &[Step], mode: Mode) -> Pin<Box<dyn Future<Output = ()> + '_>> {
            async fn wait(co: $co, wait: Wait, size: u8) -> u64 {
                let (time, size) = (f32::from(size % 8) * 0.05, size % 8);
                let lucky = move |world: &mut World| roll(world) % 8 >= size.into();
                match wait {
                    Wait::NextFrame => co.next_frame().await,
                    Wait::Fixed => co.fixed_update().await,
                    Wait::Late => co.late_update().await,
                    Wait::EndOfFrame => co.end_of_frame().await,
                    Wait::Frames => co.next_frames(size.into()).await,
                    Wait::Sleep => co.sleep(time).await,
                    Wait::SleepReal => co.sleep_real(time).await,
                    Wait::Until => co.until(lucky).await,
                    Wait::UntilNext => co.until_next(lucky).await,
                    Wait::Detector => {
                        return co.wait(Checks { left: size, is_late: size > 3 }).await
                    }
                    Wait::Tween => co.tween(time, |t| t, |world, t| world.say(t)).await,
                    Wait::Interval => {
                        let mut beat = co.interval(time + 0.03);
                        return u64::from(beat.tick().await) + u64::from(beat.tick().await);
                    }
                    Wait::Typewriter => co.typewriter("abc", 14.0, |it, text| it.say(text)).await,
                    Wait::Listen => return co.hear(co.stage().hit).await.into(),
                    Wait::Subscribe => {
                        let stage = co.stage();
                        let (hits, pings) = (co.subscribe(stage.hit), co.subscribe(stage.ping));
                        co.sleep(time).await;
                        pings.next().await;
                        return u64::from(hits.next().await) + u64::from(hits.try_next().is_some());
                    }
                    Wait::Join => co.look(|world| world.main).await,
                }
                co.now().as_millis() as u64
            }

            Box::pin(async move {
                // Dropped newest first, as locals are.
                let (mut guards, mut memory) = (std::collections::VecDeque::new(), 0_u64);
                let run = |steps| $name(co, steps, mode);
                let note = |handle| co.look(|world| world.main = handle);
                for step in steps {
                    let dice = co.look(roll);
                    let outcome = match step {
                        &Step::Wait(kind, size) => wait(co, kind, size).await,
                        Step::Race(a, b, c) => {
                            let arms: Vec<_> =
                                [a, b].into_iter().chain(c).map(|it| run(it)).collect();
                            co.race(arms).await.0 as u64
                        }
                        Step::Timeout(time, work) => {
                            co.timeout(f32::from(*time) * 0.05, run(work)).await.is_some().into()
                        }
                        Step::Turns(turns, turn) => {
                            let mode = if mode == Mode::Full { mode } else { Mode::PortableTurn };
                            let turn = async |left: u8| {
                                $name(co, turn, mode).await;
                                match (left % 4).checked_sub(1) {
                                    Some(left) => Turn::Again(left),
                                    None => Turn::Done(co.frame()),
                                }
                            };
                            co.turns(*turns, turn).await
                        }
                        Step::Named(steps) => {
                            let mode = if mode == Mode::Full { mode } else { Mode::PortableTurn };
                            // The dice never repeat their state, so no two arms share a name.
                            let name = co.look(|world| world.count).to_string();
                            let body = async || {
                                $name(co, steps, mode).await;
                                co.frame()
                            };
                            co.named(&name, body).await
                        }
                        step => {
                            match step {
                                &Step::Act(act) => {
                                    let (stage, latest) = co.look(|it| (it.stage, it.main));
                                    co.control(|remote| apply(act, remote, stage, latest, dice));
                                }
                                Step::Guard => guards.push_front(co.guard(format!("guard {dice}"))),
                                Step::DropGuard => drop(guards.pop_back()),
                                Step::DismissGuard => {
                                    guards.pop_front().into_iter().for_each(|it| it.dismiss())
                                }
                                Step::OrEnd => co.or_end((dice % 4 > 0).then_some(())).await,
                                Step::Either(a, b) => run(if dice % 2 == 0 { a } else { b }).await,
                                Step::All(a, b) => _ = co.all((run(a), run(b))).await,
                                Step::Branch(steps) if mode != Mode::PortableTurn => {
                                    let steps = steps.clone();
                                    note(co.branch(async move |co| $name(co, &steps, mode).await));
                                }
                                Step::Start(steps) => note($start(co, steps.clone())),
                                Step::Replace(steps) => {
                                    let slot = co.stage().slot;
                                    note(
                                        co.control(|remote| $replace(remote, slot, steps.clone())),
                                    );
                                }
                                _ => {}
                            }
                            0
                        }
                    };
                    memory = memory.wrapping_mul(31).wrapping_add(outcome ^ u64::from(dice));
                    co.say(memory % 1000);
                }
            })
        }
    };
}

/// A plain loop cannot end the branches of a turn or a step, so a portable program starts none there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Full,
    Portable,
    PortableTurn,
}

interpreter!(
    durable,
    Co,
    |co: Co, steps| co.start_routine(STEPS, steps),
    |remote: &Remote<World>, slot, steps| { remote.replace_routine(slot, STEPS, steps) }
);

interpreter!(
    plain,
    PlainCo,
    |co: PlainCo, steps| co.start(|co| plain_body(co, steps)),
    |remote: &Remote<World>, slot, steps| { remote.replace(slot, |co| plain_body(co, steps)) }
);

async fn plain_body(co: PlainCo, steps: Steps) {
    plain(co, &steps, Mode::Portable).await;
}

pub(crate) fn register(game: &mut Game, mode: Mode) {
    game.register_routine(STEPS, async move |co, steps: Steps| durable(co, &steps, mode).await);
}

impl Program {
    fn start(&self, game: &mut Game, start: impl Fn(&mut Game, Scope, &mut World, Steps)) -> World {
        let mut world = World::new(game);
        let scopes = [world.stage.inner, game.root(), world.stage.outer];
        for (steps, scope) in self.routines.iter().zip(scopes) {
            start(game, scope, &mut world, steps.clone());
        }
        world
    }

    pub(crate) fn start_durable(&self, game: &mut Game) -> World {
        self.start(game, |game, scope, world, steps| {
            _ = game.start_routine_in(scope, world, STEPS, steps)
        })
    }

    pub(crate) fn start_plain(&self, game: &mut Game) -> World {
        self.start(game, |game, scope, world, steps| {
            game.start_in(scope, world, |co| plain_body(co, steps));
        })
    }

    /// See [`play_part`].
    pub(crate) fn play(&self, game: &mut Game, world: &mut World, part: u64) {
        play_part(game, world, part, |game, world| {
            if let Some(&Some(act)) = self.input.get(world.frame as usize - 1) {
                apply(act, &game.remote(), world.stage, world.main, roll(world));
                game.flush(world);
            }
        });
    }
}
