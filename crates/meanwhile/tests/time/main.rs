//! The rules of docs/time.md.

#[macro_use]
mod support;

mod engines;
mod exact;
mod fixed;
mod grace;
mod guards;
mod limits;
mod moving;
mod random;
mod skipping;
mod tweens;
