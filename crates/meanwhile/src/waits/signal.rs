//! Typed broadcasts.
//!
//! A fired value is stored once, with the number of readers that have yet to take it. Each reader
//! knows the number of the next value that is meant for it.

use std::any::{Any, type_name};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fmt;
use std::future::poll_fn;
use std::marker::PhantomData;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, ready};

use super::gate::Gate;
use super::ticket::Ticket;
use crate::Co;
use crate::ids::{Id, Site};
use crate::runtime::{Asker, Describe, Kind, Runtime, WaitKey, push_pruning, running};

/// A typed broadcast that game code can fire. Await it for the next value.
///
/// Waiters cost nothing while idle, wake in the order they began, and see only what is fired after
/// that. To miss nothing between waits, [subscribe](Co::subscribe). The id means nothing to another
/// scheduler. A signal belongs to no scope: it lasts until it is
/// [closed](crate::Scheduler::close_signal). A coroutine makes and closes one through [`Co::remote`].
/// The default signal is closed.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut hp) = (Scheduler::<i32>::new(), 10);
/// let hit = scheduler.new_signal::<i32>();
/// scheduler.start(&mut hp, async move |co| {
///     let damage = hit.await;
///     co.with(|hp| *hp -= damage);
/// });
/// scheduler.fire(hit, 3);
/// scheduler.frame(&mut hp, 0.02);
/// assert_eq!(hp, 7);
/// ```
pub struct Signal<T> {
    pub(crate) id: Id,
    value: PhantomData<fn(T) -> T>,
}

struct Fired<T> {
    number: u64,
    readers: usize,
    value: T,
}

pub(crate) struct Channel<T> {
    /// Ordered by number.
    unread: RefCell<VecDeque<Fired<T>>>,
    next_number: Cell<u64>,
    subscriptions: Cell<usize>,
    /// Readers that want only the next value.
    listeners: Cell<usize>,
    pub(crate) waits: RefCell<Vec<WaitKey>>,
    is_closed: Cell<bool>,
}

/// In a loaded signal's place, until its first use tells its type.
pub(crate) struct Untyped;

impl<T> Signal<T> {
    pub(crate) fn from_id(id: Id) -> Self {
        Self { id, value: PhantomData }
    }
}

impl<T> Channel<T> {
    fn new() -> Rc<Self> {
        Rc::new(Self {
            unread: RefCell::default(),
            next_number: Cell::new(0),
            subscriptions: Cell::new(0),
            listeners: Cell::new(0),
            waits: RefCell::default(),
            is_closed: Cell::new(false),
        })
    }

    /// One that nobody can fire.
    fn closed() -> Rc<Self> {
        let channel = Self::new();
        channel.is_closed.set(true);
        channel
    }

    /// Gives up one claim on a value. The last claimant gets the value itself.
    fn release(&self, number: u64) -> Option<T> {
        let mut unread = self.unread.borrow_mut();
        let position = unread.binary_search_by_key(&number, |fired| fired.number).ok()?;
        unread[position].readers -= 1;
        if unread[position].readers > 0 { None } else { Some(unread.remove(position)?.value) }
    }
}

impl<T> Describe for Channel<T> {
    fn describe(&self) -> String {
        type_name::<T>().to_owned()
    }

    fn is_closed(&self) -> bool {
        self.is_closed.get()
    }
}

impl<T: Clone + 'static> Signal<T> {
    pub(crate) fn new(runtime: &Runtime) -> Self {
        let channel: Rc<dyn Any> = Channel::<T>::new();
        Self::from_id(runtime.state().signals.insert(Some(channel)))
    }

    fn channel(self, runtime: &Runtime) -> Option<Rc<Channel<T>>> {
        let channel = runtime.state().signals.get(self.id)?.clone()?;
        if channel.is::<Untyped>() {
            let channel = Channel::new();
            runtime.state().signals[self.id.index()] = Some(channel.clone());
            return Some(channel);
        }
        channel.downcast().ok()
    }

    /// Fires once what is queued has been applied.
    pub(crate) fn fire_in_order(self, runtime: &Runtime, value: T, at: Site) {
        let asker = runtime.asker(at);
        runtime.call_in_order(move |runtime| self.fire(runtime, value, asker));
    }

    fn fire(self, runtime: &Runtime, value: T, asker: Asker) {
        let Some(channel) = self.channel(runtime) else {
            return runtime.record_signal(type_name::<T>(), None, asker);
        };
        let number = channel.next_number.replace(channel.next_number.get() + 1);
        let readers = channel.subscriptions.get() + channel.listeners.take();
        runtime.record_signal(type_name::<T>(), Some(readers), asker);
        if readers > 0 {
            channel.unread.borrow_mut().push_back(Fired { number, readers, value });
        }
        runtime.wake(&mut runtime.state(), channel.waits.borrow_mut().drain(..));
    }

    pub(crate) fn close(self, runtime: &Runtime) {
        if let Some(channel) = self.channel(runtime) {
            channel.is_closed.set(true);
            runtime.state().signals.remove(self.id.index());
        }
    }

    pub(crate) fn reader(self, runtime: &Runtime, subscribes: bool) -> Claim<T> {
        runtime.settle_if_able();
        let channel = self.channel(runtime).unwrap_or_else(Channel::closed);
        let count = if subscribes { &channel.subscriptions } else { &channel.listeners };
        count.set(count.get() + 1);
        let next = channel.next_number.get();
        Claim { next: Cell::new(next), end: if subscribes { u64::MAX } else { next + 1 }, channel }
    }
}

