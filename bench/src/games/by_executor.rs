//! The same bodies on any other executor.

use super::bodies::{boss_round, bullet, chase, fade, watch};
use super::executors::Executor;
use super::waits::{Waits, lend};
use super::world::{Frame, World, firing};

fn crowd<E: Executor, F>(world: &mut World, body: impl Fn(Waits<E>, usize) -> F) -> Frame
where
    F: Future<Output = ()> + Send + 'static,
{
    let mut executor = E::default();
    (0..world.len()).for_each(|id| executor.spawn(body(Waits::CO, id)));
    lend(world, 0, || executor.run(0));
    Box::new(move |world, now| lend(world, now, || executor.run(now)))
}

pub fn watchers<E: Executor>(world: &mut World) -> Frame {
    crowd(world, |co: Waits<E>, id| async move { watch!(co, id) })
}

pub fn faders<E: Executor>(world: &mut World) -> Frame {
    crowd(world, |co: Waits<E>, id| async move { fade!(co, id) })
}

pub fn chasers<E: Executor>(world: &mut World) -> Frame {
    crowd(world, |co: Waits<E>, id| async move { chase!(co, id) })
}

pub fn bosses<E: Executor>(world: &mut World) -> Frame {
    crowd(world, |co: Waits<E>, id| async move {
        loop {
            boss_round!(co, id);
        }
    })
}

pub fn bullets<E: Executor>(_: &mut World) -> Frame {
    let (mut executor, co) = (E::default(), Waits::<E>::CO);
    Box::new(move |world, now| {
        firing(world, now).for_each(|id| executor.spawn(async move { bullet!(co, id) }));
        lend(world, now, || executor.run(now));
    })
}

/// With no machines to be had, a guard is a coroutine.
pub fn guards<E: Executor>(world: &mut World) -> Frame {
    crowd(world, |co: Waits<E>, id| async move {
        loop {
            co.until(|world| world[id].alert).await;
            co.sleep(1.0).await;
            co.with(|world| world[id].calm_down());
            co.timeout(0.5, co.until(|world| world[id].alert)).await;
        }
    })
}
