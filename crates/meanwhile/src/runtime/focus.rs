//! Running one scope's code in the middle of a loan of the world, while the requests for other scopes go on waiting.
//!
//! The borrower vouches only for that scope: the code of others may need what its callers still hold.

use std::collections::{BTreeMap, HashMap};

use super::{Asker, Command, Ending, Runtime, Tables, pending};
use crate::{Scope, raw};

/// The commands that a focus has passed over. They stay here from one focus to the next, so that each looks only at
/// its own.
#[derive(Default)]
pub(super) struct SetAside {
    in_order: BTreeMap<u64, Command>,
    turns: HashMap<(Scope, Reach), Vec<u64>>,
    next_turn: u64,
}

/// What a command concerns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    OneCoroutine,
    Subtree,
}

impl SetAside {
    pub(super) fn is_empty(&self) -> bool {
        self.in_order.is_empty()
    }

    pub(super) fn take_all(&mut self) -> impl Iterator<Item = Command> + use<> {
        std::mem::take(self).in_order.into_values()
    }
}

impl Tables {
    fn target_of(&self, command: &Command) -> Option<(Scope, Reach)> {
        match *command {
            Command::Start(_, scope) | Command::Replace(_, scope) => {
                Some((scope, Reach::OneCoroutine))
            }
            Command::Stop(handle, _) | Command::CleanUp(handle, _) => {
                Some((self.scope_of(handle)?, Reach::OneCoroutine))
            }
            Command::StopAll(scope, _) | Command::Close(scope, _) | Command::Change(scope, _) => {
                Some((scope, Reach::Subtree))
            }
            Command::Call(_) => None,
        }
    }

    fn contains(&self, outer: Scope, inner: Scope) -> bool {
        let lineage = self.scopes.find(inner).map(|it| self.scopes.lineage(it));
        lineage.into_iter().flatten().any(|it| self.scopes.id(it) == outer)
    }

    /// Gives a command back if it must keep its order with the code of `focus`, and otherwise sets it aside.
    #[cold]
    pub(super) fn sift(&mut self, focus: Scope, command: Command) -> Option<Command> {
        let target = self.target_of(&command);
        match (target, &command) {
            (Some((scope, _)), _) if self.contains(focus, scope) => Some(command),
            (_, &Command::StopAll(around, asker)) if self.contains(around, focus) => {
                self.stop_later_beside(focus, around, asker);
                Some(Command::StopAll(focus, asker))
            }
            (Some((scope, Reach::Subtree)), _) if self.contains(scope, focus) => Some(command),
            // Otherwise a start that was set aside may be about to listen.
            (_, Command::Call(_)) if self.commands.set_aside.is_empty() => Some(command),
            _ => {
                self.set_aside(command);
                None
            }
        }
    }

    fn set_aside(&mut self, command: Command) {
        let (target, aside) = (self.target_of(&command), &mut self.commands.set_aside);
        aside.next_turn += 1;
        aside.in_order.insert(aside.next_turn, command);
        target.into_iter().for_each(|it| aside.turns.entry(it).or_default().push(aside.next_turn));
    }

    /// Names each of the others that a `stop_all` is for, so that it spares what starts in `focus` after it.
    fn stop_later_beside(&mut self, focus: Scope, around: Scope, asker: Asker) {
        let mut running = Vec::new();
        self.scopes.gather(&self.tasks, around.0.index(), false, &mut running);
        running.retain(|&it| self.scope_of(it).is_some_and(|scope| !self.contains(focus, scope)));
        let queued = self.commands.set_aside.in_order.values().rev().filter_map(|it| match *it {
            Command::Start(handle, scope) | Command::Replace(handle, scope) => {
                self.contains(around, scope).then_some(handle)
            }
            _ => None,
        });
        let all: Vec<_> = queued.chain(running.into_iter().rev()).collect();
        all.into_iter().for_each(|it| self.set_aside(Command::Stop(it, Ending::Stopped(asker))));
    }

    /// Queues again what was set aside, and concerns `focus`.
    fn recall(&mut self, focus: Scope) {
        let (scopes, commands) = (&self.scopes, &mut self.commands);
        let Some(top) = scopes.find(focus).filter(|_| !commands.set_aside.is_empty()) else {
            return;
        };
        let inside =
            scopes.subtree(top).flat_map(|it| [(it, Reach::OneCoroutine), (it, Reach::Subtree)]);
        let targets = inside.chain(scopes.lineage(top).map(|it| (it, Reach::Subtree)));
        let SetAside { in_order, turns, .. } = &mut commands.set_aside;
        let mut due: Vec<_> = targets
            .filter_map(|(it, reach)| turns.remove(&(scopes.id(it), reach)))
            .flatten()
            .collect();
        due.sort_unstable();
        commands.queued.splice(..0, due.iter().filter_map(|it| in_order.remove(it)));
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

    /// Gives the focus that there was.
    fn refocus(&self, focus: Option<Scope>) -> Option<Scope> {
        let tables = &mut *self.state();
        focus.into_iter().for_each(|it| tables.recall(it));
        self.set_pending(pending::COMMANDS, !tables.commands.is_empty());
        std::mem::replace(&mut tables.commands.focus, focus)
    }
}
