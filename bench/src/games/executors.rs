//! The bare loop, cosync and async-executor, each as a game would drive it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::Pin;
use std::task::{Context, Waker};

use async_executor::LocalExecutor;

use super::waits::Wake;

pub trait Executor: Wake + Default {
    /// The next `run` polls it first.
    fn spawn(&mut self, body: impl Future<Output = ()> + Send + 'static);
    fn run(&mut self, now: u32);
}

/// The least that can run `async` code: it polls every future in every frame.
#[derive(Default)]
pub struct BareLoop(Vec<Pin<Box<dyn Future<Output = ()>>>>);

impl Wake for BareLoop {
    fn next_frame(_: &Waker) {}

    fn at(_: u32, _: bool, _: &Waker) {}
}

impl Executor for BareLoop {
    fn spawn(&mut self, body: impl Future<Output = ()> + Send + 'static) {
        self.0.push(Box::pin(body));
    }

    fn run(&mut self, _: u32) {
        let cx = &mut Context::from_waker(Waker::noop());
        self.0.retain_mut(|body| body.as_mut().poll(cx).is_pending());
    }
}

/// Its waits wake themselves in every tick, as its own `sleep_ticks` does.
#[derive(Default)]
pub struct Cosync(cosync::Cosync<()>);

impl Wake for Cosync {
    fn next_frame(waker: &Waker) {
        waker.wake_by_ref();
    }

    fn at(_: u32, _: bool, waker: &Waker) {
        waker.wake_by_ref();
    }
}

impl Executor for Cosync {
    fn spawn(&mut self, body: impl Future<Output = ()> + Send + 'static) {
        self.0.queue(|_| body);
    }

    fn run(&mut self, _: u32) {
        self.0.run(&mut ());
    }
}

thread_local! {
    static NEXT_FRAME: RefCell<Vec<Waker>> = const { RefCell::new(Vec::new()) };
    static SLEEPERS: RefCell<BTreeMap<u32, Vec<Waker>>> = const { RefCell::new(BTreeMap::new()) };
}

/// It has no frames or timers, so it gets lists of wakers. A thread can have only one at a time.
#[derive(Default)]
pub struct AsyncExecutor(LocalExecutor<'static>);

impl Wake for AsyncExecutor {
    fn next_frame(waker: &Waker) {
        NEXT_FRAME.with_borrow_mut(|wakers| wakers.push(waker.clone()));
    }

    fn at(end: u32, is_first_poll: bool, waker: &Waker) {
        if is_first_poll {
            SLEEPERS.with_borrow_mut(|ends| ends.entry(end).or_default().push(waker.clone()));
        }
    }
}

impl Executor for AsyncExecutor {
    fn spawn(&mut self, body: impl Future<Output = ()> + Send + 'static) {
        self.0.spawn(body).detach();
    }

    fn run(&mut self, now: u32) {
        NEXT_FRAME.with_borrow_mut(|wakers| wakers.drain(..).for_each(Waker::wake));
        let due = SLEEPERS.with_borrow_mut(|ends| ends.remove(&now));
        due.into_iter().flatten().for_each(Waker::wake);
        while self.0.try_tick() {}
    }
}

impl Drop for AsyncExecutor {
    fn drop(&mut self) {
        NEXT_FRAME.take();
        SLEEPERS.take();
    }
}
