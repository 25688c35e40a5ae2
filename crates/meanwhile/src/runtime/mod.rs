//! The scheduler's engine, with the type of the world erased.
//!
//! [`State`] is plain bookkeeping behind one `RefCell`. [`Runtime`] runs user code: bodies, cleanups,
//! destructors and foreign wakers. Any of those may call back in, so **no user code runs while the
//! state is borrowed**.

mod arms;
mod cleanup;
mod commands;
mod ending;
mod inbox;
mod lanes;
mod passes;
mod scopes;
mod serving;
#[cfg(feature = "serde")]
mod snapshot;
mod starting;
mod storage;
mod supervisors;
mod tasks;
mod timing;
mod wait;
mod waiting;
mod wheel;

use std::any::{Any, TypeId};
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::{Rc, Weak};
use std::sync::Arc;

pub(crate) use arms::{Nesting, WideArm, WideSet};
pub(crate) use cleanup::CleanupId;
pub(crate) use commands::{Command, ScopeChange};
pub(crate) use inbox::Inbox;
pub use passes::Pass;
#[cfg(feature = "serde")]
pub(crate) use snapshot::{Ages, SavedTask, Snapshot};
pub(crate) use starting::Placement;
pub(crate) use storage::push_pruning;
#[cfg(feature = "serde")]
pub(crate) use tasks::{Body, Nature};
pub(crate) use wait::{Describe, Kind, WaitKey};
pub(crate) use waiting::Passage;

use crate::ids::{NIL, Site};
use crate::panic::Cause;
use crate::time::Clock;
use crate::{Handle, Panic, log, raw};
use arms::Arms;
use passes::Queues;
use scopes::Scopes;
use storage::{Slab, Spares};
use tasks::Tasks;
use wheel::Wheel;

/// How many waits one coroutine may pass, and how long a chain of starts may grow, in one pass.
pub(crate) const RUNAWAY_LIMIT: u16 = 10_000;

/// How many failures are kept until someone takes them.
const PANIC_LIMIT: usize = 256;

/// Bits of [`Runtime::pending`], so that the hot paths test one byte to learn that all is quiet.
mod pending {
    pub(super) const COMMANDS: u8 = 1;
    pub(super) const OVERFLOW: u8 = 2;
    pub(super) const WOKEN: u8 = 4;
    /// A coroutine may have been stopped while on the call stack.
    pub(super) const STOPPED: u8 = 8;
}

pub(crate) struct Runtime {
    state: RefCell<State>,
    world_type: TypeId,
    /// The coroutine whose code is running.
    current: Cell<Handle>,
    /// The wait that was just served, so that its future need not look it up.
    serving: Cell<WaitKey>,
    pending: Cell<u8>,
    /// How many starts, endings and batches of commands are nested on the call stack.
    depth: Cell<u32>,
    pub(crate) arms: Arms,
    inbox: Arc<Inbox>,
    this: Weak<Self>,
    pub(crate) ends_on_close: Cell<bool>,
    pub(crate) logs_panics: Cell<bool>,
    /// That of the innermost durable body being polled.
    #[cfg(feature = "serde")]
    pub(crate) journal: RefCell<Option<Rc<crate::durable::Journal>>>,
    #[cfg(feature = "serde")]
    pub(crate) registry: RefCell<crate::durable::Registry>,
}

pub(crate) struct State {
    pub(crate) tasks: Tasks,
    pub(crate) scopes: Scopes,
    pub(crate) clock: Clock,
    pub(crate) signals: Slab<Option<Rc<dyn Any>>>,
    queues: Queues,
    /// Indexed by [`Base`](crate::time::Base).
    wheels: [Wheel; 2],
    commands: Vec<Command>,
    /// Commands that came up too deep in the call stack. The outermost call applies them.
    overflow: VecDeque<Command>,
    spare_commands: Spares<Command>,
    spare_handles: Spares<Handle>,
    pub(crate) panics: Vec<Panic>,
    /// Lines that have been logged as runaways, which would otherwise be logged every frame.
    runaways: HashSet<Site>,
    /// Waits whose futures have outlived their coroutines.
    orphans: HashMap<WaitKey, Site>,
    /// The scheduler is gone, and only remotes keep this alive.
    dropped: bool,
    #[cfg(feature = "serde")]
    has_transients: bool,
}

impl State {
    fn new() -> Self {
        let (tasks, mut queues) = (Tasks::new(), Queues::default());
        queues.begin_frame(tasks.next_order);
        Self {
            tasks,
            scopes: Scopes::new(),
            clock: Clock::new(),
            signals: Slab::default(),
            queues,
            wheels: Default::default(),
            commands: Vec::new(),
            overflow: VecDeque::new(),
            spare_commands: Spares::default(),
            spare_handles: Spares::default(),
            panics: Vec::new(),
            runaways: HashSet::new(),
            orphans: HashMap::new(),
            dropped: false,
            #[cfg(feature = "serde")]
            has_transients: false,
        }
    }
}

