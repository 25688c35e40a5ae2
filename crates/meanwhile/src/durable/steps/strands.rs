//! Which uses of a step's name are sure to come in the same order in a restart.

use std::collections::HashMap;
use std::fmt::Write;

use crate::Handle;
use crate::durable::journal::Arm;

/// A moment in the code that shares a ledger.
#[derive(Clone, Default)]
pub(crate) struct Point {
    /// 0 for the body that holds the ledger, and otherwise one of the branches.
    pub(crate) strand: u32,
    /// How far that had got.
    pub(crate) ordinal: u32,
    /// Innermost first.
    pub(crate) arms: Vec<Arm>,
}

#[derive(Default)]
struct Strand {
    began: Point,
    /// Where its starter came to know that it had ended.
    joined: Option<Point>,
    /// Its place among its starter's branches, and how many it has itself.
    nth: u32,
    branches: u32,
}

#[derive(Default)]
pub(crate) struct Strands {
    /// Each after its starter. Empty until there is a branch.
    all: Vec<Strand>,
    by_handle: HashMap<Handle, u32>,
}

impl Strands {
    pub(crate) fn fork(&mut self, began: Point) -> u32 {
        if self.all.is_empty() {
            self.all.push(Strand::default());
        }
        let starter = &mut self.all[began.strand as usize];
        starter.branches += 1;
        let nth = starter.branches;
        self.all.push(Strand { began, nth, ..Strand::default() });
        self.all.len() as u32 - 1
    }

    pub(crate) fn name(&mut self, strand: u32, handle: Handle) {
        self.by_handle.insert(handle, strand);
    }

    pub(crate) fn join(&mut self, branch: Handle, at: Point) {
        let strand = self.by_handle.get(&branch).map(|&it| &mut self.all[it as usize]);
        if let Some(strand) = strand.filter(|it| it.began.strand == at.strand) {
            strand.joined.get_or_insert(at);
        }
    }

    /// What stays the same about a strand in a restart.
    pub(super) fn path(&self, mut strand: u32) -> String {
        let mut path = String::new();
        while strand > 0 {
            let Strand { began, nth, .. } = &self.all[strand as usize];
            _ = write!(path, "{nth}.");
            strand = began.strand;
        }
        path
    }

    /// Must `first` come before `second`, however long each wait takes?
    pub(super) fn is_ordered<'a>(&'a self, mut first: &'a Point, mut second: &'a Point) -> bool {
        while first.strand != second.strand {
            if first.strand < second.strand {
                second = &self.all[second.strand as usize].began;
            } else if let Some(joined) = &self.all[first.strand as usize].joined {
                first = joined;
            } else {
                return false;
            }
        }
        let mut pairs = first.arms.iter().rev().zip(second.arms.iter().rev());
        first.ordinal <= second.ordinal
            && !pairs.any(|(one, other)| one.set == other.set && one.index != other.index)
    }
}
