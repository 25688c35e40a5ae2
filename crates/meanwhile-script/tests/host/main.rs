//! The CPU as a game embeds it.

mod coroutine;
mod driving;
mod files;
mod folder;
mod lander;
mod names;
mod panics;
mod rig;
mod terminal;
mod waiting;
