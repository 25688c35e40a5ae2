use std::cell::Cell;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Entry, Usage, Volume, check_path, read_only, split};

/// A folder on disk, as a volume. Clones are the same volume.
///
/// Nothing outside the folder can be reached: a link is followed only if it leads to a place inside.
/// That is checked before each use, so it does not hold against another process that changes links at
/// the same moment. A write that fails leaves the file as it was.
///
/// Its capacity is how much scripts may add to what the folder held when it was opened. They may also
/// add no more than 10,000 files and folders.
///
/// ```
/// use meanwhile_script::{Cpu, FolderVolume, Host, Program, Status};
///
/// # let folder = std::env::temp_dir().join(format!("meanwhile-example-{}", std::process::id()));
/// # std::fs::create_dir_all(&folder)?;
/// let mut cpu = Cpu::new(&Host::new());
/// cpu.add_volume("Archive", FolderVolume::new(&folder)?);
/// cpu.start(&mut (), &Program::compile("a.ks", r#"log "landed" to "flight.txt"."#)?, &[])?;
/// while cpu.tick(&mut (), 0.02)? == Status::Running {}
/// assert_eq!(std::fs::read_to_string(folder.join("flight.txt"))?, "landed\n");
/// # std::fs::remove_dir_all(&folder)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct FolderVolume(Rc<Folder>);

#[derive(Debug)]
struct Folder {
    /// It has no links in it.
    root: PathBuf,
    /// `None` if it is read-only.
    usage: Cell<Option<Usage>>,
}

impl FolderVolume {
    /// Opens a folder, to which scripts may add 256 MiB.
    pub fn new(folder: impl AsRef<Path>) -> io::Result<Self> {
        Self::with_capacity(folder, 256 << 20)
    }

    /// Opens a folder, to which scripts may add `bytes`.
    pub fn with_capacity(folder: impl AsRef<Path>, bytes: u64) -> io::Result<Self> {
        Self::open(folder.as_ref(), Some(Usage::new(bytes)))
    }

    /// Opens a folder in which scripts can change nothing.
    pub fn read_only(folder: impl AsRef<Path>) -> io::Result<Self> {
        Self::open(folder.as_ref(), None)
    }

    fn open(folder: &Path, usage: Option<Usage>) -> io::Result<Self> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let root = folder.canonicalize().and_then(|root| match root.is_dir() {
            true => Ok(root),
            false => Err(ErrorKind::NotADirectory.into()),
        });
        let named = |error: io::Error| {
            io::Error::new(error.kind(), format!("{}: {error}", folder.display()))
        };
        Ok(Self(Rc::new(Folder { root: root.map_err(named)?, usage: Cell::new(usage) })))
    }

    fn usage(&self) -> io::Result<Usage> {
        self.0.usage.get().ok_or_else(read_only)
    }

    /// Where the last name of `path` is, even if that is a link.
    fn place(&self, path: &str) -> io::Result<PathBuf> {
        check_path(path)?;
        if cfg!(windows) && path.split('/').any(is_special_on_windows) {
            return Err(io::Error::new(ErrorKind::InvalidFilename, "Windows reserves that name"));
        }
        let (folder, name) = split(path);
        let mut place = self.0.root.clone();
        for step in folder.split_terminator('/') {
            place = self.follow(place.join(step))?.0;
        }
        Ok(place.join(name))
    }

    /// Where `place` leads, and what is there.
    fn follow(&self, mut place: PathBuf) -> io::Result<(PathBuf, Option<Metadata>)> {
        let refuse = |why| io::Error::new(ErrorKind::PermissionDenied, why);
        let mut found = match place.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok((place, None)),
            found => found?,
        };
        if found.is_symlink() {
            // One answer for both, or a script could learn what exists outside.
            let inside =
                place.canonicalize().ok().filter(|target| target.starts_with(&self.0.root));
            place = inside.ok_or_else(|| refuse("a link leads out of the volume, or nowhere"))?;
            found = place.metadata()?;
        }
        // Reading a pipe or a device might never end.
        let is_ordinary = found.is_file() || found.is_dir();
        if is_ordinary {
            Ok((place, Some(found)))
        } else {
            Err(refuse("it is not a file or a folder"))
        }
    }

    fn target(&self, path: &str) -> io::Result<(PathBuf, Option<Metadata>)> {
        self.follow(self.place(path)?)
    }
}

fn entry(name: &str, found: &Metadata) -> Entry {
    if found.is_dir() { Entry::folder(name) } else { Entry::file(name, found.len()) }
}

/// What the system found is there, even if no name in the list is like its own.
fn as_listed(found: Entry, listed: Vec<Entry>) -> Entry {
    if listed.iter().any(|it| it.name() == found.name()) {
        return found;
    }
    let name = found.name().to_lowercase();
    listed.into_iter().find(|it| it.name().to_lowercase() == name).unwrap_or(found)
}

fn is_special_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    name.ends_with(['.', ' '])
        || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem)
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
}

