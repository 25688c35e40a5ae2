//! A test that saving and loading at any frame changes nothing.

use std::collections::VecDeque;
use std::fmt::{self, Debug, Display};

use super::{PlayFrame, Register, a_sixtieth};
use crate::Scheduler;
use crate::durable::store::Store;
use crate::durable::{Data, Save};

/// Tests that a game goes on after a load, from any frame, as if it had never stopped.
///
/// Types cannot catch a `Cell` written inside `with`, a body that follows a `HashSet`'s order, or a value
/// that serialises but does not deserialise. This does. It saves before the first frame and after each,
/// loads the bytes into a new scheduler, and plays that copy beside the game for a few frames.
///
/// ```
/// # use meanwhile::durable::{DurableCo, Routine, SaveCheck};
/// const FUSE: Routine<f32> = Routine::new("fuse", 1);
///
/// async fn fuse(co: DurableCo<u32>, seconds: f32) {
///     co.sleep(seconds).await;
///     co.with(|blasts| *blasts += 1);
/// }
///
/// let blasts = SaveCheck::new(|scheduler| scheduler.register_routine(FUSE, fuse))
///     .run(60, 0, |scheduler, blasts| scheduler.start_routine(blasts, FUSE, 0.5));
/// assert_eq!(blasts, 1);
/// ```
///
/// The worlds must be equal, and so must the bytes of the schedulers' saves. Only the worlds are compared
/// once anything has been marked [transient](Scheduler::set_transient), since a load ends that.
#[must_use = "nothing is checked until `run` is called"]
pub struct SaveCheck<'a, W> {
    register: Register<'a, W>,
    play_frame: PlayFrame<'a, W>,
    look_ahead: u64,
}

impl<'a, W: 'static> SaveCheck<'a, W> {
    /// `register` gives each new scheduler its routines and machines, and starts nothing.
    pub fn new(register: impl Fn(&mut Scheduler<W>) + 'a) -> Self {
        Self { register: Box::new(register), play_frame: Box::new(a_sixtieth), look_ahead: 4 }
    }

    /// Replaces the usual sixtieth of a second. `play` gets the frame's number, from 1, applies that
    /// frame's input and runs the scheduler. It is called for the game and for each copy.
    ///
    /// To check saves between passes too, run one pass in each call.
    pub fn each_frame(mut self, play: impl Fn(&mut Scheduler<W>, &mut W, u64) + 'a) -> Self {
        self.play_frame = Box::new(play);
        self
    }

    /// Sets how many frames each copy is played for, which the cost follows. The default of 4 is usually
    /// enough, as what one load gets wrong the next does too.
    pub fn look_ahead(mut self, frames: u64) -> Self {
        self.look_ahead = frames.max(1);
        self
    }

    /// Calls `start`, plays `frames` frames, and returns the world.
    ///
    /// # Panics
    /// With the frame, the first difference and the dump, if a copy differs. Also if a save or a load
    /// fails, or if a frame leaves a coroutine's panic or error untaken.
    #[track_caller]
    pub fn run<R>(
        self,
        frames: u64,
        world: W,
        start: impl FnOnce(&mut Scheduler<W>, &mut W) -> R,
    ) -> W
    where
        W: Data + PartialEq + Debug,
    {
        self.check(frames, |_| world, start, |world| world, |world, _| world)
    }

    /// Like [`run`](Self::run), for a world that holds what cannot be saved, such as a
    /// [`Remote`](crate::Remote). `state_of` finds the part that is saved and compared, and `world_of`
    /// makes a world of one: of `state` to begin with, and then after each load.
    #[track_caller]
    pub fn run_with<S: Data + PartialEq + Debug, R>(
        self,
        frames: u64,
        state: S,
        state_of: impl Fn(&W) -> &S,
        world_of: impl Fn(S, &mut Scheduler<W>) -> W,
        start: impl FnOnce(&mut Scheduler<W>, &mut W) -> R,
    ) -> W {
        self.check(frames, |scheduler| world_of(state, scheduler), start, state_of, &world_of)
    }

    #[track_caller]
    fn check<S: Data + PartialEq + Debug, R>(
        self,
        frames: u64,
        first_world: impl FnOnce(&mut Scheduler<W>) -> W,
        start: impl FnOnce(&mut Scheduler<W>, &mut W) -> R,
        state_of: impl Fn(&W) -> &S,
        world_of: impl Fn(S, &mut Scheduler<W>) -> W,
    ) -> W {
        let mut scheduler = self.scheduler();
        let mut game = Game { world: first_world(&mut scheduler), scheduler, loaded_at: None };
        start(&mut game.scheduler, &mut game.world);
        let mut copies = VecDeque::<Game<W>>::new();
        for frame in 0..=frames {
            if frame > 0 {
                for it in std::iter::once(&mut game).chain(&mut copies) {
                    (self.play_frame)(&mut it.scheduler, &mut it.world, frame);
                }
            }
            let save = game.save(frame, &state_of);
            let mut scheduler = self.scheduler();
            let loaded = Save::from_bytes(save.as_bytes())
                .and_then(|save| scheduler.load(&save).and_then(|()| save.game()));
            scheduler
                .runtime
                .state()
                .tasks
                .follow_plain_handles_of(&game.scheduler.runtime.peek().tasks);
            let world = match loaded {
                Ok(state) => world_of(state, &mut scheduler),
                Err(error) => game.fail(frame, format_args!("its save does not load: {error}")),
            };
            copies.push_back(Game { scheduler, world, loaded_at: Some(frame) });
            for copy in &mut copies {
                let saves = (&save, &copy.save(frame, &state_of));
                if let Some(difference) = game.difference(copy, saves, &state_of) {
                    let dump = game.scheduler.dump();
                    copy.fail(frame, format_args!("{difference}\n\nnever stopped, at {dump}"));
                }
            }
            if copies.len() as u64 > self.look_ahead {
                copies.pop_front();
            }
        }
        game.world
    }

    fn scheduler(&self) -> Scheduler<W> {
        let mut scheduler = Scheduler::new();
        (self.register)(&mut scheduler);
        scheduler
    }
}

