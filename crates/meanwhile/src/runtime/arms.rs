//! What the runtime knows of the arms of races and `all`s.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::rc::Rc;

use crate::Handle;

/// Which arms the running code is inside: some flags, and above them how many races deep it is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting(u32);

impl Nesting {
    const IN_RACE: u32 = 1;
    /// A later arm is its rival, so a wait that this pass would serve anyway ends now.
    const WINS_TIES: u32 = 2;
    const IN_WIDE_SET: u32 = 4;
    const HAS_BRANCHED: u32 = 8;
    const LEVEL: u32 = 16;

    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    fn depth(self) -> u32 {
        self.0 / Self::LEVEL
    }

    pub(crate) fn has_branched(self) -> bool {
        self.has(Self::HAS_BRANCHED)
    }
}

#[derive(Default)]
pub(crate) struct ArmStack {
    nesting: Cell<Nesting>,
    /// Branches that the race arms now being polled have started, each with its arm's depth.
    branches: RefCell<Vec<(u32, Handle)>>,
    /// The innermost arm of a wide set.
    wide_arm: RefCell<Option<WideArm>>,
    /// Each wide set has a clone.
    wide_sets: Rc<()>,
}

impl ArmStack {
    #[inline(always)]
    pub(crate) fn wins_ties(&self) -> bool {
        self.nesting.get().has(Nesting::WINS_TIES)
    }

    /// Enters an arm of a race. Returns what to [`leave`](Self::leave) it with.
    #[inline(always)]
    pub(crate) fn enter_racing(&self, has_rival: bool) -> Nesting {
        let outer = self.nesting.get();
        let flags = Nesting::IN_RACE | if has_rival { Nesting::WINS_TIES } else { 0 };
        self.nesting.set(Nesting(((outer.0 + Nesting::LEVEL) & !Nesting::HAS_BRANCHED) | flags));
        outer
    }

    /// The same for another coroutine, which is inside none of the arms that its starter is.
    #[inline(always)]
    pub(super) fn enter_coroutine(&self) -> Nesting {
        self.nesting.replace(Nesting(self.nesting.get().depth() * Nesting::LEVEL))
    }

    /// Returns the nesting that was left.
    #[inline(always)]
    pub(crate) fn leave(&self, outer: Nesting) -> Nesting {
        self.nesting.replace(outer)
    }

    /// Has the innermost race arm, if there is one, answer for a branch.
    pub(crate) fn note_branch(&self, branch: Handle) {
        let nesting = self.nesting.get();
        if nesting.has(Nesting::IN_RACE) {
            self.branches.borrow_mut().push((nesting.depth(), branch));
            self.nesting.set(Nesting(nesting.0 | Nesting::HAS_BRANCHED));
        }
    }

    /// Hands over the branches of an arm that has just been left, oldest first.
    pub(crate) fn take_branches(&self, left: Nesting, take: impl FnMut(Handle)) {
        let branches = &mut *self.branches.borrow_mut();
        let first = branches.partition_point(|&(depth, _)| depth < left.depth());
        branches.drain(first..).map(|(_, branch)| branch).for_each(take);
    }

    pub(super) fn has_wide_sets(&self) -> bool {
        Rc::strong_count(&self.wide_sets) > 1
    }

    /// The innermost arm of a wide set that the running code is inside.
    pub(crate) fn wide_arm(&self) -> Option<WideArm> {
        self.nesting
            .get()
            .has(Nesting::IN_WIDE_SET)
            .then(|| self.wide_arm.borrow().clone())
            .flatten()
    }

    pub(crate) fn new_wide_set(&self, len: usize) -> Rc<WideSet> {
        Rc::new(WideSet {
            is_flagged: vec![Cell::new(false); len],
            flagged: RefCell::default(),
            foreign: RefCell::default(),
            outer: RefCell::default(),
            _counted: self.wide_sets.clone(),
        })
    }

    /// Runs `f` inside an arm of a wide set.
    pub(crate) fn inside<R>(&self, arm: WideArm, f: impl FnOnce() -> R) -> R {
        struct Leave<'a>(&'a ArmStack, u32, Option<WideArm>);
        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                let Self(arms, was_inside, outer) = self;
                arms.nesting.update(|it| Nesting((it.0 & !Nesting::IN_WIDE_SET) | *was_inside));
                arms.wide_arm.replace(outer.take());
            }
        }
        let outer = self.nesting.replace(Nesting(self.nesting.get().0 | Nesting::IN_WIDE_SET));
        let _leave = Leave(self, outer.0 & Nesting::IN_WIDE_SET, self.wide_arm.replace(Some(arm)));
        f()
    }
}

/// A set with too many arms to poll them all at each resume. Each of its waits knows its arm, and flags
/// that whenever it may be able to end.
pub(crate) struct WideSet {
    is_flagged: Vec<Cell<bool>>,
    flagged: RefCell<BinaryHeap<Reverse<u32>>>,
    /// Arms that have waited on another crate's future, which may be able to end at any resume.
    pub(crate) foreign: RefCell<BTreeSet<u32>>,
    /// The arm of another wide set that this one is inside.
    pub(crate) outer: RefCell<Option<WideArm>>,
    _counted: Rc<()>,
}

impl WideSet {
    pub(crate) fn flag(&self, arm: u32) {
        if !self.is_flagged[arm as usize].replace(true) {
            self.flagged.borrow_mut().push(Reverse(arm));
        }
    }

    /// Unflags the first arm that is flagged.
    pub(crate) fn pop(&self) -> Option<u32> {
        let Reverse(arm) = self.flagged.borrow_mut().pop()?;
        self.is_flagged[arm as usize].set(false);
        Some(arm)
    }
}

#[derive(Clone)]
pub(crate) struct WideArm {
    pub(crate) set: Rc<WideSet>,
    pub(crate) index: u32,
}

impl WideArm {
    pub(crate) fn mark_foreign(&self) {
        self.set.foreign.borrow_mut().insert(self.index);
        self.set.outer.borrow().iter().for_each(Self::mark_foreign);
    }
    /// Has this arm polled at the next resume, and those that it is inside.
    pub(super) fn flag(&self) {
        self.set.flag(self.index);
        self.set.outer.borrow().iter().for_each(Self::flag);
    }
}

impl PartialEq for WideArm {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.set, &other.set) && self.index == other.index
    }
}
