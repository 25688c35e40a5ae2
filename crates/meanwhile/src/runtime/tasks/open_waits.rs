//! Where open waits are kept: a coroutine's first in its slot, and further ones in a pool.

use super::{Body, SPILLED, Spill, Status, Task, Tasks};
use crate::Handle;
use crate::ids::Site;
use crate::runtime::wait::{Attachment, Kind, Wait, WaitKey, flag};

/// What serving a wait needs of its coroutine, beside the wait itself.
pub(in crate::runtime) struct Owner<'a> {
    pub(in crate::runtime) body: &'a mut Option<Body>,
    pub(in crate::runtime) handle: &'a Handle,
    pub(in crate::runtime) scope: &'a u32,
    pub(in crate::runtime) status: &'a Status,
}

impl Tasks {
    /// Records a wait of the coroutine at `owner`. The caller queues it.
    #[inline(always)]
    pub(in crate::runtime) fn open_wait(&mut self, owner: u32, kind: Kind, at: Site) -> WaitKey {
        let order = self.take_order();
        let wait = &mut self.slots[owner].wait;
        if wait.kind != Kind::Closed {
            return self.spill(owner, kind, at, order);
        }
        wait.open(kind, at, order);
        WaitKey::new(owner, wait)
    }

    #[inline(never)]
    fn spill(&mut self, owner: u32, kind: Kind, at: Site, order: u64) -> WaitKey {
        let index = self.spills.acquire();
        let spilled = &mut self.extras_mut(owner).spilled;
        let position = spilled.len() as u32;
        spilled.push(index);
        let spill = &mut self.spills[index];
        spill.wait.open(kind, at, order);
        (spill.owner, spill.position) = (owner, position);
        WaitKey::new(index | SPILLED, &spill.wait)
    }

    /// The wait must be out of the wheel.
    #[inline]
    pub(in crate::runtime) fn close_wait(&mut self, index: u32) -> Option<Attachment> {
        let attachment = self.wait(index).has(flag::ATTACHED).then(|| self.detach(index));
        self.wait_mut(index).close();
        self.release_wait(index);
        attachment
    }

    pub(in crate::runtime) fn detach(&mut self, index: u32) -> Attachment {
        let attachment = std::mem::take(self.attachment_mut(index));
        self.wait_mut(index).flags &= !flag::ATTACHED;
        attachment
    }

    /// Frees the record of a wait that is closed and has no attachment.
    #[inline(always)]
    pub(in crate::runtime) fn release_wait(&mut self, index: u32) {
        if index & SPILLED != 0 {
            self.release_spill(index & !SPILLED);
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
    pub(in crate::runtime) fn find_wait_and_owner(
        &mut self,
        key: WaitKey,
    ) -> Option<(&mut Wait, Owner<'_>)> {
        let (spilled, owner) = match key.index() & SPILLED {
            0 => (None, key.index()),
            _ => {
                let Spill { wait, owner, .. } = self.spills.get_mut(key.index() ^ SPILLED)?;
                (Some(wait), *owner)
            }
        };
        let Task { body, wait, handle, scope, status, .. } = self.slots.get_mut(owner)?;
        let wait = spilled.unwrap_or(wait);
        key.names(wait).then_some((wait, Owner { body, handle, scope, status }))
    }

    #[inline(always)]
    pub(in crate::runtime) fn find_wait(&self, key: WaitKey) -> Option<&Wait> {
        let wait = match self.slots.get(key.index()) {
            Some(task) => &task.wait,
            None => &self.spills.get(key.index() ^ SPILLED)?.wait,
        };
        key.names(wait).then_some(wait)
    }

    #[inline]
    pub(crate) fn is_open(&self, key: WaitKey) -> bool {
        self.find_wait(key).is_some()
    }

    #[inline(always)]
    pub(crate) fn wait(&self, index: u32) -> &Wait {
        match self.slots.get(index) {
            Some(task) => &task.wait,
            None => &self.spills[index ^ SPILLED].wait,
        }
    }

    #[inline(always)]
    pub(in crate::runtime) fn wait_mut(&mut self, index: u32) -> &mut Wait {
        match self.slots.get_mut(index) {
            Some(task) => &mut task.wait,
            None => &mut self.spills[index ^ SPILLED].wait,
        }
    }

    #[inline(always)]
    pub(in crate::runtime) fn owner(&self, index: u32) -> u32 {
        if index & SPILLED == 0 { index } else { self.spills[index ^ SPILLED].owner }
    }

    /// Tells the wide set that an open wait is in, if any, to poll its arm.
    #[inline]
    pub(in crate::runtime) fn flag_arm(&self, key: WaitKey) {
        if self.is_open(key)
            && let Some(Attachment { arm: Some(arm), .. }) = self.attachment(key.index())
        {
            arm.flag();
        }
    }

    /// Whose wait this is, if it is open.
    pub(in crate::runtime) fn owner_of(&self, key: WaitKey) -> Handle {
        if self.is_open(key) { self[self.owner(key.index())].handle } else { Handle::NONE }
    }

    pub(crate) fn attachment(&self, index: u32) -> Option<&Attachment> {
        match index & SPILLED {
            _ if !self.wait(index).has(flag::ATTACHED) => None,
            0 => Some(&self.extras(index)?.attachment),
            _ => self.spills[index ^ SPILLED].attachment.as_deref(),
        }
    }

    pub(in crate::runtime) fn attachment_mut(&mut self, index: u32) -> &mut Attachment {
        self.wait_mut(index).flags |= flag::ATTACHED;
        match index & SPILLED {
            0 => &mut self.extras_mut(index).attachment,
            _ => self.spills[index ^ SPILLED].attachment.get_or_insert_default(),
        }
    }

    /// The indices of a coroutine's open waits, in no particular order.
    #[inline]
    pub(crate) fn waits_of(&self, owner: u32) -> impl Iterator<Item = u32> {
        let first = (self[owner].wait.kind != Kind::Closed).then_some(owner);
        let spilled = self.extras(owner).map_or(&[][..], |extras| &extras.spilled);
        first.into_iter().chain(spilled.iter().map(|index| index | SPILLED))
    }
}
