//! Loops whose journal is emptied at each turn.

use std::panic::Location;
use std::pin::pin;
use std::task::Poll;

use super::journal::{Journaled, Op};
use super::recorded::{Recording, journal};
use super::steps::{Mark, Part, give_up};
use super::{Data, DurableCo};
use crate::ids::Site;
use crate::runtime::running;
use crate::waits::layer::{Layer, poll_fn};

/// How a turn of a [`checkpoint`](DurableCo::checkpoint) ends.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Turn<T, R = ()> {
    /// Go round again, with this value.
    Again(T),
    /// Leave the loop, with this result.
    Done(R),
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
    /// Inside a [`step`](Self::step), it goes on from its latest value even when that step restarts. Outside
    /// any, it starts afresh when its routine does, and the steps of its turn run again. Those of one step are
    /// known only by their order, so give each loop its own.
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
        checkpoint(Location::caller(), value, turn)
    }
}

async fn checkpoint<T: Data, R: Data>(
    at: Site,
    first: T,
    turn: impl AsyncFn(T) -> Turn<T, R>,
) -> R {
    let outer = running(at, |runtime| journal(runtime, at));
    let mark = match Mark::of_checkpoint(&outer, at) {
        Some(None) => {
            return give_up(&outer, format!("it had no checkpoint where it now comes to {at}"))
                .await;
        }
        mark => mark.flatten(),
    };
    let part = Part::new(None, at);
    let (mut wait, restored) = part.begin(Op::Checkpoint, at, |head, mut saved, source| {
        // A turn has always begun, so it is replayed: a load has no world to run it in.
        head.only_value().filter(|_| {
            part.journal.load(&mut saved, source).is_ok() && part.journal.is_replaying.get()
        })
    });
    let live_mark = mark.as_ref().filter(|_| !wait.is_replaying());
    let mut earlier_result = live_mark.and_then(|it| it.recall(true));
    let value = match restored {
        Some(None) => {
            return give_up(&outer, format!("the value of the checkpoint at {at} cannot be read"))
                .await;
        }
        Some(Some(value)) => value,
        None => live_mark.and_then(|it| it.recall(false)).unwrap_or(first),
    };
    let mut turns = pin!(async {
        let result = take_turns(&part, mark.as_ref(), at, value, turn).await;
        mark.iter().for_each(|mark| mark.finish(&result, &outer));
        result
    });
    poll_fn(|cx| part.replay(turns.as_mut(), at, cx)).await;
    poll_fn(|cx| {
        wait.poll_part(cx, |cx| {
            earlier_result.take().map_or_else(|| turns.as_mut().poll(cx), Poll::Ready)
        })
    })
    .await
}

async fn take_turns<T: Data, R>(
    part: &Part,
    mark: Option<&Mark>,
    at: Site,
    mut value: T,
    turn: impl AsyncFn(T) -> Turn<T, R>,
) -> R {
    loop {
        let mut bytes = part.head.take();
        bytes.0.clear();
        bytes.value(&value).unwrap_or_else(|why| part.journal.taint(format!("at {at} {why}")));
        if let Some(mark) = mark {
            mark.record().bytes = Some(bytes.0[..].into());
            part.journal.ledger.replace(Some(mark.inner()));
        }
        part.head.replace(bytes);
        let body = async {
            Recording::gate(at).await;
            turn(value).await
        };
        let ending = Journaled::new(part.journal.clone(), body).await;
        part.end(at);
        mark.inspect(|mark| mark.record().inner = None);
        match ending {
            Turn::Again(next) => value = next,
            Turn::Done(result) => return result,
        }
    }
}
