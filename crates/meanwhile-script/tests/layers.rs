//! Imports point one way.

use std::fs;
use std::path::Path;

/// Each may use only those before it.
const LAYERS: &str = "guard limits source text vocabulary error ports \
    syntax compiler program memory cpu library devices host saved check";

fn visit(path: &Path, layer: usize, wrong: &mut Vec<String>) {
    if path.is_dir() {
        let inside = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        return inside.filter(|it| !it.ends_with("tests")).for_each(|it| visit(&it, layer, wrong));
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().take_while(|line| !matches!(*line, "#[test]" | "mod tests {"));
    for line in code.filter(|line| !line.trim_start().starts_with("//")) {
        for used in line.split("crate::").skip(1) {
            let names = match used.strip_prefix('{') {
                Some(list) => Vec::from_iter(list.trim_end_matches("};").split(", ")),
                None => Vec::from_iter(used.split([':', ';', ')']).next()),
            };
            if !names.iter().all(|name| LAYERS.split(' ').take(layer + 1).any(|it| it == *name)) {
                wrong.push(format!("{}: {line}", path.display()));
            }
        }
    }
}

#[test]
fn no_layer_uses_one_above_it() {
    let mut wrong = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        if !path.ends_with("lib.rs") {
            let layer = LAYERS.split(' ').position(|it| Some(it.as_ref()) == path.file_stem());
            visit(&path, layer.expect("every module has its place"), &mut wrong);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
