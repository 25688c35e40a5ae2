//! The coroutine that runs a state's body.

use super::MachineHandle;
use super::driver::report;
use crate::machine::definition::Index;
use crate::machine::{Key, Next};
use crate::runtime::{Placement, Runtime};
use crate::{Co, Scope, raw};

/// Tells a machine how a state's body has ended, whichever way that is.
pub(super) struct BodyEnding<K: Key, W, S> {
    machine: MachineHandle<K, W, S>,
    state: Index,
    next: Next<K>,
}

impl<K: Key, W: 'static, S: 'static> BodyEnding<K, W, S> {
    pub(super) fn new(machine: &MachineHandle<K, W, S>, state: Index) -> Self {
        Self { machine: machine.clone(), state, next: Next::Stay }
    }

    pub(super) fn launch(self, runtime: &Runtime, scope: Scope) {
        let node = self.machine.graph().node(self.state);
        #[cfg(feature = "serde")]
        if let Some(durable) = node.durable.clone() {
            return self.launch_durable(runtime, scope, durable);
        }
        runtime.start(Placement::In(scope), node.at, || self.named().run());
    }

    /// Gives the running coroutine the state's name.
    pub(super) fn named(self) -> Self {
        Co::<W>::NEW.set_name(self.machine.graph().node(self.state).name.clone());
        self
    }

    pub(super) async fn run(mut self) {
        let machine = self.machine.clone();
        if let Some(body) = &machine.graph().node(self.state).body {
            self.next = body(Co::NEW, machine.clone()).await;
        }
    }

    #[cfg(feature = "serde")]
    fn launch_durable(
        self,
        runtime: &Runtime,
        scope: Scope,
        durable: crate::machine::definition::Durable,
    ) {
        use std::rc::Rc;

        use crate::durable::{Saved, journaled};

        let (machine, state) = (self.machine.clone(), self.state);
        let saved = Saved::of_state(durable.name);
        let (persistent, at) = (Rc::downgrade(&saved), machine.graph().node(state).at);
        let body = runtime
            .start_savable(Placement::In(scope), at, || journaled(saved, self.named().run()));
        runtime.make_persistent(body, persistent);
        let mut progress = machine.progress_mut();
        if let Some(position) = progress.position(state) {
            progress.entries[position].body = body;
        }
    }
}

impl<K: Key, W, S> Drop for BodyEnding<K, W, S> {
    fn drop(&mut self) {
        let (machine, next) = (&self.machine, std::mem::replace(&mut self.next, Next::Stay));
        #[cfg(feature = "serde")]
        if machine.link().is_loading.get() {
            return;
        }
        if std::thread::panicking() && !Runtime::unwinds_quietly() {
            machine.progress_mut().has_ended = true;
        } else if let Err(error) = machine.note_wish(self.state, next, true) {
            raw::with_active(|active| active.map(|it| report(it, it.current(), &error)));
        }
        machine.stir();
    }
}
