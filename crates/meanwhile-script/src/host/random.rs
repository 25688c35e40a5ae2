//! Once the host has seeded it, `random()` draws on one of the library's named sequences.

use crate::cpu::{Context, Outcome};
use crate::memory::Value;

/// A key that no script has cause to use.
const KEY: &str = "\0host";

pub(super) fn seed(cx: &mut Context<'_>, seed: i32) -> Outcome {
    let arguments = [cx.heap.text(KEY), Value::Number(seed.into())];
    cx.system.builtins.function("randomseed").expect("the library has it")(cx, &arguments)
}

pub(super) fn next(cx: &mut Context<'_>) -> Outcome {
    let arguments = [cx.heap.text(KEY)];
    cx.system.builtins.function("random").expect("the library has it")(cx, &arguments)
}
