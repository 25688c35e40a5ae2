//! Registering and starting routines, and the wrapper that gives a body its journal.

use std::any::{Any, type_name};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use pin_project_lite::pin_project;

use super::journal::{Journal, MOMENT, stray};
use super::saving::{Origin, Saved};
use super::{Data, DurableCo};
use crate::ids::Site;
use crate::runtime::{Body, Nature, Placement, Runtime, running};
use crate::save::{Reader, Writer};
use crate::{Handle, Remote, Scheduler, Scope, Slot, raw};

/// The name and version under which a durable body is saved. `A` is its arguments.
///
/// Raise the version whenever the body, or anything that it awaits, changes what it does. Moving code to
/// another line or file is no change.
///
/// ```
/// # use meanwhile::Scheduler;
/// # use meanwhile::durable::Routine;
/// const HEAL: Routine<u32> = Routine::new("heal", 1);
///
/// let (mut scheduler, mut hp) = (Scheduler::<u32>::new(), 10);
/// scheduler.register_routine(HEAL, async |co, amount| co.with(|hp| *hp += amount));
/// scheduler.start_routine(&mut hp, HEAL, 5);
/// assert_eq!(hp, 15);
/// ```
pub struct Routine<A = ()> {
    name: &'static str,
    version: u32,
    arguments: PhantomData<fn(A)>,
}

impl<A> Routine<A> {
    /// The name must be unique in a game, and stay the same from release to release.
    pub const fn new(name: &'static str, version: u32) -> Self {
        Self { name, version, arguments: PhantomData }
    }
}

/// A routine's body, as a start finds it.
struct Typed<A>(Box<dyn Fn(A, Rc<Saved>) -> Body>);

pub(super) struct Registered {
    pub(super) name: &'static str,
    pub(super) version: u32,
    pub(super) at: Site,
    /// Its place among the routines.
    pub(super) number: usize,
    /// A `Typed<A>`.
    body: Box<dyn Any>,
    /// Makes a body from saved arguments.
    pub(super) revive: fn(&Self, Rc<Saved>, &[u8]) -> Option<Body>,
}

/// What a scheduler knows how to load.
#[derive(Default)]
pub(crate) struct Registry {
    pub(super) routines: HashMap<&'static str, Rc<Registered>>,
    pub(crate) machines: HashMap<String, Rc<dyn super::Revival>>,
    /// The start lines of coroutines whose journals have been logged as long.
    pub(super) long_journals: HashSet<Site>,
    /// The size of the last save, which the next is likely to have too.
    pub(super) last_size: usize,
}

impl<W: 'static> Scheduler<W> {
    /// Makes `body` the routine's, for starts and for loads.
    ///
    /// # Panics
    /// If a routine of this name is registered already.
    #[track_caller]
    pub fn register_routine<A: Data + 'static>(
        &mut self,
        routine: Routine<A>,
        body: impl AsyncFn(DurableCo<W>, A) + 'static,
    ) {
        let body = Rc::new(body);
        let make = move |arguments, saved: Rc<Saved>| -> Body {
            let body = body.clone();
            Box::pin(journaled(saved, async move { body(DurableCo::NEW, arguments).await }))
        };
        let routines = &mut self.runtime.registry.borrow_mut().routines;
        let Routine { name, version, .. } = routine;
        if let Some(first) = routines.get(name) {
            panic!("a routine `{name}` is registered already, at {}", first.at);
        }
        let revive = |this: &Registered, saved, bytes: &[u8]| {
            let arguments = Reader(bytes).only_value::<A>()?;
            Some(this.body.downcast_ref::<Typed<A>>()?.0(arguments, saved))
        };
        let (at, number, body) =
            (Location::caller(), routines.len(), Box::new(Typed(Box::new(make))));
        routines.insert(name, Rc::new(Registered { name, version, at, number, body, revive }));
    }

    /// Starts a durable routine in the root scope, as [`start`](Self::start) does a plain body.
    ///
    /// # Panics
    /// If it is not registered, with this version and this type of arguments.
    #[track_caller]
    pub fn start_routine<A: Data + 'static>(
        &mut self,
        world: &mut W,
        routine: Routine<A>,
        arguments: A,
    ) -> Handle {
        self.start_routine_in(Scope::ROOT, world, routine, arguments)
    }

    /// The same, in `scope`.
    #[track_caller]
    pub fn start_routine_in<A: Data + 'static>(
        &mut self,
        scope: Scope,
        world: &mut W,
        routine: Routine<A>,
        arguments: A,
    ) -> Handle {
        let at = Location::caller();
        self.runtime
            .enter(world, |runtime| routine.start(runtime, Placement::In(scope), at, arguments))
    }

    /// Like [`replace`](Self::replace), with a durable routine.
    ///
    /// # Panics
    /// As [`start_routine`](Self::start_routine) does.
    #[track_caller]
    pub fn replace_routine<A: Data + 'static>(
        &mut self,
        slot: Slot,
        world: &mut W,
        routine: Routine<A>,
        arguments: A,
    ) -> Handle {
        let (placement, at) = (Placement::Replacing(slot), Location::caller());
        self.runtime.enter(world, |runtime| routine.start(runtime, placement, at, arguments))
    }
}

