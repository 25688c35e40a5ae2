//! Programs on the disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use meanwhile_script::{Limits, Program};

use crate::failure::Failure;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    // One byte over the limit is enough for the compiler to refuse it.
    let most = Limits::default().source_size as u64 + 1;
    let mut source = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut source))
        .map_err(|error| Failure::unreadable(path, &error))?;
    Ok(source)
}

/// One in a subfolder of the archive is named by its path there, which is what `scriptpath()` gives.
pub(crate) fn compile(path: &Path, archive: &Path) -> Result<Program, Failure> {
    let name = path_in(archive, path).filter(|it| it.contains('/')).map(|it| format!("0:/{it}"));
    Ok(Program::compile(&name.unwrap_or_else(|| path.to_string_lossy().into()), read(path)?)?)
}

/// The `.ks` files under a folder, in order. Links to folders are not followed, as they can loop.
/// Nor are the `._` files that macOS leaves in archives and on foreign disks programs.
pub(crate) fn search(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| Failure::unreadable(folder, &error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut programs = Vec::new();
    for entry in entries {
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b"._") {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            programs.append(&mut search(&path)?);
        } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ks")) && path.is_file()
        {
            programs.push(path);
        }
    }
    Ok(programs)
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// The same for every spelling of a file's path. A link to a file is a place of its own.
pub(crate) fn place(file: &Path) -> PathBuf {
    match (folder_of(file).canonicalize(), file.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => file.to_owned(),
    }
}

/// A file's path as a script spells it, if it is under the folder `archive`.
pub(crate) fn path_in(archive: &Path, file: &Path) -> Option<String> {
    let file = place(file);
    let names = file.strip_prefix(archive.canonicalize().ok()?).ok()?.iter();
    Some(Vec::from_iter(names.map(|name| name.to_string_lossy())).join("/"))
}
