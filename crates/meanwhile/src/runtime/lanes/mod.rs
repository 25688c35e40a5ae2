//! The waits that a pass gives a turn to: those for frames and conditions.

mod entries;
mod serving;

use super::Pass;
use super::tasks::Tasks;
use super::wait::{Kind, Wait, WaitKey, flag};
use crate::ids::Site;
use entries::{Place, Queue, Repeater};

/// A pass serves the two queues as one, in the order that their waits began.
#[derive(Default)]
struct Lane {
    once: Queue<Place>,
    repeating: Queue<Repeater>,
}

/// A lane for each kind of pass, and where in the frame the scheduler is.
#[derive(Default)]
pub(crate) struct Lanes {
    /// Indexed by [`Pass`].
    lanes: [Lane; 4],
    pub(super) pass: Option<Pass>,
    /// Counts passes, and the gaps between them.
    pub(super) epoch: u64,
    /// Waits with at least this `order` began in the current frame, or pass.
    pub(crate) frame_order: u64,
    pub(super) pass_order: u64,
    /// A skip is checking conditions between its frames.
    pub(crate) is_between_frames: bool,
    /// They are a skip's, and may have waits from outside it.
    pub(super) has_outsiders: bool,
    /// They are a skip's, and may have waits for conditions.
    pub(super) has_conditions: bool,
}

impl Lanes {
    /// Opens a wait that is served once, for the coroutine at `owner`. See [`Wait::value`].
    #[inline(always)]
    pub(crate) fn open_once(
        &mut self,
        tasks: &mut Tasks,
        owner: u32,
        (kind, value): (Kind, u64),
        pass: Pass,
        at: Site,
    ) -> WaitKey {
        let order = tasks.take_order();
        let (index, wait) = tasks.unused_wait(owner);
        wait.open(kind, Some(pass), at, order, value);
        self.lanes[pass as usize].once.push(tasks, Place { order, index });
        WaitKey::new(index, order)
    }

    pub(crate) fn open_repeating(
        &mut self,
        tasks: &mut Tasks,
        owner: u32,
        kind: Kind,
        pass: Pass,
        at: Site,
    ) -> WaitKey {
        let order = tasks.take_order();
        let (index, wait) = tasks.unused_wait(owner);
        wait.open(kind, Some(pass), at, order, 0);
        let repeater = Repeater::new(Place { order, index }, &tasks[owner]);
        self.lanes[pass as usize].repeating.push(tasks, repeater);
        self.has_conditions |= kind.is_condition();
        WaitKey::new(index, order)
    }

    /// Adds a wait that may have begun before others already here.
    pub(crate) fn put_back(&mut self, tasks: &Tasks, index: u32, pass: Pass) {
        let (wait, lane) = (tasks.wait(index), &mut self.lanes[pass as usize]);
        let place = Place { order: wait.order, index };
        match wait.kind.repeats() {
            true => lane.repeating.insert(Repeater::untrusted(place)),
            false => lane.once.insert(place),
        }
        self.has_outsiders = true;
        self.has_conditions |= wait.kind.is_condition();
    }

    /// Those that a pass serves once. `None` during a pass, which has some of them out.
    pub(crate) fn once_keys(&self) -> Option<impl Iterator<Item = WaitKey>> {
        self.pass.is_none().then(|| self.lanes.iter().flat_map(|lane| lane.once.keys()))
    }

    pub(super) fn keys(&self, pass: Pass) -> impl Iterator<Item = WaitKey> {
        let lane = &self.lanes[pass as usize];
        lane.repeating.keys().chain(lane.once.keys())
    }

    pub(super) fn set_pass(&mut self, pass: Option<Pass>, next_order: u64) {
        (self.pass, self.pass_order) = (pass, next_order);
        self.epoch += 1;
    }

    /// Every wait in the lane of `pass` that began before this is [ripe](Self::is_ripe).
    fn ripe_before(&self, pass: Pass) -> u64 {
        match pass {
            _ if self.is_between_frames => 0,
            Pass::Update => self.frame_order,
            _ => self.pass_order,
        }
    }

    /// Did a wait in this pass's lane begin early enough for it?
    #[inline(always)]
    pub(super) fn is_ripe(&self, wait: &Wait) -> bool {
        let skips_its_frame = || {
            wait.kind.skips_its_frame()
                && wait.lane == Some(Pass::Update)
                && !wait.has(flag::ON_INSTANT)
        };
        (wait.order < self.frame_order || (wait.order < self.pass_order && !skips_its_frame()))
            && (!self.is_between_frames || wait.kind.is_condition())
    }

    #[inline]
    pub(super) fn len(&self, pass: Pass) -> usize {
        let lane = &self.lanes[pass as usize];
        lane.once.len() + lane.repeating.len()
    }

    pub(super) fn prune(&mut self, tasks: &Tasks) {
        for lane in &mut self.lanes {
            lane.once.prune(tasks);
            lane.repeating.prune(tasks);
        }
    }

    /// Moves to other lanes the waits that `goes` picks.
    pub(super) fn move_to(&mut self, other: &mut Self, goes: impl Fn(WaitKey) -> bool) {
        for (from, to) in self.lanes.iter_mut().zip(&mut other.lanes) {
            from.once.move_to(&mut to.once, &goes);
            from.repeating.move_to(&mut to.repeating, &goes);
        }
    }

    /// Gives the waits to serve. The lane then collects those that begin.
    fn take(&mut self, pass: Pass) -> (Vec<Place>, Vec<Repeater>) {
        let lane = &mut self.lanes[pass as usize];
        (lane.once.take(), lane.repeating.take())
    }

    /// Takes back those that are to stay.
    fn give_back(&mut self, pass: Pass, once: Vec<Place>, repeating: Vec<Repeater>) {
        let lane = &mut self.lanes[pass as usize];
        lane.once.give_back(once);
        lane.repeating.give_back(repeating);
    }
}
