//! Each actor has a scope of its own, as it would in a game.

use meanwhile::durable::{Routine, Turn};
use meanwhile::machine::{Blueprint, Machine, State};
use meanwhile::{Co, Scheduler, Scope};

use super::bodies::{boss_round, bullet, chase, fade, watch};
use super::world::{Frame, STEP, World, firing, rolling_back};

pub fn frames_of(mut scheduler: Scheduler<World>) -> Frame {
    Box::new(move |world, _| scheduler.frame(world, STEP))
}

fn crowd<F>(world: &mut World, body: impl Fn(Co<World>, usize) -> F + Copy + 'static) -> Frame
where
    F: Future<Output = ()> + 'static,
{
    crowd_on(Scheduler::new(), world, body)
}

fn crowd_on<F>(
    mut scheduler: Scheduler<World>,
    world: &mut World,
    body: impl Fn(Co<World>, usize) -> F + Copy + 'static,
) -> Frame
where
    F: Future<Output = ()> + 'static,
{
    for id in 0..world.len() {
        let scope = scheduler.new_scope(scheduler.root());
        scheduler.start_in(scope, world, move |co| body(co, id));
    }
    frames_of(scheduler)
}

pub fn watchers(world: &mut World) -> Frame {
    crowd(world, async |co, id| watch!(co, id))
}

pub fn faders(world: &mut World) -> Frame {
    crowd(world, async |co, id| fade!(co, id))
}

pub fn chasers(world: &mut World) -> Frame {
    crowd(world, async |co, id| chase!(co, id))
}

pub fn bosses(world: &mut World) -> Frame {
    bosses_on(Scheduler::new(), world)
}

pub fn bosses_on(scheduler: Scheduler<World>, world: &mut World) -> Frame {
    crowd_on(scheduler, world, async |co, id| {
        loop {
            boss_round!(co, id);
        }
    })
}

pub fn bullets(world: &mut World) -> Frame {
    let (mut scheduler, mut scopes) =
        (Scheduler::<World>::new(), vec![Scope::default(); world.len()]);
    Box::new(move |world, now| {
        scheduler.frame(world, STEP);
        for id in firing(world, now) {
            scheduler.close(world, scopes[id]);
            scopes[id] = scheduler.new_scope(scheduler.root());
            scheduler.start_in(scopes[id], world, async move |co| bullet!(co, id));
        }
    })
}

struct Chase;

impl State<&'static str, World, usize> for Chase {
    fn exit(&self, world: &mut World, guard: &Machine<&'static str, World, usize>) {
        world[*guard.subject()].calm_down();
    }
}

pub fn guards(world: &mut World) -> Frame {
    let blueprint = Blueprint::<&str, World, usize>::build("guard", |b| {
        b.state("patrol", ());
        b.state("chase", Chase);
        b.state("search", ());
        b.default("patrol");
        b.from("patrol").to("chase").when(|world, guard| world[*guard.subject()].alert);
        b.from("chase").to("search").after(1.0);
        b.from("search").to("chase").when(|world, guard| world[*guard.subject()].alert);
        b.from("search").to("patrol").after(0.5);
    });
    let (blueprint, mut scheduler) = (blueprint.unwrap(), Scheduler::new());
    for id in 0..world.len() {
        scheduler.start_machine(world, &blueprint, id);
    }
    frames_of(scheduler)
}

fn start_durable_bosses(world: &mut World) -> Scheduler<World> {
    const BOSS: Routine<usize> = Routine::new("boss", 1);
    let mut scheduler = Scheduler::<World>::new();
    scheduler.register_routine(BOSS, async |co, id| {
        let round = async |()| -> Turn<()> {
            boss_round!(co, id);
            Turn::Again(())
        };
        co.checkpoint((), round).await
    });
    for id in 0..world.len() {
        let scope = scheduler.new_scope(scheduler.root());
        scheduler.start_routine_in(scope, world, BOSS, id);
    }
    scheduler
}

pub fn durable_bosses(world: &mut World) -> Frame {
    frames_of(start_durable_bosses(world))
}

pub fn rolled_back_bosses(world: &mut World) -> Frame {
    rolling_back(
        start_durable_bosses(world),
        |scheduler, world, _| scheduler.frame(world, STEP),
        |scheduler| scheduler.save().unwrap(),
        |scheduler, save| scheduler.load(save).unwrap(),
    )
}
