//! A test that the saves of an old build play on in a new one.

use std::fmt::{self, Debug, Display, Write};
use std::path::Path;

use super::{PlayFrame, Register, a_sixtieth};
use crate::Scheduler;
use crate::durable::{Data, Error, Save};
use crate::panic::catch;

type WorldOf<'a, W, S> = Box<dyn Fn(S, &mut Scheduler<W>) -> W + 'a>;

/// Tests a game's update: that old saves load into the new build, play on, and pass the game's own check.
///
/// ```
/// # use meanwhile::Scheduler;
/// # use meanwhile::durable::{Routine, UpdateCheck};
/// fn release(scheduler: &mut Scheduler<u32>, version: u32) {
///     scheduler.register_routine(Routine::new("quest", version), async |co, ()| {
///         co.step("reward", 1, async || co.with(|gold| *gold += 100)).await;
///         co.step("rest", 1, async || co.sleep(0.5).await).await;
///     });
/// }
///
/// UpdateCheck::new(|new| release(new, 2), |gold| assert_eq!(*gold, 100)).run(60, 0, |old, gold| {
///     release(old, 1);
///     old.start_routine(gold, Routine::new("quest", 1), ());
/// });
/// ```
///
/// `S` is the part of the world that is saved, as the data of [`save_with`](Scheduler::save_with).
#[must_use = "nothing is checked until `run` or `run_folder` is called"]
pub struct UpdateCheck<'a, W, S = W> {
    register: Register<'a, W>,
    check: Box<dyn Fn(&W) + 'a>,
    state_of: Box<dyn Fn(&W) -> &S + 'a>,
    world_of: WorldOf<'a, W, S>,
    play_frame: PlayFrame<'a, W>,
    play_on: u64,
}

impl<'a, W: Data + 'static> UpdateCheck<'a, W> {
    /// `register` gives a scheduler the new build's routines, machines and hooks. `check` gets each world that
    /// has been played on, and panics if it is wrong.
    pub fn new(register: impl Fn(&mut Scheduler<W>) + 'a, check: impl Fn(&W) + 'a) -> Self {
        Self::new_with(register, check, |world| world, |world, _| world)
    }
}

