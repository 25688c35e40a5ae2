//! Saves that are loaded by a later release of their game.

mod check;
mod checkpoints;
mod content;
mod cost;
mod damage;
#[path = "../saves/edits.rs"]
mod edits;
mod hooks;
mod machines;
#[path = "../saves/meter.rs"]
mod meter;
mod names;
mod random;
mod restarts;
mod results;
mod steps;
mod support;
