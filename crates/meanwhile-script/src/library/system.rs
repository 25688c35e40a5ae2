//! What a script can learn about its CPU, and ask of it.

use super::{Native, Object, STRUCTURE, Suffix, Type, arguments};
use crate::cpu::{Context, Getter, Outcome, Stop};
use crate::memory::Value;

/// The release of kOS that the library follows.
pub(super) const KOS_VERSION: [u8; 4] = [1, 5, 0, 0];

/// The least budget that a script can ask for, as in kOS.
const LEAST_IPU: i64 = 50;

pub(super) static FUNCTIONS: &[(&str, Native)] = &[
    ("droppriority", |_, given| stop("droppriority", given, Stop::DropPriority)),
    ("shutdown", |_, given| stop("shutdown", given, Stop::Shutdown)),
    ("reboot", |_, given| stop("reboot", given, Stop::Reboot)),
];

pub(super) static VARIABLES: &[(&str, Getter)] = &[
    ("opcodesleft", |cx| Ok(Value::Number(cx.system.fuel.max(0) as f64))),
    ("config", |cx| Ok(cx.heap.object(Object::Config))),
    ("version", |cx| Ok(cx.heap.object(Object::Version))),
];

pub(super) static CONFIG: Type = Type {
    name: "Config",
    parent: Some(&STRUCTURE),
    suffixes: &[Suffix::property(
        "ipu",
        |cx, _| Ok(Value::Number(cx.system.limits.instructions_per_tick.into())),
        set_ipu,
    )],
};

pub(super) static VERSION: Type = Type {
    name: "Version",
    parent: Some(&STRUCTURE),
    suffixes: &[
        Suffix::get("major", |_, _| Ok(Value::Number(KOS_VERSION[0].into()))),
        Suffix::get("minor", |_, _| Ok(Value::Number(KOS_VERSION[1].into()))),
        Suffix::get("patch", |_, _| Ok(Value::Number(KOS_VERSION[2].into()))),
        Suffix::get("build", |_, _| Ok(Value::Number(KOS_VERSION[3].into()))),
    ],
};

fn stop(name: &str, given: &[Value], stop: Stop) -> Outcome {
    arguments::count(name, given, 0, 0)?;
    Err(stop)
}

fn set_ipu(cx: &mut Context<'_>, _: Value, ipu: Value) -> Outcome<()> {
    let ipu = arguments::integer(cx, ipu)?.max(LEAST_IPU);
    let most = *cx.system.library.host_ipu.get_or_insert(cx.system.limits.instructions_per_tick);
    cx.system.limits.instructions_per_tick = u32::try_from(ipu).unwrap_or(u32::MAX).min(most);
    Ok(())
}
