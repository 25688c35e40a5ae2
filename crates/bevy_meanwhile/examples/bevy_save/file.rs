use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::snapshot::Snapshot;

const MAGIC: &[u8] = b"BEVYSAVE";

/// Writes a new file and renames it, so that a crash leaves either the old save or the new one.
pub(crate) fn write(path: &Path, snapshot: &Snapshot) -> Result<(), Box<dyn Error>> {
    let contents = postcard::to_allocvec(snapshot)?;
    let bytes = [MAGIC, &crc32fast::hash(&contents).to_le_bytes(), &contents].concat();
    let draft = path.with_added_extension(format!("{}.new", std::process::id()));
    let written = File::create_new(&draft)
        .map(|mut file| file.write_all(&bytes).and_then(|()| file.sync_all()))?;
    Ok(written
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))?)
}

pub(crate) fn read(path: &Path) -> Result<Snapshot, Box<dyn Error>> {
    let bytes = fs::read(path)?;
    let rest = bytes.strip_prefix(MAGIC).ok_or("this is not a save of this game")?;
    let whole = rest
        .split_first_chunk()
        .filter(|(sum, contents)| **sum == crc32fast::hash(contents).to_le_bytes());
    Ok(postcard::from_bytes(whole.ok_or("the save is damaged, or ends early")?.1)?)
}
