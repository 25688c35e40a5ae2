//! The inspector as its page meets it: over HTTP on loopback, with the test running the game's frames.

#[cfg(feature = "bevy")]
mod bevy;
mod client;
mod commands;
mod recordings;
mod refusals;
mod rewinding;
mod serving;