impl<'a, W: 'static, S: Data> UpdateCheck<'a, W, S> {
    /// The same for a world of which only a part is saved, as in [`SaveCheck::run_with`](super::SaveCheck::run_with).
    pub fn new_with(
        register: impl Fn(&mut Scheduler<W>) + 'a,
        check: impl Fn(&W) + 'a,
        state_of: impl Fn(&W) -> &S + 'a,
        world_of: impl Fn(S, &mut Scheduler<W>) -> W + 'a,
    ) -> Self {
        Self {
            register: Box::new(register),
            check: Box::new(check),
            state_of: Box::new(state_of),
            world_of: Box::new(world_of),
            play_frame: Box::new(a_sixtieth),
            play_on: 3600,
        }
    }

    /// See [`SaveCheck::each_frame`](super::SaveCheck::each_frame). It is called for both builds.
    pub fn each_frame(mut self, play: impl Fn(&mut Scheduler<W>, &mut W, u64) + 'a) -> Self {
        self.play_frame = Box::new(play);
        self
    }

    /// Sets the most frames that each save is played on for, instead of 3,600. It stops sooner once nothing is
    /// running.
    pub fn play_on(mut self, frames: u64) -> Self {
        self.play_on = frames.max(1);
        self
    }

    /// Has `old_build` register and start the old build's game, and plays that for `frames` frames. It is saved
    /// before the first and after each, and every save is checked.
    ///
    /// # Panics
    /// With the frame, the routines and their steps, if a save does not load, a coroutine fails, or the check does.
    #[track_caller]
    pub fn run<R>(
        &self,
        frames: u64,
        state: S,
        old_build: impl FnOnce(&mut Scheduler<W>, &mut W) -> R,
    ) {
        let mut old = Scheduler::new();
        let mut world = (self.world_of)(state, &mut old);
        old_build(&mut old, &mut world);
        for frame in 0..=frames {
            if frame > 0 {
                (self.play_frame)(&mut old, &mut world, frame);
            }
            let save = match old.take_panics().first() {
                Some(panic) => Err(panic.to_string()),
                None => old.save_with((self.state_of)(&world)).map_err(|error| error.to_string()),
            };
            let outcome =
                save.map_err(|why| format!("the old build failed: {why}")).and_then(|save| {
                    self.play(save.game().map_err(does_not_load)?, &save, Some(frame))
                });
            if let Err(why) = outcome {
                panic!("with the save of frame {frame}, {why}\nthe old build, at {}", old.dump());
            }
        }
    }

    /// Checks each file in a folder of saves from shipped builds, and returns how many there were. Files whose
    /// names begin with a dot are passed over.
    ///
    /// # Panics
    /// As [`run`](Self::run) does, with the file's name. Also if the folder has no saves, or has anything else.
    #[track_caller]
    pub fn run_folder(&self, folder: impl AsRef<Path>) -> usize {
        self.run_folder_with(folder, |bytes| {
            let save = Save::from_bytes(bytes)?;
            Ok::<_, Error>((save.game()?, save))
        })
    }

    /// The same for save files of the game's own format. `read` gets each file's bytes, and gives the saved
    /// part of the world and the [`Save`].
    #[track_caller]
    pub fn run_folder_with<E: Display>(
        &self,
        folder: impl AsRef<Path>,
        read: impl Fn(Vec<u8>) -> Result<(S, Save), E>,
    ) -> usize {
        let folder = folder.as_ref();
        let files = folder
            .read_dir()
            .and_then(|files| files.map(|it| Ok(it?.path())).collect::<Result<Vec<_>, _>>());
        let mut files = match files {
            Ok(files) => files,
            Err(error) => panic!("the folder {} cannot be read: {error}", folder.display()),
        };
        files.retain(|path| {
            path.file_name().is_some_and(|it| !it.as_encoded_bytes().starts_with(b"."))
        });
        files.sort();
        assert!(!files.is_empty(), "the folder {} has no saves", folder.display());
        for path in &files {
            let bytes = std::fs::read(path).map_err(does_not_load);
            let file = bytes.and_then(|bytes| read(bytes).map_err(does_not_load));
            if let Err(why) = file.and_then(|(state, save)| self.play(state, &save, None)) {
                panic!("with the save {}, {why}", path.display());
            }
        }
        files.len()
    }

    /// The error completes a sentence about the save. Without `frame`, the save's own is used.
    fn play(&self, state: S, save: &Save, frame: Option<u64>) -> Result<(), String> {
        let mut new = Scheduler::new();
        (self.register)(&mut new);
        let restarted = new.load_or_restart(save).map_err(does_not_load)?;
        let (mut world, dump) = ((self.world_of)(state, &mut new), new.dump());
        let failure = |what: &dyn Display| {
            let mut text = format!("{what}\n");
            restarted.iter().for_each(|it| _ = writeln!(text, "restarted: {}", it.reason));
            format!("{text}the new build, as loaded, at {dump}")
        };
        for frame in (frame.unwrap_or(dump.frame) + 1..).take(self.play_on as usize) {
            (self.play_frame)(&mut new, &mut world, frame);
            if let Some(panic) = new.take_panics().first() {
                return Err(failure(&format_args!(
                    "the new build failed in frame {frame}: {panic}"
                )));
            }
            if new.is_empty() {
                break;
            }
        }
        catch(|| (self.check)(&world))
            .map_err(|message| failure(&format_args!("the check failed: {message}")))
    }
}

fn does_not_load(why: impl Display) -> String {
    format!("the load failed: {why}")
}

impl<W, S> Debug for UpdateCheck<'_, W, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UpdateCheck").field("play_on", &self.play_on).finish_non_exhaustive()
    }
}
