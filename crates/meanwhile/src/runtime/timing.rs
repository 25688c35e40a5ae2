//! How time reaches waits: the advance of the clocks, scales and pauses.

use super::scopes::ROOT;
use super::wait::{Kind, Wait, WaitKey, flag};
use super::{Runtime, ScopeChange, Tables, pending, push_pruning};
use crate::Scope;
use crate::time::{Base, NEVER, Nanos};

impl Tables {
    /// Begins a frame. Without `game_delta`, it is the real one, capped and then scaled.
    pub(crate) fn advance(&mut self, real_delta: Nanos, game_delta: Option<Nanos>) {
        if !self.scopes.to_retime.is_empty() {
            self.retime_scopes();
        }
        let root = &self.scopes[ROOT];
        let game_delta = match game_delta {
            _ if root.paused => 0,
            Some(exact) => exact,
            None => self.clock.game_delta(real_delta, root.scale),
        };
        self.clock.advance(real_delta, game_delta);
        self.lanes.frame_order = self.tasks.next_order;
        self.events.hold_woken();
        self.timers.advance(&mut self.tasks, &self.scopes, &self.clock);
    }

    /// How long a timer has left, on its own clock.
    pub(crate) fn time_left(&self, index: u32) -> Nanos {
        let wait = self.tasks.wait(index);
        let now = match wait.kind {
            _ if wait.has(flag::DUE) => return 0,
            _ if wait.value == NEVER => return NEVER,
            Kind::SleepReal => self.clock.real.now,
            _ => self.scopes[self.tasks[self.tasks.owner(index)].scope].clock.now(&self.clock),
        };
        wait.value.saturating_sub(now)
    }

    fn retime_later(&mut self, index: u32) {
        // The root's scale and pause act on the game clock itself.
        if index != ROOT && !std::mem::replace(&mut self.scopes[index].needs_retiming, true) {
            let mut list = std::mem::take(&mut self.scopes.to_retime);
            push_pruning(&mut list, self.scopes.id(index), |&id| self.scopes.get(id).is_some());
            self.scopes.to_retime = list;
        }
    }

    fn retime_scopes(&mut self) {
        let mut list = std::mem::take(&mut self.scopes.to_retime);
        let mut walk = std::mem::take(&mut self.scopes.walk);
        list.retain(|&scope| self.scopes.get(scope).is_some());
        // Ancestors first, so that no subtree is walked twice.
        list.sort_unstable_by_key(|scope| self.scopes[scope.0.index()].depth);
        for scope in list.drain(..) {
            walk.push(scope.0.index());
            while let Some(index) = walk.pop() {
                if self.retime(index) {
                    walk.extend(self.scopes.children(index));
                }
            }
        }
        (self.scopes.to_retime, self.scopes.walk) = (list, walk);
    }

    /// Brings a scope's clock in line with its settings. Returns whether that changed it.
    fn retime(&mut self, index: u32) -> bool {
        let parent = self.scopes[self.scopes[index].parent].clock;
        let node = &mut self.scopes[index];
        node.needs_retiming = false;
        let (base, rate, stands) = match node.follows_real_time {
            true => (Base::Real, node.scale, node.halted),
            false => (parent.base, (parent.rate * node.scale).min(f64::MAX), node.paused),
        };
        let rate = if stands { 0.0 } else { rate };
        if (base, rate) == (node.clock.base, node.clock.rate) {
            return false;
        }
        node.clock.retime(&self.clock, base, rate);
        self.scopes.has_own_clocks = true;
        self.for_each_wait(index, |state, index| {
            let wait = state.tasks.wait(index);
            if wait.kind.is_timer() && !wait.has(flag::DUE) {
                state.timers.unfile(&mut state.tasks, index);
                state.timers.file(&mut state.tasks, &state.scopes, index);
            }
        });
        true
    }

    fn for_each_wait(&mut self, scope: u32, mut f: impl FnMut(&mut Self, u32)) {
        let mut waits = std::mem::take(&mut self.scopes.waits);
        let members = self.scopes.members(&self.tasks, scope);
        waits.extend(members.flat_map(|task| self.tasks.waits_of(task)));
        waits.drain(..).for_each(|index| f(self, index));
        self.scopes.waits = waits;
    }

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
            wait.flags = wait.flags & !flag::PARKED | flag::PASSED_OVER;
            match *wait {
                Wait { lane: Some(pass), .. } => state.lanes.put_back(&state.tasks, index, pass),
                Wait { kind, .. } if kind.is_timer() => state.timers.put_back(&state.tasks, index),
                Wait { order, .. } => events.push((order, WaitKey::new(index, order))),
            }
        });
    }

    fn set_paused(&mut self, top: u32, paused: bool) {
        if std::mem::replace(&mut self.scopes[top].paused, paused) == paused {
            return;
        }

        self.retime_later(top);
        let mut events = Vec::new();
        let mut walk = std::mem::take(&mut self.scopes.walk);
        walk.push(top);
        while let Some(index) = walk.pop() {
            let above = index != ROOT && self.scopes[self.scopes[index].parent].halted;
            let node = &mut self.scopes[index];
            let halted = above || node.paused;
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
        self.events.woken.extend(events.into_iter().map(|(_, key)| key));
    }
}

impl Runtime {
    /// Applies a change at once. It runs no user code.
    pub(crate) fn change_scope(&self, scope: Scope, change: ScopeChange) {
        // The served wait's turn must not be taken in a pause.
        self.stop_serving();
        let mut state = self.state();
        let Some(index) = state.scopes.find(scope) else { return };
        match change {
            ScopeChange::Scale(scale) => {
                state.scopes[index].scale = scale;
                state.retime_later(index);
            }
            ScopeChange::FollowsRealTime(follows) => {
                state.scopes[index].follows_real_time = follows;
                state.retime_later(index);
            }
            ScopeChange::Paused(paused) => {
                state.set_paused(index, paused);
                self.set_pending(pending::WOKEN, !state.events.woken.is_empty());
            }
        }
    }
}
