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

use super::codes::Op;
use crate::Handle;
use crate::save::Reader;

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

/// One way to read the journals of a coroutine and its branches.
#[derive(Default)]
pub(super) struct Reading {
    /// The forks at which the wait declines, by their numbers, in order.
    declined: Vec<u32>,
    /// How many forks have been met.
    forks: u32,
    /// Of what the bodies have done. It leaves out who took the entry at a fork, which makes no
    /// difference if both waits were abandoned together.
    course: DefaultHasher,
    /// `Some` in a trial, with the branches that it has come to.
    pub(super) trial: Option<HashSet<Handle>>,
}

impl Reading {
    pub(super) fn declining(declined: Vec<u32>) -> Self {
        Self { declined, ..Self::default() }
    }

    pub(super) fn trial(declined: &[u32]) -> Self {
        Self { trial: Some(HashSet::new()), ..Self::declining(declined.to_vec()) }
    }

    pub(super) fn note(&mut self, event: impl Hash) {
        event.hash(&mut self.course);
    }

    /// `cost` is how many bytes the trial has read.
    pub(super) fn outcome(&self, fits: bool, cost: usize) -> Outcome {
        Outcome { course: fits.then(|| self.course.finish()), forks: self.forks, cost }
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
        self.forks += 1;
        self.declined.binary_search(&(self.forks - 1)).is_err().then_some(())
    }
}
