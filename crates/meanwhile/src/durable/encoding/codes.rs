//! Every code and flag in a save. They are the format: add to them, and never change one.
//!
//! Each set of flags is written as a number, so it has room for 64. A flag or a code that is not listed
//! here makes a save damaged.

use super::Envelope;
use crate::runtime::Kind;

pub(crate) const SCHEDULER: Envelope = Envelope::new(*b"MEANWHIL", "the save", 2);
pub(crate) const MACHINE: Envelope = Envelope::new(*b"MEANWMCH", "the saved machine", 2);

/// What an entry of a journal records. Those below 31 take one byte, and the rest two.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Op {
    With = 0,
    Frame = 1,
    Now = 2,
    Delta = 3,
    DeltaReal = 4,
    Handle = 5,
    Scope = 6,
    Remote = 7,
    Start = 8,
    Branch = 9,
    Stop = 10,
    Defer = 11,
    Subscribe = 12,
    TryNext = 13,
    Begin = 14,
    /// A wait that could have ended at once was held back by a pause, or by the limit on a pass.
    Held = 15,
    Release = 16,
    NextFrame = 17,
    FixedUpdate = 18,
    LateUpdate = 19,
    EndOfFrame = 20,
    Frames = 21,
    Sleep = 22,
    Timeout = 23,
    Until = 24,
    Detector = 25,
    Tween = 26,
    Tick = 27,
    Signal = 28,
    Join = 29,
    Checkpoint = 30,
    SleepReal = 31,
    /// A wait was polled in vain, and ended at a later poll with no other entry between.
    NotYet = 32,
    /// A resume began a wait before it had anything to record.
    Resume = 33,
    Step = 34,
    /// An interval's, as it begins and whenever an update has changed it.
    Period = 35,
    /// A typewriter has shown all.
    EndOfText = 36,
    IsSkipping = 37,
    IsAskedToStop = 38,
    AskedToStop = 39,
}

/// A wait's code is its place here. There is room for 64. A tween's is the first.
pub(crate) const WAIT_KINDS: [Kind; 16] = [
    Kind::NextFrame,
    Kind::FixedUpdate,
    Kind::LateUpdate,
    Kind::EndOfFrame,
    Kind::Until,
    Kind::UntilNext,
    Kind::Frames,
    Kind::Detector,
    Kind::Sleep,
    Kind::SleepReal,
    Kind::Timeout,
    Kind::Interval,
    Kind::Coroutine,
    Kind::Signal,
    Kind::Unpause,
    Kind::StopRequest,
];

/// Each kind's code.
pub(crate) const WAIT_CODES: [u8; 256] = {
    let (mut codes, mut code) = ([0; 256], 0);
    while code < WAIT_KINDS.len() {
        codes[WAIT_KINDS[code] as usize] = code as u8;
        code += 1;
    }
    codes
};

/// How many bits a wait's code takes, below its flags.
pub(crate) const WAIT_KIND_BITS: u32 = 6;
pub(crate) const WAIT_KIND_BITS_IN_FORMAT_1: u32 = 4;

/// The first byte of what a coroutine saves.
pub(crate) mod sort {
    pub(crate) const ROUTINE: u8 = 0;
    /// Its parent's replay gives it its body.
    pub(crate) const BRANCH: u8 = 1;
    pub(crate) const MACHINE: u8 = 2;
    /// Its machine gives it its body.
    pub(crate) const STATE: u8 = 3;
}

/// The low bits of the number that begins an open operation. There is room for 16 sorts.
pub(crate) mod holds {
    pub(crate) const WAIT: u64 = 0;
    pub(crate) const WAIT_WITH_WORD: u64 = 1;
    pub(crate) const CLEANUP: u64 = 2;
    pub(crate) const NOTHING: u64 = 3;
    /// A wait, whose cargo is a step or a turn with its journal.
    pub(crate) const PART: u64 = 4;
    /// Above them is a bit that says whether a cargo follows.
    pub(crate) const BITS: u32 = 4;
    pub(crate) const BITS_IN_FORMAT_1: u32 = 2;
}

/// What a machine has been asked to do.
pub(crate) mod action {
    pub(crate) const TO: u8 = 0;
    pub(crate) const PUSH: u8 = 1;
    pub(crate) const POP: u8 = 2;
    pub(crate) const FINISH: u8 = 3;
    /// Added to any of them.
    pub(crate) const FORCED: u8 = 4;
    pub(crate) const HAS_VALUE: u8 = 8;
}

macro_rules! flags {
    ($($set:ident { $($(#[$doc:meta])* $flag:ident = $bit:literal),* $(,)? })*) => {$(
        pub(crate) mod $set {
            $($(#[$doc])* pub(crate) const $flag: u64 = 1 << $bit;)*
            pub(crate) const ALL: u64 = $($flag)|*;
        }
    )*};
}

flags! {
    scheduler_bit { IS_OPEN = 0 }
    wait_bit { DUE = 0, PARKED = 1, REAL = 2, HAS_LANE = 3, FIXED = 4 }
    scope_bit {
        PAUSED = 0,
        FOLLOWS_REAL_TIME = 1,
        NEEDS_RETIMING = 2,
        IS_SCALED = 3,
        HAS_OWN_CLOCK = 4,
        HAS_NAME = 5,
        HAS_SUPERVISOR = 6,
        HAS_OCCUPANT = 7,
        FOLLOWS_FIXED_CLOCK = 8,
        EXACT = 9,
        SKIPPING = 10,
        PAUSED_BY_GUARDS = 11,
        SCALED_BY_GUARDS = 12,
        IS_AHEAD = 13,
    }
    task_bit {
        TRANSIENT = 0,
        BRANCH = 1,
        HAS_NAME = 2,
        HAS_CLEANUPS = 3,
        ASKED_TO_STOP = 4,
        HAS_GRACE = 5,
    }
    record_bit {
        CHECKPOINT = 0,
        FINISHED = 1,
        REACHED = 2,
        UNDER_WAY = 3,
        HAS_BYTES = 4,
        HAS_LEDGER = 5,
        IN_BRANCH = 6,
    }
    machine_bit {
        ENDED = 0,
        STIRRED = 1,
        HAS_HISTORY = 2,
        /// Changes, events or delayed transitions.
        HAS_QUEUES = 3,
        /// Those have their events' values, and the events that were raised.
        HAS_VALUES = 4,
    }
    entry_bit {
        PUSHED = 0,
        READY = 1,
        LAUNCHED = 2,
        COVERED = 3,
        HAS_HELD = 4,
        HAS_WISH = 5,
        IS_MACHINE = 6,
        IS_PARALLEL = 7,
        HAS_EVENT = 8,
        HAS_DATA = 9,
    }
    clock_bit { IN_FIXED_STEP = 0, IS_SHIFTED = 1 }
    driver_bit { HAS_BEGUN = 0, IS_GATED = 1, HAS_DEADLINE = 2, HAS_ERROR = 3 }
}
