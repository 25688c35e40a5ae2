//! A part of a body that has a journal of its own: a step, or a turn of a checkpoint.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::task::{Context, Poll};

use crate::durable::encoding::{Reader, Writer};
use crate::durable::journal::{Cargo, Holds, Journal, Op, Origin, stray};
use crate::durable::loading::Source;
use crate::durable::recorded::Recorded;
use crate::durable::snapshot::Saver;
use crate::ids::Site;
use crate::runtime::{Command, Runtime, running};

pub(crate) struct Part {
    /// A step's version, or the value that a turn began with.
    pub(crate) head: RefCell<Writer>,
    pub(crate) journal: Rc<Journal>,
    step: Option<String>,
    runtime: Weak<Runtime>,
}

impl Cargo for Part {
    fn save(&self, saver: &mut Saver<'_>) -> Result<(), String> {
        saver.out.bytes(&self.head.borrow().0);
        self.journal.save(saver)
    }

    fn part(&self) -> Option<(&Journal, Option<&str>)> {
        Some((&self.journal, self.step.as_deref()))
    }
}

impl Part {
    pub(crate) fn new(step: Option<&str>, at: Site) -> Rc<Self> {
        let (journal, runtime) = (Journal::new(Origin::Part), running(at, Runtime::weak));
        Rc::new(Self { head: RefCell::default(), journal, step: step.map(str::to_owned), runtime })
    }

    /// Begins the wait that stands for it in its caller's journal. If it was under way in the save being
    /// loaded, `restore` gets its head and its journal.
    pub(crate) fn begin<T>(
        self: &Rc<Self>,
        op: Op,
        at: Site,
        restore: impl FnOnce(Reader<'_>, Reader<'_>, &Rc<Source>) -> T,
    ) -> (Recorded, Option<T>) {
        Recorded::begin_with(op, at, Some(Rc::downgrade(self) as _), |mut saved, source| {
            restore(Reader(saved.sized().unwrap_or_default()), saved, source)
        })
    }

    /// Has the journal that was read replayed, if its body had begun. It is always ready.
    pub(crate) fn replay(
        &self,
        body: Pin<&mut impl Future>,
        at: Site,
        cx: &mut Context<'_>,
    ) -> Poll<()> {
        if self.journal.is_replaying.get() && body.poll(cx).is_ready() {
            stray(format!("what begins at {at} ends before its journal does"));
        }
        Poll::Ready(())
    }

    /// Ends its branches and runs its cleanups, as no later journal could make them again.
    pub(crate) fn end(&self, at: Site) {
        running(at, |runtime| {
            // Its own guards are queued already, and must come after its branches.
            self.let_go(runtime);
            runtime.settle_as_ending(0);
        });
        self.journal.clear();
    }

    fn let_go(&self, runtime: &Runtime) {
        let owner = self.journal.owner.get();
        for entry in self.journal.open.borrow().iter().rev() {
            if entry.is_live(&runtime.peek(), owner) {
                match entry.holds {
                    Holds::Branch(branch) => runtime.enqueue(Command::Stop(branch)),
                    Holds::Cleanup(id) => runtime.make_cleanup_due(owner, id),
                    Holds::Wait { .. } | Holds::Nothing => {}
                }
            }
        }
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.upgrade() {
            self.let_go(&runtime);
        }
    }
}
