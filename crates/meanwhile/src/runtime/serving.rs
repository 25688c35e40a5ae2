//! The hot loops of a pass, which serve a [lane](super::lanes)'s keys and its seats as one list.

use std::hint::cold_path;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Context;

use super::tasks::{Body, Seat, Seats};
use super::wait::{Kind, WaitKey, flag};
use super::{Pass, Runtime, State, renewal};
use crate::panic::message_of;
use crate::raw::{self, Seed};
use crate::{Handle, log};

/// What stays the same throughout a pass.
struct Turn<'a, 'cx> {
    pass: Pass,
    /// The kind of wait that can be offered for renewal.
    plain: Kind,
    /// Plain waits with at least this order must sit out the pass.
    first_new: u64,
    seed: &'a Seed<'a>,
    cx: &'a mut Context<'cx>,
}

/// Why a stretch of seats ended early.
enum Halt {
    /// The seat has a key at most. It must not use up an order, which a save would show.
    Unseated,
    /// Its coroutine did more than renew its wait.
    Suspended,
    Returned,
}

impl State {
    /// Takes the body that waits on `key`, if that is a plain wait which began before `first_new`.
    #[inline(always)]
    fn take_for_offer(&mut self, key: WaitKey, turn: &Turn<'_, '_>) -> Option<(Handle, Body)> {
        let task = self.tasks.slot_mut(key.index())?;
        if !task.wait.is_plain(turn.plain)
            || !key.has_stamp_of(&task.wait)
            || task.wait.order >= turn.first_new
            || self.scopes.needs_care(task.scope)
        {
            return None;
        }
        Some((task.handle, task.body.take()?))
    }
}

impl Runtime {
    #[inline]
    pub(super) fn serve_lane(&self, pass: Pass) {
        let is_empty = {
            let state = self.state();
            state.queues.lanes[pass as usize].waiting.is_empty()
                && state.tasks.rows[pass as usize].seats.len() == 0
        };
        if !is_empty {
            raw::with_waker(&self.inbox, |seed, cx| self.serve_busy_lane(pass, seed, cx));
        }
    }

    #[inline(never)]
    fn serve_busy_lane(&self, pass: Pass, seed: &Seed<'_>, cx: &mut Context<'_>) {
        let plain = Kind::next(pass);
        // Only the long way has spans.
        let first_new = if log::traces_resumes() { 0 } else { self.peek().queues.first_new(plain) };
        let (mut keys, seats) = self.state().take_lane(pass, first_new);
        let turn = &mut Turn { pass, plain, first_new, seed, cx };
        let (mut place, mut kept) = (0, 0);
        for next in 0..keys.len() {
            let key = keys[next];
            if place < seats.len() {
                place = self.serve_seats_before(key, &seats, place, turn);
            }
            if self.serve_key(key, &keys[next..], turn) {
                keys[kept] = key;
                kept += 1;
            }
        }
        self.serve_seats(&seats, place..seats.len(), turn);
        drop(seats);
        keys.truncate(kept);
        self.state().return_lane(pass, keys);
    }

    /// Returns whether the wait stays in the lane. The bodies of the `coming` keys are prefetched.
    #[inline(always)]
    fn serve_key(&self, key: WaitKey, coming: &[WaitKey], turn: &mut Turn<'_, '_>) -> bool {
        let taken = {
            let mut state = self.state.borrow_mut();
            if let Some(&later) = coming.get(4) {
                state.tasks.prefetch_body(later.index());
            }
            state.take_for_offer(key, turn)
        };
        let stays = match taken {
            Some((handle, body)) => {
                self.serve_with_offer(key, handle, body, turn);
                false
            }
            None => self.serve_the_long_way(key, coming),
        };
        self.catch_up();
        stays
    }

    #[inline(always)]
    fn serve_with_offer(&self, key: WaitKey, handle: Handle, body: Body, turn: &mut Turn<'_, '_>) {
        self.current.set(handle);
        self.offering.set(Some(turn.pass));
        turn.seed.aim_at(handle);
        renewal::offer(key);
        let polled = catch_unwind(AssertUnwindSafe(|| self.poll(body, turn.cx)));
        self.conclude(
            handle,
            polled,
            #[inline(always)]
            || {
                self.current.set(Handle::NONE);
                let mut state = self.state.borrow_mut();
                if self.offering.take().is_some() && state.settle_offer(handle.index(), turn.pass) {
                    state.tasks[handle.index()].wait.value = state.queues.epoch;
                    state.queues.lanes[turn.pass as usize].regulars += 1;
                }
                state
            },
        );
    }

