//! Saving and loading CPUs.

mod cases;
mod detectors;
mod fixture;
mod mutation;
#[path = "../recorded/mod.rs"]
mod recorded;
mod refusals;
mod rig;
mod runner;
mod state;
