//! One world's scheduler, and how the rest of the crate finds it.
//!
//! The scheduler never leaves its thread. Hooks, observers and `Commands` may be anywhere, so they
//! only queue Bevy commands, and those [`visit`](Host::visit) the host.

mod mail;
mod owners;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use bevy_ecs::world::{World, WorldId};
use meanwhile::{Panic, Remote, Scheduler};

use crate::Failure;
use crate::machine::Machines;
use crate::waits::Relays;
use mail::Mailbox;
pub(crate) use owners::Owner;
use owners::Owners;

thread_local! {
    /// Found without touching non-send data, which would panic on another thread.
    static RESIDENTS: RefCell<Vec<(WorldId, Weak<Host>)>> = const { RefCell::new(Vec::new()) };
    /// The innermost world whose scheduler is running.
    static ACTIVE: Cell<Option<WorldId>> = const { Cell::new(None) };
}

/// Owned by the world, as non-send data. No coroutine may hold it across a wait: it owns them.
pub(crate) struct Host {
    /// Borrowed while it runs. Whatever is asked of the remote then applies when the loan ends.
    scheduler: RefCell<Scheduler<World>>,
    pub(crate) remote: Remote<World>,
    pub(crate) owners: Owners,
    pub(crate) machines: Machines,
    pub(crate) relays: Relays,
    #[cfg(feature = "state")]
    pub(crate) states: crate::state::Watches,
    failures: RefCell<Vec<Failure>>,
    mailbox: Mailbox,
}

impl Host {
    pub(crate) fn install(world: &mut World) {
        let mut scheduler = Scheduler::new();
        scheduler.set_ends_on_close(true);
        scheduler.set_logs_panics(false);
        let host = Rc::new(Self {
            remote: scheduler.remote(),
            owners: Owners::new(scheduler.remote()),
            scheduler: RefCell::new(scheduler),
            machines: Machines::default(),
            relays: Relays::default(),
            #[cfg(feature = "state")]
            states: Default::default(),
            failures: RefCell::default(),
            mailbox: Mailbox::default(),
        });
        RESIDENTS.with_borrow_mut(|residents| {
            residents.retain(|(_, host)| host.strong_count() > 0);
            residents.push((world.id(), Rc::downgrade(&host)));
        });
        world.insert_resource(host.mailbox.clone());
        world.insert_non_send(host.remote.clone());
        world.insert_non_send(host);
    }

    /// The world's host, if it has one and this is its thread.
    #[inline]
    pub(crate) fn find(world: &World) -> Option<Rc<Self>> {
        Self::resident(world.id())
    }

    #[inline]
    fn resident(world: WorldId) -> Option<Rc<Self>> {
        RESIDENTS.with_borrow(|all| all.iter().find(|(id, _)| *id == world)?.1.upgrade())
    }

    /// The host of the running coroutine.
    #[inline]
    #[track_caller]
    pub(crate) fn active() -> Rc<Self> {
        ACTIVE.get().and_then(Self::resident).expect(
            "this works only in a coroutine that `MeanwhilePlugin` runs: start one with `start_coroutine`",
        )
    }

    /// Runs `errand` with the world's host. On another thread, that is left to the next pass.
    /// Returns `false` if the world lacks the plugin.
    #[inline]
    pub(crate) fn reach(
        world: &mut World,
        errand: impl FnOnce(&Self, &mut World) + Send + 'static,
    ) -> bool {
        let Some(host) = Self::find(world) else {
            return world.get_resource::<Mailbox>().map(|it| it.post(Box::new(errand))).is_some();
        };
        errand(&host, world);
        true
    }

    /// The same, and then applies what `errand` has asked of the remote.
    pub(crate) fn visit(
        world: &mut World,
        errand: impl FnOnce(&Self, &mut World) + Send + 'static,
    ) {
        Self::reach(world, |host, world| {
            errand(host, world);
            host.drive(world, Scheduler::flush);
        });
    }

    /// Runs the errands that other threads have left.
    pub(crate) fn read_mail(&self, world: &mut World) {
        self.mailbox.take().into_iter().for_each(|errand| errand(self, world));
    }

    /// Is the scheduler running further up the stack?
    #[inline]
    pub(crate) fn is_driving(&self) -> bool {
        self.scheduler.try_borrow_mut().is_err()
    }

    /// Is any world's, on this thread?
    pub(crate) fn is_any_driving() -> bool {
        ACTIVE.get().is_some()
    }

    /// Calls `step` and then reports failures, unless the scheduler is running already.
    #[inline]
    pub(crate) fn drive(
        &self,
        world: &mut World,
        step: impl FnOnce(&mut Scheduler<World>, &mut World),
    ) {
        {
            let Ok(mut scheduler) = self.scheduler.try_borrow_mut() else { return };
            let _outer = Restore(ACTIVE.replace(Some(world.id())));
            step(&mut scheduler, world);
            for panic in scheduler.take_panics() {
                self.fail_with(panic);
            }
        }
        if !self.failures.borrow().is_empty() {
            self.report(world);
        }
        self.owners.tidy();
    }

    #[cold]
    fn report(&self, world: &mut World) {
        self.failures.take().into_iter().for_each(|failure| failure.report(world));
    }

    #[cold]
    fn fail_with(&self, panic: Panic) {
        self.fail(Failure::of_panic(&panic, self.owners.find(panic.scope())));
    }

    /// Keeps a failure until the scheduler has stopped running, as Bevy's handler may panic.
    pub(crate) fn fail(&self, failure: Failure) {
        self.failures.borrow_mut().push(failure);
    }
}

struct Restore(Option<WorldId>);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        ACTIVE.set(self.0);
    }
}
