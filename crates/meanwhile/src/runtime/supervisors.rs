//! Giving machines their say before anything in their states resumes.

use super::{Runtime, Tables};
use crate::Handle;

impl Runtime {
    /// Polls whoever supervises a coroutine's scope, outermost first. They may stop or pause it.
    #[inline]
    pub(super) fn consult_supervisors(&self, handle: Handle) {
        let state = self.peek();
        let Some(supervisor) = state.supervisor_if_due(handle) else { return };
        let is_nested = state.supervisor_if_due(supervisor).is_some();
        drop(state);
        if is_nested { self.consult_nested(handle) } else { self.consult(supervisor) }
    }

    /// A loop, since machines can be nested deeper than the call stack.
    #[inline(never)]
    fn consult_nested(&self, handle: Handle) {
        let mut chain = self.state().spare_handles.take();
        chain.extend(std::iter::successors(Some(handle), |&it| self.peek().supervisor_if_due(it)));
        for pair in chain.windows(2).rev() {
            if self.peek().supervisor_if_due(pair[0]).is_some() {
                self.consult(pair[1]);
            }
        }
        self.state().spare_handles.give(chain);
    }

    #[inline]
    fn consult(&self, supervisor: Handle) {
        self.stop_serving();
        self.resume(supervisor);
        self.settle_fully();
    }
}

impl Tables {
    #[inline]
    fn supervisor_if_due(&self, handle: Handle) -> Option<Handle> {
        let task = self.tasks.is_running(handle).then(|| &self.tasks[handle.index()])?;
        let scope = task.needs_care.then(|| &self.scopes[task.scope])?;
        Some(scope.supervisor).filter(|&it| it != Handle::NONE && !scope.halted)
    }
}
