//! Finding a machine by the handle of its driver.

use std::any::Any;
use std::rc::Rc;

use super::MachineHandle;
use crate::machine::Key;
use crate::runtime::Runtime;
use crate::{Handle, Remote, Scheduler};

impl<W: 'static> Scheduler<W> {
    /// The machine whose [`handle`](MachineHandle::handle) this is. `None` if it has ended, or if its keys
    /// are not `K` or its subject is not `S`.
    ///
    /// A load replaces every machine, and a `MachineHandle` from before it reads as ended. So in a game
    /// that is saved, keep the `Handle` in the world, and look the machine up.
    pub fn machine<K: Key, S: 'static>(&self, handle: Handle) -> Option<MachineHandle<K, W, S>> {
        find(&self.runtime, handle)
    }
}

impl<W: 'static> Remote<W> {
    /// See [`Scheduler::machine`].
    pub fn machine<K: Key, S: 'static>(&self, handle: Handle) -> Option<MachineHandle<K, W, S>> {
        find(&self.runtime, handle)
    }
}

fn find<K: Key, W: 'static, S: 'static>(
    runtime: &Runtime,
    handle: Handle,
) -> Option<MachineHandle<K, W, S>> {
    let machine: Rc<dyn Any> = {
        let tasks = &runtime.peek().tasks;
        tasks.exists(handle).then(|| tasks.machine(handle.index()))??
    };
    machine.downcast().ok().map(MachineHandle)
}
