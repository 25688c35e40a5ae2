//! Machines on entities.
//!
//! Each has a *keeper*: the coroutine that the user's handle names, which starts the machine, waits
//! for its end and tidies up.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::fmt::Debug;

use bevy_ecs::error::Severity;
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use meanwhile::Handle;
use meanwhile::machine::{Change, Error, Key};

use crate::failure::without_backtrace;
use crate::host::Host;
use crate::sealed::Sealed;
use crate::{Blueprint, Co, Machine, MachineHandle, Site, WorldAccess};

/// The state of the entity's machine with keys of type `K`.
///
/// It is inserted afresh after each transition, so `Changed` and `On<Insert<..>>` see them, and is
/// removed when the machine ends.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_meanwhile::prelude::*};
/// # let mut app = App::new();
/// # app.add_plugins((bevy_time::TimePlugin, MeanwhilePlugin));
/// let mut door = app.world_mut().spawn_empty();
/// door.start_machine(|| {
///     Blueprint::build("door", |b| {
///         b.state("shut", ());
///         b.default("shut");
///     })
/// });
/// assert_eq!(door.get::<ActiveState<&str>>().unwrap().current(), &"shut");
/// ```
#[derive(Component, Debug)]
#[component(immutable)]
pub struct ActiveState<K: Send + Sync + 'static> {
    current: K,
    /// The nested machines around it.
    outer: Vec<K>,
}

impl<K: Key + Send + Sync> ActiveState<K> {
    /// The innermost active state.
    pub fn current(&self) -> &K {
        &self.current
    }

    /// Is this the current state, or a nested machine around it?
    pub fn is_in(&self, key: &K) -> bool {
        self.current == *key || self.outer.contains(key)
    }
}

/// Finds the machine on an entity, for what [`ActiveState`] and
/// [`send_to_machine`](crate::EntityCoroutines::send_to_machine) do not cover.
pub trait FindMachine: Sealed {
    /// The entity's machine with keys of type `K`. A machine stays on the app's thread, so on any
    /// other this gives `None`.
    fn machine<K: Key>(&self, entity: Entity) -> Option<MachineHandle<K>>;
}

impl FindMachine for World {
    fn machine<K: Key>(&self, entity: Entity) -> Option<MachineHandle<K>> {
        Some(Host::find(self)?.machines.find(entity)?.machine)
    }
}

#[derive(Default)]
pub(crate) struct Machines {
    /// By the type of the function that made them.
    blueprints: RefCell<HashMap<TypeId, Box<dyn Any>>>,
    /// Each a [`Running`], by the type of its keys.
    running: RefCell<HashMap<(Entity, TypeId), Box<dyn Any>>>,
}

struct Running<K> {
    keeper: Handle,
    machine: MachineHandle<K>,
}

impl Machines {
    fn find<K: Key>(&self, entity: Entity) -> Option<Running<K>> {
        let running = self.running.borrow();
        let found: &Running<K> = running.get(&(entity, TypeId::of::<K>()))?.downcast_ref()?;
        Some(Running { keeper: found.keeper, machine: found.machine.clone() })
    }

    fn blueprint<K, B>(&self, make: B) -> Result<Blueprint<K>, Error>
    where
        K: Key + Clone + Send + Sync,
        B: FnOnce() -> Result<Blueprint<K>, Error> + 'static,
    {
        let maker = TypeId::of::<B>();
        if let Some(known) = self.blueprints.borrow().get(&maker).and_then(|it| it.downcast_ref()) {
            return Ok(Blueprint::clone(known));
        }
        let blueprint = make()?.observed(show_state);
        if size_of::<B>() == 0 {
            self.blueprints.borrow_mut().insert(maker, Box::new(blueprint.clone()));
        }
        Ok(blueprint)
    }
}

fn show_state<K>(world: &mut World, machine: &Machine<K>, _: Change<'_, K>)
where
    K: Key + Clone + Send + Sync,
{
    let (host, entity) = (Host::active(), *machine.subject());
    let Some(running) = host.machines.find::<K>(entity) else { return };
    if !std::ptr::eq(&*running.machine, machine) {
        return;
    }
    // A panic in the state's body closes this scope before it is reported.
    if let Some(scope) = machine.state_scope() {
        host.owners.adopt(scope, running.machine.scope(), None);
    }
    let path = machine.path();
    if let (Some((&current, outer)), Ok(mut entity)) =
        (path.split_last(), world.get_entity_mut(entity))
    {
        let outer = outer.iter().copied().cloned().collect();
        entity.insert(ActiveState { current: current.clone(), outer });
    }
}

/// The keeper's body.
pub(crate) async fn run<K, B>(co: Co, make: B, at: Site) -> Result
where
    K: Key + Clone + Send + Sync,
    B: FnOnce() -> Result<Blueprint<K>, Error> + 'static,
{
    let (entity, blueprint) = (co.entity(), Host::active().machines.blueprint(make)?);
    let key = (entity, TypeId::of::<K>());
    co.set_name(format!("keeper of {}", blueprint.name()));
    let predecessor = || Host::active().machines.find::<K>(entity);
    while let Some(old) = predecessor() {
        co.stop(old.keeper);
        old.keeper.await;
        old.machine.handle().await;
    }

    let _tidy = co.defer(move |world| {
        let host = Host::active();
        if let Some(running) = host.machines.find::<K>(entity) {
            host.remote.stop(running.machine.handle());
        }
        host.machines.running.borrow_mut().remove(&key);
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<ActiveState<K>>();
        }
    });
    // During the loan the start is only queued, so the machine is on record before it enters a state.
    let machine = co.with(|_| {
        let (host, machine) = (Host::active(), co.start_machine(&blueprint, entity));
        host.owners.adopt(machine.scope(), co.scope(), Some(at));
        let running = Running { keeper: co.handle(), machine: machine.clone() };
        host.machines.running.borrow_mut().insert(key, Box::new(running));
        machine
    });
    machine.handle().await;
    Ok(())
}

pub(crate) fn send<K: Key>(co: Co, event: impl PartialEq + Debug + 'static) -> Result {
    let Some(running) = Host::active().machines.find::<K>(co.entity()) else { return Ok(()) };
    let name = format!("{event:?}");
    if running.machine.send(event) {
        return Ok(());
    }
    let message = format!("no transition of `{}` names the event {name}", type_name::<K>());
    Err(without_backtrace(Severity::Warning, message))
}
