//! Saving a machine that runs in a scope, as part of its scheduler's save.

use std::any::Any;
use std::panic::Location;
use std::rc::Rc;

use super::changed;
use crate::durable::Data;
use crate::durable::encoding::codes::{driver_bit, sort};
use crate::durable::encoding::{Error, Reader, bit, damaged};
use crate::durable::journal::Journaled;
use crate::durable::loading::Loader;
use crate::durable::snapshot::{Saver, kind_of, order_if_waiting, reclaim_wait, set_body};
use crate::durable::store::Store;
use crate::ids::Site;
use crate::inspect::DescribeMachine;
use crate::machine::definition::Index;
use crate::machine::running::body::BodyEnding;
use crate::machine::running::driver::{Driver, Link, MachineHandle};
use crate::machine::running::driving::Driving;
use crate::machine::{Blueprint, Key, Machine, Next};
use crate::raw::Body;
use crate::runtime::{CleanupId, Kind, WaitKey};
use crate::{Handle, Scheduler};

/// A blueprint, as a save and a load see it.
pub(crate) trait RegisteredMachine {
    /// Writes all but its sort and its name. The error completes a sentence about the driver.
    fn save(&self, machine: &dyn Any, saver: &mut Saver<'_>) -> Result<(), String>;

    /// Gives a driver its body, and its states theirs.
    fn revive(
        &self,
        loader: &mut Loader<'_>,
        driver: Handle,
        saved: Reader<'_>,
    ) -> Result<(), Error>;
}

struct Registered<K, W, S> {
    blueprint: Blueprint<K, W, S>,
    at: Site,
}

impl<W: 'static> Scheduler<W> {
    /// Lets the machines of `blueprint` be saved and loaded, subjects and all, under its name.
    ///
    /// Register the blueprint that they are started from, after any call to
    /// [`observed`](Blueprint::observed): a load gives them its observers.
    ///
    /// # Panics
    /// If a blueprint of this name is registered already, or if two of its states, or of its events, have
    /// the same name.
    #[track_caller]
    pub fn register_machine<K: Key, S: Data + 'static>(&mut self, blueprint: &Blueprint<K, W, S>) {
        let name = blueprint.name();
        if let Some(clash) = &blueprint.graph.names().clash {
            panic!("machine `{name}` cannot be saved, as {clash}");
        }
        let mut machines = Store::of(&self.runtime).machines.borrow_mut();
        assert!(!machines.contains_key(name), "a machine `{name}` is registered already");
        let (blueprint, at) = (blueprint.clone(), Location::caller());
        let registered = Registered { blueprint, at };
        machines.insert(name.to_owned(), Rc::new(registered));
    }
}

pub(crate) fn save_machine(
    machine: &dyn DescribeMachine,
    saver: &mut Saver<'_>,
) -> Result<(), String> {
    let name = machine.name();
    let registered =
        Store::of(saver.runtime).machines.borrow().get(name).cloned().ok_or_else(|| {
            format!(
                "is a machine whose blueprint, `{name}`, is not registered: call \
                 `register_machine`, stop it, or mark its handle transient"
            )
        })?;
    saver.out.byte(sort::MACHINE);
    saver.names.write(&mut saver.out, Some(name));
    registered.save(machine, saver)
}

impl<K: Key, W: 'static, S: 'static> Registered<K, W, S> {
    fn check_savable<'a>(&self, machine: &'a dyn Any) -> Result<&'a Machine<K, W, S>, String> {
        let (graph, name) = (&self.blueprint.graph, self.blueprint.name());
        let is_ours = |it: &&Machine<K, W, S>| {
            Rc::ptr_eq(&it.graph, graph)
                && Rc::ptr_eq(&it.rest.observers, &self.blueprint.observers)
        };
        let Some(machine) = machine.downcast_ref().filter(is_ours) else {
            return Err(format!(
                "is a machine whose blueprint is not the `{name}` that is registered: start it from \
                 that one or a clone, and call `observed` before `register_machine`"
            ));
        };
        let progress = machine.progress();
        let mut nodes = progress.entries.iter().map(|entry| graph.node(entry.state));
        match nodes.find(|node| node.body.is_some() && node.version.is_none()) {
            Some(node) => Err(format!(
                "is a machine in the plain coroutine state `{}`, declared at {}: declare it with \
                 `durable`",
                node.name, node.at
            )),
            None => Ok(machine),
        }
    }
}

