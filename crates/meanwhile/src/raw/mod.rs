//! All of the crate's `unsafe`.
//!
//! [`active`] and [`waker`] erase lifetimes, and are sound for the same reason. The pointer is
//! installed by a function that holds the real reference, is removed before that function returns
//! or unwinds, and is handed out only to a closure that cannot keep it. No guard is ever given to a
//! caller, so there is nothing to leak.
//!
//! [`body`] is a smart pointer, and sound on its own.
//!
//! Like all scoped thread-locals, the first two need calls on one thread to return in the order they were
//! made. A library that switches stacks in the middle of a call breaks that, and must not be used so.
#![allow(unsafe_code)]

mod active;
mod body;
mod waker;

pub(crate) use active::{
    activate, is_world_free, lend, lend_to_cleanup, note_command, with_active,
};
pub(crate) use body::{Body, Polling, prefetch};
pub(crate) use waker::{Seed, is_borrowed, with_waker};
