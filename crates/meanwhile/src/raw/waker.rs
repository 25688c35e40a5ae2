//! A waker that lives on the stack, and allocates only if it is cloned.

use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, RawWaker, RawWakerVTable, Waker};

use crate::Handle;
use crate::runtime::{Inbox, WideArm};

/// What a borrowed waker points at. Other threads may read it through a shared `&Waker`.
pub(crate) struct Seed<'a> {
    task: AtomicU64,
    inbox: &'a Arc<Inbox>,
}

impl Seed<'_> {
    /// Says whose waker it is. One waker serves a whole batch of polls in turn.
    #[inline(always)]
    pub(crate) fn aim_at(&self, task: Handle) {
        self.task.store(task.to_bits(), Ordering::Relaxed);
    }

    /// Only foreign futures clone or wake a coroutine's waker.
    fn note_use(&self) {
        super::with_active(|active| {
            let runtime = active.filter(|it| it.current() == self.task())?;
            runtime.arms.wide_arm().inspect(WideArm::mark_foreign);
            runtime.extension.get().map(|it| it.note_foreign_wait(runtime))
        });
    }

    fn task(&self) -> Handle {
        Handle::from_bits(self.task.load(Ordering::Relaxed))
    }
}

const _: () = {
    const fn is_sync<T: Sync>() {}
    is_sync::<Seed<'_>>();
};

// A borrowed waker is never owned by anyone else, so it is never consumed or dropped.
static BORROWED: RawWakerVTable = RawWakerVTable::new(clone_seed, wake_seed, wake_seed, |_| {});

unsafe fn clone_seed(data: *const ()) -> RawWaker {
    // SAFETY: only `with_waker` uses this vtable, and its seed outlives every use of its waker.
    let seed = unsafe { &*data.cast::<Seed<'_>>() };
    seed.note_use();
    // The clone owns its data and has a vtable of its own, so it may outlive the seed.
    let owned = ManuallyDrop::new(seed.inbox.waker(seed.task()));
    RawWaker::new(owned.data(), owned.vtable())
}

unsafe fn wake_seed(data: *const ()) {
    // SAFETY: as in `clone_seed`.
    let seed = unsafe { &*data.cast::<Seed<'_>>() };
    seed.note_use();
    seed.inbox.post(seed.task());
}

/// Calls `f` with a waker that allocates only if it is cloned.
#[inline(always)]
pub(crate) fn with_waker<R>(
    inbox: &Arc<Inbox>,
    f: impl FnOnce(&Seed<'_>, &mut Context<'_>) -> R,
) -> R {
    let seed = Seed { task: AtomicU64::new(0), inbox };
    // SAFETY: the vtable's functions only read the seed, which is `Sync`. `f` gets the waker by a
    // reference that it cannot keep, and clones do not point at the seed.
    let waker = ManuallyDrop::new(unsafe { Waker::new(ptr::from_ref(&seed).cast(), &BORROWED) });
    f(&seed, &mut Context::from_waker(&waker))
}

/// Is this the running coroutine's own waker, rather than a foreign combinator's?
#[inline(always)]
pub(crate) fn is_borrowed(waker: &Waker) -> bool {
    ptr::eq(waker.vtable(), &BORROWED)
}
