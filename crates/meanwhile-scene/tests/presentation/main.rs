//! Cameras, the GUI, input and animation, as whole traces.

mod blending;
mod cameras;
mod clips;
mod components;
mod culling;
mod events;
mod fields;
mod gui;
mod input;
mod mischief;
#[cfg(feature = "physics")]
mod pointer;
mod rig;
mod views;
mod visibility;
