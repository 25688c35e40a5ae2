//! Loading a save: the runtime's tables first, and then a replay for each coroutine's body.

mod changes;
mod loader;
mod routines;
mod source;

pub(crate) use changes::Changes;
pub(crate) use loader::Loader;
pub(crate) use source::Source;

use super::{Error, Save, snapshot};
use crate::{Handle, Scheduler, Scope, raw};

/// A routine, a step, a machine or a state that a load has started afresh, or ended.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Restarted {
    /// Its coroutine, whose handle is the same as before.
    pub handle: Handle,
    /// Which it is, and why its journal was no good.
    pub reason: String,
    /// The step, if the code around it goes on.
    pub step: Option<String>,
    /// Was it retired, or ended by its hook?
    pub has_ended: bool,
}

impl<W: 'static> Scheduler<W> {
    /// Replaces all that is running with what was saved. It does not touch the world: nothing happens
    /// twice, and what is replaced is dropped without its cleanups.
    ///
    /// Remotes go on working, and so do the handles, scopes and signals in the world that was saved. The
    /// cost follows the length of the journals.
    ///
    /// Whatever the bytes, a load holds at most 256 times the save's size and 256 KiB in memory, besides
    /// what the game's own bodies and values allocate.
    ///
    /// A replay that strays from its journal is given up by unwinding, which prints nothing. Under
    /// `panic = "abort"` it ends the process, so raise the version of whatever changes. Two effects of one
    /// type that have changed places are not caught. A local whose `Drop` uses its `co` finds no world
    /// here, and panics: use [`defer`](super::DurableCo::defer).
    ///
    /// # Errors
    /// If the save is damaged, or has a routine or a machine that is not registered or has changed, or
    /// is [ambiguous](super::ErrorKind::Ambiguous). The scheduler is then as it was.
    pub fn load(&mut self, save: &Save) -> Result<(), Error> {
        self.load_with(save, false).map(drop)
    }

    /// Like [`load`](Self::load), but what has changed starts again in the next frame: a step from its top, a
    /// routine from its arguments, and a machine from its default state. Finished steps stay finished. What
    /// restarts loses its branches, and its cleanups do not run. Returns all that restarts, or is retired.
    ///
    /// # Errors
    /// If the save is damaged, has something that is neither registered nor retired, or has arguments or a
    /// subject that cannot be read and that no [hook](Self::migrate_routine) replaces.
    pub fn load_or_restart(&mut self, save: &Save) -> Result<Vec<Restarted>, Error> {
        self.load_with(save, true)
    }

    /// Closes a scope as a load drops what it replaces: without the world, so no cleanup and no `exit` runs. It is
    /// for loaded work whose object the game no longer has.
    pub fn discard(&mut self, scope: Scope) {
        raw::activate(&self.runtime, None::<&mut ()>, || self.runtime.discard_scope(scope));
    }

    fn load_with(&mut self, save: &Save, restarts: bool) -> Result<Vec<Restarted>, Error> {
        let was_watched = self.runtime.watching.is_on.replace(false);
        let loaded = snapshot::load(&self.runtime, save, |snapshot| {
            let source = Source::new(save.scheduler()?.0.to_vec(), snapshot);
            Loader::new(&self.runtime, source, restarts).revive_all()
        });
        self.runtime.watching.is_on.set(was_watched);
        loaded.inspect(|_| self.runtime.record_load(save.0.checksum()))
    }
}