impl Driving {
    fn save(&self, saver: &mut Saver<'_>, now: u64) {
        saver.out.number(
            bit(driver_bit::HAS_BEGUN, self.has_begun)
                | bit(driver_bit::IS_GATED, self.is_gated)
                | bit(driver_bit::HAS_DEADLINE, self.deadline.is_some())
                | bit(driver_bit::HAS_ERROR, self.last_error.is_some()),
        );
        if let Some(deadline) = self.deadline {
            saver.out.number(deadline.wrapping_sub(now));
        }
        if let Some(message) = &self.last_error {
            saver.names.write(&mut saver.out, Some(message));
        }
        let keys = [&self.turn, &self.timer, &self.doorbell].map(|ticket| ticket.key());
        // Any other wait is the gate's.
        let held = saver.waits().find(|key| !keys.contains(key)).filter(|_| self.is_gated);
        saver.wait(held.unwrap_or(WaitKey::NONE));
        keys.into_iter().for_each(|key| saver.wait(key));
        if !self.has_begun {
            // It waits for the frame in which it will.
            saver.claim_all();
        }
    }

    fn load(
        &mut self,
        loader: &mut Loader<'_>,
        driver: Handle,
        saved: &mut Reader<'_>,
        now: u64,
    ) -> Result<(), Error> {
        let flags = saved.flags(driver_bit::ALL)?;
        let has = |bit| flags.has(bit);
        self.has_begun = has(driver_bit::HAS_BEGUN);
        if has(driver_bit::IS_GATED) {
            self.shut_gate();
        }
        if has(driver_bit::HAS_DEADLINE) {
            self.deadline = Some(now.wrapping_add(saved.number()?));
        }
        if has(driver_bit::HAS_ERROR) {
            self.last_error = Some(loader.names.read(saved)?.to_string());
        }
        let mut ticket = |kinds: &[Kind]| {
            let key = loader.wait(driver, saved)?;
            match kind_of(loader.runtime, key).is_none_or(|kind| kinds.contains(&kind)) {
                true => Ok(reclaim_wait(loader.runtime, key, self.gate.at)),
                false => Err(damaged("a machine has the wrong kind of wait")),
            }
        };
        self.held = ticket(&[Kind::NextFrame, Kind::Unpause])?;
        self.turn = ticket(&[Kind::Until])?;
        self.timer = ticket(&[Kind::Timeout, Kind::NextFrame])?;
        self.doorbell = ticket(&[Kind::Signal])?;
        let is_deaf =
            [&self.held, &self.turn, &self.doorbell].iter().all(|it| it.key() == WaitKey::NONE);
        match self.has_begun && is_deaf {
            true => Err(damaged("a machine waits for nothing")),
            false => Ok(()),
        }
    }
}

