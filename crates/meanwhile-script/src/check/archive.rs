//! Finds the file that a RUN means.

use std::collections::HashMap;

use crate::ports::{Entry, Volume};

#[derive(Default)]
pub(super) struct Archive {
    volume: Option<Box<dyn Volume>>,
    /// Volume 0 may be any folder that a file is in, and not only the root.
    is_guessed: bool,
    /// The files that the checker was given, which the volume may not have, by their paths in lower case.
    added: HashMap<String, String>,
    /// Each folder that has been listed, with its entries by their names in lower case.
    folders: HashMap<String, HashMap<String, Entry>>,
}

pub(super) enum Target {
    /// The path as the volume spells it, and the bytes that are still to be read.
    Found(String, u64),
    /// If the path names no volume, the script may mean any.
    Missing { names_volume: bool },
    /// It is on a craft's own disk, or may be one of several files.
    Unknown,
}

/// Whether a path names volume 0, and the rest of it. `None` if it names another.
fn without_volume(path: &str) -> Option<(bool, &str)> {
    let Some((volume, rest)) = path.split_once(':') else { return Some((false, path)) };
    (volume == "0" || volume.eq_ignore_ascii_case("archive")).then_some((true, rest))
}

/// `None` if the path climbs above the root.
fn names<'a>(folder: &'a str, path: &'a str) -> Option<Vec<&'a str>> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            _ => names.push(name),
        }
    }
    Some(names)
}

/// One spelling for `0:/lib/a.ks`, `./lib/a.ks` and `lib/a.ks`.
pub(super) fn plain(path: &str) -> String {
    let names = without_volume(path).and_then(|(_, path)| names("", path));
    names.map_or_else(|| path.to_owned(), |names| names.join("/"))
}

impl Archive {
    pub(super) fn set_volume(&mut self, volume: impl Volume + 'static, is_guessed: bool) {
        self.volume = Some(Box::new(volume));
        self.is_guessed = is_guessed;
    }

    pub(super) fn add(&mut self, path: &str) {
        self.added.insert(path.to_lowercase(), path.to_owned());
    }

    pub(super) fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        self.volume.as_mut()?.read(path).ok()
    }

    /// The current folder is not known, so each folder that the file `from` is in is tried.
    pub(super) fn find(&mut self, from: &str, path: &str) -> Target {
        let Some((names_volume, path)) = without_volume(path) else { return Target::Unknown };
        let start = if names_volume && !self.is_guessed { "" } else { from };
        let folders = start.rmatch_indices('/').map(|(end, _)| &start[..end]).chain([""]);
        // A compiled file is made from its source.
        let source = path.strip_suffix(".ksm").unwrap_or(path);
        let spellings = [path.to_owned(), format!("{source}.ks"), format!("{path}.ksm")];
        let in_folder = |folder| spellings.iter().find_map(|path| self.file(folder, path));
        let mut found = Vec::from_iter(folders.filter_map(in_folder));
        found.dedup();
        // `tests/a.ks` and `boot/a.ks` mean the other `a.ks`, not themselves.
        if found.len() > 1 {
            found.retain(|(path, _)| path != from);
        }
        match found.pop() {
            Some((path, size)) if found.is_empty() => Target::Found(path, size),
            None if self.volume.is_some() => Target::Missing { names_volume },
            _ => Target::Unknown,
        }
    }

    fn file(&mut self, folder: &str, path: &str) -> Option<(String, u64)> {
        let names = names(folder, path)?;
        if let Some(path) = self.added.get(&names.join("/").to_lowercase()) {
            return Some((path.clone(), 0));
        }
        let (volume, mut place, mut size) = (self.volume.as_mut()?, String::new(), None);
        for name in names {
            let entries = self.folders.entry(place.clone()).or_insert_with(|| {
                let entries = volume.list(&place).unwrap_or_default();
                entries.into_iter().map(|it| (it.name().to_lowercase(), it)).collect()
            });
            let entry = entries.get(&name.to_lowercase())?;
            place.extend([if place.is_empty() { "" } else { "/" }, entry.name()]);
            size = entry.size();
        }
        Some((place, size?))
    }
}
