//! Where one playing of a clip has got to, and the events on its way.

use std::borrow::Cow;

use super::{Clip, TOLERANCE};

/// The most laps of a loop whose events are sent in one frame.
const MOST_LAPS: f64 = 100.0;

#[derive(Debug)]
pub(super) struct Timeline {
    /// Within the clip. A lap begins up to the tolerance before zero.
    time: f64,
    pub(super) speed: f32,
    /// For each part of the clip. They add up to 1.
    pub(super) weights: Vec<f32>,
    /// It has just been put at its time, so the events of that moment are still to come.
    is_fresh: bool,
}

impl Timeline {
    pub(super) fn new(clip: &Clip) -> Self {
        let weights = (0..clip.parts().len()).map(|part| f32::from(part == 0)).collect();
        Self { time: 0.0, speed: 1.0, weights, is_fresh: true }
    }

    pub(super) fn seek(&mut self, clip: &Clip, time: f32) {
        (self.time, self.is_fresh) = (within(clip, time.into()), true);
    }

    /// From zero to the clip's length.
    pub(super) fn time_in(&self, clip: &Clip) -> f32 {
        if !clip.is_looping() && self.time + TOLERANCE >= clip.length().into() {
            clip.length()
        } else {
            self.time.max(0.0) as f32
        }
    }

    /// Has it got to the end that it is heading for?
    pub(super) fn is_over(&self, clip: &Clip) -> bool {
        let is_at_end = self.speed > 0.0 && self.time + TOLERANCE >= clip.length().into();
        !clip.is_looping() && (is_at_end || (self.speed < 0.0 && self.time <= TOLERANCE))
    }

    /// Moves on by `delta` seconds of its object's time, and tells of each event that it passes.
    pub(super) fn advance(
        &mut self,
        clip: &Clip,
        delta: f64,
        mut tell: impl FnMut(&Cow<'static, str>),
    ) {
        let (length, events) = (f64::from(clip.length()), self.events(clip));
        let from = self.time;
        if std::mem::take(&mut self.is_fresh) {
            events.clone().filter(|it| (it.0 - from).abs() <= TOLERANCE).for_each(|it| tell(it.1));
        }

        let to = from + delta * f64::from(self.speed) * self.rate(clip);
        self.time = within(clip, to);
        let is_lapped = clip.is_looping() && length > 0.0;
        let to = if is_lapped { to } else { self.time };
        if events.len() == 0 || to == from {
            return;
        }
        // From the start of the lap that it was in, and in the direction of travel.
        let (way, travel) = ((to - from).signum(), (to - from).abs().min(MOST_LAPS * length));
        let laps = if is_lapped { (travel / length) as i32 + 2 } else { 1 };
        for lap in -i32::from(is_lapped)..laps {
            let mut visit = |(time, name): (f64, _)| {
                let ahead = (time - from) * way + f64::from(lap) * length;
                if ahead > TOLERANCE && ahead <= travel + TOLERANCE {
                    tell(name);
                }
            };
            match way > 0.0 {
                true => events.clone().for_each(&mut visit),
                false => events.clone().rev().for_each(&mut visit),
            }
        }
    }

    /// The seconds of its object's time until its next event or its end, which may be infinite.
    pub(super) fn time_to_next(&self, clip: &Clip) -> f64 {
        let (length, pace) = (f64::from(clip.length()), f64::from(self.speed) * self.rate(clip));
        let is_lapped = clip.is_looping() && length > 0.0;
        let end = (!clip.is_looping()).then_some(if pace > 0.0 { length } else { 0.0 });
        let marks =
            self.events(clip).map(|it| it.0).chain(end).map(|it| (it - self.time) * pace.signum());
        let in_each_lap = |ahead: f64| {
            [-1.0, 0.0, 1.0, 2.0].map(|lap| ahead + if is_lapped { lap * length } else { 0.0 })
        };
        marks.flat_map(in_each_lap).filter(|&it| it > TOLERANCE).fold(f64::INFINITY, f64::min)
            / pace.abs()
    }

    /// Those of the heaviest part, at their times in the whole.
    fn events<'c>(
        &self,
        clip: &'c Clip,
    ) -> impl DoubleEndedIterator<Item = (f64, &'c Cow<'static, str>)>
    + ExactSizeIterator
    + Clone
    + use<'c> {
        let parts = clip.parts();
        let heaviest =
            (0..parts.len()).rev().max_by(|&a, &b| self.weights[a].total_cmp(&self.weights[b]));
        let part = &parts[heaviest.unwrap_or(0)];
        let stretch =
            if part.length > 0.0 { f64::from(clip.length()) / f64::from(part.length) } else { 1.0 };
        part.events.iter().map(move |(time, name)| (f64::from(*time) * stretch, name))
    }

    /// A blend's time is that of its longest part, and runs fast enough to last their weighted mean.
    fn rate(&self, clip: &Clip) -> f64 {
        let timed = clip.parts().iter().zip(&self.weights).filter(|it| it.0.length > 0.0);
        let weight: f64 = timed.clone().map(|it| f64::from(*it.1)).sum();
        let total: f64 = timed.map(|it| f64::from(it.0.length) * f64::from(*it.1)).sum();
        if total > 0.0 { f64::from(clip.length()) * weight / total } else { 1.0 }
    }
}

/// Wraps a time round a loop, or holds it at either end of any other clip.
fn within(clip: &Clip, time: f64) -> f64 {
    let length = f64::from(clip.length());
    if clip.is_looping() && length > 0.0 {
        let time = time.rem_euclid(length);
        if time + TOLERANCE >= length { time - length } else { time }
    } else {
        time.clamp(0.0, length)
    }
}
