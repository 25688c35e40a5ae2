//! Steps: the parts of a body that a save knows by name, so that it outlives changes to the code.

mod ledger;
mod mark;
mod part;
mod strands;

use std::panic::Location;
use std::pin::pin;
use std::task::Poll;

pub(super) use ledger::{Interrupted, Ledger, StepNames};
pub(super) use mark::Mark;
pub(super) use part::Part;
pub(super) use strands::Point;

use super::journal::{Journal, Journaled, Op};
use super::recorded::{Recording, journal};
use super::{Data, DurableCo};
use crate::ids::Site;
use crate::runtime::running;
use crate::waits::layer::{Layer, poll_fn};

impl<W: 'static> DurableCo<W> {
    /// Runs `body` as a part of this one that a save knows by `name`. It costs no frame, and its branches and
    /// cleanups end with it.
    ///
    /// A finished step is only its name and its result: it never runs again, whatever its code has become.
    /// To change what is inside a step, raise its `version`. To add, remove or reorder steps, raise the
    /// version of what holds them. [`load_or_restart`](crate::Scheduler::load_or_restart) then restarts that
    /// alone, and the steps that had finished give their results at once.
    ///
    /// ```
    /// # use meanwhile::Scheduler;
    /// # use meanwhile::durable::{DurableCo, Routine};
    /// let release = |version| {
    ///     let mut scheduler = Scheduler::<u32>::new();
    ///     scheduler.register_routine(Routine::new("quest", version), async |co, ()| {
    ///         co.step("reward", 1, async || co.with(|gold| *gold += 100)).await;
    ///         co.step("rest", 1, async || co.sleep(5).await).await;
    ///     });
    ///     scheduler
    /// };
    /// let (mut old, mut new, mut gold) = (release(1), release(2), 0);
    /// old.start_routine(&mut gold, Routine::new("quest", 1), ());
    /// new.load_or_restart(&old.save()?)?;
    /// new.frame(&mut gold, 0.02);
    /// assert_eq!(gold, 100);
    /// # Ok::<(), meanwhile::durable::Error>(())
    /// ```
    ///
    /// Such a restart runs the code outside any step again, and decides its races again. So put each reward, and
    /// each choice that must stand, in a step. The cleanups of what restarts never run: see
    /// [`migrate_routine`](crate::Scheduler::migrate_routine).
    ///
    /// # Panics
    /// If the name is also used in another arm of the same race or `all`, or by both a branch and the code
    /// beside it.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn step<T: Data>(
        self,
        name: &str,
        version: u32,
        body: impl AsyncFn() -> T,
    ) -> impl Future<Output = T> {
        step(name, version, Location::caller(), body)
    }
}

async fn step<T: Data>(name: &str, version: u32, at: Site, body: impl AsyncFn() -> T) -> T {
    Recording::gate(at).await;
    let outer = running(at, |runtime| journal(runtime, at));
    let Some(mark) = Mark::of_step(&outer, name, at) else {
        return give_up(&outer, format!("it had something else where it now has step `{name}`"))
            .await;
    };
    let part = Part::new(Some(name), at);
    part.head.borrow_mut().number(version);
    let (mut wait, restored) =
        part.begin(Op::Step, at, |mut head, mut saved, source| match head.number() {
            Ok(then) if then != version => {
                source.restart_step(name, (then, version), mark.interrupted())
            }
            Ok(_) if part.journal.load(&mut saved, source).is_ok() => {}
            _ => source.give_up(format!("step `{name}` cannot be read")),
        });
    if restored.is_some() && !part.journal.is_replaying.get() {
        wait.delay_part();
    }
    let mut result = if wait.is_replaying() { None } else { mark.recall(true) };
    if restored.is_some() || (result.is_none() && !wait.is_replaying()) {
        part.journal.ledger.replace(Some(mark.inner()));
    }
    let body = async {
        mark.record().is_under_way = true;
        body().await
    };
    let mut body = pin!(Journaled::new(part.journal.clone(), body));
    poll_fn(|cx| part.replay(body.as_mut(), at, cx)).await;
    poll_fn(|cx| {
        wait.poll_part(cx, |cx| match result {
            Some(_) => Poll::Ready(()),
            None => body.as_mut().poll(cx).map(|value| {
                mark.finish(result.insert(value), &outer);
                part.end(at);
            }),
        })
    })
    .await;
    match result.map_or_else(|| mark.read(true), |result| Ok(Some(result))) {
        Ok(Some(result)) => result,
        Ok(None) => give_up(&outer, format!("step `{name}` had not finished")).await,
        Err(why) => give_up(&outer, why).await,
    }
}

/// Ends a replay that has strayed, with no unwinding.
pub(super) async fn give_up<T>(journal: &Journal, why: String) -> T {
    journal.source().inspect(|source| source.give_up(why));
    std::future::pending().await
}
