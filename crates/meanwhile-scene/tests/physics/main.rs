//! Bodies, colliders, contacts and ray casts, through the public API.
#![cfg(feature = "physics")]

mod bad_input;
mod bodies;
mod collisions;
mod contacts;
mod exits;
mod hierarchy;
mod locks;
mod ports;
mod poses;
mod random;
mod rays;
mod sleep;
mod support;
