//! Objects, their behaviours' lives and the order of a frame, against whole traces.

mod activity;
mod application;
mod bad_input;
mod below;
mod coroutines;
mod cost;
mod depth;
mod destruction;
mod exact_clips;
mod levels;
mod me;
mod names;
mod order;
mod pace;
mod panics;
mod random;
mod reentry;
mod sending;
mod skips;
mod starting_now;
mod support;
mod timing;
mod transforms;
mod waking;
