//! The game's side: what it offers to scripts, and the CPUs that it runs them on.

mod bridge;
mod builtins;
mod convert;
mod coroutine;
mod cpu;
mod function;
mod random;
mod registry;
mod tables;
mod transfer;
mod value;
mod waiting;

#[cfg(feature = "serde")]
pub(crate) use builtins::builtins;
pub use convert::FromValue;
pub use coroutine::SharedCpu;
pub use cpu::Cpu;
pub use function::{Argument, Caller, HostFunction, Reply, Rest, Suspension, This};
pub use registry::Host;
pub use value::Value;

pub use crate::memory::HostObject as Object;
#[cfg(feature = "serde")]
pub(crate) use {
    tables::{Codec, Function, answer_later},
    waiting::Waiting,
};
