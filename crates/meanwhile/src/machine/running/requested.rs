//! Choosing among the changes that were asked for, or that states have returned.

use super::backlog::{Kept, Waiting};
use super::calm::Look;
use super::engine::{Engine, Host};
use super::moving::Move;
use super::plan::Plan;
use super::progress::Request;
use crate::machine::definition::Action;
use crate::machine::{ErrorKind, Key};

impl<K: Key, W: 'static, S: 'static, H: Host<W>> Engine<'_, K, W, S, H> {
    /// The oldest in the queue that nothing holds off.
    pub(super) fn next_request(&mut self) -> Option<Move> {
        loop {
            let request = self.machine.progress_mut().backlog.requests.pop_front()?;
            let Some(plan) = self.plan_request(&request) else { continue };
            let mut progress = self.machine.progress_mut();
            if !request.forced {
                if let Some(keeper) = progress.keeper(self.graph, plan, request.asker) {
                    progress.backlog.keep(keeper, Kept::Held, request);
                    continue;
                }
                // They came first, so going ahead of them must not lose them.
                progress.requeue_delayed(self.graph, plan);
            }
            return Some(Move::requested(plan, request));
        }
    }

    /// A request that a state has held off or returned, once nothing holds it. Outer states come first.
    #[inline]
    pub(super) fn next_waiting(&mut self, look: &mut Look) -> Option<Move> {
        while !self.machine.progress().backlog.waiting.is_empty() {
            let Waiting { state, why, request } = {
                let progress = &mut *self.machine.progress_mut();
                let is_free = |request: &Request| {
                    let plan = progress.plan_request(self.graph, request);
                    request.forced
                        || plan
                            .and_then(|it| progress.keeper(self.graph, it, request.asker))
                            .is_none()
                };
                let waiting = progress.backlog.waiting.iter().enumerate();
                let free =
                    waiting.filter(|(_, it)| progress.is_on_path(it.state) && is_free(&it.request));
                let (place, _) = free.min_by_key(|(_, it)| (it.state, it.why))?;
                progress.backlog.waiting.swap_remove(place)
            };
            // Even one that cannot be met may leave its state ready.
            look.spoil();
            let plan = self.plan_request(&request);
            let mut progress = self.machine.progress_mut();
            if why == Kept::Wish
                && matches!(request.action, Action::Push(_))
                && let Some(entry) = progress.entry_mut(state).filter(|it| it.is_launched)
            {
                // The body starts again after the pop. With no push there is no pop, so it is over.
                match plan {
                    Some(_) => entry.is_launched = false,
                    None => entry.is_ready = true,
                }
            }
            if let Some(plan) = plan {
                if !request.forced {
                    progress.requeue_overtaken(self.graph, plan);
                }
                return Some(Move::requested(plan, request));
            }
        }
        None
    }

    /// Reports a request that cannot be met.
    #[inline]
    fn plan_request(&mut self, request: &Request) -> Option<Plan> {
        let plan = self.machine.progress().plan_request(self.graph, request);
        if plan.is_none() {
            self.report_impossible(request);
        }
        plan
    }

    #[cold]
    fn report_impossible(&mut self, request: &Request) {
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
        self.host.report(graph.error(ErrorKind::WrongState, request.at, what));
    }
}
