//! The coroutine's side of a graceful stop.

use std::panic::Location;

use super::layer::{Carries, Layer, Plain, Purpose, gated};
use crate::ids::Site;
use crate::runtime::{Kind, Runtime};
use crate::{Co, Handle, Seconds};

fn is_asked(runtime: &Runtime) -> bool {
    runtime.peek().is_asked_to_stop(runtime.current())
}

pub(crate) fn asked_to_stop<L: Layer>(at: Site) -> impl Future<Output = ()> {
    let wait =
        <L as Carries<()>>::wait(Purpose::Wait(Kind::StopRequest), at, |runtime, progress, cx| {
            progress.once(runtime, cx, |at| {
                (!is_asked(runtime)).then(|| runtime.open_event(Kind::StopRequest, at))
            })
        });
    gated::<L, _>(at, wait)
}

impl<W: 'static> Co<W> {
    /// See [`Scheduler::stop_gracefully`](crate::Scheduler::stop_gracefully).
    #[track_caller]
    pub fn stop_gracefully(self, handle: Handle, grace: impl Seconds) -> bool {
        let grace = grace.nanos();
        self.runtime(|runtime| runtime.stop_gracefully(handle, grace))
    }

    /// Has this coroutine been asked to [stop gracefully](crate::Scheduler::stop_gracefully)?
    #[track_caller]
    pub fn is_asked_to_stop(self) -> bool {
        self.runtime(is_asked)
    }

    /// Waits until it has been, which may cost no frame.
    ///
    /// ```
    /// # use meanwhile::Scheduler;
    /// let (mut scheduler, mut volume) = (Scheduler::<f32>::new(), 1.0);
    /// let music = scheduler.start(&mut volume, async |co| {
    ///     co.asked_to_stop().await;
    ///     co.tween_to(|volume| volume, 0.0, 0.5).await;
    /// });
    /// scheduler.stop_gracefully(music, 2.0);
    /// (0..3).for_each(|_| scheduler.frame(&mut volume, 0.25));
    /// assert_eq!((volume, scheduler.is_running(music)), (0.0, false));
    /// ```
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn asked_to_stop(self) -> impl Future<Output = ()> {
        asked_to_stop::<Plain>(Location::caller())
    }
}
