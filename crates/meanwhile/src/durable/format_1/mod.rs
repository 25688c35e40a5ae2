//! Journals of format 1, whose entries do not always say whose they are.
//!
//! An entry there names its owner by how many ordinals had been taken since. So one that a wait recorded
//! as it began fits just as well any wait of the same kind that began before it, with no entry between,
//! and stayed open. Each time that an entry fits a wait which can end at once is therefore a *fork*: the
//! wait takes it, or declines it. A [`Reading`] is a choice at each fork, and [`search`] finds those under
//! which a body does all that its journal says.

mod search;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

pub(super) use search::{Budget, Outcome, Verdict};

use crate::Handle;
use crate::durable::encoding::Reader;
use crate::durable::encoding::codes::Op;

const OP_BITS: u8 = 0b1_1111;
const DISTANCE_SHIFT: u8 = 5;
/// The distance has two bits, and a longer one follows as a number.
const FAR: u8 = 3;

/// The operation that looks for its entry.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub(super) op: Op,
    pub(super) owner: Option<u32>,
    /// How many its journal has given out.
    pub(super) ordinals: u32,
}

/// A fork that a trial has declined to see what comes of it.
#[derive(Clone, Copy, PartialEq, Default)]
enum Probe {
    #[default]
    None,
    /// Nothing has happened since the wait with this ordinal declined.
    Declined(u32),
    /// Nor did it in the rest of that poll, so no other wait can own the entry.
    Retrying(u32),
}

/// One way to read the journals of a coroutine and its branches.
#[derive(Default)]
pub(super) struct Reading {
    /// The forks at which the wait declines, by their numbers, in order.
    declined: Vec<u32>,
    /// How many forks have been met.
    forks: u32,
    /// The first of the forks to decline, until `declined` has this length.
    probing: (u32, usize),
    probe: Probe,
    /// Of what the bodies have done. It leaves out who took the entry at a fork, which makes no
    /// difference if both waits were abandoned together.
    course: DefaultHasher,
    /// It came to a journal's end with fewer waits begun than were saved.
    pub(super) fell_short: bool,
    /// `Some` in a trial, with the branches that it has come to.
    pub(super) trial: Option<HashSet<Handle>>,
}

impl Reading {
    pub(super) fn declining(declined: Vec<u32>) -> Self {
        Self { declined, ..Self::default() }
    }

    /// Also declines the forks from `first` on at which that makes a difference, up to `most` in all.
    fn trial(declined: Vec<u32>, first: u32, most: usize) -> Self {
        Self { trial: Some(HashSet::new()), probing: (first, most), ..Self::declining(declined) }
    }

    /// After a poll that left an entry untaken: should the body be polled again?
    pub(super) fn retries(&mut self) -> bool {
        let Probe::Declined(owner) = self.probe else { return false };
        self.probe = Probe::Retrying(owner);
        true
    }

    pub(super) fn note(&mut self, event: impl Hash) {
        event.hash(&mut self.course);
        self.probe = Probe::None;
    }

    /// `cost` is how many bytes the trial has read.
    pub(super) fn outcome(self, fits: bool, cost: usize) -> Outcome {
        let Self { declined, course, fell_short, .. } = self;
        Outcome { course: fits.then(|| course.finish()), declined, fell_short, cost }
    }

    /// Reads up to the next entry's value, if the entry is the asker's.
    pub(super) fn read_head(
        &mut self,
        entries: &mut Reader<'_>,
        Asker { op, owner, ordinals }: Asker,
        begins_resume: bool,
    ) -> Option<()> {
        let tag = entries.byte().ok().filter(|tag| tag & OP_BITS == op as u8)?;
        let distance: u32 = match tag >> DISTANCE_SHIFT & FAR {
            FAR => entries.number().ok()?,
            near => near.into(),
        };
        let fits = match owner {
            // A gate's ordinal is the entry's value.
            Some(gate) if op == Op::Held => distance == 0 && entries.number() == Ok(gate),
            Some(owner) => ordinals.wrapping_sub(owner).wrapping_sub(1) == distance,
            None => distance == 0,
        };
        if !fits {
            return None;
        }
        // Nothing begins in a resume before its first entry.
        if begins_resume || !matches!(op, Op::Until | Op::Signal | Op::Join | Op::Checkpoint) {
            self.note((owner, entries.0.len()));
            return Some(());
        }
        self.takes_at_fork(owner?).then_some(())
    }

    fn takes_at_fork(&mut self, owner: u32) -> bool {
        if let Probe::Retrying(probed) = self.probe {
            if owner == probed {
                self.declined.pop();
                self.probe = Probe::None;
            }
            return owner == probed;
        }
        let (fork, (first, most)) = (self.forks, self.probing);
        (self.forks, self.probe) = (fork + 1, Probe::None);
        if fork >= first && self.declined.len() < most {
            self.declined.push(fork);
            self.probe = Probe::Declined(owner);
        }
        self.declined.binary_search(&fork).is_err()
    }
}
