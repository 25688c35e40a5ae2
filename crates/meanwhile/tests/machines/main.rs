//! Machines, triggers and inspection, each checked against a whole trace of events.

mod boss;
mod building;
mod calm;
mod changing;
mod coroutines;
mod data;
mod declared;
mod dump;
mod ending;
mod events;
mod harness;
mod holding;
mod interludes;
mod mermaid;
mod nesting;
mod panics;
mod pushing;
mod queues;
mod random;
mod regions;
mod renewing;
#[cfg(feature = "serde")]
mod saving;
mod statechart;
mod support;
#[cfg(feature = "tracing")]
mod timeline;
mod triggers;
