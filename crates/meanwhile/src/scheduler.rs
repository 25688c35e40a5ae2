use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use std::rc::Rc;

use crate::common::common_methods;
use crate::runtime::{Ending, Placement, Runtime, ScopeChange};
use crate::time::{NEVER, Nanos};
use crate::{Co, Fallible, FrameTime, Handle, Panic, Pass, Remote, Scope, Seconds, Signal, Slot};

/// Runs coroutines against a world of type `W`, a frame at a time.
///
/// The host supplies time, so the same inputs give the same order on every run. Dropping a scheduler
/// frees everything but runs no cleanups, as it has no world: call [`shutdown`](Self::shutdown) first.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut log) = (Scheduler::<Vec<String>>::new(), vec![]);
/// scheduler.start(&mut log, async |co| {
///     for count in ["3", "2", "1"] {
///         co.with(|log| log.push(format!("{count} at frame {}", co.frame())));
///         co.sleep(1.0).await;
///     }
/// });
/// while !scheduler.is_empty() {
///     scheduler.frame(&mut log, 1.0 / 60.0);
/// }
/// assert_eq!(log, ["3 at frame 0", "2 at frame 60", "1 at frame 120"]);
/// ```
pub struct Scheduler<W> {
    pub(crate) runtime: Rc<Runtime>,
    world: PhantomData<fn(&mut W)>,
}

