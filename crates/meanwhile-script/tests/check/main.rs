//! The checker, as a host uses it.

mod errors;
mod projects;
mod random;
mod warnings;

use meanwhile_script::{Checker, Diagnostic};

fn check(source: &str) -> Vec<Diagnostic> {
    let mut checker = Checker::new();
    checker.add("a.ks", source);
    checker.finish()
}

/// Each row is `source => LINE:COLUMN code, ..`, or `source => clean`. `¶` is a line break.
#[track_caller]
fn table(rows: &str) {
    for row in rows.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let (source, expected) = row.split_once(" => ").unwrap();
        let found = check(&source.replace('¶', "\n"));
        let places = found.iter().map(|it| format!("{}:{} {}", it.line(), it.column(), it.code()));
        let places =
            if found.is_empty() { "clean".into() } else { Vec::from_iter(places).join(", ") };
        assert_eq!(places, expected, "{source}\n{found:#?}");
    }
}
