//! The archive of a CPU that has been given no volume.

use std::io;

use serde_bytes::ByteBuf;

use super::damaged;
use crate::error::Error;
use crate::ports::{Store, Volume};

/// A path, and a file's bytes. A folder comes before what is in it.
pub(super) type SavedEntry = (String, Option<ByteBuf>);

pub(super) fn save(store: &Store) -> Vec<SavedEntry> {
    let entries = store.entries.iter().map(|((folder, name), bytes)| {
        let path = if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
        (path, bytes.clone().map(ByteBuf::from))
    });
    entries.collect()
}

pub(super) fn load(entries: Vec<SavedEntry>) -> Result<Store, Error> {
    let mut store = Store::default();
    let made = entries.into_iter().try_for_each(|(path, bytes)| {
        // Making the folders of a long path would take far more room than the path does.
        if let Some((folder, _)) = path.rsplit_once('/') {
            store.entry(folder)?.ok_or(io::ErrorKind::NotFound)?;
        }
        match bytes {
            Some(bytes) => store.write(&path, &bytes),
            None => store.create_folder(&path),
        }
    });
    made.map(|()| store).map_err(|why| damaged(&format!("its archive cannot be made again: {why}")))
}
