//! Requests that must wait until the world is free.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::cleanup::CleanupId;
use super::focus::SetAside;
use super::storage::Spares;
use super::{Asker, Ending, Runtime, Tables, pending};
use crate::ids::Site;
use crate::{Handle, Scope, log, raw};

/// Beyond this depth, commands are left to the outermost call. It is above the limit for starts, so
/// that the deepest coroutine's own cleanups and stops still apply at once.
const MAX_DEPTH: u32 = super::starting::MAX_DEPTH + 32;

pub(crate) enum Command {
    Start(Handle, Scope),
    Replace(Handle, Scope),
    Stop(Handle, Ending),
    StopAll(Scope, Asker),
    Close(Scope, Asker),
    Change(Scope, ScopeChange),
    /// A cleanup whose token was dropped.
    CleanUp(Handle, CleanupId),
    /// Fires or closes a signal.
    Call(Box<dyn FnOnce(&Runtime)>),
}

#[derive(Clone, Copy)]
pub(crate) enum ScopeChange {
    Scale(f64),
    Paused(bool),
    FollowsRealTime(bool),
    FollowsFixedClock(bool),
    Exact(bool),
    Skipping(bool),
}

impl ScopeChange {
    /// Logs a change that makes no sense against the line that asked for it.
    pub(crate) fn is_valid(self, scope: Scope, at: Site) -> bool {
        match self {
            Self::Scale(scale) if !(scale.is_finite() && scale >= 0.0) => log::warn(format_args!(
                "{at}: the scale {scale} is refused: a scale must be finite, and zero or more"
            )),
            Self::FollowsRealTime(true) if scope == Scope::ROOT => log::warn(format_args!(
                "{at}: the root scope is the game clock and cannot follow real time: use a child"
            )),
            Self::FollowsFixedClock(true) if scope == Scope::ROOT => log::warn(format_args!(
                "{at}: the root scope is the game clock and cannot follow the fixed clock: use a child"
            )),
            _ => return true,
        }
        false
    }
}

#[derive(Default)]
pub(crate) struct Commands {
    pub(super) queued: Vec<Command>,
    pub(super) focus: Option<Scope>,
    pub(super) set_aside: SetAside,
    /// Those that came up too deep in the call stack. The outermost call applies them.
    overflow: VecDeque<Command>,
    spares: Spares<Command>,
}

impl Commands {
    pub(super) fn is_empty(&self) -> bool {
        self.queued.is_empty() && self.overflow.is_empty() && self.set_aside.is_empty()
    }

    fn take_batch(&mut self) -> Vec<Command> {
        if !self.set_aside.is_empty() && self.focus.is_none() {
            self.queued.splice(..0, self.set_aside.take_all());
        }
        std::mem::replace(&mut self.queued, self.spares.take())
    }
}

impl Runtime {
    pub(crate) fn enqueue(&self, command: Command) {
        let mut state = self.state();
        if !state.is_void {
            state.commands.queued.push(command);
            self.set_pending(pending::COMMANDS, true);
            raw::note_command();
        }
    }

    /// A body that returns drops its tokens, but then its ending runs its cleanups.
    pub(super) fn forget_due_cleanups(&self, commands: &mut Commands, owner: Handle) {
        while commands
            .queued
            .pop_if(|it| matches!(*it, Command::CleanUp(of, _) if of == owner))
            .is_some()
        {}
        if commands.is_empty() {
            self.set_pending(pending::COMMANDS, false);
        }
    }

    /// Applies a command, after those before it, as soon as that is possible.
    pub(crate) fn submit(&self, command: Command) {
        self.enqueue(command);
        self.settle_if_able();
    }

    /// Submits a stop, and returns whether the coroutine is running.
    pub(crate) fn request_stop(&self, handle: Handle, at: Site) -> bool {
        self.settle_if_able();
        let is_running = self.state().tasks.is_running(handle);
        if is_running {
            self.submit(Command::Stop(handle, Ending::Stopped(self.asker(at))));
        }
        is_running
    }

    /// Runs `f` now, unless that would overtake a queued command.
    pub(crate) fn call_in_order(&self, f: impl FnOnce(&Self) + 'static) {
        self.settle_if_able();
        if self.has_commands() { self.enqueue(Command::Call(Box::new(f))) } else { f(self) }
    }