/// A claim on the values numbered `next..end`.
pub(crate) struct Claim<T> {
    pub(crate) channel: Rc<Channel<T>>,
    next: Cell<u64>,
    end: u64,
}

impl<T: Clone + 'static> Claim<T> {
    pub(crate) fn has_value(&self) -> bool {
        self.next.get() < self.end.min(self.channel.next_number.get())
    }

    pub(crate) fn take(&self) -> Option<T> {
        let number = self.has_value().then(|| self.next.replace(self.next.get() + 1))?;
        self.channel.release(number).or_else(|| {
            let unread = self.channel.unread.borrow();
            Some(unread[unread.partition_point(|fired| fired.number < number)].value.clone())
        })
    }

    fn poll_take(&self, gate: &mut Gate, ticket: &mut Ticket, cx: &Context<'_>) -> Poll<T> {
        ready!(gate.poll_open(cx));
        ready!(ticket.poll(cx));
        if let Some(value) = self.take() {
            return Poll::Ready(value);
        }
        *ticket = running(gate.at, |it| Ticket::new(it, self.open_wait(it, gate.at), cx));
        Poll::Pending
    }

    pub(crate) fn open_wait(&self, runtime: &Runtime, at: Site) -> WaitKey {
        let key = runtime.open_event(Kind::Signal, at);
        runtime.set_subject(key, self.channel.clone());
        let is_open = |&key: &WaitKey| runtime.state().tasks.is_open(key);
        push_pruning(&mut self.channel.waits.borrow_mut(), key, is_open);
        key
    }
}

impl<T> Drop for Claim<T> {
    fn drop(&mut self) {
        let (channel, fired) = (&self.channel, self.channel.next_number.get());
        if self.end == u64::MAX {
            channel.subscriptions.set(channel.subscriptions.get() - 1);
        } else if self.end > fired {
            channel.listeners.set(channel.listeners.get() - 1);
        }
        (self.next.get()..self.end.min(fired)).for_each(|number| drop(channel.release(number)));
    }
}

/// The future of an awaited [`Signal`].
#[must_use = "a wait does nothing until it is awaited"]
pub struct Listen<T> {
    signal: Signal<T>,
    reader: Option<Claim<T>>,
    gate: Gate,
    ticket: Ticket,
}

impl<T: Clone + 'static> IntoFuture for Signal<T> {
    type Output = T;
    type IntoFuture = Listen<T>;

    #[track_caller]
    fn into_future(self) -> Listen<T> {
        Listen {
            signal: self,
            reader: None,
            gate: Gate::new(Location::caller()),
            ticket: Ticket::OVER,
        }
    }
}

impl<T: Clone + 'static> Future for Listen<T> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        let Self { signal, reader, gate, ticket } = self.get_mut();
        let reader = reader.get_or_insert_with(|| running(gate.at, |it| signal.reader(it, false)));
        reader.poll_take(gate, ticket, cx)
    }
}

/// Every value of a [`Signal`] since [`Co::subscribe`], kept until it is taken or this is dropped.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut shown) = (Scheduler::<Vec<&str>>::new(), vec![]);
/// let toast = scheduler.new_signal();
/// scheduler.start(&mut shown, async move |co| {
///     let toasts = co.subscribe(toast);
///     loop {
///         let text = toasts.next().await;
///         co.with(|shown| shown.push(text));
///         co.sleep(0.25).await;
///     }
/// });
/// scheduler.fire(toast, "key found");
/// scheduler.fire(toast, "level up");
/// (0..2).for_each(|_| scheduler.frame(&mut shown, 0.25));
/// assert_eq!(shown, ["key found", "level up"]);
/// ```
#[must_use = "dropping a subscription ends it"]
pub struct Subscription<T>(Claim<T>);

impl<T: Clone + 'static> Subscription<T> {
    /// Waits for the oldest value not yet taken. Abandoning the wait loses nothing.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn next(&self) -> impl Future<Output = T> {
        let (mut gate, mut ticket) = (Gate::new(Location::caller()), Ticket::OVER);
        poll_fn(move |cx| self.0.poll_take(&mut gate, &mut ticket, cx))
    }

    /// Takes the oldest value, if there is one.
    pub fn try_next(&self) -> Option<T> {
        self.0.take()
    }
}

impl<W: 'static> Co<W> {
    /// Sends `value` to every waiter and subscription. Waiters resume in this pass, once the caller
    /// has suspended.
    #[track_caller]
    pub fn fire<T: Clone + 'static>(self, signal: Signal<T>, value: T) {
        let at = Location::caller();
        self.runtime(|runtime| signal.fire_in_order(runtime, value, at));
    }

    /// Starts keeping every value that `signal` is fired with.
    #[track_caller]
    pub fn subscribe<T: Clone + 'static>(self, signal: Signal<T>) -> Subscription<T> {
        Subscription(self.runtime(|runtime| signal.reader(runtime, true)))
    }
}

impl<T> Clone for Signal<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Signal<T> {}

impl<T> Default for Signal<T> {
    fn default() -> Self {
        Self::from_id(Id::NONE)
    }
}

impl<T> PartialEq for Signal<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> Eq for Signal<T> {}

impl<T> std::hash::Hash for Signal<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl<T> fmt::Debug for Signal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Signal").field(&self.id).finish()
    }
}

impl<T> fmt::Debug for Listen<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Listen").field(&self.signal).finish()
    }
}

impl<T> fmt::Debug for Subscription<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscription").finish_non_exhaustive()
    }
}
