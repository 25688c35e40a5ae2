//! Which files are tests, and which folder is the project of each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::files;

pub(super) struct Test {
    pub(super) file: PathBuf,
    pub(super) project: PathBuf,
}

impl Test {
    pub(super) fn name(&self) -> String {
        self.file.strip_prefix(".").unwrap_or(&self.file).display().to_string()
    }
}

fn is_test_folder(folder: &Path) -> bool {
    folder
        .file_name()
        .is_some_and(|it| it.eq_ignore_ascii_case("tests") || it.eq_ignore_ascii_case("test"))
}

/// By its own name, or that of a folder in `path`.
pub(crate) fn is_test(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    stem.starts_with("test_")
        || stem.ends_with("_test")
        || stem.ends_with(".test")
        || path.ancestors().skip(1).any(is_test_folder)
}

/// A file that is named is a test whatever its name. A prelude is never found as one.
pub(super) fn find(paths: &[PathBuf], preludes: &[PathBuf]) -> Result<Vec<Test>, Failure> {
    let real = |path: &Path| path.canonicalize().map_err(|why| Failure::unreadable(path, &why));
    let mut seen: HashSet<_> = preludes.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let (current, mut tests) = (real(Path::new("."))?, Vec::new());
    for path in paths {
        let is_folder = path.is_dir();
        let folder = real(if is_folder { path } else { files::folder_of(path) })?;
        // Folders above these are no part of a project, even if one is called `tests`.
        let top = if folder.starts_with(&current) { &current } else { &folder };
        let outer = top.parent().unwrap_or(top);
        for file in if is_folder { files::search(path)? } else { vec![path.clone()] } {
            let place = files::place(&file);
            let is_wanted = !is_folder || is_test(place.strip_prefix(outer).unwrap_or(&place));
            if is_wanted && seen.insert(real(&file)?) {
                let mut folders = place.ancestors().skip(1).take_while(|it| it.starts_with(top));
                let beside_tests = folders.find(|it| is_test_folder(it)).and_then(Path::parent);
                let project = beside_tests.unwrap_or(if is_folder { &folder } else { top });
                tests.push(Test { file, project: project.to_owned() });
            }
        }
    }
    Ok(tests)
}
