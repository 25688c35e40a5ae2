//! A world that records what happens in it, and ways to play one body with and without saves.

use std::fmt::Display;

use meanwhile::durable::{Data, DurableCo, Routine, Save, SaveCheck, Turn};
use meanwhile::{Defer, Detector, Handle, Pass, Remote, Scheduler, Scope, Signal, Slot, WaitTime};
use serde::{Deserialize, Serialize};

pub(crate) type Co = DurableCo<World>;
pub(crate) type PlainCo = meanwhile::Co<World>;
pub(crate) type Game = Scheduler<World>;

pub(crate) const MAIN: Routine = Routine::new("main", 1);

/// The ids that a game begins with. The main body runs in `inner`, which is inside `outer`.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub(crate) outer: Scope,
    pub(crate) inner: Scope,
    pub(crate) slot: Slot,
    pub(crate) hit: Signal<u32>,
    pub(crate) ping: Signal<()>,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) stage: Stage,
    pub(crate) main: Handle,
    pub(crate) count: u32,
    /// The host's own count, so that traces do not rely on the scheduler's.
    pub(crate) frame: u64,
    pub(crate) trace: Vec<String>,
}

impl World {
    pub(crate) fn new(game: &mut Game) -> Self {
        game.set_fixed_step(0.05);
        let outer = game.new_scope(game.root());
        let (inner, slot) = (game.new_scope(outer), game.new_slot(outer));
        let stage = Stage { outer, inner, slot, hit: game.new_signal(), ping: game.new_signal() };
        Self { stage, main: Handle::default(), count: 0, frame: 0, trace: vec![] }
    }

    pub(crate) fn say(&mut self, event: impl Display) {
        self.trace.push(format!("{} {event}", self.frame));
    }
}

/// What lets one text be both a plain body and a durable one.
pub(crate) trait Script: Copy {
    fn look<R: Data>(self, f: impl Fn(&mut World) -> R) -> R;

    fn control<R: Data>(self, f: impl Fn(&Remote<World>) -> R) -> R;

    /// A cleanup that says `event`.
    fn guard(self, event: impl Display + 'static) -> Defer;

    async fn hear<T: Clone + Data + 'static>(self, signal: Signal<T>) -> T;

    async fn turns<T: Data, R: Data>(self, value: T, turn: impl AsyncFn(T) -> Turn<T, R>) -> R;

    async fn named<T: Data>(self, name: &str, body: impl AsyncFn() -> T) -> T;

    fn stage(self) -> Stage {
        self.look(|world| world.stage)
    }

    fn say(self, event: impl Display) {
        self.look(|world| world.say(&event));
    }

    /// Waits for `wait`, then says `event`.
    async fn after(self, wait: impl IntoFuture, event: impl Display) {
        wait.await;
        self.say(event);
    }

    /// Waits for ever, and says `event` when ended.
    async fn hold(self, event: &'static str) {
        let _guard = self.guard(event);
        std::future::pending().await
    }
}

impl Script for Co {
    fn look<R: Data>(self, f: impl Fn(&mut World) -> R) -> R {
        self.with(f)
    }

    fn control<R: Data>(self, f: impl Fn(&Remote<World>) -> R) -> R {
        self.with_remote(f)
    }

    fn guard(self, event: impl Display + 'static) -> Defer {
        self.defer(move |world| world.say(&event))
    }

    async fn hear<T: Clone + Data + 'static>(self, signal: Signal<T>) -> T {
        self.listen(signal).await
    }

    async fn turns<T: Data, R: Data>(self, value: T, turn: impl AsyncFn(T) -> Turn<T, R>) -> R {
        self.checkpoint(value, turn).await
    }

    async fn named<T: Data>(self, name: &str, body: impl AsyncFn() -> T) -> T {
        self.step(name, 1, body).await
    }
}

impl Script for PlainCo {
    fn look<R: Data>(self, f: impl Fn(&mut World) -> R) -> R {
        self.with(f)
    }

    fn control<R: Data>(self, f: impl Fn(&Remote<World>) -> R) -> R {
        f(&self.remote())
    }

    fn guard(self, event: impl Display + 'static) -> Defer {
        self.defer(move |world| world.say(event))
    }

    async fn hear<T: Clone + Data + 'static>(self, signal: Signal<T>) -> T {
        signal.await
    }

    /// A step, except that its branches outlive it.
    async fn named<T: Data>(self, _: &str, body: impl AsyncFn() -> T) -> T {
        self.next_frames(0).await;
        let result = body().await;
        self.with(|_| ());
        result
    }

    /// A checkpoint, except that a turn's branches outlive it.
    async fn turns<T: Data, R: Data>(self, mut value: T, turn: impl AsyncFn(T) -> Turn<T, R>) -> R {
        loop {
            self.next_frames(0).await;
            let ending = turn(value).await;
            self.with(|_| ());
            match ending {
                Turn::Again(next) => value = next,
                Turn::Done(result) => return result,
            }
        }
    }
}

