//! The `Copy` ids that users hold.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};

/// A line of the user's code.
pub(crate) type Site = &'static std::panic::Location<'static>;

/// The index that stands for "none" in links between slots.
pub(crate) const NIL: u32 = u32::MAX;

/// Set in the index of a plain coroutine. Those that a save can hold are counted apart.
pub(crate) const PLAIN: u32 = 1 << 31;

/// A slot, and which of its successive occupants is meant. One word, so that it moves as one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(pub(crate) NonZeroU64);

impl Id {
    /// Stale from the start.
    pub(crate) const NONE: Self = Self::new(NIL, NonZeroU32::MAX);

    #[inline(always)]
    pub(crate) const fn new(index: u32, generation: NonZeroU32) -> Self {
        match NonZeroU64::new((generation.get() as u64) << 32 | index as u64) {
            Some(bits) => Self(bits),
            None => unreachable!(),
        }
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> u32 {
        self.0.get() as u32
    }

    #[inline(always)]
    pub(crate) fn generation(self) -> u32 {
        (self.0.get() >> 32) as u32
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index() {
            NIL => f.write_str("none"),
            index => write!(f, "{index}v{}", self.generation()),
        }
    }
}

/// Names a coroutine. Dropping a handle does nothing; awaiting it waits for the coroutine to end.
///
/// A handle stays harmless after its coroutine has ended, however often the slot is reused. It means
/// nothing to another scheduler, which may take it for one of its own. The default handle names no
/// coroutine.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut log) = (Scheduler::<Vec<&str>>::new(), vec![]);
/// let door = scheduler.start(&mut log, async |co| co.sleep(60).await);
/// scheduler.start(&mut log, async move |co| {
///     door.await;
///     co.with(|log| log.push("the door has stopped"));
/// });
/// scheduler.stop(&mut log, door);
/// scheduler.frame(&mut log, 0.02);
/// assert_eq!(log, ["the door has stopped"]);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub(crate) Id);

impl Handle {
    pub(crate) const NONE: Self = Self(Id::NONE);

    /// The handle as a number, to keep in an atomic or hand to another language. It is never zero.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.0.get()
    }

    /// The reverse of [`to_bits`](Self::to_bits). Any other number is as harmless as another
    /// scheduler's handle.
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        let generation = NonZeroU32::new((bits >> 32) as u32);
        generation.map_or(Self::NONE, |generation| Self(Id::new(bits as u32, generation)))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> u32 {
        self.0.index()
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (index, generation) = (self.index(), self.0.generation());
        match index {
            NIL => f.write_str("Handle(none)"),
            PLAIN.. => write!(f, "Handle({}v{generation})", index ^ PLAIN),
            _ => write!(f, "Handle(savable {index}v{generation})"),
        }
    }
}

impl Default for Handle {
    fn default() -> Self {
        Self::NONE
    }
}

/// Names a node in the tree that owns coroutines and time.
///
/// Closing, pausing or slowing a scope does so to every coroutine and scope in it. A closed scope's
/// id stays harmless, and means nothing to another scheduler. The default scope is closed.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut shots) = (Scheduler::<u32>::new(), 0);
/// let boss = scheduler.new_scope(scheduler.root());
/// scheduler.set_scale(boss, 0.25);
/// scheduler.start_in(boss, &mut shots, async |co| loop {
///     co.sleep(0.5).await;
///     co.with(|shots| *shots += 1);
/// });
/// (0..40).for_each(|_| scheduler.frame(&mut shots, 0.1));
/// assert_eq!(shots, 2);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Scope(pub(crate) Id);

impl Scope {
    pub(crate) const ROOT: Self = Self(Id::new(0, NonZeroU32::MIN));
    pub(crate) const NONE: Self = Self(Id::NONE);
}

impl Default for Scope {
    fn default() -> Self {
        Self::NONE
    }
}

/// A place for one coroutine at a time: each `replace` stops the previous one, cleanup and all,
/// before the new one starts. The default slot is closed.
///
/// ```
/// # use meanwhile::Scheduler;
/// let (mut scheduler, mut log) = (Scheduler::<Vec<String>>::new(), vec![]);
/// let music = scheduler.new_slot(scheduler.root());
/// for track in ["calm", "battle"] {
///     scheduler.replace(music, &mut log, async move |co| {
///         co.with(|log| log.push(format!("play {track}")));
///         let _playing = co.defer(move |log| log.push(format!("stop {track}")));
///         co.sleep(180).await;
///     });
/// }
/// assert_eq!(log, ["play calm", "stop calm", "play battle"]);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Debug)]
pub struct Slot(pub(crate) Scope);

impl Slot {
    /// The scope in which the slot's coroutines run. Stop all in it to empty the slot; close it, or
    /// its parent, to free the slot.
    pub fn scope(self) -> Scope {
        self.0
    }
}
