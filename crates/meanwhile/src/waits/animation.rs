//! Waits that call a closure as they go.

use std::panic::Location;

use unicode_segmentation::UnicodeSegmentation;

use super::frames::next_frame;
use super::primitives::Gate;
use crate::runtime::Runtime;
use crate::time::{Nanos, horizon};
use crate::{Co, Seconds};

/// The share of a tween that has passed, before easing, or `None` once it is over.
#[inline]
pub(crate) fn share_of(span: Nanos, elapsed: Nanos) -> Option<f32> {
    (horizon(elapsed) < span).then(|| (elapsed as f64 / span as f64) as f32)
}

/// The seconds that a typewriter takes for each grapheme.
#[track_caller]
pub(crate) fn typing_period(per_second: f64) -> f64 {
    assert!(per_second > 0.0, "a typewriter's rate must be above zero, not {per_second}");
    1.0 / per_second
}

/// A typewriter's loop, on a plain beat or a durable one.
pub(crate) async fn type_out<B>(
    text: &str,
    period: f64,
    begin_beat: impl FnOnce() -> B,
    tick: impl AsyncFn(&mut B) -> u32,
    mut show: impl FnMut(&str),
) {
    if period < 1e-9 {
        return show(text);
    }
    show("");
    let (mut beat, mut graphemes, mut shown) = (begin_beat(), text.graphemes(true), 0);
    while shown < text.len() {
        let due = tick(&mut beat).await as usize;
        shown += graphemes.by_ref().take(due).map(str::len).sum::<usize>();
        show(&text[..shown]);
    }
}

impl<W: 'static> Co<W> {
    /// Calls `apply` now and then every frame, with the share of `time` that has passed, put through
    /// `ease`. The last call is exactly 1, whatever `ease` gives there; with no time it is the only one.
    ///
    /// ```
    /// # use meanwhile::Scheduler;
    /// let (mut scheduler, mut alphas) = (Scheduler::<Vec<f32>>::new(), vec![]);
    /// scheduler.start(&mut alphas, async |co| {
    ///     co.tween(0.5, |t| t * t, |alphas, t| alphas.push(t)).await;
    /// });
    /// (0..2).for_each(|_| scheduler.frame(&mut alphas, 0.25));
    /// assert_eq!(alphas, [0.0, 0.25, 1.0]);
    /// ```
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn tween(
        self,
        time: impl Seconds,
        ease: impl Fn(f32) -> f32,
        mut apply: impl FnMut(&mut W, f32),
    ) -> impl Future<Output = ()> {
        let (at, span) = (Location::caller(), time.nanos());
        async move {
            Gate::new(at).await;
            let began = self.runtime(Runtime::frame_time);
            let mut elapsed = 0;
            while let Some(share) = share_of(span, elapsed).map(&ease) {
                self.with_at(at, |world| apply(world, share));
                next_frame(at).await;
                elapsed = self.runtime(Runtime::frame_time).saturating_sub(began);
            }
            self.with_at(at, |world| apply(world, 1.0));
        }
    }

    /// Reveals `text` at `per_second` graphemes a second, so that no accent or emoji is split. `show`
    /// gets the part revealed so far: nothing at first, and then whenever it has grown.
    ///
    /// ```
    /// # use meanwhile::Scheduler;
    /// let (mut scheduler, mut line) = (Scheduler::<String>::new(), String::new());
    /// scheduler.start(&mut line, async |co| {
    ///     co.typewriter("Halt!", 10.0, |line, shown| *line = shown.into()).await;
    /// });
    /// scheduler.frame(&mut line, 0.3);
    /// assert_eq!(line, "Hal");
    /// ```
    ///
    /// # Panics
    /// Unless the rate is above zero. An infinite one shows all the text at once.
    #[must_use = "a wait does nothing until it is awaited"]
    #[track_caller]
    pub fn typewriter(
        self,
        text: impl AsRef<str>,
        per_second: f64,
        mut show: impl FnMut(&mut W, &str),
    ) -> impl Future<Output = ()> {
        let (at, period) = (Location::caller(), typing_period(per_second));
        async move {
            Gate::new(at).await;
            type_out(
                text.as_ref(),
                period,
                || self.interval(period),
                async |beat| beat.tick_at(at).await,
                |part| self.with_at(at, |world| show(world, part)),
            )
            .await;
        }
    }
}
