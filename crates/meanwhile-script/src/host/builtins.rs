//! Joins the library and the devices, for the CPU beneath them.

use std::sync::LazyLock;

use crate::cpu::Builtins;
use crate::devices::{self, TerminalAndVolumes};
use crate::library::{self, Library};

static BUILTINS: LazyLock<Builtins> = LazyLock::new(|| {
    Builtins::new(&Library, &TerminalAndVolumes, &[&library::OFFER, &devices::OFFER])
});

pub(crate) fn builtins() -> &'static Builtins {
    &BUILTINS
}

#[test]
fn the_vocabulary_lists_exactly_these_functions_and_knows_what_they_take() {
    use std::collections::BTreeSet;

    use crate::host::Cpu;
    use crate::host::Host;
    use crate::program::Program;
    use crate::vocabulary;

    let names = BTreeSet::from_iter(BUILTINS.names().filter(|it| BUILTINS.function(it).is_some()));
    assert_eq!(names, vocabulary::library_functions().collect());
    assert!(
        BUILTINS
            .names()
            .all(|it| BUILTINS.variable(it).is_none() || vocabulary::variable(it).is_some())
    );
    for (name, given) in names.iter().flat_map(|name| (0..8).map(move |given| (name, given))) {
        let source = format!("set x to {name}({}).", vec!["1"; given].join(", "));
        let mut cpu = Cpu::new(&Host::new());
        cpu.start(&mut (), &Program::compile("test.ks", &source).unwrap(), &[]).unwrap();
        let is_refused = cpu.tick(&mut (), 0.02).is_err_and(|it| it.message().contains("` takes "));
        let is_allowed = vocabulary::function(name).unwrap().arity.allows(given);
        assert_eq!(
            is_refused,
            !is_allowed || *name == "pidloop" && matches!(given, 2 | 4),
            "{source}"
        );
    }
}