struct Game<W> {
    scheduler: Scheduler<W>,
    world: W,
    /// `None` for the one that never stops.
    loaded_at: Option<u64>,
}

impl<W: 'static> Game<W> {
    #[track_caller]
    fn fail(&self, frame: u64, what: impl Display) -> ! {
        let who = match self.loaded_at {
            Some(saved) => format!("the copy loaded from frame {saved}"),
            None => "the game".to_owned(),
        };
        panic!("at frame {frame}, in {who}: {what}\n{who}, at {}", self.scheduler.dump())
    }

    #[track_caller]
    fn save<S: Data>(&mut self, frame: u64, state_of: impl Fn(&W) -> &S) -> Save {
        if let Some(panic) = self.scheduler.take_panics().first() {
            self.fail(frame, panic);
        }
        match self.scheduler.save_with(state_of(&self.world)) {
            Ok(save) => save,
            Err(error) => self.fail(frame, error),
        }
    }

    fn difference<S: PartialEq + Debug>(
        &self,
        copy: &Self,
        (our_save, their_save): (&Save, &Save),
        state_of: impl Fn(&W) -> &S,
    ) -> Option<String> {
        let ([our_game, ours], [their_game, theirs]) = (our_save.parts(), their_save.parts());
        let states = (state_of(&self.world), state_of(&copy.world));
        // Equal worlds differ in bytes if they hold a `HashMap`, and equal bytes are unequal if NaN.
        if our_game != their_game && states.0 != states.1 {
            return Some(first_difference(
                &format!("{:#?}", states.0),
                &format!("{:#?}", states.1),
            ));
        }
        if ours == theirs || Store::of(&self.scheduler.runtime).has_transients.get() {
            return None;
        }
        let place = ours.iter().zip(theirs).take_while(|(ours, theirs)| ours == theirs).count();
        let near = |bytes: &[u8]| format!("{:02x?}", &bytes[place..bytes.len().min(place + 8)]);
        Some(format!(
            "the worlds are equal, but the coroutines wait for other things or have seen other values. \
             From byte {place} of the schedulers' part of the save:\n  \
             never stopped: {}\n  loaded:        {}",
            near(ours),
            near(theirs),
        ))
    }
}

/// The first line at which two worlds differ, after those that enclose it.
fn first_difference(ours: &str, theirs: &str) -> String {
    let (ours, theirs): (Vec<_>, Vec<_>) = (ours.lines().collect(), theirs.lines().collect());
    let place = ours.iter().zip(&theirs).take_while(|(ours, theirs)| ours == theirs).count();
    let mut path = Vec::new();
    for line in ours[..place].iter().map(|line| line.trim()) {
        if line.starts_with([')', ']', '}']) {
            path.pop();
        }
        if line.ends_with(['(', '[', '{']) {
            path.push(line);
        }
    }
    let [ours, theirs] =
        [&ours, &theirs].map(|it| it.get(place).map_or("(no more)", |it| it.trim()));
    let path = if path.is_empty() { String::new() } else { format!(", in `{}`", path.join(" ")) };
    format!("the world differs{path}:\n  never stopped: {ours}\n  loaded:        {theirs}")
}

impl<W> Debug for SaveCheck<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SaveCheck").field("look_ahead", &self.look_ahead).finish_non_exhaustive()
    }
}
