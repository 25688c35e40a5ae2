//! Choosing among the changes that were asked for, or that states have returned.

use super::engine::{Engine, Host};
use super::moving::Move;
use super::plan::Plan;
use super::progress::{Progress, Request, Wish};
use crate::machine::definition::{Action, Index};
use crate::machine::{ErrorKind, Key};

impl<K: Key, W: 'static, S: 'static, H: Host<W>> Engine<'_, K, W, S, H> {
    /// Makes the oldest in the queue that nothing holds off, and returns whether there was one.
    #[inline(never)]
    pub(super) fn make_requested(&mut self) -> bool {
        loop {
            let Some(request) = self.machine.progress_mut().backlog.requests.pop_front() else {
                return false;
            };
            let Some(plan) = self.plan_request(&request) else { continue };
            let mut progress = self.machine.progress_mut();
            if !request.forced {
                if let Some(keeper) = progress.keeper(self.graph, plan, request.asker) {
                    progress.backlog.hold(keeper, request);
                    continue;
                }
                // They came first, so going ahead of them must not lose them.
                progress.requeue_delayed(self.graph, plan);
            }
            drop(progress);
            self.make(&Move::requested(plan, request));
            return true;
        }
    }

    /// The same for what a state has held off or returned. Outer states come first.
    #[inline(always)]
    pub(super) fn make_waiting(&mut self) -> bool {
        let mut position = 0;
        loop {
            let progress = self.machine.progress();
            let Some(entry) = progress.entries.get(position) else { return false };
            let (state, held) =
                (entry.state, progress.backlog.if_used().and_then(|it| it.held_by(entry.state)));
            let is_free = |it: &Request| !entry.is_covered() && self.is_free(&progress, it);
            let is_made = if held.is_some_and(is_free) {
                drop(progress);
                self.make_held(state)
            } else if let Some(wish) = entry.wish.filter(|it| is_free(&it.of(state))) {
                drop(progress);
                self.make_wish(position, state, wish)
            } else {
                position += 1;
                continue;
            };
            if is_made {
                return true;
            }
            // Even one that cannot be met may leave its state ready.
            self.look.spoil();
            position = 0;
        }
    }

    #[inline(always)]
    fn is_free(&self, progress: &Progress, request: &Request) -> bool {
        let plan = || progress.plan(self.graph, request.action, request.source);
        !self.graph.has_holds
            || request.forced
            || plan().and_then(|it| progress.keeper(self.graph, it, request.asker)).is_none()
    }

    #[inline(never)]
    fn make_held(&mut self, keeper: Index) -> bool {
        let request = self.machine.progress_mut().backlog.release(keeper);
        let Some(plan) = request.as_ref().and_then(|it| self.plan_request(it)) else {
            return false;
        };
        request.into_iter().for_each(|it| self.make_overtaking(plan, it));
        true
    }

    #[inline(always)]
    fn make_wish(&mut self, position: usize, state: Index, wish: Wish) -> bool {
        let plan = self.plan_request(&wish.of(state));
        let mut progress = self.machine.progress_mut();
        let entry = &mut progress.entries[position];
        entry.wish = None;
        if matches!(wish.action, Action::Push(_)) && entry.is_launched {
            // The body starts again after the pop. With no push there is no pop, so it is over.
            match plan {
                Some(_) => entry.is_launched = false,
                None => entry.is_ready = true,
            }
        }
        drop(progress);
        let Some(plan) = plan else { return false };
        self.make_overtaking(plan, wish.of(state));
        true
    }

    #[inline(always)]
    fn make_overtaking(&mut self, plan: Plan, request: Request) {
        if self.graph.has_holds && !request.forced {
            self.machine.progress_mut().requeue_overtaken(self.graph, plan);
        }
        self.make(&Move::requested(plan, request));
    }

    /// Reports a request that cannot be met.
    #[inline(always)]
    fn plan_request(&mut self, request: &Request) -> Option<Plan> {
        let plan = self.machine.progress().plan(self.graph, request.action, request.source);
        if plan.is_none() {
            self.report_impossible(request.clone());
        }
        plan
    }

    #[cold]
    fn report_impossible(&mut self, request: Request) {
        let (graph, progress) = (self.graph, self.machine.progress());
        let name = |state| &graph.node(state).name;
        let what = match request.action.target() {
            Some(target) => {
                let active = graph.lineage(target).find(|&it| progress.entry(it).is_some());
                let reason = match active.filter(|&active| active != target) {
                    Some(outer) => {
                        format!("`{}`, which it is in, is beneath a pushed state", name(outer))
                    }
                    None => "it is active".to_owned(),
                };
                format!("`{}` cannot be pushed while {reason}", name(target))
            }
            None => {
                let innermost = progress.innermost_near(graph, request.source);
                format!("there is nothing to pop: `{}` was not pushed", name(innermost))
            }
        };
        drop(progress);
        self.host.report(graph.error(ErrorKind::WrongState, request.line(graph), what));
    }
}
