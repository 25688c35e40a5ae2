//! Terminals and volumes as a host supplies them. Nothing here knows of scripts.

mod terminal;
mod volume;

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

pub use terminal::{Key, MemoryTerminal, Terminal};
pub use volume::{Entry, FolderVolume, MemoryVolume, Volume};
pub(crate) use volume::{MOST_ENTRIES, Store, is_name, split};

use crate::guard::guarded;

/// What the host has plugged in. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Devices {
    terminal: Option<Rc<RefCell<dyn Terminal>>>,
    volumes: Vec<Mounted>,
    /// The archive, if the host has added no volume.
    pub(crate) scratch: RefCell<Store>,
}

#[derive(Clone)]
struct Mounted {
    name: Rc<str>,
    volume: Rc<RefCell<dyn Volume>>,
}

impl Devices {
    pub(crate) fn set_terminal(&mut self, terminal: impl Terminal + 'static) {
        self.terminal = Some(Rc::new(RefCell::new(terminal)));
    }

    pub(crate) fn add_volume(&mut self, name: &str, volume: impl Volume + 'static) {
        self.volumes.push(Mounted { name: name.into(), volume: Rc::new(RefCell::new(volume)) });
    }

    pub(crate) fn volume_count(&self) -> u32 {
        self.volumes.len().max(1) as u32
    }

    /// As the host gave it.
    pub(crate) fn volume_name(&self, number: u32) -> &str {
        self.volumes.get(number as usize).map_or("Archive", |it| &it.name)
    }

    /// With no terminal, this gives the default of `T`.
    pub(crate) fn on_terminal<T: Default>(
        &self,
        act: impl FnOnce(&mut dyn Terminal) -> io::Result<T>,
    ) -> io::Result<T> {
        let Some(terminal) = &self.terminal else { return Ok(T::default()) };
        guarded(|| act(&mut *terminal.borrow_mut())).map_err(io::Error::other)?
    }

    pub(crate) fn on_volume<T>(
        &self,
        number: u32,
        act: impl FnOnce(&mut dyn Volume) -> io::Result<T>,
    ) -> io::Result<T> {
        match self.volumes.get(number as usize) {
            Some(it) => guarded(|| act(&mut *it.volume.borrow_mut())).map_err(io::Error::other)?,
            None if number == 0 => act(&mut *self.scratch.borrow_mut()),
            None => Err(io::Error::other("there is no such volume")),
        }
    }
}
