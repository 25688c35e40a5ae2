//! Where the bodies of coroutines that resume in every pass are kept.
//!
//! A coroutine that has [renewed](crate::runtime::renewal) its wait is given a *seat*, which holds all
//! that the next resume needs. A pass then reads one dense row, and neither reads nor writes the table
//! of coroutines.
//!
//! While it is seated, its slot has no body, and the wait's line and order there are out of date.
//! Whatever needs those calls [`Tasks::unseat`] first. The key stays in the seat, so the wait is
//! still served in its turn.

use std::cell::Cell;
use std::rc::Rc;

use super::{Body, Task, Tasks};
use crate::Handle;
use crate::ids::Site;
use crate::raw::Shelf;
use crate::runtime::Pass;
use crate::runtime::wait::{WaitKey, flag};

pub(in crate::runtime) struct Seat {
    /// `NONE` once the seat has no wait to serve.
    pub(in crate::runtime) key: Cell<WaitKey>,
    pub(in crate::runtime) handle: Handle,
    pub(in crate::runtime) at: Cell<Site>,
}

pub(in crate::runtime) type Seats = Shelf<Seat, dyn Future<Output = ()>>;

/// The orders of a row's waits. Those that are renewed one after another have consecutive orders, so
/// only the first place and order of each such stretch is kept.
#[derive(Default)]
struct Orders(Vec<(usize, u64)>);

impl Orders {
    fn note(&mut self, place: usize, order: u64) {
        if self.0.last().is_none_or(|&(start, first)| first + (place - start) as u64 != order) {
            self.0.push((place, order));
        }
    }

    fn at(&self, place: usize) -> u64 {
        let (start, first) = self.0[self.0.partition_point(|&(start, _)| start <= place) - 1];
        first + (place - start) as u64
    }

    /// How many of `len` places come before `order`.
    #[inline]
    fn places_before(&self, order: u64, len: usize) -> usize {
        let stretches = self.0.partition_point(|&(_, first)| first < order);
        let end = self.0.get(stretches).map_or(len, |&(start, _)| start);
        let Some(&(start, first)) = self.0[..stretches].last() else { return end };
        start + (order - first).min((end - start) as u64) as usize
    }
}

/// The seats of one kind of pass, in the order of their waits.
#[derive(Default)]
pub(in crate::runtime) struct Row {
    /// Shared with the pass that is serving them, as its coroutines may unseat any.
    pub(in crate::runtime) seats: Rc<Seats>,
    spare: Seats,
    /// How many have been unseated since the row was made up.
    pub(in crate::runtime) vacated: usize,
    orders: Orders,
    /// How many places the pass under way has served, and their new orders.
    served: usize,
    renewed: Orders,
}

impl Row {
    /// How many places have waits that began before `order`, not counting this pass's renewals.
    #[inline]
    pub(in crate::runtime) fn places_before(&self, order: u64) -> usize {
        self.orders.places_before(order, self.seats.len())
    }

    pub(in crate::runtime) fn end_pass(&mut self) {
        std::mem::swap(&mut self.orders, &mut self.renewed);
        self.renewed.0.clear();
        self.served = 0;
    }
}

impl Tasks {
    /// A pass is about to poll the seats from `place` on.
    #[inline]
    pub(in crate::runtime) fn begin_stretch(&mut self, pass: Pass, place: usize) {
        self.rows[pass as usize].renewed.note(place, self.next_order);
        self.rows[pass as usize].served = place;
    }

    /// Those before `place` have renewed their waits, and so taken their orders.
    #[inline]
    pub(in crate::runtime) fn end_stretch(&mut self, pass: Pass, place: usize) {
        let start = std::mem::replace(&mut self.rows[pass as usize].served, place);
        self.next_order += (place - start) as u64;
    }

    /// Makes the slot at `index` whole again, if its coroutine is seated.
    #[inline(always)]
    pub(in crate::runtime) fn unseat(&mut self, index: u32) {
        if self.slots.get(index).is_some_and(|task| task.wait.has(flag::SEATED)) {
            self.leave_seat(index);
        }
    }

    /// The same, for the one that `pass` is polling. That ends the stretch, and the key has been used.
    #[inline]
    pub(in crate::runtime) fn give_up_seat(&mut self, index: u32, pass: Pass) {
        let wait = &mut self.slots[index].wait;
        if wait.has(flag::SEATED) {
            wait.flags &= !flag::SEATED;
            let (row, place) = (&mut self.rows[pass as usize], wait.next as usize);
            row.seats.label(place).key.set(WaitKey::NONE);
            row.vacated += 1;
            self.end_stretch(pass, place);
        }
    }

    #[inline(never)]
    fn leave_seat(&mut self, index: u32) {
        let Task { body, wait, .. } = &mut self.slots[index];
        let pass = wait.kind.lane().expect("only a wait for a pass is seated");
        let (row, place) = (&mut self.rows[pass as usize], wait.next as usize);
        row.vacated += 1;
        *body = row.seats.take(place);
        wait.at = row.seats.label(place).at.get();
        wait.order = if place < row.served { &row.renewed } else { &row.orders }.at(place);
        wait.flags &= !flag::SEATED;
    }

    pub(in crate::runtime) fn unseat_row(&mut self, pass: Pass) {
        for place in 0..self.rows[pass as usize].seats.len() {
            let key = self.rows[pass as usize].seats.label(place).key.get();
            if self.is_open(key) {
                self.unseat(key.index());
            }
        }
    }

    pub(crate) fn unseat_all(&mut self) {
        Pass::ALL.into_iter().for_each(|pass| self.unseat_row(pass));
    }

    /// Between passes, closes the gaps in a row and seats the owners of `arrivals`, which are in order.
    /// The keys that unseated coroutines have left behind go to `evict`.
    pub(in crate::runtime) fn make_up_row(
        &mut self,
        pass: Pass,
        arrivals: &[WaitKey],
        mut evict: impl FnMut(WaitKey),
    ) {
        let Row { seats, spare, vacated, orders, renewed, .. } = &mut self.rows[pass as usize];
        let seats = Rc::get_mut(seats).expect("no pass is under way");
        let mut add = |task: &mut Task, seat: Seat, body: Body, order: u64| {
            task.wait.next = spare.len() as u32;
            renewed.note(spare.len(), order);
            spare.push(seat, body);
        };
        let (mut old, mut place) = (seats.drain(), 0);
        // `Orders::at` would search for each seat's stretch, and these come in order.
        let mut stretch = &orders.0[..];
        for arrival in arrivals.iter().map(Some).chain([None]) {
            let limit = arrival.map_or(u64::MAX, |key| self.slots[key.index()].wait.order);
            let end = orders.places_before(limit, place + old.len());
            for (place, (seat, body)) in (place..end).zip(&mut old) {
                let Some(body) = body else {
                    evict(seat.key.get());
                    continue;
                };
                while stretch.get(1).is_some_and(|&(start, _)| start <= place) {
                    stretch = &stretch[1..];
                }
                let order = stretch[0].1 + (place - stretch[0].0) as u64;
                add(&mut self.slots[seat.handle.index()], seat, body, order);
            }
            place = place.max(end);
            let Some(&key) = arrival else { break };
            let task = &mut self.slots[key.index()];
            let seat = Seat { key: key.into(), handle: task.handle, at: Cell::new(task.wait.at) };
            let body = task.body.take().expect("no coroutine is on the stack");
            task.wait.flags |= flag::SEATED;
            add(task, seat, body, limit);
        }
        drop(old);
        std::mem::swap(seats, spare);
        *vacated = 0;
        self.rows[pass as usize].end_pass();
    }
}
