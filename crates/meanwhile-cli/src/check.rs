//! `meanwhile check`.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::{Args, ValueEnum};
use meanwhile_script::{Checker, Diagnostic, FolderVolume, Severity};
use serde_json::json;

use crate::failure::{ExitStatus, Failure, SCRIPT_ERROR, SUCCESS};
use crate::{files, prelude, testing};

/// The usual names of folders inside an archive.
const ARCHIVE_PARTS: [&str; 6] = ["boot", "lib", "libs", "library", "test", "tests"];

#[derive(Args)]
pub(crate) struct Options {
    /// Programs, or folders to search for .ks files
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Also fail on a file that kOS would not compile
    #[arg(long)]
    strict: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The folder that is volume 0. All its programs are read for what they define
    #[arg(long, value_name = "DIR")]
    archive: Option<PathBuf>,
    #[command(flatten)]
    preludes: prelude::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Errors and warnings on stderr, and a count on stdout
    Text,
    /// One object on stdout
    Json,
}

pub(crate) fn check(options: &Options) -> Result<ExitStatus, Failure> {
    let programs = find(options)?;
    if programs.is_empty() {
        return Err(Failure::Usage("found no .ks files to check".into()));
    }
    let (diagnostics, unreadable) = diagnose(&programs, options)?;

    let is_failure = |it: &&Diagnostic| {
        it.severity() == Severity::Error || options.strict && it.is_refused_by_kos()
    };
    let failed: HashSet<_> = diagnostics.iter().filter(is_failure).map(Diagnostic::file).collect();
    let failures = programs.iter().filter(|path| failed.contains(&*path.to_string_lossy())).count();
    let (total, good) = (programs.len(), programs.len() - failures - unreadable.len());
    let statuses = Vec::from_iter(unreadable.iter().map(Failure::report));
    // The exit status is the verdict, whether or not anyone reads this.
    let _ = match options.format {
        Format::Text => {
            let _ = write_text(&diagnostics);
            writeln!(io::stdout(), "{good} of {total} compiled")
        }
        Format::Json => write_json(&diagnostics, total, good),
    };
    Ok(statuses.into_iter().max().unwrap_or(if failures > 0 { SCRIPT_ERROR } else { SUCCESS }))
}

/// Each file once. A prelude is not for kOS, so it is checked only if it is named.
fn find(options: &Options) -> Result<Vec<PathBuf>, Failure> {
    let preludes =
        HashSet::<_>::from_iter(options.preludes.paths.iter().map(|it| files::place(it)));
    let (mut programs, mut seen) = (Vec::new(), HashSet::new());
    for path in &options.paths {
        if path.is_dir() {
            let found = files::search(path)?.into_iter();
            programs.extend(found.filter(|file| !preludes.contains(&files::place(file))));
        } else {
            programs.push(path.clone());
        }
    }
    programs.retain(|file| seen.insert(files::place(file)));
    Ok(programs)
}

/// With why each file that could not be read was not.
fn diagnose(
    programs: &[PathBuf],
    options: &Options,
) -> Result<(Vec<Diagnostic>, Vec<Failure>), Failure> {
    let (mut checker, mut unreadable) = (Checker::new(), Vec::new());
    let archive = options.archive.as_deref();
    let root = archive.map(Path::to_owned).or_else(|| common_folder(programs).map(widen));
    let path_of = |file: &Path| root.as_ref().and_then(|root| files::path_in(root, file));
    for file in programs {
        let name = file.to_string_lossy();
        match files::read(file) {
            Ok(source) => checker.add_named(&name, &path_of(file).unwrap_or_default(), source),
            Err(failure) => unreadable.push(failure),
        }
    }
    for prelude in options.preludes.read()? {
        // One from outside the archive must not answer to a `run` of its name.
        let path = Some(Path::new(&prelude.name)).filter(|it| it.is_file()).and_then(path_of);
        let path = path.unwrap_or_else(|| format!("prelude:{}", prelude.name));
        checker.add_context(&path, prelude.source);
    }
    if programs.iter().any(|file| testing::is_test(file)) {
        checker.set_host(&testing::assertions(&Rc::default()));
    }
    if let Some(archive) = archive {
        let volume = FolderVolume::read_only(archive);
        checker.set_archive(volume.map_err(Failure::bad_archive)?);
        for file in files::search(archive)? {
            if let (Some(path), Ok(source)) = (files::path_in(archive, &file), files::read(&file)) {
                checker.add_context(&path, source);
            }
        }
    } else if let Some(Ok(volume)) = root.as_ref().map(FolderVolume::read_only) {
        checker.guess_archive(volume);
    }
    Ok((checker.finish(), unreadable))
}

/// The current folder if it holds all the files, and otherwise the nearest one that does.
fn common_folder(files: &[PathBuf]) -> Option<PathBuf> {
    let mut folders = files.iter().filter_map(|file| files::folder_of(file).canonicalize().ok());
    let first = folders.next()?;
    let common = folders.try_fold(&*first, |common, folder| {
        common.ancestors().find(|ancestor| folder.starts_with(ancestor))
    })?;
    let current = Path::new(".").canonicalize().ok().filter(|it| common.starts_with(it));
    Some(current.unwrap_or_else(|| common.to_owned()))
}

/// An editor checks one file, often from its own folder, which may plainly be only a part of the archive.
fn widen(mut folder: PathBuf) -> PathBuf {
    if let Some(archive) = folder.ancestors().find(|it| it.ends_with("Ships/Script")) {
        return archive.to_owned();
    }
    let is_part = |name: &OsStr| ARCHIVE_PARTS.iter().any(|it| name.eq_ignore_ascii_case(it));
    while folder.file_name().is_some_and(is_part) {
        folder.pop();
    }
    folder
}

fn write_text(diagnostics: &[Diagnostic]) -> io::Result<()> {
    let mut errors = BufWriter::new(io::stderr());
    for diagnostic in diagnostics {
        let label = if diagnostic.severity() == Severity::Error { "error: " } else { "" };
        writeln!(errors, "{label}{diagnostic}")?;
    }
    errors.flush()
}

fn write_json(diagnostics: &[Diagnostic], files: usize, compiled: usize) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout());
    write!(output, r#"{{"files":{files},"compiled":{compiled},"diagnostics":["#)?;
    for (number, it) in diagnostics.iter().enumerate() {
        let entry = json!({
            "file": it.file(),
            "line": it.line(),
            "column": it.column(),
            "severity": if it.severity() == Severity::Error { "error" } else { "warning" },
            "code": it.code(),
            "message": it.message(),
            "help": it.help(),
            "refused_by_kos": it.is_refused_by_kos(),
        });
        write!(output, "{}\n{entry}", if number > 0 { "," } else { "" })?;
    }
    writeln!(output, "]}}")?;
    output.flush()
}
