//! The game's side: what it offers to scripts, and the CPUs that it runs them on.

mod bridge;
mod convert;
mod coroutine;
mod cpu;
mod function;
mod guard;
mod random;
mod registry;
mod tables;
mod transfer;
mod value;
mod waiting;

pub use convert::FromValue;
pub use coroutine::SharedCpu;
pub use cpu::Cpu;
pub use function::{Argument, Caller, HostFunction, Reply, Rest, Suspension, This};
pub(crate) use guard::guarded;
pub use registry::Host;
pub(crate) use value::Object as HostObject;
pub use value::{Object, Value};
#[cfg(feature = "serde")]
pub(crate) use {
    function::Pending,
    tables::{Function, answer_later},
    waiting::Waiting,
};
