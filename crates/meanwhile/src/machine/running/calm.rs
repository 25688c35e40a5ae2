//! What a machine remembers of its last look at its transitions, if that found nothing to do.
//!
//! The next look would call the same conditions and do nothing else, until a deadline comes or the
//! [`Progress`](super::Progress) changes. So those are all that it calls, and it reads no more of the machine.

use std::cell::Cell;

use crate::time::{NEVER, Nanos, horizon};

#[derive(Default)]
pub(crate) struct Calm {
    /// Zero if the machine is not calm.
    until: Cell<Nanos>,
    conditions: Cell<u64>,
}

/// What one look at the transitions has come across.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    until: Nanos,
    /// A bit for each place in the agenda whose conditions were called.
    conditions: u64,
}

impl Look {
    pub(crate) const NEW: Self = Self { until: NEVER, conditions: 0 };

    /// The next look may go another way, though nothing changes.
    #[inline]
    pub(crate) fn spoil(&mut self) {
        self.until = 0;
    }

    #[inline]
    pub(crate) fn note_deadline(&mut self, deadline: Nanos) {
        self.until = self.until.min(deadline);
    }

    #[inline]
    pub(crate) fn note_condition(&mut self, place: usize) {
        match u32::try_from(place).ok().and_then(|place| 1_u64.checked_shl(place)) {
            Some(bit) => self.conditions |= bit,
            None => self.spoil(),
        }
    }
}

impl Calm {
    #[inline]
    pub(crate) fn begin(&self, look: Look) {
        self.until.set(look.until);
        self.conditions.set(look.conditions);
    }

    #[inline(always)]
    pub(crate) fn end(&self) {
        self.until.set(0);
    }

    /// Has nothing changed since it began?
    #[inline(always)]
    pub(crate) fn is_unbroken(&self) -> bool {
        self.until.get() != 0
    }

    /// The places in the agenda to check, if nothing else can be due.
    #[inline(always)]
    pub(crate) fn conditions(&self, now: Nanos) -> Option<impl Iterator<Item = usize> + use<>> {
        let mut left = self.conditions.get();
        let places = std::iter::from_fn(move || {
            let place = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(place)
        });
        (horizon(now) < self.until.get()).then_some(places)
    }
}
