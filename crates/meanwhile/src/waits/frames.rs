//! Waits for a pass, and for time.

use std::panic::Location;

use super::primitives::{Gate, NextPass, Turns, suspend};
use crate::ids::Site;
use crate::runtime::Kind;
use crate::{Co, Pass, Seconds};

#[inline(always)]
pub(super) fn next_frame(at: Site) -> impl Future<Output = ()> {
    NextPass::<{ Pass::Update as u8 }>::new(at)
}

impl<W: 'static> Co<W> {
    /// Resumes in the Update pass of the next frame, whichever pass awaits it.
    #[must_use = "a wait does nothing until it is awaited"]
    #[inline(always)]
    #[track_caller]
    pub fn next_frame(self) -> impl Future<Output = ()> {
        next_frame(Location::caller())
    }

    /// Resumes in the next Fixed pass, which may be in this frame.
    #[must_use = "a wait does nothing until it is awaited"]
    #[inline(always)]
    #[track_caller]
    pub fn fixed_update(self) -> impl Future<Output = ()> {
        NextPass::<{ Pass::Fixed as u8 }>::new(Location::caller())
    }

    /// Resumes in the next Late pass, which may be in this frame.
    #[must_use = "a wait does nothing until it is awaited"]
    #[inline(always)]
    #[track_caller]
    pub fn late_update(self) -> impl Future<Output = ()> {
        NextPass::<{ Pass::Late as u8 }>::new(Location::caller())
    }

    /// Resumes in the next EndOfFrame pass, which may be in this frame.
    #[must_use = "a wait does nothing until it is awaited"]
    #[inline(always)]
    #[track_caller]
    pub fn end_of_frame(self) -> impl Future<Output = ()> {
        NextPass::<{ Pass::EndOfFrame as u8 }>::new(Location::caller())
    }

    /// Resumes in the Update pass after `count` frames, not counting paused ones. Zero is no wait.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn next_frames(self, mut count: u32) -> impl Future<Output = ()> {
        let at = Location::caller();
        async move {
            if count == 0 {
                return Gate::new(at).await;
            }
            let turns = Turns::new(at, |it, at| it.open_repeating(Kind::Frames, Pass::Update, at));
            let count_down = || {
                count -= 1;
                (count == 0).then_some(())
            };
            turns.until(count_down).await;
        }
    }

    /// Resumes in the Update pass of the first later frame in which `time` has passed in this
    /// coroutine's scope. Zero or less is [`next_frame`](Self::next_frame), and infinity is never.
    ///
    /// # Panics
    /// If `time` is NaN.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn sleep(self, time: impl Seconds) -> impl Future<Output = ()> {
        let span = time.nanos();
        suspend(Location::caller(), move |it, at| it.open_timer(Kind::Sleep, span, at))
    }

    /// Like [`sleep`](Self::sleep), in real time, which no scale affects. Real time goes on during a
    /// pause, but the coroutine resumes only after it.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn sleep_real(self, time: impl Seconds) -> impl Future<Output = ()> {
        let span = time.nanos();
        suspend(Location::caller(), move |it, at| it.open_timer(Kind::SleepReal, span, at))
    }
}
