//! Pauses, and the guards that pause or scale a scope while they live.

use super::scopes::{ROOT, ScopeNode};
use super::wait::{Wait, WaitKey, flag};
use super::{CleanupId, Tables};

/// What a guard does to its scope.
#[derive(Clone, Copy)]
pub(crate) enum Hold {
    Pause,
    Scale(f64),
}

impl Tables {
    /// Takes a wait out of circulation until its scope is no longer halted.
    pub(crate) fn park(&mut self, index: u32) {
        self.tasks.wait_mut(index).flags |= flag::PARKED;
        let scope = self.tasks[self.tasks.owner(index)].scope;
        self.scopes[scope].has_parked = true;
    }

    /// Requeues what was passed over in a scope, and lists the events among it.
    fn unpark(&mut self, scope: u32, events: &mut Vec<(u64, WaitKey)>) {
        for index in self.scopes.members(&self.tasks, scope) {
            if self.tasks[index].woken {
                self.events.foreign.push(self.tasks[index].handle);
            }
        }
        self.for_each_wait(scope, |state, index| {
            let wait = state.tasks.wait_mut(index);
            if !wait.has(flag::PARKED) {
                return;
            }
            wait.flags &= !flag::PARKED;
            wait.flags |= if wait.kind.repeats() { flag::PASSED_OVER } else { 0 };
            let wait = *wait;
            match wait {
                Wait { lane: Some(pass), .. } => state.lanes.put_back(&state.tasks, index, pass),
                Wait { kind, .. } if kind.is_timer() && wait.is_due() => {
                    state.timers.put_back(&state.tasks, index)
                }
                Wait { kind, .. } if kind.is_timer() => {}
                Wait { order, .. } => events.push((order, WaitKey::new(index, order))),
            }
            if wait.kind.has_deadline() && !wait.is_due() {
                state.file(index);
            }
        });
    }

    pub(crate) fn edit_pauses(&mut self, top: u32, edit: impl FnOnce(&mut ScopeNode)) {
        let was_paused = self.scopes[top].is_paused_itself();
        edit(&mut self.scopes[top]);
        if self.scopes[top].is_paused_itself() != was_paused {
            self.spread_pauses(top);
        }
    }

    /// Brings a subtree in line with the pauses on and above it.
    pub(super) fn spread_pauses(&mut self, top: u32) {
        self.retime_later(top);
        let mut events = Vec::new();
        let mut walk = std::mem::take(&mut self.scopes.walk);
        walk.push(top);
        while let Some(index) = walk.pop() {
            let above = index != ROOT && self.scopes[self.scopes[index].parent].halted;
            let node = &mut self.scopes[index];
            let halted = above || node.is_paused_itself();
            if std::mem::replace(&mut node.halted, halted) == halted {
                continue;
            }
            if !halted && std::mem::take(&mut node.has_parked) {
                self.unpark(index, &mut events);
            }
            if !halted {
                self.for_each_wait(index, |state, wait| {
                    state.tasks.flag_arm(WaitKey::new(wait, state.tasks.wait(wait).order))
                });
            }
            self.scopes.tell_members(&mut self.tasks, index);
            if self.scopes[index].follows_real_time {
                self.retime_later(index);
            }
            walk.extend(self.scopes.children(index));
        }
        self.scopes.walk = walk;
        events.sort_unstable();
        events.iter().for_each(|&(_, key)| self.stamp_event(key));
        self.events.woken.extend(events.into_iter().map(|(_, key)| key));
    }

    /// The scale that a guard adds counts once the scope is [rescaled](Self::rescale).
    pub(crate) fn set_guard(&mut self, index: u32, id: CleanupId, hold: Hold, is_held: bool) {
        let key = (self.scopes.id(index), id);
        match hold {
            Hold::Pause if is_held => self.edit_pauses(index, |node| node.pause_guards += 1),
            Hold::Pause => self.edit_pauses(index, |node| node.pause_guards -= 1),
            Hold::Scale(scale) if is_held => _ = self.scopes.scale_guards.insert(key, scale),
            Hold::Scale(_) => _ = self.scopes.scale_guards.remove(&key),
        }
    }

    /// Multiplies a scope's guards afresh, oldest first, so that no rounding builds up.
    pub(crate) fn rescale(&mut self, index: u32) {
        let scope = self.scopes.id(index);
        let guards =
            self.scopes.scale_guards.range((scope, CleanupId(0))..=(scope, CleanupId(u64::MAX)));
        let scale = guards.fold(1.0, |all: f64, (_, scale)| (all * scale).min(f64::MAX));
        if std::mem::replace(&mut self.scopes[index].guards_scale, scale) != scale {
            self.retime_later(index);
        }
    }
}
