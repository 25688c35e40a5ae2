//! A folder that a test can change, while the disk stays as it is.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::Path;

use meanwhile_script::{Entry, FolderVolume, MemoryVolume, Volume};

pub(super) struct Overlay {
    disk: FolderVolume,
    /// What is here hides what the disk has at the same path.
    changes: MemoryVolume,
    /// The disk is not looked at for these paths, or beneath them.
    deleted: HashSet<String>,
}

impl Overlay {
    pub(super) fn new(folder: &Path) -> io::Result<Self> {
        let disk = FolderVolume::read_only(folder)?;
        Ok(Self { disk, changes: MemoryVolume::new(), deleted: HashSet::new() })
    }

    fn is_deleted(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).any(|it| self.deleted.contains(it))
    }

    fn on_disk(&mut self, path: &str) -> io::Result<Option<Entry>> {
        if self.is_deleted(path) { Ok(None) } else { self.disk.entry(path) }
    }

    fn is_changed(&mut self, path: &str) -> io::Result<bool> {
        Ok(self.changes.entry(path)?.is_some())
    }
}

impl Volume for Overlay {
    fn list(&mut self, folder: &str) -> io::Result<Vec<Entry>> {
        let (is_root, mut entries) = (folder.is_empty(), Vec::new());
        if is_root || self.on_disk(folder)?.is_some() {
            entries = self.disk.list(folder)?;
            let slash = if is_root { "" } else { "/" };
            entries.retain(|it| !self.deleted.contains(&format!("{folder}{slash}{}", it.name())));
        }
        if is_root || self.is_changed(folder)? {
            entries.append(&mut self.changes.list(folder)?);
        }
        let by_name = BTreeMap::from_iter(entries.into_iter().map(|it| (it.name().to_owned(), it)));
        Ok(by_name.into_values().collect())
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        match self.is_changed(path)? {
            true => self.changes.read(path),
            false if self.is_deleted(path) => Err(ErrorKind::NotFound.into()),
            false => self.disk.read(path),
        }
    }

    fn entry(&mut self, path: &str) -> io::Result<Option<Entry>> {
        self.changes.entry(path)?.map_or_else(|| self.on_disk(path), |entry| Ok(Some(entry)))
    }

    fn is_same_file(&mut self, a: &str, b: &str) -> io::Result<bool> {
        Ok(a == b
            || !self.is_changed(a)? && !self.is_changed(b)? && self.disk.is_same_file(a, b)?)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        match self.entry(path)? {
            Some(entry) if entry.size().is_none() => Err(ErrorKind::IsADirectory.into()),
            _ => self.changes.write(path, bytes),
        }
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        if !self.is_changed(path)? {
            let old = self.read(path)?;
            self.changes.write(path, &old)?;
        }
        self.changes.append(path, bytes)
    }

    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        self.changes.create_folder(path)
    }

    fn delete(&mut self, path: &str) -> io::Result<()> {
        if self.on_disk(path)?.is_some() {
            self.deleted.insert(path.to_owned());
        }
        if self.is_changed(path)? { self.changes.delete(path) } else { Ok(()) }
    }

    fn capacity(&mut self) -> io::Result<u64> {
        self.changes.capacity()
    }

    fn free_space(&mut self) -> io::Result<u64> {
        self.changes.free_space()
    }
}
