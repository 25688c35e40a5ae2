//! Waits for a pass, and for time.

use std::panic::Location;

use super::layer::{Carries, Layer, Plain, Purpose};
use crate::ids::Site;
use crate::runtime::Kind;
use crate::time::Nanos;
use crate::{Co, Pass, Seconds};

/// `PASS` is a [`Pass`]. As a constant, it takes no room in the future.
#[inline(always)]
pub(crate) fn next_pass<L: Layer, const PASS: usize>(at: Site) -> impl Future<Output = ()> {
    let purpose = Purpose::Wait(Kind::next(Pass::ALL[PASS]));
    L::wait(
        purpose,
        at,
        #[inline(always)]
        |runtime, progress, cx| {
            progress.once(
                runtime,
                cx,
                #[inline(always)]
                |at| Some(runtime.open_pass_wait(Pass::ALL[PASS], at)),
            )
        },
    )
}

pub(crate) async fn next_frames<L: Layer>(at: Site, count: u32) {
    if count == 0 {
        return L::gate(at).await;
    }
    <L as Carries<()>>::wait(Purpose::Wait(Kind::Frames), at, move |runtime, progress, cx| {
        let open = |at| runtime.open_repeating(Kind::Frames, Pass::Update, at);
        progress.turns(runtime, cx, false, open, |_, passed| {
            *passed = passed.saturating_add(1);
            (*passed >= count.into()).then_some(())
        })
    })
    .await;
}

/// As a closure, the kind takes no room in the future.
#[inline(always)]
pub(crate) fn timer<L: Layer>(
    at: Site,
    kind: impl Fn() -> Kind,
    span: Nanos,
) -> impl Future<Output = ()> {
    L::wait(
        Purpose::Wait(kind()),
        at,
        #[inline(always)]
        move |runtime, progress, cx| {
            progress.once(runtime, cx, |at| Some(runtime.open_timer(kind(), span, at)))
        },
    )
}

impl<W: 'static> Co<W> {
    /// Resumes in the Update pass of the next frame, whichever pass awaits it.
    #[must_use = "a wait does nothing until it is awaited"]
    #[inline(always)]
    #[track_caller]
    pub fn next_frame(self) -> impl Future<Output = ()> {
        next_pass::<Plain, { Pass::Update as usize }>(Location::caller())
    }

    /// Resumes in the next Fixed pass, which may be in this frame.
    #[must_use = "a wait does nothing until it is awaited"]
    #[inline(always)]
    #[track_caller]
    pub fn fixed_update(self) -> impl Future<Output = ()> {
        next_pass::<Plain, { Pass::Fixed as usize }>(Location::caller())
    }

    /// Resumes in the next Late pass, which may be in this frame.
    #[must_use = "a wait does nothing until it is awaited"]
    #[inline(always)]
    #[track_caller]
    pub fn late_update(self) -> impl Future<Output = ()> {
        next_pass::<Plain, { Pass::Late as usize }>(Location::caller())
    }

    /// Resumes in the next EndOfFrame pass, which may be in this frame.
    #[must_use = "a wait does nothing until it is awaited"]
    #[inline(always)]
    #[track_caller]
    pub fn end_of_frame(self) -> impl Future<Output = ()> {
        next_pass::<Plain, { Pass::EndOfFrame as usize }>(Location::caller())
    }

    /// Resumes in the Update pass after `count` frames, not counting paused ones. Zero is no wait.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn next_frames(self, count: u32) -> impl Future<Output = ()> {
        next_frames::<Plain>(Location::caller(), count)
    }

    /// Resumes in the Update pass of the first later frame in which `time` has passed in this
    /// coroutine's scope. Zero or less is [`next_frame`](Self::next_frame), and infinity is never.
    ///
    /// # Panics
    /// If `time` is NaN.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn sleep(self, time: impl Seconds) -> impl Future<Output = ()> {
        timer::<Plain>(Location::caller(), || Kind::Sleep, time.nanos())
    }

    /// Like [`sleep`](Self::sleep), in real time, which no scale affects. Real time goes on during a
    /// pause, but the coroutine resumes only after it.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn sleep_real(self, time: impl Seconds) -> impl Future<Output = ()> {
        timer::<Plain>(Location::caller(), || Kind::SleepReal, time.nanos())
    }
}
