//! Finding the scheduler that is being driven, and lending its world.

use std::any::TypeId;
use std::cell::Cell;
use std::hint::cold_path;
use std::ptr::{self, NonNull};

use crate::runtime::Runtime;

/// Whether the world can be lent, in one word, so that the usual loan costs one comparison.
#[derive(Clone, Copy, PartialEq)]
struct Latch(*const TypeId);

impl Latch {
    /// The world is on loan, or there is none.
    const LENT: Self = Self(ptr::null());
    /// The same, and commands may be queued.
    const LENT_BUSY: Self = Self(ptr::without_provenance(1));
    /// The world is free, but commands may be queued and its type must be checked.
    const FREE_BUSY: Self = Self(ptr::without_provenance(2));

    /// The world is a free `W`, and nothing is queued. One type may have several addresses, which
    /// costs only a slower loan. Two types never share one, as their ids differ.
    #[inline(always)]
    fn free<W: 'static>() -> Self {
        Self(const { &TypeId::of::<W>() })
    }

    #[inline(always)]
    fn is_free(self) -> bool {
        self != Self::LENT && self != Self::LENT_BUSY
    }

    #[inline(always)]
    fn busy(self) -> Self {
        if self.is_free() { Self::FREE_BUSY } else { Self::LENT_BUSY }
    }
}

/// The innermost scheduler that is being driven on this thread.
struct Active {
    runtime: Cell<*const Runtime>,
    world: Cell<*mut ()>,
    latch: Cell<Latch>,
}

thread_local! {
    static ACTIVE: Active = const {
        Active {
            runtime: Cell::new(ptr::null()),
            world: Cell::new(ptr::null_mut()),
            latch: Cell::new(Latch::LENT),
        }
    };
}

/// `with` is compiled apart from its callers, and often leaves a call behind. `try_with` is inlined.
#[inline(always)]
fn on_this_thread<R>(f: impl FnOnce(&Active) -> R) -> R {
    ACTIVE.try_with(f).expect("it has no destructor")
}

#[inline(always)]
fn active_runtime() -> *const Runtime {
    on_this_thread(|active| active.runtime.get())
}

#[inline(always)]
fn latch() -> Latch {
    on_this_thread(|active| active.latch.get())
}

#[inline(always)]
fn set_latch(latch: Latch) {
    on_this_thread(|active| active.latch.set(latch));
}

/// Makes `runtime` the one that [`with_active`] finds, and offers `world`, for the length of `f`.
#[inline(always)]
pub(crate) fn activate<W: 'static, R>(
    runtime: &Runtime,
    world: Option<&mut W>,
    f: impl FnOnce() -> R,
) -> R {
    /// The scheduler in whose coroutine this one is driven. There seldom is one.
    struct Outer(Option<(NonNull<Runtime>, *mut (), Latch)>);
    impl Drop for Outer {
        #[inline(always)]
        fn drop(&mut self) {
            on_this_thread(|active| match self.0 {
                None => {
                    active.runtime.set(ptr::null());
                    active.latch.set(Latch::LENT);
                }
                Some((runtime, world, latch)) => {
                    cold_path();
                    active.runtime.set(runtime.as_ptr());
                    active.world.set(world);
                    active.latch.set(latch.busy());
                }
            });
        }
    }
    assert!(world.is_none() || runtime.lends::<W>());
    let mut outer = Outer(None);
    on_this_thread(|active| {
        if let Some(runtime) = NonNull::new(active.runtime.get().cast_mut()) {
            cold_path();
            outer.0 = Some((runtime, active.world.get(), active.latch.get()));
        }
        active.runtime.set(runtime);
        match world {
            Some(world) => {
                active.world.set(ptr::from_mut(world).cast());
                let is_busy = runtime.has_commands();
                active.latch.set(if is_busy { Latch::FREE_BUSY } else { Latch::free::<W>() });
            }
            None => active.latch.set(Latch::LENT),
        }
    });
    f()
}

/// Calls `f` with the innermost runtime that is being driven on this thread.
#[inline(always)]
pub(crate) fn with_active<R>(f: impl FnOnce(Option<&Runtime>) -> R) -> R {
    // SAFETY: the pointer is null, or was set by an `activate` further up this stack, which borrows
    // the runtime until after `f` has returned. `R` cannot name the reference's lifetime.
    f(unsafe { active_runtime().as_ref() })
}

/// Has the active runtime a world that is not on loan?
#[inline(always)]
pub(crate) fn is_world_free() -> bool {
    latch().is_free()
}

/// Tells [`lend`] that a command has been queued.
#[inline]
pub(crate) fn note_command() {
    set_latch(latch().busy());
}

/// Calls `f` with the world, unless it is absent, on loan, or of another type. Queued commands apply
/// before and after.
#[inline(always)]
pub(crate) fn lend<W: 'static, R>(f: impl FnOnce(&mut W) -> R) -> Option<R> {
    #[cold]
    #[inline(never)]
    fn settle() {
        with_active(|active| {
            active.inspect(|it| it.settle_if_able()).map(Runtime::unwind_if_closed)
        });
    }
    #[cold]
    #[inline(never)]
    fn settle_and_seize<W: 'static>() -> Latch {
        settle();
        if seize::<W>() { Latch::free::<W>() } else { Latch::LENT }
    }
    let mut free = Latch::free::<W>();
    if latch() != free {
        cold_path();
        // Handing the value back spares the caller a register that would have to survive the call.
        free = settle_and_seize::<W>();
        if free == Latch::LENT {
            return None;
        }
    } else {
        set_latch(Latch::LENT);
    }
    let loan = Loan;
    // SAFETY: the latch was free for a `W`, and we have just set it to lent.
    let result = f(unsafe { seized() });
    if latch() == Latch::LENT {
        std::mem::forget(loan);
        set_latch(free);
    } else {
        cold_path();
        drop(loan);
        settle();
    }
    Some(result)
}

/// Like [`lend`], but leaves commands queued.
pub(crate) fn lend_to_cleanup<W: 'static>(f: impl FnOnce(&mut W)) {
    if seize::<W>() {
        let _loan = Loan;
        // SAFETY: `seize` has just succeeded.
        f(unsafe { seized() });
    }
}

/// Frees the world, on return and on unwinding.
struct Loan;

impl Drop for Loan {
    #[inline(always)]
    fn drop(&mut self) {
        set_latch(Latch::FREE_BUSY);
    }
}

/// Marks the world as lent, if it is a free `W`.
fn seize<W: 'static>() -> bool {
    with_active(|active| {
        let runtime = active.filter(|runtime| is_world_free() && runtime.lends::<W>())?;
        set_latch(if runtime.has_commands() { Latch::LENT_BUSY } else { Latch::LENT });
        Some(())
    })
    .is_some()
}

/// # Safety
/// The caller has turned the latch from free for a `W` to lent, and lets go of the reference before
/// it frees the latch. An `activate` further up the stack then holds the `&mut W` behind the pointer
/// without touching it, and this is the only reference made from that.
#[inline(always)]
unsafe fn seized<'a, W>() -> &'a mut W {
    // SAFETY: see above.
    unsafe { &mut *on_this_thread(|active| active.world.get()).cast::<W>() }
}
