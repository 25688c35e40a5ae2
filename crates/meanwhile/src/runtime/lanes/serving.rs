//! Serving a lane: its two queues, in the order that their waits began.

use std::hint::cold_path;

use super::{Place, Repeater};
use crate::Handle;
use crate::raw::Polling;
use crate::runtime::serving::PassWaker;
use crate::runtime::wait::{WaitKey, flag};
use crate::runtime::{Pass, Runtime};

/// How far a pass has come through the waits that are served once.
struct Onces {
    pass: Pass,
    ripe_before: u64,
    places: Vec<Place>,
    next: usize,
    /// So many at the front are for a later pass.
    kept: usize,
}

impl Onces {
    /// A repeating wait that began before this is ripe, and none of these comes first.
    fn clear_before(&self) -> u64 {
        self.places.get(self.next).map_or(u64::MAX, |it| it.order).min(self.ripe_before)
    }
}

/// What the tables say of a wait in a lane.
enum Verdict {
    Resume(Handle, Polling),
    NotYet,
    Gone,
}

impl Runtime {
    #[inline(always)]
    pub(in crate::runtime) fn serve_lane(&self, pass: Pass, waker: &mut PassWaker<'_, '_>) {
        if self.peek().lanes.len(pass) > 0 {
            self.serve_queues(pass, waker);
        }
        self.lane_reached.set(u64::MAX);
    }

    #[inline(never)]
    fn serve_queues(&self, pass: Pass, waker: &mut PassWaker<'_, '_>) {
        let (places, mut repeaters) = self.state().lanes.take(pass);
        let ripe_before = self.peek().lanes.ripe_before(pass);
        let mut onces = Onces { pass, ripe_before, places, next: 0, kept: 0 };
        let mut clear_before = onces.clear_before();
        repeaters.retain_mut(
            #[inline(always)]
            |repeater| {
                let place = repeater.place;
                if place.order >= clear_before {
                    cold_path();
                    self.serve_onces(&mut onces, place.order, waker);
                    clear_before = onces.clear_before();
                    if place.order >= ripe_before {
                        return self.give_turn_with_care(repeater, waker);
                    }
                }
                let Some(body) = repeater.trusted().and_then(|body| body.begin_poll()) else {
                    cold_path();
                    return self.give_turn_with_care(repeater, waker);
                };
                self.lane_reached.set(place.order);
                self.give_turn(place.key(), repeater.owner, body, waker);
                true
            },
        );
        self.serve_onces(&mut onces, u64::MAX, waker);
        onces.places.truncate(onces.kept);
        self.state().lanes.give_back(pass, onces.places, repeaters);
    }

    /// Serves those that began before `limit`.
    #[inline(never)]
    fn serve_onces(&self, onces: &mut Onces, limit: u64, waker: &mut PassWaker<'_, '_>) {
        let (lane, ripe_before) = (Some(onces.pass), onces.ripe_before.min(limit));
        loop {
            let mut rest = onces.places[onces.next..].iter();
            let stop = rest.find(
                #[inline(always)]
                |&&place| {
                    let admitted = (place.order < ripe_before).then(
                        #[inline(always)]
                        || self.state().tasks.admit_if_plain(place.key(), lane),
                    );
                    let Some(Some((handle, body))) = admitted else { return true };
                    self.lane_reached.set(place.order);
                    self.resume_served(place.key(), handle, body, waker);
                    self.catch_up(waker);
                    false
                },
            );
            onces.next = onces.places.len() - rest.len() - usize::from(stop.is_some());
            let Some(&place) = stop.filter(|it| it.order < limit) else { return };
            onces.next += 1;
            match self.look_up(place) {
                Verdict::Resume(handle, body) => {
                    self.resume_served(place.key(), handle, body, waker)
                }
                Verdict::NotYet => (onces.places[onces.kept], onces.kept) = (place, onces.kept + 1),
                Verdict::Gone => {}
            }
            self.catch_up(waker);
        }
    }

    #[inline(always)]
    fn give_turn(&self, key: WaitKey, owner: Handle, body: Polling, waker: &mut PassWaker<'_, '_>) {
        self.resume_served(key, owner, body, waker);
        if !self.is_serving(WaitKey::IDLE) {
            cold_path();
            self.stop_serving();
        }
        self.catch_up(waker);
    }

    /// Returns whether the wait is to stay in its lane.
    #[inline(never)]
    fn give_turn_with_care(&self, repeater: &mut Repeater, waker: &mut PassWaker<'_, '_>) -> bool {
        let (place, verdict) = (repeater.place, self.look_up(repeater.place));
        let Verdict::Resume(owner, body) = verdict else {
            self.catch_up(waker);
            return matches!(verdict, Verdict::NotYet);
        };
        {
            let tasks = &mut self.state().tasks;
            tasks.wait_mut(place.index).flags &= !(flag::PASSED_OVER | flag::DUE);
            if tasks.attachment(place.index).is_none_or(|it| it.arm.is_none()) {
                *repeater = Repeater::new(place, &tasks[owner.index()]);
            }
        }
        self.give_turn(place.key(), owner, body, waker);
        true
    }

    fn look_up(&self, place: Place) -> Verdict {
        self.lane_reached.set(place.order);
        {
            let state = self.peek();
            let wait = state.tasks.find_wait(place.key());
            let Some(wait) = wait.filter(|it| it.lane == state.lanes.pass && !it.has(flag::PARKED))
            else {
                return Verdict::Gone;
            };
            let has_had_turn = wait.kind.repeats() && wait.value == state.lanes.epoch;
            if has_had_turn || !state.lanes.is_ripe(wait) {
                return Verdict::NotYet;
            }
        }
        self.admit(place.key()).map_or(Verdict::Gone, |(owner, body)| Verdict::Resume(owner, body))
    }
}
