//! A CPU's terminal and volumes, and the functions and structures that scripts reach them by.

mod commands;
mod files;
mod object;
mod terminal;
mod volume;

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

pub(crate) use files::{Path, is_same_file, load_script};
pub(crate) use object::DeviceObject;
pub use terminal::{Key, MemoryTerminal, Terminal};
pub(crate) use terminal::{Screen, resize_watchers, take_key, take_resize};
pub(crate) use volume::Store;
pub use volume::{Entry, FolderVolume, MemoryVolume, Volume};

use crate::cpu::{Context, Outcome};
use crate::host::guarded;
use crate::library::{Native, Type};
use crate::memory::Value;

/// What a function gives when it has nothing to give.
const NOTHING: Value = Value::Number(0.0);

pub(crate) static FUNCTIONS: &[(&str, Native)] = &[
    ("print", commands::print),
    ("printat", commands::print_at),
    ("clearscreen", commands::clear_screen),
    ("printlist", commands::print_list),
    ("buildlist", commands::build_list),
    ("edit", commands::edit),
    ("copy_deprecated", |_, _| Err(commands::replaced("copy", "copypath(from, to)"))),
    ("rename_deprecated", |_, _| Err(commands::replaced("rename", "movepath(from, to)"))),
    ("delete_deprecated", |_, _| Err(commands::replaced("delete", "deletepath(path)"))),
    ("path", files::path),
    ("scriptpath", files::script_path),
    ("volume", files::volume),
    ("switch", files::switch),
    ("cd", files::change_folder),
    ("chdir", files::change_folder),
    ("exists", files::exists),
    ("open", files::open),
    ("create", files::create),
    ("createdir", files::create_folder),
    ("copypath", files::copy),
    ("movepath", files::rename),
    ("deletepath", files::delete),
    ("logfile", files::log),
    ("writejson", files::write_json),
    ("readjson", files::read_json),
    ("compile", files::compile),
];

type Getter = fn(&mut Context<'_>) -> Outcome;

pub(crate) static VARIABLES: &[(&str, Getter)] = &[
    ("terminal", |cx| DeviceObject::Terminal.into_value(cx)),
    ("archive", |cx| DeviceObject::Volume(0).into_value(cx)),
];

pub(crate) static TYPES: &[&Type] = &[
    &terminal::TERMINAL,
    &terminal::INPUT,
    &files::PATH,
    &files::ARCHIVE,
    &files::LOCAL_VOLUME,
    &files::ITEM,
    &files::FILE,
    &files::FOLDER,
    &files::CONTENT,
];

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

    /// With no terminal, this gives the default of `T`.
    fn on_terminal<T: Default>(
        &self,
        act: impl FnOnce(&mut dyn Terminal) -> io::Result<T>,
    ) -> io::Result<T> {
        let Some(terminal) = &self.terminal else { return Ok(T::default()) };
        guarded(|| act(&mut *terminal.borrow_mut())).map_err(io::Error::other)?
    }

    fn on_volume<T>(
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

/// What a script has changed about its devices. Plain data.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DeviceState {
    pub(crate) folder: Path,
    /// The names that the script has given to volumes, by number.
    pub(crate) names: Vec<Option<Box<str>>>,
    pub(crate) screen: Screen,
}

impl DeviceState {
    /// Has the script asked for the terminal's resize watchers?
    pub(crate) fn is_watched(&self) -> bool {
        self.screen.reported_size.is_some()
    }

    pub(crate) fn after_reboot(self) -> Self {
        Self { names: self.names, ..Self::default() }
    }
}
