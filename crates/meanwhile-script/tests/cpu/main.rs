//! The compiler and the CPU, through whole programs.

mod cases;
mod differential;
mod errors;
mod evaluation;
mod hosting;
mod limits;
mod memory;
mod programs;
#[path = "../recorded/mod.rs"]
mod recorded;
mod rig;
mod scopes;
mod statements;
mod triggers;