impl<W: 'static> Remote<W> {
    /// See [`Scheduler::start_routine`].
    #[track_caller]
    pub fn start_routine<A: Data + 'static>(&self, routine: Routine<A>, arguments: A) -> Handle {
        self.start_routine_in(Scope::ROOT, routine, arguments)
    }

    /// See [`Scheduler::start_routine_in`].
    #[track_caller]
    pub fn start_routine_in<A: Data + 'static>(
        &self,
        scope: Scope,
        routine: Routine<A>,
        arguments: A,
    ) -> Handle {
        routine.start(&self.runtime, Placement::In(scope), Location::caller(), arguments)
    }

    /// See [`Scheduler::replace_routine`].
    #[track_caller]
    pub fn replace_routine<A: Data + 'static>(
        &self,
        slot: Slot,
        routine: Routine<A>,
        arguments: A,
    ) -> Handle {
        routine.start(&self.runtime, Placement::Replacing(slot), Location::caller(), arguments)
    }
}

impl<A: Data + 'static> Routine<A> {
    pub(super) fn start(
        self,
        runtime: &Runtime,
        placement: Placement,
        at: Site,
        arguments: A,
    ) -> Handle {
        let found = runtime.registry.borrow().routines.get(self.name).cloned();
        let Some(routine) =
            found.filter(|it| it.version == self.version && it.body.is::<Typed<A>>())
        else {
            panic!(
                "{at}: {self:?}, taking `{}`, is not registered: call `register_routine` first",
                type_name::<A>()
            )
        };
        let (mut bytes, journal) = (Writer::default(), Rc::new(Journal::new()));
        if let Err(why) = bytes.value(&arguments) {
            journal.taint(why);
        }
        let saved = Rc::new(Saved { origin: Origin::Routine(routine.clone(), bytes.0), journal });
        let persistent = Rc::downgrade(&saved);
        let handle = runtime.start_boxed(Nature::Savable, placement, at, move || {
            let Typed(make) = routine.body.downcast_ref().expect("its type was checked");
            running(at, |runtime| runtime.name_if_unnamed(runtime.current(), routine.name));
            make(arguments, saved)
        });
        runtime.make_persistent(handle, persistent);
        handle
    }
}

pin_project! {
    /// A body, with the journal that it records in or replays.
    pub(super) struct Journaled<F, K> {
        #[pin]
        body: F,
        journal: Option<Rc<Journal>>,
        has_begun: bool,
        moment: u32,
        // What must last for as long as the body does.
        kept: K,
    }
}

impl<F, K> Journaled<F, K> {
    pub(super) fn new(journal: Rc<Journal>, kept: K, body: F) -> Self {
        Self { body, journal: Some(journal), has_begun: false, moment: 0, kept }
    }
}

pub(crate) fn journaled<F: Future>(saved: Rc<Saved>, body: F) -> impl Future<Output = F::Output> {
    Journaled::new(saved.journal.clone(), saved, body)
}

/// Lends a journal and its moment to the runtime, and takes them back on return and on unwinding.
struct InCharge<'a> {
    runtime: &'a Runtime,
    /// While they are lent, these hold what they displaced.
    journal: &'a mut Option<Rc<Journal>>,
    moment: &'a mut u32,
}

impl InCharge<'_> {
    #[inline]
    fn swap(&mut self) {
        std::mem::swap(&mut *self.runtime.journal.borrow_mut(), self.journal);
        *self.moment = MOMENT.replace(*self.moment);
    }

    #[inline]
    fn journal<R>(&self, f: impl FnOnce(&Journal) -> R) -> R {
        f(self.runtime.journal.borrow().as_ref().expect("it was lent"))
    }
}

impl Drop for InCharge<'_> {
    #[inline]
    fn drop(&mut self) {
        self.swap();
    }
}

impl<F: Future, K> Future for Journaled<F, K> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let mut this = self.project();
        running(Location::caller(), |runtime| {
            *this.moment = this.moment.wrapping_add(1);
            let began = *this.moment;
            let mut lent = InCharge { runtime, journal: this.journal, moment: this.moment };
            lent.swap();
            let is_first = !std::mem::replace(this.has_begun, true);
            if is_first && lent.journal(|journal| journal.begin(runtime.current())) {
                replay(&lent, this.body, cx);
                return Poll::Pending;
            }
            let outer = raw::replace_waker_user(Handle::NONE);
            let poll = this.body.as_mut().poll(cx);
            if raw::replace_waker_user(outer) == runtime.current() {
                lent.journal(|it| it.taint("has waited on another crate's future".to_owned()));
            }
            if is_first || began != MOMENT.get() {
                lent.journal(|journal| journal.is_new_resume.set(true));
            }
            poll
        })
    }
}

#[cold]
fn replay<F: Future>(lent: &InCharge<'_>, mut body: Pin<&mut F>, cx: &mut Context<'_>) {
    loop {
        if body.as_mut().poll(cx).is_ready() {
            stray("it ends before its journal does".to_owned());
        }
        // Which arm the next entry is for is not known.
        lent.runtime.stir(lent.runtime.current());
        if !lent.journal(|journal| journal.begin_next_resume(Location::caller())) {
            return lent.journal(|journal| journal.is_new_resume.set(true));
        }
    }
}

impl<A> Clone for Routine<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Routine<A> {}

impl<A> fmt::Debug for Routine<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "routine `{}` version {}", self.name, self.version)
    }
}
