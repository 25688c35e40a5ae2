//! The events that have been sent to a machine, and that no transition has taken yet.

use std::collections::VecDeque;

use crate::machine::definition::Index;

/// A place in the order of sending.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Serial(u64);

/// A queue for each event, so that nothing takes longer for how many are waiting.
#[derive(Default)]
pub(crate) struct Events {
    by_event: Vec<VecDeque<Serial>>,
    len: usize,
    next: Serial,
}

impl Events {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// What the next one to be sent will have.
    #[inline]
    pub(crate) fn next_serial(&self) -> Serial {
        self.next
    }

    #[inline]
    pub(crate) fn push(&mut self, event: Index) {
        if self.by_event.len() <= event as usize {
            self.by_event.resize_with(event as usize + 1, VecDeque::new);
        }
        self.by_event[event as usize].push_back(self.next);
        (self.len, self.next) = (self.len + 1, Serial(self.next.0 + 1));
    }

    #[inline]
    pub(crate) fn contains(&self, event: Index) -> bool {
        self.has_since(event, Serial::default())
    }

    #[inline]
    pub(crate) fn has_since(&self, event: Index, since: Serial) -> bool {
        self.by_event.get(event as usize).and_then(VecDeque::back).is_some_and(|&it| it >= since)
    }

    /// Takes the oldest of this event.
    #[inline]
    pub(crate) fn take(&mut self, event: Index) -> Option<Serial> {
        let serial = self.by_event.get_mut(event as usize)?.pop_front()?;
        self.len -= 1;
        Some(serial)
    }

    /// Drops those that were sent before `end`, of the events that `is_dropped` picks.
    #[inline]
    pub(crate) fn drop_before(&mut self, end: Serial, is_dropped: impl Fn(Index) -> bool) {
        if self.len == 0 {
            return;
        }
        for (event, queue) in (0..).zip(&mut self.by_event) {
            if queue.front().is_some_and(|&oldest| oldest < end) && is_dropped(event) {
                self.len -= queue.drain(..queue.partition_point(|&it| it < end)).len();
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        self.drop_before(self.next, |_| true);
    }

    /// Oldest first.
    #[cfg(feature = "serde")]
    pub(crate) fn in_order(&self) -> impl Iterator<Item = Index> {
        let each = (0..).zip(&self.by_event);
        let mut all: Vec<(Serial, Index)> =
            each.flat_map(|(event, queue)| queue.iter().map(move |&it| (it, event))).collect();
        all.sort_unstable();
        all.into_iter().map(|(_, event)| event)
    }
}
