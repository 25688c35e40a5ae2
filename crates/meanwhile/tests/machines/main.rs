//! Machines, triggers and inspection, each checked against a whole trace of events.

mod boss;
mod building;
mod calm;
mod changing;
mod coroutines;
mod declared;
mod dump;
mod ending;
mod harness;
mod holding;
mod interludes;
mod mermaid;
mod nesting;
mod panics;
mod pushing;
mod queues;
mod random;
#[cfg(feature = "serde")]
mod saving;
mod support;
#[cfg(feature = "tracing")]
mod timeline;
mod triggers;
