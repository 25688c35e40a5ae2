//! The runtime knows nothing of what is built on it.

use std::fs;
use std::path::Path;

const ABOVE: [&str; 4] = ["durable", "inspect", "machine", "waits"];

/// The layers above that `source` names in a path or an import, and `serde` if it mentions that.
fn trespasses(source: &str) -> Vec<&'static str> {
    let code: String =
        source.lines().flat_map(|it| [it.split("//").next().unwrap(), "\n"]).collect();
    let words = |text: &str| -> Vec<String> {
        text.split(|it: char| !it.is_alphanumeric() && it != '_').map(str::to_owned).collect()
    };
    let imports = code.split("use ").skip(1).flat_map(|it| words(it.split(';').next().unwrap()));
    let roots = ["crate::", "super::"].into_iter().flat_map(|root| code.split(root).skip(1));
    let named: Vec<_> = imports.chain(roots.map(|path| words(path).swap_remove(0))).collect();
    let layers = ABOVE.into_iter().filter(|&layer| named.iter().any(|name| name == layer));
    layers.chain(code.contains("serde").then_some("serde")).collect()
}

/// Returns how many files it has checked.
fn check(path: &Path) -> usize {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| check(&entry.unwrap().path())).sum();
    }
    assert_eq!(trespasses(&fs::read_to_string(path).unwrap()), [""; 0], "{}", path.display());
    1
}

#[test]
fn the_runtime_names_no_layer_above_it_and_has_no_serde_gates() {
    assert!(check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/runtime")) > 10);
}

#[test]
fn each_way_to_name_a_layer_is_found() {
    assert_eq!(trespasses("use crate::{\n    Handle,\n    waits::Gate,\n};"), ["waits"]);
    assert_eq!(trespasses("fn f(_: crate::machine::Error) {}"), ["machine"]);
    assert_eq!(trespasses("super::super::durable::load();"), ["durable"]);
    assert_eq!(trespasses("#[cfg(any(test, feature = \"serde\"))]"), ["serde"]);
    assert_eq!(trespasses("let waits = it.machine; // crate::inspect"), [""; 0]);
}
