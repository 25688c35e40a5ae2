//! All of the crate's `unsafe`.
//!
//! [`active`] and [`waker`] erase lifetimes, and are sound for the same reason. The pointer is
//! installed by a function that holds the real reference, is removed before that function returns
//! or unwinds, and is handed out only to a closure that cannot keep it. No guard is ever given to a
//! caller, so there is nothing to leak.
//!
//! Like all scoped thread-locals, this needs calls on one thread to return in the order they were
//! made. A library that switches stacks in the middle of a call breaks that, and must not be used so.
//!
//! The rest is for speed alone: [`boxes`] reuses memory, [`shelf`] lends bodies where they lie,
//! [`switch`] calls without a vtable, and [`prefetch`] is a hint to the cache.
#![allow(unsafe_code)]

mod active;
mod boxes;
mod shelf;
mod switch;
mod waker;

pub(crate) use active::{
    activate, is_world_free, lend, lend_to_cleanup, note_command, with_active,
};
pub(crate) use boxes::Boxes;
pub(crate) use shelf::Shelf;
pub(crate) use switch::{Method, Switch};
#[cfg(feature = "serde")]
pub(crate) use waker::replace_waker_user;
pub(crate) use waker::{Seed, is_borrowed, with_waker};

/// Asks the processor to start loading `value`. It changes nothing but timing.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The same for all of a large `value`, up to a kilobyte. Its misses then overlap.
#[inline(always)]
pub(crate) fn prefetch_if_large<T: ?Sized>(value: &T) {
    let (start, size) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    if size > 256 {
        (0..size.min(1024)).step_by(64).for_each(|at| prefetch(start.wrapping_add(at)));
    }
}
