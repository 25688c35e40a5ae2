//! Runs a program on the scheduler.

use std::panic::resume_unwind;
use std::rc::Rc;
use std::time::Duration;

use futures::future::{FutureExt, LocalBoxFuture};
use meanwhile::inspect::{Dump, History};
use meanwhile::{Co, Defer, Handle, Scheduler, Scope};

use crate::program::{Action, Event, HostStep, PARENTS, Script, Step, TICK, Target};

#[derive(Default)]
struct World {
    events: Vec<Event>,
    handles: Vec<Handle>,
    scopes: Vec<Scope>,
    counter: u32,
    cleanups: usize,
    /// Every body and cleanup holds a clone.
    witness: Rc<()>,
}

impl World {
    fn handle(&self, target: Target) -> Handle {
        target.among(self.handles.len()).map_or_else(Handle::default, |task| self.handles[task])
    }
}

/// Drops its tokens newest first, as locals are dropped.
struct Locals(Vec<Defer>);

impl Drop for Locals {
    fn drop(&mut self) {
        self.0.drain(..).rev().for_each(drop);
    }
}

fn ticks(count: u64) -> Duration {
    Duration::from_nanos(count * TICK)
}

fn panic_quietly() -> ! {
    resume_unwind(Box::new("as scripted"))
}

async fn body(co: Co<World>, script: Script) {
    let (task, _witness) = co.with(|world| {
        world.handles.push(co.handle());
        (world.handles.len() - 1, world.witness.clone())
    });
    lines(co, task, script).await;
}

fn lines(co: Co<World>, task: usize, script: Script) -> LocalBoxFuture<'static, ()> {
    async move {
        let log = |event| co.with(|world| world.events.push(event));
        let mut tokens = Locals(Vec::new());
        for (line, step) in script.iter().cloned().enumerate() {
            match step {
                Step::Act(action) => act_inside(co, action),
                Step::Start(script) => _ = co.start(|co| body(co, script)),
                Step::Branch(script) => _ = co.branch(|co| body(co, script)),
                Step::NextFrame => co.next_frame().await,
                Step::LateUpdate => co.late_update().await,
                Step::Sleep(span) => co.sleep(ticks(span)).await,
                Step::SleepReal(span) => co.sleep_real(ticks(span)).await,
                Step::Until(divisor) => {
                    co.until(|world| {
                        world.events.push(Event::Checked { task });
                        world.counter.is_multiple_of(divisor)
                    })
                    .await;
                }
                Step::Join(target) => co.with(|world| world.handle(target)).await,
                Step::Race(arms) => {
                    let arms: Vec<_> = arms.into_iter().map(|arm| lines(co, task, arm)).collect();
                    let (arm, ()) = co.race(arms).await;
                    log(Event::Won { task, arm });
                }
                Step::Defer { panics } => tokens.0.push(defer(co, panics)),
                Step::DropOldestToken => drop((!tokens.0.is_empty()).then(|| tokens.0.remove(0))),
                Step::ForgetNewestToken => std::mem::forget(tokens.0.pop()),
                Step::Panic => panic_quietly(),
            }
            log(Event::Reached { task, line, frame: co.frame(), now: co.now().as_nanos() as u64 });
        }
    }
    .boxed_local()
}

fn defer(co: Co<World>, panics: bool) -> Defer {
    let (id, witness) = co.with(|world| {
        world.events.push(Event::Deferred(world.cleanups));
        world.cleanups += 1;
        (world.cleanups - 1, world.witness.clone())
    });
    co.defer(move |world| {
        let _witness = witness;
        world.events.push(Event::CleanedUp(id));
        if panics {
            panic_quietly();
        }
    })
}

fn act_inside(co: Co<World>, action: Action) {
    let scope = |index: usize| co.with(|world| world.scopes[index]);
    match action {
        Action::StartIn(it, script) => _ = co.remote().start_in(scope(it), |co| body(co, script)),
        Action::Stop(target) => {
            let was_running = co.stop(co.with(|world| world.handle(target)));
            co.with(|world| world.events.push(Event::Stop { was_running }));
        }
        Action::Pause(it, paused) => co.remote().set_paused(scope(it), paused),
        Action::Scale(it, scale) => co.remote().set_scale(scope(it), scale),
        Action::StopAll(it) => co.remote().stop_all(scope(it)),
        Action::Close(it) => co.remote().close(scope(it)),
        Action::Count => co.with(|world| world.counter += 1),
    }
}

fn act_as_host(scheduler: &mut Scheduler<World>, world: &mut World, action: Action) {
    match action {
        Action::StartIn(it, script) => {
            scheduler.start_in(world.scopes[it], world, |co| body(co, script));
        }
        Action::Stop(target) => {
            let handle = world.handle(target);
            let was_running = scheduler.stop(world, handle);
            world.events.push(Event::Stop { was_running });
        }
        Action::Pause(it, paused) => scheduler.set_paused(world.scopes[it], paused),
        Action::Scale(it, scale) => scheduler.set_scale(world.scopes[it], scale),
        Action::StopAll(it) => scheduler.stop_all(world, world.scopes[it]),
        Action::Close(it) => scheduler.close(world, world.scopes[it]),
        Action::Count => world.counter += 1,
    }
}

fn census(scheduler: &mut Scheduler<World>, world: &mut World) {
    let tasks = || 0..world.handles.len();
    let task_of = |handle| tasks().find(|&task| world.handles[task] == handle).unwrap();
    let panicked = scheduler.take_panics().iter().map(|panic| task_of(panic.handle())).collect();
    let running = tasks().filter(|&task| scheduler.is_running(world.handles[task])).collect();
    world.events.push(Event::Census { len: scheduler.len(), running, panicked });
}

/// Gives the events, and how many bodies and cleanups are still in memory after `shutdown`.
pub(crate) fn run(program: &[HostStep]) -> (Vec<Event>, usize) {
    run_watched(program, 0, |_, _| {})
}

/// The same, with so many bytes of recording. `watch` is called after each of the host's steps.
pub(crate) fn run_watched(
    program: &[HostStep],
    bytes: usize,
    mut watch: impl FnMut(History, Dump),
) -> (Vec<Event>, usize) {
    let (mut scheduler, mut world) = (Scheduler::new(), World::default());
    scheduler.set_recording(bytes);
    for parent in PARENTS {
        let scope = parent.map_or(scheduler.root(), |it| scheduler.new_scope(world.scopes[it]));
        world.scopes.push(scope);
    }
    for step in program.iter().cloned() {
        match step {
            HostStep::Act(action) => act_as_host(&mut scheduler, &mut world, action),
            HostStep::Frame(span) => scheduler.frame(&mut world, ticks(span)),
        }
        census(&mut scheduler, &mut world);
        if bytes > 0 {
            watch(scheduler.history(), scheduler.dump());
        }
    }
    scheduler.shutdown(&mut world);
    census(&mut scheduler, &mut world);
    (world.events, Rc::strong_count(&world.witness) - 1)
}
