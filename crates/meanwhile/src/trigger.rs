//! Bodies that start beside the main line of code, when something comes to pass.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::panic::Location;
use std::rc::Rc;

use crate::ids::Site;
use crate::runtime::{Kind, Placement};
use crate::waits::conditions::{until, until_next};
use crate::waits::layer::Plain;
use crate::{Co, Handle, Unfinished};

/// Looks at the world, and gives what the body is to be told if it should start.
type Watch<W, T> = Box<dyn FnMut(&mut W) -> Option<T>>;

/// A trigger that has yet to be given its body, made by [`Co::when`] or [`Co::on`].
///
/// The trigger is a coroutine in its maker's scope. It outlives its maker, and ends, body and all, with
/// that scope or when its handle is stopped. It looks at once, and then in every Update pass, except
/// while its body is running.
///
/// ```
/// # use meanwhile::Scheduler;
/// #[derive(Default)]
/// struct Ship { stage: u32, fuel: u32, log: Vec<String> }
///
/// let (mut scheduler, mut ship) = (Scheduler::<Ship>::new(), Ship::default());
/// scheduler.start(&mut ship, async |co| {
///     co.when(|ship| ship.fuel == 0).repeat(async |co, ()| {
///         co.sleep(0.5).await;
///         co.with(|ship| (ship.stage, ship.fuel) = (ship.stage + 1, 100));
///     });
///     co.on(|ship| ship.stage).once(async |co, stage| {
///         co.with(|ship| ship.log.push(format!("stage {stage}")));
///     });
/// });
/// (0..3).for_each(|_| scheduler.frame(&mut ship, 0.25));
/// assert_eq!(ship.log, ["stage 1"]);
/// ```
#[must_use = "a trigger does nothing until `once` or `repeat` gives it a body"]
pub struct Trigger<W, T> {
    co: Co<W>,
    at: Site,
    name: Cow<'static, str>,
    watch: Watch<W, T>,
}

impl<W: 'static> Co<W> {
    /// A trigger that fires while `condition` holds.
    #[track_caller]
    pub fn when(self, mut condition: impl FnMut(&mut W) -> bool + 'static) -> Trigger<W, ()> {
        let watch = Box::new(move |world: &mut W| condition(world).then_some(()));
        Trigger { co: self, at: Location::caller(), name: "when".into(), watch }
    }

    /// A trigger that fires when `value` differs from what it was when the trigger began, or last
    /// fired. The body is given the new value.
    #[track_caller]
    pub fn on<T: Clone + PartialEq + 'static>(
        self,
        mut value: impl FnMut(&mut W) -> T + 'static,
    ) -> Trigger<W, T> {
        let mut last = None;
        let watch = Box::new(move |world: &mut W| {
            let value = value(world);
            if last.as_ref() == Some(&value) {
                return None;
            }
            last.replace(value).and_then(|_| last.clone())
        });
        Trigger { co: self, at: Location::caller(), name: "on".into(), watch }
    }
}

impl<W: 'static, T: 'static> Trigger<W, T> {
    /// Names it, for reports and inspection.
    pub fn named(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Runs `body` the first time that it fires.
    #[track_caller]
    pub fn once(self, body: impl AsyncFnOnce(Co<W>, T) + 'static) -> Handle {
        self.start(async |mut trigger| {
            let value = trigger.fired(Kind::Until).await;
            body(trigger.co, value).await;
        })
    }

    /// Runs `body` each time that it fires, at most once a frame. Each run is a branch of the trigger,
    /// with cleanups of its own. A panic in one ends the trigger.
    #[track_caller]
    pub fn repeat(self, body: impl AsyncFnMut(Co<W>, T) + 'static) -> Handle {
        let body = Rc::new(RefCell::new(body));
        self.start(async move |mut trigger| {
            let mut kind = Kind::Until;
            loop {
                let value = trigger.fired(kind).await;
                let (body, name) = (body.clone(), trigger.name.clone());
                #[expect(clippy::await_holding_refcell_ref, reason = "runs never overlap")]
                let run = async move |co: Co<W>| {
                    co.set_name(name);
                    body.borrow_mut()(co, value).await;
                };
                let task = trigger.co.task_at(Placement::Branch, trigger.at, run);
                if task.join_at(trigger.at).await == Err(Unfinished::Panicked) {
                    break;
                }
                kind = Kind::UntilNext;
            }
        })
    }

    #[track_caller]
    fn start<F: Future<Output = ()> + 'static>(
        self,
        run: impl FnOnce(Self) -> F + 'static,
    ) -> Handle {
        self.co.start_at(Placement::Beside, self.at, |co| {
            co.set_name(self.name.clone());
            run(self)
        })
    }

    /// `Until` looks at once, and `UntilNext` from the next frame on.
    async fn fired(&mut self, kind: Kind) -> T {
        let (co, at) = (self.co, self.at);
        if kind == Kind::Until {
            return until::<Plain, _, _>(co, at, &mut self.watch).await;
        }
        until_next::<Plain, _, _>(co, at, &mut self.watch).await
    }
}

impl<W, T> fmt::Debug for Trigger<W, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trigger").field("name", &self.name).field("at", &self.at).finish()
    }
}
