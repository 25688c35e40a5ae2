//! Waits that users define.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::panic::Location;
use std::rc::Rc;
use std::time::Duration;

use super::layer::{Act, Advance, Carries, Layer, Plain, Purpose};
use crate::ids::Site;
use crate::runtime::{Describe, Kind};
use crate::{Co, Pass};

/// A wait with state of its own: begun once, then checked until it gives a value.
///
/// ```
/// # use meanwhile::{Detector, Scheduler, WaitTime};
/// /// Waits for the score to rise by some amount.
/// struct Gains { amount: u32, from: u32 }
///
/// impl Detector<u32> for Gains {
///     type Output = f32;
///     fn begin(&mut self, score: &mut u32, _: WaitTime) {
///         self.from = *score;
///     }
///     fn check(&mut self, score: &mut u32, time: WaitTime) -> Option<f32> {
///         (*score >= self.from + self.amount).then(|| time.elapsed().as_secs_f32())
///     }
/// }
///
/// let (mut scheduler, mut score) = (Scheduler::new(), 70);
/// scheduler.start(&mut score, async |co| {
///     assert_eq!(co.wait(Gains { amount: 20, from: 0 }).await, 0.5);
/// });
/// for _ in 0..2 {
///     score += 10;
///     scheduler.frame(&mut score, 0.25);
/// }
/// assert!(scheduler.is_empty() && scheduler.take_panics().is_empty());
/// ```
#[allow(unused_variables)]
pub trait Detector<W> {
    /// What the wait gives.
    type Output;

    /// Runs once, first.
    fn begin(&mut self, world: &mut W, time: WaitTime) {}

    /// Runs straight after `begin`, and then once in each [`pass`](Self::pass), until it gives a value.
    fn check(&mut self, world: &mut W, time: WaitTime) -> Option<Self::Output>;

    /// Runs, as a cleanup does, if the wait is abandoned before `check` gave a value.
    fn cancel(&mut self, world: &mut W) {}

    /// The pass in which it is checked.
    fn pass(&self) -> Pass {
        Pass::Update
    }

    /// What it is waiting for, for inspection. By default, the name of its type.
    fn describe(&self) -> String {
        std::any::type_name::<Self>().to_owned()
    }
}

/// When a wait began, and what time it is now, in the waiting coroutine's scope.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct WaitTime {
    began: Duration,
    now: Duration,
}

impl WaitTime {
    /// For running a detector without a scheduler.
    pub fn new(began: Duration, now: Duration) -> Self {
        Self { began, now }
    }

    /// When the wait began.
    pub fn began(self) -> Duration {
        self.began
    }

    /// What time it is now.
    pub fn now(self) -> Duration {
        self.now
    }

    /// How long the wait has lasted.
    pub fn elapsed(self) -> Duration {
        self.now.saturating_sub(self.began)
    }
}

/// A detector, as its future, its cleanup and the inspector share it.
pub(crate) struct Shared<W, D>(pub(crate) RefCell<D>, pub(crate) PhantomData<fn(&mut W)>);

impl<W, D: Detector<W>> Describe for Shared<W, D> {
    fn describe(&self) -> String {
        self.0.try_borrow().map_or_else(|_| "a detector, being checked".into(), |it| it.describe())
    }
}

/// A layer that can wait on a detector of this type.
pub(crate) trait Keeps<W, D: Detector<W>>: Layer + Carries<Duration> {
    /// Like [`Carries::wait`], for a wait whose state is in `shared`.
    fn watch(
        at: Site,
        shared: &Rc<Shared<W, D>>,
        advance: impl Advance<D::Output>,
    ) -> impl Future<Output = D::Output>;
}

impl<W, D: Detector<W>> Keeps<W, D> for Plain {
    fn watch(
        at: Site,
        _: &Rc<Shared<W, D>>,
        advance: impl Advance<D::Output>,
    ) -> impl Future<Output = D::Output> {
        Self::wait(Purpose::Wait(Kind::Detector), at, advance)
    }
}

pub(crate) async fn detect<L: Keeps<W, D>, W: 'static, D: Detector<W> + 'static>(
    co: Co<W>,
    at: Site,
    detector: D,
) -> D::Output {
    L::gate(at).await;
    let shared = Rc::new(Shared(RefCell::new(detector), PhantomData));
    let began: Duration = L::act(Act::BeginDetector, at, || {
        let now = co.now();
        co.with_at(at, |world| shared.0.borrow_mut().begin(world, WaitTime::new(now, now)));
        now
    });
    let abandoned = shared.clone();
    let cancel = L::defer(co, at, move |world| abandoned.0.borrow_mut().cancel(world));
    let value = L::watch(at, &shared, |runtime, progress, cx| {
        let open = |at| {
            let pass = shared.0.borrow().pass();
            let key = runtime.open_repeating(Kind::Detector, pass, at);
            runtime.set_subject(key, shared.clone());
            key
        };
        progress.turns(runtime, cx, true, open, |at, _| {
            let time = WaitTime::new(began, co.now());
            co.with_at(at, |world| shared.0.borrow_mut().check(world, time))
        })
    })
    .await;
    cancel.dismiss();
    value
}

impl<W: 'static> Co<W> {
    /// Waits for `detector` to give a value. It is checked at once, which costs no frame.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn wait<D: Detector<W> + 'static>(self, detector: D) -> impl Future<Output = D::Output> {
        detect::<Plain, _, _>(self, Location::caller(), detector)
    }
}
