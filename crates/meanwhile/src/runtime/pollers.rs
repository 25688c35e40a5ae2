//! Who polls a wait: its coroutine, or a combinator that must be told when the wait is served.

use std::cell::Cell;
use std::ptr;
use std::task::{Context, Waker};

use super::{Runtime, WaitKey};
use crate::raw::{self, Seed};

impl Runtime {
    /// Calls `f` with a `Context` to poll bodies with.
    #[inline(always)]
    pub(super) fn with_context<R>(&self, f: impl FnOnce(&Seed<'_>, &mut Context<'_>) -> R) -> R {
        struct Restore<'a>(&'a Cell<usize>, usize);
        impl Drop for Restore<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        raw::with_waker(&self.inbox, |seed, cx| {
            let outer = self.usual_context.replace(ptr::from_ref(cx).addr());
            let _restore = Restore(&self.usual_context, outer);
            f(seed, cx)
        })
    }

    /// Is there certainly nobody to tell? Wide sets, and foreign combinators that have wakers of their own, make
    /// another `Context`.
    #[inline(always)]
    pub(super) fn is_usual_poller(&self, cx: &Context<'_>) -> bool {
        ptr::from_ref(cx).addr() == self.usual_context.get()
    }

    /// Remembers the combinators that the running coroutine's wait is being polled in, if they must be told
    /// when it is served.
    #[inline(always)]
    pub(crate) fn note_poller(&self, key: WaitKey, cx: &Context<'_>) {
        if !self.is_usual_poller(cx) {
            self.note_any_poller(key, cx.waker());
        }
    }

    /// The same for any coroutine's wait.
    #[cold]
    #[inline(never)]
    pub(super) fn note_any_poller(&self, key: WaitKey, waker: &Waker) {
        {
            let tasks = &mut self.state().tasks;
            if !tasks.is_open(key) {
                return;
            }
            if let Some(arm) = self.arms.wide_arm() {
                tasks.attachment_mut(key.index()).arm = Some(arm);
            }
            let noted = tasks.attachment(key.index()).and_then(|a| a.waker.as_ref());
            let is_own =
                raw::is_borrowed(waker) && tasks.owner(key.index()) == self.current().index();
            if is_own || noted.is_some_and(|noted| noted.will_wake(waker)) {
                return;
            }
        }
        let waker = waker.clone();
        let previous = self.state().tasks.attachment_mut(key.index()).waker.replace(waker);
        drop(previous);
    }
}
