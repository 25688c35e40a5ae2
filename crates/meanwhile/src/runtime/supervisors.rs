//! Giving machines their say before anything in their states resumes.

use super::Runtime;
use crate::Handle;

impl Runtime {
    /// Polls whoever supervises a coroutine's scope, outermost first. They may stop or pause it.
    pub(super) fn consult_supervisors(&self, handle: Handle) {
        let Some(supervisor) = self.supervisor_if_due(handle) else { return };
        if self.supervisor_if_due(supervisor).is_some() {
            self.consult_outer_supervisors(supervisor);
        }
        self.consult(handle, supervisor);
    }

    /// A loop, since machines can be nested deeper than the call stack.
    #[inline(never)]
    fn consult_outer_supervisors(&self, innermost: Handle) {
        let mut chain = self.state().spare_handles.take();
        chain.extend(std::iter::successors(Some(innermost), |&it| self.supervisor_if_due(it)));
        chain.windows(2).rev().for_each(|pair| self.consult(pair[0], pair[1]));
        self.state().spare_handles.give(chain);
    }

    #[inline]
    fn consult(&self, handle: Handle, supervisor: Handle) {
        if self.supervisor_if_due(handle).is_some() {
            self.stop_serving();
            self.resume(supervisor);
            self.settle_fully();
        }
    }

    #[inline]
    fn supervisor_if_due(&self, handle: Handle) -> Option<Handle> {
        let state = self.state();
        let scope = state.tasks.is_running(handle).then(|| state.tasks[handle.index()].scope)?;
        Some(state.scopes[scope].supervisor)
            .filter(|&supervisor| supervisor != Handle::NONE && !state.scopes[scope].halted)
    }
}
