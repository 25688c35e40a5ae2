use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::Rc;

use super::{Entry, Usage, Volume, check_path, split};

/// A volume in memory, of at most 10,000 files and folders. Clones are the same volume.
///
/// ```
/// use meanwhile_script::{MemoryVolume, Volume};
///
/// let mut volume = MemoryVolume::new();
/// volume.write("lib/greet.ks", b"print \"hello\".")?; // makes `lib` too
/// assert_eq!(volume.list("lib")?[0].name(), "greet.ks");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MemoryVolume(Rc<RefCell<Store>>);

impl MemoryVolume {
    /// An empty one that holds 64 MiB.
    pub fn new() -> Self {
        Self::with_capacity(64 << 20)
    }

    /// An empty one whose files may add up to `bytes`.
    pub fn with_capacity(bytes: u64) -> Self {
        Self(Rc::new(RefCell::new(Store { usage: Usage::new(bytes), ..Store::default() })))
    }
}

impl Default for MemoryVolume {
    fn default() -> Self {
        Self::new()
    }
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&mut self, $($argument: $type),*) -> io::Result<$result> {
            self.0.borrow_mut().$method($($argument),*)
        }
    )*};
}

impl Volume for MemoryVolume {
    forward! {
        list(folder: &str) -> Vec<Entry>;
        read(path: &str) -> Vec<u8>;
        entry(path: &str) -> Option<Entry>;
        write(path: &str, bytes: &[u8]) -> ();
        append(path: &str, bytes: &[u8]) -> ();
        create_folder(path: &str) -> ();
        delete(path: &str) -> ();
        rename(from: &str, to: &str) -> ();
        capacity() -> u64;
        free_space() -> u64;
    }
}

/// A folder's path, and a name in it. In this order, a folder's entries are neighbours.
type Key = (String, String);

fn key(path: &str) -> Key {
    let (folder, name) = split(path);
    (folder.to_owned(), name.to_owned())
}

/// A volume as plain data.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    /// A folder has no bytes.
    pub(crate) entries: BTreeMap<Key, Option<Vec<u8>>>,
    usage: Usage,
}

impl Default for Store {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), usage: Usage::new(1 << 20) }
    }
}

fn entry(name: &str, bytes: &Option<Vec<u8>>) -> Entry {
    bytes
        .as_ref()
        .map_or_else(|| Entry::folder(name), |bytes| Entry::file(name, bytes.len() as u64))
}

impl Store {
    fn file(&mut self, path: &str) -> io::Result<&mut Vec<u8>> {
        let found = self.entries.get_mut(&key(path)).ok_or(ErrorKind::NotFound)?;
        Ok(found.as_mut().ok_or(ErrorKind::IsADirectory)?)
    }

    /// Takes out an entry and all below it, each with what its path adds to `path`.
    fn take_tree(&mut self, path: &str) -> io::Result<Vec<(String, Option<Vec<u8>>)>> {
        let mut taken =
            vec![(String::new(), self.entries.remove(&key(path)).ok_or(ErrorKind::NotFound)?)];
        let mut next = 0;
        while let Some((below, _)) = taken.get(next) {
            let below = below.clone();
            let folder = format!("{path}{below}");
            let inside = (folder.clone(), String::new())..(folder + "\0", String::new());
            let children = self.entries.extract_if(inside, |_, _| true);
            taken.extend(children.map(|((_, name), bytes)| (format!("{below}/{name}"), bytes)));
            next += 1;
        }
        Ok(taken)
    }

    fn create_folders_of(&mut self, path: &str) -> io::Result<()> {
        check_path(path)?;
        for (end, _) in path.match_indices('/') {
            match self.entries.get(&key(&path[..end])) {
                Some(None) => {}
                Some(Some(_)) => return Err(ErrorKind::NotADirectory.into()),
                None => {
                    self.usage = self.usage.after(None, 0)?;
                    self.entries.insert(key(&path[..end]), None);
                }
            }
        }
        Ok(())
    }

    fn check_vacant(&self, path: &str) -> io::Result<()> {
        if self.entries.contains_key(&key(path)) {
            Err(ErrorKind::AlreadyExists.into())
        } else {
            Ok(())
        }
    }
}

impl Volume for Store {
    fn list(&mut self, folder: &str) -> io::Result<Vec<Entry>> {
        if !folder.is_empty()
            && self.entries.get(&key(folder)).ok_or(ErrorKind::NotFound)?.is_some()
        {
            return Err(ErrorKind::NotADirectory.into());
        }
        let from_here = self.entries.range((folder.to_owned(), String::new())..);
        let inside = from_here.take_while(|((parent, _), _)| parent == folder);
        Ok(inside.map(|((_, name), bytes)| entry(name, bytes)).collect())
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.file(path).cloned()
    }

    fn entry(&mut self, path: &str) -> io::Result<Option<Entry>> {
        Ok(self.entries.get(&key(path)).map(|bytes| entry(split(path).1, bytes)))
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let old =
            self.entry(path)?.map(|old| old.size().ok_or(ErrorKind::IsADirectory)).transpose()?;
        self.create_folders_of(path)?;
        self.usage = self.usage.after(old, bytes.len() as u64)?;
        self.entries.insert(key(path), Some(bytes.to_vec()));
        Ok(())
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let old = self.file(path)?.len() as u64;
        self.usage = self.usage.after(Some(old), old + bytes.len() as u64)?;
        self.file(path)?.extend_from_slice(bytes);
        Ok(())
    }

    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        self.check_vacant(path)?;
        self.create_folders_of(path)?;
        self.usage = self.usage.after(None, 0)?;
        self.entries.insert(key(path), None);
        Ok(())
    }

    fn delete(&mut self, path: &str) -> io::Result<()> {
        for (_, bytes) in self.take_tree(path)? {
            self.usage.release(bytes.map_or(0, |bytes| bytes.len() as u64));
        }
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        if to.strip_prefix(from).is_some_and(|rest| rest.starts_with('/')) {
            return Err(io::Error::new(
                ErrorKind::InvalidInput,
                "a folder cannot go inside itself",
            ));
        }
        self.check_vacant(to)?;
        self.create_folders_of(to)?;
        for (below, bytes) in self.take_tree(from)? {
            self.entries.insert(key(&format!("{to}{below}")), bytes);
        }
        Ok(())
    }

    fn capacity(&mut self) -> io::Result<u64> {
        Ok(self.usage.capacity)
    }

    fn free_space(&mut self) -> io::Result<u64> {
        Ok(self.usage.free())
    }
}
