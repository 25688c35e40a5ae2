//! Choosing which of many arms to poll, so that a resume costs what has happened and not how many there are.

use std::rc::Rc;
use std::task::{Context, Waker};

use crate::Handle;
use crate::raw;
use crate::runtime::{Runtime, WideArm, WideSet};

/// Up to this many arms are all polled at each resume, which is cheaper than keeping track.
pub(super) const NARROW: usize = 8;

/// Who polls a set. The waits of its arms report to that, so each must be polled again if it changes.
#[derive(PartialEq)]
struct Poller {
    coroutine: Handle,
    /// A wake that names no wait may be for any arm.
    stirs: u32,
    foreign_waker: Option<(usize, usize)>,
}

pub(super) struct Wide {
    set: Rc<WideSet>,
    len: u32,
    poller: Option<Poller>,
    /// Arms that were flagged after this poll had passed them.
    passed: Vec<u32>,
}

impl Wide {
    pub(super) fn new(runtime: &Runtime, len: usize) -> Self {
        let set = runtime.arms.new_wide_set(len);
        let len = len.try_into().expect("a set has fewer than 2^32 arms");
        Self { set, len, poller: None, passed: Vec::new() }
    }

    /// Visits in order the arms that may be able to go on, and gives the first for which `visit` holds.
    pub(super) fn find(
        &mut self,
        runtime: &Runtime,
        waker: &Waker,
        mut visit: impl FnMut(usize, &mut Context<'_>) -> bool,
    ) -> Option<usize> {
        let identity = (waker.data().addr(), std::ptr::from_ref(waker.vtable()).addr());
        let poller = Some(Poller {
            coroutine: runtime.current(),
            stirs: runtime.stirs(),
            foreign_waker: (!raw::is_borrowed(waker)).then_some(identity),
        });
        let outer = runtime.arms.wide_arm();
        if self.set.outer.replace(outer.clone()) != outer || self.poller != poller {
            (0..self.len).for_each(|arm| self.set.flag(arm));
        }
        self.poller = poller;
        self.passed.drain(..).for_each(|arm| self.set.flag(arm));
        self.set.foreign.borrow().iter().for_each(|&arm| self.set.flag(arm));
        // A `Context` of its own has each wait note its arm.
        let (cx, mut next) = (&mut Context::from_waker(waker), 0);
        while let Some(index) = self.set.pop() {
            if index < next {
                self.passed.push(index);
                continue;
            }
            next = index + 1;
            let arm = WideArm { set: self.set.clone(), index };
            if runtime.arms.inside(arm, || visit(index as usize, cx)) {
                return Some(index as usize);
            }
        }
        None
    }
}
