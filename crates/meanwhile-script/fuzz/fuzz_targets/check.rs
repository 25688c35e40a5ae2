//! On any bytes, the checker has errors exactly when the compiler has one, and that is among them.
#![no_main]

use meanwhile_script::{Checker, MemoryVolume, Program, Severity, Volume};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let (mut checker, mut archive) = (Checker::new(), MemoryVolume::new());
    archive.write("lib/a.ks", source).unwrap();
    checker.set_archive(archive);
    checker.add("fuzz.ks", source);
    let mut found = checker.finish();
    assert!(found.is_sorted_by_key(|it| (it.line(), it.column())));
    found.retain(|it| it.severity() == Severity::Error);
    match Program::compile("fuzz.ks", source) {
        Ok(_) => assert!(found.is_empty(), "{found:?}"),
        Err(error) => {
            assert!(found.iter().any(|it| it.to_string() == error.to_string()), "{error}")
        }
    }
});