impl<K: Key, W: 'static, S: Data + 'static> RegisteredMachine for Registered<K, W, S> {
    fn save(&self, machine: &dyn Any, saver: &mut Saver<'_>) -> Result<(), String> {
        let machine = self.check_savable(machine)?;
        saver.out.sized(|out| out.value(&machine.subject))?;
        machine.write_progress(&mut saver.out, &mut saver.names);
        machine.link().driving.borrow().save(saver, machine.now.get());
        for entry in &machine.progress().entries {
            let is_running = saver.runtime.peek().tasks.exists(entry.body);
            let version = machine.graph().node(entry.state).version.filter(|_| is_running);
            saver.out.value(&(entry.scope, version.map(|version| (version, entry.body))))?;
        }
        Ok(())
    }
    fn revive(
        &self,
        loader: &mut Loader<'_>,
        driver: Handle,
        mut saved: Reader<'_>,
    ) -> Result<(), Error> {
        let (runtime, name) = (loader.runtime, self.blueprint.name());
        loader.claim(driver, self.at, name.to_owned().into())?;
        let mut bytes = Reader(saved.sized()?);
        let subject = bytes.value().filter(|_| bytes.0.is_empty()).ok_or_else(|| {
            changed(name, format_args!("its subject was not a `{}`", std::any::type_name::<S>()))
        })?;
        let (scope, now) = {
            let state = runtime.peek();
            let scope = state.tasks[driver.index()].scope;
            (state.scopes.id(scope), state.scopes[scope].clock.now(&state.clock))
        };
        let link = Link::new(runtime, scope, self.at);
        let machine = MachineHandle(Rc::new(Machine::new(&self.blueprint, subject, Some(link))));
        let link = machine.link();
        // From here on the driver is dropped with the loaded state, and lets go of its waits then.
        set_body(runtime, driver, Body::new(Driver::new(machine.clone())));
        machine.introduce(runtime, driver);

        let has_changed = machine.read_progress(&mut saved, &mut loader.names)?;
        link.driving.borrow_mut().load(loader, driver, &mut saved, machine.now.get())?;
        let Driving { has_begun, ref doorbell, .. } = *link.driving.borrow();
        if order_if_waiting(runtime, doorbell.key()).is_some() {
            link.doorbell.set(doorbell.key());
        }
        if machine.now.get() > now || has_begun != machine.current().is_some() {
            return Err(damaged("a machine is out of step with its scheduler"));
        }
        if has_begun {
            runtime.insert_cleanup(driver, CleanupId::default(), machine.exits());
        }
        let count = machine.progress().entries.len();
        (0..count).try_for_each(|position| machine.revive_entry(loader, position, &mut saved))?;
        if !saved.0.is_empty() {
            return Err(damaged("a machine goes on after its end"));
        }
        if has_changed {
            machine.stir();
        }
        Ok(())
    }
}

impl<K: Key, W: 'static, S: 'static> MachineHandle<K, W, S> {
    /// Reads an active state's scope, and gives it its body.
    fn revive_entry(
        &self,
        loader: &mut Loader<'_>,
        position: usize,
        saved: &mut Reader<'_>,
    ) -> Result<(), Error> {
        let (scope, body): (_, Option<(u32, Handle)>) =
            saved.value().ok_or_else(|| damaged("a state's scope cannot be read"))?;
        // The game may have closed it.
        if loader.runtime.peek().scopes.get(scope).is_some_and(|it| it.supervisor != self.handle())
        {
            return Err(damaged("a state's scope is not its machine's"));
        }
        let (state, is_launched) = {
            let entry = &mut self.progress_mut().entries[position];
            (entry.scope, entry.body) = (scope, body.map_or(Handle::NONE, |(_, body)| body));
            (entry.state, entry.is_launched)
        };
        let Some((version, body)) = body else { return Ok(()) };
        let node = self.graph().node(state);
        let Some(now) = node.version else {
            let what = format_args!("`{}` is no longer a durable state", node.name);
            return Err(changed(self.graph().name(), what));
        };
        let is_in_place = {
            let state = loader.runtime.peek();
            state.tasks.exists(body)
                && state.scopes.find(scope) == Some(state.tasks[body.index()].scope)
        };
        if !is_launched || !is_in_place {
            return Err(damaged("a state's coroutine is out of place"));
        }
        if loader.is_transient(body) {
            self.end_body(state);
            return Ok(());
        }
        let what = format_args!("state `{}` of machine `{}`", node.name, self.graph().name());
        let make = |journal| Body::new(Journaled::new(journal, BodyEnding::new(self, state).run()));
        self.link().is_loading.set(true);
        let versions = (version, now);
        let outcome = loader.revive_state(body, node.at, &node.name, &what, versions, make);
        self.link().is_loading.set(false);
        outcome
    }

    /// As if it had been stopped.
    fn end_body(&self, state: Index) {
        self.note_wish(state, Next::Stay, true).expect("staying names no state");
        self.stir();
    }
}
