//! The frame and condition waits of each kind of pass, in the order they began.
//!
//! They are in two sorted lists: the lane's keys, and the row of [seats](super::tasks::Seat).

use std::mem::take;
use std::rc::Rc;

use super::tasks::Seats;
use super::wait::{Kind, WaitKey};
use super::{Pass, State};

/// A row is made up anew when its gaps and those who deserve a seat are this share of it. That keeps
/// the cost of each change constant.
const TURNOVER: usize = 8;

/// The waits of one kind of pass that have no seats, in the order they began.
#[derive(Default)]
pub(super) struct Lane {
    pub(super) waiting: Vec<WaitKey>,
    spare: Vec<WaitKey>,
    out_of_order: bool,
    /// How many of them this pass has seen renewed with no look at the state.
    pub(super) regulars: usize,
}

impl Lane {
    /// Adds a wait that began before others already here.
    pub(super) fn put_back(&mut self, key: WaitKey) {
        self.waiting.push(key);
        self.out_of_order = true;
    }
}

impl State {
    fn sort_lane(&mut self, pass: Pass) {
        let lane = &mut self.queues.lanes[pass as usize];
        if take(&mut lane.out_of_order) {
            lane.waiting.retain(|&key| self.tasks.is_open(key));
            lane.waiting.sort_unstable_by_key(|key| self.tasks.wait(key.index()).order);
        }
    }

    /// Gives the keys and seats to serve. Only waits that began before `first_new` keep their seats.
    pub(super) fn take_lane(&mut self, pass: Pass, first_new: u64) -> (Vec<WaitKey>, Rc<Seats>) {
        let row = &self.tasks.rows[pass as usize];
        // One pass renewed them all, so the first is too new only if all are.
        if row.seats.len() > 0 && row.places_before(first_new) == 0 {
            self.tasks.unseat_row(pass);
            self.make_up_row(pass);
        }
        self.sort_lane(pass);
        let lane = &mut self.queues.lanes[pass as usize];
        let keys = std::mem::replace(&mut lane.waiting, take(&mut lane.spare));
        (keys, self.tasks.rows[pass as usize].seats.clone())
    }

    /// `kept` began before anything that the pass has added to the lane.
    pub(super) fn return_lane(&mut self, pass: Pass, mut kept: Vec<WaitKey>) {
        let lane = &mut self.queues.lanes[pass as usize];
        if !kept.is_empty() {
            kept.append(&mut lane.waiting);
            std::mem::swap(&mut kept, &mut lane.waiting);
        }
        lane.spare = kept;
        let row = &mut self.tasks.rows[pass as usize];
        row.end_pass();
        if (take(&mut lane.regulars) + row.vacated) * TURNOVER > row.seats.len() {
            self.make_up_row(pass);
        }
    }

    /// Seats those that the pass under way has seen renew their waits.
    #[inline(never)]
    fn make_up_row(&mut self, pass: Pass) {
        self.sort_lane(pass);
        let Self { tasks, scopes, queues, .. } = self;
        let is_regular = |key: &mut WaitKey| {
            tasks.slots.get(key.index()).is_some_and(|task| {
                key.has_stamp_of(&task.wait)
                    && task.wait.is_plain(Kind::next(pass))
                    && task.wait.value == queues.epoch
                    && !scopes.needs_care(task.scope)
            })
        };
        let lane = &mut queues.lanes[pass as usize];
        let mut arrivals = take(&mut lane.spare);
        arrivals.extend(lane.waiting.extract_if(.., is_regular));
        tasks.make_up_row(pass, &arrivals, |key| {
            if key != WaitKey::NONE {
                lane.put_back(key);
            }
        });
        arrivals.clear();
        lane.spare = arrivals;
    }
}
