//! Programs whose output was recorded from kOS.

use crate::recorded::{Case, cases, libraries};
use crate::{folder, meanwhile};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../meanwhile-script/tests/cases");

#[test]
fn every_case_prints_and_fails_as_in_kos() {
    let (libraries, mut differences) = (libraries(CASES), Vec::new());
    for Case { name, source, printed, fails_at } in cases(CASES) {
        // Some cases write files.
        let mut files = vec![(&*name, &*source)];
        files.extend(libraries.iter().map(|(path, source)| (&**path, &**source)));
        let outcome = meanwhile(folder(&files), &format!("run {name}"), "");
        let ends_rightly = match fails_at {
            Some(line) => {
                outcome.status == 1 && outcome.stderr.starts_with(&format!("error: {name}:{line}:"))
            }
            None => outcome.status == 0 && outcome.stderr.is_empty(),
        };
        if !ends_rightly || outcome.stdout != printed {
            differences.push(format!("{name}: {outcome:?}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
