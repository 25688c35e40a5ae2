//! The recorded programs, damaged at random.

use meanwhile_script::{Program, Severity};

use crate::check;

#[test]
fn the_checker_has_errors_exactly_when_the_compiler_has_one_and_that_is_among_them() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let mut paths = Vec::from_iter(folder.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension() == Some("ks".as_ref()));
    paths.sort();
    let pieces =
        r#"{ } ( ) . " "" , : @ # [ é else from until break. set function parameter return. ; //"#;
    let pieces = Vec::from_iter(pieces.split(' ').chain(["\n", " ", ""]));
    let (mut random, mut with_several) = (fastrand::Rng::with_seed(7), 0);
    for path in paths.iter().cycle().take(3_000) {
        let mut source = std::fs::read_to_string(path).unwrap();
        for _ in 0..random.usize(..5) {
            let start = source.floor_char_boundary(random.usize(..=source.len()));
            let end = source.floor_char_boundary(start + random.usize(..4));
            source.replace_range(start..end, pieces[random.usize(..pieces.len())]);
        }
        let mut found = check(&source);
        assert!(found.is_sorted_by_key(|it| (it.line(), it.column())), "{source}");
        found.retain(|it| it.severity() == Severity::Error);
        with_several += usize::from(found.len() > 1);
        match Program::compile("a.ks", &source) {
            Ok(_) => assert!(found.is_empty(), "{source}\n{found:?}"),
            Err(error) => assert!(
                found.iter().any(|it| it.to_string() == error.to_string()),
                "{source}\n{error}\n{found:?}"
            ),
        }
    }
    assert!(with_several > 500, "{with_several}");
}
