//! Every use of a volume by a script: charged, limited, and with errors that name the path.

use std::io::{self, ErrorKind};

use super::Path;
use crate::cpu::{Context, Outcome, Stop, fault};
use crate::memory::DeviceObject;
use crate::ports::{Entry, Volume};

/// A path as its volume spells it, and what is there.
pub(in crate::devices) struct Place {
    pub(super) path: Path,
    pub(super) found: Found,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    Nothing,
    Folder,
    File { size: u64 },
}

impl Found {
    pub(super) fn of(entry: &Entry) -> Self {
        entry.size().map_or(Self::Folder, |size| Self::File { size })
    }
}

impl Place {
    pub(super) fn exists(&self) -> bool {
        self.found != Found::Nothing
    }

    pub(super) fn is_file(&self) -> bool {
        matches!(self.found, Found::File { .. })
    }

    pub(super) fn into_object(self) -> Option<DeviceObject> {
        match self.found {
            Found::Nothing => None,
            Found::Folder => Some(DeviceObject::Folder(self.path)),
            Found::File { .. } => Some(DeviceObject::File(self.path)),
        }
    }

    /// The error for when something else was needed here.
    pub(super) fn is_not(&self, wanted: &str) -> Stop {
        fault(match self.found {
            Found::Nothing => format!("there is no {wanted} `{}`", self.path),
            Found::Folder => format!("`{}` is a folder, not a {wanted}", self.path),
            Found::File { .. } => format!("`{}` is a file, not a {wanted}", self.path),
        })
    }
}

pub(super) fn failed(verb: &str, path: &Path, error: &io::Error) -> Stop {
    fault(format!("cannot {verb} `{path}`: {error}"))
}

/// Gives the error apart, if it is that the volume is full.
type Written = Outcome<Result<(), Stop>>;

pub(in crate::devices) trait Disk {
    /// The one way to a volume.
    fn try_on<T>(
        &mut self,
        path: &Path,
        act: impl FnOnce(&mut dyn Volume, &str) -> io::Result<T>,
    ) -> io::Result<T>;
    fn list(&mut self, folder: &Path) -> Outcome<Vec<Entry>>;
    /// Checks a file's size against the limit, and pays for moving `moved` of its bytes.
    fn admit(&mut self, path: &Path, size: u64, moved: u64) -> Outcome<()>;

    fn on<T>(
        &mut self,
        verb: &str,
        path: &Path,
        act: impl FnOnce(&mut dyn Volume, &str) -> io::Result<T>,
    ) -> Outcome<T> {
        self.try_on(path, act).map_err(|error| failed(verb, path, &error))
    }

    fn capacity(&mut self, path: &Path) -> Outcome<u64> {
        self.on("measure", path, |volume, _| volume.capacity())
    }

    fn free_space(&mut self, path: &Path) -> Outcome<u64> {
        self.on("measure", path, |volume, _| volume.free_space())
    }

    /// Each name is taken as it is spelled, or else in the one other case that exists.
    fn locate(&mut self, path: &Path) -> Outcome<Place> {
        let mut place = Place { path: Path::root(path.volume()), found: Found::Folder };
        for name in path.names() {
            let (child, mut entry) = (place.path.child(name)?, None);
            if place.found == Found::Folder {
                entry = self.on("open", &child, |volume, path| volume.entry(path))?;
                if entry.is_none()
                    && let Some(other) = in_another_case(self.list(&place.path)?, &child)?
                {
                    entry = self.on("open", &place.path.child(other.name())?, |volume, path| {
                        volume.entry(path)
                    })?;
                }
            }
            place = match entry {
                Some(entry) => {
                    Place { path: place.path.child(entry.name())?, found: Found::of(&entry) }
                }
                None => Place { path: child, found: Found::Nothing },
            };
        }
        Ok(place)
    }