impl Runtime {
    pub(crate) fn new<W: 'static>() -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            state: RefCell::new(State::new()),
            world_type: TypeId::of::<W>(),
            current: Cell::new(Handle::NONE),
            serving: Cell::new(WaitKey::IDLE),
            pending: Cell::new(0),
            depth: Cell::new(0),
            arms: Arms::default(),
            inbox: Arc::default(),
            this: this.clone(),
            ends_on_close: Cell::new(false),
            logs_panics: Cell::new(true),
            #[cfg(feature = "serde")]
            journal: RefCell::default(),
            #[cfg(feature = "serde")]
            registry: RefCell::default(),
        })
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    #[inline(always)]
    pub(crate) fn peek(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    #[inline(always)]
    pub(crate) fn current(&self) -> Handle {
        self.current.get()
    }

    #[inline(always)]
    pub(crate) fn in_coroutine(&self) -> bool {
        self.current().index() != NIL
    }

    pub(crate) fn shared(&self) -> Rc<Self> {
        self.this.upgrade().expect("a runtime is only ever made in an `Rc`")
    }

    pub(crate) fn weak(&self) -> Weak<Self> {
        self.this.clone()
    }

    #[inline(always)]
    pub(crate) fn lends<W: 'static>(&self) -> bool {
        self.world_type == TypeId::of::<W>()
    }

    /// The way in for every call that takes the world. Nothing is left queued before or after `f`.
    #[inline(always)]
    pub(crate) fn enter<W: 'static, R>(&self, world: &mut W, f: impl FnOnce(&Self) -> R) -> R {
        raw::activate(self, Some(world), || {
            self.settle_fully();
            let result = f(self);
            self.settle_fully();
            result
        })
    }

    /// May coroutines and cleanups run right now? If not, what is asked for must be queued.
    #[inline]
    fn can_act(&self) -> bool {
        raw::is_world_free()
            && raw::with_active(|active| active.is_some_and(|active| std::ptr::eq(active, self)))
            && !std::thread::panicking()
    }

    #[inline(always)]
    fn is_pending(&self, bits: u8) -> bool {
        self.pending.get() & bits != 0
    }

    #[inline]
    fn set_pending(&self, bits: u8, on: bool) {
        self.pending.set(if on { self.pending.get() | bits } else { self.pending.get() & !bits });
    }

    /// Runs `f`, which must not unwind, one level deeper.
    #[inline(always)]
    fn nested<R>(&self, f: impl FnOnce() -> R) -> R {
        self.depth.set(self.depth.get() + 1);
        let result = f();
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// Logs and keeps a failure of a coroutine that still has its slot.
    #[cold]
    pub(crate) fn report(&self, handle: Handle, cause: Cause, message: String) {
        let panic = {
            let state = self.state();
            let task = &state.tasks[handle.index()];
            Panic {
                cause,
                message,
                name: state.tasks.extras(handle.index()).and_then(|extras| extras.name.clone()),
                started_at: task.started_at,
                handle,
                scope: state.scopes.id(task.scope),
            }
        };
        self.keep(panic);
    }

    #[cold]
    pub(crate) fn keep(&self, panic: Panic) {
        if self.logs_panics.get() || self.state().panics.len() >= PANIC_LIMIT {
            log::warn(format_args!("{panic}"));
        }
        let panics = &mut self.state().panics;
        if panics.len() < PANIC_LIMIT {
            panics.push(panic);
        }
    }

    #[cold]
    fn warn_of_fixed_steps(&self, at: Site) {
        if self.state().runaways.insert(at) {
            log::warn(format_args!(
                "{at}: {RUNAWAY_LIMIT} fixed steps in one frame; the rest is moved to the next frame. \
                 Check the fixed step, the time scale and the cap on a frame's time"
            ));
        }
    }

    #[cold]
    fn warn_of_runaway(&self, at: Site, what: &str) {
        if self.state().runaways.insert(at) {
            log::warn(format_args!(
                "{at}: {RUNAWAY_LIMIT} {what} in one pass; the rest is moved to the next frame. \
                 If this is meant to go on for ever, await `next_frame` in it"
            ));
        }
    }
}

/// Calls `f` with the runtime of the coroutine that is running. Blames `at` if there is none.
#[inline(always)]
pub(crate) fn running<R>(at: Site, f: impl FnOnce(&Runtime) -> R) -> R {
    raw::with_active(|active| match active {
        Some(runtime) if runtime.in_coroutine() => f(runtime),
        _ => outside_coroutine(at),
    })
}

#[cold]
#[inline(never)]
#[track_caller]
pub(crate) fn outside_coroutine(at: Site) -> ! {
    panic!(
        "{at}: a `Co` or one of its waits was used outside any coroutine. \
         Use the `Scheduler` or a `Remote` there, and await waits only in a coroutine's body"
    )
}
