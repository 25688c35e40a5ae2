//! The programs in `cases/`, and what kOS did with them. Each way of running a program is held to these.

use std::fs;
use std::path::Path;

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) source: String,
    pub(crate) printed: String,
    /// The line that is blamed, if it must fail.
    pub(crate) fails_at: Option<u32>,
}

pub(crate) fn cases(folder: &str) -> Vec<Case> {
    let case = |(name, source): (String, String)| {
        let read = |kind| fs::read_to_string(Path::new(folder).join(&name).with_extension(kind));
        let printed = read("out").unwrap();
        let fails_at = read("line").ok().map(|line| line.trim().parse().unwrap());
        Case { name, source, printed, fails_at }
    };
    let cases = Vec::from_iter(scripts(folder, "").into_iter().map(case));
    assert!(cases.len() >= 91, "only {} cases were found", cases.len());
    cases
}

/// The path and the source of each file that the cases may run.
pub(crate) fn libraries(folder: &str) -> Vec<(String, String)> {
    scripts(folder, "lib/")
}

fn scripts(folder: &str, inside: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(folder).join(inside)).unwrap().map(Result::unwrap);
    let scripts = entries.filter(|it| it.path().extension() == Some("ks".as_ref())).map(|it| {
        (format!("{inside}{}", it.file_name().display()), fs::read_to_string(it.path()).unwrap())
    });
    scripts.collect()
}
