//! Which entity each scope belongs to.

use std::cell::{Cell, RefCell};

use bevy_ecs::entity::EntityHash;
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use meanwhile::{Remote, Scope};

use crate::Site;

/// Closed scopes are not looked for in a map smaller than this.
const SMALL: usize = 64;

#[derive(Clone, Copy, Default)]
pub(crate) struct Owner {
    pub(crate) entity: Option<Entity>,
    /// The entity's lasting id, if the scope is durable.
    pub(crate) id: u64,
    /// If this is a machine's scope, the user's line that started the machine.
    pub(crate) machine_start: Option<Site>,
}

/// An entry outlives its scope until the next [`tidy`](Self::tidy), for cleanups and reports.
pub(crate) struct Owners {
    remote: Remote<World>,
    /// A scope hashes as an entity does, and this hasher keeps neighbours together in memory.
    by_scope: RefCell<HashMap<Scope, Owner, EntityHash>>,
    tidy_at: Cell<usize>,
}

impl Owners {
    pub(super) fn new(remote: Remote<World>) -> Self {
        let by_scope = RefCell::new(HashMap::from_iter([(remote.root(), Owner::default())]));
        Self { remote, by_scope, tidy_at: Cell::new(SMALL) }
    }

    pub(crate) fn insert(&self, scope: Scope, entity: Entity, id: u64) {
        self.by_scope
            .borrow_mut()
            .insert(scope, Owner { entity: Some(entity), id, machine_start: None });
    }

    /// For when a load has given the scopes new meanings.
    #[cfg(feature = "serde")]
    pub(crate) fn clear(&self) {
        self.by_scope.borrow_mut().retain(|&scope, _| scope == self.remote.root());
    }

    /// Notes that `scope` belongs to whatever `ancestor` does.
    pub(crate) fn adopt(&self, scope: Scope, ancestor: Scope, machine_start: Option<Site>) {
        if let Some(owner) = self.find(ancestor).filter(|_| self.remote.is_open(scope)) {
            self.by_scope.borrow_mut().insert(scope, Owner { machine_start, ..owner });
        }
    }

    /// `None` if the scope was made by the user, and closed before anyone asked about it.
    #[inline]
    pub(crate) fn find(&self, scope: Scope) -> Option<Owner> {
        self.known(scope).or_else(|| self.trace(scope))
    }

    #[inline]
    fn known(&self, scope: Scope) -> Option<Owner> {
        self.by_scope.borrow().get(&scope).copied()
    }

    /// Notes the answer, as a scope has no parent once it has closed, and its cleanups may still ask.
    #[cold]
    fn trace(&self, scope: Scope) -> Option<Owner> {
        let mut lineage = std::iter::successors(Some(scope), |&it| self.remote.parent(it));
        self.adopt(scope, lineage.find(|&it| self.known(it).is_some())?, None);
        self.known(scope)
    }

    /// Call only when no coroutine is on the stack. Takes constant time on average.
    #[inline]
    pub(super) fn tidy(&self) {
        if self.by_scope.borrow().len() >= self.tidy_at.get() {
            self.forget_closed();
        }
    }

    #[cold]
    fn forget_closed(&self) {
        let mut by_scope = self.by_scope.borrow_mut();
        by_scope.retain(|&scope, _| self.remote.is_open(scope));
        self.tidy_at.set(SMALL.max(2 * by_scope.len()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_that_come_and_go_leave_nothing_behind() {
        let (mut scheduler, mut world) = (meanwhile::Scheduler::new(), World::new());
        let owners = Owners::new(scheduler.remote());
        let remote = scheduler.remote();
        let open = || {
            let scope = remote.new_scope(remote.root());
            owners.insert(scope, Entity::PLACEHOLDER, 0);
            scope
        };
        let survivor = open();
        for _ in 0..100 * SMALL {
            remote.close(open());
            scheduler.flush(&mut world);
            owners.tidy();
            assert!(owners.by_scope.borrow().len() <= SMALL);
        }
        assert_eq!(owners.find(survivor).and_then(|it| it.entity), Some(Entity::PLACEHOLDER));
    }
}
