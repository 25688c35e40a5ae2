//! Running one scope's code in the middle of a loan of the world, while the requests for other scopes go on waiting.
//!
//! The borrower vouches only for that scope: the code of others may need what its callers still hold.

use super::tasks::UNLINKED;
use super::{Command, Runtime, Tables, pending};
use crate::{Scope, raw};

impl Tables {
    /// Must a command keep its order with the code of `focus`?
    #[cold]
    pub(super) fn is_for(&self, focus: Scope, command: &Command) -> bool {
        let contains = |outer: Scope, inner: Scope| {
            let lineage = self.scopes.find(inner).map(|it| self.scopes.lineage(it));
            lineage.into_iter().flatten().any(|it| self.scopes.id(it) == outer)
        };
        match *command {
            Command::Start(_, scope) | Command::Replace(_, scope) => contains(focus, scope),
            Command::StopAll(scope) | Command::Close(scope) | Command::Change(scope, _) => {
                contains(focus, scope) || contains(scope, focus)
            }
            Command::Stop(handle) | Command::CleanUp(handle, _) => {
                let is_in_a_scope =
                    self.tasks.exists(handle) && self.tasks[handle.index()].older != UNLINKED;
                is_in_a_scope && contains(focus, self.scopes.id(self.tasks[handle.index()].scope))
            }
            // A start that was set aside may be about to listen.
            Command::Call(_) => self.commands.set_aside.is_empty(),
        }
    }
}

impl Runtime {
    /// Runs `f`, which must not unwind, with `world` on offer to the code of `scope`.
    pub(crate) fn focus_on<W: 'static, R>(
        &self,
        scope: Scope,
        world: &mut W,
        f: impl FnOnce() -> R,
    ) -> R {
        let outer = self.refocus(Some(scope));
        let result = raw::activate(self, Some(world), f);
        self.refocus(outer);
        result
    }

    /// Queues again what was set aside, and gives the focus that there was.
    fn refocus(&self, focus: Option<Scope>) -> Option<Scope> {
        let commands = &mut self.state().commands;
        commands.queued.splice(..0, commands.set_aside.drain(..));
        self.set_pending(pending::COMMANDS, !commands.is_empty());
        std::mem::replace(&mut commands.focus, focus)
    }
}
