use std::pin::Pin;
use std::task::{Context, Poll, ready};

use super::ticket::Ticket;
use crate::ids::Site;
use crate::runtime::{Passage, running};

/// Comes before anything that could end at once. It is ready unless the coroutine has been stopped,
/// is paused, or has passed too many waits in this pass.
#[derive(Debug)]
pub(crate) struct Gate {
    pub(crate) at: Site,
    counts: bool,
    passed: bool,
    held: Ticket,
}

impl Gate {
    #[inline]
    pub(crate) fn new(at: Site) -> Self {
        Self { at, counts: true, passed: false, held: Ticket::OVER }
    }

    /// A wait that bounds its own loop need not count.
    pub(crate) fn counting_if(counts: bool, at: Site) -> Self {
        Self { counts, ..Self::new(at) }
    }

    pub(crate) fn passed(at: Site) -> Self {
        Self { passed: true, ..Self::new(at) }
    }

    pub(crate) fn poll_open(&mut self, cx: &Context<'_>) -> Poll<()> {
        if self.passed {
            return Poll::Ready(());
        }
        running(self.at, |runtime| {
            if !self.held.key().is_marker() {
                ready!(self.held.poll_in(runtime, cx));
            }
            runtime.extension.get().inspect(|it| it.note_plain_wait(runtime, self.at));
            // A due cleanup or a queued command may stop or pause this coroutine.
            runtime.settle_if_able();
            match runtime.ask_passage(self.at, self.counts) {
                Passage::Open => self.passed = true,
                Passage::After(key) => self.held = Ticket::new(runtime, key, cx),
                Passage::Never => {}
            }
            if self.passed { Poll::Ready(()) } else { Poll::Pending }
        })
    }
}

impl Future for Gate {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.poll_open(cx)
    }
}
