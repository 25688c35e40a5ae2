//! Writing a save: the runtime's tables, and for each coroutine what will make its body again.

use std::rc::Rc;

use serde::Serialize;

use super::Save;
use super::codes::{holds, sort};
use super::journal::{Holds, Journal};
use super::routine::Registered;
use crate::runtime::{Ages, Runtime, WaitKey};
use crate::save::{Error, ErrorKind, Writer, WrittenNames};
use crate::{Co, Handle, Remote, Scheduler};

/// A coroutine that can be saved.
pub(crate) trait Persistent: std::any::Any {
    /// Writes its [`sort`], and then all else. The error completes a sentence about the coroutine.
    fn save(&self, saver: &mut Saver<'_>) -> Result<(), String>;

    /// The name that it need not save.
    fn usual_name(&self) -> Option<&str> {
        None
    }
}

/// What one coroutine is saved through.
pub(crate) struct Saver<'a> {
    pub(crate) out: &'a mut Writer,
    pub(crate) runtime: &'a Runtime,
    pub(crate) owner: Handle,
    pub(crate) ages: &'a Ages,
    /// Its open waits as they were written, oldest first.
    pub(crate) waits: &'a [WaitKey],
    /// How many of those it has accounted for.
    pub(crate) claimed: usize,
    /// The routines so far, by their numbers, each with its place in the save.
    pub(crate) routines: &'a mut (Vec<Option<u32>>, u32),
    /// Those of machines and their parts.
    pub(crate) names: &'a mut WrittenNames,
}

impl Saver<'_> {
    /// Writes which of the coroutine's waits `key` is, if any.
    #[inline]
    pub(crate) fn wait(&mut self, key: WaitKey) {
        let position = self.runtime.position_among(self.waits, key);
        self.claimed += usize::from(position.is_some());
        self.out.count(position.map_or(0, |position| position + 1));
    }

    /// Writes what `write` does after its length.
    #[inline]
    pub(crate) fn sized(
        &mut self,
        write: impl FnOnce(&mut Saver<'_>) -> Result<(), String>,
    ) -> Result<(), String> {
        let Self { runtime, owner, ages, waits, claimed, .. } = *self;
        self.out.sized(|out| {
            let (routines, names) = (&mut *self.routines, &mut *self.names);
            let mut inner = Saver { out, runtime, owner, ages, waits, claimed, routines, names };
            let result = write(&mut inner);
            self.claimed = inner.claimed;
            result
        })
    }
}

/// What gives a durable coroutine its body.
pub(crate) enum Origin {
    /// With its arguments.
    #[expect(private_interfaces, reason = "only this module makes one")]
    Routine(Rc<Registered>, Vec<u8>),
    Branch,
    /// With its name.
    State(Rc<str>),
}

/// A durable coroutine, as a save sees it.
pub(crate) struct Saved {
    pub(crate) origin: Origin,
    pub(crate) journal: Rc<Journal>,
}

impl Saved {
    pub(crate) fn of_state(name: Rc<str>) -> Rc<Self> {
        Rc::new(Self { origin: Origin::State(name), journal: Rc::new(Journal::new()) })
    }
}

impl Persistent for Saved {
    fn save(&self, saver: &mut Saver<'_>) -> Result<(), String> {
        match &self.origin {
            Origin::Branch => saver.out.byte(sort::BRANCH),
            Origin::State(_) => saver.out.byte(sort::STATE),
            Origin::Routine(routine, arguments) => {
                saver.out.byte(sort::ROUTINE);
                let (places, count) = saver.routines;
                let is_new = places[routine.number].is_none();
                saver.out.number(*places[routine.number].get_or_insert(*count));
                if is_new {
                    *count += 1;
                    saver.out.bytes(routine.name.as_bytes());
                    saver.out.number(routine.version);
                }
                saver.out.bytes(arguments);
            }
        }
        self.journal.save(saver)?;
        // One that has yet to begin waits for the frame in which it will.
        saver.claimed =
            if self.journal.has_begun.get() { saver.claimed } else { saver.waits.len() };
        Ok(())
    }

