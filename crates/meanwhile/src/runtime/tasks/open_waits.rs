//! Where open waits are kept: a coroutine's first in its slot, and further ones in a pool.

use super::{SPILLED, Spill, Task, Tasks};
use crate::Handle;
use crate::ids::{NIL, Site};
use crate::raw::{self, Polling};
use crate::runtime::Pass;

use crate::runtime::wait::{Attachment, Kind, Wait, WaitKey, flag};

impl Tasks {
    /// Records a timer or an event of the coroutine at `owner`. The caller queues it.
    #[inline]
    pub(crate) fn open_wait(&mut self, owner: u32, kind: Kind, at: Site) -> WaitKey {
        let order = self.take_order();
        let (index, wait) = self.unused_wait(owner);
        wait.open(kind, None, at, order, 0);
        WaitKey::new(index, order)
    }

    /// A closed record and its index. The caller must open it.
    #[inline(always)]
    pub(crate) fn unused_wait(&mut self, owner: u32) -> (u32, &mut Wait) {
        if self.slots[owner].wait.kind == Kind::Closed {
            return (owner, &mut self.slots[owner].wait);
        }
        let index = self.spill(owner);
        (index | SPILLED, &mut self.spills[index].wait)
    }

    #[inline]
    fn spill(&mut self, owner: u32) -> u32 {
        match self.spills.get(self.spare_spill).is_some_and(|spare| spare.owner == owner) {
            true => std::mem::replace(&mut self.spare_spill, NIL),
            false => self.new_spill(owner),
        }
    }

    #[inline(never)]
    fn new_spill(&mut self, owner: u32) -> u32 {
        let index = self.spills.acquire();
        let spilled = &mut self.extras_mut(owner).spilled;
        let position = spilled.len() as u32;
        spilled.push(index);
        let spill = &mut self.spills[index];
        (spill.owner, spill.position) = (owner, position);
        index
    }

    /// Closes a wait that is served once, and gives the coroutine to resume, if there is no more to it than that.
    #[inline(always)]
    pub(crate) fn admit_if_plain(
        &mut self,
        key: WaitKey,
        lane: Option<Pass>,
    ) -> Option<(Handle, Polling)> {
        let is_plain = |wait: &Wait| {
            key.names(wait) && wait.lane == lane && !wait.has(flag::ATTACHED | flag::PARKED)
        };
        let admit = |task: &Task| if task.needs_care { None } else { task.begin_poll() };
        if key.index() & SPILLED == 0 {
            let task = self.slots.get_mut(key.index()).filter(|task| is_plain(&task.wait))?;
            return admit(task).inspect(|_| task.wait.close());
        }
        let spill = self.spills.get(key.index() ^ SPILLED).filter(|spill| is_plain(&spill.wait))?;
        admit(&self[spill.owner]).inspect(|_| self.close_spill(key.index() ^ SPILLED))
    }

    /// The wait must be out of the wheel.
    #[inline]
    pub(crate) fn close_wait(&mut self, index: u32) -> Option<Attachment> {
        let wait = self.wait(index);
        if wait.kind.repeats() {
            self[self.owner(index)].revise();
        }
        let attachment = wait.has(flag::ATTACHED).then(|| self.detach(index));
        self.close_served(index);
        attachment
    }

    pub(crate) fn detach(&mut self, index: u32) -> Attachment {
        let attachment = std::mem::take(self.attachment_mut(index));
        self.wait_mut(index).flags &= !flag::ATTACHED;
        attachment
    }

    /// The same for a wait that has no attachment, and that no lane holds any more.
    #[inline(always)]
    pub(crate) fn close_served(&mut self, index: u32) {
        match index & SPILLED {
            0 => self[index].wait.close(),
            _ => self.close_spill(index ^ SPILLED),
        }
    }

    #[inline]
    fn close_spill(&mut self, index: u32) {
        self.spills[index].wait.close();
        self.set_spare_spill(index);
    }

    #[inline]
    pub(super) fn set_spare_spill(&mut self, index: u32) {
        match std::mem::replace(&mut self.spare_spill, index) {
            NIL => {}
            unused => self.release_spill(unused),
        }
    }

