//! What has happened, as data.

use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use super::{Chart, Reason};
use crate::{Handle, Scope};

/// What a scheduler has [recorded](crate::Scheduler::set_recording).
///
/// A record of an end says what it was that ended. So with a [`Dump`](super::Dump) of the present, a history tells how
/// things stood in any of its frames.
///
/// ```
/// use meanwhile::inspect::{EndCause, Event};
///
/// let mut scheduler = meanwhile::Scheduler::new();
/// scheduler.set_recording(1 << 20);
/// let nap = scheduler.start(&mut (), |co| co.sleep(9.0));
/// scheduler.stop(&mut (), nap);
/// let stopped_at = line!() - 1;
///
/// let last = scheduler.history().records.pop().unwrap();
/// let Event::Ended { cause: EndCause::Stopped { at: Some(at), .. }, .. } = last.event else { panic!() };
/// assert_eq!(at.line(), stopped_at);
/// ```
#[derive(Clone, PartialEq, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct History {
    /// Oldest first.
    pub records: Vec<Record>,
    /// Records with lower serials have made way for newer ones.
    pub first: u64,
    /// The serial that the next record will have.
    pub next: u64,
    /// The blueprints of the machines that have been recorded.
    pub charts: Vec<Arc<Chart>>,
}

/// One thing that has happened.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Record {
    /// It counts up, and has a gap where a load has undone records.
    pub serial: u64,
    /// The frame that it happened in, or after.
    pub frame: u64,
    /// What it was.
    pub event: Event,
}

