//! The waits that a pass gives a turn to: those for frames and conditions.

use std::mem::take;

use super::tasks::{Task, Tasks};
use super::wait::{Kind, Wait, WaitKey, flag};
use super::{Pass, push_pruning};
use crate::Handle;
use crate::ids::Site;
use crate::raw::Body;

/// A wait's place in a lane, with all that serving it takes.
///
/// So a pass looks in no table, unless the coroutine has been [revised](Task::revise) since: one of its
/// waits was closed, given an attachment or served out of order, or its scope was paused.
pub(super) struct Entry {
    /// The wait's order, and below that whether it repeats.
    rank: u64,
    pub(super) owner: Handle,
    /// `None` if the tables must be asked.
    body: Option<Body>,
    edition: u32,
    pub(super) index: u32,
}

#[inline(always)]
fn trust(task: &Task) -> (Handle, Option<Body>, u32) {
    let body = task.body.as_ref().filter(|_| !task.needs_care);
    (task.handle, body.cloned(), body.map_or(0, |body| body.edition().get()))
}

impl Entry {
    #[inline(always)]
    pub(super) fn order(&self) -> u64 {
        self.rank >> 1
    }

    #[inline(always)]
    pub(super) fn repeats(&self) -> bool {
        self.rank & 1 == 1
    }

    #[inline(always)]
    pub(super) fn key(&self) -> WaitKey {
        WaitKey::new(self.index, self.order())
    }

    /// The body to poll, if nothing has changed.
    #[inline(always)]
    pub(super) fn trusted(&self) -> Option<&Body> {
        self.body.as_ref().filter(|body| body.edition().get() == self.edition)
    }

    /// For a wait that has just been found in the tables.
    pub(super) fn trust_again(&mut self, tasks: &Tasks) {
        if tasks.attachment(self.index).is_none_or(|it| it.arm.is_none()) {
            (_, self.body, self.edition) = trust(&tasks[self.owner.index()]);
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        if let Some(body) = &self.body {
            body.prefetch();
        }
    }

    /// Frees its share of the body while that is at hand.
    #[inline(always)]
    pub(super) fn let_go(&mut self) {
        self.body = None;
    }
}

/// In the order their waits began, with stale entries.
#[derive(Default)]
struct Lane {
    entries: Vec<Entry>,
    spare: Vec<Entry>,
    is_out_of_order: bool,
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
    #[inline(always)]
    pub(crate) fn open(
        &mut self,
        tasks: &mut Tasks,
        owner: u32,
        kind: Kind,
        pass: Pass,
        at: Site,
    ) -> WaitKey {
        let (index, order, (owner, body, edition)) =
            tasks.open_any_wait(owner, kind, Some(pass), at, trust);
        let entry =
            Entry { rank: order << 1 | u64::from(kind.repeats()), owner, body, edition, index };
        push_pruning(&mut self.lanes[pass as usize].entries, entry, |it| tasks.is_open(it.key()));
        WaitKey::new(index, order)
    }

    /// Adds a wait that may have begun before others already here.
    pub(crate) fn put_back(&mut self, tasks: &Tasks, index: u32, pass: Pass) {
        let (wait, owner) = (tasks.wait(index), tasks[tasks.owner(index)].handle);
        let rank = wait.order << 1 | u64::from(wait.kind.repeats());
        let lane = &mut self.lanes[pass as usize];
        (lane.is_out_of_order, self.has_outsiders) = (true, true);
        self.has_conditions |= wait.kind.is_condition();
        lane.entries.push(Entry { rank, owner, body: None, edition: 0, index });
    }

    pub(super) fn keys(&self, pass: Pass) -> impl Iterator<Item = WaitKey> {
        self.lanes[pass as usize].entries.iter().map(Entry::key)
    }

    pub(super) fn set_pass(&mut self, pass: Option<Pass>, next_order: u64) {
        (self.pass, self.pass_order) = (pass, next_order);
        self.epoch += 1;
    }

    /// Every wait in the lane of `pass` that began before this is [ripe](Self::is_ripe).
    pub(super) fn ripe_before(&self, pass: Pass) -> u64 {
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
        self.lanes[pass as usize].entries.len()
    }

    pub(super) fn prune(&mut self, tasks: &Tasks) {
        self.lanes.iter_mut().for_each(|lane| lane.entries.retain(|it| tasks.is_open(it.key())));
    }

    /// Moves to other lanes the entries that `goes` picks.
    pub(super) fn move_to(&mut self, other: &mut Self, goes: impl Fn(&Entry) -> bool) {
        for (from, to) in self.lanes.iter_mut().zip(&mut other.lanes) {
            let len = to.entries.len();
            to.entries.extend(from.entries.extract_if(.., |entry| goes(entry)));
            to.is_out_of_order |= to.entries.len() != len;
        }
    }

    /// Gives the entries to serve, if there are any. The lane then collects those that begin.
    #[inline]
    pub(super) fn take(&mut self, pass: Pass) -> Option<Vec<Entry>> {
        let lane = &mut self.lanes[pass as usize];
        if take(&mut lane.is_out_of_order) {
            lane.entries.sort_unstable_by_key(Entry::order);
            // A wait that went to another lane and came back is here twice.
            lane.entries.dedup_by_key(|entry| entry.order());
        }
        (!lane.entries.is_empty())
            .then(|| std::mem::replace(&mut lane.entries, take(&mut lane.spare)))
    }

    /// `kept` began before anything that the pass has added.
    pub(super) fn give_back(&mut self, pass: Pass, mut kept: Vec<Entry>) {
        let lane = &mut self.lanes[pass as usize];
        if !kept.is_empty() {
            kept.append(&mut lane.entries);
            std::mem::swap(&mut kept, &mut lane.entries);
        }
        lane.spare = kept;
    }
}