    #[inline(never)]
    fn release_spill(&mut self, index: u32) {
        let Spill { owner, position, .. } = self.spills[index];
        let spilled = &mut self.extras_mut(owner).spilled;
        spilled.swap_remove(position as usize);
        if let Some(&moved) = spilled.get(position as usize) {
            self.spills[moved].position = position;
        }
        self.spills.release(index);
    }

    #[inline(always)]
    pub(crate) fn find_wait(&self, key: WaitKey) -> Option<&Wait> {
        self.find_with_owner(key).map(|(wait, _)| wait)
    }

    #[inline(always)]
    pub(crate) fn find_with_owner(&self, key: WaitKey) -> Option<(&Wait, u32)> {
        let (wait, owner) = match key.index() & SPILLED {
            0 => (&self.slots.get(key.index())?.wait, key.index()),
            _ => self.spills.get(key.index() ^ SPILLED).map(|it| (&it.wait, it.owner))?,
        };
        key.names(wait).then_some((wait, owner))
    }

    #[inline]
    pub(crate) fn is_open(&self, key: WaitKey) -> bool {
        self.find_wait(key).is_some()
    }

    #[inline(always)]
    pub(crate) fn wait(&self, index: u32) -> &Wait {
        match index & SPILLED {
            0 => &self[index].wait,
            _ => &self.spills[index ^ SPILLED].wait,
        }
    }

    #[inline(always)]
    pub(crate) fn wait_mut(&mut self, index: u32) -> &mut Wait {
        match index & SPILLED {
            0 => &mut self[index].wait,
            _ => &mut self.spills[index ^ SPILLED].wait,
        }
    }

    #[inline(always)]
    pub(crate) fn owner(&self, index: u32) -> u32 {
        if index & SPILLED == 0 { index } else { self.spills[index ^ SPILLED].owner }
    }

    /// Tells the wide set that an open wait is in, if any, to poll its arm.
    #[inline]
    pub(crate) fn flag_arm(&self, key: WaitKey) {
        if self.is_open(key)
            && let Some(Attachment { arm: Some(arm), .. }) = self.attachment(key.index())
        {
            arm.flag();
        }
    }

    /// Timers come due all over the table, so a pass has the processor fetch a wait, and later its body.
    #[inline]
    pub(crate) fn prefetch(&self, far: Option<WaitKey>, near: Option<WaitKey>) {
        far.inspect(|key| raw::prefetch(self.wait(key.index())));
        near.and_then(|key| self[self.owner(key.index())].body.as_ref())
            .inspect(|it| it.prefetch());
    }

    /// Whose wait this is, if it is open.
    pub(crate) fn owner_of(&self, key: WaitKey) -> Handle {
        if self.is_open(key) { self[self.owner(key.index())].handle } else { Handle::NONE }
    }

    pub(crate) fn attachment(&self, index: u32) -> Option<&Attachment> {
        match index & SPILLED {
            _ if !self.wait(index).has(flag::ATTACHED) => None,
            0 => self.extras(index)?.attachment.as_deref(),
            _ => self.spills[index ^ SPILLED].attachment.as_deref(),
        }
    }

    pub(crate) fn attachment_mut(&mut self, index: u32) -> &mut Attachment {
        self.wait_mut(index).flags |= flag::ATTACHED;
        self[self.owner(index)].revise();
        match index & SPILLED {
            0 => self.extras_mut(index).attachment.get_or_insert_default(),
            _ => self.spills[index ^ SPILLED].attachment.get_or_insert_default(),
        }
    }

    /// The indices of a coroutine's open waits, in no particular order.
    #[inline]
    pub(crate) fn waits_of(&self, owner: u32) -> impl Iterator<Item = u32> {
        let first = (self[owner].wait.kind != Kind::Closed).then_some(owner);
        let spilled = self.extras(owner).map_or(&[][..], |extras| &extras.spilled);
        first.into_iter().chain(
            spilled.iter().filter(|&&it| it != self.spare_spill).map(|index| index | SPILLED),
        )
    }
}