    /// Like `locate`, but if what is there is not `wanted`, a program's extension is added.
    fn search(&mut self, path: &Path, wanted: fn(&Place) -> bool) -> Outcome<Place> {
        let place = self.locate(path)?;
        if wanted(&place) || path.is_root() {
            return Ok(place);
        }
        for extension in ["ks", "ksm"] {
            let Ok(longer) = path.parent()?.child(&format!("{}.{extension}", path.name())) else {
                break;
            };
            let program = self.locate(&longer)?;
            if program.is_file() {
                return Ok(program);
            }
        }
        Ok(place)
    }

    fn read(&mut self, place: &Place) -> Outcome<Vec<u8>> {
        let Found::File { size } = place.found else { return Err(place.is_not("file")) };
        self.admit(&place.path, size, size)?;
        let bytes = self.on("read", &place.path, |volume, path| volume.read(path))?;
        self.admit(&place.path, bytes.len() as u64, 0).map(|()| bytes)
    }

    /// Makes or replaces a file.
    fn write(&mut self, place: &Place, bytes: &[u8]) -> Written {
        match place.found {
            Found::Folder => return Err(place.is_not("file")),
            Found::Nothing => self.make_folders(&place.path.parent()?)?,
            Found::File { .. } => {}
        }
        self.admit(&place.path, bytes.len() as u64, bytes.len() as u64)?;
        written(&place.path, self.try_on(&place.path, |volume, path| volume.write(path, bytes)))
    }

    /// Adds to a file, or makes it.
    fn append(&mut self, place: &Place, bytes: &[u8]) -> Written {
        let Found::File { size } = place.found else { return self.write(place, bytes) };
        self.admit(&place.path, size.saturating_add(bytes.len() as u64), bytes.len() as u64)?;
        written(&place.path, self.try_on(&place.path, |volume, path| volume.append(path, bytes)))
    }

    /// Makes what is missing of a path that has been located.
    fn make_folders(&mut self, folder: &Path) -> Outcome<()> {
        let mut path = Path::root(folder.volume());
        for name in folder.names() {
            path = path.child(name)?;
            match self.on("open", &path, |volume, path| volume.entry(path))?.as_ref().map(Found::of)
            {
                None => self.on("create", &path, |volume, path| volume.create_folder(path))?,
                Some(Found::Folder) => {}
                Some(found) => return Err(Place { path, found }.is_not("folder")),
            }
        }
        Ok(())
    }
}

fn written(path: &Path, result: io::Result<()>) -> Written {
    match result {
        Ok(()) => Ok(Ok(())),
        Err(error) if error.kind() == ErrorKind::StorageFull => {
            Ok(Err(failed("write", path, &error)))
        }
        Err(error) => Err(failed("write", path, &error)),
    }
}

fn in_another_case(mut entries: Vec<Entry>, path: &Path) -> Outcome<Option<Entry>> {
    let wanted = path.name().to_lowercase();
    entries.retain(|entry| entry.name().to_lowercase() == wanted);
    match &entries[..] {
        [one, other, ..] => {
            Err(fault(format!("`{path}` could be `{}` or `{}`", one.name(), other.name())))
        }
        _ => Ok(entries.pop()),
    }
}

impl Disk for Context<'_> {
    fn try_on<T>(
        &mut self,
        path: &Path,
        act: impl FnOnce(&mut dyn Volume, &str) -> io::Result<T>,
    ) -> io::Result<T> {
        self.system.fuel -= 1;
        self.devices.on_volume(path.volume(), |volume| act(volume, path.within()))
    }

    fn list(&mut self, folder: &Path) -> Outcome<Vec<Entry>> {
        let mut entries = self.on("list", folder, |volume, path| volume.list(path))?;
        self.charge_items(entries.len());
        entries.sort_unstable();
        Ok(entries)
    }

    fn admit(&mut self, path: &Path, size: u64, moved: u64) -> Outcome<()> {
        let limit = self.system.limits.file_size;
        if size > limit as u64 {
            return Err(fault(format!(
                "`{path}` is too large at {size} bytes: the limit is {limit}"
            )));
        }
        self.charge_bytes(moved as usize);
        Ok(())
    }
}
