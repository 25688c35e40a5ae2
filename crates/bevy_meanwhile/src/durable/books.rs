//! What the durable host keeps beside its scheduler.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use bevy_ecs::prelude::*;
use meanwhile::{Pass, Scheduler, Scope};

use super::DurableEntities;
use super::listeners::Listeners;
use crate::host::Host;

#[derive(Default)]
pub(crate) struct Books {
    pub(crate) has_own_schedule: Cell<bool>,
    /// Those whose entities or states have gone. Their cleanups wait for a pass, since a game that is about to load
    /// despawns what it has, and the world that it then restores must not be touched.
    pub(super) closing: RefCell<Vec<Scope>>,
    pub(crate) listeners: Listeners,
    #[cfg(feature = "state")]
    pub(super) ties: RefCell<super::ties::Ties>,
    pub(super) machines: RefCell<Vec<RegisteredMachine>>,
    /// The live entities of the save that is being made or loaded, for code that then has no world.
    pub(super) in_hand: Rc<RefCell<DurableEntities>>,
}

pub(super) struct RegisteredMachine {
    /// The type of the function that made it.
    pub(super) maker: TypeId,
    pub(super) blueprint: Box<dyn Any>,
    /// [`ActiveState::show`](crate::ActiveState::show) for its keys.
    pub(super) show: fn(&mut World, Entity, bool),
}

impl Books {
    pub(crate) fn close_later(&self, scope: Scope) {
        self.closing.borrow_mut().push(scope);
    }
}

impl Host {
    #[track_caller]
    pub(crate) fn books(&self) -> &Books {
        self.books
            .as_ref()
            .expect("this works only in a routine or a machine that is registered on the `App`")
    }

    /// Acts on what has happened since the last pass. Nothing else does, so a save changes nothing of what follows.
    pub(crate) fn catch_up(&self, scheduler: &mut Scheduler<World>, world: &mut World, pass: Pass) {
        let books = self.books();
        books.listeners.collect(world);
        let mut closing = books.closing.take();
        // The order of a query, and so of despawns, may differ after a load.
        closing.sort_unstable();
        closing.into_iter().for_each(|scope| scheduler.close(world, scope));
        for id in DurableEntities::check(world) {
            books.listeners.lose(id, world);
        }
        if pass == Pass::Update {
            books.listeners.deliver(&self.remote);
        }
        #[cfg(feature = "state")]
        if pass == Pass::EndOfFrame {
            scheduler.flush(world);
            books.ties.borrow_mut().tidy(scheduler, world);
        }
    }
}
