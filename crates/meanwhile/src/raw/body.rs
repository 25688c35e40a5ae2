//! A coroutine's future, which its slot and the lanes of its waits share.
//!
//! It is a pinned `Rc<RefCell<dyn Future>>` in a third of the room, as there may be a million.

use std::cell::{Cell, UnsafeCell};
use std::mem::ManuallyDrop;
use std::pin::Pin;
use std::ptr::NonNull;
use std::task::{Context, Poll};

/// Clones are the same future. It is dropped when it ends, is [cleared](Self::clear), or has no holder.
pub(crate) struct Body(NonNull<Header>);

struct Header {
    /// `None` while the future is being polled or dropped.
    ops: Cell<Option<&'static Ops>>,
    holders: Cell<u32>,
    edition: Cell<u32>,
}

#[repr(C)]
struct Boxed<F> {
    header: Header,
    future: UnsafeCell<ManuallyDrop<F>>,
}

/// Each must be given a live `Boxed` of the type that it was made for, and these ops taken out of it.
struct Ops {
    poll: unsafe fn(NonNull<Header>, &mut Context<'_>) -> Poll<()>,
    clear: unsafe fn(NonNull<Header>),
    free: unsafe fn(NonNull<Header>),
}

/// Gives a header its ops back, on return and on unwinding.
struct PutBack<'a>(&'a Header, &'static Ops);

impl Drop for PutBack<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.ops.set(Some(self.1));
    }
}

impl<F: Future<Output = ()> + 'static> Boxed<F> {
    const LIVE: &'static Ops = &Ops { poll: Self::poll, clear: Self::clear, free: Self::free };

    const SPENT: &'static Ops = &Ops {
        poll: |this, _| {
            // SAFETY: the caller's promises are passed on.
            unsafe { (Self::SPENT.clear)(this) };
            Poll::Ready(())
        },
        // SAFETY: the header is live.
        clear: |this| unsafe { this.as_ref() }.ops.set(Some(Self::SPENT)),
        free: Self::free,
    };

    unsafe fn poll(this: NonNull<Header>, cx: &mut Context<'_>) -> Poll<()> {
        // SAFETY: see `Ops`.
        let boxed = unsafe { this.cast::<Self>().as_ref() };
        let put_back = PutBack(&boxed.header, Self::LIVE);
        // SAFETY: with the ops taken, nothing else reaches the future. It is dropped where it is.
        let poll = unsafe { Pin::new_unchecked(&mut **boxed.future.get()) }.poll(cx);
        if poll.is_ready() {
            std::mem::forget(put_back);
            // SAFETY: the ops are still taken.
            unsafe { Self::clear(this) };
        }
        poll
    }

    #[inline(never)]
    unsafe fn clear(this: NonNull<Header>) {
        // SAFETY: see `Ops`.
        let boxed = unsafe { this.cast::<Self>().as_ref() };
        let _put_back = PutBack(&boxed.header, Self::SPENT);
        // SAFETY: as in `poll`, and the spent ops never touch the future.
        unsafe { ManuallyDrop::drop(&mut *boxed.future.get()) }
    }

    unsafe fn free(this: NonNull<Header>) {
        // SAFETY: `Body::new` leaked this box.
        drop(unsafe { Box::from_raw(this.cast::<Self>().as_ptr()) });
    }
}

impl Body {
    #[inline(always)]
    pub(crate) fn new<F: Future<Output = ()> + 'static>(future: F) -> Self {
        let ops = Cell::new(Some(Boxed::<F>::LIVE));
        let header = Header { ops, holders: Cell::new(1), edition: Cell::new(0) };
        let boxed = Box::new(Boxed { header, future: ManuallyDrop::new(future).into() });
        Self(NonNull::from(Box::leak(boxed)).cast())
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: it is freed only when the last holder is dropped.
        unsafe { self.0.as_ref() }
    }

    /// `None` if it is being polled already.
    #[inline(always)]
    pub(crate) fn begin_poll(&self) -> Option<Polling> {
        self.header().ops.take().map(|ops| Polling(self.0, ops))
    }

    /// Does nothing if it is being polled already.
    #[inline(always)]
    pub(crate) fn poll(&self, cx: &mut Context<'_>) -> Poll<()> {
        self.begin_poll().map_or(Poll::Pending, |it| it.poll(cx))
    }

    /// Drops the future, unless it is being polled.
    #[inline]
    pub(crate) fn clear(&self) {
        if let Some(ops) = self.header().ops.take() {
            // SAFETY: as in `poll`.
            unsafe { (ops.clear)(self.0) }
        }
    }

    #[inline(always)]
    pub(crate) fn is_on_stack(&self) -> bool {
        self.header().ops.get().is_none()
    }

    /// A number that its holders share, and that this module gives no meaning to.
    #[inline(always)]
    pub(crate) fn edition(&self) -> &Cell<u32> {
        &self.header().edition
    }

    /// Has the processor fetch its start, since it is about to be polled.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(self.0.as_ptr());
        prefetch(self.0.as_ptr().wrapping_byte_add(64));
    }

    #[inline(never)]
    fn free(&mut self) {
        self.clear();
        if let Some(ops) = self.header().ops.take() {
            // SAFETY: as in `poll`, and this was the last holder.
            unsafe { (ops.free)(self.0) }
        }
    }
}

impl Clone for Body {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.header().holders.update(|holders| holders.strict_add(1));
        Self(self.0)
    }
}

impl Drop for Body {
    #[inline(always)]
    fn drop(&mut self) {
        match self.header().holders.get() {
            1 => self.free(),
            holders => self.header().holders.set(holders - 1),
        }
    }
}

/// The right to poll a body once, which borrows nothing. Until that poll ends, the body counts as being polled.
///
/// It has the body's ops, without which the body cannot be freed: one that loses its last holder meanwhile is leaked.
#[must_use]
pub(crate) struct Polling(NonNull<Header>, &'static Ops);

impl Polling {
    #[inline(always)]
    pub(crate) fn poll(self, cx: &mut Context<'_>) -> Poll<()> {
        // SAFETY: these are its own ops, and they are taken.
        unsafe { (self.1.poll)(self.0, cx) }
    }
}

#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is a hint, which any address may be given.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}
