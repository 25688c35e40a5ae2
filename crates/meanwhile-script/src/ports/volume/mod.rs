//! Where scripts keep files.

mod folder;
mod memory;

use std::io::{self, ErrorKind};

pub use folder::FolderVolume;
pub use memory::MemoryVolume;
pub(crate) use memory::Store;

/// The files and folders that a script may make on one volume, or list or copy at once.
pub(crate) const MOST_ENTRIES: usize = 10_000;

/// A tree of files. One that has only [`list`](Self::list) and [`read`](Self::read) is read-only.
///
/// A path is names joined by `/`, such as `lib/orbit.ks`, and the root is `""`. The CPU has already
/// dealt with `..` and letter case, and makes a file's folders before the file. No name is empty, `.` or
/// `..`, or has a backslash, a colon or a character below the space. An error is a script error.
///
/// ```
/// use std::io;
/// use meanwhile_script::{Cpu, Entry, Host, Program, Status, Volume};
///
/// /// Files that are built into the game, with no folders.
/// struct Rom(&'static [(&'static str, &'static str)]);
///
/// impl Volume for Rom {
///     fn list(&mut self, _folder: &str) -> io::Result<Vec<Entry>> {
///         Ok(self.0.iter().map(|(name, text)| Entry::file(*name, text.len() as u64)).collect())
///     }
///
///     fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
///         let (_, text) = self.0.iter().find(|it| it.0 == path).ok_or(io::ErrorKind::NotFound)?;
///         Ok(text.as_bytes().to_vec())
///     }
/// }
///
/// let mut cpu = Cpu::new(&Host::new());
/// cpu.add_volume("Rom", Rom(&[("units.ks", "global km is 1000.")]));
/// cpu.start(&mut (), &Program::compile("main.ks", "run units. set goal to 80 * km.")?, &[])?;
/// while cpu.tick(&mut (), 0.02)? == Status::Running {}
/// assert_eq!(cpu.global::<u32>("goal")?, 80_000);
/// # Ok::<(), meanwhile_script::Error>(())
/// ```
#[allow(unused_variables)]
pub trait Volume {
    /// What is in a folder, in any order.
    fn list(&mut self, folder: &str) -> io::Result<Vec<Entry>>;

    /// A file's bytes. The CPU has checked its size.
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>>;

    /// What is at a path other than the root, if anything. By default, its folder is listed.
    fn entry(&mut self, path: &str) -> io::Result<Option<Entry>> {
        let (folder, name) = split(path);
        Ok(self.list(folder)?.into_iter().find(|entry| entry.name == name))
    }

    /// Whether two paths lead to one file, as through a link. `run once` runs such a file once.
    fn is_same_file(&mut self, a: &str, b: &str) -> io::Result<bool> {
        Ok(a == b)
    }

    /// Makes or replaces a file. If it fails, the old one must be as it was. With no room, the error's
    /// kind is [`StorageFull`](ErrorKind::StorageFull).
    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        Err(read_only())
    }

    /// Adds to the end of a file that exists.
    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let whole = [&self.read(path)?, bytes].concat();
        self.write(path, &whole)
    }

    /// Makes an empty folder.
    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        Err(read_only())
    }

    /// Deletes a file, or a folder and all that is in it.
    fn delete(&mut self, path: &str) -> io::Result<()> {
        Err(read_only())
    }

    /// Moves a file or folder to a path where there is nothing. If that is
    /// [`Unsupported`](ErrorKind::Unsupported), as by default, the CPU copies and then deletes it.
    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    /// The bytes that it can hold, for scripts to read. The volume has to enforce it.
    fn capacity(&mut self) -> io::Result<u64> {
        Ok(0)
    }

    /// The bytes that can still be written, for scripts to read.
    fn free_space(&mut self) -> io::Result<u64> {
        Ok(0)
    }
}

/// A file or a folder, as a [`Volume`] lists it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Entry {
    name: String,
    size: Option<u64>,
}

impl Entry {
    /// A file of `size` bytes.
    pub fn file(name: impl Into<String>, size: u64) -> Self {
        Self { name: name.into(), size: Some(size) }
    }

    /// A folder.
    pub fn folder(name: impl Into<String>) -> Self {
        Self { name: name.into(), size: None }
    }

    /// Its name, without its folder's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A file's bytes, or `None` for a folder.
    pub fn size(&self) -> Option<u64> {
        self.size
    }
}

/// A path's folder, and its last name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Can this be one name in a path, on any system?
pub(crate) fn is_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(|it: char| it < ' ' || "/\\:".contains(it))
}

fn check_path(path: &str) -> io::Result<()> {
    match path.split('/').all(is_name) {
        true => Ok(()),
        false => {
            Err(io::Error::new(ErrorKind::InvalidInput, "that is not a path inside the volume"))
        }
    }
}

fn read_only() -> io::Error {
    io::Error::new(ErrorKind::ReadOnlyFilesystem, "the volume is read-only")
}

/// How much of a volume is taken.
#[derive(Clone, Copy, Debug)]
struct Usage {
    capacity: u64,
    bytes: u64,
    entries: usize,
}

impl Usage {
    fn new(capacity: u64) -> Self {
        Self { capacity, bytes: 0, entries: 0 }
    }

    fn free(self) -> u64 {
        self.capacity.saturating_sub(self.bytes)
    }

    /// The usage once an entry of `old` bytes, or none, has `new` bytes.
    fn after(self, old: Option<u64>, new: u64) -> io::Result<Self> {
        let bytes = self.bytes.saturating_add(new).saturating_sub(old.unwrap_or(0));
        let entries = self.entries + usize::from(old.is_none());
        let limit = match () {
            () if bytes > self.capacity => format!("{} bytes", self.capacity),
            () if entries > MOST_ENTRIES => format!("{MOST_ENTRIES} files and folders"),
            () => return Ok(Self { bytes, entries, ..self }),
        };
        Err(io::Error::new(
            ErrorKind::StorageFull,
            format!("the volume is full: the limit is {limit}"),
        ))
    }

    fn release(&mut self, bytes: u64) {
        self.bytes = self.bytes.saturating_sub(bytes);
        self.entries = self.entries.saturating_sub(1);
    }
}
