//! Loops whose journal is emptied at each turn.

use std::cell::RefCell;

use std::panic::Location;
use std::pin::pin;
use std::rc::{Rc, Weak};
use std::task::Poll;

use super::journal::{Cargo, Holds, Journal, Journaled, Op, Origin, stray};
use super::recorded::{Recorded, Recording};
use super::snapshot::Saver;
use super::{Data, DurableCo};
use crate::durable::encoding::{Reader, Writer};
use crate::ids::Site;
use crate::runtime::{Command, Runtime, running};
use crate::waits::layer::{Layer, poll_fn};

/// How a turn of a [`checkpoint`](DurableCo::checkpoint) ends.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Turn<T, R = ()> {
    /// Go round again, with this value.
    Again(T),
    /// Leave the loop, with this result.
    Done(R),
}

/// The turn under way.
struct Nest {
    /// The value that it began with.
    value: RefCell<Writer>,
    journal: Rc<Journal>,
    runtime: Weak<Runtime>,
}

impl Cargo for Nest {
    fn save(&self, saver: &mut Saver<'_>) -> Result<(), String> {
        saver.out.bytes(&self.value.borrow().0);
        self.journal.save(saver)
    }
}

impl Nest {
    /// Ends what the turn leaves behind, as no later journal could make it again.
    fn end_turn(&self, runtime: &Runtime) {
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

    async fn run<T: Data, R>(
        &self,
        at: Site,
        mut value: T,
        turn: impl AsyncFn(T) -> Turn<T, R>,
    ) -> R {
        loop {
            let mut bytes = self.value.take();
            bytes.0.clear();
            if let Err(why) = bytes.value(&value) {
                self.journal.taint(format!("at {at} {why}"));
            }
            self.value.replace(bytes);
            let body = async {
                Recording::gate(at).await;
                turn(value).await
            };
            let ending = Journaled::new(self.journal.clone(), body).await;
            running(at, |runtime| {
                // The turn's own guards are queued already, and must come after its branches.
                self.end_turn(runtime);
                runtime.settle_as_ending(0);
            });
            self.journal.clear();
            match ending {
                Turn::Again(next) => value = next,
                Turn::Done(result) => return result,
            }
        }
    }
}

impl Drop for Nest {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.upgrade() {
            self.end_turn(&runtime);
        }
    }
}

impl<W: 'static> DurableCo<W> {
    /// Calls `turn` with `value`, and then with each value that it gives, until it is done.
    ///
    /// A save holds only the latest value and the journal of the turn under way, and the caller's journal
    /// sees the whole loop as one wait. So give every long loop a checkpoint. A turn's branches and
    /// cleanups end with it.
    ///
    /// Carry all that changes from turn to turn in the value. A load does not run earlier turns again, so
    /// it would lose what they had put in a `Cell`.
    ///
    /// If the loop never ends, make it the body's last expression, or bind `let () =` to it, so that its
    /// result has a type.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn checkpoint<T: Data, R: Data>(
        self,
        value: T,
        turn: impl AsyncFn(T) -> Turn<T, R>,
    ) -> impl Future<Output = R> {
        let at = Location::caller();
        async move {
            let (journal, runtime) = (Journal::new(Origin::Part), running(at, Runtime::weak));
            let nest = Rc::new(Nest { value: RefCell::default(), journal, runtime });
            let cargo = Rc::downgrade(&nest) as Weak<dyn Cargo>;
            let (mut wait, restored) =
                Recorded::begin_with(Op::Checkpoint, at, Some(cargo), |mut saved, source| {
                    let value = saved.sized().ok().and_then(|bytes| Reader(bytes).only_value());
                    // A turn has always begun, so it is replayed: a load has no world to run it in.
                    let value = value.filter(|_| {
                        nest.journal.load(&mut saved, source).is_ok()
                            && nest.journal.is_replaying.get()
                    });
                    value.unwrap_or_else(|| {
                        stray(format!("the value of the checkpoint at {at} cannot be read"))
                    })
                });
            let mut must_replay = restored.is_some();
            let mut turns = pin!(nest.run(at, restored.unwrap_or(value), turn));
            poll_fn(|cx| {
                if std::mem::take(&mut must_replay) && turns.as_mut().poll(cx).is_ready() {
                    stray(format!("the checkpoint at {at} ends before its journal does"));
                }
                // The turns have a journal of their own, so only their end concerns the caller's.
                let poll =
                    if wait.is_replaying() { Poll::Pending } else { turns.as_mut().poll(cx) };
                if poll.is_pending() && !wait.is_replaying() && !wait.progress.is_new() {
                    wait.note_vain_poll();
                    return Poll::Pending;
                }
                wait.poll(|_, _| poll)
            })
            .await
        }
    }
}
