//! Saving and loading machines.
//!
//! [`writing`] and [`reading`] deal with what every machine has. [`by_hand`] and [`in_scope`] add what
//! their hosts need.

mod by_hand;
mod durable;
mod in_scope;
mod reading;
mod writing;

pub use by_hand::SavedMachine;
pub use durable::DurableMachine;

use crate::save::{Error, ErrorKind};

// All these numbers are part of the format.

mod machine_bit {
    pub(super) const ENDED: u8 = 1;
    pub(super) const STIRRED: u8 = 2;
    pub(super) const HAS_HISTORY: u8 = 4;
    /// Changes, events or delayed transitions.
    pub(super) const HAS_QUEUES: u8 = 8;
}

mod entry_bit {
    pub(super) const PUSHED: u8 = 1;
    pub(super) const READY: u8 = 2;
    pub(super) const LAUNCHED: u8 = 4;
    pub(super) const COVERED: u8 = 8;
    pub(super) const HAS_HELD: u8 = 0x10;
    pub(super) const HAS_WISH: u8 = 0x20;
    pub(super) const IS_MACHINE: u8 = 0x40;
}

mod action {
    pub(super) const TO: u8 = 0;
    pub(super) const PUSH: u8 = 1;
    pub(super) const POP: u8 = 2;
    pub(super) const FINISH: u8 = 3;
    pub(super) const FORCED: u8 = 4;
}

#[cold]
fn changed(machine: &str, what: impl std::fmt::Display) -> Error {
    let message = format!("machine `{machine}` has changed since it was saved: {what}");
    Error::new(ErrorKind::Changed, message)
}