/// What a [`Record`] is of. Text beyond 1 KiB is cut off.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum Event {
    /// The clocks have moved on.
    #[non_exhaustive]
    FrameBegan {
        /// The root's time.
        now: Duration,
        /// The real time.
        now_real: Duration,
    },
    /// A coroutine or a machine has started.
    #[non_exhaustive]
    Started {
        /// Its handle.
        coroutine: Handle,
        /// Its scope.
        scope: Scope,
        /// The line that started it.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
        /// The coroutine with which it ends.
        branch_of: Option<Handle>,
        /// The coroutine that was running, if any.
        by: Option<Handle>,
    },
    /// A coroutine has been given a name.
    #[non_exhaustive]
    Named {
        /// Its handle.
        coroutine: Handle,
        /// The name.
        name: Box<str>,
    },
    /// A coroutine or a machine has ended, or has been stopped and ends at its next wait.
    #[non_exhaustive]
    Ended {
        /// Its handle.
        coroutine: Handle,
        /// Its name.
        name: Option<Box<str>>,
        /// Its scope, which is the default one if it never started.
        scope: Scope,
        /// The line that started it.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        started_at: &'static Location<'static>,
        /// The coroutine with which it would have ended.
        branch_of: Option<Handle>,
        /// Why.
        cause: EndCause,
    },
    /// A panic or an error has been reported.
    #[non_exhaustive]
    Reported {
        /// The one that it was in, unless an engine reported it.
        coroutine: Option<Handle>,
        /// What it said.
        message: Box<str>,
        /// Was it an error, and not a panic?
        is_error: bool,
    },
    /// A wait has begun. One that ends at once is not recorded.
    ///
    /// Waits for a pass, and tweens, are looked for between frames. So a loop of them at one line is one long wait, and one
    /// that is over within its frame is not seen.
    #[non_exhaustive]
    WaitBegan {
        /// Whose it is.
        coroutine: Handle,
        /// The line that waits.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
        /// What for, with the time that it has to go.
        reason: Reason,
    },
    /// A wait has ended.
    #[non_exhaustive]
    WaitEnded {
        /// Whose it was.
        coroutine: Handle,
        /// The line that waited.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
        /// What for, with the time that it had left. A detector has no words here.
        reason: Reason,
        /// How.
        outcome: Outcome,
    },
    /// A scope has been made.
    #[non_exhaustive]
    ScopeOpened {
        /// Its id.
        scope: Scope,
        /// The scope that it is in.
        parent: Scope,
    },
    /// A scope has been given a name.
    #[non_exhaustive]
    ScopeNamed {
        /// Its id.
        scope: Scope,
        /// The name.
        name: Box<str>,
    },
    /// A scope has been paused, unpaused, scaled or moved, or a guard on it has come or gone.
    #[non_exhaustive]
    ScopeChanged {
        /// Its id.
        scope: Scope,
        /// How it was.
        from: Box<ScopeSettings>,
        /// How it is.
        to: Box<ScopeSettings>,
        /// The coroutine that was running, if any.
        by: Option<Handle>,
    },
    /// A scope has closed, by itself or with one that it was in.
    #[non_exhaustive]
    ScopeClosed {
        /// Its id.
        scope: Scope,
        /// Its name.
        name: Option<Box<str>>,
        /// How it was.
        settings: Box<ScopeSettings>,
        /// The line that closed it. A machine closes its own from none.
        #[cfg_attr(
            feature = "serde",
            serde(serialize_with = "crate::inspect::serialize::maybe_line")
        )]
        at: Option<&'static Location<'static>>,
        /// The coroutine that was running, if any.
        by: Option<Handle>,
    },
    /// A scope is about to run ahead of the frame.
    #[non_exhaustive]
    Skipped {
        /// Its id.
        scope: Scope,
    },
    /// A signal has been fired, and someone will hear it.
    #[non_exhaustive]
    Fired {
        /// The name of its values' type.
        signal: &'static str,
        /// How many waits and subscriptions get the value.
        listeners: usize,
        /// The line that fired it.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
        /// The coroutine that was running, if any.
        by: Option<Handle>,
    },
    /// An event has been sent to a machine, or raised in it.
    #[non_exhaustive]
    Sent {
        /// The machine's handle.
        machine: Handle,
        /// Its `Debug` text.
        event: Box<str>,
        /// The line that sent it.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
        /// The coroutine that was running, if any.
        by: Option<Handle>,
    },
    /// An event is being kept until a state that holds is ready to leave.
    #[non_exhaustive]
    Held {
        /// The machine's handle.
        machine: Handle,
        /// Its `Debug` text.
        event: Box<str>,
        /// The line that sent it.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        sent_at: &'static Location<'static>,
    },
    /// A machine's event or a signal's value has gone nowhere.
    #[non_exhaustive]
    Dropped {
        /// The machine, or `None` for a signal.
        machine: Option<Handle>,
        /// Its `Debug` text, or for a signal the name of its values' type.
        event: Box<str>,
        /// The line that sent or fired it.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        sent_at: &'static Location<'static>,
        /// Why.
        reason: DropReason,
    },
    /// A machine is about to make a transition. The states that it leaves and enters follow.
    Transition(Box<Transition>),
    /// A state has been entered.
    #[non_exhaustive]
    StateEntered {
        /// The machine's handle.
        machine: Handle,
        /// The id of its [`Chart`].
        chart: u32,
        /// The state's key, as text.
        state: Box<str>,
        /// The state's own scope.
        scope: Scope,
    },
    /// A state has been left.
    #[non_exhaustive]
    StateLeft {
        /// The machine's handle.
        machine: Handle,
        /// The id of its [`Chart`].
        chart: u32,
        /// The state's key, as text.
        state: Box<str>,
        /// The state's own scope.
        scope: Scope,
    },
    /// The scheduler has been saved.
    #[non_exhaustive]
    Saved {
        /// That of the save.
        checksum: u32,
    },
    /// A save has been loaded. The history has gone back with it, so that it tells of one course of events.
    ///
    /// Transient coroutines that were running at the save have no record of their end.
    #[non_exhaustive]
    Loaded {
        /// The serial of that save's own record, after which all have been dropped. With `None` there was no such record, and the history has begun afresh.
        back_to: Option<u64>,
    },
}