    fn usual_name(&self) -> Option<&str> {
        match &self.origin {
            Origin::Routine(routine, _) => Some(routine.name),
            Origin::State(name) => Some(name),
            Origin::Branch => None,
        }
    }
}

impl Journal {
    pub(super) fn save(&self, saver: &mut Saver<'_>) -> Result<(), String> {
        if let Some(why) = &*self.taint.borrow() {
            return Err(why.clone());
        }
        saver.out.number(u64::from(self.ordinals.get()) << 1 | u64::from(self.has_begun.get()));
        saver.out.bytes(&self.entries.borrow().0);
        // Newest first, each as one more than its distance, and then a zero.
        for entry in self.open.borrow().iter().rev() {
            if !entry.is_live(&saver.runtime.peek(), saver.owner) {
                continue;
            }
            let sort = match entry.holds {
                Holds::Wait { word: 0, .. } => holds::WAIT,
                Holds::Wait { .. } => holds::WAIT_WITH_WORD,
                Holds::Cleanup(_) => holds::CLEANUP,
                Holds::Nothing => holds::NOTHING,
                Holds::Branch(_) => continue,
            };
            let extra = entry.extra.as_ref().and_then(|extra| extra.upgrade());
            let distance = u64::from(self.ordinals.get() - entry.ordinal);
            saver.out.number((distance << 1 | u64::from(extra.is_some())) << holds::BITS | sort);
            match entry.holds {
                Holds::Wait { key, word } => {
                    saver.wait(key);
                    if word != 0 {
                        saver.out.number(word);
                    }
                }
                Holds::Cleanup(id) => saver.out.number(saver.ages.of_cleanup(id)),
                Holds::Branch(_) | Holds::Nothing => {}
            }
            if let Some(extra) = extra {
                saver.sized(|saver| extra.save(saver))?;
            }
        }
        saver.out.byte(0);
        Ok(())
    }
}

impl<W: 'static> Scheduler<W> {
    /// Saves the clocks, scopes, signals, machines and durable coroutines. The world is the game's to save.
    ///
    /// # Errors
    /// If a plain coroutine is running that is not [transient](Self::set_transient), a durable one has
    /// done what cannot be recorded, or a remote has queued what has not been [flushed](Self::flush).
    pub fn save(&self) -> Result<Save, Error> {
        self.save_with(&())
    }

    /// The same, with the game's own data under the same checksum, for [`Save::game`] to give back.
    pub fn save_with(&self, game: &impl Serialize) -> Result<Save, Error> {
        if self.runtime.has_commands() {
            let message =
                "a remote has queued something that a save would lose: call `flush` first";
            return Err(Error::new(ErrorKind::Unsavable, message));
        }
        let (size, routines) = {
            let registry = self.runtime.registry.borrow();
            (registry.last_size, registry.routines.len())
        };
        let save =
            Save::seal(game, size + size / 8, |out| self.runtime.write_snapshot(out, routines))?;
        self.runtime.registry.borrow_mut().last_size = save.as_bytes().len();
        Ok(save)
    }

    /// Lets a save leave out a coroutine and its branches, as it can a sparkle or a sound. After a load
    /// it has ended, and its cleanups have not run.
    pub fn set_transient(&mut self, handle: Handle) {
        self.runtime.set_transient(handle);
    }
}

impl<W: 'static> Remote<W> {
    /// See [`Scheduler::set_transient`].
    pub fn set_transient(&self, handle: Handle) {
        self.runtime.set_transient(handle);
    }
}

impl<W: 'static> Co<W> {
    /// Makes this coroutine [transient](Scheduler::set_transient).
    #[track_caller]
    pub fn set_transient(self) {
        self.runtime(|runtime| runtime.set_transient(runtime.current()));
    }
}
