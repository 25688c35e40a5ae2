//! The least waits that let another executor run the same bodies: no scopes, order, dump or
//! contained panics.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::pin::pin;
use std::task::{Poll, Waker};

use meanwhile::Winner;

use super::world::{STEP, World, frames};

thread_local! {
    // Empty between frames. With no destructor, reaching it takes no check.
    static WORLD: RefCell<ManuallyDrop<World>> =
        const { RefCell::new(ManuallyDrop::new(Vec::new())) };
    static NOW: Cell<u32> = const { Cell::new(0) };
}

#[inline]
fn with_world<R>(f: impl FnOnce(&mut World) -> R) -> R {
    WORLD.with_borrow_mut(|world| f(world))
}

/// Lets the bodies that `run` polls see the world and the frame's number.
pub fn lend(world: &mut World, now: u32, run: impl FnOnce()) {
    NOW.set(now);
    with_world(|lent| mem::swap(lent, world));
    run();
    with_world(|lent| mem::swap(lent, world));
}

/// How a pending wait gets its executor to poll it again.
pub trait Wake: 'static {
    fn next_frame(waker: &Waker);
    /// Called at every poll of a sleep that ends in frame `end`.
    fn at(end: u32, is_first_poll: bool, waker: &Waker);
}

pub struct Deferred<F: FnOnce(&mut World)>(Option<F>);

impl<F: FnOnce(&mut World)> Drop for Deferred<F> {
    fn drop(&mut self) {
        // No world is lent while an executor is dropped.
        with_world(|world| self.0.take().filter(|_| !world.is_empty()).map(|f| f(world)));
    }
}

/// Stands in for `Co`.
pub struct Waits<E>(PhantomData<fn() -> E>);

impl<E> Clone for Waits<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Waits<E> {}

impl<E: Wake> Waits<E> {
    pub const CO: Self = Self(PhantomData);

    pub fn with<R>(self, f: impl FnOnce(&mut World) -> R) -> R {
        with_world(f)
    }

    pub fn defer<F: FnOnce(&mut World)>(self, f: F) -> Deferred<F> {
        Deferred(Some(f))
    }

    pub fn next_frame(self) -> impl Future<Output = ()> {
        let began = NOW.get();
        poll_fn(move |cx| Self::ready_if(NOW.get() > began, cx.waker()))
    }

    pub fn sleep(self, seconds: f32) -> impl Future<Output = ()> {
        let (end, mut is_first_poll) = (NOW.get() + frames(seconds), true);
        poll_fn(move |cx| {
            if NOW.get() >= end {
                return Poll::Ready(());
            }
            E::at(end, mem::take(&mut is_first_poll), cx.waker());
            Poll::Pending
        })
    }

    pub fn until(self, mut holds: impl FnMut(&mut World) -> bool) -> impl Future<Output = ()> {
        poll_fn(move |cx| Self::ready_if(with_world(&mut holds), cx.waker()))
    }

    pub fn tween(
        self,
        seconds: f32,
        ease: impl Fn(f32) -> f32,
        apply: impl Fn(&mut World, f32),
    ) -> impl Future<Output = ()> {
        let began = NOW.get();
        self.until(move |world| {
            let t = (NOW.get() - began) as f32 * STEP / seconds;
            apply(world, ease(t));
            t >= 1.0
        })
    }

    pub async fn race<A: Future, B: Future>(self, (a, b): (A, B)) -> Winner<A::Output, B::Output> {
        let (mut a, mut b) = (pin!(a), pin!(b));
        poll_fn(|cx| match a.as_mut().poll(cx) {
            Poll::Ready(value) => Poll::Ready(Winner::First(value)),
            Poll::Pending => b.as_mut().poll(cx).map(Winner::Second),
        })
        .await
    }

    pub async fn timeout<F: Future>(self, seconds: f32, work: F) -> Option<F::Output> {
        match self.race((work, self.sleep(seconds))).await {
            Winner::First(value) => Some(value),
            _ => None,
        }
    }

    fn ready_if(is_ready: bool, waker: &Waker) -> Poll<()> {
        if is_ready {
            return Poll::Ready(());
        }
        E::next_frame(waker);
        Poll::Pending
    }
}
