use std::panic::Location;
use std::rc::Weak;

use crate::ids::Site;
use crate::runtime::{CleanupId, Hold, Runtime, ScopeChange};
use crate::{Co, Defer, Scope};

/// Pauses or scales a scope while it lives, beside whatever else does. Made by
/// [`Co::pause_guard`] and [`Co::scale_guard`].
///
/// It belongs to its coroutine, and is released however that ends, even by a load or a restart.
///
/// ```
/// # use meanwhile::Scheduler;
/// let mut scheduler = Scheduler::<()>::new();
/// let arena = scheduler.new_scope(scheduler.root());
/// for seconds in [0.1, 0.3] {
///     scheduler.start(&mut (), async move |co| {
///         let _hit_stop = co.pause_guard(arena);
///         co.sleep(seconds).await;
///     });
/// }
/// scheduler.frame(&mut (), 0.2);
/// assert!(scheduler.is_paused(arena));
/// scheduler.frame(&mut (), 0.2);
/// assert!(!scheduler.is_paused(arena));
/// ```
#[must_use = "it is released as soon as this is dropped; bind it with `let _guard = ..`"]
#[derive(Debug)]
pub struct TimeGuard(#[expect(dead_code, reason = "it is only dropped")] pub(crate) Defer);

/// What the guard's cleanup holds. It acts when dropped, as a load runs no cleanup.
pub(crate) struct Held {
    runtime: Weak<Runtime>,
    scope: Scope,
    id: CleanupId,
    hold: Hold,
}

impl Held {
    /// A load works the scale out once all its guards are back.
    pub(crate) fn new(
        runtime: &Runtime,
        scope: Scope,
        id: CleanupId,
        hold: Hold,
        is_loading: bool,
    ) -> Self {
        runtime.edit_scope(scope, |tables, index| {
            tables.set_guard(index, id, hold, true);
            if !is_loading {
                tables.rescale(index);
            }
        });
        Self { runtime: runtime.weak(), scope, id, hold }
    }

    pub(crate) fn into_cleanup<W>(self) -> impl Fn(&mut W) {
        move |_| {
            let _kept = &self;
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let Some(runtime) = self.runtime.upgrade() else { return };
        runtime.state().scopes.scale_guards.remove(&(self.scope, self.id));
        runtime.edit_scope(self.scope, |tables, index| {
            tables.set_guard(index, self.id, self.hold, false);
            tables.rescale(index);
        });
    }
}

/// One that is refused changes nothing.
pub(crate) fn scaling(scope: Scope, scale: f64, at: Site) -> Hold {
    Hold::Scale(if ScopeChange::Scale(scale).is_valid(scope, at) { scale } else { 1.0 })
}

impl<W: 'static> Co<W> {
    /// Pauses `scope` until the guard is dropped. It runs again once no guard, and no
    /// [`set_paused`](crate::Scheduler::set_paused), holds it. A coroutine that pauses its own scope never
    /// gets past its next wait, so do this from outside.
    #[track_caller]
    pub fn pause_guard(self, scope: Scope) -> TimeGuard {
        self.hold(scope, Hold::Pause)
    }

    /// Multiplies the scale of `scope` until the guard is dropped. As with
    /// [`set_scale`](crate::Scheduler::set_scale), that counts from the next frame, and a negative or
    /// non-finite scale is refused and logged.
    #[track_caller]
    pub fn scale_guard(self, scope: Scope, scale: f64) -> TimeGuard {
        self.hold(scope, scaling(scope, scale, Location::caller()))
    }

    #[track_caller]
    fn hold(self, scope: Scope, hold: Hold) -> TimeGuard {
        self.runtime(|runtime| {
            runtime.settle_if_able();
            let id = runtime
                .add_cleanup(|id| Held::new(runtime, scope, id, hold, false).into_cleanup::<W>());
            TimeGuard(Defer::new(runtime, id))
        })
    }
}