/// Waits for a number of checks, and says when it begins and when it is cancelled.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checks {
    pub(crate) left: u8,
    pub(crate) is_late: bool,
}

impl Detector<World> for Checks {
    type Output = u64;

    fn begin(&mut self, world: &mut World, _: WaitTime) {
        world.say("begin");
    }

    fn check(&mut self, _: &mut World, time: WaitTime) -> Option<u64> {
        self.left = self.left.saturating_sub(1);
        (self.left == 0).then(|| time.elapsed().as_millis() as u64)
    }

    fn cancel(&mut self, world: &mut World) {
        world.say(format!("cancel with {} left", self.left));
    }

    fn pass(&self) -> Pass {
        if self.is_late { Pass::Late } else { Pass::Update }
    }
}

pub(crate) const PARTS: u64 = 7;

/// Plays one of the [`PARTS`] of a frame of a tenth of a second, counted from 1. `input` comes first.
pub(crate) fn play_part(
    game: &mut Game,
    world: &mut World,
    part: u64,
    input: impl Fn(&mut Game, &mut World),
) {
    match (part - 1) % PARTS {
        0 => {
            world.frame += 1;
            input(game, world);
        }
        1 => game.advance(world, 0.1),
        2 => _ = game.next_fixed_step(),
        3 => {
            while game.time(game.root()).is_some_and(|time| time.is_fixed_step) {
                game.run_pass(world, Pass::Fixed);
                let _ = game.next_fixed_step();
            }
        }
        4 => game.run_pass(world, Pass::Update),
        5 => game.run_pass(world, Pass::Late),
        _ => game.run_pass(world, Pass::EndOfFrame),
    }
}

pub(crate) fn no_input(_: &mut Game, _: &mut World) {}

/// The trace of a durable body, saved and loaded before and after every pass.
#[track_caller]
pub(crate) fn durable_trace(
    frames: u64,
    input: impl Fn(&mut Game, &mut World),
    body: impl AsyncFn(Co) + Copy + 'static,
) -> String {
    let check =
        SaveCheck::new(|game| game.register_routine(MAIN, async move |co, ()| body(co).await))
            .each_frame(|game, world, part| play_part(game, world, part, &input))
            .look_ahead(PARTS + 1);
    let world = check.run(frames * PARTS, World::new(&mut Game::new()), |game, world| {
        *world = World::new(game);
        world.main = game.start_routine_in(world.stage.inner, world, MAIN, ());
    });
    world.trace.join(", ")
}

pub(crate) fn plain_trace(
    frames: u64,
    input: impl Fn(&mut Game, &mut World),
    body: impl AsyncFn(PlainCo) + 'static,
) -> String {
    let game = &mut Game::new();
    let world = &mut World::new(game);
    world.main = game.start_in(world.stage.inner, world, async move |co| body(co).await);
    (1..=frames * PARTS).for_each(|part| play_part(game, world, part, &input));
    assert!(game.take_panics().is_empty());
    world.trace.join(", ")
}

/// Asserts the trace of a body: as a plain one, and as a durable one that is saved and loaded throughout.
macro_rules! assert_both {
    ($frames:expr, $input:expr, |$co:ident| $body:expr, $trace:expr $(,)?) => {{
        use $crate::support::{Co, PlainCo, durable_trace, plain_trace};
        assert_eq!(plain_trace($frames, $input, async |$co: PlainCo| $body), $trace, "plain");
        assert_eq!(durable_trace($frames, $input, async |$co: Co| $body), $trace, "durable");
    }};
}
pub(crate) use assert_both;

/// A game that a test steps, saves and loads by hand.
pub(crate) struct Host {
    pub(crate) game: Game,
    pub(crate) world: World,
}

impl Host {
    /// Registers `body`, and starts nothing.
    pub(crate) fn knowing(routine: Routine, body: impl AsyncFn(Co) + 'static) -> Self {
        let mut game = Game::new();
        game.register_routine(routine, async move |co, ()| body(co).await);
        Self { world: World::new(&mut game), game }
    }

    pub(crate) fn running(body: impl AsyncFn(Co) + 'static) -> Self {
        let Self { mut game, mut world } = Self::knowing(MAIN, body);
        world.main = game.start_routine_in(world.stage.inner, &mut world, MAIN, ());
        Self { game, world }
    }

    /// Runs frames of a tenth of a second.
    pub(crate) fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.world.frame += 1;
            self.game.frame(&mut self.world, 0.1);
        }
    }

    #[track_caller]
    pub(crate) fn save(&self) -> Save {
        self.game.save_with(&self.world).unwrap()
    }

    #[track_caller]
    pub(crate) fn load(&mut self, save: &Save) {
        self.game.load(save).unwrap();
        self.world = save.game().unwrap();
    }

    /// Asserts all that has happened since the last call, and that no panic is left untaken.
    #[track_caller]
    pub(crate) fn expect(&mut self, trace: &str) {
        assert_eq!(self.game.take_panics().first().map(ToString::to_string), None);
        assert_eq!(std::mem::take(&mut self.world.trace).join(", "), trace);
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}
