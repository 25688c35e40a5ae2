//! Saving and loading machines.
//!
//! [`writing`] and [`reading`] deal with what every machine has. [`by_hand`] and [`in_scope`] add what
//! their hosts need.

mod by_hand;
mod in_scope;
mod loading;
mod names;
mod reading;
mod saved_progress;
mod states;
mod values;
mod writing;

pub use by_hand::SavedMachine;
pub(super) use in_scope::{RegisteredMachine, save_machine};
pub(super) use loading::load_machine;
pub use states::DurableMachine;

use crate::durable::encoding::{Error, ErrorKind};

#[cold]
fn changed(machine: &str, what: impl std::fmt::Display) -> Error {
    let message = format!("machine `{machine}` has changed since it was saved: {what}");
    Error::new(ErrorKind::Changed, message)
}
