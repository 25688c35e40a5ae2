//! The programs recorded from kOS, with a collection at every allocation.

use meanwhile_script::{MemoryVolume, Program};

use crate::recorded::{Case, cases, libraries};
use crate::rig::Rig;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

#[test]
fn every_case_prints_and_fails_as_in_kos() {
    let libraries = libraries(CASES);
    for Case { name, source, printed, fails_at } in cases(CASES) {
        let mut rig = libraries.iter().fold(Rig::new(), |rig, (path, it)| rig.with_file(path, it));
        rig.cpu.add_volume("", MemoryVolume::new());
        let mut output = String::new();
        let ended = Program::compile(&name, source)
            .and_then(|program| rig.cpu.start(&mut (), &program, &[]))
            .and_then(|()| rig.finish(|_, line| output.extend([line, "\n"])));
        assert_eq!(output, printed, "{name}");
        let blamed = ended.as_ref().err().map(|error| error.line());
        assert_eq!(blamed, fails_at.map(Some), "{name}: {ended:?}");
    }
}