/// Why a coroutine ended.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum EndCause {
    /// Its body came to its end, or its machine finished.
    Returned,
    /// Its body gave an error.
    #[non_exhaustive]
    Failed {
        /// The error, with its causes.
        message: Box<str>,
    },
    /// It panicked.
    #[non_exhaustive]
    Panicked {
        /// What the panic said.
        message: Box<str>,
    },
    /// It was stopped, by itself or with all in a scope.
    #[non_exhaustive]
    Stopped {
        /// The line that stopped it.
        #[cfg_attr(
            feature = "serde",
            serde(serialize_with = "crate::inspect::serialize::maybe_line")
        )]
        at: Option<&'static Location<'static>>,
        /// The coroutine that was running, if any.
        by: Option<Handle>,
    },
    /// Its scope closed, as when a machine leaves a state.
    #[non_exhaustive]
    ScopeClosed {
        /// The one that was closed, which may be further out than its own.
        scope: Scope,
        /// The line that closed it. A machine closes its own from none.
        #[cfg_attr(
            feature = "serde",
            serde(serialize_with = "crate::inspect::serialize::maybe_line")
        )]
        at: Option<&'static Location<'static>>,
        /// The coroutine that was running, if any.
        by: Option<Handle>,
    },
    /// It was a branch of an arm that lost a race.
    LostRace,
    /// It was a branch of a coroutine that ended.
    ParentEnded,
    /// It was a branch of a step, or of a turn of a checkpoint, that ended.
    PartEnded,
    /// Another took its place in a slot.
    #[non_exhaustive]
    Replaced {
        /// That one.
        by: Handle,
    },
    /// It was asked to stop, and its grace ran out.
    OutOfGrace,
}

/// How a wait ended.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum Outcome {
    /// What it waited for came.
    Finished,
    /// Another arm of a race or a timeout ended first.
    LostRace,
    /// Its future was dropped.
    Dropped,
    /// Its coroutine ended.
    CoroutineEnded,
}

/// What has been set on one scope. Those around it add to that.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ScopeSettings {
    /// `None` for the root.
    pub parent: Option<Scope>,
    /// Its own scale.
    pub scale: f64,
    /// What guards multiply that by.
    pub guards_scale: f64,
    /// Has it been paused, other than by guards?
    pub is_paused: bool,
    /// How many guards pause it.
    pub pause_guards: u32,
    /// Has it been set to follow real time?
    pub follows_real_time: bool,
}

/// A change that a machine makes.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Transition {
    /// The machine's handle.
    pub machine: Handle,
    /// The line that declared it or asked for it, or else that of the state that returned it.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
    pub at: &'static Location<'static>,
    /// What set it off.
    pub impulse: Impulse,
    /// The innermost state before it, in its region. `None` at the machine's start.
    pub from: Option<Box<str>>,
    /// `to`, `push`, `pop`, `finish` or `stay`.
    pub action: &'static str,
    /// The state that it goes to or pushes.
    pub to: Option<Box<str>>,
    /// The `Debug` text of the event or the data that came with it.
    pub event: Option<Box<str>>,
}

/// What set a transition off.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum Impulse {
    /// The machine has started.
    Start,
    /// The terms of a declared transition were met.
    #[non_exhaustive]
    Declared {
        /// Its place in the [`Chart`].
        transition: u32,
        /// Those terms, such as `on Stun, after 2 s`.
        terms: Box<str>,
    },
    /// It was asked for with `change`.
    Asked,
    /// A state returned it.
    Returned,
}

/// Why an event or a signal went nowhere.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub enum DropReason {
    /// Nothing was waiting for the signal, or subscribed to it.
    NoListener,
    /// The signal had been closed.
    SignalClosed,
    /// No transition of the blueprint names the event or its type.
    Unknown,
    /// The machine had ended, or ended before it came to the event.
    MachineEnded,
    /// No transition from the active states waits for it.
    #[non_exhaustive]
    NoTransition {
        /// Those states, outermost first.
        states: Box<str>,
    },
    /// A transition waits for it, but its condition did not hold.
    #[non_exhaustive]
    ConditionFailed {
        /// The line of that transition.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
    },
    /// A transition waits for it, but its `after` had yet to come.
    #[non_exhaustive]
    TooEarly {
        /// The line of that transition.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
    },
    /// A transition from any state waits for it, but its target was active already.
    #[non_exhaustive]
    AlreadyThere {
        /// The line of that transition.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
    },
    /// A transition waits for it, but another came first, or kept the machine where it was.
    #[non_exhaustive]
    Overtaken {
        /// The line of that transition.
        #[cfg_attr(feature = "serde", serde(serialize_with = "crate::inspect::serialize::line"))]
        at: &'static Location<'static>,
    },
    /// It was held, and then the state was left in another way, a later event took its place, or its condition had ceased to hold.
    Lapsed,
    /// The machine went round in a cycle, and dropped all that was queued.
    Cycle,
}
