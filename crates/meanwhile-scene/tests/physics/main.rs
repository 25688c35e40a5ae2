//! Bodies, colliders, contacts and ray casts, through the public API.
#![cfg(feature = "physics")]

mod bad_input;
mod bodies;
mod changes;
mod characters;
mod collisions;
mod contacts;
mod exits;
mod hierarchy;
mod joints;
mod locks;
mod meshes;
mod platforms;
mod ports;
mod poses;
mod queries;
mod random;
mod rays;
mod sleep;
mod support;