    #[inline(always)]
    pub(crate) fn has_commands(&self) -> bool {
        self.is_pending(pending::COMMANDS)
    }

    /// For calls from user code, which may be unwinding or have the world on loan.
    #[inline(always)]
    pub(crate) fn settle_if_able(&self) {
        #[cold]
        #[inline(never)]
        fn settle(runtime: &Runtime) {
            if runtime.can_act() {
                runtime.settle();
            }
        }
        if self.has_commands() {
            settle(self);
        }
    }

    /// Applies the queued commands. What one of them queues applies before the next.
    #[inline(never)]
    pub(super) fn settle(&self) {
        while self.has_commands() && raw::is_world_free() {
            self.set_pending(pending::COMMANDS, false);
            let mut batch = self.state().commands.take_batch();
            for command in batch.drain(..) {
                let focus = self.peek().commands.focus;
                let command = match focus {
                    Some(focus) => self.state().sift(focus, command),
                    None => Some(command),
                };
                let Some(command) = command else { continue };
                if self.depth.get() < MAX_DEPTH {
                    self.nested(|| {
                        self.apply(command);
                        self.settle();
                    });
                } else {
                    self.overflow(command);
                }
            }
            self.state().commands.spares.give(batch);
        }
    }

    pub(super) fn overflow(&self, command: Command) {
        self.state().commands.overflow.push_back(command);
        self.set_pending(pending::OVERFLOW, true);
    }

    /// For the outermost call: also applies what came up too deep.
    #[inline(always)]
    pub(super) fn settle_fully(&self) {
        #[inline(never)]
        fn settle(runtime: &Runtime) {
            loop {
                runtime.settle();
                let Some(command) = runtime.state().commands.overflow.pop_front() else { break };
                runtime.apply(command);
            }
            runtime.set_pending(pending::OVERFLOW, false);
        }
        if self.is_pending(pending::COMMANDS | pending::OVERFLOW) {
            settle(self);
        }
    }

    fn apply(&self, command: Command) {
        match command {
            Command::Start(handle, scope) => self.launch(handle, scope),
            Command::Replace(handle, slot) => self.replace(handle, slot),
            Command::Stop(handle, why) => _ = self.stop(handle, why),
            Command::StopAll(scope, asker) => self.stop_all(scope, false, asker),
            Command::Close(scope, asker) => self.stop_all(scope, true, asker),
            Command::Change(scope, change) => self.change_scope(scope, change),
            Command::CleanUp(owner, id) => self.run_due_cleanup(owner, id),
            Command::Call(call) => {
                // A signal's values are dropped here, and their destructors are user code.
                if let Err(message) = crate::panic::catch(|| call(self)) {
                    log::warn(format_args!("a signal's value panicked when dropped: {message}"));
                }
            }
        }
    }

    /// Runs `drop_losers`, then ends the branches and runs the cleanups that it let go of, in the
    /// order in which a coroutine's would be: branches first, newest first.
    pub(crate) fn abandon(&self, drop_losers: impl FnOnce()) {
        self.settle_if_able();
        let first = self.state().commands.queued.len();
        let outer = self.watching.is_abandoning.replace(true);
        drop_losers();
        self.watching.is_abandoning.set(outer);
        self.settle_as_ending(first);
    }

    /// Applies the queued commands, with those from `first` on in the order of a coroutine's ending.
    pub(crate) fn settle_as_ending(&self, first: usize) {
        if self.has_commands() {
            let Tables { commands, tasks, .. } = &mut *self.state();
            let branched = |handle: Handle| {
                let extras = tasks.exists(handle).then(|| tasks.extras(handle.index()))??;
                extras.parent.map(|_| extras.branched)
            };
            commands.queued.get_mut(first..).unwrap_or_default().sort_by_key(|command| {
                match *command {
                    Command::Stop(handle, _) => branched(handle).map(|order| (0, Reverse(order))),
                    Command::CleanUp(_, id) => Some((1, Reverse(id.0))),
                    _ => None,
                }
            });
        }
        self.settle_if_able();
    }
}
