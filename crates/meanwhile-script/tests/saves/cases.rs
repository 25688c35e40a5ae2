//! The programs recorded from kOS, saved and loaded at every tick.

use meanwhile_script::{Host, Limits, MemoryVolume, Program, Volume};

use crate::recorded::{Case, cases, libraries};
use crate::rig::{Rig, play_reloading};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

#[test]
fn every_case_prints_and_fails_as_in_kos() {
    let libraries = libraries(CASES);
    for Case { name, source, printed, fails_at } in cases(CASES) {
        println!("{name}");
        let (log, ended) = match Program::compile(&name, source) {
            Err(error) => (Vec::new(), Err(error)),
            Ok(program) => play_reloading(|| {
                let mut volume = MemoryVolume::new();
                for (path, source) in &libraries {
                    volume.write(path, source.as_bytes()).unwrap();
                }
                let mut rig =
                    Rig::new(&Host::new(), Limits::default(), &[volume, MemoryVolume::new()]);
                rig.cpu.start(&mut rig.log, &program, &[]).unwrap();
                rig
            }),
        };
        assert_eq!(log, Vec::from_iter(printed.lines()), "{name}");
        let blamed = ended.as_ref().err().map(|error| error.line());
        assert_eq!(blamed, fails_at.map(Some), "{name}: {ended:?}");
    }
}
