//! Saves, loads and rollback of durable coroutines.

mod changes;
mod check;
mod checkpoints;
mod damage;
mod edits;
mod envelope;
mod format_1;
mod formats;
mod loading;
#[cfg(feature = "tracing")]
mod logging;
mod meter;
mod owners;
mod plain;
mod random;
mod repeated;
mod scopes;
mod structure;
mod support;
mod unsavable;
mod waits;