/// Writes a new file beside `place`, and then gives it that name.
fn replace(place: &Path, old: Option<&Metadata>, bytes: &[u8]) -> io::Result<()> {
    let mut attempt = 0;
    let (draft, mut file) = loop {
        let draft = place.with_file_name(format!(".meanwhile-{attempt}.tmp"));
        attempt += 1;
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => break (draft, file?),
        }
    };
    let written = file.write_all(bytes).and_then(|()| match old {
        Some(old) => file.set_permissions(old.permissions()).and_then(|()| file.sync_data()),
        None => Ok(()),
    });
    drop(file);
    written.and_then(|()| fs::rename(&draft, place)).inspect_err(|_| _ = fs::remove_file(&draft))
}

impl Volume for FolderVolume {
    fn list(&mut self, folder: &str) -> io::Result<Vec<Entry>> {
        let place = if folder.is_empty() { self.0.root.clone() } else { self.target(folder)?.0 };
        let describe = |item: io::Result<fs::DirEntry>| {
            let item = item?;
            let name = item.file_name().to_string_lossy().into_owned();
            // What cannot be followed is still listed, so that moving its folder cannot lose it.
            let found = self.follow(item.path()).ok().and_then(|(_, found)| found);
            Ok(found.map_or_else(|| Entry::file(&name, 0), |found| entry(&name, &found)))
        };
        fs::read_dir(place)?.map(describe).collect()
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(self.target(path)?.0)
    }

    fn entry(&mut self, path: &str) -> io::Result<Option<Entry>> {
        let (folder, name) = split(path);
        let Some(found) = self.target(path)?.1 else { return Ok(None) };
        // These systems find a name in other spellings too, and scripts are shown the real one.
        let has_spellings = cfg!(any(windows, target_vendor = "apple"));
        let listed = if has_spellings { self.list(folder)? } else { Vec::new() };
        Ok(Some(as_listed(entry(name, &found), listed)))
    }

    fn is_same_file(&mut self, a: &str, b: &str) -> io::Result<bool> {
        same_file::is_same_file(self.target(a)?.0, self.target(b)?.0)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let (usage, (place, old)) = (self.usage()?, self.target(path)?);
        match &old {
            Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(old) if old.permissions().readonly() => {
                return Err(ErrorKind::PermissionDenied.into());
            }
            _ => {}
        }
        let usage = usage.after(old.as_ref().map(Metadata::len), bytes.len() as u64)?;
        replace(&place, old.as_ref(), bytes)?;
        self.0.usage.set(Some(usage));
        Ok(())
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let (usage, place) = (self.usage()?, self.target(path)?.0);
        let mut file = File::options().append(true).open(&place)?;
        let old = file.metadata()?.len();
        let usage = usage.after(Some(old), old + bytes.len() as u64)?;
        let take_back = || File::options().write(true).open(&place)?.set_len(old);
        file.write_all(bytes).inspect_err(|_| _ = take_back())?;
        self.0.usage.set(Some(usage));
        Ok(())
    }

    fn create_folder(&mut self, path: &str) -> io::Result<()> {
        let usage = self.usage()?.after(None, 0)?;
        fs::create_dir(self.place(path)?)?;
        self.0.usage.set(Some(usage));
        Ok(())
    }

    fn delete(&mut self, path: &str) -> io::Result<()> {
        let mut usage = self.usage()?;
        // Each place comes with whether it has been emptied. Links are deleted, never followed.
        let mut pending = vec![(self.place(path)?, false)];
        while let Some((place, is_emptied)) = pending.pop() {
            let found = place.symlink_metadata()?;
            if found.is_dir() && !is_emptied {
                let inside = fs::read_dir(&place)?;
                pending.push((place, true));
                for item in inside {
                    pending.push((item?.path(), false));
                }
                continue;
            }
            if found.is_dir() {
                fs::remove_dir(place)?
            } else {
                fs::remove_file(place)?
            }
            usage.release(if found.is_file() { found.len() } else { 0 });
            self.0.usage.set(Some(usage));
        }
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        self.usage()?;
        match self.target(to)? {
            (place, None) => fs::rename(self.place(from)?, place),
            _ => Err(ErrorKind::AlreadyExists.into()),
        }
    }

    fn capacity(&mut self) -> io::Result<u64> {
        Ok(self.0.usage.get().map_or(0, |usage| usage.capacity))
    }

    fn free_space(&mut self) -> io::Result<u64> {
        Ok(self.0.usage.get().map_or(0, Usage::free))
    }
}

#[test]
fn the_names_of_windows_devices_are_known() {
    assert!(
        ["CON", "nul.txt", "com1.ks", "LPT²", "aux .x", "a.", "b "]
            .into_iter()
            .all(is_special_on_windows)
    );
    assert!(!["console.ks", "com.ks", "com10", "a.con"].into_iter().any(is_special_on_windows));
}

#[test]
fn a_file_that_the_system_finds_under_another_spelling_is_there() {
    let listed = || vec![Entry::file("Log", 1), Entry::file("cafe\u{301}", 2)];
    assert_eq!(as_listed(Entry::file("LOG", 1), listed()), Entry::file("Log", 1));
    assert_eq!(as_listed(Entry::file("caf\u{e9}", 2), listed()), Entry::file("caf\u{e9}", 2));
}