    /// Returns whether the wait stays in the lane.
    #[inline(never)]
    fn serve_the_long_way(&self, key: WaitKey, coming: &[WaitKey]) -> bool {
        {
            let state = self.state();
            if let Some(body) = coming.get(2).and_then(|&key| state.tasks.body_of(key)) {
                raw::prefetch_if_large(body);
            }
            let Some(wait) = state.tasks.find_wait(key) else { return false };
            let had_its_turn = wait.kind.repeats() && wait.value == state.queues.epoch;
            if had_its_turn || !state.queues.is_ripe(wait) {
                return true;
            }
        }
        self.serve(key);
        self.state().tasks.find_wait(key).is_some_and(|wait| !wait.has(flag::PARKED))
    }

    /// Serves the seats from `place` on whose waits began before `key`, and returns the next place.
    #[inline(never)]
    fn serve_seats_before(
        &self,
        key: WaitKey,
        seats: &Seats,
        place: usize,
        turn: &mut Turn<'_, '_>,
    ) -> usize {
        let end = {
            let tasks = &self.peek().tasks;
            let row = &tasks.rows[turn.pass as usize];
            tasks.find_wait(key).map_or(place, |wait| row.places_before(wait.order).max(place))
        };
        self.serve_seats(seats, place..end, turn);
        end
    }

    #[inline]
    fn serve_seats(&self, seats: &Seats, mut places: Range<usize>, turn: &mut Turn<'_, '_>) {
        while !places.is_empty() {
            self.state().tasks.begin_stretch(turn.pass, places.start);
            self.offering.set(Some(turn.pass));
            let ended = catch_unwind(AssertUnwindSafe(|| {
                self.poll_seats(seats, places.clone(), turn.seed, turn.cx)
            }));
            let place = seats.last_lent();
            places.start = place + 1;
            let polled = match ended {
                Ok(Continue(())) => return self.end_stretch(turn.pass, places.end),
                Ok(Break(Halt::Unseated)) => {
                    self.end_stretch(turn.pass, place);
                    let key = seats.label(place).key.replace(WaitKey::NONE);
                    if key != WaitKey::NONE {
                        // Only waits that are ripe have seats, so this one will not stay.
                        self.serve_key(key, &[], turn);
                    }
                    continue;
                }
                Ok(Break(Halt::Suspended)) => Ok(seats.take(place)),
                Ok(Break(Halt::Returned)) => self.drop_body(seats.take(place)).map(|()| None),
                Err(payload) => {
                    // The first panic is the one to report.
                    let _ = self.drop_body(seats.take(place)).map_err(message_of);
                    Err(payload)
                }
            };
            self.conclude(self.current(), polled, || {
                let state = self.state();
                self.current.set(Handle::NONE);
                state
            });
            self.catch_up();
        }
    }

    fn drop_body(&self, body: Option<Body>) -> std::thread::Result<()> {
        catch_unwind(AssertUnwindSafe(|| {
            body.into_iter().for_each(|body| self.boxes.recycle(body))
        }))
    }

    /// Ends a stretch in which every wait was renewed.
    fn end_stretch(&self, pass: Pass, end: usize) {
        renewal::reset();
        self.offering.set(None);
        self.current.set(Handle::NONE);
        self.state().tasks.end_stretch(pass, end);
    }

    /// Polls seated coroutines for as long as they renew their waits. It is kept apart and small, so
    /// that all it needs stays in registers.
    #[inline(never)]
    fn poll_seats(
        &self,
        seats: &Seats,
        places: Range<usize>,
        seed: &Seed<'_>,
        cx: &mut Context<'_>,
    ) -> ControlFlow<Halt> {
        seats.lend_each(places, |Seat { key, handle, at }, body| {
            let Some(body) = body else {
                cold_path();
                return Break(Halt::Unseated);
            };
            self.current.set(*handle);
            seed.aim_at(*handle);
            renewal::offer(key.get());
            if body.poll(cx).is_ready() {
                cold_path();
                return Break(Halt::Returned);
            }
            let Some(renewed_at) = renewal::renewed_at() else {
                cold_path();
                return Break(Halt::Suspended);
            };
            // A row that is only read need not be written back to memory.
            if !std::ptr::eq(at.get(), renewed_at) {
                cold_path();
                at.set(renewed_at);
            }
            Continue(())
        })
    }
}
