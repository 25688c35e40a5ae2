//! Saving and loading a whole scene.

mod life;
mod refusals;
mod routines;
mod support;
mod updates;
