//! Saving and loading a whole scene.

mod clip_updates;
mod clips;
mod input;
mod life;
mod random_clips;
#[cfg(feature = "physics")]
mod physics;
mod refusals;
mod rendering;
mod routines;
mod support;
mod updates;
