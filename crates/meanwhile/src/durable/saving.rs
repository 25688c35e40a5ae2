//! The calls that save, and that say what a save leaves out.

use serde::Serialize;

use super::encoding::{Error, ErrorKind};
use super::store::Store;
use super::{Save, snapshot};
use crate::{Co, Handle, Remote, Scheduler, Scope};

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
        let size = &Store::of(&self.runtime).last_size;
        let save = Save::seal(game, size.get() + size.get() / 8, |out| {
            snapshot::write(&self.runtime, out)
        })?;
        size.set(save.as_bytes().len());
        self.runtime.record_save(save.0.checksum());
        Ok(save)
    }

    /// The same, as if all the coroutines in these scopes and beneath them were [transient](Self::set_transient). It is for
    /// an engine that leaves their objects out of its save.
    pub fn save_without(&self, scopes: &[Scope], game: &impl Serialize) -> Result<Save, Error> {
        let mut marked: Vec<_> = scopes.iter().flat_map(|&it| self.coroutines_in(it)).collect();
        marked.retain(|&it| !Store::set_transient(&self.runtime, it, true));
        let save = self.save_with(game);
        marked.into_iter().for_each(|it| _ = Store::set_transient(&self.runtime, it, false));
        save
    }

    /// Lets a save leave out a coroutine and its branches, as it can a sparkle or a sound. After a load
    /// it has ended, and its cleanups have not run.
    pub fn set_transient(&mut self, handle: Handle) {
        Store::set_transient(&self.runtime, handle, true);
    }
}

impl<W: 'static> Remote<W> {
    /// See [`Scheduler::set_transient`].
    pub fn set_transient(&self, handle: Handle) {
        Store::set_transient(&self.runtime, handle, true);
    }
}

impl<W: 'static> Co<W> {
    /// Makes this coroutine [transient](Scheduler::set_transient).
    #[track_caller]
    pub fn set_transient(self) {
        self.runtime(|runtime| Store::set_transient(runtime, runtime.current(), true));
    }
}
