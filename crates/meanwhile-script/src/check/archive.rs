//! Finds the file that a RUN means.

use std::collections::HashMap;

use crate::ports::{Entry, Volume};

pub(super) struct Archive {
    volume: Box<dyn Volume>,
    /// Volume 0 is its root, and not some folder in it.
    is_exact: bool,
    /// Each folder that has been listed, with its entries by their names in lower case.
    folders: HashMap<String, HashMap<String, Entry>>,
}

pub(super) enum Target {
    /// The path as the volume spells it, and the size.
    Found(String, u64),
    /// If the path names no volume, the script may mean any.
    Missing { names_volume: bool },
    /// It is on a craft's own disk.
    Elsewhere,
}

impl Archive {
    pub(super) fn new(volume: impl Volume + 'static, is_exact: bool) -> Self {
        Self { volume: Box::new(volume), is_exact, folders: HashMap::new() }
    }

    pub(super) fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        self.volume.read(path).ok()
    }

    /// The current folder is not known, so each folder that the file `from` is in is tried.
    pub(super) fn find(&mut self, from: &str, path: &str) -> Target {
        let (names_volume, path) = match path.split_once(':') {
            None => (false, path),
            Some((volume, path)) if volume == "0" || volume.eq_ignore_ascii_case("archive") => {
                (true, path)
            }
            Some(_) => return Target::Elsewhere,
        };
        let from = if names_volume && self.is_exact { "" } else { from };
        let folders = from.rmatch_indices('/').map(|(end, _)| &from[..end]).chain([""]);
        // A compiled file is made from its source.
        let source = path.strip_suffix(".ksm").unwrap_or(path);
        let spellings = [path.to_owned(), format!("{source}.ks"), format!("{path}.ksm")];
        let mut tries = folders.flat_map(|folder| spellings.iter().map(move |path| (folder, path)));
        let found = tries.find_map(|(folder, path)| self.file(folder, path));
        found.unwrap_or(Target::Missing { names_volume })
    }

    fn file(&mut self, folder: &str, path: &str) -> Option<Target> {
        let mut names = Vec::new();
        for name in folder.split('/').chain(path.split('/')) {
            match name {
                "" | "." => {}
                ".." => _ = names.pop()?,
                _ => names.push(name),
            }
        }
        let (mut place, mut size) = (String::new(), None);
        for name in names {
            let entries = self.folders.entry(place.clone()).or_insert_with(|| {
                let entries = self.volume.list(&place).unwrap_or_default();
                entries.into_iter().map(|it| (it.name().to_lowercase(), it)).collect()
            });
            let entry = entries.get(&name.to_lowercase())?;
            place.extend([if place.is_empty() { "" } else { "/" }, entry.name()]);
            size = entry.size();
        }
        Some(Target::Found(place, size?))
    }
}