impl<W: 'static> Scheduler<W> {
    /// A scheduler at frame 0, with a fixed step of 0.02 s and a cap of 1/3 s a frame.
    pub fn new() -> Self {
        Self { runtime: Runtime::new::<W>(), world: PhantomData }
    }

    /// Starts a coroutine in the root scope, and runs it to its first wait.
    #[track_caller]
    pub fn start<F>(&mut self, world: &mut W, body: impl FnOnce(Co<W>) -> F + 'static) -> Handle
    where
        F: Future<Output = ()> + 'static,
    {
        self.start_in(Scope::ROOT, world, body)
    }

    /// Starts a coroutine in `scope`. If that is closed, nothing runs and the handle is not running.
    #[track_caller]
    pub fn start_in<F>(
        &mut self,
        scope: Scope,
        world: &mut W,
        body: impl FnOnce(Co<W>) -> F + 'static,
    ) -> Handle
    where
        F: Future<Output = ()> + 'static,
    {
        self.start_at(Location::caller(), scope, world, body)
    }

    /// See [`Remote::start_at`].
    #[inline]
    pub fn start_at<F>(
        &mut self,
        at: &'static Location<'static>,
        scope: Scope,
        world: &mut W,
        body: impl FnOnce(Co<W>) -> F + 'static,
    ) -> Handle
    where
        F: Future<Output = ()> + 'static,
    {
        self.runtime.enter(world, move |runtime| runtime.start_outermost(scope, at, Co::bind(body)))
    }

    /// Like [`start`](Self::start), for a body that uses `?`. Its error is reported as a panic is.
    ///
    /// ```
    /// # use meanwhile::Scheduler;
    /// let mut scheduler = Scheduler::<u32>::new();
    /// scheduler.try_start(&mut 0, async |co| {
    ///     let level: u32 = "three".parse()?;
    ///     co.with(|current| *current = level);
    ///     Ok(())
    /// });
    /// assert_eq!(scheduler.take_panics()[0].message(), "invalid digit found in string");
    /// ```
    #[track_caller]
    pub fn try_start<F>(&mut self, world: &mut W, body: impl FnOnce(Co<W>) -> F + 'static) -> Handle
    where
        F: Future<Output = Fallible> + 'static,
    {
        self.try_start_in(Scope::ROOT, world, body)
    }

    /// Like [`start_in`](Self::start_in), for a body that uses `?`.
    #[track_caller]
    pub fn try_start_in<F>(
        &mut self,
        scope: Scope,
        world: &mut W,
        body: impl FnOnce(Co<W>) -> F + 'static,
    ) -> Handle
    where
        F: Future<Output = Fallible> + 'static,
    {
        self.start_in(scope, world, |co| co.report_error(body))
    }

    /// Stops the coroutine in `slot`, cleanup and all, and then starts this one there.
    #[track_caller]
    pub fn replace<F>(
        &mut self,
        slot: Slot,
        world: &mut W,
        body: impl FnOnce(Co<W>) -> F + 'static,
    ) -> Handle
    where
        F: Future<Output = ()> + 'static,
    {
        let (placement, at) = (Placement::Replacing(slot), Location::caller());
        self.runtime.enter(world, |runtime| runtime.start(placement, at, Co::bind(body)))
    }

    /// Ends a coroutine: first its branches, then its cleanups. Returns whether it was running.
    #[track_caller]
    pub fn stop(&mut self, world: &mut W, handle: Handle) -> bool {
        let why = Ending::Stopped(self.runtime.asker(Location::caller()));
        self.runtime.enter(world, |runtime| runtime.stop(handle, why))
    }

    /// Stops every coroutine in `scope` and the scopes beneath it, which all stay open. Child scopes
    /// go first, and within a scope the newest coroutine.
    #[track_caller]
    pub fn stop_all(&mut self, world: &mut W, scope: Scope) {
        let asker = self.runtime.asker(Location::caller());
        self.runtime.enter(world, |runtime| runtime.stop_all(scope, false, asker));
    }

    /// Closes `scope` and the scopes beneath it for good, and stops their coroutines.
    #[track_caller]
    pub fn close(&mut self, world: &mut W, scope: Scope) {
        let asker = self.runtime.asker(Location::caller());
        self.runtime.enter(world, |runtime| runtime.stop_all(scope, true, asker));
    }

    /// Makes a coroutine whose scope closes under it end as soon as its `with` or `start` returns, instead
    /// of running on to its next wait. For an engine whose objects are gone by then.
    ///
    /// It ends by unwinding, with no report. Under `panic = "abort"` this does nothing.
    pub fn set_ends_on_close(&mut self, ends: bool) {
        self.runtime.ends_on_close.set(ends && cfg!(panic = "unwind"));
    }

    /// Closes the root scope: every cleanup runs, and nothing can be started afterwards. To go on
    /// using the scheduler, [`stop_all`](Self::stop_all) in the root instead.
    #[track_caller]
    pub fn shutdown(&mut self, world: &mut W) {
        self.close(world, Scope::ROOT);
    }

    /// Sets how fast time runs in `scope`, from the next frame on. Scales multiply down the tree.
    ///
    /// At 0, frame waits and `sleep_real` go on while `sleep` stands still. A negative or non-finite
    /// scale is refused: it is logged with the caller's line, and the old scale stays.
    #[track_caller]
    pub fn set_scale(&mut self, scope: Scope, scale: f64) {
        self.change(scope, ScopeChange::Scale(scale));
    }

    /// While a scope is paused, nothing in it resumes or is checked, and its clock stands still.
    /// Whatever comes due meanwhile is served afterwards. A start there still runs to its first wait.
    pub fn set_paused(&mut self, scope: Scope, paused: bool) {
        self.change(scope, ScopeChange::Paused(paused));
    }

    /// Makes `scope` follow real time from the next frame on, as a menu does. It then ignores its
    /// ancestors' scales and the cap on a frame's time, but not their pauses. The root refuses.
    #[track_caller]
    pub fn set_follows_real_time(&mut self, scope: Scope, follows: bool) {
        self.change(scope, ScopeChange::FollowsRealTime(follows));
    }

    /// Makes `scope` follow the fixed clock, from now on. Its timers, conditions, tweens and machines are then
    /// served in Fixed passes, so they fall on the same step at any frame rate. The root refuses.
    #[track_caller]
    pub fn set_follows_fixed_clock(&mut self, scope: Scope, follows: bool) {
        self.change(scope, ScopeChange::FollowsFixedClock(follows));
    }

    /// Puts `scope` and all beneath it on exact time: code that a sleep, timeout, tick, tween's end or `after`
    /// resumes runs at that deadline, and its next wait counts from there. So timed effects do not drift,
    /// and come in the same order at any frame rate.
    pub fn set_exact_time(&mut self, scope: Scope, on: bool) {
        self.change(scope, ScopeChange::Exact(on));
    }

    /// Has `scope` run all of its code and none of its waiting. In each Update pass it runs ahead on exact
    /// time, with made-up frames of 1/60 s where it needs them, until only conditions, signals and handles
    /// are left to wait for. Nothing outside it moves, and a pause holds it.
    ///
    /// The skip ends with the last coroutine in or beneath the scope, so on an empty one it does nothing.
    pub fn set_skipping(&mut self, scope: Scope, on: bool) {
        self.change(scope, ScopeChange::Skipping(on));
    }

    /// Moves `scope`, with all that is in it, beneath `parent`. Its clock goes on from where it is, and takes on the
    /// scales there from the next frame.
    ///
    /// It is logged and ignored if `parent` is closed or is beneath `scope`, or if either is in a machine's state.
    #[track_caller]
    pub fn set_parent(&mut self, scope: Scope, parent: Scope) {
        let mut result = Ok(());
        self.runtime.edit_scope(scope, |tables, index| result = tables.move_scope(index, parent));
        if let Err(why) = result {
            crate::log::warn(format_args!(
                "{}: the scope was not moved: {why}",
                Location::caller()
            ));
        }
    }

    #[track_caller]
    fn change(&mut self, scope: Scope, change: ScopeChange) {
        if change.is_valid(scope, Location::caller()) {
            self.runtime.change_scope(scope, change);
        }
    }

    common_methods!(mut);

    /// The number of live coroutines, queued starts included.
    pub fn len(&self) -> usize {
        self.runtime.state().tasks.len()
    }

    /// Are there no live coroutines?
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The panics and errors since the last call, oldest first. All are logged when they happen; the
    /// first 256 are kept.
    #[inline]
    pub fn take_panics(&mut self) -> Vec<Panic> {
        self.runtime.reports.take()
    }

    /// Turn this off in a host that shows what [`take_panics`](Self::take_panics) gives, so that
    /// nothing is logged twice. Those that there is no room to keep are still logged.
    pub fn set_logs_panics(&mut self, logs: bool) {
        self.runtime.reports.is_quiet.set(!logs);
    }

    /// A way to reach this scheduler from code that cannot borrow it.
    pub fn remote(&self) -> Remote<W> {
        Remote::new(self.runtime.clone())
    }

    /// Applies what remotes have queued. Every other call that takes the world does so too.
    #[inline]
    pub fn flush(&mut self, world: &mut W) {
        if self.runtime.has_commands() {
            self.runtime.enter(world, |_| ());
        }
    }
}

/// # Frames
///
/// [`frame`](Self::frame) is short for the following, which a host with work in between writes out.
///
/// ```
/// # use meanwhile::{Pass, Scheduler};
/// # let (mut scheduler, mut world, real_delta) = (Scheduler::<()>::new(), (), 0.05);
/// scheduler.advance(&mut world, real_delta);
/// while scheduler.next_fixed_step() {
///     // Step the physics here.
///     scheduler.run_pass(&mut world, Pass::Fixed);
/// }
/// scheduler.run_pass(&mut world, Pass::Update);
/// scheduler.run_pass(&mut world, Pass::Late);
/// // Draw here.
/// scheduler.run_pass(&mut world, Pass::EndOfFrame);
/// ```
impl<W: 'static> Scheduler<W> {
    /// Advances the clocks by `real_delta` and runs every pass.
    ///
    /// # Panics
    /// If `real_delta` is NaN or infinite. A negative one counts as zero.
    #[track_caller]
    pub fn frame(&mut self, world: &mut W, real_delta: impl Seconds) {
        let (real_delta, at) = (finite(real_delta), Location::caller());
        self.runtime.enter(world, |runtime| runtime.run_frame(real_delta, at));
    }

    /// Begins a frame. The game clock gains `real_delta`, capped and then scaled.
    #[track_caller]
    pub fn advance(&mut self, world: &mut W, real_delta: impl Seconds) {
        let real_delta = finite(real_delta);
        self.runtime.enter(world, |runtime| runtime.begin_frame(real_delta, None));
    }

    /// Begins a frame for a host with a game clock of its own. Ours gains exactly `game_delta`, with
    /// neither the cap nor the root's scale, unless the root is paused.
    #[track_caller]
    pub fn advance_exact(
        &mut self,
        world: &mut W,
        real_delta: impl Seconds,
        game_delta: impl Seconds,
    ) {
        let (real_delta, game_delta) = (finite(real_delta), finite(game_delta));
        self.runtime.enter(world, |runtime| runtime.begin_frame(real_delta, Some(game_delta)));
    }

    /// Begins a fixed step if one is due, and says whether it did. Until the Fixed pass has run,
    /// `now` and `delta` are the fixed clock's.
    ///
    /// A frame has at most 10,000 steps. More are logged, and owed to later frames.
    #[must_use = "run the Fixed pass once for each step"]
    #[track_caller]
    pub fn next_fixed_step(&mut self) -> bool {
        self.runtime.next_fixed_step(Location::caller())
    }

    /// Begins a fixed step of exactly `step`, for a host that decides when steps are due.
    #[track_caller]
    pub fn fixed_step_exact(&mut self, step: impl Seconds) {
        let step = finite(step);
        if !self.runtime.watching.is_frame_held.get() {
            self.runtime.state().take_fixed_step(step);
        }
    }

    /// Sets what the root's clock reads, for a host whose own clock has been set. During a fixed step, that is the
    /// fixed clock. Every scope's `now` moves by as much, and every wait keeps the time that it has left.
    #[track_caller]
    pub fn set_now(&mut self, now: impl Seconds) {
        self.runtime.state().clock.set_now(finite(now));
    }

    /// Resumes the coroutines that wait for `pass`.
    pub fn run_pass(&mut self, world: &mut W, pass: Pass) {
        self.runtime.enter(world, |runtime| runtime.run_pass(pass));
    }

    /// Sets the length of a fixed step.
    ///
    /// # Panics
    /// Unless it is finite and above zero.
    #[track_caller]
    pub fn set_fixed_step(&mut self, step: impl Seconds) {
        let step = finite(step);
        assert!(step > 0, "the fixed step must be above zero");
        self.runtime.state().clock.fixed_step = step;
    }

    /// Sets the most real time that one frame turns into game time. Infinity lifts the cap.
    ///
    /// # Panics
    /// Unless it is above zero.
    #[track_caller]
    pub fn set_max_delta(&mut self, cap: impl Seconds) {
        let cap = cap.nanos();
        assert!(
            cap > 0,
            "the cap on a frame's time must be above zero; to freeze, set a scale of 0"
        );
        self.runtime.state().clock.max_delta = cap;
    }
}

#[inline]
#[track_caller]
pub(crate) fn finite(span: impl Seconds) -> Nanos {
    let span = span.nanos();
    assert!(span != NEVER, "a frame or step cannot take an infinite time");
    span
}

impl<W: 'static> Default for Scheduler<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> Drop for Scheduler<W> {
    fn drop(&mut self) {
        self.runtime.dismantle();
    }
}

impl<W> fmt::Debug for Scheduler<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (frame, len) = {
            let state = self.runtime.state();
            (state.clock.frame, state.tasks.len())
        };
        f.debug_struct("Scheduler").field("frame", &frame).field("len", &len).finish()
    }
}
