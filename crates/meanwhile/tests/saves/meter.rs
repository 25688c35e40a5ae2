//! Counts of memory and of printed panics. They are kept for each thread, since tests run side by side.

#![allow(unsafe_code, reason = "an allocator can only be replaced through an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Once;

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static TOTAL: Cell<usize> = const { Cell::new(0) };
    static PANICS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to `System` unchanged. The counters are constant-initialised and have
// no destructor, so using them neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.set(LIVE.get() + layout.size().cast_signed());
        TOTAL.set(TOTAL.get() + layout.size());
        PEAK.set(PEAK.get().max(LIVE.get()));
        // SAFETY: the caller keeps the same contract that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.set(LIVE.get() - layout.size().cast_signed());
        // SAFETY: `alloc` got this block from `System`, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Also gives the most bytes that `f` held at once.
pub(crate) fn peak_memory<R>(f: impl FnOnce() -> R) -> (R, usize) {
    let before = LIVE.get();
    PEAK.set(before);
    (f(), (PEAK.get() - before).cast_unsigned())
}

/// All the bytes that `f` asked for, whether or not it gave them back.
#[allow(dead_code, reason = "not every test program that shares this file needs it")]
pub(crate) fn allocated(f: impl FnOnce()) -> usize {
    let before = TOTAL.get();
    f();
    TOTAL.get() - before
}

/// Also gives how many panic messages `f` printed.
pub(crate) fn count_panics<R>(f: impl FnOnce() -> R) -> (R, usize) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICS.set(PANICS.get() + 1);
            print(panic);
        }));
    });
    let before = PANICS.get();
    (f(), PANICS.get() - before)
}
