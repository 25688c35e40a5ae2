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

#[cold]
fn changed(machine: &str, what: impl std::fmt::Display) -> Error {
    let message = format!("machine `{machine}` has changed since it was saved: {what}");
    Error::new(ErrorKind::Changed, message)
}
